/* Checking calls: choosing among overloads, and matching the tables of intrinsics and methods. */
#include "hlsl/parse/parser.h"

static _Noreturn void refuse_call(hlsl_parser *parser, const char *name, const ast_exprs *arguments, hlsl_location at,
                                  const char *problem) {
    enum { MOST_SHOWN = 16 };
    const char *list = "";
    for (size_t i = 0; i < MIN(arguments->count, MOST_SHOWN); i++)
        list = arena_print(parser->memory, "%s%s%s", list, i ? ", " : "",
                           hlsl_type_name(parser->types, arguments->items[i]->type));
    hlsl_error(parser->context, at, "%s '%s' takes (%s)", problem, name, list);
}

/* ---- The user's functions ---- */

/* What it costs to pass an argument. Each kind outweighs any number of those before it. */
enum cost {
    COST_ODD_TYPE,
    COST_SPLAT,
    COST_WIDENING,
    COST_SIGN,
    COST_NARROWING,
    COST_OTHER_KIND,
    COST_TRUNCATION,
    COST_COUNT
};

typedef struct costs {
    uint32_t counts[COST_COUNT];
} costs;

typedef struct choice {
    const ast_exprs *arguments;
    bool uniforms_only; /* the arguments are those of a `compile` */
    ast_function *best;
    costs least;
    bool is_tied;
} choice;

static void count_costs(const hlsl_type *from, const hlsl_type *to, bool is_literal, uint32_t *counts) {
    if (!hlsl_is_numeric(from) || !hlsl_is_numeric(to)) {
        counts[COST_WIDENING] += !hlsl_same_type(from, to);
        return;
    }
    counts[COST_SPLAT] += hlsl_components(from) < hlsl_components(to);
    counts[COST_TRUNCATION] += hlsl_components(from) > hlsl_components(to);
    const uint32_t from_precision = HLSL_BASES[from->base].precision, to_precision = HLSL_BASES[to->base].precision;
    const bool are_integers = from->scalar + to->scalar == SCRIM_SCALAR_INT + SCRIM_SCALAR_UINT &&
                              MIN(from->scalar, to->scalar) == SCRIM_SCALAR_INT;
    if (from->scalar != to->scalar && !are_integers) {
        counts[COST_OTHER_KIND]++;
        counts[COST_ODD_TYPE] += to_precision != HLSL_BASES[BASE_FLOAT].precision || to->base == BASE_BOOL;
    } else if (from_precision != to_precision) {
        counts[from_precision < to_precision ? COST_WIDENING : COST_NARROWING]++;
    } else {
        counts[COST_SIGN] += are_integers && !is_literal;
    }
}

static bool takes_argument(const choice *search, const ast_variable *parameter) {
    return !search->uniforms_only || hlsl_is_uniform_parameter(parameter);
}

static bool can_pass(hlsl_parser *parser, const ast_expr *argument, const ast_variable *parameter) {
    if (argument->kind == EXPR_NULL && parameter->type->form == FORM_OBJECT)
        return true;
    /* D3DX's compiler let an output be cut short. */
    const bool only_out = !(parameter->modifiers & MODIFIER_IN) && hlsl_is_effect(parser->module);
    return (only_out || hlsl_converts(parser->types, argument->type, parameter->type, false)) &&
           (!(parameter->modifiers & MODIFIER_OUT) ||
            (hlsl_converts(parser->types, parameter->type, argument->type, false) &&
             hlsl_components(parameter->type) >= hlsl_components(argument->type)));
}

