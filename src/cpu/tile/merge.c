/* The output merger up to blending: coverage from the shader, the late tests, and the way round through sorting. */
#include "cpu/tile/kernels.h"
#include "cpu/tile/trace.h"

static const float *output_row(const tile_scratch *tile, uint32_t slot) {
    const cpu_shader *shader = tile->batch.viewport->state->program->shaders[SCRIM_STAGE_PIXEL];
    return worker_output(tile->worker, shader->outputs[slot], 0);
}

/* Alpha-to-coverage keeps the nearest whole count of samples, the same ones in every pixel. */
static void trim_coverage(tile_scratch *tile) {
    quad_batch *batch = &tile->batch;
    const cpu_state *state = batch->viewport->state;
    const linked_program *linked = &state->program->linked;
    const float *discarded = worker_output(tile->worker, state->program->shaders[SCRIM_STAGE_PIXEL]->discarded, 0);
    const float *alpha = output_row(tile, PIXEL_COLOR + 3), *mask = output_row(tile, PIXEL_COVERAGE);
    const bool by_alpha = state->output.blend.alpha_to_coverage && linked->color_mask & 1;
    const uint32_t samples = tile->samples;
    for (uint32_t first = 0; first < batch->count; first += QUADS) {
        const vint alive = ~vi_load(discarded + 4 * first);
        const vfloat steps = v_load(alpha + 4 * first) * (float)samples - 0.5f;
        uint32_t kept[QUADS] = {0};
        for (uint32_t sample = 0; sample < samples; sample++) {
            const vint allowed = by_alpha                  ? steps >= (float)sample
                                 : linked->writes_coverage ? (vint)(vu_load(mask + 4 * first) << (31 - sample))
                                                           : alive;
            const uint32_t bits = v_bits(alive & allowed);
            UNROLLED
            for (int quad = 0; quad < QUADS; quad++)
                kept[quad] |= (bits >> 4 * quad & 15) << 4 * sample;
        }
        UNROLLED
        for (int quad = 0; quad < QUADS; quad++)
            batch->coverage[first + quad] &= kept[quad];
    }
}

/* The depth of one quad of the batch, in a vector of cells that starts `cell` cells into the quad's block. */
INLINE vfloat fragment_depth(const tile_scratch *tile, uint32_t n, const float *written, uint32_t block_start,
                             uint32_t cell) {
    const quad_batch *batch = &tile->batch;
    const tile_triangle *triangle = batch->triangles[n];
    const cell_positions *positions = &tile->worker->pass->sample_positions;
    vfloat depth;
    if (written) {
        depth = v_repeat(written + 4 * n);
    } else {
        const float left = (float)(block_start % TILE_QUADS_ACROSS * 2) - triangle->x;
        const float top = (float)(block_start >> (TILE_SHIFT - 1) << 1) - triangle->y;
        const vfloat x = v_to_float(vi_load(positions->x + 4 * cell)) * (1 / 16.0f) + left;
        const vfloat y = v_to_float(vi_load(positions->y + 4 * cell)) * (1 / 16.0f) + top;
        depth = v_fma(v_splat(triangle->z_dx), x, v_depth_of_row(v_splat(triangle->z), v_splat(triangle->z_dy), y));
    }
    return v_clamp_depth(depth, v_splat(batch->viewport->min_depth), v_splat(batch->viewport->max_depth));
}

static const float *written_depth(const tile_scratch *tile) {
    return tile->batch.viewport->state->program->linked.writes_depth ? output_row(tile, PIXEL_DEPTH) : NULL;
}

