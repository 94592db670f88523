/* From a file's positions to vertices. A position becomes several vertices where its corners differ in their normal.
 * Corners without a usable normal are parted at creases instead, and left with a zero for scrim_mesh to fill in: one
 * normal across a box's corner would smear its faces, and across the two sides of a sheet would cancel. */
#include <math.h>

#include "formats/model/model.h"

enum { MAX_COMPARED = 16 };               /* keeps the apex of a fine cone from taking quadratic time */
static const float crease_cosine = 0.42f; /* 65 degrees: a six-sided tube is still round */

typedef enum vertex_kind { VERTEX_UNUSED, VERTEX_GIVEN, VERTEX_GENERATED } vertex_kind;

typedef struct vertex {
    scrim_vec3 direction; /* the file's normal, or the normal of the first face */
    vertex_kind kind;
    uint32_t next; /* at the same position; 0 ends the chain */
} vertex;

typedef struct splitter {
    loader *load;
    source_mesh *mesh;
    vertex *originals;
    ARRAY(vertex) copies;
    ARRAY(uint32_t) copied_from;
    bool any_given;
} splitter;

void source_add_white_colors(loader *load, source_mesh *mesh) {
    mesh->colors = ARRAY_TO_FILL(load->memory, scrim_color, mesh->position_count);
    for (size_t i = 0; i < mesh->position_count; i++)
        mesh->colors[i] = (scrim_color){1, 1, 1, 1};
}

static bool is_usable(scrim_vec3 normal) {
    const float square = scrim_vec3_dot(normal, normal);
    return square > 1e-30f && square < INFINITY;
}

static scrim_vec3 face_vector(const source_mesh *mesh, const uint32_t *corners) {
    const scrim_vec3 a = mesh->positions[position_of(mesh, corners[0])];
    return scrim_vec3_cross(scrim_vec3_subtract(mesh->positions[position_of(mesh, corners[1])], a),
                            scrim_vec3_subtract(mesh->positions[position_of(mesh, corners[2])], a));
}

static vertex *vertex_at(const splitter *s, uint32_t index) {
    return index < s->mesh->position_count ? &s->originals[index] : &s->copies.items[index - s->mesh->position_count];
}

static bool joins(vertex *existing, const vertex *corner) {
    const scrim_vec3 a = existing->direction, b = corner->direction;
    if (existing->kind != corner->kind)
        return false;
    if (corner->kind == VERTEX_GIVEN)
        return a.x == b.x && a.y == b.y && a.z == b.z;
    if (!is_usable(a)) /* a face without area takes any side */
        existing->direction = b;
    return !is_usable(a) || !is_usable(b) || scrim_vec3_dot(a, b) > crease_cosine;
}

static uint32_t find_vertex(splitter *s, uint32_t position, vertex corner) {
    vertex *original = &s->originals[position];
    if (original->kind == VERTEX_UNUSED) {
        *original = corner;
        return position;
    }
    for (uint32_t index = position, compared = 0; compared < MAX_COMPARED && (index || !compared); compared++) {
        if (joins(vertex_at(s, index), &corner))
            return index;
        index = vertex_at(s, index)->next;
    }
    corner.next = original->next;
    original->next = s->mesh->position_count + (uint32_t)s->copies.count;
    loader_check_limit(s->load, original->next + 1, MODEL_MAX_VERTICES, "vertices");
    ARENA_PUSH(&s->load->scratch, s->copies, corner);
    ARENA_PUSH(s->load->memory, s->copied_from, position);
    s->mesh->copied_from = s->copied_from.items;
    return original->next;
}

static void split_group(splitter *s, const source_group *group) {
    source_mesh *mesh = s->mesh;
    scrim_vec3 face_normal = {0};
    for (uint32_t i = 0, known_face = NO_INDEX; i < group->index_count; i++) {
        const uint32_t at = group->first_index + i;
        const uint32_t normal = mesh->corner_normals ? mesh->corner_normals[at] : mesh->indices[at];
        const bool given = normal < mesh->normal_count && is_usable(mesh->normals[normal]);
        if (!given && group->topology == SCRIM_TOPOLOGY_TRIANGLE_LIST && known_face != i / 3) {
            known_face = i / 3;
            face_normal = scrim_vec3_normalize(face_vector(mesh, mesh->indices + at - i % 3));
        }
        const vertex corner = {given ? mesh->normals[normal] : face_normal, given ? VERTEX_GIVEN : VERTEX_GENERATED};
        s->any_given |= given;
        mesh->indices[at] = find_vertex(s, mesh->indices[at], corner);
    }
}

