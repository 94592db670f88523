/* From the bound buffers, views and samplers to the program's own numbering. Only what the program reads is looked at,
 * so a binding left over from an earlier draw is never an error. */
#include "hlsl/shader.h"
#include "pipeline/check.h"
#include "pipeline/device.h"

/* ---- Buffers ---- */

int resolve_find_stream_buffer(const scrim_device *device, const scrim_buffer *buffer) {
    for (int slot = 0; buffer && slot < SCRIM_MAX_STREAM_BUFFERS; slot++)
        if (device->program->link.program.stream_buffers[slot].stride && device->state.stream_buffers[slot] == buffer)
            return slot;
    return -1;
}

static backend_buffer *backend_of(const scrim_buffer *buffer) { return buffer ? buffer->backend : NULL; }

bool resolve_input(scrim_device *device, scrim_error *error) {
    const scrim_state *state = &device->state;
    const link_result *link = &device->program->link;
    backend_input *input = &device->resolved.input;
    device->resolved.changed |= CHANGED_INPUT;
    for (uint32_t slot = 0; slot < SCRIM_MAX_VERTEX_BUFFERS; slot++) {
        const scrim_vertex_binding *bound = &state->vertex_buffers[slot];
        const uint32_t alignment = link->vertex_alignments[slot];
        if (alignment && bound->buffer && (bound->stride | bound->offset) & (alignment - 1))
            return FAIL_CALL(error, "vertex buffer %u has stride %u and offset %u; its elements need multiples of %u",
                             slot, bound->stride, bound->offset, alignment);
        /* An automatic draw counts the vertices in slot 0, whether or not it reads them. */
        input->vertex_buffers[slot] =
            alignment || slot == 0 ? (backend_vertex_buffer){backend_of(bound->buffer), bound->stride, bound->offset}
                                   : (backend_vertex_buffer){0};
    }
    input->index_buffer = backend_of(state->index_buffer.buffer);
    input->index_size = state->index_buffer.format == SCRIM_FORMAT_R16_UINT ? 2 : 4;
    input->index_offset = state->index_buffer.offset;
    for (uint32_t slot = 0; slot < SCRIM_MAX_STREAM_BUFFERS; slot++)
        input->stream_buffers[slot] =
            link->program.stream_buffers[slot].stride ? backend_of(state->stream_buffers[slot]) : NULL;
    return true;
}

bool resolve_constants(scrim_device *device, scrim_stage stage, scrim_error *error) {
    const program_stage *code = &device->program->link.program.stages[stage];
    const uint8_t *slots = device->program->link.stages[stage].constant_slots;
    backend_constants *constants = device->resolved.bindings[stage].constants;
    device->resolved.changed |= CHANGED_CONSTANTS << stage;
    for (uint32_t i = 0; i < code->constant_buffer_count; i++) {
        if (slots[i] == LEGACY_CONSTANT_SLOT) {
            constants[i].data = &device->state.legacy;
            continue;
        }
        scrim_buffer *buffer = OR_DEFAULT(device->state.stages[stage].constant_buffers[slots[i]], device->zeros);
        if (buffer->capacity < code->constant_sizes[i]) {
            /* This moves the bytes, so whatever points to them is resolved again. */
            device->stale |= ALL_CONSTANTS;
            return buffer_pad_constants(buffer, code->constant_sizes[i], error);
        }
        buffer->readers |= CHANGED_CONSTANTS << stage;
        constants[i].data = buffer->constants;
    }
    device->stale &= ~((uint32_t)CHANGED_CONSTANTS << stage);
    return true;
}

/* ---- Views ---- */

static bool is_buffer_kind(scrim_resource_kind kind) { return kind >= SCRIM_RESOURCE_TYPED_BUFFER; }

static inline uint32_t view_layers(const scrim_view *view) {
    return OR_DEFAULT(view->layer_count, view->texture->desc.layers - view->first_layer);
}

/* NULL when the view has the shape that the resource asks for, or else what it is instead. */
static inline const char *find_shape_mismatch(scrim_resource_kind kind, const scrim_view *view) {
    if (view->buffer)
        return !is_buffer_kind(kind)                                  ? "a buffer"
               : kind == SCRIM_RESOURCE_TYPED_BUFFER && !view->format ? "a buffer without a format"
                                                                      : NULL;
    const scrim_texture_desc *desc = &view->texture->desc;
    if (is_buffer_kind(kind))
        return "a texture";
    if ((desc->type == SCRIM_TEXTURE_3D) != (kind == SCRIM_RESOURCE_TEXTURE_3D))
        return desc->type == SCRIM_TEXTURE_3D ? "a volume" : "not a volume";
    if (kind == SCRIM_RESOURCE_TEXTURE_CUBE && (desc->type != SCRIM_TEXTURE_CUBE || view_layers(view) % 6))
        return "not whole cubes";
    if ((desc->samples > 1) != (kind == SCRIM_RESOURCE_TEXTURE_2D_MS))
        return desc->samples > 1 ? "multisampled" : "not multisampled";
    return NULL;
}

