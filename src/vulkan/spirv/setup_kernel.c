/* The compute rasterizer's first kernel: from the draws' vertices to triangles in their slots and bits in the bins. */
#include "base/format.h"
#include "vulkan/spirv/callee.h"

enum { POSITION_WORDS = 4, GUARD_BAND = 1 << 15, SUBPIXELS = 256 };

/* Words: the position, and then the varyings. */
typedef struct shaded_vertex {
    spirv_id words[POSITION_WORDS + MAX_VARYINGS];
} shaded_vertex;

typedef struct setup {
    raster_kernel kernel;
    spirv_module *module;
    const linked_program *program;
    spirv_callee *vertex, *geometry;
    /* Private variables. `draw` is the place of the invocation's raster_draw. */
    spirv_id draw, next_slot, primitive_id;
    spirv_id emitted, strip_length;
    shaded_vertex strip[2];
} setup;

static spirv_id draw_word(const setup *s, uint32_t word) {
    return spirv_ring_word(s->module, spirv_plus(s->module, spirv_load_uint(s->module, s->draw), word));
}
#define DRAW(s, field) draw_word(s, WORD_OF(raster_draw, field))

/* ---- Triangles ---- */

/* Doubles. The place is in pixels and homogeneous: the clip-space position times `scale`, mapped to the viewport. */
typedef struct projected {
    spirv_id place[3], z, scale;
    spirv_id snapped; /* and so place[2] is 1 */
    spirv_id outside; /* a bit for each plane of the frustum */
} projected;

/* Neighbours share an edge exactly only if no product is fused into a sum. */
static spirv_id exactly(const setup *s, SpvOp op, spirv_id a, spirv_id b) {
    const spirv_id result = spirv_op(s->module, op, s->kernel.double_type, WORDS(a, b));
    spirv_decorate(s->module, result, WORDS(SpvDecorationNoContraction));
    return result;
}

static spirv_id product(const setup *s, spirv_id a, spirv_id b) { return exactly(s, SpvOpFMul, a, b); }

static spirv_id pick(const setup *s, spirv_id condition, spirv_id if_true, spirv_id if_false) {
    return spirv_op(s->module, SpvOpSelect, s->kernel.double_type, WORDS(condition, if_true, if_false));
}

static spirv_id widened(const setup *s, spirv_id word) {
    return unary(s->module, SpvOpFConvert, s->kernel.double_type, as_float(s->module, word));
}

static spirv_id glsl(const setup *s, enum GLSLstd450 op, spirv_words operands) {
    return spirv_glsl(s->module, op, s->kernel.double_type, operands);
}

static spirv_id dot(const setup *s, const spirv_id a[3], const spirv_id b[3]) {
    return glsl(s, GLSLstd450Fma, WORDS(a[0], b[0], glsl(s, GLSLstd450Fma, WORDS(a[1], b[1], product(s, a[2], b[2])))));
}

static spirv_id find_outside(const setup *s, const shaded_vertex *vertex) {
    spirv_module *m = s->module;
    const spirv_id w = as_float(m, vertex->words[3]), minus_w = unary(m, SpvOpFNegate, m->float_type, w);
    const spirv_id zero = spirv_uint(m, 0);
    spirv_id bits = spirv_choose(m, spirv_test(m, SpvOpFOrdGreaterThan, w, spirv_float(m, 0)), zero, spirv_uint(m, 1));
    for (uint32_t axis = 0; axis < (s->kernel.source->variant->clips_depth ? 3 : 2); axis++) {
        const spirv_id x = as_float(m, vertex->words[axis]), least = axis < 2 ? minus_w : spirv_float(m, 0);
        bits = add(m, bits,
                   spirv_choose(m, spirv_test(m, SpvOpFOrdLessThan, x, least), spirv_uint(m, 2u << 2 * axis), zero));
        bits = add(m, bits,
                   spirv_choose(m, spirv_test(m, SpvOpFOrdGreaterThan, x, w), spirv_uint(m, 4u << 2 * axis), zero));
    }
    return bits;
}

