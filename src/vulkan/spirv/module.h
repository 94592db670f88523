/* Writes a SPIR-V module section by section, sharing equal types and constants. It knows nothing of the IR. */
#ifndef SCRIM_VULKAN_SPIRV_MODULE_H
#define SCRIM_VULKAN_SPIRV_MODULE_H

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

#include "base/map.h"
#include "vulkan/spirv/spirv.h"

typedef uint32_t spirv_id;

/* In the order of the binary. The last two hold the function being written. */
typedef enum spirv_section {
    SECTION_CAPABILITIES,
    SECTION_EXTENSIONS,
    SECTION_HEAD,
    SECTION_MODES,
    SECTION_DECORATIONS,
    SECTION_GLOBALS,
    SECTION_FUNCTIONS,
    SECTION_LOCALS,
    SECTION_BODY,
    SECTION_COUNT,
} spirv_section;

typedef struct spirv_module {
    arena *memory;
    ARRAY(uint32_t) sections[SECTION_COUNT];
    ARRAY(spirv_id) globals;
    map shared;
    spirv_id next_id, glsl, entry;
    spirv_id void_type, bool_type, uint_type, int_type, float_type;

    /* While `guards_loops` is set, loops give up after too many rounds in all, and set the status word. */
    bool guards_loops;
    uint32_t driver_loop_limit;
    spirv_id fuel, refills, status;
    spirv_id ring;
} spirv_module;

typedef struct spirv_words {
    const uint32_t *items;
    size_t count;
} spirv_words;

#define WORDS(...) \
    ((spirv_words){(const uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)})
#define NO_WORDS ((spirv_words){0})

spirv_module *spirv_module_create(const spirv_target *target, arena *memory);
spirv_binary spirv_module_finish(spirv_module *module, SpvExecutionModel model);

static inline spirv_id spirv_new_id(spirv_module *module) { return module->next_id++; }

/* ---- Declarations ---- */

void spirv_capability(spirv_module *module, SpvCapability capability);
void spirv_extension(spirv_module *module, const char *name);
void spirv_mode(spirv_module *module, spirv_words mode);
void spirv_decorate(spirv_module *module, spirv_id id, spirv_words decoration);

spirv_id spirv_type(spirv_module *module, SpvOp op, spirv_words operands);
spirv_id spirv_vector_type(spirv_module *module, spirv_id scalar, uint32_t count); /* one component: the scalar */
spirv_id spirv_array_type(spirv_module *module, spirv_id element, uint32_t length);
spirv_id spirv_pointer_type(spirv_module *module, SpvStorageClass storage, spirv_id type);
/* A block whose one member is an array of vectors of `width` words; a length of 0 leaves it open. */
spirv_id spirv_block_type(spirv_module *module, uint32_t width, uint32_t length);

spirv_id spirv_constant(spirv_module *module, SpvOp op, spirv_id type, spirv_words operands);
spirv_id spirv_uint(spirv_module *module, uint32_t value);
spirv_id spirv_float(spirv_module *module, float value);
spirv_id spirv_bool(spirv_module *module, bool value);

/* Function and Private variables start as `initial`, or with 0 for that, as zero. */
spirv_id spirv_variable(spirv_module *module, SpvStorageClass storage, spirv_id type, spirv_id initial);
spirv_id spirv_bound_variable(spirv_module *module, SpvStorageClass storage, spirv_id type, uint32_t set,
                              uint32_t binding);
/* The same variable each time. */
spirv_id spirv_builtin(spirv_module *module, SpvStorageClass storage, SpvBuiltIn builtin, spirv_id type);

/* ---- Instructions ---- */

/* A function takes and returns nothing. */
void spirv_begin_function(spirv_module *module, spirv_id id);
void spirv_end_function(spirv_module *module);

void spirv_do(spirv_module *module, SpvOp op, spirv_words operands);
spirv_id spirv_op(spirv_module *module, SpvOp op, spirv_id type, spirv_words operands);
spirv_id spirv_glsl(spirv_module *module, enum GLSLstd450 op, spirv_id type, spirv_words operands);
spirv_id spirv_vector(spirv_module *module, spirv_id scalar, spirv_words components);

static inline spirv_id spirv_uint_op(spirv_module *module, SpvOp op, spirv_id a, spirv_id b) {
    return spirv_op(module, op, module->uint_type, WORDS(a, b));
}
static inline spirv_id spirv_float_op(spirv_module *module, SpvOp op, spirv_id a, spirv_id b) {
    return spirv_op(module, op, module->float_type, WORDS(a, b));
}
static inline spirv_id spirv_test(spirv_module *module, SpvOp op, spirv_id a, spirv_id b) {
    return spirv_op(module, op, module->bool_type, WORDS(a, b));
}
static inline spirv_id spirv_choose(spirv_module *module, spirv_id condition, spirv_id if_true, spirv_id if_false) {
    return spirv_op(module, SpvOpSelect, module->uint_type, WORDS(condition, if_true, if_false));
}
static inline spirv_id spirv_plus(spirv_module *module, spirv_id a, uint32_t b) {
    return b ? spirv_uint_op(module, SpvOpIAdd, a, spirv_uint(module, b)) : a;
}
static inline spirv_id spirv_load(spirv_module *module, spirv_id type, spirv_id pointer) {
    return spirv_op(module, SpvOpLoad, type, WORDS(pointer));
}
static inline spirv_id spirv_load_uint(spirv_module *module, spirv_id pointer) {
    return spirv_load(module, module->uint_type, pointer);
}
static inline void spirv_store(spirv_module *module, spirv_id pointer, spirv_id value) {
    spirv_do(module, SpvOpStore, WORDS(pointer, value));
}

/* Pointers to an element of an array, and to a word of a block. */
spirv_id spirv_element(spirv_module *module, SpvStorageClass storage, spirv_id type, spirv_id array, spirv_id index);
spirv_id spirv_word(spirv_module *module, SpvStorageClass storage, spirv_id block, spirv_id index);

spirv_id spirv_ring_word(spirv_module *module, spirv_id index);

/* ---- Structured control flow ---- */

typedef struct spirv_construct {
    spirv_id merge;
    spirv_id otherwise;          /* of a selection whose second branch has not begun */
    spirv_id header, next_round; /* of a loop */
} spirv_construct;

spirv_construct spirv_if(spirv_module *module, spirv_id condition);
void spirv_else(spirv_module *module, spirv_construct *selection);
spirv_construct spirv_block(spirv_module *module);
spirv_construct spirv_loop(spirv_module *module, SpvLoopControlMask control);
/* Only the innermost block or loop can be left. */
void spirv_break_if(spirv_module *module, const spirv_construct *innermost, spirv_id condition);
void spirv_end(spirv_module *module, spirv_construct *construct);
/* Starts the count of rounds afresh, for another run of a shader. */
void spirv_refuel(spirv_module *module);

#endif
