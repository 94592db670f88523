#include "cpu/texture.h"

#include <math.h>

#include "base/float_mode.h"
#include "base/pixels.h"

static cpu_mip mip_shape(const cpu_texture *texture, uint32_t mip) {
    const scrim_texture_desc *desc = &texture->desc;
    return (cpu_mip){NULL, mip_extent(desc->width, mip), mip_extent(desc->height, mip),
                     desc->type == SCRIM_TEXTURE_3D ? mip_extent(desc->layers, mip) : desc->layers};
}

static size_t image_bytes(const cpu_texture *texture, uint32_t mip) {
    const cpu_mip shape = mip_shape(texture, mip);
    return (size_t)shape.width * shape.height * texture->desc.samples * texture->format->bytes;
}

static uint8_t *image_texels(const cpu_texture *texture, uint32_t mip, uint32_t layer) {
    return texture->texels->bytes + texture->mip_offsets[mip] + layer * image_bytes(texture, mip);
}

static cpu_surface **surface_place(cpu_texture *texture, uint32_t mip, uint32_t layer) {
    return &texture->surfaces[mip * texture->desc.layers + layer];
}

static void release_texture(cpu_retiree *retiree) {
    cpu_texture *texture = (cpu_texture *)retiree;
    for (uint32_t i = 0; i < texture->desc.mips * texture->desc.layers; i++)
        surface_destroy(texture->surfaces[i]);
    free(texture);
}

static void touch_page(void *context, uint32_t page) { ((cpu_surface *)context)->tiles[(size_t)page * HUGE_PAGE] = 0; }

/* Neighbouring tiles share a huge page, so threads that met it while drawing would each have the system clear one. */
static cpu_surface *make_surface(cpu_device *device, cpu_texture *texture, uint32_t mip, uint32_t layer,
                                 scrim_error *error) {
    const cpu_mip shape = mip_shape(texture, mip);
    cpu_surface *surface = surface_create(texture->format, shape.width, shape.height, texture->desc.samples);
    if (!surface)
        FAIL_MEMORY(error);
    else if (texture->desc.samples > 1 || !texture->format->depth)
        device_for_each(device, (uint32_t)(surface_bytes(surface) / HUGE_PAGE), touch_page, surface);
    return *surface_place(texture, mip, layer) = surface;
}

backend_texture *cpu_create_texture(backend_device *device, const scrim_texture_desc *desc, scrim_error *error) {
    cpu_texture *texture = calloc(1, sizeof *texture + (size_t)desc->mips * desc->layers * sizeof *texture->surfaces);
    if (!texture) {
        FAIL_MEMORY(error);
        return NULL;
    }
    *texture = (cpu_texture){{.release = release_texture}, *desc, format_describe(desc->format), .stable = true};
    for (uint32_t mip = 0; mip < desc->mips; mip++)
        texture->mip_offsets[mip + 1] =
            texture->mip_offsets[mip] + image_bytes(texture, mip) * mip_shape(texture, mip).layers;
    /* A multisampled texture can only be drawn to, and is large enough to delay a first frame. */
    if (desc->samples > 1 && !make_surface(as_device(device), texture, 0, 0, error)) {
        release_texture(&texture->retiree);
        return NULL;
    }
    return (backend_texture *)texture;
}

static size_t total_bytes(const cpu_texture *texture) { return texture->mip_offsets[texture->desc.mips]; }

void cpu_destroy_texture(backend_device *handle, backend_texture *destroyed) {
    cpu_device *device = as_device(handle);
    cpu_texture *texture = as_texture(destroyed);
    storage_retire(device, texture->texels);
    if (texture->attached_epoch == device->epoch)
        device_retire(device, &texture->retiree, total_bytes(texture));
    else
        release_texture(&texture->retiree);
}

/* ---- Between the two forms ---- */

typedef struct transfer {
    cpu_surface *surface;
    uint8_t *texels;
    surface_resolver *resolve;
} transfer;