static projected project(const setup *s, const shaded_vertex *vertex) {
    spirv_module *m = s->module;
    const raster_kernel *k = &s->kernel;
    const spirv_id w = widened(s, vertex->words[3]), one = spirv_double(k, 1);
    const spirv_id over_w = exactly(s, SpvOpFDiv, one, w);
    projected p = {.snapped = spirv_test(m, SpvOpFOrdGreaterThan, w, spirv_double(k, 0)),
                   .outside = find_outside(s, vertex)};
    spirv_id whole[2], on_grid[2];
    for (uint32_t axis = 0; axis < 2; axis++) {
        const spirv_id offset = product(s, w, widened(s, PASS_WORD(k, offset, axis)));
        whole[axis] = glsl(s, GLSLstd450Fma,
                           WORDS(widened(s, vertex->words[axis]), widened(s, PASS_WORD(k, scale, axis)), offset));
        const spirv_id place = product(s, whole[axis], over_w);
        const spirv_id steps = glsl(s, GLSLstd450RoundEven, WORDS(product(s, place, spirv_double(k, SUBPIXELS))));
        const spirv_id distance = glsl(s, GLSLstd450FAbs, WORDS(place));
        on_grid[axis] = product(s, steps, spirv_double(k, 1.0 / SUBPIXELS));
        p.snapped = both(m, p.snapped, spirv_test(m, SpvOpFOrdLessThan, distance, spirv_double(k, GUARD_BAND)));
    }
    /* Any other vertex is brought to the same order of size. */
    spirv_id size = glsl(s, GLSLstd450FAbs, WORDS(w));
    for (uint32_t axis = 0; axis < 2; axis++)
        size = exactly(s, SpvOpFAdd, size, glsl(s, GLSLstd450FAbs, WORDS(whole[axis])));
    p.scale = pick(s, p.snapped, over_w, exactly(s, SpvOpFDiv, spirv_double(k, GUARD_BAND), size));
    for (uint32_t axis = 0; axis < 2; axis++)
        p.place[axis] = pick(s, p.snapped, on_grid[axis], product(s, whole[axis], p.scale));
    p.place[2] = pick(s, p.snapped, one, product(s, w, p.scale));
    p.z = product(s, widened(s, vertex->words[2]), p.scale);
    return p;
}

/* The pixels with a sample in the bounding box. Returns whether there are any. */
static spirv_id find_box(const setup *s, const projected corners[3], spirv_id least[2], spirv_id most[2]) {
    spirv_module *m = s->module;
    const spirv_id real = m->float_type,
                   snapped = both(m, corners[0].snapped, both(m, corners[1].snapped, corners[2].snapped));
    const float reach = s->kernel.source->variant->samples > 1 ? 7.0f / 16 : 0;
    spirv_id any = spirv_bool(m, true);
    for (uint32_t axis = 0; axis < 2; axis++) {
        spirv_id ends[2];
        for (uint32_t high = 0; high < 2; high++) {
            const spirv_id bound = high ? PASS_WORD(&s->kernel, most, axis) : PASS_WORD(&s->kernel, least, axis);
            spirv_id end = unary(m, SpvOpFConvert, real, corners[0].place[axis]);
            for (uint32_t i = 1; i < 3; i++)
                end = spirv_glsl(m, high ? GLSLstd450FMax : GLSLstd450FMin, real,
                                 WORDS(end, unary(m, SpvOpFConvert, real, corners[i].place[axis])));
            end = spirv_float_op(m, SpvOpFAdd, end, spirv_float(m, (high ? reach : -reach) - 0.5f));
            end = unary(m, SpvOpConvertFToS, m->uint_type,
                        spirv_glsl(m, high ? GLSLstd450Floor : GLSLstd450Ceil, real, WORDS(end)));
            end = spirv_glsl(m, high ? GLSLstd450SMin : GLSLstd450SMax, m->uint_type, WORDS(end, bound));
            ends[high] = spirv_choose(m, snapped, end, bound);
        }
        least[axis] = ends[0];
        most[axis] = ends[1];
        any = both(m, any, spirv_test(m, SpvOpSLessThanEqual, ends[0], ends[1]));
    }
    return any;
}

