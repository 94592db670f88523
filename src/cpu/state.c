/* Works out, once per change of state, what the kernels would otherwise decide for every triangle. */
#include <math.h>

#include "cpu/draw.h"

/* One less than a comparison's number has a bit for each outcome that passes. */
enum { PASS_LESS = 1, PASS_EQUAL = 2, PASS_GREATER = 4 };

static range_test range_for(scrim_comparison comparison) {
    const uint32_t passes = comparison - SCRIM_COMPARISON_NEVER, span = 1U << 30, sign = 1U << 31;
    if (comparison == SCRIM_COMPARISON_NOT_EQUAL)
        return (range_test){sign - 1, INT32_MAX};
    const uint32_t lowest = passes & PASS_LESS ? -span : passes & PASS_EQUAL ? 0 : 1;
    const uint32_t size =
        (passes & PASS_LESS ? span : 0) + !!(passes & PASS_EQUAL) + (passes & PASS_GREATER ? span : 0);
    return (range_test){sign - lowest, (int32_t)(sign + size)};
}

static bool face_writes(const scrim_stencil_face *face) {
    return face->fail_op != SCRIM_STENCIL_KEEP || face->depth_fail_op != SCRIM_STENCIL_KEEP ||
           face->pass_op != SCRIM_STENCIL_KEEP;
}

static bool writes_stencil(const scrim_depth_stencil_state *state) {
    return state->stencil_enable && state->stencil_write_mask &&
           (face_writes(&state->front) || face_writes(&state->back));
}

static depth_test derive_depth(const scrim_depth_stencil_state *state, scrim_format target) {
    const format_info *format = format_describe(target);
    const int32_t ones = format && format->type == CHANNEL_UNORM ? (1 << format->bits[0]) - 1 : 0;
    depth_test test = {
        .enabled = !state->depth_disable || state->stencil_enable,
        .steps = (float)ones,
        .value_mask = ones ? ones : INT32_MAX,
        .compare = range_for(state->depth_disable ? SCRIM_COMPARISON_ALWAYS : state->depth_func),
        .stencil_compare = {range_for(state->front.func), range_for(state->back.func)},
    };
    test.write_mask = state->depth_disable || state->depth_write_disable ? 0 : test.value_mask;
    test.writes = test.write_mask || writes_stencil(state);
    return test;
}

static test_time choose_test_time(const cpu_state *state, uint32_t samples) {
    const linked_program *linked = &state->program->linked;
    const scrim_depth_stencil_state *tests = &state->output.depth_stencil;
    if (!state->depth.enabled || linked->early_depth_stencil)
        return TEST_EARLY;
    const bool reads_coverage = linked->stages[SCRIM_STAGE_PIXEL].system_values & 1U << IR_SV_COVERAGE ||
                                (samples > 1 && state->program->uses_centroid);
    if (linked->writes_depth || reads_coverage)
        return TEST_LATE;
    if (!state->trims_coverage || !state->depth.writes)
        return TEST_EARLY;
    /* Rejection sees depth that pending quads have yet to write, which is safe if writes only make passing harder. */
    return writes_stencil(tests) || tests->depth_func == SCRIM_COMPARISON_NOT_EQUAL ? TEST_LATE : TEST_EARLY_AND_LATE;
}

static bool linear_alpha_factor(scrim_blend factor, float k[3]) {
    const bool inverse = factor == SCRIM_BLEND_INV_SRC_ALPHA || factor == SCRIM_BLEND_INV_SRC1_ALPHA;
    const float sign = inverse ? -1.0f : 1.0f;
    k[0] = inverse || factor == SCRIM_BLEND_ONE;
    k[1] = factor == SCRIM_BLEND_SRC_ALPHA || factor == SCRIM_BLEND_INV_SRC_ALPHA ? sign : 0;
    k[2] = factor == SCRIM_BLEND_SRC1_ALPHA || factor == SCRIM_BLEND_INV_SRC1_ALPHA ? sign : 0;
    return factor == SCRIM_BLEND_ZERO || k[0] != 0 || k[1] != 0 || k[2] != 0;
}

