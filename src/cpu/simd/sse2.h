/* simd.h's primitives for baseline x86-64. */
#ifndef SCRIM_CPU_SIMD_SSE2_H
#define SCRIM_CPU_SIMD_SSE2_H

#include <emmintrin.h>

INLINE vint vi_select(vint mask, vint a, vint b) { return (mask & a) | (~mask & b); }
INLINE uint32_t v_bits(vint mask) { return (uint32_t)_mm_movemask_ps((vfloat)mask); }
INLINE vint v_from_bits(uint32_t bits) { return (vi_splat((int32_t)bits) & (vint){1, 2, 4, 8}) != 0; }

INLINE vfloat v_fma(vfloat a, vfloat b, vfloat c) { return a * b + c; }
INLINE vfloat v_min(vfloat a, vfloat b) { return _mm_min_ps(a, b); }
INLINE vfloat v_max(vfloat a, vfloat b) { return _mm_max_ps(a, b); }
INLINE vfloat v_sqrt(vfloat a) { return _mm_sqrt_ps(a); }
INLINE vfloat v_rsqrt_of_special(vfloat a) { return _mm_rsqrt_ps(a); }
INLINE vint v_round_to_int(vfloat a) { return (vint)_mm_cvtps_epi32(a); }

/* From 2^23 up every float is whole already. A result of zero keeps the operand's sign. */
INLINE vfloat sse2_whole(vfloat a, vint rounded) {
    const vint has_fraction = (vfloat)((vint)a & INT32_MAX) < 0x1p23f;
    return (vfloat)vi_select(has_fraction, (vint)v_to_float(rounded) | ((vint)a & INT32_MIN), (vint)a);
}
INLINE vfloat v_round(vfloat a) { return sse2_whole(a, v_round_to_int(a)); }
INLINE vfloat v_trunc(vfloat a) { return sse2_whole(a, (vint)_mm_cvttps_epi32(a)); }
INLINE vfloat v_floor(vfloat a) { return v_trunc(a) - (vfloat)((v_trunc(a) > a) & (vint)v_splat(1)); }
INLINE vfloat v_ceil(vfloat a) { return -v_floor(-a); }

INLINE vint vi_min(vint a, vint b) { return vi_select(a < b, a, b); }
INLINE vint vi_max(vint a, vint b) { return vi_select(a > b, a, b); }
INLINE vuint vu_min(vuint a, vuint b) { return (vuint)vi_select(a < b, (vint)a, (vint)b); }
INLINE vuint vu_max(vuint a, vuint b) { return (vuint)vi_select(a > b, (vint)a, (vint)b); }

#define V_QUAD_SHUFFLE(a, i, j, k, l) ((vfloat)_mm_shuffle_epi32((__m128i)(a), _MM_SHUFFLE(l, k, j, i)))
INLINE vfloat v_unpack_low(vfloat a, vfloat b) { return _mm_unpacklo_ps(a, b); }
INLINE vfloat v_unpack_high(vfloat a, vfloat b) { return _mm_unpackhi_ps(a, b); }
INLINE vfloat v_unpack_low64(vfloat a, vfloat b) { return _mm_movelh_ps(a, b); }
INLINE vfloat v_unpack_high64(vfloat a, vfloat b) { return _mm_movehl_ps(b, a); }

INLINE vint v_pack_bytes(vint r, vint g, vint b, vint a) {
    const __m128i planes =
        _mm_packus_epi16(_mm_packs_epi32((__m128i)r, (__m128i)b), _mm_packs_epi32((__m128i)g, (__m128i)a));
    const __m128i pairs = _mm_unpacklo_epi8(planes, _mm_srli_si128(planes, 8));
    return (vint)_mm_unpacklo_epi16(pairs, _mm_srli_si128(pairs, 8));
}

INLINE vint v_transpose_bytes(vint a) {
    const __m128i pairs = _mm_unpacklo_epi8((__m128i)a, _mm_srli_si128((__m128i)a, 8));
    return (vint)_mm_unpacklo_epi8(pairs, _mm_srli_si128(pairs, 8));
}

INLINE vint v_dot_shorts(vint a, vint b) { return (vint)_mm_madd_epi16((__m128i)a, (__m128i)b); }

INLINE vfloat v_half_to_float(vint bits) {
    const vint size = bits & 0x7fff, quiet = (size > HALF_INFINITY) & (HALF_QUIET << 13);
    const vint normal = (size << 13) + HALF_REBIAS + ((size >= HALF_INFINITY) & HALF_REBIAS);
    const vint magnitude = vi_select(size < 0x400, (vint)(v_to_float(size) * 0x1p-24f), normal | quiet);
    return (vfloat)(magnitude | (vint)((vuint)(bits & 0x8000) << 16));
}

#include "cpu/simd/one_quad.h"

#endif
