/* The builder's parts, for src/ir alone: builder.c numbers values and tracks constructs, variables.c follows what each
 * variable holds, and algebra.c knows the identities. */
#ifndef SCRIM_IR_BUILDER_STATE_H
#define SCRIM_IR_BUILDER_STATE_H

#include "ir/builder.h"

/* What a variable holds, and since which instruction. */
typedef struct ir_fact {
    ir_value value; /* IR_NONE when unknown */
    uint32_t since;
} ir_fact;

typedef struct ir_change {
    uint32_t variable;
    ir_fact fact;
    bool stored; /* rather than learned from a load */
} ir_change;

typedef struct ir_variable_state {
    ir_fact fact;
    uint32_t visit;
} ir_variable_state;

typedef struct ir_variables {
    ARRAY(ir_variable_state) states;
    ARRAY(ir_change) undo;     /* the facts that open constructs have replaced */
    ARRAY(ir_change) outcomes; /* what finished branches left, until their construct ends */
    uint32_t horizon;          /* older facts may be undone by a later part of an open loop */
    uint32_t visit;
} ir_variables;

typedef struct ir_value_state {
    ir_value next; /* in its bucket */
    uint32_t hash;
    bool visible;
    uint8_t exits; /* of a BLOCK or LOOP: the BREAKs that name it, counted up to 2 */
} ir_value_state;

typedef struct ir_scope {
    ir_value opener;
    uint32_t first_numbered, first_undo, first_outcome, outer_horizon;
    bool has_else, then_falls_through, else_reachable;
} ir_scope;

struct ir_builder {
    ir_code *code;
    arena *memory;
    bool simplify, reachable;
    ARRAY(ir_value_state) values;
    ARRAY(ir_value) numbered; /* the visible values, oldest first */
    ir_value *buckets;
    uint32_t bucket_count;
    ARRAY(ir_scope) scopes;
    ir_variables variables;
};

/* Appends an instruction as it is. */
ir_value ir_builder_push(ir_builder *builder, ir_op op, const ir_value *operands, uint32_t a, uint32_t b);

/* Indices must stay as they are, so an instruction is erased by making it the constant 0. */
static inline void ir_erase(ir_code *code, ir_value value) {
    code->instructions.items[value] = (ir_instruction){.op = IR_CONSTANT};
}

/* Makes room for code about as large as `like`. */
void ir_builder_reserve(ir_builder *builder, const ir_code *like);

/* Whether the builder computes this operation when its operands are constant. */
static inline bool ir_folds(const ir_code *code, ir_op op) {
    return ir_is_arithmetic(op) && !(code->settled && IR_OP_INFO[op].flags & IR_APPROXIMATE);
}

/* A simpler value equal to the arithmetic operation, or IR_NONE. A constant operand that commutes comes second. */
ir_value ir_apply_identities(ir_builder *builder, ir_op op, const ir_value *operands);

ir_value ir_variable_load(ir_builder *builder, uint32_t variable);
void ir_variable_store(ir_builder *builder, uint32_t variable, ir_value value);
void ir_variable_forget(ir_builder *builder, uint32_t variable);

/* Call just after emitting a LOOP, once every variable that it will store to has been forgotten. */
void ir_variables_trust_loop(ir_builder *builder);

/* Sets aside what the branch stored, and returns to the facts from before it. */
void ir_variables_end_branch(ir_builder *builder, const ir_scope *scope);

typedef enum ir_branch_fate { IR_BRANCH_LEAVES, IR_BRANCH_ALONE, IR_BRANCH_JOINS } ir_branch_fate;

/* Applies outcomes `first` to `end` of a branch that breaks out, is the one way on, or is one of several. */
void ir_variables_merge(ir_builder *builder, size_t first, size_t end, ir_branch_fate fate);

#endif
