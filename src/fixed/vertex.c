/* The fixed vertex stage: the key and the constants of shaders/fixed_vertex.hlsl. */
#include <float.h>
#include <math.h>

#include "base/error.h"
#include "base/format.h"
#include "fixed/fixed.h"

extern const char fixed_vertex_hlsl[];

enum { DIFFUSE, SPECULAR, AMBIENT, EMISSIVE, SOURCE_COUNT };

/* The order of the lights in the shader's array. */
static const scrim_light_type light_order[] = {SCRIM_LIGHT_DIRECTIONAL, SCRIM_LIGHT_POINT, SCRIM_LIGHT_SPOT};

typedef struct coordinates_key {
    uint8_t source; /* a scrim_coordinates; DEFAULT when the next shader does not read them */
    uint8_t transform_count;
    bool spatial;
} coordinates_key;

typedef struct vertex_key {
    fixed_signature attributes;
    bool lit, specular, local_viewer, normalize, two_sided, range_fog, point_scale;
    uint8_t fog_mode, light_counts[COUNT_OF(light_order)], sources[SOURCE_COUNT];
    coordinates_key stages[SCRIM_MAX_TEXTURE_STAGES];
} vertex_key;

/* ---- The key ---- */

static bool check_state(const scrim_fixed_state *state, scrim_error *error) {
    if ((unsigned)state->lighting > SCRIM_LIGHTING_DIFFUSE)
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "lighting: %d is not a scrim_lighting", (int)state->lighting);
    if ((unsigned)state->vertex_fog > SCRIM_FOG_LINEAR)
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "vertex_fog: %d is not a mode", (int)state->vertex_fog);
    for (int i = 0; i < SCRIM_MAX_LIGHTS; i++)
        if ((unsigned)state->lights[i].type > SCRIM_LIGHT_DIRECTIONAL)
            return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "lights[%d].type is not a scrim_light_type", i);
    for (int i = 0; i < SCRIM_MAX_TEXTURE_STAGES; i++)
        if ((unsigned)state->stages[i].coordinates > SCRIM_COORDINATES_SPHERE_MAP)
            return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "stages[%d].coordinates is not a scrim_coordinates", i);
    return true;
}

static bool choose_sources(vertex_key *key, const scrim_fixed_state *state, scrim_error *error) {
    static const char *const names[] = {"diffuse", "specular", "ambient", "emissive"};
    static const scrim_color_source defaults[] = {SCRIM_SOURCE_COLOR0, SCRIM_SOURCE_COLOR1, SCRIM_SOURCE_MATERIAL,
                                                  SCRIM_SOURCE_MATERIAL};
    const scrim_color_source chosen[] = {state->diffuse_source, state->specular_source, state->ambient_source,
                                         state->emissive_source};
    for (int i = 0; i < SOURCE_COUNT; i++) {
        if ((unsigned)chosen[i] > SCRIM_SOURCE_PRODUCT)
            return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "%s_source is not a scrim_color_source", names[i]);
        const scrim_color_source source = chosen[i] ? chosen[i] : defaults[i];
        const bool present = source == SCRIM_SOURCE_COLOR1 ? key->attributes.color1 : key->attributes.color0;
        key->sources[i] = present && !state->color_vertex_disable ? source : SCRIM_SOURCE_MATERIAL;
    }
    if (state->lighting == SCRIM_LIGHTING_OFF || key->attributes.transformed)
        key->sources[DIFFUSE] = SCRIM_SOURCE_COLOR0;
    return true;
}

static coordinates_key choose_coordinates(const scrim_texture_stage *stage, uint32_t index, bool transformed) {
    const scrim_coordinates source = stage->coordinates ? stage->coordinates : SCRIM_COORDINATES_SET0 + index;
    if (!stage->transform_count || transformed)
        return (coordinates_key){source};
    const bool generated = source >= SCRIM_COORDINATES_NORMAL && source != SCRIM_COORDINATES_SPHERE_MAP;
    const bool deep = stage->texture && scrim_texture_describe(stage->texture)->type != SCRIM_TEXTURE_2D;
    return (coordinates_key){source, 1, generated || deep};
}

static bool make_key(vertex_key *key, const scrim_fixed *fixed, uint8_t sets, scrim_error *error) {
    const scrim_fixed_state *state = &fixed->state;
    const scrim_legacy_state *legacy = &scrim_get_state(fixed->device)->legacy;
    const bool transformed = fixed->attributes.transformed;
    key->attributes = fixed->attributes;
    key->lit = state->lighting == SCRIM_LIGHTING_ON && !transformed;
    key->specular = key->lit && state->specular_enable;
    key->local_viewer = !state->local_viewer_disable;
    key->normalize = state->normalize_normals;
    key->point_scale = state->point_scale_enable && !transformed;
    if (legacy->fog_enable && !legacy->fog_table_mode && !transformed) {
        key->fog_mode = state->vertex_fog;
        key->range_fog = state->range_fog;
    }
    for (size_t kind = 0; key->lit && kind < COUNT_OF(light_order); kind++)
        for (int i = 0; i < SCRIM_MAX_LIGHTS; i++)
            key->light_counts[kind] += state->lights[i].type == light_order[kind];
    for (uint32_t i = 0; i < SCRIM_MAX_TEXTURE_STAGES; i++)
        if (sets >> i & 1)
            key->stages[i] = choose_coordinates(&state->stages[i], i, transformed);
    return choose_sources(key, state, error);
}

