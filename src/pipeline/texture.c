/* Making textures. Blocks are decoded and first mips are made here, so that both back ends start from the same texels.
 */
#include "base/pixels.h"
#include "base/srgb.h"
#include "pipeline/check.h"
#include "pipeline/device.h"

enum { MAX_TEXTURE_MEGABYTES = 8192 };

static uint32_t full_mip_count(const scrim_texture_desc *desc) {
    const uint32_t depth = desc->type == SCRIM_TEXTURE_3D ? desc->layers : 1;
    return 32 - (uint32_t)__builtin_clz(desc->width | desc->height | depth);
}

static scrim_texture_desc with_defaults(scrim_texture_desc desc) {
    desc.format = OR_DEFAULT(desc.format, SCRIM_FORMAT_RGBA8_UNORM);
    desc.height = OR_DEFAULT(desc.height, 1);
    desc.layers = OR_DEFAULT(desc.layers, desc.type == SCRIM_TEXTURE_CUBE ? 6 : 1);
    desc.mips = desc.mips == SCRIM_ALL_MIPS ? full_mip_count(&desc) : OR_DEFAULT(desc.mips, 1);
    desc.samples = OR_DEFAULT(desc.samples, 1);
    const format_info *format = format_describe(desc.format);
    desc.target = desc.target || desc.samples > 1 || (format && format->depth);
    return desc;
}

static bool check_format(const scrim_texture_desc *desc, scrim_error *error) {
    const format_info *format = format_describe(desc->format);
    if (!format)
        return FAIL_ARGUMENT(error, "format %d is not a scrim_format", desc->format);
    if (format->channels == 3)
        return FAIL_ARGUMENT(error, "format %s serves buffers only", format->name);
    if (format->decoded && desc->target)
        return FAIL_ARGUMENT(error, "format %s is block-compressed, and cannot be a target", format->name);
    if (format->depth && desc->type == SCRIM_TEXTURE_3D)
        return FAIL_ARGUMENT(error, "format %s is a depth format, which a volume cannot have", format->name);
    if (desc->generate_mips && desc->mips > 1 && (format->depth || format_is_integer(format)))
        return FAIL_ARGUMENT(error, "generate_mips cannot filter format %s", format->name);
    return true;
}

static bool check_extent(uint32_t extent, uint32_t limit, const char *field, scrim_error *error) {
    return extent <= limit || FAIL(error, SCRIM_ERROR_LIMIT, "%s %u is past the limit of %u", field, extent, limit);
}

static bool check_shape(const scrim_texture_desc *desc, scrim_error *error) {
    if (!CHECK_AT_MOST(desc, type, SCRIM_TEXTURE_CUBE, error))
        return false;
    if (!desc->width)
        return FAIL_ARGUMENT(error, "a texture's width is 0");
    const uint32_t side = desc->type == SCRIM_TEXTURE_3D ? SCRIM_MAX_TEXTURE_LAYERS : SCRIM_MAX_TEXTURE_SIZE;
    if (!check_extent(desc->width, side, "width", error) || !check_extent(desc->height, side, "height", error) ||
        !check_extent(desc->layers, SCRIM_MAX_TEXTURE_LAYERS, "layers", error) ||
        !CHECK_AT_MOST(desc, mips, full_mip_count(desc), error))
        return false;
    if (desc->type == SCRIM_TEXTURE_CUBE && desc->width != desc->height)
        return FAIL_ARGUMENT(error, "a cube's width %u and height %u differ", desc->width, desc->height);
    if (desc->type == SCRIM_TEXTURE_CUBE && desc->layers % 6)
        return FAIL_ARGUMENT(error, "layers is %u, and each cube takes 6", desc->layers);
    return true;
}

static bool check_samples(const scrim_texture_desc *desc, scrim_error *error) {
    if (desc->samples > 8 || (desc->samples & (desc->samples - 1)))
        return FAIL_ARGUMENT(error, "samples is %u, and must be 1, 2, 4 or 8", desc->samples);
    const char *conflict = desc->type != SCRIM_TEXTURE_2D ? "any type but 2D"
                           : desc->mips > 1               ? "mips"
                           : desc->data                   ? "data"
                                                          : NULL;
    return desc->samples == 1 || !conflict ||
           FAIL_ARGUMENT(error, "samples is %u, which rules out %s", desc->samples, conflict);
}

static bool check_desc(const scrim_texture_desc *desc, scrim_error *error) {
    if (!check_shape(desc, error) || !check_samples(desc, error) || !check_format(desc, error))
        return false;
    const size_t top = scrim_format_image_size(format_stored(desc->format), desc->width, desc->height);
    const size_t megabytes = divide_up(top * desc->layers * desc->samples, 1 << 20);
    return megabytes <= MAX_TEXTURE_MEGABYTES ||
           FAIL(error, SCRIM_ERROR_LIMIT, "a texture of %zu MiB is past the limit of %d MiB", megabytes,
                MAX_TEXTURE_MEGABYTES);
}

/* ---- First contents ---- */

