/* Parsing what only effects have: state blocks, shaders as values, passes and techniques. */
#include "hlsl/parse/parser.h"

/* ---- States ---- */

static bool ends_value(const hlsl_token *token) {
    return token->kind == TOKEN_SEMICOLON || token->kind == TOKEN_COMMA || token->kind == TOKEN_RIGHT_PAREN;
}

static void note_bare_names(hlsl_parser *parser, ast_state_value *value) {
    const hlsl_token *last = parser->token;
    while (last->kind == TOKEN_IDENTIFIER && last[1].kind == TOKEN_BAR)
        last += 2;
    if (last->kind != TOKEN_IDENTIFIER || !ends_value(last + 1))
        return;
    for (const hlsl_token *token = parser->token; token <= last; token += 2)
        ARENA_PUSH(parser->memory, value->names, token->symbol->text);
}

/* A list in braces is an array of its numbers. */
static ast_expr *parse_state_list(hlsl_parser *parser) {
    const hlsl_location at = parser->token->location;
    ast_exprs parts = {0};
    hlsl_parse_list(parser, &parts);
    hlsl_base base = parts.items[0]->type->base;
    size_t count = 0;
    for (size_t i = 0; i < parts.count; i++) {
        if (!hlsl_is_numeric(parts.items[i]->type))
            return hlsl_make_unsupported(parser, parser->string_type, "a state that lists objects is", at);
        base = parts.items[i]->type->base == base ? base : BASE_FLOAT;
        count += hlsl_components(parts.items[i]->type);
    }
    const hlsl_type *type = hlsl_array_type(parser->types, hlsl_vector_type(parser->types, base, 1), count, at);
    return hlsl_make_compose(parser, type, &parts, at);
}

static void parse_state_value(hlsl_parser *parser, ast_state *state) {
    ast_state_value value = {0};
    note_bare_names(parser, &value);
    if (value.names.count > 1 && !hlsl_find_kind(parser->token->symbol, NAME_VARIABLE)) {
        parser->token += value.names.count * 2 - 1;
    } else if (hlsl_accept(parser, TOKEN_LESS)) {
        value.expr = hlsl_parse_angled(parser);
        hlsl_expect(parser, TOKEN_GREATER);
    } else {
        value.expr = hlsl_at(parser, TOKEN_LEFT_BRACE) ? parse_state_list(parser) : hlsl_parse_assignment(parser);
    }
    ARENA_PUSH(parser->memory, state->values, value);
}

static void parse_state_call(hlsl_parser *parser, ast_state *state) {
    static const struct {
        const char *name;
        size_t least, most;
    } CALLS[] = {
        {"SetVertexShader", 1, 1},      {"SetGeometryShader", 1, 1},  {"SetPixelShader", 1, 1},
        {"SetHullShader", 1, 1},        {"SetDomainShader", 1, 1},    {"SetComputeShader", 1, 1},
        {"SetBlendState", 3, 3},        {"GenerateMips", 1, 1},       {"SetRasterizerState", 1, 1},
        {"SetDepthStencilState", 2, 2}, {"OMSetRenderTargets", 2, 9},
    };
    state->is_call = true;
    for (bool more = !hlsl_at(parser, TOKEN_RIGHT_PAREN); more; more = hlsl_accept(parser, TOKEN_COMMA))
        parse_state_value(parser, state);
    hlsl_expect(parser, TOKEN_RIGHT_PAREN);
    for (size_t i = 0; i < COUNT_OF(CALLS); i++)
        if (strcmp(CALLS[i].name, state->name) == 0 && state->values.count >= CALLS[i].least &&
            state->values.count <= CALLS[i].most)
            return;
    hlsl_error(parser->context, state->at, "no state is set by %s() with %zu arguments", state->name,
               state->values.count);
}

static ast_state parse_state(hlsl_parser *parser) {
    const hlsl_token *name = hlsl_expect(parser, TOKEN_IDENTIFIER);
    ast_state state = {name->symbol->text, name->location, HLSL_NONE};
    if (hlsl_accept(parser, TOKEN_LEFT_PAREN)) {
        parse_state_call(parser, &state);
    } else {
        if (hlsl_accept(parser, TOKEN_LEFT_BRACKET)) {
            const uint64_t index = hlsl_expect(parser, TOKEN_INTEGER)->integer;
            state.index = MIN(index, INT32_MAX);
            hlsl_expect(parser, TOKEN_RIGHT_BRACKET);
        }
        hlsl_expect(parser, TOKEN_ASSIGN);
        parse_state_value(parser, &state);
    }
    hlsl_expect(parser, TOKEN_SEMICOLON);
    return state;
}

