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
    TILE_QUAD_LIST = 8192,
    TILE_SPANS = 256,
    BATCH_QUADS = BATCH_LANES / 4,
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

/* A quad's coverage has bit 4 * sample + pixel. */
typedef struct listed_quad {
    uint32_t coverage;
    uint16_t quad, triangle;
} listed_quad;

/* Consecutive quads of the list that share their state and their pixel shader's uniforms. */
typedef struct quad_span {
    const vertex_group *group;
    uint32_t first;
} quad_span;

/* Arrays are filled out to whole vectors with quads that cover nothing. */
typedef struct quad_batch {
    const cpu_viewport *viewport;
    uint32_t count;
    uint32_t sample;                /* when shading per sample */
    struct traced_fragment *traced; /* when the batch is the traced pixel's quad alone */
    uint32_t coverage[BATCH_QUADS + VECTOR_SLACK], quads[BATCH_QUADS + VECTOR_SLACK];
    const tile_triangle *triangles[BATCH_QUADS + VECTOR_SLACK];
} quad_batch;

typedef struct tile_scratch {
    cpu_worker *worker;
    int32_t x, y;
    uint32_t layer, samples;
    scrim_rect window;              /* the part being drawn, in the target's pixels */
    uint8_t *cells[DEPTH_SLOT + 1]; /* by slot */
    uint32_t traced_quad;           /* or NO_QUAD */

    tile_triangle triangles[TILE_TRIANGLES + VECTOR_SLACK];
    bool front_facing[TILE_TRIANGLES + VECTOR_SLACK];
    listed_quad quads[TILE_QUAD_LIST + TILE_QUADS + VECTOR_SLACK];
    quad_span spans[TILE_SPANS + 1];
    uint32_t triangle_count, quad_count, span_count;
    uint32_t quad_limit; /* the list is drained before a triangle is added to this many */

    quad_batch batch;
    fragment_store fragments;
    /* For the idle lanes of a vector to blend into: one quad's samples, in each plane of the largest format. */
    uint8_t spare_cells[(3 * TILE_QUADS + 1) * MAX_SAMPLES * CELL_BYTES];
    struct bin_source sources[];
} tile_scratch;

bool tile_reserve(tile_scratch **scratch, uint32_t worker_count);
void tile_free(tile_scratch *scratch);

/* Points the scratch at a tile, and readies its targets. */
void tile_begin(cpu_worker *worker, uint32_t tile);

/* Empties the coverage of quads that later ones overwrite. */
void tile_drop_hidden_quads(tile_scratch *tile);

/* In the traced tile every fragment is shaded before it is tested, so that the trace can show what failed. */
static inline test_time tile_test_time(const tile_scratch *tile, const cpu_state *state) {
    return tile->traced_quad != NO_QUAD && state->depth.enabled ? TEST_LATE : state->test_time;
}

static inline uint8_t *tile_cell(const tile_scratch *tile, uint32_t slot, uint32_t quad, uint32_t sample) {
    return tile->cells[slot] + (size_t)(quad * tile->samples + sample) * CELL_BYTES;
}

#endif