static void list_coordinates(builtin_macros *macros, const vertex_key *key) {
    static const char *const generated[] = {"FROM_NORMAL", "FROM_POSITION", "FROM_REFLECTION", "FROM_SPHERE_MAP"};
    builtin_begin(macros, "EACH_SET");
    for (int set = 0; set < SCRIM_MAX_TEXTURE_STAGES; set++)
        if (key->attributes.sets >> set & 1)
            builtin_append(macros, "SET(%d) ", set);
    builtin_begin(macros, "EACH_STAGE");
    for (int i = 0; i < SCRIM_MAX_TEXTURE_STAGES; i++) {
        const coordinates_key *stage = &key->stages[i];
        if (!stage->source)
            continue;
        const int set = stage->source - SCRIM_COORDINATES_SET0;
        builtin_append(macros, "STAGE(%d, ", i);
        if (stage->source >= SCRIM_COORDINATES_NORMAL)
            builtin_append(macros, "%s", generated[stage->source - SCRIM_COORDINATES_NORMAL]);
        else if (key->attributes.sets >> set & 1)
            builtin_append(macros, "FROM_SET(%d)", set);
        else
            builtin_append(macros, "FROM_NOTHING");
        builtin_append(macros, ", %d, %d) ", stage->transform_count, stage->spatial);
    }
}

static scrim_shader *compile(const void *bytes, scrim_error *error) {
    const vertex_key *key = bytes;
    const struct {
        const char *name;
        unsigned value;
    } numbers[] = {
        {"TRANSFORMED", key->attributes.transformed},
        {"HAS_NORMAL", key->attributes.normal},
        {"HAS_COLOR0", key->attributes.color0},
        {"HAS_COLOR1", key->attributes.color1},
        {"HAS_SIZE", key->attributes.size},
        {"LIT", key->lit},
        {"SPECULAR", key->specular},
        {"LOCAL_VIEWER", key->local_viewer},
        {"NORMALIZE", key->normalize},
        {"TWO_SIDED", key->two_sided},
        {"FOG_MODE", key->fog_mode},
        {"RANGE_FOG", key->range_fog},
        {"POINT_SCALE", key->point_scale},
        {"DIRECTIONAL_LIGHTS", key->light_counts[0]},
        {"POINT_LIGHTS", key->light_counts[1]},
        {"SPOT_LIGHTS", key->light_counts[2]},
        {"DIFFUSE_SOURCE", key->sources[DIFFUSE]},
        {"SPECULAR_SOURCE", key->sources[SPECULAR]},
        {"AMBIENT_SOURCE", key->sources[AMBIENT]},
        {"EMISSIVE_SOURCE", key->sources[EMISSIVE]},
    };
    builtin_macros macros = {0};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        builtin_define(&macros, numbers[i].name, numbers[i].value);
    list_coordinates(&macros, key);
    return builtin_compile("fixed_vertex.hlsl", fixed_vertex_hlsl, &macros, "main", "vs_4_0", error);
}

/* ---- Constants ---- */

static scrim_viewport current_viewport(const scrim_state *state) {
    if (state->viewport_count)
        return state->viewports[0];
    const scrim_target *target = state->targets.color[0].texture ? &state->targets.color[0] : &state->targets.depth;
    if (!target->texture)
        return (scrim_viewport){.width = 1, .height = 1};
    const scrim_texture_desc *desc = scrim_texture_describe(target->texture);
    return (scrim_viewport){.width = (float)mip_extent(desc->width, target->mip),
                            .height = (float)mip_extent(desc->height, target->mip)};
}

/* Undoes the viewport, for positions that come in pixels. */
static scrim_mat4 pixels_to_clip(scrim_viewport viewport) {
    scrim_mat4 m = scrim_mat4_scaling((scrim_vec3){2 / viewport.width, -2 / viewport.height, 1});
    m.m[3][0] = -1 - 2 * viewport.x / viewport.width;
    m.m[3][1] = 1 + 2 * viewport.y / viewport.height;
    return m;
}

static fixed_object_constants object_constants(const scrim_fixed_state *state, const vertex_key *key, scrim_mat4 view,
                                               scrim_viewport viewport) {
    fixed_object_constants object = {.material = state->material};
    object.to_camera = scrim_mat4_multiply(scrim_mat4_or_identity(state->world), view);
    object.to_clip = key->attributes.transformed
                         ? pixels_to_clip(viewport)
                         : scrim_mat4_multiply(object.to_camera, scrim_mat4_or_identity(state->projection));
    if (key->attributes.normal)
        object.normal_to_camera = scrim_mat4_transpose(scrim_mat4_inverse(object.to_camera));
    return object;
}

