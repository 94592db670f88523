/* Identities that make an operation cheaper. None changes how a finite float rounds. As in fxc, and unless the code is
 * precise, they may ignore NaNs, infinities, denormals and the sign of zero. Each rule returns IR_NONE when it does not
 * apply, and looks a bounded distance into its operands. */
#include "ir/builder_state.h"
#include "ir/term.h"

#define ONE 0x3f800000u
#define MINUS_ONE 0xbf800000u

enum { SEARCH_DEPTH = 4 };

static bool is_bits(ir_term term, uint32_t bits) { return term.op == IR_CONSTANT && term.bits == bits; }
static bool is_float_zero(ir_term term) { return is_bits(term, 0) || is_bits(term, IR_SIGN_BIT); }
static bool is_power_of_two(ir_term term) { return term.op == IR_CONSTANT && __builtin_popcount(term.bits) == 1; }
static bool negates_freely(ir_term term) { return term.op == IR_CONSTANT || term.op == IR_FNEG; }

static bool is_boolean(const ir_code *code, ir_value value, int depth) {
    const ir_term term = ir_term_of(code, value);
    switch (term.op) {
    case IR_CONSTANT: return term.bits == 0 || term.bits == IR_TRUE;
    case IR_NOT: return depth && is_boolean(code, term.x, depth - 1);
    case IR_AND:
    case IR_OR:
    case IR_XOR: return depth && is_boolean(code, term.x, depth - 1) && is_boolean(code, term.y, depth - 1);
    default: return IR_OP_INFO[term.op].result_type == IR_TYPE_B;
    }
}

/* Also never NaN, given finite inputs, since max(x, 0) is how shaders get rid of one. */
static bool is_non_negative(const ir_code *code, ir_value value, int depth) {
    const ir_term term = ir_term_of(code, value);
    switch (term.op) {
    case IR_CONSTANT: return term.bits < 0x7f800000;
    case IR_FSAT:
    case IR_U_TO_F: return true;
    case IR_FMAX: return depth && is_non_negative(code, term.y, depth - 1);
    case IR_FADD:
    case IR_FMUL:
    case IR_FMIN: return depth && is_non_negative(code, term.x, depth - 1) && is_non_negative(code, term.y, depth - 1);
    default: return false;
    }
}

static bool is_choice_of_constants(const ir_code *code, ir_term term) {
    uint32_t bits;
    return term.op == IR_SELECT && ir_is_constant(code, term.y, &bits) && ir_is_constant(code, term.z, &bits);
}

static ir_value negate(ir_builder *builder, ir_value value) { return ir_op1(builder, IR_FNEG, value); }

/* ---- Floats ---- */

static ir_value simplify_sum(ir_builder *builder, ir_term x, ir_term y) {
    if (is_float_zero(y))
        return x.value;
    if (y.op == IR_FNEG)
        return ir_op2(builder, IR_FSUB, x.value, y.x);
    return x.op == IR_FNEG ? ir_op2(builder, IR_FSUB, y.value, x.x) : IR_NONE;
}

static ir_value simplify_difference(ir_builder *builder, ir_term x, ir_term y) {
    if (negates_freely(y))
        return ir_op2(builder, IR_FADD, x.value, negate(builder, y.value));
    if (x.value == y.value)
        return ir_uint(builder, 0);
    return IR_NONE;
}

static bool is_zero_or_one(const ir_code *code, ir_term term) {
    return term.op == IR_SELECT && ((ir_has_bits(code, term.y, ONE) && ir_has_bits(code, term.z, 0)) ||
                                    (ir_has_bits(code, term.y, 0) && ir_has_bits(code, term.z, ONE)));
}

static ir_value multiply_choice(ir_builder *builder, ir_term choice, ir_value factor) {
    const ir_value if_true = ir_op2(builder, IR_FMUL, factor, choice.y);
    return ir_op3(builder, IR_SELECT, choice.x, if_true, ir_op2(builder, IR_FMUL, factor, choice.z));
}

