/* Direct3D 9's fixed function: transforms, lighting and texture stages, with no shader to write.
 *
 *     scrim_fixed *fixed = scrim_fixed_create(device, &error);
 *     scrim_fixed_state *state = scrim_fixed_edit(fixed);
 *     state->view = scrim_mat4_look_at(eye, target, up);
 *     state->projection = scrim_mat4_perspective(0.8f, 1, 0.1f, 100);
 *     state->material.diffuse = (scrim_color){1, 0.5f, 0, 1};
 *     state->lights[0] = (scrim_light){SCRIM_LIGHT_DIRECTIONAL, .diffuse = {1, 1, 1}, .direction = {0, -1, 1}};
 *     scrim_set_input_layout(device, layout, &error);
 *     scrim_fixed_apply(fixed, SCRIM_FIXED_BOTH, &error);
 *     scrim_draw(device, &(scrim_draw_desc){.count = 3}, &error);
 *
 * Applying binds built-in shaders, which are specialised by the state and cached. Vertices supply POSITION (or
 * POSITIONT, in pixels), and any of NORMAL, COLOR0, COLOR1, PSIZE and TEXCOORD0 to 7. The alpha test, fog's colour and
 * distances, point sizes and sprites, and clip planes serve programmable shaders too, and are in scrim_legacy_state. */
#ifndef SCRIM_FIXED_H
#define SCRIM_FIXED_H

#include <scrim/math.h>
#include <scrim/pipeline.h>

enum { SCRIM_MAX_LIGHTS = 8, SCRIM_MAX_TEXTURE_STAGES = 8 };

/* ---- Lighting ---- */

typedef struct scrim_material {
    scrim_color diffuse, ambient, specular, emissive; /* only the diffuse colour's alpha counts */
    float power;
} scrim_material;

typedef enum scrim_light_type {
    SCRIM_LIGHT_OFF,
    SCRIM_LIGHT_POINT = 1,
    SCRIM_LIGHT_SPOT = 2,
    SCRIM_LIGHT_DIRECTIONAL = 3,
} scrim_light_type;

typedef struct scrim_light {
    scrim_light_type type;
    scrim_color diffuse, specular, ambient;
    scrim_vec3 position, direction; /* in world space; the light shines along `direction`, or along +z if it is 0 */
    float range;                    /* 0: no limit */
    float attenuation[3];           /* constant, linear and quadratic; all 0: none */
    float theta, phi;               /* a spot's inner and outer cones, as whole angles */
    float falloff;                  /* between the cones; 0: 1 */
} scrim_light;

typedef enum scrim_lighting {
    SCRIM_LIGHTING_ON,
    SCRIM_LIGHTING_OFF,     /* Direct3D's: the vertex's colour, or else white */
    SCRIM_LIGHTING_DIFFUSE, /* unlit, showing the diffuse colour from its source */
} scrim_lighting;

/* Where one of the material's colours comes from. The material stands in for a colour that the vertices lack. */
typedef enum scrim_color_source {
    SCRIM_SOURCE_DEFAULT, /* COLOR0 for diffuse, COLOR1 for specular, and the material for the others */
    SCRIM_SOURCE_MATERIAL,
    SCRIM_SOURCE_COLOR0,
    SCRIM_SOURCE_COLOR1,
    SCRIM_SOURCE_PRODUCT, /* the material's colour times COLOR0, as in glTF */
} scrim_color_source;

/* ---- Texture stages. Operations keep Direct3D 9's numbers. ---- */

typedef enum scrim_texture_op {
    SCRIM_TEXTURE_OP_DEFAULT, /* in stage 0, MODULATE for colour and SELECT_ARG1 for alpha; elsewhere DISABLE */
    SCRIM_TEXTURE_OP_DISABLE = 1,
    SCRIM_TEXTURE_OP_SELECT_ARG1,
    SCRIM_TEXTURE_OP_SELECT_ARG2,
    SCRIM_TEXTURE_OP_MODULATE,
    SCRIM_TEXTURE_OP_MODULATE_2X,
    SCRIM_TEXTURE_OP_MODULATE_4X,
    SCRIM_TEXTURE_OP_ADD,
    SCRIM_TEXTURE_OP_ADD_SIGNED,
    SCRIM_TEXTURE_OP_ADD_SIGNED_2X,
    SCRIM_TEXTURE_OP_SUBTRACT,
    SCRIM_TEXTURE_OP_ADD_SMOOTH,
    SCRIM_TEXTURE_OP_BLEND_DIFFUSE_ALPHA,
    SCRIM_TEXTURE_OP_BLEND_TEXTURE_ALPHA,
    SCRIM_TEXTURE_OP_BLEND_FACTOR_ALPHA,
    SCRIM_TEXTURE_OP_BLEND_TEXTURE_ALPHA_PM,
    SCRIM_TEXTURE_OP_BLEND_CURRENT_ALPHA,
    SCRIM_TEXTURE_OP_MODULATE_ALPHA_ADD_COLOR = 18,
    SCRIM_TEXTURE_OP_MODULATE_COLOR_ADD_ALPHA,
    SCRIM_TEXTURE_OP_MODULATE_INV_ALPHA_ADD_COLOR,
    SCRIM_TEXTURE_OP_MODULATE_INV_COLOR_ADD_ALPHA,
    SCRIM_TEXTURE_OP_DOT_PRODUCT3 = 24,
    SCRIM_TEXTURE_OP_MULTIPLY_ADD,
    SCRIM_TEXTURE_OP_LERP,
} scrim_texture_op;

