/* Each arithmetic operation on one vector, as op_NAME(x, y, z) on untyped bits.
 *
 * The elementary functions are minimax polynomials, good to about two units in the last place. They use only operations
 * that IEEE 754 defines exactly, so every instruction set with a fused multiply-add gives the same bits. */
#ifndef SCRIM_CPU_SHADER_ARITHMETIC_H
#define SCRIM_CPU_SHADER_ARITHMETIC_H

#include "cpu/simd/texel.h"

/* Adding this rounds a float to a whole number, which then stands in the lowest bits. */
#define WHOLE_NUMBER_BIAS 0x1.8p23f

/* All ones where a float is zero, denormal, negative, infinite or NaN. */
INLINE vint v_is_special(vfloat x) { return (vint)((vuint)x + 0x00800000) < 0x01000000; }

/* Refines a guess made from the bits, by one tuned step and one of third order. Powers of four come out exact. */
INLINE vfloat v_rsqrt(vfloat x) {
#if HAS_FMA
    vfloat y = (vfloat)(0x5f1ffff9 - ((vuint)x >> 1));
    y = (y * 0.703952253f) * v_fma(-(x * y), y, v_splat(2.38924456f));
    const vfloat miss = v_fma(-(x * y), y, v_splat(1));
    y = v_fma(y * miss, v_fma(miss, v_splat(0.375f), v_splat(0.5f)), y);
    return v_select(v_is_special(x), v_rsqrt_of_special(x), y);
#else
    return 1 / v_sqrt(x);
#endif
}

INLINE vfloat v_exp2(vfloat x) {
    static const float CURVE[] = {0.00186712223f, 0.00901704859f, 0.0557998997f, 0.240164453f, 0.693151312f, 1};
    x = v_min(v_splat(128), v_max(v_splat(-127), x));
    const vfloat whole = v_floor(x), power = (vfloat)((vuint)(whole + (WHOLE_NUMBER_BIAS + 127)) << 23);
    return v_polynomial(x - whole, CURVE, COUNT_OF(CURVE)) * power;
}

INLINE vfloat v_log2(vfloat x) {
    static const float CURVE[] = {-0.149706605f, 0.235690863f, -0.248323051f, 0.286870472f,
                                  -0.360263563f, 0.480931157f, -0.721352486f, 1.44269492f};
    const vint exponent = (vint)((vuint)x - float_bits(0.70710678f)) >> 23;
    const vfloat rest = (vfloat)((vuint)x - ((vuint)exponent << 23)) - 1;
    const vfloat result = v_fma(v_polynomial(rest, CURVE, COUNT_OF(CURVE)), rest, v_to_float(exponent));
    /* The subtraction gives -infinity for zeros, infinity for infinity, and NaN for the other special values. */
    return v_select(v_is_special(x), x - v_abs(v_rsqrt_of_special(x)), result);
}

/* The sine of x plus `shift` half turns. Pi is subtracted in three parts, which keeps large angles accurate. */
INLINE vfloat v_sine(vfloat x, float shift) {
    static const float CURVE[] = {2.60710665e-06f, -0.000198103512f, 0.00833307878f, -0.166666601f};
    const vfloat biased = v_fma(x, v_splat(0.318309886f), v_splat(shift)) + WHOLE_NUMBER_BIAS;
    const vfloat half_turns = biased - WHOLE_NUMBER_BIAS - shift;
    x = v_fma(half_turns, v_splat(-3.140625f), x);
    x = v_fma(half_turns, v_splat(-9.67502594e-4f), x);
    x = v_fma(half_turns, v_splat(-1.50995799e-7f), x);
    const vfloat sine = v_fma(v_polynomial(x * x, CURVE, COUNT_OF(CURVE)) * (x * x), x, x);
    return (vfloat)((vuint)v_min(v_splat(1), v_max(v_splat(-1), sine)) ^ (vuint)biased << 31);
}

INLINE vint v_to_int_saturating(vfloat x) {
    const vint in_range = v_to_int((vfloat)((vint)x & (v_abs(x) < 0x1p31f)));
    return in_range | ((x >= 0x1p31f) & INT32_MAX) | ((x <= -0x1p31f) & INT32_MIN);
}

INLINE vint v_to_uint_saturating(vfloat x) {
    const vint high = x >= 0x1p31f;
    const vint low = v_to_int(v_clamp(x - (vfloat)(high & (vint)v_splat(0x1p31f)), 0, 0x1.fffffep30f));
    return low | (high & INT32_MIN) | (x >= 0x1p32f);
}

INLINE vfloat vu_to_float(vuint x) { return v_to_float((vint)(x >> 16)) * 65536 + v_to_float((vint)(x & 0xffff)); }

/* In double precision (x + 1/2) / y is never near a whole number, so rounding it less a half gives the quotient. */
INLINE vuint vu_divide(vuint x, vuint y) {
    typedef double vdouble __attribute__((vector_size(8 * LANES)));
    typedef uint64_t vlong __attribute__((vector_size(8 * LANES)));
    const vdouble dividend = __builtin_convertvector((vint)x ^ INT32_MIN, vdouble) + (0x1p31 + 0.5);
    const vdouble divisor = __builtin_convertvector((vint)y ^ INT32_MIN, vdouble) + 0x1p31;
    return __builtin_convertvector((vlong)(dividend / divisor - 0.5 + 0x1.8p52), vuint);
}

