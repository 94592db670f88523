/* Records a draw. Only what has changed is looked at, so a run of draws that differ in their constants and textures
 * costs a push, a descriptor set and the draw itself. */
#include "vulkan/compute/journal.h"
#include "vulkan/compute/rasterizer.h"
#include "vulkan/device.h"

enum { ANY_FIXED_STATE = CHANGED_ALL & ~(ANY_CONSTANTS | ANY_BINDINGS) };

/* ---- Ordering ---- */

static const backend_view *bound_view(const backend_state *state, size_t binding) {
    static const backend_view NONE = {0};
    const program_descriptor *descriptor = &state->program->layout.descriptors.items[binding];
    return descriptor->kind < DESCRIPTOR_SAMPLER ? &state->bindings[descriptor->stage].views[descriptor->slot] : &NONE;
}

static bool reads_buffer(const backend_device *device, backend_buffer *buffer) {
    return buffer && vulkan_reads(device, &buffer->object);
}

static backend_buffer *stream_buffer(const backend_state *state, uint32_t slot) {
    return state->program->linked->stream_buffers[slot].stride ? state->input.stream_buffers[slot] : NULL;
}

/* Notes what the changed state reads, and returns whether the draw needs a barrier or a clear first. */
static bool claim_reads(const backend_device *device, const backend_state *state, const scrim_draw_desc *draw,
                        uint32_t changed) {
    const backend_program *program = state->program;
    bool conflicts = draw->indexed && reads_buffer(device, state->input.index_buffer);
    if (draw->automatic)
        conflicts |= reads_buffer(device, state->input.vertex_buffers[0].buffer->counter);
    for (uint32_t i = 0; changed & (CHANGED_INPUT | CHANGED_PROGRAM) && i < program->feed_count; i++)
        conflicts |= reads_buffer(device, state->input.vertex_buffers[program->feeds[i].buffer].buffer);
    for (size_t i = 0; changed & ANY_BINDINGS && i < program->layout.descriptors.count; i++) {
        const backend_view *view = bound_view(state, i);
        conflicts |= view->texture ? vulkan_reads(device, &view->texture->object) || view->texture->clear.aspects
                                   : reads_buffer(device, view->buffer);
    }
    return conflicts;
}

static bool claim_all(const backend_device *device, const backend_state *state, const scrim_draw_desc *draw) {
    bool conflicts = claim_reads(device, state, draw, CHANGED_ALL);
    for (uint32_t slot = 0; slot < SCRIM_MAX_STREAM_BUFFERS; slot++) {
        backend_buffer *buffer = stream_buffer(state, slot);
        if (buffer) {
            conflicts |= vulkan_writes(device, &buffer->object);
            conflicts |= vulkan_writes(device, &buffer->counter->object);
        }
    }
    return vulkan_writes_targets(device, &state->targets) || conflicts;
}

static bool can_stay_in_pass(const backend_device *device, const backend_state *state, const scrim_draw_desc *draw,
                             uint32_t changed) {
    if (!device->in_pass || state->program->linked->stream_word_count)
        return false;
    if (changed & CHANGED_TARGETS && memcmp(&state->targets, &device->pass_targets, sizeof state->targets) != 0)
        return false;
    /* A depth target that has been read as a texture may be about to be written. */
    const backend_texture *depth = state->targets.depth.texture;
    if (changed & CHANGED_OUTPUT && depth && depth->object.read_epoch == device->epoch)
        return false;
    return !claim_reads(device, state, draw, changed);
}

bool vulkan_settle_views(backend_device *device, const backend_state *state, scrim_error *error) {
    for (size_t i = 0; i < state->program->layout.descriptors.count; i++) {
        backend_texture *texture = bound_view(state, i)->texture;
        if (texture && texture->clear.aspects && !vulkan_settle(device, texture, error))
            return false;
    }
    return true;
}

static bool prepare_stream_buffer(backend_device *device, backend_buffer *buffer, scrim_error *error) {
    buffer->cut_sizes = sizeof(uint16_t) | sizeof(uint32_t);
    return vulkan_unpin(device, &buffer->object, error) &&
           (buffer->counter || vulkan_set_filled_size(device, buffer, 0, error));
}

