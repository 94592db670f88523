/* Bilinear and trilinear filtering of 8-bit RGBA, in fixed point.
 *
 * A lane's footprint is one quad: upper left, lower left, upper right, lower right. Transposing gives a vector for each
 * channel, with its four samples as the bytes of each lane. One multiply-add of bytes then filters both columns, and
 * one of 16-bit halves mixes the columns and weighs the mip. Nothing is rounded on the way but the weights, so a flat
 * colour comes out exactly.
 *
 * Addresses are found for the whole strip before any texel is loaded, so that cache misses overlap. */
#include "cpu/shader/footprint.h"

/* What the columns' weights add up to over both mips. Twice this must fit in 15 bits. */
enum { WHOLE_SHARE = 1 << 13, WHOLE_WEIGHT = WHOLE_SHARE * FRACTION_ONE };

typedef struct mip_weights {
    vint rows, columns;
} mip_weights;

/* From the low bytes of x and y. A byte cannot hold a weight of 256, so a tap that falls on a row has half that, and
 * its columns have double. */
INLINE mip_weights find_weights(vint x, vint y, vint share) {
    const vint rows = v_byte_and_negation(y), on_row = rows == 0;
    const vuint right = (vuint)v_dot_shorts(x & (FRACTION_ONE - 1), share) >> FRACTION_BITS;
    const vint columns = (vint)((vuint)share - right + (right << 16));
    return (mip_weights){rows | (on_row & 0x00800080), columns + (columns & on_row)};
}

INLINE void find_shares(const vint *lods, size_t n, int mip_count, vint shares[2]) {
    shares[1] = mip_count == 1 ? vi_splat(0) : (lods[n] & (FRACTION_ONE - 1)) * (WHOLE_SHARE / FRACTION_ONE);
    shares[0] = WHOLE_SHARE - shares[1];
}

/* `squares[k]` holds the footprints of lane k of each quad, with 128 taken from each byte. */
INLINE void add_mip(vfloat squares[4], mip_weights weights, int channel_count, vint sums[4]) {
    UNROLLED
    for (int k = 0; k < 4; k++)
        squares[k] = (vfloat)v_transpose_bytes((vint)squares[k]);
    v_transpose(squares);
    UNROLLED
    for (int channel = 0; channel < channel_count; channel++)
        sums[channel] += v_dot_shorts(v_dot_bytes(weights.rows, (vint)squares[channel]), weights.columns);
}

/* Where the texel's bytes go, in their order in memory. */
typedef struct byte_results {
    vfloat *to[4];
} byte_results;

/* Puts back the 128. Rounding twice would miss 1. */
INLINE void store_sums(const byte_results *results, size_t n, int channel_count, const vint sums[4]) {
    const float scale = 1.0f / 255 / WHOLE_WEIGHT;
    UNROLLED
    for (int channel = 0; channel < channel_count; channel++)
        results->to[channel][n] =
            HAS_FMA ? v_fma(v_to_float(sums[channel]), v_splat(scale), v_splat(128 * WHOLE_WEIGHT * scale))
                    : v_to_float(sums[channel] + 128 * WHOLE_WEIGHT) * scale;
}

INLINE vfloat load_lane_of_quads(const void *base, const vuint *offsets, int k, size_t scale) {
    const void *pointers[QUADS];
    UNROLLED
    for (int quad = 0; quad < QUADS; quad++)
        pointers[quad] = (const char *)base + ((const uint32_t *)offsets)[4 * quad + k] * scale;
    return v_load_quads(pointers, 0);
}

/* ---- From the view's copy ---- */

typedef struct copy_taps {
    vuint entries[2][STRIP_VECTORS];
    mip_weights weights[2][STRIP_VECTORS];
} copy_taps;

INLINE void place_in_copy(const sampling *job, const taps *at, const folded_taps *folded, int mip_count,
                          tap_pattern pattern, copy_taps *placed) {
    const mip_layout *layouts = job->view->copy.layouts;
    const vfloat *us = folded->coordinates[0], *vs = folded->coordinates[1];
    const vint *lods = at->lod;
    FOR_EACH_VECTOR (n, at->vectors) {
        const vfloat u = wrap_if(pattern.mode_u, us[n]), v = wrap_if(pattern.mode_v, vs[n]);
        vint shares[2];
        find_shares(lods, n, mip_count, shares);
        UNROLLED
        for (int mip = 0; mip < mip_count; mip++) {
            vfloat layout[4];
            load_layouts(layouts + mip, lods, n, pattern.spread, layout);
            const vint x = fixed_position(u, layout[0], pattern.mode_u, pattern.is_point);
            const vint y = fixed_position(v, layout[1], pattern.mode_v, pattern.is_point);
            const vuint row = (vuint)v_dot_shorts(y >> FRACTION_BITS, vi_splat(BAND_PITCH));
            const vuint band = (vuint)v_dot_shorts(x >> (FRACTION_BITS + BAND_SHIFT), (vint)layout[2]);
            placed->entries[mip][n] = row + band + ((vuint)(x >> FRACTION_BITS) + (vuint)layout[3]);
            placed->weights[mip][n] = find_weights(x, y, shares[mip]);
        }
    }
}

