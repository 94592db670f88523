/* Drawing models and particles. Each draw starts from its phase's states, which an effect's pass may then override. */
#include <math.h>

#include "scene/renderer.h"

typedef enum phase {
    PHASE_OPAQUE,
    PHASE_TRANSLUCENT,
    PHASE_UNBLENDED /* translucent subsets, drawn as opaque */
} phase;

/* One call of a mesh, as its `prepare` hook sees it. */
typedef struct mesh_call {
    scrim_renderer *renderer;
    const actor *actor; /* NULL for the screen's quad */
    shading *effect;    /* NULL: each subset's own */
    const shading *prepared;
    subject drawn;
    scrim_fixed_state *fixed;
    bool leaves_alpha; /* some unblended draw wrote an alpha that is not coverage */
} mesh_call;

/* ---- States ---- */

static scrim_legacy_state legacy_state(const scrim_renderer *renderer, const actor *one, scrim_fixed_state *fixed) {
    const scrim_scene_fog *const fog = &renderer->store.scene->fog;
    const scrim_color color = color_is_given(fog->color) ? fog->color : renderer->background;
    const scrim_fog_mode mode = fog->mode          ? fog->mode
                                : fog->density > 0 ? SCRIM_FOG_EXP
                                : fog->end > 0     ? SCRIM_FOG_LINEAR
                                                   : SCRIM_FOG_NONE;
    /* Table fog measures w, which an orthographic view leaves at 1. */
    const bool by_vertex = renderer->framing.camera.ortho_height > 0;
    fixed->vertex_fog = by_vertex ? mode : SCRIM_FOG_NONE;
    scrim_legacy_state legacy = {.fog_enable = mode,
                                 .fog_table_mode = by_vertex ? SCRIM_FOG_NONE : mode,
                                 .fog_color = {color.r, color.g, color.b},
                                 .fog_start = fog->start,
                                 .fog_end = fog->end,
                                 .fog_density = fog->density};
    /* Sprites about as large as the gaps in a cloud that samples a surface. */
    if (one->model->point_count && !one->shading) {
        const float side = MIN(renderer->now.size[0], renderer->now.size[1]);
        legacy.point_sprite = true;
        legacy.point_size = MAX(MIN(2 * side / sqrtf((float)one->model->point_count), side / 50), 2);
    }
    return legacy;
}

static bool set_states(const scrim_renderer *renderer, phase kind, const scrim_rasterizer_state *rasterizer,
                       const scrim_legacy_state *legacy, scrim_error *error) {
    scrim_device *const device = renderer->store.device;
    const scrim_blend_state blend =
        scrim_blend_from_preset(kind == PHASE_TRANSLUCENT ? SCRIM_PRESET_ALPHA : SCRIM_PRESET_OPAQUE);
    const scrim_depth_stencil_state depth = {.depth_write_disable = kind == PHASE_TRANSLUCENT,
                                             .depth_func = SCRIM_COMPARISON_LESS_EQUAL};
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
        if (!scrim_set_shader(device, stage, NULL, error))
            return false;
    return scrim_set_blend(device, &blend, error) && scrim_set_depth_stencil(device, &depth, error) &&
           scrim_set_rasterizer(device, rasterizer, error) && scrim_set_legacy(device, legacy, error);
}

static void set_fixed_state(const scrim_renderer *renderer, const actor *one, scrim_fixed_state *fixed) {
    const scrim_scene *const scene = renderer->store.scene;
    const moment *const now = &renderer->now;
    *fixed = (scrim_fixed_state){one->world,
                                 now->camera.view,
                                 now->camera.projection,
                                 scene->unlit ? SCRIM_LIGHTING_DIFFUSE : SCRIM_LIGHTING_ON,
                                 .ambient = now->ambient,
                                 .specular_enable = !scene->unlit,
                                 .normalize_normals = true,
                                 .local_viewer_disable = renderer->framing.camera.ortho_height > 0,
                                 .ambient_source = SCRIM_SOURCE_COLOR0,
                                 .texture_factor = {1, 1, 1, 1}};
    memcpy(fixed->lights, now->lights, now->light_count * sizeof *now->lights);
}

/* ---- One call of a mesh ---- */

/* A picture with alpha holds premultiplied colour and coverage. Effects were written for a screen, where alpha did not
 * matter, so the two common blends get the alpha factors that keep it so. */
