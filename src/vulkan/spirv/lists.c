/* The shader code that builds and sorts the fragment lists of sorted draws. The pool is reached by its address, so that
 * it can grow between two runs of the same commands. */
#include "vulkan/spirv/kernel.h"
#include "vulkan/spirv/stage.h"

#define CONTROL(field) WORD_OF(list_control, field)

/* Bin n holds a sorted run of 2^n nodes. */
enum { BIN_COUNT = 32 };

typedef struct lists {
    spirv_module *module;
    spirv_id control;
    addressed pool;
} lists;

static spirv_id control_word(const lists *l, uint32_t word) {
    return spirv_word(l->module, SpvStorageClassStorageBuffer, l->control, spirv_uint(l->module, word));
}

static spirv_id control(const lists *l, uint32_t word) { return spirv_load_uint(l->module, control_word(l, word)); }

static lists open_lists(spirv_module *module) {
    lists l = {module};
    l.control = spirv_bound_variable(module, SpvStorageClassStorageBuffer,
                                     spirv_block_type(module, 1, WORDS_IN(list_control)), SHARED_SET, BINDING_LISTS);
    const spirv_id low = control(&l, CONTROL(pool_address)), high = control(&l, CONTROL(pool_address) + 1);
    l.pool = at_address(module, low, high, 1);
    return l;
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
    const spirv_id is_real = negated(module, spirv_op(module, SpvOpIsHelperInvocationEXT, module->bool_type, NO_WORDS));
    const spirv_id wanted = both(module, is_real, both(module, in_range, is_set(module, covered)));
    spirv_capability(module, SpvCapabilityDemoteToHelperInvocation);

    const spirv_id node = allocate_node(&l, wanted, size, stage->function.target->interlocks);
    spirv_construct allocated = spirv_if(module, is_set(module, node));
    store_at(&l.pool, spirv_plus(module, node, NODE_NEXT),
             atomic(module, SpvOpAtomicExchange, pointer_at(&l.pool, pixel), node));
    store_at(&l.pool, spirv_plus(module, node, NODE_DRAW), draw);
    for (uint32_t i = 0; i < 4; i++)
        store_at(&l.pool, spirv_plus(module, node, NODE_COLOR + i), fragment->colors[i]);
    for (uint32_t i = 0; i < samples; i++)
        store_at(&l.pool, spirv_plus(module, node, NODE_SAMPLES + 2 * i), fragment->depths[i]);
    for (uint32_t i = second_color; i < size; i++)
        store_at(&l.pool, spirv_plus(module, node, i), fragment->colors[4 + i - second_color]);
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
            spirv_uint_op(module, SpvOpShiftRightLogical, load_at(&s->lists.pool, spirv_plus(module, node, NODE_DRAW)),
                          spirv_uint(module, NODE_STATE_SHIFT));
        keys[1][i] = spirv_uint_op(module, SpvOpBitwiseXor, load_at(&s->lists.pool, add(module, node, s->depth_at)),
                                   s->depth_flip);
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
    spirv_break_if(module, &loop, either(module, is_zero(module, a), is_zero(module, b)));
    const spirv_id takes_left = comes_first(s, a, b), taken = spirv_choose(module, takes_left, a, b);
    const spirv_id link = add(module, taken, s->link_at), next = load_at(&l->pool, link);
    store_at(&l->pool, spirv_load_uint(module, tail), taken);
    spirv_store(module, tail, link);
    spirv_store(module, left, spirv_choose(module, takes_left, next, a));
    spirv_store(module, right, spirv_choose(module, takes_left, b, next));
    spirv_end(module, &loop);

    const spirv_id rest = spirv_glsl(module, GLSLstd450UMax, module->uint_type,
                                     WORDS(spirv_load_uint(module, left), spirv_load_uint(module, right)));
    store_at(&l->pool, spirv_load_uint(module, tail), rest);
    return load_at(&l->pool, s->head);
}

static spirv_id bin_at(spirv_module *module, spirv_id bins, spirv_id index) {
    return spirv_element(module, SpvStorageClassFunction, module->uint_type, bins, index);
}

/* Merges `run` with the bins whose bits are set in `which`, from the least, and returns the result. */
static spirv_id merge_bins(const sorter *s, spirv_id bins, spirv_id which, spirv_id run) {
    spirv_module *module = s->lists.module;
    const spirv_id merged = local(module, run);
    spirv_id index;
    spirv_construct loop = for_each_bit(module, which, &index);
    const spirv_id bin = spirv_load_uint(module, bin_at(module, bins, index));
    spirv_store(module, merged, merge(s, bin, spirv_load_uint(module, merged)));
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
    const spirv_id sample_bit = bit_at(module, sample);
    const spirv_id cursor = local(module, load_at(&l->pool, pixel)), count = local(module, zero);

    spirv_construct loop = spirv_loop(module, SpvLoopControlMaskNone);
    const spirv_id node = spirv_load_uint(module, cursor);
    spirv_break_if(module, &loop, is_zero(module, node));
    spirv_store(module, cursor, load_at(&l->pool, spirv_plus(module, node, NODE_NEXT)));
    const spirv_id draw = load_at(&l->pool, spirv_plus(module, node, NODE_DRAW));
    spirv_construct covered =
        spirv_if(module, is_set(module, spirv_uint_op(module, SpvOpBitwiseAnd, draw, sample_bit)));
    const spirv_id before = spirv_load_uint(module, count), after = spirv_plus(module, before, 1);
    const spirv_id carries =
        spirv_uint_op(module, SpvOpBitwiseAnd, before, spirv_op(module, SpvOpNot, module->uint_type, WORDS(after)));
    store_at(&l->pool, add(module, node, s->link_at), zero);
    const spirv_id run = merge_bins(s, bins, carries, node);
    spirv_store(module, bin_at(module, bins, spirv_glsl(module, GLSLstd450FindILsb, module->uint_type, WORDS(after))),
                run);
    spirv_store(module, count, after);
    spirv_end(module, &covered);
    spirv_end(module, &loop);

    store_at(&l->pool, s->head, merge_bins(s, bins, spirv_load_uint(module, count), zero));
}

spirv_binary spirv_emit_list_sort(const spirv_target *target, arena *memory) {
    spirv_module *module = spirv_module_create(target, memory);
    spirv_mode(module, WORDS(SpvExecutionModeLocalSize, SORT_GROUP_SIZE, 1, 1));
    spirv_begin_function(module, module->entry);

    sorter s = {open_lists(module)};
    const spirv_id row =
        times(module, grid_place(module, SpvBuiltInGlobalInvocationId, 1), SORT_GROUP_SIZE * SORT_GROUPS_PER_ROW);
    const spirv_id index = add(module, row, grid_place(module, SpvBuiltInGlobalInvocationId, 0));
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
