/* The parser's parts. It descends recursively, with a function for each rule of the grammar, and checks each construct
 * as it completes it, since HLSL declares everything before use.
 *
 * It is as strict as fxc where fxc's versions agree, and otherwise takes what any of them took. */
#ifndef SCRIM_HLSL_PARSE_PARSER_H
#define SCRIM_HLSL_PARSE_PARSER_H

#include "base/ascii.h"
#include "hlsl/lower/builtins.h"
#include "hlsl/parse/parse.h"

/* clang-format off */
#define HLSL_KEYWORDS(X) \
    X(BIND_INTERFACES, "BindInterfaces") X(BREAK, "break") X(CASE, "case") X(CBUFFER, "cbuffer") X(CLASS, "class") X(COMPILE, "compile") \
    X(COMPILE_SHADER, "CompileShader") X(CONSTRUCT_GS, "ConstructGSWithSO") X(CONTINUE, "continue") \
    X(DEFAULT, "default") X(DISCARD, "discard") X(DO, "do") X(ELSE, "else") X(FALSE, "false") X(FOR, "for") \
    X(FXGROUP, "fxgroup") X(IF, "if") X(INTERFACE, "interface") X(NAMESPACE, "namespace") \
    X(PACKOFFSET, "packoffset") X(REGISTER, "register") X(RETURN, "return") X(SAMPLER_STATE, "sampler_state") \
    X(STRUCT, "struct") X(SWITCH, "switch") X(TBUFFER, "tbuffer") X(TECHNIQUE, "technique") \
    X(TECHNIQUE10, "technique10") X(TECHNIQUE11, "technique11") X(TRUE, "true") X(TYPEDEF, "typedef") \
    X(WHILE, "while")
/* clang-format on */

/* What hlsl_symbol.keyword holds. Words from KEYWORD_PLAIN on can also be names. */
typedef enum hlsl_keyword {
    KEYWORD_UNSEEN,
#define X(name, spelling) KEYWORD_##name,
    HLSL_KEYWORDS(X)
#undef X
        KEYWORD_PLAIN,
    KEYWORD_FIRST_MODIFIER, /* plus the index in the table of modifiers */
} hlsl_keyword;

typedef enum hlsl_name_kind {
    NAME_VARIABLE,
    NAME_FIELD, /* of the struct whose method this is */
    NAME_TYPE,
    NAME_NAMESPACE,
    NAME_FUNCTION, /* this and those below are found only by calls, so a variable can share their names */
    NAME_INTRINSIC,
    NAME_SAMPLING, /* tex2D() and its kin */
} hlsl_name_kind;

typedef struct hlsl_namespace {
    const char *path;
    ARRAY(struct hlsl_name *) members;
} hlsl_namespace;

/* One meaning of a symbol. hlsl_symbol.binding is the innermost. */
typedef struct hlsl_name {
    hlsl_name_kind kind;
    hlsl_symbol *symbol;
    struct hlsl_name *outer;
    uint32_t depth;
    uint32_t modifiers; /* that a typedef carries */
    bool is_template;   /* a built-in type that can take arguments */
    bool yields;        /* can be declared again in its scope */
    union {
        ast_variable *variable;
        uint32_t field;
        const hlsl_type *type;
        hlsl_namespace *space;
        ast_function *function;
        const hlsl_intrinsic *intrinsic;
    };
} hlsl_name;

typedef struct hlsl_open_space {
    hlsl_namespace *space; /* NULL outside any */
    uint32_t depth;
} hlsl_open_space;

enum { DEPTH_BUILT_IN, DEPTH_GLOBAL };

