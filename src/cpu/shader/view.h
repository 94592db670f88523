/* A view as the samplers see it.
 *
 * The smaller mips of a stable 8-bit RGBA texture get a second copy, made for bilinear filtering. Each of its entries
 * holds a texel and the one below it, so that two neighbouring entries, 16 bytes, are a whole footprint; a border of
 * wrapped texels does away with edges; and bytes are less 128, as the processor's byte multiplication wants them. It is
 * stored in narrow upright bands, so that what is near in any direction is near in memory.
 *
 * Filtering gives the same result from either, so a mip is copied only once it has been sampled enough to repay it, and
 * no thread ever waits for another to do so. */
#ifndef SCRIM_CPU_SHADER_VIEW_H
#define SCRIM_CPU_SHADER_VIEW_H

#include <stdatomic.h>

#include "base/format.h"
#include "cpu/shader/shader.h"

/* Filter weights and levels of detail are in 256ths. */
enum { FRACTION_BITS = 8, FRACTION_ONE = 1 << FRACTION_BITS };

/* Positions are in fixed point, as the low bits of floats from here up, which are one apart. It stands for the centre
 * of texel -1. */
#define FIXED_ORIGIN 0x1p23f
#define FIXED_ORIGIN_TEXELS (float_bits(FIXED_ORIGIN) >> FRACTION_BITS)

/* Each row of a band ends with the first entry of the next band. */
enum { BAND_SHIFT = 3, BAND_WIDTH = 1 << BAND_SHIFT, BAND_PITCH = BAND_WIDTH + 1 };

/* These two are 16 bytes, to be loaded as a quad. */
typedef struct mip_layout {
    float scaled_width, scaled_height; /* in fractions of a texel */
    /* In the texture, texel (x, y) is number y * pitch + x + offset. In the copy, entry (x, y) is number
     * y * BAND_PITCH + (x >> BAND_SHIFT & 0xffff) * pitch + x + offset, where x still has FIXED_ORIGIN_TEXELS in it. */
    uint32_t pitch, offset;
} mip_layout;

typedef struct mip_size {
    uint32_t width, height, layers;
    uint32_t start; /* in bytes from the first mip, if the view is compact */
} mip_size;

typedef struct footprint_copy {
    uint64_t *entries;
    size_t starts[SCRIM_MAX_MIPS + 1]; /* of each mip, and the end */
    uint32_t first_small_mip;          /* that is likely to stay in the cache */
    uint32_t first_mip;                /* that is small enough; the mip count if there is to be no copy */
    _Atomic uint32_t first_ready;      /* this mip and all smaller ones have been copied */
    _Atomic uint32_t demand;           /* lanes that have wanted a larger one since */
    atomic_flag busy;
    mip_layout layouts[SCRIM_MAX_MIPS + 1];
} footprint_copy;

/* The tables repeat the last mip, so that every mip has a next. */
struct cpu_view {
    cpu_view_desc desc;
    const format_info *format; /* NULL for a raw buffer */
    bool is_compact;           /* 32-bit offsets from the first mip reach every texel */
    mip_layout layouts[SCRIM_MAX_MIPS + 1];
    mip_size sizes[SCRIM_MAX_MIPS + 1];
    footprint_copy copy;
};

static inline bool format_is_rgba8(const format_info *format) {
    return format->type == CHANNEL_UNORM && format->channels == 4 && format->bits[0] == 8;
}

/* Says that this many lanes have had to do without the next mip of the copy. */
void cpu_view_note_demand(const cpu_view *view, uint32_t lanes);

#endif
