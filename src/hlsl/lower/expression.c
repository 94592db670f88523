/* Lowering expressions. As in fxc, &&, || and ?: evaluate all their operands. */
#include "hlsl/lower/builtins.h"

const ir_value *hlsl_convert_values(hlsl_lowering *lowering, const ir_value *values, const hlsl_type *from,
                                    const hlsl_type *to) {
    if (hlsl_same_type(from, to))
        return values;
    const hlsl_type *const *sources = hlsl_leaves(&lowering->module->types, from);
    const hlsl_type *const *targets = hlsl_leaves(&lowering->module->types, to);
    ir_value *result = hlsl_new_values(lowering, hlsl_components(to));
    for (uint32_t i = 0; i < hlsl_components(to); i++) {
        const uint32_t source = hlsl_source_component(from, to, i);
        result[i] = targets[i]->form == FORM_OBJECT
                        ? values[source]
                        : hlsl_convert(lowering->ir, values[source], sources[source]->scalar, targets[i]->scalar);
    }
    return result;
}

static const ir_value *lower_constant(hlsl_lowering *lowering, const hlsl_type *type, const uint32_t *words) {
    ir_value *result = hlsl_new_values(lowering, hlsl_components(type));
    for (uint32_t i = 0; i < hlsl_components(type); i++)
        result[i] = ir_uint(lowering->ir, words ? words[i] : 0);
    return result;
}

static const ir_value *lower_compose(hlsl_lowering *lowering, const ast_expr *expr) {
    const hlsl_type *const *targets = hlsl_leaves(&lowering->module->types, expr->type);
    ir_value *result = hlsl_new_values(lowering, hlsl_components(expr->type));
    for (uint32_t i = 0, filled = 0; i < expr->operand_count; i++) {
        const ast_expr *operand = expr->operands[i];
        const hlsl_type *const *sources = hlsl_leaves(&lowering->module->types, operand->type);
        const ir_value *values = hlsl_lower_expr(lowering, operand);
        for (uint32_t j = 0; j < hlsl_components(operand->type); j++, filled++)
            result[filled] = hlsl_convert(lowering->ir, values[j], sources[j]->scalar, targets[filled]->scalar);
    }
    return result;
}

static const ir_value *lower_unary(hlsl_lowering *lowering, const ast_expr *expr) {
    const ir_value *values = hlsl_lower_expr(lowering, expr->operands[0]);
    ir_value *result = hlsl_new_values(lowering, hlsl_components(expr->type));
    for (uint32_t i = 0; i < hlsl_components(expr->type); i++)
        result[i] = hlsl_unary(lowering->ir, expr->op, expr->type->scalar, values[i]);
    return result;
}

static ir_value divide(hlsl_lowering *lowering, const ast_expr *expr, scrim_scalar_type type, ir_value x, ir_value y) {
    ir_builder *ir = lowering->ir;
    uint32_t dividend = 0, divisor = 0;
    const bool knows_dividend = ir_is_constant(&lowering->code, x, &dividend);
    const bool knows_divisor = ir_is_constant(&lowering->code, y, &divisor);
    if (type != SCRIM_SCALAR_FLOAT && knows_dividend && knows_divisor && !divisor)
        hlsl_error(lowering->context, expr->at, "integer division by zero");
    const ir_value result = hlsl_binary(ir, expr->op, type, x, y);
    if (type != SCRIM_SCALAR_FLOAT || !hlsl_is_direct3d9(lowering->profile) || dividend || divisor)
        return result;
    /* Direct3D 9 multiplies by the reciprocal, and its zero times anything is zero. */
    return hlsl_select(ir, ir_op2(ir, IR_FEQ, x, ir_float(ir, 0)), x, result);
}

static const ir_value *operate(hlsl_lowering *lowering, const ast_expr *expr, const hlsl_type *type, const ir_value *x,
                               const ir_value *y) {
    /* Before shader model 5, a double is a float. */
    if (type->base == BASE_DOUBLE && lowering->profile.major >= 5 && !expr->is_constant)
        hlsl_fail(lowering->context, SCRIM_ERROR_UNSUPPORTED, expr->at, "double precision is not supported");
    ir_value *result = hlsl_new_values(lowering, hlsl_components(type));
    for (uint32_t i = 0; i < hlsl_components(type); i++)
        result[i] = expr->op == TOKEN_SLASH || expr->op == TOKEN_PERCENT
                        ? divide(lowering, expr, type->scalar, x[i], y[i])
                        : hlsl_binary(lowering->ir, expr->op, type->scalar, x[i], y[i]);
    return result;
}

static const ir_value *lower_binary(hlsl_lowering *lowering, const ast_expr *expr) {
    const ir_value *left = hlsl_lower_expr(lowering, expr->operands[0]);
    return operate(lowering, expr, expr->operands[0]->type, left, hlsl_lower_expr(lowering, expr->operands[1]));
}

static const ir_value *lower_select(hlsl_lowering *lowering, const ast_expr *expr) {
    const ir_value *condition = hlsl_lower_expr(lowering, expr->operands[0]);
    const ir_value *if_true = hlsl_lower_expr(lowering, expr->operands[1]);
    const ir_value *if_false = hlsl_lower_expr(lowering, expr->operands[2]);
    const bool is_single = hlsl_is_single(expr->operands[0]->type);
    ir_value *result = hlsl_new_values(lowering, hlsl_components(expr->type));
    for (uint32_t i = 0; i < hlsl_components(expr->type); i++)
        result[i] = hlsl_select(lowering->ir, condition[is_single ? 0 : i], if_true[i], if_false[i]);
    return result;
}

