/* Parsing variables, typedefs, constant buffers and namespaces, and so a whole file. */
#include "hlsl/parse/parser.h"
#include "hlsl/uniforms.h"

/* ---- register() and packoffset() ---- */

/* The number after a register's letter. fxc ignores whatever follows it. */
static uint32_t register_index(const hlsl_token *token) {
    enum { BEYOND_ANY_SLOT = 1 << 24 };
    return MIN(strtoul(token->symbol->text + 1, NULL, 10), (unsigned long)BEYOND_ANY_SLOT);
}

static uint32_t parse_subscript(hlsl_parser *parser) {
    if (!hlsl_accept(parser, TOKEN_LEFT_BRACKET))
        return 0;
    const uint32_t offset = hlsl_constant_integer(parser, hlsl_parse_expression(parser), "a register's offset");
    hlsl_expect(parser, TOKEN_RIGHT_BRACKET);
    return (uint32_t)CLAMP((int32_t)offset, INT16_MIN, INT16_MAX);
}

/* A register for a stage replaces one for all stages, but one for this very profile can have no rival. */
static bool compete(const hlsl_parser *parser, hlsl_profile a, hlsl_profile b) {
    const hlsl_profile target = parser->module->profile;
    return (hlsl_profile_covers(a, b) && hlsl_profile_covers(b, a)) ||
           ((a.major || b.major) && hlsl_profile_covers(a, target) && hlsl_profile_covers(b, target));
}

static bool at_space(const hlsl_parser *parser) {
    return hlsl_at(parser, TOKEN_COMMA) && strncmp(parser->token[1].symbol->text, "space", strlen("space")) == 0;
}

static void add_register(hlsl_parser *parser, ast_registers *registers, ast_register new, hlsl_location at) {
    hlsl_check_list_length(parser, registers->count + 1, "registers");
    for (size_t i = 0; i < registers->count; i++) {
        const ast_register *old = &registers->items[i];
        if (old->letter == new.letter && old->index != new.index &&compete(parser, old->profile, new.profile))
            hlsl_error(parser->context, at, "this register contradicts an earlier one");
    }
    ARENA_PUSH(parser->memory, *registers, new);
}

static void parse_register(hlsl_parser *parser, ast_registers *registers) {
    ast_register result = {0};
    hlsl_expect(parser, TOKEN_LEFT_PAREN);
    const hlsl_token *name = hlsl_expect_name(parser);
    uint32_t offset = parse_subscript(parser);
    if (!at_space(parser) && hlsl_accept(parser, TOKEN_COMMA)) {
        if (!hlsl_find_profile(name->symbol->text, &result.profile))
            hlsl_error(parser->context, name->location, "'%s' is not a profile", name->symbol->text);
        name = hlsl_expect_name(parser);
        offset = parse_subscript(parser);
    }
    if (at_space(parser)) /* all spaces are one, so registers that collide are an error */
        parser->token += 2;
    const char *text = name->symbol->text;
    result.letter = (char)(text[0] | ' ');
    result.index = register_index(name) + offset;
    if (!strchr("bcistu", result.letter) || (text[1] && (text[1] < '0' || text[1] > '9')) || (int32_t)result.index < 0)
        hlsl_error(parser->context, name->location, "'%s' is not a register", text);
    hlsl_expect(parser, TOKEN_RIGHT_PAREN);
    add_register(parser, registers, result, name->location);
}

static void parse_packoffset(hlsl_parser *parser, ast_variable *variable) {
    static const char COMPONENTS[] = "xyzwrgba";
    hlsl_expect(parser, TOKEN_LEFT_PAREN);
    const hlsl_token *name = hlsl_expect_name(parser);
    if ((name->symbol->text[0] | ' ') != 'c' || parser->function || parser->buffer->index == 0)
        hlsl_error(parser->context, name->location, "packoffset takes a c register, and stands only in a cbuffer");
    variable->has_packoffset = true;
    variable->offset = register_index(name) * 4;
    if (hlsl_accept(parser, TOKEN_DOT)) {
        const hlsl_token *component = hlsl_expect_name(parser);
        const char *found = strchr(COMPONENTS, component->symbol->text[0]);
        if (!found)
            hlsl_error(parser->context, component->location, "'%s' is not a component", component->symbol->text);
        variable->offset += (found - COMPONENTS) % 4;
    }
    hlsl_expect(parser, TOKEN_RIGHT_PAREN);
}

