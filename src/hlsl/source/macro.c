/* Macros, by C's rules. A replacement is pushed as pending tokens and read again, with its macro switched off until
 * they run out; a name met while its macro is off is marked never to expand. Pasting is fxc's rather than C's: both
 * sides are expanded first, and two tokens that do not make one give whatever their text lexes as. */
#include "hlsl/source/preprocessor.h"

typedef enum macro_kind { MACRO_OBJECT, MACRO_FUNCTION, MACRO_LINE, MACRO_FILE } macro_kind;

typedef struct hlsl_macro {
    macro_kind kind;
    bool variadic, active;
    uint32_t parameter_count;
    const hlsl_token *body;
    const uint16_t *parameters; /* for each token of the body: 1 + the parameter that it names, or 0 */
    size_t length;
} hlsl_macro;

typedef struct argument {
    hlsl_token_list written, expanded;
    bool is_expanded;
} argument;

typedef ARRAY(char) text_buffer;

static void spend(hlsl_expander *expander, hlsl_location at, size_t tokens) {
    expander->tokens_handled += tokens;
    if (expander->tokens_handled > HLSL_MAX_MACRO_TOKENS)
        hlsl_fail(expander->context, SCRIM_ERROR_LIMIT, at, "macros expand to more than the limit of %d tokens",
                  HLSL_MAX_MACRO_TOKENS);
}

static hlsl_symbol *symbol_named(const hlsl_expander *expander, const char *name) {
    return hlsl_intern(expander->context, name, strlen(name));
}

/* ---- Definitions ---- */

void hlsl_predefine_macros(hlsl_expander *expander) {
    hlsl_macro *macros = ARENA_ARRAY(&expander->context->memory, hlsl_macro, 2);
    macros[0].kind = MACRO_LINE;
    macros[1].kind = MACRO_FILE;
    symbol_named(expander, "__LINE__")->macro = &macros[0];
    symbol_named(expander, "__FILE__")->macro = &macros[1];
}

/* Returns the index of the body's first token. */
static size_t read_parameters(hlsl_expander *expander, const hlsl_token_list *line, hlsl_macro *macro,
                              const hlsl_symbol **names) {
    size_t i = 2;
    if (i < line->count && line->items[i].kind == TOKEN_RIGHT_PAREN)
        return i + 1;
    for (; i + 1 < line->count; i += 2) {
        const hlsl_token *name = &line->items[i];
        macro->variadic = name->kind == TOKEN_ELLIPSIS;
        if (name->kind != TOKEN_IDENTIFIER && !macro->variadic)
            break;
        if (macro->parameter_count == HLSL_MAX_MACRO_PARAMETERS)
            hlsl_fail(expander->context, SCRIM_ERROR_LIMIT, name->location,
                      "the macro has more than the limit of %d parameters", HLSL_MAX_MACRO_PARAMETERS);
        names[macro->parameter_count++] = macro->variadic ? symbol_named(expander, "__VA_ARGS__") : name->symbol;
        if (name[1].kind == TOKEN_RIGHT_PAREN)
            return i + 2;
        if (name[1].kind != TOKEN_COMMA || macro->variadic)
            break;
    }
    hlsl_error(expander->context, line->items[MIN(i, line->count - 1)].location,
               "a macro's parameters are names between commas, closed by ')'");
}

static bool same_definition(const hlsl_macro *a, const hlsl_macro *b) {
    if (a->kind != b->kind || a->parameter_count != b->parameter_count || a->length != b->length)
        return false;
    for (size_t i = 0; i < a->length; i++)
        if (a->body[i].symbol != b->body[i].symbol)
            return false;
    return true;
}

