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
    uint32_t *const coverage = batch->coverage;
    for (uint32_t lane = 0; lane < 4 * count; lane += LANES) {
        const vuint allowed = by_alpha    ? samples_for_alpha(v_load(alpha + lane), samples)
                              : by_shader ? spread_sample_bits(vu_load(mask + lane))
                                          : vu_splat(0x11111111);
        vint bits = (vint)(allowed * (vuint)v_pixel_bit()) & ~vi_load(discarded + lane);
        bits |= (vint)V_QUAD_SHUFFLE((vfloat)bits, 1, 0, 3, 2);
        bits |= (vint)V_QUAD_SHUFFLE((vfloat)bits, 2, 3, 0, 1);
        UNROLLED
        for (uint32_t quad = 0; quad < QUADS; quad++)
            coverage[lane / 4 + quad] &= (uint32_t)bits[4 * quad];
    }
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

/* One quad's depth plane, with x and y at the first pixel of a block. */
typedef struct quad_depth {
    vfloat x, y, z, z_dx, z_dy;
} quad_depth;

INLINE quad_depth quad_depth_of(const tile_triangle *triangle, uint32_t block_start) {
    const float *left = (const float *)&QUAD_PIXELS[block_start % TILE_QUADS_ACROSS].x;
    const float *top = (const float *)&QUAD_PIXELS[block_start / TILE_QUADS_ACROSS].y;
    return (quad_depth){v_splat_from(left) - v_splat_from(&triangle->x), v_splat_from(top) - v_splat_from(&triangle->y),
                        v_splat_from(&triangle->z), v_splat_from(&triangle->z_dx), v_splat_from(&triangle->z_dy)};
}

/* The depth of quad n of the batch, in the vector that starts `cell` cells into the block. */
INLINE vfloat fragment_depth(const depth_source *source, const quad_depth *plane, uint32_t n, uint32_t cell) {
    const vfloat x = v_load(source->positions->x_in_pixels + 4 * cell) + plane->x;
    const vfloat y = v_load(source->positions->y_in_pixels + 4 * cell) + plane->y;
    const vfloat depth = source->written ? v_repeat(source->written + 4 * n)
                                         : v_fma(plane->z_dx, x, v_depth_of_row(plane->z, plane->z_dy, y));
    return v_clamp_depth(depth, source->least, source->most);
}

typedef enum late_kind {
    LATE_FLOAT,   /* the triangle's own depth, tested and written as floats */
    LATE_GENERAL, /* any depth, stencil, and the trace */
} late_kind;

INLINE uint32_t test_cells(tile_scratch *tile, uint32_t n, uint32_t first_bit, vfloat depth, vint covered,
                           uint8_t *cells) {
    const quad_batch *batch = &tile->batch;
    const cpu_state *state = batch->viewport->state;
    const vint stored = vi_load(cells);
    const test_outcome outcome =
        state->output.depth_stencil.stencil_enable
            ? KERNEL(test_depth_and_stencil)(state, tile->front_facing[batch->triangles[n] - tile->triangles], depth,
                                             stored, covered)
            : v_test_depth(&state->depth, depth, stored, covered);
    vi_store(cells, outcome.stored);
    for (uint32_t lane = 0; batch->traced && lane < LANES; lane++)
        if (covered[lane])
            trace_tests(tile, first_bit + lane,
                        (trace_test){depth[lane], (uint32_t)stored[lane], (uint32_t)outcome.stored[lane],
                                     outcome.stencil_passed[lane], outcome.passed[lane]});
    return v_bits(outcome.passed);
}

/* One quad at a time, since the next may lie on the same pixels. */
INLINE void test_quads(tile_scratch *tile, const uint32_t samples, const late_kind kind) {
    const quad_batch batch = tile->batch;
    const range_test compare = batch.viewport->state->depth.compare;
    const uint32_t block_mask = block_quads(samples) - 1;
    uint8_t *const stored = tile->cells[DEPTH_SLOT];
    depth_source source = depth_source_of(tile);
    if (kind == LATE_FLOAT)
        source.written = NULL;
    for (uint32_t n = 0; n < batch.count; n++) {
        const uint32_t block_start = batch.quads[n] & ~block_mask, shift = 4 * samples * (batch.quads[n] & block_mask);
        const vuint coverage = vu_splat(batch.coverage[n] << shift);
        const quad_depth plane = quad_depth_of(batch.triangles[n], block_start);
        uint32_t passed = 0;
        _Pragma("GCC unroll 2") for (uint32_t cell = 0; cell < samples; cell += QUADS) {
            uint8_t *cells = stored + (size_t)(block_start * samples + cell) * CELL_BYTES;
            const vfloat depth = fragment_depth(&source, &plane, n, cell);
            const vint covered = v_sign_from_bits(coverage, 4 * cell);
            if (kind == LATE_GENERAL) {
                passed |= test_cells(tile, n, 4 * cell - shift, depth, covered < 0, cells) << 4 * cell;
                continue;
            }
            const vint old = vi_load(cells), won = covered & v_in_range(compare, (vint)depth, old);
            vi_store(cells, vi_select_by_sign(won, (vint)depth, old));
            passed |= v_bits(won) << 4 * cell;
        }
        batch.coverage[n] = passed >> shift;
    }
}

