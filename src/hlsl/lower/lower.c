/* Starting a lowering, keeping it within its limits, and working out expressions that stand outside any shader. */
#include "hlsl/lower/lower.h"

hlsl_lowering *hlsl_begin_lowering(hlsl_module *module, hlsl_profile profile) {
    arena_free(&module->scratch);
    hlsl_lowering *lowering = ARENA_NEW(&module->scratch, hlsl_lowering);
    *lowering = (hlsl_lowering){
        .module = module,
        .context = &module->context,
        .memory = &module->scratch,
        .profile = profile,
        .code = {.precise = module->is_precise, .opportune = profile.stage == SCRIM_STAGE_PIXEL},
        .uniform_layout = hlsl_is_direct3d9(module->profile) ? LAYOUT_REGISTERS : LAYOUT_PACKED,
        .stamp = ++module->stamp,
    };
    lowering->ir = ir_builder_create(&lowering->code, lowering->memory, module->optimize || !profile.kind);
    return lowering;
}

void hlsl_spend(hlsl_lowering *lowering, size_t work, hlsl_location at) {
    lowering->work += work;
    if (lowering->work > HLSL_MAX_WORK || lowering->memory->size > HLSL_MAX_MEMORY)
        hlsl_fail(lowering->context, SCRIM_ERROR_LIMIT, at,
                  "the code has more than %d operations once calls are inlined", HLSL_MAX_WORK);
}

void hlsl_descend(hlsl_lowering *lowering, size_t work, hlsl_location at) {
    hlsl_spend(lowering, work + 1, at);
    if (++lowering->depth > HLSL_MAX_INLINED_DEPTH)
        hlsl_fail(lowering->context, SCRIM_ERROR_LIMIT, at, "calls, statements and expressions nest more than %d deep",
                  HLSL_MAX_INLINED_DEPTH);
}

/* ---- Statics ---- */

/* Both lists grow as they are worked through, so a long chain of calls or initializers needs no stack. */
typedef struct reach {
    hlsl_lowering *lowering;
    ast_variables globals;
    ARRAY(ast_function *) functions;
} reach;

static void reach_function(reach *found, ast_function *function) {
    if (function->reached_stamp != found->lowering->stamp)
        ARENA_PUSH(found->lowering->memory, found->functions, function);
    function->reached_stamp = found->lowering->stamp;
}

static void reach_expr(reach *found, const ast_expr *expr) {
    if (!expr || expr->is_constant)
        return;
    hlsl_spend(found->lowering, 1, expr->at);
    if (expr->kind == EXPR_CALL)
        reach_function(found, expr->function);
    if (expr->kind == EXPR_VARIABLE && expr->variable->storage != AST_LOCAL &&
        expr->variable->reached_stamp != found->lowering->stamp) {
        expr->variable->reached_stamp = found->lowering->stamp;
        ARENA_PUSH(found->lowering->memory, found->globals, expr->variable);
    }
    for (uint32_t i = 0; i < expr->operand_count; i++)
        reach_expr(found, expr->operands[i]);
}

static void reach_statements(reach *found, const ast_stmt *stmt) {
    for (; stmt; stmt = stmt->next) {
        reach_expr(found, stmt->variable ? stmt->variable->initializer : stmt->expr);
        reach_expr(found, stmt->step);
        reach_statements(found, stmt->body);
        reach_statements(found, stmt->otherwise);
    }
}

static int compare_declarations(const void *a, const void *b) {
    return (int)((*(ast_variable *const *)a)->order - (*(ast_variable *const *)b)->order);
}

/* A uniform that the code assigns, as Direct3D 9's compiler allowed, is copied into a static. */
static void initialize_global(hlsl_lowering *lowering, ast_variable *variable) {
    if (variable->modifiers & MODIFIER_GROUPSHARED)
        hlsl_fail(lowering->context, SCRIM_ERROR_UNSUPPORTED, variable->at, "groupshared memory is not supported");
    const hlsl_place *initial = NULL;
    if (variable->storage == AST_UNIFORM)
        initial = hlsl_place_of_uniform(lowering, variable);
    else if (variable->initializer)
        initial = hlsl_lower_snapshot(lowering, variable->initializer);
    hlsl_bind_variable(lowering, variable, initial);
}

void hlsl_lower_statics(hlsl_lowering *lowering, ast_function *function, ast_expr *const *exprs, size_t expr_count) {
    reach found = {lowering};
    if (function)
        reach_function(&found, function);
    for (size_t i = 0; i < expr_count; i++)
        reach_expr(&found, exprs[i]);
    for (size_t functions = 0, globals = 0; functions < found.functions.count || globals < found.globals.count;) {
        if (functions < found.functions.count)
            reach_statements(&found, found.functions.items[functions++]->body);
        else if (found.globals.items[globals++]->storage == AST_STATIC)
            reach_expr(&found, found.globals.items[globals - 1]->initializer);
    }
    if (found.globals.count)
        qsort(found.globals.items, found.globals.count, sizeof *found.globals.items, compare_declarations);
    for (size_t i = 0; i < found.globals.count; i++)
        initialize_global(lowering, found.globals.items[i]);
}

/* ---- Formulas ---- */

ir_code hlsl_lower_formula(hlsl_module *module, ast_expr *expr, bool reads_defaults) {
    hlsl_lowering *lowering = hlsl_begin_lowering(module, (hlsl_profile){0});
    lowering->reads_defaults = reads_defaults;
    lowering->work = module->constant_work;
    hlsl_lower_statics(lowering, NULL, &expr, 1);
    const ir_value *values = hlsl_lower_expr(lowering, expr);
    for (uint32_t i = 0; i < hlsl_components(expr->type); i++)
        ir_emit(lowering->ir, IR_OUTPUT, &values[i], i, 0);

    for (size_t i = 0; i < lowering->code.instructions.count; i++) {
        const ir_op op = lowering->code.instructions.items[i].op;
        if (op != IR_CONSTANT && op != IR_OUTPUT) {
            ir_optimize(&lowering->code, lowering->memory);
            break;
        }
    }
    /* The passes' memory stands for their time. */
    enum { BYTES_PER_OPERATION = 1024 };
    module->constant_work = lowering->work + lowering->memory->size / BYTES_PER_OPERATION;
    return lowering->code;
}

const uint32_t *hlsl_formula_words(hlsl_module *module, const ir_code *formula, uint32_t count) {
    uint32_t *words = ARENA_ARRAY(&module->context.memory, uint32_t, count);
    for (ir_value i = 0; i < formula->instructions.count; i++) {
        const ir_instruction *instruction = &formula->instructions.items[i];
        if (instruction->op == IR_OUTPUT &&
            !ir_is_constant(formula, ir_operands(formula, i)[0], &words[instruction->a]))
            return NULL;
    }
    return words;
}

const uint32_t *hlsl_evaluate(hlsl_module *module, ast_expr *expr, bool reads_defaults) {
    if (expr->kind == EXPR_CONSTANT)
        return expr->words;
    const ir_code formula = hlsl_lower_formula(module, expr, reads_defaults);
    return hlsl_formula_words(module, &formula, hlsl_components(expr->type));
}