static bool start_pass(backend_device *device, const backend_state *state, const scrim_draw_desc *draw,
                       scrim_error *error) {
    if (!vulkan_settle_views(device, state, error))
        return false;
    for (uint32_t slot = 0; slot < SCRIM_MAX_STREAM_BUFFERS; slot++)
        if (stream_buffer(state, slot) && !prepare_stream_buffer(device, stream_buffer(state, slot), error))
            return false;
    if (!vulkan_settle_targets(device, &state->targets, error) || !vulkan_record(device, error))
        return false;
    if (claim_all(device, state, draw)) {
        vulkan_barrier(device);
        claim_all(device, state, draw);
    }
    return vulkan_begin_pass(device, &state->targets, error);
}

/* ---- Dynamic state ---- */

static bool viewport_fits(const VkPhysicalDeviceLimits *limits, const scrim_viewport *viewport) {
    return viewport->width <= (float)limits->maxViewportDimensions[0] &&
           viewport->height <= (float)limits->maxViewportDimensions[1] &&
           MIN(viewport->x, viewport->y) >= limits->viewportBoundsRange[0] &&
           MAX(viewport->x + viewport->width, viewport->y + viewport->height) <= limits->viewportBoundsRange[1];
}

static bool set_viewports(backend_device *device, const backend_viewports *from, scrim_error *error) {
    VkViewport viewports[SCRIM_MAX_VIEWPORTS];
    VkRect2D scissors[SCRIM_MAX_VIEWPORTS];
    for (uint32_t i = 0; i < from->count; i++) {
        const scrim_viewport *viewport = &from->viewports[i];
        const scrim_rect *bounds = &from->bounds[i];
        if (bounds->right <= bounds->left || bounds->bottom <= bounds->top) {
            viewports[i] = (VkViewport){.width = 1, .height = 1};
            scissors[i] = (VkRect2D){0};
            continue;
        }
        if (!viewport_fits(&device->limits, viewport))
            return FAIL(error, SCRIM_ERROR_UNSUPPORTED, "this GPU's viewports are at most %u pixels across",
                        device->limits.maxViewportDimensions[0]);
        /* A negative height turns Vulkan's y, which points down, into Direct3D's. */
        viewports[i] = (VkViewport){viewport->x,         viewport->y + viewport->height,
                                    viewport->width,     -viewport->height,
                                    viewport->min_depth, viewport->max_depth};
        scissors[i] = (VkRect2D){{bounds->left, bounds->top},
                                 {(uint32_t)(bounds->right - bounds->left), (uint32_t)(bounds->bottom - bounds->top)}};
    }
    device->vk.CmdSetViewportWithCount(device->commands, from->count, viewports);
    device->vk.CmdSetScissorWithCount(device->commands, from->count, scissors);
    return true;
}

static void set_stencil_face(backend_device *device, VkStencilFaceFlags which, const scrim_stencil_face *face) {
    device->vk.CmdSetStencilOp(device->commands, which, vulkan_stencil_op(face->fail_op),
                               vulkan_stencil_op(face->pass_op), vulkan_stencil_op(face->depth_fail_op),
                               vulkan_comparison(face->func));
}

static void set_output(backend_device *device, const backend_state *state) {
    const vulkan_api *vk = &device->vk;
    VkCommandBuffer commands = device->commands;
    const scrim_rasterizer_state *raster = &state->output.rasterizer;
    vk->CmdSetCullMode(commands, raster->cull == SCRIM_CULL_NONE    ? VK_CULL_MODE_NONE
                                 : raster->cull == SCRIM_CULL_FRONT ? VK_CULL_MODE_FRONT_BIT
                                                                    : VK_CULL_MODE_BACK_BIT);
    vk->CmdSetFrontFace(commands,
                        raster->front_counter_clockwise ? VK_FRONT_FACE_COUNTER_CLOCKWISE : VK_FRONT_FACE_CLOCKWISE);
    vk->CmdSetDepthBias(commands, (float)raster->depth_bias, raster->depth_bias_clamp, raster->slope_scaled_depth_bias);
    vk->CmdSetBlendConstants(commands, state->output.blend_factor);

    const scrim_depth_stencil_state *tests = &state->output.depth_stencil;
    const bool tested_later = device->sorting && state->program->linked->writes_depth;
    vk->CmdSetDepthTestEnable(commands, !tests->depth_disable && !tested_later);
    vk->CmdSetDepthWriteEnable(commands, !tests->depth_write_disable);
    vk->CmdSetDepthCompareOp(commands, vulkan_comparison(tests->depth_func));
    vk->CmdSetStencilTestEnable(commands, tests->stencil_enable);
    set_stencil_face(device, VK_STENCIL_FACE_FRONT_BIT, &tests->front);
    set_stencil_face(device, VK_STENCIL_FACE_BACK_BIT, &tests->back);
    vk->CmdSetStencilCompareMask(commands, VK_STENCIL_FACE_FRONT_AND_BACK, tests->stencil_read_mask);
    vk->CmdSetStencilWriteMask(commands, VK_STENCIL_FACE_FRONT_AND_BACK, tests->stencil_write_mask);
    vk->CmdSetStencilReference(commands, VK_STENCIL_FACE_FRONT_AND_BACK, tests->stencil_ref & UINT8_MAX);
}

