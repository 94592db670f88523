/* What each format's bits mean, stated once for validation, conversion and the kernels. */
#ifndef SCRIM_BASE_FORMAT_H
#define SCRIM_BASE_FORMAT_H

#include <scrim/format.h>
#include <scrim/shader.h>

typedef enum channel_type {
    CHANNEL_UNORM,
    CHANNEL_SRGB, /* alpha is UNORM */
    CHANNEL_SNORM,
    CHANNEL_FLOAT,
    CHANNEL_UINT,
    CHANNEL_SINT,
} channel_type;

typedef struct format_info {
    const char *name;
    channel_type type;
    uint8_t bytes;    /* of a texel, or of a 4x4 block */
    uint8_t channels; /* absent ones read as 0, and alpha as 1 */
    uint8_t bits[4];  /* red, green, blue, alpha */
    uint8_t shift[4]; /* from the texel's lowest bit; no channel straddles a 32-bit word */
    bool depth;
    bool stencil;         /* in the top 8 bits */
    scrim_format decoded; /* what a block-compressed format decodes to; otherwise UNKNOWN */
} format_info;

/* NULL for a value that is not a format. */
const format_info *format_describe(scrim_format format);

static inline bool format_is_integer(const format_info *info) {
    return info->type == CHANNEL_UINT || info->type == CHANNEL_SINT;
}

/* What a shader reads from this format, or writes to it. */
static inline scrim_scalar_type format_scalar_type(const format_info *format) {
    return format->type == CHANNEL_UINT   ? SCRIM_SCALAR_UINT
           : format->type == CHANNEL_SINT ? SCRIM_SCALAR_INT
                                          : SCRIM_SCALAR_FLOAT;
}

static inline uint32_t mip_extent(uint32_t extent, uint32_t mip) { return extent >> mip ? extent >> mip : 1; }

#endif
