/* Parsing types: modifiers, names with their arguments, array dimensions, and structs, classes and interfaces. */
#include "hlsl/parse/parser.h"

/* ---- Looking ahead ---- */

static bool starts_definition(const hlsl_token *token) {
    const uint32_t keyword = token->symbol->keyword;
    return keyword == KEYWORD_STRUCT || keyword == KEYWORD_CLASS || keyword == KEYWORD_INTERFACE;
}

/* The meaning of the name at `*token` as a type, if it is one there. A variable hides a type, except before a name. */
static const hlsl_name *read_type_name(hlsl_parser *parser, const hlsl_token **token) {
    if (!hlsl_is_name(*token))
        return NULL;
    const hlsl_symbol *symbol = hlsl_read_name(parser, token);
    const hlsl_name *name = hlsl_is_name(*token) ? hlsl_find_kind(symbol, NAME_TYPE) : hlsl_find_name(symbol);
    return name && name->kind == NAME_TYPE ? name : NULL;
}

static uint32_t modifier_at(hlsl_parser *parser, const hlsl_token *token) {
    bool is_soft = false, next_is_soft;
    const uint32_t bits = hlsl_modifier_of(token, &is_soft);
    if (!is_soft)
        return bits;
    const hlsl_token *next = token + 1;
    return hlsl_modifier_of(next, &next_is_soft) || starts_definition(next) || read_type_name(parser, &next) ? bits : 0;
}

const hlsl_token *hlsl_skip_type(hlsl_parser *parser, const hlsl_token *token) {
    enum { LONGEST_ARGUMENTS = 64 };
    while (modifier_at(parser, token))
        token++;
    token += starts_definition(token);
    const hlsl_name *name = read_type_name(parser, &token);
    if (!name || !name->is_template || token->kind != TOKEN_LESS)
        return name ? token : NULL;
    for (int i = 0; i < LONGEST_ARGUMENTS && token->kind != TOKEN_END && token[-1].kind != TOKEN_GREATER; i++)
        token++;
    return token;
}

bool hlsl_starts_declaration(hlsl_parser *parser) {
    if (modifier_at(parser, parser->token) || starts_definition(parser->token) ||
        hlsl_at_keyword(parser, KEYWORD_TYPEDEF))
        return true;
    const hlsl_token *after = hlsl_skip_type(parser, parser->token);
    return after && after->kind != TOKEN_LEFT_PAREN && after->kind != TOKEN_SCOPE;
}

/* ---- Arguments of built-in types ---- */

static uint32_t parse_count(hlsl_parser *parser, uint32_t least, uint32_t most) {
    hlsl_expect(parser, TOKEN_COMMA);
    ast_expr *expr = hlsl_parse_angled(parser);
    const uint32_t count = hlsl_constant_integer(parser, expr, "a type's argument");
    if (count < least || count > most)
        hlsl_error(parser->context, expr->at, "this must be from %u to %u", least, most);
    return count;
}

static const hlsl_type *parse_numeric_arguments(hlsl_parser *parser, hlsl_form form, const hlsl_type *element,
                                                hlsl_location at) {
    if (element->form != FORM_SCALAR)
        hlsl_error(parser->context, at, "a vector or a matrix is made of scalars");
    const uint32_t rows = form == FORM_MATRIX ? parse_count(parser, 1, 4) : 1;
    return hlsl_numeric_type(parser->types, element->base, form, rows, parse_count(parser, 1, 4));
}

static const hlsl_type *parse_object_arguments(hlsl_parser *parser, const hlsl_object_type *object,
                                               const hlsl_type *element, hlsl_location at) {
    const bool is_texel = hlsl_is_numeric(element) && hlsl_components(element) <= 4;
    if (object->traits & TRAIT_FORMAT
            ? !is_texel
            : hlsl_object_count(element) || element->form == FORM_VOID || element->is_incomplete)
        hlsl_error(parser->context, at, "a %s cannot hold '%s'", object->name, hlsl_type_name(parser->types, element));
    hlsl_type *type = hlsl_new_object_type(parser->types, object, element);
    if (object->dimension == SCRIM_RESOURCE_TEXTURE_2D_MS && hlsl_at(parser, TOKEN_COMMA))
        type->length = parse_count(parser, 0, 128);
    return type;
}