static void set_input(backend_device *device, const backend_state *state) {
    const backend_program *program = state->program;
    const backend_input *input = &state->input;
    VkBuffer handles[SCRIM_MAX_VERTEX_ELEMENTS];
    VkDeviceSize offsets[SCRIM_MAX_VERTEX_ELEMENTS], sizes[SCRIM_MAX_VERTEX_ELEMENTS];
    for (uint32_t i = 0; i < program->feed_count; i++) {
        const backend_vertex_buffer *binding = &input->vertex_buffers[program->feeds[i].buffer];
        sizes[i] = bytes_from(binding->buffer, binding->offset);
        handles[i] = sizes[i] ? binding->buffer->handle : VK_NULL_HANDLE;
        offsets[i] = sizes[i] ? binding->offset : 0;
    }
    if (program->feed_count)
        device->vk.CmdBindVertexBuffers2(device->commands, 0, program->feed_count, handles, offsets, sizes, NULL);
    if (bytes_from(input->index_buffer, input->index_offset))
        device->vk.CmdBindIndexBuffer(device->commands, input->index_buffer->handle, input->index_offset,
                                      input->index_size == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
}

static bool set_fixed_state(backend_device *device, const backend_state *state, scrim_topology topology,
                            uint32_t changed, scrim_error *error) {
    const linked_program *linked = state->program->linked;
    if (!vulkan_bind_pipeline(device, state, topology, error))
        return false;
    device->topology = topology;
    if (changed & CHANGED_VIEWPORTS && !set_viewports(device, &state->viewports, error))
        return false;
    if (changed & (CHANGED_OUTPUT | (device->sorting ? CHANGED_PROGRAM : 0)))
        set_output(device, state);
    if (changed & (CHANGED_INPUT | CHANGED_PROGRAM))
        set_input(device, state);
    if (!linked->writes_viewport && !linked->writes_layer && !device->sorting)
        return true;
    uint32_t words[PUSH_CONSTANTS] = {
        [PUSH_VIEWPORT_COUNT] = state->viewports.count, [PUSH_LAYER_COUNT] = state->targets.layers};
    if (device->sorting && !vulkan_note_sorted_draw(device, state, &words[PUSH_SORTED_DRAW], error))
        return false;
    vulkan_push(device, 0, words, PUSH_CONSTANTS);
    return true;
}

/* ---- Drawing ---- */

static void issue(backend_device *device, const backend_state *state, const scrim_draw_desc *draw) {
    const backend_vertex_buffer *first = &state->input.vertex_buffers[0];
    if (draw->indexed)
        device->vk.CmdDrawIndexed(device->commands, draw->count, draw->instance_count, draw->first, draw->base_vertex,
                                  draw->first_instance);
    else if (draw->automatic)
        device->vk.CmdDrawIndirectByteCountEXT(device->commands, draw->instance_count, draw->first_instance,
                                               first->buffer->counter->handle, 0, first->offset, first->stride);
    else
        device->vk.CmdDraw(device->commands, draw->count, draw->instance_count, draw->first, draw->first_instance);
}

static void issue_with_stream_output(backend_device *device, const backend_state *state, const scrim_draw_desc *draw) {
    VkBuffer handles[SCRIM_MAX_STREAM_BUFFERS], counters[SCRIM_MAX_STREAM_BUFFERS];
    VkDeviceSize sizes[SCRIM_MAX_STREAM_BUFFERS];
    const VkDeviceSize offsets[SCRIM_MAX_STREAM_BUFFERS] = {0};
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < SCRIM_MAX_STREAM_BUFFERS; slot++) {
        /* An unbound buffer halts its stream, and so does one too small for a word. */
        const backend_buffer *buffer = stream_buffer(state, slot);
        handles[slot] = buffer ? buffer->handle : device->list_control->handle;
        sizes[slot] = buffer ? buffer->size : 1;
        counters[slot] = buffer ? buffer->counter->handle : VK_NULL_HANDLE;
        count = state->program->linked->stream_buffers[slot].stride ? slot + 1 : count;
    }
    device->vk.CmdBindTransformFeedbackBuffersEXT(device->commands, 0, count, handles, offsets, sizes);
    device->vk.CmdBeginTransformFeedbackEXT(device->commands, 0, count, counters, offsets);
    issue(device, state, draw);
    device->vk.CmdEndTransformFeedbackEXT(device->commands, 0, count, counters, offsets);
    vulkan_end_pass(device);
}