/* One quad at a time, since the next may lie on the same pixels. */
INLINE void test_quads(tile_scratch *tile, const bool general) {
    quad_batch *batch = &tile->batch;
    const cpu_state *state = batch->viewport->state;
    const depth_test test = state->depth;
    const float *written = written_depth(tile);
    const uint32_t samples = tile->samples, block_mask = MAX(QUADS / samples, 1) - 1;
    for (uint32_t n = 0; n < batch->count; n++) {
        if (!batch->coverage[n])
            continue;
        const uint32_t block_start = batch->quads[n] & ~block_mask,
                       shift = 4 * samples * (batch->quads[n] & block_mask);
        const uint32_t coverage = batch->coverage[n] << shift;
        uint32_t passed = 0;
        for (uint32_t cell = 0; cell < samples; cell += QUADS) {
            uint8_t *cells = tile_cell(tile, DEPTH_SLOT, block_start, cell);
            const vfloat depth = fragment_depth(tile, n, written, block_start, cell);
            const vint stored = vi_load(cells), covered = v_from_bits(coverage >> 4 * cell);
            const test_outcome outcome =
                general && state->output.depth_stencil.stencil_enable
                    ? KERNEL(test_depth_and_stencil)(state, tile->front_facing[batch->triangles[n] - tile->triangles],
                                                     depth, stored, covered)
                    : v_test_depth(&test, depth, stored, covered);
            vi_store(cells, outcome.stored);
            passed |= v_bits(outcome.passed) << 4 * cell;
            for (uint32_t lane = 0; general && batch->traced && lane < LANES; lane++)
                if (covered[lane])
                    trace_tests(tile, 4 * cell + lane - shift,
                                (trace_test){depth[lane], (uint32_t)stored[lane], (uint32_t)outcome.stored[lane],
                                             outcome.stencil_passed[lane], outcome.passed[lane]});
        }
        batch->coverage[n] = passed >> shift;
    }
}

static void test_late(tile_scratch *tile) {
    if (tile->batch.traced || tile->batch.viewport->state->output.depth_stencil.stencil_enable)
        test_quads(tile, true);
    else
        test_quads(tile, false);
}

static blend_source source_of(const tile_scratch *tile, uint32_t slot) {
    blend_source source;
    for (uint32_t channel = 0; channel < 4; channel++) {
        source.channels[channel] = output_row(tile, PIXEL_COLOR + 4 * slot + channel);
        source.channels[4 + channel] = output_row(tile, PIXEL_COLOR + 4 + channel);
    }
    return source;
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
    const float *written = written_depth(tile);
    const blend_source source = source_of(tile, 0);
    const uint32_t traced = batch->traced ? trace_index(tile) : NOT_TRACED;
    fragment_cell *cells = store->cells.items + store->cells.count;
    kept_fragment *kept = store->fragments.items + store->fragments.count;
    for (uint32_t n = 0; n < batch->count; n++) {
        if (!batch->coverage[n])
            continue;
        *kept++ = (kept_fragment){batch->viewport, (uint32_t)(cells - store->cells.items), batch->coverage[n],
                                  batch->quads[n], traced};
        for (uint32_t cell = 0; cell < samples; cell += QUADS)
            v_store(cells + cell, fragment_depth(tile, n, written, batch->quads[n], cell));
        cells += samples;
        for (uint32_t channel = 0; channel < channels; channel += 4)
            UNROLLED
        for (uint32_t i = channel; i < channel + 4; i++)
            *cells++ = q_load(source.channels[i] + 4 * n);
    }
    store->cells.count = (size_t)(cells - store->cells.items);
    store->fragments.count = (size_t)(kept - store->fragments.items);
}

static void write_target(tile_scratch *tile, const target_write *target, blend_source source) {
    if (tile->batch.traced)
        trace_before_write(tile, target, source.channels);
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
    for (uint32_t i = 0; !deferred && i < state->target_count; i++)
        write_target(tile, &state->targets[i], source_of(tile, state->targets[i].slot));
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
    const blend_source source = {{rows[0], rows[1], rows[2], rows[3], rows[4], rows[5], rows[6], rows[7]}};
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
            batch->coverage[count] = fragments_item_coverage(store, *item);
            batch->quads[count] = kept->quad;
            const fragment_cell *colors = store->cells.items + kept->first_cell + tile->samples;
            for (uint32_t channel = 0; channel < channels; channel += 4)
                UNROLLED
            for (uint32_t i = channel; i < channel + 4; i++)
                q_store(rows[i] + 4 * count, colors[i]);
        }
        batch->count = count;
        batch->viewport = leader->viewport;
        batch->traced = leader->traced == NOT_TRACED ? NULL : &pass->trace->fragments.items[leader->traced];
        batch_pad(batch);
        write_target(tile, &state->targets[0], source);
        if (batch->traced)
            trace_commit(tile, batch->coverage[0]);
    }
}
