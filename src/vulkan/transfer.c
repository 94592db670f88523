/* Moves texels: uploads, read-backs, copies, resolves and mips. */
#include "base/pixels.h"
#include "vulkan/compute/rasterizer.h"
#include "vulkan/device.h"

/* Vulkan moves depth and stencil apart: a word of depth for each texel, and then a byte of stencil for each. */
enum { STENCIL_SHIFT = 24 };

struct backend_readback {
    backend_buffer *staging;
    const format_info *format;
    size_t texels;
    uint64_t batch;
};

/* An image's place as Vulkan's copies name it. */
typedef struct image_region {
    VkImageSubresourceLayers layers;
    VkOffset3D offset;
    VkExtent3D extent;
} image_region;

static image_region whole_mip(const backend_texture *texture, uint32_t mip) {
    const scrim_texture_desc *desc = &texture->desc;
    const bool volume = desc->type == SCRIM_TEXTURE_3D;
    return (image_region){
        .layers = {texture->aspects, mip, 0, volume ? 1 : desc->layers},
        .extent = {mip_extent(desc->width, mip), mip_extent(desc->height, mip),
                   volume ? mip_extent(desc->layers, mip) : 1},
    };
}

static image_region locate(backend_image image) {
    image_region region = whole_mip(image.texture, image.mip);
    region.extent.depth = region.layers.layerCount = 1;
    if (image.texture->desc.type == SCRIM_TEXTURE_3D)
        region.offset.z = (int32_t)image.layer;
    else
        region.layers.baseArrayLayer = image.layer;
    return region;
}

static size_t count_texels(backend_image image) {
    const VkExtent3D extent = locate(image).extent;
    return (size_t)extent.width * extent.height;
}

static backend_buffer *new_staging(backend_device *device, backend_image image, memory_use use, scrim_error *error) {
    const format_info *format = format_describe(image.texture->desc.format);
    return vulkan_new_buffer(device, count_texels(image) * (format->bytes + format->stencil), use, error);
}

/* Returns how many of the two regions there are. */
static uint32_t staging_regions(backend_image image, VkBufferImageCopy regions[2]) {
    const image_region place = locate(image);
    regions[0] = regions[1] =
        (VkBufferImageCopy){.imageSubresource = place.layers, .imageOffset = place.offset, .imageExtent = place.extent};
    regions[0].imageSubresource.aspectMask &= ~VK_IMAGE_ASPECT_STENCIL_BIT;
    regions[1].imageSubresource.aspectMask = VK_IMAGE_ASPECT_STENCIL_BIT;
    regions[1].bufferOffset = count_texels(image) * sizeof(uint32_t);
    return image.texture->aspects & VK_IMAGE_ASPECT_STENCIL_BIT ? 2 : 1;
}

bool vulkan_write_image(backend_device *device, backend_image image, const void *pixels, scrim_error *error) {
    backend_buffer *staging = new_staging(device, image, MEMORY_UPLOAD, error);
    if (!staging)
        return false;
    const format_info *format = format_describe(image.texture->desc.format);
    const size_t texels = count_texels(image);
    memcpy(staging->memory.mapped, pixels, texels * format->bytes);
    for (size_t i = 0; format->stencil && i < texels; i++)
        staging->memory.mapped[texels * format->bytes + i] =
            ((const uint32_t *)staging->memory.mapped)[i] >> STENCIL_SHIFT;

    const bool ready = vulkan_settle(device, image.texture, error) &&
                       vulkan_preserve(device, NULL, image.texture, error) &&
                       vulkan_record_transfer(device, &image.texture->object, NULL, error);
    VkBufferImageCopy regions[2];
    if (ready)
        device->vk.CmdCopyBufferToImage(device->commands, staging->handle, image.texture->handle,
                                        VK_IMAGE_LAYOUT_GENERAL, staging_regions(image, regions), regions);
    vulkan_destroy_buffer(device, staging);
    return ready;
}

