/* The grammar of expressions. check.c and calls.c give them their types. */
#include "hlsl/parse/parser.h"

#include "base/ascii.h"

static ast_expr *parse_unary(hlsl_parser *parser);

ast_exprs hlsl_parse_arguments(hlsl_parser *parser) {
    ast_exprs arguments = {0};
    hlsl_expect(parser, TOKEN_LEFT_PAREN);
    for (bool more = !hlsl_at(parser, TOKEN_RIGHT_PAREN); more; more = hlsl_accept(parser, TOKEN_COMMA)) {
        ast_expr *argument = hlsl_parse_assignment(parser);
        ARENA_PUSH(parser->memory, arguments, argument);
    }
    hlsl_expect(parser, TOKEN_RIGHT_PAREN);
    return arguments;
}

/* ---- Primary expressions ---- */

static ast_expr *parse_number(hlsl_parser *parser) {
    const hlsl_token *token = hlsl_take(parser);
    const hlsl_base base = token->kind == TOKEN_INTEGER ? (token->suffix & SUFFIX_U ? BASE_UINT : BASE_INT)
                           : token->suffix & SUFFIX_H   ? BASE_HALF
                                                        : BASE_FLOAT;
    const uint32_t word = token->kind == TOKEN_INTEGER ? (uint32_t)token->integer : float_bits((float)token->real);
    ast_expr *expr = hlsl_make_scalar(parser, base, word, token->location);
    expr->is_literal = !token->suffix;
    return expr;
}

static ast_expr *parse_string(hlsl_parser *parser) {
    ast_expr *expr = hlsl_new_expr(parser, EXPR_STRING, parser->string_type, parser->token->location, NULL, 0);
    size_t length = 0;
    for (const hlsl_token *token = parser->token; token->kind == TOKEN_STRING; token++) {
        length += strlen(token->string);
        hlsl_check_memory(parser, length);
    }
    char *end = ARENA_ARRAY(parser->memory, char, length + 1);
    expr->text = end;
    while (hlsl_at(parser, TOKEN_STRING))
        end = stpcpy(end, hlsl_take(parser)->string);
    return expr;
}

/* A constructor, or Type::method(). */
static ast_expr *parse_after_type(hlsl_parser *parser) {
    const hlsl_location at = parser->token->location;
    const hlsl_type *type = hlsl_parse_specifier(parser, false).type;
    const hlsl_token *method = hlsl_accept(parser, TOKEN_SCOPE) ? hlsl_expect_name(parser) : NULL;
    const ast_exprs arguments = hlsl_parse_arguments(parser);
    if (method)
        return hlsl_check_member_call(parser, type, NULL, method, &arguments);
    if (!hlsl_is_numeric(type))
        hlsl_error(parser->context, at, "only a scalar, a vector or a matrix has a constructor");
    hlsl_check_parts(parser, type, &arguments, at, true);
    return hlsl_make_compose(parser, type, &arguments, at);
}

/* Direct3D 9's compiler took NULL, true and false in any letter case. */
static ast_expr *make_unknown(hlsl_parser *parser, const hlsl_symbol *symbol, hlsl_location at) {
    if (ascii_equal_ignoring_case(symbol->text, "true") || ascii_equal_ignoring_case(symbol->text, "false"))
        return hlsl_make_scalar(parser, BASE_BOOL, ascii_equal_ignoring_case(symbol->text, "true") ? UINT32_MAX : 0,
                                at);
    const bool is_null = ascii_equal_ignoring_case(symbol->text, "null");
    if (!is_null && !parser->in_state)
        hlsl_undeclared(parser, symbol, at, hlsl_is_name(parser->token) ? "type" : "identifier");
    ast_expr *expr = hlsl_new_expr(parser, is_null ? EXPR_NULL : EXPR_NAME,
                                   hlsl_vector_type(parser->types, BASE_INT, 1), at, NULL, 0);
    expr->name = symbol;
    return expr;
}

