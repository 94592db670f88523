/* Appends instructions to code, simplifying as it goes: it folds constants, reuses equal values that are in scope, and
 * answers a load with the value last stored where it can. So a caller can ask ir_is_constant() of what it has just
 * built, and a pass is a copy of old code through a new builder. */
#ifndef SCRIM_IR_BUILDER_H
#define SCRIM_IR_BUILDER_H

#include "ir/ir.h"

typedef struct ir_builder ir_builder;

/* `code` starts zeroed. `memory` has `on_failure` set. Without `simplify`, only constants are folded. */
ir_builder *ir_builder_create(ir_code *code, arena *memory, bool simplify);

/* Any instruction; `operands` holds as many as the operation takes. For BLOCK and LOOP, the result is what BREAK
 * names. A BLOCK that nothing leaves early dissolves at its END, so what it stored is still known afterwards. */
ir_value ir_emit(ir_builder *builder, ir_op op, const ir_value *operands, uint32_t a, uint32_t b);

uint32_t ir_add_variable(ir_builder *builder);
uint32_t ir_add_array(ir_builder *builder, uint32_t length, const uint32_t *table); /* copies the table, if any */

/* Copies `from` through the builder, with variables and arrays of its own, and without the branches that cannot run.
 * `rewrite`, if given, sees each instruction first, with its operands already translated; it either emits a
 * replacement, sets `result` and returns true, or returns false to have it copied. */
typedef bool ir_rewriter(void *user, ir_builder *builder, const ir_instruction *instruction, const ir_value *operands,
                         ir_value *result);
void ir_append(ir_builder *builder, const ir_code *from, ir_rewriter *rewrite, void *user);

static inline ir_value ir_op0(ir_builder *builder, ir_op op, uint32_t a) { return ir_emit(builder, op, NULL, a, 0); }
static inline ir_value ir_op1(ir_builder *builder, ir_op op, ir_value x) { return ir_emit(builder, op, &x, 0, 0); }
static inline ir_value ir_op2(ir_builder *builder, ir_op op, ir_value x, ir_value y) {
    return ir_emit(builder, op, (ir_value[]){x, y}, 0, 0);
}
static inline ir_value ir_op3(ir_builder *builder, ir_op op, ir_value x, ir_value y, ir_value z) {
    return ir_emit(builder, op, (ir_value[]){x, y, z}, 0, 0);
}
static inline ir_value ir_uint(ir_builder *builder, uint32_t bits) { return ir_op0(builder, IR_CONSTANT, bits); }
static inline ir_value ir_float(ir_builder *builder, float value) { return ir_uint(builder, float_bits(value)); }
static inline ir_value ir_bool(ir_builder *builder, bool value) { return ir_uint(builder, value ? UINT32_MAX : 0); }

#endif
