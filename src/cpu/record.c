/* Records a draw. Only what has changed is copied; the rest is shared with the draw before. */
#include "base/float_mode.h"
#include "cpu/buffer.h"
#include "cpu/front/stream_output.h"
#include "cpu/texture.h"

static const linked_program *linked_of(const backend_state *state) {
    return &((const cpu_program *)state->program)->linked;
}

static bool same_target(const backend_target *a, const backend_target *b) {
    return a->texture == b->texture &&
           (!a->texture || (a->mip == b->mip && a->first_layer == b->first_layer && a->layer_count == b->layer_count));
}

static bool same_targets(const backend_targets *a, const backend_targets *b) {
    bool same = same_target(&a->depth, &b->depth);
    for (uint32_t slot = 0; slot < SCRIM_MAX_TARGETS; slot++)
        same &= same_target(&a->color[slot], &b->color[slot]);
    return same;
}

static bool prepare_textures(cpu_device *device, const backend_state *state, scrim_error *error) {
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
        for (uint32_t i = 0; i < linked_of(state)->stages[stage].resource_count; i++) {
            cpu_texture *texture = as_texture(state->bindings[stage].views[i].texture);
            if (texture && !texture_prepare_reading(device, texture, error))
                return false;
        }
    return true;
}

static bool prepare_stream_buffers(cpu_device *device, const backend_state *state, scrim_error *error) {
    for (uint32_t i = 0; i < SCRIM_MAX_STREAM_BUFFERS; i++) {
        cpu_buffer *buffer = as_buffer(state->input.stream_buffers[i]);
        if (buffer && !storage_prepare_write(device, &buffer->storage, 0, error))
            return false;
    }
    return true;
}

/* Does whatever may run the pending pass, so that nothing recorded afterwards is lost with it. */
static bool make_way(cpu_device *device, const backend_state *state, scrim_error *error) {
    const bool streams = linked_of(state)->stream_word_count > 0;
    const bool retargets = device->stale & CHANGED_TARGETS && !same_targets(&device->targets, &state->targets);
    const size_t held = device->records.used + device->retired_bytes + device->pass.draws.count * sizeof(cpu_draw);
    if (!device->pass.sorted && (streams || retargets || held > device->pass.budget) && !device_flush(device, error))
        return false;
    if (streams && !prepare_stream_buffers(device, state, error))
        return false;
    return device->stale < CHANGED_BINDINGS || prepare_textures(device, state, error);
}

static bool attach_targets(cpu_device *device, const backend_targets *targets, const cpu_state *state,
                           scrim_error *error) {
    if (device->pass.draws.count == 0) {
        device->targets = *targets;
        pass_set_targets(&device->pass, targets);
    }
    for (uint32_t slot = 0; slot <= DEPTH_SLOT; slot++) {
        const backend_target *target = slot == DEPTH_SLOT ? &targets->depth : &targets->color[slot];
        const bool written = slot == DEPTH_SLOT ? state->depth.writes : state->output.blend.targets[slot].write_mask;
        device->pass.surfaces[slot] = target->texture ? texture_attach(device, target, written, error) : NULL;
        if (target->texture && !device->pass.surfaces[slot])
            return false;
    }
    return true;
}

static bool record_state(cpu_device *device, const backend_state *from, scrim_error *error) {
    cpu_state *state = heap_alloc(&device->records, sizeof *state + from->viewports.count * sizeof *state->viewports);
    if (!state)
        return FAIL_MEMORY(error);
    const float_mode callers = float_mode_enter();
    state_derive(state, from, device->pass.trace);
    float_mode_leave(callers);
    device->latest.state = state;
    return attach_targets(device, &from->targets, state, error);
}

static cpu_attribute resolve_attribute(const cpu_device *device, const backend_input *input,
                                       const program_attribute *wanted) {
    const backend_vertex_buffer *binding = &input->vertex_buffers[wanted->buffer];
    cpu_attribute attribute = {NULL, format_describe(wanted->format), binding->stride, 0, wanted->instance_step};
    if (!binding->buffer)
        return attribute;
    cpu_storage *storage = as_buffer(binding->buffer)->storage;
    storage->used_epoch = device->epoch;
    const size_t start = (size_t)binding->offset + wanted->offset, end = start + attribute.format->bytes;
    attribute.data = storage->bytes + MIN(start, storage->size);
    if (end <= storage->size)
        attribute.element_count =
            binding->stride ? (uint32_t)((storage->size - end) / binding->stride + 1) : UINT32_MAX;
    return attribute;
}

static bool record_attributes(cpu_device *device, const backend_state *state, scrim_error *error) {
    const linked_program *linked = linked_of(state);
    cpu_attribute *attributes = heap_alloc(&device->records, linked->attribute_count * sizeof *attributes);
    if (!attributes)
        return FAIL_MEMORY(error);
    for (uint32_t i = 0; i < linked->attribute_count; i++)
        attributes[i] = resolve_attribute(device, &state->input, &linked->attributes[i]);
    device->latest.attributes = attributes;
    return true;
}

static bool record_constants(cpu_heap *records, const program_stage *stage, const backend_bindings *from,
                             cpu_bindings *bindings) {
    const uint32_t **constants = heap_alloc(records, stage->constant_buffer_count * sizeof *constants);
    for (uint32_t i = 0; constants && i < stage->constant_buffer_count; i++)
        if (!(constants[i] = heap_copy(records, from->constants[i].data, stage->constant_sizes[i])))
            return false;
    bindings->constants = constants;
    return constants;
}