void hlsl_define_macro(hlsl_expander *expander, hlsl_location at, const hlsl_token_list *line) {
    arena *memory = &expander->context->memory;
    const hlsl_token *name = line->items;
    if (!line->count || name->kind != TOKEN_IDENTIFIER)
        hlsl_error(expander->context, line->count ? name->location : at, "expected the macro's name");
    hlsl_macro *macro = ARENA_NEW(memory, hlsl_macro);
    const hlsl_symbol *names[HLSL_MAX_MACRO_PARAMETERS] = {0};
    size_t first = 1;
    if (line->count > 1 && name[1].kind == TOKEN_LEFT_PAREN && !name[1].after_space) {
        macro->kind = MACRO_FUNCTION;
        first = read_parameters(expander, line, macro, names);
    }
    macro->length = line->count - first;
    macro->body = arena_copy(memory, line->items + first, macro->length * sizeof *macro->body);
    uint16_t *parameters = ARENA_ARRAY(memory, uint16_t, macro->length);
    for (size_t i = 0; i < macro->length; i++)
        for (uint32_t k = 0; k < macro->parameter_count && !parameters[i]; k++)
            parameters[i] = macro->body[i].symbol == names[k] ? (uint16_t)(k + 1) : 0;
    macro->parameters = parameters;
    if (name->symbol->macro && !same_definition(name->symbol->macro, macro))
        hlsl_warning(expander->context, name->location, "the macro '%s' is redefined", name->symbol->text);
    name->symbol->macro = macro;
}

/* ---- Reading ---- */

static void push_pending(hlsl_expander *expander, const hlsl_token *tokens, size_t count, hlsl_macro *macro) {
    const hlsl_pending pending = {tokens, count ? tokens + count : tokens, macro, false};
    ARENA_PUSH(&expander->context->memory, expander->pending, pending);
}

void hlsl_begin_list(hlsl_expander *expander, const hlsl_token_list *list) {
    push_pending(expander, list->items, list->count, NULL);
    expander->pending.items[expander->pending.count - 1].sealed = true;
}

void hlsl_end_list(hlsl_expander *expander) { expander->pending.count--; }

static hlsl_token next_token(hlsl_expander *expander) {
    for (; expander->pending.count; expander->pending.count--) {
        hlsl_pending *top = &expander->pending.items[expander->pending.count - 1];
        if (top->next != top->end)
            return *top->next++;
        if (top->sealed)
            return (hlsl_token){.symbol = expander->vocabulary->spellings[TOKEN_END]};
        if (top->macro)
            top->macro->active = false;
    }
    return expander->read(expander->user);
}

hlsl_token hlsl_next_unexpanded(hlsl_expander *expander) {
    hlsl_token token = next_token(expander);
    if (token.symbol->macro && token.symbol->macro->active)
        token.never_expand = true;
    return token;
}

static bool accept_left_paren(hlsl_expander *expander) {
    const hlsl_token token = hlsl_next_unexpanded(expander);
    if (token.kind != TOKEN_LEFT_PAREN && token.kind != TOKEN_END)
        push_pending(expander, arena_copy(&expander->context->memory, &token, sizeof token), 1, NULL);
    return token.kind == TOKEN_LEFT_PAREN;
}

static argument *read_arguments(hlsl_expander *expander, const hlsl_token *name, const hlsl_macro *macro) {
    hlsl_context *context = expander->context;
    const uint32_t wanted = macro->parameter_count;
    argument *arguments = ARENA_ARRAY(&context->memory, argument, wanted);
    hlsl_token_list all = {0};
    size_t given = 1, depth = 0;
    for (;;) {
        const hlsl_token token = hlsl_next_unexpanded(expander);
        spend(expander, name->location, 1);
        if (token.kind == TOKEN_END)
            hlsl_error(context, name->location, "the call of the macro '%s' is never closed", name->symbol->text);
        if (token.kind == TOKEN_RIGHT_PAREN && !depth--)
            break;
        depth += token.kind == TOKEN_LEFT_PAREN;
        if (token.kind == TOKEN_COMMA && !depth && !(macro->variadic && given == wanted)) {
            given++;
            continue;
        }
        ARENA_PUSH(&context->memory, all, token);
        if (given <= wanted)
            arguments[given - 1].written.count++;
    }
    if (given != wanted && !(macro->variadic && given + 1 == wanted) && !(given == 1 && !wanted && !all.count))
        hlsl_error(context, name->location, "the macro '%s' takes %u arguments, not %zu", name->symbol->text, wanted,
                   given);
    for (size_t i = 0, first = 0; i < wanted && all.count; first += arguments[i++].written.count)
        arguments[i].written.items = all.items + first;
    return arguments;
}

