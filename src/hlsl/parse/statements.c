/* Parsing statements. */
#include "hlsl/parse/parser.h"

static ast_stmt *parse_statement(hlsl_parser *parser);

ast_stmt *hlsl_new_stmt(hlsl_parser *parser, ast_stmt_kind kind, hlsl_location at) {
    ast_stmt *stmt = ARENA_NEW(parser->memory, ast_stmt);
    stmt->kind = kind;
    stmt->at = at;
    return stmt;
}

/* ---- Where control goes ---- */

static bool contains_return(const ast_stmt *list) {
    for (; list; list = list->next)
        if (list->kind == STMT_RETURN || contains_return(list->body) || contains_return(list->otherwise))
            return true;
    return false;
}

/* Which way a loop, a switch or a constant condition goes is not known here, so a return within one is trusted. */
static bool leaves(const ast_stmt *stmt, bool by_any_jump) {
    switch (stmt->kind) {
    case STMT_RETURN: return true;
    case STMT_BREAK:
    case STMT_CONTINUE: return by_any_jump;
    case STMT_BLOCK: return hlsl_always_leaves(stmt->body, by_any_jump);
    case STMT_IF:
        if (stmt->expr->is_constant)
            return hlsl_always_leaves(stmt->body, by_any_jump) || hlsl_always_leaves(stmt->otherwise, by_any_jump);
        return hlsl_always_leaves(stmt->body, by_any_jump) && hlsl_always_leaves(stmt->otherwise, by_any_jump);
    default: return contains_return(stmt->body);
    }
}

bool hlsl_always_leaves(const ast_stmt *list, bool by_any_jump) {
    while (list && !leaves(list, by_any_jump))
        list = list->next;
    return list != NULL;
}

/* ---- Blocks and branches ---- */

ast_stmt *hlsl_parse_statements(hlsl_parser *parser) {
    ast_stmt *block = hlsl_new_stmt(parser, STMT_BLOCK, hlsl_expect(parser, TOKEN_LEFT_BRACE)->location);
    for (ast_stmt **tail = &block->body; !hlsl_accept(parser, TOKEN_RIGHT_BRACE); tail = &(*tail)->next)
        *tail = parse_statement(parser);
    return block;
}

static ast_stmt *parse_scoped(hlsl_parser *parser) {
    hlsl_open_scope(parser);
    ast_stmt *stmt = hlsl_at(parser, TOKEN_LEFT_BRACE) ? hlsl_parse_statements(parser) : parse_statement(parser);
    hlsl_close_scope(parser);
    return stmt;
}

static ast_expr *parse_parenthesized(hlsl_parser *parser) {
    hlsl_expect(parser, TOKEN_LEFT_PAREN);
    ast_expr *expr = hlsl_parse_expression(parser);
    hlsl_expect(parser, TOKEN_RIGHT_PAREN);
    return expr;
}

static void parse_if(hlsl_parser *parser, ast_stmt *stmt) {
    stmt->expr = hlsl_check_condition(parser, parse_parenthesized(parser));
    stmt->body = parse_scoped(parser);
    if (hlsl_accept_keyword(parser, KEYWORD_ELSE))
        stmt->otherwise = parse_scoped(parser);
}

/* ---- Loops ---- */

static void apply_loop_attributes(hlsl_parser *parser, ast_stmt *loop, const hlsl_attributes *attributes) {
    const hlsl_attribute *unroll = hlsl_find_attribute(attributes, "unroll");
    loop->unroll = unroll != NULL;
    loop->keep = hlsl_find_attribute(attributes, "loop") || hlsl_find_attribute(attributes, "fastopt");
    if (loop->unroll && loop->keep)
        hlsl_error(parser->context, loop->at, "[unroll] cannot go with [loop] or [fastopt]");
    if (unroll && unroll->arguments.count == 1 && unroll->arguments.items[0]->is_constant)
        loop->most_rounds = hlsl_constant_integer(parser, unroll->arguments.items[0], "the count of [unroll]");
}

static void parse_loop_body(hlsl_parser *parser, ast_stmt *loop) {
    ast_stmt *outer = parser->breakable;
    parser->breakable = loop;
    loop->body = parse_scoped(parser);
    parser->breakable = outer;
}

