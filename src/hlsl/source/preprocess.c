/* Files and directives. The expander pulls tokens from read_token, which obeys each directive that it meets on the way
 * and passes over what conditionals switch off. */
#include "hlsl/source/preprocess.h"

#include "base/ascii.h"
#include "hlsl/source/preprocessor.h"

typedef struct open_file {
    hlsl_lexer lexer;
    hlsl_text *text;
    size_t outer_conditionals;
} open_file;

typedef struct conditional {
    hlsl_location at;
    bool active;  /* the current branch is being read */
    bool decided; /* no later branch will be */
    bool has_else;
} conditional;

typedef struct preprocessor {
    hlsl_context *context;
    scrim_includer includer;
    hlsl_vocabulary vocabulary;
    hlsl_expander expander;
    open_file files[HLSL_MAX_INCLUDE_DEPTH + 1], *file;
    uint32_t include_count;
    map texts; /* by path */
    ARRAY(conditional) conditionals;
    hlsl_token_list line; /* the rest of the current directive */
    size_t token_count;
    bool row_major;
} preprocessor;

static bool is_named(const hlsl_token *token, const char *name) { return !strcmp(token->symbol->text, name); }

static void count_token(preprocessor *p, hlsl_location at) {
    if (++p->token_count > HLSL_MAX_TOKENS)
        hlsl_fail(p->context, SCRIM_ERROR_LIMIT, at, "the source has more than the limit of %d tokens",
                  HLSL_MAX_TOKENS);
}

static void read_line(preprocessor *p, hlsl_lexer *lexer) {
    for (p->line.count = 0; !hlsl_lexer_line_is_over(lexer);) {
        const hlsl_token token = hlsl_lex(lexer);
        count_token(p, token.location);
        ARENA_PUSH(&p->context->memory, p->line, token);
    }
}

/* ---- Files ---- */

static void check_size(preprocessor *p, hlsl_location at, size_t size) {
    if (size > HLSL_MAX_SOURCE_BYTES || p->context->sources->file_locations + size > HLSL_MAX_SOURCE_BYTES)
        hlsl_fail(p->context, SCRIM_ERROR_LIMIT, at, "the source and its includes are larger than the limit of %d MiB",
                  HLSL_MAX_SOURCE_BYTES >> 20);
}

static hlsl_text *text_of(preprocessor *p, const scrim_include_file *file, hlsl_location at) {
    check_size(p, at, file->size);
    void **known = map_slot(&p->texts, &p->context->memory, file->path, strlen(file->path));
    if (!*known)
        *known = hlsl_text_create(&p->context->memory, file->path, file->text, file->size);
    return *known;
}

static hlsl_lexer begin_reading(preprocessor *p, const hlsl_text *text, hlsl_location included_at) {
    const hlsl_location first = hlsl_map_reading(p->context->sources, &p->context->memory, text, included_at);
    return hlsl_lexer_create(&p->vocabulary, text->bytes, text->size, first);
}

static const char *read_include_name(preprocessor *p, hlsl_location at) {
    const char *name = hlsl_lex_file_name(&p->file->lexer);
    read_line(p, &p->file->lexer);
    if (!name) {
        const hlsl_token_list expanded = hlsl_expand_list(&p->expander, &p->line);
        const char *text = hlsl_spell(&p->expander, expanded.items, expanded.count);
        hlsl_lexer lexer = hlsl_lexer_create(&p->vocabulary, text, strlen(text), 0);
        name = hlsl_lex_file_name(&lexer);
    }
    if (!name || !*name)
        hlsl_error(p->context, at, "#include needs a \"file\" or a <file>");
    return name;
}

static void include(preprocessor *p, hlsl_location at) {
    const char *name = read_include_name(p, at);
    if (!p->includer.open)
        hlsl_error(p->context, at, "cannot include \"%s\": the source has no includer", name);
    if (p->file == &p->files[HLSL_MAX_INCLUDE_DEPTH])
        hlsl_fail(p->context, SCRIM_ERROR_LIMIT, at, "includes nest deeper than the limit of %d",
                  HLSL_MAX_INCLUDE_DEPTH);
    if (++p->include_count > HLSL_MAX_INCLUDES)
        hlsl_fail(p->context, SCRIM_ERROR_LIMIT, at, "more than the limit of %d includes", HLSL_MAX_INCLUDES);

    scrim_include_file found = {0};
    scrim_error cause = {SCRIM_ERROR_NOT_FOUND, "not found"};
    if (!p->includer.open(p->includer.user, name, p->file->text->path, &found, &cause))
        hlsl_fail(p->context, cause.code, at, "cannot include \"%s\": %s", name, cause.message);
    found.path = found.path ? found.path : name;
    hlsl_text *text = text_of(p, &found, at);
    if (!text->once)
        *++p->file = (open_file){begin_reading(p, text, at), text, p->conditionals.count};
}

