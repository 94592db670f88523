/* The order of work within a tile: bins to triangles, triangles to quads, quads to batches. */
#include "cpu/tile/kernels.h"
#include "cpu/tile/trace.h"

enum {
    READ_AHEAD = 64,        /* triangles whose vertices are on their way to the cache while others are drawn */
    SHORT_BLOCK_LIST = 384, /* when nothing will be dropped, a list that stays in L1 is better than a long one */
};

static void shade_each_sample(tile_scratch *tile, const void *uniforms) {
    quad_batch *batch = &tile->batch;
    uint32_t coverage[BATCH_QUADS + VECTOR_SLACK] = {0};
    batch->coverage = coverage;
    for (batch->sample = 0; batch->sample < tile->samples; batch->sample++) {
        uint32_t any = 0;
        for (uint32_t i = 0; i < batch->count; i++)
            any |= coverage[i] = batch->pixel_coverage[i] & 15U << 4 * batch->sample;
        if (any && KERNEL(shade_pixels)(tile, uniforms))
            KERNEL(merge_batch)(tile);
    }
    batch->coverage = NULL;
}

static void shade_batch(tile_scratch *tile, uint32_t first, uint32_t count, const void *uniforms) {
    batch_from_queue(tile, first, count);
    if (tile->batch.viewport->state->program->linked.per_sample)
        shade_each_sample(tile, uniforms);
    else if (KERNEL(shade_pixels)(tile, uniforms))
        KERNEL(merge_batch)(tile);
}

/* Appends the blocks' quads that cover anything, and returns the queue's new length. */
INLINE uint32_t enqueue(tile_scratch *tile, uint32_t length, const listed_block *blocks, size_t count,
                        const uint32_t quads) {
    const uint8_t *const cells = tile->cells[tile->batch.viewport->state->targets[0].slot];
    const size_t quad_bytes = quads > 1 ? QUADS / quads * CELL_BYTES : tile->samples * CELL_BYTES;
    quad_queue *queue = &tile->queue;
    size_t end = length;
    for (size_t i = 0; i < count; i++) {
        const listed_block block = blocks[i];
        const tile_triangle *triangle = &tile->triangles[listed_triangle(block)];
        __builtin_prefetch((const void *)((uintptr_t)cells + listed_quad(block) * quad_bytes));
        UNROLLED
        for (uint32_t quad = 0; quad < quads; quad++) {
            const uint32_t bits = LANES / quads;
            const uint32_t coverage =
                quads == 1 ? (uint32_t)block : (uint32_t)block >> bits * quad & ((1U << bits) - 1);
            queue->coverage[end] = coverage;
            queue->quads[end] = listed_quad(block) + quad;
            queue->triangles[end] = triangle;
            end += coverage != 0;
        }
    }
    return (uint32_t)end;
}

/* In the traced tile, each quad is a batch of its own. */
static void shade_quads_singly(tile_scratch *tile, uint32_t length, const void *uniforms) {
    const quad_queue all = tile->queue;
    for (uint32_t i = 0; i < length; i++) {
        tile->queue.coverage[0] = all.coverage[i];
        tile->queue.quads[0] = all.quads[i];
        tile->queue.triangles[0] = all.triangles[i];
        shade_batch(tile, 0, 1, uniforms);
    }
}

/* Shades the queue's whole batches, and returns how many quads that leaves, now at its start. */
static uint32_t shade_whole_batches(tile_scratch *tile, uint32_t length, const void *uniforms) {
    quad_queue *queue = &tile->queue;
    uint32_t done = 0;
    for (; length - done >= BATCH_QUADS; done += BATCH_QUADS)
        shade_batch(tile, done, BATCH_QUADS, uniforms);
    if (done > 0 && done < length) {
        memcpy(queue->coverage, queue->coverage + done, BATCH_QUADS * sizeof *queue->coverage);
        memcpy(queue->quads, queue->quads + done, BATCH_QUADS * sizeof *queue->quads);
        memcpy(queue->triangles, queue->triangles + done, BATCH_QUADS * sizeof *queue->triangles);
    }
    return length - done;
}

static void shade_span(tile_scratch *tile, const block_span *span) {
    const listed_block *next = tile->blocks + span->first, *end = tile->blocks + span[1].first;
    const uint32_t quads = block_quads(tile->samples);
    const void *uniforms = span->group->uniforms;
    tile->batch.viewport = span->group->viewport;
    uint32_t length = 0;
    while (next < end) {
        const size_t count = MIN((size_t)(end - next), (QUEUED_QUADS - 1 - length) >> quads / 2);
        length = quads == 1   ? enqueue(tile, length, next, count, 1)
                 : quads == 2 ? enqueue(tile, length, next, count, 2)
                              : enqueue(tile, length, next, count, QUADS);
        next += count;
        if (tile->traced_quad != NO_QUAD)
            shade_quads_singly(tile, length, uniforms);
        length = tile->traced_quad != NO_QUAD ? 0 : shade_whole_batches(tile, length, uniforms);
    }
    if (length > 0)
        shade_batch(tile, 0, length, uniforms);
}

static void empty_list(tile_scratch *tile) { tile->block_count = tile->span_count = tile->block_limit = 0; }

static void drain_list(tile_scratch *tile) {
    if (tile->block_count > 0) {
        tile->spans[tile->span_count].first = tile->block_count;
        tile_drop_hidden(tile);
        for (uint32_t i = 0; i < tile->span_count && !tile->fragments.overflowed; i++)
            shade_span(tile, &tile->spans[i]);
    }
    empty_list(tile);
}

