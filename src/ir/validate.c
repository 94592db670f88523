/* Checks everything that the passes and the back ends take for granted. */
#include "ir/ir.h"

typedef struct open_construct {
    uint32_t opener, first_visible;
    bool has_else;
} open_construct;

typedef struct validator {
    const ir_code *code;
    arena *memory;
    bool *visible; /* a value in scope, or a construct that is open */
    ARRAY(ir_value) in_scope;
    ARRAY(open_construct) open;
} validator;

static const char *check_operands(const validator *v, uint32_t index) {
    const ir_instruction *instruction = &v->code->instructions.items[index];
    const uint32_t count = IR_OP_INFO[instruction->op].operand_count;
    if (count && (size_t)instruction->first_operand + count > v->code->operands.count)
        return "its operands are missing";
    for (uint32_t i = 0; i < count; i++) {
        const ir_value operand = ir_operands(v->code, index)[i];
        if (operand == IR_NONE && ir_is_resource_op(instruction->op))
            continue;
        if (operand >= index || !v->visible[operand])
            return "an operand is not in scope";
        const ir_op source = v->code->instructions.items[operand].op;
        if (IR_OP_INFO[source].result_type == IR_TYPE_N)
            return "an operand is not a value";
        if (ir_is_resource_op(source) != (instruction->op == IR_EXTRACT))
            return "EXTRACT, and nothing else, must read a resource operation";
    }
    return NULL;
}

static const char *check_immediates(const validator *v, uint32_t index) {
    const ir_code *code = v->code;
    const ir_op op = code->instructions.items[index].op;
    const uint32_t a = code->instructions.items[index].a, b = code->instructions.items[index].b;
    if (ir_is_resource_op(op))
        return a < SCRIM_MAX_RESOURCES && b < SCRIM_MAX_SAMPLERS ? NULL : "no such slot";
    switch (op) {
    case IR_SYSTEM: return a < IR_SV_COUNT ? NULL : "no such system value";
    case IR_EXTRACT: return a < 4 ? NULL : "no such component";
    case IR_LOAD:
    case IR_STORE: return a < code->variable_count ? NULL : "no such variable";
    case IR_LOAD_ELEMENT:
    case IR_STORE_ELEMENT:
        if (a >= code->arrays.count)
            return "no such array";
        return op == IR_STORE_ELEMENT && code->arrays.items[a].table ? "the array is a table" : NULL;
    case IR_BREAK: {
        const ir_op target = a < index && v->visible[a] ? code->instructions.items[a].op : IR_END;
        return target == IR_BLOCK || target == IR_LOOP ? NULL : "it names no open BLOCK or LOOP";
    }
    default: return NULL;
    }
}

static const char *close_branch(validator *v, ir_op op) {
    if (!v->open.count)
        return "no construct is open";
    open_construct *construct = &v->open.items[v->open.count - 1];
    if (op == IR_ELSE && (construct->has_else || v->code->instructions.items[construct->opener].op != IR_IF))
        return "it follows no IF";
    while (v->in_scope.count > construct->first_visible)
        v->visible[v->in_scope.items[--v->in_scope.count]] = false;
    construct->has_else = true;
    if (op == IR_END) {
        v->visible[construct->opener] = false;
        v->open.count--;
    }
    return NULL;
}

static const char *check_instruction(validator *v, uint32_t index) {
    const ir_op op = v->code->instructions.items[index].op;
    if (op == IR_ELSE || op == IR_END)
        return close_branch(v, op);
    const char *fault = check_operands(v, index);
    if (fault || (fault = check_immediates(v, index)))
        return fault;
    v->visible[index] = true;
    if (ir_opens_construct(op))
        ARENA_PUSH(v->memory, v->open, (open_construct){index, (uint32_t)v->in_scope.count});
    else
        ARENA_PUSH(v->memory, v->in_scope, index);
    return NULL;
}

const char *ir_validate(const ir_code *code, arena *memory) {
    validator v = {.code = code, .memory = memory, .visible = ARENA_ARRAY(memory, bool, code->instructions.count)};
    for (uint32_t i = 0; i < code->instructions.count; i++) {
        const ir_op op = code->instructions.items[i].op;
        if ((uint32_t)op >= IR_OP_COUNT)
            return arena_print(memory, "%%%u: no such operation", i);
        const char *fault = check_instruction(&v, i);
        if (fault)
            return arena_print(memory, "%%%u %s: %s", i, IR_OP_INFO[op].name, fault);
    }
    return v.open.count ? arena_print(memory, "%%%u has no END", v.open.items[v.open.count - 1].opener) : NULL;
}
