/* Normals and tangents made from the triangles, each corner weighted by its angle, as D3DX does. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/map.h"
#include "mesh/mesh.h"

/* ---- Vertices that share a position ---- */

static bool same_position(scrim_vec3 a, scrim_vec3 b) {
    return float_bits(a.x + 0.0f) == float_bits(b.x + 0.0f) && float_bits(a.y + 0.0f) == float_bits(b.y + 0.0f) &&
           float_bits(a.z + 0.0f) == float_bits(b.z + 0.0f);
}

bool mesh_find_twins(scrim_mesh *mesh, scrim_error *error) {
    if (mesh->twins)
        return true;
    size_t capacity = 2;
    while (capacity < 2 * (size_t)mesh->vertex_count)
        capacity *= 2;
    uint32_t *table = calloc(capacity, sizeof *table); /* vertices, counted from 1 */
    mesh->twins = table ? malloc(MAX(mesh->vertex_count, 1) * sizeof *mesh->twins) : NULL;
    for (uint32_t i = 0; mesh->twins && i < mesh->vertex_count; i++) {
        const scrim_vec3 position = scrim_vec3_add(mesh->positions[i], (scrim_vec3){0}); /* makes -0 into 0 */
        size_t slot = hash_bytes(&position, sizeof position) & (capacity - 1);
        while (table[slot] && !same_position(mesh->positions[table[slot] - 1], position))
            slot = (slot + 1) & (capacity - 1);
        table[slot] = table[slot] ? table[slot] : i + 1;
        mesh->twins[i] = table[slot] - 1;
    }
    free(table);
    return mesh->twins || FAIL_MEMORY(error);
}

/* ---- Sums over corners ---- */

typedef struct corner_sums {
    scrim_vec3 first, second;
} corner_sums;

/* What one triangle gives to each of its corners, before weighting. `edges` are of unit length, and run round it. */
typedef corner_sums triangle_measure(const scrim_mesh *mesh, const uint32_t corners[3], const scrim_vec3 edges[3]);

static void add_triangle(const scrim_mesh *mesh, const uint32_t corners[3], triangle_measure *measure,
                         corner_sums *sums) {
    scrim_vec3 edges[3];
    for (int i = 0; i < 3; i++)
        edges[i] = scrim_vec3_normalize(
            scrim_vec3_subtract(mesh->positions[corners[(i + 1) % 3]], mesh->positions[corners[i]]));
    const corner_sums value = measure(mesh, corners, edges);
    for (int i = 0; i < 3; i++) {
        const float cosine = -scrim_vec3_dot(edges[i], edges[(i + 2) % 3]), angle = acosf(CLAMP(cosine, -1, 1));
        corner_sums *sum = &sums[corners[i]];
        sum->first = scrim_vec3_add(sum->first, scrim_vec3_scale(value.first, angle));
        sum->second = scrim_vec3_add(sum->second, scrim_vec3_scale(value.second, angle));
    }
}

static corner_sums *sum_over_corners(const scrim_mesh *mesh, triangle_measure *measure) {
    corner_sums *sums = calloc(MAX(mesh->vertex_count, 1), sizeof *sums);
    for (uint32_t n = 0; sums && n < mesh->subset_count; n++) {
        const scrim_subset *subset = &mesh->subsets[n].given;
        for (uint32_t i = 0; mesh_is_triangles(subset) && i < subset->count / 3; i++) {
            const uint32_t at = subset->first + 3 * i;
            const uint32_t corners[] = {mesh_index(mesh->indices, at), mesh_index(mesh->indices, at + 1),
                                        mesh_index(mesh->indices, at + 2)};
            add_triangle(mesh, corners, measure, sums);
        }
    }
    return sums;
}

static scrim_vec3 edge_to(const scrim_mesh *mesh, const uint32_t corners[3], int corner) {
    return scrim_vec3_subtract(mesh->positions[corners[corner]], mesh->positions[corners[0]]);
}

static bool is_usable(scrim_vec3 direction) {
    const float square = scrim_vec3_dot(direction, direction);
    return square > 0 && isfinite(square);
}

/* ---- Normals ---- */

static corner_sums measure_normal(const scrim_mesh *mesh, const uint32_t corners[3], const scrim_vec3 edges[3]) {
    (void)mesh, (void)corners;
    return (corner_sums){scrim_vec3_normalize(scrim_vec3_cross(edges[2], edges[0]))};
}

