/* Writes down what the kernels do to the traced pixel. In its tile each batch is one quad, which each call
 * below concerns. A `bit` is one of that quad's coverage; those of its other pixels are ignored. */
#ifndef SCRIM_CPU_TILE_TRACE_H
#define SCRIM_CPU_TILE_TRACE_H

#include "cpu/tile/tile.h"

/* A fragment's events while they are being filled in. */
typedef struct traced_fragment {
    uint32_t pending; /* the samples that are not yet among the trace's events */
    scrim_trace_event samples[MAX_SAMPLES];
} traced_fragment;

typedef struct cpu_trace {
    uint32_t x, y;
    ARRAY(traced_fragment) fragments;
    ARRAY(scrim_trace_event) events;
} cpu_trace;

/* For every batch of the traced tile. Sets batch.traced, and applies the sample mask. False when memory runs out. */
bool trace_begin_batch(tile_scratch *tile);

uint32_t trace_index(const tile_scratch *tile);

/* After the shader, and what it does to coverage. */
void trace_shaded(tile_scratch *tile);

typedef struct trace_test {
    float depth;
    uint32_t stored_before, stored_after;
    bool stencil_passed, passed;
} trace_test;
void trace_tests(tile_scratch *tile, uint32_t bit, trace_test test);

typedef struct trace_factors {
    float source, source_factor, destination_factor;
} trace_factors;
void trace_before_write(tile_scratch *tile, const target_write *target, const float *const source[4]);
void trace_blend(tile_scratch *tile, const target_write *target, uint32_t bit, int channel, trace_factors factors);
void trace_after_write(tile_scratch *tile, const target_write *target);

/* Adds the fragment's samples that are within `coverage` to the trace's events. */
void trace_commit(tile_scratch *tile, uint32_t coverage);

#endif
