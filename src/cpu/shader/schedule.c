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
        stretch += ir_is_control(instruction->op) || ir_is_resource_op(instruction->op);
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
    return (ir_is_arithmetic(op) || ir_is_derivative(op)) && about->variability == VARYING && about->user_count == 1 &&
           about->last_use - value <= MAX_DELAY && facts->values[about->last_use].stretch == about->stretch;
}

/* The backward pass's view of what lies ahead. */
typedef struct lookahead {
    uint32_t *next_store; /* by variable: where its register is next written */
    uint32_t *store_of;   /* by value: a store that could take it as soon as it is made, or 0 */
    uint32_t *overwrite;  /* by such a store: where its variable is written again */
    uint32_t next_control;
} lookahead;

static void note_store(analysis *facts, ir_value store, lookahead *ahead) {
    const uint32_t variable = variable_of(facts, instruction_at(facts, store));
    if (facts->variables[variable].varying && !cpu_store_needs_mask(facts, store))
        ahead->store_of[ir_operands(facts->code, store)[0]] = store;
    ahead->overwrite[store] = ahead->next_store[variable];
    ahead->next_store[variable] = store;
}

static void share_storage(analysis *facts, value_facts *value, uint32_t variable) {
    value->variable = variable;
    facts->variables[variable].death = MAX(facts->variables[variable].death, value->last_use);
}

/* A value that has other users besides a store can go straight to the variable, if that is done with its old one. */
static void store_early(analysis *facts, ir_value value, lookahead *ahead) {
    const ir_value store = ahead->store_of[value];
    if (!store || store > ahead->next_control || facts->values[value].last_use > ahead->overwrite[store])
        return;
    const ir_value previous = facts->values[store].previous_access;
    if (previous != IR_NONE && (previous > value || facts->values[previous].last_use > value))
        return;
    const uint32_t variable = variable_of(facts, instruction_at(facts, store));
    share_storage(facts, &facts->values[value], variable);
    ahead->next_store[variable] = value;
}

void cpu_schedule(analysis *facts, arena *memory) {
    find_stretches_and_groups(facts, memory);
    lookahead ahead = {ARENA_ARRAY(memory, uint32_t, facts->variable_count),
                       ARENA_ARRAY(memory, uint32_t, facts->length + 1),
                       ARENA_ARRAY(memory, uint32_t, facts->length + 1), facts->length};
    memset(ahead.next_store, 0xff, facts->variable_count * sizeof *ahead.next_store);
    for (ir_value value = facts->length; value-- > 0;) {
        const ir_instruction *instruction = instruction_at(facts, value);
        value_facts *about = &facts->values[value];
        about->live |= (IR_OP_INFO[instruction->op].flags & IR_HAS_EFFECT) != 0;
        if (!about->live)
            continue;
        about->deferred = can_defer(facts, value);
        note_uses(facts, value, about->deferred ? about->last_use : value);
        if (instruction->op == IR_STORE || instruction->op == IR_OUTPUT)
            note_store(facts, value, &ahead);
        else if (instruction->op == IR_LOAD && about->last_use <= ahead.next_store[instruction->a])
            share_storage(facts, about, instruction->a);
        else if (ir_is_arithmetic(instruction->op) && about->variability == VARYING && !about->deferred)
            store_early(facts, value, &ahead);
        else if (ir_is_control(instruction->op))
            ahead.next_control = value;
    }
}