static void consider(hlsl_parser *parser, choice *search, ast_function *function) {
    costs total = {0};
    size_t taken = 0;
    for (size_t i = 0; i < function->parameters.count; i++) {
        const ast_variable *parameter = function->parameters.items[i];
        if (!takes_argument(search, parameter) || (taken == search->arguments->count && parameter->initializer))
            continue;
        if (taken == search->arguments->count || !can_pass(parser, search->arguments->items[taken], parameter))
            return;
        const ast_expr *argument = search->arguments->items[taken++];
        count_costs(argument->type, parameter->type, argument->is_literal, total.counts);
    }
    if (taken < search->arguments->count)
        return;
    int kind = COST_COUNT - 1;
    while (kind > 0 && total.counts[kind] == search->least.counts[kind])
        kind--;
    if (!search->best || total.counts[kind] < search->least.counts[kind])
        *search = (choice){search->arguments, search->uniforms_only, function, total};
    else if (total.counts[kind] == search->least.counts[kind])
        search->is_tied = true;
}

/* The functions of an inner scope hide those outside it, unless none of them fits. */
static choice choose_function(hlsl_parser *parser, const hlsl_symbol *symbol, const ast_exprs *arguments,
                              bool uniforms_only) {
    choice search = {arguments, uniforms_only};
    uint32_t depth = 0;
    for (const hlsl_name *name = symbol->binding; name && (!search.best || name->depth == depth); name = name->outer) {
        if (name->kind == NAME_FUNCTION)
            consider(parser, &search, name->function);
        depth = name->depth;
    }
    return search;
}

static ast_exprs pass_arguments(hlsl_parser *parser, const choice *search, const char *name, hlsl_location at) {
    if (search->is_tied)
        refuse_call(parser, name, search->arguments, at, "more than one function");
    ast_exprs passed = {0};
    for (size_t i = 0; i < search->best->parameters.count; i++) {
        const ast_variable *parameter = search->best->parameters.items[i];
        if (!takes_argument(search, parameter))
            continue;
        ast_expr *argument =
            passed.count < search->arguments->count ? search->arguments->items[passed.count] : parameter->initializer;
        if (hlsl_is_output(parameter))
            hlsl_check_target(parser, argument);
        else
            argument = hlsl_check_conversion(parser, argument, parameter->type);
        ARENA_PUSH(parser->memory, passed, argument);
    }
    return passed;
}

/* The object that a method is called on, which it may change. */
static ast_expr *pass_object(hlsl_parser *parser, const ast_function *method, ast_expr *object, hlsl_location at) {
    ast_variable *self = parser->function ? parser->function->self : NULL;
    if (!object && (!self || !hlsl_derives_from(self->type, method->owner)))
        hlsl_error(parser->context, at, "'%s' needs an object", method->name->text);
    object = object ? object : hlsl_make_variable(parser, self, at);
    ast_variable *root = hlsl_root_variable(object);
    if (root && !(root->modifiers & MODIFIER_CONST) && (!method->body || method->self->assigned))
        root->assigned = true;
    return object;
}

static ast_expr *make_call(hlsl_parser *parser, const choice *search, const char *name, ast_expr *object,
                           hlsl_location at) {
    if (!search->best)
        refuse_call(parser, name, search->arguments, at, "no function");
    ast_exprs passed = pass_arguments(parser, search, name, at);
    if (search->best->self) {
        object = pass_object(parser, search->best, object, at);
        ARENA_PUSH(parser->memory, passed, object);
    }
    ast_expr *expr = hlsl_new_expr(parser, EXPR_CALL, search->best->result, at, passed.items, passed.count);
    expr->function = search->best;
    return expr;
}

ast_expr *hlsl_check_member_call(hlsl_parser *parser, const hlsl_type *type, ast_expr *object, const hlsl_token *name,
                                 const ast_exprs *arguments) {
    choice search = {arguments};
    for (size_t i = 0; i < type->methods.count; i++)
        if (type->methods.items[i]->name == name->symbol)
            consider(parser, &search, type->methods.items[i]);
    if (search.best && hlsl_has_trait(type, TRAIT_INTERFACE))
        return hlsl_make_unsupported(parser, search.best->result, "interfaces are", name->location);
    return make_call(parser, &search, name->symbol->text, object, name->location);
}