static void put_plane(const setup *s, spirv_id *words, const spirv_id plane[3]) {
    spirv_module *m = s->module;
    for (uint32_t i = 0; i < 3; i++) {
        const spirv_id halves =
            spirv_glsl(m, GLSLstd450UnpackDouble2x32, spirv_vector_type(m, m->uint_type, 2), WORDS(plane[i]));
        words[2 * i] = part(m, m->uint_type, halves, 0);
        words[2 * i + 1] = part(m, m->uint_type, halves, 1);
    }
}

/* Turns the edge to be positive inside, and moves it by less than any exact value, outward if it is a top or left one.
 */
static void put_edge(const setup *s, spirv_id *words, const spirv_id edge[3], spirv_id sign) {
    spirv_module *m = s->module;
    const spirv_id zero = spirv_double(&s->kernel, 0);
    const spirv_id a = product(s, edge[0], sign), b = product(s, edge[1], sign);
    const spirv_id leading = pick(s, spirv_test(m, SpvOpFOrdEqual, a, zero), b, a);
    const spirv_id nudge = pick(s, spirv_test(m, SpvOpFOrdGreaterThan, leading, zero),
                                spirv_double(&s->kernel, 0x1p-18), spirv_double(&s->kernel, -0x1p-18));
    put_plane(s, words, (spirv_id[]){a, b, exactly(s, SpvOpFAdd, product(s, edge[2], sign), nudge)});
}

static void mark_bins(const setup *s, spirv_id slot, const spirv_id least[2], const spirv_id most[2]) {
    spirv_module *m = s->module;
    const addressed bins = PASS_MEMORY(&s->kernel, bins, 1), boxes = PASS_MEMORY(&s->kernel, boxes, 2);
    store_at(&boxes, slot,
             spirv_vector(
                 m, m->uint_type,
                 WORDS(add(m, least[0], times(m, least[1], 1 << 16)), add(m, most[0], times(m, most[1], 1 << 16)))));
    const spirv_id group = divided(m, slot, s->kernel.source->target->subgroup_size);
    spirv_id x, y;
    spirv_construct rows =
        for_range(m, divided(m, least[1], BIN_SIZE), spirv_plus(m, divided(m, most[1], BIN_SIZE), 1), 1, &y);
    spirv_construct columns =
        for_range(m, divided(m, least[0], BIN_SIZE), spirv_plus(m, divided(m, most[0], BIN_SIZE), 1), 1, &x);
    const spirv_id bin = multiply_add(m, y, PASS_WORD(&s->kernel, bins_per_row, 0), x);
    const spirv_id word = multiply_add(m, bin, PASS_WORD(&s->kernel, bin_words, 0), divided(m, group, 32));
    atomic(m, SpvOpAtomicOr, pointer_at(&bins, word), bit_at(m, masked(m, group, 31)));
    spirv_end(m, &columns);
    spirv_end(m, &rows);
}

typedef struct triangle {
    const shaded_vertex *vertices[3];
    projected corners[3];
    spirv_id edges[3][3]; /* each lies opposite its vertex */
    spirv_id area, clockwise, front;
} triangle;

/* False for a triangle whose box holds at most 2x2 pixel centres, and which misses them all. */
static spirv_id may_cover(const setup *s, const triangle *t, const spirv_id least[2], const spirv_id most[2]) {
    spirv_module *m = s->module;
    const raster_kernel *k = &s->kernel;
    const spirv_id sign = pick(s, t->clockwise, spirv_double(k, 1), spirv_double(k, -1));
    spirv_id may = spirv_bool(m, k->source->variant->samples > 1), ends[2][2];
    for (uint32_t axis = 0; axis < 2; axis++) {
        may = either(m, may, is_below(m, spirv_plus(m, least[axis], 1), most[axis]));
        for (uint32_t high = 0; high < 2; high++)
            ends[axis][high] =
                exactly(s, SpvOpFAdd, unary(m, SpvOpConvertUToF, k->double_type, high ? most[axis] : least[axis]),
                        spirv_double(k, 0.5));
    }
    for (uint32_t corner = 0; corner < 4; corner++) {
        spirv_id inside = spirv_bool(m, true);
        for (uint32_t i = 0; i < 3; i++) {
            const spirv_id value =
                spirv_plane_at(k, t->edges[i], (spirv_id[]){ends[0][corner % 2], ends[1][corner / 2]});
            inside = both(m, inside,
                          spirv_test(m, SpvOpFOrdGreaterThan, product(s, value, sign), spirv_double(k, -0x1p-17)));
        }
        may = either(m, may, inside);
    }
    return may;
}

