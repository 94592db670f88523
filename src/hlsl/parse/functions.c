/* Parsing attributes and functions. A function's declarations and its definition share one ast_function. */
#include "hlsl/parse/parser.h"

#include "base/ascii.h"

const hlsl_attribute *hlsl_find_attribute(const hlsl_attributes *attributes, const char *name) {
    for (size_t i = 0; i < attributes->count; i++)
        if (ascii_equal_ignoring_case(attributes->items[i].name->symbol->text, name))
            return &attributes->items[i];
    return NULL;
}

hlsl_attributes hlsl_parse_attributes(hlsl_parser *parser) {
    hlsl_attributes attributes = {0};
    while (hlsl_accept(parser, TOKEN_LEFT_BRACKET)) {
        hlsl_attribute attribute = {hlsl_expect(parser, TOKEN_IDENTIFIER)};
        for (size_t i = 0; i < attributes.count; i++)
            if (attributes.items[i].name->symbol == attribute.name->symbol)
                hlsl_error(parser->context, attribute.name->location, "[%s] is given twice",
                           attribute.name->symbol->text);
        if (hlsl_at(parser, TOKEN_LEFT_PAREN)) {
            attribute.arguments = hlsl_parse_arguments(parser);
            if (!attribute.arguments.count)
                hlsl_error(parser->context, attribute.name->location, "an attribute's parentheses cannot be empty");
        }
        hlsl_expect(parser, TOKEN_RIGHT_BRACKET);
        hlsl_check_list_length(parser, attributes.count + 1, "attributes");
        ARENA_PUSH(parser->memory, attributes, attribute);
    }
    return attributes;
}

/* Leaves `count` alone when the attribute is absent. */
static void read_count(hlsl_parser *parser, const hlsl_attributes *attributes, const char *name, uint32_t most,
                       uint32_t *count) {
    const hlsl_attribute *attribute = hlsl_find_attribute(attributes, name);
    if (!attribute)
        return;
    *count = attribute->arguments.count == 1 ? hlsl_constant_integer(parser, attribute->arguments.items[0], name) : 0;
    if (*count < 1 || *count > most)
        hlsl_error(parser->context, attribute->name->location, "%s takes one number, from 1 to %u", name, most);
}

static ast_variable *parse_parameter(hlsl_parser *parser, const ast_function *function) {
    const hlsl_specifier specifier = hlsl_parse_specifier(parser, false);
    ast_variable *parameter = hlsl_parse_declarator(parser, &specifier, NULL);
    hlsl_allow_modifiers(parser, parameter,
                         MODIFIER_IN | MODIFIER_OUT | MODIFIER_UNIFORM | MODIFIER_INTERPOLATIONS | MODIFIER_PRIMITIVES,
                         "a parameter");
    if (!(parameter->modifiers & MODIFIER_OUT))
        parameter->modifiers |= MODIFIER_IN;
    parameter->assigned = hlsl_is_output(parameter);
    if (hlsl_accept(parser, TOKEN_ASSIGN))
        hlsl_parse_initializer(parser, parameter, false);
    const uint32_t modifiers = parameter->modifiers;
    if ((modifiers & MODIFIER_OUT) && (parameter->initializer || (modifiers & MODIFIER_UNIFORM) ||
                                       (modifiers & (MODIFIER_CONST | MODIFIER_IN)) == MODIFIER_CONST))
        hlsl_error(parser->context, parameter->at, "an output cannot be const or uniform, or have a default");
    const size_t count = function->parameters.count;
    if (count && function->parameters.items[count - 1]->initializer && !parameter->initializer)
        hlsl_error(parser->context, parameter->at, "'%s' needs a default, since the parameter before it has one",
                   parameter->name->text);
    hlsl_check_list_length(parser, count + 1, "parameters");
    return parameter;
}

bool hlsl_starts_function(const hlsl_parser *parser) {
    return hlsl_is_name(parser->token) &&
           (parser->token[1].kind == TOKEN_LEFT_PAREN || parser->token[1].kind == TOKEN_SCOPE);
}

ast_function *hlsl_parse_signature(hlsl_parser *parser, const hlsl_specifier *specifier, const hlsl_type *owner) {
    const hlsl_token *name = hlsl_expect_name(parser);
    ast_variable heading = {name->symbol, .at = name->location, .modifiers = specifier->modifiers};
    hlsl_allow_modifiers(parser, &heading,
                         MODIFIER_STATIC | MODIFIER_EXTERN | MODIFIER_SHARED | MODIFIER_INTERPOLATIONS, "a function");
    ast_function *function = ARENA_NEW(parser->memory, ast_function);
    *function =
        (ast_function){name->symbol, name->location, specifier->type, .modifiers = heading.modifiers, .owner = owner};
    hlsl_expect(parser, TOKEN_LEFT_PAREN);
    if (hlsl_at_word(parser, "void") && parser->token[1].kind == TOKEN_RIGHT_PAREN)
        hlsl_take(parser);
    for (bool more = !hlsl_at(parser, TOKEN_RIGHT_PAREN); more; more = hlsl_accept(parser, TOKEN_COMMA)) {
        ast_variable *parameter = parse_parameter(parser, function);
        ARENA_PUSH(parser->memory, function->parameters, parameter);
    }
    hlsl_expect(parser, TOKEN_RIGHT_PAREN);
    hlsl_parse_bindings(parser, &heading);
    function->semantic = heading.semantic;
    if (owner && !(function->modifiers & MODIFIER_STATIC)) {
        function->self = ARENA_NEW(parser->memory, ast_variable);
        *function->self = (ast_variable){hlsl_intern(parser->context, "this", strlen("this")), owner, name->location};
    }
    return function;
}

