/* Decides when each varying value is computed, and until when it is kept.
 *
 * The IR works through vectors a component at a time, which would send every value through memory. So a value with one
 * user is put off until that user needs it, and the code becomes a list of expression trees. */
#include "cpu/shader/analysis.h"

enum {
    /* How far a value may move. Putting it off keeps its operands alive, and deepens the compiler's recursion. */
    MAX_DELAY = 96,
    MAX_GROUPS_SEARCHED = 16,
};

static result_group *new_group(ir_value leader, arena *memory) {
    result_group *group = ARENA_NEW(memory, result_group);
    group->leader = leader;
    return group;
}

/* Reads of the same four words from the same index share one load in each lane. */
static result_group *group_for_lookup(const analysis *facts, ir_value value, result_group **latest, arena *memory) {
    const ir_instruction *lookup = instruction_at(facts, value);
    result_group *group = *latest;
    for (int n = 0; group && n < MAX_GROUPS_SEARCHED; group = group->earlier, n++) {
        const ir_instruction *leader = instruction_at(facts, group->leader);
        if (facts->values[group->leader].stretch == facts->values[value].stretch && leader->op == lookup->op &&
            leader->a == lookup->a && leader->b / 4 == lookup->b / 4)
            return group;
    }
    group = new_group(value, memory);
    group->earlier = *latest;
    return *latest = group;
}

/* A stretch ends with each control instruction, and with each sample so that a filter's taps do not pile up. */
static void find_stretches_and_groups(analysis *facts, arena *memory) {
    result_group **by_index = ARENA_ARRAY(memory, result_group *, facts->length + 1);
    uint32_t stretch = 0;
    for (ir_value value = 0; value < facts->length; value++) {
        const ir_instruction *instruction = instruction_at(facts, value);
        value_facts *about = &facts->values[value];
        about->stretch = stretch;
        stretch += is_control(instruction->op) || ir_is_resource_op(instruction->op);
        if (ir_is_resource_op(instruction->op)) {
            about->group = new_group(value, memory);
        } else if (instruction->op == IR_EXTRACT) {
            about->group = facts->values[ir_operands(facts->code, value)[0]].group;
            about->component = instruction->a;
        } else if (is_lookup(facts, instruction) && about->variability == VARYING) {
            about->group = group_for_lookup(facts, value, &by_index[ir_operands(facts->code, value)[0]], memory);
            about->component = instruction->b % 4;
        }
    }
}

static void note_use(analysis *facts, ir_value value, uint32_t position) {
    value_facts *about = &facts->values[value];
    const ir_value maker = about->group ? about->group->leader : value;
    uint32_t *last_use = about->group ? &about->group->last_use[about->component] : &about->last_use;
    const uint32_t until = cpu_needed_until(facts, maker, position);
    *last_use = MAX(*last_use, until);
    about->user_count++;
    facts->values[maker].live = true;
}

static void note_uses(analysis *facts, ir_value user, uint32_t position) {
    const ir_value *operands = ir_operands(facts->code, user);
    const ir_op op = instruction_at(facts, user)->op;
    for (int n = 0; n < IR_OP_INFO[op].operand_count; n++) {
        /* A square can take both its factors from the accumulator. */
        const bool repeated = n == 1 && operands[0] == operands[1] && (op == IR_FMUL || op == IR_FMAD);
        if (operands[n] != IR_NONE && !repeated)
            note_use(facts, operands[n], position);
    }
}

static bool can_defer(const analysis *facts, ir_value value) {
    const value_facts *about = &facts->values[value];
    const ir_op op = instruction_at(facts, value)->op;
    return (ir_is_arithmetic(op) || is_derivative(op)) && about->variability == VARYING && about->user_count == 1 &&
           about->last_use - value <= MAX_DELAY && facts->values[about->last_use].stretch == about->stretch;
}

void cpu_schedule(analysis *facts, arena *memory) {
    find_stretches_and_groups(facts, memory);
    uint32_t *next_store = ARENA_ARRAY(memory, uint32_t, facts->variable_count);
    memset(next_store, 0xff, facts->variable_count * sizeof *next_store);
    for (ir_value value = facts->length; value-- > 0;) {
        const ir_instruction *instruction = instruction_at(facts, value);
        value_facts *about = &facts->values[value];
        about->live |= (IR_OP_INFO[instruction->op].flags & IR_HAS_EFFECT) != 0;
        if (!about->live)
            continue;
        about->deferred = can_defer(facts, value);
        note_uses(facts, value, about->deferred ? about->last_use : value);
        if (instruction->op == IR_STORE) {
            next_store[instruction->a] = value;
        } else if (instruction->op == IR_LOAD && about->last_use <= next_store[instruction->a]) {
            variable_facts *variable = &facts->variables[instruction->a];
            about->shares_storage = true;
            variable->death = MAX(variable->death, about->last_use);
        }
    }
}
