/* Images, their views, and samplers. */
#include "vulkan/compute/journal.h"
#include "vulkan/device.h"

/* ---- Formats ---- */

VkFormat vulkan_format(scrim_format format) {
    static const VkFormat FORMATS[] = {
        [SCRIM_FORMAT_RGBA32_FLOAT] = VK_FORMAT_R32G32B32A32_SFLOAT,
        [SCRIM_FORMAT_RGBA32_UINT] = VK_FORMAT_R32G32B32A32_UINT,
        [SCRIM_FORMAT_RGBA32_SINT] = VK_FORMAT_R32G32B32A32_SINT,
        [SCRIM_FORMAT_RGB32_FLOAT] = VK_FORMAT_R32G32B32_SFLOAT,
        [SCRIM_FORMAT_RGB32_UINT] = VK_FORMAT_R32G32B32_UINT,
        [SCRIM_FORMAT_RGB32_SINT] = VK_FORMAT_R32G32B32_SINT,
        [SCRIM_FORMAT_RGBA16_FLOAT] = VK_FORMAT_R16G16B16A16_SFLOAT,
        [SCRIM_FORMAT_RGBA16_UNORM] = VK_FORMAT_R16G16B16A16_UNORM,
        [SCRIM_FORMAT_RGBA16_UINT] = VK_FORMAT_R16G16B16A16_UINT,
        [SCRIM_FORMAT_RGBA16_SNORM] = VK_FORMAT_R16G16B16A16_SNORM,
        [SCRIM_FORMAT_RGBA16_SINT] = VK_FORMAT_R16G16B16A16_SINT,
        [SCRIM_FORMAT_RG32_FLOAT] = VK_FORMAT_R32G32_SFLOAT,
        [SCRIM_FORMAT_RG32_UINT] = VK_FORMAT_R32G32_UINT,
        [SCRIM_FORMAT_RG32_SINT] = VK_FORMAT_R32G32_SINT,
        [SCRIM_FORMAT_RGB10A2_UNORM] = VK_FORMAT_A2B10G10R10_UNORM_PACK32,
        [SCRIM_FORMAT_RGBA8_UNORM] = VK_FORMAT_R8G8B8A8_UNORM,
        [SCRIM_FORMAT_RGBA8_SRGB] = VK_FORMAT_R8G8B8A8_SRGB,
        [SCRIM_FORMAT_RGBA8_UINT] = VK_FORMAT_R8G8B8A8_UINT,
        [SCRIM_FORMAT_RGBA8_SNORM] = VK_FORMAT_R8G8B8A8_SNORM,
        [SCRIM_FORMAT_RGBA8_SINT] = VK_FORMAT_R8G8B8A8_SINT,
        [SCRIM_FORMAT_RG16_FLOAT] = VK_FORMAT_R16G16_SFLOAT,
        [SCRIM_FORMAT_RG16_UNORM] = VK_FORMAT_R16G16_UNORM,
        [SCRIM_FORMAT_RG16_UINT] = VK_FORMAT_R16G16_UINT,
        [SCRIM_FORMAT_RG16_SNORM] = VK_FORMAT_R16G16_SNORM,
        [SCRIM_FORMAT_RG16_SINT] = VK_FORMAT_R16G16_SINT,
        [SCRIM_FORMAT_D32_FLOAT] = VK_FORMAT_D32_SFLOAT,
        [SCRIM_FORMAT_R32_FLOAT] = VK_FORMAT_R32_SFLOAT,
        [SCRIM_FORMAT_R32_UINT] = VK_FORMAT_R32_UINT,
        [SCRIM_FORMAT_R32_SINT] = VK_FORMAT_R32_SINT,
        [SCRIM_FORMAT_D24_UNORM_S8_UINT] = VK_FORMAT_D24_UNORM_S8_UINT,
        [SCRIM_FORMAT_RG8_UNORM] = VK_FORMAT_R8G8_UNORM,
        [SCRIM_FORMAT_RG8_SNORM] = VK_FORMAT_R8G8_SNORM,
        [SCRIM_FORMAT_R16_FLOAT] = VK_FORMAT_R16_SFLOAT,
        [SCRIM_FORMAT_D16_UNORM] = VK_FORMAT_D16_UNORM,
        [SCRIM_FORMAT_R16_UNORM] = VK_FORMAT_R16_UNORM,
        [SCRIM_FORMAT_R16_UINT] = VK_FORMAT_R16_UINT,
        [SCRIM_FORMAT_R8_UNORM] = VK_FORMAT_R8_UNORM,
        [SCRIM_FORMAT_R8_SNORM] = VK_FORMAT_R8_SNORM,
        [SCRIM_FORMAT_BGRA8_UNORM] = VK_FORMAT_B8G8R8A8_UNORM,
        [SCRIM_FORMAT_BGRA8_SRGB] = VK_FORMAT_B8G8R8A8_SRGB,
    };
    return FORMATS[format];
}

