/* A value seen as the root of an expression, for matching patterns. It is a copy, so it survives further building. */
#ifndef SCRIM_IR_TERM_H
#define SCRIM_IR_TERM_H

#include "ir/ir.h"

#define IR_TRUE UINT32_MAX
#define IR_SIGN_BIT 0x80000000u

typedef struct ir_term {
    ir_value value;
    ir_op op;
    uint32_t bits;    /* of a constant */
    ir_value x, y, z; /* the operands of arithmetic */
} ir_term;

static inline ir_term ir_term_of(const ir_code *code, ir_value value) {
    const ir_instruction *instruction = &code->instructions.items[value];
    ir_term term = {value, instruction->op, instruction->a, IR_NONE, IR_NONE, IR_NONE};
    if (ir_is_arithmetic(term.op)) {
        const ir_value *operands = ir_operands(code, value);
        const uint32_t count = IR_OP_INFO[term.op].operand_count;
        term.x = operands[0];
        term.y = count > 1 ? operands[1] : IR_NONE;
        term.z = count > 2 ? operands[2] : IR_NONE;
    }
    return term;
}

static inline bool ir_rounds(ir_op op) { return op == IR_FLOOR || op == IR_CEIL || op == IR_TRUNC || op == IR_ROUND; }

static inline bool ir_has_bits(const ir_code *code, ir_value value, uint32_t wanted) {
    uint32_t bits;
    return ir_is_constant(code, value, &bits) && bits == wanted;
}

#endif
