/* simd.h's primitives for AVX-512 (F, VL, BW and DQ). */
#ifndef SCRIM_CPU_SIMD_AVX512_H
#define SCRIM_CPU_SIMD_AVX512_H

#ifdef SCRIM_EMULATE_AVX512
#include "cpu/simd/avx512_emulation.h"
#else
#include <immintrin.h>
#endif

INLINE vfloat v_fma(vfloat a, vfloat b, vfloat c) { return _mm512_fmadd_ps(a, b, c); }
INLINE vfloat v_min(vfloat a, vfloat b) { return _mm512_min_ps(a, b); }
INLINE vfloat v_max(vfloat a, vfloat b) { return _mm512_max_ps(a, b); }
INLINE vfloat v_sqrt(vfloat a) { return _mm512_sqrt_ps(a); }
INLINE vfloat v_rsqrt_of_special(vfloat a) { return _mm512_rsqrt14_ps(a); }
INLINE vfloat v_floor(vfloat a) { return _mm512_roundscale_ps(a, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC); }
INLINE vfloat v_ceil(vfloat a) { return _mm512_roundscale_ps(a, _MM_FROUND_TO_POS_INF | _MM_FROUND_NO_EXC); }
INLINE vfloat v_trunc(vfloat a) { return _mm512_roundscale_ps(a, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC); }
INLINE vfloat v_round(vfloat a) { return _mm512_roundscale_ps(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC); }
INLINE vint v_round_to_int(vfloat a) { return (vint)_mm512_cvtps_epi32(a); }

INLINE vint vi_min(vint a, vint b) { return (vint)_mm512_min_epi32((__m512i)a, (__m512i)b); }
INLINE vint vi_max(vint a, vint b) { return (vint)_mm512_max_epi32((__m512i)a, (__m512i)b); }
INLINE vuint vu_min(vuint a, vuint b) { return (vuint)_mm512_min_epu32((__m512i)a, (__m512i)b); }
INLINE vuint vu_max(vuint a, vuint b) { return (vuint)_mm512_max_epu32((__m512i)a, (__m512i)b); }

/* The compiler makes this one ternary-logic instruction, or a masked move after a comparison. */
INLINE vint vi_select(vint mask, vint a, vint b) { return (mask & a) | (~mask & b); }
INLINE uint32_t v_bits(vint mask) { return _mm512_movepi32_mask((__m512i)mask); }
INLINE vint v_from_bits(uint32_t bits) { return (vint)_mm512_movm_epi32((__mmask16)bits); }

INLINE vfloat v_load_quads(const void *const pointers[QUADS], size_t offset) {
    __m512 a = _mm512_castps128_ps512((qfloat)q_load((const char *)pointers[0] + offset));
    a = _mm512_insertf32x4(a, (qfloat)q_load((const char *)pointers[1] + offset), 1);
    a = _mm512_insertf32x4(a, (qfloat)q_load((const char *)pointers[2] + offset), 2);
    return _mm512_insertf32x4(a, (qfloat)q_load((const char *)pointers[3] + offset), 3);
}
#define v_quad(a, n) ((qint)_mm512_extractf32x4_ps((vfloat)(a), n))
#define V_QUAD_SHUFFLE(a, i, j, k, l) ((vfloat)_mm512_permute_ps(a, _MM_SHUFFLE(l, k, j, i)))
INLINE vfloat v_unpack_low(vfloat a, vfloat b) { return _mm512_unpacklo_ps(a, b); }
INLINE vfloat v_unpack_high(vfloat a, vfloat b) { return _mm512_unpackhi_ps(a, b); }
INLINE vfloat v_unpack_low64(vfloat a, vfloat b) { return _mm512_shuffle_ps(a, b, 0x44); }
INLINE vfloat v_unpack_high64(vfloat a, vfloat b) { return _mm512_shuffle_ps(a, b, 0xee); }

INLINE vint v_gather(const void *base, vint offsets) { return (vint)_mm512_i32gather_epi32((__m512i)offsets, base, 1); }

INLINE vint v_transpose_bytes(vint a) {
    const __m128i order = _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    return (vint)_mm512_shuffle_epi8((__m512i)a, _mm512_broadcast_i32x4(order));
}

INLINE vint v_pack_bytes(vint r, vint g, vint b, vint a) {
    return v_transpose_bytes((vint)_mm512_packus_epi16(_mm512_packs_epi32((__m512i)r, (__m512i)g),
                                                       _mm512_packs_epi32((__m512i)b, (__m512i)a)));
}

INLINE vint v_byte_and_negation(vint a) {
    const __m128i lowest = _mm_setr_epi8(0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12);
    const __m512i bytes = _mm512_shuffle_epi8((__m512i)a, _mm512_broadcast_i32x4(lowest));
    return (vint)_mm512_mask_sub_epi8(bytes, 0x5555555555555555, _mm512_setzero_si512(), bytes);
}

INLINE vint v_dot_bytes(vint a, vint b) { return (vint)_mm512_maddubs_epi16((__m512i)a, (__m512i)b); }
INLINE vint v_dot_shorts(vint a, vint b) { return (vint)_mm512_madd_epi16((__m512i)a, (__m512i)b); }

INLINE vfloat v_half_to_float(vint bits) { return _mm512_cvtph_ps(_mm512_cvtepi32_epi16((__m512i)bits)); }
INLINE vint v_float_to_half(vfloat a) { return (vint)_mm512_cvtepu16_epi32(_mm512_cvtps_ph(a, _MM_FROUND_TO_ZERO)); }

INLINE void v_halves_to_floats(vint a, vfloat both[2]) {
    both[0] = v_half_to_float(a);
    both[1] = v_half_to_float((vint)((vuint)a >> 16));
}

#endif
