/* What each arithmetic operation means, to the bit. The elementary functions are series in double precision rather than
 * calls to libm, whose last bits differ between processors, and every NaN that arithmetic makes is the same NaN. */
#include <math.h>

#include "base/default_floats.h"
#include "base/half.h"
#include "ir/ir.h"

#define SIGN 0x80000000u
#define EXPONENT 0x7f800000u
#define QUIET_NAN 0x7fc00000u

static uint32_t flush(uint32_t bits) { return bits & EXPONENT ? bits : bits & SIGN; }
static uint32_t from_bool(bool value) { return value ? UINT32_MAX : 0; }
static uint32_t from_float(float value) { return isnan(value) ? QUIET_NAN : flush(float_bits(value)); }

static double exp2_series(double x) {
    if (isnan(x))
        return x;
    x = CLAMP(x, -200, 200);
    const double whole = floor(x), y = (x - whole) * M_LN2;
    double sum = 1;
    for (int n = 18; n > 0; n--)
        sum = 1 + sum * y / n;
    return ldexp(sum, (int)whole);
}

static double log2_series(double x) {
    if (!(x > 0) || isinf(x))
        return x == 0 ? -INFINITY : x > 0 ? x : NAN;
    int exponent;
    frexp(x * M_SQRT1_2, &exponent);
    const double mantissa = ldexp(x, -exponent), y = (mantissa - 1) / (mantissa + 1);
    double sum = 0;
    for (int n = 23; n > 0; n -= 2)
        sum = 1.0 / n + sum * y * y;
    return exponent + 2 * y * sum * M_LOG2E;
}

static double sine_series(double x, bool cosine) {
    if (!isfinite(x))
        return NAN;
    x = remainder(x, 2 * M_PI);
    double sum = 1;
    for (int n = cosine ? 30 : 31; n > 1; n -= 2)
        sum = 1 - sum * x * x / (n * (n - 1));
    return cosine ? sum : sum * x;
}

/* Unlike fminf, this orders the zeros. */
static float minimum(float x, float y) { return isnan(y) || x < y || (x == y && signbit(x)) ? x : y; }

/* With the volatiles, no arithmetic moves across the change of mode. */
NOT_INLINED static uint32_t evaluate_float(ir_op op, const volatile uint32_t *operands) {
    const uint32_t bits = operands[0], count = IR_OP_INFO[op].operand_count;
    const float x = bits_float(flush(bits));
    const float y = count > 1 ? bits_float(flush(operands[1])) : 0, z = count > 2 ? bits_float(flush(operands[2])) : 0;
    switch (op) {
    case IR_FADD: return from_float(x + y);
    case IR_FSUB: return from_float(x - y);
    case IR_FMUL: return from_float(x * y);
    case IR_FDIV: return from_float(x / y);
    case IR_FMAD: return from_float(fmaf(x, y, z));
    case IR_FMIN: return from_float(minimum(x, y));
    case IR_FMAX: return from_float(-minimum(-x, -y));
    case IR_FSAT: return from_float(x > 0 ? MIN(x, 1) : 0);
    case IR_FLOOR: return from_float(floorf(x));
    case IR_CEIL: return from_float(ceilf(x));
    case IR_TRUNC: return from_float(truncf(x));
    case IR_ROUND: return from_float(nearbyintf(x));
    case IR_FRAC: return from_float(x - floorf(x));
    case IR_SQRT: return from_float(sqrtf(x));
    case IR_RSQRT: return from_float((float)(1 / sqrt((double)x)));
    case IR_EXP2: return from_float((float)exp2_series(x));
    case IR_LOG2: return from_float((float)log2_series(x));
    case IR_SIN: return from_float((float)sine_series(x, false));
    case IR_COS: return from_float((float)sine_series(x, true));
    case IR_FEQ: return from_bool(x == y);
    case IR_FNE: return from_bool(x != y);
    case IR_FLT: return from_bool(x < y);
    case IR_FGE: return from_bool(x >= y);
    case IR_F_TO_I: return isnan(x) ? 0 : x >= 0x1p31f ? INT32_MAX : (uint32_t)(int32_t)MAX(x, -0x1p31f);
    case IR_F_TO_U: return !(x > 0) ? 0 : x >= 0x1p32f ? UINT32_MAX : (uint32_t)x;
    case IR_I_TO_F: return from_float((float)(int32_t)bits);
    case IR_U_TO_F: return from_float((float)bits);
    case IR_F_TO_HALF: return float_to_half(x);
    default: return from_float(half_to_float(bits));
    }
}

static uint32_t evaluate_in_default_mode(ir_op op, const uint32_t *operands) {
    const fenv_t callers = default_floats_enter();
    const volatile uint32_t result = evaluate_float(op, operands);
    default_floats_leave(&callers);
    return result;
}

static uint32_t reverse_bits(uint32_t x) {
    x = (x >> 1 & 0x55555555) | (x & 0x55555555) << 1;
    x = (x >> 2 & 0x33333333) | (x & 0x33333333) << 2;
    return __builtin_bswap32((x >> 4 & 0x0f0f0f0f) | (x & 0x0f0f0f0f) << 4);
}

uint32_t ir_evaluate(ir_op op, const uint32_t operands[3]) {
    const uint32_t x = operands[0], y = IR_OP_INFO[op].operand_count > 1 ? operands[1] : 0;
    switch (op) {
    case IR_FNEG: return x ^ SIGN;
    case IR_FABS: return x & ~SIGN;
    case IR_IADD: return x + y;
    case IR_ISUB: return x - y;
    case IR_IMUL: return x * y;
    case IR_UDIV: return y ? x / y : UINT32_MAX;
    case IR_UREM: return y ? x % y : UINT32_MAX;
    case IR_IMIN: return (int32_t)x < (int32_t)y ? x : y;
    case IR_IMAX: return (int32_t)x > (int32_t)y ? x : y;
    case IR_UMIN: return MIN(x, y);
    case IR_UMAX: return MAX(x, y);
    case IR_IEQ: return from_bool(x == y);
    case IR_INE: return from_bool(x != y);
    case IR_ILT: return from_bool((int32_t)x < (int32_t)y);
    case IR_IGE: return from_bool((int32_t)x >= (int32_t)y);
    case IR_ULT: return from_bool(x < y);
    case IR_UGE: return from_bool(x >= y);
    case IR_AND: return x & y;
    case IR_OR: return x | y;
    case IR_XOR: return x ^ y;
    case IR_NOT: return ~x;
    case IR_SHL: return x << (y & 31);
    case IR_ISHR: return (uint32_t)((int32_t)x >> (y & 31));
    case IR_USHR: return x >> (y & 31);
    case IR_COUNT_BITS: return (uint32_t)__builtin_popcount(x);
    case IR_REVERSE_BITS: return reverse_bits(x);
    case IR_HIGHEST_BIT: return x ? 31 - (uint32_t)__builtin_clz(x) : UINT32_MAX;
    case IR_SELECT: return x ? y : operands[2];
    default: return evaluate_in_default_mode(op, operands);
    }
}
