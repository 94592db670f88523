/* Vector arithmetic that both halves of the rasterizer use. */
#ifndef SCRIM_CPU_SIMD_RASTER_OPS_H
#define SCRIM_CPU_SIMD_RASTER_OPS_H

#include "cpu/simd/simd.h"

#if LANES == 16
#define SPREAD_LANES 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3
#define REPEAT_LANES 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3
#elif LANES == 8
#define SPREAD_LANES 0, 0, 0, 0, 1, 1, 1, 1
#define REPEAT_LANES 0, 1, 2, 3, 0, 1, 2, 3
#else
#define SPREAD_LANES 0, 0, 0, 0
#define REPEAT_LANES 0, 1, 2, 3
#endif

/* Every lane of quad n gets words[n]. It reads a whole vector. */
INLINE vint v_spread(const uint32_t *words) {
    const vint loaded = vi_load(words);
    return __builtin_shufflevector(loaded, loaded, SPREAD_LANES);
}

/* Every quad gets these 16 bytes. */
INLINE vfloat v_repeat(const void *quad) {
#if LANES == 16 && !defined(SCRIM_EMULATE_AVX512)
    return _mm512_broadcast_f32x4((qfloat)q_load(quad));
#elif LANES == 8
    return _mm256_broadcast_ps(quad);
#else
    const qfloat loaded = (qfloat)q_load(quad);
    return __builtin_shufflevector(loaded, loaded, REPEAT_LANES);
#endif
}

/* By the top bit of each lane of `mask` alone. */
INLINE vint vi_select_by_sign(vint mask, vint a, vint b) {
#if LANES == 8
    return (vint)_mm256_blendv_ps((vfloat)b, (vfloat)a, (vfloat)mask);
#else
    return vi_select(mask < 0, a, b);
#endif
}

/* Straight from memory, which takes none of the vector units' time. */
INLINE vfloat v_splat_from(const float *value) { return *value - (vfloat){0}; }

/* Lane n's top bit is bit first + n of its word. */
INLINE vint v_sign_from_bits(vuint words, uint32_t first) {
#if LANES > 4
    return (vint)(words << (vuint)((int32_t)(31 - first) - v_lane_index()));
#else
    return (vint)(words >> first & (vuint){1, 2, 4, 8}) != 0;
#endif
}

INLINE vuint vu_splat(uint32_t value) { return (vuint)vi_splat((int32_t)value); }
INLINE vuint vu_load(const void *from) { return (vuint)vi_load(from); }

/* Arithmetic that wraps. */
INLINE vint vi_wrap_add(vint a, vint b) { return (vint)((vuint)a + (vuint)b); }
INLINE vint vi_wrap_sub(vint a, vint b) { return (vint)((vuint)a - (vuint)b); }
INLINE vint vi_wrap_mul(vint a, vint b) { return (vint)((vuint)a * (vuint)b); }

/* The low 32 bits of a * b + c * d, and an estimate of all 48, for operands of up to 24 bits. */
typedef struct wide_sum {
    vint low;
    vfloat estimate;
} wide_sum;

INLINE wide_sum v_wide_sum(vint a, vint b, vint c, vint d) {
    return (wide_sum){vi_wrap_add(vi_wrap_mul(a, b), vi_wrap_mul(c, d)),
                      v_fma(v_to_float(a), v_to_float(b), v_to_float(c) * v_to_float(d))};
}

/* Twice a triangle's area from two of its edges, exact in sign: the estimate supplies only the bits above the 32nd. */
INLINE vfloat v_area(vint x1, vint y1, vint x2, vint y2) {
    const wide_sum area = v_wide_sum(x1, y2, vi_wrap_sub(vi_splat(0), x2), y1);
    const vfloat low = v_to_float(area.low);
    return v_fma(v_round((area.estimate - low) * 0x1p-32f), v_splat(0x1p32f), low);
}

/* For the edge function a * x + b * y, which is positive inside: all ones (-1) unless it is a top or a left edge. */
INLINE vint v_fill_bias(vint a, vint b) { return vi_wrap_sub(vi_wrap_add(a, a), b > 0) < 1; }

/* The first and last pixels, along one axis, that may have a sample within a triangle. None lies exactly on its
 * greatest coordinate, by the fill rule. */
INLINE void v_pixel_range(const vint coordinates[3], int32_t sample_reach, vint *first, vint *last) {
    const vint least = vi_min(vi_min(coordinates[0], coordinates[1]), coordinates[2]);
    const vint most = vi_max(vi_max(coordinates[0], coordinates[1]), coordinates[2]);
    *first = vi_wrap_add(least, vi_splat(127 - sample_reach)) >> 8;
    *last = vi_wrap_add(most, vi_splat(sample_reach - 129)) >> 8;
}

#endif
