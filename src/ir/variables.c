/* Store forwarding. Each variable has one current fact; a branch logs the facts that it replaces, so that its end costs
 * only as much as it changed. A loop's later stores are unknown when it opens, so it hides all older facts. */
#include "ir/builder_state.h"

#define NEVER_STORED (IR_NONE - 1)

uint32_t ir_add_variable(ir_builder *builder) {
    ARENA_PUSH(builder->memory, builder->variables.states, (ir_variable_state){.fact.value = NEVER_STORED});
    return builder->code->variable_count++;
}

static void set_fact(ir_builder *builder, uint32_t variable, ir_fact fact, bool stored) {
    ir_fact *current = &builder->variables.states.items[variable].fact;
    if (builder->scopes.count)
        ARENA_PUSH(builder->memory, builder->variables.undo, (ir_change){variable, *current, stored});
    *current = fact;
}

static void learn(ir_builder *builder, uint32_t variable, ir_value value, bool stored) {
    set_fact(builder, variable, (ir_fact){value, (uint32_t)builder->code->instructions.count}, stored);
}

static ir_value known_value(ir_builder *builder, uint32_t variable) {
    const ir_fact fact = builder->variables.states.items[variable].fact;
    if (fact.value == IR_NONE || fact.since < builder->variables.horizon)
        return IR_NONE;
    if (fact.value == NEVER_STORED)
        return ir_uint(builder, 0);
    if (builder->values.items[fact.value].visible)
        return fact.value;
    uint32_t bits;
    return ir_is_constant(builder->code, fact.value, &bits) ? ir_uint(builder, bits) : IR_NONE;
}

ir_value ir_variable_load(ir_builder *builder, uint32_t variable) {
    ir_value value = known_value(builder, variable);
    if (value == IR_NONE) {
        value = ir_builder_push(builder, IR_LOAD, NULL, variable, 0);
        learn(builder, variable, value, false);
    }
    return value;
}

void ir_variable_store(ir_builder *builder, uint32_t variable, ir_value value) {
    if (known_value(builder, variable) == value)
        return;
    ir_builder_push(builder, IR_STORE, &value, variable, 0);
    learn(builder, variable, value, true);
}

void ir_variable_forget(ir_builder *builder, uint32_t variable) {
    if (builder->variables.states.items[variable].fact.value != IR_NONE)
        learn(builder, variable, IR_NONE, true);
}

void ir_variables_trust_loop(ir_builder *builder) {
    builder->variables.horizon = builder->scopes.items[builder->scopes.count - 1].outer_horizon;
}

void ir_variables_end_branch(ir_builder *builder, const ir_scope *scope) {
    ir_variables *variables = &builder->variables;
    variables->visit++;
    for (size_t i = scope->first_undo; i < variables->undo.count; i++) {
        const ir_change *change = &variables->undo.items[i];
        ir_variable_state *state = &variables->states.items[change->variable];
        if (change->stored && state->visit != variables->visit) {
            state->visit = variables->visit;
            ARENA_PUSH(builder->memory, variables->outcomes, (ir_change){change->variable, state->fact, true});
        }
    }
    while (variables->undo.count > scope->first_undo) {
        const ir_change *change = &variables->undo.items[--variables->undo.count];
        variables->states.items[change->variable].fact = change->fact;
    }
}

void ir_variables_merge(ir_builder *builder, size_t first, size_t end, ir_branch_fate fate) {
    for (size_t i = first; i < end; i++) {
        const ir_change outcome = builder->variables.outcomes.items[i];
        /* A branch that leaves changes nothing here, but the construct that it leaves must hear of the store. */
        const ir_fact fact = fate == IR_BRANCH_LEAVES  ? builder->variables.states.items[outcome.variable].fact
                             : fate == IR_BRANCH_ALONE ? outcome.fact
                                                       : (ir_fact){IR_NONE, 0};
        set_fact(builder, outcome.variable, fact, true);
    }
}