void hlsl_parse_bindings(hlsl_parser *parser, ast_variable *variable) {
    while (hlsl_accept(parser, TOKEN_COLON)) {
        if (hlsl_accept_keyword(parser, KEYWORD_REGISTER))
            parse_register(parser, &variable->registers);
        else if (hlsl_accept_keyword(parser, KEYWORD_PACKOFFSET))
            parse_packoffset(parser, variable);
        else
            variable->semantic = hlsl_expect(parser, TOKEN_IDENTIFIER)->symbol->text;
    }
}

/* ---- Declarators and initializers ---- */

ast_variable *hlsl_parse_declarator(hlsl_parser *parser, const hlsl_specifier *specifier, bool *is_open) {
    const hlsl_token *name = hlsl_expect_name(parser);
    if (specifier->type->form == FORM_VOID)
        hlsl_error(parser->context, name->location, "'%s' cannot be void", name->symbol->text);
    ast_variable *variable = ARENA_NEW(parser->memory, ast_variable);
    variable->name = name->symbol;
    variable->at = name->location;
    variable->modifiers = specifier->modifiers;
    variable->order = parser->module->variable_count++;
    variable->type = hlsl_parse_dimensions(parser, specifier->type, is_open);
    hlsl_parse_bindings(parser, variable);
    return variable;
}

void hlsl_allow_modifiers(hlsl_parser *parser, const ast_variable *variable, uint32_t allowed, const char *what) {
    if (variable->modifiers & ~(allowed | MODIFIER_CONST | MODIFIER_PRECISE))
        hlsl_error(parser->context, variable->at, "'%s' has a modifier that %s cannot have", variable->name->text,
                   what);
}

void hlsl_parse_list(hlsl_parser *parser, ast_exprs *list) {
    if (!hlsl_accept(parser, TOKEN_LEFT_BRACE)) {
        ast_expr *item = hlsl_parse_assignment(parser);
        ARENA_PUSH(parser->memory, *list, item);
        return;
    }
    hlsl_nest(parser);
    do
        hlsl_parse_list(parser, list);
    while (hlsl_accept(parser, TOKEN_COMMA) && !hlsl_at(parser, TOKEN_RIGHT_BRACE));
    hlsl_expect(parser, TOKEN_RIGHT_BRACE);
    hlsl_unnest(parser);
}

static const hlsl_type *close_array(hlsl_parser *parser, const ast_variable *variable, const ast_exprs *parts) {
    uint64_t count = 0;
    for (size_t i = 0; i < parts->count; i++)
        count += hlsl_components(parts->items[i]->type);
    const uint32_t each = hlsl_components(variable->type);
    if (!each || count % each)
        hlsl_error(parser->context, variable->at, "the initializer does not fill a whole number of '%s'",
                   hlsl_type_name(parser->types, variable->type));
    return hlsl_array_type(parser->types, variable->type, MIN(count / each, UINT32_MAX), variable->at);
}

void hlsl_parse_initializer(hlsl_parser *parser, ast_variable *variable, bool is_open) {
    if (!hlsl_at(parser, TOKEN_LEFT_BRACE) && !is_open) {
        variable->initializer = hlsl_check_conversion(parser, hlsl_parse_assignment(parser), variable->type);
        return;
    }
    const hlsl_location at = parser->token->location;
    ast_exprs parts = {0};
    hlsl_parse_list(parser, &parts);
    if (is_open)
        variable->type = close_array(parser, variable, &parts);
    /* fxc drops a uniform's default when it has objects in the wrong places. */
    if (hlsl_check_parts(parser, variable->type, &parts, at, variable->storage != AST_UNIFORM))
        variable->initializer = hlsl_make_compose(parser, variable->type, &parts, at);
    else
        hlsl_warning(parser->context, at, "the initializer does not suit '%s', and is ignored", variable->name->text);
}

