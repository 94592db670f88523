// The shaders of scenes.hlsl, for OpenGL. The one to compile has its name defined.

uniform vec4 frame[8], object[5], bones[48];
#define focal frame[0].xy
#define texel_step frame[0].zw
#define place object[0]
#define diffuse object[1]
#define turn mat3(object[2].xyz, object[3].xyz, object[4].xyz)

layout(binding = 0) uniform sampler2D map;
layout(binding = 1) uniform sampler2D bumps;
layout(binding = 2) uniform sampler2DShadow shadows;

#define COLORED V { vec4 color; vec2 uv; }
#define PLACED V { vec3 world, normal; vec2 uv; }
#define SHADOWED V { vec3 color; vec2 uv; vec3 in_map; }

vec4 project(vec3 p) { return vec4(p.x * focal.x, -p.y * focal.y, (p.z - 1.0) * (100.0 / 99.0), p.z); }
vec3 to_world(vec3 p) { return turn * p * place.w + place.xyz; }
vec3 seen_by_light(vec3 world) { return vec4(world, 1.0) * mat3x4(frame[5], frame[6], frame[7]); }

#if defined vs_lit || defined vs_skinned || defined vs_effect || defined vs_caster || defined vs_shadowed || \
    defined vs_screen
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
#endif

// ---- Lit meshes ----

#if defined vs_lit || defined vs_skinned
out COLORED o;
void light_vertex(vec3 p, vec3 n) {
    float light = 0.25 + 0.75 * max(dot(normalize(turn * n), vec3(0.48, 0.64, -0.6)), 0.0);
    o.color = vec4(diffuse.rgb * light, diffuse.a);
    o.uv = uv;
    gl_Position = project(to_world(p));
}
#endif

#ifdef vs_lit
void main() { light_vertex(position, normal); }
#endif

#ifdef vs_skinned
layout(location = 3) in vec4 weights;
layout(location = 4) in vec4 indices;
void main() {
    mat3x4 skin = mat3x4(0.0);
    for (int i = 0; i < 4; i++) {
        int first = 3 * int(indices[i]);
        skin += weights[i] * mat3x4(bones[first], bones[first + 1], bones[first + 2]);
    }
    light_vertex(vec4(position, 1.0) * skin, normal * mat3(skin));
}
#endif

#ifdef ps_modulate
in COLORED v;
out vec4 result;
void main() { result = texture(map, v.uv) * v.color; }
#endif

// ---- Four lights per pixel ----

#ifdef vs_effect
out PLACED o;
void main() {
    o.world = to_world(position);
    o.normal = turn * normal;
    o.uv = uv;
    gl_Position = project(o.world);
}
#endif

#ifdef ps_effect
in PLACED v;
out vec4 result;
void main() {
    vec3 albedo = texture(map, v.uv).rgb * diffuse.rgb, eye = normalize(-v.world), sum = 0.1 * albedo;
    vec3 n = normalize(normalize(v.normal) + 0.4 * (texture(bumps, v.uv).xyz - 0.5));
    for (int i = 0; i < 4; i++) {
        vec3 l = frame[1 + i].xyz - v.world;
        float fade = 1.0 / (1.0 + 0.01 * dot(l, l));
        l = normalize(l);
        sum += fade * (albedo * max(dot(n, l), 0.0) + 0.5 * pow(max(dot(n, normalize(l + eye)), 0.0), 32.0));
    }
    result = vec4(sum, 1.0);
}
#endif

// ---- Sprites ----

#ifdef vs_point
layout(location = 0) in vec4 center;
layout(location = 1) in vec4 color;
out P { vec4 center, color; } o;
void main() {
    o.center = center;
    o.color = color;
}
#endif

#ifdef gs_quad
layout(points) in;
layout(triangle_strip, max_vertices = 4) out;
in P { vec4 center, color; } p[];
out COLORED o;
void main() {
    for (int i = 0; i < 4; i++) {
        o.uv = vec2(i & 1, i >> 1);
        o.color = p[0].color;
        gl_Position = project(p[0].center.xyz + vec3(2.0 * o.uv.x - 1.0, 1.0 - 2.0 * o.uv.y, 0.0) * p[0].center.w);
        EmitVertex();
    }
}
#endif

#ifdef ps_dual
in COLORED v;
layout(location = 0, index = 0) out vec4 added;
layout(location = 0, index = 1) out vec4 kept;
void main() {
    vec4 t = texture(map, v.uv);
    t.rgb *= t.a;
    added = t * v.color;
    kept = vec4(vec3(1.0 - max(t.r, max(t.g, t.b))), 1.0);
}
#endif

#ifdef ps_fractal
in COLORED v;
out vec4 result;
void main() {
    vec2 z = 2.6 * v.uv - 1.3, c = vec2(-0.55, 0.25) + vec2(-0.3, 0.3) * v.color.rg;
    float nearest = 4.0;
    int i = 0;
    for (; i < 64 && dot(z, z) < 4.0; i++) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        if (z.x > 0.0)
            nearest = min(nearest, dot(z, z));
    }
    result = vec4(v.color.rgb * sqrt(i / 64.0) + 0.05 * nearest, 1.0);
}
#endif

// ---- Shadows ----

#ifdef vs_caster
void main() { gl_Position = vec4(seen_by_light(to_world(position)) * vec3(1.0, -1.0, 1.0), 1.0); }
#endif

#ifdef vs_shadowed
out SHADOWED o;
void main() {
    vec3 world = to_world(position);
    o.color = diffuse.rgb * max(dot(normalize(turn * normal), vec3(0.26, 0.26, -0.93)), 0.0);
    o.uv = uv;
    o.in_map = seen_by_light(world) * vec3(0.5, -0.5, 1.0) + vec3(0.5, 0.5, -0.008);
    gl_Position = project(world);
}
#endif

#ifdef ps_shadowed
in SHADOWED v;
out vec4 result;
void main() {
    float lit = 0.0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            lit += textureLod(shadows, v.in_map + vec3(x, y, 0.0) / 2048.0, 0.0);
    result = vec4(texture(map, v.uv).rgb * (0.2 + v.color * (lit / 9.0)), 1.0);
}
#endif

// ---- Blur ----

#ifdef vs_screen
out vec2 center;
void main() {
    center = uv;
    gl_Position = vec4(position.x, -position.y, position.z, 1.0);
}
#endif

#ifdef ps_blur
in vec2 center;
out vec4 result;
void main() {
    const float weights[5] = {70.0 / 256.0, 56.0 / 256.0, 28.0 / 256.0, 8.0 / 256.0, 1.0 / 256.0};
    result = vec4(0.0);
    for (int i = -4; i <= 4; i++)
        result += weights[abs(i)] * texture(map, center + i * texel_step);
}
#endif