static ast_expr *parse_name(hlsl_parser *parser) {
    const hlsl_token *first = parser->token, *after_type = hlsl_skip_type(parser, first);
    if (after_type && (after_type->kind == TOKEN_LEFT_PAREN || after_type->kind == TOKEN_SCOPE) &&
        !hlsl_find_kind(first->symbol, NAME_FUNCTION))
        return parse_after_type(parser);
    const hlsl_symbol *symbol = hlsl_read_name(parser, &parser->token);
    if (hlsl_at(parser, TOKEN_LEFT_PAREN)) {
        const ast_exprs arguments = hlsl_parse_arguments(parser);
        return hlsl_check_call(parser, symbol, &arguments, first->location);
    }
    const hlsl_name *name = hlsl_find_name(symbol);
    if (name && name->kind == NAME_VARIABLE)
        return hlsl_make_variable(parser, name->variable, first->location);
    if (name && name->kind == NAME_FIELD && parser->function->self)
        return hlsl_make_field(parser, hlsl_make_variable(parser, parser->function->self, first->location), name->field,
                               first->location);
    if (name && (!parser->in_state || (name->kind == NAME_TYPE && hlsl_is_numeric(name->type) && name->depth)))
        hlsl_error(parser->context, first->location, "'%s' is not a value here", symbol->text);
    return make_unknown(parser, symbol, first->location);
}

static ast_expr *parse_primary(hlsl_parser *parser) {
    if (hlsl_at(parser, TOKEN_INTEGER) || hlsl_at(parser, TOKEN_FLOAT))
        return parse_number(parser);
    if (hlsl_at(parser, TOKEN_STRING))
        return parse_string(parser);
    if (hlsl_accept(parser, TOKEN_LEFT_PAREN)) {
        ast_expr *expr = hlsl_parse_expression(parser);
        hlsl_expect(parser, TOKEN_RIGHT_PAREN);
        return expr;
    }
    if (hlsl_at_keyword(parser, KEYWORD_TRUE) || hlsl_at_keyword(parser, KEYWORD_FALSE)) {
        const hlsl_token *token = hlsl_take(parser);
        return make_unknown(parser, token->symbol, token->location);
    }
    ast_expr *literal = hlsl_parse_object_literal(parser);
    if (!literal && !hlsl_is_name(parser->token))
        hlsl_expected(parser, "an expression");
    return literal ? literal : parse_name(parser);
}

/* ---- Operators ---- */

static ast_expr *parse_subscript(hlsl_parser *parser) {
    hlsl_expect(parser, TOKEN_LEFT_BRACKET);
    ast_expr *index = hlsl_parse_expression(parser);
    hlsl_expect(parser, TOKEN_RIGHT_BRACKET);
    return index;
}

static ast_expr *parse_member(hlsl_parser *parser, ast_expr *base) {
    const hlsl_token *name = hlsl_expect(parser, TOKEN_IDENTIFIER);
    const bool is_object = base->type->form == FORM_OBJECT && !hlsl_has_trait(base->type, TRAIT_INTERFACE);
    if (is_object && hlsl_at(parser, TOKEN_LEFT_BRACKET)) { /* .mips[level][place] and .sample[index][place] */
        ast_expr *level = parse_subscript(parser), *subscripts[] = {level, parse_subscript(parser)};
        return hlsl_check_method(parser, base, name->symbol->text, &(ast_exprs){subscripts, 2}, name->location);
    }
    if (!hlsl_at(parser, TOKEN_LEFT_PAREN))
        return hlsl_check_member(parser, base, name);
    const ast_exprs arguments = hlsl_parse_arguments(parser);
    return is_object ? hlsl_check_method(parser, base, name->symbol->text, &arguments, name->location)
                     : hlsl_check_member_call(parser, base->type, base, name, &arguments);
}

static ast_expr *make_increment(hlsl_parser *parser, const hlsl_token *op, ast_expr *target) {
    return hlsl_check_assignment(parser, op->kind == TOKEN_INCREMENT ? TOKEN_PLUS : TOKEN_MINUS, op->location, target,
                                 hlsl_make_scalar(parser, BASE_INT, 1, op->location));
}

static ast_expr *parse_postfix(hlsl_parser *parser) {
    for (ast_expr *expr = parse_primary(parser);;) {
        const hlsl_location at = parser->token->location;
        if (hlsl_accept(parser, TOKEN_DOT)) {
            expr = parse_member(parser, expr);
        } else if (hlsl_at(parser, TOKEN_LEFT_BRACKET)) {
            expr = hlsl_check_index(parser, expr, parse_subscript(parser), at);
        } else if (hlsl_at(parser, TOKEN_INCREMENT) || hlsl_at(parser, TOKEN_DECREMENT)) {
            expr = make_increment(parser, hlsl_take(parser), expr);
            expr->is_postfix = true;
        } else {
            return expr;
        }
    }
}

