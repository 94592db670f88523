/* A source file once it is parsed and checked.
 *
 * The compiler reads top to bottom. source/ makes tokens; parse/ makes this tree, in which every expression has its
 * type and every conversion is written out; lower/ turns one entry point into IR; bind.c gives slots to what is left of
 * it after the passes; shader.c and effect.c drive these. The parser calls lower/ to work out constant expressions, so
 * the meaning of each operation is written once. */
#ifndef SCRIM_HLSL_AST_H
#define SCRIM_HLSL_AST_H

#include "hlsl/bounds.h"
#include "hlsl/profile.h"
#include "hlsl/type.h"

typedef struct ast_expr ast_expr;
typedef struct ast_stmt ast_stmt;
typedef struct ast_variable ast_variable;
typedef struct ast_function ast_function;
typedef struct ast_buffer ast_buffer;

typedef ARRAY(ast_expr *) ast_exprs;
typedef ARRAY(ast_variable *) ast_variables;

enum ast_modifier {
    MODIFIER_STATIC = 1 << 0,
    MODIFIER_UNIFORM = 1 << 1,
    MODIFIER_EXTERN = 1 << 2,
    MODIFIER_CONST = 1 << 3,
    MODIFIER_SHARED = 1 << 4,
    MODIFIER_GROUPSHARED = 1 << 5,
    MODIFIER_IN = 1 << 6,
    MODIFIER_OUT = 1 << 7,
    MODIFIER_PRECISE = 1 << 8,
    MODIFIER_ROW_MAJOR = 1 << 9,
    MODIFIER_COLUMN_MAJOR = 1 << 10,
    MODIFIER_UNSIGNED = 1 << 11,
    MODIFIER_LINEAR = 1 << 12,
    MODIFIER_CENTROID = 1 << 13,
    MODIFIER_SAMPLE = 1 << 14,
    MODIFIER_NOINTERPOLATION = 1 << 15,
    MODIFIER_NOPERSPECTIVE = 1 << 16,
    MODIFIER_HINT = 1 << 17, /* one that changes nothing here, such as `inline` */
    MODIFIER_INTERPOLATIONS =
        MODIFIER_LINEAR | MODIFIER_CENTROID | MODIFIER_SAMPLE | MODIFIER_NOINTERPOLATION | MODIFIER_NOPERSPECTIVE,
    MODIFIER_PRIMITIVE_SHIFT = 20, /* a geometry shader's scrim_primitive is kept from this bit up */
    MODIFIER_PRIMITIVES = 7 << MODIFIER_PRIMITIVE_SHIFT,
};

/* ---- Effects' syntax ---- */

typedef struct ast_state_value {
    ARRAY(const char *) names; /* when it is bare identifiers joined by | */
    ast_expr *expr;
} ast_state_value;

typedef struct ast_state {
    const char *name;
    hlsl_location at;
    uint32_t index;
    bool is_call;
    ARRAY(ast_state_value) values;
} ast_state;

typedef ARRAY(ast_state) ast_states;

struct hlsl_program {
    hlsl_location at;
    hlsl_profile profile;
    ast_function *function;
    ast_exprs arguments;     /* one for each uniform parameter */
    const char *unsupported; /* what it has in place of a function */
};

typedef struct ast_pass {
    const char *name;
    ast_variables annotations;
    ast_states states;
} ast_pass;

typedef struct ast_technique {
    const char *name, *group;
    uint32_t version;
    ast_variables annotations, group_annotations;
    ARRAY(ast_pass) passes;
} ast_technique;

/* ---- Expressions and statements ---- */

typedef enum ast_expr_kind {
    EXPR_CONSTANT,
    EXPR_VARIABLE,
    EXPR_MEMBER,  /* operand: the struct */
    EXPR_SWIZZLE, /* of a scalar, a vector or a matrix */
    EXPR_INDEX,   /* operands: an array, matrix, vector or structured buffer; the index */
    EXPR_CONVERT,
    EXPR_COMPOSE, /* the components of all the operands, each converted */
    EXPR_UNARY,
    EXPR_BINARY,    /* both operands have one type */
    EXPR_SELECT,    /* the condition has one component, or as many as the result */
    EXPR_ASSIGN,    /* operands: target, value. With an `op`, the operation is done in the value's type */
    EXPR_SEQUENCE,  /* the comma */
    EXPR_CALL,      /* one operand for each parameter; those that are `out` are left unconverted */
    EXPR_INTRINSIC, /* likewise */
    EXPR_METHOD,    /* of a texture, buffer or stream, which is the first operand; or tex2D() and its kin */
    EXPR_UNSUPPORTED,
    /* These mean something only to an effect. */
    EXPR_NULL,
    EXPR_NAME, /* an undeclared identifier in a state */
    EXPR_STRING,
    EXPR_STATES,
    EXPR_PROGRAM,
    EXPR_STREAM_OUTPUT, /* operands: those of ConstructGSWithSO() */
} ast_expr_kind;

