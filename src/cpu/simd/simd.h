/* The vectors that kernels are written in. A kernel's file is compiled once per instruction set, with LANES set to
 * match, and names what it exports with KERNEL().
 *
 * Plain arithmetic uses the compiler's vector operators, and comparisons give all ones or zero in each lane. Each
 * instruction set's header supplies the primitives below, with the same result bit for bit on all of them, except that
 * baseline x86-64 rounds twice in v_fma(). Four consecutive lanes are a quad, and QUADS of them fill a vector.
 *
 *   v_fma(a, b, c)                  a * b + c
 *   v_min, v_max (a, b)             b when either is NaN, or when they are equal
 *   v_sqrt, v_floor, v_ceil, v_trunc, v_round
 *   v_round_to_int(a)               to nearest even; a must be within range
 *   vi_min, vi_max, vu_min, vu_max
 *   vi_select(mask, a, b)           mask holds all ones or zero in each lane
 *   v_bits(mask)                    bit n is the top bit of lane n
 *   v_from_bits(bits)               all ones in the lanes whose bit is set
 *   v_load_quads(pointers, offset)  quad n from the 16 bytes at pointers[n] + offset
 *   v_quad(a, n)                    quad n, for a constant n
 *   V_QUAD_SHUFFLE(a, i, j, k, l)   the same permutation within every quad
 *   v_unpack_low, v_unpack_high     (a0 b0 a1 b1) and (a2 b2 a3 b3) within every quad
 *   v_unpack_low64, v_unpack_high64 (a0 a1 b0 b1) and (a2 a3 b2 b3) within every quad
 *   v_gather(base, offsets)         the words at these byte offsets, each below 2^31
 *   v_pack_bytes(r, g, b, a)        r | g << 8 | b << 16 | a << 24, each saturated to 0..255
 *   v_half_to_float(bits)           from the low 16 bits, the others being zero
 *   v_float_to_half(a)              toward zero, so that no finite value becomes infinite
 *   v_halves_to_floats(a, both)     the low and the high 16 bits
 *   v_rsqrt_of_special(a)           1 / sqrt(a), to be used only where a is zero, denormal, negative, infinite or NaN
 *   v_transpose_bytes(a)            each quad's 4x4 bytes
 *   v_byte_and_negation(a)          from each lane's low byte f, the bytes (-f, f, -f, f)
 *   v_dot_bytes(a, b)               in each 16 bits, a0 b0 + a1 b1 of unsigned a and signed b; the sum must fit
 *   v_dot_shorts(a, b)              in each lane, a0 b0 + a1 b1 of signed 16-bit halves
 */
#ifndef SCRIM_CPU_SIMD_SIMD_H
#define SCRIM_CPU_SIMD_SIMD_H

#include <stdbool.h>

#include "base/util.h"

#if defined(SIMD_AVX512)
#define LANES 16
#define KERNEL(name) name##_avx512
#elif defined(SIMD_AVX2)
#define LANES 8
#define KERNEL(name) name##_avx2
#elif defined(SIMD_NEON)
#define LANES 4
#define KERNEL(name) name##_neon
#else
#define LANES 4
#define KERNEL(name) name##_baseline
#endif

#if defined(SIMD_AVX512) || defined(SIMD_AVX2) || defined(SIMD_NEON)
#define HAS_FMA 1
#else
#define HAS_FMA 0
#endif

#define QUADS (LANES / 4)
#define ALL_LANES ((1U << LANES) - 1)
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

typedef float vfloat __attribute__((vector_size(4 * LANES)));
typedef int32_t vint __attribute__((vector_size(4 * LANES)));
typedef uint32_t vuint __attribute__((vector_size(4 * LANES)));
typedef int32_t qint __attribute__((vector_size(16)));
typedef float qfloat __attribute__((vector_size(16)));

INLINE vint vi_splat(int32_t value) { return value - (vint){0}; }
INLINE vfloat v_splat(float value) { return (vfloat)vi_splat((int32_t)float_bits(value)); }
INLINE vfloat v_to_float(vint a) { return __builtin_convertvector(a, vfloat); }
/* Toward zero; a must be within range. */
INLINE vint v_to_int(vfloat a) { return __builtin_convertvector(a, vint); }

/* Each load has its own type, since the compiler spills a vector that it must see as both. */
#define UNALIGNED __attribute__((aligned(1), may_alias))
typedef vfloat UNALIGNED unaligned_vfloat;
typedef vint UNALIGNED unaligned_vint;
typedef qint UNALIGNED unaligned_qint;