static void free_readback(backend_device *device, backend_readback *readback) {
    vulkan_destroy_buffer(device, readback->staging);
    free(readback);
}

backend_readback *vulkan_begin_read(backend_device *device, backend_image image, scrim_error *error) {
    backend_readback *readback = malloc(sizeof *readback);
    if (!readback) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    backend_buffer *staging = new_staging(device, image, MEMORY_READBACK, error);
    *readback = (backend_readback){staging, format_describe(image.texture->desc.format), count_texels(image)};
    if (staging && vulkan_settle(device, image.texture, error) &&
        vulkan_record_transfer(device, &staging->object, &image.texture->object, error)) {
        VkBufferImageCopy regions[2];
        device->vk.CmdCopyImageToBuffer(device->commands, image.texture->handle, VK_IMAGE_LAYOUT_GENERAL,
                                        staging->handle, staging_regions(image, regions), regions);
        readback->batch = vulkan_latest_batch(device);
        if (vulkan_submit(device, error))
            return readback;
    }
    free_readback(device, readback);
    return NULL;
}

bool vulkan_end_read(backend_device *device, backend_readback *readback, void *pixels, scrim_error *error) {
    const bool arrived = !pixels || vulkan_wait(device, readback->batch, error);
    if (pixels && arrived) {
        uint32_t *depths = (uint32_t *)readback->staging->memory.mapped;
        const uint8_t *stencils = (const uint8_t *)depths + readback->texels * readback->format->bytes;
        for (size_t i = 0; readback->format->stencil && i < readback->texels; i++)
            depths[i] = (depths[i] & ((1u << STENCIL_SHIFT) - 1)) | (uint32_t)stencils[i] << STENCIL_SHIFT;
        memcpy(pixels, depths, readback->texels * readback->format->bytes);
    }
    free_readback(device, readback);
    return arrived;
}

bool vulkan_read_image(backend_device *device, backend_image image, void *pixels, scrim_error *error) {
    backend_readback *readback = vulkan_begin_read(device, image, error);
    return readback && vulkan_end_read(device, readback, pixels, error);
}

static bool record_between(backend_device *device, backend_texture *to, backend_texture *from, scrim_error *error) {
    return vulkan_settle(device, to, error) && vulkan_settle(device, from, error) &&
           vulkan_record_transfer(device, &to->object, &from->object, error);
}