static bool keep_coverage(mesh_call *call, scrim_error *error) {
    scrim_device *const device = call->renderer->store.device;
    scrim_blend_state blend = scrim_get_state(device)->blend;
    scrim_target_blend *const target = &blend.targets[0];
    call->leaves_alpha |= !target->enable;
    const bool adds = target->dest == SCRIM_BLEND_ONE;
    if (!target->enable || (!adds && target->dest != SCRIM_BLEND_INV_SRC_ALPHA) || target->src_alpha != target->src)
        return true;
    target->src_alpha = adds ? SCRIM_BLEND_ZERO : SCRIM_BLEND_ONE;
    target->dest_alpha = target->dest;
    return scrim_set_blend(device, &blend, error);
}

/* Makes the next draw leave a stencil of 1 if it replaces the colour, for seal_alpha(). */
static bool mark_if_unblended(const scrim_renderer *renderer, scrim_error *error) {
    if (!renderer->marks_unblended)
        return true;
    const scrim_state *const state = scrim_get_state(renderer->store.device);
    const scrim_target_blend *const blend = &state->blend.targets[0];
    const scrim_depth_stencil_state *const depth = &state->depth_stencil;
    const scrim_stencil_face marks = {.pass_op = SCRIM_STENCIL_REPLACE};
    const scrim_depth_stencil_state marking = {
        depth->depth_disable, depth->depth_write_disable,
        depth->depth_func,    .stencil_enable = !blend->enable && blend->write_mask != SCRIM_MASK_NONE,
        .stencil_ref = 1,     .front = marks,
        .back = marks};
    return scrim_set_depth_stencil(renderer->store.device, &marking, error);
}

static bool bind_parameters(mesh_call *call, const shading *effect, const instance *values, scrim_error *error) {
    const moment *const now = &call->renderer->now;
    if (!shading_apply(effect, effect == call->prepared ? BIND_MATERIAL : BIND_ALL, now, &call->drawn, error))
        return false;
    call->prepared = effect;
    for (size_t i = 0; values && i < values->bindings.count; i++)
        if (!binding_apply(&values->bindings.items[i], now, &call->drawn, error))
            return false;
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
        if (effect->companions[stage] && !scrim_effect_commit(effect->companions[stage], error))
            return false;
    return true;
}

static bool prepare_subset(void *user, uint32_t index, scrim_effect *effect, scrim_error *error) {
    mesh_call *const call = user;
    const actor_subset *const extra = call->actor ? &call->actor->subsets[index] : NULL;
    if (extra) {
        call->drawn.subset = scrim_mesh_subset(call->actor->drawn->mesh, index);
        call->drawn.normal_map = extra->normal_map;
        if (!effect && extra->unlit)
            call->fixed->lighting = SCRIM_LIGHTING_DIFFUSE;
    }
    const shading *const used = call->effect || !extra ? call->effect : extra->shading;
    if (!effect || !used) {
        call->leaves_alpha |= extra && call->drawn.subset->phase == SCRIM_PHASE_CUTOUT;
        return !extra || mark_if_unblended(call->renderer, error);
    }
    if (!bind_parameters(call, used, extra && !call->effect ? extra->instance : NULL, error))
        return false;
    /* States that depend on parameters have to be settled before they are read. */
    const bool has_alpha = renderer_has_alpha(call->renderer);
    if ((used->script.targets || has_alpha) && !scrim_effect_commit(effect, error))
        return false;
    if (used->script.targets)
        layers_watch_draw(call->renderer, used, !extra);
    return !has_alpha || (keep_coverage(call, error) && (!extra || mark_if_unblended(call->renderer, error)));
}

static bool call_mesh(mesh_call *call, scrim_mesh *mesh, scrim_mesh_draw_desc desc, scrim_error *error) {
    desc.prepare = prepare_subset;
    desc.user = call;
    shading *const effect = call->effect;
    if (!effect)
        return scrim_mesh_draw(mesh, call->renderer->store.fixed, &desc, error);
    /* A pass's states may depend on parameters, so these come before it begins. */
    bool drawn = bind_parameters(call, effect, NULL, error);
    int begun = 0;
    for (uint32_t passes; drawn && begun < SCRIM_STAGE_COUNT; begun++) {
        scrim_effect *const companion = effect->companions[begun];
        drawn = !companion ||
                (scrim_effect_begin(companion, 0, &passes, error) && scrim_effect_begin_pass(companion, 0, error));
    }
    drawn = drawn && scrim_mesh_draw_effect(mesh, &(scrim_mesh_effect){effect->effect}, &desc, error);
    while (begun--)
        if (effect->companions[begun])
            scrim_effect_end(effect->companions[begun], NULL);
    if (!drawn && error && !strstr(error->message, effect->desc.path))
        error_prefix(error, "%s: ", effect->desc.path);
    return drawn;
}