static inline scrim_format view_format(const scrim_view *view) {
    return view->texture ? texture_view_format(view->texture, view->format) : view->format;
}

static adaptation adapt_legacy(const scrim_resource_info *resource, const scrim_view *view) {
    if (!view->texture)
        return view->buffer && is_buffer_kind(resource->kind) ? ADAPT_NONE : ADAPT_UNBOUND;
    const bool cube_read_flat =
        view->texture->desc.type == SCRIM_TEXTURE_CUBE && resource->kind != SCRIM_RESOURCE_TEXTURE_CUBE;
    return view->texture->desc.samples == 1 && (cube_read_flat || find_shape_mismatch(resource->kind, view))
               ? ADAPT_UNBOUND
               : ADAPT_NONE;
}

static adaptation adapt(const scrim_resource_info *resource, const scrim_view *view) {
    if (view->texture && resource->kind == SCRIM_RESOURCE_TEXTURE_2D_MS && view->texture->desc.samples == 1)
        return ADAPT_SINGLE_SAMPLED;
    if (resource->type == SCRIM_SCALAR_FLOAT || resource->kind == SCRIM_RESOURCE_RAW_BUFFER ||
        !(view->texture || (view->buffer && view->format)))
        return ADAPT_NONE;
    const bool is_signed = format_describe(view_format(view))->type == CHANNEL_SINT;
    return is_signed != (resource->type == SCRIM_SCALAR_INT) ? ADAPT_OTHER_SIGN : ADAPT_NONE;
}

uint64_t resolve_adaptations(const scrim_stage_state *stage) {
    if (!stage->shader)
        return 0;
    const scrim_shader_info *info = &stage->shader->info;
    uint64_t adaptations = 0;
    for (uint32_t i = 0; i < MIN(info->resource_count, MAX_ADAPTED_RESOURCES); i++) {
        const scrim_resource_info *resource = &info->resources[i];
        const scrim_view *view = &stage->views[resource->slot];
        const uint64_t chosen = is_legacy(info) ? adapt_legacy(resource, view) : adapt(resource, view);
        adaptations |= chosen << ADAPTATION_BITS * i;
    }
    return adaptations;
}

static bool fail_view(scrim_stage stage, const scrim_resource_info *resource, const char *view_is, const char *detail,
                      scrim_error *error) {
    static const char *const KINDS[] = {"1D texture",   "2D texture", "multisampled texture", "volume", "cube",
                                        "typed buffer", "raw buffer"};
    static const char *const TYPES[] = {"floats", "signed integers", "unsigned integers", "booleans"};
    return FAIL_CALL(error, "the %s shader's '%s' (t%u) is a %s of %s, and the view there is %s%s", stage_name(stage),
                     resource->name, resource->slot, KINDS[resource->kind], TYPES[resource->type], view_is, detail);
}

static inline void resolve_texture(backend_view *resolved, const scrim_view *view, const program_resource *resource,
                                   bool declared_multisampled) {
    const scrim_texture *texture = view->texture;
    resolved->texture = texture->backend;
    resolved->first_mip = view->first_mip;
    resolved->mip_count = declared_multisampled ? 1 : OR_DEFAULT(view->mip_count, texture->desc.mips - view->first_mip);
    resolved->first_layer = view->first_layer;
    resolved->layer_count = resource->is_array || resource->kind == SCRIM_RESOURCE_TEXTURE_3D ? view_layers(view)
                            : resource->kind == SCRIM_RESOURCE_TEXTURE_CUBE                   ? 6
                                                                                              : 1;
}