struct ast_expr {
    ast_expr_kind kind;
    hlsl_location at;
    const hlsl_type *type;
    ast_expr **operands;
    uint32_t operand_count;
    uint32_t depth;
    hlsl_token_kind op; /* TOKEN_END in a plain assignment */
    bool is_constant;   /* built from literals and constants alone, with no call of the user's */
    bool reads_locals;
    bool is_literal; /* a number without a suffix */
    bool is_cast;    /* a conversion that the source spells out */
    bool is_postfix; /* an assignment that gives the old value */
    union {
        const uint32_t *words; /* true is all ones */
        ast_variable *variable;
        uint32_t field;
        uint8_t swizzle[4];
        ast_function *function;
        const struct hlsl_intrinsic *intrinsic;
        const struct hlsl_method *method;
        const char *text; /* of a string; or what is unsupported */
        const hlsl_symbol *name;
        const ast_states *states;
        const hlsl_program *program;
    };
};

typedef enum ast_stmt_kind {
    STMT_EXPRESSION,
    STMT_DECLARE,
    STMT_BLOCK,
    STMT_IF,
    STMT_LOOP,
    STMT_SWITCH, /* its body is a list of cases */
    STMT_CASE,
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN,
    STMT_DISCARD,
} ast_stmt_kind;

struct ast_stmt {
    ast_stmt_kind kind;
    hlsl_location at;
    ast_stmt *next;
    ast_expr *expr; /* a value or a condition */
    ast_stmt *body, *otherwise;
    ast_variable *variable;
    ast_expr *step;
    uint32_t most_rounds; /* from [unroll(n)], or 0 */
    bool tests_last, has_continue, unroll, keep;
    ARRAY(uint32_t) labels;
    bool is_default;
};

/* ---- Declarations ---- */

typedef struct ast_register {
    hlsl_profile profile; /* that it is for, if it names one */
    char letter;
    uint32_t index;
} ast_register;

typedef ARRAY(ast_register) ast_registers;

typedef enum ast_storage { AST_LOCAL, AST_STATIC, AST_UNIFORM } ast_storage;

struct ast_variable {
    hlsl_symbol *name;
    const hlsl_type *type;
    hlsl_location at;
    ast_storage storage;
    uint32_t modifiers;
    uint32_t order; /* of declaration */
    const char *semantic;
    ast_expr *initializer;
    const uint32_t *words; /* the value of a constant, or the default of a uniform */
    ast_variables annotations;
    ast_registers registers;
    bool has_packoffset;
    bool assigned; /* anywhere but in its initializer */
    bool indexed;  /* has an array that is indexed by something other than a literal */

    /* Of a uniform. */
    uint32_t index; /* in hlsl_module.uniforms */
    ast_buffer *buffer;
    uint32_t offset; /* in words */
    uint32_t first_object;

    /* Each belongs to the lowering whose stamp it bears. */
    uint32_t reached_stamp, bound_stamp;
    const struct hlsl_place *place;
};

struct ast_function {
    hlsl_symbol *name;
    hlsl_location at;
    const hlsl_type *result;
    const char *semantic;
    uint32_t modifiers;
    ast_variables parameters;
    const hlsl_type *owner; /* of a method */
    ast_variable *self;     /* of a method that is not static; an EXPR_CALL then has the object as its last operand */
    ast_stmt *body;
    bool returns_early; /* has a return that is not its last statement */
    uint32_t max_vertices, instances;
    bool early_depth_stencil;
    uint32_t reached_stamp, running_stamp;
};

struct ast_buffer {
    const char *name;
    hlsl_location at;
    uint32_t index; /* in hlsl_module.buffers */
    ast_variables variables, annotations;
    ast_registers registers;
    uint32_t size;                   /* in words */
    const ast_variable *overlapping; /* another variable, which is an error only once the buffer is used */
    ast_variable *texture;           /* what a tbuffer is read through */
};

/* One object of a uniform. In the IR, an object's value is its index in hlsl_module.objects, plus one. */
typedef struct ast_object {
    const char *name;
    const hlsl_type *type;
    ast_variable *variable;
    uint32_t rank; /* among the variable's objects of its kind */
    const ast_expr *initializer;
} ast_object;

typedef struct hlsl_module {
    hlsl_context context; /* whose arena holds the tree */
    arena scratch;        /* for one lowering at a time */
    hlsl_types types;
    hlsl_profile profile; /* none in an effect, whose shaders each have their own */
    bool optimize, warns_of_truncation;
    bool is_precise; /* one `precise` anywhere stops the passes from changing how any float rounds */
    ast_variables uniforms;
    ARRAY(ast_buffer *) buffers; /* $Globals, then those declared */
    ARRAY(ast_object) objects;
    ARRAY(ast_technique) techniques;
    uint32_t variable_count, uniform_components;
    uint32_t stamp;
    size_t constant_work; /* spent on constant expressions so far */
} hlsl_module;

static inline bool hlsl_is_effect(const hlsl_module *module) { return !module->profile.kind; }

/* Says whether the parameter of an entry point comes from the caller and not from the stage before. */
static inline bool hlsl_is_uniform_parameter(const ast_variable *parameter) {
    const hlsl_type *inner = hlsl_innermost(parameter->type);
    return (parameter->modifiers & MODIFIER_UNIFORM) ||
           (inner->form == FORM_OBJECT && !hlsl_has_trait(inner, TRAIT_STREAM | TRAIT_INTERFACE));
}

static inline bool hlsl_is_output(const ast_variable *parameter) {
    return (parameter->modifiers & MODIFIER_OUT) && !parameter->type->has_stream;
}

#endif
