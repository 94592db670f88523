/* Begin, begin pass, commit, end pass and end. */
#include "base/error.h"
#include "base/float_mode.h"
#include "effect/effect.h"
#include "fixed/fixed.h"

static const uint32_t fixed_targets =
    TARGET_BIT(TARGET_FIXED) | TARGET_BIT(TARGET_LIGHTS9) | TARGET_BIT(TARGET_SAMPLER);

/* ---- Shaders ---- */

static bool upload(scrim_effect *effect, uint32_t index, scrim_error *error) {
    effect_buffer *buffer = &effect->buffers[index];
    const size_t size = effect->declared->buffers[index].size;
    if (!buffer->uploaded)
        buffer->uploaded =
            scrim_buffer_create(effect->device, &(scrim_buffer_desc){size, buffer->bytes, .constant = true}, error);
    else if (buffer->changed && !scrim_buffer_update(buffer->uploaded, 0, buffer->bytes, size, error))
        return false;
    buffer->changed = false;
    return buffer->uploaded != NULL;
}

static bool bind_constants(scrim_effect *effect, scrim_stage stage, bool rebind, scrim_error *error) {
    const effect_shader *bound = effect->bound[stage];
    const scrim_shader_info *info = scrim_shader_reflect(bound->shader);
    for (uint32_t i = 0; i < info->constant_buffer_count; i++) {
        const uint32_t index = bound->bindings.constant_buffers[i];
        if (!upload(effect, index, error) ||
            (rebind && !scrim_set_constant_buffer(effect->device, stage, info->constant_buffers[i].slot,
                                                  effect->buffers[index].uploaded, error)))
            return false;
    }
    return true;
}

static bool pick_shaders(const scrim_effect *effect, const effect_object *picked[SCRIM_STAGE_COUNT],
                         scrim_error *error) {
    static const effect_object none;
    for (int stage = 0; stage < SCRIM_STAGE_COUNT; stage++) {
        const assignment *state = effect->pass->shaders[stage];
        uint32_t object = HLSL_NONE;
        if (state && !effect_pick_object(effect, state, &object, error))
            return false;
        picked[stage] = object == HLSL_NONE ? &none : &effect->objects[object];
    }
    return true;
}

/* From Direct3D 10 on, a stage that no pass names is the caller's. */
static bool leaves_alone(const scrim_effect *effect, scrim_stage stage) {
    return effect->technique->info.version > 9 && !effect->pass->shaders[stage];
}

static bool lacks_shader(const scrim_effect *effect, scrim_stage stage) {
    if (!leaves_alone(effect, stage))
        return !effect->bound[stage];
    const scrim_shader *shader = scrim_get_state(effect->device)->stages[stage].shader;
    return !shader || shader == effect->fixed->bound[stage];
}

/* A pixel shader of NULL means fixed function in Direct3D 9, and no colour at all in Direct3D 10. */
static uint32_t find_fixed_stages(const scrim_effect *effect) {
    const scrim_state *state = scrim_get_state(effect->device);
    const bool modern = effect->technique->info.version > 9;
    const bool colorless = state->stream_layout || (modern && effect->pass->shaders[SCRIM_STAGE_PIXEL]);
    const bool lacks_vertex = lacks_shader(effect, SCRIM_STAGE_VERTEX);
    if (modern && lacks_vertex && !state->input_layout)
        return 0; /* the caller may yet bind a shader, or a layout and commit */
    return (lacks_vertex ? SCRIM_FIXED_VERTEX : 0) |
           (lacks_shader(effect, SCRIM_STAGE_PIXEL) && !colorless ? SCRIM_FIXED_PIXEL : 0);
}

static bool bind_shaders(scrim_effect *effect, bool fresh, scrim_error *error) {
    const effect_object *picked[SCRIM_STAGE_COUNT];
    if (!pick_shaders(effect, picked, error))
        return false;
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++) {
        const effect_shader *shader = picked[stage]->shader;
        if (shader && scrim_shader_reflect(shader->shader)->stage != stage)
            shader = NULL; /* a vertex shader that only lends its outputs to stream output */
        const bool rebind = fresh || shader != effect->bound[stage];
        effect->bound[stage] = shader;
        if (rebind && !leaves_alone(effect, stage) &&
            !scrim_set_shader(effect->device, stage, shader ? shader->shader : NULL, error))
            return false;
        if (shader && (!bind_constants(effect, stage, rebind, error) || !effect_bind_objects(effect, stage, error)))
            return false;
    }
    return leaves_alone(effect, SCRIM_STAGE_GEOMETRY) ||
           scrim_set_stream_layout(effect->device, picked[SCRIM_STAGE_GEOMETRY]->stream_layout, error);
}

/* The built-in shaders are not Direct3D 9's, so a pass that has no others must ask for its pixel centres. */
static bool choose_pixel_centers(scrim_effect *effect, scrim_error *error) {
    scrim_legacy_state legacy = scrim_get_state(effect->device)->legacy;
    if (effect->fixed_stages != SCRIM_FIXED_BOTH || effect->technique->info.version > 9 || legacy.pixel_centers)
        return true;
    legacy.pixel_centers = SCRIM_CENTERS_D3D9;
    return scrim_set_legacy(effect->device, &legacy, error);
}