static ast_stmt *parse_expression_statement(hlsl_parser *parser) {
    const hlsl_location at = parser->token->location;
    if (hlsl_accept(parser, TOKEN_SEMICOLON))
        return hlsl_new_stmt(parser, STMT_BLOCK, at);
    ast_stmt *stmt = hlsl_new_stmt(parser, STMT_EXPRESSION, at);
    stmt->expr = hlsl_parse_expression(parser);
    hlsl_expect(parser, TOKEN_SEMICOLON);
    return stmt;
}

static ast_stmt *parse_for(hlsl_parser *parser, ast_stmt *loop) {
    ast_stmt *block = hlsl_new_stmt(parser, STMT_BLOCK, loop->at);
    hlsl_expect(parser, TOKEN_LEFT_PAREN);
    block->body =
        hlsl_starts_declaration(parser) ? hlsl_parse_declaration(parser, true) : parse_expression_statement(parser);
    block->body->next = loop;
    if (!hlsl_at(parser, TOKEN_SEMICOLON))
        loop->expr = hlsl_check_condition(parser, hlsl_parse_expression(parser));
    hlsl_expect(parser, TOKEN_SEMICOLON);
    if (!hlsl_at(parser, TOKEN_RIGHT_PAREN))
        loop->step = hlsl_parse_expression(parser);
    hlsl_expect(parser, TOKEN_RIGHT_PAREN);
    parse_loop_body(parser, loop);
    return block;
}

static ast_stmt *parse_loop(hlsl_parser *parser, const hlsl_attributes *attributes) {
    const hlsl_token *keyword = hlsl_take(parser);
    ast_stmt *loop = hlsl_new_stmt(parser, STMT_LOOP, keyword->location);
    apply_loop_attributes(parser, loop, attributes);
    if (keyword->symbol->keyword == KEYWORD_FOR)
        return parse_for(parser, loop);
    loop->tests_last = keyword->symbol->keyword == KEYWORD_DO;
    if (loop->tests_last) {
        parse_loop_body(parser, loop);
        if (!hlsl_accept_keyword(parser, KEYWORD_WHILE))
            hlsl_expected(parser, "'while'");
    }
    loop->expr = hlsl_check_condition(parser, parse_parenthesized(parser));
    if (loop->tests_last)
        hlsl_expect(parser, TOKEN_SEMICOLON);
    else
        parse_loop_body(parser, loop);
    return loop;
}

/* ---- Switches ---- */

static bool at_label(const hlsl_parser *parser) {
    return hlsl_at_keyword(parser, KEYWORD_CASE) || hlsl_at_keyword(parser, KEYWORD_DEFAULT);
}

/* The switch keeps all its labels too, to find one that repeats. */
static void parse_label(hlsl_parser *parser, ast_stmt *choice, ast_stmt *section) {
    const hlsl_token *keyword = hlsl_take(parser);
    bool repeats = false;
    if (keyword->symbol->keyword == KEYWORD_DEFAULT) {
        repeats = choice->is_default;
        choice->is_default = section->is_default = true;
    } else {
        const uint32_t label = hlsl_constant_integer(parser, hlsl_parse_expression(parser), "a case label");
        for (size_t i = 0; i < choice->labels.count; i++)
            repeats |= choice->labels.items[i] == label;
        hlsl_check_list_length(parser, choice->labels.count + 1, "case labels");
        ARENA_PUSH(parser->memory, choice->labels, label);
        ARENA_PUSH(parser->memory, section->labels, label);
    }
    if (repeats)
        hlsl_error(parser->context, keyword->location, "the switch already has this label");
    hlsl_expect(parser, TOKEN_COLON);
}

static ast_stmt *parse_case(hlsl_parser *parser, ast_stmt *choice) {
    ast_stmt *section = hlsl_new_stmt(parser, STMT_CASE, parser->token->location);
    if (!at_label(parser))
        hlsl_expected(parser, "'case'");
    while (at_label(parser))
        parse_label(parser, choice, section);
    for (ast_stmt **tail = &section->body; !at_label(parser) && !hlsl_at(parser, TOKEN_RIGHT_BRACE);
         tail = &(*tail)->next)
        *tail = parse_statement(parser);
    if (!hlsl_always_leaves(section->body, true))
        hlsl_error(parser->context, section->at, "a case must end with 'break' or 'return'");
    return section;
}