/* ---- Annotations ---- */

static void parse_annotation(hlsl_parser *parser, const hlsl_specifier *specifier, ast_variables *annotations) {
    bool is_open = false;
    ast_variable *annotation = hlsl_parse_declarator(parser, specifier, &is_open);
    const hlsl_type *inner = hlsl_innermost(annotation->type);
    hlsl_allow_modifiers(parser, annotation, MODIFIER_UNIFORM, "an annotation");
    if (parser->function || (!hlsl_is_numeric(inner) && !hlsl_is_object(inner, HLSL_OBJECT_STRING)))
        hlsl_error(parser->context, annotation->at, "an annotation holds numbers or strings, outside any function");
    hlsl_check_list_length(parser, annotations->count + 1, "annotations");
    for (size_t i = 0; i < annotations->count; i++)
        if (annotations->items[i]->name == annotation->name)
            hlsl_error(parser->context, annotation->at, "'%s' is already declared", annotation->name->text);
    hlsl_expect(parser, TOKEN_ASSIGN);
    hlsl_parse_initializer(parser, annotation, is_open);
    if (hlsl_is_numeric(inner))
        annotation->words = hlsl_constant_words(parser, annotation->initializer, "an annotation");
    ARENA_PUSH(parser->memory, *annotations, annotation);
}

bool hlsl_parse_annotations(hlsl_parser *parser, ast_variables *annotations) {
    hlsl_nest(parser);
    hlsl_expect(parser, TOKEN_LESS);
    while (!hlsl_at(parser, TOKEN_GREATER) && !hlsl_at(parser, TOKEN_GREATER_EQUAL)) {
        if (hlsl_accept(parser, TOKEN_SEMICOLON))
            continue;
        const hlsl_specifier specifier = hlsl_parse_specifier(parser, false);
        do
            parse_annotation(parser, &specifier, annotations);
        while (hlsl_accept(parser, TOKEN_COMMA));
        hlsl_expect(parser, TOKEN_SEMICOLON);
    }
    hlsl_unnest(parser);
    return hlsl_take(parser)->kind == TOKEN_GREATER_EQUAL;
}

/* ---- Variables ---- */

/* `{ states }`, or a list of such with one for each component. */
static ast_exprs parse_state_blocks(hlsl_parser *parser, const ast_variable *variable) {
    ast_exprs blocks = {0};
    const bool is_list = parser->token[1].kind == TOKEN_LEFT_BRACE && hlsl_take(parser);
    do {
        ast_expr *block = hlsl_parse_states(parser);
        ARENA_PUSH(parser->memory, blocks, block);
    } while (is_list && hlsl_accept(parser, TOKEN_COMMA));
    if (is_list)
        hlsl_expect(parser, TOKEN_RIGHT_BRACE);
    if (blocks.count != hlsl_components(variable->type))
        hlsl_error(parser->context, variable->at, "'%s' needs %u state blocks, not %zu", variable->name->text,
                   hlsl_components(variable->type), blocks.count);
    return blocks;
}

static ast_exprs parts_of(ast_variable *variable) {
    const ast_expr *initializer = variable->initializer;
    if (initializer && initializer->kind == EXPR_COMPOSE)
        return (ast_exprs){initializer->operands, initializer->operand_count};
    return (ast_exprs){&variable->initializer, initializer != NULL};
}

static bool is_object_literal(const ast_expr *expr) { return expr->kind >= EXPR_STRING; }

