// A Direct3D 9 effect in three passes: an outline, bands of paint, and light added along the rim.
float4x4 ViewProjection : VIEWPROJECTION;
float3 Eye : CAMERAPOSITION;
float4 Paint : DIFFUSE;
float3 ToLight = {-0.5, 0.7, -0.5};

struct Surface {
    float4 position : POSITION;
    float3 normal : TEXCOORD0;
    float3 to_eye : TEXCOORD1;
};

Surface Place(float3 position : POSITION, float3 normal : NORMAL, uniform float swell) {
    Surface surface = {mul(float4(position + swell * normal, 1), ViewProjection), normal, Eye - position};
    return surface;
}

float4 Ink() : COLOR { return float4(0.13, 0.08, 0.16, 1); }

// A step that is one pixel wide.
float Past(float edge, float x) { return saturate((x - edge) / fwidth(x) + 0.5); }

float4 Bands(Surface surface) : COLOR {
    float3 normal = normalize(surface.normal);
    float light = dot(normal, ToLight), gleam = dot(normal, normalize(ToLight + normalize(surface.to_eye)));
    float3 color = lerp(Paint.rgb * float3(0.55, 0.45, 0.7), Paint.rgb, 0.55 * Past(0, light) + 0.45 * Past(0.5, light));
    return float4(lerp(color, 1, 0.85 * Past(0.985, gleam)), 1);
}

float4 Rim(Surface surface) : COLOR {
    float3 normal = normalize(surface.normal);
    float grazing = 1 - saturate(dot(normal, normalize(surface.to_eye)));
    return float4(0.3, 0.5, 0.6, 0) * grazing * grazing * saturate(0.4 - dot(normal, ToLight));
}

technique Cartoon {
    pass Outline {
        CullMode = CW;
        VertexShader = compile vs_3_0 Place(0.03);
        PixelShader = compile ps_3_0 Ink();
    }
    pass Paintwork {
        CullMode = CCW;
        VertexShader = compile vs_3_0 Place(0);
        PixelShader = compile ps_3_0 Bands();
    }
    pass Glow {
        ZFunc = LessEqual;
        AlphaBlendEnable = true;
        SrcBlend = One;
        DestBlend = One;
        VertexShader = compile vs_3_0 Place(0);
        PixelShader = compile ps_3_0 Rim();
    }
}
