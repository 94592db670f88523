/* The compute rasterizer's second kernel, which draws a tile's triangles in order, and the kernel that resolves. */
#include "backend/backend.h"
#include "vulkan/spirv/callee.h"

enum { MAX_SAMPLES = 8, EDGE_COUNT = 3, PLANE_COUNT = 4 };

typedef struct tiler {
    raster_kernel kernel;
    spirv_module *module;
    const linked_program *program;
    const raster_variant *variant;
    spirv_callee *pixel, *merge;
    spirv_id lane, corner[2], place[2]; /* the tile's first pixel, and this lane's */
    spirv_id middle[2], center[2];      /* doubles: of the tile, and of the pixel */
    spirv_id number;                    /* of the tile */
    spirv_id in_target, in_bounds;
    /* Variables. */
    spirv_id colors[MAX_SAMPLES][4], depths[MAX_SAMPLES], changed;
} tiler;

/* One triangle at this lane's pixel. */
typedef struct fragment {
    spirv_id *words;
    spirv_id at_center[PLANE_COUNT]; /* doubles: the edges, and then depth */
    spirv_id covers[MAX_SAMPLES], depths[MAX_SAMPLES];
} fragment;

static spirv_id ballot(spirv_module *m, spirv_id condition) {
    spirv_capability(m, SpvCapabilityGroupNonUniformBallot);
    const spirv_id type = spirv_vector_type(m, m->uint_type, 4);
    return part(m, m->uint_type,
                spirv_op(m, SpvOpGroupNonUniformBallot, type, WORDS(spirv_uint(m, SpvScopeSubgroup), condition)), 0);
}

static spirv_id fused(spirv_module *m, spirv_id type, spirv_id a, spirv_id b, spirv_id c) {
    return spirv_glsl(m, GLSLstd450Fma, type, WORDS(a, b, c));
}

/* ---- Coverage and depth ---- */

static void load_words(const tiler *t, spirv_id slot, uint32_t first_vector, uint32_t end_vector, spirv_id *words) {
    spirv_module *m = t->module;
    const addressed triangles = PASS_MEMORY(&t->kernel, triangles, 4);
    const spirv_id first = times(m, slot, triangle_vectors(t->program));
    for (uint32_t i = first_vector; i < end_vector; i++) {
        const spirv_id vector = load_at(&triangles, spirv_plus(m, first, i));
        for (uint32_t j = 0; j < 4; j++)
            words[4 * i + j] = part(m, m->uint_type, vector, j);
    }
}

static spirv_id quantized(const tiler *t, spirv_id depth) {
    spirv_module *m = t->module;
    if (!t->variant->depth_steps)
        return depth;
    const spirv_id steps = spirv_float_op(m, SpvOpFMul, depth, spirv_float(m, (float)t->variant->depth_steps));
    return spirv_glsl(m, GLSLstd450RoundEven, m->float_type, WORDS(steps));
}

static spirv_id viewport_depth(const tiler *t, spirv_id z) {
    spirv_module *m = t->module;
    const spirv_id near = PASS_FLOAT(&t->kernel, min_depth, 0), far = PASS_FLOAT(&t->kernel, max_depth, 0);
    if (!t->variant->clips_depth)
        z = spirv_glsl(m, GLSLstd450NClamp, m->float_type, WORDS(z, spirv_float(m, 0), spirv_float(m, 1)));
    return fused(m, m->float_type, z, spirv_float_op(m, SpvOpFSub, far, near), near);
}

static spirv_id passes_depth(const tiler *t, spirv_id depth, uint32_t sample) {
    static const SpvOp COMPARISONS[SCRIM_COMPARISON_ALWAYS + 1] = {
        [SCRIM_COMPARISON_LESS] = SpvOpFOrdLessThan,
        [SCRIM_COMPARISON_EQUAL] = SpvOpFOrdEqual,
        [SCRIM_COMPARISON_LESS_EQUAL] = SpvOpFOrdLessThanEqual,
        [SCRIM_COMPARISON_GREATER] = SpvOpFOrdGreaterThan,
        [SCRIM_COMPARISON_NOT_EQUAL] = SpvOpFUnordNotEqual,
        [SCRIM_COMPARISON_GREATER_EQUAL] = SpvOpFOrdGreaterThanEqual,
    };
    spirv_module *m = t->module;
    if (!COMPARISONS[t->variant->depth_func])
        return spirv_bool(m, t->variant->depth_func != SCRIM_COMPARISON_NEVER);
    return spirv_test(m, COMPARISONS[t->variant->depth_func], depth,
                      as_float(m, spirv_load_uint(m, t->depths[sample])));
}