INLINE void filter_placed(const uint64_t *entries, const copy_taps *placed, uint32_t vectors, int mip_count,
                          int channel_count, byte_results results) {
    FOR_EACH_VECTOR (n, vectors) {
        vint sums[4] = {0};
        UNROLLED
        for (int mip = 0; mip < mip_count; mip++) {
            vfloat squares[4];
            UNROLLED
            for (int k = 0; k < 4; k++)
                squares[k] = load_lane_of_quads(entries, &placed->entries[mip][n], k, sizeof *entries);
            add_mip(squares, placed->weights[mip][n], channel_count, sums);
        }
        store_sums(&results, n, channel_count, sums);
    }
}

/* Loads that wait for memory clog the processor's queues and prefetches do not, so these overlap many more misses. */
INLINE void prefetch_quads(const uint64_t *entries, const vuint *offsets, uint32_t vectors) {
    FOR_EACH_VECTOR (n, vectors) {
        UNROLLED
        for (int lane = 0; lane < LANES; lane += 4) {
            __builtin_prefetch(&entries[((const uint32_t *)&offsets[n])[lane]]);
            __builtin_prefetch(&entries[((const uint32_t *)&offsets[n])[lane + 3]]);
        }
    }
}

INLINE void filter_copy(const sampling *job, const taps *at, const folded_taps *folded, int mip_count,
                        const byte_results *results) {
    const tap_pattern pattern = pattern_of(job, at);
    copy_taps placed;
    if (patterns_match(pattern, LINEAR_PATTERN(LOD_PER_QUAD, WRAP)))
        place_in_copy(job, at, folded, mip_count, LINEAR_PATTERN(LOD_PER_QUAD, WRAP), &placed);
    else if (patterns_match(pattern, LINEAR_PATTERN(LOD_PER_QUAD, CLAMP)))
        place_in_copy(job, at, folded, mip_count, LINEAR_PATTERN(LOD_PER_QUAD, CLAMP), &placed);
    else
        place_in_copy(job, at, folded, mip_count, pattern, &placed);
    const uint64_t *entries = job->view->copy.entries;
    if (v_any(at->lods_least < (int32_t)job->view->copy.first_small_mip * FRACTION_ONE))
        prefetch_quads(entries, placed.entries[0], at->vectors);
    if (at->results[3])
        filter_placed(entries, &placed, at->vectors, mip_count, 4, *results);
    else
        filter_placed(entries, &placed, at->vectors, mip_count, 3, *results);
}

/* ---- From the texture itself ---- */

INLINE vfloat load_columns(const uint8_t *texels, const vuint *upper, const vuint *lower, int k) {
    return v_unpack_low(load_lane_of_quads(texels, upper, k, 1), load_lane_of_quads(texels, lower, k, 1));
}

INLINE void load_squares(const uint8_t *texels, const footprints *found, size_t n, vfloat squares[4]) {
    UNROLLED
    for (int k = 0; k < 4; k++)
        squares[k] = load_columns(texels, &found->rows[0][n], &found->rows[1][n], k);
    if (found->wrapping >> n & 1) {
        UNROLLED
        for (int k = 0; k < 4; k++)
            squares[k] =
                v_unpack_low64(squares[k], load_columns(texels, &found->right_rows[0][n], &found->right_rows[1][n], k));
    }
    UNROLLED
    for (int k = 0; k < 4; k++)
        squares[k] = (vfloat)((vuint)squares[k] ^ 0x80808080);
}

INLINE void filter_texture(const sampling *job, const taps *at, const folded_taps *folded, int mip_count,
                           byte_results results) {
    const uint8_t *texels = job->view->desc.mips[0].texels;
    footprints found[2];
    for (int mip = 0; mip < mip_count; mip++)
        KERNEL(cpu_find_footprints)(job, at, folded, mip, &found[mip]);
    FOR_EACH_VECTOR (n, at->vectors) {
        vint sums[4] = {0}, shares[2];
        find_shares(at->lod, n, mip_count, shares);
        UNROLLED
        for (int mip = 0; mip < mip_count; mip++) {
            vfloat squares[4];
            load_squares(texels, &found[mip], n, squares);

            add_mip(squares, find_weights(found[mip].weights[0][1][n], found[mip].weights[1][1][n], shares[mip]), 4,
                    sums);
        }
        store_sums(&results, n, 4, sums);
    }
}

/* ---- Choosing ---- */

INLINE bool copy_serves(const cpu_view *view, vint finest_lod, uint32_t vectors) {
    const int32_t ready = (int32_t)atomic_load_explicit(&view->copy.first_ready, memory_order_acquire);
    if (!v_any(finest_lod < ready * FRACTION_ONE))
        return true;
    if (!v_any(finest_lod < (int32_t)view->copy.first_mip * FRACTION_ONE))
        cpu_view_note_demand(view, (uint32_t)__builtin_popcount(vectors) * LANES);
    return false;
}

void KERNEL(cpu_filter_rgba8)(const sampling *job, const taps *at) {
    folded_taps folded;
    fold_taps(job, at, &folded);
    const bool blends = v_any((at->lods_ored & (FRACTION_ONE - 1)) != 0);
    vfloat unwanted[STRIP_VECTORS];
    byte_results results;
    UNROLLED
    for (int byte = 0; byte < 4; byte++) {
        vfloat *wanted = at->results[job->view->format->shift[byte] / 8];
        results.to[byte] = wanted ? wanted : unwanted;
    }
    if (copy_serves(job->view, at->lods_least, at->vectors)) {
        if (blends)
            filter_copy(job, at, &folded, 2, &results);
        else
            filter_copy(job, at, &folded, 1, &results);
    } else if (blends) {
        filter_texture(job, at, &folded, 2, results);
    } else {
        filter_texture(job, at, &folded, 1, results);
    }
}
