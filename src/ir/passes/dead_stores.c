/* Erases a store that no load can see: the variable's next access in the text is a store that is sure to follow it, or
 * there is none, and no loop can carry the value back to an earlier load. */
#include "ir/passes/passes.h"

typedef struct branch {
    uint32_t start;          /* its opener or its ELSE */
    uint32_t last_escape;    /* the latest place from which a BREAK may leave it, or 0 */
    uint32_t outermost_left; /* by any BREAK in it */
    uint32_t innermost_loop, outermost_loop;
} branch;

typedef struct usage {
    bool loaded, pending;
    uint32_t last_load;
    uint32_t store, loop; /* the store that nothing has loaded yet, and the innermost loop around it */
    bool may_loop_back;   /* to an earlier load */
} usage;

static branch open_branch(const branch *outer, uint32_t index, bool is_loop) {
    return (branch){index, 0, IR_NONE, is_loop ? index : outer->innermost_loop,
                    is_loop ? MIN(index, outer->outermost_loop) : outer->outermost_loop};
}

static void note_escape(branch *current, uint32_t index, uint32_t target) {
    current->last_escape = index;
    current->outermost_left = MIN(current->outermost_left, target);
}

static bool is_overwritten(const usage *variable, const branch *current) {
    return variable->pending && current->start <= variable->store && current->last_escape <= variable->store &&
           (variable->loop == current->innermost_loop || !variable->may_loop_back);
}

bool ir_remove_dead_stores(ir_code *code, arena *memory) {
    if (!code->variable_count)
        return false;
    const ir_structure structure = ir_find_structure(code, memory);
    usage *variables = ARENA_ARRAY(memory, usage, code->variable_count);
    ARRAY(branch) outer = {0};
    branch current = {0, 0, IR_NONE, IR_NONE, IR_NONE};
    bool changed = false;
    for (uint32_t i = 0; i < code->instructions.count; i++) {
        const ir_instruction instruction = code->instructions.items[i];
        if (instruction.op == IR_LOAD) {
            variables[instruction.a] = (usage){.loaded = true, .last_load = i};
        } else if (instruction.op == IR_STORE) {
            usage *variable = &variables[instruction.a];
            if (is_overwritten(variable, &current)) {
                ir_erase(code, variable->store);
                changed = true;
            }
            *variable =
                (usage){variable->loaded,       true,
                        variable->last_load,    i,
                        current.innermost_loop, variable->loaded && variable->last_load > current.outermost_loop};
        } else if (instruction.op == IR_BREAK) {
            note_escape(&current, i, instruction.a);
        } else if (ir_opens_construct(instruction.op)) {
            ARENA_PUSH(memory, outer, current);
            current = open_branch(&current, i, instruction.op == IR_LOOP);
        } else if (instruction.op == IR_ELSE) {
            current.start = i;
        } else if (instruction.op == IR_END && outer.count) {
            const uint32_t left = current.outermost_left;
            current = outer.items[--outer.count];
            if (left < structure.parent[i])
                note_escape(&current, i, left);
        }
    }
    for (uint32_t i = 0; i < code->variable_count; i++) {
        if (variables[i].pending && !variables[i].may_loop_back) {
            ir_erase(code, variables[i].store);
            changed = true;
        }
    }
    return changed;
}
