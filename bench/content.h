/* The scenes' objects, textures and meshes, all from one seeded generator. */
#ifndef SCRIM_BENCH_CONTENT_H
#define SCRIM_BENCH_CONTENT_H

#include "renderer.h"

typedef struct object {
    float position[3], radius, color[4];
} object;

typedef struct vertex {
    float position[3], normal[3], uv[2];
} vertex;

enum { BONE_COUNT = 16 };

/* Objects scattered through the view. From `first_translucent` on their alpha is below 1. */
void content_scatter(object *objects, uint32_t count, float radius, uint32_t first_translucent, uint32_t *seed);

/* A noisy chessboard. A sprite's alpha falls off to its rim. */
texture *content_texture(renderer *r, uint32_t size, bool sprite, uint32_t *seed);

mesh *content_points(renderer *r, const object *objects, uint32_t count);
mesh *content_torus(renderer *r, uint32_t rings, uint32_t sides);

/* From -1 to 1 in x and y, facing the eye. */
mesh *content_square(renderer *r);

/* A model, or with a NULL path a ribbed tube, that spans -1 to 1 in y. Each vertex follows four bones of a chain
 * that runs up the y axis. `map` becomes the model's first texture, if it has one. */
mesh *content_skinned(renderer *r, const char *model_path, texture **map);

/* Bends the chain, and gives each bone's three columns. */
void content_pose(float bones[BONE_COUNT][3][4], float phase);

#endif
