/* Which parameters the current technique reads, worked out when someone first asks. */
#include "effect/effect.h"

static void mark_states(scrim_effect *effect, assignments states);

static void mark_object(scrim_effect *effect, uint32_t index) {
    effect_object *object = &effect->objects[index];
    if (object->used)
        return;
    object->used = true;
    if (object->global != HLSL_NONE)
        effect->globals[object->global].is_used = true;
    mark_states(effect, object->states);
    if (!object->shader)
        return;
    const scrim_shader_info *info = scrim_shader_reflect(object->shader->shader);
    const hlsl_bindings *bindings = &object->shader->bindings;
    for (uint32_t i = 0; i < effect->declared->parameter_count; i++)
        effect->globals[i].is_used |= bindings->parameters_used[i];
    for (uint32_t i = 0; i < info->sampler_count; i++)
        mark_object(effect, bindings->samplers[i]);
    for (uint32_t i = 0; i < info->resource_count; i++)
        mark_object(effect, bindings->resources[i]);
}

static void mark_states(scrim_effect *effect, assignments states) {
    for (uint32_t n = 0; n < states.count; n++) {
        const assignment *state = &states.items[n];
        if (state->row->target == TARGET_NOTHING || state->has_word)
            continue;
        for (uint32_t i = 0; state->value->expression && i < effect->declared->parameter_count; i++)
            effect->globals[i].is_used |= hlsl_expression_reads(state->value->expression, i);
        for (uint32_t i = 0; i < effect_count_choices(state); i++)
            mark_object(effect, state->value->object + i);
    }
}

static void survey(scrim_effect *effect) {
    for (uint32_t i = 0; i < effect->declared->parameter_count; i++)
        effect->globals[i].is_used = false;
    for (uint32_t i = 0; i < effect->object_count; i++)
        effect->objects[i].used = false;
    for (uint32_t i = 0; i < effect->technique->info.pass_count; i++)
        mark_states(effect, effect->technique->passes[i].states);
    effect->surveyed = effect->technique;
}

bool scrim_parameter_is_used(const scrim_parameter *parameter) {
    scrim_effect *effect = parameter ? parameter->effect : NULL;
    if (!effect || !effect->technique || !effect->technique->compiled)
        return false;
    if (effect->surveyed != effect->technique)
        survey(effect);
    return effect->globals[parameter->global].is_used;
}
