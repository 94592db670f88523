/* Compiles a varying value, and the tree of deferred values under it, into the accumulator. */
#include <math.h>

#include "cpu/shader/compiler.h"

place cpu_value(compiler *c, ir_value value) {
    const value_facts *about = &c->facts.values[value];
    if (about->group)
        return in_register(about->group->registers[about->component]);
    if (!about->deferred)
        return c->values[value];
    cpu_compute(c, value);
    return ACCUMULATOR;
}

static void compute_all(compiler *c, const ir_value *values, int count, place *operands) {
    const bool repeats = count > 1 && values[0] == values[1];
    place *in_accumulator = NULL;
    for (int n = 0; n < count; n++) {
        operands[n] = NOWHERE;
        if (values[n] == IR_NONE || (n == 1 && repeats))
            continue;
        if (c->facts.values[values[n]].deferred) {
            if (in_accumulator)
                *in_accumulator = assembler_to_register(&c->out, ACCUMULATOR);
            in_accumulator = &operands[n];
        }
        operands[n] = cpu_value(c, values[n]);
    }
    if (repeats)
        operands[1] = operands[0];
}

void cpu_operands(compiler *c, ir_value user, place *operands) {
    compute_all(c, ir_operands(c->facts.code, user), IR_OP_INFO[instruction_at(&c->facts, user)->op].operand_count,
                operands);
}

/* If a value is a deferred `op`, which its user's step can do in passing, replaces it with its operand. */
static bool absorb(const compiler *c, ir_op op, ir_value *value) {
    if (!c->facts.values[*value].deferred || instruction_at(&c->facts, *value)->op != op)
        return false;
    *value = ir_operands(c->facts.code, *value)[0];
    return true;
}

static void compute_multiply_add(compiler *c, const ir_value *given) {
    ir_value values[3] = {given[0], given[1], given[2]};
    uint32_t op = IR_FMAD;
    if (values[0] != values[1] && (absorb(c, IR_FNEG, &values[0]) || absorb(c, IR_FNEG, &values[1])))
        op = STEP_FNMAD;
    else if (absorb(c, IR_FNEG, &values[2]))
        op = STEP_FMSUB;
    place operands[3];
    compute_all(c, values, 3, operands);
    assembler_emit(&c->out, op, operands[0], operands[1], operands[2]);
}

static bool is_number(const compiler *c, ir_value value) {
    uint32_t bits;
    return ir_is_constant(c->facts.code, value, &bits) && !isnan(bits_float(bits));
}

void cpu_compute(compiler *c, ir_value value) {
    const ir_instruction *instruction = instruction_at(&c->facts, value);
    if (instruction->op == IR_FMAD) {
        compute_multiply_add(c, ir_operands(c->facts.code, value));
        return;
    }
    place operands[3] = {NOWHERE, NOWHERE, NOWHERE};
    cpu_operands(c, value, operands);
    if (instruction->op == IR_FMIN || instruction->op == IR_FMAX)
        for (int n = 0; n < 2; n++)
            if (is_number(c, ir_operands(c->facts.code, value)[n])) {
                emit2(c, instruction->op == IR_FMIN ? STEP_FMIN_NUMBER : STEP_FMAX_NUMBER, operands[!n], operands[n]);
                return;
            }
    step *added = assembler_emit(&c->out, instruction->op, operands[0], operands[1], operands[2]);
    added->a = instruction->a;
    added->b = instruction->b;
}
