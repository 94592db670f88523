/* What the tile's kernels call in each other, and the arithmetic that they must agree on. */
#ifndef SCRIM_CPU_TILE_KERNELS_H
#define SCRIM_CPU_TILE_KERNELS_H

#include "cpu/simd/raster_ops.h"
#include "cpu/tile/tile.h"

/* ---- draw_tile.c ---- */

void KERNEL(draw_tile)(cpu_worker *worker, uint32_t index);

/* Makes way in the list for the blocks of one of the group's triangles. */
void KERNEL(open_span)(tile_scratch *tile, const vertex_group *group);

/* ---- scan.c ---- */

/* Lists the blocks of up to LANES primitives whose corners and group are set. They share a viewport, and are all lines
 * or all not. `rectangles` has a bit for each. */
void KERNEL(rasterize)(tile_scratch *tile, uint32_t first, uint32_t count, uint32_t rectangles);

/* ---- interpolate.c ---- */

/* Fills the pixel shader's inputs and runs it. */
bool KERNEL(shade_pixels)(tile_scratch *tile, const void *uniforms);

/* ---- merge.c ---- */

/* Takes the batch from the pixel shader's outputs to the targets, or to the store of sorted fragments. */
void KERNEL(merge_batch)(tile_scratch *tile);

/* Blends the stored fragments from far to near. */
void KERNEL(merge_sorted)(tile_scratch *tile);

/* ---- blend.c ---- */

/* Registers: red to alpha of the target's own output, then of the second source. */
typedef struct blend_source {
    const float *channels[8];
} blend_source;

void KERNEL(write_target)(tile_scratch *tile, const target_write *target, blend_source *source);

/* ---- resolve.c ---- */

surface_resolver KERNEL(resolve_tile);

/* ---- Shared arithmetic ---- */

/* The pixels of the quads in column n of a tile, and of those in row n. Loading them spares the vector units. */
typedef struct quad_pixels {
    qfloat x, y;
} quad_pixels;
#define PIXELS_1(n)                                                                                  \
    {                                                                                                \
        {2 * (n), 2 * (n) + 1, 2 * (n), 2 * (n) + 1}, { 2 * (n), 2 * (n), 2 * (n) + 1, 2 * (n) + 1 } \
    }
#define PIXELS_4(n) PIXELS_1(n), PIXELS_1((n) + 1), PIXELS_1((n) + 2), PIXELS_1((n) + 3)
#define PIXELS_16(n) PIXELS_4(n), PIXELS_4((n) + 4), PIXELS_4((n) + 8), PIXELS_4((n) + 12)
static const quad_pixels QUAD_PIXELS[TILE_QUADS_ACROSS] = {PIXELS_16(0), PIXELS_16(16)};

INLINE uint32_t block_quads(uint32_t samples) { return samples < QUADS ? QUADS >> samples / 2 : 1; }

/* The batch of `count` quads from this place in the queue. */
INLINE void batch_from_queue(tile_scratch *tile, uint32_t first, uint32_t count) {
    quad_batch *batch = &tile->batch;
    batch->count = count;
    batch->pixel_coverage = batch->coverage = tile->queue.coverage + first;
    batch->quads = tile->queue.quads + first;
    batch->triangles = tile->queue.triangles + first;
    for (uint32_t i = count; i % QUADS != 0; i++) {
        batch->coverage[i] = 0;
        batch->quads[i] = batch->quads[i - 1];
        batch->triangles[i] = batch->triangles[i - 1];
    }
}

/* Each lane's bit in its quad's coverage, for sample 0. */
INLINE vint v_pixel_bit(void) { return 1 << (v_lane_index() & 3); }

/* All ones in the lanes whose quad's coverage, as v_spread() gives it, has their pixel at this sample. */
INLINE vint v_covered(vint coverage, uint32_t sample) {
    return ((vint)((vuint)coverage >> 4 * sample) & v_pixel_bit()) != 0;
}

/* The same in the lanes' top bits alone, which is quicker where each lane can shift by its own count. */
INLINE vint v_pixel_signs(vint coverage, uint32_t sample) {
    return LANES > 4 ? (vint)((vuint)coverage << (vuint)((int32_t)(31 - 4 * sample) - (v_lane_index() & 3)))
                     : v_covered(coverage, sample);
}

/* x and y are measured from the triangle's first corner. They are exact, so depth does not depend on how a kernel
 * arrives at a sample, and a second pass over the same triangle meets the same values. */
INLINE vfloat v_depth_of_row(vfloat z, vfloat z_dy, vfloat y) { return v_fma(z_dy, y, z); }
INLINE vfloat v_clamp_depth(vfloat depth, vfloat least, vfloat most) { return v_min(v_max(depth, least), most); }

INLINE vint v_in_range(range_test test, vint a, vint b) {
    return (vint)((vuint)a - (vuint)b + test.offset) < test.limit;
}

INLINE vint v_depth_steps(const depth_test *test, vfloat depth) {
    return test->steps > 0 ? v_round_to_int(depth * test->steps) : (vint)depth;
}

/* What the depth and stencil tests did to a vector of samples. */
typedef struct test_outcome {
    vint stencil_passed, passed; /* both within the samples covered */
    vint stored;                 /* the new contents of the cells */
} test_outcome;

INLINE test_outcome v_test_depth(const depth_test *test, vfloat depth, vint stored, vint covered) {
    const vint steps = v_depth_steps(test, depth);
    const vint passed = covered & v_in_range(test->compare, steps, stored & test->value_mask);
    return (test_outcome){covered, passed, stored ^ ((stored ^ steps) & passed & test->write_mask)};
}

/* stencil.c */
test_outcome KERNEL(test_depth_and_stencil)(const cpu_state *state, bool front, vfloat depth, vint stored,
                                            vint covered);

#endif