static const hlsl_type *parse_arguments(hlsl_parser *parser, const hlsl_type *plain) {
    const hlsl_location at = hlsl_expect(parser, TOKEN_LESS)->location;
    const hlsl_type *element = hlsl_parse_specifier(parser, false).type, *type;
    if (hlsl_is_numeric(plain)) {
        type = parse_numeric_arguments(parser, plain->form, element, at);
    } else if (plain->form == FORM_OBJECT) {
        type = parse_object_arguments(parser, plain->object, element, at);
    } else {
        hlsl_type *patch = hlsl_array_type(parser->types, element, parse_count(parser, 1, 32), at);
        patch->is_patch = true;
        type = patch;
    }
    hlsl_expect(parser, TOKEN_GREATER);
    return type;
}

static const hlsl_name *parse_type_name(hlsl_parser *parser) {
    const hlsl_token *first = parser->token;
    if (!hlsl_is_name(first))
        hlsl_expected(parser, "a type");
    const hlsl_symbol *symbol = hlsl_read_name(parser, &parser->token);
    const hlsl_name *name = hlsl_find_kind(symbol, NAME_TYPE);
    if (!name)
        hlsl_undeclared(parser, symbol, first->location, "type");
    return name;
}

/* ---- Structs ---- */

typedef struct postponed_body {
    ast_function *method;
    const hlsl_token *start;
} postponed_body;

typedef ARRAY(postponed_body) postponed_bodies;

void hlsl_open_members(hlsl_parser *parser, const hlsl_type *structure) {
    hlsl_open_scope(parser);
    for (uint32_t i = 0; i < structure->fields.count; i++) {
        const hlsl_field *field = &structure->fields.items[i];
        hlsl_declare(parser, (hlsl_name){NAME_FIELD, (hlsl_symbol *)field->name, .yields = true, .field = i},
                     field->at);
    }
    for (size_t i = 0; i < structure->methods.count; i++) {
        ast_function *method = structure->methods.items[i];
        hlsl_declare(parser, (hlsl_name){NAME_FUNCTION, method->name, .function = method}, method->at);
    }
}

/* A method's body can use members that are declared after it, so it is parsed once the struct is whole. */
static void parse_method(hlsl_parser *parser, hlsl_type *structure, const hlsl_specifier *specifier,
                         postponed_bodies *bodies) {
    ast_function *method = hlsl_parse_signature(parser, specifier, structure);
    size_t i = 0;
    while (i < structure->methods.count && !(structure->methods.items[i]->name == method->name &&
                                             hlsl_same_parameters(structure->methods.items[i], method)))
        i++;
    hlsl_check_list_length(parser, i + 1, "methods");
    if (i == structure->methods.count)
        ARENA_PUSH(parser->memory, structure->methods, method);
    structure->methods.items[i] = method;
    if (!hlsl_accept(parser, TOKEN_SEMICOLON)) {
        ARENA_PUSH(parser->memory, *bodies, (postponed_body){method, parser->token});
        hlsl_skip_braces(parser);
    }
}

static void parse_fields(hlsl_parser *parser, hlsl_type *structure, const hlsl_specifier *specifier) {
    do {
        ast_variable *field = hlsl_parse_declarator(parser, specifier, NULL);
        hlsl_allow_modifiers(parser, field, MODIFIER_INTERPOLATIONS | MODIFIER_UNIFORM, "a member");
        if (structure->form != FORM_STRUCT)
            hlsl_error(parser->context, field->at, "'%s' cannot be a member of '%s'", field->name->text,
                       structure->name);
        for (size_t i = structure->parent ? structure->parent->fields.count : 0; i < structure->fields.count; i++)
            if (structure->fields.items[i].name == field->name)
                hlsl_error(parser->context, field->at, "'%s' is already declared", field->name->text);
        if (hlsl_at(parser, TOKEN_LESS))
            hlsl_parse_annotations(parser, &field->annotations);
        hlsl_add_field(parser->types, structure,
                       (hlsl_field){field->name, field->type, field->semantic, field->modifiers, field->at});
    } while (hlsl_accept(parser, TOKEN_COMMA));
    hlsl_expect(parser, TOKEN_SEMICOLON);
}

