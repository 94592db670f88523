/* What the decoders share. A decoder describes its image, calls image_allocate and fills it; after a failure the caller
 * frees whatever was allocated. */
#ifndef SCRIM_FORMATS_IMAGE_IMAGE_H
#define SCRIM_FORMATS_IMAGE_IMAGE_H

#include <scrim/image.h>

#include "base/error.h"
#include "formats/bytes.h"

static inline uint32_t image_full_mips(const scrim_image *image) {
    return 32 - (uint32_t)__builtin_clz(image->width | image->height | image->depth | 1);
}

/* Checks the description against the limits and gives it zeroed storage. */
bool image_allocate(scrim_image *image, scrim_error *error);
bool image_allocate_with_room(scrim_image *image, size_t extra_bytes, scrim_error *error);
scrim_image image_describe_rgba(uint32_t width, uint32_t height);
bool image_allocate_rgba(scrim_image *image, uint32_t width, uint32_t height, scrim_error *error);
bool image_check_extent(uint32_t width, uint32_t height, scrim_error *error);
/* Fills `to` with new storage that holds the first `mips` levels of `from` in another format. */
bool image_convert_copy(scrim_image *to, const scrim_image *from, scrim_format format, uint32_t mips,
                        scrim_error *error);

bool image_decode_png(const uint8_t *data, size_t size, scrim_image *image, scrim_error *error);
bool image_decode_jpeg(const uint8_t *data, size_t size, scrim_image *image, scrim_error *error);
bool image_decode_bmp(const uint8_t *data, size_t size, scrim_image *image, scrim_error *error);
bool image_decode_dds(const uint8_t *data, size_t size, scrim_image *image, scrim_error *error);
bool image_decode_tga(const uint8_t *data, size_t size, scrim_image *image, scrim_error *error);
/* TGA has no signature, so this judges whether the header makes sense. */
bool image_is_tga(const uint8_t *data, size_t size);

#define FAIL_CUT_SHORT(error, kind) FAIL(error, SCRIM_ERROR_BAD_FILE, "the " kind " file is cut short")

/* Texels of up to four bytes whose channels are given by bit masks, as in BMP, TGA and DDS. */
typedef struct texel_masks {
    uint32_t bytes;
    uint32_t masks[4]; /* red, green, blue, alpha; without a mask a colour is 0 and alpha is 1 */
} texel_masks;

void image_unpack_rgba8(const texel_masks *layout, const uint8_t *from, uint32_t *to, size_t count);
void image_unpack_rgba16(const texel_masks *layout, const uint8_t *from, uint16_t *to, size_t count);

#endif