/* ---- Replacement ---- */

static void append_spelling(hlsl_expander *expander, text_buffer *out, const hlsl_token *token, bool escaped) {
    spend(expander, token->location, token->symbol->length / 8);
    for (const char *c = token->symbol->text; *c; c++) {
        if (escaped && (*c == '"' || *c == '\\'))
            ARENA_PUSH(&expander->context->memory, *out, '\\');
        ARENA_PUSH(&expander->context->memory, *out, *c);
    }
}

static const char *spell(hlsl_expander *expander, const hlsl_token *tokens, size_t count, bool quoted) {
    arena *memory = &expander->context->memory;
    text_buffer out = {0};
    if (quoted)
        ARENA_PUSH(memory, out, '"');
    for (size_t i = 0; i < count; i++) {
        if (i && tokens[i].after_space)
            ARENA_PUSH(memory, out, ' ');
        append_spelling(expander, &out, &tokens[i], quoted);
    }
    if (quoted)
        ARENA_PUSH(memory, out, '"');
    ARENA_PUSH(memory, out, '\0');
    return out.items;
}

const char *hlsl_spell(hlsl_expander *expander, const hlsl_token *tokens, size_t count) {
    return spell(expander, tokens, count, false);
}

/* Appends the tokens of `text`, in the place of `like`. */
static void append_text(hlsl_expander *expander, hlsl_token_list *out, const char *text, const hlsl_token *like) {
    hlsl_lexer lexer = hlsl_lexer_create(expander->vocabulary, text, strlen(text), 0);
    lexer.at_line_start = false;
    lexer.after_space = like->after_space;
    for (hlsl_token token; (token = hlsl_lex(&lexer)).kind != TOKEN_END;) {
        token.location = like->location;
        ARENA_PUSH(&expander->context->memory, *out, token);
    }
}

static void paste(hlsl_expander *expander, hlsl_token_list *out, const hlsl_token *right) {
    hlsl_token pair[2] = {out->items[--out->count], *right};
    pair[1].after_space = false;
    append_text(expander, out, spell(expander, pair, 2, false), &pair[0]);
}

hlsl_token_list hlsl_expand_list(hlsl_expander *expander, const hlsl_token_list *list) {
    size_t plain = 0;
    while (plain < list->count && !list->items[plain].symbol->macro)
        plain++;
    if (plain == list->count)
        return *list;
    if (++expander->nesting > HLSL_MAX_PREPROCESSOR_NESTING)
        hlsl_fail(expander->context, SCRIM_ERROR_LIMIT, list->items[plain].location,
                  "macro calls nest deeper than the limit of %d", HLSL_MAX_PREPROCESSOR_NESTING);
    hlsl_token_list expanded = {0};
    hlsl_begin_list(expander, list);
    for (hlsl_token token; (token = hlsl_next_expanded(expander)).kind != TOKEN_END;)
        ARENA_PUSH(&expander->context->memory, expanded, token);
    hlsl_end_list(expander);
    expander->nesting--;
    return expanded;
}

static hlsl_token_list expand_own_token(hlsl_expander *expander, hlsl_macro *macro, hlsl_token *token) {
    const bool was_active = macro->active;
    macro->active = true;
    const hlsl_token_list expanded = hlsl_expand_list(expander, &(hlsl_token_list){token, 1, 1});
    macro->active = was_active;
    return expanded;
}