static void write_triangle(const setup *s, const triangle *t, spirv_id slot) {
    spirv_module *m = s->module;
    const raster_kernel *k = &s->kernel;
    const uint32_t vectors = triangle_vectors(s->program);
    spirv_id *words = ARENA_ARRAY(m->memory, spirv_id, 4 * vectors), depth[3];
    const spirv_id sign = pick(s, t->clockwise, spirv_double(k, 1), spirv_double(k, -1));
    const spirv_id over_area = exactly(s, SpvOpFDiv, spirv_double(k, 1), t->area);
    const spirv_id zs[] = {t->corners[0].z, t->corners[1].z, t->corners[2].z};
    for (uint32_t i = 0; i < 3; i++) {
        const spirv_id weight = product(s, t->corners[i].scale, product(s, over_area, sign));
        put_edge(s, words + TRIANGLE_EDGES + 6 * i, t->edges[i], sign);
        depth[i] = product(s, dot(s, (spirv_id[]){t->edges[0][i], t->edges[1][i], t->edges[2][i]}, zs), over_area);
        words[TRIANGLE_WEIGHTS + i] = as_word(m, unary(m, SpvOpFConvert, m->float_type, weight));
        for (uint32_t varying = 0; varying < s->program->varying_count; varying++)
            words[TRIANGLE_VARYINGS + 3 * varying + i] = t->vertices[i]->words[POSITION_WORDS + varying];
    }
    put_plane(s, words + TRIANGLE_DEPTH, depth);
    words[TRIANGLE_CONSTANTS] = DRAW(s, constants[SCRIM_STAGE_PIXEL]);
    words[TRIANGLE_FLAGS] =
        add(m, times(m, DRAW(s, images), 2), spirv_choose(m, t->front, spirv_uint(m, 1), spirv_uint(m, 0)));
    words[TRIANGLE_ID] = spirv_load_uint(m, s->primitive_id);
    for (uint32_t i = TRIANGLE_VARYINGS + 3 * s->program->varying_count; i < 4 * vectors; i++)
        words[i] = spirv_uint(m, 0);

    const addressed triangles = PASS_MEMORY(k, triangles, 4);
    const spirv_id first = times(m, slot, vectors);
    for (uint32_t i = 0; i < vectors; i++)
        store_at(&triangles, spirv_plus(m, first, i), spirv_vector(m, m->uint_type, (spirv_words){words + 4 * i, 4}));
}

/* `turned` is true for a strip's odd triangles, which face the other way. */
static void set_up_triangle(const setup *s, const shaded_vertex *a, const shaded_vertex *b, const shaded_vertex *c,
                            spirv_id turned) {
    spirv_module *m = s->module;
    const raster_variant *variant = s->kernel.source->variant;
    triangle t = {{a, b, c}};
    for (uint32_t i = 0; i < 3; i++)
        t.corners[i] = project(s, t.vertices[i]);
    for (uint32_t i = 0; i < 3; i++) {
        const spirv_id *from = t.corners[(i + 1) % 3].place, *to = t.corners[(i + 2) % 3].place;
        for (uint32_t j = 0; j < 3; j++)
            t.edges[i][j] = exactly(s, SpvOpFSub, product(s, from[(j + 1) % 3], to[(j + 2) % 3]),
                                    product(s, from[(j + 2) % 3], to[(j + 1) % 3]));
    }
    t.area = dot(s, t.corners[0].place, t.edges[0]);
    const spirv_id zero = spirv_double(&s->kernel, 0);
    t.clockwise = spirv_test(m, SpvOpFOrdGreaterThan, t.area, zero);
    t.front =
        spirv_test(m, variant->front_counter_clockwise ? SpvOpLogicalEqual : SpvOpLogicalNotEqual, t.clockwise, turned);

    spirv_id least[2], most[2];
    const spirv_id outside =
        spirv_uint_op(m, SpvOpBitwiseAnd, t.corners[0].outside,
                      spirv_uint_op(m, SpvOpBitwiseAnd, t.corners[1].outside, t.corners[2].outside));
    spirv_id visible = both(m, find_box(s, t.corners, least, most), is_zero(m, outside));
    visible = both(m, visible, spirv_test(m, SpvOpFOrdNotEqual, t.area, zero));
    if (variant->cull != SCRIM_CULL_NONE)
        visible = both(m, visible, variant->cull == SCRIM_CULL_BACK ? t.front : negated(m, t.front));

    const spirv_id slot = spirv_load_uint(m, s->next_slot);
    spirv_store(m, s->next_slot, spirv_plus(m, slot, 1));
    spirv_construct faces = spirv_if(m, visible);
    spirv_construct kept = spirv_if(m, may_cover(s, &t, least, most));
    write_triangle(s, &t, slot);
    mark_bins(s, slot, least, most);
    spirv_end(m, &kept);
    spirv_end(m, &faces);
}