/* One array element with its mips, or a whole volume. */
typedef struct upload {
    const scrim_texture *texture;
    uint32_t layer;
    const uint8_t *data; /* what is left of the caller's */
    uint8_t *scratch[2]; /* for even and odd mips */
} upload;

static uint32_t slice_count(const scrim_texture *texture, uint32_t mip) {
    return texture->desc.type == SCRIM_TEXTURE_3D ? texture_layers(texture, mip) : 1;
}

static size_t image_size(const scrim_texture *texture, scrim_format format, uint32_t mip) {
    return scrim_format_image_size(format, mip_extent(texture->desc.width, mip), mip_extent(texture->desc.height, mip));
}

static const uint8_t *take_mip(upload *up, uint32_t mip) {
    const scrim_texture *texture = up->texture;
    const scrim_texture_desc *desc = &texture->desc;
    const uint8_t *given = up->data;
    const size_t given_size = image_size(texture, desc->format, mip);
    up->data += given_size * slice_count(texture, mip);
    if (desc->format == texture->stored)
        return given;
    for (uint32_t z = 0; z < slice_count(texture, mip); z++)
        pixels_decompress(format_describe(desc->format),
                          up->scratch[mip % 2] + z * image_size(texture, texture->stored, mip), given + z * given_size,
                          mip_extent(desc->width, mip), mip_extent(desc->height, mip));
    return up->scratch[mip % 2];
}

static const uint8_t *make_mip(const upload *up, uint32_t mip, const uint8_t *above) {
    const scrim_texture *texture = up->texture;
    pixels_downsample(format_describe(texture->stored), up->scratch[mip % 2], above,
                      mip_extent(texture->desc.width, mip - 1), mip_extent(texture->desc.height, mip - 1),
                      slice_count(texture, mip - 1));
    return up->scratch[mip % 2];
}

static bool upload_mips(upload *up, scrim_error *error) {
    const scrim_texture *texture = up->texture;
    const scrim_device *device = texture->header.device;
    const uint8_t *texels = NULL;
    for (uint32_t mip = 0; mip < texture->desc.mips; mip++) {
        texels = mip > 0 && texture->desc.generate_mips ? make_mip(up, mip, texels) : take_mip(up, mip);
        for (uint32_t z = 0; z < slice_count(texture, mip); z++)
            if (!device->functions->write_image(device->backend, (backend_image){texture->backend, mip, up->layer + z},
                                                texels + z * image_size(texture, texture->stored, mip), error))
                return false;
    }
    return true;
}

static bool upload_texture(const scrim_texture *texture, const void *data, scrim_error *error) {
    const bool compressed = texture->desc.format != texture->stored;
    const uint32_t largest_even = compressed ? 0 : 2;
    const size_t even = image_size(texture, texture->stored, largest_even) * slice_count(texture, largest_even);
    const size_t odd = image_size(texture, texture->stored, 1) * slice_count(texture, 1);
    upload up = {.texture = texture, .data = data};
    if (compressed || texture->desc.generate_mips) {
        up.scratch[0] = malloc(even + odd);
        if (!up.scratch[0])
            return FAIL_MEMORY(error);
        up.scratch[1] = up.scratch[0] + even;
    }
    bool succeeded = true;
    for (; succeeded && up.layer < texture->desc.layers; up.layer += slice_count(texture, 0))
        succeeded = upload_mips(&up, error);
    free(up.scratch[0]);
    return succeeded;
}

/* ---- The object ---- */

static void finalize_texture(object *self) {
    const scrim_texture *texture = (scrim_texture *)self;
    if (texture->backend)
        self->device->functions->destroy_texture(self->device->backend, texture->backend);
}

scrim_texture *scrim_texture_create(scrim_device *device, const scrim_texture_desc *desc, scrim_error *error) {
    scrim_texture_desc full = with_defaults(desc ? *desc : (scrim_texture_desc){0});
    if (!check_desc(&full, error))
        return NULL;
    scrim_texture *texture = object_create(device, OBJECT_TEXTURE, sizeof *texture, finalize_texture, error);
    if (!texture)
        return NULL;
    const void *data = full.data;
    full.data = NULL;
    texture->desc = full;
    texture->stored = full.format = format_stored(full.format);
    full.generate_mips = false;
    texture->backend = device->functions->create_texture(device->backend, &full, error);
    if (texture->backend && (!data || upload_texture(texture, data, error)))
        return texture;
    object_release(texture);
    return NULL;
}

scrim_texture *scrim_texture_retain(scrim_texture *texture) { return object_retain(texture); }
void scrim_texture_release(scrim_texture *texture) { object_release(texture); }
const scrim_texture_desc *scrim_texture_describe(const scrim_texture *texture) { return &texture->desc; }

bool texture_check_view_format(const scrim_texture *texture, scrim_format format, scrim_error *error) {
    return !format || format == texture->desc.format || format == srgb_twin(texture->desc.format) ||
           srgb_twin(format) == texture->desc.format ||
           FAIL_ARGUMENT(error, "format %s is neither the texture's %s nor its sRGB or UNORM twin",
                         format_label(format), format_label(texture->desc.format));
}
