/* simd.h's primitives for AVX2 with FMA. */
#ifndef SCRIM_CPU_SIMD_AVX2_H
#define SCRIM_CPU_SIMD_AVX2_H

#include <immintrin.h>

INLINE vfloat v_fma(vfloat a, vfloat b, vfloat c) { return _mm256_fmadd_ps(a, b, c); }
INLINE vfloat v_min(vfloat a, vfloat b) { return _mm256_min_ps(a, b); }
INLINE vfloat v_max(vfloat a, vfloat b) { return _mm256_max_ps(a, b); }
INLINE vfloat v_sqrt(vfloat a) { return _mm256_sqrt_ps(a); }
INLINE vfloat v_rsqrt_of_special(vfloat a) { return _mm256_rsqrt_ps(a); }
INLINE vfloat v_floor(vfloat a) { return _mm256_round_ps(a, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC); }
INLINE vfloat v_ceil(vfloat a) { return _mm256_round_ps(a, _MM_FROUND_TO_POS_INF | _MM_FROUND_NO_EXC); }
INLINE vfloat v_trunc(vfloat a) { return _mm256_round_ps(a, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC); }
INLINE vfloat v_round(vfloat a) { return _mm256_round_ps(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC); }
INLINE vint v_round_to_int(vfloat a) { return (vint)_mm256_cvtps_epi32(a); }

INLINE vint vi_min(vint a, vint b) { return (vint)_mm256_min_epi32((__m256i)a, (__m256i)b); }
INLINE vint vi_max(vint a, vint b) { return (vint)_mm256_max_epi32((__m256i)a, (__m256i)b); }
INLINE vuint vu_min(vuint a, vuint b) { return (vuint)_mm256_min_epu32((__m256i)a, (__m256i)b); }
INLINE vuint vu_max(vuint a, vuint b) { return (vuint)_mm256_max_epu32((__m256i)a, (__m256i)b); }

INLINE vint vi_select(vint mask, vint a, vint b) {
#ifndef __clang__
    /* Given the intrinsic, gcc 12 first compares the mask with zero. */
    if (!__builtin_constant_p(mask[0])) {
        vint chosen;
        __asm__("vblendvps %3, %2, %1, %0" : "=x"(chosen) : "x"(b), "xm"(a), "x"(mask));
        return chosen;
    }
#endif
    return (vint)_mm256_blendv_ps((vfloat)b, (vfloat)a, (vfloat)mask);
}

INLINE uint32_t v_bits(vint mask) { return (uint32_t)_mm256_movemask_ps((vfloat)mask); }
INLINE vint v_from_bits(uint32_t bits) {
    const vint lanes = {1, 2, 4, 8, 16, 32, 64, 128};
    return (vi_splat((int32_t)bits) & lanes) == lanes;
}

INLINE vfloat v_load_quads(const void *const pointers[QUADS], size_t offset) {
    const __m256 low = _mm256_castps128_ps256((qfloat)q_load((const char *)pointers[0] + offset));
    return _mm256_insertf128_ps(low, (qfloat)q_load((const char *)pointers[1] + offset), 1);
}
#define v_quad(a, n) ((qint)_mm256_extractf128_ps((vfloat)(a), n))
#define V_QUAD_SHUFFLE(a, i, j, k, l) ((vfloat)_mm256_permute_ps(a, _MM_SHUFFLE(l, k, j, i)))
INLINE vfloat v_unpack_low(vfloat a, vfloat b) { return _mm256_unpacklo_ps(a, b); }
INLINE vfloat v_unpack_high(vfloat a, vfloat b) { return _mm256_unpackhi_ps(a, b); }
INLINE vfloat v_unpack_low64(vfloat a, vfloat b) { return _mm256_shuffle_ps(a, b, 0x44); }
INLINE vfloat v_unpack_high64(vfloat a, vfloat b) { return _mm256_shuffle_ps(a, b, 0xee); }

INLINE vint v_gather(const void *base, vint offsets) { return (vint)_mm256_i32gather_epi32(base, (__m256i)offsets, 1); }

INLINE vint v_transpose_bytes(vint a) {
    const __m128i order = _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    return (vint)_mm256_shuffle_epi8((__m256i)a, _mm256_broadcastsi128_si256(order));
}

INLINE vint v_pack_bytes(vint r, vint g, vint b, vint a) {
    return v_transpose_bytes((vint)_mm256_packus_epi16(_mm256_packs_epi32((__m256i)r, (__m256i)g),
                                                       _mm256_packs_epi32((__m256i)b, (__m256i)a)));
}

INLINE vint v_byte_and_negation(vint a) {
    const __m128i lowest = _mm_setr_epi8(0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12);
    return (vint)_mm256_sign_epi8(_mm256_shuffle_epi8((__m256i)a, _mm256_broadcastsi128_si256(lowest)),
                                  _mm256_set1_epi16(0x01ff));
}

INLINE vint v_dot_bytes(vint a, vint b) { return (vint)_mm256_maddubs_epi16((__m256i)a, (__m256i)b); }
INLINE vint v_dot_shorts(vint a, vint b) { return (vint)_mm256_madd_epi16((__m256i)a, (__m256i)b); }

INLINE vfloat v_half_to_float(vint bits) {
    return _mm256_cvtph_ps(_mm_packus_epi32((__m128i)v_quad(bits, 0), (__m128i)v_quad(bits, 1)));
}
INLINE vint v_float_to_half(vfloat a) { return (vint)_mm256_cvtepu16_epi32(_mm256_cvtps_ph(a, _MM_FROUND_TO_ZERO)); }

/* Four 16-bit floats from each lane's offset. It works in 128-bit registers, since moving halves across the middle of a
 * vector takes longer than the extra shuffles. */
#define HAS_LOAD_HALVES
INLINE void v_load_halves(const void *base, const uint32_t offsets[LANES], vfloat fields[4]) {
    __m128i pairs[4], fours[2][2];
    UNROLLED
    for (int n = 0; n < 4; n++)
        pairs[n] = _mm_unpacklo_epi16((__m128i)q_load((const char *)base + offsets[2 * n]),
                                      (__m128i)q_load((const char *)base + offsets[2 * n + 1]));
    UNROLLED
    for (int n = 0; n < 2; n++) {
        fours[0][n] = _mm_unpacklo_epi32(pairs[2 * n], pairs[2 * n + 1]);
        fours[1][n] = _mm_unpackhi_epi32(pairs[2 * n], pairs[2 * n + 1]);
    }
    UNROLLED
    for (int n = 0; n < 2; n++) {
        fields[2 * n] = _mm256_cvtph_ps(_mm_unpacklo_epi64(fours[n][0], fours[n][1]));
        fields[2 * n + 1] = _mm256_cvtph_ps(_mm_unpackhi_epi64(fours[n][0], fours[n][1]));
    }
}

INLINE void v_halves_to_floats(vint a, vfloat both[2]) {
    const __m128i order = _mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15);
    const __m256i sorted =
        _mm256_permute4x64_epi64(_mm256_shuffle_epi8((__m256i)a, _mm256_broadcastsi128_si256(order)), 0xd8);
    both[0] = _mm256_cvtph_ps((__m128i)v_quad(sorted, 0));
    both[1] = _mm256_cvtph_ps((__m128i)v_quad(sorted, 1));
}

#endif