static ir_value simplify_product(ir_builder *builder, ir_term x, ir_term y) {
    if (is_float_zero(y))
        return ir_uint(builder, 0);
    if (is_bits(y, ONE))
        return x.value;
    if (is_bits(y, MINUS_ONE))
        return negate(builder, x.value);
    if (x.op == IR_FNEG && negates_freely(y))
        return ir_op2(builder, IR_FMUL, x.x, negate(builder, y.value));
    if (x.op == IR_FABS && x.value == y.value)
        return ir_op2(builder, IR_FMUL, x.x, x.x);
    if (is_zero_or_one(builder->code, y))
        return multiply_choice(builder, y, x.value);
    return is_zero_or_one(builder->code, x) ? multiply_choice(builder, x, y.value) : IR_NONE;
}

static ir_value simplify_quotient(ir_builder *builder, ir_term x, ir_term y) {
    const uint32_t exponent = y.bits >> 23 & 0xff;
    if (y.op != IR_CONSTANT || y.bits & 0x7fffff || exponent == 0 || exponent > 253)
        return IR_NONE;
    return ir_op2(builder, IR_FMUL, x.value, ir_op2(builder, IR_FDIV, ir_uint(builder, ONE), y.value));
}

static ir_value simplify_multiply_add(ir_builder *builder, ir_term x, ir_term y, ir_term z) {
    if (is_float_zero(x) || is_float_zero(y))
        return z.value;
    if (is_float_zero(z))
        return ir_op2(builder, IR_FMUL, x.value, y.value);
    if (is_bits(x, ONE) || is_bits(y, ONE) || is_bits(y, MINUS_ONE))
        return ir_op2(builder, IR_FADD, ir_op2(builder, IR_FMUL, x.value, y.value), z.value);
    if (x.op == IR_FNEG && negates_freely(y))
        return ir_op3(builder, IR_FMAD, x.x, negate(builder, y.value), z.value);
    return IR_NONE;
}

static ir_value simplify_bound(ir_builder *builder, ir_op op, ir_term x, ir_term y) {
    const ir_code *code = builder->code;
    if (x.value == y.value || (x.op == op && x.y == y.value))
        return x.value;
    if (op == IR_FMIN && is_bits(y, ONE) && is_non_negative(code, x.value, SEARCH_DEPTH))
        return ir_op1(builder, IR_FSAT, x.value);
    if (op == IR_FMAX && is_bits(y, 0) && is_non_negative(code, x.value, SEARCH_DEPTH))
        return x.value;
    if (op == IR_FMAX && is_bits(y, 0) && x.op == IR_FMIN && ir_has_bits(code, x.y, ONE))
        return ir_op1(builder, IR_FSAT, x.x);
    return IR_NONE;
}

static ir_value simplify_float_unary(ir_builder *builder, ir_op op, ir_term x) {
    const ir_code *code = builder->code;
    switch (op) {
    case IR_FNEG: return x.op == IR_FNEG ? x.x : IR_NONE;
    case IR_FABS:
        if (x.op == IR_FNEG)
            return ir_op1(builder, op, x.x);
        return x.op == IR_FABS || is_non_negative(code, x.value, SEARCH_DEPTH) ? x.value : IR_NONE;
    case IR_FSAT:
        if (x.op == IR_FMAX && ir_has_bits(code, x.y, 0))
            return ir_op1(builder, op, x.x);
        return x.op == IR_FSAT ? x.value : IR_NONE;
    case IR_FLOOR:
    case IR_CEIL:
    case IR_TRUNC:
    case IR_ROUND: return ir_rounds(x.op) || x.op == IR_I_TO_F || x.op == IR_U_TO_F ? x.value : IR_NONE;
    case IR_F_TO_I:
    case IR_F_TO_U: return x.op == IR_TRUNC ? ir_op1(builder, op, x.x) : IR_NONE;
    default: return IR_NONE;
    }
}

