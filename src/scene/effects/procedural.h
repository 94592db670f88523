/* Textures that an effect computes for itself, with a texture shader that a `function` annotation names. */
#ifndef SCRIM_SCENE_PROCEDURAL_H
#define SCRIM_SCENE_PROCEDURAL_H

#include "scene/assets.h"

/* Leaves `texture` alone when the parameter names no function. The store owns the result. */
bool procedural_texture(assets *store, const scrim_scene_effect *file, const scrim_parameter *parameter,
                        scrim_texture **texture, scrim_error *error);

#endif
