/* The one predicate that puts each subset in a phase. It needs no device. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/values.h"
#include "mesh/mesh.h"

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

bool mesh_read_alphas(const scrim_mesh_desc *desc, uint8_t **alphas, scrim_error *error) {
    uint8_t any = 0, all = 255;
    *alphas = NULL;
    for (uint32_t i = 0; desc->colors && i < desc->vertex_count; i++) {
        any |= channel_to_byte(desc->colors[i].a);
        all &= channel_to_byte(desc->colors[i].a);
    }
    if (any == 0 || all == 255)
        return true;
    *alphas = malloc(desc->vertex_count);
    for (uint32_t i = 0; *alphas && i < desc->vertex_count; i++)
        (*alphas)[i] = channel_to_byte(desc->colors[i].a);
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
