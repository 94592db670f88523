/* Buffers, textures and samplers.
 *
 * Each is counted: create and retain add a reference and release drops one. The device holds its own reference to
 * whatever is bound or in use, so releasing is safe at any time. Releasing NULL does nothing. */
#ifndef SCRIM_RESOURCE_H
#define SCRIM_RESOURCE_H

#include <scrim/device.h>
#include <scrim/format.h>

/* ---- Buffers ---- */

typedef struct scrim_buffer_desc {
    size_t size;
    const void *data; /* NULL: zeros */
    /* A constant buffer is cheap to update between draws, and serves nothing else. Any other buffer may hold vertices,
     * indices, stream output, or data that a shader reads. */
    bool constant;
} scrim_buffer_desc;

typedef struct scrim_buffer scrim_buffer;

SCRIM_API scrim_buffer *scrim_buffer_create(scrim_device *device, const scrim_buffer_desc *desc, scrim_error *error);
SCRIM_API scrim_buffer *scrim_buffer_retain(scrim_buffer *buffer);
SCRIM_API void scrim_buffer_release(scrim_buffer *buffer);
SCRIM_API size_t scrim_buffer_size(const scrim_buffer *buffer);
SCRIM_API bool scrim_buffer_update(scrim_buffer *buffer, size_t offset, const void *data, size_t size,
                                   scrim_error *error);
SCRIM_API bool scrim_buffer_read(scrim_buffer *buffer, size_t offset, void *data, size_t size, scrim_error *error);

/* Where stream output has reached, in bytes. Waits for the draws that write it. */
SCRIM_API bool scrim_buffer_filled_size(scrim_buffer *buffer, size_t *size, scrim_error *error);

/* ---- Textures ---- */

enum {
    SCRIM_MAX_TEXTURE_SIZE = 16384,
    SCRIM_MAX_TEXTURE_LAYERS = 2048, /* also the limit on each side of a volume */
    SCRIM_MAX_MIPS = 15,
    SCRIM_ALL_MIPS = 0xff,
};

typedef enum scrim_texture_type {
    SCRIM_TEXTURE_2D, /* with a height of 1 it serves as a 1D texture too */
    SCRIM_TEXTURE_3D,
    SCRIM_TEXTURE_CUBE,
} scrim_texture_type;

typedef struct scrim_texture_desc {
    scrim_texture_type type;
    scrim_format format;    /* 0: RGBA8_UNORM */
    uint32_t width, height; /* a height of 0 is 1 */
    uint32_t layers;  /* array elements, a volume's depth, or 6 for each cube (+x, -x, +y, -y, +z, -z); 0: the least */
    uint32_t mips;    /* 0: 1. SCRIM_ALL_MIPS: down to 1x1 */
    uint32_t samples; /* 1, 2, 4 or 8; 0: 1 */
    bool target;      /* may be drawn to; implied by a depth format and by multisampling */
    /* Tightly packed, as in a DDS file: each layer's mips in turn, or each mip's slices for a volume. NULL: zeros. */
    const void *data;
    bool generate_mips; /* `data` holds only the top mips, and the others are made from them */
} scrim_texture_desc;

typedef struct scrim_texture scrim_texture;

/* One 2D image of a texture; for a volume, `layer` is the slice. */
typedef struct scrim_subresource {
    scrim_texture *texture;
    uint32_t mip, layer;
} scrim_subresource;

SCRIM_API scrim_texture *scrim_texture_create(scrim_device *device, const scrim_texture_desc *desc, scrim_error *error);
SCRIM_API scrim_texture *scrim_texture_retain(scrim_texture *texture);
SCRIM_API void scrim_texture_release(scrim_texture *texture);

/* With the defaults filled in, and `data` NULL. */
SCRIM_API const scrim_texture_desc *scrim_texture_describe(const scrim_texture *texture);

/* These move one tightly packed, single-sampled image, top row first. `size` is the room at `pixels`. A
 * block-compressed image can be updated but not read. */
SCRIM_API bool scrim_texture_update(scrim_subresource image, const void *pixels, size_t size, scrim_error *error);
SCRIM_API bool scrim_texture_read(scrim_subresource image, void *pixels, size_t size, scrim_error *error);

/* A read in two halves, so that a GPU can draw the next frame meanwhile. Ending it frees it, whatever the result;
 * `pixels` may then be NULL. */
typedef struct scrim_readback scrim_readback;
SCRIM_API scrim_readback *scrim_readback_begin(scrim_subresource image, scrim_error *error);
SCRIM_API bool scrim_readback_end(scrim_readback *readback, void *pixels, size_t size, scrim_error *error);

/* Averages the samples of each pixel, or copies when there is one. Sizes and formats must match. */
SCRIM_API bool scrim_resolve(scrim_subresource destination, scrim_subresource source, scrim_error *error);

/* Remakes every mip from the top one with a box filter, in linear space for sRGB formats. */
SCRIM_API bool scrim_generate_mips(scrim_texture *texture, scrim_error *error);

/* ---- Samplers ---- */

typedef enum scrim_comparison {
    SCRIM_COMPARISON_DEFAULT,
    SCRIM_COMPARISON_NEVER = 1,
    SCRIM_COMPARISON_LESS = 2,
    SCRIM_COMPARISON_EQUAL = 3,
    SCRIM_COMPARISON_LESS_EQUAL = 4,
    SCRIM_COMPARISON_GREATER = 5,
    SCRIM_COMPARISON_NOT_EQUAL = 6,
    SCRIM_COMPARISON_GREATER_EQUAL = 7,
    SCRIM_COMPARISON_ALWAYS = 8,
} scrim_comparison;

typedef enum scrim_filter {
    SCRIM_FILTER_LINEAR,
    SCRIM_FILTER_POINT,
    SCRIM_FILTER_NONE, /* for mips alone: use the top one */
} scrim_filter;

typedef enum scrim_address {
    SCRIM_ADDRESS_DEFAULT, /* CLAMP */
    SCRIM_ADDRESS_WRAP = 1,
    SCRIM_ADDRESS_MIRROR = 2,
    SCRIM_ADDRESS_CLAMP = 3,
    SCRIM_ADDRESS_BORDER = 4,
    SCRIM_ADDRESS_MIRROR_ONCE = 5,
} scrim_address;

/* All zeros is Direct3D 11's default, trilinear and clamped, which an empty sampler slot uses too. */
typedef struct scrim_sampler_desc {
    scrim_filter min_filter, mag_filter, mip_filter;
    scrim_address address_u, address_v, address_w;
    uint32_t max_anisotropy;     /* 2 to 16 filters anisotropically */
    scrim_comparison comparison; /* for SampleCmp and GatherCmp; 0: NEVER */
    float border_color[4];
    float lod_bias, min_lod;
    float max_lod; /* 0: no limit. For a limit of 0, use SCRIM_FILTER_NONE */
} scrim_sampler_desc;

typedef struct scrim_sampler scrim_sampler;

SCRIM_API scrim_sampler *scrim_sampler_create(scrim_device *device, const scrim_sampler_desc *desc, scrim_error *error);
SCRIM_API scrim_sampler *scrim_sampler_retain(scrim_sampler *sampler);
SCRIM_API void scrim_sampler_release(scrim_sampler *sampler);
SCRIM_API const scrim_sampler_desc *scrim_sampler_describe(const scrim_sampler *sampler);

#endif
