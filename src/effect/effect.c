/* An effect's lifetime. */
#include "effect/effect.h"

#include <stdlib.h>

#include "base/error.h"

static void load_buffers(scrim_effect *effect) {
    const hlsl_effect *declared = effect->declared;
    effect->buffers = ARENA_ARRAY(&effect->memory, effect_buffer, declared->buffer_count);
    effect->buffer_bytes = ARENA_ARRAY(&effect->memory, const void *, declared->buffer_count);
    for (uint32_t i = 0; i < declared->buffer_count; i++) {
        const hlsl_buffer *buffer = &declared->buffers[i];
        effect->buffer_bytes[i] = effect->buffers[i].bytes = arena_alloc(&effect->memory, buffer->size, 1);
        if (buffer->size && buffer->defaults)
            memcpy(effect->buffers[i].bytes, buffer->defaults, buffer->size);
    }
}

static bool load_objects(scrim_effect *effect, scrim_error *error) {
    static const hlsl_object entry_point = {HLSL_OBJECT_SHADER, .name = ""};
    const hlsl_effect *declared = effect->declared;
    effect->objects = ARENA_ARRAY(&effect->memory, effect_object, declared->object_count + SCRIM_STAGE_COUNT);
    effect->object_count = declared->object_count + SCRIM_STAGE_COUNT;
    for (uint32_t i = 0; i < effect->object_count; i++)
        effect->objects[i] =
            (effect_object){i < declared->object_count ? &declared->objects[i] : &entry_point, HLSL_NONE};
    for (effect_object *object = effect->objects; object < effect->objects + effect->object_count; object++) {
        if (!effect_load_states(effect, object->declared->kind, object->declared->states, &object->states, error))
            return false;
        for (uint32_t i = 0; i < object->states.count; i++)
            object->dynamic |= object->states.items[i].value->expression != NULL;
    }
    return true;
}

static bool load(scrim_effect *effect, const scrim_effect_desc *desc, scrim_error *error) {
    jmp_buf on_failure;
    effect->memory.on_failure = &on_failure;
    if (setjmp(on_failure))
        return FAIL_MEMORY(error);
    load_buffers(effect);
    if (!load_objects(effect, error))
        return false;
    effect_load_parameters(effect);
    return effect_load_techniques(effect, desc->entries, error);
}

static bool attach(scrim_effect *effect, scrim_device *device, scrim_fixed *fixed, scrim_error *error) {
    if (!device)
        return true;
    effect->device = device;
    effect->own_fixed = fixed ? NULL : scrim_fixed_create(device, error);
    effect->fixed = fixed ? fixed : effect->own_fixed;
    return effect->fixed != NULL;
}

scrim_effect *scrim_effect_create(scrim_device *device, const scrim_effect_desc *desc, scrim_error *error) {
    if (!desc || !desc->source.text) {
        error_set(error, SCRIM_ERROR_INVALID_ARGUMENT, "an effect needs source.text");
        return NULL;
    }
    scrim_effect *effect = calloc(1, sizeof *effect);
    if (!effect) {
        FAIL_MEMORY(error);
        return NULL;
    }
    effect->declared = hlsl_effect_parse(&desc->source, error);
    const bool loaded = effect->declared && load(effect, desc, error);
    effect->memory.on_failure = NULL;
    if (loaded && attach(effect, device, desc->fixed, error))
        return effect;
    scrim_effect_destroy(effect);
    return NULL;
}

void scrim_effect_destroy(scrim_effect *effect) {
    if (!effect)
        return;
    if (effect->begun)
        scrim_effect_end(effect, NULL);
    for (uint32_t i = 0; i < effect->object_count; i++) {
        effect_object *object = &effect->objects[i];
        effect_release_view(&object->view);
        scrim_sampler_release(object->given_sampler);
        scrim_sampler_release(object->made.sampler);
        scrim_stream_layout_release(object->stream_layout);
    }
    for (uint32_t i = 0; effect->buffers && i < effect->declared->buffer_count; i++)
        scrim_buffer_release(effect->buffers[i].uploaded);
    for (size_t i = 0; i < effect->shaders.capacity; i++) {
        const effect_shader *compiled = effect->shaders.entries[i].value;
        scrim_shader_release(compiled ? compiled->shader : NULL);
    }
    for (int i = 0; i < SCRIM_MAX_SAMPLERS; i++)
        scrim_sampler_release(effect->slots[i].made.sampler);
    scrim_sampler_release(effect->wrapping);
    scrim_fixed_destroy(effect->own_fixed);
    if (effect->declared)
        hlsl_effect_free(effect->declared);
    arena_free(&effect->memory);
    free(effect);
}

scrim_fixed *scrim_effect_fixed(const scrim_effect *effect) { return effect->fixed; }
