#include "cpu/tile/trace.h"

#include "base/pixels.h"

static cpu_trace *trace_of(const tile_scratch *tile) { return tile->worker->pass->trace; }

static uint32_t pixel_of(const tile_scratch *tile) { return trace_of(tile)->y % 2 * 2 + trace_of(tile)->x % 2; }

/* From a quad's coverage to the traced pixel's, with a bit for each sample. */
static uint32_t pixel_coverage(const tile_scratch *tile, uint32_t coverage) {
    uint32_t mask = 0;
    for (uint32_t sample = 0; sample < tile->samples; sample++)
        mask |= (coverage >> (4 * sample + pixel_of(tile)) & 1) << sample;
    return mask;
}

#define FOR_EACH_SAMPLE(sample, mask)                                                                 \
    for (uint32_t rest_ = (mask), sample; rest_ && ((sample) = (uint32_t)__builtin_ctz(rest_), true); \
         rest_ &= rest_ - 1)

bool trace_begin_batch(tile_scratch *tile) {
    cpu_trace *trace = trace_of(tile);
    quad_batch *batch = &tile->batch;
    const uint32_t rasterized = batch->quads[0] == tile->traced_quad ? pixel_coverage(tile, batch->coverage[0]) : 0;
    batch->coverage[0] &= batch->viewport->state->sample_cells;
    if (!rasterized)
        return true;
    if (trace->fragments.count >= NOT_TRACED || !ARRAY_RESERVE(trace->fragments, trace->fragments.count + 1)) {
        pass_fail(tile->worker->pass, SCRIM_ERROR_OUT_OF_MEMORY);
        return false;
    }
    const vertex_group *group = batch->triangles[0]->group;
    batch->traced = &trace->fragments.items[trace->fragments.count++];
    batch->traced->pending = rasterized;
    FOR_EACH_SAMPLE(sample, rasterized)
    batch->traced->samples[sample] = (scrim_trace_event){
        .draw = group->draw->number,
        .tag = group->draw->desc.tag,
        .primitive = group->primitive,
        .front_face = tile->front_facing[batch->triangles[0] - tile->triangles],
        .sample = sample,
        .raster_coverage = rasterized,
    };
    return true;
}

uint32_t trace_index(const tile_scratch *tile) {
    return (uint32_t)(tile->batch.traced - trace_of(tile)->fragments.items);
}

static float as_number(scrim_scalar_type type, float value) {
    const uint32_t bits = float_bits(value);
    return type == SCRIM_SCALAR_FLOAT ? value : type == SCRIM_SCALAR_INT ? (float)(int32_t)bits : (float)bits;
}

void trace_shaded(tile_scratch *tile) {
    const quad_batch *batch = &tile->batch;
    const cpu_program *program = batch->viewport->state->program;
    const cpu_shader *shader = program->shaders[SCRIM_STAGE_PIXEL];
    const uint32_t pixel = pixel_of(tile), left = pixel_coverage(tile, batch->coverage[0]);
    const bool discarded = shader && float_bits(worker_output(tile->worker, shader->discarded, 0)[pixel]);
    FOR_EACH_SAMPLE(sample, batch->traced->pending) {
        scrim_trace_event *event = &batch->traced->samples[sample];
        event->final_coverage = left;
        event->output_mask = program->linked.color_mask;
        for (uint32_t slot = 0; shader && slot < PIXEL_DEPTH; slot++)
            event->outputs[slot / 4][slot % 4] = as_number(
                program->linked.color_types[slot / 4], worker_output(tile->worker, shader->outputs[slot], 0)[pixel]);
        if (event->verdict == SCRIM_VERDICT_WRITTEN && !(left >> sample & 1))
            event->verdict = discarded ? SCRIM_VERDICT_DISCARDED : SCRIM_VERDICT_MASKED;
    }
}

