#include "ir/interpret.h"

#include "ir/structure.h"

typedef struct machine {
    const ir_code *code;
    ir_invocation *invocation;
    ir_structure structure;
    uint32_t (*values)[4];
    uint32_t *variables, **arrays;
    uint32_t iterations;
} machine;

static uint32_t read_word(const uint32_t *words, size_t count, uint32_t index) {
    return index < count ? words[index] : 0;
}

static uint32_t compute(const machine *m, const ir_instruction *instruction, const uint32_t *operands) {
    const ir_invocation *run = m->invocation;
    const uint32_t a = instruction->a, b = instruction->b;
    switch (instruction->op) {
    case IR_CONSTANT: return a;
    case IR_INPUT: return run->inputs[b][a];
    case IR_INPUT_AT:
    case IR_INPUT_CENTROID: return run->inputs[0][a];
    case IR_SYSTEM: return run->system[a];
    case IR_UNIFORM: return read_word(run->buffers[a].words, run->buffers[a].count, operands[0] + b);
    case IR_LOAD: return m->variables[a];
    case IR_LOAD_ELEMENT: {
        const ir_array *array = &m->code->arrays.items[a];
        return read_word(array->table ? array->table : m->arrays[a], array->length, operands[0] + b);
    }
    default: return ir_is_arithmetic(instruction->op) ? ir_evaluate(instruction->op, operands) : 0;
    }
}

/* Returns the instruction after which to go on. */
static uint32_t perform(machine *m, uint32_t index, const uint32_t *operands) {
    ir_invocation *run = m->invocation;
    const uint32_t a = m->code->instructions.items[index].a, b = m->code->instructions.items[index].b;
    switch (m->code->instructions.items[index].op) {
    case IR_STORE: m->variables[a] = operands[0]; break;
    case IR_STORE_ELEMENT:
        if (operands[0] + b < m->code->arrays.items[a].length)
            m->arrays[a][operands[0] + b] = operands[1];
        break;
    case IR_OUTPUT: run->outputs[a] = operands[0]; break;
    case IR_DISCARD: run->discarded |= operands[0] != 0; break;
    case IR_EMIT:
        run->emit_count++;
        if (run->emit)
            run->emit(run->user, a, run->outputs);
        break;
    case IR_CUT:
        if (run->cut)
            run->cut(run->user, a);
        break;
    case IR_IF: return operands[0] ? index : m->structure.closer[index];
    case IR_ELSE: return m->structure.closer[index];
    case IR_BREAK: return operands[0] ? m->structure.closer[a] : index;
    case IR_END:
        if (m->code->instructions.items[m->structure.parent[index]].op != IR_LOOP)
            break;
        m->iterations++;
        return m->structure.parent[index];
    default: break;
    }
    return index;
}

static uint32_t step(machine *m, uint32_t index) {
    const ir_instruction *instruction = &m->code->instructions.items[index];
    uint32_t operands[IR_TEXTURE_OPERAND_COUNT] = {0};
    for (uint32_t i = 0; i < IR_OP_INFO[instruction->op].operand_count; i++) {
        const ir_value operand = ir_operands(m->code, index)[i];
        if (operand != IR_NONE)
            operands[i] = m->values[operand][instruction->op == IR_EXTRACT ? instruction->a : 0];
    }
    if (IR_OP_INFO[instruction->op].flags & IR_HAS_EFFECT)
        return perform(m, index, operands) + 1;
    if (!ir_is_resource_op(instruction->op))
        m->values[index][0] = instruction->op == IR_EXTRACT ? operands[0] : compute(m, instruction, operands);
    else if (m->invocation->resource)
        m->invocation->resource(m->invocation->user, instruction, operands, m->values[index]);
    return index + 1;
}

bool ir_interpret(const ir_code *code, ir_invocation *invocation) {
    arena memory = {0};
    machine m = {.code = code,
                 .invocation = invocation,
                 .structure = ir_find_structure(code, &memory),
                 .values = arena_alloc(&memory, code->instructions.count, sizeof *m.values),
                 .variables = ARENA_ARRAY(&memory, uint32_t, code->variable_count),
                 .arrays = ARENA_ARRAY(&memory, uint32_t *, code->arrays.count)};
    for (size_t i = 0; i < code->arrays.count; i++)
        m.arrays[i] = ARENA_ARRAY(&memory, uint32_t, code->arrays.items[i].length);
    memset(invocation->outputs, 0, sizeof invocation->outputs);
    invocation->emit_count = 0;
    invocation->discarded = false;
    for (uint32_t i = 0; i < code->instructions.count && m.iterations <= SCRIM_MAX_LOOP_ITERATIONS;)
        i = step(&m, i);
    arena_free(&memory);
    return m.iterations <= SCRIM_MAX_LOOP_ITERATIONS;
}
