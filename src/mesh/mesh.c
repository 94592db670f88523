/* A mesh's lifetime, its poses and its subsets. */
#include "mesh/mesh.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/float_mode.h"

/* ---- Vertices ---- */

uint32_t mesh_stride(mesh_stream stream) {
    switch (stream) {
    case STREAM_POSITION:
    case STREAM_NORMAL:
    case STREAM_BINORMAL: return sizeof(scrim_vec3);
    case STREAM_TANGENT: return sizeof(scrim_vec4);
    case STREAM_COLOR: return sizeof(scrim_color);
    case STREAM_CONSTANTS: return 0;
    default: return sizeof(scrim_vec2);
    }
}

static bool upload(scrim_device *device, scrim_buffer **buffer, const void *data, size_t size, scrim_error *error) {
    if (!data || !size)
        return true;
    if (*buffer)
        return scrim_buffer_update(*buffer, 0, data, size, error);
    *buffer = scrim_buffer_create(device, &(scrim_buffer_desc){size, data}, error);
    return *buffer != NULL;
}

bool mesh_upload(scrim_mesh *mesh, mesh_stream stream, const void *data, scrim_error *error) {
    return upload(mesh->device, &mesh->streams[stream], data, (size_t)mesh->vertex_count * mesh_stride(stream), error);
}

/* Allocates `*copy` if need be, and fills it from `items` or with zeros. */
#define KEEP(copy, items, count, error) keep((void **)(copy), items, (size_t)(count) * sizeof **(copy), error)
static bool keep(void **copy, const void *items, size_t size, scrim_error *error) {
    if (!*copy && !(*copy = malloc(MAX(size, 1))))
        return FAIL_MEMORY(error);
    if (items)
        memcpy(*copy, items, size);
    else
        memset(*copy, 0, size);
    return true;
}

static bool set_pose(scrim_mesh *mesh, const scrim_vec3 *positions, const scrim_vec3 *normals,
                     const scrim_vec4 *tangents, scrim_error *error) {
    const uint32_t count = mesh->vertex_count;
    mesh->normals_given = normals != NULL;
    mesh->tangents_known = mesh->tangents_uploaded = false;
    if (!KEEP(&mesh->positions, positions, count, error) || !KEEP(&mesh->normals, normals, count, error) ||
        (tangents && !KEEP(&mesh->tangents, tangents, count, error)))
        return false;
    mesh->tangents_known = tangents != NULL;
    const float_mode mode = float_mode_enter();
    const bool completed = mesh_complete_normals(mesh, error);
    float_mode_leave(mode);
    return completed && mesh_upload(mesh, STREAM_POSITION, mesh->positions, error) &&
           mesh_upload(mesh, STREAM_NORMAL, mesh->normals, error);
}

bool scrim_mesh_update(scrim_mesh *mesh, const scrim_vec3 *positions, const scrim_vec3 *normals,
                       const scrim_vec4 *tangents, scrim_error *error) {
    if (!positions)
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "positions is NULL");
    return set_pose(mesh, positions, normals, tangents, error);
}

static bool upload_colors(scrim_mesh *mesh, const scrim_color *colors, scrim_error *error) {
    if (!colors || mesh->alphas)
        return mesh_upload(mesh, STREAM_COLOR, colors, error);
    scrim_color *opaque = NULL;
    if (!KEEP(&opaque, colors, mesh->vertex_count, error))
        return false;
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        opaque[i].a = 1;
    const bool uploaded = mesh_upload(mesh, STREAM_COLOR, opaque, error);
    free(opaque);
    return uploaded;
}

/* ---- Subsets ---- */

static void release_subset(const scrim_subset *subset) {
    scrim_texture_release(subset->texture);
    scrim_texture_release(subset->sphere_map);
    scrim_sampler_release(subset->sampler);
}

static void store_subset(scrim_mesh *mesh, uint32_t index, scrim_subset subset) {
    mesh_subset *stored = &mesh->subsets[index];
    const bool ignores_alpha = subset.phase == SCRIM_PHASE_OPAQUE;
    subset.phase = mesh_decide_phase(&subset, mesh->indices, mesh->alphas);
    subset.texture = subset.texture ? scrim_texture_retain(subset.texture) : NULL;
    subset.sphere_map = subset.sphere_map ? scrim_texture_retain(subset.sphere_map) : NULL;
    subset.sampler = subset.sampler ? scrim_sampler_retain(subset.sampler) : NULL;
    release_subset(&stored->given);
    *stored = (mesh_subset){subset, ignores_alpha};
}

