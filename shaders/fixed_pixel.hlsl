// Direct3D 9's cascade of texture stages, and the specular sum after it.
//
// src/fixed/pixel.c specialises it with macros. EACH_TEXTURE lists TEXTURE(n, type, coordinates) for the stages that
// sample, EACH_SET lists SET(n) for the coordinates that arrive, and EACH_STAGE lists
// STAGE(n, texel, result, colour, alpha), whose last two are made of the operations and arguments below.

cbuffer Stages : register(b0) {
    float4 factor;
    float4 constants[8];
};

#define TEXTURE(n, type, coordinates)       \
    type texture##n : register(t##n);       \
    SamplerState sampler_##n : register(s##n);
EACH_TEXTURE
#undef TEXTURE

struct Varyings {
    float4 position : SV_Position;
#if HAS_DIFFUSE
    float4 diffuse : COLOR0;
#endif
#if HAS_SPECULAR
    float4 specular : COLOR1;
#endif
#if TWO_SIDED
    float4 back_diffuse : COLOR2;
    float4 back_specular : COLOR3;
#endif
#define SET(n) float4 set##n : TEXCOORD##n;
    EACH_SET
#if TWO_SIDED
    bool front : SV_IsFrontFace;
#endif
};

#define FROM_SET(n) input.set##n
#define FROM_NOTHING float4(0, 0, 0, 1)

#define COMPLEMENT(x) (1 - (x))
#define ALPHA_REPLICATE(x) (x).aaaa

#define SELECT_ARG1(x, y, z) (x)
#define SELECT_ARG2(x, y, z) (y)
#define MODULATE(x, y, z) ((x) * (y))
#define MODULATE_2X(x, y, z) ((x) * (y) * 2)
#define MODULATE_4X(x, y, z) ((x) * (y) * 4)
#define ADD(x, y, z) ((x) + (y))
#define ADD_SIGNED(x, y, z) ((x) + (y) - 0.5)
#define ADD_SIGNED_2X(x, y, z) (((x) + (y) - 0.5) * 2)
#define SUBTRACT(x, y, z) ((x) - (y))
#define ADD_SMOOTH(x, y, z) ((x) + (y) * (1 - (x)))
#define BLEND_DIFFUSE_ALPHA(x, y, z) lerp(y, x, diffuse.a)
#define BLEND_TEXTURE_ALPHA(x, y, z) lerp(y, x, texel.a)
#define BLEND_FACTOR_ALPHA(x, y, z) lerp(y, x, factor.a)
#define BLEND_TEXTURE_ALPHA_PM(x, y, z) ((x) + (y) * (1 - texel.a))
#define BLEND_CURRENT_ALPHA(x, y, z) lerp(y, x, current.a)
#define MODULATE_ALPHA_ADD_COLOR(x, y, z) ((x) + (x).a * (y))
#define MODULATE_COLOR_ADD_ALPHA(x, y, z) ((x) * (y) + (x).a)
#define MODULATE_INV_ALPHA_ADD_COLOR(x, y, z) ((x) + (1 - (x).a) * (y))
#define MODULATE_INV_COLOR_ADD_ALPHA(x, y, z) ((1 - (x)) * (y) + (x).a)
#define DOT_PRODUCT3(x, y, z) (float4)(4 * dot((x).rgb - 0.5, (y).rgb - 0.5))
#define MULTIPLY_ADD(x, y, z) ((z) + (x) * (y))
#define LERP(x, y, z) lerp(y, x, z)

float4 main(Varyings input) : SV_Target {
    float4 diffuse = 1, specular = float4(0, 0, 0, 1);
#if TWO_SIDED
    diffuse = input.front ? input.diffuse : input.back_diffuse;
    specular = input.front ? input.specular : input.back_specular;
#else
#if HAS_DIFFUSE
    diffuse = input.diffuse;
#endif
#if HAS_SPECULAR
    specular = input.specular;
#endif
#endif

#define PROJECT(coordinates, last) ((coordinates) / (coordinates)[last])
#define PLANAR(coordinates) (coordinates).xy
#define SPATIAL(coordinates) (coordinates).xyz
#define TEXTURE(n, type, coordinates) float4 texel##n = texture##n.Sample(sampler_##n, coordinates);
    EACH_TEXTURE

    float4 current = diffuse, temp = 0, texel, constant;
#define STAGE(n, sampled, result, color, alpha) \
    texel = sampled;                            \
    constant = constants[n];                    \
    result = saturate(float4((color).rgb, (alpha).a));
    EACH_STAGE

#if ADD_SPECULAR
    current.rgb += specular.rgb;
#endif
    return current;
}
