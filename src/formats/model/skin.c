/* From the places of the frames to the places of the vertices. A skinned vertex blends its bones' matrices and is then
 * transformed like any other. */
#include <math.h>

#include "formats/model/model.h"

typedef float lanes __attribute__((vector_size(16)));

typedef struct placement {
    lanes rows[4];
    lanes normal_rows[3]; /* the inverse transpose, up to a positive factor; it exists even for a flattening matrix */
    bool mirrors;
} placement;

static lanes cross(lanes a, lanes b) {
    const lanes turned = a * __builtin_shufflevector(b, b, 1, 2, 0, 3) - __builtin_shufflevector(a, a, 1, 2, 0, 3) * b;
    return __builtin_shufflevector(turned, turned, 1, 2, 0, 3);
}

static float dot(lanes a, lanes b) {
    const lanes product = a * b;
    return product[0] + product[1] + product[2];
}

static lanes turn(scrim_vec3 v, const lanes rows[static 3]) { return v.x * rows[0] + v.y * rows[1] + v.z * rows[2]; }

static scrim_vec3 narrow(lanes v) { return (scrim_vec3){v[0], v[1], v[2]}; }

static scrim_vec3 unit(lanes v) {
    const float square = dot(v, v);
    return square > 1e-30f && square < 1e30f ? narrow(v / sqrtf(square)) : scrim_vec3_normalize(narrow(v));
}

static inline void derive_normal_rows(placement *p) {
    const lanes first = cross(p->rows[1], p->rows[2]);
    p->mirrors = dot(p->rows[0], first) < 0;
    const float sign = p->mirrors ? -1 : 1;
    p->normal_rows[0] = sign * first;
    p->normal_rows[1] = sign * cross(p->rows[2], p->rows[0]);
    p->normal_rows[2] = sign * cross(p->rows[0], p->rows[1]);
}

/* Works out the instance's bones, and returns the placement of the vertices that have none. */
static placement begin_instance(model_state *state, const source_instance *instance) {
    const scrim_mat4 world = instance->frame == NO_INDEX ? scrim_mat4_identity() : state->frames[instance->frame].world;
    for (size_t b = 0; b < instance->mesh->bones.count; b++) {
        const source_bone *bone = &instance->mesh->bones.items[b];
        state->bone_matrices[b] =
            bone->frame == NO_INDEX ? world : scrim_mat4_multiply(bone->offset, state->frames[bone->frame].world);
    }
    placement rigid;
    memcpy(rigid.rows, world.m, sizeof rigid.rows);
    derive_normal_rows(&rigid);
    return rigid;
}

static inline bool blend_bones(const model_state *state, const source_mesh *mesh, uint32_t position,
                               placement *blended) {
    if (!mesh->first_influence || mesh->first_influence[position] == mesh->first_influence[position + 1])
        return false;
    lanes sum[4] = {0};
    for (uint32_t i = mesh->first_influence[position]; i < mesh->first_influence[position + 1]; i++) {
        const float weight = mesh->influences[i].weight;
        lanes rows[4];
        memcpy(rows, state->bone_matrices[mesh->influences[i].bone].m, sizeof rows);
        sum[0] += weight * rows[0], sum[1] += weight * rows[1], sum[2] += weight * rows[2], sum[3] += weight * rows[3];
    }
    memcpy(blended->rows, sum, sizeof sum);
    derive_normal_rows(blended);
    return true;
}

bool model_is_mirrored(model_state *state, const source_instance *instance) {
    const source_mesh *mesh = instance->mesh;
    placement rigid = begin_instance(state, instance), blended;
    if (!mesh->bones.count)
        return rigid.mirrors;
    size_t mirrored = 0;
    for (uint32_t position = 0; position < mesh->position_count; position++)
        mirrored += blend_bones(state, mesh, position, &blended) ? blended.mirrors : rigid.mirrors;
    return mirrored > mesh->position_count / 2;
}

static scrim_vec4 place_tangent(const source_mesh *mesh, uint32_t vertex, uint32_t position, const placement *p) {
    const scrim_vec3 given = mesh->tangents[position], tangent = unit(turn(given, p->rows));
    const bool opposed = mesh->binormals &&
                         scrim_vec3_dot(scrim_vec3_cross(mesh->normals[vertex], given), mesh->binormals[position]) < 0;
    return (scrim_vec4){tangent.x, tangent.y, tangent.z, opposed != p->mirrors ? -1 : 1};
}

static inline void include(scrim_bounds *bounds, scrim_vec3 p) {
    const bool inside = p.x >= bounds->min.x && p.x <= bounds->max.x && p.y >= bounds->min.y && p.y <= bounds->max.y &&
                        p.z >= bounds->min.z && p.z <= bounds->max.z;
    if (!inside)
        *bounds = scrim_bounds_include(*bounds, p);
}

static void place_instance(model_state *state, const source_instance *instance, size_t first, scrim_bounds *bounds) {
    const source_mesh *mesh = instance->mesh;
    placement rigid = begin_instance(state, instance), blended;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        const uint32_t position = position_of(mesh, v);
        const placement *p = blend_bones(state, mesh, position, &blended) ? &blended : &rigid;
        const scrim_vec3 placed = narrow(turn(mesh->positions[position], p->rows) + p->rows[3]);
        state->positions[first + v] = placed;
        if (mesh->used[v])
            include(bounds, placed);
        if (mesh->normals)
            state->normals[first + v] = unit(turn(mesh->normals[v], p->normal_rows));
        if (mesh->normals && state->tangents)
            state->tangents[first + v] = place_tangent(mesh, v, position, p);
    }
}

void model_place_vertices(model_state *state) {
    scrim_bounds bounds = scrim_bounds_empty();
    for (size_t i = 0, first = 0; i < state->source.instances.count; i++) {
        place_instance(state, &state->source.instances.items[i], first, &bounds);
        first += state->source.instances.items[i].mesh->vertex_count;
    }
    state->model.bounds = bounds.min.x <= bounds.max.x ? bounds : (scrim_bounds){0};
}
