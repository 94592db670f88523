/* Keywords, built-in names, scopes and namespaces. Each symbol points to its innermost meaning, so a look-up hashes
 * nothing. A member of a namespace is also known, for good, by a symbol that spells its whole path. */
#include "base/ascii.h"
#include "base/suggest.h"
#include "hlsl/parse/parser.h"

#define PRIMITIVE(name) (SCRIM_PRIMITIVE_##name << MODIFIER_PRIMITIVE_SHIFT)

static const struct {
    const char *spelling;
    uint32_t bits;
    bool is_soft;
} MODIFIERS[] = {
    {"static", MODIFIER_STATIC},
    {"uniform", MODIFIER_UNIFORM},
    {"extern", MODIFIER_EXTERN},
    {"const", MODIFIER_CONST},
    {"shared", MODIFIER_SHARED, true},
    {"groupshared", MODIFIER_GROUPSHARED},
    {"in", MODIFIER_IN},
    {"out", MODIFIER_OUT},
    {"inout", MODIFIER_IN | MODIFIER_OUT},
    {"precise", MODIFIER_PRECISE, true},
    {"row_major", MODIFIER_ROW_MAJOR},
    {"column_major", MODIFIER_COLUMN_MAJOR},
    {"unsigned", MODIFIER_UNSIGNED},
    {"linear", MODIFIER_LINEAR, true},
    {"centroid", MODIFIER_CENTROID, true},
    {"sample", MODIFIER_SAMPLE, true},
    {"nointerpolation", MODIFIER_NOINTERPOLATION},
    {"noperspective", MODIFIER_NOPERSPECTIVE},
    {"point", PRIMITIVE(POINT), true},
    {"line", PRIMITIVE(LINE), true},
    {"triangle", PRIMITIVE(TRIANGLE), true},
    {"lineadj", PRIMITIVE(LINE_ADJ), true},
    {"triangleadj", PRIMITIVE(TRIANGLE_ADJ), true},
    {"inline", MODIFIER_HINT},
    {"volatile", MODIFIER_HINT},
    {"export", MODIFIER_HINT, true},
    {"snorm", MODIFIER_HINT, true},
    {"unorm", MODIFIER_HINT, true},
    {"globallycoherent", MODIFIER_HINT},
};

uint32_t hlsl_modifier_of(const hlsl_token *token, bool *is_soft) {
    if (token->symbol->keyword < KEYWORD_FIRST_MODIFIER)
        return 0;
    *is_soft = MODIFIERS[token->symbol->keyword - KEYWORD_FIRST_MODIFIER].is_soft;
    return MODIFIERS[token->symbol->keyword - KEYWORD_FIRST_MODIFIER].bits;
}

static hlsl_symbol *intern(hlsl_parser *parser, const char *text) {
    return hlsl_intern(parser->context, text, strlen(text));
}

static hlsl_name *bind_name(hlsl_parser *parser, hlsl_name name) {
    name.outer = name.symbol->binding;
    return name.symbol->binding = arena_copy(parser->memory, &name, sizeof name);
}

/* ---- Built-in names ---- */

static bool is_size(char digit) { return digit >= '1' && digit <= '4'; }

/* Such as "half", "int2" and "float4x3". */
static const hlsl_type *numeric_type_named(hlsl_parser *parser, const char *text) {
    for (hlsl_base base = 0; base <= BASE_COUNT; base++) {
        const char *name = base < BASE_COUNT ? HLSL_BASES[base].name : "dword";
        if (text[0] != name[0] || strncmp(text, name, strlen(name)) != 0)
            continue;
        const char *size = text + strlen(name);
        const hlsl_base meant = base < BASE_COUNT ? base : BASE_UINT;
        if (!size[0])
            return hlsl_vector_type(parser->types, meant, 1);
        if (is_size(size[0]) && !size[1])
            return hlsl_numeric_type(parser->types, meant, FORM_VECTOR, 1, size[0] - '0');
        if (is_size(size[0]) && size[1] == 'x' && is_size(size[2]) && !size[3])
            return hlsl_numeric_type(parser->types, meant, FORM_MATRIX, size[0] - '0', size[2] - '0');
    }
    return NULL;
}

/* A type's exact name is taken as a global's is. In another letter case it gives way to any declaration. */
static void bind_type(hlsl_parser *parser, hlsl_symbol *symbol, const char *name, const hlsl_type *type,
                      bool is_template) {
    const uint32_t depth = strcmp(symbol->text, name) == 0 ? DEPTH_GLOBAL : DEPTH_BUILT_IN;
    bind_name(parser, (hlsl_name){NAME_TYPE, symbol, .depth = depth, .is_template = is_template, .type = type});
}

static void bind_object_type(hlsl_parser *parser, hlsl_symbol *symbol, const hlsl_object_type *object) {
    const hlsl_type *format = object->traits & TRAIT_FORMAT ? hlsl_vector_type(parser->types, BASE_FLOAT, 4) : NULL;
    bind_type(parser, symbol, object->name, hlsl_new_object_type(parser->types, object, format),
              object->traits & (TRAIT_FORMAT | TRAIT_ELEMENT));
}

