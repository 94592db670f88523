// Between them, these use every path of the front end, the rasterizer and the output merger. Any may follow any.
cbuffer Numbers : register(b0) { float4 shift, spread; uint4 picks; };

Texture2D flat_map : register(t0);
Texture2DArray layered_map : register(t1);
Texture3D volume_map : register(t2);
TextureCube cube_map : register(t3);
Texture2DMS<float4> sampled_map : register(t4);
Buffer<float4> typed : register(t5);
ByteAddressBuffer raw : register(t6);
SamplerState first : register(s0);
SamplerComparisonState second : register(s1);

struct Vertex { float4 position : SV_Position; float4 color : COLOR; float4 uv : TEXCOORD; };

Vertex vs_plain(float4 position : POSITION, float4 color : COLOR, float4 uv : TEXCOORD) {
    Vertex v = {position, color, uv};
    return v;
}

Vertex vs_counted(uint id : SV_VertexID, uint instance : SV_InstanceID) {
    uint4 bits = (id + 977 * instance + picks.x) * uint4(2654435761u, 2246822519u, 3266489917u, 668265263u);
    float4 random = (bits >> 24) / 255.0;
    Vertex v = {float4(random.xy * 2.5 - 1.25, random.z, 1) + shift, random.wzyx, random * spread};
    return v;
}

Vertex vs_clipped(float4 position : POSITION, float4 uv : TEXCOORD, out float3 clips : SV_ClipDistance,
                  out float culls : SV_CullDistance) {
    Vertex v = {position + shift, position, uv};
    clips = uv.xyz;
    culls = uv.w;
    return v;
}

Vertex vs_fetching(uint id : SV_VertexID) {
    Vertex v = {typed[id + picks.y], asfloat(raw.Load4(id * 16 + picks.z)), (float4)0};
    v.uv = flat_map.SampleLevel(first, v.position.xy, v.position.z);
    return v;
}

[maxvertexcount(4)]
void gs_sprite(point Vertex center[1], inout TriangleStream<Vertex> strip) {
    [unroll] for (uint i = 0; i < 4; i++) {
        Vertex v = center[0];
        v.position.xy += float2(i & 2 ? 1 : -1, i & 1 ? 1 : -1) * center[0].uv.zw;
        v.uv.xy = float2(i >> 1, i & 1);
        strip.Append(v);
    }
}

struct Routed { Vertex v; uint layer : SV_RenderTargetArrayIndex; uint viewport : SV_ViewportArrayIndex; };

[instance(2)] [maxvertexcount(3)]
void gs_routing(triangle Vertex corners[3], uint id : SV_PrimitiveID, uint copy : SV_GSInstanceID,
                inout TriangleStream<Routed> strip) {
    for (uint i = 0; i < 3; i++) {
        Routed routed = {corners[i], id % 3 + picks.z, copy + picks.w};
        strip.Append(routed);
    }
}

[maxvertexcount(5)]
void gs_ragged(lineadj Vertex ends[4], uint id : SV_PrimitiveID, inout LineStream<Vertex> strip) {
    [loop] for (uint i = 0; i < ((id + picks.x) & 7); i++) {
        strip.Append(ends[i & 3]);
        if ((picks.y >> i) & 1)
            strip.RestartStrip();
    }
}

[maxvertexcount(6)]
void gs_ribbon(line Vertex ends[2], inout TriangleStream<Vertex> strip) {
    [loop] for (uint i = 0; i < 7 * saturate(ends[0].color.a); i++) {
        Vertex v = ends[i & 1];
        v.position.y += i * 0.1;
        strip.Append(v);
    }
}

struct Aside { float4 extra : EXTRA; };

[maxvertexcount(6)]
void gs_streams(triangleadj Vertex corners[6], inout PointStream<Vertex> points, inout PointStream<Aside> aside) {
    for (uint i = 0; i < 6; i++) {
        Aside other = {corners[i].uv};
        if (corners[i].color.r > 0.5)
            aside.Append(other);
        else
            points.Append(corners[i]);
    }
}

float4 ps_plain(Vertex v) : SV_Target { return v.color; }

float4 ps_constant() : SV_Target { return spread; }

float4 ps_textured(Vertex v) : SV_Target { return flat_map.Sample(first, v.uv.xy) * v.color; }

float4 ps_discarding(Vertex v, bool front : SV_IsFrontFace, uint id : SV_PrimitiveID) : SV_Target {
    clip(v.uv.x + shift.x);
    [loop] for (uint i = 0; i < (id & 3); i++)
        v.color += ddx(v.uv);
    return front ? v.color : v.position;
}

void ps_many(Vertex v, out float4 a : SV_Target0, out float4 b : SV_Target1, out float2 c : SV_Target2,
             out float4 d : SV_Target7) {
    a = v.color, b = v.uv, c = v.position.zw, d = v.color * v.uv;
}

float4 ps_deep(Vertex v, uint covered : SV_Coverage, out float depth : SV_Depth, out uint mask : SV_Coverage) : SV_Target {
    depth = v.uv.z;
    mask = covered ^ picks.x;
    return v.color;
}

float4 ps_each_sample(centroid noperspective float4 color : COLOR, sample float4 uv : TEXCOORD,
                      uint index : SV_SampleIndex) : SV_Target {
    return color + EvaluateAttributeAtSample(uv, picks.y) + sampled_map.Load(uv.xy * 8, index + picks.z);
}

[earlydepthstencil]
uint4 ps_integer(nointerpolation float4 color : COLOR) : SV_Target {
    if (color.g > 0.75)
        discard;
    return asuint(color);
}

float4 ps_dimensions(Vertex v) : SV_Target {
    return layered_map.SampleBias(first, v.uv.xyz, v.uv.w) + volume_map.Sample(first, v.uv.xyz) +
           cube_map.SampleGrad(first, v.uv.xyz, v.color.xyz, spread.xyz) + volume_map.Load(asint(v.uv) & picks);
}

float4 ps_gathering(Vertex v) : SV_Target {
    return flat_map.GatherGreen(first, v.uv.xy, (int2)picks) + flat_map.SampleCmp(second, v.uv.xy, v.uv.z, int2(-8, 7)) +
           flat_map.Load(int3(v.uv.xyw * 8)) + flat_map.CalculateLevelOfDetail(first, v.uv.zw);
}

// Direct3D 9's, with point sizes and fog.
sampler2D old_map : register(s0);

void vs_old(inout float4 position : POSITION, inout float4 color : COLOR, inout float4 uv : TEXCOORD,
            out float size : PSIZE, out float fog : FOG) {
    size = uv.z * 16;
    fog = uv.w;
}

float4 ps_old(float4 color : COLOR, float4 uv : TEXCOORD) : COLOR { return tex2Dproj(old_map, uv) * color; }
