/* An output keeps its value, so a geometry shader need not write again what its last vertex had. */
#include "ir/passes/passes.h"

typedef struct written {
    ir_value value;
    uint32_t run; /* of straight-line code, counted from 1 */
} written;

bool ir_remove_repeated_outputs(ir_code *code, arena *memory) {
    size_t slots = 0;
    for (size_t i = 0; i < code->instructions.count; i++)
        if (code->instructions.items[i].op == IR_OUTPUT)
            slots = MAX(slots, code->instructions.items[i].a + (size_t)1);
    written *last = ARENA_ARRAY(memory, written, slots);
    bool changed = false;
    for (uint32_t i = 0, run = 1; i < code->instructions.count; i++) {
        const ir_instruction instruction = code->instructions.items[i];
        run += ir_is_control(instruction.op);
        if (instruction.op != IR_OUTPUT)
            continue;
        const written now = {ir_operands(code, i)[0], run};
        if (last[instruction.a].value == now.value && last[instruction.a].run == run) {
            ir_erase(code, i);
            changed = true;
        }
        last[instruction.a] = now;
    }
    return changed;
}
