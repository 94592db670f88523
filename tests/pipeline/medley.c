#include "medley.h"

#include <scrim/pipeline.h>

enum { WIDTH = 211, HEIGHT = 149, MAP_SIZE = 32 };

static const char SOURCE[] =
    "Texture2D map; SamplerState filtered;"
    "struct V { float4 position : SV_Position; float4 color : COLOR; centroid float2 uv : UV; };"
    "float4 noise(uint n) { uint4 x = (4 * n + uint4(1, 2, 3, 4)) * 2654435761u;"
    "    x = (x ^ x >> 15) * 2246822519u; return (x ^ x >> 13) / 4294967296.0; }"
    "V vs(uint id : SV_VertexID, uint instance : SV_InstanceID) {"
    "    float4 center = noise(id / 3 + 100000 * instance), own = noise(id + 7777777);"
    "    float reach = pow(center.w, 8) * 3 + 0.02, w = 0.2 + 4 * own.w;"
    "    float3 p = center.xyz * float3(2.2, 2.2, 1.1) - float3(1.1, 1.1, 0.05) + (own.xyz - 0.5) * reach;"
    "    V v = {float4(p, 1) * w, noise(id + 999999), own.yx * reach * 9}; return v; }"
    "[maxvertexcount(4)] void gs(point V p[1], inout TriangleStream<V> strip) {"
    "    float2 axis; sincos(p[0].color.r * 7, axis.x, axis.y);"
    "    for (int i = 0; i < 4 && p[0].color.g > 0.1 * i; i++) {"
    "        V v = p[0]; v.uv = float2(i & 1, i >> 1);"
    "        v.position.xy += 0.2 * (axis * v.uv.x + float2(axis.y, -axis.x) * v.uv.y); strip.Append(v); } }"
    "void ps(V v, out float4 color : SV_Target0, out float4 second : SV_Target1) {"
    "    color = map.Sample(filtered, v.uv) * v.color;"
    "    [loop] for (float x = color.r; x < 0.6; x += 0.25) color.g = frac(color.g + exp(-x) * rsqrt(1 + x));"
    "    color.b += log2(1 + abs(ddx(v.uv.x))) + 0.1 * normalize(v.color.rgb).x / v.position.w;"
    "    clip(color.a - 0.02); second = (1 - color) * (1 - color.gbra); }";

typedef struct scene {
    const char *name;
    scrim_format color, depth;
    uint32_t samples, anisotropy;
    scrim_topology topology; /* points go through the geometry shader */
    scrim_blend_preset preset;
    bool sorted, coverage;
} scene;

static const scene SCENES[MEDLEY_SCENES] = {
    {"opaque", SCRIM_FORMAT_RGBA8_UNORM, SCRIM_FORMAT_D32_FLOAT, 1},
    {"floats", SCRIM_FORMAT_RGBA32_FLOAT, SCRIM_FORMAT_D24_UNORM_S8_UINT, 1, 8, .preset = SCRIM_PRESET_ALPHA},
    {"srgb", SCRIM_FORMAT_BGRA8_SRGB, SCRIM_FORMAT_D16_UNORM, 4, .preset = SCRIM_PRESET_PREMULTIPLIED},
    {"sprites", SCRIM_FORMAT_RGBA8_UNORM, 0, 1, 0, SCRIM_TOPOLOGY_POINT_LIST, SCRIM_PRESET_DUAL_SOURCE},
    {"coverage", SCRIM_FORMAT_RGBA8_UNORM, SCRIM_FORMAT_D32_FLOAT, 4, 0, SCRIM_TOPOLOGY_POINT_LIST, .coverage = true},
    {"lines", SCRIM_FORMAT_RGB10A2_UNORM, SCRIM_FORMAT_D32_FLOAT, 4, 0, SCRIM_TOPOLOGY_LINE_LIST},
    {"sorted", SCRIM_FORMAT_RGBA8_UNORM, SCRIM_FORMAT_D32_FLOAT, 4, .preset = SCRIM_PRESET_ALPHA, .sorted = true},
    {"halves", SCRIM_FORMAT_RGBA16_FLOAT, 0, 1, 0, SCRIM_TOPOLOGY_POINT_LIST, SCRIM_PRESET_ALPHA, .sorted = true},
};

const char *medley_name(uint32_t index) { return SCENES[index].name; }

static bool use_shader(scrim_device *device, scrim_stage stage, const char *entry, const char *profile,
                       scrim_error *error) {
    scrim_shader *shader = scrim_shader_compile(&(scrim_source){SOURCE}, entry, profile, error);
    const bool bound = shader && scrim_set_shader(device, stage, shader, error);
    scrim_shader_release(shader);
    return bound;
}

