/* Any format converts through four floats, a channel at a time as its format_info says. Formats of four bytes, which
 * are nearly all of real use, have shorter ways. */
#include "base/pixels.h"

#include "base/default_floats.h"
#include "base/half.h"
#include "base/srgb.h"

enum { RUN = 64 }; /* texels converted at a time, on the stack */

typedef float float4 __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t int4 __attribute__((vector_size(16)));
typedef uint32_t uint4 __attribute__((vector_size(16)));
typedef uint16_t ushort8 __attribute__((vector_size(16)));
typedef uint8_t byte16 __attribute__((vector_size(16)));

static bool is_four_bytes(const format_info *format, channel_type type) {
    return format->type == type && format->channels == 4 && format->bytes == 4 && format->bits[0] == 8;
}

static uint32_t low_bits(uint32_t count) { return UINT32_MAX >> (32 - count); }

/* ---- One channel ---- */

static double clamp_number(float value, double low, double high) { return isnan(value) ? 0 : CLAMP(value, low, high); }

static channel_type type_of_channel(const format_info *format, uint32_t channel) {
    return format->type == CHANNEL_SRGB && channel == 3 ? CHANNEL_UNORM : format->type;
}

static uint32_t encode_channel(channel_type type, uint32_t bits, float value) {
    const double ones = low_bits(bits), signed_max = low_bits(bits - 1);
    switch (type) {
    case CHANNEL_UNORM: return (uint32_t)(clamp_number(value, 0, 1) * ones + 0.5);
    case CHANNEL_SRGB: return srgb_from_linear(value);
    case CHANNEL_SNORM: return (uint32_t)(int32_t)(clamp_number(value, -1, 1) * signed_max + (value < 0 ? -0.5 : 0.5));
    case CHANNEL_UINT: return (uint32_t)clamp_number(value, 0, ones);
    case CHANNEL_SINT: return (uint32_t)(int32_t)clamp_number(value, -signed_max - 1, signed_max);
    default: return bits == 32 ? float_bits(value) : float_to_half(value);
    }
}

static float decode_channel(channel_type type, uint32_t bits, uint32_t code) {
    const int32_t as_signed = (int32_t)(code << (32 - bits)) >> (32 - bits);
    switch (type) {
    case CHANNEL_UNORM: return (float)code / (float)low_bits(bits);
    case CHANNEL_SRGB: return SRGB_TO_LINEAR[code];
    case CHANNEL_SNORM: return MAX((float)as_signed / (float)low_bits(bits - 1), -1);
    case CHANNEL_UINT: return (float)code;
    case CHANNEL_SINT: return (float)as_signed;
    default: return bits == 32 ? bits_float(code) : half_to_float(code);
    }
}

/* ---- Runs of texels ---- */

static void encode_any(const format_info *format, uint8_t *texels, const float4 *colors, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t words[4] = {0};
        for (uint32_t c = 0; c < format->channels; c++) {
            const uint32_t code = encode_channel(type_of_channel(format, c), format->bits[c], colors[i][c]);
            words[format->shift[c] / 32] |= (code & low_bits(format->bits[c])) << format->shift[c] % 32;
        }
        memcpy(texels + i * format->bytes, words, format->bytes);
    }
}

static void decode_any(const format_info *format, float4 *colors, const uint8_t *texels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t words[4] = {0};
        memcpy(words, texels + i * format->bytes, format->bytes);
        colors[i] = (float4){0, 0, 0, 1};
        for (uint32_t c = 0; c < format->channels; c++) {
            const uint32_t code = words[format->shift[c] / 32] >> format->shift[c] % 32 & low_bits(format->bits[c]);
            colors[i][c] = decode_channel(type_of_channel(format, c), format->bits[c], code);
        }
    }
}

