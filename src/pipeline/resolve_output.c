/* From the bound viewports and output states to what takes effect with this program and these targets. */
#include "base/default_floats.h"
#include "pipeline/check.h"
#include "pipeline/device.h"

/* A back end hears of a change only when the bytes differ. */
static void publish(scrim_device *device, void *resolved, const void *fresh, size_t size, uint32_t change) {
    if (!memcmp(resolved, fresh, size))
        return;
    memcpy(resolved, fresh, size);
    device->resolved.changed |= change;
}

/* ---- Viewports ---- */

static scrim_rect intersect(scrim_rect a, scrim_rect b) {
    const scrim_rect both = {MAX(a.left, b.left), MAX(a.top, b.top), MIN(a.right, b.right), MIN(a.bottom, b.bottom)};
    return both.left < both.right && both.top < both.bottom ? both : (scrim_rect){0};
}

static NOT_INLINED void place_viewport(scrim_viewport *viewport, scrim_rect *bounds, bool shift) {
    *bounds =
        (scrim_rect){(int32_t)floorf(viewport->x), (int32_t)floorf(viewport->y),
                     (int32_t)floorf(viewport->x + viewport->width), (int32_t)floorf(viewport->y + viewport->height)};
    viewport->x += shift ? 0.5f : 0;
    viewport->y += shift ? 0.5f : 0;
}

void resolve_viewports(scrim_device *device) {
    const scrim_state *state = &device->state;
    const uint32_t width = device->resolved.targets.width, height = device->resolved.targets.height;
    const scrim_viewport whole = {0, 0, (float)width, (float)height, 0, 1};
    backend_viewports fresh = {.count = MAX(state->viewport_count, 1)};
    const fenv_t callers = default_floats_enter();
    for (uint32_t i = 0; i < fresh.count; i++) {
        fresh.viewports[i] = state->viewport_count ? state->viewports[i] : whole;
        place_viewport(&fresh.viewports[i], &fresh.bounds[i], device->shifts_viewports);
        fresh.bounds[i] = intersect(fresh.bounds[i], (scrim_rect){0, 0, (int32_t)width, (int32_t)height});
        if (state->rasterizer.scissor_enable)
            fresh.bounds[i] =
                intersect(fresh.bounds[i], i < state->scissor_count ? state->scissors[i] : (scrim_rect){0});
    }
    default_floats_leave(&callers);
    publish(device, &device->resolved.viewports, &fresh, sizeof fresh, CHANGED_VIEWPORTS);
}

/* ---- Depth and stencil ---- */

static uint32_t literal_mask(uint32_t mask) { return mask == SCRIM_MASK_NONE ? 0 : mask; }

static bool keeps_stencil(const scrim_stencil_face *face) {
    return face->fail_op == SCRIM_STENCIL_KEEP && face->depth_fail_op == SCRIM_STENCIL_KEEP &&
           face->pass_op == SCRIM_STENCIL_KEEP;
}

static void settle_depth_stencil(const scrim_device *device, scrim_depth_stencil_state *state) {
    const backend_target *target = &device->resolved.targets.depth;
    state->depth_disable = state->depth_disable || !target->texture;
    state->depth_write_disable = state->depth_write_disable || state->depth_disable || device->sorting;
    state->stencil_enable = state->stencil_enable && target->texture && format_describe(target->format)->stencil;
    const bool writes_stencil =
        state->stencil_enable && !device->sorting && !(keeps_stencil(&state->front) && keeps_stencil(&state->back));
    state->stencil_read_mask = literal_mask(state->stencil_read_mask);
    state->stencil_write_mask = writes_stencil ? literal_mask(state->stencil_write_mask) : 0;
    state->stencil_ref &= UINT8_MAX;
}

/* ---- Blending ---- */

static bool is_second_source(scrim_blend factor) { return factor >= SCRIM_BLEND_SRC1_COLOR; }

static bool is_dual_source(const scrim_target_blend *blend) {
    return blend->enable && (is_second_source(blend->src) || is_second_source(blend->dest) ||
                             is_second_source(blend->src_alpha) || is_second_source(blend->dest_alpha));
}

/* The channels of SV_Target1 that a factor reads, to weigh these channels. */
static uint32_t second_source_channels(scrim_blend factor, uint32_t channels) {
    if (!is_second_source(factor) || !channels)
        return 0;
    return factor >= SCRIM_BLEND_SRC1_ALPHA ? SCRIM_WRITE_ALPHA : channels;
}