typedef struct hlsl_parser {
    hlsl_module *module;
    hlsl_context *context;
    hlsl_types *types;
    arena *memory;
    const hlsl_token *token; /* the next one */
    uint32_t nesting;
    ARRAY(hlsl_name *) names; /* of the open scopes, outermost first */
    uint32_t depth;
    hlsl_open_space inside; /* the innermost namespace */
    ast_buffer *buffer;     /* that globals go to */
    ast_function *function;
    uint32_t return_count;
    ast_stmt *breakable; /* the innermost loop or switch */
    bool in_state;       /* where undeclared names are words for the effect runtime */
    map programs;        /* by their tokens */
    const hlsl_type *string_type, *sampler_type, *shader_type;
} hlsl_parser;

/* ---- Tokens (tokens.c) ---- */

static inline bool hlsl_at(const hlsl_parser *parser, hlsl_token_kind kind) { return parser->token->kind == kind; }
static inline bool hlsl_at_keyword(const hlsl_parser *parser, hlsl_keyword keyword) {
    return parser->token->symbol->keyword == keyword;
}
static inline bool hlsl_is_name(const hlsl_token *token) {
    return token->kind == TOKEN_IDENTIFIER && token->symbol->keyword >= KEYWORD_PLAIN;
}
static inline const hlsl_token *hlsl_take(hlsl_parser *parser) {
    return hlsl_at(parser, TOKEN_END) ? parser->token : parser->token++;
}
static inline bool hlsl_accept(hlsl_parser *parser, hlsl_token_kind kind) {
    return hlsl_at(parser, kind) && hlsl_take(parser);
}
static inline bool hlsl_accept_keyword(hlsl_parser *parser, hlsl_keyword keyword) {
    return hlsl_at_keyword(parser, keyword) && hlsl_take(parser);
}

_Noreturn void hlsl_expected(hlsl_parser *parser, const char *what);
const hlsl_token *hlsl_expect(hlsl_parser *parser, hlsl_token_kind kind);
const hlsl_token *hlsl_expect_name(hlsl_parser *parser);

bool hlsl_at_word(const hlsl_parser *parser, const char *word); /* in any letter case */

/* From a '{' to just past the '}' that matches it. */
void hlsl_skip_braces(hlsl_parser *parser);

/* Each rule that can contain itself stands between these two. */
void hlsl_nest(hlsl_parser *parser);
static inline void hlsl_unnest(hlsl_parser *parser) { parser->nesting--; }

void hlsl_check_memory(hlsl_parser *parser, size_t more);
void hlsl_check_list_length(hlsl_parser *parser, size_t length, const char *what);

/* ---- Names (names.c) ---- */

/* Gives the keywords, and the built-in types and functions, their meanings. */
void hlsl_declare_builtins(hlsl_parser *parser);

/* The ast_modifier bits of a word, or 0. A soft one is a modifier only in front of a type. */
uint32_t hlsl_modifier_of(const hlsl_token *token, bool *is_soft);

void hlsl_open_scope(hlsl_parser *parser);
void hlsl_close_scope(hlsl_parser *parser);
/* What the first returns is for the second. */
hlsl_open_space hlsl_open_namespace(hlsl_parser *parser, const hlsl_token *name);
void hlsl_close_namespace(hlsl_parser *parser, hlsl_open_space outer);
hlsl_name *hlsl_declare(hlsl_parser *parser, hlsl_name name, hlsl_location at);

/* The innermost meaning of that kind, or NULL. */
hlsl_name *hlsl_find_kind(const hlsl_symbol *symbol, hlsl_name_kind kind);

/* The innermost meaning that is not a function's, or NULL. */
hlsl_name *hlsl_find_name(const hlsl_symbol *symbol);

/* The symbol of the name at `*token`, which namespaces may qualify. Leaves `*token` just past it. */
hlsl_symbol *hlsl_read_name(hlsl_parser *parser, const hlsl_token **token);

_Noreturn void hlsl_undeclared(hlsl_parser *parser, const hlsl_symbol *symbol, hlsl_location at, const char *what);

/* ---- Types (types.c) ---- */

typedef struct hlsl_specifier {
    const hlsl_type *type;
    uint32_t modifiers;
    bool defines_type;
} hlsl_specifier;

