/* What makes a mesh's description valid. */
#include "base/error.h"
#include "mesh/mesh.h"

bool mesh_check_subset(const scrim_subset *subset, uint32_t index, uint32_t available, scrim_error *error) {
    const char *field = NULL;
    if (!mesh_is_triangles(subset) && subset->topology != SCRIM_TOPOLOGY_LINE_LIST &&
        subset->topology != SCRIM_TOPOLOGY_POINT_LIST)
        field = "topology";
    else if ((unsigned)subset->phase > SCRIM_PHASE_TRANSLUCENT)
        field = "phase";
    else if ((unsigned)subset->texture_alpha > SCRIM_ALPHA_TRANSLUCENT)
        field = "texture_alpha";
    if (field)
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "subsets[%u].%s is not one that a mesh takes", index, field);
    if ((uint64_t)subset->first + subset->count > available)
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "subsets[%u] runs from %u for %u, and the mesh ends at %u",
                    index, subset->first, subset->count, available);
    return true;
}

static bool check_vertex_numbers(const char *name, const uint32_t *numbers, uint32_t count, uint32_t vertex_count,
                                 scrim_error *error) {
    for (uint32_t i = 0; numbers && i < count; i++)
        if (numbers[i] >= vertex_count)
            return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "%s[%u] is %u, and there are %u vertices", name, i,
                        numbers[i], vertex_count);
    return true;
}

bool mesh_check_desc(const scrim_mesh_desc *desc, scrim_error *error) {
    const char *missing = !desc                                    ? "desc"
                          : desc->vertex_count && !desc->positions ? "positions"
                          : desc->index_count && !desc->indices    ? "indices"
                          : desc->subset_count && !desc->subsets   ? "subsets"
                                                                   : NULL;
    if (missing)
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "%s is NULL", missing);
    for (uint32_t i = 0; i < desc->subset_count; i++)
        if (!mesh_check_subset(&desc->subsets[i], i, desc->indices ? desc->index_count : desc->vertex_count, error))
            return false;
    return check_vertex_numbers("indices", desc->indices, desc->index_count, desc->vertex_count, error) &&
           check_vertex_numbers("position_ids", desc->position_ids, desc->vertex_count, desc->vertex_count, error);
}
