/* What the front end's kernels call in each other. */
#ifndef SCRIM_CPU_FRONT_KERNELS_H
#define SCRIM_CPU_FRONT_KERNELS_H

#include "cpu/front/front.h"
#include "cpu/simd/raster_ops.h"

/* ---- bin_primitives.c ---- */

void KERNEL(bin_primitives)(cpu_worker *worker, const cpu_draw *draw, uint64_t first, uint64_t count);

/* ---- vertex.c ---- */

/* Runs the vertex shader on `lanes` of the piece's vertices. */
bool KERNEL(shade_vertices)(cpu_worker *worker, const cpu_draw *draw, uint32_t first, uint32_t lanes);

/* Where the lanes of a batch go among the shaded vertices: lane n becomes vertex first + n * spacing. */
typedef struct vertex_rows {
    uint32_t register_offset, lanes, first, spacing;
} vertex_rows;

/* Stores `count` output slots of each lane as consecutive words, in records `stride` bytes long. */
void KERNEL(store_outputs)(const cpu_worker *worker, const cpu_register *outputs, uint32_t count, vertex_rows rows,
                           void *records, size_t stride);

/* Stores the last stage's outputs in both forms. */
void KERNEL(store_vertices)(const cpu_worker *worker, const shaded_vertices *vertices, vertex_rows rows);

/* ---- geometry.c ---- */

/* Takes the piece through its vertex and geometry shaders. */
void KERNEL(run_geometry_stage)(cpu_worker *worker, const cpu_draw *draw);

/* ---- cull.c ---- */

/* Primitives of one type. Without a list of IDs, they count up from the piece's first. */
typedef struct primitive_list {
    scrim_primitive type;
    uint32_t *corners;
    const uint32_t *ids;
    uint32_t count;
} primitive_list;

/* Bins those that may cover a sample. */
void KERNEL(bin_list)(cpu_worker *worker, const shaded_vertices *vertices, primitive_list list);

#endif
