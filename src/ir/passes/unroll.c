/* Unrolls a loop whose count of trips is constant, so that its counter folds away and what it indexes becomes constant.
 * The count comes from running the loop's own level on constants alone, with whatever nested constructs store taken as
 * unknown, until a BREAK is sure to leave. Innermost loops go first; one that holds loops waits until none of them can
 * be unrolled, since their counts may depend on its counter. */
#include "ir/passes/passes.h"

/* In instructions. */
enum {
    ASKED_BUDGET = 16384, /* [unroll] */
    USUAL_BUDGET = 4096,
    BRANCHY_BUDGET = 768, /* with inner loops or other exits, the masks remain, so there is less to gain */
    LARGEST_RESULT = 32768,
    SEARCH_BUDGET = 1 << 18, /* for all the trial runs of a pass */
};

typedef struct trial_value {
    uint32_t bits, trial; /* `trial`: of a variable, the run that last gave it a value */
    bool known;
} trial_value;

typedef struct unroller {
    trial_value *values, *variables;
    uint32_t trial;
    size_t size, searched;
    bool outer_loops, unrolling, changed;
} unroller;

typedef struct trip_count {
    uint32_t whole; /* trips that reach the END */
    uint32_t exit;  /* the BREAK that ends the next one */
} trip_count;

static trial_value built_value(const ir_copier *copier, ir_value value) {
    trial_value result = {0};
    result.known = ir_is_constant(copier->builder->code, value, &result.bits);
    return result;
}

static trial_value operand_value(const ir_copier *copier, uint32_t loop, uint32_t index, uint32_t operand) {
    const unroller *u = copier->user;
    const ir_value value = ir_operands(copier->from, index)[operand];
    return value > loop ? u->values[value] : built_value(copier, copier->values[value]);
}

static trial_value evaluate(const ir_copier *copier, uint32_t loop, uint32_t index) {
    const unroller *u = copier->user;
    const ir_instruction *instruction = ir_source(copier, index);
    if (instruction->op == IR_CONSTANT)
        return (trial_value){.bits = instruction->a, .known = true};
    if (instruction->op == IR_LOAD && u->variables[instruction->a].trial == u->trial)
        return u->variables[instruction->a];
    if (instruction->op == IR_LOAD)
        return built_value(copier, ir_variable_load(copier->builder, instruction->a));
    if (!ir_folds(copier->from, instruction->op))
        return (trial_value){0};
    uint32_t operands[3] = {0};
    for (uint32_t i = 0; i < IR_OP_INFO[instruction->op].operand_count; i++) {
        const trial_value operand = operand_value(copier, loop, index, i);
        if (!operand.known)
            return operand;
        operands[i] = operand.bits;
    }
    return (trial_value){.bits = ir_evaluate(instruction->op, operands), .known = true};
}

static bool count_trips(const ir_copier *copier, uint32_t loop, trip_count *trips) {
    unroller *u = copier->user;
    const uint32_t end = copier->structure.closer[loop];
    const bool asked = ir_source(copier, loop)->a == IR_LOOP_UNROLL;
    uint32_t budget = asked ? ASKED_BUDGET : u->outer_loops ? BRANCHY_BUDGET : USUAL_BUDGET;
    u->trial++;
    for (trips->whole = 0; trips->whole * (end - loop) <= budget && u->searched < SEARCH_BUDGET; trips->whole++) {
        bool has_test = false;
        for (uint32_t i = loop + 1; i < end; i++, u->searched++) {
            const ir_instruction *instruction = ir_source(copier, i);
            const bool own_level = copier->structure.parent[i] == loop;
            if (instruction->op != IR_STORE && instruction->op != IR_BREAK) {
                u->values[i] = own_level ? evaluate(copier, loop, i) : (trial_value){0};
                continue;
            }
            const trial_value operand = own_level ? operand_value(copier, loop, i, 0) : (trial_value){0};
            if (instruction->op == IR_STORE) {
                u->variables[instruction->a] = (trial_value){operand.bits, u->trial, operand.known};
            } else if (operand.known && operand.bits) {
                trips->exit = i;
                return true;
            } else if (operand.known) {
                has_test = true;
            } else if (instruction->a <= loop && !asked) {
                budget = BRANCHY_BUDGET;
            }
        }
        if (!has_test)
            break;
    }
    return false;
}

static bool is_candidate(const ir_copier *copier, uint32_t index) {
    const unroller *u = copier->user;
    const ir_instruction *instruction = ir_source(copier, index);
    return instruction->op == IR_LOOP && instruction->a != IR_LOOP_KEEP && !u->unrolling &&
           ir_contains(copier->from, index + 1, copier->structure.closer[index], IR_LOOP) == u->outer_loops;
}

static uint32_t visit(ir_copier *copier, uint32_t index) {
    unroller *u = copier->user;
    trip_count trips;
    if (!is_candidate(copier, index) || !count_trips(copier, index, &trips))
        return ir_copy_instruction(copier, index);
    const uint32_t end = copier->structure.closer[index];
    const size_t growth = (size_t)trips.whole * (end - index);
    if (trips.whole && u->size + growth > LARGEST_RESULT)
        return ir_copy_instruction(copier, index);

    u->size += growth;
    u->unrolling = u->changed = true;
    copier->values[index] = ir_op0(copier->builder, IR_BLOCK, 0);
    for (uint32_t i = 0; i < trips.whole; i++)
        ir_copy_range(copier, index + 1, end);
    ir_copy_range(copier, index + 1, trips.exit + 1);
    ir_op0(copier->builder, IR_END, 0);
    u->unrolling = false;
    return end + 1;
}

static bool unroll(ir_code *code, arena *memory, bool outer_loops) {
    unroller u = {.values = ARENA_ARRAY(memory, trial_value, code->instructions.count),
                  .variables = ARENA_ARRAY(memory, trial_value, code->variable_count),
                  .size = code->instructions.count,
                  .outer_loops = outer_loops};
    const ir_code unrolled = ir_rebuild(code, memory, visit, &u);
    if (u.changed)
        *code = unrolled;
    return u.changed;
}

bool ir_unroll_loops(ir_code *code, arena *memory) {
    size_t loops = 0;
    for (size_t i = 0; i < code->instructions.count; i++)
        loops += code->instructions.items[i].op == IR_LOOP;
    return (loops > 0 && unroll(code, memory, false)) || (loops > 1 && unroll(code, memory, true));
}
