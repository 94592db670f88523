/* Finds the scopes, and where each variable is born and dies. */
#include "cpu/shader/analysis.h"

static scope *open_scope(scope *parent, uint32_t opener, uint32_t start, bool is_loop, arena *memory) {
    scope *opened = ARENA_NEW(memory, scope);
    *opened = (scope){.parent = parent,
                      .opener = opener,
                      .start = start,
                      .loop_depth = parent->loop_depth + is_loop,
                      .is_loop = is_loop,
                      .jumps_to_end = IR_NONE};
    return opened;
}

static void find_scopes(analysis *facts, arena *memory) {
    scope *current = facts->whole = ARENA_NEW(memory, scope);
    *current = (scope){.masked = current, .end = facts->length, .jumps_to_end = IR_NONE};
    for (ir_value value = 0; value < facts->length; value++) {
        const ir_op op = instruction_at(facts, value)->op;
        facts->values[value] = (value_facts){.scope = current, .variable = IR_NONE, .first_birth = IR_NONE};
        if (op == IR_IF || op == IR_BLOCK || op == IR_LOOP) {
            current = open_scope(current, value, value, op == IR_LOOP, memory);
        } else if ((op == IR_ELSE || op == IR_END) && current->parent) {
            current->end = value;
            current =
                op == IR_END ? current->parent : open_scope(current->parent, current->opener, value, false, memory);
        } else if (op == IR_DISCARD) {
            facts->first_discard = MIN(facts->first_discard, value);
        }
    }
    facts->values[facts->length] = (value_facts){.scope = facts->whole, .first_birth = IR_NONE};
}

static void note_access(analysis *facts, variable_facts *variable, uint32_t position, bool is_store) {
    facts->values[position].previous_access = variable->home ? variable->death : IR_NONE;
    if (!variable->home)
        *variable = (variable_facts){.home = facts->values[position].scope,
                                     .first_access = position,
                                     .first_load = IR_NONE,
                                     .needs_zero = !is_store};
    while (variable->home->end < position)
        variable->home = variable->home->parent;
    variable->death = position;
    if (is_store) {
        variable->store_count++;
    } else {
        variable->first_load = MIN(variable->first_load, position);
        variable->last_load = position;
    }
}

/* Outputs are read by each EMIT, or else at the end of the code. */
static void find_accesses(analysis *facts, scrim_stage stage, arena *memory) {
    variable_facts *outputs = facts->variables + facts->code->variable_count;
    bool seen[VERTEX_SLOT_COUNT] = {0};
    ARRAY(uint32_t) slots = {0};
    for (ir_value value = 0; value < facts->length; value++) {
        const ir_instruction *instruction = instruction_at(facts, value);
        if (instruction->op == IR_OUTPUT && !seen[instruction->a]) {
            seen[instruction->a] = true;
            ARENA_PUSH(memory, slots, instruction->a);
        }
    }
    for (ir_value value = 0; value <= facts->length; value++) {
        const ir_op op = value < facts->length ? instruction_at(facts, value)->op : IR_OP_COUNT;
        if (op == IR_LOAD || op == IR_STORE || op == IR_OUTPUT)
            note_access(facts, &facts->variables[variable_of(facts, instruction_at(facts, value))], value,
                        op != IR_LOAD);
        else if (op == (stage == SCRIM_STAGE_GEOMETRY ? IR_EMIT : IR_OP_COUNT))
            for (size_t n = 0; n < slots.count; n++)
                note_access(facts, &outputs[slots.items[n]], value, false);
    }
    for (size_t n = 0; n < slots.count; n++)
        outputs[slots.items[n]].varying = true;
}

/* A variable whose first store comes before all its other accesses on every path is born there. Any other is cleared
 * once, outside all loops, as late as can be. */
static void place_birth(analysis *facts, uint32_t index) {
    variable_facts *variable = &facts->variables[index];
    const scope *inner = facts->values[variable->first_access].scope;
    variable->birth = variable->first_access;
    variable->needs_zero |= inner != variable->home;
    while (variable->needs_zero && variable->home->loop_depth)
        variable->home = variable->home->parent;
    for (; inner != variable->home; inner = inner->parent)
        variable->birth = inner->opener;
    variable->death = cpu_needed_until(facts, variable->birth, variable->death);
    variable->next_birth = facts->values[variable->birth].first_birth;
    facts->values[variable->birth].first_birth = index;
}

uint32_t cpu_needed_until(const analysis *facts, uint32_t birth, uint32_t position) {
    for (const scope *around = facts->values[position].scope; around->loop_depth && around->start >= birth;
         around = around->parent)
        if (around->is_loop)
            position = around->end;
    return position;
}

analysis cpu_analyse(const ir_code *code, scrim_stage stage, arena *memory) {
    analysis facts = {.code = code,
                      .length = (uint32_t)code->instructions.count,
                      .variable_count = code->variable_count + VERTEX_SLOT_COUNT,
                      .first_discard = IR_NONE};
    facts.values = ARENA_ARRAY(memory, value_facts, facts.length + 1);
    facts.variables = ARENA_ARRAY(memory, variable_facts, facts.variable_count);
    find_scopes(&facts, memory);
    find_accesses(&facts, stage, memory);
    for (uint32_t index = 0; index < facts.variable_count; index++)
        if (facts.variables[index].home)
            place_birth(&facts, index);
    cpu_find_divergence(&facts);
    cpu_schedule(&facts, memory);
    return facts;
}
