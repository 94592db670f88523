/* An emitter stores no particles. The host works out, in double precision, which runs of them may be alive (the steady
 * flow is one run, and each burst another), and a draw for each run has the vertex shader do the rest. */
#ifndef SCRIM_PARTICLES_PARTICLES_H
#define SCRIM_PARTICLES_PARTICLES_H

#include <scrim/particles.h>

#include "base/util.h"

/* These mirror the constant buffers of shaders/particles.hlsl. */
typedef struct particle_key_constants {
    scrim_color color;
    float scale, start, pace, padding;
} particle_key_constants;

typedef struct emitter_constants {
    scrim_vec3 origin;
    float cone_height;
    scrim_vec3 extent;
    float drag;
    scrim_vec3 gravity;
    float stretch;
    scrim_vec2 lifetime, speed, radial_speed, size, angle, spin, grid;
    float frame_count, frame_rate;
    scrim_vec3 transmittance;
    float frame_shuffle;
    scrim_vec4 cone_basis[3], plane_basis[3];
    particle_key_constants keys[SCRIM_MAX_PARTICLE_KEYS];
} emitter_constants;

typedef struct run_constants {
    scrim_mat4 to_camera, to_clip;
    float world_scale;
    float first_age, interval;
    uint32_t first_number, seed;
    uint32_t padding[3];
} run_constants;

typedef struct particle_run {
    uint32_t count, first_number, seed;
    float first_age, interval;
} particle_run;

/* description.c */
bool emitter_check(const scrim_emitter_desc *desc, scrim_error *error);
/* With the defaults filled in. */
scrim_emitter_desc emitter_complete(const scrim_emitter_desc *desc);
emitter_constants emitter_make_constants(const scrim_emitter_desc *complete);
/* The most that can be alive at once, of what is born this often. */
double emitter_most_alive(const scrim_emitter_desc *complete, double rate);
/* 0 when the keys leave the size alone. */
float emitter_largest_scale(const scrim_emitter_desc *complete);

/* runs.c */
typedef bool run_visitor(void *user, const particle_run *run, scrim_error *error);
/* In drawing order, until a visit fails. */
bool emitter_visit_runs(const scrim_emitter_desc *complete, double time, run_visitor *visit, void *user,
                        scrim_error *error);

#endif
