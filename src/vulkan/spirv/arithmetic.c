/* The IR's arithmetic. Most of it is one SPIR-V instruction; the rest defines what SPIR-V leaves undefined. */
#include "vulkan/spirv/function.h"

/* An operation is either `core`, or `glsl` of the extended set. `logical` is its form for booleans. */
static const struct {
    SpvOp core, logical;
    enum GLSLstd450 glsl;
} DIRECT[IR_OP_COUNT] = {
    [IR_FADD] = {SpvOpFAdd},
    [IR_FSUB] = {SpvOpFSub},
    [IR_FMUL] = {SpvOpFMul},
    [IR_FDIV] = {SpvOpFDiv},
    [IR_FMAD] = {.glsl = GLSLstd450Fma},
    [IR_FMIN] = {.glsl = GLSLstd450NMin},
    [IR_FMAX] = {.glsl = GLSLstd450NMax},
    [IR_FNEG] = {SpvOpFNegate},
    [IR_FABS] = {.glsl = GLSLstd450FAbs},
    [IR_FLOOR] = {.glsl = GLSLstd450Floor},
    [IR_CEIL] = {.glsl = GLSLstd450Ceil},
    [IR_TRUNC] = {.glsl = GLSLstd450Trunc},
    [IR_ROUND] = {.glsl = GLSLstd450RoundEven},
    [IR_FRAC] = {.glsl = GLSLstd450Fract},
    [IR_SQRT] = {.glsl = GLSLstd450Sqrt},
    [IR_RSQRT] = {.glsl = GLSLstd450InverseSqrt},
    [IR_EXP2] = {.glsl = GLSLstd450Exp2},
    [IR_LOG2] = {.glsl = GLSLstd450Log2},
    [IR_SIN] = {.glsl = GLSLstd450Sin},
    [IR_COS] = {.glsl = GLSLstd450Cos},
    [IR_FEQ] = {SpvOpFOrdEqual},
    [IR_FNE] = {SpvOpFUnordNotEqual},
    [IR_FLT] = {SpvOpFOrdLessThan},
    [IR_FGE] = {SpvOpFOrdGreaterThanEqual},
    [IR_IADD] = {SpvOpIAdd},
    [IR_ISUB] = {SpvOpISub},
    [IR_IMUL] = {SpvOpIMul},
    [IR_UDIV] = {SpvOpUDiv},
    [IR_UREM] = {SpvOpUMod},
    [IR_IMIN] = {.glsl = GLSLstd450SMin},
    [IR_IMAX] = {.glsl = GLSLstd450SMax},
    [IR_UMIN] = {.glsl = GLSLstd450UMin},
    [IR_UMAX] = {.glsl = GLSLstd450UMax},
    [IR_IEQ] = {SpvOpIEqual},
    [IR_INE] = {SpvOpINotEqual},
    [IR_ILT] = {SpvOpSLessThan},
    [IR_IGE] = {SpvOpSGreaterThanEqual},
    [IR_ULT] = {SpvOpULessThan},
    [IR_UGE] = {SpvOpUGreaterThanEqual},
    [IR_AND] = {SpvOpBitwiseAnd, SpvOpLogicalAnd},
    [IR_OR] = {SpvOpBitwiseOr, SpvOpLogicalOr},
    [IR_XOR] = {SpvOpBitwiseXor, SpvOpLogicalNotEqual},
    [IR_NOT] = {SpvOpNot, SpvOpLogicalNot},
    [IR_SHL] = {SpvOpShiftLeftLogical},
    [IR_ISHR] = {SpvOpShiftRightArithmetic},
    [IR_USHR] = {SpvOpShiftRightLogical},
    [IR_COUNT_BITS] = {SpvOpBitCount},
    [IR_REVERSE_BITS] = {SpvOpBitReverse},
    [IR_HIGHEST_BIT] = {.glsl = GLSLstd450FindUMsb},
    [IR_I_TO_F] = {SpvOpConvertSToF},
    [IR_U_TO_F] = {SpvOpConvertUToF},
};

static spirv_id type_for(const spirv_module *module, ir_type type) {
    return type == IR_TYPE_F ? module->float_type : type == IR_TYPE_B ? module->bool_type : module->uint_type;
}

static spirv_id float_to_integer(spirv_module *module, spirv_id x, bool is_signed) {
    const spirv_id least = spirv_float(module, is_signed ? -0x1p31f : 0);
    const spirv_id bounded = spirv_glsl(module, GLSLstd450NMax, module->float_type, WORDS(x, least));
    spirv_id result =
        spirv_op(module, is_signed ? SpvOpConvertFToS : SpvOpConvertFToU, module->uint_type, WORDS(bounded));
    const spirv_id too_large =
        spirv_test(module, SpvOpFOrdGreaterThanEqual, x, spirv_float(module, is_signed ? 0x1p31f : 0x1p32f));
    result = spirv_choose(module, too_large, spirv_uint(module, is_signed ? INT32_MAX : UINT32_MAX), result);
    if (!is_signed)
        return result;
    return spirv_choose(module, spirv_op(module, SpvOpIsNan, module->bool_type, WORDS(x)), spirv_uint(module, 0),
                        result);
}

