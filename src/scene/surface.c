#include "scene/surface.h"

#include "base/error.h"
#include "base/format.h"

bool scene_surface_is_depth(const surface *image) { return format_describe(image->format)->depth; }

void scene_surface_release(surface *image) {
    for (int which = SURFACE_SINGLE; which <= SURFACE_MULTI; which++) {
        scrim_texture_release(image->textures[which]);
        image->textures[which] = NULL;
    }
}

void scene_surface_clear(surface *image, scrim_color value) {
    memcpy(image->clear_value, &value, sizeof image->clear_value);
    image->clear_pending[SURFACE_SINGLE] = image->clear_pending[SURFACE_MULTI] = true;
    image->in_twin = false;
    image->changed = image->defined = true;
}

void scene_surface_set_size(surface *image, scrim_device *device, uint32_t picture_width, uint32_t picture_height) {
    const uint32_t picture[] = {picture_width, picture_height};
    for (int axis = 0; axis < 2; axis++) {
        const float scaled = CLAMP((float)picture[axis] * image->ratio[axis], 1, SCRIM_MAX_TEXTURE_SIZE + 1);
        const uint32_t size = image->fixed_size[axis] ? image->fixed_size[axis] : (uint32_t)scaled;
        if (size != image->size[axis])
            scene_surface_release(image);
        image->size[axis] = size;
    }
    image->device = device;
    scene_surface_clear(image, (scrim_color){scene_surface_is_depth(image) ? 1 : 0});
}

/* Makes the texture if need be, and carries out a clear that waits. */
static scrim_texture *realize(surface *image, int which, scrim_error *error) {
    if (!image->textures[which]) {
        const scrim_texture_desc desc = {.format = image->format,
                                         .width = image->size[0],
                                         .height = image->size[1],
                                         .mips = which == SURFACE_MULTI ? 1 : image->mips,
                                         .samples = which == SURFACE_MULTI ? image->samples : 1,
                                         .target = true};
        image->textures[which] = scrim_texture_create(image->device, &desc, error);
    }
    const scrim_target target = {image->textures[which]};
    if (!target.texture || !image->clear_pending[which])
        return target.texture;
    image->clear_pending[which] = false;
    const uint32_t flags = SCRIM_CLEAR_DEPTH | (format_describe(image->format)->stencil ? SCRIM_CLEAR_STENCIL : 0);
    const bool cleared = scene_surface_is_depth(image)
                             ? scrim_clear_depth_stencil(image->device, &target, flags, image->clear_value[0], 0, error)
                             : scrim_clear_color(image->device, &target, image->clear_value, error);
    return cleared ? target.texture : NULL;
}

scrim_texture *scene_surface_read(surface *image, scrim_error *error) {
    scrim_texture *const texture = realize(image, SURFACE_SINGLE, error);
    if (!texture || !image->changed)
        return texture;
    image->changed = false;
    if (image->in_twin &&
        !scrim_resolve((scrim_subresource){texture}, (scrim_subresource){image->textures[SURFACE_MULTI]}, error))
        return NULL;
    return image->mips <= 1 || scrim_generate_mips(texture, error) ? texture : NULL;
}

static bool uses_twin(const canvas *targets, bool antialias) {
    for (int slot = 1; slot < SCRIM_MAX_TARGETS; slot++)
        if (targets->color[slot])
            return false;
    const surface *const color = targets->color[0];
    return color->in_twin || (antialias && color->samples > 1 && color->clear_pending[SURFACE_MULTI] &&
                              targets->depth->samples == color->samples);
}

bool canvas_bind(const canvas *targets, bool antialias, scrim_error *error) {
    const int which = uses_twin(targets, antialias) ? SURFACE_MULTI : SURFACE_SINGLE;
    scrim_targets bound = {0};
    for (int slot = 0; slot < SCRIM_MAX_TARGETS; slot++) {
        surface *const color = targets->color[slot];
        if (!color)
            continue;
        if (which == SURFACE_SINGLE && color->in_twin && !scene_surface_read(color, error))
            return false;
        bound.color[slot].texture = realize(color, which, error);
        if (!bound.color[slot].texture)
            return false;
        color->clear_pending[!which] = false;
        color->in_twin = which == SURFACE_MULTI;
        color->changed = true;
    }
    const surface *const first = targets->color[0];
    surface *const depth = targets->depth;
    if (depth->size[0] >= first->size[0] && depth->size[1] >= first->size[1] &&
        (which == SURFACE_SINGLE || depth->samples == first->samples)) {
        bound.depth.texture = realize(depth, which, error);
        if (!bound.depth.texture)
            return false;
    }
    return scrim_set_targets(first->device, &bound, error);
}
