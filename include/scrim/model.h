/* Model files (libscrim-io): .x and OBJ, and through assimp glTF, FBX, Collada, STL, PLY, 3DS and PMX.
 *
 *     scrim_model *model = scrim_model_load("tiny.x", NULL, &error);
 *     scrim_model_mesh *drawn = scrim_model_mesh_create(model, device, &error);
 *     for (int frame = 0; frame < 100; frame++) {
 *         scrim_model_pose(model, &model->animations[0], frame / 25.0);
 *         scrim_model_mesh_update(drawn, model, &error);
 *         ... draw drawn->mesh ...
 *     }
 *
 * As in D3DX, a file's meshes become one, with their frames' transforms applied. Whatever the format, the result is
 * left-handed with +y up, clockwise front faces, and v running down the texture. A model needs no device; read its
 * fields freely, and change them only through these calls. Names are as the file has them, and may not be UTF-8. */
#ifndef SCRIM_MODEL_H
#define SCRIM_MODEL_H

#include <scrim/image.h>
#include <scrim/mesh.h>

typedef struct scrim_model_texture {
    const char *name;         /* as the file spells it */
    const char *path;         /* as found; NULL when it is missing, and the model's own when it is embedded */
    const scrim_image *image; /* NULL when it is missing, bad or not asked for */
    scrim_alpha alpha;
    bool embedded;
} scrim_model_texture;

typedef enum scrim_model_parameter_type {
    SCRIM_MODEL_PARAMETER_FLOATS,
    SCRIM_MODEL_PARAMETER_INTEGER,
    SCRIM_MODEL_PARAMETER_STRING, /* for a texture parameter, the name of a file: see scrim_files_find */
} scrim_model_parameter_type;

typedef struct scrim_model_parameter {
    const char *name;
    scrim_model_parameter_type type;
    const float *floats;
    uint32_t float_count;
    uint32_t integer;
    const char *string;
} scrim_model_parameter;

/* A .x file's EffectInstance. */
typedef struct scrim_model_effect {
    const char *name; /* as the file spells it */
    const char *path; /* as found; NULL when it is missing, which the loader has warned of */
    const scrim_model_parameter *parameters;
    uint32_t parameter_count;
} scrim_model_effect;

/* What the file says of a subset beyond its scrim_subset. Each pointer but the first may be NULL. */
typedef struct scrim_model_material {
    const char *name; /* may be empty */
    const scrim_model_texture *texture, *normal_map, *sphere_map;
    scrim_address address_u, address_v; /* of `texture`; never DEFAULT */
    const scrim_model_effect *effect;
} scrim_model_material;

typedef struct scrim_model_frame {
    const char *name;
    int32_t parent;   /* an earlier frame, or -1 */
    scrim_mat4 world; /* from the frame to the model, in the current pose */
} scrim_model_frame;

typedef struct scrim_model_animation {
    const char *name; /* may be empty */
    double duration;  /* seconds */
} scrim_model_animation;

typedef struct scrim_model {
    const char *path;
    const char *format; /* "x", or another format's usual extension */

    /* In the current pose. Normals are of unit length, or zero or NULL where the file has none and scrim_mesh will make
     * them. The subsets are in the file's order, none empty, with their phases decided and no device objects. Ambient
     * is the diffuse colour, and specular is black where the power is below 1. */
    scrim_mesh_desc geometry;
    const scrim_model_material *materials;            /* one for each subset */
    uint32_t triangle_count, line_count, point_count; /* a polygon of n corners is n - 2 triangles */
    scrim_bounds bounds;                              /* of the finite vertices that are used, in the current pose */

    const scrim_model_texture *textures; /* the materials' pointers lead here; each is listed once */
    const scrim_model_frame *frames;
    const scrim_model_animation *animations;
    uint32_t texture_count, frame_count, animation_count;
    uint32_t bone_count;
} scrim_model;

typedef struct scrim_model_options {
    scrim_files *files; /* NULL: a resolver whose root is the model's folder */
    scrim_warnings warnings;
    bool use_color_key;
    uint32_t color_key;      /* 0xrrggbb: see scrim_image_apply_color_key */
    bool decode_normal_maps; /* only effects read them */
    uint32_t threads;        /* that decode textures; 0: one for each core that the process may use */
} scrim_model_options;

/* `options` may be NULL. A texture that is missing or bad is a warning. The model starts in its rest pose, and does not
 * depend on the resolver afterwards. A hostile file may crash assimp, in the formats that it reads. */
SCRIM_API scrim_model *scrim_model_load(const char *path, const scrim_model_options *options, scrim_error *error);
/* The same for a file's bytes. `path` gives the extension, and the folder in which names are sought. */
SCRIM_API scrim_model *scrim_model_decode(const void *data, size_t size, const char *path,
                                          const scrim_model_options *options, scrim_error *error);
SCRIM_API void scrim_model_destroy(scrim_model *model);

/* By its name, or else by its number from 0. The error lists the names. */
SCRIM_API const scrim_model_animation *scrim_model_find_animation(const scrim_model *model, const char *name,
                                                                  scrim_error *error);

/* Moves the frames, skins the vertices, and updates the bounds. The animation repeats; NULL is the rest pose. The
 * result does not depend on earlier poses. */
SCRIM_API void scrim_model_pose(scrim_model *model, const scrim_model_animation *animation, double seconds);

/* ---- On a device ---- */

typedef struct scrim_model_mesh {
    scrim_mesh *mesh; /* with the model's subsets, their textures and samplers; effects are the caller's */
    scrim_texture *const *textures; /* one for each of the model's, with full mips; NULL where that has no image */
    uint32_t texture_count;
} scrim_model_mesh;

/* The result does not depend on the model afterwards. */
SCRIM_API scrim_model_mesh *scrim_model_mesh_create(const scrim_model *model, scrim_device *device, scrim_error *error);
/* The same, but each of the model's images is freed as soon as it is a texture, which nearly halves the peak of memory.
 * Their `image` fields are NULL afterwards, so this serves one device only. */
SCRIM_API scrim_model_mesh *scrim_model_mesh_create_once(scrim_model *model, scrim_device *device, scrim_error *error);
/* Takes over the model's current pose. Draws already issued keep the old one. */
SCRIM_API bool scrim_model_mesh_update(scrim_model_mesh *mesh, const scrim_model *model, scrim_error *error);
SCRIM_API void scrim_model_mesh_destroy(scrim_model_mesh *mesh);

#endif
