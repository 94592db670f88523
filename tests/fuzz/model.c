/* Fuzzes the readers of .x, in its four forms, and of OBJ, through to a posed mesh. */
#include <scrim/model.h>

#include "fuzz/fuzz.h"

static void check_geometry(const scrim_mesh_desc *geometry) {
    for (uint32_t i = 0; i < geometry->index_count; i++)
        REQUIRE(geometry->indices[i] < geometry->vertex_count);
    for (const scrim_subset *subset = geometry->subsets; subset < geometry->subsets + geometry->subset_count; subset++)
        REQUIRE(subset->count > 0 && (uint64_t)subset->first + subset->count <= geometry->index_count);
}

static void animate(scrim_model *model) {
    static scrim_device *device;
    if (!device)
        REQUIRE(device = scrim_device_create(&(scrim_device_desc){SCRIM_BACKEND_CPU, .threads = 1}, NULL));
    scrim_error error = {0};
    scrim_model_mesh *mesh = scrim_model_mesh_create(model, device, &error);
    fuzz_outcome(mesh, &error);
    for (uint32_t i = 0; i < MIN(model->animation_count, 4); i++) {
        scrim_model_pose(model, &model->animations[i], 0.25 + i);
        if (mesh)
            fuzz_outcome(scrim_model_mesh_update(mesh, model, &error), &error);
    }
    scrim_model_mesh_destroy(mesh);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* A .x file is known by its first bytes, whatever its name. */
    const char *path = FUZZ_ASSETS "/model.obj";
    const scrim_model_options options = {.warnings.report = fuzz_hear, .threads = 1};
    scrim_error error = {0};
    scrim_model *model = scrim_model_decode(data, size, path, &options, &error);
    if (fuzz_outcome(model, &error)) {
        check_geometry(&model->geometry);
        animate(model);
    }
    scrim_model_destroy(model);
    return 0;
}
