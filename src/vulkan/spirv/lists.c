/* The shader code that builds and sorts the fragment lists of sorted draws. The pool is reached by its address, so that
 * it can grow between two runs of the same commands. */
#include "vulkan/spirv/stage.h"

#define CONTROL(field) (offsetof(list_control, field) / sizeof(uint32_t))

/* Bin n holds a sorted run of 2^n nodes. */
enum { BIN_COUNT = 32 };

typedef struct lists {
    spirv_module *module;
    spirv_id control, pool;
} lists;

static spirv_id control_word(const lists *l, uint32_t word) {
    return spirv_word(l->module, SpvStorageClassStorageBuffer, l->control, spirv_uint(l->module, word));
}

static spirv_id control(const lists *l, uint32_t word) { return spirv_load_uint(l->module, control_word(l, word)); }

static lists open_lists(spirv_module *module) {
    lists l = {module};
    spirv_capability(module, SpvCapabilityPhysicalStorageBufferAddresses);
    l.control = spirv_bound_variable(module, SpvStorageClassStorageBuffer,
                                     spirv_block_type(module, sizeof(list_control) / sizeof(uint32_t)), SHARED_SET,
                                     BINDING_LISTS);
    const spirv_id low = control(&l, CONTROL(pool_address)), high = control(&l, CONTROL(pool_address) + 1);
    const spirv_id pointer =
        spirv_pointer_type(module, SpvStorageClassPhysicalStorageBuffer, spirv_block_type(module, 0));
    l.pool = spirv_op(module, SpvOpBitcast, pointer, WORDS(spirv_vector(module, module->uint_type, WORDS(low, high))));
    return l;
}

static spirv_id pool_word(const lists *l, spirv_id index) {
    return spirv_word(l->module, SpvStorageClassPhysicalStorageBuffer, l->pool, index);
}

static spirv_id pool_load(const lists *l, spirv_id index) {
    return spirv_op(l->module, SpvOpLoad, l->module->uint_type,
                    WORDS(pool_word(l, index), SpvMemoryAccessAlignedMask, 4));
}

static void pool_store(const lists *l, spirv_id index, spirv_id value) {
    spirv_do(l->module, SpvOpStore, WORDS(pool_word(l, index), value, SpvMemoryAccessAlignedMask, 4));
}

static spirv_id atomic(spirv_module *module, SpvOp op, spirv_id pointer, spirv_id value) {
    const spirv_id scope = spirv_uint(module, SpvScopeDevice), relaxed = spirv_uint(module, SpvMemorySemanticsMaskNone);
    return spirv_op(module, op, module->uint_type, WORDS(pointer, scope, relaxed, value));
}

static spirv_id add(spirv_module *module, spirv_id a, spirv_id b) { return spirv_uint_op(module, SpvOpIAdd, a, b); }

static spirv_id multiply_add(spirv_module *module, spirv_id a, spirv_id b, spirv_id c) {
    return add(module, spirv_uint_op(module, SpvOpIMul, a, b), c);
}

static spirv_id is_zero(spirv_module *module, spirv_id x) {
    return spirv_test(module, SpvOpIEqual, x, spirv_uint(module, 0));
}

static spirv_id is_set(spirv_module *module, spirv_id x) {
    return spirv_test(module, SpvOpINotEqual, x, spirv_uint(module, 0));
}

static spirv_id local(spirv_module *module, spirv_id value) {
    const spirv_id variable = spirv_variable(module, SpvStorageClassFunction, module->uint_type, 0);
    spirv_store(module, variable, value);
    return variable;
}

/* ---- Appending ---- */

/* Returns the new node, or 0 when the fragment is not wanted or there is no room. Within a pixel, nodes of later
 * primitives lie later in the pool, which is what breaks ties. */