/* `values` are the planes at the sample. */
static void test_sample(const tiler *t, fragment *f, uint32_t sample, const spirv_id values[PLANE_COUNT]) {
    spirv_module *m = t->module;
    const spirv_id z = unary(m, SpvOpFConvert, m->float_type, values[EDGE_COUNT]);
    spirv_id covers = t->variant->sample_mask >> sample & 1 ? t->in_bounds : spirv_bool(m, false);
    for (uint32_t i = 0; i < EDGE_COUNT; i++)
        covers = both(m, covers, spirv_test(m, SpvOpFOrdGreaterThan, values[i], spirv_double(&t->kernel, 0)));
    if (t->variant->clips_depth) {
        covers = both(m, covers, spirv_test(m, SpvOpFOrdGreaterThanEqual, z, spirv_float(m, 0)));
        covers = both(m, covers, spirv_test(m, SpvOpFOrdLessThanEqual, z, spirv_float(m, 1)));
    }
    f->depths[sample] = quantized(t, viewport_depth(t, z));
    f->covers[sample] = both(m, covers, passes_depth(t, f->depths[sample], sample));
}

static void unpack_plane(const tiler *t, const spirv_id *words, spirv_id plane[3]) {
    spirv_module *m = t->module;
    for (uint32_t i = 0; i < 3; i++) {
        const spirv_id halves = spirv_vector(m, m->uint_type, (spirv_words){words + 2 * i, 2});
        plane[i] = spirv_glsl(m, GLSLstd450PackDouble2x32, t->kernel.double_type, WORDS(halves));
    }
}

/* Returns whether any of the pixel's samples is covered and passes. */
static spirv_id rasterize(const tiler *t, fragment *f) {
    spirv_module *m = t->module;
    const spirv_id wide = t->kernel.double_type;
    spirv_id planes[PLANE_COUNT][3], any = spirv_bool(m, false);
    for (uint32_t i = 0; i < PLANE_COUNT; i++) {
        unpack_plane(t, f->words + 6 * i, planes[i]);
        f->at_center[i] = spirv_plane_at(&t->kernel, planes[i], t->center);
    }
    for (uint32_t sample = 0; sample < t->variant->samples; sample++) {
        const int8_t *offset = SAMPLE_POSITIONS[t->variant->samples + sample];
        spirv_id values[PLANE_COUNT];
        for (uint32_t i = 0; i < PLANE_COUNT; i++) {
            values[i] = f->at_center[i];
            for (uint32_t axis = 0; axis < 2 && offset[axis]; axis++)
                values[i] = fused(m, wide, planes[i][axis], spirv_double(&t->kernel, offset[axis] / 16.0), values[i]);
        }
        test_sample(t, f, sample, values);
        any = either(m, any, f->covers[sample]);
    }
    return any;
}

/* ---- Shading and merging ---- */

static void give_inputs(const tiler *t, const fragment *f) {
    spirv_module *m = t->module;
    const spirv_id real = m->float_type, *system = t->pixel->system_values;
    spirv_id weights[3];
    for (uint32_t i = 0; i < 3; i++)
        weights[i] = spirv_float_op(m, SpvOpFMul, unary(m, SpvOpFConvert, real, f->at_center[i]),
                                    as_float(m, f->words[TRIANGLE_WEIGHTS + i]));
    const spirv_id over_w =
        spirv_float_op(m, SpvOpFAdd, weights[0], spirv_float_op(m, SpvOpFAdd, weights[1], weights[2]));
    const spirv_id w = spirv_float_op(m, SpvOpFDiv, spirv_float(m, 1), over_w);
    for (uint32_t i = 1; i < 3; i++)
        weights[i] = spirv_float_op(m, SpvOpFMul, weights[i], w);

    for (uint32_t varying = 0; varying < t->program->varying_count; varying++) {
        const spirv_id *values = f->words + TRIANGLE_VARYINGS + 3 * varying, first = as_float(m, values[0]);
        const bool flat = t->program->varyings[varying].interpolation == SCRIM_INTERPOLATE_FLAT;
        spirv_id value = first;
        for (uint32_t i = 1; i < 3 && !flat; i++)
            value = fused(m, real, weights[i], spirv_float_op(m, SpvOpFSub, as_float(m, values[i]), first), value);
        spirv_give(m, t->pixel->inputs[0][varying], flat ? values[0] : as_word(m, value));
    }
    for (uint32_t axis = 0; axis < 2; axis++)
        spirv_give(m, system[IR_SV_POSITION_X + axis], as_word(m, unary(m, SpvOpFConvert, real, t->center[axis])));
    spirv_give(m, system[IR_SV_POSITION_Z],
               as_word(m, viewport_depth(t, unary(m, SpvOpFConvert, real, f->at_center[EDGE_COUNT]))));
    spirv_give(m, system[IR_SV_POSITION_W], as_word(m, w));
    spirv_give(m, system[IR_SV_IS_FRONT_FACE], times(m, masked(m, f->words[TRIANGLE_FLAGS], 1), UINT32_MAX));
    spirv_give(m, system[IR_SV_PRIMITIVE_ID], f->words[TRIANGLE_ID]);
    spirv_give(m, t->pixel->function.constants_place, f->words[TRIANGLE_CONSTANTS]);
    spirv_give(m, t->pixel->function.image_choice, divided(m, f->words[TRIANGLE_FLAGS], 2));
}

