/* Particles: one vertex each, which a geometry shader expands to a textured quad.
 *
 *     scrim_emitter *sparks = scrim_emitter_create(device, &(scrim_emitter_desc){
 *         .rate = 500, .lifetime = {1, 2}, .speed = {2, 4}, .spread = 0.3f, .gravity = {0, -9.8f, 0},
 *         .size = {0.05f}, .blend = SCRIM_PRESET_ADDITIVE}, &error);
 *     scrim_emitter_set_time(sparks, 1.5, &error);
 *     scrim_emitter_draw(sparks, &(scrim_emitter_draw_desc){.view = view, .projection = projection}, &error);
 *
 * Nothing is stepped: a vertex shader works out each particle from the seed, its number and the time, so any frame can
 * be drawn alone, at the same cost. Units are seconds, radians and the emitter's own space. */
#ifndef SCRIM_PARTICLES_H
#define SCRIM_PARTICLES_H

#include <scrim/effect.h>

enum {
    SCRIM_MAX_PARTICLES = 1 << 24, /* alive at once in one emitter */
    SCRIM_MAX_PARTICLE_KEYS = 16,
    SCRIM_MAX_BURSTS = 1 << 16, /* alive at once, repeats included */
};

/* Each particle draws its own value, evenly. A `max` of 0 stands for `min`, unless `min` is negative. */
typedef struct scrim_range {
    float min, max;
} scrim_range;

typedef struct scrim_burst {
    float time;
    uint32_t count;
    float period; /* between repeats; 0: once */
} scrim_burst;

/* Where particles are born, around the emitter's position. `extent` holds half the size along each axis. */
typedef enum scrim_emitter_shape {
    SCRIM_SHAPE_POINT,
    SCRIM_SHAPE_BOX,
    SCRIM_SHAPE_BALL,   /* inside an ellipsoid */
    SCRIM_SHAPE_SPHERE, /* on its surface */
    SCRIM_SHAPE_DISC,   /* in the xz plane */
    SCRIM_SHAPE_RING,   /* on the disc's rim */
} scrim_emitter_shape;

typedef enum scrim_particle_facing {
    SCRIM_FACING_CAMERA,
    SCRIM_FACING_OBJECT,   /* lying in the emitter's space, across `normal` */
    SCRIM_FACING_VELOCITY, /* towards the camera, with the texture's top leading, and stretched */
} scrim_particle_facing;

/* The look at one point of life. Values run linearly between keys, and hold beyond the first and the last. */
typedef struct scrim_particle_key {
    float at; /* 0 at birth, 1 at death; in rising order */
    scrim_color color;
    float scale; /* of the size; 0 on every key: 1 */
} scrim_particle_key;

/* A texture of frames in a grid, read by rows. */
typedef struct scrim_flipbook {
    uint32_t columns, rows; /* 0: 1 */
    uint32_t frames;        /* 0: all */
    float rate;             /* frames a second, looping; 0: once over each particle's life */
    bool random_start;
} scrim_flipbook;

typedef struct scrim_emitter_desc {
    uint32_t seed;
    float rate;                /* particles a second, the first at `start` */
    float start;               /* negative, to be under way at time 0 */
    float duration;            /* of the steady flow and of repeating bursts; 0: for ever */
    const scrim_burst *bursts; /* their times count from `start` */
    uint32_t burst_count;
    scrim_range lifetime; /* 0: 1 */

    scrim_emitter_shape shape;
    scrim_vec3 position, extent;
    scrim_vec3 direction; /* 0: +y */
    float spread;         /* half the angle of the cone around it; SCRIM_PI is every way */
    scrim_range speed;
    scrim_range radial_speed; /* added, from `position` through the place of birth; from a point, any way */
    scrim_vec3 gravity;
    float drag; /* acceleration = gravity - drag * velocity */

    scrim_range size;        /* the quad's side; 0: 1 */
    scrim_range angle, spin; /* at birth, and per second, clockwise */
    scrim_particle_facing facing;
    scrim_vec3 normal; /* for SCRIM_FACING_OBJECT; 0: -z */
    float stretch;     /* for SCRIM_FACING_VELOCITY: the quad is longer by the way travelled in this many seconds */
    const scrim_particle_key *keys; /* none: white, fading out */
    uint32_t key_count;

    scrim_texture *texture; /* retained; straight alpha, or premultiplied for that preset. NULL: a soft round spot */
    scrim_flipbook flipbook;
    /* Under every preset but OPAQUE, in which it cuts out at one half, an alpha of 0 leaves the picture alone. */
    scrim_blend_preset blend;
    /* For SCRIM_PRESET_DUAL_SOURCE: how much of each channel behind a particle gets through where its alpha is 1. The
     * second output is lerp(1, this, alpha), so it fades with the first. */
    scrim_color transmittance;

    /* Optional, and must outlive the emitter. Each pass of its current technique draws the particles, over the preset.
     * A pass with a vertex or geometry shader gets scrim_particle's fields as points. One with only a pixel shader gets
     * the quads: SV_Position, COLOR0 and TEXCOORD0, with the texture in slot 0. */
    scrim_effect *effect;
} scrim_emitter_desc;

typedef struct scrim_particle {
    scrim_vec3 position; /* POSITION */
    scrim_vec3 velocity; /* VELOCITY and NORMAL */
    scrim_color color;   /* COLOR */
    float size;          /* SIZE and PSIZE; with the next three, TEXCOORD0 */
    float angle;         /* ANGLE */
    float life;          /* LIFE, from 0 to 1 */
    float frame;         /* FRAME */
} scrim_particle;

typedef struct scrim_emitter scrim_emitter;

SCRIM_API scrim_emitter *scrim_emitter_create(scrim_device *device, const scrim_emitter_desc *desc, scrim_error *error);
SCRIM_API void scrim_emitter_destroy(scrim_emitter *emitter);

/* Contains every particle at every time. It needs no device. */
SCRIM_API scrim_bounds scrim_emitter_bounds(const scrim_emitter_desc *desc);

/* At first, 0. With an effect this uses stream output, so call it before scrim_sorted_begin(). */
SCRIM_API bool scrim_emitter_set_time(scrim_emitter *emitter, double time, scrim_error *error);

typedef struct scrim_emitter_draw_desc {
    scrim_mat4 world, view, projection; /* all zeros: the identity */
    uint32_t tag;
} scrim_emitter_draw_desc;

/* Draws the steady flow, oldest first, and then the bursts. It blends by the preset, culls nothing, tests depth as the
 * caller does, and writes it unless the preset or the effect blends. Table fog reaches all presets but PREMULTIPLIED
 * and DUAL_SOURCE. The device's state is as it was afterwards. */
SCRIM_API bool scrim_emitter_draw(scrim_emitter *emitter, const scrim_emitter_draw_desc *desc, scrim_error *error);

/* Copies up to `capacity` of the living particles, in the order that they draw, and sets `count` to how many live. */
SCRIM_API bool scrim_emitter_read(scrim_emitter *emitter, scrim_particle *particles, size_t capacity, size_t *count,
                                  scrim_error *error);

#endif