/* PackHalf2x16 may round either way, and Direct3D rounds toward zero. */
static spirv_id float_to_half(spirv_module *module, spirv_id x) {
    enum { INFINITE = 0x7f800000, LEAST_NORMAL_HALF = 113 << 23, REBIAS = 112 << 10 };
    const spirv_id uint = module->uint_type, bits = spirv_op(module, SpvOpBitcast, uint, WORDS(x));
    const spirv_id size = spirv_uint_op(module, SpvOpBitwiseAnd, bits, spirv_uint(module, INT32_MAX));
    const spirv_id shifted = spirv_uint_op(module, SpvOpShiftRightLogical, size, spirv_uint(module, 13));
    const spirv_id normal = spirv_glsl(module, GLSLstd450UMin, uint,
                                       WORDS(spirv_plus(module, shifted, -REBIAS), spirv_uint(module, 0x7bff)));
    const spirv_id steps =
        spirv_float_op(module, SpvOpFMul, spirv_op(module, SpvOpBitcast, module->float_type, WORDS(size)),
                       spirv_float(module, 0x1p24f));
    spirv_id half =
        spirv_choose(module, spirv_test(module, SpvOpULessThan, size, spirv_uint(module, LEAST_NORMAL_HALF)),
                     spirv_op(module, SpvOpConvertFToU, uint, WORDS(steps)), normal);
    half = spirv_choose(module, spirv_test(module, SpvOpIEqual, size, spirv_uint(module, INFINITE)),
                        spirv_uint(module, 0x7c00), half);
    half = spirv_choose(module, spirv_test(module, SpvOpUGreaterThan, size, spirv_uint(module, INFINITE)),
                        spirv_uint(module, 0x7e00), half);
    const spirv_id sign = spirv_uint_op(module, SpvOpBitwiseXor, bits, size);
    return spirv_uint_op(module, SpvOpBitwiseOr, half,
                         spirv_uint_op(module, SpvOpShiftRightLogical, sign, spirv_uint(module, 16)));
}

static spirv_id compute(spirv_module *module, ir_op op, spirv_id type, spirv_words operands) {
    const spirv_id x = operands.items[0], y = operands.items[1];
    switch (op) {
    case IR_FSAT:
        return spirv_glsl(module, GLSLstd450NClamp, type, WORDS(x, spirv_float(module, 0), spirv_float(module, 1)));
    case IR_UDIV:
    case IR_UREM: {
        const spirv_id by_zero = spirv_test(module, SpvOpIEqual, y, spirv_uint(module, 0));
        const spirv_id divisor = spirv_choose(module, by_zero, spirv_uint(module, 1), y);
        return spirv_choose(module, by_zero, spirv_uint(module, UINT32_MAX),
                            spirv_uint_op(module, DIRECT[op].core, x, divisor));
    }
    case IR_SHL:
    case IR_ISHR:
    case IR_USHR:
        return spirv_uint_op(module, DIRECT[op].core, x,
                             spirv_uint_op(module, SpvOpBitwiseAnd, y, spirv_uint(module, 31)));
    case IR_F_TO_I:
    case IR_F_TO_U: return float_to_integer(module, x, op == IR_F_TO_I);
    case IR_F_TO_HALF: return float_to_half(module, x);
    case IR_HALF_TO_F: {
        const spirv_id pair =
            spirv_glsl(module, GLSLstd450UnpackHalf2x16, spirv_vector_type(module, type, 2), operands);
        return spirv_op(module, SpvOpCompositeExtract, type, WORDS(pair, 0));
    }
    default:
        return DIRECT[op].core ? spirv_op(module, DIRECT[op].core, type, operands)
                               : spirv_glsl(module, DIRECT[op].glsl, type, operands);
    }
}

/* Whether operands `first` to `end` were all made as `type`, or are constants that can be. */
static bool operands_are(const spirv_function *function, ir_value value, uint32_t first, uint32_t end, spirv_id type) {
    const ir_code *code = &function->shader->code;
    bool any = false;
    for (uint32_t i = first; i < end; i++) {
        const ir_value operand = ir_operands(code, value)[i];
        uint32_t bits;
        if (!ir_is_constant(code, operand, &bits)) {
            any = true;
            if (function->values[operand].type != type)
                return false;
        } else if (type == function->module->bool_type && bits != 0 && bits != UINT32_MAX) {
            return false;
        }
    }
    return any;
}

static spirv_value translate_select(spirv_function *function, ir_value value) {
    spirv_module *module = function->module;
    const spirv_id type = operands_are(function, value, 1, 3, module->float_type)  ? module->float_type
                          : operands_are(function, value, 1, 3, module->bool_type) ? module->bool_type
                                                                                   : module->uint_type;
    const spirv_id condition = spirv_operand(function, value, 0, module->bool_type);
    const spirv_id if_true = spirv_operand(function, value, 1, type),
                   if_false = spirv_operand(function, value, 2, type);
    return (spirv_value){spirv_op(module, SpvOpSelect, type, WORDS(condition, if_true, if_false)), type};
}

spirv_value spirv_translate_arithmetic(spirv_function *function, ir_value value) {
    spirv_module *module = function->module;
    const ir_op op = function->shader->code.instructions.items[value].op;
    const ir_op_info *info = &IR_OP_INFO[op];
    if (op == IR_SELECT)
        return translate_select(function, value);

    const bool logical = DIRECT[op].logical && operands_are(function, value, 0, info->operand_count, module->bool_type);
    const spirv_id operand_type = logical ? module->bool_type : type_for(module, info->operand_type);
    spirv_id ids[3] = {0};
    for (uint32_t i = 0; i < info->operand_count; i++)
        ids[i] = spirv_operand(function, value, i, operand_type);
    const spirv_words operands = {ids, info->operand_count};
    if (logical)
        return (spirv_value){spirv_op(module, DIRECT[op].logical, operand_type, operands), operand_type};

    const spirv_id type = type_for(module, info->result_type), result = compute(module, op, type, operands);
    if (function->shader->code.precise && op <= IR_FMAD)
        spirv_decorate(module, result, WORDS(SpvDecorationNoContraction));
    return (spirv_value){result, type};
}
