// Fern fronds: each instance is a bent strip, and the shape of its leaves is all in alpha.
float4x4 ViewProjection;

struct Frond {
    float4 position : SV_Position;
    float2 uv : TEXCOORD; // across from -1 to 1, and along from 0 to 1
    float3 color : COLOR;
    float haze : FOG;
};

float Random(uint n, float salt) { return frac(sin(n * 1.37 + salt) * 437.585); }

Frond Grow(uint id : SV_VertexID, uint frond : SV_InstanceID) {
    uint plant = frond / 11;
    float2 uv = float2((id & 1) * 2.0 - 1, (id >> 1) / 12.0);
    float3 root = float3((plant % 11 + Random(plant, 1)) * 1.3 - 7.2, 0, (plant / 11 + Random(plant, 2)) * 1.2);
    float turn = frond * 2.4, lean = 0.35 + 0.65 * Random(frond, 3), t = uv.y;
    float3 outward = float3(cos(turn), 0, sin(turn)), side = float3(-outward.z, 0, outward.x);
    float3 at = root + outward * 1.5 * lean * t * (0.4 + 0.6 * t) + side * 0.27 * uv.x;
    at.y = t * (2.3 - lean * (0.5 + 1.1 * t));

    float3 green = lerp(float3(0.16, 0.5, 0.2), float3(0.62, 0.8, 0.2), Random(frond, 4));
    Frond result = {mul(float4(at, 1), ViewProjection), uv, green * (0.12 + 0.85 * at.y), saturate(at.z / 11)};
    return result;
}

// Alpha runs from 0 to 1 over one pixel at a leaf's edge.
float4 Leaves(Frond frond) : SV_Target {
    float across = abs(frond.uv.x), along = frond.uv.y;
    float reach = smoothstep(0.08, 0.3, along) * sqrt(saturate(1 - along));
    float vein = abs(frac(along * 24 - across * 1.3) - 0.5);
    float inside = max(0.42 * (1 - pow(across / (reach + 1e-3), 2)) - vein, (0.03 - across) * 4);
    float3 color = lerp(frond.color * (1.15 - vein), float3(0.78, 0.87, 0.74), frond.haze * frond.haze);
    return float4(color, saturate(inside / fwidth(inside) + 0.5));
}

float4 TestedLeaves(Frond frond) : SV_Target {
    float4 color = Leaves(frond);
    clip(color.a - 0.5);
    return color;
}

RasterizerState BothSides { CullMode = NONE; ScissorEnable = true; };
BlendState Coverage { AlphaToCoverageEnable = true; };

technique10 Compare {
    pass AlphaTest {
        SetVertexShader(CompileShader(vs_4_0, Grow()));
        SetPixelShader(CompileShader(ps_4_0, TestedLeaves()));
        SetRasterizerState(BothSides);
    }
    pass AlphaToCoverage {
        SetPixelShader(CompileShader(ps_4_0, Leaves()));
        SetBlendState(Coverage, float4(0, 0, 0, 0), 0xffffffff);
    }
}
