/* Drawing. One function draws a subset for both calls: it gives the subset's values to fixed function and to the
 * effect, whichever the pass uses, and changes the states that the caller has left to it. */
#include "base/error.h"
#include "effect/effect.h"
#include "fixed/fixed.h"
#include "mesh/mesh.h"

typedef struct mesh_call {
    scrim_mesh *mesh;
    scrim_mesh_draw_desc desc;
    scrim_fixed *fixed;
    const scrim_mesh_effect *effect; /* NULL under fixed function */
    uint32_t pass_sets;
    const scrim_shader *layout_shader; /* the one that the bound layout was made for; NULL for the mesh's own */
} mesh_call;

/* ---- One draw ---- */

static bool issue(scrim_mesh *mesh, uint32_t index, uint32_t tag, scrim_error *error) {
    static const scrim_topology lists[] = {[SCRIM_PRIMITIVE_POINT] = SCRIM_TOPOLOGY_POINT_LIST,
                                           [SCRIM_PRIMITIVE_LINE] = SCRIM_TOPOLOGY_LINE_LIST,
                                           [SCRIM_PRIMITIVE_LINE_ADJ] = SCRIM_TOPOLOGY_LINE_LIST_ADJ,
                                           [SCRIM_PRIMITIVE_TRIANGLE_ADJ] = SCRIM_TOPOLOGY_TRIANGLE_LIST_ADJ};
    const scrim_subset *subset = &mesh->subsets[index].given;
    const scrim_shader *geometry = scrim_get_state(mesh->device)->stages[SCRIM_STAGE_GEOMETRY].shader;
    const scrim_primitive wanted = geometry ? scrim_shader_reflect(geometry)->geometry.input : SCRIM_PRIMITIVE_TRIANGLE;
    scrim_draw_desc draw = {subset->topology, subset->count, subset->first, .tag = tag};
    scrim_buffer *indices = mesh->index_buffer;
    if (wanted != SCRIM_PRIMITIVE_TRIANGLE) {
        const mesh_primitives *derived = mesh_derive(mesh, wanted, error);
        if (!derived)
            return false;
        draw = (scrim_draw_desc){lists[wanted], derived->ranges[index].count, derived->ranges[index].first, .tag = tag};
        indices = derived->indices;
    }
    draw.indexed = indices != NULL;
    return !draw.count || (scrim_set_index_buffer(mesh->device, &(scrim_index_binding){indices}, error) &&
                           scrim_draw(mesh->device, &draw, error));
}

bool scrim_mesh_draw_subset(scrim_mesh *mesh, uint32_t index, scrim_error *error) {
    if (index >= mesh->subset_count)
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "no subset %u among %u", index, mesh->subset_count);
    return issue(mesh, index, index, error);
}

/* ---- A subset's values, for fixed function ---- */

static void append_stage(scrim_fixed_state *state, scrim_texture_stage stage) {
    const uint32_t count = fixed_count_stages(state);
    if (count < SCRIM_MAX_TEXTURE_STAGES)
        state->stages[count] = stage;
    if (count + 1 < SCRIM_MAX_TEXTURE_STAGES)
        state->stages[count + 1].color.op = SCRIM_TEXTURE_OP_DISABLE;
}

static void append_alpha(scrim_fixed_state *state, scrim_texture_op op, float alpha) {
    append_stage(state, (scrim_texture_stage){.color = {SCRIM_TEXTURE_OP_SELECT_ARG2},
                                              .alpha = {op, SCRIM_ARG_CONSTANT},
                                              .constant.a = alpha});
}