/* The words that can have many spellings are recognised among those that the source has. */
static void classify(hlsl_parser *parser, hlsl_symbol *symbol, hlsl_location at) {
    const char *text = symbol->text;
    if (symbol->length > HLSL_MAX_NAME_LENGTH)
        hlsl_fail(parser->context, SCRIM_ERROR_LIMIT, at, "a name is longer than %d characters", HLSL_MAX_NAME_LENGTH);
    symbol->keyword = ascii_equal_ignoring_case(text, "technique") ? KEYWORD_TECHNIQUE : KEYWORD_PLAIN;
    if (symbol->binding)
        return;
    const hlsl_type *numeric = numeric_type_named(parser, text);
    if (numeric)
        bind_type(parser, symbol, text, numeric, false);
    else if (ascii_equal_ignoring_case(text, "float") || ascii_equal_ignoring_case(text, "dword"))
        bind_type(parser, symbol, "", numeric_type_named(parser, (text[0] | ' ') == 'f' ? "float" : "uint"), false);
    else if (ascii_equal_ignoring_case(text, "vector"))
        bind_type(parser, symbol, "vector", numeric_type_named(parser, "float4"), strcmp(text, "vector") == 0);
    else if (ascii_equal_ignoring_case(text, "matrix"))
        bind_type(parser, symbol, "matrix", numeric_type_named(parser, "float4x4"), strcmp(text, "matrix") == 0);
    for (const hlsl_object_type *object = HLSL_OBJECT_TYPES; object->name && !symbol->binding; object++)
        if ((object->traits & TRAIT_ANY_CASE) && ascii_equal_ignoring_case(text, object->name))
            bind_object_type(parser, symbol, object);
}

void hlsl_declare_builtins(hlsl_parser *parser) {
#define X(name, spelling) intern(parser, spelling)->keyword = KEYWORD_##name;
    HLSL_KEYWORDS(X)
#undef X
    for (uint32_t i = 0; i < COUNT_OF(MODIFIERS); i++)
        intern(parser, MODIFIERS[i].spelling)->keyword = KEYWORD_FIRST_MODIFIER + i;
    for (const hlsl_object_type *object = HLSL_OBJECT_TYPES; object->name; object++)
        bind_object_type(parser, intern(parser, object->name), object);
    bind_type(parser, intern(parser, "void"), "void", &HLSL_VOID, false);
    /* A patch is an array, which its arguments make of this. */
    bind_type(parser, intern(parser, "InputPatch"), "InputPatch", &HLSL_VOID, true);
    bind_type(parser, intern(parser, "OutputPatch"), "OutputPatch", &HLSL_VOID, true);
    for (const hlsl_intrinsic *intrinsic = HLSL_INTRINSICS; intrinsic->name; intrinsic++)
        bind_name(parser, (hlsl_name){NAME_INTRINSIC, intern(parser, intrinsic->name), .intrinsic = intrinsic});
    for (const hlsl_method *method = HLSL_METHODS; method->name; method++)
        if (method->receivers & ON_SAMPLER)
            bind_name(parser, (hlsl_name){NAME_SAMPLING, intern(parser, method->name)});
    for (const hlsl_token *token = parser->token; token->kind != TOKEN_END; token++)
        if (token->kind == TOKEN_IDENTIFIER && token->symbol->keyword == KEYWORD_UNSEEN)
            classify(parser, token->symbol, token->location);
    parser->string_type = hlsl_new_object_type(parser->types, &HLSL_OBJECT_TYPES[OBJECT_STRING], NULL);
    parser->sampler_type = hlsl_new_object_type(parser->types, &HLSL_OBJECT_TYPES[OBJECT_ANY_SAMPLER], NULL);
    parser->shader_type = hlsl_new_object_type(parser->types, &HLSL_OBJECT_TYPES[OBJECT_ANY_SHADER], NULL);
}

/* ---- Scopes ---- */

void hlsl_open_scope(hlsl_parser *parser) { parser->depth++; }

void hlsl_close_scope(hlsl_parser *parser) {
    while (parser->names.count && parser->names.items[parser->names.count - 1]->depth == parser->depth) {
        const hlsl_name *name = parser->names.items[--parser->names.count];
        name->symbol->binding = name->outer;
    }
    parser->depth--;
}

static hlsl_name *bind_in_scope(hlsl_parser *parser, hlsl_name name) {
    name.depth = parser->depth;
    hlsl_name *bound = bind_name(parser, name);
    ARENA_PUSH(parser->memory, parser->names, bound);
    return bound;
}

static hlsl_symbol *qualify(hlsl_parser *parser, const hlsl_namespace *space, const hlsl_symbol *symbol) {
    return intern(parser, arena_print(parser->memory, "%.1024s::%s", space->path, symbol->text));
}

/* Functions overload, and a variable can take the name of a struct, as in `Light Light;`. */
static bool clashes(const hlsl_name *old, const hlsl_name *new) {
    if (old->yields || old->kind >= NAME_FUNCTION || new->kind >= NAME_FUNCTION)
        return false;
    return !(old->kind == NAME_TYPE && old->type->form == FORM_STRUCT && new->kind == NAME_VARIABLE);
}

