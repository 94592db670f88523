/* Short names for writing shader code by hand. Unless a name says otherwise, values are unsigned words. */
#ifndef SCRIM_VULKAN_SPIRV_KERNEL_H
#define SCRIM_VULKAN_SPIRV_KERNEL_H

#include "vulkan/spirv/module.h"

#define WORD_OF(type, field) ((uint32_t)(offsetof(type, field) / sizeof(uint32_t)))
#define WORDS_IN(type) ((uint32_t)(sizeof(type) / sizeof(uint32_t)))

static inline spirv_id add(spirv_module *m, spirv_id a, spirv_id b) { return spirv_uint_op(m, SpvOpIAdd, a, b); }
static inline spirv_id with_constant(spirv_module *m, SpvOp op, spirv_id a, uint32_t b) {
    return spirv_uint_op(m, op, a, spirv_uint(m, b));
}
static inline spirv_id times(spirv_module *m, spirv_id a, uint32_t b) { return with_constant(m, SpvOpIMul, a, b); }
static inline spirv_id divided(spirv_module *m, spirv_id a, uint32_t b) { return with_constant(m, SpvOpUDiv, a, b); }
static inline spirv_id masked(spirv_module *m, spirv_id a, uint32_t b) {
    return with_constant(m, SpvOpBitwiseAnd, a, b);
}
static inline spirv_id multiply_add(spirv_module *m, spirv_id a, spirv_id b, spirv_id c) {
    return add(m, spirv_uint_op(m, SpvOpIMul, a, b), c);
}
static inline spirv_id bit_at(spirv_module *m, spirv_id place) {
    return spirv_uint_op(m, SpvOpShiftLeftLogical, spirv_uint(m, 1), place);
}

static inline spirv_id is_zero(spirv_module *m, spirv_id x) { return spirv_test(m, SpvOpIEqual, x, spirv_uint(m, 0)); }
static inline spirv_id is_set(spirv_module *m, spirv_id x) {
    return spirv_test(m, SpvOpINotEqual, x, spirv_uint(m, 0));
}
static inline spirv_id is_below(spirv_module *m, spirv_id a, spirv_id b) { return spirv_test(m, SpvOpULessThan, a, b); }
static inline spirv_id both(spirv_module *m, spirv_id a, spirv_id b) { return spirv_test(m, SpvOpLogicalAnd, a, b); }
static inline spirv_id either(spirv_module *m, spirv_id a, spirv_id b) { return spirv_test(m, SpvOpLogicalOr, a, b); }

static inline spirv_id unary(spirv_module *m, SpvOp op, spirv_id type, spirv_id x) {
    return spirv_op(m, op, type, WORDS(x));
}
static inline spirv_id negated(spirv_module *m, spirv_id x) { return unary(m, SpvOpLogicalNot, m->bool_type, x); }
static inline spirv_id as_float(spirv_module *m, spirv_id x) { return unary(m, SpvOpBitcast, m->float_type, x); }
static inline spirv_id as_word(spirv_module *m, spirv_id x) { return unary(m, SpvOpBitcast, m->uint_type, x); }
static inline spirv_id part(spirv_module *m, spirv_id type, spirv_id vector, uint32_t index) {
    return spirv_op(m, SpvOpCompositeExtract, type, WORDS(vector, index));
}

/* A variable that starts with this value. */
static inline spirv_id local(spirv_module *m, spirv_id value) {
    const spirv_id variable = spirv_variable(m, SpvStorageClassFunction, m->uint_type, 0);
    spirv_store(m, variable, value);
    return variable;
}

/* A loop over the set bits of a word, from the least; `index` is the place of each. */
static inline spirv_construct for_each_bit(spirv_module *m, spirv_id word, spirv_id *index) {
    const spirv_id left = local(m, word);
    const spirv_construct loop = spirv_loop(m, SpvLoopControlMaskNone);
    const spirv_id bits = spirv_load_uint(m, left);
    spirv_break_if(m, &loop, is_zero(m, bits));
    spirv_store(m, left, spirv_uint_op(m, SpvOpBitwiseAnd, bits, spirv_plus(m, bits, -1)));
    *index = spirv_glsl(m, GLSLstd450FindILsb, m->uint_type, WORDS(bits));
    return loop;
}

