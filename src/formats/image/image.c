/* Images in memory: their layout, the choice of decoder, and conversion. */
#include "formats/image/image.h"

#include <stdlib.h>

#include "base/format.h"
#include "base/text.h"
#include "formats/pages.h"

static size_t slice_size(const scrim_image *image, uint32_t mip) {
    return scrim_format_image_size(image->format, mip_extent(image->width, mip), mip_extent(image->height, mip));
}

static size_t size_of_mips(const scrim_image *image, uint32_t count) {
    size_t size = 0;
    for (uint32_t mip = 0; mip < count; mip++)
        size += slice_size(image, mip) * mip_extent(image->depth, mip);
    return size;
}

void *scrim_image_level(const scrim_image *image, uint32_t layer, uint32_t mip) {
    if (layer >= image->layers || mip >= image->mips)
        return NULL;
    return (char *)image->data + layer * size_of_mips(image, image->mips) + size_of_mips(image, mip);
}

bool image_check_extent(uint32_t width, uint32_t height, scrim_error *error) {
    if (!width || !height)
        return FAIL(error, SCRIM_ERROR_BAD_FILE, "the image is empty (%ux%u)", width, height);
    if (width > SCRIM_MAX_TEXTURE_SIZE || height > SCRIM_MAX_TEXTURE_SIZE)
        return FAIL(error, SCRIM_ERROR_LIMIT, "the image is %ux%u, past the limit of %d texels along a side", width,
                    height, SCRIM_MAX_TEXTURE_SIZE);
    return true;
}

bool image_allocate_with_room(scrim_image *image, size_t extra_bytes, scrim_error *error) {
    if (!image_check_extent(image->width, image->height, error))
        return false;
    image->size = size_of_mips(image, image->mips) * image->layers;
    if (image->size > SCRIM_MAX_FILE_SIZE)
        return FAIL(error, SCRIM_ERROR_LIMIT, "the image takes %zu MiB, past the limit of %d MiB", image->size >> 20,
                    SCRIM_MAX_FILE_SIZE >> 20);
    image->data = calloc(1, MAX(image->size + extra_bytes, 1));
    if (!image->data)
        return FAIL_MEMORY(error);
    pages_will_be_filled(image->data, image->size);
    return true;
}

bool image_allocate(scrim_image *image, scrim_error *error) { return image_allocate_with_room(image, 0, error); }

scrim_image image_describe_rgba(uint32_t width, uint32_t height) {
    return (scrim_image){SCRIM_TEXTURE_2D, SCRIM_FORMAT_RGBA8_UNORM, width, height, .depth = 1, .layers = 1, .mips = 1};
}

bool image_allocate_rgba(scrim_image *image, uint32_t width, uint32_t height, scrim_error *error) {
    *image = image_describe_rgba(width, height);
    return image_allocate(image, error);
}

static bool decode(const uint8_t *data, size_t size, scrim_image *image, scrim_error *error) {
    static const struct {
        const char *signature;
        bool (*decode)(const uint8_t *data, size_t size, scrim_image *image, scrim_error *error);
    } kinds[] = {
        {"\x89PNG", image_decode_png},
        {"\xff\xd8\xff", image_decode_jpeg},
        {"DDS ", image_decode_dds},
        {"BM", image_decode_bmp},
    };

    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_starts_with(data, size, kinds[i].signature))
            return kinds[i].decode(data, size, image, error);
    if (image_is_tga(data, size))
        return image_decode_tga(data, size, image, error);
    if (is_git_lfs_pointer(data, size))
        return FAIL(error, SCRIM_ERROR_BAD_FILE, "a Git LFS pointer stands in place of the image");
    return FAIL(error, SCRIM_ERROR_BAD_FILE, size ? "not a PNG, JPEG, BMP, TGA or DDS image" : "the file is empty");
}

scrim_image *scrim_image_decode(const void *data, size_t size, scrim_error *error) {
    scrim_image *image = calloc(1, sizeof *image);
    if (!image)
        return (void)FAIL_MEMORY(error), NULL;
    if (decode(data, size, image, error))
        return image;
    scrim_image_destroy(image);
    return NULL;
}

scrim_image *scrim_image_load(scrim_files *files, const char *path, scrim_error *error) {
    scrim_files *own = files ? NULL : scrim_files_create(NULL, error);
    scrim_image *image = NULL;
    scrim_file file;
    if ((files || own) && scrim_files_read(files ? files : own, path, &file, error)) {
        image = scrim_image_decode(file.data, file.size, error);
        if (!image)
            error_prefix(error, "%s: ", text_show(path).text);
        scrim_file_free(&file);
    }
    scrim_files_destroy(own);
    return image;
}

void scrim_image_destroy(scrim_image *image) {
    if (image)
        free(image->data);
    free(image);
}

static bool convert_level(const scrim_image *to, const scrim_image *from, uint32_t layer, uint32_t mip,
                          scrim_error *error) {
    char *destination = scrim_image_level(to, layer, mip);
    const char *source = scrim_image_level(from, layer, mip);
    for (size_t slice = 0; slice < mip_extent(from->depth, mip); slice++)
        if (!scrim_format_convert(to->format, destination + slice * slice_size(to, mip), from->format,
                                  source + slice * slice_size(from, mip), mip_extent(from->width, mip),
                                  mip_extent(from->height, mip), error))
            return false;
    return true;
}

bool image_convert_copy(scrim_image *to, const scrim_image *from, scrim_format format, uint32_t mips,
                        scrim_error *error) {
    *to = *from;
    to->format = format;
    to->mips = mips;
    to->data = NULL;
    bool succeeded = image_allocate(to, error);
    for (uint32_t layer = 0; layer < from->layers; layer++)
        for (uint32_t mip = 0; succeeded && mip < mips; mip++)
            succeeded = convert_level(to, from, layer, mip, error);
    if (!succeeded)
        free(to->data);
    return succeeded;
}

bool scrim_image_convert(scrim_image *image, scrim_format format, scrim_error *error) {
    scrim_image converted;
    if (image->format == format)
        return true;
    if (!image_convert_copy(&converted, image, format, image->mips, error))
        return false;
    free(image->data);
    *image = converted;
    return true;
}
