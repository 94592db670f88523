/* The setters that bind objects. Binding what is bound already costs the next draw nothing. */
#include "hlsl/shader.h"
#include "pipeline/check.h"
#include "pipeline/layout.h"

static inline bool check_slot(scrim_stage stage, uint32_t slot, uint32_t slot_count, scrim_error *error) {
    return check_at_most(stage, SCRIM_STAGE_COUNT - 1, "stage", error) &&
           check_at_most(slot, slot_count - 1, "slot", error);
}

static inline bool check_plain_buffer(const scrim_device *device, const scrim_buffer *buffer, scrim_error *error) {
    return object_check_owner(device, buffer, "buffer", error) &&
           (!buffer || buffer->backend || FAIL_ARGUMENT(error, "buffer is a constant buffer, and serves nothing else"));
}

/* ---- Input assembler ---- */

bool scrim_set_input_layout(scrim_device *device, scrim_input_layout *layout, scrim_error *error) {
    if (!object_check_owner(device, layout, "layout", error))
        return false;
    if (layout != device->state.input_layout)
        device->stale |= CHANGED_PROGRAM;
    device->state.input_layout = object_exchange(device->state.input_layout, layout);
    return true;
}

bool scrim_set_vertex_buffer(scrim_device *device, uint32_t slot, const scrim_vertex_binding *binding,
                             scrim_error *error) {
    const scrim_vertex_binding wanted = binding ? *binding : (scrim_vertex_binding){0};
    if (!check_at_most(slot, SCRIM_MAX_VERTEX_BUFFERS - 1, "slot", error) ||
        !check_plain_buffer(device, wanted.buffer, error) || !CHECK_AT_MOST(&wanted, stride, MAX_VERTEX_STRIDE, error))
        return false;
    scrim_vertex_binding *bound = &device->state.vertex_buffers[slot];
    if (wanted.buffer != bound->buffer || wanted.stride != bound->stride || wanted.offset != bound->offset)
        device->stale |= CHANGED_INPUT;
    object_exchange(bound->buffer, wanted.buffer);
    *bound = wanted;
    return true;
}

bool scrim_set_index_buffer(scrim_device *device, const scrim_index_binding *binding, scrim_error *error) {
    scrim_index_binding wanted = binding ? *binding : (scrim_index_binding){0};
    wanted.format = OR_DEFAULT(wanted.format, SCRIM_FORMAT_R32_UINT);
    if (!check_plain_buffer(device, wanted.buffer, error))
        return false;
    if (wanted.format != SCRIM_FORMAT_R16_UINT && wanted.format != SCRIM_FORMAT_R32_UINT)
        return FAIL_ARGUMENT(error, "format %s is neither R16_UINT nor R32_UINT", format_label(wanted.format));
    if (wanted.offset % (wanted.format == SCRIM_FORMAT_R16_UINT ? 2 : 4))
        return FAIL_ARGUMENT(error, "offset %u is not a multiple of an index's size", wanted.offset);
    scrim_index_binding *bound = &device->state.index_buffer;
    if (wanted.buffer != bound->buffer || wanted.format != bound->format || wanted.offset != bound->offset)
        device->stale |= CHANGED_INPUT;
    object_exchange(bound->buffer, wanted.buffer);
    *bound = wanted;
    return true;
}

/* ---- Shaders and what they read ---- */

bool scrim_set_shader(scrim_device *device, scrim_stage stage, scrim_shader *shader, scrim_error *error) {
    if (!check_at_most(stage, SCRIM_STAGE_COUNT - 1, "stage", error))
        return false;
    if (shader && shader->info.stage != stage)
        return FAIL_ARGUMENT(error, "shader is a %s shader, and stage is the %s stage", stage_name(shader->info.stage),
                             stage_name(stage));
    scrim_shader **bound = &device->state.stages[stage].shader;
    if (shader != *bound) {
        shader_assign(bound, shader);
        device->stale |= CHANGED_PROGRAM;
    }
    return true;
}

bool scrim_set_constant_buffer(scrim_device *device, scrim_stage stage, uint32_t slot, scrim_buffer *buffer,
                               scrim_error *error) {
    if (!check_slot(stage, slot, SCRIM_MAX_CONSTANT_BUFFERS, error) ||
        !object_check_owner(device, buffer, "buffer", error))
        return false;
    if (buffer && buffer->backend)
        return FAIL_ARGUMENT(error, "buffer was not created with `constant` set");
    scrim_buffer **bound = &device->state.stages[stage].constant_buffers[slot];
    if (buffer != *bound) {
        *bound = object_exchange(*bound, buffer);
        device->stale |= CHANGED_CONSTANTS << stage;
    }
    return true;
}