static void update(spirv_module *m, spirv_id variable, spirv_id condition, spirv_id word) {
    spirv_store(m, variable, spirv_choose(m, condition, word, spirv_load_uint(m, variable)));
}

static void merge_samples(const tiler *t, const fragment *f) {
    spirv_module *m = t->module;
    const spirv_id *inputs = t->merge->inputs[0];
    spirv_id kept = spirv_uint(m, UINT32_MAX);
    if (t->variant->alpha_to_coverage)
        kept = alpha_coverage(m, spirv_output(&t->pixel->function, PIXEL_COLOR + 3, m->float_type), t->variant->samples,
                              t->place[0], t->place[1]);
    if (t->pixel->discarded)
        kept = spirv_choose(m, is_zero(m, spirv_load_uint(m, t->pixel->discarded)), kept, spirv_uint(m, 0));
    for (uint32_t i = 0; i < 4; i++) {
        spirv_give(m, inputs[4 * MERGE_SOURCE + i], spirv_output(&t->pixel->function, PIXEL_COLOR + i, m->uint_type));
        spirv_give(m, inputs[4 * MERGE_SECOND_SOURCE + i],
                   spirv_output(&t->pixel->function, PIXEL_COLOR + 4 + i, m->uint_type));
        spirv_give(m, inputs[4 * MERGE_FACTOR + i], PASS_WORD(&t->kernel, blend_factor, i));
    }
    for (uint32_t sample = 0; sample < t->variant->samples; sample++) {
        const spirv_id writes = both(m, f->covers[sample], is_set(m, masked(m, kept, 1u << sample)));
        for (uint32_t i = 0; i < 4; i++)
            spirv_give(m, inputs[4 * MERGE_DESTINATION + i], spirv_load_uint(m, t->colors[sample][i]));
        spirv_call(t->merge);
        for (uint32_t i = 0; i < 4; i++)
            update(m, t->colors[sample][i], writes, spirv_output(&t->merge->function, i, m->uint_type));
        if (t->variant->writes_depth)
            update(m, t->depths[sample], writes, as_word(m, f->depths[sample]));
    }
    spirv_store(m, t->changed, spirv_uint(m, 1));
}

/* The rest of a quad runs too, as helpers. */
static void draw_triangle(const tiler *t, spirv_id slot) {
    spirv_module *m = t->module;
    const uint32_t vectors = triangle_vectors(t->program);
    fragment f = {ARENA_ARRAY(m->memory, spirv_id, 4 * vectors)};
    load_words(t, slot, 0, TRIANGLE_WEIGHTS / 4, f.words);
    const spirv_id lanes = ballot(m, rasterize(t, &f));
    spirv_construct quad =
        spirv_if(m, is_set(m, masked(m, spirv_uint_op(m, SpvOpShiftRightLogical, lanes, masked(m, t->lane, ~3u)), 15)));
    load_words(t, slot, TRIANGLE_WEIGHTS / 4, vectors, f.words);
    give_inputs(t, &f);
    spirv_call(t->pixel);
    merge_samples(t, &f);
    spirv_end(m, &quad);
}

/* ---- Finding the tile's triangles: the lanes look at a run of words or boxes together ---- */