bool hlsl_starts_declaration(hlsl_parser *parser);

/* Where the type that starts at the token ends, or NULL when none does. */
const hlsl_token *hlsl_skip_type(hlsl_parser *parser, const hlsl_token *token);

hlsl_specifier hlsl_parse_specifier(hlsl_parser *parser, bool is_typedef);

/* With `is_open`, the first length may be left out. That dimension is then not in the result. */
const hlsl_type *hlsl_parse_dimensions(hlsl_parser *parser, const hlsl_type *element, bool *is_open);

/* Makes a struct's members and methods known, in a scope of their own. */
void hlsl_open_members(hlsl_parser *parser, const hlsl_type *structure);

/* ---- Declarations (declarations.c, functions.c) ---- */

/* A name with its dimensions, semantic and registers. */
ast_variable *hlsl_parse_declarator(hlsl_parser *parser, const hlsl_specifier *specifier, bool *is_open);
void hlsl_parse_bindings(hlsl_parser *parser, ast_variable *variable);
void hlsl_allow_modifiers(hlsl_parser *parser, const ast_variable *variable, uint32_t allowed, const char *what);

/* Reads what follows '=', and completes the type of an array whose length was left out. */
void hlsl_parse_initializer(hlsl_parser *parser, ast_variable *variable, bool is_open);

/* Adds one expression, or those in braces, however they nest. */
void hlsl_parse_list(hlsl_parser *parser, ast_exprs *list);

/* Returns true when the closing '>' ran into an '=', which has then been read too. */
bool hlsl_parse_annotations(hlsl_parser *parser, ast_variables *annotations);

/* At any scope. Returns the statements that start the local variables, as a block. */
ast_stmt *hlsl_parse_declaration(hlsl_parser *parser, bool in_for);

typedef struct hlsl_attribute {
    const hlsl_token *name;
    ast_exprs arguments;
} hlsl_attribute;

typedef ARRAY(hlsl_attribute) hlsl_attributes;

hlsl_attributes hlsl_parse_attributes(hlsl_parser *parser);
const hlsl_attribute *hlsl_find_attribute(const hlsl_attributes *attributes, const char *name);

bool hlsl_starts_function(const hlsl_parser *parser);

/* From a function's name up to its body. */
ast_function *hlsl_parse_signature(hlsl_parser *parser, const hlsl_specifier *specifier, const hlsl_type *owner);
bool hlsl_same_parameters(const ast_function *a, const ast_function *b);
void hlsl_parse_body(hlsl_parser *parser, ast_function *function);
void hlsl_parse_function(hlsl_parser *parser, const hlsl_specifier *specifier, const hlsl_attributes *attributes);

/* ---- Statements (statements.c) ---- */

ast_stmt *hlsl_new_stmt(hlsl_parser *parser, ast_stmt_kind kind, hlsl_location at);

/* The statements between braces, in the scope that is open. */
ast_stmt *hlsl_parse_statements(hlsl_parser *parser);

/* Says whether control never reaches the end of the list. Without `by_any_jump`, only a return counts. */
bool hlsl_always_leaves(const ast_stmt *list, bool by_any_jump);

/* ---- Expressions (expressions.c) ---- */

ast_expr *hlsl_parse_expression(hlsl_parser *parser);
ast_expr *hlsl_parse_assignment(hlsl_parser *parser);

/* One that stops at '>'. */
ast_expr *hlsl_parse_angled(hlsl_parser *parser);

ast_exprs hlsl_parse_arguments(hlsl_parser *parser);

/* ---- Effects (effects.c) ---- */

ast_expr *hlsl_parse_states(hlsl_parser *parser);

/* `compile`, CompileShader(), ConstructGSWithSO(), `asm` or `sampler_state`; NULL when none of them comes next. */
ast_expr *hlsl_parse_object_literal(hlsl_parser *parser);

