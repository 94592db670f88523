#include "hlsl/formula.h"

struct hlsl_expression {
    ir_code code;
    const hlsl_module *module;
    const uint32_t *parameters;
    uint32_t count, mask, bias;
    uint32_t *values; /* room for the result of each instruction */
};

static bool can_evaluate(const ir_code *code, const ir_instruction *instruction) {
    const ir_op op = instruction->op;
    return ir_is_arithmetic(op) || op == IR_CONSTANT || op == IR_UNIFORM || op == IR_OUTPUT ||
           (op == IR_LOAD_ELEMENT && code->arrays.items[instruction->a].table);
}

const hlsl_expression *hlsl_keep_formula(hlsl_module *module, const ir_code *code, const ast_expr *expr,
                                         const uint32_t *parameters, uint32_t mask, uint32_t bias) {
    arena *memory = &module->context.memory;
    for (size_t i = 0; i < code->instructions.count; i++)
        if (!can_evaluate(code, &code->instructions.items[i]))
            hlsl_fail(&module->context, SCRIM_ERROR_UNSUPPORTED, expr->at,
                      "a state's value cannot need loops, branches or textures");
    const hlsl_expression expression = {ir_copy(code, memory),
                                        module,
                                        parameters,
                                        hlsl_components(expr->type),
                                        mask,
                                        bias,
                                        ARENA_ARRAY(memory, uint32_t, code->instructions.count)};
    return arena_copy(memory, &expression, sizeof expression);
}

static uint32_t read_uniform(const ast_variable *variable, const void *const *buffers, uint32_t word) {
    uint32_t value = 0;
    if (word < variable->type->size[LAYOUT_PACKED])
        memcpy(&value, (const char *)buffers[variable->buffer->index] + (variable->offset + word) * sizeof value,
               sizeof value);
    return value;
}

void hlsl_expression_evaluate(const hlsl_expression *expression, const void *const *buffers, uint32_t *result) {
    const ir_code *code = &expression->code;
    uint32_t *values = expression->values;
    memset(result, 0, expression->count * sizeof *result);
    for (ir_value i = 0; i < code->instructions.count; i++) {
        const ir_instruction *instruction = &code->instructions.items[i];
        uint32_t x[3] = {0};
        for (uint32_t j = 0; j < MIN(IR_OP_INFO[instruction->op].operand_count, COUNT_OF(x)); j++)
            x[j] = values[ir_operands(code, i)[j]];
        const uint32_t word = x[0] + instruction->b;
        switch (instruction->op) {
        case IR_CONSTANT: values[i] = instruction->a; break;
        case IR_UNIFORM:
            values[i] = read_uniform(expression->module->uniforms.items[instruction->a], buffers, word);
            break;
        case IR_OUTPUT: result[instruction->a] = (x[0] & expression->mask) - expression->bias; break;
        case IR_LOAD_ELEMENT: {
            const ir_array *array = &code->arrays.items[instruction->a];
            values[i] = word < array->length ? array->table[word] : 0;
            break;
        }
        default: values[i] = ir_evaluate(instruction->op, x);
        }
    }
}

bool hlsl_expression_reads(const hlsl_expression *expression, uint32_t parameter) {
    for (size_t i = 0; i < expression->code.instructions.count; i++) {
        const ir_instruction *instruction = &expression->code.instructions.items[i];
        if (instruction->op == IR_UNIFORM && expression->parameters[instruction->a] == parameter)
            return true;
    }
    return false;
}