static NOT_INLINED void encode(const format_info *format, uint8_t *texels, const float4 *colors, size_t count) {
    const uint32_t red = format->shift[0] / 8, blue = format->shift[2] / 8;
    if (is_four_bytes(format, CHANNEL_UNORM)) {
        for (size_t i = 0; i < count; i++, texels += 4) {
            const int4 positive = colors[i] > 0, full = colors[i] >= 1;
            const float4 inside = (float4)((int4)colors[i] & positive & ~full);
            const int4 steps = __builtin_convertvector(inside * 255 + 0.5f, int4) | full;
            texels[red] = steps[0], texels[1] = steps[1], texels[blue] = steps[2], texels[3] = steps[3];
        }
    } else if (is_four_bytes(format, CHANNEL_SRGB)) {
        for (size_t i = 0; i < count; i++, texels += 4) {
            texels[red] = srgb_from_linear(colors[i][0]);
            texels[1] = srgb_from_linear(colors[i][1]);
            texels[blue] = srgb_from_linear(colors[i][2]);
            texels[3] = encode_channel(CHANNEL_UNORM, 8, colors[i][3]);
        }
    } else {
        encode_any(format, texels, colors, count);
    }
}

static NOT_INLINED void decode(const format_info *format, float4 *colors, const uint8_t *texels, size_t count) {
    const uint32_t red = format->shift[0] / 8, blue = format->shift[2] / 8;
    if (is_four_bytes(format, CHANNEL_UNORM)) {
        for (size_t i = 0; i < count; i++, texels += 4)
            colors[i] = __builtin_convertvector((int4){texels[red], texels[1], texels[blue], texels[3]}, float4) / 255;
    } else if (is_four_bytes(format, CHANNEL_SRGB)) {
        for (size_t i = 0; i < count; i++, texels += 4)
            colors[i] = (float4){SRGB_TO_LINEAR[texels[red]], SRGB_TO_LINEAR[texels[1]], SRGB_TO_LINEAR[texels[blue]],
                                 (float)texels[3] / 255};
    } else {
        decode_any(format, colors, texels, count);
    }
}

void pixels_encode(const format_info *format, void *texels, const float (*colors)[4], size_t count) {
    const fenv_t callers = default_floats_enter();
    encode(format, texels, (const float4 *)colors, count);
    default_floats_leave(&callers);
}

void pixels_decode(const format_info *format, float (*colors)[4], const void *texels, size_t count) {
    const fenv_t callers = default_floats_enter();
    decode(format, (float4 *)colors, texels, count);
    default_floats_leave(&callers);
}

static void swap_red_and_blue(uint8_t *destination, const uint8_t *source, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t texel;
        memcpy(&texel, source + 4 * i, sizeof texel);
        texel = (texel & 0xff00ff00) | (texel >> 16 & 0xff) | (texel & 0xff) << 16;
        memcpy(destination + 4 * i, &texel, sizeof texel);
    }
}

void pixels_convert(const format_info *to, void *destination, const format_info *from, const void *source,
                    size_t count) {
    if (to == from) {
        memmove(destination, source, count * to->bytes);
    } else if (is_four_bytes(to, from->type) && is_four_bytes(from, to->type)) {
        swap_red_and_blue(destination, source, count);
    } else {
        const fenv_t callers = default_floats_enter();
        for (size_t first = 0; first < count; first += RUN) {
            float4 colors[RUN];
            decode(from, colors, (const uint8_t *)source + first * from->bytes, MIN(RUN, count - first));
            encode(to, (uint8_t *)destination + first * to->bytes, colors, MIN(RUN, count - first));
        }
        default_floats_leave(&callers);
    }
}

/* ---- Mips ---- */

/* The texels along one axis that texel `index` of the next mip covers, from 2 * index on, and their shares of it. */
typedef struct footprint {
    uint32_t count;
    float weights[3];
} footprint;

static inline footprint footprint_of(uint32_t extent, uint32_t index) {
    if (extent == 1)
        return (footprint){1, {1}};
    if (extent % 2 == 0)
        return (footprint){2, {0.5f, 0.5f}};
    const uint32_t half = extent / 2;
    const float unit = 1 / (float)extent;
    return (footprint){3, {(float)(half - index) * unit, (float)half * unit, (float)(index + 1) * unit}};
}

typedef struct volume {
    const format_info *format;
    const uint8_t *texels;
    uint32_t width, height, depth;
} volume;

/* Two interleavings with zeros, which every vector unit has. */
static float4 widen_bytes(const uint8_t *texel) {
    uint32_t word;
    memcpy(&word, texel, sizeof word);
    const ushort8 shorts = (ushort8)__builtin_shufflevector((byte16)(uint4){word}, (byte16){0}, 0, 16, 1, 17, 2, 18, 3,
                                                            19, 4, 20, 5, 21, 6, 22, 7, 23);
    return __builtin_convertvector((int4)__builtin_shufflevector(shorts, (ushort8){0}, 0, 8, 1, 9, 2, 10, 3, 11),
                                   float4);
}

