/* Finds the values that differ between lanes, and the scopes that need a mask.
 *
 * Everything starts out uniform, and passes over the code spread the differences until nothing changes. A variable
 * stays a scalar inside divergent code as long as no lane that missed a store can go on to load it, which keeps the
 * counter of a loop that lanes leave one by one out of the vectors. */
#include "cpu/shader/analysis.h"

/* Code that has not settled by then is treated as divergent throughout, so that the time taken stays linear. */
enum { MAX_PASSES = 16 };

/* Within one visit to a masked scope lanes only leave. So if every load is inside it, and the variable is born anew
 * before each visit, what is stored in the lanes that have left is never seen. */
bool cpu_store_needs_mask(const analysis *facts, ir_value store) {
    const variable_facts *variable = &facts->variables[variable_of(facts, instruction_at(facts, store))];
    const scope *masked = facts->values[store].scope->masked;
    return masked->parent && (variable->first_load < masked->start || variable->last_load > masked->end ||
                              masked->parent->loop_depth > variable->home->loop_depth);
}

static variability variability_of(const analysis *facts, ir_value value) {
    const ir_instruction *instruction = instruction_at(facts, value);
    if (instruction->op == IR_CONSTANT)
        return SAME_IN_DRAW;
    if (instruction->op == IR_LOAD)
        return facts->variables[instruction->a].varying ? VARYING : SAME_IN_STRIP;
    if (!ir_is_arithmetic(instruction->op) && !is_lookup(facts, instruction))
        return VARYING;
    variability most = SAME_IN_DRAW;
    for (int n = 0; n < IR_OP_INFO[instruction->op].operand_count; n++)
        most = MAX(most, facts->values[ir_operands(facts->code, value)[n]].variability);
    return most;
}

static bool operand_varies(const analysis *facts, ir_value value) {
    return facts->values[ir_operands(facts->code, value)[0]].variability == VARYING;
}

/* Returns whether that was news. */
static bool raise_flag(bool *flag, bool condition) {
    const bool news = condition && !*flag;
    *flag |= condition;
    return news;
}

static void enter_scope(const analysis *facts, scope *entered, bool give_up) {
    const bool branches = instruction_at(facts, entered->opener)->op == IR_IF && operand_varies(facts, entered->opener);
    /* Discarded lanes may have to be taken out of a loop. */
    const bool sheds_lanes = entered->is_loop && facts->first_discard < entered->end;
    entered->divergent |= give_up || branches || sheds_lanes;
    entered->masked = entered->divergent ? entered : entered->parent->masked;
}

/* Returns whether anything that earlier instructions depend on has changed. */
static bool spread(analysis *facts, bool give_up) {
    bool changed = false;
    for (ir_value value = 0; value < facts->length; value++) {
        const ir_instruction *instruction = instruction_at(facts, value);
        facts->values[value].variability = variability_of(facts, value);
        if (instruction->op == IR_STORE) {
            changed |= raise_flag(&facts->variables[instruction->a].varying,
                                  operand_varies(facts, value) || cpu_store_needs_mask(facts, value));
        } else if (instruction->op == IR_BREAK) {
            scope *target = scope_opened_by(facts, instruction->a);
            const bool only_some = facts->values[value].scope->masked->start > target->start;
            changed |= raise_flag(&target->divergent, only_some || operand_varies(facts, value));
        } else if (ir_is_control(instruction->op) && instruction->op != IR_END) {
            enter_scope(facts, scope_opened_by(facts, value), give_up);
        }
    }
    return changed;
}

void cpu_find_divergence(analysis *facts) {
    for (int pass = 0; pass < MAX_PASSES; pass++)
        if (!spread(facts, false))
            return;
    for (uint32_t index = 0; index < facts->variable_count; index++)
        facts->variables[index].varying = true;
    spread(facts, true);
}