ast_expr *hlsl_parse_states(hlsl_parser *parser) {
    ast_expr *expr = hlsl_new_expr(parser, EXPR_STATES, parser->sampler_type, parser->token->location, NULL, 0);
    ast_states *states = ARENA_NEW(parser->memory, ast_states);
    const bool was_in_state = parser->in_state;
    parser->in_state = true;
    hlsl_expect(parser, TOKEN_LEFT_BRACE);
    while (!hlsl_accept(parser, TOKEN_RIGHT_BRACE)) {
        if (hlsl_accept(parser, TOKEN_SEMICOLON))
            continue;
        const ast_state state = parse_state(parser);
        ARENA_PUSH(parser->memory, *states, state);
    }
    parser->in_state = was_in_state;
    expr->states = states;
    return expr;
}

/* ---- Shaders ---- */

/* The same tokens give the same program, so that the runtime compiles it once however many passes use it. */
static const hlsl_program *share_program(hlsl_parser *parser, hlsl_program *program, const hlsl_token *first) {
    const size_t count = parser->token - first;
    const void **key = ARENA_ARRAY(parser->memory, const void *, count + 2);
    for (size_t i = 0; i < count; i++)
        key[i] = first[i].symbol;
    key[count] = program->function;
    key[count + 1] = parser->inside.space;
    void **slot = map_slot(&parser->programs, parser->memory, key, (count + 2) * sizeof *key);
    if (!*slot)
        *slot = program;
    return *slot;
}

static const hlsl_program *parse_program(hlsl_parser *parser, bool has_comma) {
    const hlsl_token *first = hlsl_expect_name(parser);
    hlsl_program *program = ARENA_NEW(parser->memory, hlsl_program);
    if (!hlsl_find_profile(first->symbol->text, &program->profile) || !program->profile.major)
        hlsl_error(parser->context, first->location, "'%s' is not a profile", first->symbol->text);
    if (has_comma)
        hlsl_expect(parser, TOKEN_COMMA);
    if (!hlsl_is_name(parser->token))
        hlsl_expected(parser, "a function's name");
    program->at = parser->token->location;
    const hlsl_symbol *name = hlsl_read_name(parser, &parser->token);
    const ast_exprs arguments = hlsl_parse_arguments(parser);
    hlsl_check_program(parser, program, name, &arguments);
    return share_program(parser, program, first);
}

/* `asm { ... }`, which an old vertex shader may precede with `decl { ... }`. */
static bool at_assembly(const hlsl_parser *parser) {
    return hlsl_at(parser, TOKEN_IDENTIFIER) && parser->token[1].kind == TOKEN_LEFT_BRACE &&
           (hlsl_at_word(parser, "asm") || hlsl_at_word(parser, "decl"));
}

static const hlsl_program *unsupported_program(hlsl_parser *parser, hlsl_location at, const char *what) {
    return arena_copy(parser->memory, &(hlsl_program){at, .unsupported = what}, sizeof(hlsl_program));
}

static ast_expr *parse_shader(hlsl_parser *parser) {
    ast_expr *expr = hlsl_new_expr(parser, EXPR_PROGRAM, parser->shader_type, parser->token->location, NULL, 0);
    if (hlsl_accept_keyword(parser, KEYWORD_COMPILE)) {
        expr->program = parse_program(parser, false);
    } else if (hlsl_accept_keyword(parser, KEYWORD_COMPILE_SHADER)) {
        hlsl_expect(parser, TOKEN_LEFT_PAREN);
        expr->program = parse_program(parser, true);
        hlsl_expect(parser, TOKEN_RIGHT_PAREN);
    } else if (hlsl_accept_keyword(parser, KEYWORD_BIND_INTERFACES)) {
        expr->program = unsupported_program(parser, expr->at, "with interfaces");
        hlsl_parse_arguments(parser);
    } else {
        expr->program = unsupported_program(parser, expr->at, "in assembly language");
        while (at_assembly(parser) && hlsl_take(parser))
            hlsl_skip_braces(parser);
    }
    return expr;
}

