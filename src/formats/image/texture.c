/* From an image to a texture on a device. */
#include <stdlib.h>

#include "base/format.h"
#include "formats/image/image.h"

/* The top mip of each layer, side by side. */
static void *gather_top_mips(const scrim_image *image) {
    const size_t size = scrim_format_image_size(image->format, image->width, image->height);
    char *tops = malloc(size * image->layers);
    for (uint32_t layer = 0; tops && layer < image->layers; layer++)
        memcpy(tops + layer * size, scrim_image_level(image, layer, 0), size);
    return tops;
}

scrim_texture *scrim_image_create_texture(const scrim_image *image, scrim_device *device, scrim_error *error) {
    const format_info *info = format_describe(image->format);
    const bool keep_mips = image->mips == image_full_mips(image) || (info && format_is_integer(info));
    const bool must_gather = !keep_mips && image->mips > 1 && image->layers > 1;
    void *tops = must_gather ? gather_top_mips(image) : NULL;
    if (must_gather && !tops)
        return (void)FAIL_MEMORY(error), NULL;
    const scrim_texture_desc desc = {
        .type = image->type,
        .format = image->format,
        .width = image->width,
        .height = image->height,
        .layers = image->type == SCRIM_TEXTURE_3D ? image->depth : image->layers,
        .mips = keep_mips ? image->mips : SCRIM_ALL_MIPS,
        .data = tops ? tops : image->data,
        .generate_mips = !keep_mips,
    };
    scrim_texture *texture = scrim_texture_create(device, &desc, error);
    free(tops);
    return texture;
}