static uint32_t vertex_words(const setup *s) { return POSITION_WORDS + s->program->varying_count; }

static void read_outputs(const setup *s, spirv_callee *from, shaded_vertex *vertex) {
    for (uint32_t i = 0; i < vertex_words(s); i++)
        vertex->words[i] = spirv_output(&from->function,
                                        i < POSITION_WORDS ? VERTEX_POSITION + i : VERTEX_VARYING + i - POSITION_WORDS,
                                        s->module->uint_type);
}

/* ---- The geometry shader's strips ---- */

static spirv_id new_private(spirv_module *m) { return spirv_variable(m, SpvStorageClassPrivate, m->uint_type, 0); }

static void write_strip_functions(setup *s) {
    spirv_module *m = s->module;
    s->emitted = new_private(m);
    s->strip_length = new_private(m);
    spirv_begin_function(m, s->geometry->cut = spirv_new_id(m));
    spirv_store(m, s->strip_length, spirv_uint(m, 0));
    spirv_end_function(m);

    spirv_begin_function(m, s->geometry->emit = spirv_new_id(m));
    shaded_vertex vertices[3] = {0};
    read_outputs(s, s->geometry, &vertices[2]);
    for (uint32_t i = 0; i < vertex_words(s); i++)
        for (uint32_t age = 0; age < 2; age++)
            vertices[age].words[i] = spirv_load_uint(m, s->strip[age].words[i] = new_private(m));
    const spirv_id emitted = spirv_load_uint(m, s->emitted), length = spirv_load_uint(m, s->strip_length);
    const spirv_id has_room = is_below(m, emitted, spirv_uint(m, s->program->geometry.max_vertices));
    spirv_construct whole = spirv_if(m, both(m, has_room, is_below(m, spirv_uint(m, 1), length)));
    set_up_triangle(s, &vertices[0], &vertices[1], &vertices[2], is_set(m, masked(m, length, 1)));
    spirv_end(m, &whole);
    for (uint32_t i = 0; i < vertex_words(s); i++)
        for (uint32_t age = 0; age < 2; age++)
            spirv_store(m, s->strip[age].words[i], vertices[age + 1].words[i]);
    spirv_store(m, s->emitted, spirv_plus(m, emitted, 1));
    spirv_store(m, s->strip_length, spirv_plus(m, length, 1));
    spirv_end_function(m);
}

/* ---- Vertices ---- */

static spirv_id decode_channel(spirv_module *m, const format_info *format, uint32_t channel, spirv_id word) {
    if (format->bits[channel] == 32)
        return word;
    const uint32_t largest = (1u << format->bits[channel]) - 1;
    const spirv_id bits =
        masked(m, with_constant(m, SpvOpShiftRightLogical, word, format->shift[channel] % 32), largest);
    if (format->type == CHANNEL_UINT)
        return bits;
    const spirv_id steps = unary(m, SpvOpConvertUToF, m->float_type, bits);
    return as_word(m, spirv_float_op(m, SpvOpFDiv, steps, spirv_float(m, (float)largest)));
}