/* Only an effect can start one object as a copy of another. */
static void initialize_objects(hlsl_parser *parser, const ast_variable *variable, ast_exprs parts) {
    ast_object *objects = parser->module->objects.items + variable->first_object;
    const hlsl_type *const *leaves = hlsl_leaves(parser->types, variable->type);
    for (size_t i = 0, component = 0; i < parts.count; component += hlsl_components(parts.items[i++]->type)) {
        const ast_expr *part = parts.items[i];
        if (part->kind == EXPR_UNSUPPORTED)
            return;
        const bool can_copy = hlsl_is_effect(parser->module) && part->type->form == FORM_OBJECT;
        if (hlsl_object_count(part->type) && !is_object_literal(part) && !can_copy)
            hlsl_error(parser->context, part->at, "the initializer of '%s' must be constant", variable->name->text);
        if (hlsl_components(part->type) && leaves[component]->form == FORM_OBJECT)
            objects++->initializer = part;
    }
}

static void define_uniform(hlsl_parser *parser, ast_variable *variable, ast_exprs blocks) {
    if (variable->type->has_stream)
        hlsl_error(parser->context, variable->at, "a stream cannot be global");
    hlsl_add_uniform(parser->module, variable, parser->buffer);
    if (hlsl_object_count(variable->type))
        initialize_objects(parser, variable, blocks.count ? blocks : parts_of(variable));
    if (variable->initializer && hlsl_has_numbers(variable->type))
        variable->words = hlsl_constant_words(parser, variable->initializer, "a uniform's initializer");
}

static bool has_object_literal(ast_variable *variable) {
    const ast_exprs parts = parts_of(variable);
    for (size_t i = 0; i < parts.count; i++)
        if (is_object_literal(parts.items[i]))
            return true;
    return false;
}

static void choose_storage(hlsl_parser *parser, ast_variable *variable) {
    const uint32_t modifiers = variable->modifiers;
    if (parser->function) {
        hlsl_allow_modifiers(parser, variable, MODIFIER_STATIC | MODIFIER_INTERPOLATIONS, "a local variable");
        variable->storage = modifiers & MODIFIER_STATIC ? AST_STATIC : AST_LOCAL;
    } else if (modifiers & (MODIFIER_STATIC | MODIFIER_GROUPSHARED)) {
        hlsl_allow_modifiers(parser, variable, MODIFIER_STATIC | MODIFIER_GROUPSHARED | MODIFIER_SHARED, "a static");
        variable->storage = AST_STATIC;
    } else {
        hlsl_allow_modifiers(parser, variable,
                             MODIFIER_UNIFORM | MODIFIER_EXTERN | MODIFIER_SHARED | MODIFIER_INTERPOLATIONS,
                             "a global");
        variable->storage = AST_UNIFORM;
    }
    if (variable->storage == AST_STATIC && hlsl_object_count(variable->type) && hlsl_has_numbers(variable->type))
        hlsl_error(parser->context, variable->at, "a static cannot hold both numbers and objects");
}

static void define_variable(hlsl_parser *parser, ast_variable *variable, ast_exprs blocks) {
    ast_expr *initializer = variable->initializer;
    const bool is_const = variable->modifiers & MODIFIER_CONST;
    const bool defines_objects = hlsl_object_count(variable->type) && (blocks.count || has_object_literal(variable));
    if (!parser->function && defines_objects)
        variable->storage = AST_UNIFORM;
    if (variable->storage == AST_UNIFORM)
        define_uniform(parser, variable, blocks);
    else if (is_const && !initializer && variable->storage == AST_LOCAL)
        hlsl_error(parser->context, variable->at, "the constant '%s' needs an initializer", variable->name->text);
    else if (is_const && initializer && initializer->is_constant)
        variable->words = hlsl_evaluate(parser->module, initializer, false);
    else if (parser->function && initializer && initializer->reads_locals)
        variable->storage = AST_LOCAL;
}

