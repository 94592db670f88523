/* Bilinear and trilinear filtering of 8-bit RGBA, in fixed point.
 *
 * A lane's footprint is one quad: upper left, lower left, upper right, lower right. Transposing gives a vector for each
 * channel, with its four samples as the bytes of each lane. One multiply-add of bytes then filters both columns, and
 * one of 16-bit halves mixes the columns and weighs the mip. Nothing is rounded on the way but the weights, so a flat
 * colour comes out exactly.
 *
 * Addresses are found for the whole strip before any texel is loaded, so that the cache misses overlap. */
#include "cpu/shader/footprint.h"

/* What the columns' weights add up to over both mips. Twice this must fit in 15 bits. */
enum { WHOLE_SHARE = 1 << 13, WHOLE_WEIGHT = WHOLE_SHARE * FRACTION_ONE };

typedef struct mip_weights {
    vint rows, columns;
} mip_weights;

/* A byte cannot hold a weight of 256, so a tap that falls on a row has half that, and its columns have double. */
INLINE mip_weights find_weights(vint fraction_x, vint fraction_y, vint share) {
    const vint on_row = fraction_y == 0;
    share += share & on_row;
    const vuint right = (vuint)v_dot_shorts(fraction_x, share) >> FRACTION_BITS;
    const vuint rows = (vuint)fraction_y * 0x00ff00ff + (0x01000100 - ((vuint)on_row & 0x00800080));
    return (mip_weights){(vint)rows, (vint)((vuint)share - right + (right << 16))};
}

INLINE vint mip_share(vint lod, int mip, int mip_count) {
    const vint second = (lod & (FRACTION_ONE - 1)) * (WHOLE_SHARE / FRACTION_ONE);
    return mip_count == 1 ? vi_splat(WHOLE_SHARE) : mip ? second : WHOLE_SHARE - second;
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

INLINE void store_sums(const byte_results *results, uint32_t n, int channel_count, const vint sums[4]) {
    UNROLLED
    for (int channel = 0; channel < channel_count; channel++)
        results->to[channel][n] = v_to_float(sums[channel] + 128 * WHOLE_WEIGHT) * (1.0f / 255 / WHOLE_WEIGHT);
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

INLINE void place_in_copy(const sampling *job, const taps *at, const folded_taps *folded, int mip_count, bool common,
                          copy_taps *placed) {
    const scrim_address mode_u =
        common || job->sampler->address_u == SCRIM_ADDRESS_WRAP ? SCRIM_ADDRESS_WRAP : SCRIM_ADDRESS_CLAMP;
    const scrim_address mode_v =
        common || job->sampler->address_v == SCRIM_ADDRESS_WRAP ? SCRIM_ADDRESS_WRAP : SCRIM_ADDRESS_CLAMP;
    const mip_layout *layouts = job->view->copy.layouts;
    const bool per_quad = common || at->lod_is_per_quad;
    const vint *lod = at->lod;
    FOR_EACH_VECTOR (n, at->vectors) {
        vfloat layout[2][4];
        UNROLLED
        for (int mip = 0; mip < mip_count; mip++)
            load_layouts(layouts, &lod[n], per_quad, mip, layout[mip]);
        UNROLLED
        for (int mip = 0; mip < mip_count; mip++) {
            const vint x = fixed_position(folded->coordinates[0][n], layout[mip][0], mode_u);
            const vint y = fixed_position(folded->coordinates[1][n], layout[mip][1], mode_v);
            const vint row = v_dot_shorts(y >> FRACTION_BITS, (vint)layout[mip][2]) + (vint)layout[mip][3];
            placed->entries[mip][n] = (vuint)(row + (x >> FRACTION_BITS & 0xffff));
            placed->weights[mip][n] =
                find_weights(x & (FRACTION_ONE - 1), y & (FRACTION_ONE - 1), mip_share(lod[n], mip, mip_count));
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

INLINE void filter_copy(const sampling *job, const taps *at, const folded_taps *folded, int mip_count,
                        const byte_results *results) {
    copy_taps placed;
    if (at->lod_is_per_quad && job->sampler->address_u == SCRIM_ADDRESS_WRAP &&
        job->sampler->address_v == SCRIM_ADDRESS_WRAP)
        place_in_copy(job, at, folded, mip_count, true, &placed);
    else
        place_in_copy(job, at, folded, mip_count, false, &placed);
    /* Without this the compiler would pull each offset out of its vector, which is far slower than loading it. */
    __asm__ volatile("" : : "r"(&placed) : "memory");
    if (at->results[3])
        filter_placed(job->view->copy.entries, &placed, at->vectors, mip_count, 4, *results);
    else
        filter_placed(job->view->copy.entries, &placed, at->vectors, mip_count, 3, *results);
}

/* ---- From the texture itself ---- */

INLINE vfloat load_columns(const uint8_t *texels, const vuint *upper, const vuint *lower, int k) {
    return v_unpack_low(load_lane_of_quads(texels, upper, k, 1), load_lane_of_quads(texels, lower, k, 1));
}

INLINE void load_squares(const uint8_t *texels, const footprints *found, uint32_t n, vfloat squares[4]) {
    UNROLLED
    for (int k = 0; k < 4; k++)
        squares[k] = load_columns(texels, &found->rows[0][n], &found->rows[1][n], k);
    if (found->wrapping >> n & 1) {
        const vuint upper = found->rows[0][n] + (vuint)found->to_right[n],
                    lower = found->rows[1][n] + (vuint)found->to_right[n];
        UNROLLED
        for (int k = 0; k < 4; k++)
            squares[k] = v_unpack_low64(squares[k], load_columns(texels, &upper, &lower, k));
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
        vint sums[4] = {0};
        UNROLLED
        for (int mip = 0; mip < mip_count; mip++) {
            vfloat squares[4];
            load_squares(texels, &found[mip], n, squares);
            const vint share = mip_share(at->lod[n], mip, mip_count);
            add_mip(squares, find_weights(found[mip].weights[0][1][n], found[mip].weights[1][1][n], share), 4, sums);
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
    KERNEL(cpu_fold_taps)(job, at, &folded);
    vint finest = vi_splat(INT32_MAX), fractions = {0};
    FOR_EACH_VECTOR (n, at->vectors) {
        finest = vi_min(finest, at->lod[n]);
        fractions |= at->lod[n];
    }
    const bool blends = v_any((fractions & (FRACTION_ONE - 1)) != 0);

    vfloat unwanted[STRIP_VECTORS];
    byte_results results;
    UNROLLED
    for (int byte = 0; byte < 4; byte++) {
        vfloat *wanted = at->results[job->view->format->shift[byte] / 8];
        results.to[byte] = wanted ? wanted : unwanted;
    }
    if (copy_serves(job->view, finest, at->vectors)) {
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