static inline bool resolve_view(scrim_device *device, scrim_stage stage, uint32_t index, scrim_error *error) {
    const program_resource *resource = &device->program->link.program.stages[stage].resources[index];
    const scrim_resource_info *declared = device->program->link.stages[stage].resources[index];
    const scrim_view *view = &device->state.stages[stage].views[declared->slot];
    backend_view *resolved = &device->resolved.bindings[stage].views[index];
    *resolved = (backend_view){0};
    if (!view->texture && !view->buffer)
        return true;
    const char *mismatch = find_shape_mismatch(resource->kind, view);
    if (mismatch)
        return fail_view(stage, declared, mismatch, "", error);
    if (resource->kind != SCRIM_RESOURCE_RAW_BUFFER) {
        resolved->format = view_format(view);
        const format_info *format = format_describe(resolved->format);
        if (format_scalar_type(format) != resource->type)
            return fail_view(stage, declared, "of format ", format->name, error);
    }
    if (view->buffer) {
        resolved->buffer = view->buffer->backend;
        return true;
    }
    resolve_texture(resolved, view, resource, declared->kind == SCRIM_RESOURCE_TEXTURE_2D_MS);
    device->target_readers |= (uint32_t)view->texture->desc.target << stage;
    return true;
}

bool resolve_bindings(scrim_device *device, scrim_stage stage, scrim_error *error) {
    const program_stage *code = &device->program->link.program.stages[stage];
    const uint8_t *slots = device->program->link.stages[stage].sampler_slots;
    device->resolved.changed |= CHANGED_BINDINGS << stage;
    device->target_readers &= ~(1U << stage);
    for (uint32_t i = 0; i < code->sampler_count; i++)
        device->resolved.bindings[stage].samplers[i] =
            OR_DEFAULT(device->state.stages[stage].samplers[slots[i]], device->default_sampler)->backend;
    for (uint32_t i = 0; i < code->resource_count; i++)
        if (!resolve_view(device, stage, i, error))
            return false;
    return true;
}

/* ---- Reading what the draw writes ---- */

static bool view_overlaps(const backend_view *view, bool is_volume, const backend_target *target) {
    return view->texture == target->texture && spans_overlap(view->first_mip, view->mip_count, target->mip, 1) &&
           (is_volume || spans_overlap(view->first_layer, view->layer_count, target->first_layer, target->layer_count));
}

static bool check_view_feedback(const scrim_device *device, scrim_stage stage, uint32_t index, scrim_error *error) {
    const scrim_resource_info *resource = device->program->link.stages[stage].resources[index];
    const backend_view *view = &device->resolved.bindings[stage].views[index];
    if (!view->texture) {
        const int slot = resolve_find_stream_buffer(device, device->state.stages[stage].views[resource->slot].buffer);
        return slot < 0 || FAIL_CALL(error, "is also stream buffer %d", slot);
    }
    const backend_targets *targets = &device->resolved.targets;
    for (uint32_t slot = 0; slot < SCRIM_MAX_TARGETS; slot++)
        if (view_overlaps(view, resource->kind == SCRIM_RESOURCE_TEXTURE_3D, &targets->color[slot]))
            return FAIL_CALL(error, "is also the target color[%u]", slot);
    const scrim_depth_stencil_state *state = &device->resolved.output.depth_stencil;
    return (state->depth_write_disable && !state->stencil_write_mask) || !view_overlaps(view, false, &targets->depth) ||
           FAIL_CALL(error, "is also the depth target, which the draw writes");
}

static bool check_stream_feedback(const scrim_device *device, scrim_error *error) {
    const link_result *link = &device->program->link;
    for (uint32_t slot = 0; slot < SCRIM_MAX_VERTEX_BUFFERS; slot++) {
        const int stream_slot = resolve_find_stream_buffer(device, device->state.vertex_buffers[slot].buffer);
        if (link->vertex_alignments[slot] && stream_slot >= 0)
            return FAIL_CALL(error, "vertex buffer %u is also stream buffer %d", slot, stream_slot);
    }
    for (int slot = 0; slot < SCRIM_MAX_STREAM_BUFFERS; slot++) {
        const int first = resolve_find_stream_buffer(device, device->state.stream_buffers[slot]);
        if (device->resolved.input.stream_buffers[slot] && first != slot)
            return FAIL_CALL(error, "stream buffer %d is also stream buffer %d", slot, first);
    }
    return true;
}

bool resolve_check_feedback(const scrim_device *device, scrim_error *error) {
    const link_result *link = &device->program->link;
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
        for (uint32_t i = 0; i < link->program.stages[stage].resource_count; i++)
            if (!check_view_feedback(device, stage, i, error))
                return FAIL_WITHIN(error, "the %s shader's '%s' (t%u) ", stage_name(stage),
                                   link->stages[stage].resources[i]->name, link->stages[stage].resources[i]->slot);
    return !device->state.stream_layout || check_stream_feedback(device, error);
}