static void set_stages(const scrim_mesh *mesh, const mesh_subset *stored, scrim_fixed_state *state) {
    const scrim_subset *subset = &stored->given;
    scrim_texture_stage *first = &state->stages[0];
    first->texture = subset->texture;
    first->sampler = subset->sampler ? subset->sampler : first->sampler;
    if (!first->alpha.op)
        first->alpha = (scrim_combiner){subset->texture_alpha == SCRIM_ALPHA_UNUSED ? SCRIM_TEXTURE_OP_SELECT_ARG2
                                                                                    : SCRIM_TEXTURE_OP_MODULATE};
    if (subset->sphere_map) {
        state->normalize_normals = true;
        append_stage(state, (scrim_texture_stage){
                                subset->sphere_map,
                                .color = {subset->sphere_map_adds ? SCRIM_TEXTURE_OP_ADD : SCRIM_TEXTURE_OP_MODULATE},
                                .alpha = {SCRIM_TEXTURE_OP_DISABLE}, .coordinates = SCRIM_COORDINATES_SPHERE_MAP});
    }
    const bool vertices_replace = mesh->streams[STREAM_COLOR] && !state->color_vertex_disable &&
                                  (!state->diffuse_source || state->diffuse_source == SCRIM_SOURCE_COLOR0);
    if (stored->ignores_alpha)
        append_alpha(state, SCRIM_TEXTURE_OP_SELECT_ARG1, 1);
    else if (subset->material.diffuse.a < 1 && (vertices_replace || state->lighting == SCRIM_LIGHTING_OFF))
        append_alpha(state, SCRIM_TEXTURE_OP_MODULATE, subset->material.diffuse.a);
}

static void set_fixed(const mesh_call *call, const mesh_subset *stored, scrim_fixed_state *state) {
    const scrim_subset *subset = &stored->given;
    state->two_sided |= call->desc.honor_two_sided && subset->two_sided;
    if (!mesh_is_triangles(subset) && !call->mesh->normals_given && state->lighting == SCRIM_LIGHTING_ON)
        state->lighting = SCRIM_LIGHTING_DIFFUSE;
    if (call->mesh->ignores_materials)
        return;
    if (!(call->pass_sets & SCRIM_PASS_SETS_MATERIAL))
        state->material = subset->material;
    if (subset->diffuse_source) {
        state->diffuse_source = subset->diffuse_source;
        if (state->ambient_source == SCRIM_SOURCE_COLOR0)
            state->ambient_source = subset->diffuse_source;
    }
    if (!(call->pass_sets & SCRIM_PASS_SETS_TEXTURES))
        set_stages(call->mesh, stored, state);
}

/* ---- A subset's values, for an effect ---- */

static bool set_texture(scrim_mesh *mesh, scrim_parameter *parameter, scrim_texture *texture, scrim_error *error) {
    static const uint32_t texels[6] = {~0u, ~0u, ~0u, ~0u, ~0u, ~0u};
    const scrim_parameter_info *info = scrim_parameter_describe(parameter);
    const scrim_texture_type type = info->dimension == SCRIM_RESOURCE_TEXTURE_CUBE ? SCRIM_TEXTURE_CUBE
                                    : info->dimension == SCRIM_RESOURCE_TEXTURE_3D ? SCRIM_TEXTURE_3D
                                                                                   : SCRIM_TEXTURE_2D;
    if (!texture && !mesh->white[type])
        mesh->white[type] =
            scrim_texture_create(mesh->device, &(scrim_texture_desc){type, .width = 1, .data = texels}, error);
    texture = texture ? texture : mesh->white[type];
    return texture && scrim_parameter_set_texture(parameter, texture, error);
}

static bool set_parameters(const mesh_call *call, const scrim_subset *subset, scrim_error *error) {
    const scrim_mesh_effect *to = call->effect;
    const scrim_material *material = &subset->material;
    if (!to || call->mesh->ignores_materials)
        return true;
    return (!to->texture || set_texture(call->mesh, to->texture, subset->texture, error)) &&
           (!to->diffuse || scrim_parameter_set_color(to->diffuse, material->diffuse, error)) &&
           (!to->ambient || scrim_parameter_set_color(to->ambient, material->ambient, error)) &&
           (!to->specular || scrim_parameter_set_color(to->specular, material->specular, error)) &&
           (!to->emissive || scrim_parameter_set_color(to->emissive, material->emissive, error)) &&
           (!to->power || scrim_parameter_set_float(to->power, material->power, error));
}

/* ---- States for one subset alone ---- */

static scrim_phase phase_of(const scrim_mesh *mesh, uint32_t index) {
    return mesh->ignores_materials ? SCRIM_PHASE_OPAQUE : mesh->subsets[index].given.phase;
}