void trace_tests(tile_scratch *tile, uint32_t bit, trace_test test) {
    if (bit % 4 != pixel_of(tile))
        return;
    const cpu_state *state = tile->batch.viewport->state;
    const uint32_t stored = test.stored_before & (uint32_t)state->depth.value_mask;
    scrim_trace_event *event = &tile->batch.traced->samples[bit / 4];
    event->depth_tested = !state->output.depth_stencil.depth_disable && test.stencil_passed;
    event->stencil_tested = state->output.depth_stencil.stencil_enable;
    event->depth = test.depth;
    event->stored_depth = state->depth.steps > 0 ? (float)stored / state->depth.steps : bits_float(stored);
    if (event->stencil_tested) {
        event->stencil_before = (uint8_t)(test.stored_before >> 24);
        event->stencil_after = (uint8_t)(test.stored_after >> 24);
    }
    if (!test.passed)
        event->verdict = test.stencil_passed ? SCRIM_VERDICT_DEPTH_FAILED : SCRIM_VERDICT_STENCIL_FAILED;
}

static void read_target(const tile_scratch *tile, const target_write *target, uint32_t sample, float (*color)[4]) {
    const uint8_t *first = tile_cell(tile, target->slot, tile->traced_quad, sample) + 4 * pixel_of(tile);
    uint32_t words[4];
    for (uint32_t word = 0; word < target->words; word++)
        memcpy(&words[word], first + word * surface_plane_bytes(tile->samples), sizeof *words);
    pixels_decode(target->format, color, words, 1);
}

void trace_before_write(tile_scratch *tile, const target_write *target, const float *const source[4]) {
    const scrim_scalar_type type = tile->batch.viewport->state->program->linked.color_types[target->slot];
    FOR_EACH_SAMPLE(sample, pixel_coverage(tile, tile->batch.coverage[0])) {
        scrim_trace_blend *blend = &tile->batch.traced->samples[sample].blends[target->slot];
        *blend = (scrim_trace_blend){.written = true, .state = *target->blend, .source_factor = {1, 1, 1, 1}};
        for (int channel = 0; channel < 4; channel++)
            blend->source[channel] = blend->source_term[channel] = as_number(type, source[channel][pixel_of(tile)]);
        read_target(tile, target, sample, &blend->destination);
    }
}

void trace_blend(tile_scratch *tile, const target_write *target, uint32_t bit, int channel, trace_factors factors) {
    if (bit % 4 != pixel_of(tile) || !(tile->batch.coverage[0] >> bit & 1))
        return;
    scrim_trace_blend *blend = &tile->batch.traced->samples[bit / 4].blends[target->slot];
    if ((channel < 3 ? target->blend->op : target->blend->op_alpha) >= SCRIM_BLEND_OP_MIN)
        factors.source_factor = factors.destination_factor = 1;
    if (target->swaps_red && channel % 2 == 0)
        channel = 2 - channel;
    blend->source[channel] = factors.source;
    blend->source_factor[channel] = factors.source_factor;
    blend->source_term[channel] = factors.source * factors.source_factor;
    blend->destination_factor[channel] = factors.destination_factor;
    blend->destination_term[channel] = blend->destination[channel] * factors.destination_factor;
}

void trace_after_write(tile_scratch *tile, const target_write *target) {
    FOR_EACH_SAMPLE(sample, pixel_coverage(tile, tile->batch.coverage[0]))
    read_target(tile, target, sample, &tile->batch.traced->samples[sample].blends[target->slot].result);
}

void trace_commit(tile_scratch *tile, uint32_t coverage) {
    traced_fragment *fragment = tile->batch.traced;
    const uint32_t samples = fragment->pending & pixel_coverage(tile, coverage);
    fragment->pending &= ~samples;
    FOR_EACH_SAMPLE(sample, samples)
    if (!ARRAY_PUSH(trace_of(tile)->events, fragment->samples[sample]))
        pass_fail(tile->worker->pass, SCRIM_ERROR_OUT_OF_MEMORY);
}
