/* What makes a description valid, and the one predicate that puts each subset in a phase. Neither needs a device. */
#include <math.h>
#include <stdlib.h>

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

scrim_alpha scrim_alpha_classify(const size_t histogram[256]) {
    /* Compression and filtering leave alphas near the ends, and a cut-out's smoothed outline leaves some between. */
    enum { NEAR_END = 16, NEAR_OPAQUE = 250 };
    size_t total = 0, opaque = 0, clear = 0, solid = 0;
    for (int alpha = 0; alpha < 256; alpha++) {
        total += histogram[alpha];
        opaque += alpha >= NEAR_OPAQUE ? histogram[alpha] : 0;
        clear += alpha < NEAR_END ? histogram[alpha] : 0;
        solid += alpha > 255 - NEAR_END ? histogram[alpha] : 0;
    }
    if (opaque == total)
        return SCRIM_ALPHA_OPAQUE;
    if (histogram[0] == total)
        return SCRIM_ALPHA_UNUSED;
    const size_t between = total - clear - solid;
    return clear > 0 && between < solid && between * 8 <= total ? SCRIM_ALPHA_CUTOUT : SCRIM_ALPHA_TRANSLUCENT;
}

static uint8_t to_byte(float alpha) { return alpha <= 0 ? 0 : alpha < 1 ? (uint8_t)lroundf(alpha * 255) : 255; }

bool mesh_read_alphas(const scrim_mesh_desc *desc, uint8_t **alphas, scrim_error *error) {
    uint8_t any = 0, all = 255;
    *alphas = NULL;
    for (uint32_t i = 0; desc->colors && i < desc->vertex_count; i++) {
        any |= to_byte(desc->colors[i].a);
        all &= to_byte(desc->colors[i].a);
    }
    if (any == 0 || all == 255)
        return true;
    *alphas = malloc(desc->vertex_count);
    for (uint32_t i = 0; *alphas && i < desc->vertex_count; i++)
        (*alphas)[i] = to_byte(desc->colors[i].a);
    return *alphas || FAIL_MEMORY(error);
}

bool mesh_material_alpha_is_unused(const scrim_mesh_desc *desc) {
    for (uint32_t i = 0; i < desc->subset_count; i++)
        if (desc->subsets[i].material.diffuse.a != 0 || desc->subsets[i].phase == SCRIM_PHASE_TRANSLUCENT)
            return false;
    return true;
}

scrim_phase mesh_decide_phase(const scrim_subset *subset, const uint32_t *indices, const uint8_t *alphas) {
    if (subset->phase)
        return subset->phase;
    if (subset->material.diffuse.a < 1 || subset->texture_alpha == SCRIM_ALPHA_TRANSLUCENT)
        return SCRIM_PHASE_TRANSLUCENT;
    /* Vertices of 0 and 1 make no cut-out, since alpha runs through every value between them. */
    for (uint32_t i = 0; alphas && subset->diffuse_source != SCRIM_SOURCE_MATERIAL && i < subset->count; i++)
        if (alphas[mesh_index(indices, subset->first + i)] != 255)
            return SCRIM_PHASE_TRANSLUCENT;
    return subset->texture_alpha == SCRIM_ALPHA_CUTOUT ? SCRIM_PHASE_CUTOUT : SCRIM_PHASE_OPAQUE;
}

bool scrim_mesh_find_phases(const scrim_mesh_desc *desc, scrim_phase *phases, scrim_error *error) {
    uint8_t *alphas;
    if (!mesh_check_desc(desc, error) || !mesh_read_alphas(desc, &alphas, error))
        return false;
    const bool unused = mesh_material_alpha_is_unused(desc);
    for (uint32_t i = 0; i < desc->subset_count; i++) {
        scrim_subset subset = desc->subsets[i];
        subset.material.diffuse.a = unused ? 1 : subset.material.diffuse.a;
        phases[i] = mesh_decide_phase(&subset, desc->indices, alphas);
    }
    free(alphas);
    return true;
}