static void add_row(const format_info *format, float4 *sums, const uint8_t *texels, uint32_t count, float weight) {
    if (format == format_describe(SCRIM_FORMAT_RGBA8_UNORM)) {
        for (uint32_t i = 0; i < count; i++)
            sums[i] += widen_bytes(texels + 4 * i) * (weight / 255);
        return;
    }
    float4 colors[2 * RUN + 1];
    decode(format, colors, texels, count);
    for (uint32_t i = 0; i < count; i++)
        sums[i] += colors[i] * weight;
}

/* Sums `count` texels, from column `x` on, of the rows that row `y` of slice `z` of the next mip covers. */
static void filter_rows(const volume *from, uint32_t x, uint32_t y, uint32_t z, uint32_t count, float4 *sums) {
    const footprint rows = footprint_of(from->height, y), slices = footprint_of(from->depth, z);
    memset(sums, 0, count * sizeof *sums);
    for (uint32_t slice = 0; slice < slices.count; slice++)
        for (uint32_t row = 0; row < rows.count; row++) {
            const size_t first = ((size_t)(2 * z + slice) * from->height + 2 * y + row) * from->width + x;
            add_row(from->format, sums, from->texels + first * from->format->bytes, count,
                    slices.weights[slice] * rows.weights[row]);
        }
}

static NOT_INLINED void downsample_row(const volume *from, uint8_t *row, uint32_t y, uint32_t z) {
    const uint32_t width = mip_extent(from->width, 1);
    for (uint32_t x = 0; x < width; x += RUN) {
        const uint32_t count = MIN(RUN, width - x);
        float4 sums[2 * RUN + 1], colors[RUN];
        filter_rows(from, 2 * x, y, z, MIN(2 * count + 1, from->width - 2 * x), sums);
        for (uint32_t i = 0; i < count; i++) {
            const footprint columns = footprint_of(from->width, x + i);
            colors[i] = sums[2 * i] * columns.weights[0];
            for (uint32_t column = 1; column < columns.count; column++)
                colors[i] += sums[2 * i + column] * columns.weights[column];
        }
        encode(from->format, row + (size_t)x * from->format->bytes, colors, count);
    }
}

/* Averages 2x2 texels, rounding halves up. Every other byte is summed in a 16-bit field of its own. */
static void average_bytes(uint8_t *row, const uint8_t *upper, const uint8_t *lower, uint32_t width) {
    for (uint32_t x = 0; x < width; x += 2) {
        uint4 above, below;
        memcpy(&above, upper + 8 * (size_t)x, sizeof above);
        memcpy(&below, lower + 8 * (size_t)x, sizeof below);
        uint4 even = (above & 0xff00ff) + (below & 0xff00ff), odd = (above >> 8 & 0xff00ff) + (below >> 8 & 0xff00ff);
        even += __builtin_shufflevector(even, even, 1, 0, 3, 2) + 0x20002;
        odd += __builtin_shufflevector(odd, odd, 1, 0, 3, 2) + 0x20002;
        const uint4 means = (even >> 2 & 0xff00ff) | (odd << 6 & 0xff00ff00);
        memcpy(row + 4 * (size_t)x, (uint32_t[]){means[0], means[2]}, 8);
    }
}

void pixels_downsample(const format_info *format, void *smaller, const void *texels, uint32_t width, uint32_t height,
                       uint32_t depth) {
    const volume from = {format, texels, width, height, depth};
    const bool by_bytes = is_four_bytes(format, CHANNEL_UNORM) && width % 4 == 0 && height % 2 == 0 && depth == 1;
    const size_t pitch = (size_t)width * format->bytes;
    const fenv_t callers = default_floats_enter();
    uint8_t *row = smaller;
    for (uint32_t z = 0; z < mip_extent(depth, 1); z++)
        for (uint32_t y = 0; y < mip_extent(height, 1); y++, row += (size_t)mip_extent(width, 1) * format->bytes)
            if (by_bytes)
                average_bytes(row, from.texels + 2 * y * pitch, from.texels + (2 * y + 1) * pitch, width / 2);
            else
                downsample_row(&from, row, y, z);
    default_floats_leave(&callers);
}
