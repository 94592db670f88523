/* A pass: the recorded draws that share one set of targets, and how they are run.
 *
 * The pass runs in rounds. In the first half of a round, threads take chunks of the draws in order, shade their
 * vertices and put the triangles into bins, until the memory budget is spent. In the second, threads take tiles, and
 * draw each from its bins. Chunks are numbered, so a tile sees its triangles in the order of submission whichever
 * threads binned them. */
#ifndef SCRIM_CPU_PASS_H
#define SCRIM_CPU_PASS_H

#include <stdatomic.h>

#include "cpu/bins.h"
#include "cpu/pool.h"

typedef struct cpu_pass cpu_pass;

/* What one thread owns. */
typedef struct cpu_worker {
    _Alignas(64) cpu_pass *pass;
    cpu_heap heap;
    bin_set bins;
    uint32_t *registers;
    size_t register_words;
    struct front_scratch *front;
    struct tile_scratch *tile;
} cpu_worker;

/* The kernels of one instruction set. */
typedef struct cpu_kernels {
    const cpu_executor *executor;
    /* Bins `count` of the draw's primitives, numbered through all its instances. */
    void (*bin_primitives)(cpu_worker *worker, const cpu_draw *draw, uint64_t first, uint64_t count);
    void (*draw_tile)(cpu_worker *worker, uint32_t tile);
    surface_resolver *resolve_tile;
} cpu_kernels;

enum { DEPTH_SLOT = SCRIM_MAX_TARGETS };

/* Where each lane of eight consecutive cells lies, from the centre of the first quad's first pixel. */
typedef struct cell_positions {
    _Alignas(64) int32_t x[4 * MAX_SAMPLES], y[4 * MAX_SAMPLES]; /* in sixteenths of a pixel */
    float x_in_pixels[4 * MAX_SAMPLES], y_in_pixels[4 * MAX_SAMPLES];
} cell_positions;

struct cpu_pass {
    const cpu_kernels *kernels;
    cpu_pool *pool;
    cpu_worker *workers;
    uint32_t worker_count;
    size_t budget, sorted_budget;

    ARRAY(cpu_draw) draws;
    uint64_t work;
    size_t register_words, uniform_bytes; /* the most that any of the draws' shaders needs */

    cpu_surface *const *surfaces[DEPTH_SLOT + 1]; /* by slot, then by layer */
    uint32_t samples, layers, tiles_across, tiles_down;
    cell_positions sample_positions, pixel_positions; /* the latter has every sample at its pixel's centre */
    int32_t sample_reach;                             /* the farthest that a sample is from a centre, in subpixels */

    bool sorted;
    scrim_depth_order order;
    struct cpu_trace *trace;
    struct stream_output *stream_output;

    /* When a sorted pass's bins exceed the budget, it runs once for each of several regions of the targets. */
    scrim_rect region;
    bool partial;

    _Atomic scrim_error_code failure;
};

void pass_set_targets(cpu_pass *pass, const backend_targets *targets);

/* Appends a draw, and places it on the line of work. */
bool pass_add_draw(cpu_pass *pass, const cpu_draw *draw);

/* Runs the draws and forgets them. */
bool pass_run(cpu_pass *pass, scrim_error *error);

void pass_free_workers(cpu_pass *pass);

static inline void pass_fail(cpu_pass *pass, scrim_error_code code) { atomic_store(&pass->failure, code); }
static inline bool pass_has_failed(cpu_pass *pass) {
    return atomic_load_explicit(&pass->failure, memory_order_relaxed) != SCRIM_OK;
}

static inline void *worker_alloc(cpu_worker *worker, size_t size) {
    void *memory = heap_alloc(&worker->heap, size);
    if (!memory)
        pass_fail(worker->pass, SCRIM_ERROR_OUT_OF_MEMORY);
    return memory;
}

/* Runs a batch in the worker's registers. False once the pass has failed. */
static inline bool worker_run(cpu_worker *worker, const cpu_shader *shader, cpu_batch batch) {
    batch.registers = worker->registers;
    if (pass_has_failed(worker->pass))
        return false;
    if (worker->pass->kernels->executor->run(shader, &batch))
        return true;
    pass_fail(worker->pass, SCRIM_ERROR_ENDLESS_LOOP);
    return false;
}

/* An output of the batch that has just run; zeros if the shader leaves it out. */
static inline const float *worker_output(const cpu_worker *worker, cpu_register place, uint32_t offset) {
    static const _Alignas(64) float ZEROS[BATCH_LANES];
    return place == NO_REGISTER ? ZEROS : (const float *)worker->registers + place + offset;
}

#endif
