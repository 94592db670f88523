#include "cpu/shader/assembler.h"

/* Steps call each other until a jump is taken. Where a compiler does not turn those calls into jumps, as in a debug
 * build, a jump this often bounds the stack. */
enum { STEPS_BETWEEN_PAUSES = 128 };

enum { COST_OF_LOAD = 1, COST_OF_STORE = 3, COST_OF_STEP = 4, IMPOSSIBLE = 1000 };

typedef struct lease {
    uint32_t offset, next;
} lease;

assembler assembler_create(const step_set *set, cpu_shader_code *code, size_t positions, arena *memory,
                           arena *scratch) {
    assembler out = {.set = set, .code = code, .memory = memory, .scratch = scratch, .mirrored = NO_REGISTER};
    out.expiring = ARENA_ARRAY(scratch, uint32_t, positions);
    for (size_t n = set->form_count; n-- > 0;)
        out.first_form[set->forms[n].op] = &set->forms[n];
    return out;
}

/* ---- Registers ---- */

static uint32_t reserve(assembler *out, size_t count, size_t lanes) {
    const size_t first = out->file_bytes;
    out->register_count += count;
    out->file_bytes += count * lanes * sizeof(uint32_t);
    return (uint32_t)first;
}

uint32_t assembler_reserve_batch(assembler *out, size_t count) { return reserve(out, count, BATCH_LANES); }
uint32_t assembler_reserve(assembler *out, size_t count) { return reserve(out, count, out->set->strip_lanes); }

/* The register freed last is the likeliest to be in the cache. */
uint32_t assembler_lease(assembler *out, uint32_t last_position) {
    const uint32_t offset =
        out->free_registers.count ? out->free_registers.items[--out->free_registers.count] : assembler_reserve(out, 1);
    ARENA_PUSH(out->scratch, out->leases, (lease){offset, out->expiring[last_position]});
    out->expiring[last_position] = (uint32_t)out->leases.count;
    return offset;
}

void assembler_end_position(assembler *out) {
    for (uint32_t n = out->expiring[out->position]; n; n = out->leases.items[n - 1].next)
        ARENA_PUSH(out->scratch, out->free_registers, out->leases.items[n - 1].offset);
    out->position++;
    if (out->code->steps.count - out->last_pause >= STEPS_BETWEEN_PAUSES) {
        uint32_t pause = IR_NONE;
        assembler_jump(out, STEP_JUMP, NOWHERE, &pause);
        assembler_land(out, &pause);
        out->last_pause = out->code->steps.count;
    }
}

place assembler_scalar(assembler *out, uint32_t initial_bits) {
    ARENA_PUSH(out->memory, out->code->scalars, initial_bits);
    return in_scalar((uint32_t)out->code->scalars.count - 1);
}

/* ---- Choosing a form ---- */

static bool in_accumulator(const assembler *out, place value) {
    return value.source == FROM_A || (value.source == FROM_R && value.at == out->mirrored);
}

static int operand_cost(const assembler *out, operand_source wanted, place value, place first) {
    switch (wanted) {
    case FROM_A: return in_accumulator(out, value) ? 0 : COST_OF_STEP + COST_OF_LOAD;
    case FROM_R:
        return COST_OF_LOAD + (value.source == FROM_R   ? 0
                               : value.source == FROM_A ? COST_OF_STORE
                                                        : COST_OF_STEP + COST_OF_STORE);
    case FROM_U: return value.source == FROM_U ? 0 : IMPOSSIBLE;
    case FROM_S: return value.source == first.source && value.at == first.at ? 0 : IMPOSSIBLE;
    default: return 0;
    }
}

/* May swap the first two operands. */
static const step_form *cheapest_form(const assembler *out, uint32_t op, place operands[3]) {
    const bool commutes = op < IR_OP_COUNT ? IR_OP_INFO[op].flags & IR_COMMUTES : op == STEP_FNMAD || op == STEP_FMSUB;
    const step_form *best = out->first_form[op], *end = out->set->forms + out->set->form_count;
    const place given[3] = {operands[0], operands[1], operands[2]};
    int best_cost = IMPOSSIBLE;
    for (const step_form *form = best; form < end && form->op == op; form++)
        for (int swap = 0; swap <= commutes; swap++) {
            const place order[3] = {given[swap], given[!swap], given[2]};
            int cost = 0;
            for (int n = 0; n < 3; n++)
                cost += operand_cost(out, form->sources[n], order[n], order[0]);
            if (cost < best_cost) {
                best = form;
                best_cost = cost;
                memcpy(operands, order, sizeof order);
            }
        }
    return best;
}