/* Whether some of the tile is inside each edge. This also brings a group's triangles into the cache all at once. */
static spirv_id edges_reach_tile(const tiler *t, spirv_id slot) {
    spirv_module *m = t->module;
    const raster_kernel *k = &t->kernel;
    spirv_id words[TRIANGLE_WEIGHTS], reaches = spirv_bool(m, true);
    load_words(t, slot, 0, divide_up(TRIANGLE_DEPTH, 4), words);
    for (uint32_t i = 0; i < EDGE_COUNT; i++) {
        spirv_id edge[3];
        unpack_plane(t, words + 6 * i, edge);
        spirv_id most = spirv_plane_at(k, edge, t->middle);
        for (uint32_t axis = 0; axis < 2; axis++) {
            const spirv_id slope = spirv_glsl(m, GLSLstd450FAbs, k->double_type, WORDS(edge[axis]));
            most = fused(m, k->double_type, slope, spirv_double(k, tile_extent(k->source->target, axis) / 2.0), most);
        }
        reaches = both(m, reaches, spirv_test(m, SpvOpFOrdGreaterThan, most, spirv_double(k, 0)));
    }
    return reaches;
}

static void draw_group(const tiler *t, spirv_id group) {
    spirv_module *m = t->module;
    const spirv_target *target = t->kernel.source->target;
    const addressed boxes = PASS_MEMORY(&t->kernel, boxes, 2);
    const spirv_id first = times(m, group, target->subgroup_size), box = load_at(&boxes, add(m, first, t->lane));
    spirv_id touches = spirv_bool(m, true), nth;
    for (uint32_t axis = 0; axis < 2; axis++) {
        const spirv_id least = masked(m, divided(m, part(m, m->uint_type, box, 0), axis ? 1 << 16 : 1), UINT16_MAX);
        const spirv_id most = masked(m, divided(m, part(m, m->uint_type, box, 1), axis ? 1 << 16 : 1), UINT16_MAX);
        const spirv_id end = spirv_plus(m, t->corner[axis], tile_extent(target, axis));
        touches = both(m, touches, both(m, is_below(m, least, end), negated(m, is_below(m, most, t->corner[axis]))));
    }
    const spirv_id reaches = local(m, spirv_uint(m, 0));
    spirv_construct near = spirv_if(m, touches);
    update(m, reaches, edges_reach_tile(t, add(m, first, t->lane)), spirv_uint(m, 1));
    spirv_end(m, &near);
    spirv_construct triangles = for_each_bit(m, ballot(m, is_set(m, spirv_load_uint(m, reaches))), &nth);
    draw_triangle(t, add(m, first, nth));
    spirv_end(m, &triangles);
}

static void walk_bin(const tiler *t) {
    spirv_module *m = t->module;
    const addressed bins = PASS_MEMORY(&t->kernel, bins, 1);
    const spirv_id count = PASS_WORD(&t->kernel, bin_words, 0);
    const spirv_id bin = multiply_add(m, divided(m, t->corner[1], BIN_SIZE), PASS_WORD(&t->kernel, bins_per_row, 0),
                                      divided(m, t->corner[0], BIN_SIZE));
    const spirv_id own_first = multiply_add(m, bin, count, t->lane);
    spirv_id first, holder, bit;
    spirv_construct runs = for_range(m, spirv_uint(m, 0), count, t->kernel.source->target->subgroup_size, &first);
    const spirv_id own = load_at(&bins, add(m, own_first, first));
    spirv_construct words = for_each_bit(m, ballot(m, is_set(m, own)), &holder);
    spirv_construct groups = for_each_bit(m, spirv_shuffle(m, m->uint_type, own, holder), &bit);
    draw_group(t, add(m, times(m, add(m, first, holder), 32), bit));
    spirv_end(m, &groups);
    spirv_end(m, &words);
    spirv_end(m, &runs);
}

/* ---- The target ---- */

static spirv_id load_target(spirv_module *m, uint32_t set, enum target_binding binding, uint32_t samples) {
    const bool written = binding == BINDING_DESTINATION;
    const spirv_id type = spirv_type(
        m, SpvOpTypeImage, WORDS(m->float_type, SpvDim2D, 0, 0, samples > 1, 1 + written, SpvImageFormatUnknown));
    const spirv_id variable = spirv_bound_variable(m, SpvStorageClassUniformConstant, type, set, binding);
    if (written) {
        spirv_decorate(m, variable, WORDS(SpvDecorationNonReadable));
        spirv_capability(m, SpvCapabilityStorageImageWriteWithoutFormat);
        spirv_capability(m, SpvCapabilityStorageImageMultisample);
    }
    return spirv_load(m, type, variable);
}

