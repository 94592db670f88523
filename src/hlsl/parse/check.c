/* The types of expressions, other than calls. Literals that are only negated, converted or gathered stay literals,
 * which covers nearly every default and annotation without a lowering. */
#include "base/suggest.h"
#include "hlsl/parse/parser.h"

static const char *name_of(hlsl_parser *parser, const ast_expr *expr) {
    return hlsl_type_name(parser->types, expr->type);
}

/* ---- Making expressions ---- */

ast_expr *hlsl_new_expr(hlsl_parser *parser, ast_expr_kind kind, const hlsl_type *type, hlsl_location at,
                        ast_expr *const *operands, size_t count) {
    ast_expr *expr = arena_alloc(parser->memory, 1, sizeof *expr + count * sizeof *operands);
    *expr = (ast_expr){kind, at, type, (ast_expr **)(expr + 1), count};
    expr->is_constant = kind <= EXPR_SELECT || kind == EXPR_INTRINSIC;
    for (size_t i = 0; i < count; i++) {
        expr->operands[i] = operands[i];
        expr->depth = MAX(expr->depth, operands[i]->depth + 1);
        expr->is_constant &= operands[i]->is_constant;
        expr->reads_locals |= operands[i]->reads_locals;
    }
    if (expr->depth > HLSL_MAX_EXPRESSION_DEPTH)
        hlsl_fail(parser->context, SCRIM_ERROR_LIMIT, at, "an expression is more than %d operations deep",
                  HLSL_MAX_EXPRESSION_DEPTH);
    return expr;
}

static ast_expr *make_constant(hlsl_parser *parser, const hlsl_type *type, hlsl_location at, uint32_t **words) {
    ast_expr *expr = hlsl_new_expr(parser, EXPR_CONSTANT, type, at, NULL, 0);
    expr->words = *words = ARENA_ARRAY(parser->memory, uint32_t, hlsl_components(type));
    return expr;
}

ast_expr *hlsl_make_scalar(hlsl_parser *parser, hlsl_base base, uint32_t word, hlsl_location at) {
    uint32_t *words;
    ast_expr *expr = make_constant(parser, hlsl_vector_type(parser->types, base, 1), at, &words);
    words[0] = word;
    return expr;
}

ast_expr *hlsl_make_variable(hlsl_parser *parser, ast_variable *variable, hlsl_location at) {
    ast_expr *expr = hlsl_new_expr(parser, EXPR_VARIABLE, variable->type, at, NULL, 0);
    expr->variable = variable;
    expr->is_constant = variable->words && variable->storage != AST_UNIFORM;
    expr->reads_locals = !variable->words && variable->storage == AST_LOCAL;
    return expr;
}

ast_expr *hlsl_make_unsupported(hlsl_parser *parser, const hlsl_type *type, const char *what, hlsl_location at) {
    ast_expr *expr = hlsl_new_expr(parser, EXPR_UNSUPPORTED, type, at, NULL, 0);
    expr->text = what;
    return expr;
}

ast_expr *hlsl_make_field(hlsl_parser *parser, ast_expr *base, uint32_t field, hlsl_location at) {
    ast_expr *expr = hlsl_new_expr(parser, EXPR_MEMBER, base->type->fields.items[field].type, at, &base, 1);
    expr->field = field;
    return expr;
}

static ast_expr *convert(hlsl_parser *parser, ast_expr *expr, const hlsl_type *type) {
    if (hlsl_same_type(expr->type, type) || (expr->type->form == FORM_OBJECT && type->form == FORM_OBJECT))
        return expr;
    if (hlsl_has_trait(type, TRAIT_INTERFACE))
        return hlsl_make_unsupported(parser, type, "interfaces are", expr->at);
    if (expr->kind != EXPR_CONSTANT || !hlsl_is_numeric(expr->type) || !hlsl_is_numeric(type))
        return hlsl_new_expr(parser, EXPR_CONVERT, type, expr->at, &expr, 1);
    uint32_t *words;
    ast_expr *result = make_constant(parser, type, expr->at, &words);
    for (uint32_t i = 0; i < hlsl_components(type); i++)
        words[i] = hlsl_convert_word(expr->words[hlsl_source_component(expr->type, type, i)], expr->type->scalar,
                                     type->scalar);
    return result;
}

