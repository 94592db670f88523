/* Between the two halves of the rasterizer: set-up, a vector of primitives at a time, and the scan of each.
 *
 * The scan moves over blocks. A block is a vector's worth of quads in a row, or one quad when its samples fill a vector
 * or more. */
#ifndef SCRIM_CPU_TILE_RASTER_H
#define SCRIM_CPU_TILE_RASTER_H

#include "cpu/tile/kernels.h"

/* An edge function counts in whole pixels from the centre of the first block's first pixel. Its value there is clamped,
 * far enough from zero that no step within a tile changes its sign, and `fraction` keeps the sixteenths. */
typedef struct edge_setup {
    vint a, b, value, fraction;
} edge_setup;

typedef struct raster_setup {
    edge_setup edges[3];
    vint left, top, right, bottom; /* the tile's pixels that may be covered, inclusive */
    vint columns, rows;            /* of blocks */
    vint first_quad;
    vfloat x, y; /* of the first block's first pixel, from the first corner */
    vfloat z, z_dx, z_dy;
    vfloat y_end; /* a rectangle's fourth edge, from the first corner */

    /* A bit for each primitive. */
    uint32_t visible, clockwise;
    uint32_t ragged; /* its bounds cut through blocks, so each pixel must be checked against them */
    uint32_t sparse; /* it is large and may leave much of its bounds empty */
} raster_setup;

/* The primitives share a viewport and are all lines or all not. Also fills in their planes. */
void KERNEL(set_up)(const tile_scratch *tile, tile_triangle *triangles, uint32_t count, uint32_t rectangles,
                    raster_setup *setup);

#endif