static void load_tile(void *context, uint32_t tile) {
    const transfer *job = context;
    surface_load_tile(job->surface, tile, job->texels);
}

static void store_tile(void *context, uint32_t tile) {
    const transfer *job = context;
    if (job->resolve)
        surface_resolve_tile(job->surface, tile, job->resolve, job->texels);
    else
        surface_store_tile(job->surface, tile, job->texels);
}

static void store_surface(cpu_device *device, transfer job) {
    device_for_each(device, job.surface->tile_count, store_tile, &job);
}

/* Runs the pending pass if it is the one that last used the texture in the way that `epoch` records. */
static bool wait_for(cpu_device *device, uint64_t epoch, scrim_error *error) {
    if (epoch != device->epoch)
        return true;
    return device->pass.sorted ? FAIL(error, SCRIM_ERROR_INVALID_CALL, "the texture is a target of the sorted draws")
                               : device_flush(device, error);
}

static bool prepare_texels(cpu_device *device, cpu_texture *texture, size_t replaced, scrim_error *error) {
    if (texture->texels)
        return storage_prepare_write(device, &texture->texels, replaced, error);
    texture->texels = storage_create(total_bytes(texture), error);
    return texture->texels;
}

/* The image's plain texels, to be overwritten. */
static uint8_t *replace_image(cpu_device *device, backend_image image, scrim_error *error) {
    cpu_texture *texture = as_texture(image.texture);
    if (!wait_for(device, texture->attached_epoch, error) ||
        !prepare_texels(device, texture, image_bytes(texture, image.mip), error))
        return NULL;
    cpu_surface *surface = *surface_place(texture, image.mip, image.layer);
    if (surface)
        surface->current = surface->newer = false;
    return image_texels(texture, image.mip, image.layer);
}

/* Without `keep`, the caller is about to replace all that the surface holds. */
static cpu_surface *current_surface(cpu_device *device, backend_image image, bool keep, scrim_error *error) {
    cpu_texture *texture = as_texture(image.texture);
    cpu_surface *surface = *surface_place(texture, image.mip, image.layer);
    if (!surface && !(surface = make_surface(device, texture, image.mip, image.layer, error)))
        return NULL;
    if (!surface->current && keep && texture->texels)
        device_for_each(device, surface->tile_count, load_tile,
                        &(transfer){surface, image_texels(texture, image.mip, image.layer)});
    surface->current = true;
    return surface;
}

static void mark_newer(cpu_texture *texture, cpu_surface *surface) {
    surface->newer = texture->has_newer_surfaces = true;
    texture->stable = false;
}

cpu_surface *const *texture_attach(cpu_device *device, const backend_target *target, bool written, scrim_error *error) {
    cpu_texture *texture = as_texture(target->texture);
    for (uint32_t layer = target->first_layer; layer < target->first_layer + target->layer_count; layer++) {
        cpu_surface *surface =
            current_surface(device, (backend_image){target->texture, target->mip, layer}, true, error);
        if (!surface)
            return NULL;
        if (written)
            mark_newer(texture, surface);
    }
    texture->attached_epoch = device->epoch;
    if (written)
        texture->written_epoch = device->epoch;
    return surface_place(texture, target->mip, target->first_layer);
}

bool texture_prepare_reading(cpu_device *device, cpu_texture *texture, scrim_error *error) {
    if (texture->texels && !texture->has_newer_surfaces)
        return true;
    /* Sorted draws can be reading only other images than the one that they write. */
    const bool being_written = device->pass.sorted && texture->written_epoch == device->epoch;
    if ((!being_written && !wait_for(device, texture->written_epoch, error)) ||
        !prepare_texels(device, texture, 0, error))
        return false;
    for (uint32_t i = 0; i < texture->desc.mips * texture->desc.layers; i++) {
        cpu_surface *surface = texture->surfaces[i];
        if (surface && surface->newer) {
            store_surface(
                device, (transfer){surface, image_texels(texture, i / texture->desc.layers, i % texture->desc.layers)});
            surface->newer = being_written;
        }
    }
    texture->has_newer_surfaces = being_written;
    device->stale = CHANGED_ALL;
    return true;
}

