/* An effect as a scene uses it: compiled, with its script read and a source chosen for each of its parameters. */
#ifndef SCRIM_SCENE_SHADING_H
#define SCRIM_SCENE_SHADING_H

#include "scene/effects/binding.h"
#include "scene/effects/script.h"

/* The values that one subset of a .x file gives its effect. */
typedef struct instance {
    binding_list bindings;
} instance;

typedef struct shading {
    scrim_scene_effect desc; /* with the macros of the whole scene */
    scrim_effect *effect;
    /* Entry points in other files are effects of their own, begun beside this one. */
    scrim_effect *companions[SCRIM_STAGE_COUNT];
    script script;
    binding_list bindings; /* later ones win */
    map given;             /* the parameters that the scene or an instance names, by handle */
    binding_list defaults; /* of those that some instance names */
    surface input;         /* the picture that a full-screen effect with no script reads */
    struct shading *next;
} shading;

shading *shading_open(assets *store, const scrim_scene_effect *desc, scrim_error *error);

const instance *shading_add_instance(shading *owner, assets *store, const scrim_model_effect *values,
                                     const char *model_path, scrim_error *error);

/* Once everything is open: warns of each used parameter that has no value, and refuses a value of the whole scene that
 * no effect takes. */
bool shading_check_all(assets *store, scrim_error *error);

void shading_close_all(assets *store);

/* Whether some parameter takes a source from `first` to `last`. */
bool shading_reads(const shading *effect, source_kind first, source_kind last);
/* Whether its vertex shader projects a model, rather than pass a full-screen quad through. */
bool shading_places_geometry(const shading *effect);

typedef enum binding_scope { BIND_ALL, BIND_MATERIAL } binding_scope;
bool shading_apply(const shading *effect, binding_scope scope, const moment *now, const subject *drawn,
                   scrim_error *error);

/* ---- Between this module's files ---- */

scrim_effect *shading_open_file(const assets *store, const scrim_scene_effect *desc, scrim_error *error);
/* Binds what the scene names, and then the rest by their meanings. */
bool shading_choose_bindings(shading *owner, assets *store, scrim_effect *effect, scrim_error *error);
/* By name, or else by semantic; a sampler stands for the texture that it names. */
scrim_parameter *shading_find_parameter(scrim_effect *effect, const char *name);

#endif
