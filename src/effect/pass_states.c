/* Applies a pass's states: reads the device's, stores each assignment over them, and sets the groups that changed.
 *
 * Direct3D 9 has switches, such as AlphaTestEnable, that leave values waiting while they are off. Those stay in
 * pass_values from one pass to the next, and are folded into the device's form last. */
#include "effect/effect.h"

#include "base/srgb.h"

/* ---- Between Direct3D 9's form and the device's ---- */

/* The factor that does to alpha what this one does to colour. */
static scrim_blend for_alpha(scrim_blend factor) {
    switch (factor) {
    case SCRIM_BLEND_SRC_COLOR: return SCRIM_BLEND_SRC_ALPHA;
    case SCRIM_BLEND_INV_SRC_COLOR: return SCRIM_BLEND_INV_SRC_ALPHA;
    case SCRIM_BLEND_DEST_COLOR: return SCRIM_BLEND_DEST_ALPHA;
    case SCRIM_BLEND_INV_DEST_COLOR: return SCRIM_BLEND_INV_DEST_ALPHA;
    case SCRIM_BLEND_SRC1_COLOR: return SCRIM_BLEND_SRC1_ALPHA;
    case SCRIM_BLEND_INV_SRC1_COLOR: return SCRIM_BLEND_INV_SRC1_ALPHA;
    default: return factor;
    }
}

void effect_reset_states(scrim_effect *effect) {
    effect->values = (pass_values){.alpha_func = SCRIM_COMPARISON_ALWAYS};
    for (int i = 0; i < SCRIM_MAX_LIGHTS; i++)
        effect->values.light_types[i] = SCRIM_LIGHT_DIRECTIONAL;
    for (int i = 0; effect->technique->targets & TARGET_BIT(TARGET_SAMPLER) && i < SCRIM_MAX_SAMPLERS; i++)
        effect->slots[i].values = effect_default_sampler(true);
    for (int i = 0; i < SCRIM_MAX_SAMPLERS; i++)
        effect->slots[i].has_texture = effect->slots[i].has_sampler = false;
}

static void read_blend(pass_values *values, const scrim_state *state) {
    const scrim_target_blend *first = &state->blend.targets[0];
    values->blend = state->blend;
    for (int i = 1; !state->blend.independent && i < SCRIM_MAX_TARGETS; i++)
        values->blend.targets[i] = *first;
    memcpy(values->blend_factor, state->blend_factor, sizeof values->blend_factor);
    values->sample_mask = state->sample_mask;
    if (first->src_alpha != for_alpha(first->src) || first->dest_alpha != for_alpha(first->dest) ||
        first->op_alpha != first->op) {
        values->separate_alpha = true;
        values->alpha_blend = *first;
    }
}

static void read_legacy(pass_values *values, const scrim_legacy_state *legacy) {
    values->legacy = *legacy;
    values->alpha_test = legacy->alpha_func != SCRIM_COMPARISON_DEFAULT;
    if (values->alpha_test)
        values->alpha_func = legacy->alpha_func;
    if (!legacy->fog_enable && legacy->fog_start == 0 && legacy->fog_end == 0 && legacy->fog_density == 0)
        values->legacy.fog_end = values->legacy.fog_density = 1;
}

static void read_device(scrim_effect *effect) {
    const scrim_state *state = scrim_get_state(effect->device);
    const scrim_light *lights = scrim_fixed_edit(effect->fixed)->lights;
    pass_values *values = &effect->values;
    values->rasterizer = state->rasterizer;
    values->depth_stencil = state->depth_stencil;
    if (memcmp(&state->depth_stencil.front, &state->depth_stencil.back, sizeof(scrim_stencil_face)) != 0) {
        values->two_sided_stencil = true;
        values->ccw_stencil = state->depth_stencil.back;
    }
    read_blend(values, state);
    read_legacy(values, &state->legacy);
    for (int i = 0; i < SCRIM_MAX_LIGHTS; i++) {
        values->light_enabled[i] = lights[i].type != SCRIM_LIGHT_OFF;
        if (values->light_enabled[i])
            values->light_types[i] = lights[i].type;
    }
}

/* Direct3D 9 has one equation for all targets, and a write mask for each. */
static void fold_blend(pass_values *values) {
    scrim_target_blend *first = &values->blend.targets[0];
    if ((int)first->src == D3D_BLEND_BOTH_SRC_ALPHA || (int)first->src == D3D_BLEND_BOTH_INV_SRC_ALPHA) {
        const bool inverse = (int)first->src == D3D_BLEND_BOTH_INV_SRC_ALPHA;
        first->src = inverse ? SCRIM_BLEND_INV_SRC_ALPHA : SCRIM_BLEND_SRC_ALPHA;
        first->dest = inverse ? SCRIM_BLEND_SRC_ALPHA : SCRIM_BLEND_INV_SRC_ALPHA;
    }
    first->src_alpha = for_alpha(values->separate_alpha ? values->alpha_blend.src_alpha : first->src);
    first->dest_alpha = for_alpha(values->separate_alpha ? values->alpha_blend.dest_alpha : first->dest);
    first->op_alpha = values->separate_alpha ? values->alpha_blend.op_alpha : first->op;
    values->blend.independent = false;
    for (int i = 1; i < SCRIM_MAX_TARGETS; i++) {
        const uint32_t mask = values->blend.targets[i].write_mask;
        values->blend.targets[i] = *first;
        values->blend.targets[i].write_mask = mask;
        values->blend.independent |= mask != first->write_mask;
    }
}