bool mesh_complete_normals(scrim_mesh *mesh, scrim_error *error) {
    uint32_t first = 0;
    while (first < mesh->vertex_count && is_usable(mesh->normals[first]))
        first++;
    if (first == mesh->vertex_count)
        return true;
    if (!mesh_find_twins(mesh, error))
        return false;
    corner_sums *sums = sum_over_corners(mesh, measure_normal);
    if (!sums)
        return FAIL_MEMORY(error);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        sums[mesh->twins[i]].second = scrim_vec3_add(sums[mesh->twins[i]].second, sums[i].first);
    /* Vertices at one position share a normal if it is near their own: a texture's seam closes, and a crease stays. */
    const float seam_cosine = 0.94f;
    for (uint32_t i = first; i < mesh->vertex_count; i++) {
        if (is_usable(mesh->normals[i]))
            continue;
        const scrim_vec3 own = scrim_vec3_normalize(sums[i].first);
        const scrim_vec3 shared = scrim_vec3_normalize(sums[mesh->twins[i]].second);
        mesh->normals[i] = scrim_vec3_dot(own, shared) > seam_cosine ? shared
                           : is_usable(own)                          ? own
                           : is_usable(shared)                       ? shared
                                                                     : (scrim_vec3){0, 1, 0};
    }
    free(sums);
    return true;
}

/* ---- Tangents ---- */

/* The directions in which u and v grow. */
static corner_sums measure_tangents(const scrim_mesh *mesh, const uint32_t corners[3], const scrim_vec3 edges[3]) {
    (void)edges;
    if (!mesh->texcoords)
        return (corner_sums){0};
    const scrim_vec2 origin = mesh->texcoords[corners[0]], b = mesh->texcoords[corners[1]],
                     c = mesh->texcoords[corners[2]];
    const float u1 = b.x - origin.x, v1 = b.y - origin.y, u2 = c.x - origin.x, v2 = c.y - origin.y;
    const float area = u1 * v2 - u2 * v1, sign = (float)((area > 0) - (area < 0));
    const scrim_vec3 edge1 = scrim_vec3_scale(edge_to(mesh, corners, 1), sign);
    const scrim_vec3 edge2 = scrim_vec3_scale(edge_to(mesh, corners, 2), sign);
    return (corner_sums){
        scrim_vec3_normalize(scrim_vec3_subtract(scrim_vec3_scale(edge1, v2), scrim_vec3_scale(edge2, v1))),
        scrim_vec3_normalize(scrim_vec3_subtract(scrim_vec3_scale(edge2, u1), scrim_vec3_scale(edge1, u2)))};
}

static scrim_vec4 make_tangent(scrim_vec3 normal, corner_sums sums) {
    scrim_vec3 binormal = scrim_vec3_cross(normal, scrim_vec3_normalize(sums.first));
    if (scrim_vec3_dot(binormal, binormal) < 1e-8f)
        binormal = scrim_vec3_cross(normal, fabsf(normal.x) < 0.9f ? (scrim_vec3){1, 0, 0} : (scrim_vec3){0, 0, 1});
    const scrim_vec3 tangent = scrim_vec3_normalize(scrim_vec3_cross(binormal, normal));
    return (scrim_vec4){tangent.x, tangent.y, tangent.z, scrim_vec3_dot(binormal, sums.second) < 0 ? -1 : 1};
}

static bool make_tangents(scrim_mesh *mesh, scrim_error *error) {
    if (!mesh->tangents)
        mesh->tangents = malloc(MAX(mesh->vertex_count, 1) * sizeof *mesh->tangents);
    corner_sums *sums = mesh->tangents ? sum_over_corners(mesh, measure_tangents) : NULL;
    if (!sums)
        return FAIL_MEMORY(error);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        mesh->tangents[i] = make_tangent(scrim_vec3_normalize(mesh->normals[i]), sums[i]);
    free(sums);
    mesh->tangents_known = true;
    return true;
}

bool mesh_upload_tangents(scrim_mesh *mesh, scrim_error *error) {
    if (mesh->tangents_uploaded)
        return true;
    if (!mesh->tangents_known && !make_tangents(mesh, error))
        return false;
    scrim_vec3 *binormals = malloc(MAX(mesh->vertex_count, 1) * sizeof *binormals);
    if (!binormals)
        return FAIL_MEMORY(error);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const scrim_vec4 t = mesh->tangents[i];
        binormals[i] =
            scrim_vec3_scale(scrim_vec3_cross(mesh->normals[i], (scrim_vec3){t.x, t.y, t.z}), t.w < 0 ? -1 : 1);
    }
    mesh->tangents_uploaded = mesh_upload(mesh, STREAM_TANGENT, mesh->tangents, error) &&
                              mesh_upload(mesh, STREAM_BINORMAL, binormals, error);
    free(binormals);
    return mesh->tangents_uploaded;
}
