/* The setters of the states that are plain values. */
#include "pipeline/check.h"
#include "pipeline/device.h"

/* Says whether the bytes differed. Padding can only make that wrongly true. */
static bool store(void *current, const void *wanted, size_t size) {
    if (!memcmp(current, wanted, size))
        return false;
    memmove(current, wanted, size);
    return true;
}

/* ---- Rasterizer ---- */

bool scrim_set_rasterizer(scrim_device *device, const scrim_rasterizer_state *state, scrim_error *error) {
    scrim_rasterizer_state full = state ? *state : (scrim_rasterizer_state){0};
    if (!CHECK_AT_MOST(&full, cull, SCRIM_CULL_BACK, error) || !CHECK_NUMBER(&full, depth_bias_clamp, error) ||
        !CHECK_FINITE(&full, slope_scaled_depth_bias, error))
        return false;
    full.cull = OR_DEFAULT(full.cull, SCRIM_CULL_BACK);
    if (full.scissor_enable != device->state.rasterizer.scissor_enable)
        device->stale |= CHANGED_VIEWPORTS;
    if (store(&device->state.rasterizer, &full, sizeof full))
        device->stale |= CHANGED_OUTPUT;
    return true;
}

static bool check_viewport_axis(float start, float size, const char *fields, scrim_error *error) {
    enum { LOWEST = -32768, HIGHEST = 32767 };
    /* The sum is rounded to a whole number first, which is exact and raises no trap. */
    return (size >= 0 && start >= LOWEST && size <= HIGHEST - LOWEST && start <= HIGHEST &&
            (int32_t)start + (int32_t)size <= HIGHEST) ||
           FAIL_ARGUMENT(error, "%s must give a rising range within %d to %d", fields, LOWEST, HIGHEST);
}

static bool check_viewport(const scrim_viewport *viewport, scrim_error *error) {
    return CHECK_FINITE(viewport, x, error) && CHECK_FINITE(viewport, y, error) &&
           CHECK_FINITE(viewport, width, error) && CHECK_FINITE(viewport, height, error) &&
           CHECK_FINITE(viewport, min_depth, error) && CHECK_FINITE(viewport, max_depth, error) &&
           check_viewport_axis(viewport->x, viewport->width, "x and width", error) &&
           check_viewport_axis(viewport->y, viewport->height, "y and height", error) &&
           ((viewport->min_depth >= 0 && viewport->min_depth <= viewport->max_depth && viewport->max_depth <= 1) ||
            FAIL_ARGUMENT(error, "min_depth and max_depth must give a rising range within 0 to 1"));
}

static bool check_array(const void *items, uint32_t count, const char *field, scrim_error *error) {
    return check_at_most(count, SCRIM_MAX_VIEWPORTS, "count", error) &&
           (items || !count || FAIL_ARGUMENT(error, "%s is NULL", field));
}

bool scrim_set_viewports(scrim_device *device, const scrim_viewport *viewports, uint32_t count, scrim_error *error) {
    if (!check_array(viewports, count, "viewports", error))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!check_viewport(&viewports[i], error))
            return FAIL_WITHIN(error, "viewports[%u].", i);
    if (count)
        memmove(device->state.viewports, viewports, count * sizeof *viewports);
    device->state.viewport_count = count;
    device->stale |= CHANGED_VIEWPORTS;
    return true;
}

bool scrim_set_scissors(scrim_device *device, const scrim_rect *rects, uint32_t count, scrim_error *error) {
    if (!check_array(rects, count, "rects", error))
        return false;
    if (count)
        memmove(device->state.scissors, rects, count * sizeof *rects);
    device->state.scissor_count = count;
    device->stale |= CHANGED_VIEWPORTS;
    return true;
}

/* ---- Depth and stencil ---- */

static bool complete_mask(uint32_t *mask, uint32_t all, const char *field, scrim_error *error) {
    *mask = OR_DEFAULT(*mask, all);
    return *mask == SCRIM_MASK_NONE || check_at_most(*mask, all, field, error);
}

