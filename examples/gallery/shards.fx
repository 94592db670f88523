// A geometry shader blows one side of a model away, triangle by triangle.
matrix World, ViewProjection;
float3 LightDirection;

struct Corner { float3 position : POSITION; };
struct Shard { float4 position : SV_Position; float3 color : COLOR; };

Corner place(float4 position : POSITION) {
    Corner corner = {mul(position, World).xyz};
    return corner;
}

float3 random(uint seed) {
    uint3 bits = (seed + 1) * uint3(2654435761u, 2246822519u, 3266489917u);
    bits = (bits ^ bits >> 15) * 668265263u;
    return ((bits ^ bits >> 13) >> 8) / 8388608.0 - 1;
}

[maxvertexcount(3)]
void scatter(triangle Corner corners[3], uint id : SV_PrimitiveID, inout TriangleStream<Shard> shards) {
    float3 middle = (corners[0].position + corners[1].position + corners[2].position) / 3, chance = random(id);
    float loose = saturate(dot(middle, float3(0.8, 0.45, 0)) + 0.05 + 0.2 * chance.x);
    float3 drift = loose * loose * (float3(0.9, 0.2, 0) * (1 + chance.y) + 0.45 * random(id + 99999));
    float3 lit = float3(0.35, 0.85, 0.85) * (0.15 + 0.85 * saturate(0.25 - dot(normalize(middle + loose * chance), LightDirection)));
    for (int i = 0; i < 3; i++) {
        float3 arm = corners[i].position - middle;
        arm = lerp(arm, cross(chance, arm), loose);
        Shard shard = {mul(float4(middle + arm + drift - float3(0.45, 0.1, 0), 1), ViewProjection),
                       lerp(lit, float3(1, 0.7 + 0.2 * chance.z, 0.3), smoothstep(0.15, 0.8, loose))};
        shards.Append(shard);
    }
}

float4 shade(Shard shard, bool front : SV_IsFrontFace) : SV_Target { return float4(shard.color * (front ? 1 : 0.55), 1); }

RasterizerState BothSides { CullMode = None; };

technique10 Shards {
    pass {
        SetVertexShader(CompileShader(vs_4_0, place()));
        SetGeometryShader(CompileShader(gs_4_0, scatter()));
        SetPixelShader(CompileShader(ps_4_0, shade()));
        SetRasterizerState(BothSides);
    }
}
