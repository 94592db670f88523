/* Moving images into, out of and between textures. */
#include "base/pixels.h"
#include "pipeline/check.h"
#include "pipeline/device.h"

struct scrim_readback {
    object header;
    backend_readback *backend;
    size_t size;
};

static uint32_t image_width(scrim_subresource image) { return mip_extent(image.texture->desc.width, image.mip); }
static uint32_t image_height(scrim_subresource image) { return mip_extent(image.texture->desc.height, image.mip); }

static size_t image_size(scrim_subresource image) {
    return scrim_format_image_size(image.texture->desc.format, image_width(image), image_height(image));
}

static backend_image to_backend(scrim_subresource image) {
    return (backend_image){image.texture->backend, image.mip, image.layer};
}

static bool check_image(scrim_subresource image, scrim_error *error) {
    if (!image.texture)
        return FAIL_ARGUMENT(error, "texture is NULL");
    return CHECK_AT_MOST(&image, mip, image.texture->desc.mips - 1, error) &&
           CHECK_AT_MOST(&image, layer, texture_layers(image.texture, image.mip) - 1, error);
}

static bool check_single_sampled(scrim_subresource image, scrim_error *error) {
    return check_image(image, error) &&
           (image.texture->desc.samples == 1 ||
            FAIL_ARGUMENT(error, "texture has %u samples, which only draws and scrim_resolve() can reach",
                          image.texture->desc.samples));
}

static bool check_room(const void *pixels, size_t size, size_t needed, scrim_error *error) {
    if (!pixels)
        return FAIL_ARGUMENT(error, "pixels is NULL");
    return size >= needed || FAIL_ARGUMENT(error, "size is %zu, and the image takes %zu bytes", size, needed);
}

bool scrim_texture_update(scrim_subresource image, const void *pixels, size_t size, scrim_error *error) {
    if (!check_single_sampled(image, error) || !check_room(pixels, size, image_size(image), error))
        return false;
    const scrim_texture *texture = image.texture;
    const scrim_device *device = texture->header.device;
    const scrim_targets *targets = &device->state.targets;
    if ((texture == targets->color[0].texture || texture == targets->depth.texture) &&
        !device_check_unsorted(device, "update a target", error))
        return false;
    if (texture->desc.format == texture->stored)
        return device->functions->write_image(device->backend, to_backend(image), pixels, error);

    void *texels = malloc(scrim_format_image_size(texture->stored, image_width(image), image_height(image)));
    if (!texels)
        return FAIL_MEMORY(error);
    pixels_decompress(format_describe(texture->desc.format), texels, pixels, image_width(image), image_height(image));
    const bool written = device->functions->write_image(device->backend, to_backend(image), texels, error);
    free(texels);
    return written;
}

/* ---- Reading ---- */

static bool check_readable(scrim_subresource image, scrim_error *error) {
    if (!check_single_sampled(image, error))
        return false;
    if (image.texture->desc.format != image.texture->stored)
        return FAIL(error, SCRIM_ERROR_UNSUPPORTED, "format %s was decoded on upload, and cannot be read back",
                    format_label(image.texture->desc.format));
    return device_check_unsorted(image.texture->header.device, "read a texture", error);
}

static void finalize_readback(object *self) {
    const scrim_readback *readback = (scrim_readback *)self;
    if (readback->backend)
        self->device->functions->end_read(self->device->backend, readback->backend, NULL, NULL);
}

scrim_readback *scrim_readback_begin(scrim_subresource image, scrim_error *error) {
    if (!check_readable(image, error))
        return NULL;
    scrim_device *device = image.texture->header.device;
    scrim_readback *readback = object_create(device, OBJECT_READBACK, sizeof *readback, finalize_readback, error);
    if (!readback)
        return NULL;
    readback->size = image_size(image);
    readback->backend = device->functions->begin_read(device->backend, to_backend(image), error);
    if (readback->backend)
        return readback;
    object_release(readback);
    return NULL;
}

bool scrim_readback_end(scrim_readback *readback, void *pixels, size_t size, scrim_error *error) {
    if (!readback)
        return FAIL_ARGUMENT(error, "readback is NULL");
    const scrim_device *device = readback->header.device;
    bool succeeded = !pixels || check_room(pixels, size, readback->size, error);
    if (succeeded) {
        succeeded = device->functions->end_read(device->backend, readback->backend, pixels, error);
        readback->backend = NULL;
    }
    object_release(readback);
    return succeeded;
}

bool scrim_texture_read(scrim_subresource image, void *pixels, size_t size, scrim_error *error) {
    if (!check_readable(image, error) || !check_room(pixels, size, image_size(image), error))
        return false;
    const scrim_device *device = image.texture->header.device;
    return device->functions->read_image(device->backend, to_backend(image), pixels, error);
}

/* ---- Filtering ---- */

static bool can_filter(const scrim_texture *texture) {
    const format_info *format = format_describe(texture->stored);
    return !format->depth && !format_is_integer(format);
}

static bool check_resolve(scrim_subresource destination, scrim_subresource source, scrim_error *error) {
    if (!check_single_sampled(destination, error))
        return FAIL_WITHIN(error, "destination.");
    if (!check_image(source, error))
        return FAIL_WITHIN(error, "source.");
    const scrim_texture_desc *to = &destination.texture->desc, *from = &source.texture->desc;
    if (!object_check_owner(source.texture->header.device, destination.texture, "destination.texture", error))
        return false;
    if (to->format != from->format)
        return FAIL_ARGUMENT(error, "the destination's format %s is not the source's, %s", format_label(to->format),
                             format_label(from->format));
    if (image_width(destination) != image_width(source) || image_height(destination) != image_height(source))
        return FAIL_ARGUMENT(error, "the destination's size %ux%u is not the source's, %ux%u", image_width(destination),
                             image_height(destination), image_width(source), image_height(source));
    if (from->samples > 1 && !can_filter(source.texture))
        return FAIL_ARGUMENT(error, "samples of format %s cannot be averaged", format_label(from->format));
    if (to == from && destination.mip == source.mip && destination.layer == source.layer)
        return FAIL_ARGUMENT(error, "the destination is the source");
    return true;
}

bool scrim_resolve(scrim_subresource destination, scrim_subresource source, scrim_error *error) {
    if (!check_resolve(destination, source, error))
        return false;
    const scrim_device *device = source.texture->header.device;
    return device_check_unsorted(device, "resolve", error) &&
           device->functions->resolve(device->backend, to_backend(destination), to_backend(source), error);
}

bool scrim_generate_mips(scrim_texture *texture, scrim_error *error) {
    if (!texture)
        return FAIL_ARGUMENT(error, "texture is NULL");
    if (!can_filter(texture))
        return FAIL_ARGUMENT(error, "format %s cannot be filtered into mips", format_label(texture->desc.format));
    const scrim_device *device = texture->header.device;
    return device_check_unsorted(device, "generate mips", error) &&
           (texture->desc.mips == 1 || device->functions->generate_mips(device->backend, texture->backend, error));
}