static bool complete_face(scrim_stencil_face *face, const char *side, scrim_error *error) {
    face->fail_op = OR_DEFAULT(face->fail_op, SCRIM_STENCIL_KEEP);
    face->depth_fail_op = OR_DEFAULT(face->depth_fail_op, SCRIM_STENCIL_KEEP);
    face->pass_op = OR_DEFAULT(face->pass_op, SCRIM_STENCIL_KEEP);
    face->func = OR_DEFAULT(face->func, SCRIM_COMPARISON_ALWAYS);
    return (CHECK_AT_MOST(face, fail_op, SCRIM_STENCIL_DECR, error) &&
            CHECK_AT_MOST(face, depth_fail_op, SCRIM_STENCIL_DECR, error) &&
            CHECK_AT_MOST(face, pass_op, SCRIM_STENCIL_DECR, error) &&
            CHECK_AT_MOST(face, func, SCRIM_COMPARISON_ALWAYS, error)) ||
           FAIL_WITHIN(error, "%s.", side);
}

bool scrim_set_depth_stencil(scrim_device *device, const scrim_depth_stencil_state *state, scrim_error *error) {
    scrim_depth_stencil_state full = state ? *state : (scrim_depth_stencil_state){0};
    full.depth_func = OR_DEFAULT(full.depth_func, SCRIM_COMPARISON_LESS);
    if (!CHECK_AT_MOST(&full, depth_func, SCRIM_COMPARISON_ALWAYS, error) ||
        !complete_mask(&full.stencil_read_mask, UINT8_MAX, "stencil_read_mask", error) ||
        !complete_mask(&full.stencil_write_mask, UINT8_MAX, "stencil_write_mask", error) ||
        !complete_face(&full.front, "front", error) || !complete_face(&full.back, "back", error))
        return false;
    if (store(&device->state.depth_stencil, &full, sizeof full))
        device->stale |= CHANGED_OUTPUT;
    return true;
}

/* ---- Blending ---- */

static bool check_factor(scrim_blend factor, bool for_alpha, const char *field, scrim_error *error) {
    const uint32_t colors = 1 << SCRIM_BLEND_SRC_COLOR | 1 << SCRIM_BLEND_INV_SRC_COLOR | 1 << SCRIM_BLEND_DEST_COLOR |
                            1 << SCRIM_BLEND_INV_DEST_COLOR | 1 << SCRIM_BLEND_SRC1_COLOR |
                            1 << SCRIM_BLEND_INV_SRC1_COLOR;
    if ((uint32_t)factor > SCRIM_BLEND_INV_SRC1_ALPHA ||
        (factor > SCRIM_BLEND_SRC_ALPHA_SAT && factor < SCRIM_BLEND_BLEND_FACTOR))
        return FAIL_ARGUMENT(error, "%s is %d, which is not a scrim_blend", field, factor);
    return !for_alpha || !(colors >> factor & 1) ||
           FAIL_ARGUMENT(error, "%s is a COLOR factor; alpha takes the ALPHA one", field);
}

/* As in Direct3D, only what can take effect is checked. */
static bool complete_target_blend(scrim_target_blend *blend, bool used, scrim_error *error) {
    blend->src = OR_DEFAULT(blend->src, SCRIM_BLEND_ONE);
    blend->dest = OR_DEFAULT(blend->dest, SCRIM_BLEND_ZERO);
    blend->op = OR_DEFAULT(blend->op, SCRIM_BLEND_OP_ADD);
    blend->src_alpha = OR_DEFAULT(blend->src_alpha, SCRIM_BLEND_ONE);
    blend->dest_alpha = OR_DEFAULT(blend->dest_alpha, SCRIM_BLEND_ZERO);
    blend->op_alpha = OR_DEFAULT(blend->op_alpha, SCRIM_BLEND_OP_ADD);
    if (!complete_mask(&blend->write_mask, SCRIM_WRITE_ALL, "write_mask", used ? error : NULL) && used)
        return false;
    return !used || !blend->enable ||
           (check_factor(blend->src, false, "src", error) && check_factor(blend->dest, false, "dest", error) &&
            check_factor(blend->src_alpha, true, "src_alpha", error) &&
            check_factor(blend->dest_alpha, true, "dest_alpha", error) &&
            CHECK_AT_MOST(blend, op, SCRIM_BLEND_OP_MAX, error) &&
            CHECK_AT_MOST(blend, op_alpha, SCRIM_BLEND_OP_MAX, error));
}