static void forget_derived(scrim_mesh *mesh) {
    for (size_t i = 0; i < COUNT_OF(mesh->derived); i++) {
        scrim_buffer_release(mesh->derived[i].indices);
        free(mesh->derived[i].ranges);
        mesh->derived[i] = (mesh_primitives){0};
    }
}

static bool load_subsets(scrim_mesh *mesh, const scrim_mesh_desc *desc, scrim_error *error) {
    const scrim_subset whole = {.count = mesh->index_count, .material = {{1, 1, 1, 1}, {1, 1, 1, 1}}};
    const bool alpha_is_unused = mesh_material_alpha_is_unused(desc);
    if (!KEEP(&mesh->subsets, NULL, MAX(desc->subset_count, 1), error))
        return false;
    mesh->subset_count = MAX(desc->subset_count, 1);
    for (uint32_t i = 0; i < mesh->subset_count; i++) {
        scrim_subset subset = desc->subset_count ? desc->subsets[i] : whole;
        subset.material.diffuse.a = alpha_is_unused ? 1 : subset.material.diffuse.a;
        store_subset(mesh, i, subset);
    }
    return true;
}

uint32_t scrim_mesh_subset_count(const scrim_mesh *mesh) { return mesh->subset_count; }

const scrim_subset *scrim_mesh_subset(const scrim_mesh *mesh, uint32_t index) {
    return index < mesh->subset_count ? &mesh->subsets[index].given : NULL;
}

bool scrim_mesh_set_subset(scrim_mesh *mesh, uint32_t index, const scrim_subset *subset, scrim_error *error) {
    if (index >= mesh->subset_count || !subset)
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "no subset %u among %u", index, mesh->subset_count);
    if (!mesh_check_subset(subset, index, mesh->index_count, error))
        return false;
    const scrim_subset *old = &mesh->subsets[index].given;
    if (old->first != subset->first || old->count != subset->count || old->topology != subset->topology)
        forget_derived(mesh);
    store_subset(mesh, index, *subset);
    return true;
}

void scrim_mesh_use_materials(scrim_mesh *mesh, bool use) { mesh->ignores_materials = !use; }

/* ---- Lifetime ---- */

static bool load(scrim_mesh *mesh, const scrim_mesh_desc *desc, scrim_error *error) {
    mesh->vertex_count = desc->vertex_count;
    mesh->index_count = desc->indices ? desc->index_count : desc->vertex_count;
    if ((desc->indices && !KEEP(&mesh->indices, desc->indices, desc->index_count, error)) ||
        (desc->position_ids && !KEEP(&mesh->position_ids, desc->position_ids, desc->vertex_count, error)) ||
        (desc->texcoords[0] && !KEEP(&mesh->texcoords, desc->texcoords[0], desc->vertex_count, error)) ||
        !mesh_read_alphas(desc, &mesh->alphas, error) || !load_subsets(mesh, desc, error))
        return false;
    for (int set = 0; set < SCRIM_MAX_TEXCOORD_SETS; set++)
        if (!mesh_upload(mesh, STREAM_TEXCOORD + set, desc->texcoords[set], error))
            return false;
    return upload(mesh->device, &mesh->index_buffer, desc->indices, desc->index_count * sizeof(uint32_t), error) &&
           upload_colors(mesh, desc->colors, error) &&
           set_pose(mesh, desc->positions, desc->normals, desc->tangents, error);
}

scrim_mesh *scrim_mesh_create(scrim_device *device, const scrim_mesh_desc *desc, scrim_error *error) {
    if (!(device || FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "a mesh needs a device")) ||
        !mesh_check_desc(desc, error))
        return NULL;
    scrim_mesh *mesh = NULL;
    if (!KEEP(&mesh, NULL, 1, error))
        return NULL;
    mesh->device = device;
    if (load(mesh, desc, error))
        return mesh;
    scrim_mesh_destroy(mesh);
    return NULL;
}

void scrim_mesh_destroy(scrim_mesh *mesh) {
    if (!mesh)
        return;
    for (uint32_t i = 0; i < mesh->subset_count; i++)
        release_subset(&mesh->subsets[i].given);
    for (int i = 0; i < STREAM_COUNT; i++)
        scrim_buffer_release(mesh->streams[i]);
    for (size_t i = 0; i < COUNT_OF(mesh->white); i++)
        scrim_texture_release(mesh->white[i]);
    scrim_buffer_release(mesh->index_buffer);
    scrim_input_layout_release(mesh->own_layout);
    forget_derived(mesh);
    void *const arrays[] = {mesh->positions,    mesh->normals, mesh->tangents, mesh->texcoords, mesh->indices,
                            mesh->position_ids, mesh->twins,   mesh->alphas,   mesh->subsets,   mesh};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
}
