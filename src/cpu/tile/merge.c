/* The output merger up to blending: coverage from the shader, the late tests, and the way round through sorting. */
#include "cpu/tile/kernels.h"
#include "cpu/tile/trace.h"

static const float *output_row(const tile_scratch *tile, uint32_t slot) {
    const cpu_shader *shader = tile->batch.viewport->state->program->shaders[SCRIM_STAGE_PIXEL];
    return worker_output(tile->worker, shader->outputs[slot], 0);
}

/* A bit for each sample, at every fourth place, from a pixel's SV_Coverage. */
INLINE vuint spread_sample_bits(vuint mask) {
    mask = (mask & 15) | (mask & 0xf0) << 12;
    mask = (mask | mask << 6) & 0x03030303;
    return (mask | mask << 3) & 0x11111111;
}

/* The first few samples, the same ones in every pixel. Rounding a little upward keeps cut-outs from thinning. */
INLINE vuint samples_for_alpha(vfloat alpha, uint32_t samples) {
    const vint count = v_to_int(v_saturate(alpha) * (float)samples + (samples > 1 ? 0.75f : 0.5f));
    return vu_splat(0x11111111) >> (vuint)(16 - 2 * count) >> (vuint)(16 - 2 * count);
}

static void trim_coverage(tile_scratch *tile) {
    const quad_batch *batch = &tile->batch;
    const cpu_state *state = batch->viewport->state;
    const linked_program *linked = &state->program->linked;
    const float *discarded = worker_output(tile->worker, state->program->shaders[SCRIM_STAGE_PIXEL]->discarded, 0);
    const float *alpha = output_row(tile, PIXEL_COLOR + 3), *mask = output_row(tile, PIXEL_COVERAGE);
    const bool by_alpha = state->output.blend.alpha_to_coverage && linked->color_mask & 1;
    const bool by_shader = linked->writes_coverage;
    const uint32_t samples = tile->samples, count = batch->count;
    _Alignas(64) uint32_t kept[BATCH_LANES];
    for (uint32_t lane = 0; lane < 4 * count; lane += LANES) {
        const vuint allowed = by_alpha    ? samples_for_alpha(v_load(alpha + lane), samples)
                              : by_shader ? spread_sample_bits(vu_load(mask + lane))
                                          : vu_splat(0x11111111);
        vint bits = (vint)(allowed * (vuint)v_pixel_bit()) & ~vi_load(discarded + lane);
        bits |= (vint)V_QUAD_SHUFFLE((vfloat)bits, 1, 0, 3, 2);
        vi_store(kept + lane, bits | (vint)V_QUAD_SHUFFLE((vfloat)bits, 2, 3, 0, 1));
    }
    uint32_t *coverage = batch->coverage;
    for (uint32_t n = 0; n < count; n++)
        coverage[n] &= kept[4 * n];
}

/* Where the batch's fragments get their depth. */
typedef struct depth_source {
    const float *written; /* by the shader, or NULL */
    const cell_positions *positions;
    vfloat least, most;
} depth_source;

INLINE depth_source depth_source_of(const tile_scratch *tile) {
    const cpu_viewport *viewport = tile->batch.viewport;
    return (depth_source){viewport->state->program->linked.writes_depth ? output_row(tile, PIXEL_DEPTH) : NULL,
                          &tile->worker->pass->sample_positions, v_splat(viewport->min_depth),
                          v_splat(viewport->max_depth)};
}

/* The depth of quad n of the batch, in the vector that starts `cell` cells into the block at `block_start`. */
INLINE vfloat fragment_depth(const depth_source *source, const tile_triangle *triangle, uint32_t n,
                             uint32_t block_start, uint32_t cell) {
    if (source->written)
        return v_clamp_depth(v_repeat(source->written + 4 * n), source->least, source->most);
    const vint quad = vi_splat((int32_t)block_start);
    const vfloat left = v_to_float((quad + quad) & (TILE_SIZE - 2)) - triangle->x;
    const vfloat top = v_to_float(quad >> (TILE_SHIFT - 2) & -2) - triangle->y;
    const vfloat x = v_load(source->positions->x_in_pixels + 4 * cell) + left;
    const vfloat y = v_load(source->positions->y_in_pixels + 4 * cell) + top;
    const vfloat depth =
        v_fma(v_splat(triangle->z_dx), x, v_depth_of_row(v_splat(triangle->z), v_splat(triangle->z_dy), y));
    return v_clamp_depth(depth, source->least, source->most);
}