bool scrim_set_blend(scrim_device *device, const scrim_blend_state *state, scrim_error *error) {
    scrim_blend_state full = state ? *state : (scrim_blend_state){0};
    for (uint32_t i = 0; i < SCRIM_MAX_TARGETS; i++)
        if (!complete_target_blend(&full.targets[i], i == 0 || full.independent, error))
            return FAIL_WITHIN(error, "targets[%u].", i);
    if (store(&device->state.blend, &full, sizeof full))
        device->stale |= CHANGED_OUTPUT;
    return true;
}

void scrim_set_blend_factor(scrim_device *device, const float factor[4]) {
    static const float ONES[4] = {1, 1, 1, 1};
    if (store(device->state.blend_factor, factor ? factor : ONES, sizeof ONES))
        device->stale |= CHANGED_OUTPUT;
}

void scrim_set_sample_mask(scrim_device *device, uint32_t mask) {
    if (store(&device->state.sample_mask, &mask, sizeof mask))
        device->stale |= CHANGED_OUTPUT;
}

scrim_blend_state scrim_blend_from_preset(scrim_blend_preset preset) {
#define ADDING(color_src, color_dest, alpha_src, alpha_dest)                                                         \
    {                                                                                                                \
        .enable = true, .src = SCRIM_BLEND_##color_src, .dest = SCRIM_BLEND_##color_dest, .op = SCRIM_BLEND_OP_ADD,  \
        .src_alpha = SCRIM_BLEND_##alpha_src, .dest_alpha = SCRIM_BLEND_##alpha_dest, .op_alpha = SCRIM_BLEND_OP_ADD \
    }
    static const scrim_target_blend PRESETS[] = {
        [SCRIM_PRESET_ALPHA] = ADDING(SRC_ALPHA, INV_SRC_ALPHA, ONE, INV_SRC_ALPHA),
        [SCRIM_PRESET_PREMULTIPLIED] = ADDING(ONE, INV_SRC_ALPHA, ONE, INV_SRC_ALPHA),
        [SCRIM_PRESET_ADDITIVE] = ADDING(SRC_ALPHA, ONE, ZERO, ONE),
        [SCRIM_PRESET_MULTIPLY] = ADDING(DEST_COLOR, ZERO, ZERO, ONE),
        [SCRIM_PRESET_DUAL_SOURCE] = ADDING(ONE, SRC1_COLOR, ONE, SRC1_ALPHA),
    };
#undef ADDING
    return (scrim_blend_state){.targets[0] = PRESETS[(size_t)preset < COUNT_OF(PRESETS) ? preset : 0]};
}

/* ---- Direct3D 9 ---- */

static bool check_legacy(const scrim_legacy_state *state, scrim_error *error) {
    return CHECK_AT_MOST(state, pixel_centers, SCRIM_CENTERS_D3D10, error) &&
           CHECK_AT_MOST(state, alpha_func, SCRIM_COMPARISON_ALWAYS, error) && CHECK_FINITE(state, alpha_ref, error) &&
           CHECK_AT_MOST(state, fog_table_mode, SCRIM_FOG_LINEAR, error) && CHECK_FINITE(state, fog_color, error) &&
           CHECK_FINITE(state, fog_start, error) && CHECK_FINITE(state, fog_end, error) &&
           CHECK_FINITE(state, fog_density, error) && CHECK_FINITE(state, point_size, error) &&
           CHECK_FINITE(state, point_size_min, error) && CHECK_FINITE(state, point_size_max, error) &&
           CHECK_AT_MOST(state, clip_plane_mask, (1 << SCRIM_MAX_CLIP_PLANES) - 1, error) &&
           CHECK_FINITE(state, clip_planes, error);
}

bool scrim_set_legacy(scrim_device *device, const scrim_legacy_state *state, scrim_error *error) {
    const scrim_legacy_state wanted = state ? *state : (scrim_legacy_state){0};
    if (!check_legacy(&wanted, error))
        return false;
    if (store(&device->state.legacy, &wanted, sizeof wanted))
        device->stale |= CHANGED_PROGRAM | ALL_CONSTANTS;
    return true;
}
