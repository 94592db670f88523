/* What lies behind a scrim_model. Loading goes: a reader, then assemble.c (with vertices.c for each mesh and
 * materials.c for each subset), then textures.c, then the rest pose. */
#ifndef SCRIM_FORMATS_MODEL_MODEL_H
#define SCRIM_FORMATS_MODEL_MODEL_H

#include "formats/model/source.h"

/* One image, however many names lead to it. */
typedef struct model_image {
    const char *label; /* for messages */
    const char *path;  /* NULL when it is embedded */
    scrim_file file;
    const void *data;
    size_t size;
    bool wanted, keyed;
    scrim_image *image;
    scrim_alpha alpha;
    scrim_error error;
} model_image;

typedef struct animated_frame {
    bool moved;
    transform local;
} animated_frame;

typedef struct model_state {
    scrim_model model; /* first, so that a pointer to one is a pointer to the other */
    arena memory;

    /* The model's own arrays, where they may be written. */
    scrim_vec3 *positions, *normals;
    scrim_vec4 *tangents;
    scrim_subset *subsets;
    scrim_model_frame *frames;
    scrim_model_texture *textures;
    ARRAY(model_image *) images;

    /* Kept after loading only when there are animations. */
    arena source_memory;
    source_model source;
    animated_frame *animated;  /* for each frame */
    scrim_mat4 *bone_matrices; /* room for those of any one mesh */

    /* While loading. */
    model_image **image_of_texture;
    map textures_by_name, images_by_origin, effects_by_name;
} model_state;

const char *model_keep_string(model_state *state, const char *text);

void model_assemble(loader *load, model_state *state);

/* Splits positions into vertices, and lists the bones of each. */
void model_prepare_mesh(loader *load, source_mesh *mesh);
/* Whether a prepared mesh's faces are wound against their normals or, lacking those, around its inside. */
bool model_is_inside_out(const source_mesh *mesh);

void model_reserve_textures(loader *load, model_state *state, size_t subset_count);
void model_apply_material(loader *load, model_state *state, source_material *source, scrim_subset *subset,
                          scrim_model_material *material);
/* Once the texture is decoded. */
void model_apply_texture(const scrim_model_texture *texture, scrim_subset *subset);
void model_decode_images(loader *load, model_state *state);

void model_release_image(model_state *state, const scrim_image *image);

void model_place_frames(model_state *state);
/* Whether an instance is mirrored in the frames' current places. */
bool model_is_mirrored(model_state *state, const source_instance *instance);
void model_place_vertices(model_state *state);

#endif
