/* Exact transparency. */
#include "blend_equation.h"

static const char FLAT_DUAL[] =
    "void main(nointerpolation float4 c : COLOR, out float4 s : SV_Target0, out float4 s1 : SV_Target1) {"
    "    s = c; s1 = 1 - c.gbar; }";

static void begin(void) { OK(scrim_sorted_begin, rig.device, SCRIM_FAR_IS_GREATER); }
static void end(void) { OK(scrim_sorted_end, rig.device); }

static void use_preset(scrim_blend_preset preset) {
    const scrim_blend_state blend = scrim_blend_from_preset(preset);
    SET(blend, &blend);
}

/* result = source + 4 * destination, so the digits in base 4 tell the order. */
static void record_order(void) {
    SET(blend, &(scrim_blend_state){.targets[0] = {true, SCRIM_BLEND_ONE, SCRIM_BLEND_BLEND_FACTOR}});
    scrim_set_blend_factor(rig.device, (float[]){4, 4, 4, 4});
}

SAMPLES_TEST(sorted_surfaces_cross_at_each_sample) {
    use_targets((target_desc){8, 8, samples});
    record_order();
    begin();
    DRAW_VERTICES(TRIANGLE_LIST, vertex_at(0, 0, 0, RED(1)), vertex_at(16, 0, 1, RED(1)), vertex_at(0, 16, 1, RED(1)));
    fill(0.5 + 1 / 1024.0, RED(2));
    end();
    const picture drawn = read_color(0);
    for (uint32_t i = 0; i < 64 * samples; i++) {
        const uint32_t column = i / samples % 8, row = i / samples / 8;
        double x, y;
        sample_position(samples, i % samples, &x, &y);
        assert_sample(drawn, column, row, i % samples, RED(column + x + row + y <= 8 ? 4 * 2 + 1 : 4 * 1 + 2), 1e-4);
    }
}

DRAW_TEST(sorted_ties_keep_their_order_whichever_way_is_far) {
    use_targets((target_desc){1, 1});
    record_order();
    for (scrim_depth_order order = SCRIM_FAR_IS_GREATER; order <= SCRIM_FAR_IS_LESS; order++) {
        clear_targets();
        OK(scrim_sorted_begin, rig.device, order);
        DRAW_VERTICES(POINT_LIST, vertex_at(0.5, 0.5, 0.25, RED(1)), vertex_at(0.5, 0.5, 0.5, RED(3)),
                      vertex_at(0.5, 0.5, 0.25, RED(2)));
        fill(0.5, RED(0));
        fill(0.25, RED(3));
        end();
        assert_all(read_color(0), RED(strtol(order == SCRIM_FAR_IS_GREATER ? "30123" : "12330", NULL, 4)), 1e-3);
    }
}

DRAW_TEST(sorted_draws_test_depth_and_stencil_and_write_neither) {
    use_targets((target_desc){4, 1, .depth = SCRIM_FORMAT_D24_UNORM_S8_UINT});
    scrim_depth_stencil_state state = {.stencil_enable = true, .front.pass_op = SCRIM_STENCIL_INCR};
    SET(depth_stencil, &state);
    draw_rect(0, 0, 1, 1, 0.5, RED(1));
    draw_rect(3, 0, 4, 1, 0.875, RED(0));
    const scrim_subresource depth = {rig.targets.depth.texture};
    const void *before = read_bytes(depth);
    record_order();
    begin();
    fill(0.25, RED(1));
    state.front.func = SCRIM_COMPARISON_EQUAL;
    SET(depth_stencil, &state);
    draw_rect(2, 0, 4, 1, 0.125, RED(3));
    SET(depth_stencil, NULL);
    fill(0.75, RED(2));
    end();
    assert_memory_equal(read_bytes(depth), before, 16);
    const picture drawn = read_color(0);
    for (uint32_t x = 0; x < 4; x++)
        assert_near(picture_at(drawn, x, 0, 0).r, ((double[]){4 + 1, 8 + 1, 32 + 4 + 3, 8 + 1})[x], 1e-4);

    fill(0, RED(0));
    assert_all(read_depth(), RED(0), 0);
}

DRAW_TEST(sorted_draws_follow_shader_depth_discard_and_updates) {
    use_targets((target_desc){2, 1});
    use_shader("ps_4_0", "float value, depth; Texture2D t; float4 main(V v, out float z : SV_Depth) : SV_Target {"
                         "    clip(v.color.r - v.position.x); z = depth; return value + t.Load(0); }");
    scrim_buffer *constants = use_constants(SCRIM_STAGE_PIXEL, 0, (float[]){1, 0.25f}, 8);
    scrim_texture *texture = make_texture((scrim_texture_desc){.format = SCRIM_FORMAT_R32_FLOAT, .width = 1});
    SET(texture, SCRIM_STAGE_PIXEL, 0, texture);
    record_order();
    begin();
    fill(1, RED(2));
    OK(scrim_buffer_update, constants, 0, (float[]){2, 0.5f}, 8);
    OK(scrim_texture_update, (scrim_subresource){texture}, &(float){1}, 4);
    fill(0, RED(1));
    end();
    assert_reds(read_color(0), "d1");
}