/* One quad at a time, since the next may lie on the same pixels. */
INLINE void test_quads(tile_scratch *tile, const uint32_t samples, const bool general) {
    const quad_batch batch = tile->batch;
    const cpu_state *state = batch.viewport->state;
    const depth_test test = state->depth;
    const depth_source source = depth_source_of(tile);
    const uint32_t block_mask = block_quads(samples) - 1;
    uint8_t *const plane = tile->cells[DEPTH_SLOT];
    for (uint32_t n = 0; n < batch.count; n++) {
        const uint32_t block_start = batch.quads[n] & ~block_mask, shift = 4 * samples * (batch.quads[n] & block_mask);
        const uint32_t coverage = batch.coverage[n] << shift;
        const tile_triangle triangle = *batch.triangles[n];
        uint32_t passed = 0;
        _Pragma("GCC unroll 2") for (uint32_t cell = 0; cell < samples; cell += QUADS) {
            uint8_t *cells = plane + (size_t)(block_start * samples + cell) * CELL_BYTES;
            const vfloat depth = fragment_depth(&source, &triangle, n, block_start, cell);
            const vint stored = vi_load(cells), covered = v_from_bits(coverage >> 4 * cell);
            const test_outcome outcome =
                general && state->output.depth_stencil.stencil_enable
                    ? KERNEL(test_depth_and_stencil)(state, tile->front_facing[batch.triangles[n] - tile->triangles],
                                                     depth, stored, covered)
                    : v_test_depth(&test, depth, stored, covered);
            vi_store(cells, outcome.stored);
            passed |= v_bits(outcome.passed) << 4 * cell;
            for (uint32_t lane = 0; general && batch.traced && lane < LANES; lane++)
                if (covered[lane])
                    trace_tests(tile, 4 * cell + lane - shift,
                                (trace_test){depth[lane], (uint32_t)stored[lane], (uint32_t)outcome.stored[lane],
                                             outcome.stencil_passed[lane], outcome.passed[lane]});
        }
        batch.coverage[n] = passed >> shift;
    }
}

static void test_late(tile_scratch *tile) {
    const bool general = tile->batch.traced || tile->batch.viewport->state->output.depth_stencil.stencil_enable;
    if (!general && tile->samples == 1)
        test_quads(tile, 1, false);
    else if (!general && tile->samples == 4)
        test_quads(tile, 4, false);
    else
        test_quads(tile, tile->samples, true);
}

INLINE void find_source(const tile_scratch *tile, uint32_t slot, blend_source *source) {
    const cpu_register *outputs =
        tile->batch.viewport->state->program->shaders[SCRIM_STAGE_PIXEL]->outputs + PIXEL_COLOR;
    UNROLLED
    for (uint32_t channel = 0; channel < 4; channel++) {
        source->channels[channel] = worker_output(tile->worker, outputs[4 * slot + channel], 0);
        source->channels[4 + channel] = worker_output(tile->worker, outputs[4 + channel], 0);
    }
}

static uint32_t source_channels(const cpu_state *state) { return state->output.dual_source ? 8 : 4; }

