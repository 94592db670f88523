/* Where the camera stands when the scene does not say. */
#ifndef SCRIM_SCENE_FRAMING_H
#define SCRIM_SCENE_FRAMING_H

#include "scene/actor.h"

typedef struct sphere {
    scrim_vec3 center;
    float radius; /* above 0 */
} sphere;

typedef struct framing {
    scrim_scene_camera camera;  /* with an eye, a target, an up and a field of view */
    scrim_vec3 pivot, axis;     /* of the turntable */
    sphere subject, everything; /* without and with backdrops */
    bool one_sided;             /* most faces look one way, so that a turntable would show nothing for half its turn */
} framing;

/* Poses the actors as it goes. */
framing framing_choose(const scrim_scene *scene, actor *actors, size_t actor_count, float aspect, bool turns);

#endif