/* ---- Conditionals ---- */

static bool is_active(const preprocessor *p) {
    return !p->conditionals.count || p->conditionals.items[p->conditionals.count - 1].active;
}

static hlsl_symbol *macro_name(preprocessor *p, const hlsl_token *directive) {
    if (!p->line.count || p->line.items[0].kind != TOKEN_IDENTIFIER)
        hlsl_error(p->context, directive->location, "#%s needs a macro's name", directive->symbol->text);
    return p->line.items[0].symbol;
}

static bool condition_holds(preprocessor *p, const hlsl_token *directive) {
    if (is_named(directive, "ifdef") || is_named(directive, "ifndef"))
        return (macro_name(p, directive)->macro != NULL) == is_named(directive, "ifdef");
    return is_named(directive, "else") || hlsl_evaluate_condition(&p->expander, directive->location, &p->line);
}

/* Returns false for a directive that is not one of the conditionals. */
static bool obey_conditional(preprocessor *p, const hlsl_token *directive) {
    if (is_named(directive, "if") || is_named(directive, "ifdef") || is_named(directive, "ifndef")) {
        const conditional opened = {.at = directive->location, .decided = !is_active(p)};
        ARENA_PUSH(&p->context->memory, p->conditionals, opened);
    } else if (!is_named(directive, "elif") && !is_named(directive, "else") && !is_named(directive, "endif")) {
        return false;
    }
    if (p->conditionals.count == p->file->outer_conditionals)
        hlsl_error(p->context, directive->location, "#%s without #if", directive->symbol->text);
    conditional *current = &p->conditionals.items[p->conditionals.count - 1];
    if (is_named(directive, "endif")) {
        p->conditionals.count--;
        return true;
    }
    if (current->has_else)
        hlsl_error(p->context, directive->location, "#%s after #else", directive->symbol->text);
    current->has_else = is_named(directive, "else");
    current->active = !current->decided && condition_holds(p, directive);
    current->decided |= current->active;
    return true;
}

/* ---- The other directives ---- */

static void renumber(preprocessor *p, hlsl_location at) {
    const hlsl_token_list line = hlsl_expand_list(&p->expander, &p->line);
    if (!line.count || line.items[0].kind != TOKEN_INTEGER || line.items[0].integer > INT32_MAX ||
        (line.count > 1 && line.items[1].kind != TOKEN_STRING))
        hlsl_error(p->context, at, "#line needs a line number, and perhaps a \"file\"");
    const hlsl_lexer *lexer = &p->file->lexer;
    hlsl_map_renumber(p->context->sources, &p->context->memory, lexer->first + (uint32_t)(lexer->next - lexer->start),
                      (uint32_t)line.items[0].integer, line.count > 1 ? line.items[1].string : NULL);
}

/* Other pragmas, such as `warning` and `def`, change nothing that scrim does. */
static void pragma(preprocessor *p) {
    const hlsl_token *words = p->line.items;
    if (!p->line.count)
        return;
    if (is_named(words, "once")) {
        p->file->text->once = true;
    } else if (is_named(words, "message")) {
        hlsl_warning(p->context, words->location, "%s", hlsl_spell(&p->expander, words, p->line.count));
    } else if (ascii_equal_ignoring_case(words->symbol->text, "pack_matrix")) {
        const char *order = p->line.count > 2 ? words[2].symbol->text : "";
        if (!ascii_equal_ignoring_case(order, "row_major") && !ascii_equal_ignoring_case(order, "column_major"))
            hlsl_warning(p->context, words->location, "pack_matrix takes (row_major) or (column_major)");
        else
            p->row_major = ascii_equal_ignoring_case(order, "row_major");
    }
}