/* `desc` may pick a pass. */
static bool draw_actor(mesh_call *call, phase kind, scrim_mesh_draw_desc desc, scrim_error *error) {
    const scrim_renderer *const renderer = call->renderer;
    const scrim_scene *const scene = renderer->store.scene;
    const actor *const one = call->actor;
    if (kind != PHASE_OPAQUE && !one->has_translucent)
        return true;
    const bool needs_backs = one->inside_out || (renderer->turntable && renderer->framing.one_sided);
    const scrim_cull cull = !scene->cull && needs_backs ? SCRIM_CULL_NONE : scene->cull;
    call->drawn.world = one->world;
    call->fixed = scrim_fixed_edit(renderer->store.fixed);
    set_fixed_state(renderer, one, call->fixed);
    call->fixed->two_sided = cull == SCRIM_CULL_NONE || cull == SCRIM_CULL_FRONT;
    const scrim_legacy_state legacy = legacy_state(renderer, one, call->fixed);
    const scrim_rasterizer_state rasterizer = {cull, scene->wireframe, one->mirrored,
                                               .multisample_enable = renderer->store.samples > 1};
    desc.skip_opaque = kind != PHASE_OPAQUE;
    desc.skip_translucent = kind == PHASE_OPAQUE;
    desc.cutout = SCRIM_CUTOUT_SMOOTH;
    desc.honor_two_sided = !scene->cull;
    desc.first_tag = one->first_tag;
    return set_states(renderer, kind, &rasterizer, &legacy, error) && call_mesh(call, one->drawn->mesh, desc, error);
}

/* ---- The whole screen ---- */

static bool set_screen_states(mesh_call *call, scrim_pixel_centers centers, scrim_error *error) {
    const scrim_renderer *const renderer = call->renderer;
    call->fixed = scrim_fixed_edit(renderer->store.fixed);
    *call->fixed = (scrim_fixed_state){.lighting = SCRIM_LIGHTING_OFF, .texture_factor = {1, 1, 1, 1}};
    const scrim_depth_stencil_state untested = {.depth_disable = true, .depth_func = SCRIM_COMPARISON_LESS_EQUAL};
    return set_states(renderer, PHASE_OPAQUE, &(scrim_rasterizer_state){SCRIM_CULL_NONE},
                      &(scrim_legacy_state){centers}, error) &&
           scrim_set_depth_stencil(renderer->store.device, &untested, error);
}

bool world_draw_screen(scrim_renderer *renderer, shading *effect, uint32_t pass, scrim_texture *input, uint32_t tag,
                       scrim_error *error) {
    /* Direct3D 9's vertex shaders add the half texel that its pixel centres need. Without one, nothing does; and with
     * several samples those centres would leave the first row and column half bare. */
    const scrim_texture *const target = scrim_get_state(renderer->store.device)->targets.color[0].texture;
    const bool keeps_centers = scrim_effect_pass_shader(effect->effect, pass, SCRIM_STAGE_VERTEX) &&
                               scrim_texture_describe(target)->samples == 1;
    mesh_call call = {renderer, .effect = effect, .drawn.scene = input};
    return set_screen_states(&call, keeps_centers ? SCRIM_CENTERS_BY_SHADER : SCRIM_CENTERS_D3D10, error) &&
           call_mesh(&call, renderer->store.quad,
                     (scrim_mesh_draw_desc){.first_tag = tag, .first_pass = pass, .pass_count = 1}, error);
}

/* Sets alpha to 1 at each sample that an opaque draw has covered, whatever its shader wrote there. Where effects
 * keep the stencil for themselves, any depth that was written has to count as such a draw. */
static bool seal_alpha(scrim_renderer *renderer, scrim_error *error) {
    scrim_device *const device = renderer->store.device;
    mesh_call call = {renderer};
    if (!set_screen_states(&call, SCRIM_CENTERS_D3D10, error))
        return false;
    call.fixed->world = scrim_mat4_translation((scrim_vec3){0, 0, 1});
    const scrim_depth_stencil_state covered =
        renderer->marks_unblended
            ? (scrim_depth_stencil_state){.depth_disable = true,
                                          .stencil_enable = true,
                                          .stencil_ref = 1,
                                          .front.func = SCRIM_COMPARISON_EQUAL}
            : (scrim_depth_stencil_state){.depth_write_disable = true, .depth_func = SCRIM_COMPARISON_GREATER};
    const scrim_mesh_draw_desc desc = {.first_tag = renderer->first_layer_tag + (uint32_t)renderer->layers.count};
    return scrim_set_depth_stencil(device, &covered, error) &&
           scrim_set_blend(device, &(scrim_blend_state){.targets[0].write_mask = SCRIM_WRITE_ALPHA}, error) &&
           call_mesh(&call, renderer->store.quad, desc, error);
}

