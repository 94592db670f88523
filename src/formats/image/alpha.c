/* What an image's alpha means, and the colour key. */
#include <stdlib.h>

#include "base/format.h"
#include "formats/image/image.h"

enum { STRIP_WIDTH = 256, BLOCK = 4, RUN = 64 };
static const uint32_t opaque_alpha = 0xff000000;

/* RGBA8 that keeps the stored values of the image's colours. */
static scrim_format plain_format(const scrim_image *image) {
    return format_describe(image->format)->type == CHANNEL_SRGB ? SCRIM_FORMAT_RGBA8_SRGB : SCRIM_FORMAT_RGBA8_UNORM;
}

static bool is_opaque_run(const uint32_t *texels) {
    uint32_t common = opaque_alpha;
    for (size_t i = 0; i < RUN; i++)
        common &= texels[i];
    return common == opaque_alpha;
}

static void count_texels(size_t histogram[static 256], const uint32_t *texels, size_t count) {
    for (size_t done = 0; done < count; done += RUN) {
        const size_t run = MIN(RUN, count - done);
        if (run == RUN && is_opaque_run(texels + done))
            histogram[255] += RUN;
        else
            for (size_t i = 0; i < run; i++)
                histogram[texels[done + i] >> 24]++;
    }
}

/* Converts a strip at a time, which needs no memory and stays in the cache. */
static void count_converted(size_t histogram[static 256], const scrim_image *image, const format_info *info) {
    const uint32_t step = info->decoded ? BLOCK : 1;
    const char *source = image->data;
    uint32_t strip[BLOCK * STRIP_WIDTH];
    for (uint32_t y = 0; y < image->height; y += step)
        for (uint32_t x = 0; x < image->width; x += STRIP_WIDTH) {
            const uint32_t width = MIN(STRIP_WIDTH, image->width - x), height = MIN(step, image->height - y);
            if (scrim_format_convert(plain_format(image), strip, image->format, source, width, height, NULL))
                count_texels(histogram, strip, (size_t)width * height);
            source += scrim_format_image_size(image->format, width, height);
        }
}

scrim_alpha scrim_image_classify_alpha(const scrim_image *image) {
    const format_info *info = format_describe(image->format);
    const format_info *texel = info && info->decoded ? format_describe(info->decoded) : info;
    size_t histogram[256] = {0};
    if (!texel || texel->channels < 4 || format_is_integer(texel))
        return SCRIM_ALPHA_OPAQUE;
    if (!info->decoded && info->bits[3] == 8 && info->type != CHANNEL_SNORM)
        count_texels(histogram, image->data, (size_t)image->width * image->height);
    else
        count_converted(histogram, image, info);
    return scrim_alpha_classify(histogram);
}

static bool clear_color(scrim_image *image, uint32_t rgb) {
    const uint32_t key = __builtin_bswap32(rgb << 8 | 0xff);
    uint32_t *texels = image->data;
    bool found = false;
    for (size_t i = 0; i < image->size / sizeof *texels; i++)
        if (texels[i] == key)
            texels[i] = 0, found = true;
    return found;
}

bool scrim_image_apply_color_key(scrim_image *image, uint32_t rgb, scrim_error *error) {
    scrim_image keyed;
    if (!image_convert_copy(&keyed, image, plain_format(image), 1, error))
        return false;
    if (clear_color(&keyed, rgb)) {
        free(image->data);
        *image = keyed;
    } else {
        free(keyed.data);
    }
    return true;
}
