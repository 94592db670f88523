/* Lowering statements and the bodies of functions. `return`, `continue` and a switch's `break` each leave a BLOCK.
 *
 * Each function here returns whether control can reach the end of what it lowered. Code that cannot be reached, as when
 * a condition is constant, is never lowered, and so can use what the profile lacks. */
#include "hlsl/lower/lower.h"

typedef struct hlsl_frame {
    ir_value return_target, break_target, continue_target;
    const hlsl_place *result_place; /* of a function that returns early */
    const ir_value *result;         /* of one that does not */
} hlsl_frame;

static bool lower_statement(hlsl_lowering *lowering, const ast_stmt *stmt);

static bool lower_list(hlsl_lowering *lowering, const ast_stmt *stmt) {
    for (; stmt; stmt = stmt->next)
        if (!lower_statement(lowering, stmt))
            return false;
    return true;
}

static bool leave(hlsl_lowering *lowering, ir_value target) {
    ir_emit(lowering->ir, IR_BREAK, (ir_value[]){ir_bool(lowering->ir, true)}, target, 0);
    return false;
}

static void leave_unless(hlsl_lowering *lowering, ir_value condition, ir_value target) {
    ir_emit(lowering->ir, IR_BREAK, (ir_value[]){ir_op1(lowering->ir, IR_NOT, condition)}, target, 0);
}

static bool lower_branches(hlsl_lowering *lowering, ir_value condition, const ast_stmt *body,
                           const ast_stmt *otherwise) {
    uint32_t known;
    if (ir_is_constant(&lowering->code, condition, &known))
        return lower_list(lowering, known ? body : otherwise);
    ir_op1(lowering->ir, IR_IF, condition);
    bool goes_on = lower_list(lowering, body);
    if (otherwise)
        ir_op0(lowering->ir, IR_ELSE, 0);
    goes_on |= lower_list(lowering, otherwise);
    ir_op0(lowering->ir, IR_END, 0);
    return goes_on;
}

/* [unroll(n)] makes n copies of a loop's body, so the loop ends there whatever its condition says. */
static void count_round(hlsl_lowering *lowering, uint32_t counter, uint32_t most_rounds, ir_value loop) {
    ir_builder *ir = lowering->ir;
    const ir_value rounds = ir_op0(ir, IR_LOAD, counter);
    leave_unless(lowering, ir_op2(ir, IR_ULT, rounds, ir_uint(ir, most_rounds)), loop);
    ir_emit(ir, IR_STORE, (ir_value[]){ir_op2(ir, IR_IADD, rounds, ir_uint(ir, 1))}, counter, 0);
}

static bool lower_loop_body(hlsl_lowering *lowering, const ast_stmt *stmt, ir_value loop) {
    hlsl_frame *frame = lowering->frame;
    const hlsl_frame outer = *frame;
    frame->break_target = loop;
    if (stmt->has_continue)
        frame->continue_target = ir_op0(lowering->ir, IR_BLOCK, 0);
    const bool goes_on = lower_list(lowering, stmt->body);
    if (stmt->has_continue)
        ir_op0(lowering->ir, IR_END, 0);
    frame->break_target = outer.break_target;
    frame->continue_target = outer.continue_target;
    return goes_on || stmt->has_continue;
}

static void lower_loop(hlsl_lowering *lowering, const ast_stmt *stmt) {
    ir_builder *ir = lowering->ir;
    const uint32_t counter = stmt->most_rounds ? ir_add_variable(ir) : 0;
    if (stmt->most_rounds)
        ir_emit(ir, IR_STORE, (ir_value[]){ir_uint(ir, 0)}, counter, 0);
    const ir_value loop = ir_op0(ir, IR_LOOP, stmt->unroll ? IR_LOOP_UNROLL : stmt->keep ? IR_LOOP_KEEP : IR_LOOP_ANY);
    if (stmt->most_rounds)
        count_round(lowering, counter, stmt->most_rounds, loop);
    if (stmt->expr && !stmt->tests_last)
        leave_unless(lowering, hlsl_lower_expr(lowering, stmt->expr)[0], loop);
    if (lower_loop_body(lowering, stmt, loop)) {
        if (stmt->step)
            hlsl_lower_expr(lowering, stmt->step);
        if (stmt->expr && stmt->tests_last)
            leave_unless(lowering, hlsl_lower_expr(lowering, stmt->expr)[0], loop);
    }
    ir_op0(ir, IR_END, 0);
}

