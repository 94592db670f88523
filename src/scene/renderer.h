/* The renderer's insides. renderer.c loads a scene, world.c draws its models and particles, layers.c runs the scripts
 * of full-screen effects around those, and picture.c reads the result. */
#ifndef SCRIM_SCENE_RENDERER_H
#define SCRIM_SCENE_RENDERER_H

#include "scene/effects/shading.h"

#define OUT_OF_SEQUENCE UINT32_MAX

typedef struct particles {
    scrim_emitter *emitter;
    shading *shading;
    scrim_texture *texture;
} particles;

struct scrim_renderer {
    assets store;
    scrim_files *own_files;
    ARRAY(actor) actors;
    ARRAY(particles) emitters;
    ARRAY(shading *) layers; /* each draws over, under or from those before it */
    /* Tags count the actors' subsets, then the emitters, then the layers. */
    uint32_t first_emitter_tag, first_layer_tag;

    framing framing;
    scrim_timeline timeline;
    uint32_t turntable;
    bool marks_unblended; /* in the stencil, which is free, to know where the picture is opaque */
    scrim_color background;
    surface color, depth;

    moment now;
    uint32_t next_frame; /* frames drawn in order since the surfaces were fresh, or OUT_OF_SEQUENCE */
    bool remembers;      /* some effect reads what an earlier frame left */
    uint32_t steps_taken;
    bool inspected; /* the first picture has been looked over */
};

static inline bool renderer_has_alpha(const scrim_renderer *renderer) { return renderer->background.a < 1; }

/* ---- world.c ---- */

/* Draws the models, unless a layer does, and the particles. */
bool world_draw(scrim_renderer *renderer, const canvas *targets, bool with_models, scrim_error *error);

/* One pass of a script, on the targets that are bound. A pass that fills data leaves translucent subsets unblended. */
bool world_draw_pass(scrim_renderer *renderer, actor *one, shading *effect, uint32_t pass, bool blends,
                     scrim_error *error);
bool world_draw_screen(scrim_renderer *renderer, shading *effect, uint32_t pass, scrim_texture *input, uint32_t tag,
                       scrim_error *error);

/* ---- layers.c ---- */

/* Draws the world with the first `count` layers. */
bool layers_draw(scrim_renderer *renderer, size_t count, const canvas *targets, scrim_error *error);

/* Runs the script of an actor's own effect. */
bool layers_run_for_actor(scrim_renderer *renderer, actor *one, const canvas *targets, scrim_error *error);

/* Notes whether the draw about to happen depends on what the effect's targets held before this frame. */
void layers_watch_draw(scrim_renderer *renderer, const shading *effect, bool covers_target);

#endif
