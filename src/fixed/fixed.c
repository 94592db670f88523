/* The fixed-function object: its cache of shaders, and the join between its stages and the device's. */
#include "fixed/fixed.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/float_mode.h"

scrim_fixed *scrim_fixed_create(scrim_device *device, scrim_error *error) {
    if (!device) {
        error_set(error, SCRIM_ERROR_INVALID_ARGUMENT, "fixed function needs a device");
        return NULL;
    }
    scrim_fixed *fixed = calloc(1, sizeof *fixed);
    if (!fixed) {
        FAIL_MEMORY(error);
        return NULL;
    }
    fixed->device = device;
    fixed->state.world = fixed->state.view = fixed->state.projection = scrim_mat4_identity();
    fixed->state.texture_factor = (scrim_color){1, 1, 1, 1};
    return fixed;
}

void scrim_fixed_destroy(scrim_fixed *fixed) {
    if (!fixed)
        return;
    for (size_t i = 0; i < fixed->shaders.capacity; i++)
        scrim_shader_release(fixed->shaders.entries[i].value);
    scrim_sampler_release(fixed->wrapping);
    scrim_input_layout_release(fixed->layout);
    scrim_buffer_release(fixed->object_buffer);
    scrim_buffer_release(fixed->scene_buffer);
    scrim_buffer_release(fixed->stage_buffer);
    arena_free(&fixed->memory);
    free(fixed);
}

scrim_fixed_state *scrim_fixed_edit(scrim_fixed *fixed) { return &fixed->state; }

bool fixed_bind_shader(scrim_fixed *fixed, scrim_stage stage, const void *key, size_t key_size, fixed_compiler *compile,
                       scrim_error *error) {
    void **shader = map_slot(&fixed->shaders, &fixed->memory, key, key_size);
    if (!shader)
        return FAIL_MEMORY(error);
    if (!*shader)
        *shader = compile(key, error);
    fixed->bound[stage] = *shader;
    return *shader && scrim_set_shader(fixed->device, stage, *shader, error);
}

static fixed_signature read_layout(const scrim_input_layout *layout) {
    fixed_signature attributes = {.transformed = scrim_input_layout_has(layout, "POSITIONT"),
                                  .normal = scrim_input_layout_has(layout, "NORMAL"),
                                  .color0 = scrim_input_layout_has(layout, "COLOR0"),
                                  .color1 = scrim_input_layout_has(layout, "COLOR1"),
                                  .size = scrim_input_layout_has(layout, "PSIZE")};
    char semantic[] = "TEXCOORD0";
    for (int set = 0; set < SCRIM_MAX_TEXTURE_STAGES; set++, semantic[sizeof semantic - 2]++)
        attributes.sets |= scrim_input_layout_has(layout, semantic) << set;
    return attributes;
}

static bool follow_layout(scrim_fixed *fixed, scrim_error *error) {
    scrim_input_layout *layout = scrim_get_state(fixed->device)->input_layout;
    if (!layout)
        return FAIL(error, SCRIM_ERROR_INVALID_CALL, "fixed function needs an input layout to be set first");
    if (layout != fixed->layout) {
        scrim_input_layout_release(fixed->layout);
        fixed->layout = scrim_input_layout_retain(layout);
        fixed->attributes = read_layout(layout);
    }
    return true;
}

static fixed_signature read_varyings(const scrim_signature_element *elements, uint32_t count) {
    fixed_signature varyings = {0};
    for (uint32_t i = 0; i < count; i++) {
        const scrim_signature_element *element = &elements[i];
        if (strcmp(element->semantic, "COLOR") == 0) {
            varyings.color0 |= element->semantic_index == 0;
            varyings.color1 |= element->semantic_index == 1;
        } else if (strcmp(element->semantic, "TEXCOORD") == 0 && element->semantic_index < SCRIM_MAX_TEXTURE_STAGES) {
            varyings.sets |= 1 << element->semantic_index;
        }
    }
    return varyings;
}

/* The shader beside a fixed stage: the geometry shader if there is one, and otherwise the other end's. */
static const scrim_shader_info *neighbour(const scrim_fixed *fixed, scrim_stage other_end) {
    const scrim_stage_state *stages = scrim_get_state(fixed->device)->stages;
    const scrim_shader *shader = stages[stages[SCRIM_STAGE_GEOMETRY].shader ? SCRIM_STAGE_GEOMETRY : other_end].shader;
    return shader ? scrim_shader_reflect(shader) : NULL;
}

static bool apply_vertex_alone(scrim_fixed *fixed, scrim_error *error) {
    const scrim_shader_info *next = neighbour(fixed, SCRIM_STAGE_PIXEL);
    const uint8_t sets = next ? read_varyings(next->inputs, next->input_count).sets : 0;
    return follow_layout(fixed, error) && fixed_apply_vertex(fixed, sets, false, error);
}

static bool apply_pixel_alone(scrim_fixed *fixed, scrim_error *error) {
    const scrim_shader_info *previous = neighbour(fixed, SCRIM_STAGE_VERTEX);
    if (!previous)
        return FAIL(error, SCRIM_ERROR_INVALID_CALL, "the fixed pixel stage needs a vertex shader to be set first");
    fixed_signature varyings = read_varyings(previous->outputs, previous->output_count);
    if (scrim_get_state(fixed->device)->legacy.point_sprite)
        varyings.sets = 0xff;
    uint8_t sets;
    return fixed_apply_pixel(fixed, varyings, false, &sets, error);
}

static bool apply_both(scrim_fixed *fixed, scrim_error *error) {
    if (!follow_layout(fixed, error))
        return false;
    const bool two_sided = fixed->state.two_sided && fixed->state.lighting == SCRIM_LIGHTING_ON &&
                           fixed->attributes.normal && !fixed->attributes.transformed;
    const fixed_signature varyings = {.color0 = true, .color1 = true, .sets = 0xff};
    uint8_t sets = 0;
    return scrim_set_shader(fixed->device, SCRIM_STAGE_GEOMETRY, NULL, error) &&
           fixed_apply_pixel(fixed, varyings, two_sided, &sets, error) &&
           fixed_apply_vertex(fixed, sets, two_sided, error);
}

static bool apply(scrim_fixed *fixed, scrim_fixed_stages stages, scrim_error *error) {
    switch (stages) {
    case SCRIM_FIXED_VERTEX: return apply_vertex_alone(fixed, error);
    case SCRIM_FIXED_PIXEL: return apply_pixel_alone(fixed, error);
    case SCRIM_FIXED_BOTH: return apply_both(fixed, error);
    }
    return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "stages: %d is not a scrim_fixed_stages", (int)stages);
}

bool scrim_fixed_apply(scrim_fixed *fixed, scrim_fixed_stages stages, scrim_error *error) {
    const float_mode mode = float_mode_enter();
    const bool applied = apply(fixed, stages, error);
    float_mode_leave(mode);
    return applied;
}