static spirv_id read_texel(spirv_module *m, spirv_id image, spirv_id place, uint32_t samples, uint32_t sample) {
    return spirv_op(
        m, SpvOpImageFetch, spirv_vector_type(m, m->float_type, 4),
        WORDS(image, place, samples > 1 ? SpvImageOperandsSampleMask : SpvImageOperandsLodMask, spirv_uint(m, sample)));
}

/* Depth is the rasterizer's own, so it lies in the order of the lanes. */
static spirv_id depth_index(const tiler *t, uint32_t sample) {
    spirv_module *m = t->module;
    return add(m,
               times(m, spirv_plus(m, times(m, t->number, t->variant->samples), sample),
                     t->kernel.source->target->subgroup_size),
               t->lane);
}

static void load_tile(tiler *t) {
    spirv_module *m = t->module;
    const raster_kernel *k = &t->kernel;
    const uint32_t samples = t->variant->samples;
    t->changed = local(m, PASS_WORD(k, clears_color, 0));
    for (uint32_t sample = 0; sample < samples; sample++) {
        for (uint32_t i = 0; i < 4; i++)
            t->colors[sample][i] = local(m, PASS_WORD(k, clear_color, i));
        t->depths[sample] = local(m, as_word(m, quantized(t, PASS_FLOAT(k, clear_depth, 0))));
    }
    spirv_construct keeps_color = spirv_if(m, both(m, t->in_target, is_zero(m, PASS_WORD(k, clears_color, 0))));
    const spirv_id image = load_target(m, TARGET_SET, BINDING_SOURCE, samples),
                   place = spirv_vector(m, m->uint_type, (spirv_words){t->place, 2});
    for (uint32_t sample = 0; sample < samples; sample++) {
        const spirv_id texel = read_texel(m, image, place, samples, sample);
        for (uint32_t i = 0; i < 4; i++)
            spirv_store(m, t->colors[sample][i], as_word(m, part(m, m->float_type, texel, i)));
    }
    spirv_end(m, &keeps_color);
    if (!t->variant->depth_func)
        return;
    spirv_construct keeps_depth = spirv_if(m, is_zero(m, PASS_WORD(k, clears_depth, 0)));
    const addressed depths = PASS_MEMORY(k, depths, 1);
    for (uint32_t sample = 0; sample < samples; sample++)
        spirv_store(m, t->depths[sample], load_at(&depths, depth_index(t, sample)));
    spirv_end(m, &keeps_depth);
}

static void store_tile(const tiler *t) {
    spirv_module *m = t->module;
    const uint32_t samples = t->variant->samples;
    const spirv_id changed = is_set(m, spirv_load_uint(m, t->changed));
    spirv_construct color = spirv_if(m, both(m, t->in_target, changed));
    const spirv_id image = load_target(m, TARGET_SET, BINDING_DESTINATION, samples),
                   place = spirv_vector(m, m->uint_type, (spirv_words){t->place, 2});
    for (uint32_t sample = 0; sample < samples; sample++) {
        spirv_id channels[4];
        for (uint32_t i = 0; i < 4; i++)
            channels[i] = as_float(m, spirv_load_uint(m, t->colors[sample][i]));
        const spirv_id operands[] = {image, place, spirv_vector(m, m->float_type, (spirv_words){channels, 4}),
                                     SpvImageOperandsSampleMask, spirv_uint(m, sample)};
        spirv_do(m, SpvOpImageWrite, (spirv_words){operands, samples > 1 ? 5 : 3});
    }
    spirv_end(m, &color);
    if (!t->variant->writes_depth)
        return;
    spirv_construct depth = spirv_if(m, either(m, changed, is_set(m, PASS_WORD(&t->kernel, clears_depth, 0))));
    const addressed depths = PASS_MEMORY(&t->kernel, depths, 1);
    for (uint32_t sample = 0; sample < samples; sample++)
        store_at(&depths, depth_index(t, sample), spirv_load_uint(m, t->depths[sample]));
    spirv_end(m, &depth);
}

static spirv_id offset_place(const raster_kernel *k, spirv_id place, double offset) {
    const spirv_id whole = unary(k->module, SpvOpConvertUToF, k->double_type, place);
    return spirv_op(k->module, SpvOpFAdd, k->double_type, WORDS(whole, spirv_double(k, offset)));
}