static bool apply_fixed(scrim_effect *effect, scrim_error *error) {
    const uint32_t stages = effect->fixed_stages = find_fixed_stages(effect);
    if (stages == SCRIM_FIXED_BOTH && scrim_get_state(effect->device)->stages[SCRIM_STAGE_GEOMETRY].shader)
        return scrim_fixed_apply(effect->fixed, SCRIM_FIXED_VERTEX, error) &&
               scrim_fixed_apply(effect->fixed, SCRIM_FIXED_PIXEL, error);
    return !stages || (choose_pixel_centers(effect, error) && scrim_fixed_apply(effect->fixed, stages, error));
}

static bool apply_pass(scrim_effect *effect, bool fresh, scrim_error *error) {
    if ((fresh || effect->pass->dynamic) && !effect_apply_states(effect, !fresh, error))
        return false;
    for (uint32_t i = 0; effect->technique->targets & TARGET_BIT(TARGET_SAMPLER) && i < SCRIM_MAX_SAMPLERS; i++)
        if (!effect_bind_slot(effect, i, error))
            return false;
    if (!bind_shaders(effect, fresh, error))
        return false;
    effect->changed = false;
    return true;
}

static bool apply(scrim_effect *effect, bool fresh, scrim_error *error) {
    const float_mode callers = float_mode_enter();
    const bool applied = apply_pass(effect, fresh, error);
    float_mode_leave(callers);
    return applied;
}

/* ---- The interface ---- */

bool scrim_effect_begin(scrim_effect *effect, uint32_t flags, uint32_t *pass_count, scrim_error *error) {
    if (!effect->device)
        return FAIL(error, SCRIM_ERROR_INVALID_CALL, "scrim_effect_begin: the effect was made without a device");
    if (effect->begun)
        return FAIL(error, SCRIM_ERROR_INVALID_CALL, "scrim_effect_begin: the effect has already begun");
    if (!effect->technique)
        return FAIL(error, SCRIM_ERROR_INVALID_CALL, "scrim_effect_begin: the effect has no technique");
    if (flags & ~SCRIM_EFFECT_DO_NOT_SAVE_STATE)
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "scrim_effect_begin: unknown flags 0x%x", flags);
    const effect_technique *technique = effect->technique;
    if (!scrim_effect_set_technique(effect, &technique->info, error))
        return false;
    if (!flags) {
        const uint32_t groups = SCRIM_STATE_SHADERS | effect_state_groups(technique->targets) |
                                (technique->info.version == 9 ? SCRIM_STATE_LEGACY : 0);
        effect->saved = scrim_state_save(effect->device, groups, error);
        if (!effect->saved)
            return false;
    }
    if (technique->targets & fixed_targets)
        effect->saved_fixed = *scrim_fixed_edit(effect->fixed);
    effect_reset_states(effect);
    effect->begun = true;
    if (pass_count)
        *pass_count = technique->info.pass_count;
    return true;
}

bool scrim_effect_begin_pass(scrim_effect *effect, uint32_t pass, scrim_error *error) {
    if (!effect->begun)
        return FAIL(error, SCRIM_ERROR_INVALID_CALL, "scrim_effect_begin_pass: scrim_effect_begin() must come first");
    if (effect->pass)
        return FAIL(error, SCRIM_ERROR_INVALID_CALL, "scrim_effect_begin_pass: another pass is still open");
    if (pass >= effect->technique->info.pass_count)
        return FAIL(error, SCRIM_ERROR_INVALID_CALL, "scrim_effect_begin_pass: there is no pass %u among %u", pass,
                    effect->technique->info.pass_count);
    effect->pass = &effect->technique->passes[pass];
    if (apply(effect, true, error) && apply_fixed(effect, error))
        return true;
    effect->pass = NULL;
    return false;
}

bool scrim_effect_commit(scrim_effect *effect, scrim_error *error) {
    return !effect->pass || ((!effect->changed || apply(effect, false, error)) && apply_fixed(effect, error));
}

bool scrim_effect_end_pass(scrim_effect *effect, scrim_error *error) {
    if (!effect->pass)
        return FAIL(error, SCRIM_ERROR_INVALID_CALL, "scrim_effect_end_pass: no pass is open");
    effect->pass = NULL;
    return true;
}

/* Fixed function does not retain its textures and samplers, so the effect always takes its own back. */
static void restore_fixed(scrim_effect *effect) {
    scrim_fixed_state *state = scrim_fixed_edit(effect->fixed);
    if (effect->saved)
        *state = effect->saved_fixed;
    for (int i = 0; i < SCRIM_MAX_TEXTURE_STAGES; i++) {
        state->stages[i].texture = effect->saved_fixed.stages[i].texture;
        state->stages[i].sampler = effect->saved_fixed.stages[i].sampler;
    }
}

bool scrim_effect_end(scrim_effect *effect, scrim_error *error) {
    if (!effect->begun)
        return FAIL(error, SCRIM_ERROR_INVALID_CALL, "scrim_effect_end: the effect has not begun");
    if (effect->technique->targets & fixed_targets)
        restore_fixed(effect);
    if (effect->saved)
        scrim_state_restore(effect->saved);
    effect->saved = NULL;
    effect->pass = NULL;
    effect->begun = false;
    return effect_write_srgb(effect, false, error);
}