ast_expr *hlsl_make_conversion(hlsl_parser *parser, ast_expr *expr, const hlsl_type *type) {
    if (parser->module->warns_of_truncation && hlsl_is_numeric(expr->type) &&
        hlsl_components(type) < hlsl_components(expr->type))
        hlsl_warning(parser->context, expr->at, "implicit truncation from '%s' to '%s'", name_of(parser, expr),
                     hlsl_type_name(parser->types, type));
    return convert(parser, expr, type);
}

ast_expr *hlsl_make_compose(hlsl_parser *parser, const hlsl_type *type, const ast_exprs *parts, hlsl_location at) {
    for (size_t i = 0; i < parts->count; i++)
        if (parts->items[i]->kind != EXPR_CONSTANT || !hlsl_is_numeric(parts->items[i]->type))
            return hlsl_new_expr(parser, EXPR_COMPOSE, type, at, parts->items, parts->count);
    uint32_t *words;
    ast_expr *result = make_constant(parser, type, at, &words);
    const hlsl_type *const *leaves = hlsl_leaves(parser->types, type);
    for (size_t i = 0; i < parts->count; i++)
        for (uint32_t j = 0; j < hlsl_components(parts->items[i]->type); j++)
            *words++ = hlsl_convert_word(parts->items[i]->words[j], parts->items[i]->type->scalar, (*leaves++)->scalar);
    return result;
}

/* ---- Conversions ---- */

bool hlsl_check_parts(hlsl_parser *parser, const hlsl_type *type, const ast_exprs *parts, hlsl_location at, bool must) {
    size_t count = 0;
    for (size_t i = 0; i < parts->count; i++)
        count += hlsl_components(parts->items[i]->type);
    if (count != hlsl_components(type))
        hlsl_error(parser->context, at, "'%s' has %u components, but %zu are given",
                   hlsl_type_name(parser->types, type), hlsl_components(type), count);
    const hlsl_type *const *targets = hlsl_leaves(parser->types, type);
    for (size_t i = 0; i < parts->count; i++) {
        const ast_expr *part = parts->items[i];
        const hlsl_type *const *sources = hlsl_leaves(parser->types, part->type);
        for (uint32_t j = 0; j < hlsl_components(part->type); j++, targets++) {
            if (part->kind == EXPR_NULL || hlsl_leaf_converts(sources[j], *targets))
                continue;
            if (must || (hlsl_object_count(part->type) && part->kind < EXPR_STRING))
                hlsl_error(parser->context, part->at, "cannot convert from '%s' to '%s'", name_of(parser, part),
                           hlsl_type_name(parser->types, *targets));
            return false;
        }
    }
    return true;
}

static void require_conversion(hlsl_parser *parser, const ast_expr *expr, const hlsl_type *type, bool by_cast) {
    if (!hlsl_converts(parser->types, expr->type, type, by_cast))
        hlsl_error(parser->context, expr->at, "cannot convert from '%s' to '%s'", name_of(parser, expr),
                   hlsl_type_name(parser->types, type));
}

ast_expr *hlsl_check_conversion(hlsl_parser *parser, ast_expr *expr, const hlsl_type *type) {
    if (expr->kind == EXPR_NULL && type->form == FORM_OBJECT)
        return hlsl_new_expr(parser, EXPR_COMPOSE, type, expr->at, &expr, 1);
    require_conversion(parser, expr, type, false);
    return hlsl_make_conversion(parser, expr, type);
}

ast_expr *hlsl_check_cast(hlsl_parser *parser, ast_expr *expr, const hlsl_type *type, hlsl_location at) {
    require_conversion(parser, expr, type, true);
    ast_expr *cast = convert(parser, expr, type);
    if (cast != expr) {
        cast->at = at;
        cast->is_cast = true;
    }
    return cast;
}