static void inherit(hlsl_parser *parser, hlsl_type *structure) {
    const hlsl_location at = parser->token->location;
    const hlsl_type *parent = parse_type_name(parser)->type;
    if (hlsl_has_trait(parent, TRAIT_INTERFACE))
        return;
    if (parent->form != FORM_STRUCT || structure->form != FORM_STRUCT || structure->parent)
        hlsl_error(parser->context, at, "a struct can derive from one other struct, and from interfaces");
    structure->parent = parent;
    for (size_t i = 0; i < parent->fields.count; i++)
        hlsl_add_field(parser->types, structure, parent->fields.items[i]);
    for (size_t i = 0; i < parent->methods.count; i++)
        ARENA_PUSH(parser->memory, structure->methods, parent->methods.items[i]);
}

static void parse_members(hlsl_parser *parser, hlsl_type *structure) {
    postponed_bodies bodies = {0};
    hlsl_expect(parser, TOKEN_LEFT_BRACE);
    structure->is_incomplete = true;
    while (!hlsl_accept(parser, TOKEN_RIGHT_BRACE)) {
        if (hlsl_accept(parser, TOKEN_SEMICOLON))
            continue;
        const hlsl_specifier specifier = hlsl_parse_specifier(parser, false);
        if (hlsl_starts_function(parser))
            parse_method(parser, structure, &specifier, &bodies);
        else if (!specifier.defines_type || !hlsl_accept(parser, TOKEN_SEMICOLON))
            parse_fields(parser, structure, &specifier);
    }
    structure->is_incomplete = false;
    const hlsl_token *end = parser->token;
    for (size_t i = 0; i < bodies.count; i++) {
        parser->token = bodies.items[i].start;
        hlsl_parse_body(parser, bodies.items[i].method);
    }
    parser->token = end;
}

static const hlsl_type *parse_struct(hlsl_parser *parser, bool *defines_type) {
    const bool is_interface = hlsl_take(parser)->symbol->keyword == KEYWORD_INTERFACE;
    const hlsl_token *name = hlsl_is_name(parser->token) ? parser->token : NULL;
    if (name && name[1].kind != TOKEN_LEFT_BRACE && name[1].kind != TOKEN_COLON) {
        const hlsl_type *known = parse_type_name(parser)->type;
        if (known->name != parser->token[-1].symbol->text)
            hlsl_error(parser->context, name->location, "'%s' is not a struct", name->symbol->text);
        return known;
    }
    hlsl_type *type = is_interface ? hlsl_new_object_type(parser->types, &HLSL_OBJECT_TYPES[OBJECT_INTERFACE], NULL)
                                   : arena_copy(parser->memory, &(hlsl_type){FORM_STRUCT}, sizeof(hlsl_type));
    type->name = name ? hlsl_take(parser)->symbol->text : "unnamed struct";
    for (bool derives = hlsl_accept(parser, TOKEN_COLON); derives; derives = hlsl_accept(parser, TOKEN_COMMA))
        inherit(parser, type);
    if (name)
        hlsl_declare(parser, (hlsl_name){NAME_TYPE, name->symbol, .type = type}, name->location);
    parse_members(parser, type);
    *defines_type = name != NULL;
    return type;
}

/* ---- Specifiers ---- */

static uint32_t parse_modifiers(hlsl_parser *parser, uint32_t modifiers, bool follows_type) {
    for (;;) {
        bool is_soft = false;
        const uint32_t bits =
            follows_type ? hlsl_modifier_of(parser->token, &is_soft) : modifier_at(parser, parser->token);
        if (!bits || is_soft)
            return modifiers;
        const hlsl_token *token = hlsl_take(parser);
        if (modifiers & (bits & MODIFIER_PRIMITIVES ? MODIFIER_PRIMITIVES : bits & ~MODIFIER_HINT))
            hlsl_error(parser->context, token->location, "'%s' repeats an earlier modifier", token->symbol->text);
        modifiers |= bits;
        parser->module->is_precise |= bits == MODIFIER_PRECISE;
    }
}