static bool record_resources(cpu_device *device, const program_stage *stage, const backend_bindings *from,
                             cpu_bindings *bindings, scrim_error *error) {
    const cpu_view **views = heap_alloc(&device->records, stage->resource_count * sizeof *views);
    const scrim_sampler_desc **samplers = heap_alloc(&device->records, stage->sampler_count * sizeof *samplers);
    if (!views || !samplers)
        return FAIL_MEMORY(error);
    for (uint32_t i = 0; i < stage->resource_count; i++) {
        const backend_view *view = &from->views[i];
        views[i] = NULL;
        if ((view->texture || view->buffer) &&
            !(views[i] = (view->texture ? texture_view : buffer_view)(device, view, error)))
            return false;
    }
    for (uint32_t i = 0; i < stage->sampler_count; i++)
        samplers[i] = &((const cpu_sampler *)from->samplers[i])->desc;
    bindings->views = views;
    bindings->samplers = samplers;
    return true;
}

static bool record_bindings(cpu_device *device, const backend_state *state, scrim_stage stage, scrim_error *error) {
    const program_stage *needs = &linked_of(state)->stages[stage];
    const bool constants = device->stale & CHANGED_CONSTANTS << stage,
               resources = device->stale & CHANGED_BINDINGS << stage;
    if (!needs->present)
        device->latest.bindings[stage] = NULL;
    if (!needs->present || !(constants || resources))
        return true;
    cpu_bindings *bindings = heap_alloc(&device->records, sizeof *bindings);
    if (!bindings)
        return FAIL_MEMORY(error);
    if (!constants || !resources)
        *bindings = *device->latest.bindings[stage];
    device->latest.bindings[stage] = bindings;
    if (constants && !record_constants(&device->records, needs, &state->bindings[stage], bindings))
        return FAIL_MEMORY(error);
    return !resources || record_resources(device, needs, &state->bindings[stage], bindings, error);
}

static bool record_changes(cpu_device *device, const backend_state *state, scrim_error *error) {
    if (device->stale & (CHANGED_PROGRAM | CHANGED_TARGETS | CHANGED_VIEWPORTS | CHANGED_OUTPUT) &&
        !record_state(device, state, error))
        return false;
    if (device->stale & (CHANGED_PROGRAM | CHANGED_INPUT) && !record_attributes(device, state, error))
        return false;
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
        if (!record_bindings(device, state, stage, error))
            return false;
    device->stale = 0;
    return true;
}

static uint32_t streamed_vertex_count(const backend_vertex_buffer *binding) {
    const uint32_t filled = binding->buffer ? as_buffer(binding->buffer)->filled : 0;
    return filled > binding->offset && binding->stride ? (filled - binding->offset) / binding->stride : 0;
}

static bool find_primitives(cpu_device *device, const backend_input *input, cpu_draw *draw) {
    if (draw->desc.automatic)
        draw->desc.count = streamed_vertex_count(&input->vertex_buffers[0]);
    draw->primitives = assemble_primitive_count(draw->desc.topology, draw->desc.count);
    cpu_buffer *buffer = as_buffer(input->index_buffer);
    if (!draw->desc.indexed || !buffer)
        return true;
    cpu_storage *storage = buffer->storage;
    const size_t start = MIN(input->index_offset + (size_t)draw->desc.first * input->index_size, storage->size);
    storage->used_epoch = device->epoch;
    draw->indices = storage->bytes + start;
    draw->index_size = input->index_size;
    draw->index_count = (uint32_t)MIN((storage->size - start) >> input->index_size / 2, draw->desc.count);
    return !buffer_may_hold_cuts(buffer, input->index_size) || assemble_find_runs(draw, &device->records);
}

static bool run_streaming(cpu_device *device, const backend_state *state, scrim_error *error) {
    stream_output output = {.program = (const cpu_program *)state->program};
    for (uint32_t i = 0; i < SCRIM_MAX_STREAM_BUFFERS; i++) {
        cpu_buffer *buffer = as_buffer(state->input.stream_buffers[i]);
        if (buffer)
            output.targets[i] = (stream_target){buffer->storage->bytes, buffer->storage->size, buffer->filled};
    }
    device->pass.stream_output = &output;
    const bool done = device_flush(device, error);
    device->pass.stream_output = NULL;
    ARRAY_FREE(output.chunks);
    for (uint32_t i = 0; i < SCRIM_MAX_STREAM_BUFFERS; i++) {
        cpu_buffer *buffer = as_buffer(state->input.stream_buffers[i]);
        if (buffer)
            *buffer = (cpu_buffer){buffer->storage, (uint32_t)output.targets[i].filled};
    }
    return done;
}

bool cpu_draw_primitives(backend_device *handle, const backend_state *state, const scrim_draw_desc *desc,
                         scrim_error *error) {
    cpu_device *device = as_device(handle);
    device->stale |= state->changed;
    if (!make_way(device, state, error) || !record_changes(device, state, error)) {
        device->stale = CHANGED_ALL;
        return false;
    }
    cpu_draw draw = device->latest;
    draw.desc = *desc;
    draw.number = device->traced_draws++;
    if (!find_primitives(device, &state->input, &draw) || !pass_add_draw(&device->pass, &draw))
        return FAIL_MEMORY(error);
    return linked_of(state)->stream_word_count == 0 || run_streaming(device, state, error);
}