/* A loop in which `index` goes from `first` by `step` while it is below `end`. */
static inline spirv_construct for_range(spirv_module *m, spirv_id first, spirv_id end, uint32_t step, spirv_id *index) {
    const spirv_id next = local(m, first);
    const spirv_construct loop = spirv_loop(m, SpvLoopControlMaskNone);
    *index = spirv_load_uint(m, next);
    spirv_break_if(m, &loop, negated(m, is_below(m, *index, end)));
    spirv_store(m, next, spirv_plus(m, *index, step));
    return loop;
}

static inline spirv_id atomic(spirv_module *m, SpvOp op, spirv_id pointer, spirv_id value) {
    const spirv_id scope = spirv_uint(m, SpvScopeDevice), relaxed = spirv_uint(m, SpvMemorySemanticsMaskNone);
    return spirv_op(m, op, m->uint_type, WORDS(pointer, scope, relaxed, value));
}

/* One axis of a compute shader's built-in vector. */
static inline spirv_id grid_place(spirv_module *m, SpvBuiltIn builtin, uint32_t axis) {
    const spirv_id type = spirv_vector_type(m, m->uint_type, 3);
    return part(m, m->uint_type, spirv_load(m, type, spirv_builtin(m, SpvStorageClassInput, builtin, type)), axis);
}

/* ---- Memory that is reached by its address, as an array of vectors of `width` words ---- */

typedef struct addressed {
    spirv_module *module;
    spirv_id block, type;
    uint32_t width;
} addressed;

static inline addressed at_address(spirv_module *m, spirv_id low, spirv_id high, uint32_t width) {
    spirv_capability(m, SpvCapabilityPhysicalStorageBufferAddresses);
    const spirv_id pointer = spirv_pointer_type(m, SpvStorageClassPhysicalStorageBuffer, spirv_block_type(m, width, 0));
    return (addressed){m, unary(m, SpvOpBitcast, pointer, spirv_vector(m, m->uint_type, WORDS(low, high))),
                       spirv_vector_type(m, m->uint_type, width), width};
}

static inline spirv_id pointer_at(const addressed *memory, spirv_id index) {
    spirv_module *m = memory->module;
    const spirv_id pointer = spirv_pointer_type(m, SpvStorageClassPhysicalStorageBuffer, memory->type);
    return spirv_op(m, SpvOpAccessChain, pointer, WORDS(memory->block, spirv_uint(m, 0), index));
}

static inline spirv_id load_at(const addressed *memory, spirv_id index) {
    return spirv_op(memory->module, SpvOpLoad, memory->type,
                    WORDS(pointer_at(memory, index), SpvMemoryAccessAlignedMask, 4 * memory->width));
}

static inline void store_at(const addressed *memory, spirv_id index, spirv_id value) {
    spirv_do(memory->module, SpvOpStore,
             WORDS(pointer_at(memory, index), value, SpvMemoryAccessAlignedMask, 4 * memory->width));
}

/* The samples that alpha covers at a pixel, as a mask. The threshold is dithered over each quad, in the order that
 * NVIDIA's rasterizer uses, since the two can draw in the same picture. */
static inline spirv_id alpha_coverage(spirv_module *m, spirv_id alpha, uint32_t samples, spirv_id x, spirv_id y) {
    const spirv_id real = m->float_type;
    const spirv_id rank = add(m, times(m, masked(m, spirv_uint_op(m, SpvOpBitwiseXor, x, y), 1), 2), masked(m, y, 1));
    const spirv_id dither =
        spirv_glsl(m, GLSLstd450Fma, real,
                   WORDS(unary(m, SpvOpConvertUToF, real, rank), spirv_float(m, -0.25f), spirv_float(m, 0.875f)));
    const spirv_id bounded = spirv_glsl(m, GLSLstd450NClamp, real, WORDS(alpha, spirv_float(m, 0), spirv_float(m, 1)));
    const spirv_id count =
        spirv_glsl(m, GLSLstd450Fma, real,
                   WORDS(bounded, spirv_float(m, (float)samples), samples > 1 ? dither : spirv_float(m, 0.5f)));
    return spirv_plus(m, bit_at(m, unary(m, SpvOpConvertFToU, m->uint_type, count)), -1);
}

#endif
