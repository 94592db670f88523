/* Replaces a cheap IF by both of its branches and a SELECT for each variable that they store to. That saves the masks,
 * and lets values flow on without loads. Both branches really store, the first being undone before the second, so the
 * builder's forwarding does the bookkeeping. A BREAK with nothing after it moves behind the selects. */
#include "ir/passes/passes.h"

enum {
    LONGEST_IF = 160,
    /* In multiplies. A branch that all lanes take alike costs almost nothing, so little is worth doing to lose it. */
    DIVERGENT_BUDGET = 14,
    UNIFORM_BUDGET = 3,
    SLOW_OPERATION = 6,
    TOO_COSTLY = 1000,
};

typedef struct deferred_break {
    ir_value condition, target;
} deferred_break;

typedef struct flattener {
    bool *chosen; /* by instruction */
    deferred_break breaks[LONGEST_IF];
    uint32_t break_count;
} flattener;

typedef struct stored_variable {
    uint32_t variable;
    ir_value before, if_true;
} stored_variable;

static int cost_of(ir_op op) {
    switch (op) {
    case IR_LOAD:
    case IR_STORE:
    case IR_INPUT:
    case IR_SYSTEM:
    case IR_IF:
    case IR_ELSE:
    case IR_END: return 0;
    case IR_DISCARD: return 1;
    case IR_FDIV:
    case IR_SQRT:
    case IR_UDIV:
    case IR_UREM:
    case IR_UNIFORM:
    case IR_LOAD_ELEMENT: return SLOW_OPERATION;
    default:
        if (IR_OP_INFO[op].flags & IR_APPROXIMATE)
            return SLOW_OPERATION;
        return ir_is_arithmetic(op) || ir_is_derivative(op) ? 1 : TOO_COSTLY;
    }
}

static bool is_last_within(const ir_code *code, const ir_structure *structure, uint32_t index, uint32_t root) {
    for (; ir_closes_branch(code->instructions.items[index + 1].op); index = ir_end_of(code, structure, index)) {
        index = structure->parent[index + 1];
        if (index == root)
            return true;
    }
    return false;
}

static bool is_cheap(const ir_code *code, const ir_structure *structure, ir_uniformity *uniformity, uint32_t root) {
    const uint32_t end = ir_end_of(code, structure, root);
    int budget = ir_is_uniform(uniformity, ir_operands(code, root)[0]) ? UNIFORM_BUDGET : DIVERGENT_BUDGET;
    if (end - root > LONGEST_IF)
        return false;
    for (uint32_t i = root + 1; i < end && budget >= 0; i++) {
        const ir_op op = code->instructions.items[i].op;
        if (op == IR_BREAK)
            budget -= is_last_within(code, structure, i, root) ? 0 : TOO_COSTLY;
        else if (!ir_is_uniform(uniformity, i))
            budget -= cost_of(op);
    }
    return budget >= 0;
}

static uint32_t flatten_if(ir_copier *copier, uint32_t index, ir_value predicate);

static void flatten_branch(ir_copier *copier, uint32_t opener, ir_value predicate) {
    flattener *f = copier->user;
    ir_builder *builder = copier->builder;
    for (uint32_t i = opener + 1; i < copier->structure.closer[opener];) {
        const ir_instruction *instruction = ir_source(copier, i);
        if (instruction->op == IR_IF) {
            i = flatten_if(copier, i, predicate);
        } else if (instruction->op == IR_DISCARD || instruction->op == IR_BREAK) {
            const ir_value condition = ir_op2(builder, IR_AND, predicate, ir_copied_operand(copier, i++, 0));
            if (instruction->op == IR_DISCARD)
                ir_op1(builder, IR_DISCARD, condition);
            else
                f->breaks[f->break_count++] = (deferred_break){condition, copier->values[instruction->a]};
        } else {
            i = ir_copy_instruction(copier, i);
        }
    }
}

static size_t find_stored(ir_copier *copier, uint32_t begin, uint32_t end, stored_variable *stored) {
    size_t count = 0;
    for (uint32_t i = begin; i < end; i++) {
        const ir_instruction *instruction = ir_source(copier, i);
        if (instruction->op != IR_STORE)
            continue;
        size_t k = 0;
        while (k < count && stored[k].variable != instruction->a)
            k++;
        if (k == count)
            stored[count++] = (stored_variable){instruction->a, ir_variable_load(copier->builder, instruction->a)};
    }
    return count;
}

static uint32_t flatten_if(ir_copier *copier, uint32_t index, ir_value predicate) {
    ir_builder *builder = copier->builder;
    const uint32_t middle = copier->structure.closer[index], end = ir_end_of(copier->from, &copier->structure, index);
    const ir_value condition = ir_copied_operand(copier, index, 0);
    stored_variable *stored = ARENA_ARRAY(builder->memory, stored_variable, end - index);
    const size_t count = find_stored(copier, index, end, stored);

    flatten_branch(copier, index, ir_op2(builder, IR_AND, predicate, condition));
    for (size_t i = 0; i < count; i++) {
        stored[i].if_true = ir_variable_load(builder, stored[i].variable);
        ir_variable_store(builder, stored[i].variable, stored[i].before);
    }
    if (middle != end)
        flatten_branch(copier, middle, ir_op2(builder, IR_AND, predicate, ir_op1(builder, IR_NOT, condition)));
    for (size_t i = 0; i < count; i++) {
        const ir_value if_false = ir_variable_load(builder, stored[i].variable);
        const ir_value chosen = ir_op3(builder, IR_SELECT, condition, stored[i].if_true, if_false);
        ir_variable_store(builder, stored[i].variable, chosen);
    }
    return end + 1;
}

static uint32_t visit(ir_copier *copier, uint32_t index) {
    flattener *f = copier->user;
    if (!f->chosen[index])
        return ir_copy_instruction(copier, index);
    f->break_count = 0;
    const uint32_t next = flatten_if(copier, index, ir_bool(copier->builder, true));
    for (uint32_t i = 0; i < f->break_count; i++)
        ir_emit(copier->builder, IR_BREAK, &f->breaks[i].condition, f->breaks[i].target, 0);
    return next;
}

bool ir_flatten_ifs(ir_code *code, arena *memory) {
    const uint32_t count = (uint32_t)code->instructions.count;
    if (!ir_contains(code, 0, count, IR_IF))
        return false;
    const ir_structure structure = ir_find_structure(code, memory);
    ir_uniformity uniformity = {code, memory};
    flattener f = {.chosen = ARENA_ARRAY(memory, bool, count)};
    bool any = false;
    for (uint32_t i = 0; i < count; i++) {
        if (code->instructions.items[i].op == IR_IF && is_cheap(code, &structure, &uniformity, i)) {
            any = f.chosen[i] = true;
            i = ir_end_of(code, &structure, i);
        }
    }
    if (any)
        *code = ir_rebuild(code, memory, visit, &f);
    return any;
}
