/* The benchmark's scenes. The eye is at the origin and looks along +z. */
#ifndef SCRIM_BENCH_SCENES_H
#define SCRIM_BENCH_SCENES_H

#include "renderer.h"
#include "scene_names.h"

typedef struct scene_options {
    scene_id id;
    uint32_t width, height, seed;
    double load;            /* scales the count of objects */
    const char *model_path; /* for the skinned scene, or NULL */
} scene_options;

typedef struct scene scene;

scene *scene_create(renderer *r, const scene_options *options, arena *memory);

/* Clears, draws, resolves and waits. Returns the surface that holds the picture. */
const surface *scene_draw(scene *self, uint32_t frame);

#endif