void hlsl_check_program(hlsl_parser *parser, hlsl_program *program, const hlsl_symbol *name,
                        const ast_exprs *arguments) {
    if (!hlsl_find_kind(name, NAME_FUNCTION))
        hlsl_undeclared(parser, name, program->at, "function");
    const choice search = choose_function(parser, name, arguments, true);
    if (!search.best)
        refuse_call(parser, name->text, arguments, program->at, "for its uniform parameters, no function");
    program->arguments = pass_arguments(parser, &search, name->text, program->at);
    program->function = search.best;
}

/* ---- Intrinsics ---- */

static bool suits_role(char role, const hlsl_type *type) {
    if (!hlsl_is_numeric(type))
        return false;
    switch (role) {
    case 'v':
    case 'w': return type->form != FORM_MATRIX;
    case 'm': return type->form != FORM_VECTOR;
    case 's': return hlsl_is_single(type);
    case '3':
    case '4':
        return type->form == FORM_SCALAR || (type->form == FORM_VECTOR && type->columns >= (uint32_t)(role - '0'));
    default: return true;
    }
}

static hlsl_base domain_base(hlsl_domain domain, hlsl_base base) {
    const bool is_float = HLSL_BASES[base].scalar == SCRIM_SCALAR_FLOAT;
    switch (domain) {
    case DOMAIN_FLOAT: return is_float ? base : BASE_FLOAT;
    case DOMAIN_NUMBER: return base == BASE_BOOL ? BASE_INT : base;
    case DOMAIN_INTEGER: return is_float || base == BASE_BOOL ? BASE_UINT : base;
    default: return base;
    }
}

/* Unlike an operator, an intrinsic cuts matrices in both directions, and never mixes one with a vector. */
static const hlsl_type *shared_shape(hlsl_types *types, const hlsl_type *a, const hlsl_type *b) {
    if (a->form != b->form && a->form != FORM_SCALAR && b->form != FORM_SCALAR)
        return NULL;
    if (hlsl_is_single(a) || hlsl_is_single(b))
        return hlsl_common_shape(a, b);
    return hlsl_numeric_type(types, a->base, a->form, MIN(a->rows, b->rows), MIN(a->columns, b->columns));
}

/* The shape of the arguments that share one, in the base type of them all. NULL when they do not suit. */
static const hlsl_type *intrinsic_type(hlsl_parser *parser, const hlsl_intrinsic *intrinsic,
                                       const ast_exprs *arguments) {
    const hlsl_type *shape = hlsl_vector_type(parser->types, BASE_BOOL, 1);
    hlsl_base base = BASE_BOOL;
    if (arguments->count != strlen(intrinsic->parameters))
        return NULL;
    for (size_t i = 0; i < arguments->count; i++) {
        const hlsl_type *type = arguments->items[i]->type;
        const char role = intrinsic->parameters[i];
        if (!suits_role(role == 's' && hlsl_is_effect(parser->module) ? 'w' : role, type))
            return NULL;
        if (strchr("xvm", role)) {
            shape = shared_shape(parser->types, shape, type);
        } else if (role == '3' || role == '4') {
            shape = hlsl_vector_type(parser->types, base, role - '0');
        }
        if (!shape)
            return NULL;
        if (!strchr("oij", role))
            base = MAX(base, type->base);
    }
    if (intrinsic->domain == DOMAIN_BITS && (base == BASE_BOOL || base == BASE_DOUBLE))
        return NULL;
    return hlsl_with_base(parser->types, shape, domain_base(intrinsic->domain, base));
}

