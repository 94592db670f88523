/* The camera, the lights and the clock of one frame, as fixed function and effects both take them. */
#ifndef SCRIM_SCENE_MOMENT_H
#define SCRIM_SCENE_MOMENT_H

#include "scene/framing.h"

typedef struct lens {
    scrim_mat4 view, projection;
    scrim_vec3 eye, forward;
    float near_z, far_z;
} lens;

typedef struct moment {
    lens camera;
    /* In world space. Each has both a position and a direction, whatever its type, since an effect may want either. */
    scrim_light lights[SCRIM_MAX_LIGHTS];
    uint32_t light_count;
    scrim_color ambient;
    sphere subject;
    float size[2];
    double time, elapsed;
    bool first; /* nothing is left from an earlier frame */
} moment;

/* Fills in all but the clock. `turn` is the turntable's angle. */
moment moment_create(const scrim_scene *scene, const framing *frame, float turn, uint32_t width, uint32_t height);

/* The view from a light, for shadow maps. */
lens moment_light_lens(const moment *now, uint32_t light);

#endif
