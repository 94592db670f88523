/* The expression of #if, by precedence climbing over 64-bit integers. `live` is false in an operand that is not
 * evaluated, where dividing by zero is no error. */
#include "hlsl/source/preprocessor.h"

typedef struct number {
    uint64_t bits;
    bool is_unsigned;
} number;

typedef struct evaluator {
    hlsl_expander *expander;
    hlsl_location directive;
    hlsl_token token;
    uint32_t nesting;
} evaluator;

static number conditional(evaluator *e, bool live);

static void advance(evaluator *e) { e->token = hlsl_next_expanded(e->expander); }
static number truth(bool value) { return (number){value, false}; }

static _Noreturn void unexpected(const evaluator *e, const char *expected) {
    if (e->token.kind == TOKEN_END)
        hlsl_error(e->expander->context, e->directive, "expected %s before the end of the condition", expected);
    hlsl_error(e->expander->context, e->token.location, "expected %s in the condition, not '%s'", expected,
               e->token.symbol->text);
}

static void expect(evaluator *e, hlsl_token_kind kind) {
    if (e->token.kind != kind)
        unexpected(e, hlsl_token_kind_name(kind));
    advance(e);
}

static void enter(evaluator *e) {
    if (++e->nesting > HLSL_MAX_PREPROCESSOR_NESTING)
        hlsl_fail(e->expander->context, SCRIM_ERROR_LIMIT, e->directive,
                  "the condition nests deeper than the limit of %d", HLSL_MAX_PREPROCESSOR_NESTING);
}

static number defined(evaluator *e) {
    e->token = hlsl_next_unexpanded(e->expander);
    const bool in_parentheses = e->token.kind == TOKEN_LEFT_PAREN;
    if (in_parentheses)
        e->token = hlsl_next_unexpanded(e->expander);
    const bool is_defined = e->token.symbol->macro != NULL;
    expect(e, TOKEN_IDENTIFIER);
    if (in_parentheses)
        expect(e, TOKEN_RIGHT_PAREN);
    return truth(is_defined);
}

static number unary(evaluator *e, bool live) {
    const hlsl_token token = e->token;
    number value = {0};
    switch (token.kind) {
    case TOKEN_IDENTIFIER:
        if (!strcmp(token.symbol->text, "defined"))
            return defined(e);
        advance(e);
        return value;
    case TOKEN_INTEGER: advance(e); return (number){token.integer, token.suffix & SUFFIX_U || token.integer >> 63};
    case TOKEN_LEFT_PAREN:
        advance(e);
        value = conditional(e, live);
        expect(e, TOKEN_RIGHT_PAREN);
        return value;
    case TOKEN_PLUS:
    case TOKEN_MINUS:
    case TOKEN_TILDE:
    case TOKEN_BANG:
        enter(e);
        advance(e);
        value = unary(e, live);
        e->nesting--;
        value.bits = token.kind == TOKEN_MINUS ? 0 - value.bits : token.kind == TOKEN_TILDE ? ~value.bits : value.bits;
        return token.kind == TOKEN_BANG ? truth(!value.bits) : value;
    default: unexpected(e, "an integer");
    }
}

static uint64_t divide(number x, number y, bool remainder) {
    if (!y.bits)
        return 0;
    if (x.is_unsigned || y.is_unsigned)
        return remainder ? x.bits % y.bits : x.bits / y.bits;
    if (y.bits == UINT64_MAX)
        return remainder ? 0 : 0 - x.bits;
    return (uint64_t)(remainder ? (int64_t)x.bits % (int64_t)y.bits : (int64_t)x.bits / (int64_t)y.bits);
}

static number apply(hlsl_token_kind kind, number x, number y) {
    const bool is_unsigned = x.is_unsigned || y.is_unsigned;
    const bool less = is_unsigned ? x.bits < y.bits : (int64_t)x.bits < (int64_t)y.bits;
    const uint32_t shift = y.bits & 63;
    switch (kind) {
    case TOKEN_STAR: return (number){x.bits * y.bits, is_unsigned};
    case TOKEN_SLASH:
    case TOKEN_PERCENT: return (number){divide(x, y, kind == TOKEN_PERCENT), is_unsigned};
    case TOKEN_PLUS: return (number){x.bits + y.bits, is_unsigned};
    case TOKEN_MINUS: return (number){x.bits - y.bits, is_unsigned};
    case TOKEN_SHIFT_LEFT: return (number){x.bits << shift, x.is_unsigned};
    case TOKEN_SHIFT_RIGHT:
        return (number){x.is_unsigned ? x.bits >> shift : (uint64_t)((int64_t)x.bits >> shift), x.is_unsigned};
    case TOKEN_LESS: return truth(less);
    case TOKEN_GREATER: return truth(!less && x.bits != y.bits);
    case TOKEN_LESS_EQUAL: return truth(less || x.bits == y.bits);
    case TOKEN_GREATER_EQUAL: return truth(!less);
    case TOKEN_EQUAL: return truth(x.bits == y.bits);
    case TOKEN_NOT_EQUAL: return truth(x.bits != y.bits);
    case TOKEN_AMPERSAND: return (number){x.bits & y.bits, is_unsigned};
    case TOKEN_CARET: return (number){x.bits ^ y.bits, is_unsigned};
    case TOKEN_BAR: return (number){x.bits | y.bits, is_unsigned};
    case TOKEN_LOGICAL_AND: return truth(x.bits && y.bits);
    default: return truth(x.bits || y.bits);
    }
}

static number binary(evaluator *e, int weakest, bool live) {
    number left = unary(e, live);
    for (int precedence; (precedence = hlsl_binary_precedence(e->token.kind)) >= weakest;) {
        const hlsl_token operation = e->token;
        advance(e);
        const bool decided = operation.kind == (left.bits ? TOKEN_LOGICAL_OR : TOKEN_LOGICAL_AND);
        const number right = binary(e, precedence + 1, live && !decided);
        if (live && !right.bits && (operation.kind == TOKEN_SLASH || operation.kind == TOKEN_PERCENT))
            hlsl_error(e->expander->context, operation.location, "division by zero in the condition");
        left = apply(operation.kind, left, right);
    }
    return left;
}

static number conditional(evaluator *e, bool live) {
    enter(e);
    number value = binary(e, 1, live);
    if (e->token.kind == TOKEN_QUESTION) {
        advance(e);
        const number if_true = conditional(e, live && value.bits);
        expect(e, TOKEN_COLON);
        const number if_false = conditional(e, live && !value.bits);
        value = (number){value.bits ? if_true.bits : if_false.bits, if_true.is_unsigned || if_false.is_unsigned};
    }
    e->nesting--;
    return value;
}

bool hlsl_evaluate_condition(hlsl_expander *expander, hlsl_location at, const hlsl_token_list *line) {
    evaluator e = {.expander = expander, .directive = at};
    hlsl_begin_list(expander, line);
    advance(&e);
    const number value = conditional(&e, true);
    if (e.token.kind != TOKEN_END)
        hlsl_warning(expander->context, e.token.location, "what follows the condition is ignored");
    while (e.token.kind != TOKEN_END)
        e.token = hlsl_next_unexpanded(expander);
    hlsl_end_list(expander);
    return value.bits != 0;
}