static bool check_dual_source(const scrim_device *device, const scrim_target_blend *blend, scrim_error *error) {
    const backend_targets *targets = &device->resolved.targets;
    for (uint32_t slot = 1; slot < SCRIM_MAX_TARGETS; slot++)
        if (targets->color[slot].texture)
            return FAIL_CALL(error, "a SRC1 blend factor needs exactly one target, in slot 0, and color[%u] is bound",
                             slot);
    if (blend->op >= SCRIM_BLEND_OP_MIN || blend->op_alpha >= SCRIM_BLEND_OP_MIN)
        return FAIL_CALL(error, "a SRC1 blend factor is undefined when targets[0].%s is MIN or MAX",
                         blend->op >= SCRIM_BLEND_OP_MIN ? "op" : "op_alpha");
    const uint32_t stored = blend->write_mask & ((1U << format_describe(targets->color[0].format)->channels) - 1);
    const uint32_t color = stored & ~(uint32_t)SCRIM_WRITE_ALPHA, alpha = stored & SCRIM_WRITE_ALPHA;
    const uint32_t needed = second_source_channels(blend->src, color) | second_source_channels(blend->dest, color) |
                            second_source_channels(blend->src_alpha, alpha) |
                            second_source_channels(blend->dest_alpha, alpha);
    const uint32_t written = device->program->link.second_source_channels;
    if (!written)
        return FAIL_CALL(error, "a SRC1 blend factor needs SV_Target1, which the pixel shader does not write");
    return !(needed & ~written) ||
           FAIL_CALL(error, "a SRC1 blend factor needs SV_Target1.%c, which the pixel shader does not write",
                     "rgba"[__builtin_ctz(needed & ~written)]);
}

static bool check_target_blend(const scrim_device *device, uint32_t slot, const scrim_target_blend *blend,
                               scrim_error *error) {
    const format_info *format = format_describe(device->resolved.targets.color[slot].format);
    const bool writes_integers = device->program->link.integer_outputs >> slot & 1;
    /* A channel of 32 bits takes them as they are. */
    if (writes_integers != format_is_integer(format) && format->bits[0] != 32)
        return FAIL_CALL(error, "the pixel shader writes %s to SV_Target%u, and color[%u] has format %s",
                         writes_integers ? "integers" : "floats", slot, slot, format->name);
    if (blend->enable && format_is_integer(format))
        return FAIL_CALL(error, "targets[%u].enable is set, and color[%u] has format %s, which cannot blend",
                         device->state.blend.independent ? slot : 0, slot, format->name);
    return !is_dual_source(blend) || check_dual_source(device, blend, error);
}

static bool settle_blend(const scrim_device *device, backend_output *output, scrim_error *error) {
    static const scrim_target_blend REPLACE = {.src = SCRIM_BLEND_ONE,
                                               .dest = SCRIM_BLEND_ZERO,
                                               .op = SCRIM_BLEND_OP_ADD,
                                               .src_alpha = SCRIM_BLEND_ONE,
                                               .dest_alpha = SCRIM_BLEND_ZERO,
                                               .op_alpha = SCRIM_BLEND_OP_ADD};
    const scrim_blend_state *state = &device->state.blend;
    const linked_program *program = &device->program->link.program;
    for (uint32_t slot = 0; slot < SCRIM_MAX_TARGETS; slot++) {
        const scrim_target_blend *given = &state->targets[state->independent ? slot : 0];
        const bool written = device->resolved.targets.color[slot].texture && program->color_mask >> slot & 1;
        const uint32_t write_mask = written ? literal_mask(given->write_mask) : 0;
        scrim_target_blend *blend = &output->blend.targets[slot];
        *blend = write_mask && given->enable ? *given : REPLACE;
        blend->write_mask = write_mask;
        if (write_mask && !check_target_blend(device, slot, blend, error))
            return false;
    }
    output->blend.independent = true;
    output->blend.alpha_to_coverage = state->alpha_to_coverage && !program->writes_coverage &&
                                      program->color_mask & 1 && program->color_types[0] == SCRIM_SCALAR_FLOAT;
    output->dual_source = is_dual_source(&output->blend.targets[0]);
    return true;
}

bool resolve_output(scrim_device *device, scrim_error *error) {
    const scrim_state *state = &device->state;
    backend_output fresh;
    memset(&fresh, 0, sizeof fresh);
    fresh.rasterizer = state->rasterizer;
    fresh.depth_stencil = state->depth_stencil;
    fresh.sample_mask = state->sample_mask & ((1U << device->resolved.targets.samples) - 1);
    memcpy(fresh.blend_factor, state->blend_factor, sizeof fresh.blend_factor);
    settle_depth_stencil(device, &fresh.depth_stencil);
    if (!settle_blend(device, &fresh, error))
        return false;
    publish(device, &device->resolved.output, &fresh, sizeof fresh, CHANGED_OUTPUT);
    return true;
}