static void share_out(hlsl_lowering *lowering, const ast_expr *constructor, const ir_value *values) {
    for (uint32_t i = 0; i < constructor->operand_count; i++) {
        const ast_expr *part = constructor->operands[i];
        const hlsl_type *type = hlsl_with_base(&lowering->module->types, part->type, constructor->type->base);
        hlsl_store_result(lowering, part, hlsl_lower_place(lowering, part, true), type, values);
        values += hlsl_components(type);
    }
}

static const ir_value *lower_assignment(hlsl_lowering *lowering, const ast_expr *expr) {
    const ast_expr *target = expr->operands[0];
    const hlsl_type *type = expr->operands[1]->type;
    const ir_value *values = hlsl_lower_expr(lowering, expr->operands[1]), *before = NULL;
    if (target->kind == EXPR_COMPOSE) {
        share_out(lowering, target, values);
        return values;
    }
    const hlsl_place *place = hlsl_lower_place(lowering, target, true);
    if (expr->op != TOKEN_END) {
        before = hlsl_convert_values(lowering, hlsl_load(lowering, place), place->type, target->type);
        values = operate(lowering, expr, type, hlsl_convert_values(lowering, before, target->type, type), values);
        values = hlsl_convert_values(lowering, values, type, target->type);
    }
    hlsl_store_result(lowering, target, place, target->type, values);
    return expr->is_postfix ? before : values;
}

/* The snapshot that a parameter starts from. For an output, also sets where it goes. */
static const hlsl_place *lower_argument(hlsl_lowering *lowering, const ast_variable *parameter,
                                        const ast_expr *argument, const hlsl_place **target) {
    if (!hlsl_is_output(parameter))
        return hlsl_lower_snapshot(lowering, argument);
    *target = hlsl_lower_place(lowering, argument, true);
    if (!(parameter->modifiers & MODIFIER_IN))
        return NULL;
    const ir_value *values = hlsl_load(lowering, *target);
    values = hlsl_convert_values(lowering, values, (*target)->type, parameter->type);
    return hlsl_place_of_values(lowering, parameter->type, values);
}

/* Arguments are copied in and out. Only the object of a method is passed by reference. */
static const ir_value *lower_call(hlsl_lowering *lowering, const ast_expr *expr) {
    ast_function *function = expr->function;
    ast_variable *const *parameters = function->parameters.items;
    const size_t count = function->parameters.count;
    const hlsl_place **sources = ARENA_ARRAY(lowering->memory, const hlsl_place *, count * 2),
                     **targets = sources + count;
    hlsl_place *self = function->self ? hlsl_lower_place(lowering, expr->operands[count], false) : NULL;
    for (size_t i = 0; i < count; i++)
        sources[i] = lower_argument(lowering, parameters[i], expr->operands[i], &targets[i]);
    for (size_t i = 0; i < count; i++)
        hlsl_bind_variable(lowering, parameters[i], sources[i]);
    if (self) {
        self->type = function->owner;
        function->self->place = self;
        function->self->bound_stamp = lowering->stamp;
    }
    const ir_value *result = hlsl_lower_body(lowering, function, expr->at);
    for (size_t i = 0; i < count; i++)
        if (targets[i])
            hlsl_store_result(lowering, expr->operands[i], targets[i], parameters[i]->type,
                              hlsl_load(lowering, parameters[i]->place));
    return result;
}

static const ir_value *lower_by_kind(hlsl_lowering *lowering, const ast_expr *expr) {
    switch (expr->kind) {
    case EXPR_CONSTANT: return lower_constant(lowering, expr->type, expr->words);
    case EXPR_VARIABLE:
    case EXPR_MEMBER:
    case EXPR_SWIZZLE:
    case EXPR_INDEX: return hlsl_load(lowering, hlsl_lower_place(lowering, expr, false));
    case EXPR_CONVERT:
        return hlsl_convert_values(lowering, hlsl_lower_expr(lowering, expr->operands[0]), expr->operands[0]->type,
                                   expr->type);
    case EXPR_COMPOSE: return lower_compose(lowering, expr);
    case EXPR_UNARY: return lower_unary(lowering, expr);
    case EXPR_BINARY: return lower_binary(lowering, expr);
    case EXPR_SELECT: return lower_select(lowering, expr);
    case EXPR_ASSIGN: return lower_assignment(lowering, expr);
    case EXPR_SEQUENCE:
        hlsl_lower_expr(lowering, expr->operands[0]);
        return hlsl_lower_expr(lowering, expr->operands[1]);
    case EXPR_CALL: return lower_call(lowering, expr);
    case EXPR_INTRINSIC: return hlsl_lower_intrinsic(lowering, expr);
    case EXPR_METHOD: return hlsl_lower_method(lowering, expr);
    case EXPR_UNSUPPORTED:
        hlsl_fail(lowering->context, SCRIM_ERROR_UNSUPPORTED, expr->at, "%s not supported", expr->text);
    case EXPR_NAME: hlsl_error(lowering->context, expr->at, "undeclared identifier '%s'", expr->name->text);
    default: return lower_constant(lowering, expr->type, NULL);
    }
}

const ir_value *hlsl_lower_expr(hlsl_lowering *lowering, const ast_expr *expr) {
    hlsl_descend(lowering, hlsl_components(expr->type), expr->at);
    const ir_value *result = lower_by_kind(lowering, expr);
    hlsl_ascend(lowering);
    return result;
}