/* Brings the operands to where the form reads them. Filling a register goes through the accumulator, so whatever is
 * only there is saved first. */
static void place_operands(assembler *out, const step_form *form, place operands[3]) {
    bool accumulator_is_lost = false;
    for (int n = 0; n < 3; n++)
        accumulator_is_lost |= form->sources[n] == FROM_R && operands[n].source != FROM_R;
    place saved = NOWHERE;
    for (int n = 0; n < 3; n++)
        if (accumulator_is_lost && operands[n].source == FROM_A)
            operands[n] = saved = saved.source == FROM_N ? assembler_to_register(out, ACCUMULATOR) : saved;
    for (int n = 0; n < 3; n++)
        if (form->sources[n] == FROM_R)
            operands[n] = assembler_to_register(out, operands[n]);
    for (int n = 0; n < 3; n++)
        if (form->sources[n] == FROM_A && !in_accumulator(out, operands[n]))
            assembler_emit(out, STEP_MOVE, operands[n], NOWHERE, NOWHERE);
}

/* Roughly, for the limit on loops. */
static uint32_t work_of(uint32_t op) {
    switch (op) {
    case IR_FDIV:
    case IR_SQRT:
    case IR_RSQRT:
    case IR_EXP2:
    case IR_LOG2:
    case IR_SIN:
    case IR_COS: return 8;
    case IR_UDIV:
    case IR_UREM:
    case IR_INPUT_AT:
    case IR_INPUT_CENTROID:
    case IR_LOAD_ELEMENT:
    case IR_STORE_ELEMENT:
    case STEP_LOOK_UP: return 24;
    default: return 1;
    }
}

step *assembler_emit(assembler *out, uint32_t op, place x, place y, place z) {
    place operands[3] = {x, y, z};
    const step_form *form = cheapest_form(out, op, operands);
    place_operands(out, form, operands);
    ARENA_PUSH(out->memory, out->code->steps, (step){form->run, {operands[0].at, operands[1].at, operands[2].at}});
    out->mirrored = NO_REGISTER;
    out->storing = form->run_and_store;
    out->work += work_of(op);
    return &out->code->steps.items[out->code->steps.count - 1];
}

void assembler_copy(assembler *out, uint32_t to_register, place from) {
    if (!in_accumulator(out, from) || !out->storing)
        assembler_emit(out, STEP_MOVE, from, NOWHERE, NOWHERE);
    step *last = &out->code->steps.items[out->code->steps.count - 1];
    last->run = out->storing;
    last->result = out->mirrored = to_register;
    out->storing = NULL;
}

place assembler_to_register(assembler *out, place value) {
    if (value.source == FROM_R)
        return value;
    const uint32_t offset = assembler_lease(out, out->position);
    assembler_copy(out, offset, value);
    return in_register(offset);
}

/* ---- Jumps ---- */

void assembler_forget(assembler *out) {
    out->mirrored = NO_REGISTER;
    out->storing = NULL;
}

static void add_to_list(const assembler *out, step *jump, uint32_t *list) {
    jump->a = *list;
    *list = (uint32_t)(jump - out->code->steps.items);
}

void assembler_jump(assembler *out, step_op op, place condition, uint32_t *list) {
    add_to_list(out, assembler_emit(out, op, condition, NOWHERE, NOWHERE), list);
}

void assembler_narrow(assembler *out, step_op op, const place operands[2], bool stays, uint32_t mask, uint32_t *list) {
    step *jump = assembler_emit(out, op, operands[0], operands[1], in_register(mask));
    jump->b = stays ? 0 : UINT32_MAX;
    add_to_list(out, jump, list);
}

void assembler_land(assembler *out, uint32_t *list) {
    while (*list != IR_NONE) {
        step *jump = &out->code->steps.items[*list];
        *list = jump->a;
        jump->a = (uint32_t)out->code->steps.count;
        assembler_forget(out);
    }
}
