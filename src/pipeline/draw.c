/* Drawing: choose the program, bring the stale state up to date, and call the back end. */
#include "hlsl/shader.h"
#include "pipeline/check.h"
#include "pipeline/device.h"

static const scrim_primitive PRIMITIVES[] = {
    [SCRIM_TOPOLOGY_POINT_LIST] = SCRIM_PRIMITIVE_POINT,
    [SCRIM_TOPOLOGY_LINE_LIST] = SCRIM_PRIMITIVE_LINE,
    [SCRIM_TOPOLOGY_LINE_STRIP] = SCRIM_PRIMITIVE_LINE,
    [SCRIM_TOPOLOGY_TRIANGLE_LIST] = SCRIM_PRIMITIVE_TRIANGLE,
    [SCRIM_TOPOLOGY_TRIANGLE_STRIP] = SCRIM_PRIMITIVE_TRIANGLE,
    [SCRIM_TOPOLOGY_LINE_LIST_ADJ] = SCRIM_PRIMITIVE_LINE_ADJ,
    [SCRIM_TOPOLOGY_LINE_STRIP_ADJ] = SCRIM_PRIMITIVE_LINE_ADJ,
    [SCRIM_TOPOLOGY_TRIANGLE_LIST_ADJ] = SCRIM_PRIMITIVE_TRIANGLE_ADJ,
    [SCRIM_TOPOLOGY_TRIANGLE_STRIP_ADJ] = SCRIM_PRIMITIVE_TRIANGLE_ADJ,
};

static const char *const PRIMITIVE_NAMES[] = {
    [SCRIM_PRIMITIVE_POINT] = "points",
    [SCRIM_PRIMITIVE_LINE] = "lines",
    [SCRIM_PRIMITIVE_TRIANGLE] = "triangles",
    [SCRIM_PRIMITIVE_LINE_ADJ] = "lines with adjacency",
    [SCRIM_PRIMITIVE_TRIANGLE_ADJ] = "triangles with adjacency",
};

/* ---- The program ---- */

static bool check_shaders(const scrim_device *device, scrim_error *error) {
    if (!device->state.stages[SCRIM_STAGE_VERTEX].shader)
        return FAIL_CALL(error, "no vertex shader is bound");
    const scrim_shader *geometry = device->state.stages[SCRIM_STAGE_GEOMETRY].shader;
    if (geometry && geometry->info.geometry.input != device->primitive)
        return FAIL_CALL(error, "topology gives %s, and the geometry shader takes %s",
                         PRIMITIVE_NAMES[device->primitive], PRIMITIVE_NAMES[geometry->info.geometry.input]);
    return !device->state.stream_layout || device_check_unsorted(device, "draw with stream output", error);
}

/* Leaves out what cannot take effect, so that it makes no new program. */
static void describe_legacy(link_key *key, const scrim_legacy_state *legacy, bool points) {
    const scrim_shader *pixel = key->shaders[SCRIM_STAGE_PIXEL];
    key->alpha_func = legacy->alpha_func == SCRIM_COMPARISON_ALWAYS ? 0 : legacy->alpha_func;
    key->flat_shading = legacy->flat_shading;
    key->fog = legacy->fog_enable && pixel && pixel->info.major_version != 3;
    key->fog_table_mode = key->fog ? legacy->fog_table_mode : SCRIM_FOG_NONE;
    key->fog_from_z = key->fog_table_mode && legacy->fog_from_z;
    key->points = points;
    key->point_sprite = points && legacy->point_sprite;
    key->point_size_set =
        points && (legacy->point_size != 0 || legacy->point_size_min != 0 || legacy->point_size_max != 0);
    key->clip_plane_mask = legacy->clip_plane_mask;
}

