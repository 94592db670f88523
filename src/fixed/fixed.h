/* Fixed function turns its state into two things for each stage: a key, which holds all that shapes the code and finds
 * a shader in the cache, and constants, which hold the rest. Keys are plain bytes, zero where nothing matters. */
#ifndef SCRIM_FIXED_FIXED_H
#define SCRIM_FIXED_FIXED_H

#include <scrim/fixed.h>

#include "base/map.h"
#include "fixed/builtin.h"

/* The attributes of a vertex, or the varyings between two shaders. */
typedef struct fixed_signature {
    bool transformed, normal, color0, color1, size;
    uint8_t sets; /* bit n: TEXCOORDn */
} fixed_signature;

/* These mirror the constant buffers in shaders/. */
typedef struct fixed_object_constants {
    scrim_mat4 to_clip, to_camera, normal_to_camera;
    scrim_material material;
    float padding[3];
} fixed_object_constants;

typedef struct fixed_light_constants {
    scrim_vec3 position;
    float range;
    scrim_vec3 direction;
    float falloff;
    scrim_vec3 diffuse;
    float outer_cosine;
    scrim_vec3 specular;
    float cone_scale;
    scrim_color ambient;
    scrim_vec4 attenuation;
} fixed_light_constants;

typedef struct fixed_scene_constants {
    scrim_color ambient;
    float fog_end, fog_scale, fog_density, viewport_height;
    scrim_vec3 point_scale;
    float point_size;
    fixed_light_constants lights[SCRIM_MAX_LIGHTS];
    scrim_mat4 texture_transforms[SCRIM_MAX_TEXTURE_STAGES];
} fixed_scene_constants;

typedef struct fixed_stage_constants {
    scrim_color factor, constants[SCRIM_MAX_TEXTURE_STAGES];
} fixed_stage_constants;

struct scrim_fixed {
    scrim_device *device;
    scrim_fixed_state state;
    arena memory;
    map shaders;                                  /* by key; the two stages' keys differ in size */
    const scrim_shader *bound[SCRIM_STAGE_COUNT]; /* by the last call */
    scrim_sampler *wrapping;
    scrim_input_layout *layout; /* the last one seen, and what it has */
    fixed_signature attributes;
    scrim_buffer *object_buffer, *scene_buffer, *stage_buffer;
    fixed_object_constants object;
    fixed_scene_constants scene;
    fixed_stage_constants stage;
};

typedef scrim_shader *fixed_compiler(const void *key, scrim_error *error);

/* Binds the key's shader, compiling it the first time. */
bool fixed_bind_shader(scrim_fixed *fixed, scrim_stage stage, const void *key, size_t key_size, fixed_compiler *compile,
                       scrim_error *error);

/* `sets` are the coordinates that the next shader reads. */
bool fixed_apply_vertex(scrim_fixed *fixed, uint8_t sets, bool two_sided, scrim_error *error);

/* `varyings` are what could arrive. Gives the coordinates that it reads. */
bool fixed_apply_pixel(scrim_fixed *fixed, fixed_signature varyings, bool two_sided, uint8_t *sets, scrim_error *error);

/* How many stages run before one ends the cascade. */
uint32_t fixed_count_stages(const scrim_fixed_state *state);

#endif