void KERNEL(open_span)(tile_scratch *tile, const vertex_group *group) {
    const cpu_state *state = group->viewport->state;
    if (tile->block_count >= tile->block_limit)
        drain_list(tile);
    if (tile->span_count > 0) {
        if (tile->span_viewport == group->viewport &&
            tile->span_draw->bindings[SCRIM_STAGE_PIXEL] == group->draw->bindings[SCRIM_STAGE_PIXEL]) {
            tile->span_draw = group->draw;
            return;
        }
        /* Listed blocks that are tested late have yet to write depth, which another state's early test must see. */
        const cpu_state *before = tile->span_viewport->state;
        const bool late = tile_test_time(tile, before) != TEST_EARLY || tile_test_time(tile, state) != TEST_EARLY;
        if (tile->span_count == TILE_SPANS || (late && before != state))
            drain_list(tile);
    }
    tile->spans[tile->span_count++] = (block_span){group, tile->block_count};
    tile->span_draw = group->draw;
    tile->span_viewport = group->viewport;
    tile->block_limit =
        state->overwrites ? TILE_BLOCK_LIST : MIN(tile->block_count + SHORT_BLOCK_LIST, TILE_BLOCK_LIST);
}

/* Triangles that have been read from the bins, but not yet rasterized. */
typedef struct triangle_run {
    uint32_t first, count;
    uint64_t rectangles;
} triangle_run;

static triangle_run read_triangles(tile_scratch *tile, bin_reader *reader) {
    bin_entry entries[READ_AHEAD];
    const bool has_room = tile->triangle_count + READ_AHEAD <= TILE_TRIANGLES;
    triangle_run run = {tile->triangle_count, has_room ? bins_read(reader, entries, READ_AHEAD) : 0};
    for (uint32_t i = 0; i < run.count; i++) {
        tile_triangle *triangle = &tile->triangles[run.first + i];
        const vertex_group *group = triangle->group = entries[i].group;
        const size_t stride = group->stride;
        run.rectangles |= (uint64_t)(entries[i].corners[2] / RECTANGLE) << i;
        UNROLLED
        for (int corner = 0; corner < 3; corner++) {
            const uint8_t *vertex = group->vertices + entries[i].corners[corner] % RECTANGLE * stride;
            triangle->corners[corner] = (const screen_vertex *)vertex;
            __builtin_prefetch(vertex);
            __builtin_prefetch(vertex + stride - 1);
        }
    }
    tile->triangle_count += run.count;
    return run;
}

/* Cut-out sprites are shaded before they write depth, so the hidden ones are rejected only if the nearest go first.
 * Each has one depth, so a stable sort by it leaves every sample's winner the same. */
static void put_nearest_first(tile_triangle *sprites, uint32_t count) {
    const cpu_viewport *viewport = sprites->group->viewport;
    struct sprite {
        const screen_vertex *corners[3];
        const vertex_group *group;
    } sprite[READ_AHEAD];
    int32_t keys[READ_AHEAD];
    for (uint32_t i = 0; i < READ_AHEAD; i++)
        keys[i] = INT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        if (sprites[i].group->draw != sprites->group->draw)
            return;
        /* As its plane will have it, in which an infinity turns to NaN. */
        const vfloat z = v_splat(sprites[i].corners[0]->z);
        const vfloat depth = v_clamp_depth(z + z * 0, v_splat(viewport->min_depth), v_splat(viewport->max_depth));
        keys[i] = v_depth_steps(&viewport->state->depth, depth)[0] * viewport->state->nearer_wins;
        sprite[i].group = sprites[i].group;
        memcpy(sprite[i].corners, sprites[i].corners, sizeof sprite[i].corners);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t rank = 0;
        for (uint32_t first = 0; first < count; first += LANES) {
            const vint earlier = v_lane_index() + (int32_t)first < (int32_t)i;
            rank += (uint32_t)__builtin_popcount(v_bits(vi_load(keys + first) < keys[i] - earlier));
        }
        sprites[rank].group = sprite[i].group;
        memcpy(sprites[rank].corners, sprite[i].corners, sizeof sprite[i].corners);
    }
}

static void rasterize_run(tile_scratch *tile, triangle_run run) {
    if (run.rectangles == UINT64_MAX >> (64 - run.count) && tile->traced_quad == NO_QUAD &&
        tile->triangles[run.first].group->viewport->state->nearer_wins)
        put_nearest_first(tile->triangles + run.first, run.count);
    for (uint32_t done = 0, count; done < run.count; done += count) {
        const tile_triangle *triangles = &tile->triangles[run.first + done];
        const vertex_group *leader = triangles->group;
        for (count = 1; count < MIN(run.count - done, LANES); count++)
            if (triangles[count].group->viewport != leader->viewport ||
                (triangles[count].group->flags ^ leader->flags) & GROUP_LINE)
                break;
        KERNEL(rasterize)(tile, run.first + done, count, (uint32_t)(run.rectangles >> done) & ((1U << count) - 1));
    }
}

static void draw_bins(tile_scratch *tile, bin_reader *reader) {
    empty_list(tile);
    while (reader->source_count > 0 && !tile->fragments.overflowed) {
        tile->triangle_count = 0;
        for (triangle_run run = read_triangles(tile, reader), ahead; run.count > 0; run = ahead) {
            ahead = read_triangles(tile, reader);
            rasterize_run(tile, run);
        }
        drain_list(tile);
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
    fragments_begin(&tile->fragments, pass->order,
                    height > 2 ? pass->sorted_budget / 2 / pass->worker_count : SIZE_MAX);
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