static void place_lane(tiler *t) {
    spirv_module *m = t->module;
    const raster_kernel *k = &t->kernel;
    const uint32_t size[] = {tile_extent(k->source->target, 0), tile_extent(k->source->target, 1)};
    const spirv_id subgroup =
        spirv_load_uint(m, spirv_builtin(m, SpvStorageClassInput, SpvBuiltInSubgroupId, m->uint_type));
    const spirv_id tile[] = {
        add(m, times(m, grid_place(m, SpvBuiltInWorkgroupId, 0), GROUP_TILES_X),
            masked(m, subgroup, GROUP_TILES_X - 1)),
        add(m, times(m, grid_place(m, SpvBuiltInWorkgroupId, 1), GROUP_TILES_Y), divided(m, subgroup, GROUP_TILES_X))};
    t->number = multiply_add(m, tile[1], times(m, grid_place(m, SpvBuiltInNumWorkgroups, 0), GROUP_TILES_X), tile[0]);
    t->lane = spirv_lane(m);
    t->in_target = t->in_bounds = spirv_bool(m, true);
    const spirv_id quad = divided(m, t->lane, 4),
                   quad_place[] = {masked(m, quad, size[0] / 2 - 1), divided(m, quad, size[0] / 2)};
    for (uint32_t axis = 0; axis < 2; axis++) {
        t->corner[axis] = times(m, tile[axis], size[axis]);
        t->middle[axis] = offset_place(k, t->corner[axis], size[axis] / 2.0);
        const spirv_id within = add(m, times(m, quad_place[axis], 2), masked(m, divided(m, t->lane, axis + 1), 1));
        const spirv_id place = t->place[axis] = add(m, t->corner[axis], within);
        t->center[axis] = offset_place(k, place, 0.5);
        t->in_target = both(m, t->in_target, is_below(m, place, PASS_WORD(k, size, axis)));
        const spirv_id outside =
            either(m, is_below(m, place, PASS_WORD(k, least, axis)), is_below(m, PASS_WORD(k, most, axis), place));
        t->in_bounds = both(m, t->in_bounds, negated(m, outside));
    }
}

spirv_binary spirv_emit_tile_kernel(const raster_source *source, arena *memory, scrim_error *error) {
    tiler t = {spirv_begin_kernel(source, source->target->subgroup_size * GROUP_TILES_X * GROUP_TILES_Y, memory),
               .program = source->program, .variant = source->variant};
    const program_stage merge = {.code = *source->merge};
    t.module = t.kernel.module;
    t.pixel = spirv_new_callee(&t.kernel, &t.program->stages[SCRIM_STAGE_PIXEL], SCRIM_STAGE_PIXEL);
    t.merge = spirv_new_callee(&t.kernel, &merge, SCRIM_STAGE_PIXEL);
    spirv_translate_callee(&t.kernel, t.pixel);
    spirv_translate_callee(&t.kernel, t.merge);

    spirv_begin_function(t.module, t.module->entry);
    place_lane(&t);
    load_tile(&t);
    walk_bin(&t);
    store_tile(&t);
    spirv_end_function(t.module);
    return spirv_finish_kernel(&t.kernel, error);
}

/* Robust access drops what lies past the images' edges. */
spirv_binary spirv_emit_resolve_kernel(uint32_t samples, const spirv_target *target, arena *memory) {
    spirv_module *m = spirv_module_create(target, memory);
    const spirv_id color = spirv_vector_type(m, m->float_type, 4);
    spirv_mode(m, WORDS(SpvExecutionModeLocalSize, RESOLVE_GROUP_WIDTH, RESOLVE_GROUP_WIDTH, 1));
    spirv_begin_function(m, m->entry);
    const spirv_id x = grid_place(m, SpvBuiltInGlobalInvocationId, 0),
                   y = grid_place(m, SpvBuiltInGlobalInvocationId, 1);
    const spirv_id place = spirv_vector(m, m->uint_type, WORDS(x, y)),
                   source = load_target(m, 0, BINDING_SOURCE, samples);
    spirv_id sum = read_texel(m, source, place, samples, 0);
    for (uint32_t sample = 1; sample < samples; sample++)
        sum = spirv_op(m, SpvOpFAdd, color, WORDS(sum, read_texel(m, source, place, samples, sample)));
    const spirv_id mean = spirv_op(m, SpvOpVectorTimesScalar, color, WORDS(sum, spirv_float(m, 1.0f / (float)samples)));
    spirv_do(m, SpvOpImageWrite, WORDS(load_target(m, 0, BINDING_DESTINATION, 1), place, mean));
    spirv_end_function(m);
    return spirv_module_finish(m, SpvExecutionModelGLCompute);
}