/* A variable that one case declares is in scope in the later ones, so it cannot be just a name for values. */
static void share_variables(const hlsl_parser *parser) {
    for (size_t i = parser->names.count; i-- > 0 && parser->names.items[i]->depth == parser->depth;)
        if (parser->names.items[i]->kind == NAME_VARIABLE)
            parser->names.items[i]->variable->assigned |= !parser->names.items[i]->variable->words;
}

static void parse_switch(hlsl_parser *parser, ast_stmt *choice) {
    ast_stmt *outer = parser->breakable, **tail = &choice->body;
    choice->expr =
        hlsl_check_conversion(parser, parse_parenthesized(parser), hlsl_vector_type(parser->types, BASE_INT, 1));
    hlsl_expect(parser, TOKEN_LEFT_BRACE);
    hlsl_open_scope(parser);
    parser->breakable = choice;
    do {
        *tail = parse_case(parser, choice);
        tail = &(*tail)->next;
    } while (!hlsl_accept(parser, TOKEN_RIGHT_BRACE));
    share_variables(parser);
    parser->breakable = outer;
    hlsl_close_scope(parser);
}

/* ---- Jumps ---- */

static void parse_return(hlsl_parser *parser, ast_stmt *stmt) {
    const ast_function *function = parser->function;
    const bool is_void = function->result->form == FORM_VOID;
    parser->return_count++;
    if (is_void != hlsl_at(parser, TOKEN_SEMICOLON))
        hlsl_error(parser->context, stmt->at, "'%s' %s return a value", function->name->text,
                   is_void ? "cannot" : "must");
    if (!is_void)
        stmt->expr = hlsl_check_conversion(parser, hlsl_parse_expression(parser), function->result);
}

static ast_stmt *parse_jump(hlsl_parser *parser, ast_stmt_kind kind) {
    const hlsl_token *keyword = hlsl_take(parser);
    ast_stmt *stmt = hlsl_new_stmt(parser, kind, keyword->location), *enclosing = parser->breakable;
    if (kind == STMT_RETURN)
        parse_return(parser, stmt);
    if ((kind == STMT_BREAK || kind == STMT_CONTINUE) && !enclosing)
        hlsl_error(parser->context, stmt->at, "'%s' is not inside a loop", keyword->symbol->text);
    if (kind == STMT_CONTINUE && enclosing->kind == STMT_SWITCH)
        hlsl_error(parser->context, stmt->at, "'continue' cannot be used in a switch");
    if (kind == STMT_CONTINUE)
        enclosing->has_continue = true;
    hlsl_expect(parser, TOKEN_SEMICOLON);
    return stmt;
}

static ast_stmt *parse_by_keyword(hlsl_parser *parser) {
    const hlsl_attributes attributes = hlsl_parse_attributes(parser);
    ast_stmt *stmt;
    switch (parser->token->symbol->keyword) {
    case KEYWORD_IF: parse_if(parser, stmt = hlsl_new_stmt(parser, STMT_IF, hlsl_take(parser)->location)); return stmt;
    case KEYWORD_SWITCH:
        parse_switch(parser, stmt = hlsl_new_stmt(parser, STMT_SWITCH, hlsl_take(parser)->location));
        return stmt;
    case KEYWORD_FOR:
    case KEYWORD_WHILE:
    case KEYWORD_DO: return parse_loop(parser, &attributes);
    case KEYWORD_BREAK: return parse_jump(parser, STMT_BREAK);
    case KEYWORD_CONTINUE: return parse_jump(parser, STMT_CONTINUE);
    case KEYWORD_RETURN: return parse_jump(parser, STMT_RETURN);
    case KEYWORD_DISCARD: return parse_jump(parser, STMT_DISCARD);
    default:
        if (hlsl_at(parser, TOKEN_LEFT_BRACE))
            return parse_scoped(parser);
        return hlsl_starts_declaration(parser) ? hlsl_parse_declaration(parser, false)
                                               : parse_expression_statement(parser);
    }
}

static ast_stmt *parse_statement(hlsl_parser *parser) {
    hlsl_nest(parser);
    ast_stmt *stmt = parse_by_keyword(parser);
    hlsl_unnest(parser);
    return stmt;
}
