// The output merger, for fragments that do not reach the GPU's own. pixel_main blends each sample's sorted list over a
// copy of the target, and merge_main blends one fragment for the compute rasterizer.
// TEXEL is the target's type, BLENDS says that it is not an integer one, and SAMPLES is its sample count.
// The layout of the pool is in spirv/spirv.h, and that of the constants and the states in merger.h.

cbuffer constants : register(b0) {
    float4 steps;      // of each channel, in a normalized format
    uint encoding;     // channel_type; FLOAT with 16 bits is HALF
    uint has_alpha;
    float depth_steps; // 0 for float depth
    uint width;
    uint layer_start;  // this layer's first pixel, counted from the first of the range
    uint pixel_count;
};
cbuffer one_state : register(b1) { uint4 equations[2]; };

ByteAddressBuffer pool : register(t0);
ByteAddressBuffer states : register(t1);
#if SAMPLES > 1
Texture2DMS<TEXEL> background : register(t2);
Texture2DMS<float> depths : register(t3);
#define READ(image) image.Load(int2(place), sample_index)
#else
Texture2D<TEXEL> background : register(t2);
Texture2D<float> depths : register(t3);
#define READ(image) image.Load(int3(place, 0))
#endif

static const uint UNORM = 0, SRGB = 1, SNORM = 2, FLOAT = 3, HALF = 6;
static const uint NODE_DRAW = 1, NODE_COLOR = 2, NODE_SAMPLES = 6, NODE_STATE_SHIFT = 8, STATE_BYTES = 64;

float4 vertex_main(uint id : SV_VertexID) : SV_Position {
    return float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0, 1);
}

float4 clamp_to_range(float4 color) {
    if (encoding >= FLOAT)
        return color;
    return encoding == SNORM ? (color == color ? clamp(color, -1, 1) : 0) : saturate(color);
}

float3 to_srgb(float3 c) { return c <= 0.0031308 ? 12.92 * c : 1.055 * pow(c, 1 / 2.4) - 0.055; }
float3 from_srgb(float3 c) { return c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4); }

// What the target would give back once the colour had been stored in it.
float4 stored(float4 color) {
    color = clamp_to_range(color);
    if (encoding == SRGB)
        color.rgb = to_srgb(color.rgb);
    if (encoding < FLOAT)
        color = round(color * steps) * (1 / steps);
    if (encoding == SRGB)
        color.rgb = from_srgb(color.rgb);
    if (encoding == HALF)
        color = f16tof32(f32tof16(color));
    return float4(color.rgb, has_alpha ? color.a : 1);
}

// `which` is a D3D11_BLEND, whose inverted forms each follow their plain one.
float4 factor(uint which, float4 source, float4 second, float4 destination, float4 constant) {
    const bool inverted = which < 14 ? (which & 1) == 0 : (which & 1) != 0;
    const uint plain = which - inverted;
    const float4 value = plain == 3    ? source
                         : plain == 5  ? source.aaaa
                         : plain == 7  ? destination.aaaa
                         : plain == 9  ? destination
                         : plain == 11 ? float4(min(source.a, 1 - destination.a).xxx, 1)
                         : plain == 14 ? constant
                         : plain == 16 ? second
                         : plain == 18 ? second.aaaa
                                       : 0;
    return inverted ? 1 - value : value;
}

// `equation` holds the source's factor, the destination's, and the operation.
float4 blend(uint3 equation, float4 source, float4 second, float4 destination, float4 constant) {
    if (equation.z >= 4)
        return equation.z == 4 ? min(source, destination) : max(source, destination);
    const float4 s = source * factor(equation.x, source, second, destination, constant);
    const float4 d = destination * factor(equation.y, source, second, destination, constant);
    return equation.z == 1 ? s + d : equation.z == 2 ? s - d : d - s;
}

// Each equation is followed by a word of the state's; the first is the write mask.
float4 merge(uint4 color_equation, uint4 alpha_equation, float4 source, float4 second, float4 destination, float4 constant) {
    float4 result = clamp_to_range(source);
    second = clamp_to_range(second);
    constant = clamp_to_range(constant);
    if (color_equation.z != 0)
        result = float4(blend(color_equation.xyz, result, second, destination, constant).rgb,
                        blend(alpha_equation.xyz, result, second, destination, constant).a);
    return stored(result);
}

bool4 channels(uint write_mask) { return (write_mask & uint4(1, 2, 4, 8)) != 0; }

float4 merge_main(float4 source : SOURCE, float4 second : SECOND, float4 destination : DESTINATION,
                  float4 constant : FACTOR) : SV_Target {
    const float4 result = merge(equations[0], equations[1], source, second, destination, constant);
    return channels(equations[0].w) ? result : destination;
}

// Less one, a D3D11_COMPARISON_FUNC has a bit each for less, equal and greater.
bool passes(uint comparison, float depth, float held) {
    if (depth_steps != 0) {
        depth = round(depth * depth_steps);
        held = round(held * depth_steps);
    }
    return ((comparison - 1) & (depth < held ? 1 : depth == held ? 2 : 4)) != 0;
}

#if SAMPLES > 1
TEXEL pixel_main(float4 position : SV_Position, uint sample_index : SV_SampleIndex) : SV_Target {
#else
TEXEL pixel_main(float4 position : SV_Position) : SV_Target {
    const uint sample_index = 0;
#endif
    const uint2 place = uint2(position.xy);
    const uint pixel = layer_start + place.y * width + place.x;
    uint node = pixel < pixel_count ? pool.Load(4 * (pixel_count + pixel * SAMPLES + sample_index)) : 0;
    if (node == 0)
        discard;

    TEXEL color = READ(background);
    [loop] while (node != 0) {
        const uint state = (pool.Load(4 * (node + NODE_DRAW)) >> NODE_STATE_SHIFT) * STATE_BYTES;
        const uint4 source = pool.Load4(4 * (node + NODE_COLOR));
        const uint2 depth_and_link = pool.Load2(4 * (node + NODE_SAMPLES + 2 * sample_index));
        const uint4 color_equation = states.Load4(state), alpha_equation = states.Load4(state + 16);
        const uint4 depth_test = states.Load4(state + 48);
        uint write_mask = color_equation.w;

        if (depth_test.x != 0) {
            const float depth = clamp(asfloat(depth_and_link.x), asfloat(depth_test.y), asfloat(depth_test.z));
            write_mask = passes(depth_test.x, depth, READ(depths)) ? write_mask : 0;
        }
#if BLENDS
        float4 second = 0;
        if (alpha_equation.w != 0)
            second = asfloat(pool.Load4(4 * (node + NODE_SAMPLES + 2 * SAMPLES)));
        const float4 result =
            merge(color_equation, alpha_equation, asfloat(source), second, color, asfloat(states.Load4(state + 32)));
#else
        const TEXEL result = (TEXEL)source;
#endif
        color = channels(write_mask) ? result : color;
        node = depth_and_link.y;
    }
    return color;
}