hlsl_name *hlsl_declare(hlsl_parser *parser, hlsl_name name, hlsl_location at) {
    size_t meanings = 0;
    for (const hlsl_name *old = name.symbol->binding; old; old = old->outer, meanings++) {
        const bool is_reserved = old->is_template && hlsl_is_numeric(old->type) && name.kind == NAME_TYPE;
        if (is_reserved || (old->depth == parser->depth && clashes(old, &name)))
            hlsl_error(parser->context, at, "'%s' is already declared", name.symbol->text);
    }
    hlsl_check_list_length(parser, meanings, "declarations of one name in scope");
    hlsl_name *old = name.symbol->binding;
    if (old && old->yields && old->depth == parser->depth) {
        name.depth = old->depth;
        name.outer = old->outer;
        *old = name;
        return old;
    }
    hlsl_name *bound = bind_in_scope(parser, name);
    if (parser->inside.space && parser->depth == parser->inside.depth) {
        ARENA_PUSH(parser->memory, parser->inside.space->members, bound);
        name.symbol = qualify(parser, parser->inside.space, name.symbol);
        bind_name(parser, name);
    }
    return bound;
}

hlsl_open_space hlsl_open_namespace(hlsl_parser *parser, const hlsl_token *name) {
    const hlsl_open_space outer = parser->inside;
    const hlsl_name *known = hlsl_find_kind(name->symbol, NAME_NAMESPACE);
    hlsl_namespace *space = known && known->depth == parser->depth ? known->space : NULL;
    if (!space) {
        space = ARENA_NEW(parser->memory, hlsl_namespace);
        space->path = (parser->inside.space ? qualify(parser, parser->inside.space, name->symbol) : name->symbol)->text;
        hlsl_declare(parser, (hlsl_name){NAME_NAMESPACE, name->symbol, .space = space}, name->location);
    }
    hlsl_nest(parser);
    hlsl_open_scope(parser);
    parser->inside = (hlsl_open_space){space, parser->depth};
    for (size_t i = 0; i < space->members.count; i++)
        bind_in_scope(parser, *space->members.items[i]);
    return outer;
}

void hlsl_close_namespace(hlsl_parser *parser, hlsl_open_space outer) {
    hlsl_close_scope(parser);
    hlsl_unnest(parser);
    parser->inside = outer;
}

/* ---- Looking up ---- */

hlsl_name *hlsl_find_kind(const hlsl_symbol *symbol, hlsl_name_kind kind) {
    hlsl_name *name = symbol->binding;
    while (name && name->kind != kind)
        name = name->outer;
    return name;
}

hlsl_name *hlsl_find_name(const hlsl_symbol *symbol) {
    hlsl_name *name = symbol->binding;
    while (name && name->kind >= NAME_FUNCTION)
        name = name->outer;
    return name;
}

hlsl_symbol *hlsl_read_name(hlsl_parser *parser, const hlsl_token **token) {
    hlsl_symbol *symbol = (*token)++->symbol;
    for (const hlsl_name *name; (*token)->kind == TOKEN_SCOPE && hlsl_is_name(*token + 1); *token += 2) {
        name = hlsl_find_kind(symbol, NAME_NAMESPACE);
        if (!name)
            break;
        symbol = qualify(parser, name->space, (*token)[1].symbol);
    }
    return symbol;
}

void hlsl_undeclared(hlsl_parser *parser, const hlsl_symbol *symbol, hlsl_location at, const char *what) {
    suggestion search = {symbol->text};
    const map *symbols = &parser->context->symbols;
    for (size_t i = 0; i < symbols->capacity; i++) {
        const hlsl_symbol *known = symbols->entries[i].value;
        /* A long name often contains a short one by chance. */
        if (known && known->binding && known != symbol && known->length + 2 >= symbol->length)
            suggest_offer(&search, known->text);
    }
    hlsl_error(parser->context, at, "undeclared %s '%s'%s", what, symbol->text, suggest_phrase(&search, "", ""));
}

ast_function *hlsl_find_entry(hlsl_module *module, const char *name) {
    const hlsl_symbol *symbol = hlsl_intern(&module->context, name, strlen(name));
    for (const hlsl_name *found = symbol->binding; found; found = found->outer)
        if (found->kind == NAME_FUNCTION && found->function->body)
            return found->function;
    suggestion search = {name};
    for (size_t i = 0; i < module->context.symbols.capacity; i++) {
        const hlsl_symbol *known = module->context.symbols.entries[i].value;
        if (known && known != symbol && hlsl_find_kind(known, NAME_FUNCTION))
            suggest_offer(&search, known->text);
    }
    hlsl_error(&module->context, 0, "the entry point '%s' is not defined%s", name, suggest_phrase(&search, "", ""));
}

ast_expr *hlsl_find_global(hlsl_module *module, const hlsl_symbol *name, hlsl_location at) {
    const hlsl_name *found = hlsl_find_kind(name, NAME_VARIABLE);
    hlsl_parser parser = {module, &module->context, &module->types, &module->context.memory};
    return found ? hlsl_make_variable(&parser, found->variable, at) : NULL;
}