const cpu_view *texture_view(cpu_device *device, const backend_view *view, scrim_error *error) {
    const cpu_texture *texture = as_texture(view->texture);
    texture->texels->used_epoch = device->epoch;
    const cpu_view *known = storage_find_view(texture->texels, view);
    if (known)
        return known;
    const bool volume = texture->desc.type == SCRIM_TEXTURE_3D;
    cpu_view_desc desc = {view->format, texture->desc.samples, view->mip_count, .stable = texture->stable};
    for (uint32_t i = 0; i < view->mip_count; i++) {
        desc.mips[i] = mip_shape(texture, view->first_mip + i);
        desc.mips[i].texels = image_texels(texture, view->first_mip + i, volume ? 0 : view->first_layer);
        desc.mips[i].layers = volume ? desc.mips[i].layers : view->layer_count;
    }
    return storage_add_view(texture->texels, view, &desc, error);
}

/* ---- Whole images ---- */

bool cpu_write_image(backend_device *device, backend_image image, const void *pixels, scrim_error *error) {
    uint8_t *texels = replace_image(as_device(device), image, error);
    if (texels)
        memcpy(texels, pixels, image_bytes(as_texture(image.texture), image.mip));
    return texels;
}

/* Copies an image whose pass has run, from whichever form holds it, and averages its samples if it has several. */
static void copy_image(cpu_device *device, backend_image image, uint8_t *to) {
    cpu_texture *texture = as_texture(image.texture);
    cpu_surface *surface = *surface_place(texture, image.mip, image.layer);
    const bool multisampled = texture->desc.samples > 1;
    const size_t size = image_bytes(texture, image.mip) / texture->desc.samples;
    if (surface && (surface->newer || multisampled))
        store_surface(device, (transfer){surface, to, multisampled ? device->pass.kernels->resolve_tile : NULL});
    else if (texture->texels)
        memmove(to, image_texels(texture, image.mip, image.layer), size);
    else
        memset(to, 0, size);
}

bool cpu_resolve(backend_device *handle, backend_image destination, backend_image source, scrim_error *error) {
    cpu_device *device = as_device(handle);
    if (destination.texture == source.texture && destination.mip == source.mip && destination.layer == source.layer)
        return true;
    uint8_t *texels = wait_for(device, as_texture(source.texture)->written_epoch, error)
                          ? replace_image(device, destination, error)
                          : NULL;
    if (!texels)
        return false;
    copy_image(device, source, texels);
    as_texture(destination.texture)->stable = false;
    return true;
}

bool cpu_read_image(backend_device *device, backend_image image, void *pixels, scrim_error *error) {
    if (!device_flush(as_device(device), error))
        return false;
    copy_image(as_device(device), image, pixels);
    return true;
}

/* There is nothing to overlap with, so the read happens at once. */
typedef struct cpu_readback {
    size_t size;
    uint8_t pixels[];
} cpu_readback;

backend_readback *cpu_begin_read(backend_device *device, backend_image image, scrim_error *error) {
    const size_t size = image_bytes(as_texture(image.texture), image.mip);
    cpu_readback *readback = heap_alloc_pages(sizeof *readback + size);
    if (!readback)
        FAIL_MEMORY(error);
    if (!readback || !cpu_read_image(device, image, readback->pixels, error)) {
        free(readback);
        return NULL;
    }
    readback->size = size;
    return (backend_readback *)readback;
}

bool cpu_end_read(backend_device *device, backend_readback *handle, void *pixels, scrim_error *error) {
    cpu_readback *readback = (cpu_readback *)handle;
    (void)device, (void)error;
    if (pixels)
        memcpy(pixels, readback->pixels, readback->size);
    free(readback);
    return true;
}

