/* A model's mesh, textures and samplers on a device. */
#include "base/text.h"
#include "formats/model/model.h"

enum { ADDRESS_MODES = SCRIM_ADDRESS_MIRROR_ONCE + 1 };

typedef struct device_model {
    scrim_model_mesh visible; /* first, so that a pointer to one is a pointer to the other */
    uint32_t vertex_count;
    scrim_sampler *samplers[ADDRESS_MODES][ADDRESS_MODES];
    scrim_texture *textures[];
} device_model;

/* With `owner`, the model gives up each image. */
static bool create_textures(device_model *made, const scrim_model *model, model_state *owner, scrim_device *device,
                            scrim_error *error) {
    for (size_t i = 0; i < model->texture_count; i++) {
        const scrim_image *image = model->textures[i].image;
        if (!image || made->textures[i])
            continue;
        made->textures[i] = scrim_image_create_texture(image, device, error);
        if (!made->textures[i]) {
            error_prefix(error, "%s: the texture \"%s\": ", text_show(model->path).text,
                         text_show(model->textures[i].name).text);
            return false;
        }
        for (size_t twin = i + 1; twin < model->texture_count; twin++)
            if (model->textures[twin].image == image)
                made->textures[twin] = scrim_texture_retain(made->textures[i]);
        if (owner)
            model_release_image(owner, image);
    }
    return true;
}

static scrim_texture *texture_for(const device_model *made, const scrim_model *model,
                                  const scrim_model_texture *texture) {
    return texture ? made->textures[texture - model->textures] : NULL;
}

static bool attach(device_model *made, const scrim_model *model, const scrim_model_material *material,
                   scrim_subset *subset, scrim_device *device, scrim_error *error) {
    subset->texture = texture_for(made, model, material->texture);
    subset->sphere_map = texture_for(made, model, material->sphere_map);
    if (!subset->texture)
        return true;
    scrim_sampler **sampler = &made->samplers[material->address_u][material->address_v];
    if (!*sampler)
        *sampler = scrim_sampler_create(
            device, &(scrim_sampler_desc){.address_u = material->address_u, .address_v = material->address_v}, error);
    subset->sampler = *sampler;
    return *sampler != NULL;
}

static bool create_mesh(device_model *made, const scrim_model *model, scrim_device *device, scrim_error *error) {
    scrim_mesh_desc desc = model->geometry;
    scrim_subset *subsets = calloc(desc.subset_count, sizeof *subsets);
    bool succeeded = subsets || FAIL_MEMORY(error);
    for (size_t i = 0; succeeded && i < desc.subset_count; i++) {
        subsets[i] = desc.subsets[i];
        succeeded = attach(made, model, &model->materials[i], &subsets[i], device, error);
    }
    desc.subsets = subsets;
    made->visible.mesh = succeeded ? scrim_mesh_create(device, &desc, error) : NULL;
    free(subsets);
    return made->visible.mesh != NULL;
}

static scrim_model_mesh *create(const scrim_model *model, model_state *owner, scrim_device *device,
                                scrim_error *error) {
    device_model *made = calloc(1, sizeof *made + model->texture_count * sizeof *made->textures);
    if (!made)
        return (void)FAIL_MEMORY(error), NULL;
    made->visible = (scrim_model_mesh){.textures = made->textures, .texture_count = model->texture_count};
    made->vertex_count = model->geometry.vertex_count;
    if (create_textures(made, model, owner, device, error) && create_mesh(made, model, device, error))
        return &made->visible;
    scrim_model_mesh_destroy(&made->visible);
    return NULL;
}

scrim_model_mesh *scrim_model_mesh_create(const scrim_model *model, scrim_device *device, scrim_error *error) {
    return create(model, NULL, device, error);
}

scrim_model_mesh *scrim_model_mesh_create_once(scrim_model *model, scrim_device *device, scrim_error *error) {
    return create(model, (model_state *)model, device, error);
}

bool scrim_model_mesh_update(scrim_model_mesh *mesh, const scrim_model *model, scrim_error *error) {
    const scrim_mesh_desc *geometry = &model->geometry;
    if (geometry->vertex_count != ((device_model *)mesh)->vertex_count)
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "the mesh was made from another model");
    return scrim_mesh_update(mesh->mesh, geometry->positions, geometry->normals, geometry->tangents, error);
}

void scrim_model_mesh_destroy(scrim_model_mesh *mesh) {
    device_model *made = (device_model *)mesh;
    if (!made)
        return;
    scrim_mesh_destroy(mesh->mesh);
    for (size_t i = 0; i < mesh->texture_count; i++)
        scrim_texture_release(made->textures[i]);
    for (size_t u = 0; u < ADDRESS_MODES; u++)
        for (size_t v = 0; v < ADDRESS_MODES; v++)
            scrim_sampler_release(made->samplers[u][v]);
    free(made);
}