static void fetch_attribute(const setup *s, uint32_t which, spirv_id vertex, spirv_id instance) {
    spirv_module *m = s->module;
    const program_attribute *attribute = &s->program->attributes[which];
    const format_info *format = format_describe(attribute->format);
    const spirv_id place = spirv_plus(m, DRAW(s, attributes), which * WORDS_IN(raster_attribute));
    spirv_id fields[WORDS_IN(raster_attribute)];
    for (uint32_t i = 0; i < COUNT_OF(fields); i++)
        fields[i] = spirv_ring_word(m, spirv_plus(m, place, i));
    const addressed elements = at_address(m, fields[0], fields[1], 1);
    const spirv_id index = attribute->instance_step
                               ? add(m, DRAW(s, first_instance), divided(m, instance, attribute->instance_step))
                               : vertex;
    const spirv_id exists = is_below(m, index, fields[WORD_OF(raster_attribute, count)]);
    const spirv_id first = spirv_uint_op(m, SpvOpIMul, spirv_choose(m, exists, index, spirv_uint(m, 0)),
                                         fields[WORD_OF(raster_attribute, stride)]);
    for (uint32_t channel = 0; channel < 4; channel++) {
        spirv_id value = spirv_uint(m, channel < 3 ? 0 : format_is_integer(format) ? 1 : float_bits(1));
        if (channel < format->channels) {
            const spirv_id word = load_at(&elements, spirv_plus(m, first, format->shift[channel] / 32));
            value = spirv_choose(m, exists, decode_channel(m, format, channel, word), spirv_uint(m, 0));
        }
        spirv_give(m, s->vertex->inputs[0][4 * which + channel], value);
    }
}

/* SV_VertexID of the draw's nth vertex. */
static spirv_id fetch_index(const setup *s, spirv_id nth) {
    spirv_module *m = s->module;
    const spirv_id size = DRAW(s, index_size), id = local(m, nth);
    spirv_construct indexed = spirv_if(m, is_set(m, size));
    const addressed indices = at_address(m, DRAW(s, indices), draw_word(s, WORD_OF(raster_draw, indices) + 1), 1);
    const spirv_id byte = spirv_uint_op(m, SpvOpIMul, add(m, DRAW(s, first), nth), size),
                   word = load_at(&indices, divided(m, byte, 4));
    const spirv_id half =
        masked(m, spirv_uint_op(m, SpvOpShiftRightLogical, word, times(m, masked(m, byte, 2), 8)), UINT16_MAX);
    spirv_store(m, id, spirv_choose(m, spirv_test(m, SpvOpIEqual, size, spirv_uint(m, 2)), half, word));
    spirv_end(m, &indexed);
    return spirv_load_uint(m, id);
}

static void shade_vertex(const setup *s, spirv_id nth, spirv_id instance) {
    spirv_module *m = s->module;
    const spirv_id id = fetch_index(s, nth), vertex = add(m, id, DRAW(s, base_vertex));
    for (uint32_t i = 0; i < s->program->attribute_count; i++)
        fetch_attribute(s, i, vertex, instance);
    spirv_give(m, s->vertex->system_values[IR_SV_VERTEX_ID], id);
    spirv_give(m, s->vertex->system_values[IR_SV_INSTANCE_ID], instance);
    spirv_give(m, s->vertex->function.constants_place, DRAW(s, constants[SCRIM_STAGE_VERTEX]));
    spirv_call(s->vertex);
}

/* ---- Primitives ---- */

/* Leaves in `draw` the last one that starts at or before the primitive. */
static void find_draw(const setup *s, spirv_id primitive) {
    spirv_module *m = s->module;
    spirv_store(m, s->draw, PASS_WORD(&s->kernel, draws, 0));
    const spirv_id left = local(m, PASS_WORD(&s->kernel, draw_count, 0));
    spirv_construct search = spirv_loop(m, SpvLoopControlMaskNone);
    const spirv_id count = spirv_load_uint(m, left), half = divided(m, count, 2), low = spirv_load_uint(m, s->draw);
    spirv_break_if(m, &search, is_zero(m, half));
    const spirv_id middle = add(m, low, times(m, half, WORDS_IN(raster_draw)));
    const spirv_id start = spirv_ring_word(m, spirv_plus(m, middle, WORD_OF(raster_draw, start)));
    spirv_store(m, s->draw, spirv_choose(m, is_below(m, primitive, start), low, middle));
    spirv_store(m, left, spirv_uint_op(m, SpvOpISub, count, half));
    spirv_end(m, &search);
}

