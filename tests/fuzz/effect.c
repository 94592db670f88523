/* Fuzzes the compiler through to execution. Every technique of the input is compiled, linked and drawn into a tiny
 * target. An input with none is plain HLSL, whose `main` is tried at each stage and in both generations. */
#include <scrim/mesh.h>

#include "fuzz/fuzz.h"

enum { SIDE = 4, MOST_TECHNIQUES = 4, MOST_PARAMETERS = 64 };

typedef struct stage {
    scrim_device *device;
    scrim_fixed *fixed;
    scrim_mesh *mesh;
    scrim_texture *maps[SCRIM_TEXTURE_CUBE + 1];
    scrim_targets targets;
} stage;

static scrim_texture *make_texture(scrim_device *device, scrim_texture_desc desc) {
    desc.width = desc.height = SIDE;
    scrim_texture *texture = scrim_texture_create(device, &desc, NULL);
    REQUIRE(texture);
    return texture;
}

/* It lasts from input to input, so that fixed function's shaders are compiled once. */
static void build_stage(stage *s) {
    static const scrim_vec3 POSITIONS[] = {{-1, -1, 0.5f}, {-1, 1, 0.5f}, {1, -1, 0.5f}, {1, 1, 0.25f}};
    static const uint32_t INDICES[] = {0, 1, 2, 2, 1, 3};
    const scrim_mesh_desc quad = {COUNT_OF(POSITIONS), POSITIONS, .indices = INDICES, COUNT_OF(INDICES)};
    REQUIRE(s->device = scrim_device_create(&(scrim_device_desc){SCRIM_BACKEND_CPU, .threads = 1}, NULL));
    REQUIRE(s->mesh = scrim_mesh_create(s->device, &quad, NULL));
    REQUIRE(s->fixed = scrim_fixed_create(s->device, NULL));
    for (scrim_texture_type type = 0; type <= SCRIM_TEXTURE_CUBE; type++)
        s->maps[type] = make_texture(s->device, (scrim_texture_desc){type, .mips = SCRIM_ALL_MIPS});
    s->targets.color[0].texture = make_texture(s->device, (scrim_texture_desc){.samples = 2});
    s->targets.depth.texture =
        make_texture(s->device, (scrim_texture_desc){.format = SCRIM_FORMAT_D24_UNORM_S8_UINT, .samples = 2});
    REQUIRE(scrim_set_targets(s->device, &s->targets, NULL));
}

/* Matrices pass the quad through, so that pixel shaders run. */
static void give_value(const stage *s, scrim_parameter *parameter) {
    const scrim_parameter_info *info = scrim_parameter_describe(parameter);
    if (info->elements)
        parameter = scrim_parameter_element(parameter, info->elements - 1);
    if (info->kind == SCRIM_PARAMETER_STRUCT && parameter)
        parameter = scrim_parameter_member(parameter, 0);
    const scrim_texture_type type = info->dimension == SCRIM_RESOURCE_TEXTURE_3D     ? SCRIM_TEXTURE_3D
                                    : info->dimension == SCRIM_RESOURCE_TEXTURE_CUBE ? SCRIM_TEXTURE_CUBE
                                                                                     : SCRIM_TEXTURE_2D;
    if (info->kind == SCRIM_PARAMETER_TEXTURE || info->kind == SCRIM_PARAMETER_SAMPLER)
        scrim_parameter_set_texture(parameter, s->maps[type], NULL);
    else if (info->rows > 1)
        scrim_parameter_set_matrix(parameter, scrim_mat4_identity(), NULL);
    else if (!info->has_default)
        scrim_parameter_set_vector(parameter, (scrim_vec4){1, 0.5f, -2, 3}, NULL);
}

static void draw_technique(const stage *s, scrim_effect *effect, const scrim_technique_info *technique) {
    scrim_error error = {0};
    if (!fuzz_outcome(scrim_effect_set_technique(effect, technique, &error), &error))
        return;
    scrim_state_block *before = scrim_state_save(s->device, SCRIM_STATE_ALL, NULL);
    REQUIRE(before && scrim_clear_depth_stencil(s->device, &s->targets.depth, SCRIM_CLEAR_DEPTH, 1, 0, NULL));
    fuzz_outcome(scrim_mesh_draw_effect(s->mesh, &(scrim_mesh_effect){effect}, NULL, &error), &error);
    fuzz_outcome(scrim_finish(s->device, &error), &error);
    scrim_state_restore(before);
}

/* Returns whether it parsed, and had no technique. */
static bool draw_effect(const stage *s, const scrim_effect_desc *desc) {
    scrim_error error = {0};
    scrim_effect *effect = scrim_effect_create(s->device, desc, &error);
    if (!fuzz_outcome(effect, &error))
        return false;
    for (uint32_t i = 0; i < MIN(scrim_effect_parameter_count(effect), MOST_PARAMETERS); i++)
        give_value(s, scrim_effect_parameter_at(effect, i));
    const uint32_t count = scrim_effect_technique_count(effect);
    for (uint32_t i = 0; i < MIN(count, MOST_TECHNIQUES); i++)
        draw_technique(s, effect, scrim_effect_technique_at(effect, i));
    scrim_effect_destroy(effect);
    return count == 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const struct {
        scrim_stage stage;
        const char *profile;
    } TRIES[] = {{SCRIM_STAGE_PIXEL, "ps_5_0"},
                 {SCRIM_STAGE_PIXEL, "ps_3_0"},
                 {SCRIM_STAGE_VERTEX, "vs_4_0"},
                 {SCRIM_STAGE_VERTEX, "vs_2_0"},
                 {SCRIM_STAGE_GEOMETRY, "gs_5_0"}};
    static stage s;
    if (!s.device)
        build_stage(&s);
    const scrim_source source = {size ? (const char *)data : "", size, .warnings.report = fuzz_hear,
                                 .row_major = size % 3 == 0, .skip_optimization = size % 8 == 0};
    if (!draw_effect(&s, &(scrim_effect_desc){source, s.fixed}))
        return 0;
    for (size_t i = 0; i < COUNT_OF(TRIES); i++) {
        scrim_effect_desc desc = {source, s.fixed};
        desc.entries[TRIES[i].stage] = (scrim_entry_point){"main", TRIES[i].profile};
        draw_effect(&s, &desc);
    }
    return 0;
}