static void require_numeric(hlsl_parser *parser, const ast_expr *expr) {
    if (!hlsl_is_numeric(expr->type))
        hlsl_error(parser->context, expr->at, "expected a scalar, a vector or a matrix, not '%s'",
                   name_of(parser, expr));
}

static ast_expr *to_base(hlsl_parser *parser, ast_expr *expr, hlsl_base base) {
    return hlsl_make_conversion(parser, expr, hlsl_with_base(parser->types, expr->type, base));
}

ast_expr *hlsl_check_condition(hlsl_parser *parser, ast_expr *expr) {
    if (!hlsl_is_single(expr->type))
        hlsl_error(parser->context, expr->at, "a condition must be a scalar, not '%s'", name_of(parser, expr));
    return to_base(parser, expr, BASE_BOOL);
}

/* ---- Operators ---- */

static void require_integer(hlsl_parser *parser, const ast_expr *expr) {
    if (expr->type->scalar == SCRIM_SCALAR_FLOAT)
        hlsl_error(parser->context, expr->at, "a bitwise operator needs integers, not '%s'", name_of(parser, expr));
}

static hlsl_base without_bool(hlsl_base base) { return base == BASE_BOOL ? BASE_INT : base; }

/* fxc turns !(a < b) into a >= b, though they differ for NaN. */
static ast_expr *negate_logically(hlsl_parser *parser, ast_expr *operand, hlsl_location at) {
    static const uint8_t OPPOSITES[TOKEN_KIND_COUNT] = {[TOKEN_LESS] = TOKEN_GREATER_EQUAL,
                                                        [TOKEN_GREATER_EQUAL] = TOKEN_LESS,
                                                        [TOKEN_GREATER] = TOKEN_LESS_EQUAL,
                                                        [TOKEN_LESS_EQUAL] = TOKEN_GREATER};
    if (operand->kind == EXPR_BINARY && OPPOSITES[operand->op]) {
        operand->op = OPPOSITES[operand->op];
        return operand;
    }
    operand = to_base(parser, operand, BASE_BOOL);
    ast_expr *expr = hlsl_new_expr(parser, EXPR_UNARY, operand->type, at, &operand, 1);
    expr->op = TOKEN_BANG;
    return expr;
}

ast_expr *hlsl_check_unary(hlsl_parser *parser, const hlsl_token *op, ast_expr *operand) {
    require_numeric(parser, operand);
    if (op->kind == TOKEN_BANG)
        return negate_logically(parser, operand, op->location);
    if (op->kind == TOKEN_TILDE)
        require_integer(parser, operand);
    operand = to_base(parser, operand, without_bool(operand->type->base));
    if (op->kind == TOKEN_MINUS && operand->kind == EXPR_CONSTANT && operand->type->form == FORM_SCALAR) {
        const uint32_t word = operand->words[0];
        ast_expr *negated = hlsl_make_scalar(
            parser, operand->type->base,
            operand->type->scalar == SCRIM_SCALAR_FLOAT ? word ^ float_bits(-0.0f) : 0 - word, op->location);
        negated->is_literal = operand->is_literal;
        return negated;
    }
    ast_expr *expr = hlsl_new_expr(parser, EXPR_UNARY, operand->type, op->location, &operand, 1);
    expr->op = op->kind;
    return expr;
}

static const hlsl_type *common_type(hlsl_parser *parser, hlsl_location at, const ast_expr *a, const ast_expr *b) {
    require_numeric(parser, a);
    require_numeric(parser, b);
    const hlsl_type *shape = hlsl_common_shape(a->type, b->type);
    if (!shape)
        hlsl_error(parser->context, at, "'%s' and '%s' do not go together", name_of(parser, a), name_of(parser, b));
    /* A literal takes the precision of the other operand. */
    const ast_expr *typed = a->is_literal ? b : b->is_literal ? a : NULL;
    const bool keeps_base = typed && a->type->scalar == b->type->scalar;
    return hlsl_with_base(parser->types, shape, keeps_base ? typed->type->base : MAX(a->type->base, b->type->base));
}