bool hlsl_same_parameters(const ast_function *a, const ast_function *b) {
    if (a->parameters.count != b->parameters.count)
        return false;
    for (size_t i = 0; i < a->parameters.count; i++) {
        const ast_variable *x = a->parameters.items[i], *y = b->parameters.items[i];
        if (!hlsl_same_type(x->type, y->type) || ((x->modifiers ^ y->modifiers) & MODIFIER_OUT))
            return false;
    }
    return true;
}

static void declare_parameter(hlsl_parser *parser, ast_variable *parameter) {
    hlsl_declare(parser, (hlsl_name){NAME_VARIABLE, parameter->name, .variable = parameter}, parameter->at);
}

void hlsl_parse_body(hlsl_parser *parser, ast_function *function) {
    if (parser->function)
        hlsl_error(parser->context, function->at, "a struct inside a function cannot define methods");
    parser->function = function;
    parser->return_count = 0;
    if (function->owner)
        hlsl_open_members(parser, function->owner);
    hlsl_open_scope(parser);
    if (function->self)
        declare_parameter(parser, function->self);
    for (size_t i = 0; i < function->parameters.count; i++)
        declare_parameter(parser, function->parameters.items[i]);
    function->body = hlsl_parse_statements(parser);
    hlsl_close_scope(parser);
    if (function->owner)
        hlsl_close_scope(parser);
    parser->function = NULL;

    const ast_stmt *last = function->body->body;
    while (last && last->next)
        last = last->next;
    function->returns_early = parser->return_count > (last && last->kind == STMT_RETURN ? 1U : 0U);
    if (function->result->form != FORM_VOID && !hlsl_always_leaves(function->body, false))
        hlsl_error(parser->context, function->at, "not every path through '%s' returns a value", function->name->text);
}

static ast_function *find_earlier(hlsl_parser *parser, const ast_function *function) {
    for (size_t i = 0; function->owner && i < function->owner->methods.count; i++) {
        ast_function *method = function->owner->methods.items[i];
        if (method->name == function->name && method->owner == function->owner &&
            hlsl_same_parameters(method, function))
            return method;
    }
    if (function->owner)
        hlsl_error(parser->context, function->at, "'%s' declares no such method", function->owner->name);
    for (const hlsl_name *name = function->name->binding; name && name->depth == parser->depth; name = name->outer)
        if (name->kind == NAME_FUNCTION && hlsl_same_parameters(name->function, function))
            return name->function;
    return NULL;
}

/* A definition's names and semantics replace a declaration's, but defaults may come from either. */
static void merge(hlsl_parser *parser, ast_function *earlier, const ast_function *later, bool defines) {
    if (!hlsl_same_type(earlier->result, later->result) || (defines && earlier->body))
        hlsl_error(parser->context, later->at, "'%s' is already declared with these parameters", later->name->text);
    for (size_t i = 0; defines && i < later->parameters.count; i++)
        if (!later->parameters.items[i]->initializer)
            later->parameters.items[i]->initializer = earlier->parameters.items[i]->initializer;
    if (defines) {
        earlier->at = later->at;
        earlier->semantic = later->semantic;
        earlier->parameters = later->parameters;
    }
}

static const hlsl_type *parse_owner(hlsl_parser *parser) {
    if (!hlsl_is_name(parser->token) || parser->token[1].kind != TOKEN_SCOPE)
        return NULL;
    const hlsl_token *token = hlsl_take(parser);
    const hlsl_name *name = hlsl_find_kind(token->symbol, NAME_TYPE);
    if (!name)
        hlsl_undeclared(parser, token->symbol, token->location, "struct");
    hlsl_take(parser);
    return name->type;
}

void hlsl_parse_function(hlsl_parser *parser, const hlsl_specifier *specifier, const hlsl_attributes *attributes) {
    enum { MOST_VERTICES = 1024, MOST_INSTANCES = 32 };
    if (hlsl_find_kind(parser->token->symbol, NAME_NAMESPACE) && parser->token[1].kind == TOKEN_SCOPE) {
        const hlsl_open_space outer = hlsl_open_namespace(parser, hlsl_take(parser));
        hlsl_take(parser);
        hlsl_parse_function(parser, specifier, attributes);
        hlsl_close_namespace(parser, outer);
        return;
    }
    ast_function *function = hlsl_parse_signature(parser, specifier, parse_owner(parser));
    ast_function *earlier = find_earlier(parser, function);
    const bool defines = !hlsl_accept(parser, TOKEN_SEMICOLON);
    if (earlier) {
        merge(parser, earlier, function, defines);
        function = earlier;
    } else {
        hlsl_declare(parser, (hlsl_name){NAME_FUNCTION, function->name, .function = function}, function->at);
    }
    read_count(parser, attributes, "maxvertexcount", MOST_VERTICES, &function->max_vertices);
    read_count(parser, attributes, "instance", MOST_INSTANCES, &function->instances);
    function->early_depth_stencil |= hlsl_find_attribute(attributes, "earlydepthstencil") != NULL;
    if (defines)
        hlsl_parse_body(parser, function);
}