static spirv_id allocate_node(const lists *l, spirv_id wanted, uint32_t size, bool interlocks) {
    spirv_module *module = l->module;
    const spirv_id result = local(module, spirv_uint(module, 0));
    if (interlocks) {
        spirv_extension(module, "SPV_EXT_fragment_shader_interlock");
        spirv_capability(module, SpvCapabilityFragmentShaderPixelInterlockEXT);
        spirv_mode(module, WORDS(SpvExecutionModePixelInterlockOrderedEXT));
        spirv_do(module, SpvOpBeginInvocationInterlockEXT, NO_WORDS);
    }
    spirv_construct allocation = spirv_if(module, wanted);
    const spirv_id used = control_word(l, CONTROL(used));
    const spirv_id node = atomic(module, SpvOpAtomicIAdd, used, spirv_uint(module, size));
    spirv_construct fits = spirv_if(
        module, spirv_test(module, SpvOpULessThanEqual, spirv_plus(module, node, size), control(l, CONTROL(capacity))));
    spirv_store(module, result, node);
    spirv_else(module, &fits);
    atomic(module, SpvOpAtomicUMin, used, spirv_uint(module, INT32_MAX)); /* so that the count never wraps */
    spirv_end(module, &fits);
    spirv_end(module, &allocation);
    if (interlocks)
        spirv_do(module, SpvOpEndInvocationInterlockEXT, NO_WORDS);
    return spirv_load_uint(module, result);
}

void spirv_append_fragment(spirv_stage *stage, const list_fragment *fragment) {
    spirv_module *module = stage->module;
    const lists l = open_lists(module);
    const uint32_t samples = stage->variant->samples, second_color = NODE_SAMPLES + 2 * samples;
    const uint32_t size = second_color + (stage->variant->dual_source ? 4 : 0);

    const spirv_id row = multiply_add(module, fragment->layer, control(&l, CONTROL(height)), fragment->y);
    const spirv_id place = multiply_add(module, row, control(&l, CONTROL(width)), fragment->x);
    const spirv_id pixel = spirv_uint_op(module, SpvOpISub, place, control(&l, CONTROL(first_pixel)));
    const spirv_id state_bits = spirv_uint(module, UINT32_MAX << NODE_STATE_SHIFT);
    const spirv_id draw = spirv_uint_op(module, SpvOpBitwiseAnd, spirv_pushed(&stage->function, PUSH_SORTED_DRAW),
                                        spirv_uint_op(module, SpvOpBitwiseOr, fragment->coverage, state_bits));
    const spirv_id covered = spirv_uint_op(module, SpvOpBitwiseAnd, draw, spirv_uint(module, (1u << samples) - 1));
    const spirv_id in_range = spirv_test(module, SpvOpULessThan, pixel, control(&l, CONTROL(pixel_count)));
    const spirv_id is_real = spirv_op(module, SpvOpLogicalNot, module->bool_type,
                                      WORDS(spirv_op(module, SpvOpIsHelperInvocationEXT, module->bool_type, NO_WORDS)));
    const spirv_id wanted = spirv_test(module, SpvOpLogicalAnd, is_real,
                                       spirv_test(module, SpvOpLogicalAnd, in_range, is_set(module, covered)));
    spirv_capability(module, SpvCapabilityDemoteToHelperInvocation);

    const spirv_id node = allocate_node(&l, wanted, size, stage->function.target->interlocks);
    spirv_construct allocated = spirv_if(module, is_set(module, node));
    pool_store(&l, spirv_plus(module, node, NODE_NEXT),
               atomic(module, SpvOpAtomicExchange, pool_word(&l, pixel), node));
    pool_store(&l, spirv_plus(module, node, NODE_DRAW), draw);
    for (uint32_t i = 0; i < 4; i++)
        pool_store(&l, spirv_plus(module, node, NODE_COLOR + i), fragment->colors[i]);
    for (uint32_t i = 0; i < samples; i++)
        pool_store(&l, spirv_plus(module, node, NODE_SAMPLES + 2 * i), fragment->depths[i]);
    for (uint32_t i = second_color; i < size; i++)
        pool_store(&l, spirv_plus(module, node, i), fragment->colors[4 + i - second_color]);
    spirv_end(module, &allocated);
}

/* ---- Sorting: a bottom-up merge sort, which needs no memory but the links ---- */

