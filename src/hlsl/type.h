/* HLSL's types: their shapes, how they lie in memory, and which converts to which.
 *
 * A value of any type is a flat list of components: members and elements in order, matrices by rows, and one component
 * for each object. Majority changes only where those components are stored. */
#ifndef SCRIM_HLSL_TYPE_H
#define SCRIM_HLSL_TYPE_H

#include "base/array.h"
#include "hlsl/effect.h"
#include "hlsl/source/diagnostics.h"

/* In order of promotion. All compute as the 32-bit type of their kind. */
typedef enum hlsl_base {
    BASE_BOOL,
    BASE_MIN12INT,
    BASE_MIN16INT,
    BASE_MIN16UINT,
    BASE_INT,
    BASE_UINT,
    BASE_MIN10FLOAT,
    BASE_MIN16FLOAT,
    BASE_HALF,
    BASE_FLOAT,
    BASE_DOUBLE,
    BASE_COUNT,
} hlsl_base;

typedef struct hlsl_base_info {
    const char *name;
    scrim_scalar_type scalar;
    uint32_t precision; /* orders the types of one kind */
} hlsl_base_info;

extern const hlsl_base_info HLSL_BASES[BASE_COUNT];

typedef enum hlsl_form {
    FORM_SCALAR,
    FORM_VECTOR,
    FORM_MATRIX,
    FORM_ARRAY,
    FORM_STRUCT,
    FORM_OBJECT,
    FORM_VOID
} hlsl_form;

typedef enum hlsl_majority { MAJORITY_UNSET, MAJORITY_COLUMN, MAJORITY_ROW, MAJORITY_COUNT } hlsl_majority;

typedef enum hlsl_layout {
    LAYOUT_COMPONENTS,
    LAYOUT_OBJECTS,    /* counts objects alone; the others below count words and skip objects */
    LAYOUT_PACKED,     /* a constant buffer */
    LAYOUT_REGISTERS,  /* Direct3D 9's constants, which share no register */
    LAYOUT_STRUCTURED, /* a structured buffer, which has no padding */
    LAYOUT_COUNT,
} hlsl_layout;

enum hlsl_object_trait {
    TRAIT_DIMENSION = 1 << 0,
    TRAIT_LAYERS = 1 << 1,
    TRAIT_COMPARISON = 1 << 2,
    TRAIT_FORMAT = 1 << 3,   /* takes an optional <float4> */
    TRAIT_ELEMENT = 1 << 4,  /* takes any type as its argument */
    TRAIT_WRITABLE = 1 << 5, /* unordered access */
    TRAIT_STREAM = 1 << 6,
    TRAIT_ANY_CASE = 1 << 7, /* Direct3D 9 took its name in any letter case */
    TRAIT_INTERFACE = 1 << 8,
};

typedef struct hlsl_object_type {
    const char *name;
    hlsl_object_kind kind;
    uint32_t traits;
    scrim_resource_kind dimension;
    scrim_primitive primitive; /* of a stream */
} hlsl_object_type;

/* Those that the compiler itself needs come first. The list ends with a NULL name. */
enum { OBJECT_STRING, OBJECT_ANY_SAMPLER, OBJECT_BYTES, OBJECT_ANY_SHADER, OBJECT_INTERFACE };
extern const hlsl_object_type HLSL_OBJECT_TYPES[];

typedef struct hlsl_type hlsl_type;

typedef struct hlsl_field {
    const hlsl_symbol *name;
    const hlsl_type *type;
    const char *semantic;
    uint32_t modifiers;
    hlsl_location at;
    uint32_t offset[LAYOUT_COUNT];
} hlsl_field;

struct hlsl_type {
    hlsl_form form;
    hlsl_base base;
    scrim_scalar_type scalar;
    uint32_t rows, columns; /* a vector is one row */
    hlsl_majority majority;
    const hlsl_type *element; /* of an array, or an object's argument */
    uint32_t length;          /* of an array, or the samples of a multisampled texture */
    const hlsl_object_type *object;
    const char *name; /* of a struct or an interface */
    const hlsl_type *parent;
    ARRAY(hlsl_field) fields;
    ARRAY(struct ast_function *) methods;
    uint32_t size[LAYOUT_COUNT];
    uint32_t depth;
    bool has_array, has_stream;
    bool is_incomplete;       /* a struct whose members are being read */
    bool is_patch;            /* an array written as InputPatch or OutputPatch */
    const hlsl_type **leaves; /* kept by hlsl_leaves() */
};