static const hlsl_type *product_type(hlsl_types *types, const hlsl_type *left, const hlsl_type *right) {
    if (left->form == FORM_SCALAR || right->form == FORM_SCALAR)
        return left->form == FORM_SCALAR ? right : left;
    if (left->form == FORM_VECTOR && right->form == FORM_VECTOR)
        return hlsl_vector_type(types, left->base, 1);
    if (left->form == FORM_MATRIX && right->form == FORM_MATRIX)
        return hlsl_numeric_type(types, left->base, FORM_MATRIX, left->rows, right->columns);
    return hlsl_numeric_type(types, left->base, FORM_VECTOR, 1,
                             left->form == FORM_VECTOR ? right->columns : left->rows);
}

static const hlsl_type *intrinsic_result(hlsl_types *types, char code, const hlsl_type *type,
                                         const ast_exprs *arguments) {
    switch (code) {
    case 'x': return type;
    case 'b': return hlsl_with_base(types, type, BASE_BOOL);
    case 'i': return hlsl_with_base(types, type, BASE_INT);
    case 'u': return hlsl_with_base(types, type, BASE_UINT);
    case 'f': return hlsl_with_base(types, type, BASE_FLOAT);
    case 's': return hlsl_vector_type(types, type->base, 1);
    case 'B': return hlsl_vector_type(types, BASE_BOOL, 1);
    case '2':
    case '4': return hlsl_vector_type(types, type->base, code - '0');
    case 'U': return hlsl_numeric_type(types, BASE_UINT, FORM_VECTOR, 1, 1);
    case 't': return hlsl_numeric_type(types, type->base, type->form, type->columns, type->rows);
    case 'p':
        return hlsl_with_base(types, product_type(types, arguments->items[0]->type, arguments->items[1]->type),
                              type->base);
    default: return &HLSL_VOID;
    }
}

static ast_expr *pass_output(hlsl_parser *parser, ast_expr *argument, const hlsl_type *type) {
    hlsl_check_target(parser, argument);
    if (!hlsl_converts(parser->types, type, argument->type, false))
        hlsl_error(parser->context, argument->at, "cannot convert from '%s' to '%s'",
                   hlsl_type_name(parser->types, type), hlsl_type_name(parser->types, argument->type));
    return argument;
}

static ast_expr *pass_to_intrinsic(hlsl_parser *parser, ast_expr *argument, char role, const hlsl_type *type) {
    switch (role) {
    case 'o': return pass_output(parser, argument, type);
    case 'i':
    case 'j':
        return hlsl_check_conversion(parser, argument, hlsl_vector_type(parser->types, BASE_INT, role == 'i' ? 1 : 2));
    case 's':
    case 'w': return hlsl_make_conversion(parser, argument, hlsl_vector_type(parser->types, type->base, 1));
    case 'y': return hlsl_make_conversion(parser, argument, hlsl_with_base(parser->types, argument->type, type->base));
    default: return hlsl_make_conversion(parser, argument, type);
    }
}

static ast_expr *check_intrinsic(hlsl_parser *parser, const hlsl_intrinsic *intrinsic, const ast_exprs *arguments,
                                 hlsl_location at) {
    const bool takes_any = intrinsic->parameters[0] == '*';
    const hlsl_type *type =
        takes_any ? hlsl_vector_type(parser->types, BASE_UINT, 1) : intrinsic_type(parser, intrinsic, arguments);
    if (!type)
        refuse_call(parser, intrinsic->name, arguments, at, "no form of");
    ast_expr *passed[HLSL_MAX_INTRINSIC_ARGUMENTS] = {0};
    const size_t count = takes_any ? 0 : arguments->count;
    for (size_t i = 0; i < count; i++)
        passed[i] = pass_to_intrinsic(parser, arguments->items[i], intrinsic->parameters[i], type);
    const hlsl_type *result = intrinsic_result(parser->types, intrinsic->result, type, arguments);
    if (intrinsic->unsupported)
        return hlsl_make_unsupported(parser, result, intrinsic->unsupported, at);
    ast_expr *expr = hlsl_new_expr(parser, EXPR_INTRINSIC, result, at, passed, count);
    expr->intrinsic = intrinsic;
    expr->is_constant &= !intrinsic->reads_state;
    return expr;
}