static scrim_vec3 rgb(scrim_color color) { return (scrim_vec3){color.r, color.g, color.b}; }

/* Three coefficients of a polynomial in the distance, of which all zeros mean the constant 1. */
static scrim_vec3 polynomial(const float terms[3]) {
    const bool given = terms[0] != 0 || terms[1] != 0 || terms[2] != 0;
    return (scrim_vec3){given ? terms[0] : 1, terms[1], terms[2]};
}

static fixed_light_constants light_constants(const scrim_light *light, scrim_mat4 view) {
    const scrim_vec3 direction = scrim_vec3_length(light->direction) > 0 ? light->direction : (scrim_vec3){0, 0, 1};
    const scrim_vec3 attenuation = polynomial(light->attenuation);
    fixed_light_constants constants = {
        .position = scrim_vec3_transform_point(light->position, view),
        .range = light->range > 0 ? light->range : FLT_MAX,
        .direction = scrim_vec3_normalize(scrim_vec3_transform_direction(direction, view)),
        .diffuse = rgb(light->diffuse),
        .specular = rgb(light->specular),
        .ambient = light->ambient,
        .attenuation = {attenuation.x, attenuation.y, attenuation.z},
    };
    if (light->type == SCRIM_LIGHT_SPOT) {
        const double outer = cos(light->phi / 2.0), inner = cos(light->theta / 2.0);
        constants.falloff = light->falloff != 0 ? light->falloff : 1;
        constants.outer_cosine = (float)outer;
        constants.cone_scale = (float)(1 / MAX(inner - outer, 1e-12));
    }
    return constants;
}

static void fill_scene_constants(fixed_scene_constants *scene, const scrim_fixed_state *state, const vertex_key *key,
                                 const scrim_legacy_state *legacy, scrim_mat4 view) {
    scene->ambient = state->ambient;
    scene->fog_end = legacy->fog_end;
    scene->fog_scale = legacy->fog_end != legacy->fog_start ? 1 / (legacy->fog_end - legacy->fog_start) : FLT_MAX;
    scene->fog_density = legacy->fog_density;
    scene->point_scale = polynomial(state->point_scale);
    scene->point_size = legacy->point_size != 0 ? legacy->point_size : 1;
    fixed_light_constants *next = scene->lights;
    for (size_t kind = 0; key->lit && kind < COUNT_OF(light_order); kind++)
        for (int i = 0; i < SCRIM_MAX_LIGHTS; i++)
            if (state->lights[i].type == light_order[kind])
                *next++ = light_constants(&state->lights[i], view);
    for (int i = 0; i < SCRIM_MAX_TEXTURE_STAGES; i++)
        if (key->stages[i].transform_count)
            scene->texture_transforms[i] = scrim_mat4_or_identity(state->stages[i].transform);
}

/* Table fog measures w, which an affine projection leaves at 1. */
static bool choose_fog_distance(scrim_fixed *fixed, scrim_error *error) {
    scrim_legacy_state legacy = scrim_get_state(fixed->device)->legacy;
    if (!legacy.fog_enable || !legacy.fog_table_mode)
        return true;
    const scrim_mat4 *projection = &fixed->state.projection;
    legacy.fog_from_z = projection->m[0][3] == 0 && projection->m[1][3] == 0 && projection->m[2][3] == 0;
    return scrim_set_legacy(fixed->device, &legacy, error);
}

bool fixed_apply_vertex(scrim_fixed *fixed, uint8_t sets, bool two_sided, scrim_error *error) {
    scrim_device *device = fixed->device;
    vertex_key key = {.two_sided = two_sided};
    if (!check_state(&fixed->state, error) || !make_key(&key, fixed, sets, error))
        return false;
    const scrim_state *state = scrim_get_state(device);
    const scrim_viewport viewport = current_viewport(state);
    const scrim_mat4 view = scrim_mat4_or_identity(fixed->state.view);
    const fixed_object_constants object = object_constants(&fixed->state, &key, view, viewport);
    fixed_scene_constants scene = {.viewport_height = viewport.height};
    fill_scene_constants(&scene, &fixed->state, &key, &state->legacy, view);
    return fixed_bind_shader(fixed, SCRIM_STAGE_VERTEX, &key, sizeof key, compile, error) &&
           builtin_upload(device, &fixed->object_buffer, &fixed->object, &object, sizeof object, error) &&
           builtin_upload(device, &fixed->scene_buffer, &fixed->scene, &scene, sizeof scene, error) &&
           scrim_set_constant_buffer(device, SCRIM_STAGE_VERTEX, 0, fixed->object_buffer, error) &&
           scrim_set_constant_buffer(device, SCRIM_STAGE_VERTEX, 1, fixed->scene_buffer, error) &&
           choose_fog_distance(fixed, error);
}
