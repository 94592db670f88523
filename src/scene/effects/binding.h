/* A parameter, and where its value comes from. */
#ifndef SCRIM_SCENE_BINDING_H
#define SCRIM_SCENE_BINDING_H

#include "scene/effects/meaning.h"
#include "scene/moment.h"
#include "scene/surface.h"

/* With no source, it gives its target, its texture or its numbers. */
typedef struct binding {
    scrim_parameter *parameter;
    meaning meaning;
    bool only_its_type; /* a light of another type does not stand in */
    surface *target;
    scrim_texture *texture; /* also stands in when the source has none */
    const float *floats;
    const int32_t *ints;
    uint32_t number_count;
} binding;

typedef ARRAY(binding) binding_list;

/* What is being drawn. Any pointer may be NULL. */
typedef struct subject {
    scrim_mat4 world;
    const scrim_subset *subset;
    scrim_texture *normal_map;
    scrim_texture *scene; /* the picture so far, for a full-screen pass */
} subject;

bool binding_apply(const binding *link, const moment *now, const subject *drawn, scrim_error *error);

#endif