/* The type that both operands are brought to. */
static const hlsl_type *operation_type(hlsl_parser *parser, hlsl_token_kind op, hlsl_location at, const ast_expr *left,
                                       const ast_expr *right) {
    const hlsl_type *type = common_type(parser, at, left, right);
    const bool shifts = op == TOKEN_SHIFT_LEFT || op == TOKEN_SHIFT_RIGHT;
    const bool is_bitwise = op == TOKEN_AMPERSAND || op == TOKEN_BAR || op == TOKEN_CARET;
    if (shifts || is_bitwise) {
        require_integer(parser, left);
        require_integer(parser, right);
    }
    if (op == TOKEN_LOGICAL_AND || op == TOKEN_LOGICAL_OR)
        return hlsl_with_base(parser->types, type, BASE_BOOL);
    if (is_bitwise || op == TOKEN_EQUAL || op == TOKEN_NOT_EQUAL)
        return type;
    return hlsl_with_base(parser->types, type,
                          without_bool(shifts && !left->is_literal ? left->type->base : type->base));
}

ast_expr *hlsl_check_binary(hlsl_parser *parser, const hlsl_token *op, ast_expr *left, ast_expr *right) {
    const hlsl_type *type = operation_type(parser, op->kind, op->location, left, right);
    const int precedence = hlsl_binary_precedence(op->kind);
    const bool compares =
        precedence == hlsl_binary_precedence(TOKEN_EQUAL) || precedence == hlsl_binary_precedence(TOKEN_LESS);
    ast_expr *operands[] = {hlsl_make_conversion(parser, left, type), hlsl_make_conversion(parser, right, type)};
    ast_expr *expr =
        hlsl_new_expr(parser, EXPR_BINARY, compares ? hlsl_with_base(parser->types, type, BASE_BOOL) : type,
                      op->location, operands, 2);
    expr->op = op->kind;
    expr->is_literal = left->is_literal && right->is_literal && !compares;
    return expr;
}

ast_expr *hlsl_check_select(hlsl_parser *parser, hlsl_location at, ast_expr *condition, ast_expr *a, ast_expr *b) {
    require_numeric(parser, condition);
    const hlsl_type *type = a->type, *test = condition->type;
    if (hlsl_is_numeric(a->type) || !hlsl_converts(parser->types, b->type, a->type, false))
        type = common_type(parser, at, a, b);
    if (hlsl_is_single(type) && !hlsl_is_single(test))
        type = hlsl_with_base(parser->types, test, type->base);
    if (!hlsl_is_single(test) && (test->rows != type->rows || test->columns != type->columns))
        hlsl_error(parser->context, at, "a condition of type '%s' cannot choose between values of type '%s'",
                   name_of(parser, condition), hlsl_type_name(parser->types, type));
    ast_expr *operands[] = {to_base(parser, condition, BASE_BOOL), hlsl_make_conversion(parser, a, type),
                            hlsl_make_conversion(parser, b, type)};
    return hlsl_new_expr(parser, EXPR_SELECT, type, at, operands, 3);
}

/* ---- Assignment ---- */

ast_variable *hlsl_root_variable(const ast_expr *expr) {
    while (expr->kind >= EXPR_MEMBER && expr->kind <= EXPR_INDEX)
        expr = expr->operands[0];
    return expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
}

static bool repeats_component(const ast_expr *swizzle) {
    uint32_t seen = 0;
    for (uint32_t i = 0; i < hlsl_components(swizzle->type); i++)
        seen |= 1U << swizzle->swizzle[i];
    return (uint32_t)__builtin_popcount(seen) < hlsl_components(swizzle->type);
}

/* A cast can pick part of what is written to. Between numeric types it can also convert the value. */
static bool narrows_target(hlsl_parser *parser, const ast_expr *cast) {
    const hlsl_type *from = cast->operands[0]->type, *to = cast->type;
    if (!cast->is_cast || hlsl_components(to) > hlsl_components(from) || hlsl_is_numeric(from) != hlsl_is_numeric(to))
        return false;
    for (uint32_t i = 0; !hlsl_is_numeric(to) && i < hlsl_components(to); i++)
        if (hlsl_leaves(parser->types, from)[i]->scalar != hlsl_leaves(parser->types, to)[i]->scalar)
            return false;
    return true;
}

