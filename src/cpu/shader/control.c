/* Control flow. A uniform construct is plain jumps. A divergent one has a register for its mask, and is jumped over or
 * out of as soon as that is empty, so no step ever runs for a strip with no active lane. */
#include "cpu/shader/compiler.h"

/* Discarded pixels run on for their neighbours' derivatives, but leave any loop that has gone round this often. */
enum { HELPER_ROUNDS = 1024 };

static void skip_if_empty(compiler *c, scope *masked) {
    assembler_jump(&c->out, STEP_JUMP_IF_NONE, in_register(masked->mask), &masked->jumps_to_end);
}

static void run_scalar_step(compiler *c, scalar_step scalar) {
    step *run = assembler_emit(&c->out, STEP_SCALARS, NOWHERE, NOWHERE, NOWHERE);
    run->a = (uint32_t)c->code->strip_steps.count;
    run->b = 1;
    ARENA_PUSH(c->out.memory, c->code->strip_steps, scalar);
}

static scope *else_scope(const compiler *c, const scope *then) {
    return instruction_at(&c->facts, then->end)->op == IR_ELSE ? scope_opened_by(&c->facts, then->end) : NULL;
}

static void compile_if(compiler *c, ir_value value) {
    scope *then = scope_opened_by(&c->facts, value), *otherwise = else_scope(c, then);
    place condition = cpu_value(c, ir_operands(c->facts.code, value)[0]);
    if (!then->divergent) {
        assembler_jump(&c->out, STEP_JUMP_UNLESS, condition, &then->jumps_to_end);
        return;
    }
    then->mask = assembler_lease(&c->out, then->end);
    if (otherwise) {
        condition = assembler_to_register(&c->out, condition);
        otherwise->mask = assembler_lease(&c->out, otherwise->end);
        emit_into(c, otherwise->mask, STEP_AND_NOT, mask_at(c, value), condition);
    }
    emit_into(c, then->mask, IR_AND, condition, mask_at(c, value));
    skip_if_empty(c, then);
}

static void compile_else(compiler *c, scope *then) {
    scope *otherwise = else_scope(c, then);
    if (!then->divergent)
        assembler_jump(&c->out, STEP_JUMP, NOWHERE, &otherwise->jumps_to_end);
    assembler_land(&c->out, &then->jumps_to_end);
    if (then->divergent)
        skip_if_empty(c, otherwise);
    otherwise->escaped = then->escaped;
}

static bool sheds_helpers(const compiler *c, const scope *body) {
    return body->is_loop && c->facts.first_discard < body->end;
}

static void open_block(compiler *c, ir_value value) {
    scope *body = scope_opened_by(&c->facts, value);
    if (body->divergent) {
        body->mask = assembler_lease(&c->out, body->end);
        assembler_copy(&c->out, body->mask, mask_at(c, value));
    }
    if (sheds_helpers(c, body)) {
        body->round_counter = assembler_scalar(&c->out, 0).at;
        run_scalar_step(c,
                        (scalar_step){STEP_MOVE, body->round_counter, {assembler_scalar(&c->out, HELPER_ROUNDS).at}});
    }
    assembler_forget(&c->out);
    body->first_step = (uint32_t)c->code->steps.count;
    body->first_work = c->out.work;
}

/* Takes the active lanes in which the condition holds out of every mask from `masked` up to `target`. */
static void leave(compiler *c, scope *masked, const scope *target, place condition) {
    if (masked != target) {
        emit2(c, IR_AND, condition, in_register(masked->mask));
        condition = assembler_to_register(&c->out, ACCUMULATOR);
    }
    for (scope *inner = masked; inner != target; inner = inner->parent->masked) {
        const uint32_t outer_mask = inner->parent->masked->mask;
        inner->escaped = true;
        emit_into(c, outer_mask, STEP_AND_NOT, in_register(outer_mask), condition);
    }
    assembler_narrow(&c->out, STEP_NARROW_MOVE, (place[]){condition, NOWHERE}, false, masked->mask,
                     &masked->jumps_to_end);
}