static ir_value simplify_float(ir_builder *builder, ir_op op, const ir_term *terms) {
    switch (op) {
    case IR_FADD: return simplify_sum(builder, terms[0], terms[1]);
    case IR_FSUB: return simplify_difference(builder, terms[0], terms[1]);
    case IR_FMUL: return simplify_product(builder, terms[0], terms[1]);
    case IR_FDIV: return simplify_quotient(builder, terms[0], terms[1]);
    case IR_FMAD: return simplify_multiply_add(builder, terms[0], terms[1], terms[2]);
    case IR_FMIN:
    case IR_FMAX: return simplify_bound(builder, op, terms[0], terms[1]);
    default: return simplify_float_unary(builder, op, terms[0]);
    }
}

/* ---- Integers and booleans ---- */

static ir_value simplify_not(ir_builder *builder, ir_term x) {
    static const ir_op OPPOSITES[][2] = {{IR_FEQ, IR_FNE}, {IR_IEQ, IR_INE}, {IR_ILT, IR_IGE}, {IR_ULT, IR_UGE}};
    for (size_t i = 0; i < COUNT_OF(OPPOSITES); i++)
        if (x.op == OPPOSITES[i][0] || x.op == OPPOSITES[i][1])
            return ir_op2(builder, OPPOSITES[i][x.op == OPPOSITES[i][0]], x.x, x.y);
    return x.op == IR_NOT ? x.x : IR_NONE;
}

static ir_value simplify_with_itself(ir_builder *builder, ir_op op, ir_value x) {
    switch (op) {
    case IR_AND:
    case IR_OR:
    case IR_IMIN:
    case IR_IMAX:
    case IR_UMIN:
    case IR_UMAX: return x;
    case IR_ISUB:
    case IR_XOR:
    case IR_INE:
    case IR_ILT:
    case IR_ULT: return ir_uint(builder, 0);
    case IR_IEQ:
    case IR_IGE:
    case IR_UGE: return ir_bool(builder, true);
    default: return IR_NONE;
    }
}

static ir_value simplify_with_zero(ir_builder *builder, ir_op op, ir_term x, ir_value zero) {
    switch (op) {
    case IR_IADD:
    case IR_OR:
    case IR_XOR:
    case IR_SHL:
    case IR_ISHR:
    case IR_USHR:
    case IR_UMAX: return x.value;
    case IR_IMUL:
    case IR_AND:
    case IR_UMIN:
    case IR_ULT: return zero;
    case IR_INE: return is_boolean(builder->code, x.value, SEARCH_DEPTH) ? x.value : IR_NONE;
    case IR_IEQ: return is_boolean(builder->code, x.value, SEARCH_DEPTH) ? ir_op1(builder, IR_NOT, x.value) : IR_NONE;
    default: return IR_NONE;
    }
}

static ir_value simplify_with_constant(ir_builder *builder, ir_op op, ir_term x, ir_term y) {
    uint32_t inner;
    const bool associates = op == IR_IADD || op == IR_IMUL || op == IR_AND || op == IR_OR || op == IR_XOR;
    if (op == IR_ISUB)
        return ir_op2(builder, IR_IADD, x.value, ir_uint(builder, 0 - y.bits));
    if (y.bits == 0)
        return simplify_with_zero(builder, op, x, y.value);
    if (associates && x.op == op && ir_is_constant(builder->code, x.y, &inner))
        return ir_op2(builder, op, x.x, ir_op2(builder, op, x.y, y.value));
    if (is_power_of_two(y) && (op == IR_IMUL || op == IR_UDIV))
        return ir_op2(builder, op == IR_IMUL ? IR_SHL : IR_USHR, x.value, ir_op1(builder, IR_HIGHEST_BIT, y.value));
    if (is_power_of_two(y) && op == IR_UREM)
        return ir_op2(builder, IR_AND, x.value, ir_uint(builder, y.bits - 1));
    if (y.bits == IR_TRUE && (op == IR_AND || op == IR_OR || op == IR_XOR))
        return op == IR_AND ? x.value : op == IR_OR ? y.value : ir_op1(builder, IR_NOT, x.value);
    if (op == IR_AND && is_boolean(builder->code, x.value, SEARCH_DEPTH))
        return ir_op3(builder, IR_SELECT, x.value, y.value, ir_uint(builder, 0));
    return IR_NONE;
}