static write_kernel choose_kernel(target_write *target) {
    const scrim_target_blend *blend = target->blend;
    if (!blend->enable)
        return WRITE_UNBLENDED;
    if (!target->bytes || !target->whole || blend->op != SCRIM_BLEND_OP_ADD || blend->op_alpha != SCRIM_BLEND_OP_ADD ||
        !linear_alpha_factor(blend->src_alpha, target->alpha.source) ||
        !linear_alpha_factor(blend->dest_alpha, target->alpha.destination) || target->alpha.source[2] != 0 ||
        (target->alpha.destination[2] != 0 && blend->dest < SCRIM_BLEND_SRC1_COLOR))
        return WRITE_ANY_BLEND;
#define X(from, to)                                                          \
    if (blend->src == SCRIM_BLEND_##from && blend->dest == SCRIM_BLEND_##to) \
        return WRITE_##from##_##to;
    USUAL_BLENDS(X)
#undef X
    return WRITE_ANY_BLEND;
}

static float clamp_for(const format_info *format, float value) {
    const float low = format->type == CHANNEL_SNORM ? -1 : 0;
    return format->type == CHANNEL_FLOAT ? value : isnan(value) ? 0 : CLAMP(value, low, 1);
}

static target_write derive_target(const backend_output *output, uint32_t slot, scrim_format view) {
    const scrim_target_blend *blend = &output->blend.targets[slot];
    const format_info *format = format_describe(view);
    const uint32_t present = (1U << format->channels) - 1;
    target_write target = {
        .slot = slot,
        .format = format,
        .blend = blend,
        .words = divide_up(format->bytes, 4),
        .whole = (blend->write_mask & present) == present,
        .bytes = view == SCRIM_FORMAT_RGBA8_UNORM || view == SCRIM_FORMAT_BGRA8_UNORM,
        .swaps_red = view == SCRIM_FORMAT_BGRA8_UNORM,
    };
    target.kernel = choose_kernel(&target);
    for (uint32_t channel = 0; channel < 4; channel++)
        target.constant[target.swaps_red && channel % 2 == 0 ? 2 - channel : channel] =
            clamp_for(format, output->blend_factor[channel]);
    for (uint32_t channel = 0; channel < format->channels; channel++)
        if (blend->write_mask & 1U << channel)
            target.word_masks[format->shift[channel] / 32] |= UINT32_MAX >> (32 - format->bits[channel])
                                                                                << format->shift[channel] % 32;
    return target;
}

/* Returns whether a sample that is written keeps nothing of its colours. */
static bool derive_targets(cpu_state *state, const backend_targets *targets) {
    bool replaces = true;
    for (uint32_t slot = 0; slot < SCRIM_MAX_TARGETS; slot++) {
        const scrim_target_blend *blend = &state->output.blend.targets[slot];
        if (blend->write_mask) {
            const target_write target = derive_target(&state->output, slot, targets->color[slot].format);
            state->targets[state->target_count++] = target;
            replaces &= target.whole && !blend->enable;
        } else if (targets->color[slot].texture) {
            replaces = false;
        }
    }
    return replaces;
}

static int32_t winning_direction(const cpu_state *state) {
    const backend_output *output = &state->output;
    if (state->test_time != TEST_EARLY_AND_LATE || output->depth_stencil.stencil_enable ||
        output->rasterizer.depth_bias || state->program->linked.writes_viewport)
        return 0;
    const uint32_t passes = (output->depth_stencil.depth_func - SCRIM_COMPARISON_NEVER) & ~(uint32_t)PASS_EQUAL;
    return (passes == PASS_LESS) - (passes == PASS_GREATER);
}

static cpu_viewport derive_viewport(const cpu_state *state, const scrim_viewport *from, scrim_rect bounds) {
    const float half[2] = {from->width / 2, -from->height / 2};
    const float center[2] = {from->x + half[0], from->y - half[1]};
    cpu_viewport viewport = {
        .state = state,
        .scale = {half[0] * SUBPIXELS, half[1] * SUBPIXELS, from->max_depth - from->min_depth},
        .offset = {center[0] * SUBPIXELS, center[1] * SUBPIXELS, from->min_depth},
        .min_depth = MIN(from->min_depth, from->max_depth) + 0.0f, /* never -0, since depth compares by its bits */
        .max_depth = MAX(from->min_depth, from->max_depth) + 0.0f,
        .bounds = bounds,
    };
    for (int axis = 0; axis < 2 && half[axis] != 0; axis++) {
        const float low = (GUARD_LOW - center[axis]) / half[axis], high = (GUARD_HIGH - center[axis]) / half[axis];
        viewport.guard_low[axis] = MIN(low, high);
        viewport.guard_high[axis] = MAX(low, high);
    }
    return viewport;
}

void state_derive(cpu_state *state, const backend_state *from, bool tracing) {
    const cpu_program *program = (const cpu_program *)from->program;
    const linked_program *linked = &program->linked;
    *state = (cpu_state){
        .program = program,
        .output = from->output,
        .depth = derive_depth(&from->output.depth_stencil, from->targets.depth.format),
        .trims_coverage = linked->discards || linked->writes_coverage ||
                          (from->output.blend.alpha_to_coverage && linked->color_mask & 1),
        .needs_facing = tracing || from->output.depth_stencil.stencil_enable ||
                        linked->stages[SCRIM_STAGE_PIXEL].system_values & 1U << IR_SV_IS_FRONT_FACE,
        .finds_rectangles = program->last_stage == SCRIM_STAGE_GEOMETRY &&
                            linked->geometry.output == SCRIM_PRIMITIVE_TRIANGLE &&
                            program->slot_count == VERTEX_POSITION + 4 && !from->output.rasterizer.wireframe,
        .one_by_one = tracing || linked->writes_layer || linked->writes_viewport ||
                      linked->stages[SCRIM_STAGE_PIXEL].system_values & 1U << IR_SV_PRIMITIVE_ID,
        .viewport_count = from->viewports.count,
    };
    state->test_time = choose_test_time(state, from->targets.samples);
    const bool replaces = derive_targets(state, &from->targets);
    state->overwrites = replaces && !state->trims_coverage && state->test_time == TEST_EARLY;
    state->nearer_wins = replaces ? winning_direction(state) : 0;
    state->shades = state->target_count > 0 || (state->test_time != TEST_EARLY && state->depth.writes);
    for (uint32_t cell = 0; cell < MAX_SAMPLES; cell++)
        state->sample_cells |= from->output.sample_mask >> cell % from->targets.samples & 1 ? 15U << 4 * cell : 0;
    for (uint32_t i = 0; i < state->viewport_count; i++)
        state->viewports[i] = derive_viewport(state, &from->viewports.viewports[i], from->viewports.bounds[i]);
}

float state_depth_bias(const cpu_state *state, float slope, float largest_depth) {
    const scrim_rasterizer_state *rasterizer = &state->output.rasterizer;
    const float power_of_two = bits_float(float_bits(largest_depth) & 0x7f800000);
    const float step = state->depth.steps > 0 ? 1 / state->depth.steps : power_of_two * 0x1p-23f;
    const float bias = (float)rasterizer->depth_bias * step + rasterizer->slope_scaled_depth_bias * slope;
    const float clamp = rasterizer->depth_bias_clamp;
    return clamp > 0 ? MIN(bias, clamp) : clamp < 0 ? MAX(bias, clamp) : bias;
}