VkFormatProperties vulkan_format_properties(const backend_device *device, scrim_format format) {
    VkFormatProperties properties;
    device->vk.GetPhysicalDeviceFormatProperties(device->adapter, vulkan_format(format), &properties);
    return properties;
}

static VkFormat twin_format(scrim_format format) {
    switch (format) {
    case SCRIM_FORMAT_RGBA8_UNORM: return VK_FORMAT_R8G8B8A8_SRGB;
    case SCRIM_FORMAT_RGBA8_SRGB: return VK_FORMAT_R8G8B8A8_UNORM;
    case SCRIM_FORMAT_BGRA8_UNORM: return VK_FORMAT_B8G8R8A8_SRGB;
    case SCRIM_FORMAT_BGRA8_SRGB: return VK_FORMAT_B8G8R8A8_UNORM;
    default: return VK_FORMAT_UNDEFINED;
    }
}

/* ---- Images ---- */

static void dispose_texture(backend_device *device, vulkan_object *object) {
    backend_texture *texture = (backend_texture *)object;
    for (size_t i = 0; i < texture->views.count; i++)
        device->vk.DestroyImageView(device->handle, texture->views.items[i].handle, NULL);
    device->vk.DestroyImage(device->handle, texture->handle, NULL);
    vulkan_free(device, &texture->memory);
    ARRAY_FREE(texture->views);
    free(texture);
}

static VkImageCreateInfo describe_image(const scrim_texture_desc *desc) {
    const bool volume = desc->type == SCRIM_TEXTURE_3D;
    VkImageCreateInfo info = {
        VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = volume ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
        .format = vulkan_format(desc->format),
        .extent = {desc->width, desc->height, volume ? desc->layers : 1},
        .mipLevels = desc->mips,
        .arrayLayers = volume ? 1 : desc->layers,
        .samples = (VkSampleCountFlagBits)desc->samples,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    if (desc->target)
        info.usage |= format_describe(desc->format)->depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                                           : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    if (desc->target && volume)
        info.flags |= VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT;
    if (desc->type == SCRIM_TEXTURE_CUBE)
        info.flags |= VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    if (twin_format(desc->format))
        info.flags |= VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
    return info;
}

static bool check_support(const backend_device *device, const VkImageCreateInfo *info, scrim_format format,
                          scrim_error *error) {
    const char *name = format_describe(format)->name;
    VkImageFormatProperties most;
    if (device->vk.GetPhysicalDeviceImageFormatProperties(device->adapter, info->format, info->imageType, info->tiling,
                                                          info->usage, info->flags, &most) != VK_SUCCESS)
        return FAIL(error, SCRIM_ERROR_UNSUPPORTED, "this GPU has no such texture in %s", name);
    if (!(most.sampleCounts & info->samples))
        return FAIL(error, SCRIM_ERROR_UNSUPPORTED, "this GPU has no %s texture with %u samples", name, info->samples);
    if (info->extent.width > most.maxExtent.width || info->extent.height > most.maxExtent.height ||
        info->extent.depth > most.maxExtent.depth || info->arrayLayers > most.maxArrayLayers)
        return FAIL(error, SCRIM_ERROR_UNSUPPORTED, "this GPU has no %s texture so large", name);
    return true;
}

static bool can_store(const backend_device *device, const scrim_texture_desc *desc, const VkImageCreateInfo *info) {
    const format_info *format = format_describe(desc->format);
    VkImageCreateInfo stored = *info;
    stored.usage |= VK_IMAGE_USAGE_STORAGE_BIT;
    return device->computes && desc->type != SCRIM_TEXTURE_3D && desc->target && !format->depth &&
           !format_is_integer(format) &&
           vulkan_format_properties(device, desc->format).optimalTilingFeatures & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT &&
           check_support(device, &stored, desc->format, NULL);
}

static bool create_image(backend_device *device, backend_texture *texture, scrim_error *error) {
    VkImageCreateInfo info = describe_image(&texture->desc);
    const VkFormat formats[] = {info.format, twin_format(texture->desc.format)};
    /* Naming the views' formats lets the GPU keep the image compressed. */
    const VkImageFormatListCreateInfo list = {VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO, NULL, 2, formats};
    info.pNext = formats[1] ? &list : NULL;
    texture->storable = can_store(device, &texture->desc, &info);
    if (texture->storable)
        info.usage |= VK_IMAGE_USAGE_STORAGE_BIT;
    if (!check_support(device, &info, texture->desc.format, error) ||
        !vulkan_check(device->vk.CreateImage(device->handle, &info, NULL, &texture->handle), "create a texture", error))
        return false;

    const VkImageMemoryRequirementsInfo2 query = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2, NULL,
                                                  texture->handle};
    VkMemoryDedicatedRequirements dedicated = {VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS};
    VkMemoryRequirements2 needs = {VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2, &dedicated};
    device->vk.GetImageMemoryRequirements2(device->handle, &query, &needs);
    const bool alone =
        dedicated.requiresDedicatedAllocation || (dedicated.prefersDedicatedAllocation && texture->desc.target);
    return vulkan_allocate(device, needs.memoryRequirements, MEMORY_DEVICE, alone ? texture->handle : VK_NULL_HANDLE,
                           &texture->memory, error) &&
           vulkan_check(device->vk.BindImageMemory(device->handle, texture->handle, texture->memory.handle,
                                                   texture->memory.offset),
                        "bind a texture's memory", error);
}

