#include "cpu/pass.h"

#include "base/error.h"
#include "cpu/front/front.h"
#include "cpu/front/stream_output.h"
#include "cpu/tile/tile.h"

enum {
    DRAW_WORK = 24, /* what starting a draw costs, in triangles */
    SMALLEST_CHUNK = 256,
    LARGEST_CHUNK = 4096,
    CHUNKS_PER_WORKER = 8,
};

static void place_lane(cell_positions *positions, uint32_t lane, uint32_t samples, const int8_t offset[2]) {
    positions->x[lane] = 16 * (int32_t)(lane / 4 / samples * 2 + lane % 2) + offset[0];
    positions->y[lane] = 16 * (int32_t)(lane / 2 % 2) + offset[1];
    positions->x_in_pixels[lane] = (float)positions->x[lane] / 16;
    positions->y_in_pixels[lane] = (float)positions->y[lane] / 16;
}

void pass_set_targets(cpu_pass *pass, const backend_targets *targets) {
    pass->samples = targets->samples;
    pass->layers = targets->layers;
    pass->tiles_across = divide_up(targets->width, TILE_SIZE);
    pass->tiles_down = divide_up(targets->height, TILE_SIZE);
    pass->sample_reach = 0;
    for (uint32_t lane = 0; lane < 4 * MAX_SAMPLES; lane++) {
        const int8_t *sample = SAMPLE_POSITIONS[pass->samples + lane / 4 % pass->samples];
        place_lane(&pass->sample_positions, lane, pass->samples, sample);
        place_lane(&pass->pixel_positions, lane, pass->samples, SAMPLE_POSITIONS[1]);
        pass->sample_reach = MAX(pass->sample_reach, abs(sample[0]) * SUBPIXELS / 16);
    }
}

static uint64_t primitive_count(const cpu_draw *draw) { return (uint64_t)draw->primitives * draw->desc.instance_count; }