static ir_value matches_label(hlsl_lowering *lowering, const ast_stmt *section, ir_value selector, ir_value matches) {
    hlsl_spend(lowering, section->labels.count, section->at);
    for (size_t i = 0; i < section->labels.count; i++)
        matches = ir_op2(lowering->ir, IR_OR, matches, hlsl_equals(lowering->ir, selector, section->labels.items[i]));
    return matches;
}

/* No case falls into the next, so each is an `if` of its own. The default is taken when no other case is. */
static void lower_switch(hlsl_lowering *lowering, const ast_stmt *stmt) {
    ir_builder *ir = lowering->ir;
    const ir_value selector = hlsl_lower_expr(lowering, stmt->expr)[0], outer = lowering->frame->break_target;
    lowering->frame->break_target = ir_op0(ir, IR_BLOCK, 0);
    const ast_stmt *fallback = NULL;
    ir_value taken = ir_bool(ir, false);
    bool goes_on = true;
    for (const ast_stmt *section = stmt->body; section && goes_on; section = section->next) {
        if (section->is_default) {
            fallback = section;
            continue;
        }
        const ir_value matches = matches_label(lowering, section, selector, ir_bool(ir, false));
        taken = ir_op2(ir, IR_OR, taken, matches);
        goes_on = lower_branches(lowering, matches, section->body, NULL);
    }
    if (fallback && goes_on)
        lower_branches(lowering, ir_op1(ir, IR_NOT, taken), fallback->body, NULL);
    ir_op0(ir, IR_END, 0);
    lowering->frame->break_target = outer;
}

static bool lower_return(hlsl_lowering *lowering, const ast_stmt *stmt) {
    hlsl_frame *frame = lowering->frame;
    const ir_value *values = stmt->expr ? hlsl_lower_expr(lowering, stmt->expr) : NULL;
    if (!frame->result_place) {
        frame->result = values;
        return false;
    }
    if (values)
        hlsl_store(lowering, frame->result_place, values);
    return leave(lowering, frame->return_target);
}

static void lower_declaration(hlsl_lowering *lowering, ast_variable *variable) {
    const ast_expr *initializer = variable->initializer;

    hlsl_bind_variable(lowering, variable, initializer ? hlsl_lower_snapshot(lowering, initializer) : NULL);
}

static bool lower_by_kind(hlsl_lowering *lowering, const ast_stmt *stmt) {
    switch (stmt->kind) {
    case STMT_EXPRESSION: hlsl_lower_expr(lowering, stmt->expr); return true;
    case STMT_DECLARE: lower_declaration(lowering, stmt->variable); return true;
    case STMT_IF:
        return lower_branches(lowering, hlsl_lower_expr(lowering, stmt->expr)[0], stmt->body, stmt->otherwise);
    case STMT_LOOP: lower_loop(lowering, stmt); return true;
    case STMT_SWITCH: lower_switch(lowering, stmt); return true;
    case STMT_BREAK: return leave(lowering, lowering->frame->break_target);
    case STMT_CONTINUE: return leave(lowering, lowering->frame->continue_target);
    case STMT_RETURN: return lower_return(lowering, stmt);
    case STMT_DISCARD:
        hlsl_note_pixel_only(lowering, stmt->at);
        ir_op1(lowering->ir, IR_DISCARD, ir_bool(lowering->ir, true));
        return true;
    default: return lower_list(lowering, stmt->body);
    }
}

static bool lower_statement(hlsl_lowering *lowering, const ast_stmt *stmt) {
    hlsl_descend(lowering, 0, stmt->at);
    const bool goes_on = lower_by_kind(lowering, stmt);
    hlsl_ascend(lowering);
    return goes_on;
}

const ir_value *hlsl_lower_body(hlsl_lowering *lowering, ast_function *function, hlsl_location called_at) {
    if (!function->body)
        hlsl_error(lowering->context, called_at, "function '%s' has no body", function->name->text);
    if (function->running_stamp == lowering->stamp)
        hlsl_error(lowering->context, called_at, "'%s' is recursive, which HLSL does not allow", function->name->text);
    hlsl_frame frame = {0}, *caller = lowering->frame;
    lowering->frame = &frame;

    function->running_stamp = lowering->stamp;
    if (function->returns_early) {
        frame.result_place = hlsl_new_place(lowering, function->result, false);
        frame.return_target = ir_op0(lowering->ir, IR_BLOCK, 0);
    }
    lower_list(lowering, function->body);
    if (function->returns_early) {
        ir_op0(lowering->ir, IR_END, 0);
        frame.result = hlsl_load(lowering, frame.result_place);
    }
    function->running_stamp = 0;
    lowering->frame = caller;
    return frame.result;
}
