/* A mesh keeps each attribute in a buffer of its own, so that a new pose rewrites only what moves and a layout can be
 * put together for any shader. What only some shaders need (tangents, edges, neighbours) is made when one first asks,
 * from copies on the host. */
#ifndef SCRIM_MESH_MESH_H
#define SCRIM_MESH_MESH_H

#include <scrim/mesh.h>

#include "base/util.h"

/* Also the vertex buffers' slots. */
typedef enum mesh_stream {
    STREAM_POSITION,
    STREAM_NORMAL,
    STREAM_TANGENT,
    STREAM_BINORMAL,
    STREAM_COLOR,
    STREAM_CONSTANTS, /* with a stride of 0, for the inputs that nothing else serves */
    STREAM_TEXCOORD,
    STREAM_COUNT = STREAM_TEXCOORD + SCRIM_MAX_TEXCOORD_SETS,
} mesh_stream;

typedef struct mesh_subset {
    scrim_subset given;
    bool ignores_alpha; /* it was declared opaque, not found so */
} mesh_subset;

typedef struct mesh_range {
    uint32_t first, count;
} mesh_range;

/* The subsets as some other primitive. */
typedef struct mesh_primitives {
    scrim_buffer *indices;
    mesh_range *ranges; /* NULL until they are made */
} mesh_primitives;

struct scrim_mesh {
    scrim_device *device;
    uint32_t vertex_count, index_count, subset_count;
    scrim_vec3 *positions, *normals;
    scrim_vec4 *tangents;
    scrim_vec2 *texcoords; /* the first set */
    uint32_t *indices, *position_ids;
    uint32_t *twins; /* for each vertex, the first at its position */
    uint8_t *alphas; /* of the vertex colours; NULL when they are all opaque */
    mesh_subset *subsets;
    bool normals_given, tangents_known, tangents_uploaded, ignores_materials;

    scrim_buffer *streams[STREAM_COUNT], *index_buffer;
    scrim_input_layout *own_layout;
    scrim_texture *white[SCRIM_TEXTURE_CUBE + 1];
    mesh_primitives derived[SCRIM_PRIMITIVE_TRIANGLE_ADJ + 1];
};

static inline uint32_t mesh_index(const uint32_t *indices, uint32_t at) { return indices ? indices[at] : at; }

static inline bool mesh_is_triangles(const scrim_subset *subset) {
    return subset->topology == SCRIM_TOPOLOGY_DEFAULT || subset->topology == SCRIM_TOPOLOGY_TRIANGLE_LIST;
}

/* mesh.c */
bool mesh_upload(scrim_mesh *mesh, mesh_stream stream, const void *data, scrim_error *error);
uint32_t mesh_stride(mesh_stream stream);

/* check.c */
bool mesh_check_desc(const scrim_mesh_desc *desc, scrim_error *error);
bool mesh_check_subset(const scrim_subset *subset, uint32_t index, uint32_t available, scrim_error *error);

/* phases.c */
/* Gives NULL for colours that leave every vertex opaque, which includes those whose alpha is unused. */
bool mesh_read_alphas(const scrim_mesh_desc *desc, uint8_t **alphas, scrim_error *error);
bool mesh_material_alpha_is_unused(const scrim_mesh_desc *desc);
scrim_phase mesh_decide_phase(const scrim_subset *subset, const uint32_t *indices, const uint8_t *alphas);

/* normals.c */
bool mesh_find_twins(scrim_mesh *mesh, scrim_error *error);
/* Replaces the normals that are zero or not finite. */
bool mesh_complete_normals(scrim_mesh *mesh, scrim_error *error);
bool mesh_upload_tangents(scrim_mesh *mesh, scrim_error *error);

/* primitives.c */
const mesh_primitives *mesh_derive(scrim_mesh *mesh, scrim_primitive primitive, scrim_error *error);

#endif