bool pass_add_draw(cpu_pass *pass, const cpu_draw *draw) {
    if (!ARRAY_PUSH(pass->draws, *draw))
        return false;
    const cpu_program *program = draw->state->program;
    const scrim_geometry_info *geometry = &program->linked.geometry;
    cpu_draw *added = &pass->draws.items[pass->draws.count - 1];
    added->weight =
        program->last_stage == SCRIM_STAGE_GEOMETRY ? geometry->instances * MAX(geometry->max_vertices / 2, 1) : 1;
    added->first_work = pass->work + DRAW_WORK;
    pass->work = added->first_work + primitive_count(draw) * added->weight;
    for (int stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
        if (program->shaders[stage]) {
            pass->register_words = MAX(pass->register_words, program->shaders[stage]->register_words);
            pass->uniform_bytes = MAX(pass->uniform_bytes, program->shaders[stage]->uniform_bytes);
        }
    return true;
}

static uint32_t tile_count(const cpu_pass *pass) { return pass->tiles_across * pass->tiles_down * pass->layers; }

/* A thread allocates its own scratch memory, and only if it gets work. */
static bool equip(cpu_worker *worker) {
    const cpu_pass *pass = worker->pass;
    if (!worker->registers || worker->register_words < pass->register_words) {
        free(worker->registers);
        worker->registers = heap_alloc_pages(pass->register_words * sizeof *worker->registers + READ_MARGIN);
        worker->register_words = pass->register_words;
    }
    if (worker->registers && front_reserve(&worker->front, pass->uniform_bytes) &&
        tile_reserve(&worker->tile, pass->worker_count) && bins_reserve(&worker->bins, tile_count(pass)))
        return true;
    pass_fail(worker->pass, SCRIM_ERROR_OUT_OF_MEMORY);
    return false;
}

void pass_free_workers(cpu_pass *pass) {
    for (uint32_t i = 0; pass->workers && i < pass->worker_count; i++) {
        cpu_worker *worker = &pass->workers[i];
        free(worker->registers);
        front_free(worker->front);
        tile_free(worker->tile);
        bins_free(&worker->bins);
    }
    free(pass->workers);
}

typedef struct round {
    cpu_pass *pass;
    uint64_t chunk_work, first_chunk;
    uint32_t chunk_limit;
    size_t budget;
    atomic_size_t spent;
    atomic_uint next_chunk, next_tile;
} round;

/* How many of the draw's primitives start before this point on the line of work. */
static uint64_t primitives_before(const cpu_draw *draw, uint64_t work) {
    return work <= draw->first_work ? 0 : MIN(divide_up(work - draw->first_work, draw->weight), primitive_count(draw));
}

static void bin_chunk(cpu_worker *worker, uint64_t begin, uint64_t end) {
    const cpu_pass *pass = worker->pass;
    size_t low = 0;
    for (size_t high = pass->draws.count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(pass->draws.items[middle].first_work <= begin ? &low : &high) = middle;
    }
    for (size_t i = low; i < pass->draws.count && pass->draws.items[i].first_work < end; i++) {
        const cpu_draw *draw = &pass->draws.items[i];
        const uint64_t first = primitives_before(draw, begin), last = primitives_before(draw, end);
        if (first < last)
            pass->kernels->bin_primitives(worker, draw, first, last - first);
    }
}

static void bin_chunks(void *context, uint32_t index) {
    round *work = context;
    cpu_worker *worker = &work->pass->workers[index];
    if (!equip(worker))
        return;
    front_begin_round(worker->front);
    while (atomic_load(&work->spent) < work->budget && !pass_has_failed(work->pass)) {
        const uint32_t chunk = atomic_fetch_add(&work->next_chunk, 1);
        if (chunk >= work->chunk_limit)
            break;
        const size_t before = worker->heap.used;
        const uint64_t begin = (work->first_chunk + chunk) * work->chunk_work;
        worker->bins.chunk = (uint16_t)chunk;
        bin_chunk(worker, begin, begin + work->chunk_work);
        atomic_fetch_add(&work->spent, worker->heap.used - before);
    }
}

static void draw_tiles(void *context, uint32_t index) {
    round *work = context;
    cpu_pass *pass = work->pass;
    cpu_worker *worker = &pass->workers[index];
    if (!equip(worker))
        return;
    for (uint32_t tile; !pass_has_failed(pass) && (tile = atomic_fetch_add(&work->next_tile, 1)) < tile_count(pass);)
        pass->kernels->draw_tile(worker, tile);
}

/* Returns how many chunks it binned. */
static uint32_t bin_round(round *work, uint64_t chunks_left) {
    cpu_pass *pass = work->pass;
    work->chunk_limit = (uint32_t)MIN(chunks_left, MAX_CHUNKS);
    if (pass->stream_output && !stream_output_begin_round(pass->stream_output, work->chunk_limit))
        pass_fail(pass, SCRIM_ERROR_OUT_OF_MEMORY);
    pool_run(pass->pool, work->chunk_limit, bin_chunks, work);
    return MIN(atomic_load(&work->next_chunk), work->chunk_limit);
}

static void end_round(round *work, bool draw) {
    cpu_pass *pass = work->pass;
    size_t bins_used = 0;
    for (uint32_t i = 0; i < pass->worker_count; i++)
        bins_used += pass->workers[i].bins.used_count;
    if (draw && bins_used > 0)
        pool_run(pass->pool, bins_used, draw_tiles, work);
    for (uint32_t i = 0; i < pass->worker_count; i++) {
        bins_reset(&pass->workers[i].bins);
        heap_reset(&pass->workers[i].heap);
    }
}

static uint64_t chunk_work(const cpu_pass *pass) {
    return CLAMP(pass->work / (pass->worker_count * (uint64_t)CHUNKS_PER_WORKER), SMALLEST_CHUNK, LARGEST_CHUNK);
}

static void run_in_rounds(cpu_pass *pass) {
    const uint64_t size = chunk_work(pass), chunks = divide_up(pass->work, size);
    for (uint64_t done = 0; done < chunks && !pass_has_failed(pass);) {
        round work = {.pass = pass, .chunk_work = size, .first_chunk = done, .budget = pass->budget};
        const uint32_t binned = bin_round(&work, chunks - done);
        if (pass->stream_output && !pass_has_failed(pass))
            stream_output_end_round(pass->stream_output, pass->pool, binned);
        end_round(&work, true);
        done += binned;
    }
}

/* Sorting needs all of a tile's triangles at once, so a region that does not fit the budget is cut up instead. */
static void run_sorted(cpu_pass *pass, scrim_rect tiles) {
    const int32_t across = tiles.right - tiles.left, down = tiles.bottom - tiles.top;
    const uint64_t size = MAX(chunk_work(pass), divide_up(pass->work, MAX_CHUNKS)),
                   chunks = divide_up(pass->work, size);
    round work = {.pass = pass, .chunk_work = size, .budget = across * down > 1 ? pass->sorted_budget / 2 : SIZE_MAX};
    pass->region =
        (scrim_rect){tiles.left * TILE_SIZE, tiles.top * TILE_SIZE, tiles.right * TILE_SIZE, tiles.bottom * TILE_SIZE};
    const uint32_t binned = bin_round(&work, chunks);
    end_round(&work, binned == chunks);
    if (binned == chunks || pass_has_failed(pass))
        return;

    const int32_t length = MAX(across, down), parts = (int32_t)MIN(chunks / MAX(binned, 1) + 1, (uint64_t)length);
    pass->partial = true;
    for (int32_t i = 0; i < parts; i++) {
        const int32_t from = length * i / parts, to = length * (i + 1) / parts;
        run_sorted(pass, across > down ? (scrim_rect){tiles.left + from, tiles.top, tiles.left + to, tiles.bottom}
                                       : (scrim_rect){tiles.left, tiles.top + from, tiles.right, tiles.top + to});
    }
}

bool pass_run(cpu_pass *pass, scrim_error *error) {
    pass->partial = false;
    pass->region = (scrim_rect){0, 0, SCRIM_MAX_TEXTURE_SIZE, SCRIM_MAX_TEXTURE_SIZE};
    if (pass->sorted)
        run_sorted(pass, (scrim_rect){0, 0, (int32_t)pass->tiles_across, (int32_t)pass->tiles_down});
    else
        run_in_rounds(pass);
    pass->draws.count = pass->work = pass->register_words = pass->uniform_bytes = 0;

    switch (atomic_exchange(&pass->failure, SCRIM_OK)) {
    case SCRIM_OK: return true;
    case SCRIM_ERROR_ENDLESS_LOOP:
        return FAIL(error, SCRIM_ERROR_ENDLESS_LOOP, "a shader's loops went round more than %d times in one run",
                    SCRIM_MAX_LOOP_ITERATIONS);
    default: return FAIL_MEMORY(error);
    }
}