/* Coverage crosses one half at an alpha of one half, so any other cutoff needs the test. */
static bool cut_out(scrim_device *device, float cutoff, scrim_error *error) {
    const scrim_state *state = scrim_get_state(device);
    const scrim_texture *target = state->targets.color[0].texture;
    if (target && scrim_texture_describe(target)->samples > 1 && cutoff == 0.5f) {
        scrim_blend_state blend = state->blend;
        blend.alpha_to_coverage = true;
        return scrim_set_blend(device, &blend, error);
    }
    scrim_legacy_state legacy = state->legacy;
    legacy.alpha_func = SCRIM_COMPARISON_GREATER_EQUAL;
    legacy.alpha_ref = MIN(cutoff, 1);
    return scrim_set_legacy(device, &legacy, error);
}

static bool issue_with_states(const mesh_call *call, uint32_t index, scrim_error *error) {
    scrim_device *device = call->mesh->device;
    const scrim_subset *subset = &call->mesh->subsets[index].given;
    const bool cuts = call->desc.cutout && phase_of(call->mesh, index) == SCRIM_PHASE_CUTOUT &&
                      !(call->pass_sets & (SCRIM_PASS_SETS_ALPHA_TEST | SCRIM_PASS_SETS_ALPHA_TO_COVERAGE));
    const bool shows_backs =
        call->desc.honor_two_sided && subset->two_sided && !(call->pass_sets & SCRIM_PASS_SETS_CULL);
    if (!cuts && !shows_backs)
        return issue(call->mesh, index, call->desc.first_tag + index, error);
    scrim_state_block *saved =
        scrim_state_save(device, SCRIM_STATE_RASTERIZER | SCRIM_STATE_BLEND | SCRIM_STATE_LEGACY, error);
    if (!saved)
        return false;
    scrim_rasterizer_state rasterizer = scrim_get_state(device)->rasterizer;
    rasterizer.cull = SCRIM_CULL_NONE;
    const bool drawn = (!cuts || cut_out(device, subset->alpha_cutoff > 0 ? subset->alpha_cutoff : 0.5f, error)) &&
                       (!shows_backs || scrim_set_rasterizer(device, &rasterizer, error)) &&
                       issue(call->mesh, index, call->desc.first_tag + index, error);
    scrim_state_restore(saved);
    return drawn;
}

/* ---- The loops ---- */

static bool commit(mesh_call *call, scrim_error *error) {
    if (!call->effect)
        return scrim_fixed_apply(call->fixed, SCRIM_FIXED_BOTH, error);
    if (!scrim_effect_commit(call->effect->effect, error))
        return false;
    const scrim_shader *shader = scrim_get_state(call->mesh->device)->stages[SCRIM_STAGE_VERTEX].shader;
    if (call->effect->effect->fixed_stages & SCRIM_FIXED_VERTEX || shader == call->layout_shader)
        return true;
    call->layout_shader = shader;
    return scrim_mesh_bind(call->mesh, shader, error);
}

static bool prepare_and_draw(mesh_call *call, uint32_t index, scrim_error *error) {
    scrim_effect *effect = call->effect ? call->effect->effect : NULL;
    return set_parameters(call, &call->mesh->subsets[index].given, error) &&
           (!call->desc.prepare || call->desc.prepare(call->desc.user, index, effect, error)) && commit(call, error) &&
           issue_with_states(call, index, error);
}

static bool draw_one(mesh_call *call, uint32_t index, scrim_error *error) {
    if (call->effect && !call->effect->effect->fixed_stages)
        return prepare_and_draw(call, index, error);
    scrim_fixed_state *state = scrim_fixed_edit(call->fixed);
    const scrim_fixed_state callers = *state;
    set_fixed(call, &call->mesh->subsets[index], state);
    const bool drawn = prepare_and_draw(call, index, error);
    *state = callers;
    if (call->effect)
        call->effect->effect->changed = true; /* that undid any state that the commit took from parameters */
    return drawn;
}

static bool draws_in(const scrim_mesh *mesh, uint32_t index, bool translucent) {
    return mesh->subsets[index].given.count && (phase_of(mesh, index) == SCRIM_PHASE_TRANSLUCENT) == translucent;
}

