#ifndef SCRIM_SCENE_SHAPES_H
#define SCRIM_SCENE_SHAPES_H

#include <scrim/model.h>
#include <scrim/scene.h>

#include "base/arena.h"

/* A model of one subset, wholly in an arena that jumps on failure. Its path is the shape's name. */
const scrim_model *shapes_build(arena *memory, scrim_scene_shape shape);

#endif
