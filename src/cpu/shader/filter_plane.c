/* Bilinear filtering and comparison in floating point, compiled once for each of the common 2D formats.
 *
 * One load brings both texels of a footprint's row. A strip whose taps all fall on a row or a column, as those of most
 * full-screen passes do, loads only what has weight. */
#include "cpu/shader/footprint.h"

INLINE void load_words(const uint8_t *texels, const vuint *offsets, vint words[4]) {
    vfloat fields[4];
    v_load_records(texels, (const uint32_t *)offsets, fields);
    UNROLLED
    for (int k = 0; k < 4; k++)
        words[k] = (vint)fields[k];
}

/* Replaces the words loaded for a row's left texel with those of its right one. */
INLINE void move_right(const uint8_t *texels, int size, const footprints *found, int row, size_t n, vint words[4]) {
    if (found->wrapping >> n & 1) {
        load_words(texels, &found->right_rows[row][n], words);
    } else if (size == 16) {
        load_words(texels + size, &found->rows[row][n], words);
    } else {
        words[0] = size < 4 ? (vint)((vuint)words[0] >> 8 * (size % 4)) : words[size / 4 % 4];
        words[1] = words[3];
    }
}

#define CORNER_SCALE (1.0f / FRACTION_ONE / FRACTION_ONE)

INLINE vfloat border_weight(const footprints *found, size_t n) {
    const vint inside = v_dot_shorts(found->weights[0][0][n] + found->weights[0][1][n],
                                     found->weights[1][0][n] + found->weights[1][1][n]);
    return 1 - v_to_float(inside) * CORNER_SCALE;
}

static bool find_border(const sampling *job, vfloat border[4]) {
    for (int channel = 0; channel < 4; channel++)
        border[channel] = border_channel(job, channel);
    return true;
}

/* Gives whether there is a border. */
INLINE bool begin_filter(const sampling *job, const taps *at, footprints *found, vfloat border[4]) {
    folded_taps folded;
    fold_taps(job, at, &folded);
    KERNEL(cpu_find_footprints)(job, at, &folded, 0, found);
    return (job->sampler->address_u == SCRIM_ADDRESS_BORDER || job->sampler->address_v == SCRIM_ADDRESS_BORDER) &&
           find_border(job, border);
}

/* ---- Comparison ---- */

INLINE vint passing_weight(const footprints *found, size_t n, scrim_comparison comparison, vfloat reference,
                           vfloat depths[2][2]) {
    vint sum = {0};
    UNROLLED
    for (int row = 0; row < 2; row++)
        sum += v_dot_shorts((found->weights[0][0][n] & comparison_passes(comparison, reference, depths[row][0])) +
                                (found->weights[0][1][n] & comparison_passes(comparison, reference, depths[row][1])),
                            found->weights[1][row][n]);
    return sum;
}

INLINE void compare_plane(const sampling *job, const taps *at, const format_info *format) {
    footprints found;
    vfloat border[4], *const results = at->results[0];
    const bool has_border = begin_filter(job, at, &found, border);
    const uint8_t *texels = job->view->desc.mips[0].texels;
    const scrim_comparison comparison = job->sampler->comparison;
    const vfloat *references = (const vfloat *)strip_register(job->strip, job->site->operands[IR_TEXTURE_COMPARE]);
    FOR_EACH_VECTOR (n, at->vectors) {
        vfloat depths[2][2];
        UNROLLED
        for (int row = 0; row < 2; row++) {
            vint words[4];
            load_words(texels, &found.rows[row][n], words);
            depths[row][0] = texel_decode_channel(format, 0, words[0]);
            move_right(texels, format->bytes, &found, row, n, words);
            depths[row][1] = texel_decode_channel(format, 0, words[0]);
        }
        const vfloat reference = comparison_reference(format, references[n]);
        const vint passing = comparison == SCRIM_COMPARISON_LESS_EQUAL
                                 ? passing_weight(&found, n, SCRIM_COMPARISON_LESS_EQUAL, reference, depths)
                             : comparison == SCRIM_COMPARISON_LESS
                                 ? passing_weight(&found, n, SCRIM_COMPARISON_LESS, reference, depths)
                                 : passing_weight(&found, n, comparison, reference, depths);
        vfloat result = v_to_float(passing) * CORNER_SCALE;
        if (has_border)
            result += (vfloat)((vint)border_weight(&found, n) & comparison_passes(comparison, reference, border[0]));
        results[n] = result;
    }
}

/* ---- Colours ---- */

/* A texel of no weight adds nothing, whatever lies there. */
INLINE void add_texel(const format_info *format, const vint words[4], vfloat weight, vfloat sums[4]) {
    const vint kept = format->type == CHANNEL_FLOAT ? weight != 0 : vi_splat(-1);
    vfloat rgba[4];
    texel_decode(format, (const vint[4]){words[0] & kept, words[1] & kept, words[2] & kept, words[3] & kept}, rgba);
    UNROLLED
    for (int channel = 0; channel < format->channels; channel++)
        sums[channel] = v_fma(rgba[channel], weight, sums[channel]);
}

#ifdef HAS_LOAD_HALVES
INLINE void add_halves(const uint8_t *texels, const vuint *offsets, vfloat weight, vfloat sums[4]) {
    vfloat rgba[4];
    v_load_halves(texels, (const uint32_t *)offsets, rgba);
    UNROLLED
    for (int channel = 0; channel < 4; channel++)
        sums[channel] = v_fma((vfloat)((vint)rgba[channel] & (weight != 0)), weight, sums[channel]);
}
#endif