typedef struct sorter {
    lists lists;
    spirv_id depth_at, link_at; /* this sample's words in a node */
    spirv_id head;              /* the word of the pool that starts this sample's list */
    spirv_id depth_flip;
} sorter;

/* By depth, then by draw, then by arrival. */
static spirv_id comes_first(const sorter *s, spirv_id a, spirv_id b) {
    spirv_module *module = s->lists.module;
    spirv_id keys[2][2];
    for (uint32_t i = 0; i < 2; i++) {
        const spirv_id node = i ? b : a;
        keys[0][i] =
            spirv_uint_op(module, SpvOpShiftRightLogical, pool_load(&s->lists, spirv_plus(module, node, NODE_DRAW)),
                          spirv_uint(module, NODE_STATE_SHIFT));
        keys[1][i] =
            spirv_uint_op(module, SpvOpBitwiseXor, pool_load(&s->lists, add(module, node, s->depth_at)), s->depth_flip);
    }
    spirv_id first = spirv_test(module, SpvOpULessThan, a, b);
    for (uint32_t i = 0; i < 2; i++) {
        const spirv_id tie = spirv_test(module, SpvOpIEqual, keys[i][0], keys[i][1]);
        const spirv_id less = spirv_test(module, SpvOpULessThan, keys[i][0], keys[i][1]);
        first = spirv_op(module, SpvOpSelect, module->bool_type, WORDS(tie, first, less));
    }
    return first;
}

/* Leaves the merged list at the sample's head, and returns it. */
static spirv_id merge(const sorter *s, spirv_id first_run, spirv_id second_run) {
    const lists *l = &s->lists;
    spirv_module *module = l->module;
    const spirv_id left = local(module, first_run), right = local(module, second_run), tail = local(module, s->head);

    spirv_construct loop = spirv_loop(module, SpvLoopControlMaskNone);
    const spirv_id a = spirv_load_uint(module, left), b = spirv_load_uint(module, right);
    spirv_break_if(module, &loop, spirv_test(module, SpvOpLogicalOr, is_zero(module, a), is_zero(module, b)));
    const spirv_id takes_left = comes_first(s, a, b), taken = spirv_choose(module, takes_left, a, b);
    const spirv_id link = add(module, taken, s->link_at), next = pool_load(l, link);
    pool_store(l, spirv_load_uint(module, tail), taken);
    spirv_store(module, tail, link);
    spirv_store(module, left, spirv_choose(module, takes_left, next, a));
    spirv_store(module, right, spirv_choose(module, takes_left, b, next));
    spirv_end(module, &loop);

    const spirv_id rest = spirv_glsl(module, GLSLstd450UMax, module->uint_type,
                                     WORDS(spirv_load_uint(module, left), spirv_load_uint(module, right)));
    pool_store(l, spirv_load_uint(module, tail), rest);
    return pool_load(l, s->head);
}

static spirv_id bin_at(spirv_module *module, spirv_id bins, spirv_id index) {
    return spirv_element(module, SpvStorageClassFunction, module->uint_type, bins, index);
}

/* Merges `run` with the bins whose bits are set in `which`, from the least, and returns the result. */
static spirv_id merge_bins(const sorter *s, spirv_id bins, spirv_id which, spirv_id run) {
    spirv_module *module = s->lists.module;
    const spirv_id merged = local(module, run), left = local(module, which);
    spirv_construct loop = spirv_loop(module, SpvLoopControlMaskNone);
    const spirv_id bits = spirv_load_uint(module, left);
    spirv_break_if(module, &loop, is_zero(module, bits));
    const spirv_id bin = bin_at(module, bins, spirv_glsl(module, GLSLstd450FindILsb, module->uint_type, WORDS(bits)));
    spirv_store(module, merged, merge(s, spirv_load_uint(module, bin), spirv_load_uint(module, merged)));
    spirv_store(module, left, spirv_uint_op(module, SpvOpBitwiseAnd, bits, spirv_plus(module, bits, -1)));
    spirv_end(module, &loop);
    return spirv_load_uint(module, merged);
}

