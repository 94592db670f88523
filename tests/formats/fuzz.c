/* A libFuzzer target for the readers that are our own. The first bytes choose between an image, a .x file and OBJ.
 * Configure with clang and -DSCRIM_SANITIZE=fuzzer-no-link,address,undefined, and run fuzz-formats on a folder of seeds
 * with -malloc_limit_mb=2100, since a small file may rightly ask for the largest image. */
#include <scrim/model.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void try_image(scrim_image *image) {
    enum { QUICK_SIZE = 1 << 20 };
    if (image->size <= QUICK_SIZE) {
        scrim_image_classify_alpha(image);
        scrim_image_apply_color_key(image, 0, NULL);
    }
    scrim_image_destroy(image);
}

static void try_model(scrim_model *model) {
    for (uint32_t i = 0; i < model->geometry.index_count; i++)
        if (model->geometry.indices[i] >= model->geometry.vertex_count)
            abort();
    scrim_model_pose(model, model->animations, 0.25);
    scrim_model_destroy(model);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    scrim_image *image = scrim_image_decode(data, size, NULL);
    scrim_model *model = image ? NULL : scrim_model_decode(data, size, "no such folder/model.obj", NULL, NULL);
    if (image)
        try_image(image);
    if (model)
        try_model(model);
    return 0;
}