/* Returns false when no technique or group comes next. */
bool hlsl_parse_technique(hlsl_parser *parser);

/* ---- Checking expressions (check.c) and calls (calls.c) ---- */

ast_expr *hlsl_new_expr(hlsl_parser *parser, ast_expr_kind kind, const hlsl_type *type, hlsl_location at,
                        ast_expr *const *operands, size_t count);
ast_expr *hlsl_make_scalar(hlsl_parser *parser, hlsl_base base, uint32_t word, hlsl_location at);
ast_expr *hlsl_make_variable(hlsl_parser *parser, ast_variable *variable, hlsl_location at);
ast_expr *hlsl_make_unsupported(hlsl_parser *parser, const hlsl_type *type, const char *what, hlsl_location at);
ast_expr *hlsl_make_field(hlsl_parser *parser, ast_expr *base, uint32_t field, hlsl_location at);

/* Neither of these checks that the conversion is allowed. */
ast_expr *hlsl_make_conversion(hlsl_parser *parser, ast_expr *expr, const hlsl_type *type);
ast_expr *hlsl_make_compose(hlsl_parser *parser, const hlsl_type *type, const ast_exprs *parts, hlsl_location at);

ast_expr *hlsl_check_conversion(hlsl_parser *parser, ast_expr *expr, const hlsl_type *type);
ast_expr *hlsl_check_cast(hlsl_parser *parser, ast_expr *expr, const hlsl_type *type, hlsl_location at);
ast_expr *hlsl_check_condition(hlsl_parser *parser, ast_expr *expr);
ast_expr *hlsl_check_unary(hlsl_parser *parser, const hlsl_token *op, ast_expr *operand);
ast_expr *hlsl_check_binary(hlsl_parser *parser, const hlsl_token *op, ast_expr *left, ast_expr *right);
ast_expr *hlsl_check_select(hlsl_parser *parser, hlsl_location at, ast_expr *condition, ast_expr *a, ast_expr *b);
ast_expr *hlsl_check_assignment(hlsl_parser *parser, hlsl_token_kind op, hlsl_location at, ast_expr *target,
                                ast_expr *value);
ast_expr *hlsl_check_member(hlsl_parser *parser, ast_expr *base, const hlsl_token *name);
ast_expr *hlsl_check_index(hlsl_parser *parser, ast_expr *base, ast_expr *index, hlsl_location at);

/* Fails when the counts differ. Otherwise says whether each component converts, or fails if one must and does not. */
bool hlsl_check_parts(hlsl_parser *parser, const hlsl_type *type, const ast_exprs *parts, hlsl_location at, bool must);

/* Checks that the expression can be written, and notes that its variable is. */
void hlsl_check_target(hlsl_parser *parser, const ast_expr *target);

/* The variable that the expression is a part of, or NULL. */
ast_variable *hlsl_root_variable(const ast_expr *expr);

/* Fails, naming `what`, when the expression is not constant. */
const uint32_t *hlsl_constant_words(hlsl_parser *parser, ast_expr *expr, const char *what);
uint32_t hlsl_constant_integer(hlsl_parser *parser, ast_expr *expr, const char *what);

ast_expr *hlsl_check_call(hlsl_parser *parser, const hlsl_symbol *name, const ast_exprs *arguments, hlsl_location at);
ast_expr *hlsl_check_method(hlsl_parser *parser, ast_expr *object, const char *name, const ast_exprs *arguments,
                            hlsl_location at);

/* A method of a struct. `object` is NULL in Type::method(). */
ast_expr *hlsl_check_member_call(hlsl_parser *parser, const hlsl_type *type, ast_expr *object, const hlsl_token *name,
                                 const ast_exprs *arguments);

/* Sets a program's function, and its arguments for the uniform parameters. */
void hlsl_check_program(hlsl_parser *parser, hlsl_program *program, const hlsl_symbol *name,
                        const ast_exprs *arguments);

#endif