INLINE vuint vu_count_bits(vuint x) {
    x -= x >> 1 & 0x55555555;
    x = (x & 0x33333333) + (x >> 2 & 0x33333333);
    return ((x + (x >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

INLINE vuint vu_reverse_bits(vuint x) {
    x = (x >> 1 & 0x55555555) | (x & 0x55555555) << 1;
    x = (x >> 2 & 0x33333333) | (x & 0x33333333) << 2;
    x = (x >> 4 & 0x0f0f0f0f) | (x & 0x0f0f0f0f) << 4;
    x = (x >> 8 & 0x00ff00ff) | (x & 0x00ff00ff) << 8;
    return x >> 16 | x << 16;
}

/* With the next bit cleared, conversion cannot round up to a higher power of two. */
INLINE vint vu_highest_bit(vuint x) { return (((vint)vu_to_float(x & ~(x >> 1)) >> 23) - 127) | (x == 0); }

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */
#define OPERATION(name, type, result)                                  \
    INLINE vint op_##name(vint first, vint second, vint third) {       \
        const type x = (type)first, y = (type)second, z = (type)third; \
        (void)x, (void)y, (void)z;                                     \
        return (vint)(result);                                         \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
OPERATION(MOVE, vint, x)
OPERATION(FADD, vfloat, x + y)
OPERATION(FSUB, vfloat, x - y)
OPERATION(FMUL, vfloat, x * y)
OPERATION(FDIV, vfloat, x / y)
OPERATION(FMAD, vfloat, v_fma(x, y, z))
OPERATION(FNMAD, vfloat, v_fma(-x, y, z))
OPERATION(FMSUB, vfloat, v_fma(x, y, -z))
OPERATION(FMIN, vfloat, v_select(v_is_nan(y), x, v_min(x, y)))
OPERATION(FMAX, vfloat, v_select(v_is_nan(y), x, v_max(x, y)))
OPERATION(FMIN_NUMBER, vfloat, v_min(x, y))
OPERATION(FMAX_NUMBER, vfloat, v_max(x, y))
OPERATION(FNEG, vint, x ^ INT32_MIN)
OPERATION(FABS, vfloat, v_abs(x))
OPERATION(FSAT, vfloat, v_saturate(x))
OPERATION(FLOOR, vfloat, v_floor(x))
OPERATION(CEIL, vfloat, v_ceil(x))
OPERATION(TRUNC, vfloat, v_trunc(x))
OPERATION(ROUND, vfloat, v_round(x))
OPERATION(FRAC, vfloat, x - v_floor(x))
OPERATION(SQRT, vfloat, v_sqrt(x))
OPERATION(RSQRT, vfloat, v_rsqrt(x))
OPERATION(EXP2, vfloat, v_exp2(x))
OPERATION(LOG2, vfloat, v_log2(x))
OPERATION(SIN, vfloat, v_sine(x, 0))
OPERATION(COS, vfloat, v_sine(x, 0.5f))
OPERATION(FEQ, vfloat, x == y)
OPERATION(FNE, vfloat, x != y)
OPERATION(FLT, vfloat, x < y)
OPERATION(FGE, vfloat, x >= y)
OPERATION(IADD, vuint, x + y)
OPERATION(ISUB, vuint, x - y)
OPERATION(IMUL, vuint, x * y)
OPERATION(UDIV, vuint, vu_divide(x, y) | (vuint)(y == 0))
OPERATION(UREM, vuint, (x - vu_divide(x, y) * y) | (vuint)(y == 0))
OPERATION(IMIN, vint, vi_min(x, y))
OPERATION(IMAX, vint, vi_max(x, y))
OPERATION(UMIN, vuint, vu_min(x, y))
OPERATION(UMAX, vuint, vu_max(x, y))
OPERATION(IEQ, vint, x == y)
OPERATION(INE, vint, x != y)
OPERATION(ILT, vint, x < y)
OPERATION(IGE, vint, x >= y)
OPERATION(ULT, vuint, x < y)
OPERATION(UGE, vuint, x >= y)
OPERATION(AND, vint, x & y)
OPERATION(AND_NOT, vint, x & ~y)
OPERATION(OR, vint, x | y)
OPERATION(XOR, vint, x ^ y)
OPERATION(NOT, vint, ~x)
OPERATION(SHL, vuint, x << (y & 31))
OPERATION(ISHR, vint, x >> (y & 31))
OPERATION(USHR, vuint, x >> (y & 31))
OPERATION(COUNT_BITS, vuint, vu_count_bits(x))
OPERATION(REVERSE_BITS, vuint, vu_reverse_bits(x))
OPERATION(HIGHEST_BIT, vuint, vu_highest_bit(x))
OPERATION(F_TO_I, vfloat, v_to_int_saturating(x))
OPERATION(F_TO_U, vfloat, v_to_uint_saturating(x))
OPERATION(I_TO_F, vint, v_to_float(x))
OPERATION(U_TO_F, vuint, vu_to_float(x))
OPERATION(F_TO_HALF, vfloat, v_float_to_half(x))
OPERATION(HALF_TO_F, vint, v_half_to_float(x & 0xffff))
OPERATION(SELECT, vint, vi_select(x, y, z))
OPERATION(DDX_COARSE, vfloat, V_QUAD_SPLAT(x, 1) - V_QUAD_SPLAT(x, 0))
OPERATION(DDY_COARSE, vfloat, V_QUAD_SPLAT(x, 2) - V_QUAD_SPLAT(x, 0))
OPERATION(DDX_FINE, vfloat, V_QUAD_SHUFFLE(x, 1, 1, 3, 3) - V_QUAD_SHUFFLE(x, 0, 0, 2, 2))
OPERATION(DDY_FINE, vfloat, V_QUAD_SHUFFLE(x, 2, 3, 2, 3) - V_QUAD_SHUFFLE(x, 0, 1, 0, 1))
/* clang-format on */

#endif