INLINE vfloat v_load(const void *from) { return *(const unaligned_vfloat *)from; }
INLINE vint vi_load(const void *from) { return *(const unaligned_vint *)from; }
INLINE qint q_load(const void *from) { return *(const unaligned_qint *)from; }
INLINE void v_store(void *to, vfloat a) { *(unaligned_vfloat *)to = a; }
INLINE void vi_store(void *to, vint a) { *(unaligned_vint *)to = a; }
INLINE void q_store(void *to, qint a) { *(unaligned_qint *)to = a; }

#if LANES == 4 /* for sse2.h and one_quad.h */
enum { HALF_REBIAS = (127 - 15) << 23, HALF_INFINITY = 0x7c00, HALF_QUIET = 0x200 };
#endif

#if defined(SIMD_AVX512)
#include "cpu/simd/avx512.h"
#elif defined(SIMD_AVX2)
#include "cpu/simd/avx2.h"
#elif defined(SIMD_NEON)
#include "cpu/simd/neon.h"
#else
#include "cpu/simd/sse2.h"
#endif

INLINE vint v_lane_index(void) {
    static const int32_t INDICES[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vi_load(INDICES);
}

INLINE vfloat v_select(vint mask, vfloat a, vfloat b) { return (vfloat)vi_select(mask, (vint)a, (vint)b); }
INLINE vfloat v_abs(vfloat a) { return (vfloat)((vint)a & INT32_MAX); }
INLINE vint v_is_nan(vfloat a) { return a != a; } /* NOLINT(misc-redundant-expression): only NaN differs from itself */
INLINE bool v_any(vint mask) { return v_bits(mask) != 0; }
INLINE bool v_all(vint mask) { return v_bits(mask) == ALL_LANES; }

/* NaN gives `low`. */
INLINE vfloat v_clamp(vfloat a, float low, float high) { return v_min(v_max(a, v_splat(low)), v_splat(high)); }
INLINE vfloat v_saturate(vfloat a) { return v_clamp(a, 0, 1); }

#define V_QUAD_SPLAT(a, lane) V_QUAD_SHUFFLE(a, lane, lane, lane, lane)

/* Transposes each quad's 4x4 words across the four vectors. */
INLINE void v_transpose(vfloat rows[4]) {
    const vfloat low01 = v_unpack_low(rows[0], rows[1]), high01 = v_unpack_high(rows[0], rows[1]);
    const vfloat low23 = v_unpack_low(rows[2], rows[3]), high23 = v_unpack_high(rows[2], rows[3]);
    rows[0] = v_unpack_low64(low01, low23);
    rows[1] = v_unpack_high64(low01, low23);
    rows[2] = v_unpack_low64(high01, high23);
    rows[3] = v_unpack_high64(high01, high23);
}

/* Four consecutive words from each lane's byte offset, as four vectors: far quicker than four gathers. */
INLINE void v_load_records(const void *base, const uint32_t offsets[LANES], vfloat fields[4]) {
    UNROLLED
    for (int lane = 0; lane < 4; lane++) {
        const void *records[QUADS];
        UNROLLED
        for (int quad = 0; quad < QUADS; quad++)
            records[quad] = (const char *)base + offsets[4 * quad + lane];
        fields[lane] = v_load_quads(records, 0);
    }
    v_transpose(fields);
}

/* The same, from a vector of offsets. They go through memory, which is quicker than pulling each out of the vector. */
INLINE void v_load_records_at(const void *base, vuint offsets, vfloat fields[4]) {
    uint32_t stored[LANES];
    memcpy(stored, &offsets, sizeof stored);
    __asm__("" : "+m"(stored));
    v_load_records(base, stored, fields);
}

INLINE void v_store_quads(void *const to[QUADS], size_t offset, vfloat a) {
    q_store((char *)to[0] + offset, v_quad(a, 0));
#if QUADS > 1
    q_store((char *)to[1] + offset, v_quad(a, 1));
#endif
#if QUADS > 2
    q_store((char *)to[2] + offset, v_quad(a, 2));
    q_store((char *)to[3] + offset, v_quad(a, 3));
#endif
}

/* The reverse of v_load_records(), to records `stride` bytes apart. */
INLINE void v_store_records(void *base, size_t stride, const vfloat fields[4]) {
    vfloat rows[4] = {fields[0], fields[1], fields[2], fields[3]};
    v_transpose(rows);
    UNROLLED
    for (int lane = 0; lane < 4; lane++) {
        void *records[QUADS];
        UNROLLED
        for (int quad = 0; quad < QUADS; quad++)
            records[quad] = (char *)base + (4 * quad + lane) * stride;
        v_store_quads(records, 0, rows[lane]);
    }
}

#endif