/* One of the sources, with either modifier or both. */
enum scrim_texture_arg {
    SCRIM_ARG_DEFAULT, /* TEXTURE for arg1, and CURRENT for the others */
    SCRIM_ARG_DIFFUSE,
    SCRIM_ARG_CURRENT,
    SCRIM_ARG_TEXTURE,
    SCRIM_ARG_FACTOR,
    SCRIM_ARG_SPECULAR,
    SCRIM_ARG_TEMP,
    SCRIM_ARG_CONSTANT,
    SCRIM_ARG_COMPLEMENT = 0x10,
    SCRIM_ARG_ALPHA_REPLICATE = 0x20,
};

typedef struct scrim_combiner {
    scrim_texture_op op;
    uint32_t arg1, arg2, arg0;
} scrim_combiner;

typedef enum scrim_coordinates {
    SCRIM_COORDINATES_DEFAULT,                             /* the vertex's set of the stage's own number */
    SCRIM_COORDINATES_SET0,                                /* add n for TEXCOORDn */
    SCRIM_COORDINATES_NORMAL = SCRIM_COORDINATES_SET0 + 8, /* these four are generated in camera space */
    SCRIM_COORDINATES_POSITION,
    SCRIM_COORDINATES_REFLECTION,
    SCRIM_COORDINATES_SPHERE_MAP, /* (0.5 + normal.x / 2, 0.5 - normal.y / 2) */
} scrim_coordinates;

/* The first stage that is disabled, or whose colour reads a texture that it lacks, ends the cascade. */
typedef struct scrim_texture_stage {
    scrim_texture *texture; /* not retained: it must be alive whenever the state is applied; so too the sampler */
    scrim_sampler *sampler; /* NULL: trilinear and wrapping */
    scrim_combiner color, alpha;
    bool result_to_temp;
    scrim_color constant;
    scrim_coordinates coordinates;
    /* With a count of 1 to 4, the coordinates are that many components of (u, v, 1, 0) * transform, or of
     * (x, y, z, 1) * transform if they are generated in three dimensions. */
    uint32_t transform_count;
    bool projected; /* the last of them divides the others */
    scrim_mat4 transform;
} scrim_texture_stage;

/* ---- The whole state. All zeros is Direct3D 9's default, and a matrix of zeros is the identity. ---- */

typedef struct scrim_fixed_state {
    scrim_mat4 world, view, projection;

    scrim_lighting lighting;
    scrim_material material;
    scrim_color ambient;
    scrim_light lights[SCRIM_MAX_LIGHTS];
    bool specular_enable;
    bool local_viewer_disable;
    bool normalize_normals; /* needed once the world matrix scales */
    bool two_sided;         /* back faces are lit with the normal reversed; needs both stages */
    bool color_vertex_disable;
    scrim_color_source diffuse_source, specular_source, ambient_source, emissive_source;

    scrim_texture_stage stages[SCRIM_MAX_TEXTURE_STAGES];
    scrim_color texture_factor; /* white in a new state, as in Direct3D */

    scrim_fog_mode vertex_fog; /* counts while scrim_legacy_state enables fog and has no table mode */
    bool range_fog;            /* by distance from the eye, instead of by depth */

    /* A point's size is then in camera space: viewport height * size / sqrt(a + b distance + c distance^2). */
    bool point_scale_enable;
    float point_scale[3]; /* all 0: (1, 0, 0) */
} scrim_fixed_state;

typedef struct scrim_fixed scrim_fixed;

SCRIM_API scrim_fixed *scrim_fixed_create(scrim_device *device, scrim_error *error);
/* Before the device, like everything above the pipeline. */
SCRIM_API void scrim_fixed_destroy(scrim_fixed *fixed);

/* The state, to read or change at any time. It lives as long as `fixed`. */
SCRIM_API scrim_fixed_state *scrim_fixed_edit(scrim_fixed *fixed);

typedef enum scrim_fixed_stages {
    SCRIM_FIXED_VERTEX = 1, /* feeds the pixel shader that is bound */
    SCRIM_FIXED_PIXEL = 2,  /* takes its colours and coordinates from the shaders that are bound */
    SCRIM_FIXED_BOTH = 3,   /* also unbinds any geometry shader */
} scrim_fixed_stages;

/* Binds the stages' shaders, constants, textures and samplers, for the input layout, legacy state and viewport that the
 * device has now. Call it again after changing any of those, or the state. */
SCRIM_API bool scrim_fixed_apply(scrim_fixed *fixed, scrim_fixed_stages stages, scrim_error *error);

#endif
