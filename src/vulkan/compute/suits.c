/* Which draws the compute rasterizer can take: filled triangles to one colour target, without stencil. */
#include "vulkan/compute/journal.h"
#include "vulkan/compute/rasterizer.h"

enum {
    MOST_EMITTED_VERTICES = 18, /* every primitive has slots for all that it could emit */
    LEAST_PIXELS = 1 << 16,     /* below this, a run's barriers cost more than the GPU's rasterizer */
    MOST_JOURNAL_BYTES = 1 << 26,
};

static bool code_suits(const ir_code *code) {
    for (size_t i = 0; i < code->instructions.count; i++) {
        const ir_op op = code->instructions.items[i].op;
        if (op == IR_INPUT_AT || op == IR_INPUT_CENTROID || op == IR_QUERY_LOD)
            return false;
    }
    return true;
}

static bool interfaces_suit(const linked_program *linked) {
    for (uint32_t i = 0; i < linked->attribute_count; i++) {
        const format_info *format = format_describe(linked->attributes[i].format);
        if (linked->attributes[i].offset % 4 ||
            (format->bits[0] != 32 && format->type != CHANNEL_UNORM && format->type != CHANNEL_UINT))
            return false;
    }
    for (uint32_t i = 0; i < linked->varying_count; i++)
        if (linked->varyings[i].interpolation == SCRIM_INTERPOLATE_LINEAR ||
            linked->varyings[i].sampling != SCRIM_AT_CENTER)
            return false;
    return !linked->stream_word_count && !linked->writes_layer && !linked->writes_viewport &&
           !linked->clip_distance_count && !linked->cull_distance_count && linked->rasterized_stream == 0;
}

bool vulkan_program_suits_compute(const linked_program *linked, const spirv_layout *layout) {
    const scrim_geometry_info *geometry = &linked->geometry;
    const program_stage *pixel = &linked->stages[SCRIM_STAGE_PIXEL];
    if (linked->stages[SCRIM_STAGE_GEOMETRY].present &&
        (geometry->input > SCRIM_PRIMITIVE_TRIANGLE || geometry->output != SCRIM_PRIMITIVE_TRIANGLE ||
         geometry->instances > 1 || geometry->max_vertices < 3 || geometry->max_vertices > MOST_EMITTED_VERTICES))
        return false;
    return linked->rasterizes && interfaces_suit(linked) && layout->descriptors.count <= MAX_RUN_DESCRIPTORS &&
           pixel->present && code_suits(&pixel->code) && !(pixel->system_values & 1u << IR_SV_COVERAGE) &&
           !linked->per_sample && !linked->writes_depth && !linked->writes_coverage && !linked->early_depth_stencil;
}

static bool topology_suits(const linked_program *linked, scrim_topology topology) {
    if (linked->stages[SCRIM_STAGE_GEOMETRY].present)
        return topology != SCRIM_TOPOLOGY_LINE_STRIP && topology != SCRIM_TOPOLOGY_TRIANGLE_STRIP;
    return topology == SCRIM_TOPOLOGY_TRIANGLE_LIST || topology == SCRIM_TOPOLOGY_TRIANGLE_STRIP;
}

static bool targets_suit(const backend_device *device, const backend_targets *targets) {
    const backend_target *color = &targets->color[0];
    for (uint32_t i = 1; i < SCRIM_MAX_TARGETS; i++)
        if (targets->color[i].texture)
            return false;
    return color->texture->storable && color->format == color->texture->desc.format && color->layer_count == 1 &&
           (device->always_computes || targets->width * targets->height >= LEAST_PIXELS);
}

bool vulkan_state_suits_compute(const backend_device *device, const backend_state *state, scrim_topology topology) {
    const scrim_rasterizer_state *raster = &state->output.rasterizer;
    const scrim_depth_stencil_state *tests = &state->output.depth_stencil;
    const scrim_rect *bounds = &state->viewports.bounds[0];
    if (!state->targets.color[0].texture || !state->targets.color[0].texture->runs_left ||
        !state->program->suits_compute || device->sorting || !topology_suits(state->program->linked, topology) ||
        !targets_suit(device, &state->targets))
        return false;
    if (raster->wireframe || raster->depth_bias || raster->slope_scaled_depth_bias != 0 || tests->stencil_enable ||
        bounds->right <= bounds->left || bounds->bottom <= bounds->top)
        return false;
    if (tests->depth_disable)
        return true;
    const backend_texture *depth = state->targets.depth.texture;
    return depth->clear.aspects & VK_IMAGE_ASPECT_DEPTH_BIT &&
           vulkan_clear_folds(&state->targets.depth, &state->targets) &&
           (!depth->journal || depth->journal->entries.count < MOST_JOURNAL_BYTES);
}

bool vulkan_input_suits_compute(const backend_state *state) {
    for (uint32_t i = 0; i < state->program->feed_count; i++) {
        const backend_vertex_buffer *binding = &state->input.vertex_buffers[state->program->feeds[i].buffer];
        if (binding->stride % 4 || binding->offset % 4 || (binding->buffer && binding->buffer->size > UINT32_MAX))
            return false;
    }
    return true;
}

/* A cut would move every later primitive, which no invocation could know from its own indices. */
bool vulkan_draw_suits_compute(const backend_state *state, const scrim_draw_desc *draw) {
    const backend_input *input = &state->input;
    if (draw->automatic || (uint64_t)draw->count * draw->instance_count > UINT32_MAX)
        return false;
    return !draw->indexed || (!(input->index_buffer->cut_sizes & input->index_size) &&
                              input->index_buffer->size <= UINT32_MAX && vulkan_has_indices(input, draw));
}
