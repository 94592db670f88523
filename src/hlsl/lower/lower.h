/* From the checked tree to the IR.
 *
 * An expression lowers to one IR value for each of its components, and every call is inlined. A variable that is never
 * assigned is only a name for values, so constants and objects reach the code that uses them even inside loops.
 *
 * Slots are not known until dead code has gone. So here IR_UNIFORM names a variable (its index in hlsl_module.uniforms)
 * and a word within it, and a resource operation names an entry of `accesses`. bind.c puts the slots in. */
#ifndef SCRIM_HLSL_LOWER_LOWER_H
#define SCRIM_HLSL_LOWER_LOWER_H

#include "hlsl/ast.h"
#include "hlsl/lower/arithmetic.h"

/* One way in which the code reads a resource. */
typedef struct hlsl_access {
    uint32_t resource, sampler; /* in hlsl_module.objects; the same for tex2D(); HLSL_NONE for no sampler */
    scrim_resource_kind kind;
    hlsl_location at;
} hlsl_access;

/* A geometry shader's output stream. In the IR, its value is its number. */
typedef struct hlsl_stream {
    const hlsl_type *type;
    const uint32_t *slots; /* for each component of a vertex */
    hlsl_location used_at;
} hlsl_stream;

typedef struct hlsl_lowering {
    hlsl_module *module;
    hlsl_context *context;
    arena *memory;
    hlsl_profile profile;
    ir_code code;
    ir_builder *ir;
    hlsl_layout uniform_layout;
    bool reads_defaults; /* takes each uniform to hold its default */
    uint32_t stamp, depth;
    size_t work;
    struct hlsl_frame *frame; /* of the function being inlined */
    ARRAY(hlsl_access) accesses;
    map access_indices;
    uint32_t *indexed_words; /* for each uniform, how far a variable index can reach; may be NULL */
    ARRAY(hlsl_stream) streams;
    bool picks_objects;          /* chooses among objects as it runs, which the passes may yet settle */
    hlsl_location pixel_only_at; /* the first use of what only a pixel shader has */
} hlsl_lowering;

/* ---- Starting and ending (lower.c) ---- */

/* Everything is allocated from the module's scratch arena, which this empties first. */
hlsl_lowering *hlsl_begin_lowering(hlsl_module *module, hlsl_profile profile);

/* Initializes the statics that the function, which may be NULL, or the expressions can reach. */
void hlsl_lower_statics(hlsl_lowering *lowering, ast_function *function, ast_expr *const *exprs, size_t expr_count);

/* Optimized code whose outputs are the expression's components. */
ir_code hlsl_lower_formula(hlsl_module *module, ast_expr *expr, bool reads_defaults);

/* The components in the module's arena, or NULL when they are not constant. */
const uint32_t *hlsl_formula_words(hlsl_module *module, const ir_code *formula, uint32_t count);
const uint32_t *hlsl_evaluate(hlsl_module *module, ast_expr *expr, bool reads_defaults);

/* Count against the limits on depth and on work. */
void hlsl_descend(hlsl_lowering *lowering, size_t work, hlsl_location at);
static inline void hlsl_ascend(hlsl_lowering *lowering) { lowering->depth--; }
void hlsl_spend(hlsl_lowering *lowering, size_t work, hlsl_location at);

static inline ir_value *hlsl_new_values(hlsl_lowering *lowering, size_t count) {
    return ARENA_ARRAY(lowering->memory, ir_value, count);
}

static inline void hlsl_note_pixel_only(hlsl_lowering *lowering, hlsl_location at) {
    if (!lowering->pixel_only_at)
        lowering->pixel_only_at = at;
}

/* ---- Places (place.c) ---- */

typedef struct hlsl_offset {
    uint32_t constant;
    ir_value variable;   /* added to it, or IR_NONE */
    uint32_t step, span; /* when it is in range, `variable` is a multiple of the first, and at most the second */
} hlsl_offset;

/* A part of some storage. */
typedef struct hlsl_place {
    struct hlsl_storage *storage;
    const hlsl_type *type;
    hlsl_location at;
    hlsl_offset offset, object_offset;
    uint8_t components[16]; /* of a numeric type: where each is, from `offset` */
} hlsl_place;

/* A texture, buffer or sampler, with the range of hlsl_module.objects that it is known to be in. */
typedef struct hlsl_handle {
    ir_value value;
    const hlsl_type *type;
    uint32_t first, count;
} hlsl_handle;

hlsl_place *hlsl_place_of_values(hlsl_lowering *lowering, const hlsl_type *type, const ir_value *values);
hlsl_place *hlsl_place_of_uniform(hlsl_lowering *lowering, const ast_variable *variable);
hlsl_place *hlsl_new_place(hlsl_lowering *lowering, const hlsl_type *type, bool indexed);
hlsl_place *hlsl_lower_place(hlsl_lowering *lowering, const ast_expr *expr, bool to_write);

/* A place that keeps the value which the expression has now. */
const hlsl_place *hlsl_lower_snapshot(hlsl_lowering *lowering, const ast_expr *expr);
hlsl_handle hlsl_lower_handle(hlsl_lowering *lowering, const ast_expr *expr);

const ir_value *hlsl_load(hlsl_lowering *lowering, const hlsl_place *place);
void hlsl_store(hlsl_lowering *lowering, const hlsl_place *place, const ir_value *values);

/* Stores values of any type that converts to that of `target`, the expression that gave the place. */
void hlsl_store_result(hlsl_lowering *lowering, const ast_expr *target, const hlsl_place *place, const hlsl_type *type,
                       const ir_value *values);

/* Starts a variable's life, with the value of a snapshot, or as zero when there is none. */
void hlsl_bind_variable(hlsl_lowering *lowering, ast_variable *variable, const hlsl_place *snapshot);

/* ---- Expressions (expression.c) and statements (statement.c) ---- */

const ir_value *hlsl_lower_expr(hlsl_lowering *lowering, const ast_expr *expr);
const ir_value *hlsl_convert_values(hlsl_lowering *lowering, const ir_value *values, const hlsl_type *from,
                                    const hlsl_type *to);

/* Runs a function whose parameters are bound, and gives its result. */
const ir_value *hlsl_lower_body(hlsl_lowering *lowering, ast_function *function, hlsl_location called_at);

/* ---- Resources (access.c) ---- */

typedef struct hlsl_request {
    ir_op op;
    hlsl_location at;
    hlsl_handle resource, sampler; /* a sampler without a type is none; tex2D() gives its sampler as the resource */
    scrim_resource_kind kind;
    ir_value operands[IR_TEXTURE_OPERAND_COUNT];
} hlsl_request;

/* One with no sampler and no operands. */
hlsl_request hlsl_new_request(ir_op op, hlsl_handle resource, hlsl_location at);
void hlsl_read_resource(hlsl_lowering *lowering, const hlsl_request *request, ir_value results[4]);

/* ---- Entry points (entry.c) ---- */

typedef ARRAY(scrim_signature_element) hlsl_signature;

typedef struct hlsl_interface {
    hlsl_signature inputs, outputs;
    const hlsl_location *input_places; /* where each input is declared */
    scrim_geometry_info geometry;
} hlsl_interface;

/* Without `arguments`, the function's uniform parameters are uniforms of the module. */
hlsl_interface hlsl_lower_entry(hlsl_lowering *lowering, ast_function *function, const ast_exprs *arguments);

#endif