typedef struct hlsl_types {
    hlsl_context *context;
    bool wide_doubles; /* a double takes two words, as it does in buffers that the caller fills */
    size_t work;       /* components that have been listed */
    const hlsl_type *numeric[BASE_COUNT][FORM_MATRIX + MAJORITY_COUNT][4][4];
} hlsl_types;

extern const hlsl_type HLSL_VOID;

const hlsl_type *hlsl_numeric_type(hlsl_types *types, hlsl_base base, hlsl_form form, uint32_t rows, uint32_t columns);
const hlsl_type *hlsl_with_majority(hlsl_types *types, const hlsl_type *matrix, hlsl_majority majority);
hlsl_type *hlsl_array_type(hlsl_types *types, const hlsl_type *element, uint32_t length, hlsl_location at);
hlsl_type *hlsl_new_object_type(hlsl_types *types, const hlsl_object_type *object, const hlsl_type *element);
void hlsl_add_field(hlsl_types *types, hlsl_type *structure, hlsl_field field);

/* A scalar when `count` is 1. */
static inline const hlsl_type *hlsl_vector_type(hlsl_types *types, hlsl_base base, uint32_t count) {
    return hlsl_numeric_type(types, base, count == 1 ? FORM_SCALAR : FORM_VECTOR, 1, count);
}
static inline const hlsl_type *hlsl_with_base(hlsl_types *types, const hlsl_type *shape, hlsl_base base) {
    return hlsl_numeric_type(types, base, shape->form, shape->rows, shape->columns);
}

static inline uint32_t hlsl_components(const hlsl_type *type) { return type->size[LAYOUT_COMPONENTS]; }
static inline uint32_t hlsl_object_count(const hlsl_type *type) { return type->size[LAYOUT_OBJECTS]; }
static inline bool hlsl_has_numbers(const hlsl_type *type) { return hlsl_components(type) > hlsl_object_count(type); }
static inline bool hlsl_is_numeric(const hlsl_type *type) { return type->form <= FORM_MATRIX; }
static inline bool hlsl_is_single(const hlsl_type *type) { return hlsl_is_numeric(type) && hlsl_components(type) == 1; }
static inline bool hlsl_has_trait(const hlsl_type *type, uint32_t traits) {
    return type->form == FORM_OBJECT && (type->object->traits & traits);
}
static inline bool hlsl_is_object(const hlsl_type *type, hlsl_object_kind kind) {
    return type->form == FORM_OBJECT && type->object->kind == kind;
}
static inline bool hlsl_is_by_columns(const hlsl_type *type) {
    return type->form == FORM_MATRIX && type->majority != MAJORITY_ROW;
}

/* What is left of a type without its array dimensions. */
const hlsl_type *hlsl_innermost(const hlsl_type *type);

/* For each component, the numeric or object type that holds it. */
const hlsl_type *const *hlsl_leaves(hlsl_types *types, const hlsl_type *type);

const char *hlsl_type_name(hlsl_types *types, const hlsl_type *type);

/* ---- Layout ---- */

/* The first offset from `offset` on at which a value of the type may start. */
uint32_t hlsl_align(const hlsl_type *type, hlsl_layout layout, uint32_t offset);
uint32_t hlsl_stride(const hlsl_type *element, hlsl_layout layout);
uint32_t hlsl_component_offset(const hlsl_type *numeric, hlsl_layout layout, uint32_t component);

/* ---- Conversion ---- */

/* Ignores majority. */
bool hlsl_same_type(const hlsl_type *a, const hlsl_type *b);
bool hlsl_derives_from(const hlsl_type *type, const hlsl_type *ancestor);
bool hlsl_leaf_converts(const hlsl_type *from, const hlsl_type *to);
bool hlsl_converts(hlsl_types *types, const hlsl_type *from, const hlsl_type *to, bool by_cast);

/* Which component of `from` a conversion puts in `component` of `to`. */
uint32_t hlsl_source_component(const hlsl_type *from, const hlsl_type *to, uint32_t component);

/* The one of two numeric types whose shape an operation on both has, or NULL when they do not go together. */
const hlsl_type *hlsl_common_shape(const hlsl_type *a, const hlsl_type *b);

#endif
