/* The scenes' names. The first eight are the core set, over which the geometric mean is taken. */
#ifndef SCRIM_BENCH_SCENE_NAMES_H
#define SCRIM_BENCH_SCENE_NAMES_H

#include "common.h"

typedef enum scene_id {
    SCENE_MESH,
    SCENE_DENSE,
    SCENE_DRAWS,
    SCENE_EFFECT,
    SCENE_GLASS,
    SCENE_SPARKS,
    SCENE_FIRE,
    SCENE_FOLIAGE,
    SCENE_FRACTAL,
    SCENE_SHADOW,
    SCENE_BLUR,
    SCENE_SKINNED,
    SCENE_COUNT,
    CORE_SCENE_COUNT = SCENE_FRACTAL,
} scene_id;

static const char *const SCENE_NAMES[SCENE_COUNT] = {"mesh", "dense",   "draws",   "effect", "glass", "sparks",
                                                     "fire", "foliage", "fractal", "shadow", "blur",  "skinned"};

static inline scene_id scene_named(const char *name) {
    for (scene_id id = 0; id < SCENE_COUNT; id++)
        if (!strcmp(name, SCENE_NAMES[id]))
            return id;
    errx(EXIT_USAGE, "there is no scene '%s'; --help lists them", name);
}

#endif
