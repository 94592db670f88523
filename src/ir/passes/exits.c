/* Turns the early exits from a BLOCK, which `return` and `continue` leave behind, into IFs, so that the BLOCK dissolves
 * and the IFs can be flattened. Where falling off the current branch would leave the BLOCK anyway:
 *
 *     BREAK if c; rest                    becomes    IF not c; rest; END
 *     IF c; ...; BREAK; END; rest         becomes    IF c; ...; ELSE; rest; END */
#include "ir/passes/passes.h"

enum { MOST_EXITS = 16 }; /* each one nests the rest deeper */

typedef struct plan {
    uint32_t exit_count; /* of a BLOCK */
    uint32_t falls_out;  /* of an opener: the outermost construct left by falling off its current branch */
    uint32_t added_ends; /* before an ELSE or an END */
    bool converted;      /* a BREAK that goes, or an IF whose END moves */
} plan;

static bool can_convert(const ir_code *code, const plan *plans, uint32_t index, uint32_t parent) {
    const ir_instruction *instruction = &code->instructions.items[index];
    return instruction->op == IR_BREAK && parent != IR_NONE && instruction->a >= plans[parent].falls_out &&
           instruction->a <= parent && plans[instruction->a].exit_count <= MOST_EXITS;
}

static bool is_unconditional(const ir_code *code, uint32_t index) {
    return ir_has_bits(code, ir_operands(code, index)[0], IR_TRUE);
}

static void plan_construct(const ir_code *code, const ir_structure *structure, plan *plans, uint32_t index) {
    const ir_op op = code->instructions.items[index].op;
    const uint32_t parent = structure->parent[index], last = structure->closer[index] - 1;
    plans[index].falls_out = op == IR_LOOP ? IR_NONE : index;
    if (op == IR_LOOP || parent == IR_NONE)
        return;
    const bool ends_parent = ir_end_of(code, structure, index) + 1 == ir_closer_around(structure, index);
    if (op == IR_IF && !ends_parent && can_convert(code, plans, last, parent) && is_unconditional(code, last)) {
        plans[index].converted = true;
        plans[ir_closer_around(structure, index)].added_ends++;
    }
    if (ends_parent || plans[index].converted)
        plans[index].falls_out = MIN(index, plans[parent].falls_out);
}

static bool make_plans(const ir_code *code, const ir_structure *structure, plan *plans) {
    for (uint32_t i = 0; i < code->instructions.count; i++)
        if (code->instructions.items[i].op == IR_BREAK)
            plans[code->instructions.items[i].a].exit_count++;
    bool any = false;
    for (uint32_t i = 0; i < code->instructions.count; i++) {
        const ir_op op = code->instructions.items[i].op;
        const uint32_t parent = structure->parent[i];
        if (ir_opens_construct(op)) {
            plan_construct(code, structure, plans, i);
        } else if (op == IR_ELSE && plans[parent].converted) {
            plans[parent].falls_out = parent;
        } else if (can_convert(code, plans, i, parent)) {
            any = plans[i].converted = true;
            plans[ir_closer_around(structure, i)].added_ends++;
        }
    }
    return any;
}

static uint32_t follow_plan(ir_copier *copier, uint32_t index) {
    const plan *plans = copier->user;
    ir_builder *builder = copier->builder;
    for (uint32_t i = 0; i < plans[index].added_ends; i++)
        ir_op0(builder, IR_END, 0);
    const ir_op op = ir_source(copier, index)->op;
    const uint32_t parent = copier->structure.parent[index];
    if (op == IR_BREAK && plans[index].converted)
        ir_op1(builder, IR_IF, ir_op1(builder, IR_NOT, ir_copied_operand(copier, index, 0)));
    else if (op != IR_END || !plans[parent].converted)
        ir_copy_instruction(copier, index);
    else if (copier->structure.closer[parent] == index)
        ir_op0(builder, IR_ELSE, 0);
    return index + 1;
}

bool ir_structure_exits(ir_code *code, arena *memory) {
    const uint32_t count = (uint32_t)code->instructions.count;
    if (!ir_contains(code, 0, count, IR_BLOCK))
        return false;
    const ir_structure structure = ir_find_structure(code, memory);
    plan *plans = ARENA_ARRAY(memory, plan, count);
    if (!make_plans(code, &structure, plans))
        return false;
    /* Not simplified on the way, which could drop an IF whose END is already planned. */
    ir_code converted = {0};
    ir_copier copier = ir_copier_create(ir_builder_create(&converted, memory, false), code, follow_plan, plans);
    ir_copy_range(&copier, 0, count);
    *code = converted;
    return ir_simplify(code, memory);
}
