/* Bilinear filtering and comparison in floating point, compiled once for each of the common 2D formats.
 *
 * One load brings both texels of a footprint's row. A strip whose taps all fall on a row or a column, as those of most
 * full-screen passes do, loads only what has weight. */
#include "cpu/shader/footprint.h"

typedef struct plane_filter {
    const format_info *format;
    bool compares;
    scrim_comparison comparison;
    vfloat reference;
    vfloat sums[4];
} plane_filter;

/* A texel of no weight adds nothing, whatever lies there. */
INLINE void add_texel(plane_filter *filter, const vint words[4], vfloat weight) {
    const format_info *format = filter->format;
    const vint kept = format->type == CHANNEL_FLOAT && !filter->compares ? weight != 0 : vi_splat(-1);
    vfloat rgba[4];
    texel_decode(format, (const vint[4]){words[0] & kept, words[1] & kept, words[2] & kept, words[3] & kept}, rgba);
    if (filter->compares) {
        filter->sums[0] += (vfloat)((vint)weight & comparison_passes(filter->comparison, filter->reference, rgba[0]));
        return;
    }
    UNROLLED
    for (int channel = 0; channel < format->channels; channel++)
        filter->sums[channel] = v_fma(rgba[channel], weight, filter->sums[channel]);
}

INLINE void load_words(const uint8_t *texels, const vuint *offsets, vint words[4]) {
    vfloat fields[4];
    v_load_records(texels, (const uint32_t *)offsets, fields);
    UNROLLED
    for (int k = 0; k < 4; k++)
        words[k] = (vint)fields[k];
}

INLINE void add_row(plane_filter *filter, const uint8_t *texels, const footprints *found, uint32_t n, int row) {
    const int size = filter->format->bytes;
    const vfloat row_weight = v_to_float(found->weights[1][row][n]) * (1.0f / FRACTION_ONE / FRACTION_ONE);
    vint words[4];
    load_words(texels, &found->rows[row][n], words);
    add_texel(filter, words, v_to_float(found->weights[0][0][n]) * row_weight);
    if (!found->uses_side[0])
        return;
    if (size == 16 || found->wrapping >> n & 1) {
        const vuint right = found->rows[row][n] + (vuint)found->to_right[n];
        load_words(texels, &right, words);
    } else {
        words[0] = size < 4 ? (vint)((vuint)words[0] >> 8 * (size % 4)) : words[size / 4 % 4];
        words[1] = words[3];
    }
    add_texel(filter, words, v_to_float(found->weights[0][1][n]) * row_weight);
}

INLINE void add_border(plane_filter *filter, const footprints *found, uint32_t n, const vfloat border[4]) {
    const vint inside = v_dot_shorts(found->weights[0][0][n] + found->weights[0][1][n],
                                     found->weights[1][0][n] + found->weights[1][1][n]);
    const vfloat weight = 1 - v_to_float(inside) * (1.0f / FRACTION_ONE / FRACTION_ONE);
    if (filter->compares) {
        filter->sums[0] += (vfloat)((vint)weight & comparison_passes(filter->comparison, filter->reference, border[0]));
        return;
    }
    UNROLLED
    for (int channel = 0; channel < filter->format->channels; channel++)
        filter->sums[channel] = v_fma((vfloat)((vint)border[channel] & (weight != 0)), weight, filter->sums[channel]);
}

static bool find_border(const sampling *job, vfloat border[4]) {
    if (job->sampler->address_u != SCRIM_ADDRESS_BORDER && job->sampler->address_v != SCRIM_ADDRESS_BORDER)
        return false;
    for (int channel = 0; channel < 4; channel++)
        border[channel] = border_channel(job, channel);
    return true;
}

INLINE void filter_plane(const sampling *job, const taps *where, const format_info *format, bool compares) {
    const taps at = *where;
    folded_taps folded;
    footprints found;
    vfloat border[4];
    KERNEL(cpu_fold_taps)(job, where, &folded);
    KERNEL(cpu_find_footprints)(job, where, &folded, 0, &found);
    const bool has_border = find_border(job, border);
    const uint8_t *texels = job->view->desc.mips[0].texels;
    const scrim_comparison comparison = job->sampler->comparison;
    FOR_EACH_VECTOR (n, at.vectors) {
        plane_filter filter = {format, compares, comparison, compares ? comparison_reference(job, n) : v_splat(0)};
        for (int row = 0; row <= found.uses_side[1]; row++)
            add_row(&filter, texels, &found, n, row);
        if (has_border)
            add_border(&filter, &found, n, border);
        vfloat rgba[4];
        /* Adding zero, as a texel that was skipped would have, settles the sign of a sum that has underflowed. */
        UNROLLED
        for (int channel = 0; channel < 4; channel++)
            rgba[channel] = compares                     ? filter.sums[0]
                            : channel < format->channels ? filter.sums[channel] + 0.0f
                                                         : texel_absent_channel(format, channel);
        store_results(&at, n, rgba);
    }
}

#define PLANE_FILTER(name, compares, kind, size, count, width)                             \
    static void name(const sampling *job, const taps *at) {                                \
        static const format_info FORMAT = {.type = CHANNEL_##kind,                         \
                                           .bytes = (size),                                \
                                           .channels = (count),                            \
                                           .bits = {width, width, width, width},           \
                                           .shift = {0, width, 2 * (width), 3 * (width)}}; \
        filter_plane(job, at, &FORMAT, compares);                                          \
    }

PLANE_FILTER(compare_float32, true, FLOAT, 4, 1, 32)
PLANE_FILTER(compare_unorm24, true, UNORM, 4, 1, 24)
PLANE_FILTER(compare_unorm16, true, UNORM, 2, 1, 16)
PLANE_FILTER(filter_rgba32_float, false, FLOAT, 16, 4, 32)
PLANE_FILTER(filter_rgba16_float, false, FLOAT, 8, 4, 16)
PLANE_FILTER(filter_rg32_float, false, FLOAT, 8, 2, 32)
PLANE_FILTER(filter_r32_float, false, FLOAT, 4, 1, 32)
PLANE_FILTER(filter_rgba8_unorm, false, UNORM, 4, 4, 8)
PLANE_FILTER(filter_rgba8_srgb, false, SRGB, 4, 4, 8)
PLANE_FILTER(filter_rg8_unorm, false, UNORM, 2, 2, 8)
PLANE_FILTER(filter_r8_unorm, false, UNORM, 1, 1, 8)

texture_filter *KERNEL(cpu_plane_filter)(const sampling *job) {
    const bool compares = has_operand(job, IR_TEXTURE_COMPARE);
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