static bool zero_image(backend_device *device, backend_texture *texture, scrim_error *error) {
    if (!vulkan_record_transfer(device, &texture->object, NULL, error))
        return false;
    const VkImageSubresourceRange all = {texture->aspects, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS};
    const VkImageMemoryBarrier to_general = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = texture->handle,
        .subresourceRange = all,
    };
    device->vk.CmdPipelineBarrier(device->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0,
                                  0, NULL, 0, NULL, 1, &to_general);
    const VkClearValue zero = {0};
    if (texture->aspects == VK_IMAGE_ASPECT_COLOR_BIT)
        device->vk.CmdClearColorImage(device->commands, texture->handle, VK_IMAGE_LAYOUT_GENERAL, &zero.color, 1, &all);
    else
        device->vk.CmdClearDepthStencilImage(device->commands, texture->handle, VK_IMAGE_LAYOUT_GENERAL,
                                             &zero.depthStencil, 1, &all);
    return true;
}

backend_texture *vulkan_create_texture(backend_device *device, const scrim_texture_desc *desc, scrim_error *error) {
    backend_texture *texture = calloc(1, sizeof *texture);
    if (!texture) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    const format_info *format = format_describe(desc->format);
    *texture = (backend_texture){.object.dispose = dispose_texture, .desc = *desc};
    texture->aspects = (format->depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT) |
                       (format->stencil ? VK_IMAGE_ASPECT_STENCIL_BIT : 0);
    if (create_image(device, texture, error) && zero_image(device, texture, error))
        return texture;
    dispose_texture(device, &texture->object);
    return NULL;
}

void vulkan_destroy_texture(backend_device *device, backend_texture *texture) {
    if (!texture)
        return;
    vulkan_destroy_journal(device, texture);
    vulkan_release(device, &texture->object, texture->memory.size);
}

bool vulkan_image_view(backend_device *device, backend_texture *texture, const image_view_key *key, VkImageView *view,
                       scrim_error *error) {
    for (size_t i = 0; i < texture->views.count; i++) {
        if (!memcmp(&texture->views.items[i].key, key, sizeof *key)) {
            *view = texture->views.items[i].handle;
            return true;
        }
    }
    if (!ARRAY_RESERVE(texture->views, texture->views.count + 1))
        return FAIL_MEMORY(error);
    /* An sRGB twin cannot be stored to. */
    const VkImageViewUsageCreateInfo usage = {VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
                                              .usage = describe_image(&texture->desc).usage};
    const VkImageViewCreateInfo info = {
        VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        key->format != texture->desc.format ? &usage : NULL,
        .image = texture->handle,
        .viewType = key->type,
        .format = vulkan_format(key->format),
        .subresourceRange = {key->aspects, key->first_mip, key->mip_count, key->first_layer, key->layer_count},
    };
    if (!vulkan_check(device->vk.CreateImageView(device->handle, &info, NULL, view), "create a texture view", error))
        return false;
    texture->views.items[texture->views.count++] = (image_view){*key, *view};
    return true;
}