bool scrim_set_sampler(scrim_device *device, scrim_stage stage, uint32_t slot, scrim_sampler *sampler,
                       scrim_error *error) {
    if (!check_slot(stage, slot, SCRIM_MAX_SAMPLERS, error) || !object_check_owner(device, sampler, "sampler", error))
        return false;
    scrim_sampler **bound = &device->state.stages[stage].samplers[slot];
    if (sampler != *bound) {
        *bound = object_exchange(*bound, sampler);
        device->stale |= CHANGED_BINDINGS << stage;
    }
    return true;
}

static bool check_view(const scrim_device *device, const scrim_view *view, scrim_error *error) {
    const scrim_texture *texture = view->texture;
    if (texture && view->buffer)
        return FAIL_ARGUMENT(error, "texture and buffer are both set");
    if (view->buffer)
        return check_plain_buffer(device, view->buffer, error) &&
               (!view->format || format_serves_buffers(view->format) ||
                FAIL_ARGUMENT(error, "format %s cannot be a buffer's", format_label(view->format)));
    if (!texture)
        return true;
    if (texture->desc.type == SCRIM_TEXTURE_3D &&
        (view->first_layer || (view->layer_count && view->layer_count != texture->desc.layers)))
        return FAIL_ARGUMENT(error, "first_layer and layer_count cannot take part of a volume");
    return object_check_owner(device, texture, "texture", error) &&
           texture_check_view_format(texture, view->format, error) &&
           check_span(view->first_mip, view->mip_count, texture->desc.mips, "mip", error) &&
           check_span(view->first_layer, view->layer_count, texture->desc.layers, "layer", error);
}

/* Inlined, so that a view of a whole texture never passes through memory. */
__attribute__((always_inline)) static inline void bind_view(scrim_device *device, scrim_stage stage, uint32_t slot,
                                                            const scrim_view *view) {
    scrim_view *bound = &device->state.stages[stage].views[slot];
    if (view->texture == bound->texture && view->buffer == bound->buffer && view->format == bound->format &&
        view->first_mip == bound->first_mip && view->mip_count == bound->mip_count &&
        view->first_layer == bound->first_layer && view->layer_count == bound->layer_count)
        return;
    view_assign(bound, view);
    device->view_limit = MAX(device->view_limit, slot + 1);
    device->stale |= CHANGED_BINDINGS << stage;
}

bool scrim_set_view(scrim_device *device, scrim_stage stage, uint32_t slot, const scrim_view *view,
                    scrim_error *error) {
    if (!check_slot(stage, slot, SCRIM_MAX_RESOURCES, error) || (view && !check_view(device, view, error)))
        return false;
    bind_view(device, stage, slot, view ? view : &(scrim_view){0});
    return true;
}

bool scrim_set_texture(scrim_device *device, scrim_stage stage, uint32_t slot, scrim_texture *texture,
                       scrim_error *error) {
    if (!check_slot(stage, slot, SCRIM_MAX_RESOURCES, error) || !object_check_owner(device, texture, "texture", error))
        return false;
    bind_view(device, stage, slot, &(scrim_view){.texture = texture});
    return true;
}

/* ---- Stream output ---- */

bool scrim_set_stream_layout(scrim_device *device, scrim_stream_layout *layout, scrim_error *error) {
    if (!object_check_owner(device, layout, "layout", error))
        return false;
    if (layout != device->state.stream_layout)
        device->stale |= CHANGED_PROGRAM;
    device->state.stream_layout = object_exchange(device->state.stream_layout, layout);
    return true;
}

static bool rewind_stream_buffer(const scrim_device *device, const scrim_buffer *buffer, uint32_t offset,
                                 scrim_error *error) {
    if (offset % 4 || offset > buffer->size)
        return FAIL_ARGUMENT(error, "offset %u must be a multiple of 4 within the buffer's %zu bytes", offset,
                             buffer->size);
    return device_check_unsorted(device, "set up stream output", error) &&
           device->functions->set_filled_size(device->backend, buffer->backend, offset, error);
}

bool scrim_set_stream_buffer(scrim_device *device, uint32_t slot, scrim_buffer *buffer, uint32_t offset,
                             scrim_error *error) {
    if (!check_at_most(slot, SCRIM_MAX_STREAM_BUFFERS - 1, "slot", error) ||
        !check_plain_buffer(device, buffer, error) ||
        (buffer && offset != SCRIM_APPEND && !rewind_stream_buffer(device, buffer, offset, error)))
        return false;
    device->state.stream_buffers[slot] = object_exchange(device->state.stream_buffers[slot], buffer);
    device->stale |= CHANGED_INPUT;
    return true;
}