static ir_value simplify_select(ir_builder *builder, ir_term condition, ir_term x, ir_term y) {
    if (condition.op == IR_CONSTANT || x.value == y.value)
        return condition.bits ? x.value : y.value;
    if (condition.op == IR_NOT)
        return ir_op3(builder, IR_SELECT, condition.x, y.value, x.value);
    if (x.op == IR_SELECT && x.x == condition.value)
        return ir_op3(builder, IR_SELECT, condition.value, x.y, y.value);
    if (y.op == IR_SELECT && y.x == condition.value)
        return ir_op3(builder, IR_SELECT, condition.value, x.value, y.z);
    if (is_bits(x, IR_TRUE) && is_bits(y, 0))
        return condition.value;
    if (is_bits(x, 0) && is_bits(y, IR_TRUE))
        return ir_op1(builder, IR_NOT, condition.value);
    if (is_bits(y, 0) && is_boolean(builder->code, x.value, SEARCH_DEPTH))
        return ir_op2(builder, IR_AND, condition.value, x.value);
    if (is_bits(x, IR_TRUE) && is_boolean(builder->code, y.value, SEARCH_DEPTH))
        return ir_op2(builder, IR_OR, condition.value, y.value);
    return IR_NONE;
}

/* op(c ? 1 : 2, 3) is c ? op(1, 3) : op(2, 3), which undoes most conversions of booleans. */
static ir_value fold_into_choice(ir_builder *builder, ir_op op, const ir_term *terms) {
    const uint32_t count = IR_OP_INFO[op].operand_count;
    uint32_t choice = count;
    for (uint32_t i = 0; i < count; i++) {
        if (terms[i].op == IR_CONSTANT)
            continue;
        if (choice != count || !is_choice_of_constants(builder->code, terms[i]))
            return IR_NONE;
        choice = i;
    }
    if (choice == count || !ir_folds(builder->code, op))
        return IR_NONE;
    ir_value operands[3] = {terms[0].value, terms[1].value, terms[2].value};
    operands[choice] = terms[choice].y;
    const ir_value if_true = ir_emit(builder, op, operands, 0, 0);
    operands[choice] = terms[choice].z;
    return ir_op3(builder, IR_SELECT, terms[choice].x, if_true, ir_emit(builder, op, operands, 0, 0));
}

ir_value ir_apply_identities(ir_builder *builder, ir_op op, const ir_value *operands) {
    const ir_op_info *info = &IR_OP_INFO[op];
    ir_term terms[3] = {0};
    for (uint32_t i = 0; i < info->operand_count; i++)
        terms[i] = ir_term_of(builder->code, operands[i]);
    const ir_value folded = fold_into_choice(builder, op, terms);
    if (folded != IR_NONE)
        return folded;
    if (op == IR_SELECT)
        return simplify_select(builder, terms[0], terms[1], terms[2]);
    if (info->operand_type == IR_TYPE_F)
        return builder->code->precise ? IR_NONE : simplify_float(builder, op, terms);
    if (info->operand_count == 1)
        return op == IR_NOT ? simplify_not(builder, terms[0]) : IR_NONE;
    if (operands[0] == operands[1])
        return simplify_with_itself(builder, op, operands[0]);
    return terms[1].op == IR_CONSTANT ? simplify_with_constant(builder, op, terms[0], terms[1]) : IR_NONE;
}
