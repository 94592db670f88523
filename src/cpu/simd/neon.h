/* simd.h's primitives for AArch64. */
#ifndef SCRIM_CPU_SIMD_NEON_H
#define SCRIM_CPU_SIMD_NEON_H

#include <arm_neon.h>

INLINE vint vi_select(vint mask, vint a, vint b) { return vbslq_s32((uint32x4_t)mask, a, b); }
INLINE uint32_t v_bits(vint mask) { return (uint32_t)vaddvq_s32((mask >> 31) & (vint){1, 2, 4, 8}); }
INLINE vint v_from_bits(uint32_t bits) { return (vint)vtstq_s32(vi_splat((int32_t)bits), (vint){1, 2, 4, 8}); }

INLINE vfloat v_fma(vfloat a, vfloat b, vfloat c) { return vfmaq_f32(c, a, b); }
/* NEON's own minimum and maximum differ from x86's on NaN and on signed zeros, so they serve only to flush denormals.
 */
INLINE vfloat neon_flush(vfloat a) { return vmaxq_f32(a, a); }
INLINE vfloat v_min(vfloat a, vfloat b) { return neon_flush(vbslq_f32(vcltq_f32(a, b), a, b)); }
INLINE vfloat v_max(vfloat a, vfloat b) { return neon_flush(vbslq_f32(vcgtq_f32(a, b), a, b)); }
INLINE vfloat v_sqrt(vfloat a) { return vsqrtq_f32(a); }
INLINE vfloat v_rsqrt_of_special(vfloat a) { return vrsqrteq_f32(a); }
INLINE vfloat v_floor(vfloat a) { return vrndmq_f32(a); }
INLINE vfloat v_ceil(vfloat a) { return vrndpq_f32(a); }
INLINE vfloat v_trunc(vfloat a) { return vrndq_f32(a); }
INLINE vfloat v_round(vfloat a) { return vrndnq_f32(a); }
INLINE vint v_round_to_int(vfloat a) { return vcvtnq_s32_f32(a); }

INLINE vint vi_min(vint a, vint b) { return vminq_s32(a, b); }
INLINE vint vi_max(vint a, vint b) { return vmaxq_s32(a, b); }
INLINE vuint vu_min(vuint a, vuint b) { return vminq_u32(a, b); }
INLINE vuint vu_max(vuint a, vuint b) { return vmaxq_u32(a, b); }

#define V_QUAD_SHUFFLE(a, i, j, k, l) __builtin_shufflevector(a, a, i, j, k, l)
INLINE vfloat v_unpack_low(vfloat a, vfloat b) { return vzip1q_f32(a, b); }
INLINE vfloat v_unpack_high(vfloat a, vfloat b) { return vzip2q_f32(a, b); }
INLINE vfloat v_unpack_low64(vfloat a, vfloat b) { return __builtin_shufflevector(a, b, 0, 1, 4, 5); }
INLINE vfloat v_unpack_high64(vfloat a, vfloat b) { return __builtin_shufflevector(a, b, 2, 3, 6, 7); }

INLINE vint v_transpose_bytes(vint a) {
    return (vint)vqtbl1q_u8((uint8x16_t)a, (uint8x16_t){0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15});
}

INLINE vint v_dot_shorts(vint a, vint b) {
    const int16x8_t x = (int16x8_t)a, y = (int16x8_t)b;
    return vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
}

INLINE vfloat v_half_to_float(vint bits) { return vcvt_f32_f16(vreinterpret_f16_s16(vmovn_s32(bits))); }

INLINE vint v_pack_bytes(vint r, vint g, vint b, vint a) {
    const uint8x16_t planes =
        vqmovn_high_u16(vqmovn_u16(vqmovun_high_s32(vqmovun_s32(r), g)), vqmovun_high_s32(vqmovun_s32(b), a));
    return v_transpose_bytes((vint)planes);
}

#include "cpu/simd/one_quad.h"

#endif