static bool starts_cast(hlsl_parser *parser) {
    const hlsl_token *after = hlsl_at(parser, TOKEN_LEFT_PAREN) ? hlsl_skip_type(parser, parser->token + 1) : NULL;
    if (!after || (after->kind != TOKEN_RIGHT_PAREN && after->kind != TOKEN_LEFT_BRACKET))
        return false;
    /* In `Texture = (Texture);`, the name is that of a variable which is declared later. */
    return !parser->in_state || after[1].kind != TOKEN_SEMICOLON;
}

static ast_expr *parse_prefixed(hlsl_parser *parser) {
    const hlsl_token *token = parser->token;
    if (starts_cast(parser)) {
        hlsl_take(parser);
        const hlsl_type *type = hlsl_parse_dimensions(parser, hlsl_parse_specifier(parser, false).type, NULL);
        hlsl_expect(parser, TOKEN_RIGHT_PAREN);
        return hlsl_check_cast(parser, parse_unary(parser), type, token->location);
    }
    if (hlsl_accept(parser, TOKEN_INCREMENT) || hlsl_accept(parser, TOKEN_DECREMENT))
        return make_increment(parser, token, parse_unary(parser));
    if (hlsl_accept(parser, TOKEN_PLUS) || hlsl_accept(parser, TOKEN_MINUS) || hlsl_accept(parser, TOKEN_BANG) ||
        hlsl_accept(parser, TOKEN_TILDE))
        return hlsl_check_unary(parser, token, parse_unary(parser));
    return parse_postfix(parser);
}

static ast_expr *parse_unary(hlsl_parser *parser) {
    hlsl_nest(parser);
    ast_expr *expr = parse_prefixed(parser);
    hlsl_unnest(parser);
    return expr;
}

static ast_expr *parse_binary(hlsl_parser *parser, int above) {
    ast_expr *left = parse_unary(parser);
    while (hlsl_binary_precedence(parser->token->kind) > above) {
        const hlsl_token *op = hlsl_take(parser);
        left = hlsl_check_binary(parser, op, left, parse_binary(parser, hlsl_binary_precedence(op->kind)));
    }
    return left;
}

ast_expr *hlsl_parse_angled(hlsl_parser *parser) { return parse_binary(parser, hlsl_binary_precedence(TOKEN_GREATER)); }

ast_expr *hlsl_parse_assignment(hlsl_parser *parser) {
    static const uint8_t OPERATORS[TOKEN_KIND_COUNT] = {
        [TOKEN_PLUS_ASSIGN] = TOKEN_PLUS,
        [TOKEN_MINUS_ASSIGN] = TOKEN_MINUS,
        [TOKEN_STAR_ASSIGN] = TOKEN_STAR,
        [TOKEN_SLASH_ASSIGN] = TOKEN_SLASH,
        [TOKEN_PERCENT_ASSIGN] = TOKEN_PERCENT,
        [TOKEN_AMPERSAND_ASSIGN] = TOKEN_AMPERSAND,
        [TOKEN_BAR_ASSIGN] = TOKEN_BAR,
        [TOKEN_CARET_ASSIGN] = TOKEN_CARET,
        [TOKEN_SHIFT_LEFT_ASSIGN] = TOKEN_SHIFT_LEFT,
        [TOKEN_SHIFT_RIGHT_ASSIGN] = TOKEN_SHIFT_RIGHT,
    };
    ast_expr *expr = parse_binary(parser, 0);
    const hlsl_token *op = parser->token;
    hlsl_nest(parser);
    if (hlsl_accept(parser, TOKEN_QUESTION)) {
        ast_expr *if_true = hlsl_parse_expression(parser);
        hlsl_expect(parser, TOKEN_COLON);
        expr = hlsl_check_select(parser, op->location, expr, if_true, hlsl_parse_assignment(parser));
    } else if (op->kind == TOKEN_ASSIGN || OPERATORS[op->kind]) {
        hlsl_take(parser);
        expr = hlsl_check_assignment(parser, OPERATORS[op->kind], op->location, expr, hlsl_parse_assignment(parser));
    }
    hlsl_unnest(parser);
    return expr;
}

ast_expr *hlsl_parse_expression(hlsl_parser *parser) {
    ast_expr *expr = hlsl_parse_assignment(parser);
    while (hlsl_accept(parser, TOKEN_COMMA)) {
        ast_expr *next = hlsl_parse_assignment(parser);
        expr = hlsl_new_expr(parser, EXPR_SEQUENCE, next->type, next->at, (ast_expr *[]){expr, next}, 2);
    }
    return expr;
}