static bool is_part_of_target(hlsl_parser *parser, const ast_expr *expr) {
    switch (expr->kind) {
    case EXPR_MEMBER: return true;
    case EXPR_INDEX: return expr->operands[0]->type->form != FORM_OBJECT;
    case EXPR_SWIZZLE: return !repeats_component(expr);
    case EXPR_CONVERT: return narrows_target(parser, expr);
    default: return false;
    }
}

void hlsl_check_target(hlsl_parser *parser, const ast_expr *target) {
    const ast_expr *root = target;
    while (is_part_of_target(parser, root))
        root = root->operands[0];
    if (root->kind == EXPR_UNSUPPORTED)
        return;
    if (root->kind != EXPR_VARIABLE)
        hlsl_error(parser->context, target->at, "this cannot be written to");
    if ((root->variable->modifiers & (MODIFIER_CONST | MODIFIER_OUT)) == MODIFIER_CONST)
        hlsl_error(parser->context, target->at, "'%s' is constant", root->variable->name->text);
    root->variable->assigned = true;
}

static void refuse_converting_casts(hlsl_parser *parser, const ast_expr *target) {
    for (; target->operand_count; target = target->operands[0])
        if (target->kind == EXPR_CONVERT && target->type->base != target->operands[0]->type->base)
            hlsl_error(parser->context, target->at,
                       "from shader model 4 on, a cast of a target cannot change its base type");
}

ast_expr *hlsl_check_assignment(hlsl_parser *parser, hlsl_token_kind op, hlsl_location at, ast_expr *target,
                                ast_expr *value) {
    /* A constructor of targets, as in float4(a, b) = c, shares the value out among them. */
    const bool shares_out = target->kind == EXPR_COMPOSE && op == TOKEN_END;
    for (uint32_t i = 0; i < (shares_out ? target->operand_count : 1); i++) {
        if (shares_out)
            require_numeric(parser, target->operands[i]);
        hlsl_check_target(parser, shares_out ? target->operands[i] : target);
    }
    if (parser->module->profile.major >= 4)
        refuse_converting_casts(parser, target);
    if (op == TOKEN_END) {
        value = hlsl_check_conversion(parser, value, target->type);
    } else {
        value = hlsl_make_conversion(parser, value, operation_type(parser, op, at, target, value));
        require_conversion(parser, value, target->type, false);
    }
    ast_expr *expr = hlsl_new_expr(parser, EXPR_ASSIGN, target->type, at, (ast_expr *[]){target, value}, 2);
    expr->op = op;
    return expr;
}

/* ---- Members and elements ---- */

/* Each returns the count of components, or 0 when the text is no swizzle of the type. */
static uint32_t read_vector_swizzle(const hlsl_type *type, const char *text, uint8_t picks[4]) {
    const char *letters = strchr("xyzw", text[0]) ? "xyzw" : "rgba";
    uint32_t count = 0;
    for (; text[count]; count++) {
        const char *found = strchr(letters, text[count]);
        if (count == 4 || !found || found - letters >= type->columns)
            return 0;
        picks[count] = found - letters;
    }
    return count;
}

static uint32_t read_matrix_swizzle(const hlsl_type *type, const char *text, uint8_t picks[4]) {
    const bool from_zero = text[1] == 'm';
    const char *prefix = from_zero ? "_m" : "_";
    uint32_t count = 0;
    for (; *text; text += 2) {
        if (count == 4 || strncmp(text, prefix, strlen(prefix)) != 0)
            return 0;
        text += strlen(prefix);
        const uint32_t first = from_zero ? '0' : '1', row = (uint8_t)text[0] - first;
        if (row >= type->rows || (uint8_t)text[1] - first >= type->columns)
            return 0;
        picks[count++] = row * type->columns + ((uint8_t)text[1] - first);
    }
    return count;
}

