/* Where each construct of some code begins and ends. */
#ifndef SCRIM_IR_STRUCTURE_H
#define SCRIM_IR_STRUCTURE_H

#include "ir/ir.h"

/* Each is indexed by instruction. */
typedef struct ir_structure {
    uint32_t *parent; /* the IF, BLOCK or LOOP around it (for ELSE and END, their own), or IR_NONE */
    uint32_t *closer; /* of an opener or an ELSE: the ELSE or END that closes its branch */
} ir_structure;

ir_structure ir_find_structure(const ir_code *code, arena *memory);

static inline uint32_t ir_end_of(const ir_code *code, const ir_structure *structure, uint32_t opener) {
    const uint32_t closer = structure->closer[opener];
    return code->instructions.items[closer].op == IR_ELSE ? structure->closer[closer] : closer;
}

/* The ELSE or END that closes the branch in which an instruction stands, or IR_NONE outside every construct. */
static inline uint32_t ir_closer_around(const ir_structure *structure, uint32_t index) {
    if (structure->parent[index] == IR_NONE)
        return IR_NONE;
    const uint32_t closer = structure->closer[structure->parent[index]];
    return closer > index ? closer : structure->closer[closer];
}

#endif