bool effect_write_srgb(scrim_effect *effect, bool srgb, scrim_error *error) {
    if (srgb == effect->wrote_srgb)
        return true;
    scrim_targets targets = scrim_get_state(effect->device)->targets;
    for (scrim_target *target = targets.color; target < targets.color + SCRIM_MAX_TARGETS; target++)
        if (target->texture)
            target->format = srgb ? srgb_twin(scrim_texture_describe(target->texture)->format) : 0;
    if (!scrim_set_targets(effect->device, &targets, error))
        return false;
    effect->wrote_srgb = srgb;
    return true;
}

static bool write_device(scrim_effect *effect, uint32_t changed, scrim_error *error) {
    scrim_device *device = effect->device;
    pass_values *values = &effect->values;
    if (changed & TARGET_BIT(TARGET_BLEND9))
        fold_blend(values);
    if (changed & TARGET_BIT(TARGET_STENCIL9))
        values->depth_stencil.back = values->two_sided_stencil ? values->ccw_stencil : values->depth_stencil.front;
    values->legacy.alpha_func = values->alpha_test ? values->alpha_func : SCRIM_COMPARISON_DEFAULT;
    for (int i = 0; changed & TARGET_BIT(TARGET_LIGHTS9) && i < SCRIM_MAX_LIGHTS; i++)
        scrim_fixed_edit(effect->fixed)->lights[i].type = values->light_enabled[i] ? values->light_types[i] : 0;

    const uint32_t groups = effect_state_groups(changed);
    if (groups & SCRIM_STATE_BLEND) {
        scrim_set_blend_factor(device, values->blend_factor);
        scrim_set_sample_mask(device, values->sample_mask);
    }
    return (!(groups & SCRIM_STATE_BLEND) || scrim_set_blend(device, &values->blend, error)) &&
           (!(groups & SCRIM_STATE_RASTERIZER) || scrim_set_rasterizer(device, &values->rasterizer, error)) &&
           (!(groups & SCRIM_STATE_DEPTH_STENCIL) || scrim_set_depth_stencil(device, &values->depth_stencil, error)) &&
           (!(groups & SCRIM_STATE_LEGACY) || scrim_set_legacy(device, &values->legacy, error)) &&
           effect_write_srgb(effect, values->srgb_write, error);
}

uint32_t effect_state_groups(uint32_t targets) {
    return (targets & TARGET_BIT(TARGET_RASTERIZER) ? SCRIM_STATE_RASTERIZER : 0) |
           (targets & (TARGET_BIT(TARGET_DEPTH_STENCIL) | TARGET_BIT(TARGET_STENCIL9)) ? SCRIM_STATE_DEPTH_STENCIL
                                                                                       : 0) |
           (targets & (TARGET_BIT(TARGET_BLEND) | TARGET_BIT(TARGET_BLEND9)) ? SCRIM_STATE_BLEND : 0) |
           (targets & TARGET_BIT(TARGET_LEGACY) ? SCRIM_STATE_LEGACY : 0);
}

/* ---- Storing ---- */

/* A state object starts from Direct3D 10's defaults, which are zeros. */
static bool store_state_object(scrim_effect *effect, const assignment *state, scrim_error *error) {
    pass_values *values = &effect->values;
    uint32_t object;
    if (!effect_pick_object(effect, state, &object, error))
        return false;
    if (state->row->target == TARGET_RASTERIZER)
        values->rasterizer = (scrim_rasterizer_state){0};
    else if (state->row->target == TARGET_BLEND)
        values->blend = (scrim_blend_state){.independent = object != HLSL_NONE};
    else
        values->depth_stencil = (scrim_depth_stencil_state){.stencil_ref = values->depth_stencil.stencil_ref};
    for (uint32_t i = 0; object != HLSL_NONE && i < effect->objects[object].states.count; i++)
        if (!effect_store(effect, &effect->objects[object].states.items[i], values, error))
            return false;
    return true;
}

static bool store_in_slot(scrim_effect *effect, const assignment *state, scrim_error *error) {
    sampler_slot *slot = &effect->slots[state->index];
    if (state->row->type != &state_sampler) {
        *(state->row->type == &state_texture ? &slot->has_texture : &slot->has_sampler) = true;
        return effect_store(effect, state, &slot->values, error);
    }
    uint32_t object;
    if (!effect_pick_object(effect, state, &object, error) ||
        (object != HLSL_NONE && !effect_store_sampler(effect, object, &slot->values, error)))
        return false;
    slot->has_sampler = true;
    slot->has_texture |= slot->values.texture != HLSL_NONE;
    return true;
}

static bool store(scrim_effect *effect, const assignment *state, scrim_error *error) {
    switch (state->row->target) {
    case TARGET_NOTHING:
    case TARGET_SHADER: return true;
    case TARGET_SAMPLER: return store_in_slot(effect, state, error);
    case TARGET_FIXED: return effect_store(effect, state, scrim_fixed_edit(effect->fixed), error);
    default:
        return state->row->type->form == FORM_OBJECT ? store_state_object(effect, state, error)
                                                     : effect_store(effect, state, &effect->values, error);
    }
}

bool effect_apply_states(scrim_effect *effect, bool only_dynamic, scrim_error *error) {
    const assignments states = effect->pass->states;
    uint32_t changed = 0;
    read_device(effect);
    for (uint32_t i = 0; i < states.count; i++) {
        if (only_dynamic && !states.items[i].dynamic)
            continue;
        if (!store(effect, &states.items[i], error))
            return false;
        changed |= TARGET_BIT(states.items[i].row->target);
    }
    return write_device(effect, changed, error);
}