static bool record_draw(backend_device *device, const backend_state *state, const scrim_draw_desc *draw,
                        scrim_error *error) {
    if (!can_stay_in_pass(device, state, draw, device->stale) && !start_pass(device, state, draw, error))
        return false;
    const uint32_t changed = device->stale;
    if ((changed & ANY_FIXED_STATE || draw->topology != device->topology) &&
        !set_fixed_state(device, state, draw->topology, changed, error))
        return false;
    if (changed & ANY_CONSTANTS && !vulkan_bind_constants(device, state, changed, error))
        return false;
    if (changed & ANY_BINDINGS && !vulkan_bind_descriptors(device, state, error))
        return false;
    device->stale = 0;
    if (state->program->linked->stream_word_count)
        issue_with_stream_output(device, state, draw);
    else
        issue(device, state, draw);
    return ++device->draw_count < device->draw_quota || device->holding || vulkan_submit(device, error);
}

/* Direct3D reads zeros past the end of the indices, which Vulkan leaves undefined, so this draws from a padded copy. */
static bool draw_past_indices(backend_device *device, const backend_state *state, const scrim_draw_desc *draw,
                              scrim_error *error) {
    enum { MOST_VERTICES_IN_A_PRIMITIVE = 6 };
    const backend_input *input = &state->input;
    const size_t start = input->index_offset + (size_t)draw->first * input->index_size;
    const size_t present = bytes_from(input->index_buffer, start) / input->index_size;
    const linked_program *linked = state->program->linked;
    scrim_draw_desc padded_draw = *draw;
    padded_draw.first = 0;
    /* A line or a triangle of one repeated vertex covers nothing. */
    if (draw->topology != SCRIM_TOPOLOGY_POINT_LIST && !linked->stages[SCRIM_STAGE_GEOMETRY].present &&
        !linked->stream_word_count)
        padded_draw.count = MIN(draw->count, present + MOST_VERTICES_IN_A_PRIMITIVE);

    backend_state *padded = malloc(sizeof *padded);
    if (!padded)
        return FAIL_MEMORY(error);
    *padded = *state;
    backend_buffer *indices = vulkan_create_buffer(device, (size_t)padded_draw.count * input->index_size, error);
    padded->input.index_buffer = indices;
    padded->input.index_offset = 0;
    device->stale |= CHANGED_INPUT;
    const VkBufferCopy region = {start, 0, present * input->index_size};
    const bool drawn = indices &&
                       (!present || vulkan_copy_buffer(device, indices, input->index_buffer, region, error)) &&
                       record_draw(device, padded, &padded_draw, error);
    device->stale |= CHANGED_INPUT;
    vulkan_destroy_buffer(device, indices);
    free(padded);
    return drawn;
}

bool vulkan_draw_fixed(backend_device *device, const backend_state *state, const scrim_draw_desc *draw,
                       scrim_error *error) {
    device->stale |= state->changed;
    if (draw->automatic ? !state->input.vertex_buffers[0].buffer->counter : !draw->count)
        return true;
    if (draw->indexed && !vulkan_has_indices(&state->input, draw))
        return draw_past_indices(device, state, draw, error);
    return record_draw(device, state, draw, error);
}

bool vulkan_draw(backend_device *device, const backend_state *state, const scrim_draw_desc *draw, scrim_error *error) {
    bool taken = false;
    if (device->computes && !vulkan_offer_draw(device, state, draw, &taken, error))
        return false;
    return taken || vulkan_draw_fixed(device, state, draw, error);
}
