/* Clipping one primitive, in double precision so that huge coordinates stay meaningful. */
#ifndef SCRIM_CPU_FRONT_CLIP_H
#define SCRIM_CPU_FRONT_CLIP_H

#include "cpu/front/front.h"

/* Each plane can add one vertex to a triangle. */
enum { CLIP_PLANES = 7 + MAX_DISTANCES, MAX_CLIPPED_VERTICES = 3 + CLIP_PLANES };

typedef struct clip_vertex {
    double position[4];
    double weights[3]; /* of the primitive's corners */
    int corner;        /* the corner that it is, or -1 for one that clipping made */
    bool starts_edge;  /* the side from here to the next vertex is part of one of the primitive's own */
} clip_vertex;

typedef struct clip_polygon {
    clip_vertex vertices[MAX_CLIPPED_VERTICES];
    uint32_t count;
} clip_polygon;

/* `slots` holds each corner's outputs. Leaves no vertices when nothing is left. */
void clip_primitive(const cpu_viewport *viewport, const float *const slots[3], scrim_primitive type, clip_polygon *out);

/* Sets the vertex's place, but not its varyings. */
void clip_project(const cpu_viewport *viewport, const clip_vertex *vertex, screen_vertex *out);

/* The nearest subpixel within the guard band. */
int32_t clip_snap(float subpixels);

#endif