/* Here and below, the device frees the objects. */
static bool use_map(scrim_device *device, const scene *s, scrim_error *error) {
    uint32_t texels[MAP_SIZE * MAP_SIZE];
    for (uint32_t i = 0; i < MAP_SIZE * MAP_SIZE; i++)
        texels[i] = (i * i + 12345) * 2654435761U;
    const scrim_texture_desc desc = {.format = s->color == SCRIM_FORMAT_BGRA8_SRGB ? s->color : 0,
                                     .width = MAP_SIZE,
                                     .height = MAP_SIZE - (s->anisotropy > 0),
                                     .mips = SCRIM_ALL_MIPS,
                                     .data = texels,
                                     .generate_mips = true};
    const scrim_sampler_desc filter = {.address_u = SCRIM_ADDRESS_WRAP,
                                       .max_anisotropy = s->anisotropy,
                                       .address_v = s->anisotropy ? SCRIM_ADDRESS_MIRROR : SCRIM_ADDRESS_WRAP};
    scrim_texture *map = scrim_texture_create(device, &desc, error);
    scrim_sampler *sampler = map ? scrim_sampler_create(device, &filter, error) : NULL;
    return sampler && scrim_set_texture(device, SCRIM_STAGE_PIXEL, 0, map, error) &&
           scrim_set_sampler(device, SCRIM_STAGE_PIXEL, 0, sampler, error);
}

static scrim_texture *create_plane(scrim_device *device, scrim_format format, uint32_t samples, scrim_error *error) {
    return scrim_texture_create(
        device,
        &(scrim_texture_desc){.format = format, .width = WIDTH, .height = HEIGHT, .samples = samples, .target = true},
        error);
}

static bool use_targets(scrim_device *device, const scene *s, scrim_error *error) {
    scrim_targets targets = {.color[0].texture = create_plane(device, s->color, s->samples, error)};
    if (!targets.color[0].texture ||
        !scrim_clear_color(device, &targets.color[0], (float[]){0.1f, 0.2f, 0.3f, 1}, error))
        return false;
    if (s->depth) {
        targets.depth.texture = create_plane(device, s->depth, s->samples, error);
        if (!targets.depth.texture ||
            !scrim_clear_depth_stencil(device, &targets.depth, SCRIM_CLEAR_DEPTH, 0.9f, 0, error))
            return false;
    }
    return scrim_set_targets(device, &targets, error);
}

static bool draw(scrim_device *device, const scene *s, scrim_error *error) {
    scrim_blend_state blend = scrim_blend_from_preset(s->preset);
    blend.alpha_to_coverage = s->coverage;
    const scrim_rasterizer_state rasterizer = {SCRIM_CULL_NONE, .slope_scaled_depth_bias = 0.5f};
    return use_shader(device, SCRIM_STAGE_VERTEX, "vs", "vs_4_0", error) &&
           (s->topology != SCRIM_TOPOLOGY_POINT_LIST ||
            use_shader(device, SCRIM_STAGE_GEOMETRY, "gs", "gs_4_0", error)) &&
           use_shader(device, SCRIM_STAGE_PIXEL, "ps", "ps_4_0", error) && use_map(device, s, error) &&
           use_targets(device, s, error) && scrim_set_blend(device, &blend, error) &&
           scrim_set_rasterizer(device, &rasterizer, error) &&
           scrim_set_viewports(device, &(scrim_viewport){0.3f, -1.7f, WIDTH + 0.1f, HEIGHT + 3, 0, 1}, 1, error) &&
           (!s->sorted || scrim_sorted_begin(device, SCRIM_FAR_IS_GREATER, error)) &&
           scrim_draw(device, &(scrim_draw_desc){s->topology, 1200, .instance_count = 2}, error) &&
           (!s->sorted || scrim_sorted_end(device, error));
}

static bool hash_picture(scrim_device *device, const scene *s, uint64_t *hash, scrim_error *error) {
    const scrim_subresource drawn = {scrim_get_state(device)->targets.color[0].texture};
    const scrim_subresource resolved = {create_plane(device, s->color, 1, error)};
    const size_t size = scrim_format_image_size(s->color, WIDTH, HEIGHT);
    static _Thread_local uint8_t bytes[WIDTH * HEIGHT * 16];
    if (!resolved.texture || !scrim_resolve(resolved, drawn, error) ||
        !scrim_texture_read(resolved, bytes, size, error))
        return false;
    *hash = 0xcbf29ce484222325; /* FNV-1a */
    for (size_t i = 0; i < size; i++)
        *hash = (*hash ^ bytes[i]) * 0x100000001b3;
    return true;
}

bool medley_hash(const scrim_device_desc *desc, uint32_t index, uint64_t *hash, scrim_error *error) {
    scrim_device *device = scrim_device_create(desc, error);
    const bool drawn =
        device && draw(device, &SCENES[index], error) && hash_picture(device, &SCENES[index], hash, error);
    scrim_device_destroy(device);
    return drawn;
}