INLINE void add_row(const format_info *format, const uint8_t *texels, const footprints *found, int row, size_t n,
                    vfloat sums[4]) {
    const vfloat row_weight = v_to_float(found->weights[1][row][n]) * CORNER_SCALE;
    const vfloat left = v_to_float(found->weights[0][0][n]) * row_weight,
                 right = v_to_float(found->weights[0][1][n]) * row_weight;
#ifdef HAS_LOAD_HALVES
    if (format->type == CHANNEL_FLOAT && format->bits[0] == 16 && format->channels == 4) {
        const bool wraps = found->wrapping >> n & 1;
        add_halves(texels, &found->rows[row][n], left, sums);
        if (found->uses_side[0])
            add_halves(wraps ? texels : texels + format->bytes,
                       wraps ? &found->right_rows[row][n] : &found->rows[row][n], right, sums);
        return;
    }
#endif
    vint words[4];
    load_words(texels, &found->rows[row][n], words);
    add_texel(format, words, left, sums);
    if (found->uses_side[0]) {
        move_right(texels, format->bytes, found, row, n, words);
        add_texel(format, words, right, sums);
    }
}

INLINE void filter_plane(const sampling *job, const taps *at, const format_info *format) {
    footprints found;
    vfloat border[4];
    const bool has_border = begin_filter(job, at, &found, border);
    const uint8_t *texels = job->view->desc.mips[0].texels;

    FOR_EACH_VECTOR (n, at->vectors) {
        vfloat sums[4] = {v_splat(0), v_splat(0), v_splat(0), v_splat(0)};
        add_row(format, texels, &found, 0, n, sums);
        if (found.uses_side[1])
            add_row(format, texels, &found, 1, n, sums);
        if (has_border) {
            const vfloat weight = border_weight(&found, n);
            UNROLLED
            for (int channel = 0; channel < format->channels; channel++)
                sums[channel] = v_fma((vfloat)((vint)border[channel] & (weight != 0)), weight, sums[channel]);
        }
        /* Adding zero, as a texel that was skipped would have, settles the sign of a sum that has underflowed. */
        const bool may_underflow = format->bits[0] == 32;
        UNROLLED
        for (int channel = 0; channel < 4; channel++)
            sums[channel] = channel >= format->channels ? texel_absent_channel(format, channel)
                            : may_underflow             ? sums[channel] + 0.0f
                                                        : sums[channel];
        store_results(at, n, sums);
    }
}

#define PLANE_FILTER(name, filter, kind, size, count, width)                               \
    static void name(const sampling *job, const taps *at) {                                \
        static const format_info FORMAT = {.type = CHANNEL_##kind,                         \
                                           .bytes = (size),                                \
                                           .channels = (count),                            \
                                           .bits = {width, width, width, width},           \
                                           .shift = {0, width, 2 * (width), 3 * (width)}}; \
        filter(job, at, &FORMAT);                                                          \
    }

PLANE_FILTER(compare_float32, compare_plane, FLOAT, 4, 1, 32)
PLANE_FILTER(compare_unorm24, compare_plane, UNORM, 4, 1, 24)
PLANE_FILTER(compare_unorm16, compare_plane, UNORM, 2, 1, 16)
PLANE_FILTER(filter_rgba32_float, filter_plane, FLOAT, 16, 4, 32)
PLANE_FILTER(filter_rgba16_float, filter_plane, FLOAT, 8, 4, 16)
PLANE_FILTER(filter_rg32_float, filter_plane, FLOAT, 8, 2, 32)
PLANE_FILTER(filter_r32_float, filter_plane, FLOAT, 4, 1, 32)
PLANE_FILTER(filter_rgba8_unorm, filter_plane, UNORM, 4, 4, 8)
PLANE_FILTER(filter_rgba8_srgb, filter_plane, SRGB, 4, 4, 8)
PLANE_FILTER(filter_rg8_unorm, filter_plane, UNORM, 2, 2, 8)
PLANE_FILTER(filter_r8_unorm, filter_plane, UNORM, 1, 1, 8)

texture_filter *KERNEL(cpu_plane_filter)(const sampling *job, const taps *at) {
    const bool compares = has_operand(job, IR_TEXTURE_COMPARE);
    if (compares && (at->results[1] || at->results[2] || at->results[3]))
        return NULL;
    switch (job->view->desc.format) {
    case SCRIM_FORMAT_D32_FLOAT:
    case SCRIM_FORMAT_R32_FLOAT: return compares ? compare_float32 : filter_r32_float;
    case SCRIM_FORMAT_D24_UNORM_S8_UINT: return compares ? compare_unorm24 : NULL;
    case SCRIM_FORMAT_D16_UNORM:
    case SCRIM_FORMAT_R16_UNORM: return compares ? compare_unorm16 : NULL;
    case SCRIM_FORMAT_RGBA32_FLOAT: return compares ? NULL : filter_rgba32_float;
    case SCRIM_FORMAT_RGBA16_FLOAT: return compares ? NULL : filter_rgba16_float;
    case SCRIM_FORMAT_RG32_FLOAT: return compares ? NULL : filter_rg32_float;
    case SCRIM_FORMAT_RGBA8_UNORM: return compares ? NULL : filter_rgba8_unorm;
    case SCRIM_FORMAT_RGBA8_SRGB: return compares ? NULL : filter_rgba8_srgb;
    case SCRIM_FORMAT_RG8_UNORM: return compares ? NULL : filter_rg8_unorm;
    case SCRIM_FORMAT_R8_UNORM: return compares ? NULL : filter_r8_unorm;
    default: return NULL;
    }
}
