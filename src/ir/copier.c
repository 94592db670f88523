#include "ir/copier.h"

ir_copier ir_copier_create(ir_builder *builder, const ir_code *from, ir_visitor *visit, void *user) {
    ir_code *code = builder->code;
    const ir_copier copier = {.from = from,
                              .structure = ir_find_structure(from, builder->memory),
                              .builder = builder,
                              .values = ARENA_ARRAY(builder->memory, ir_value, from->instructions.count),
                              .first_variable = code->variable_count,
                              .first_array = (uint32_t)code->arrays.count,
                              .visit = visit,
                              .user = user};
    code->precise |= from->precise;
    code->settled |= from->settled;
    code->opportune = from->opportune;
    ir_builder_reserve(builder, from);
    for (uint32_t i = 0; i < from->variable_count; i++)
        ir_add_variable(builder);
    for (size_t i = 0; i < from->arrays.count; i++)
        ir_add_array(builder, from->arrays.items[i].length, from->arrays.items[i].table);
    return copier;
}

static uint32_t translate_immediate(const ir_copier *copier, const ir_instruction *instruction) {
    switch (instruction->op) {
    case IR_LOAD:
    case IR_STORE: return instruction->a + copier->first_variable;
    case IR_LOAD_ELEMENT:
    case IR_STORE_ELEMENT: return instruction->a + copier->first_array;
    case IR_BREAK: return copier->values[instruction->a];
    default: return instruction->a;
    }
}

/* Here, unlike in the front end, the loop's stores are known in advance, so other variables keep their values. */
static ir_value open_loop(ir_copier *copier, uint32_t index) {
    for (uint32_t i = index; i < copier->structure.closer[index]; i++)
        if (ir_source(copier, i)->op == IR_STORE)
            ir_variable_forget(copier->builder, translate_immediate(copier, ir_source(copier, i)));
    const ir_value loop = ir_op0(copier->builder, IR_LOOP, ir_source(copier, index)->a);
    ir_variables_trust_loop(copier->builder);
    return loop;
}

uint32_t ir_copy_instruction(ir_copier *copier, uint32_t index) {
    ir_builder *builder = copier->builder;
    ir_instruction instruction = *ir_source(copier, index);
    const uint32_t *closer = copier->structure.closer;
    /* An IF whose condition is constant becomes IR_NONE, and only one of its branches is copied. */
    if ((instruction.op == IR_ELSE || instruction.op == IR_END) &&
        copier->values[copier->structure.parent[index]] == IR_NONE)
        return (instruction.op == IR_ELSE ? closer[index] : index) + 1;

    ir_value operands[IR_TEXTURE_OPERAND_COUNT], *result = &copier->values[index];
    operands[0] = IR_NONE;
    for (uint32_t i = 0; i < IR_OP_INFO[instruction.op].operand_count; i++) {
        const ir_value operand = ir_operands(copier->from, index)[i];
        operands[i] = operand == IR_NONE ? IR_NONE : copier->values[operand];
    }
    instruction.a = translate_immediate(copier, &instruction);
    if (copier->rewrite && copier->rewrite(copier->user, builder, &instruction, operands, result))
        return index + 1;

    uint32_t condition;
    if (instruction.op == IR_IF && builder->simplify && ir_is_constant(builder->code, operands[0], &condition)) {
        *result = IR_NONE;
        return (condition ? index : closer[index]) + 1;
    }
    if (instruction.op == IR_LOOP && builder->simplify && !copier->rewrite)
        *result = open_loop(copier, index);
    else
        *result = ir_emit(builder, instruction.op, operands, instruction.a, instruction.b);
    return index + 1;
}

void ir_copy_range(ir_copier *copier, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end;) {
        const ir_op op = ir_source(copier, i)->op;
        if (copier->builder->reachable || op == IR_ELSE || op == IR_END)
            i = copier->visit(copier, i);
        else
            i = (ir_opens_construct(op) ? ir_end_of(copier->from, &copier->structure, i) : i) + 1;
    }
}

void ir_append(ir_builder *builder, const ir_code *from, ir_rewriter *rewrite, void *user) {
    ir_copier copier = ir_copier_create(builder, from, ir_copy_instruction, user);
    copier.rewrite = rewrite;
    ir_copy_range(&copier, 0, (uint32_t)from->instructions.count);
}
