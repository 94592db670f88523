/* Render passes, and the clears that become their load operations. A pass lasts until the targets change or anything
 * other than a draw is recorded. */
#include "base/pixels.h"
#include "vulkan/compute/journal.h"
#include "vulkan/compute/rasterizer.h"
#include "vulkan/device.h"

enum { DEPTH_ATTACHMENT = SCRIM_MAX_TARGETS, ATTACHMENT_COUNT };

static const backend_target *attachment(const backend_targets *targets, uint32_t index) {
    return index == DEPTH_ATTACHMENT ? &targets->depth : &targets->color[index];
}

static bool same_target(const backend_target *a, const backend_target *b) {
    return a->format == b->format && a->mip == b->mip && a->first_layer == b->first_layer &&
           a->layer_count == b->layer_count;
}

static backend_targets lone_target(const backend_target *target) {
    const scrim_texture_desc *desc = &target->texture->desc;
    backend_targets targets = {.width = mip_extent(desc->width, target->mip),
                               .height = mip_extent(desc->height, target->mip),
                               .layers = target->layer_count,
                               .samples = desc->samples};
    *(target->texture->aspects == VK_IMAGE_ASPECT_COLOR_BIT ? &targets.color[0] : &targets.depth) = *target;
    return targets;
}

bool vulkan_target_view(backend_device *device, const backend_target *target, VkImageView *view, scrim_error *error) {
    const image_view_key key = {target->layer_count > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
                                target->texture->aspects,
                                target->format,
                                target->mip,
                                1,
                                target->first_layer,
                                target->layer_count};
    return vulkan_image_view(device, target->texture, &key, view, error);
}

bool vulkan_clear_folds(const backend_target *target, const backend_targets *targets) {
    const backend_target *cleared = &target->texture->clear.target;
    const scrim_texture_desc *desc = &target->texture->desc;
    return !target->texture->clear.aspects ||
           (same_target(target, cleared) && mip_extent(desc->width, cleared->mip) == targets->width &&
            mip_extent(desc->height, cleared->mip) == targets->height && cleared->layer_count == targets->layers);
}

bool vulkan_settle(backend_device *device, backend_texture *texture, scrim_error *error) {
    if (!vulkan_replay_journal(device, texture, error))
        return false;
    if (!texture->clear.aspects)
        return true;
    const backend_targets targets = lone_target(&texture->clear.target);
    if (!vulkan_record_transfer(device, &texture->object, NULL, error) || !vulkan_begin_pass(device, &targets, error))
        return false;
    vulkan_end_pass(device);
    return true;
}

bool vulkan_settle_targets(backend_device *device, const backend_targets *targets, scrim_error *error) {
    for (uint32_t i = 0; i < ATTACHMENT_COUNT; i++) {
        const backend_target *target = attachment(targets, i);
        if (!target->texture)
            continue;
        target->texture->runs_left = 0;
        if (!vulkan_unpin(device, &target->texture->object, error) ||
            !vulkan_replay_journal(device, target->texture, error) ||
            (!vulkan_clear_folds(target, targets) && !vulkan_settle(device, target->texture, error)))
            return false;
    }
    return true;
}

bool vulkan_writes_targets(const backend_device *device, const backend_targets *targets) {
    bool conflicts = false;
    for (uint32_t i = 0; i < ATTACHMENT_COUNT; i++)
        if (attachment(targets, i)->texture)
            conflicts |= vulkan_writes(device, &attachment(targets, i)->texture->object);
    return conflicts;
}

static VkRenderingAttachmentInfo describe_attachment(const backend_texture *texture, VkImageView view,
                                                     VkImageAspectFlags aspect) {
    VkRenderingAttachmentInfo info = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                      .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    if (texture && texture->aspects & aspect) {
        info.imageView = view;
        info.loadOp = texture->clear.aspects & aspect ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD;
        info.clearValue = texture->clear.value;
    }
    return info;
}

