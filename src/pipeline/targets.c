/* Binding and clearing targets. */
#include "pipeline/check.h"
#include "pipeline/device.h"

static uint32_t target_width(const scrim_target *target) {
    return mip_extent(target->texture->desc.width, target->mip);
}

static uint32_t target_height(const scrim_target *target) {
    return mip_extent(target->texture->desc.height, target->mip);
}

static uint32_t target_layers(const scrim_target *target) {
    return OR_DEFAULT(target->layer_count, texture_layers(target->texture, target->mip) - target->first_layer);
}

static backend_target to_backend(const scrim_target *target) {
    if (!target->texture)
        return (backend_target){0};
    return (backend_target){target->texture->backend, texture_view_format(target->texture, target->format), target->mip,
                            target->first_layer, target_layers(target)};
}

static bool check_target(const scrim_device *device, const scrim_target *target, bool for_depth, scrim_error *error) {
    const scrim_texture *texture = target ? target->texture : NULL;
    if (!texture)
        return FAIL_ARGUMENT(error, "texture is NULL");
    if (!object_check_owner(device, texture, "texture", error))
        return false;
    if (format_describe(texture->stored)->depth != for_depth)
        return FAIL_ARGUMENT(error, "texture has format %s, which is not a %s format",
                             format_label(texture->desc.format), for_depth ? "depth" : "colour");
    if (!texture->desc.target)
        return FAIL_ARGUMENT(error, "texture was not created with `target` set");
    return texture_check_view_format(texture, target->format, error) &&
           CHECK_AT_MOST(target, mip, texture->desc.mips - 1, error) &&
           check_span(target->first_layer, target->layer_count, texture_layers(texture, target->mip), "layer", error);
}

static bool check_alike(const scrim_target *target, const scrim_target *first, bool may_be_larger, scrim_error *error) {
    const uint32_t width = target_width(target), height = target_height(target);
    if (target->texture->desc.samples != first->texture->desc.samples)
        return FAIL_ARGUMENT(error, "texture has %u samples, and the first colour target %u",
                             target->texture->desc.samples, first->texture->desc.samples);
    if (may_be_larger ? width < target_width(first) || height < target_height(first)
                      : width != target_width(first) || height != target_height(first))
        return FAIL_ARGUMENT(error, "texture has size %ux%u, and the first colour target %ux%u", width, height,
                             target_width(first), target_height(first));
    return true;
}

static bool check_distinct(const scrim_targets *targets, uint32_t slot, scrim_error *error) {
    const scrim_target *target = &targets->color[slot];
    for (uint32_t i = 0; i < slot; i++) {
        const scrim_target *other = &targets->color[i];
        if (other->texture == target->texture && other->mip == target->mip &&
            spans_overlap(other->first_layer, target_layers(other), target->first_layer, target_layers(target)))
            return FAIL_ARGUMENT(error, "texture is also color[%u]", i);
    }
    return true;
}

static bool check_targets(const scrim_device *device, const scrim_targets *targets, scrim_error *error) {
    const scrim_target *first = NULL;
    for (uint32_t slot = 0; slot < SCRIM_MAX_TARGETS; slot++) {
        const scrim_target *target = &targets->color[slot];
        if (!target->texture)
            continue;
        first = OR_DEFAULT(first, target);
        if (!check_target(device, target, false, error) || !check_alike(target, first, false, error) ||
            !check_distinct(targets, slot, error))
            return FAIL_WITHIN(error, "color[%u].", slot);
    }
    if (targets->depth.texture && (!check_target(device, &targets->depth, true, error) ||
                                   (first && !check_alike(&targets->depth, first, true, error))))
        return FAIL_WITHIN(error, "depth.");
    return true;
}

static bool same_target(const scrim_target *a, const scrim_target *b) {
    return a->texture == b->texture && a->format == b->format && a->mip == b->mip && a->first_layer == b->first_layer &&
           a->layer_count == b->layer_count;
}

static bool same_targets(const scrim_targets *a, const scrim_targets *b) {
    for (uint32_t slot = 0; slot < SCRIM_MAX_TARGETS; slot++)
        if (!same_target(&a->color[slot], &b->color[slot]))
            return false;
    return same_target(&a->depth, &b->depth);
}

void targets_assign(scrim_targets *to, const scrim_targets *from) {
    /* A texture that moves to another slot may have no other holder, so all are retained before any is released. */
    const scrim_targets old = *to;
    *to = *from;
    for (uint32_t slot = 0; slot < SCRIM_MAX_TARGETS; slot++)
        object_retain(to->color[slot].texture);
    for (uint32_t slot = 0; slot < SCRIM_MAX_TARGETS; slot++)
        object_release(old.color[slot].texture);
    object_exchange(old.depth.texture, to->depth.texture);
}

void targets_bind(scrim_device *device, const scrim_targets *targets) {
    if (same_targets(targets, &device->state.targets))
        return;
    targets_assign(&device->state.targets, targets);
    device->stale |= CHANGED_TARGETS;
}

bool scrim_set_targets(scrim_device *device, const scrim_targets *targets, scrim_error *error) {
    const scrim_targets wanted = targets ? *targets : (scrim_targets){0};
    if (!check_targets(device, &wanted, error) ||
        (!same_targets(&wanted, &device->state.targets) && !device_check_unsorted(device, "change targets", error)))
        return false;
    targets_bind(device, &wanted);
    return true;
}

/* Colour targets come after the depth target, since it may be the larger. */
static void include_target(backend_targets *resolved, const scrim_target *target) {
    if (!target->texture)
        return;
    resolved->layers = resolved->width ? MIN(resolved->layers, target_layers(target)) : target_layers(target);
    resolved->width = target_width(target);
    resolved->height = target_height(target);
    resolved->samples = target->texture->desc.samples;
}

backend_targets targets_resolve(const scrim_targets *targets) {
    backend_targets resolved = {.depth = to_backend(&targets->depth), .layers = 1, .samples = 1};
    include_target(&resolved, &targets->depth);
    for (uint32_t slot = 0; slot < SCRIM_MAX_TARGETS; slot++) {
        resolved.color[slot] = to_backend(&targets->color[slot]);
        include_target(&resolved, &targets->color[slot]);
    }
    return resolved;
}

/* ---- Clearing ---- */

bool scrim_clear_color(scrim_device *device, const scrim_target *target, const float color[4], scrim_error *error) {
    if (!check_target(device, target, false, error))
        return FAIL_WITHIN(error, "target.");
    if (!color)
        return FAIL_ARGUMENT(error, "color is NULL");
    const backend_target resolved = to_backend(target);
    return device_check_unsorted(device, "clear", error) &&
           device->functions->clear_color(device->backend, &resolved, color, error);
}

bool scrim_clear_depth_stencil(scrim_device *device, const scrim_target *target, uint32_t flags, float depth,
                               uint8_t stencil, scrim_error *error) {
    if (!check_target(device, target, true, error))
        return FAIL_WITHIN(error, "target.");
    if (!check_at_most(flags, SCRIM_CLEAR_DEPTH | SCRIM_CLEAR_STENCIL, "flags", error) ||
        !check_number(depth, "depth", error) || !device_check_unsorted(device, "clear", error))
        return false;
    const backend_target resolved = to_backend(target);
    if (!format_describe(resolved.format)->stencil)
        flags &= SCRIM_CLEAR_DEPTH;
    return !flags || device->functions->clear_depth_stencil(device->backend, &resolved, flags,
                                                            depth > 0 ? MIN(depth, 1) : 0, stencil, error);
}