/* ---- Methods of objects ---- */

static bool belongs_to(const hlsl_method *method, const hlsl_type *type) {
    if (type->form != FORM_OBJECT)
        return false;
    const hlsl_object_type *object = type->object;
    const bool has_dimension = object->traits & TRAIT_DIMENSION;
    if (method->receivers & ON_SAMPLER) {
        /* The first two dimensions are one to Direct3D 9. */
        const uint32_t dimensions =
            object->dimension <= SCRIM_RESOURCE_TEXTURE_2D ? ON_1D | ON_2D : 1U << object->dimension;
        return object->kind == HLSL_OBJECT_SAMPLER && !(object->traits & TRAIT_COMPARISON) &&
               (!has_dimension || (method->receivers & dimensions));
    }
    if (object->traits & TRAIT_ELEMENT)
        return method->receivers & (type->has_stream ? ON_STREAM : ON_STRUCTURED);
    return object->kind == HLSL_OBJECT_TEXTURE && has_dimension && (method->receivers & 1U << object->dimension);
}

static bool takes_count(const hlsl_method *method, const hlsl_type *receiver, size_t count) {
    if (method->parameters[0] != '*')
        return count >= method->required && count <= strlen(method->parameters);
    const scrim_resource_kind kind = receiver->object->dimension;
    const bool has_levels = kind != SCRIM_RESOURCE_TEXTURE_2D_MS && kind < SCRIM_RESOURCE_TYPED_BUFFER;
    return count == hlsl_dimension_count(receiver) || (has_levels && count == hlsl_dimension_count(receiver) + 2);
}

static ast_expr *pass_sampler(hlsl_parser *parser, ast_expr *argument, bool compares) {
    if (!hlsl_is_object(argument->type, HLSL_OBJECT_SAMPLER) ||
        hlsl_has_trait(argument->type, TRAIT_COMPARISON) != compares)
        hlsl_error(parser->context, argument->at, "expected a %s, not '%s'",
                   compares ? "SamplerComparisonState" : "SamplerState", hlsl_type_name(parser->types, argument->type));
    return argument;
}

static ast_expr *pass_to_method(hlsl_parser *parser, const hlsl_method *method, const hlsl_type *receiver,
                                ast_expr *argument, char role) {
    if (role == 'S' || role == 'C')
        return pass_sampler(parser, argument, role == 'C');
    if (role == 'e')
        return hlsl_check_conversion(parser, argument, receiver->element);
    if (role == '*')
        return pass_output(parser, argument, hlsl_vector_type(parser->types, BASE_UINT, 1));
    uint32_t count = strchr("cdxyopP", role) ? hlsl_coordinate_count(method, receiver) : strchr("LQ", role) ? 4 : 1;
    count += (strchr("cpP", role) && hlsl_has_trait(receiver, TRAIT_LAYERS)) + (role == 'P');
    return hlsl_check_conversion(parser, argument,
                                 hlsl_vector_type(parser->types, strchr("opPna", role) ? BASE_INT : BASE_FLOAT, count));
}

static const hlsl_type *method_result(hlsl_types *types, const hlsl_method *method, const hlsl_type *receiver) {
    switch (method->result) {
    case 'e': return receiver->element;
    case 'g': return hlsl_vector_type(types, receiver->element->base, 4);
    case 'f': return hlsl_vector_type(types, BASE_FLOAT, 1);
    case 'u': return hlsl_vector_type(types, BASE_UINT, method->detail);
    case 'n': return hlsl_vector_type(types, BASE_UINT, hlsl_coordinate_count(method, receiver));
    case '-': return &HLSL_VOID;
    default: return hlsl_vector_type(types, BASE_FLOAT, method->result - '0');
    }
}

