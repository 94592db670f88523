/* One of a scene's models, loaded and on the device. */
#ifndef SCRIM_SCENE_ACTOR_H
#define SCRIM_SCENE_ACTOR_H

#include <scrim/model.h>

#include "scene/assets.h"

/* What a subset needs beyond its scrim_subset. */
typedef struct actor_subset {
    struct shading *shading;         /* its own effect, or NULL */
    const struct instance *instance; /* the values of its EffectInstance */
    scrim_texture *normal_map;
    bool unlit;
} actor_subset;

typedef struct actor {
    const scrim_scene_model *desc;
    const scrim_model *model;
    scrim_model *file; /* the same, or NULL for a shape */
    scrim_model_mesh *drawn;
    const scrim_model_animation *animation; /* NULL: it stays at rest */
    scrim_mat4 world;
    bool mirrored;
    bool inside_out;         /* and so drawn from both sides; the framing decides */
    struct shading *shading; /* draws the whole of it; NULL: each subset's own, or fixed function */
    actor_subset *subsets;
    bool has_translucent;
    uint32_t first_tag;
} actor;

/* `shared`, if not NULL, takes the place of its effects. */
bool actor_load(actor *result, assets *store, const scrim_scene_model *desc, struct shading *shared,
                scrim_error *error);
void actor_release(actor *one);

#endif