typedef struct layer {
    uint32_t left, right, order;
    double z;
    rgba color;
    scrim_target_blend blend;
} layer;

static int far_first(const void *a, const void *b) {
    const layer *left = a, *right = b;
    return left->z != right->z ? (left->z < right->z) - (left->z > right->z) : (int)left->order - (int)right->order;
}

SAMPLES_TEST(sorted_hundreds_of_layers_each_blend_their_own_way) {
    enum { WIDTH = 16, COUNT = 600 };
    use_targets((target_desc){WIDTH, 2, samples});
    use_shader("ps_4_0", FLAT_DUAL);
    OK(scrim_clear_color, rig.device, &rig.targets.color[0], (float[]){0.5f, 0.5f, 0.5f, 0.5f});
    layer *layers = ARENA_ARRAY(&rig.memory, layer, COUNT);
    begin();
    for (uint32_t i = 0; i < COUNT; i++) {
        /* Faint layers, so that the deepest still shows. */
        const scrim_blend_preset preset = SCRIM_PRESET_ALPHA + random_below(5);
        layers[i] = (layer){.left = random_below(WIDTH / 2), .order = i};
        layers[i].right = WIDTH - random_below(WIDTH / 2);
        layers[i].z = random_below(256) / 256.0;
        layers[i].color = preset == SCRIM_PRESET_MULTIPLY ? random_color(0.98f, 1) : random_color(0, 0.02f);
        use_preset(preset);
        layers[i].blend = scrim_get_state(rig.device)->blend.targets[0];
        draw_rect(layers[i].left, 0, layers[i].right, 2, layers[i].z, layers[i].color);
    }
    end();
    qsort(layers, COUNT, sizeof *layers, far_first);
    const picture drawn = read_color(0);
    for (uint32_t x = 0; x < WIDTH; x++) {
        rgba expected = {0.5f, 0.5f, 0.5f, 0.5f};
        for (const layer *l = layers; l < layers + COUNT; l++)
            if (x >= l->left && x < l->right)
                expected =
                    blend_colors(&l->blend, l->color,
                                 (rgba){1 - l->color.g, 1 - l->color.b, 1 - l->color.a, 1 - l->color.r}, expected);
        assert_sample(drawn, x, x % 2, x % samples, expected, 1e-5);
    }
}

enum { TRIANGLES = 300, SIZE = 96 };

/* Each lies at a depth of its own. */
static test_vertex *random_triangles(void) {
    test_vertex *vertices = ARENA_ARRAY(&rig.memory, test_vertex, 3 * TRIANGLES);
    for (uint32_t i = 0; i < 3 * TRIANGLES; i++) {
        const uint32_t triangle = i / 3;
        const double x = random_coordinate(-20, SIZE + 20), y = random_coordinate(-20, SIZE + 20);
        vertices[i] = vertex_at(x, y, 1 - (triangle + 1.0) / (TRIANGLES + 1), random_color(0, 0.7f));
    }
    return vertices;
}

static void shuffle(test_vertex *vertices) {
    for (uint32_t i = TRIANGLES - 1; i > 0; i--) {
        test_vertex kept[3], *other = &vertices[3 * random_below(i + 1)];
        memcpy(kept, other, sizeof kept);
        memmove(other, &vertices[3 * i], sizeof kept);
        memcpy(&vertices[3 * i], kept, sizeof kept);
    }
}

static picture draw_triangles(const test_vertex *vertices, bool sorted) {
    clear_targets();
    if (sorted)
        begin();
    draw_vertices(SCRIM_TOPOLOGY_TRIANGLE_LIST, vertices, 3 * TRIANGLES);
    if (sorted)
        end();
    return read_color(0);
}

SAMPLES_TEST(sorted_pictures_are_the_same_after_shuffling) {
    use_targets((target_desc){SIZE, SIZE, samples, SCRIM_FORMAT_RGBA8_UNORM});
    use_preset(SCRIM_PRESET_ALPHA);
    cull_nothing();
    test_vertex *vertices = random_triangles();
    const picture in_order = draw_triangles(vertices, false), sorted = draw_triangles(vertices, true);
    shuffle(vertices);
    const picture shuffled = draw_triangles(vertices, true);
    assert_memory_equal(sorted.values, shuffled.values, sizeof(rgba) * SIZE * SIZE * samples);
    /* Roundings to 8 bits along the way may differ. */
    for (uint32_t i = 0; i < SIZE * SIZE * samples; i++)
        assert_sample(sorted, i / samples % SIZE, i / samples / SIZE, i % samples, in_order.values[i], 4.0 / 255);
}
