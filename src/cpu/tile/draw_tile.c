/* The order of work within a tile: bins to triangles, triangles to quads, quads to batches. */
#include "cpu/tile/kernels.h"
#include "cpu/tile/trace.h"

enum {
    READ_AHEAD = 64,       /* triangles whose vertices are on their way to the cache while others are drawn */
    SHORT_QUAD_LIST = 512, /* when nothing will be dropped, a list that stays in L1 is better than a long one */
};

static void shade_batch(tile_scratch *tile, const void *uniforms) {
    quad_batch *batch = &tile->batch;
    const linked_program *linked = &batch->viewport->state->program->linked;
    batch_pad(batch);
    if (!linked->per_sample || tile->samples == 1) {
        batch->sample = 0;
        if (KERNEL(shade_pixels)(tile, uniforms))
            KERNEL(merge_batch)(tile);
        return;
    }
    uint32_t coverage[BATCH_QUADS];
    memcpy(coverage, batch->coverage, sizeof coverage);
    for (batch->sample = 0; batch->sample < tile->samples; batch->sample++) {
        uint32_t any = 0;
        for (uint32_t i = 0; i < batch->count; i++)
            any |= batch->coverage[i] = coverage[i] & 15U << 4 * batch->sample;
        if (any && KERNEL(shade_pixels)(tile, uniforms))
            KERNEL(merge_batch)(tile);
    }
}

static void shade_quads(tile_scratch *tile, const listed_quad *next, const listed_quad *end, const void *uniforms) {
    quad_batch *batch = &tile->batch;
    while (next < end) {
        uint32_t count = 0;
        for (; next < end && count < BATCH_QUADS; next++) {
            batch->coverage[count] = next->coverage;
            batch->quads[count] = next->quad;
            batch->triangles[count] = &tile->triangles[next->triangle];
            count += next->coverage != 0;
        }
        batch->count = count;
        if (count > 0)
            shade_batch(tile, uniforms);
    }
}

static void shade_span(tile_scratch *tile, const quad_span *span) {
    const listed_quad *next = tile->quads + span->first, *end = tile->quads + span[1].first;
    tile->batch.viewport = span->group->viewport;
    /* The traced quad gets batches to itself. */
    for (const listed_quad *at = next; tile->traced_quad != NO_QUAD && at < end; at++)
        if (at->quad == tile->traced_quad) {
            shade_quads(tile, next, at, span->group->uniforms);
            shade_quads(tile, at, at + 1, span->group->uniforms);
            next = at + 1;
        }
    shade_quads(tile, next, end, span->group->uniforms);
}

void KERNEL(drain_quads)(tile_scratch *tile) {
    if (tile->quad_count > 0) {
        tile->spans[tile->span_count].first = tile->quad_count;
        tile_drop_hidden_quads(tile);
        for (uint32_t i = 0; i < tile->span_count && !tile->fragments.overflowed; i++)
            shade_span(tile, &tile->spans[i]);
    }
    tile->quad_count = tile->span_count = 0;
}

void KERNEL(open_span)(tile_scratch *tile, const vertex_group *group) {
    const cpu_state *state = group->viewport->state;
    if (tile->span_count > 0) {
        const vertex_group *last = tile->spans[tile->span_count - 1].group;
        if (last->viewport == group->viewport &&
            (last->uniforms == group->uniforms ||
             last->draw->bindings[SCRIM_STAGE_PIXEL] == group->draw->bindings[SCRIM_STAGE_PIXEL]))
            return;
        /* Listed quads that are tested late have yet to write depth, which another state's early test must see. */
        const cpu_state *before = last->viewport->state;
        const bool late = tile_test_time(tile, before) != TEST_EARLY || tile_test_time(tile, state) != TEST_EARLY;
        if (tile->span_count == TILE_SPANS || (late && before != state))
            KERNEL(drain_quads)(tile);
    }
    tile->spans[tile->span_count++] = (quad_span){group, tile->quad_count};
    tile->quad_limit = state->overwrites ? TILE_QUAD_LIST : MIN(tile->quad_count + SHORT_QUAD_LIST, TILE_QUAD_LIST);
}

static uint32_t read_triangles(tile_scratch *tile, bin_reader *reader) {
    bin_entry entries[READ_AHEAD];
    const uint32_t count = bins_read(reader, entries, READ_AHEAD);
    for (uint32_t i = 0; i < count; i++) {
        tile_triangle *triangle = &tile->triangles[tile->triangle_count + i];
        const vertex_group *group = triangle->group = entries[i].group;
        const size_t stride = group->stride;
        UNROLLED
        for (int corner = 0; corner < 3; corner++) {
            const uint8_t *vertex = group->vertices + entries[i].corners[corner] * stride;
            triangle->corners[corner] = (const screen_vertex *)vertex;
            __builtin_prefetch(vertex);
            __builtin_prefetch(vertex + stride - 1);
        }
    }
    tile->triangle_count += count;
    return count;
}

static void rasterize_range(tile_scratch *tile, uint32_t first, uint32_t end) {
    while (first < end) {
        const cpu_viewport *viewport = tile->triangles[first].group->viewport;
        uint32_t count = 1;
        while (count < LANES && first + count < end && tile->triangles[first + count].group->viewport == viewport)
            count++;
        KERNEL(rasterize)(tile, first, count);
        first += count;
    }
}

static void draw_bins(tile_scratch *tile, bin_reader *reader) {
    tile->quad_count = tile->span_count = 0;
    while (reader->source_count > 0 && !tile->fragments.overflowed) {
        tile->triangle_count = 0;
        read_triangles(tile, reader);
        for (uint32_t done = 0; done < tile->triangle_count;) {
            const uint32_t ready = tile->triangle_count;
            if (ready + READ_AHEAD <= TILE_TRIANGLES)
                read_triangles(tile, reader);
            rasterize_range(tile, done, ready);
            done = ready;
        }
        KERNEL(drain_quads)(tile);
    }
}

/* Sorted draws change nothing until they are merged, so a window with too many fragments can start again in halves. */
static void draw_sorted(tile_scratch *tile, uint32_t index, scrim_rect window) {
    cpu_pass *pass = tile->worker->pass;
    const int32_t width = window.right - window.left, height = window.bottom - window.top;
    cpu_trace *trace = tile->traced_quad != NO_QUAD ? pass->trace : NULL;
    const size_t traced_events = trace ? trace->events.count : 0;
    bin_reader reader = {tile->sources};
    bins_open(&reader, pass, index);
    tile->window = window;
    fragments_begin(&tile->fragments, height > 2 ? pass->sorted_budget / 2 / pass->worker_count : SIZE_MAX);
    draw_bins(tile, &reader);
    if (!tile->fragments.overflowed) {
        KERNEL(merge_sorted)(tile);
        return;
    }
    tile->fragments.overflowed = false;
    if (trace)
        trace->events.count = traced_events;
    scrim_rect first = window, second = window;
    if (width == height)
        first.right = second.left = window.left + width / 2;
    else
        first.bottom = second.top = window.top + height / 2;
    draw_sorted(tile, index, first);
    draw_sorted(tile, index, second);
}

void KERNEL(draw_tile)(cpu_worker *worker, uint32_t index) {
    tile_scratch *tile = worker->tile;
    bin_reader reader = {tile->sources};
    bins_open(&reader, worker->pass, index);
    if (reader.source_count == 0)
        return;
    tile_begin(worker, index);
    if (worker->pass->sorted)
        draw_sorted(tile, index, tile->window);
    else
        draw_bins(tile, &reader);
}