/* ---- Samplers ---- */

static void dispose_sampler(backend_device *device, vulkan_object *object) {
    backend_sampler *sampler = (backend_sampler *)object;
    for (size_t i = 0; i < COUNT_OF(sampler->handles); i++)
        device->vk.DestroySampler(device->handle, sampler->handles[i], NULL);
    free(sampler);
}

backend_sampler *vulkan_create_sampler(backend_device *device, const scrim_sampler_desc *desc, scrim_error *error) {
    (void)device;
    backend_sampler *sampler = malloc(sizeof *sampler);
    if (sampler)
        *sampler = (backend_sampler){.object.dispose = dispose_sampler, .desc = *desc};
    else
        (void)FAIL_MEMORY(error);
    return sampler;
}

void vulkan_destroy_sampler(backend_device *device, backend_sampler *sampler) {
    vulkan_release(device, &sampler->object, 0);
}

static VkSamplerCreateInfo describe_sampler(const scrim_sampler_desc *desc, const VkPhysicalDeviceLimits *limits) {
    /* Enough to tell minifying from magnifying, and too little to reach the second mip. */
    static const float TOP_MIP_ONLY = 0.25f;
    /* The address modes are in Vulkan's order too. */
    VkSamplerCreateInfo info = {
        VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = desc->mag_filter == SCRIM_FILTER_LINEAR ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .minFilter = desc->min_filter == SCRIM_FILTER_LINEAR ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .mipmapMode =
            desc->mip_filter == SCRIM_FILTER_LINEAR ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = (VkSamplerAddressMode)(desc->address_u - 1),
        .addressModeV = (VkSamplerAddressMode)(desc->address_v - 1),
        .addressModeW = (VkSamplerAddressMode)(desc->address_w - 1),
        .mipLodBias = CLAMP(desc->lod_bias, -limits->maxSamplerLodBias, limits->maxSamplerLodBias),
        .anisotropyEnable = desc->max_anisotropy > 1,
        .maxAnisotropy = MIN(desc->max_anisotropy, limits->maxSamplerAnisotropy),
        .compareOp = vulkan_comparison(desc->comparison),
        .minLod = MIN(desc->min_lod, VK_LOD_CLAMP_NONE),
        .maxLod = MIN(MAX(desc->min_lod, desc->max_lod), VK_LOD_CLAMP_NONE),
    };
    if (desc->mip_filter == SCRIM_FILTER_NONE) {
        info.minLod = MIN(info.minLod, TOP_MIP_ONLY);
        info.maxLod = MIN(info.maxLod, TOP_MIP_ONLY);
    }
    return info;
}

bool vulkan_sampler(backend_device *device, backend_sampler *sampler, bool compares, VkSampler *handle,
                    scrim_error *error) {
    if (!sampler->handles[compares]) {
        const scrim_sampler_desc *desc = &sampler->desc;
        VkSamplerCreateInfo info = describe_sampler(desc, &device->limits);
        VkSamplerCustomBorderColorCreateInfoEXT border = {
            VK_STRUCTURE_TYPE_SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT};
        memcpy(border.customBorderColor.float32, desc->border_color, sizeof desc->border_color);
        if (desc->address_u == SCRIM_ADDRESS_BORDER || desc->address_v == SCRIM_ADDRESS_BORDER ||
            desc->address_w == SCRIM_ADDRESS_BORDER) {
            info.borderColor = VK_BORDER_COLOR_FLOAT_CUSTOM_EXT;
            info.pNext = &border;
        }
        info.compareEnable = compares;
        if (!vulkan_check(device->vk.CreateSampler(device->handle, &info, NULL, handle), "create a sampler", error))
            return false;
        sampler->handles[compares] = *handle;
    }
    *handle = sampler->handles[compares];
    return true;
}
