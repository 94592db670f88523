/* AVX-512's intrinsics for a processor with AVX2, so that the 16-lane kernels can be tested there. SIMDe has most of
 * them, and the others are made here from two halves. */
#ifndef SCRIM_CPU_SIMD_AVX512_EMULATION_H
#define SCRIM_CPU_SIMD_AVX512_EMULATION_H

#include <immintrin.h>

#define SIMDE_X86_AVX512F_ENABLE_NATIVE_ALIASES
#define SIMDE_X86_AVX512BW_ENABLE_NATIVE_ALIASES
#define SIMDE_X86_AVX512DQ_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

typedef union emulated_vector {
    vint whole;
    __m256i halves[2];
} emulated_vector;

#define EMULATED_HALF(a, n) ((emulated_vector){(vint)(a)}.halves[n])
#define EMULATED_PAIR(low, high) ((emulated_vector){.halves = {(__m256i)(low), (__m256i)(high)}}.whole)
#define EMULATED_FLOATS(function, a, ...)                               \
    EMULATED_PAIR(function((__m256)EMULATED_HALF(a, 0), ##__VA_ARGS__), \
                  function((__m256)EMULATED_HALF(a, 1), ##__VA_ARGS__))

typedef uint16_t emulated_shorts __attribute__((vector_size(32)));

/* SIMDe 0.7.4 gives the first the wrong parameters, and leaves the second's mode without parentheses. */
#undef _mm512_madd_epi16
#define _mm512_madd_epi16 simde_mm512_madd_epi16
#undef _mm512_roundscale_ps
#define _mm512_roundscale_ps(a, mode) simde_mm512_roundscale_ps(a, (mode))

#undef _mm512_cvtps_epi32
#undef _mm512_rsqrt14_ps
#undef _mm512_permute_ps
#undef _mm512_i32gather_epi32
#undef _mm512_cvtepi32_epi16
#undef _mm512_cvtepu16_epi32
#undef _mm512_cvtph_ps
#undef _mm512_cvtps_ph

#define _mm512_cvtps_epi32(a) EMULATED_FLOATS(_mm256_cvtps_epi32, a)
#define _mm512_rsqrt14_ps(a) ((vfloat)EMULATED_FLOATS(_mm256_rsqrt_ps, a))
#define _mm512_permute_ps(a, order) EMULATED_FLOATS(_mm256_permute_ps, a, order)
#define _mm512_i32gather_epi32(offsets, base, scale)                              \
    EMULATED_PAIR(_mm256_i32gather_epi32(base, EMULATED_HALF(offsets, 0), scale), \
                  _mm256_i32gather_epi32(base, EMULATED_HALF(offsets, 1), scale))
#define _mm512_cvtepi32_epi16(a) ((__m256i) __builtin_convertvector((vuint)(a), emulated_shorts))
#define _mm512_cvtepu16_epi32(a) __builtin_convertvector((emulated_shorts)(a), vuint)
#define _mm512_cvtph_ps(a) \
    ((vfloat)EMULATED_PAIR(_mm256_cvtph_ps(_mm256_castsi256_si128(a)), _mm256_cvtph_ps(_mm256_extracti128_si256(a, 1))))
#define _mm512_cvtps_ph(a, mode)                                         \
    _mm256_set_m128i(_mm256_cvtps_ph((__m256)EMULATED_HALF(a, 1), mode), \
                     _mm256_cvtps_ph((__m256)EMULATED_HALF(a, 0), mode))

#endif