/* What stands for the body's token at `*index`, which is `here` once it has its location. A '#' takes the next too. */
static hlsl_token_list operand_at(hlsl_expander *expander, hlsl_macro *macro, argument *arguments, size_t *index,
                                  hlsl_token *here) {
    const size_t i = *index;
    const bool has_next = i + 1 < macro->length;
    if (arguments && here->kind == TOKEN_HASH && has_next && macro->parameters[i + 1]) {
        const hlsl_token_list *written = &arguments[macro->parameters[++*index] - 1].written;
        hlsl_token_list string = {0};
        spend(expander, here->location, written->count);
        append_text(expander, &string, spell(expander, written->items, written->count, true), here);
        return string;
    }
    if (arguments && macro->parameters[i]) {
        argument *given = &arguments[macro->parameters[i] - 1];
        if (!given->is_expanded)
            given->expanded = hlsl_expand_list(expander, &given->written);
        given->is_expanded = true;
        return given->expanded;
    }
    const bool pasted =
        (i && macro->body[i - 1].kind == TOKEN_HASH_HASH) || (has_next && macro->body[i + 1].kind == TOKEN_HASH_HASH);
    return pasted ? expand_own_token(expander, macro, here) : (hlsl_token_list){here, 1, 1};
}

static hlsl_token_list substitute(hlsl_expander *expander, const hlsl_token *name, hlsl_macro *macro,
                                  argument *arguments) {
    hlsl_context *context = expander->context;
    hlsl_token_list out = {0};
    if (!macro->length)
        return out;
    spend(expander, name->location, macro->length);
    out = (hlsl_token_list){ARENA_ARRAY(&context->memory, hlsl_token, macro->length), 0, macro->length};
    const hlsl_location first =
        hlsl_map_expansion(context->sources, &context->memory, name, macro->body, macro->length);
    bool pasting = false, has_left = false;
    for (size_t i = 0; i < macro->length; i++) {
        hlsl_token here = macro->body[i];
        here.location = first + (uint32_t)i;
        here.after_space = i ? here.after_space : name->after_space;
        if (here.kind == TOKEN_HASH_HASH) {
            pasting = has_left;
            continue;
        }
        const hlsl_token_list operand = operand_at(expander, macro, arguments, &i, &here);
        spend(expander, name->location, operand.count ? operand.count - 1 : 0);
        for (size_t k = 0; k < operand.count; k++) {
            hlsl_token token = operand.items[k];
            token.after_space = k ? token.after_space : here.after_space;
            if (k == 0 && pasting && out.count)
                paste(expander, &out, &token);
            else
                ARENA_PUSH(&context->memory, out, token);
        }
        has_left = pasting || operand.count;
        pasting = false;
    }
    return out;
}

static hlsl_token_list built_in(hlsl_expander *expander, const hlsl_token *name, macro_kind kind) {
    hlsl_context *context = expander->context;
    const hlsl_position position = hlsl_position_of(context->sources, name->location);
    const char *text;
    if (kind == MACRO_LINE)
        text = arena_print(&context->memory, "%u", position.line);
    else
        text = spell(expander, &(hlsl_token){.symbol = symbol_named(expander, position.path)}, 1, true);
    hlsl_token_list out = {0};
    append_text(expander, &out, text, name);
    return out;
}

hlsl_token hlsl_next_expanded(hlsl_expander *expander) {
    for (;;) {
        const hlsl_token token = hlsl_next_unexpanded(expander);
        hlsl_macro *macro = token.symbol->macro;
        if (!macro || token.never_expand || (macro->kind == MACRO_FUNCTION && !accept_left_paren(expander)))
            return token;
        spend(expander, token.location, 1 + macro->parameter_count);
        argument *arguments = macro->kind == MACRO_FUNCTION ? read_arguments(expander, &token, macro) : NULL;
        const hlsl_token_list replacement = macro->kind >= MACRO_LINE ? built_in(expander, &token, macro->kind)
                                                                      : substitute(expander, &token, macro, arguments);
        push_pending(expander, replacement.items, replacement.count, macro);
        macro->active = true;
    }
}
