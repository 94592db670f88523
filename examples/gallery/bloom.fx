// Bright parts bleed into their surroundings: a SAS post-process in three passes.
float Script : STANDARDSGLOBAL <string ScriptOrder = "postprocess";> = 0.8;
float Threshold = 0.45, Strength = 0.9;
float2 Viewport : VIEWPORTPIXELSIZE;

#define TARGET(name, ratio)                                                                             \
    texture name : RENDERCOLORTARGET <float2 ViewportRatio = ratio; string Format = "A16B16G16R16F";>; \
    sampler name##Sampler = sampler_state {                                                             \
        Texture = <name>; MinFilter = Linear; MagFilter = Linear; AddressU = Clamp; AddressV = Clamp;   \
    };
TARGET(Scene, 1)
TARGET(Wide, 0.5)
TARGET(Glow, 0.5)

float4 blur(float2 uv : TEXCOORD0, uniform sampler image, uniform float2 axis, uniform float floor) : COLOR {
    float4 sum = 0;
    for (int i = -12; i <= 12; i++) {
        float3 light = tex2D(image, uv + axis * i * 0.008 * Viewport.y / Viewport).rgb;
        sum += float4(clamp(light - floor, 0, 1), 1) * exp(-i * i / 50.0);
    }
    return sum / sum.a;
}

float4 combine(float2 uv : TEXCOORD0) : COLOR { return tex2D(SceneSampler, uv) + Strength * tex2D(GlowSampler, uv); }

technique Bloom <string Script = "RenderColorTarget0=Scene; ScriptExternal=Color; Pass=Across; Pass=Down; Pass=Combine;";> {
    pass Across <string Script = "RenderColorTarget0=Wide; Draw=Buffer;";> {
        PixelShader = compile ps_3_0 blur(SceneSampler, float2(1, 0), Threshold);
    }
    pass Down <string Script = "RenderColorTarget0=Glow; Draw=Buffer;";> {
        PixelShader = compile ps_3_0 blur(WideSampler, float2(0, 1), 0);
    }
    pass Combine <string Script = "RenderColorTarget0=; Draw=Buffer;";> { PixelShader = compile ps_3_0 combine(); }
}
