/* A model as its file has it: meshes, the frames that place them, and keys. Each reader fills one of these,
 * and the rest of this folder makes a scrim_model of it, whatever the format. */
#ifndef SCRIM_FORMATS_MODEL_SOURCE_H
#define SCRIM_FORMATS_MODEL_SOURCE_H

#include <scrim/model.h>

#include "base/array.h"
#include "base/error.h"
#include "base/map.h"
#include "formats/model/transform.h"
#include "formats/pages.h"

enum {
    MODEL_MAX_VERTICES = 1 << 26,
    MODEL_MAX_INDICES = 3 << 26,
    MODEL_MAX_WEIGHTS = 1 << 28,
    MODEL_MAX_CONCAVE_CORNERS = 4096, /* cutting up such a polygon takes quadratic time */
    MODEL_MAX_OBJECTS = 1 << 20,      /* frames, subsets or bones */
    MODEL_MAX_DEPTH = 1000,           /* of frames */
    MODEL_MAX_NAME = 1024,            /* bytes; a frame's name is kept for each place that it is used in */
    MODEL_MAX_TEXTURES = 4096,
    MODEL_MAX_TEXTURE_MIB = 4096,
    MODEL_MAX_WARNINGS = 100,
};

#define NO_INDEX UINT32_MAX

typedef struct source_texture {
    const char *name; /* NULL: no texture */
    const void *data; /* an embedded image file */
    size_t size;
} source_texture;

typedef struct source_material {
    const char *name;
    scrim_material colors; /* ambient is not read */
    source_texture texture, normal_map, sphere_map;
    scrim_address address_u, address_v; /* 0: WRAP */
    scrim_model_effect effect;
    scrim_phase phase; /* AUTOMATIC where the format does not say */
    float alpha_cutoff;
    bool two_sided, sphere_map_adds;
    bool is_default;                    /* stands in where the file gives none */
    const scrim_model_material *result; /* made when a subset first uses it */
} source_material;

typedef struct source_group {
    scrim_topology topology;
    uint32_t first_index, index_count;
    source_material *material;
} source_group;

typedef struct source_bone {
    uint32_t frame; /* NO_INDEX when the file lacks it: its vertices then stay with the mesh */
    scrim_mat4 offset;
    uint32_t count;
    uint32_t *positions;
    float *weights;
} source_bone;

typedef struct influence {
    uint32_t bone;
    float weight;
} influence;

typedef struct source_mesh {
    /* One of each for every position; any but the first may be NULL. */
    uint32_t position_count;
    scrim_vec3 *positions, *tangents, *binormals;
    scrim_color *colors;
    scrim_vec2 *texcoords[SCRIM_MAX_TEXCOORD_SETS];
    uint32_t texcoord_count; /* one past the last set */

    uint32_t *indices, index_count;
    ARRAY(source_group) groups;
    ARRAY(source_bone) bones;

    /* A reader gives one normal for each position, or gives `corner_normals`, which runs beside `indices`. Any normal
     * may be absent or unusable. */
    scrim_vec3 *normals;
    uint32_t normal_count, *corner_normals;
    bool may_be_wound_for_mirror; /* the format does not say whether a mirroring frame reverses the faces */

    /* Filled by model_prepare_mesh, after which `indices` and `normals` count vertices. Those past the positions are
     * copies. */
    uint32_t vertex_count, *copied_from;
    bool *used;
    uint32_t *first_influence; /* for each position, and one more */
    influence *influences;
} source_mesh;

static inline uint32_t position_of(const source_mesh *mesh, uint32_t vertex) {
    return vertex < mesh->position_count ? vertex : mesh->copied_from[vertex - mesh->position_count];
}

typedef struct source_frame {
    const char *name;
    uint32_t parent; /* an earlier frame, or NO_INDEX */
    scrim_mat4 local;
} source_frame;

typedef struct source_instance {
    source_mesh *mesh;
    uint32_t frame; /* or NO_INDEX */
} source_instance;

typedef struct source_key {
    double time; /* in ticks */
    scrim_vec4 value;
} source_key;

typedef struct source_track {
    source_key *keys;
    uint32_t count; /* with none, the frame keeps its own value */
} source_track;

typedef struct source_channel {
    uint32_t frame; /* or NO_INDEX */
    source_track tracks[PART_COUNT];
} source_channel;

typedef struct source_animation {
    const char *name;
    double ticks_per_second;
    ARRAY(source_channel) channels;
} source_animation;

typedef struct source_model {
    const char *format;
    bool keeps_positions; /* a mesh's positions are the file's own, with no copies among them */
    ARRAY(source_frame) frames;
    ARRAY(source_instance) instances;
    ARRAY(source_animation) animations;
} source_model;

/* One load. Whatever fails, memory included, jumps to `on_failure`, so all that is allocated must hang from here. */
typedef struct loader {
    const char *path;
    scrim_model_options options; /* with a resolver */
    arena *memory;               /* the source's */
    arena scratch;               /* emptied between steps */
    source_model *source;
    void (*release_reader)(void *state); /* for what a reader holds outside the arenas */
    void *reader_state;
    scrim_file side_file; /* one that a reader is in the middle of */
    uint32_t warning_count;
    jmp_buf on_failure;
    scrim_error *error;
} loader;

/* Both put the file's name in front of the message. */
PRINTF_LIKE(3) _Noreturn void loader_fail(loader *load, scrim_error_code code, const char *format, ...);
PRINTF_LIKE(2) void loader_warn(loader *load, const char *format, ...);
/* Names the line and column of `at`. */
_Noreturn void loader_fail_in_text(loader *load, scrim_error_code code, const char *text, const char *at,
                                   const char *cause);
/* Also turns UTF-16 into UTF-8, where the mark says that a text file is in it. */
void loader_drop_byte_order_mark(loader *load, scrim_file *file);

static inline void loader_check_limit(loader *load, size_t count, size_t limit, const char *what) {
    if (count > limit)
        loader_fail(load, SCRIM_ERROR_LIMIT, "the model is past the limit of %zu %s", limit, what);
}

bool x_has_signature(const char *data, size_t size);
void x_read(loader *load, const char *data, size_t size);
void obj_read(loader *load, const char *data, size_t size);
/* The format's usual extension, or NULL when it is not one of those that assimp reads for us. */
const char *assimp_format_of(const char *path);
void assimp_read(loader *load, const char *data, size_t size);

static inline source_material source_default_material(void) {
    return (source_material){.name = "", .colors.diffuse = {0.8f, 0.8f, 0.8f, 1}, .is_default = true};
}

/* The top frame of a right-handed file. As a mirror, it also makes the assembly turn the faces and the tangents. */
static inline scrim_mat4 source_from_right_handed(void) { return scrim_mat4_scaling((scrim_vec3){1, 1, -1}); }

/* Writes count - 2 triangles, as places in `corners`, that cover the polygon and keep its winding. */
void source_cut_polygon(loader *load, const scrim_vec3 *positions, const uint32_t *corners, uint32_t count,
                        uint32_t *triangles);
/* For a reader that may be given only some of the colours. */
void source_add_white_colors(loader *load, source_mesh *mesh);
/* For a mesh without faces. */
void source_make_point_cloud(loader *load, source_mesh *mesh, source_material *material);
double source_animation_last_tick(const source_animation *animation);

#endif