/* A typedef that says nothing of majority leaves it to whatever uses it. */
static const hlsl_type *apply_majority(hlsl_parser *parser, const hlsl_specifier *specifier, const hlsl_token *first,
                                       bool is_typedef) {
    const hlsl_type *type = specifier->type;
    const uint32_t stated = specifier->modifiers & (MODIFIER_ROW_MAJOR | MODIFIER_COLUMN_MAJOR);
    const hlsl_majority wanted =
        (stated ? stated == MODIFIER_ROW_MAJOR : first->row_major) ? MAJORITY_ROW : MAJORITY_COLUMN;
    if (stated && type->form != FORM_MATRIX)
        hlsl_error(parser->context, first->location, "only a matrix can be row_major or column_major");
    if (stated == (MODIFIER_ROW_MAJOR | MODIFIER_COLUMN_MAJOR) ||
        (stated && type->majority && type->majority != wanted))
        hlsl_error(parser->context, first->location, "a matrix cannot be both row_major and column_major");
    if (type->form != FORM_MATRIX || type->majority || (is_typedef && !stated && !first->row_major))
        return type;
    return hlsl_with_majority(parser->types, type, wanted);
}

static const hlsl_type *make_unsigned(hlsl_parser *parser, const hlsl_type *type, hlsl_location at) {
    if (!hlsl_is_numeric(type) || type->base != BASE_INT)
        hlsl_error(parser->context, at, "'%s' cannot be unsigned", hlsl_type_name(parser->types, type));
    return hlsl_with_base(parser->types, type, BASE_UINT);
}

hlsl_specifier hlsl_parse_specifier(hlsl_parser *parser, bool is_typedef) {
    const hlsl_token *first = parser->token;
    hlsl_specifier specifier = {.modifiers = parse_modifiers(parser, 0, false)};
    uint32_t inherited = 0;
    hlsl_nest(parser);
    if (starts_definition(parser->token)) {
        specifier.type = parse_struct(parser, &specifier.defines_type);
    } else {
        const hlsl_name *name = parse_type_name(parser);
        const bool needs_arguments = name->type == &HLSL_VOID || hlsl_has_trait(name->type, TRAIT_ELEMENT);
        const bool has_arguments = name->is_template && (needs_arguments || hlsl_at(parser, TOKEN_LESS));
        specifier.type = has_arguments ? parse_arguments(parser, name->type) : name->type;
        inherited = name->modifiers;
    }
    hlsl_unnest(parser);
    specifier.modifiers = parse_modifiers(parser, specifier.modifiers, true) | inherited;
    if ((specifier.modifiers & MODIFIER_NOINTERPOLATION) &&
        (specifier.modifiers & MODIFIER_INTERPOLATIONS) != MODIFIER_NOINTERPOLATION)
        hlsl_error(parser->context, first->location, "nointerpolation excludes the other ways to interpolate");
    if (specifier.modifiers & MODIFIER_UNSIGNED)
        specifier.type = make_unsigned(parser, specifier.type, first->location);
    specifier.type = apply_majority(parser, &specifier, first, is_typedef);
    specifier.modifiers &= ~(MODIFIER_UNSIGNED | MODIFIER_ROW_MAJOR | MODIFIER_COLUMN_MAJOR | MODIFIER_HINT);
    return specifier;
}

const hlsl_type *hlsl_parse_dimensions(hlsl_parser *parser, const hlsl_type *element, bool *is_open) {
    const hlsl_location at = parser->token->location;
    if (!hlsl_accept(parser, TOKEN_LEFT_BRACKET))
        return element;
    if (hlsl_accept(parser, TOKEN_RIGHT_BRACKET)) {
        if (!is_open)
            hlsl_error(parser->context, at, "the array's length cannot be left out here");
        *is_open = true;
        return hlsl_parse_dimensions(parser, element, NULL);
    }
    hlsl_nest(parser);
    const uint32_t length = hlsl_constant_integer(parser, hlsl_parse_expression(parser), "an array's length");
    hlsl_expect(parser, TOKEN_RIGHT_BRACKET);
    element = hlsl_parse_dimensions(parser, element, NULL);
    hlsl_unnest(parser);
    return hlsl_array_type(parser->types, element, length, at);
}
