/* Loads a model for the skinned scene. It is a module of its own, opened only then, so that the file libraries count
 * towards no other scene's memory. */
#ifndef SCRIM_BENCH_MODEL_H
#define SCRIM_BENCH_MODEL_H

#include "content.h"

/* The caller frees the arrays. */
typedef struct shape {
    vertex *vertices;
    uint32_t *indices;
    uint32_t vertex_count, index_count;
    uint8_t *texels; /* RGBA8, or NULL */
    uint32_t width, height;
} shape;

typedef shape model_loader(const char *path);
__attribute__((visibility("default"))) model_loader bench_load_model;

#endif
