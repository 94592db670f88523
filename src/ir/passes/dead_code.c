/* Keeps what an output, a discard or an emit depends on, and renumbers it. An instruction depends on its operands and
 * on the construct around it; a load on the stores to its variable or array; a construct on the BREAKs that leave it. A
 * loop with no way out stays, so that it is still reported as endless. */
#include "ir/structure.h"

typedef struct marker {
    const ir_code *code;
    ir_structure structure;
    bool *live;
    uint32_t *pending, pending_count;
    /* Lists of the stores to each variable and array, and of the BREAKs from each construct, linked through `next`. */
    uint32_t *variable_stores, *array_stores, *exits, *next;
} marker;

static uint32_t *new_indices(arena *memory, size_t count) {
    return memset(ARENA_ARRAY(memory, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

static void mark(marker *m, uint32_t index) {
    if (index != IR_NONE && !m->live[index]) {
        m->live[index] = true;
        m->pending[m->pending_count++] = index;
    }
}

static void mark_list(marker *m, uint32_t *head) {
    for (; *head != IR_NONE; *head = m->next[*head])
        mark(m, *head);
}

static void link_into(marker *m, uint32_t *head, uint32_t index) {
    m->next[index] = *head;
    *head = index;
}

static void mark_roots(marker *m) {
    uint32_t outermost_left = IR_NONE; /* by a BREAK since the last LOOP opened */
    for (uint32_t i = 0; i < m->code->instructions.count; i++) {
        const ir_instruction *instruction = &m->code->instructions.items[i];
        switch (instruction->op) {
        case IR_STORE: link_into(m, &m->variable_stores[instruction->a], i); break;
        case IR_STORE_ELEMENT: link_into(m, &m->array_stores[instruction->a], i); break;
        case IR_BREAK:
            link_into(m, &m->exits[instruction->a], i);
            outermost_left = MIN(outermost_left, instruction->a);
            break;
        case IR_LOOP:
            m->next[i] = outermost_left;
            outermost_left = IR_NONE;
            break;
        case IR_END: {
            const uint32_t opener = m->structure.parent[i];
            if (m->code->instructions.items[opener].op != IR_LOOP)
                break;
            if (outermost_left > opener)
                mark(m, opener);
            outermost_left = MIN(outermost_left, m->next[opener]);
            break;
        }
        case IR_OUTPUT:
        case IR_DISCARD:
        case IR_EMIT:
        case IR_CUT: mark(m, i); break;
        default: break;
        }
    }
}

static void mark_dependencies(marker *m, uint32_t index) {
    const ir_instruction *instruction = &m->code->instructions.items[index];
    for (uint32_t i = 0; i < IR_OP_INFO[instruction->op].operand_count; i++)
        mark(m, ir_operands(m->code, index)[i]);
    mark(m, m->structure.parent[index]);
    if (instruction->op == IR_LOAD) {
        mark_list(m, &m->variable_stores[instruction->a]);
    } else if (instruction->op == IR_LOAD_ELEMENT) {
        mark_list(m, &m->array_stores[instruction->a]);
    } else if (ir_opens_construct(instruction->op) || instruction->op == IR_ELSE) {
        mark(m, m->structure.closer[index]);
        mark_list(m, &m->exits[index]);
    }
}

static ir_code compact(const ir_code *code, const bool *live, size_t live_count, arena *memory) {
    ir_code kept = {.precise = code->precise, .settled = code->settled, .opportune = code->opportune};
    (void)ARENA_RESERVE(memory, kept.instructions, live_count);
    (void)ARENA_RESERVE(memory, kept.operands, code->operands.count + 1);
    ir_value *values = ARENA_ARRAY(memory, ir_value, code->instructions.count);
    uint32_t *variables = new_indices(memory, code->variable_count), *arrays = new_indices(memory, code->arrays.count);
    for (uint32_t i = 0; i < code->instructions.count; i++) {
        if (!live[i])
            continue;
        ir_instruction instruction = code->instructions.items[i];
        instruction.first_operand = (uint32_t)kept.operands.count;
        for (uint32_t k = 0; k < IR_OP_INFO[instruction.op].operand_count; k++) {
            const ir_value operand = ir_operands(code, i)[k];
            ARENA_PUSH(memory, kept.operands, operand == IR_NONE ? IR_NONE : values[operand]);
        }
        if (instruction.op == IR_LOAD || instruction.op == IR_STORE) {
            if (variables[instruction.a] == IR_NONE)
                variables[instruction.a] = kept.variable_count++;
            instruction.a = variables[instruction.a];
        } else if (instruction.op == IR_LOAD_ELEMENT || instruction.op == IR_STORE_ELEMENT) {
            if (arrays[instruction.a] == IR_NONE) {
                arrays[instruction.a] = (uint32_t)kept.arrays.count;
                ARENA_PUSH(memory, kept.arrays, code->arrays.items[instruction.a]);
            }
            instruction.a = arrays[instruction.a];
        } else if (instruction.op == IR_BREAK) {
            instruction.a = values[instruction.a];
        } else if (instruction.op == IR_END && kept.instructions.count &&
                   kept.instructions.items[kept.instructions.count - 1].op == IR_ELSE) {
            kept.instructions.count--;
        }
        values[i] = (ir_value)kept.instructions.count;
        ARENA_PUSH(memory, kept.instructions, instruction);
    }
    return kept;
}

void ir_remove_dead_code(ir_code *code, arena *memory) {
    const size_t count = code->instructions.count;
    marker m = {.code = code,
                .structure = ir_find_structure(code, memory),
                .live = ARENA_ARRAY(memory, bool, count),
                .pending = ARENA_ARRAY(memory, uint32_t, count),
                .variable_stores = new_indices(memory, code->variable_count),
                .array_stores = new_indices(memory, code->arrays.count),
                .exits = new_indices(memory, count),
                .next = ARENA_ARRAY(memory, uint32_t, count)};
    mark_roots(&m);
    size_t live_count = 0;
    for (; m.pending_count; live_count++)
        mark_dependencies(&m, m.pending[--m.pending_count]);
    *code = compact(code, m.live, live_count, memory);
}