static void test_late(tile_scratch *tile) {
    const cpu_state *state = tile->batch.viewport->state;
    const bool plain = !tile->batch.traced && !state->output.depth_stencil.stencil_enable &&
                       !state->program->linked.writes_depth && state->depth.steps == 0 && state->depth.writes;
    if (plain && tile->samples == 1)
        test_quads(tile, 1, LATE_FLOAT);
    else if (plain && tile->samples == 4)
        test_quads(tile, 4, LATE_FLOAT);
    else
        test_quads(tile, tile->samples, LATE_GENERAL);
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

INLINE void keep_quads(tile_scratch *tile, const uint32_t samples, const uint32_t channels) {
    const quad_batch batch = tile->batch;
    const depth_source depths = depth_source_of(tile);
    const fragment_store store = tile->fragments;
    const uint32_t traced = batch.traced ? trace_index(tile) : NOT_TRACED;
    blend_source source;
    find_source(tile, 0, &source);
    fragment_cell *next = store.cells.items + store.cells.count;
    sort_item *item = store.submitted.items + store.submitted.count;
    for (uint32_t n = 0; n < batch.count; n++) {
        const uint32_t coverage = batch.coverage[n];
        if (!coverage)
            continue;
        kept_fragment *kept = (kept_fragment *)next;
        *kept = (kept_fragment){batch.viewport, coverage, batch.quads[n], traced};
        const quad_depth plane = quad_depth_of(batch.triangles[n], batch.quads[n]);
        for (uint32_t cell = 0; cell < samples; cell += QUADS)
            v_store(kept->cells + cell, fragment_depth(&depths, &plane, n, cell));
        *item++ = fragments_item(&store, kept, (uint32_t)__builtin_ctz(coverage), WHOLE_FRAGMENT);
        next = kept->cells + samples;
        _Pragma("GCC unroll 4") for (uint32_t channel = 0; channel < channels; channel++) *next++ =
            q_load(source.channels[channel] + 4 * n);
    }
    tile->fragments.cells.count = (size_t)(next - store.cells.items);
    tile->fragments.submitted.count = (size_t)(item - store.submitted.items);
}

static void keep_fragments(tile_scratch *tile) {
    const uint32_t channels = source_channels(tile->batch.viewport->state);
    if (!fragments_reserve(&tile->fragments, tile->batch.count, 1 + tile->samples + channels))
        pass_fail(tile->worker->pass, SCRIM_ERROR_OUT_OF_MEMORY);
    else if (tile->samples == 1 && channels == 4)
        keep_quads(tile, 1, 4);
    else
        keep_quads(tile, tile->samples, channels);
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

typedef struct source_rows {
    _Alignas(64) float channels[8][BATCH_LANES];
} source_rows;

/* Queues the items that can share a batch with the first, and returns how many. */
INLINE uint32_t gather_fragments(tile_scratch *tile, const sort_item *items, size_t left, uint32_t channels,
                                 source_rows *rows) {
    const fragment_store store = tile->fragments;
    const kept_fragment leader = *fragments_find(&store, *items);
    const uint32_t room = (uint32_t)MIN(left, leader.traced == NOT_TRACED ? BATCH_QUADS : 1), samples = tile->samples;
    uint32_t count = 0;
    for (; count < room; count++) {
        if (count + FRAGMENT_LOOK_AHEAD < left)
            __builtin_prefetch(fragments_find(&store, items[count + FRAGMENT_LOOK_AHEAD])->cells + samples + 3);
        const kept_fragment *kept = fragments_find(&store, items[count]);
        if (kept->viewport != leader.viewport || kept->traced != leader.traced)
            break;
        const uint32_t part = items[count].part;
        tile->queue.coverage[count] = part & WHOLE_FRAGMENT ? kept->coverage : 1U << part % WHOLE_FRAGMENT;
        tile->queue.quads[count] = kept->quad;
        UNROLLED
        for (uint32_t channel = 0; channel < channels; channel++)
            q_store(rows->channels[channel] + 4 * count, kept->cells[samples + channel]);
    }
    return count;
}

void KERNEL(merge_sorted)(tile_scratch *tile) {
    cpu_pass *pass = tile->worker->pass;
    fragment_store *store = &tile->fragments;
    if (!fragments_sort(store, tile->samples)) {
        pass_fail(pass, SCRIM_ERROR_OUT_OF_MEMORY);
        return;
    }
    source_rows rows = {0};
    quad_batch *batch = &tile->batch;
    for (size_t done = 0; done < store->order.count; done += batch->count) {
        const sort_item *items = store->order.items + done;
        const kept_fragment *leader = fragments_find(store, *items);
        const cpu_state *state = leader->viewport->state;
        const size_t left = store->order.count - done;
        batch_from_queue(tile, 0,
                         source_channels(state) == 4 ? gather_fragments(tile, items, left, 4, &rows)
                                                     : gather_fragments(tile, items, left, 8, &rows));
        batch->viewport = leader->viewport;
        batch->traced = leader->traced == NOT_TRACED ? NULL : &pass->trace->fragments.items[leader->traced];
        blend_source source;
        for (int channel = 0; channel < 8; channel++)
            source.channels[channel] = rows.channels[channel];
        write_target(tile, &state->targets[0], &source);
        if (batch->traced)
            trace_commit(tile, batch->coverage[0]);
    }
}
