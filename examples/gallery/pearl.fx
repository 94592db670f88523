// A fluted, iridescent shell, as a Direct3D 9 effect. Every parameter binds itself.
float4x4 WorldViewProjection, World;
float3 Eye : CAMERAPOSITION;
float3 Sun : DIRECTION <string Object = "DirectionalLight0";>;

struct Surface {
    float3 normal : TEXCOORD0, tangent : TEXCOORD1, toEye : TEXCOORD2;
    float2 uv : TEXCOORD3;
};

float flute(float2 uv) { return 6.2831853 * (uv.x * 9 + uv.y * 4); }

float4 place(float4 position : POSITION, float3 normal : NORMAL, float3 tangent : TANGENT, float2 uv : TEXCOORD0,
             out Surface surface) : POSITION {
    position.xyz += normal * 0.025 * sin(flute(uv));
    surface.normal = mul(normal, (float3x3)World);
    surface.tangent = mul(tangent, (float3x3)World);
    surface.toEye = Eye - mul(position, World).xyz;
    surface.uv = uv;
    return mul(position, WorldViewProjection);
}

float4 shade(Surface surface) : COLOR {
    float3 smooth = normalize(surface.normal), tangent = normalize(surface.tangent), toEye = normalize(surface.toEye);
    float3 normal = normalize(smooth - 0.3 * cos(flute(surface.uv)) * (tangent + cross(smooth, tangent)));
    float facing = saturate(dot(normal, toEye)), lit = 0.5 - 0.5 * dot(normal, Sun);
    // A thin film shifts each channel's phase with the angle of view.
    float3 film = float3(0.76, 0.7, 0.78) + 0.16 * cos(6.2831853 * (1.5 * facing + float3(0, 0.3, 0.6)));
    float highlight = pow(saturate(dot(normal, normalize(toEye - Sun))), 90);
    return float4(film * (0.1 + 1.05 * lit * lit * lit) + 0.8 * highlight + 0.25 * pow(1 - facing, 3), 1);
}

technique Pearl {
    pass {
        VertexShader = compile vs_3_0 place();
        PixelShader = compile ps_3_0 shade();
    }
}
