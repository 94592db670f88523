/* Image files (libscrim-io): PNG, JPEG, BMP, TGA and DDS in, PNG out.
 *
 *     scrim_image *image = scrim_image_load(NULL, "leaf.dds", &error);
 *     scrim_texture *texture = scrim_image_create_texture(image, device, &error);
 *     scrim_image_destroy(image);
 *     ...
 *     scrim_png_write(&(scrim_pixels){.data = rgba, .width = 512, .height = 512}, "out.png", &error);
 *
 * A file's content decides its kind, not its extension. Row 0 is the top. Any number of threads may call at once. */
#ifndef SCRIM_IMAGE_H
#define SCRIM_IMAGE_H

#include <scrim/files.h>
#include <scrim/mesh.h>

/* A DDS file keeps its format where scrim has it. Every other file becomes one RGBA8_UNORM image. */
typedef struct scrim_image {
    scrim_texture_type type;
    scrim_format format;
    uint32_t width, height, depth;
    uint32_t layers; /* six for each cube, in the order +x, -x, +y, -y, +z, -z */
    uint32_t mips;
    void *data; /* tightly packed: for each layer, each mip, each slice */
    size_t size;
} scrim_image;

SCRIM_API scrim_image *scrim_image_decode(const void *data, size_t size, scrim_error *error);
/* Reads through `files`, which may be NULL. */
SCRIM_API scrim_image *scrim_image_load(scrim_files *files, const char *path, scrim_error *error);
SCRIM_API void scrim_image_destroy(scrim_image *image);

SCRIM_API void *scrim_image_level(const scrim_image *image, uint32_t layer, uint32_t mip);

/* Converts every level to a format that is not block-compressed. A failure leaves the image as it was. */
SCRIM_API bool scrim_image_convert(scrim_image *image, scrim_format format, scrim_error *error);

/* As D3DX's colour key: opaque texels of the colour 0xrrggbb become transparent black. An image that holds the colour
 * becomes RGBA8 and loses its smaller mips, in which the colour is blurred. */
SCRIM_API bool scrim_image_apply_color_key(scrim_image *image, uint32_t rgb, scrim_error *error);

/* Judges by the first level. */
SCRIM_API scrim_alpha scrim_image_classify_alpha(const scrim_image *image);

/* A texture with a full chain of mips: the file's own if it has them all, and generated ones otherwise. */
SCRIM_API scrim_texture *scrim_image_create_texture(const scrim_image *image, scrim_device *device, scrim_error *error);

/* ---- PNG output. The same pixels always give the same bytes. ---- */

typedef struct scrim_pixels {
    const void *data; /* RGBA8 with straight alpha */
    uint32_t width, height;
    size_t row_pitch; /* 0: tightly packed */
    bool opaque;      /* leave alpha out of the file */
} scrim_pixels;

/* Returns the file's bytes, which the caller releases with free(). */
SCRIM_API void *scrim_png_encode(const scrim_pixels *pixels, size_t *size, scrim_error *error);
/* Writes as scrim_file_write does. */
SCRIM_API bool scrim_png_write(const scrim_pixels *pixels, const char *path, scrim_error *error);

#endif
