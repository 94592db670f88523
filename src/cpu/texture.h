/* Textures. Each image has up to two forms, both made on first use: plain texels, which shaders read, and a surface,
 * which is drawn to. Whichever is behind catches up when it is needed. */
#ifndef SCRIM_CPU_TEXTURE_H
#define SCRIM_CPU_TEXTURE_H

#include "cpu/storage.h"

typedef struct cpu_texture {
    cpu_retiree retiree;
    scrim_texture_desc desc;
    const format_info *format;
    cpu_storage *texels; /* mips, then layers, then samples; NULL while all would be zeros */
    size_t mip_offsets[SCRIM_MAX_MIPS + 1];
    uint64_t attached_epoch, written_epoch; /* the last passes that had it as a target, and that wrote to it */
    bool has_newer_surfaces, stable;
    cpu_surface *surfaces[]; /* by mip * desc.layers + layer */
} cpu_texture;

static inline cpu_texture *as_texture(backend_texture *texture) { return (cpu_texture *)texture; }

/* Brings the target's surfaces up to date for the pending pass, and returns them by layer. */
cpu_surface *const *texture_attach(cpu_device *device, const backend_target *target, bool written, scrim_error *error);

/* Brings the plain texels up to date, which may run the pending pass. */
bool texture_prepare_reading(cpu_device *device, cpu_texture *texture, scrim_error *error);

/* Of a texture that has been prepared for reading. */
const cpu_view *texture_view(cpu_device *device, const backend_view *view, scrim_error *error);

backend_texture *cpu_create_texture(backend_device *device, const scrim_texture_desc *desc, scrim_error *error);
void cpu_destroy_texture(backend_device *handle, backend_texture *destroyed);
bool cpu_write_image(backend_device *device, backend_image image, const void *pixels, scrim_error *error);
bool cpu_read_image(backend_device *device, backend_image image, void *pixels, scrim_error *error);
backend_readback *cpu_begin_read(backend_device *device, backend_image image, scrim_error *error);
bool cpu_end_read(backend_device *device, backend_readback *readback, void *pixels, scrim_error *error);
bool cpu_resolve(backend_device *device, backend_image destination, backend_image source, scrim_error *error);
bool cpu_generate_mips(backend_device *device, backend_texture *texture, scrim_error *error);
bool cpu_clear_color(backend_device *device, const backend_target *target, const float color[4], scrim_error *error);
bool cpu_clear_depth_stencil(backend_device *device, const backend_target *target, uint32_t flags, float depth,
                             uint8_t stencil, scrim_error *error);

#endif