/* ---- Phases ---- */

/* Sorting needs a single target, which a script may not have bound. */
static bool can_sort(const scrim_renderer *renderer) {
    const scrim_targets *const targets = &scrim_get_state(renderer->store.device)->targets;
    for (int slot = 1; slot < SCRIM_MAX_TARGETS; slot++)
        if (targets->color[slot].texture)
            return false;
    return renderer->store.scene->transparency == SCRIM_TRANSPARENCY_SORTED;
}

bool world_draw_pass(scrim_renderer *renderer, actor *one, shading *effect, uint32_t pass, bool blends,
                     scrim_error *error) {
    const scrim_mesh_draw_desc desc = {.first_pass = pass, .pass_count = 1};
    mesh_call call = {renderer, one, effect};
    if (!draw_actor(&call, PHASE_OPAQUE, desc, error) ||
        (blends && call.leaves_alpha && renderer_has_alpha(renderer) && !seal_alpha(renderer, error)))
        return false;
    if (!blends || !one->has_translucent || !can_sort(renderer))
        return draw_actor(&call, blends ? PHASE_TRANSLUCENT : PHASE_UNBLENDED, desc, error);
    if (!scrim_sorted_begin(renderer->store.device, SCRIM_FAR_IS_GREATER, error))
        return false;
    const bool drawn = draw_actor(&call, PHASE_TRANSLUCENT, desc, error);
    return scrim_sorted_end(renderer->store.device, drawn ? error : NULL) && drawn;
}

static bool has_script(const actor *one) { return one->shading && one->shading->script.is_needed; }

static bool draw_emitter(scrim_renderer *renderer, uint32_t index, phase kind, scrim_error *error) {
    const particles *const source = &renderer->emitters.items[index];
    const moment *const now = &renderer->now;
    const subject drawn = {.scene = source->texture};
    const scrim_emitter_draw_desc desc = {
        .view = now->camera.view, .projection = now->camera.projection, .tag = renderer->first_emitter_tag + index};
    return set_states(renderer, kind, NULL, NULL, error) && mark_if_unblended(renderer, error) &&
           (!source->shading || shading_apply(source->shading, BIND_ALL, now, &drawn, error)) &&
           scrim_emitter_draw(source->emitter, &desc, error);
}

static bool draw_phase(scrim_renderer *renderer, phase kind, size_t actor_count, bool *leaves_alpha,
                       scrim_error *error) {
    for (size_t i = 0; i < actor_count; i++) {
        const actor *const one = &renderer->actors.items[i];
        mesh_call call = {renderer, one, one->shading};
        if (!has_script(one) && !draw_actor(&call, kind, (scrim_mesh_draw_desc){0}, error))
            return false;
        *leaves_alpha |= call.leaves_alpha;
    }
    for (uint32_t i = 0; i < renderer->emitters.count; i++) {
        const bool is_opaque = renderer->store.scene->emitters[i].desc.blend == SCRIM_PRESET_OPAQUE;
        if (is_opaque == (kind == PHASE_OPAQUE) && !draw_emitter(renderer, i, kind, error))
            return false;
        *leaves_alpha |= is_opaque;
    }
    return true;
}

bool world_draw(scrim_renderer *renderer, const canvas *targets, bool with_models, scrim_error *error) {
    const size_t actor_count = with_models ? renderer->actors.count : 0;
    bool blends = renderer->emitters.count, leaves_alpha = false;
    if (!actor_count && !blends)
        return true;
    for (size_t i = 0; i < actor_count; i++) {
        actor *const one = &renderer->actors.items[i];
        blends |= one->has_translucent;
        if (has_script(one) && !layers_run_for_actor(renderer, one, targets, error))
            return false;
    }
    if (!canvas_bind(targets, true, error) || !draw_phase(renderer, PHASE_OPAQUE, actor_count, &leaves_alpha, error) ||
        (leaves_alpha && renderer_has_alpha(renderer) && !seal_alpha(renderer, error)))
        return false;
    if (!blends || !can_sort(renderer))
        return draw_phase(renderer, PHASE_TRANSLUCENT, actor_count, &leaves_alpha, error);
    scrim_device *const device = renderer->store.device;
    if (!scrim_sorted_begin(device, SCRIM_FAR_IS_GREATER, error))
        return false;
    const bool drawn = draw_phase(renderer, PHASE_TRANSLUCENT, actor_count, &leaves_alpha, error);
    return scrim_sorted_end(device, drawn ? error : NULL) && drawn;
}
