// The scenes' shaders. scenes.glsl has the same ones, under the same names.

cbuffer frame : register(b0) {
    float2 focal, texel_step;
    float3 lights[4];
    float4 to_light[3];
};
cbuffer object : register(b1) {
    float4 place, diffuse;
    row_major float3x3 turn;
};
cbuffer skeleton : register(b2) { float4 bones[48]; };

Texture2D map : register(t0);
Texture2D bumps : register(t1);
Texture2D<float> shadows : register(t2);
SamplerState map_sampler : register(s0);
SamplerState bump_sampler : register(s1);
SamplerComparisonState shadow_sampler : register(s2);

struct vertex {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD;
};
struct colored {
    float4 position : SV_Position;
    float4 color : COLOR;
    float2 uv : TEXCOORD;
};

float4 project(float3 p) { return float4(p.xy * focal, (p.z - 1.0) * (100.0 / 99.0), p.z); }
float3 to_world(float3 p) { return mul(p, turn) * place.w + place.xyz; }

// ---- Lit meshes ----

colored vs_lit(vertex v) {
    float light = 0.25 + 0.75 * max(dot(normalize(mul(v.normal, turn)), float3(0.48, 0.64, -0.6)), 0.0);
    colored o = {project(to_world(v.position)), float4(diffuse.rgb * light, diffuse.a), v.uv};
    return o;
}

colored vs_skinned(vertex v, float4 weights : BLENDWEIGHT, float4 indices : BLENDINDICES) {
    float4 x = 0, y = 0, z = 0;
    for (int i = 0; i < 4; i++) {
        int first = 3 * (int)indices[i];
        x += weights[i] * bones[first];
        y += weights[i] * bones[first + 1];
        z += weights[i] * bones[first + 2];
    }
    float4 p = float4(v.position, 1);
    v.position = float3(dot(x, p), dot(y, p), dot(z, p));
    v.normal = float3(dot(x.xyz, v.normal), dot(y.xyz, v.normal), dot(z.xyz, v.normal));
    return vs_lit(v);
}

float4 ps_modulate(colored v) : SV_Target { return map.Sample(map_sampler, v.uv) * v.color; }

// ---- Four lights per pixel ----

struct placed {
    float4 position : SV_Position;
    float3 world : WORLD;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD;
};

placed vs_effect(vertex v) {
    float3 world = to_world(v.position);
    placed o = {project(world), world, mul(v.normal, turn), v.uv};
    return o;
}

float4 ps_effect(placed v) : SV_Target {
    float3 albedo = map.Sample(map_sampler, v.uv).rgb * diffuse.rgb, eye = normalize(-v.world), sum = 0.1 * albedo;
    float3 n = normalize(normalize(v.normal) + 0.4 * (bumps.Sample(bump_sampler, v.uv).xyz - 0.5));
    for (int i = 0; i < 4; i++) {
        float3 l = lights[i] - v.world;
        float fade = 1.0 / (1.0 + 0.01 * dot(l, l));
        l = normalize(l);
        sum += fade * (albedo * max(dot(n, l), 0.0) + 0.5 * pow(max(dot(n, normalize(l + eye)), 0.0), 32.0));
    }
    return float4(sum, 1.0);
}

// ---- Sprites ----

struct particle {
    float4 center : POSITION;
    float4 color : COLOR;
};

particle vs_point(particle p) { return p; }

[maxvertexcount(4)]
void gs_quad(point particle p[1], inout TriangleStream<colored> strip) {
    for (int i = 0; i < 4; i++) {
        float2 uv = float2(i & 1, i >> 1);
        float3 corner = p[0].center.xyz + float3(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0) * p[0].center.w;
        colored o = {project(corner), p[0].color, uv};
        strip.Append(o);
    }
}

void ps_dual(colored v, out float4 added : SV_Target0, out float4 kept : SV_Target1) {
    float4 t = map.Sample(map_sampler, v.uv);
    t.rgb *= t.a;
    added = t * v.color;
    kept = float4((1.0 - max(t.r, max(t.g, t.b))).xxx, 1.0);
}

// A Julia set, so neighbouring pixels leave the loop at different times.
float4 ps_fractal(colored v) : SV_Target {
    float2 z = 2.6 * v.uv - 1.3, c = float2(-0.55, 0.25) + float2(-0.3, 0.3) * v.color.rg;
    float nearest = 4.0;
    int i = 0;
    for (; i < 64 && dot(z, z) < 4.0; i++) {
        z = float2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        if (z.x > 0.0)
            nearest = min(nearest, dot(z, z));
    }
    return float4(v.color.rgb * sqrt(i / 64.0) + 0.05 * nearest, 1.0);
}

// ---- Shadows ----

float3 seen_by_light(float3 world) {
    float4 p = float4(world, 1);
    return float3(dot(to_light[0], p), dot(to_light[1], p), dot(to_light[2], p));
}

float4 vs_caster(vertex v) : SV_Position { return float4(seen_by_light(to_world(v.position)), 1.0); }

struct shadowed {
    float4 position : SV_Position;
    float3 color : COLOR;
    float2 uv : TEXCOORD0;
    float3 in_map : TEXCOORD1;
};

shadowed vs_shadowed(vertex v) {
    float3 world = to_world(v.position);
    float light = max(dot(normalize(mul(v.normal, turn)), float3(0.26, 0.26, -0.93)), 0.0);
    shadowed o = {project(world), diffuse.rgb * light, v.uv,
                  seen_by_light(world) * float3(0.5, -0.5, 1.0) + float3(0.5, 0.5, -0.008)};
    return o;
}

float4 ps_shadowed(shadowed v) : SV_Target {
    float lit = 0.0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            lit += shadows.SampleCmpLevelZero(shadow_sampler, v.in_map.xy + float2(x, y) / 2048.0, v.in_map.z);
    return float4(map.Sample(map_sampler, v.uv).rgb * (0.2 + v.color * (lit / 9.0)), 1.0);
}

// ---- Blur ----

void vs_screen(vertex v, out float2 uv : TEXCOORD, out float4 position : SV_Position) {
    uv = v.uv;
    position = float4(v.position, 1.0);
}

float4 ps_blur(float2 uv : TEXCOORD) : SV_Target {
    const float weights[5] = {70.0 / 256.0, 56.0 / 256.0, 28.0 / 256.0, 8.0 / 256.0, 1.0 / 256.0};
    float4 sum = 0.0;
    for (int i = -4; i <= 4; i++)
        sum += weights[abs(i)] * map.Sample(map_sampler, uv + i * texel_step);
    return sum;
}