static ast_expr *parse_stream_output(hlsl_parser *parser) {
    const hlsl_location at = hlsl_take(parser)->location;
    const ast_exprs arguments = hlsl_parse_arguments(parser);
    if (arguments.count != 2 && arguments.count != 6)
        hlsl_error(parser->context, at, "ConstructGSWithSO takes 2 or 6 arguments");
    return hlsl_new_expr(parser, EXPR_STREAM_OUTPUT, parser->shader_type, at, arguments.items, arguments.count);
}

ast_expr *hlsl_parse_object_literal(hlsl_parser *parser) {
    const bool is_shader = hlsl_at_keyword(parser, KEYWORD_COMPILE) ||
                           hlsl_at_keyword(parser, KEYWORD_COMPILE_SHADER) ||
                           hlsl_at_keyword(parser, KEYWORD_BIND_INTERFACES) || at_assembly(parser);
    if (!is_shader && !hlsl_at_keyword(parser, KEYWORD_CONSTRUCT_GS) && !hlsl_at_keyword(parser, KEYWORD_SAMPLER_STATE))
        return NULL;
    if (parser->function)
        hlsl_error(parser->context, parser->token->location, "'%s' cannot stand inside a function",
                   parser->token->symbol->text);
    if (hlsl_accept_keyword(parser, KEYWORD_SAMPLER_STATE))
        return hlsl_parse_states(parser);
    return is_shader ? parse_shader(parser) : parse_stream_output(parser);
}

/* ---- Techniques ---- */

/* What follows `pass`, `technique` and `fxgroup`. Returns the name. */
static const char *parse_heading(hlsl_parser *parser, ast_variables *annotations) {
    hlsl_take(parser);
    const char *name = hlsl_at(parser, TOKEN_IDENTIFIER) ? hlsl_take(parser)->symbol->text : "";
    if (hlsl_at(parser, TOKEN_LESS) && hlsl_parse_annotations(parser, annotations))
        hlsl_expected(parser, "'{'");
    return name;
}

static uint32_t technique_version(const hlsl_parser *parser) {
    switch (parser->token->symbol->keyword) {
    case KEYWORD_TECHNIQUE: return 9;
    case KEYWORD_TECHNIQUE10: return 10;
    case KEYWORD_TECHNIQUE11: return 11;
    default: return 0;
    }
}

static void parse_one_technique(hlsl_parser *parser, ast_technique technique) {
    technique.version = technique_version(parser);
    technique.name = parse_heading(parser, &technique.annotations);
    hlsl_expect(parser, TOKEN_LEFT_BRACE);
    while (!hlsl_accept(parser, TOKEN_RIGHT_BRACE)) {
        if (hlsl_accept(parser, TOKEN_SEMICOLON))
            continue;
        if (!hlsl_at_word(parser, "pass"))
            hlsl_expected(parser, "'pass'");
        ast_pass pass = {0};
        pass.name = parse_heading(parser, &pass.annotations);
        pass.states = *hlsl_parse_states(parser)->states;
        ARENA_PUSH(parser->memory, technique.passes, pass);
    }
    ARENA_PUSH(parser->memory, parser->module->techniques, technique);
}

static void parse_group(hlsl_parser *parser) {
    ast_technique member = {0};
    const hlsl_token *name = parser->token + 1;
    member.group = parse_heading(parser, &member.group_annotations);
    if (!hlsl_is_name(name) || hlsl_find_kind(name->symbol, NAME_VARIABLE))
        hlsl_error(parser->context, name->location, "a group needs a name of its own");
    hlsl_expect(parser, TOKEN_LEFT_BRACE);
    do {
        if (technique_version(parser) < 10)
            hlsl_expected(parser, "'technique10' or 'technique11'");
        parse_one_technique(parser, member);
        hlsl_accept(parser, TOKEN_SEMICOLON);
    } while (!hlsl_accept(parser, TOKEN_RIGHT_BRACE));
}

bool hlsl_parse_technique(hlsl_parser *parser) {
    if (hlsl_at_keyword(parser, KEYWORD_FXGROUP))
        parse_group(parser);
    else if (technique_version(parser))
        parse_one_technique(parser, (ast_technique){.group = ""});
    else
        return false;
    return true;
}
