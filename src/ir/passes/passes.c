#include "ir/passes/passes.h"

ir_code ir_rebuild(const ir_code *code, arena *memory, ir_visitor *visit, void *user) {
    ir_code rebuilt = {0};
    ir_copier copier = ir_copier_create(ir_builder_create(&rebuilt, memory, true), code, visit, user);
    ir_copy_range(&copier, 0, (uint32_t)code->instructions.count);
    return rebuilt;
}

bool ir_simplify(ir_code *code, arena *memory) {
    *code = ir_rebuild(code, memory, ir_copy_instruction, NULL);
    return true;
}

bool ir_contains(const ir_code *code, uint32_t begin, uint32_t end, ir_op op) {
    for (uint32_t i = begin; i < end; i++)
        if (code->instructions.items[i].op == op)
            return true;
    return false;
}

const uint32_t *ir_count_uses(const ir_code *code, arena *memory) {
    uint32_t *uses = ARENA_ARRAY(memory, uint32_t, code->instructions.count);
    for (uint32_t i = 0; i < code->instructions.count; i++)
        for (uint32_t k = 0; k < IR_OP_INFO[code->instructions.items[i].op].operand_count; k++)
            if (ir_operands(code, i)[k] != IR_NONE)
                uses[ir_operands(code, i)[k]]++;
    return uses;
}

bool ir_is_uniform(ir_uniformity *uniformity, ir_value value) {
    const ir_code *code = uniformity->code;
    for (ir_value next = (ir_value)uniformity->known.count; next <= value; next++) {
        const ir_op op = code->instructions.items[next].op;
        bool uniform = op == IR_CONSTANT || op == IR_UNIFORM || ir_is_arithmetic(op);
        for (uint32_t i = 0; uniform && i < IR_OP_INFO[op].operand_count; i++)
            uniform = uniformity->known.items[ir_operands(code, next)[i]];
        ARENA_PUSH(uniformity->memory, uniformity->known, uniform);
    }
    return uniformity->known.items[value];
}