static ast_variable *parse_variable(hlsl_parser *parser, const hlsl_specifier *specifier, bool in_for) {
    bool is_open = false;
    ast_variable *variable = hlsl_parse_declarator(parser, specifier, &is_open);
    choose_storage(parser, variable);
    bool has_initializer = hlsl_at(parser, TOKEN_LESS) && hlsl_parse_annotations(parser, &variable->annotations);
    if (!has_initializer)
        hlsl_parse_bindings(parser, variable);
    has_initializer = has_initializer || hlsl_accept(parser, TOKEN_ASSIGN);
    if (is_open && !has_initializer)
        hlsl_error(parser->context, variable->at, "'%s' needs a length or an initializer", variable->name->text);
    ast_exprs blocks = {0};
    if (has_initializer)
        hlsl_parse_initializer(parser, variable, is_open);
    else if (hlsl_at(parser, TOKEN_LEFT_BRACE))
        blocks = parse_state_blocks(parser, variable);
    define_variable(parser, variable, blocks);
    /* A `for` declares its variable in the scope around it, where a later one can replace it. */
    hlsl_name *old = hlsl_find_name(variable->name);
    if (in_for && old && old->kind == NAME_VARIABLE && old->depth == parser->depth)
        old->yields = true;
    hlsl_declare(parser, (hlsl_name){NAME_VARIABLE, variable->name, .yields = in_for, .variable = variable},
                 variable->at);
    return variable;
}

static ast_stmt *parse_variables(hlsl_parser *parser, const hlsl_specifier *specifier, bool in_for) {
    ast_stmt *block = hlsl_new_stmt(parser, STMT_BLOCK, parser->token->location), **tail = &block->body;
    if (specifier->defines_type && hlsl_accept(parser, TOKEN_SEMICOLON))
        return block;
    do {
        ast_variable *variable = parse_variable(parser, specifier, in_for);
        if (variable->storage == AST_LOCAL && !variable->words) {
            *tail = hlsl_new_stmt(parser, STMT_DECLARE, variable->at);
            (*tail)->variable = variable;
            tail = &(*tail)->next;
        }
    } while (hlsl_accept(parser, TOKEN_COMMA));
    hlsl_expect(parser, TOKEN_SEMICOLON);
    return block;
}

static void parse_typedef(hlsl_parser *parser) {
    const hlsl_specifier specifier = hlsl_parse_specifier(parser, true);
    do {
        const ast_variable *alias = hlsl_parse_declarator(parser, &specifier, NULL);
        hlsl_allow_modifiers(parser, alias, 0, "a typedef");
        const hlsl_name *old = hlsl_find_name(alias->name);
        const bool repeats_struct = specifier.defines_type && old && old->kind == NAME_TYPE && old->type == alias->type;
        if (!repeats_struct)
            hlsl_declare(parser,
                         (hlsl_name){NAME_TYPE, alias->name, .modifiers = alias->modifiers, .type = alias->type},
                         alias->at);
    } while (hlsl_accept(parser, TOKEN_COMMA));
    hlsl_expect(parser, TOKEN_SEMICOLON);
}

ast_stmt *hlsl_parse_declaration(hlsl_parser *parser, bool in_for) {
    const hlsl_location at = parser->token->location;
    if (hlsl_accept_keyword(parser, KEYWORD_TYPEDEF)) {
        parse_typedef(parser);
        return hlsl_new_stmt(parser, STMT_BLOCK, at);
    }
    const hlsl_attributes attributes = hlsl_parse_attributes(parser);
    const hlsl_specifier specifier = hlsl_parse_specifier(parser, false);
    if (!parser->function && hlsl_starts_function(parser)) {
        hlsl_parse_function(parser, &specifier, &attributes);
        return NULL;
    }
    if (attributes.count)
        hlsl_error(parser->context, at, "a variable cannot have attributes");
    return parse_variables(parser, &specifier, in_for);
}

/* ---- The file ---- */

static void parse_global(hlsl_parser *parser);

static void parse_globals_in_braces(hlsl_parser *parser) {
    hlsl_nest(parser);
    hlsl_expect(parser, TOKEN_LEFT_BRACE);
    while (!hlsl_accept(parser, TOKEN_RIGHT_BRACE))
        parse_global(parser);
    hlsl_unnest(parser);
}

