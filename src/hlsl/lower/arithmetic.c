/* Operands that emit instructions are built in statements of their own, since C leaves the order of a call's arguments
 * open and the code should not depend on the compiler that built scrim. Constants are exempt. */
#include "hlsl/lower/arithmetic.h"

/* Every conversion is one operation, with at most one constant operand. IR_OP_COUNT stands for none. */
typedef struct conversion {
    ir_op op;
    uint32_t constant;
} conversion;

static conversion find_conversion(scrim_scalar_type from, scrim_scalar_type to) {
    if (from == to)
        return (conversion){IR_OP_COUNT};
    if (from == SCRIM_SCALAR_BOOL)
        return (conversion){IR_AND, to == SCRIM_SCALAR_FLOAT ? float_bits(1) : 1};
    if (to == SCRIM_SCALAR_BOOL)
        return (conversion){from == SCRIM_SCALAR_FLOAT ? IR_FNE : IR_INE, 0};
    if (from == SCRIM_SCALAR_FLOAT)
        return (conversion){to == SCRIM_SCALAR_INT ? IR_F_TO_I : IR_F_TO_U};
    if (to == SCRIM_SCALAR_FLOAT)
        return (conversion){from == SCRIM_SCALAR_INT ? IR_I_TO_F : IR_U_TO_F};
    return (conversion){IR_OP_COUNT};
}

uint32_t hlsl_convert_word(uint32_t word, scrim_scalar_type from, scrim_scalar_type to) {
    const conversion how = find_conversion(from, to);
    return how.op == IR_OP_COUNT ? word : ir_evaluate(how.op, (uint32_t[3]){word, how.constant});
}

ir_value hlsl_convert(ir_builder *ir, ir_value x, scrim_scalar_type from, scrim_scalar_type to) {
    const conversion how = find_conversion(from, to);
    if (how.op == IR_OP_COUNT)
        return x;
    return IR_OP_INFO[how.op].operand_count == 1 ? ir_op1(ir, how.op, x)
                                                 : ir_op2(ir, how.op, x, ir_uint(ir, how.constant));
}

ir_value hlsl_unary(ir_builder *ir, hlsl_token_kind op, scrim_scalar_type type, ir_value x) {
    if (op != TOKEN_MINUS)
        return op == TOKEN_PLUS ? x : ir_op1(ir, IR_NOT, x);
    return type == SCRIM_SCALAR_FLOAT ? ir_op1(ir, IR_FNEG, x) : ir_op2(ir, IR_ISUB, ir_uint(ir, 0), x);
}

/* `sign` is 0 or all ones. */
static ir_value apply_sign(ir_builder *ir, ir_value x, ir_value sign) {
    return ir_op2(ir, IR_ISUB, ir_op2(ir, IR_XOR, x, sign), sign);
}

/* Rounds toward zero, so a remainder has the sign of the dividend. */
static ir_value divide_signed(ir_builder *ir, ir_op op, ir_value x, ir_value y) {
    const ir_value top_bit = ir_uint(ir, 31);
    const ir_value x_sign = ir_op2(ir, IR_ISHR, x, top_bit), y_sign = ir_op2(ir, IR_ISHR, y, top_bit);
    const ir_value dividend = apply_sign(ir, x, x_sign), divisor = apply_sign(ir, y, y_sign);
    const ir_value magnitude = ir_op2(ir, op, dividend, divisor);
    return apply_sign(ir, magnitude, op == IR_UDIV ? ir_op2(ir, IR_XOR, x_sign, y_sign) : x_sign);
}

/* A quotient that rounds to a whole number leaves 0, as in fxc, and not a sliver of the wrong sign. */
static ir_value float_remainder(ir_builder *ir, ir_value x, ir_value y) {
    const ir_value quotient = ir_op2(ir, IR_FDIV, x, y), whole = ir_op1(ir, IR_TRUNC, quotient);
    const ir_value rest = ir_op3(ir, IR_FMAD, ir_op1(ir, IR_FNEG, whole), y, x);
    return hlsl_select(ir, ir_op2(ir, IR_FEQ, quotient, whole), ir_float(ir, 0), rest);
}

ir_value hlsl_binary(ir_builder *ir, hlsl_token_kind op, scrim_scalar_type type, ir_value x, ir_value y) {
    /* For floats, ints, and uints or bools. */
    static const ir_op OPS[TOKEN_KIND_COUNT][3] = {
        [TOKEN_PLUS] = {IR_FADD, IR_IADD, IR_IADD},     [TOKEN_MINUS] = {IR_FSUB, IR_ISUB, IR_ISUB},
        [TOKEN_STAR] = {IR_FMUL, IR_IMUL, IR_IMUL},     [TOKEN_SLASH] = {IR_FDIV, IR_UDIV, IR_UDIV},
        [TOKEN_PERCENT] = {IR_FDIV, IR_UREM, IR_UREM},  [TOKEN_EQUAL] = {IR_FEQ, IR_IEQ, IR_IEQ},
        [TOKEN_NOT_EQUAL] = {IR_FNE, IR_INE, IR_INE},   [TOKEN_LESS] = {IR_FLT, IR_ILT, IR_ULT},
        [TOKEN_GREATER] = {IR_FLT, IR_ILT, IR_ULT},     [TOKEN_GREATER_EQUAL] = {IR_FGE, IR_IGE, IR_UGE},
        [TOKEN_LESS_EQUAL] = {IR_FGE, IR_IGE, IR_UGE},  [TOKEN_AMPERSAND] = {IR_AND, IR_AND, IR_AND},
        [TOKEN_LOGICAL_AND] = {IR_AND, IR_AND, IR_AND}, [TOKEN_BAR] = {IR_OR, IR_OR, IR_OR},
        [TOKEN_LOGICAL_OR] = {IR_OR, IR_OR, IR_OR},     [TOKEN_CARET] = {IR_XOR, IR_XOR, IR_XOR},
        [TOKEN_SHIFT_LEFT] = {IR_SHL, IR_SHL, IR_SHL},  [TOKEN_SHIFT_RIGHT] = {IR_ISHR, IR_ISHR, IR_USHR},
    };
    const ir_op chosen = OPS[op][MIN(type, SCRIM_SCALAR_UINT)];
    if (type == SCRIM_SCALAR_FLOAT && op == TOKEN_PERCENT)
        return float_remainder(ir, x, y);
    if (type == SCRIM_SCALAR_INT && (op == TOKEN_SLASH || op == TOKEN_PERCENT))
        return divide_signed(ir, chosen, x, y);
    return op == TOKEN_GREATER || op == TOKEN_LESS_EQUAL ? ir_op2(ir, chosen, y, x) : ir_op2(ir, chosen, x, y);
}