static void process_primitive(const setup *s, spirv_id primitive) {
    spirv_module *m = s->module;
    find_draw(s, primitive);
    const spirv_id nth = add(m, spirv_uint_op(m, SpvOpISub, primitive, DRAW(s, start)), DRAW(s, skipped));
    const spirv_id per_instance = DRAW(s, primitives_per_instance),
                   instance = spirv_uint_op(m, SpvOpUDiv, nth, per_instance);
    const spirv_id id = spirv_uint_op(m, SpvOpUMod, nth, per_instance);
    spirv_store(m, s->primitive_id, id);

    const bool strip = s->kernel.source->variant->topology == SCRIM_TOPOLOGY_TRIANGLE_STRIP;
    const uint32_t count = s->geometry ? s->program->geometry.input : 3;
    shaded_vertex vertices[3] = {0};
    for (uint32_t i = 0; i < count; i++) {
        shade_vertex(s, spirv_plus(m, times(m, id, strip ? 1 : count), i), instance);
        if (!s->geometry)
            read_outputs(s, s->vertex, &vertices[i]);
        for (uint32_t slot = 0; s->geometry && slot < s->vertex->function.shader->varying_count; slot++)
            spirv_give(m, s->geometry->inputs[i][slot],
                       spirv_output(&s->vertex->function, VERTEX_VARYING + slot, m->uint_type));
    }
    if (!s->geometry) {
        set_up_triangle(s, &vertices[0], &vertices[1], &vertices[2], is_set(m, masked(m, id, strip)));
        return;
    }
    spirv_give(m, s->geometry->system_values[IR_SV_PRIMITIVE_ID], id);
    spirv_give(m, s->geometry->function.constants_place, DRAW(s, constants[SCRIM_STAGE_GEOMETRY]));
    spirv_call(s->geometry);
}

spirv_binary spirv_emit_setup_kernel(const raster_source *source, arena *memory, scrim_error *error) {
    setup *s = ARENA_NEW(memory, setup);
    s->kernel = spirv_begin_kernel(source, SETUP_GROUP_SIZE, memory);
    spirv_module *m = s->module = s->kernel.module;
    const linked_program *program = s->program = source->program;
    s->draw = new_private(m);
    s->next_slot = new_private(m);
    s->primitive_id = new_private(m);
    s->vertex = spirv_new_callee(&s->kernel, &program->stages[SCRIM_STAGE_VERTEX], SCRIM_STAGE_VERTEX);
    spirv_translate_callee(&s->kernel, s->vertex);
    if (program->stages[SCRIM_STAGE_GEOMETRY].present) {
        s->geometry = spirv_new_callee(&s->kernel, &program->stages[SCRIM_STAGE_GEOMETRY], SCRIM_STAGE_GEOMETRY);
        write_strip_functions(s);
        spirv_translate_callee(&s->kernel, s->geometry);
    }

    /* Every slot of the last group needs a box, so the spare invocations write theirs too. */
    spirv_begin_function(m, m->entry);
    const addressed boxes = PASS_MEMORY(&s->kernel, boxes, 2);
    const spirv_id primitive = grid_place(m, SpvBuiltInGlobalInvocationId, 0),
                   first = times(m, primitive, slots_per_primitive(program));
    const spirv_id empty = spirv_vector(m, m->uint_type, WORDS(spirv_uint(m, UINT32_MAX), spirv_uint(m, 0)));
    for (uint32_t i = 0; i < slots_per_primitive(program); i++)
        store_at(&boxes, spirv_plus(m, first, i), empty);
    spirv_store(m, s->next_slot, first);
    spirv_construct exists = spirv_if(m, is_below(m, primitive, PASS_WORD(&s->kernel, primitive_count, 0)));
    process_primitive(s, primitive);
    spirv_end(m, &exists);
    spirv_end_function(m);
    return spirv_finish_kernel(&s->kernel, error);
}