static link_key describe_program(const scrim_device *device) {
    const scrim_state *state = &device->state;
    const backend_targets *targets = &device->resolved.targets;
    link_key key = {
        .input_layout = state->input_layout, .stream_layout = state->stream_layout, .samples = targets->samples};
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++) {
        key.shaders[stage] = state->stages[stage].shader;
        key.adaptations[stage] = resolve_adaptations(&state->stages[stage]);
    }
    for (uint32_t slot = 0; slot < SCRIM_MAX_TARGETS; slot++)
        key.target_types[slot] =
            targets->color[slot].texture ? format_scalar_type(format_describe(targets->color[slot].format)) : NO_TARGET;
    const scrim_shader *geometry = key.shaders[SCRIM_STAGE_GEOMETRY];
    describe_legacy(&key, &state->legacy,
                    (geometry ? geometry->info.geometry.output : device->primitive) == SCRIM_PRIMITIVE_POINT);
    key.alpha_unclamped =
        key.alpha_func && targets->color[0].texture && format_describe(targets->color[0].format)->type == CHANNEL_FLOAT;
    return key;
}

static bool has_d3d9_centers(const scrim_state *state) {
    if (state->legacy.pixel_centers != SCRIM_CENTERS_BY_SHADER)
        return state->legacy.pixel_centers == SCRIM_CENTERS_D3D9;
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
        if (state->stages[stage].shader && is_legacy(&state->stages[stage].shader->info))
            return true;
    return false;
}

static bool resolve_program(scrim_device *device, scrim_error *error) {
    if (!check_shaders(device, error))
        return false;
    if (device->shifts_viewports != has_d3d9_centers(&device->state)) {
        device->shifts_viewports = !device->shifts_viewports;
        device->stale |= CHANGED_VIEWPORTS;
    }
    const link_key key = describe_program(device);
    if (device->program && link_key_equal(&key, &device->program->key))
        return true;
    cached_program *program = program_cache_get(device, &key, error);
    if (!program)
        return false;
    device->program = program;
    device->resolved.program = program->backend;
    device->resolved.changed |= CHANGED_PROGRAM;
    device->stale |= CHANGED_OUTPUT | CHANGED_INPUT | ALL_CONSTANTS | ALL_BINDINGS;
    return true;
}

static bool views_need_another_program(const scrim_device *device) {
    const cached_program *program = device->program;
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
        if (device->stale & CHANGED_BINDINGS << stage && program->link.stages[stage].adapts &&
            resolve_adaptations(&device->state.stages[stage]) != program->key.adaptations[stage])
            return true;
    return false;
}

/* ---- The rest of the state ---- */

static bool resolve_stages(scrim_device *device, scrim_error *error) {
    while (device->stale & ALL_CONSTANTS) {
        const scrim_stage stage = __builtin_ctz(device->stale & ALL_CONSTANTS) - __builtin_ctz(CHANGED_CONSTANTS);
        if (!resolve_constants(device, stage, error))
            return false;
    }
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
        if (device->stale & CHANGED_BINDINGS << stage && !resolve_bindings(device, stage, error))
            return false;
    return true;
}

/* After a failure the state stays stale, so the next draw checks it again. */
static bool resolve_state(scrim_device *device, scrim_error *error) {
    if (device->stale & CHANGED_TARGETS) {
        device->resolved.targets = targets_resolve(&device->state.targets);
        device->resolved.changed |= CHANGED_TARGETS;
        device->stale |= CHANGED_PROGRAM | CHANGED_VIEWPORTS | CHANGED_OUTPUT;
    }
    if ((device->stale & CHANGED_PROGRAM || views_need_another_program(device)) && !resolve_program(device, error)) {
        device->stale |= CHANGED_PROGRAM;
        return false;
    }
    if (device->stale & CHANGED_VIEWPORTS)
        resolve_viewports(device);
    if ((device->stale & CHANGED_OUTPUT && !resolve_output(device, error)) ||
        (device->stale & CHANGED_INPUT && !resolve_input(device, error)) || !resolve_stages(device, error))
        return false;
    if ((device->target_readers || device->state.stream_layout) && !resolve_check_feedback(device, error)) {
        device->stale |= CHANGED_OUTPUT;
        return false;
    }
    device->stale = 0;
    return true;
}