static void obey_directive(preprocessor *p) {
    hlsl_lexer *lexer = &p->file->lexer;
    if (hlsl_lexer_line_is_over(lexer))
        return;
    const hlsl_token directive = hlsl_lex(lexer);
    const hlsl_location at = directive.location;
    if (is_active(p) && is_named(&directive, "include")) {
        include(p, at);
        return;
    }
    read_line(p, lexer);
    if (obey_conditional(p, &directive) || !is_active(p))
        return;
    if (is_named(&directive, "define"))
        hlsl_define_macro(&p->expander, at, &p->line);
    else if (is_named(&directive, "undef"))
        macro_name(p, &directive)->macro = NULL;
    else if (is_named(&directive, "line"))
        renumber(p, at);
    else if (is_named(&directive, "pragma"))
        pragma(p);
    else if (is_named(&directive, "error"))
        hlsl_error(p->context, at, "#error %s", hlsl_spell(&p->expander, p->line.items, p->line.count));
    else if (is_named(&directive, "warning"))
        hlsl_warning(p->context, at, "#warning %s", hlsl_spell(&p->expander, p->line.items, p->line.count));
    else
        hlsl_error(p->context, at, "unknown directive '#%s'", directive.symbol->text);
}

static hlsl_token read_token(void *user) {
    preprocessor *p = user;
    for (;;) {
        const hlsl_token token = hlsl_lex(&p->file->lexer);
        count_token(p, token.location);
        if (token.kind == TOKEN_HASH && token.starts_line) {
            obey_directive(p);
        } else if (token.kind == TOKEN_END) {
            if (p->conditionals.count > p->file->outer_conditionals)
                hlsl_error(p->context, p->conditionals.items[p->conditionals.count - 1].at, "#if without #endif");
            if (p->file == p->files)
                return token;
            p->file--;
        } else if (is_active(p)) {
            return token;
        }
    }
}

static void define_given_macro(preprocessor *p, const scrim_macro *macro) {
    if (!macro->name)
        hlsl_fail(p->context, SCRIM_ERROR_INVALID_ARGUMENT, 0, "source.macros holds a macro with no name");
    char *definition = arena_print(&p->context->memory, "%s %s", macro->name, macro->value ? macro->value : "1");
    for (char *c = definition; (c = strpbrk(c, "\r\n"));)
        *c = ' ';
    check_size(p, 0, strlen(definition));
    const hlsl_text *text = hlsl_text_create(&p->context->memory, "<macro>", definition, strlen(definition));
    hlsl_lexer lexer = begin_reading(p, text, 0);
    read_line(p, &lexer);
    hlsl_define_macro(&p->expander, lexer.first, &p->line);
}

const hlsl_token *hlsl_preprocess(hlsl_context *context, const scrim_source *source) {
    if (!source || !source->text || (source->macro_count && !source->macros))
        hlsl_fail(context, SCRIM_ERROR_INVALID_ARGUMENT, 0, "source%s is NULL",
                  !source        ? ""
                  : source->text ? ".macros"
                                 : ".text");
    arena *memory = &context->memory;
    const scrim_include_file top = {source->path ? source->path : "<source>", source->text,
                                    source->size ? source->size : strlen(source->text)};
    context->sources = ARENA_NEW(memory, hlsl_source_map);
    context->sources->path = arena_string(memory, top.path, strlen(top.path));

    preprocessor p = {.context = context, .includer = source->includer, .row_major = source->row_major};
    hlsl_vocabulary_init(&p.vocabulary, context);
    p.expander = (hlsl_expander){.context = context, .vocabulary = &p.vocabulary, .read = read_token, .user = &p};
    hlsl_predefine_macros(&p.expander);
    for (size_t i = 0; i < source->macro_count; i++)
        define_given_macro(&p, &source->macros[i]);
    p.file = p.files;
    p.file->text = text_of(&p, &top, 0);
    p.file->lexer = begin_reading(&p, p.file->text, 0);

    hlsl_token_list tokens = {0};
    for (hlsl_token token = {.kind = TOKEN_OTHER}; token.kind != TOKEN_END;) {
        token = hlsl_next_expanded(&p.expander);
        token.row_major = p.row_major;
        ARENA_PUSH(memory, tokens, token);
    }
    return tokens.items;
}
