/* Copies code through a builder, leaving out what cannot run. A pass is a visitor that takes over some instructions. */
#ifndef SCRIM_IR_COPIER_H
#define SCRIM_IR_COPIER_H

#include "ir/builder_state.h"
#include "ir/structure.h"

typedef struct ir_copier ir_copier;

/* Copies the instruction at `index`, and perhaps more, in its own way, and returns the index of the next. */
typedef uint32_t ir_visitor(ir_copier *copier, uint32_t index);

struct ir_copier {
    const ir_code *from;
    ir_structure structure;
    ir_builder *builder;
    ir_value *values; /* what each instruction of `from` has become */
    uint32_t first_variable, first_array;
    ir_visitor *visit;
    ir_rewriter *rewrite;
    void *user;
};

/* Gives the builder the variables and arrays of `from`. `visit` must store to no others inside a loop. */
ir_copier ir_copier_create(ir_builder *builder, const ir_code *from, ir_visitor *visit, void *user);

/* The visitor that changes nothing. */
uint32_t ir_copy_instruction(ir_copier *copier, uint32_t index);

void ir_copy_range(ir_copier *copier, uint32_t begin, uint32_t end);

static inline const ir_instruction *ir_source(const ir_copier *copier, uint32_t index) {
    return &copier->from->instructions.items[index];
}

static inline ir_value ir_copied_operand(const ir_copier *copier, uint32_t index, uint32_t operand) {
    return copier->values[ir_operands(copier->from, index)[operand]];
}

#endif