/* ---- Draws ---- */

static bool check_not_streamed_to(const scrim_device *device, const scrim_buffer *buffer, const char *role,
                                  scrim_error *error) {
    const int slot = device->state.stream_layout ? resolve_find_stream_buffer(device, buffer) : -1;
    return slot < 0 || FAIL_CALL(error, "%s is also stream buffer %d", role, slot);
}

static bool check_sources(const scrim_device *device, const scrim_draw_desc *draw, scrim_error *error) {
    if (draw->indexed && draw->automatic)
        return FAIL_ARGUMENT(error, "automatic and indexed are both set");
    if (draw->indexed) {
        const scrim_buffer *indices = device->state.index_buffer.buffer;
        return (indices || FAIL_CALL(error, "indexed is set, and no index buffer is bound")) &&
               check_not_streamed_to(device, indices, "the index buffer", error);
    }
    const scrim_vertex_binding *vertices = &device->state.vertex_buffers[0];
    return !draw->automatic || (((vertices->buffer && vertices->stride) ||
                                 FAIL_CALL(error, "automatic needs vertex buffer 0, with a stride")) &&
                                check_not_streamed_to(device, vertices->buffer, "vertex buffer 0", error));
}

bool scrim_draw(scrim_device *device, const scrim_draw_desc *desc, scrim_error *error) {
    if (!desc)
        return FAIL_ARGUMENT(error, "draw is NULL");
    scrim_draw_desc draw = *desc;
    draw.topology = OR_DEFAULT(draw.topology, SCRIM_TOPOLOGY_TRIANGLE_LIST);
    draw.instance_count = OR_DEFAULT(draw.instance_count, 1);
    if (!draw.indexed)
        draw.base_vertex = 0;
    if (draw.automatic)
        draw.count = draw.first = 0;
    if ((size_t)draw.topology >= COUNT_OF(PRIMITIVES) || !PRIMITIVES[draw.topology])
        return FAIL_ARGUMENT(error, "topology %d is not a scrim_topology", draw.topology);
    if (!CHECK_AT_MOST(&draw, count, UINT32_MAX - draw.first, error) ||
        !CHECK_AT_MOST(&draw, instance_count, UINT32_MAX - draw.first_instance, error))
        return false;

    if (device->primitive != PRIMITIVES[draw.topology]) {
        device->primitive = PRIMITIVES[draw.topology];
        device->stale |= CHANGED_PROGRAM;
    }
    if ((device->stale && !resolve_state(device, error)) || !check_sources(device, &draw, error))
        return false;
    const bool drawn = device->functions->draw(device->backend, &device->resolved, &draw, error);
    device->resolved.changed = drawn ? 0 : CHANGED_ALL;
    return drawn;
}

/* ---- Sorted draws ---- */

bool scrim_sorted_begin(scrim_device *device, scrim_depth_order order, scrim_error *error) {
    if (!check_at_most(order, SCRIM_FAR_IS_LESS, "order", error) ||
        !device_check_unsorted(device, "begin sorting again", error))
        return false;
    for (uint32_t slot = 0; slot < SCRIM_MAX_TARGETS; slot++)
        if ((device->state.targets.color[slot].texture != NULL) != (slot == 0))
            return FAIL_CALL(error, "sorted draws need exactly one colour target, in slot 0, and color[%u] is %s", slot,
                             slot ? "bound" : "empty");
    const backend_targets targets = targets_resolve(&device->state.targets);
    device->sorting = device->functions->begin_sorted(device->backend, &targets, order, error);
    device->stale |= CHANGED_PROGRAM | CHANGED_OUTPUT;
    return device->sorting;
}

bool scrim_sorted_end(scrim_device *device, scrim_error *error) {
    if (!device->sorting)
        return FAIL_CALL(error, "scrim_sorted_end() without scrim_sorted_begin()");
    device->sorting = false;
    device->stale |= CHANGED_OUTPUT;
    return device->functions->end_sorted(device->backend, error);
}