ast_expr *hlsl_check_member(hlsl_parser *parser, ast_expr *base, const hlsl_token *name) {
    const hlsl_type *type = base->type;
    const char *text = name->symbol->text;
    for (size_t i = type->fields.count; i-- > 0;)
        if (type->fields.items[i].name == name->symbol)
            return hlsl_make_field(parser, base, i, name->location);
    if (type->form == FORM_ARRAY && strcmp(text, "Length") == 0)
        return hlsl_make_scalar(parser, BASE_UINT, type->length, name->location);
    if (hlsl_has_trait(type, TRAIT_DIMENSION) && strcmp(text, "Length") == 0)
        return hlsl_check_method(parser, base, text, &(ast_exprs){0}, name->location);
    uint8_t picks[4] = {0};
    const uint32_t count = !hlsl_is_numeric(type)      ? 0
                           : type->form == FORM_MATRIX ? read_matrix_swizzle(type, text, picks)
                                                       : read_vector_swizzle(type, text, picks);
    if (!count) {
        suggestion search = {text};
        for (size_t i = 0; i < type->fields.count; i++)
            suggest_offer(&search, type->fields.items[i].name->text);
        hlsl_error(parser->context, name->location, "'%s' has no member '%s'%s", name_of(parser, base), text,
                   suggest_phrase(&search, "", ""));
    }
    ast_expr *expr = hlsl_new_expr(parser, EXPR_SWIZZLE, hlsl_vector_type(parser->types, type->base, count),
                                   name->location, &base, 1);
    memcpy(expr->swizzle, picks, sizeof picks);
    return expr;
}

static const hlsl_type *element_of(hlsl_parser *parser, const ast_expr *base) {
    const hlsl_type *type = base->type;
    if (type->form == FORM_VECTOR)
        return hlsl_vector_type(parser->types, type->base, 1);
    if (type->form == FORM_MATRIX)
        return hlsl_numeric_type(parser->types, type->base, FORM_VECTOR, 1, type->columns);
    if (!type->element || type->has_stream != type->element->has_stream)
        hlsl_error(parser->context, base->at, "'%s' cannot be indexed", name_of(parser, base));
    return type->element;
}

ast_expr *hlsl_check_index(hlsl_parser *parser, ast_expr *base, ast_expr *index, hlsl_location at) {
    if (hlsl_has_trait(base->type, TRAIT_FORMAT | TRAIT_WRITABLE)) {
        if (hlsl_is_numeric(index->type) && hlsl_components(index->type) > hlsl_coordinate_count(NULL, base->type) +
                                                                               hlsl_has_trait(base->type, TRAIT_LAYERS))
            hlsl_error(parser->context, index->at, "'%s' has too many components to index '%s'", name_of(parser, index),
                       name_of(parser, base));
        return hlsl_check_method(parser, base, "[]", &(ast_exprs){&index, 1}, at);
    }
    const hlsl_type *element = element_of(parser, base);
    if (index->type->form != FORM_SCALAR)
        hlsl_error(parser->context, index->at, "an index must be a scalar, not '%s'", name_of(parser, index));
    index = to_base(parser, index, BASE_INT);
    ast_variable *root = hlsl_root_variable(base);
    if (root && base->type->form == FORM_ARRAY && !index->is_constant)
        root->indexed = true;
    return hlsl_new_expr(parser, EXPR_INDEX, element, at, (ast_expr *[]){base, index}, 2);
}

/* ---- Constants ---- */

/* In an effect a parameter stands for its default here, as it did for Direct3D 9's compiler. */
const uint32_t *hlsl_constant_words(hlsl_parser *parser, ast_expr *expr, const char *what) {
    const uint32_t *words =
        expr->reads_locals ? NULL : hlsl_evaluate(parser->module, expr, hlsl_is_effect(parser->module));
    if (!words)
        hlsl_error(parser->context, expr->at, "%s must be constant", what);
    return words;
}

uint32_t hlsl_constant_integer(hlsl_parser *parser, ast_expr *expr, const char *what) {
    if (!hlsl_is_single(expr->type))
        hlsl_error(parser->context, expr->at, "%s must be a scalar, not '%s'", what, name_of(parser, expr));
    return hlsl_constant_words(parser, to_base(parser, expr, BASE_INT), what)[0];
}