/* Outside an effect, a tbuffer is bound as a resource. */
static ast_variable *add_buffer_texture(hlsl_parser *parser, const ast_variable *heading) {
    ast_variable *texture = arena_copy(parser->memory, heading, sizeof *heading);
    texture->type = hlsl_new_object_type(parser->types, &HLSL_OBJECT_TYPES[OBJECT_BYTES], NULL);
    hlsl_add_uniform(parser->module, texture, NULL);
    return texture;
}

static void parse_buffer(hlsl_parser *parser) {
    const bool is_texture = hlsl_take(parser)->symbol->keyword == KEYWORD_TBUFFER;
    const hlsl_token *name = hlsl_expect_name(parser);
    ast_variable heading = {name->symbol, .at = name->location, .order = parser->module->variable_count++};
    ast_buffer *outer = parser->buffer, *buffer = hlsl_add_buffer(parser->module, name->symbol->text, name->location);
    hlsl_parse_bindings(parser, &heading);
    buffer->registers = heading.registers;
    if (hlsl_at(parser, TOKEN_LESS) && hlsl_parse_annotations(parser, &buffer->annotations))
        hlsl_expected(parser, "'{'");
    if (is_texture && !hlsl_is_effect(parser->module))
        buffer->texture = add_buffer_texture(parser, &heading);
    parser->buffer = buffer;
    parse_globals_in_braces(parser);
    parser->buffer = outer;
}

/* ConstantBuffer<T> name; is a cbuffer that holds one variable. */
static void parse_typed_buffer(hlsl_parser *parser) {
    parser->token += 2;
    const hlsl_specifier specifier = hlsl_parse_specifier(parser, false);
    hlsl_expect(parser, TOKEN_GREATER);
    ast_buffer *outer = parser->buffer;
    parser->buffer = hlsl_add_buffer(parser->module, parser->token->symbol->text, parser->token->location);
    const ast_variable *variable = parse_variable(parser, &specifier, false);
    if (variable->type->form == FORM_ARRAY)
        hlsl_fail(parser->context, SCRIM_ERROR_UNSUPPORTED, variable->at,
                  "arrays of constant buffers are not supported");
    parser->buffer->registers = variable->registers;
    parser->buffer = outer;
    hlsl_expect(parser, TOKEN_SEMICOLON);
}

static void parse_namespace(hlsl_parser *parser) {
    const hlsl_open_space outer = hlsl_open_namespace(parser, hlsl_expect_name(parser));
    parse_globals_in_braces(parser);
    hlsl_close_namespace(parser, outer);
}

static void parse_global(hlsl_parser *parser) {
    if (hlsl_accept(parser, TOKEN_SEMICOLON) || hlsl_parse_technique(parser))
        return;
    if (hlsl_at_word(parser, "shared") &&
        (parser->token[1].symbol->keyword == KEYWORD_CBUFFER || parser->token[1].symbol->keyword == KEYWORD_TBUFFER))
        hlsl_take(parser);
    if (hlsl_at_keyword(parser, KEYWORD_CBUFFER) || hlsl_at_keyword(parser, KEYWORD_TBUFFER))
        parse_buffer(parser);
    else if (strcmp(parser->token->symbol->text, "ConstantBuffer") == 0 && parser->token[1].kind == TOKEN_LESS)
        parse_typed_buffer(parser);
    else if (hlsl_accept_keyword(parser, KEYWORD_NAMESPACE))
        parse_namespace(parser);
    else
        hlsl_parse_declaration(parser, false);
}

void hlsl_parse(hlsl_module *module, const hlsl_token *tokens) {
    hlsl_parser parser = {module, &module->context,     &module->types, &module->context.memory,
                          tokens, .depth = DEPTH_GLOBAL};
    hlsl_declare_builtins(&parser);
    parser.buffer = hlsl_add_buffer(module, "$Globals", 0);
    while (!hlsl_at(&parser, TOKEN_END))
        parse_global(&parser);
}
