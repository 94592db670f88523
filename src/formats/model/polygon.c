/* Faces that are not triangles. A polygon that may be concave is cut up by clipping its ears. */
#include "formats/model/source.h"

enum { TESTS_PER_CORNER = 32 }; /* real outlines need about three; past this, a tangled one is cut blindly */

typedef struct outline {
    const scrim_vec3 *positions;
    const uint32_t *corners;
    scrim_vec3 normal;
} outline;

/* Positive when a, b and c turn the way that the whole polygon does. */
static float turn(const outline *o, uint32_t a, uint32_t b, uint32_t c) {
    const scrim_vec3 from = o->positions[o->corners[a]];
    return scrim_vec3_dot(o->normal, scrim_vec3_cross(scrim_vec3_subtract(o->positions[o->corners[b]], from),
                                                      scrim_vec3_subtract(o->positions[o->corners[c]], from)));
}

static scrim_vec3 area_vector(const outline *o, uint32_t count) {
    const scrim_vec3 first = o->positions[o->corners[0]];
    scrim_vec3 sum = {0};
    for (uint32_t i = 2; i < count; i++)
        sum = scrim_vec3_add(sum, scrim_vec3_cross(scrim_vec3_subtract(o->positions[o->corners[i - 1]], first),
                                                   scrim_vec3_subtract(o->positions[o->corners[i]], first)));
    return sum;
}

static bool can_be_a_fan(const outline *o, uint32_t count) {
    for (uint32_t i = 2; i < count; i++)
        if (turn(o, 0, i - 1, i) < 0)
            return false;
    return true;
}

/* An outline with a hole passes twice through the ends of its bridge, so a corner that merely coincides does not count.
 */
static bool is_ear(const outline *o, const uint16_t *next, uint32_t a) {
    const uint32_t b = next[a], c = next[b];
    if (turn(o, a, b, c) <= 0)
        return false;
    for (uint32_t p = next[c]; p != a; p = next[p]) {
        const float ab = turn(o, a, b, p), bc = turn(o, b, c, p), ca = turn(o, c, a, p);
        if (ab >= 0 && bc >= 0 && ca >= 0 && (ab > 0) + (bc > 0) + (ca > 0) >= 2)
            return false;
    }
    return true;
}

static void clip_ears(const outline *o, uint32_t count, uint32_t *triangles) {
    uint16_t next[MODEL_MAX_CONCAVE_CORNERS];
    for (uint32_t i = 0; i < count; i++)
        next[i] = (uint16_t)((i + 1) % count);
    uint32_t tests_left = TESTS_PER_CORNER * count;
    for (uint32_t a = 0, left = count; left >= 3; left--, triangles += 3) {
        for (uint32_t tried = 0; tried < left && tests_left && !is_ear(o, next, a); tried++, tests_left--)
            a = next[a];
        triangles[0] = a, triangles[1] = next[a], triangles[2] = next[next[a]];
        next[a] = next[next[a]];
    }
}

void source_cut_polygon(loader *load, const scrim_vec3 *positions, const uint32_t *corners, uint32_t count,
                        uint32_t *triangles) {
    outline o = {positions, corners};
    if (count > 3)
        o.normal = area_vector(&o, count);
    if (count > 3 && !can_be_a_fan(&o, count)) {
        loader_check_limit(load, count, MODEL_MAX_CONCAVE_CORNERS, "corners in a concave polygon");
        clip_ears(&o, count, triangles);
        return;
    }
    for (uint32_t i = 2; i < count; i++, triangles += 3)
        triangles[0] = 0, triangles[1] = i - 1, triangles[2] = i;
}

void source_make_point_cloud(loader *load, source_mesh *mesh, source_material *material) {
    mesh->index_count = mesh->position_count;
    mesh->corner_normals = NULL;
    mesh->indices = ARENA_ARRAY(load->memory, uint32_t, mesh->index_count);
    for (uint32_t p = 0; p < mesh->position_count; p++)
        mesh->indices[p] = p;
    ARENA_PUSH(load->memory, mesh->groups, (source_group){SCRIM_TOPOLOGY_POINT_LIST, 0, mesh->index_count, material});
}