bool vulkan_begin_pass(backend_device *device, const backend_targets *targets, scrim_error *error) {
    VkImageView views[ATTACHMENT_COUNT] = {0};
    for (uint32_t i = 0; i < ATTACHMENT_COUNT; i++)
        if (attachment(targets, i)->texture && !vulkan_target_view(device, attachment(targets, i), &views[i], error))
            return false;
    VkRenderingAttachmentInfo colors[SCRIM_MAX_TARGETS];
    uint32_t color_count = 0;
    for (uint32_t i = 0; i < SCRIM_MAX_TARGETS; i++) {
        colors[i] = describe_attachment(targets->color[i].texture, views[i], VK_IMAGE_ASPECT_COLOR_BIT);
        color_count = views[i] ? i + 1 : color_count;
    }
    const VkRenderingAttachmentInfo depth =
        describe_attachment(targets->depth.texture, views[DEPTH_ATTACHMENT], VK_IMAGE_ASPECT_DEPTH_BIT);
    const VkRenderingAttachmentInfo stencil =
        describe_attachment(targets->depth.texture, views[DEPTH_ATTACHMENT], VK_IMAGE_ASPECT_STENCIL_BIT);
    const VkRenderingInfo info = {
        VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea.extent = {MAX(targets->width, 1), MAX(targets->height, 1)},
        .layerCount = targets->layers,
        .colorAttachmentCount = color_count,
        .pColorAttachments = colors,
        .pDepthAttachment = depth.imageView ? &depth : NULL,
        .pStencilAttachment = stencil.imageView ? &stencil : NULL,
    };
    device->vk.CmdBeginRendering(device->commands, &info);
    for (uint32_t i = 0; i < ATTACHMENT_COUNT; i++)
        if (attachment(targets, i)->texture)
            attachment(targets, i)->texture->clear.aspects = 0;
    device->in_pass = true;
    device->pass_targets = *targets;
    return true;
}

void vulkan_end_pass(backend_device *device) {
    if (device->in_run)
        vulkan_end_run(device);
    if (device->in_pass)
        device->vk.CmdEndRendering(device->commands);
    device->in_pass = false;
}

static bool defer_clear(backend_device *device, const backend_target *target, VkImageAspectFlags aspects,
                        scrim_error *error) {
    backend_texture *texture = target->texture;
    vulkan_end_pass(device);
    if ((!same_target(target, &texture->clear.target) && !vulkan_settle(device, texture, error)) ||
        !vulkan_unpin(device, &texture->object, error))
        return false;
    if (aspects & VK_IMAGE_ASPECT_DEPTH_BIT) {
        vulkan_drop_journal(device, texture);
        vulkan_release_kept(device);
    }
    texture->runs_left = RUNS_PER_CLEAR;
    texture->clear.aspects |= aspects & texture->aspects;
    texture->clear.target = *target;
    return true;
}

/* Rounds here, so that every GPU clears to the value that Direct3D would. */
static VkClearColorValue clear_value(const format_info *format, const float color[4]) {
    VkClearColorValue value = {0};
    uint32_t texel[4] = {0};
    pixels_encode(format, texel, (const float(*)[4])color, 1);
    if (!format_is_integer(format)) {
        pixels_decode(format, &value.float32, texel, 1);
        return value;
    }
    for (uint32_t i = 0; i < format->channels; i++) {
        const uint32_t spare = 32 - format->bits[i],
                       high = texel[format->shift[i] / 32] << (spare - format->shift[i] % 32);
        value.uint32[i] = format->type == CHANNEL_SINT ? (uint32_t)((int32_t)high >> spare) : high >> spare;
    }
    return value;
}

bool vulkan_clear_color(backend_device *device, const backend_target *target, const float color[4],
                        scrim_error *error) {
    if (!defer_clear(device, target, VK_IMAGE_ASPECT_COLOR_BIT, error))
        return false;
    target->texture->clear.value.color = clear_value(format_describe(target->format), color);
    return true;
}

bool vulkan_clear_depth_stencil(backend_device *device, const backend_target *target, uint32_t flags, float depth,
                                uint8_t stencil, scrim_error *error) {
    const VkImageAspectFlags aspects = (flags & SCRIM_CLEAR_DEPTH ? VK_IMAGE_ASPECT_DEPTH_BIT : 0) |
                                       (flags & SCRIM_CLEAR_STENCIL ? VK_IMAGE_ASPECT_STENCIL_BIT : 0);
    if (!defer_clear(device, target, aspects, error))
        return false;
    if (flags & SCRIM_CLEAR_DEPTH)
        target->texture->clear.value.depthStencil.depth = depth;
    if (flags & SCRIM_CLEAR_STENCIL)
        target->texture->clear.value.depthStencil.stencil = stencil;
    return true;
}