static step_op narrowing_op(ir_op test) {
    switch (test) {
    case IR_FLT: return STEP_NARROW_FLT;
    case IR_FGE: return STEP_NARROW_FGE;
    case IR_ILT: return STEP_NARROW_ILT;
    case IR_IGE: return STEP_NARROW_IGE;
    default: return STEP_NARROW_MOVE;
    }
}

static bool is_test(const compiler *c, ir_value value) {
    return IR_OP_INFO[instruction_at(&c->facts, value)->op].result_type == IR_TYPE_B;
}

/* Keeps the lanes in which a boolean is `stays`. Each comparison in a loop's condition comes to one step. */
static void narrow(compiler *c, scope *masked, ir_value condition, bool stays) {
    const ir_op op = c->facts.values[condition].deferred ? instruction_at(&c->facts, condition)->op : IR_OP_COUNT;
    const ir_value *parts = ir_operands(c->facts.code, condition);
    place operands[3] = {NOWHERE, NOWHERE, NOWHERE};
    if (op == IR_NOT) {
        narrow(c, masked, parts[0], !stays);
    } else if (op == (stays ? IR_AND : IR_OR) && is_test(c, parts[0]) && is_test(c, parts[1])) {
        narrow(c, masked, parts[0], stays);
        narrow(c, masked, parts[1], stays);
    } else {
        if (narrowing_op(op) == STEP_NARROW_MOVE)
            operands[0] = cpu_value(c, condition);
        else
            cpu_operands(c, condition, operands);
        assembler_narrow(&c->out, narrowing_op(op), operands, stays, masked->mask, &masked->jumps_to_end);
    }
}

static void compile_break(compiler *c, ir_value value) {
    scope *target = scope_opened_by(&c->facts, instruction_at(&c->facts, value)->a);
    scope *masked = c->facts.values[value].scope->masked;
    const ir_value condition = ir_operands(c->facts.code, value)[0];
    if (c->facts.values[condition].variability != VARYING && masked->start <= target->start)
        assembler_jump(&c->out, STEP_JUMP_IF, cpu_value(c, condition), &target->jumps_to_end);
    else if (masked == target)
        narrow(c, masked, condition, false);
    else
        leave(c, masked, target, cpu_value(c, condition));
}

static void shed_helpers(compiler *c, scope *loop) {
    const uint32_t counter = loop->round_counter;
    uint32_t too_soon = IR_NONE;
    run_scalar_step(c, (scalar_step){IR_UMAX, counter, {counter, assembler_scalar(&c->out, 1).at}});
    run_scalar_step(c, (scalar_step){IR_ISUB, counter, {counter, assembler_scalar(&c->out, 1).at}});
    assembler_jump(&c->out, STEP_JUMP_IF, in_scalar(counter), &too_soon);
    leave(c, loop, loop, register_place(c->shader->discarded));
    assembler_land(&c->out, &too_soon);
}

static void compile_end(compiler *c, scope *closed) {
    if (sheds_helpers(c, closed))
        shed_helpers(c, closed);
    if (closed->is_loop) {
        step *repeat = assembler_emit(&c->out, STEP_REPEAT, NOWHERE, NOWHERE, NOWHERE);
        repeat->a = closed->first_step;
        repeat->b = c->out.work - closed->first_work;
    }
    assembler_land(&c->out, &closed->jumps_to_end);
    if (closed->escaped)
        skip_if_empty(c, closed->parent->masked);
}

void cpu_compile_control(compiler *c, ir_value value) {
    switch (instruction_at(&c->facts, value)->op) {
    case IR_IF: compile_if(c, value); break;
    case IR_ELSE: compile_else(c, c->facts.values[value].scope); break;
    case IR_BREAK: compile_break(c, value); break;
    case IR_END: compile_end(c, c->facts.values[value].scope); break;
    default: open_block(c, value); break;
    }
}
