/* The back half of the pipeline: one thread draws one tile, with its targets in cache.
 *
 * Triangles are set up a vector at a time and scanned into a list of quads, with depth tested on the way where it can
 * be. When the list is drained, quads that later opaque ones have covered are dropped, and the rest are packed into
 * batches, whatever triangles they come from, to be interpolated, shaded and merged in order. */
#ifndef SCRIM_CPU_TILE_TILE_H
#define SCRIM_CPU_TILE_TILE_H

#include "cpu/pass.h"
#include "cpu/tile/fragments.h"

enum {
    TILE_TRIANGLES = 2048,
    TILE_BLOCK_LIST = 6144,
    TILE_SPANS = 256,
    BATCH_QUADS = BATCH_LANES / 4,
    QUEUED_QUADS = 8 * BATCH_QUADS,
    VECTOR_SLACK = 16, /* so that arrays can be read and written by whole vectors */
    NO_QUAD = TILE_QUADS,
};

/* Planes are measured from the first corner, in pixels. Pixel (0, 0) of the tile has its centre at (0, 0). */
typedef struct tile_triangle {
    float x, y, inverse_w, z;
    float inverse_w_dx, inverse_w_dy, z_dx, z_dy;
    float weight1_dx, weight1_dy, weight2_dx, weight2_dy; /* of the second and third corners, over their w */
    const screen_vertex *corners[3];
    const vertex_group *group;
} tile_triangle;

/* The coverage that a triangle has of one block of quads, with bit 4 * cell + pixel, in the low 32 bits. */
typedef uint64_t listed_block;

static inline listed_block list_block(uint32_t triangle, uint32_t first_quad) {
    return (listed_block)triangle << 48 | (listed_block)first_quad << 32;
}
static inline uint32_t listed_quad(listed_block block) { return (uint16_t)(block >> 32); }
static inline uint32_t listed_triangle(listed_block block) { return (uint32_t)(block >> 48); }

/* Consecutive blocks of the list that share their state and their pixel shader's uniforms. */
typedef struct block_span {
    const vertex_group *group;
    uint32_t first;
} block_span;

/* Quads on their way into batches. A quad's coverage has bit 4 * sample + pixel. */
typedef struct quad_queue {
    _Alignas(64) uint32_t coverage[QUEUED_QUADS + VECTOR_SLACK], quads[QUEUED_QUADS + VECTOR_SLACK];
    const tile_triangle *triangles[QUEUED_QUADS + VECTOR_SLACK];
} quad_queue;

/* A window on the queue, filled out to a whole vector with quads that cover nothing. */
typedef struct quad_batch {
    const cpu_viewport *viewport;
    uint32_t count;
    uint32_t *coverage, *quads;
    const tile_triangle **triangles;
    uint32_t sample;                /* when shading per sample, `coverage` has this one alone */
    const uint32_t *pixel_coverage; /* and this has them all */
    struct traced_fragment *traced; /* when the batch is the traced pixel's quad */
} quad_batch;

typedef struct tile_scratch {
    cpu_worker *worker;
    int32_t x, y;
    uint32_t layer, samples;
    scrim_rect window;              /* the part being drawn, in the target's pixels */
    uint8_t *cells[DEPTH_SLOT + 1]; /* by slot; depth is opened when it is first needed */
    cpu_surface *depth;
    uint32_t depth_tile;
    uint32_t traced_quad; /* or NO_QUAD */

    tile_triangle triangles[TILE_TRIANGLES + VECTOR_SLACK];
    bool front_facing[TILE_TRIANGLES + VECTOR_SLACK];
    listed_block blocks[TILE_BLOCK_LIST + TILE_QUADS + 1];
    block_span spans[TILE_SPANS + 1];
    uint32_t triangle_count, block_count, span_count;
    /* More may join the last span without a check while the list is below this limit, if they have these. */
    uint32_t block_limit;
    const cpu_draw *span_draw;
    const cpu_viewport *span_viewport;

    quad_queue queue;
    quad_batch batch;
    fragment_store fragments;
    /* For the idle lanes of a vector to blend into: one quad's samples, in each plane of the largest format. */
    uint8_t spare_cells[(3 * TILE_QUADS + 1) * MAX_SAMPLES * CELL_BYTES];
    struct bin_source sources[];
} tile_scratch;

bool tile_reserve(tile_scratch **scratch, uint32_t worker_count);
void tile_free(tile_scratch *scratch);

/* Points the scratch at a tile, and readies its targets. */
void tile_begin(cpu_worker *worker, uint32_t index);

/* Takes what later blocks overwrite out of the coverage of earlier ones. */
void tile_drop_hidden(tile_scratch *tile);

/* In the traced tile every fragment is shaded before it is tested, so that the trace can show what failed. */
static inline test_time tile_test_time(const tile_scratch *tile, const cpu_state *state) {
    return tile->traced_quad != NO_QUAD && state->depth.enabled ? TEST_LATE : state->test_time;
}

static inline uint8_t *tile_cell(const tile_scratch *tile, uint32_t slot, uint32_t quad, uint32_t sample) {
    return tile->cells[slot] + (size_t)(quad * tile->samples + sample) * CELL_BYTES;
}

#endif
