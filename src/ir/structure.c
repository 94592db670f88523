#include "ir/structure.h"

ir_structure ir_find_structure(const ir_code *code, arena *memory) {
    const size_t count = code->instructions.count;
    const ir_structure structure = {ARENA_ARRAY(memory, uint32_t, count), ARENA_ARRAY(memory, uint32_t, count)};
    uint32_t open = IR_NONE;
    for (uint32_t i = 0; i < count; i++) {
        const ir_op op = code->instructions.items[i].op;
        structure.parent[i] = open;
        if (ir_opens_construct(op)) {
            open = i;
        } else if (op == IR_ELSE) {
            structure.closer[open] = i;
        } else if (op == IR_END) {
            structure.closer[structure.closer[open] ? structure.closer[open] : open] = i;
            open = structure.parent[open];
        }
    }
    return structure;
}