static void copy_region(backend_device *device, const backend_texture *to, image_region into,
                        const backend_texture *from, image_region out_of) {
    const VkImageCopy copy = {out_of.layers, out_of.offset, into.layers, into.offset, into.extent};
    device->vk.CmdCopyImage(device->commands, from->handle, VK_IMAGE_LAYOUT_GENERAL, to->handle,
                            VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
}

bool vulkan_copy_texture(backend_device *device, backend_texture *to, backend_texture *from, scrim_error *error) {
    if (!record_between(device, to, from, error))
        return false;
    for (uint32_t mip = 0; mip < to->desc.mips; mip++)
        copy_region(device, to, whole_mip(to, mip), from, whole_mip(from, mip));
    return true;
}

bool vulkan_copy_rows(backend_device *device, backend_image to, backend_image from, uint32_t top, uint32_t bottom,
                      scrim_error *error) {
    if (!record_between(device, to.texture, from.texture, error))
        return false;
    image_region into = locate(to), out_of = locate(from);
    into.offset.y = out_of.offset.y = (int32_t)top;
    into.extent.height = bottom - top;
    copy_region(device, to.texture, into, from.texture, out_of);
    return true;
}

bool vulkan_resolve(backend_device *device, backend_image destination, backend_image source, scrim_error *error) {
    const image_region into = locate(destination), out_of = locate(source);
    if (destination.texture == source.texture && destination.mip == source.mip && destination.layer == source.layer)
        return true;
    if (source.texture->desc.samples == destination.texture->desc.samples)
        return vulkan_copy_rows(device, destination, source, 0, into.extent.height, error);
    if (!record_between(device, destination.texture, source.texture, error))
        return false;
    if (destination.texture->storable && source.texture->storable)
        return vulkan_resolve_by_compute(device, destination, source, error);
    const VkImageResolve region = {out_of.layers, out_of.offset, into.layers, into.offset, into.extent};
    device->vk.CmdResolveImage(device->commands, source.texture->handle, VK_IMAGE_LAYOUT_GENERAL,
                               destination.texture->handle, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    return true;
}

static VkOffset3D far_corner(image_region region) {
    return (VkOffset3D){(int32_t)region.extent.width, (int32_t)region.extent.height, (int32_t)region.extent.depth};
}

static bool blit_mip(backend_device *device, backend_texture *texture, uint32_t mip, scrim_error *error) {
    if (!record_between(device, texture, texture, error))
        return false;
    const image_region larger = whole_mip(texture, mip - 1), smaller = whole_mip(texture, mip);
    const VkImageBlit blit = {larger.layers, {{0}, far_corner(larger)}, smaller.layers, {{0}, far_corner(smaller)}};
    device->vk.CmdBlitImage(device->commands, texture->handle, VK_IMAGE_LAYOUT_GENERAL, texture->handle,
                            VK_IMAGE_LAYOUT_GENERAL, 1, &blit, VK_FILTER_LINEAR);
    return true;
}

/* Makes mip `first` and those after it, for one layer or a whole volume. `texels` has room for two of the mip above. */
static bool filter_on_host(backend_device *device, backend_texture *texture, uint32_t first, uint32_t layer,
                           uint8_t *texels[2], scrim_error *error) {
    const format_info *format = format_describe(texture->desc.format);
    for (uint32_t mip = first - 1; mip < texture->desc.mips; mip++) {
        const VkExtent3D extent = whole_mip(texture, mip).extent;
        for (uint32_t slice = 0; slice < extent.depth; slice++) {
            const backend_image image = {texture, mip, layer + slice};
            uint8_t *pixels = texels[mip % 2] + slice * count_texels(image) * format->bytes;
            if (mip < first ? !vulkan_read_image(device, image, pixels, error)
                            : !vulkan_write_image(device, image, pixels, error))
                return false;
        }
        pixels_downsample(format, texels[(mip + 1) % 2], texels[mip % 2], extent.width, extent.height, extent.depth);
    }
    return true;
}

static bool finish_mips_on_host(backend_device *device, backend_texture *texture, uint32_t first, scrim_error *error) {
    const image_region above = whole_mip(texture, first - 1);
    const size_t size =
        scrim_format_image_size(texture->desc.format, above.extent.width, above.extent.height) * above.extent.depth;
    uint8_t *texels = malloc(2 * size);
    bool made = texels || FAIL_MEMORY(error);
    for (uint32_t layer = 0; made && layer < above.layers.layerCount; layer++)
        made = filter_on_host(device, texture, first, layer, (uint8_t *[]){texels, texels + size}, error);
    free(texels);
    return made;
}

static bool halves_evenly(uint32_t extent) { return extent == 1 || extent % 2 == 0; }

/* A blit is a box filter only where it halves the size, so from the first odd mip on the host does the work. It does
 * all of it for a software driver, whose blits are no quicker and round worse. */
bool vulkan_generate_mips(backend_device *device, backend_texture *texture, scrim_error *error) {
    const VkFormatFeatureFlags needed = VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT |
                                        VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    const bool can_blit =
        !device->is_software &&
        (vulkan_format_properties(device, texture->desc.format).optimalTilingFeatures & needed) == needed;
    for (uint32_t mip = 1; mip < texture->desc.mips; mip++) {
        const VkExtent3D above = whole_mip(texture, mip - 1).extent;
        if (!can_blit || !halves_evenly(above.width) || !halves_evenly(above.height) || !halves_evenly(above.depth))
            return finish_mips_on_host(device, texture, mip, error);
        if (!blit_mip(device, texture, mip, error))
            return false;
    }
    return true;
}