/* The bins are the digits of a binary count of the nodes, and each carry is a merge. */
static void sort_sample(const sorter *s, spirv_id pixel, spirv_id sample) {
    const lists *l = &s->lists;
    spirv_module *module = l->module;
    const spirv_id zero = spirv_uint(module, 0);
    const spirv_id bins =
        spirv_variable(module, SpvStorageClassFunction, spirv_array_type(module, module->uint_type, BIN_COUNT), 0);
    const spirv_id sample_bit = spirv_uint_op(module, SpvOpShiftLeftLogical, spirv_uint(module, 1), sample);
    const spirv_id cursor = local(module, pool_load(l, pixel)), count = local(module, zero);

    spirv_construct loop = spirv_loop(module, SpvLoopControlMaskNone);
    const spirv_id node = spirv_load_uint(module, cursor);
    spirv_break_if(module, &loop, is_zero(module, node));
    spirv_store(module, cursor, pool_load(l, spirv_plus(module, node, NODE_NEXT)));
    const spirv_id draw = pool_load(l, spirv_plus(module, node, NODE_DRAW));
    spirv_construct covered =
        spirv_if(module, is_set(module, spirv_uint_op(module, SpvOpBitwiseAnd, draw, sample_bit)));
    const spirv_id before = spirv_load_uint(module, count), after = spirv_plus(module, before, 1);
    const spirv_id carries =
        spirv_uint_op(module, SpvOpBitwiseAnd, before, spirv_op(module, SpvOpNot, module->uint_type, WORDS(after)));
    pool_store(l, add(module, node, s->link_at), zero);
    const spirv_id run = merge_bins(s, bins, carries, node);
    spirv_store(module, bin_at(module, bins, spirv_glsl(module, GLSLstd450FindILsb, module->uint_type, WORDS(after))),
                run);
    spirv_store(module, count, after);
    spirv_end(module, &covered);
    spirv_end(module, &loop);

    pool_store(l, s->head, merge_bins(s, bins, spirv_load_uint(module, count), zero));
}

spirv_binary spirv_emit_list_sort(const spirv_target *target, arena *memory) {
    spirv_module *module = spirv_module_create(target, 0, memory);
    const spirv_id uint = module->uint_type, place_type = spirv_vector_type(module, uint, 3);
    spirv_mode(module, WORDS(SpvExecutionModeLocalSize, SORT_GROUP_SIZE, 1, 1));
    spirv_begin_function(module, module->entry);

    sorter s = {open_lists(module)};
    const spirv_id place = spirv_load(
        module, place_type, spirv_builtin(module, SpvStorageClassInput, SpvBuiltInGlobalInvocationId, place_type));
    const spirv_id index = multiply_add(module, spirv_op(module, SpvOpCompositeExtract, uint, WORDS(place, 1)),
                                        spirv_uint(module, SORT_GROUP_SIZE * SORT_GROUPS_PER_ROW),
                                        spirv_op(module, SpvOpCompositeExtract, uint, WORDS(place, 0)));
    const spirv_id samples = control(&s.lists, CONTROL(samples)), pixel_count = control(&s.lists, CONTROL(pixel_count));
    const spirv_id pixel = spirv_uint_op(module, SpvOpUDiv, index, samples);
    const spirv_id sample = spirv_uint_op(module, SpvOpUMod, index, samples);
    s.depth_at = multiply_add(module, sample, spirv_uint(module, 2), spirv_uint(module, NODE_SAMPLES));
    s.link_at = spirv_plus(module, s.depth_at, 1);
    s.head = add(module, pixel_count, index);
    s.depth_flip = control(&s.lists, CONTROL(depth_flip));

    spirv_construct in_range = spirv_if(module, spirv_test(module, SpvOpULessThan, pixel, pixel_count));
    sort_sample(&s, pixel, sample);
    spirv_end(module, &in_range);
    spirv_end_function(module);
    return spirv_module_finish(module, SpvExecutionModelGLCompute);
}