static void downsample_layer(void *context, uint32_t layer) {
    cpu_texture *texture = context;
    for (uint32_t mip = 1; mip < texture->desc.mips; mip++) {
        const cpu_mip larger = mip_shape(texture, mip - 1);
        pixels_downsample(texture->format, image_texels(texture, mip, layer), image_texels(texture, mip - 1, layer),
                          larger.width, larger.height, texture->desc.type == SCRIM_TEXTURE_3D ? larger.layers : 1);
    }
}

bool cpu_generate_mips(backend_device *handle, backend_texture *chosen, scrim_error *error) {
    cpu_device *device = as_device(handle);
    cpu_texture *texture = as_texture(chosen);
    if (!wait_for(device, texture->attached_epoch, error) || !texture_prepare_reading(device, texture, error) ||
        !prepare_texels(device, texture, 0, error))
        return false;
    device_for_each(device, texture->desc.type == SCRIM_TEXTURE_3D ? 1 : texture->desc.layers, downsample_layer,
                    texture);
    for (uint32_t i = texture->desc.layers; i < texture->desc.mips * texture->desc.layers; i++)
        if (texture->surfaces[i])
            texture->surfaces[i]->current = false;
    return true;
}

/* ---- Clears ---- */

typedef struct partial_clear {
    cpu_surface *surface;
    uint32_t word, mask;
} partial_clear;

static void clear_tile_bits(void *context, uint32_t tile) {
    const partial_clear *clear = context;
    surface_clear_bits(clear->surface, tile, clear->word, clear->mask);
}

/* `mask` has the bits of the first word that change. */
static bool clear(cpu_device *device, const backend_target *target, const uint32_t words[4], uint32_t mask,
                  scrim_error *error) {
    cpu_texture *texture = as_texture(target->texture);
    if (!wait_for(device, texture->attached_epoch, error))
        return false;
    for (uint32_t layer = target->first_layer; layer < target->first_layer + target->layer_count; layer++) {
        cpu_surface *surface =
            current_surface(device, (backend_image){target->texture, target->mip, layer}, mask != UINT32_MAX, error);
        if (!surface)
            return false;
        if (mask == UINT32_MAX)
            surface_clear(surface, words);
        else
            device_for_each(device, surface->tile_count, clear_tile_bits, &(partial_clear){surface, words[0], mask});
        mark_newer(texture, surface);
    }
    device->stale = CHANGED_ALL;
    return true;
}

bool cpu_clear_color(backend_device *device, const backend_target *target, const float color[4], scrim_error *error) {
    uint32_t words[4] = {0};
    const float_mode callers = float_mode_enter();
    pixels_encode(format_describe(target->format), words, (const float(*)[4])color, 1);
    float_mode_leave(callers);
    return clear(as_device(device), target, words, UINT32_MAX, error);
}

bool cpu_clear_depth_stencil(backend_device *device, const backend_target *target, uint32_t flags, float depth,
                             uint8_t stencil, scrim_error *error) {
    const format_info *format = format_describe(target->format);
    const uint32_t stencil_bits = format->stencil ? 0xff000000 : 0;
    /* Rounded as the kernels round, so that a triangle at the cleared depth compares as equal. */
    const float_mode callers = float_mode_enter();
    const float clamped = depth > 0 ? MIN(depth, 1) : 0;
    const volatile uint32_t value = format->type == CHANNEL_FLOAT
                                        ? float_bits(clamped)
                                        : (uint32_t)lrintf(clamped * (float)((1 << format->bits[0]) - 1));
    float_mode_leave(callers);
    const uint32_t words[4] = {value | ((uint32_t)stencil << 24 & stencil_bits)};
    const uint32_t mask =
        (flags & SCRIM_CLEAR_DEPTH ? ~stencil_bits : 0) | (flags & SCRIM_CLEAR_STENCIL ? stencil_bits : 0);
    return mask == 0 || clear(as_device(device), target, words, mask, error);
}
