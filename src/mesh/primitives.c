/* The subsets as the primitive that a geometry shader takes: each position as a point, each edge as a line, or each
 * triangle with its neighbours. Vertices at one position count as one, so that seams do not open. */
#include "base/array.h"
#include "base/error.h"
#include "base/map.h"
#include "mesh/mesh.h"

typedef struct derivation {
    const scrim_mesh *mesh;
    arena memory;
    jmp_buf on_failure;
    ARRAY(uint32_t) indices;
    bool *seen;
    map edges;
} derivation;

static uint32_t corner(const derivation *work, const scrim_subset *subset, uint32_t at) {
    return mesh_index(work->mesh->indices, subset->first + at);
}

/* Where the triangle of corner `at` has its corner `steps` further on. */
static uint32_t turn(uint32_t at, uint32_t steps) { return at - at % 3 + (at + steps) % 3; }

static void emit(derivation *work, uint32_t vertex) { ARENA_PUSH(&work->memory, work->indices, vertex); }

static void **edge_slot(derivation *work, uint32_t from, uint32_t to) {
    const uint32_t key[] = {work->mesh->twins[from], work->mesh->twins[to]};
    return map_slot(&work->edges, &work->memory, key, sizeof key);
}

static void emit_point(derivation *work, uint32_t vertex) {
    bool *seen = &work->seen[(work->mesh->position_ids ? work->mesh->position_ids : work->mesh->twins)[vertex]];
    if (!*seen)
        emit(work, vertex);
    *seen = true;
}

static void emit_lines(derivation *work, const scrim_subset *subset, bool adjacency) {
    const bool triangles = mesh_is_triangles(subset);
    const uint32_t count = triangles ? subset->count / 3 * 3 : subset->count / 2 * 2;
    for (uint32_t at = 0; subset->topology != SCRIM_TOPOLOGY_POINT_LIST && at < count; at += triangles ? 1 : 2) {
        const uint32_t from = corner(work, subset, at), to = corner(work, subset, triangles ? turn(at, 1) : at + 1);
        void **drawn =
            work->mesh->twins[from] < work->mesh->twins[to] ? edge_slot(work, from, to) : edge_slot(work, to, from);
        for (int i = 0; !*drawn && i < (adjacency ? 4 : 2); i++)
            emit(work, i < (adjacency ? 2 : 1) ? from : to);
        *drawn = work;
    }
}

/* Keeps, for each directed edge, one more than the vertex across its triangle. */
static void index_edges(derivation *work) {
    for (uint32_t n = 0; n < work->mesh->subset_count; n++) {
        const scrim_subset *subset = &work->mesh->subsets[n].given;
        for (uint32_t at = 0; mesh_is_triangles(subset) && at < subset->count / 3 * 3; at++)
            *edge_slot(work, corner(work, subset, at), corner(work, subset, turn(at, 1))) =
                (void *)((uintptr_t)corner(work, subset, turn(at, 2)) + 1);
    }
}

/* An open edge's neighbour is the triangle's own back, which makes it a silhouette. */
static void emit_neighbours(derivation *work, const scrim_subset *subset) {
    for (uint32_t at = 0; mesh_is_triangles(subset) && at < subset->count / 3 * 3; at++) {
        const uintptr_t across =
            (uintptr_t)*edge_slot(work, corner(work, subset, turn(at, 1)), corner(work, subset, at));
        emit(work, corner(work, subset, at));
        emit(work, across ? (uint32_t)(across - 1) : corner(work, subset, turn(at, 2)));
    }
}

static void emit_subset(derivation *work, uint32_t index, scrim_primitive primitive) {
    const scrim_subset *subset = &work->mesh->subsets[index].given;
    if (primitive == SCRIM_PRIMITIVE_TRIANGLE_ADJ) {
        emit_neighbours(work, subset);
    } else if (primitive != SCRIM_PRIMITIVE_POINT) {
        emit_lines(work, subset, primitive == SCRIM_PRIMITIVE_LINE_ADJ);
    } else {
        for (uint32_t at = 0; at < subset->count; at++)
            emit_point(work, corner(work, subset, at));
        for (uint32_t vertex = 0; index + 1 == work->mesh->subset_count && vertex < work->mesh->vertex_count; vertex++)
            emit_point(work, vertex);
    }
}

static bool derive(derivation *work, scrim_primitive primitive, mesh_primitives *derived, scrim_error *error) {
    work->memory.on_failure = &work->on_failure;
    if (setjmp(work->on_failure))
        return FAIL_MEMORY(error);
    work->seen = ARENA_ARRAY(&work->memory, bool, work->mesh->vertex_count);
    if (primitive == SCRIM_PRIMITIVE_TRIANGLE_ADJ)
        index_edges(work);
    for (uint32_t i = 0; i < work->mesh->subset_count; i++) {
        const uint32_t first = (uint32_t)work->indices.count;
        emit_subset(work, i, primitive);
        derived->ranges[i] = (mesh_range){first, (uint32_t)work->indices.count - first};
    }
    if (!work->indices.count)
        return true;
    const scrim_buffer_desc desc = {work->indices.count * sizeof(uint32_t), work->indices.items};
    derived->indices = scrim_buffer_create(work->mesh->device, &desc, error);
    return derived->indices != NULL;
}

const mesh_primitives *mesh_derive(scrim_mesh *mesh, scrim_primitive primitive, scrim_error *error) {
    mesh_primitives *derived = &mesh->derived[primitive];
    if (derived->ranges)
        return derived;
    if (!mesh_find_twins(mesh, error))
        return NULL;
    derivation work = {mesh};
    derived->ranges = calloc(mesh->subset_count, sizeof *derived->ranges);
    if (derived->ranges ? !derive(&work, primitive, derived, error) : !FAIL_MEMORY(error)) {
        free(derived->ranges);
        derived->ranges = NULL;
    }
    arena_free(&work.memory);
    return derived->ranges ? derived : NULL;
}
