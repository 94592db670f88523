/* Fuzzes the readers of DDS, BMP and TGA, and our part in reading PNG and JPEG, through to a texture. */
#include <scrim/image.h>

#include "fuzz/fuzz.h"

static void use(scrim_image *image) {
    static scrim_device *device;
    if (!device)
        REQUIRE(device = scrim_device_create(&(scrim_device_desc){SCRIM_BACKEND_CPU, .threads = 1}, NULL));
    scrim_error error = {0};
    scrim_image_classify_alpha(image);
    scrim_texture *texture = scrim_image_create_texture(image, device, &error);
    fuzz_outcome(texture, &error);
    scrim_texture_release(texture);
    fuzz_outcome(scrim_image_apply_color_key(image, 0, &error), &error);
    fuzz_outcome(scrim_image_convert(image, SCRIM_FORMAT_RGBA16_FLOAT, &error), &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { QUICK_SIZE = 1 << 14 };
    scrim_error error = {0};
    scrim_image *image = scrim_image_decode(data, size, &error);
    if (fuzz_outcome(image, &error) && image->size <= QUICK_SIZE)
        use(image);
    scrim_image_destroy(image);
    return 0;
}
