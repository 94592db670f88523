/* Computes before a loop what is the same on every trip. Each such instruction is simply copied early; when the copy
 * reaches it again, value numbering finds the first. What stands under an IF may never be needed, so it stays. */
#include "ir/passes/passes.h"

/* Each entry names the latest loop of which the fact is true, plus one. */
typedef struct hoister {
    uint32_t *stored_in;    /* by variable */
    uint32_t *invariant_in; /* by instruction */
} hoister;

static bool is_invariant(const ir_copier *copier, uint32_t loop, uint32_t index) {
    const hoister *h = copier->user;
    const ir_instruction *instruction = ir_source(copier, index);
    if (instruction->op == IR_LOAD)
        return h->stored_in[instruction->a] != loop + 1;
    if (IR_OP_INFO[instruction->op].flags & IR_HAS_EFFECT ||
        (instruction->op == IR_LOAD_ELEMENT && !copier->from->arrays.items[instruction->a].table))
        return false;
    for (uint32_t i = 0; i < IR_OP_INFO[instruction->op].operand_count; i++) {
        const ir_value operand = ir_operands(copier->from, index)[i];
        if (operand != IR_NONE && operand > loop && h->invariant_in[operand] != loop + 1)
            return false;
    }
    return true;
}

static void hoist_from(ir_copier *copier, uint32_t loop) {
    hoister *h = copier->user;
    const uint32_t end = copier->structure.closer[loop];
    for (uint32_t i = loop + 1; i < end; i++)
        if (ir_source(copier, i)->op == IR_STORE)
            h->stored_in[ir_source(copier, i)->a] = loop + 1;
    for (uint32_t i = loop + 1; i < end; i++) {
        if (ir_source(copier, i)->op == IR_IF) {
            i = ir_end_of(copier->from, &copier->structure, i);
        } else if (is_invariant(copier, loop, i)) {
            h->invariant_in[i] = loop + 1;
            ir_copy_instruction(copier, i);
        }
    }
}

static uint32_t visit(ir_copier *copier, uint32_t index) {
    if (ir_source(copier, index)->op == IR_LOOP)
        hoist_from(copier, index);
    return ir_copy_instruction(copier, index);
}

bool ir_hoist_invariants(ir_code *code, arena *memory) {
    if (!ir_contains(code, 0, (uint32_t)code->instructions.count, IR_LOOP))
        return false;
    hoister h = {ARENA_ARRAY(memory, uint32_t, code->variable_count),
                 ARENA_ARRAY(memory, uint32_t, code->instructions.count)};
    *code = ir_rebuild(code, memory, visit, &h);
    return true;
}