/* Gives only a type, so that a function which is never compiled can still be checked. */
static ast_expr *check_unordered_access(hlsl_parser *parser, const hlsl_type *receiver, const char *name,
                                        hlsl_location at) {
    const char last = name[strlen(name) - 1];
    const bool is_length = strcmp(name, "Length") == 0;
    const uint32_t count = is_length                    ? hlsl_coordinate_count(NULL, receiver)
                           : last >= '2' && last <= '4' ? (uint32_t)(last - '0')
                                                        : 1;
    const bool gives_element = receiver->element && !is_length && !strstr(name, "Counter");
    const hlsl_type *type = gives_element ? receiver->element : hlsl_vector_type(parser->types, BASE_UINT, count);
    return hlsl_make_unsupported(parser, type, "unordered access is", at);
}

ast_expr *hlsl_check_method(hlsl_parser *parser, ast_expr *object, const char *name, const ast_exprs *arguments,
                            hlsl_location at) {
    const hlsl_type *receiver = object->type;
    if (hlsl_has_trait(receiver, TRAIT_WRITABLE))
        return check_unordered_access(parser, receiver, name, at);
    if (hlsl_has_trait(receiver, TRAIT_ELEMENT) && strcmp(name, "Load") == 0 && arguments->count == 1)
        return hlsl_check_index(parser, object, arguments->items[0], at);
    const hlsl_method *method = HLSL_METHODS;
    bool exists = false;
    for (; method->name; method++) {
        const bool matches = strcmp(method->name, name) == 0 && belongs_to(method, receiver);
        if (matches && takes_count(method, receiver, arguments->count))
            break;
        exists |= matches;
    }
    if (!method->name && exists)
        refuse_call(parser, name, arguments, at, "no form of");
    if (!method->name)
        hlsl_error(parser->context, at, "%s does not apply to '%s'", name, hlsl_type_name(parser->types, receiver));
    ast_exprs passed = {0};
    ARENA_PUSH(parser->memory, passed, object);
    for (size_t i = 0; i < arguments->count; i++) {
        const bool is_level =
            i == 0 && method->parameters[0] == '*' && arguments->count > hlsl_dimension_count(receiver);
        const char *role = is_level ? "n" : method->parameters[0] == '*' ? "*" : &method->parameters[i];
        ast_expr *argument = pass_to_method(parser, method, receiver, arguments->items[i], *role);
        ARENA_PUSH(parser->memory, passed, argument);
    }
    ast_expr *expr = hlsl_new_expr(parser, EXPR_METHOD, method_result(parser->types, method, receiver), at,
                                   passed.items, passed.count);
    expr->method = method;
    return expr;
}

/* A function of the user's that fits wins over an intrinsic of its name, except within itself. */
ast_expr *hlsl_check_call(hlsl_parser *parser, const hlsl_symbol *name, const ast_exprs *arguments, hlsl_location at) {
    const choice search = choose_function(parser, name, arguments, false);
    const bool prefers_own = search.best && search.best != parser->function && !search.least.counts[COST_TRUNCATION];
    const hlsl_name *intrinsic = hlsl_find_kind(name, NAME_INTRINSIC);
    if (!prefers_own && intrinsic && (!search.best || intrinsic_type(parser, intrinsic->intrinsic, arguments)))
        return check_intrinsic(parser, intrinsic->intrinsic, arguments, at);
    if (!prefers_own && hlsl_find_kind(name, NAME_SAMPLING) && arguments->count &&
        (!search.best || hlsl_is_object(arguments->items[0]->type, HLSL_OBJECT_SAMPLER)))
        return hlsl_check_method(parser, arguments->items[0], name->text,
                                 &(ast_exprs){arguments->items + 1, arguments->count - 1}, at);
    if (!hlsl_find_kind(name, NAME_FUNCTION) && !hlsl_find_kind(name, NAME_SAMPLING))
        hlsl_undeclared(parser, name, at, "function");
    return make_call(parser, &search, name->text, NULL, at);
}
