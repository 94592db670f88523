// Shaders that between them use every operation of the IR and every kind of resource, for spirv-check.

cbuffer small { float4 tint; int rounds; uint bits; };
cbuffer indexed { float4 table[64]; };
cbuffer large { float4 first_half[4096]; };
cbuffer larger { float4 second_half[4096]; };

Texture1D line_map;
Texture2D map;
Texture2DArray layers;
Texture2D<int4> signed_map;
Texture2DMSArray<float4> samples;
Texture3D volume;
TextureCube cube;
TextureCubeArray cubes;
Buffer<uint4> typed;
ByteAddressBuffer raw;
SamplerState filter;
SamplerComparisonState comparison;

struct vertex {
    float4 position : SV_Position;
    float2 clips : SV_ClipDistance;
    float culls : SV_CullDistance;
};

vertex vs_everything(float4 place : POSITION, int2 cell : CELL, uint id : SV_VertexID, uint instance : SV_InstanceID) {
    vertex o;
    o.position = place * table[cell.x] + first_half[id] + second_half[instance] + map.SampleLevel(filter, place.xy, 1);
    o.clips = place.zw;
    o.culls = cell.y;
    return o;
}

struct routed {
    float4 position : SV_Position;
    uint layer : SV_RenderTargetArrayIndex;
    uint viewport : SV_ViewportArrayIndex;
};

[maxvertexcount(6)] [instance(2)]
void gs_strips(triangleadj vertex v[6], uint id : SV_PrimitiveID, uint instance : SV_GSInstanceID,
               inout TriangleStream<routed> strip) {
    for (int i = 0; i < rounds; i++) {
        routed o = {v[i].position, id, instance};
        strip.Append(o);
        if (i == 2)
            strip.RestartStrip();
    }
}

struct spare { float value : VALUE; };

[maxvertexcount(2)]
void gs_streams(point vertex v[1], inout PointStream<routed> first, inout PointStream<spare> second) {
    routed o = {v[0].position, 0, 0};
    spare s = {v[0].culls};
    first.Append(o);
    second.Append(s);
    second.RestartStrip();
}

float4 ps_arithmetic(float4 x : X, nointerpolation uint4 n : N, nointerpolation int2 k : K) : SV_Target {
    precise float exact = x.x * x.y + x.z;
    float4 sum = floor(x) + ceil(x) + trunc(x) + round(x) + frac(x) + sqrt(x) + rsqrt(x) + exp2(x) + log2(x) + sin(x);
    sum += cos(x) / saturate(x) - min(abs(x), max(-x, exact)) + (x == tint) + (x != tint) * (x >= 1 && x < tint);
    const uint4 u = n / bits + n % bits + min(n, bits) + max(n, 3) + (n << bits) + (n >> bits) + (~n ^ bits | 1);
    const int2 s = min(k, rounds) * max(k, -2) + (k >> rounds) + (k < rounds) + (k >= 2 || k == 9) + (int2)x.xy;
    sum += u + countbits(n) + reversebits(n) + firstbithigh(n) + (uint4)x + s.xyxy + f16tof32(f32tof16(x) + n);
    return sum + ddx(x) + ddy(x) + ddx_fine(x) + ddy_fine(x);
}

float4 ps_control(float4 x : X) : SV_Target {
    static const float WEIGHTS[5] = {1, 4, 6, 4, 1};
    float seen[8] = (float[8])0;
    [loop] for (int i = 0; i < rounds; i++) {
        [loop] for (int j = 0; j < i; j++) {
            if (x.x > j)
                continue;
            switch (j) {
            case 1: seen[i] += WEIGHTS[j + rounds]; break;
            case 2: return seen[j];
            default: clip(x.y - j); break;
            }
            if (x.z < seen[j])
                break;
        }
    }
    return seen[bits];
}

float4 ps_resources(float4 x : X, nointerpolation int4 n : N) : SV_Target {
    float4 sum = line_map.Sample(filter, x.x) + map.Sample(filter, x.xy, int2(-1, 2), x.z) + map.SampleBias(filter, x.xy, x.w);
    sum += layers.SampleGrad(filter, x.xyz, x.zw, x.wz, int2(1, 1), 2) + volume.SampleLevel(filter, x.xyz, x.w, int3(1, 2, 3));
    sum += cube.Sample(filter, x.xyz) + cubes.SampleCmp(comparison, x, 0.5) + map.SampleCmpLevelZero(comparison, x.xy, x.z);
    sum += map.GatherGreen(filter, x.xy, n.xy) + layers.GatherCmp(comparison, x.xyz, x.w) + signed_map.Gather(filter, x.xy);
    sum += signed_map.Load(n.xyz, int2(1, -1)) + samples.Load(n.xyz, n.w) + typed.Load(n.x) + raw.Load4(n.y);
    uint4 a, b, c;
    uint elements, bytes;
    cubes.GetDimensions(n.x, a.x, a.y, a.z, a.w);
    samples.GetDimensions(b.x, b.y, b.z, b.w);
    volume.GetDimensions(n.y, c.x, c.y, c.z, c.w);
    typed.GetDimensions(elements);
    raw.GetDimensions(bytes);
    return sum + a + b + c + elements + bytes + layers.CalculateLevelOfDetail(filter, x.xy);
}

void ps_system(float4 position : SV_Position, centroid float a : A, sample float b : B, noperspective float c : C,
               float d : D, bool front : SV_IsFrontFace, uint primitive : SV_PrimitiveID, uint index : SV_SampleIndex,
               out float4 color : SV_Target0, out float4 second : SV_Target1, out int4 numbers : SV_Target2,
               out float depth : SV_Depth, out uint coverage : SV_Coverage) {
    color = position + a + b + c;
    second = EvaluateAttributeCentroid(d) + EvaluateAttributeSnapped(d, int2(2, -3)) + front;
    numbers = primitive;
    depth = a;
    coverage = index;
}

technique11 all {
    pass {
        SetVertexShader(CompileShader(vs_5_0, vs_everything()));
        SetGeometryShader(CompileShader(gs_5_0, gs_strips()));
        SetPixelShader(CompileShader(ps_5_0, ps_arithmetic()));
    }
    pass {
        SetGeometryShader(CompileShader(gs_5_0, gs_streams()));
        SetPixelShader(CompileShader(ps_5_0, ps_control()));
    }
    pass { SetPixelShader(CompileShader(ps_5_0, ps_resources())); }
    pass { SetPixelShader(CompileShader(ps_5_0, ps_system())); }
}