static void keep_fragments(tile_scratch *tile) {
    const quad_batch *batch = &tile->batch;
    const uint32_t samples = tile->samples, channels = source_channels(batch->viewport->state);
    fragment_store *store = &tile->fragments;
    if (!fragments_reserve(store, batch->count, samples + channels + QUADS)) {
        pass_fail(tile->worker->pass, SCRIM_ERROR_OUT_OF_MEMORY);
        return;
    }
    const depth_source depths = depth_source_of(tile);
    blend_source source;
    find_source(tile, 0, &source);
    const uint32_t traced = batch->traced ? trace_index(tile) : NOT_TRACED;
    fragment_cell *cells = store->cells.items + store->cells.count;
    kept_fragment *kept = store->fragments.items + store->fragments.count;
    for (uint32_t n = 0; n < batch->count; n++) {
        if (!batch->coverage[n])
            continue;
        *kept++ = (kept_fragment){batch->viewport, (uint32_t)(cells - store->cells.items), batch->coverage[n],
                                  batch->quads[n], traced};
        for (uint32_t cell = 0; cell < samples; cell += QUADS)
            v_store(cells + cell, fragment_depth(&depths, batch->triangles[n], n, batch->quads[n], cell));
        cells += samples;
        for (uint32_t channel = 0; channel < channels; channel += 4)
            UNROLLED
        for (uint32_t i = channel; i < channel + 4; i++)
            *cells++ = q_load(source.channels[i] + 4 * n);
    }
    store->cells.count = (size_t)(cells - store->cells.items);
    store->fragments.count = (size_t)(kept - store->fragments.items);
}

static void write_target(tile_scratch *tile, const target_write *target, blend_source *source) {
    if (tile->batch.traced)
        trace_before_write(tile, target, source->channels);
    KERNEL(write_target)(tile, target, source);
    if (tile->batch.traced)
        trace_after_write(tile, target);
}

void KERNEL(merge_batch)(tile_scratch *tile) {
    quad_batch *batch = &tile->batch;
    const cpu_state *state = batch->viewport->state;
    const bool late = tile_test_time(tile, state) != TEST_EARLY,
               forced_early = state->program->linked.early_depth_stencil;
    if (late && forced_early)
        test_late(tile);
    if (state->trims_coverage)
        trim_coverage(tile);
    if (batch->traced)
        trace_shaded(tile);
    if (late && !forced_early)
        test_late(tile);

    const bool deferred = tile->worker->pass->sorted && state->target_count > 0;
    if (deferred)
        keep_fragments(tile);
    for (uint32_t i = 0; !deferred && i < state->target_count; i++) {
        blend_source source;
        find_source(tile, state->targets[i].slot, &source);
        write_target(tile, &state->targets[i], &source);
    }
    if (batch->traced)
        trace_commit(tile, deferred ? ~batch->coverage[0] : UINT32_MAX);
}

void KERNEL(merge_sorted)(tile_scratch *tile) {
    cpu_pass *pass = tile->worker->pass;
    fragment_store *store = &tile->fragments;
    if (!fragments_sort(store, tile->samples, pass->order)) {
        pass_fail(pass, SCRIM_ERROR_OUT_OF_MEMORY);
        return;
    }
    _Alignas(64) float rows[8][BATCH_LANES] = {0};
    quad_batch *batch = &tile->batch;
    for (const sort_item *item = store->order.items, *end = item + store->order.count; item < end;) {
        const kept_fragment *leader = fragments_item(store, *item);
        const cpu_state *state = leader->viewport->state;
        const uint32_t channels = source_channels(state), room = leader->traced == NOT_TRACED ? BATCH_QUADS : 1;
        uint32_t count = 0;
        for (; item < end && count < room; item++, count++) {
            const kept_fragment *kept = fragments_item(store, *item);
            if (kept->viewport != leader->viewport || kept->traced != leader->traced)
                break;
            tile->queue.coverage[count] = fragments_item_coverage(store, *item);
            tile->queue.quads[count] = kept->quad;
            const fragment_cell *colors = store->cells.items + kept->first_cell + tile->samples;
            for (uint32_t channel = 0; channel < channels; channel += 4)
                UNROLLED
            for (uint32_t i = channel; i < channel + 4; i++)
                q_store(rows[i] + 4 * count, colors[i]);
        }
        batch_from_queue(tile, 0, count);
        batch->viewport = leader->viewport;
        batch->traced = leader->traced == NOT_TRACED ? NULL : &pass->trace->fragments.items[leader->traced];
        write_target(tile, &state->targets[0],
                     &(blend_source){{rows[0], rows[1], rows[2], rows[3], rows[4], rows[5], rows[6], rows[7]}});
        if (batch->traced)
            trace_commit(tile, batch->coverage[0]);
    }
}
