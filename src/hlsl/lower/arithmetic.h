/* HLSL's operators and conversions on single components, in terms of the IR's operations. */
#ifndef SCRIM_HLSL_LOWER_ARITHMETIC_H
#define SCRIM_HLSL_LOWER_ARITHMETIC_H

#include "hlsl/source/token.h"
#include "ir/builder.h"

uint32_t hlsl_convert_word(uint32_t word, scrim_scalar_type from, scrim_scalar_type to);
ir_value hlsl_convert(ir_builder *ir, ir_value x, scrim_scalar_type from, scrim_scalar_type to);

ir_value hlsl_unary(ir_builder *ir, hlsl_token_kind op, scrim_scalar_type type, ir_value x);
ir_value hlsl_binary(ir_builder *ir, hlsl_token_kind op, scrim_scalar_type type, ir_value x, ir_value y);

static inline ir_value hlsl_select(ir_builder *ir, ir_value condition, ir_value if_true, ir_value if_false) {
    return ir_op3(ir, IR_SELECT, condition, if_true, if_false);
}

static inline ir_value hlsl_equals(ir_builder *ir, ir_value x, uint32_t constant) {
    return ir_op2(ir, IR_IEQ, x, ir_uint(ir, constant));
}

#endif