static void split(loader *load, source_mesh *mesh) {
    splitter s = {.load = load, .mesh = mesh, .originals = ARRAY_TO_FILL(&load->scratch, vertex, mesh->position_count)};
    for (uint32_t g = 0; g < mesh->groups.count; g++)
        split_group(&s, &mesh->groups.items[g]);
    mesh->vertex_count += (uint32_t)s.copies.count;
    mesh->normals = s.any_given ? ARRAY_TO_FILL(load->memory, scrim_vec3, mesh->vertex_count) : NULL;
    for (uint32_t v = 0; mesh->normals && v < mesh->vertex_count; v++)
        if (vertex_at(&s, v)->kind == VERTEX_GIVEN)
            mesh->normals[v] = vertex_at(&s, v)->direction;
}

static bool has_good_vertex_normals(const source_mesh *mesh) {
    if (mesh->corner_normals || mesh->normal_count != mesh->position_count)
        return false;
    for (size_t i = 0; i < mesh->normal_count; i++)
        if (!is_usable(mesh->normals[i]))
            return false;
    return true;
}

static bool counts(const source_bone *bone, uint32_t i) { return bone->weights[i] > 0 && bone->weights[i] < INFINITY; }

/* Turns the bones' lists of positions into the positions' lists of bones, with weights that add up to 1. */
static void list_influences(loader *load, source_mesh *mesh) {
    uint32_t *ends = ARENA_ARRAY(load->memory, uint32_t, mesh->position_count + 2);
    float *sums = ARENA_ARRAY(&load->scratch, float, mesh->position_count);
    const source_bone *bones = mesh->bones.items;
    for (size_t b = 0; b < mesh->bones.count; b++)
        for (uint32_t i = 0; i < bones[b].count; i++)
            if (counts(&bones[b], i))
                ends[bones[b].positions[i] + 2]++, sums[bones[b].positions[i]] += bones[b].weights[i];
    for (size_t p = 2; p < mesh->position_count + 2; p++)
        ends[p] += ends[p - 1];
    mesh->influences = ARENA_ARRAY(load->memory, influence, ends[mesh->position_count + 1]);
    for (uint32_t b = 0; b < mesh->bones.count; b++)
        for (uint32_t i = 0; i < bones[b].count; i++)
            if (counts(&bones[b], i)) {
                const uint32_t position = bones[b].positions[i];
                mesh->influences[ends[position + 1]++] = (influence){b, bones[b].weights[i] / sums[position]};
            }
    mesh->first_influence = ends;
}

void model_prepare_mesh(loader *load, source_mesh *mesh) {
    mesh->vertex_count = mesh->position_count;
    if (!has_good_vertex_normals(mesh))
        split(load, mesh);
    mesh->used = ARENA_ARRAY(load->memory, bool, mesh->vertex_count);
    for (size_t i = 0; i < mesh->index_count; i++)
        mesh->used[mesh->indices[i]] = true;
    if (mesh->bones.count)
        list_influences(load, mesh);
    arena_free(&load->scratch);
}

static scrim_vec3 centre_of(const source_mesh *mesh) {
    scrim_bounds bounds = scrim_bounds_empty();
    for (size_t p = 0; p < mesh->position_count; p++)
        bounds = scrim_bounds_include(bounds, mesh->positions[p]);
    return scrim_vec3_lerp(bounds.min, bounds.max, 0.5f);
}

bool model_is_inside_out(const source_mesh *mesh) {
    const scrim_vec3 centre = mesh->normals ? (scrim_vec3){0} : centre_of(mesh);
    double outward = 0, total = 0;
    for (size_t i = 0; i + 2 < mesh->index_count; i += 3) {
        const uint32_t corner = mesh->indices[i];
        const scrim_vec3 away = mesh->normals ? mesh->normals[corner]
                                              : scrim_vec3_subtract(mesh->positions[position_of(mesh, corner)], centre);
        const scrim_vec3 face = face_vector(mesh, mesh->indices + i);
        const float agreement = scrim_vec3_dot(face, away);
        if (isfinite(agreement))
            outward += agreement, total += scrim_vec3_length(face) * scrim_vec3_length(away);
    }
    return outward < -0.02 * total; /* a flat sheet has no inside, whatever rounding says */
}