static bool bind_own_layout(mesh_call *call, scrim_error *error) {
    call->layout_shader = NULL;
    return scrim_mesh_bind(call->mesh, NULL, error);
}

static bool draw_passes(mesh_call *call, mesh_range subsets, bool translucent, scrim_error *error);

static bool draw_with_own_effect(mesh_call *call, uint32_t index, bool translucent, scrim_error *error) {
    mesh_call own = {call->mesh, call->desc, .effect = &call->mesh->subsets[index].given.own};
    own.desc.first_pass = own.desc.pass_count = 0;
    return draw_passes(&own, (mesh_range){index, 1}, translucent, error) && bind_own_layout(call, error);
}

static bool draw_subsets(mesh_call *call, mesh_range subsets, bool translucent, scrim_error *error) {
    const scrim_mesh *mesh = call->mesh;
    for (uint32_t i = subsets.first; i < subsets.first + subsets.count; i++) {
        const bool has_own = !call->effect && !mesh->ignores_materials && mesh->subsets[i].given.own.effect;
        if (draws_in(mesh, i, translucent) &&
            !(has_own ? draw_with_own_effect(call, i, translucent, error) : draw_one(call, i, error)))
            return false;
    }
    return true;
}

static bool draw_passes(mesh_call *call, mesh_range subsets, bool translucent, scrim_error *error) {
    scrim_effect *effect = call->effect->effect;
    uint32_t count;
    if (!scrim_effect_begin(effect, 0, &count, error))
        return false;
    call->fixed = scrim_effect_fixed(effect);
    const uint64_t end = call->desc.pass_count ? (uint64_t)call->desc.first_pass + call->desc.pass_count : count;
    bool drawn = true;
    for (uint32_t pass = call->desc.first_pass; drawn && pass < end; pass++) {
        drawn = bind_own_layout(call, error) && scrim_effect_begin_pass(effect, pass, error);
        call->pass_sets |= drawn ? scrim_effect_current_technique(effect)->passes[pass].sets : 0;
        drawn = drawn && draw_subsets(call, subsets, translucent, error) && scrim_effect_end_pass(effect, error);
    }
    call->pass_sets = 0;
    return scrim_effect_end(effect, drawn ? error : NULL) && drawn;
}

static bool draw_phases(mesh_call *call, scrim_error *error) {
    const scrim_mesh *mesh = call->mesh;
    for (int translucent = call->desc.skip_opaque; translucent <= !call->desc.skip_translucent; translucent++) {
        mesh_range subsets = {0, mesh->subset_count};
        while (subsets.count && !draws_in(mesh, subsets.first, translucent))
            subsets = (mesh_range){subsets.first + 1, subsets.count - 1};
        if (subsets.count && !(call->effect ? draw_passes : draw_subsets)(call, subsets, translucent, error))
            return false;
    }
    return true;
}

bool scrim_mesh_draw(scrim_mesh *mesh, scrim_fixed *fixed, const scrim_mesh_draw_desc *desc, scrim_error *error) {
    if (!fixed || fixed->device != mesh->device)
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "fixed is NULL, or belongs to another device");
    scrim_shader *callers[SCRIM_STAGE_COUNT];
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++) {
        scrim_shader *shader = scrim_get_state(mesh->device)->stages[stage].shader;
        callers[stage] = shader ? scrim_shader_retain(shader) : NULL;
    }
    mesh_call call = {mesh, desc ? *desc : (scrim_mesh_draw_desc){0}, fixed};
    const bool drawn = bind_own_layout(&call, error) && draw_phases(&call, error);
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++) {
        scrim_set_shader(mesh->device, stage, callers[stage], NULL);
        scrim_shader_release(callers[stage]);
    }
    return drawn;
}

bool scrim_mesh_draw_effect(scrim_mesh *mesh, const scrim_mesh_effect *effect, const scrim_mesh_draw_desc *desc,
                            scrim_error *error) {
    if (!effect || !effect->effect || effect->effect->device != mesh->device)
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "effect is NULL, or does not belong to the mesh's device");
    mesh_call call = {mesh, desc ? *desc : (scrim_mesh_draw_desc){0}, .effect = effect};
    return draw_phases(&call, error);
}
