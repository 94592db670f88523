/* The depth and stencil tests, their writes, and depth bias. */
#include "harness.h"

#define DEPTH_STENCIL(...) SET(depth_stencil, &(scrim_depth_stencil_state){__VA_ARGS__})

/* By comparison, for a value below, at and above the stored one. */
static const char *const PASSED[] = {[SCRIM_COMPARISON_NEVER] = "...", "1..", ".1.", "11.", "..1", "1.1", ".11", "111"};

static void clear(uint32_t flags, float depth, uint8_t stencil) {
    OK(scrim_clear_depth_stencil, rig.device, &rig.targets.depth, flags, depth, stencil);
}

static double depth_at(uint32_t x) { return picture_at(read_depth(), x, 0, 0).r; }

static uint32_t stencil_at(uint32_t x) {
    return ((const uint32_t *)read_bytes((scrim_subresource){rig.targets.depth.texture}))[x] >> 24;
}

static void check_depth_functions(scrim_format format, double step) {
    use_targets((target_desc){3, 1, .depth = format});
    for (scrim_comparison func = SCRIM_COMPARISON_NEVER; func <= SCRIM_COMPARISON_ALWAYS; func++) {
        clear_targets();
        clear(SCRIM_CLEAR_DEPTH, 0.25f, 0);
        DEPTH_STENCIL(.depth_func = func);
        for (uint32_t x = 0; x < 3; x++)
            draw_rect(x, 0, x + 1, 1, 0.125 * (x + 1), RED(1));
        assert_reds(read_color(0), PASSED[func]);
        for (uint32_t x = 0; x < 3; x++)
            assert_near(depth_at(x), PASSED[func][x] == '.' ? 0.25 : 0.125 * (x + 1), 0.6 * step);
    }
}

DRAW_TEST(depth_functions_on_d16) { check_depth_functions(SCRIM_FORMAT_D16_UNORM, 1 / 65535.0); }
DRAW_TEST(depth_functions_on_d24) { check_depth_functions(SCRIM_FORMAT_D24_UNORM_S8_UINT, 0x1p-23); }
DRAW_TEST(depth_functions_on_d32) { check_depth_functions(SCRIM_FORMAT_D32_FLOAT, 0); }

DRAW_TEST(depth_is_compared_at_the_precision_of_its_format) {
    use_targets((target_desc){1, 1, .depth = SCRIM_FORMAT_D16_UNORM});
    fill(1000.2 / 65535, RED(1));
    fill(999.8 / 65535, RED(2));
    assert_reds(read_color(0), "1");
    assert_int_equal(*(const uint16_t *)read_bytes((scrim_subresource){rig.targets.depth.texture}), 1000);
}

DRAW_TEST(depth_can_be_tested_without_writes_or_ignored) {
    use_targets((target_desc){2, 1, .depth = SCRIM_FORMAT_D32_FLOAT});
    clear(SCRIM_CLEAR_DEPTH, 0.5f, 0);
    DEPTH_STENCIL(.depth_write_disable = true);
    fill(0.25, RED(1));
    fill(0.375, RED(2));
    fill(0.75, RED(3));
    DEPTH_STENCIL(.depth_disable = true);
    draw_rect(1, 0, 2, 1, 0.75, RED(4));
    assert_reds(read_color(0), "24");
    assert_all(read_depth(), RED(0.5), 0);
}

SAMPLES_TEST(depth_is_taken_at_each_sample) {
    use_targets((target_desc){8, 8, samples, .depth = SCRIM_FORMAT_D32_FLOAT});
    fill(0.5 + 1 / 1024.0, RED(1));
    DRAW_VERTICES(TRIANGLE_LIST, vertex_at(0, 0, 0, RED(2)), with_w(vertex_at(16, 0, 1, RED(2)), 2),
                  vertex_at(0, 16, 1, RED(2)));
    const picture colors = read_color(0), depths = read_depth();
    for (uint32_t i = 0; i < 64 * samples; i++) {
        const uint32_t column = i / samples % 8, row = i / samples / 8;
        double x, y;
        sample_position(samples, i % samples, &x, &y);
        const double z = (column + x + row + y) / 16;
        assert_sample(colors, column, row, i % samples, RED(z <= 0.5 ? 2 : 1), 1e-4);
        assert_sample(depths, column, row, i % samples, RED(MIN(z, 0.5 + 1 / 1024.0)), 1e-6);
    }
}

/* Small triangles share batches, and may meet at one pixel within one. */
DRAW_TEST(the_nearest_of_many_small_triangles_wins) {
    enum { SIZE = 4, COUNT = 3000 };
    use_targets((target_desc){SIZE, SIZE, .depth = SCRIM_FORMAT_D32_FLOAT});
    test_vertex *vertices = ARENA_ARRAY(&rig.memory, test_vertex, 3 * COUNT);
    uint32_t nearest[SIZE * SIZE], winner[SIZE * SIZE] = {0};
    memset(nearest, 0xff, sizeof nearest);
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint32_t x = random_below(SIZE), y = random_below(SIZE), z = 63 - i / 64 - random_below(16);
        for (uint32_t k = 0; k < 3; k++)
            vertices[3 * i + k] = vertex_at(x + 1.5 * (k == 1), y + 1.5 * (k == 2), z / 64.0, RED(i));
        if (z < nearest[y * SIZE + x]) {
            nearest[y * SIZE + x] = z;
            winner[y * SIZE + x] = i;
        }
    }
    draw_vertices(SCRIM_TOPOLOGY_TRIANGLE_LIST, vertices, 3 * COUNT);
    const picture drawn = read_color(0);
    for (uint32_t i = 0; i < SIZE * SIZE; i++)
        assert_pixel(drawn, i % SIZE, i / SIZE, RED(winner[i]), 0.01);
}

DRAW_TEST(depth_needs_no_pixel_shader_and_may_be_larger_than_the_colors) {
    use_targets((target_desc){4, 2, .depth = SCRIM_FORMAT_D32_FLOAT});
    scrim_shader *shader = scrim_get_state(rig.device)->stages[SCRIM_STAGE_PIXEL].shader;
    SET(shader, SCRIM_STAGE_PIXEL, NULL);
    draw_rect(0, 0, 1, 2, 0, RED(1));
    SET(targets, &(scrim_targets){.depth = rig.targets.depth});
    draw_rect(3, 1, 4, 2, 0, RED(1));
    assert_all(read_color(0), (rgba){0}, 0);

    scrim_texture *small =
        make_texture((scrim_texture_desc){.format = SCRIM_FORMAT_R32_FLOAT, .width = 2, .target = true});
    SET(targets, &(scrim_targets){{{small}}, rig.targets.depth});
    SET(shader, SCRIM_STAGE_PIXEL, shader);
    fill(0, RED(2));
    assert_reds(read_picture((scrim_subresource){small}), ".2");
    assert_reds(read_depth(), "..11"
                              ".11.");
}

DRAW_TEST(depth_from_the_shader_is_tested_late_and_clamped_to_the_viewport) {
    use_targets((target_desc){4, 1, .depth = SCRIM_FORMAT_D32_FLOAT});
    clear(SCRIM_CLEAR_DEPTH, 0.625f, 0);
    SET(viewports, &(scrim_viewport){0, 0, 4, 1, 0.25f, 0.75f}, 1);
    use_shader("ps_4_0", "float4 main(V v, out float z : SV_Depth) : SV_Target { z = v.color.g; return v.color; }");
    draw_rect(0, 0, 1, 1, 1, (rgba){1, 0.5f});
    draw_rect(1, 0, 2, 1, 0, (rgba){2, 0.7f});
    draw_rect(2, 0, 3, 1, 1, (rgba){3, -4});
    DEPTH_STENCIL(.depth_func = SCRIM_COMPARISON_ALWAYS);
    draw_rect(3, 0, 4, 1, 0, (rgba){4, 9});
    assert_reds(read_color(0), "1.34");
    for (uint32_t x = 0; x < 4; x++)
        assert_near(depth_at(x), ((double[]){0.5, 0.625, 0.25, 0.75})[x], 1e-6);
}

DRAW_TEST(discard_keeps_depth_and_stencil_unless_they_are_forced_early) {
    static const char BODY[] =
        "float4 main(V v, out float z : SV_Depth) : SV_Target { clip(v.color.g); z = 0.75; return 1; }";
    use_targets((target_desc){3, 1, .depth = SCRIM_FORMAT_D24_UNORM_S8_UINT});
    DEPTH_STENCIL(.stencil_enable = true, .front.pass_op = SCRIM_STENCIL_INCR);
    use_shader("ps_4_0", "float4 main(V v) : SV_Target { clip(v.color.g); return 1; }");
    draw_rect(0, 0, 1, 1, 0, (rgba){.g = -1});
    use_shader("ps_5_0", arena_print(&rig.memory, "[earlydepthstencil] %s", BODY));
    draw_rect(1, 0, 2, 1, 0, (rgba){.g = -1});
    draw_rect(2, 0, 3, 1, 0, (rgba){.g = 1});
    assert_reds(read_color(0), "..1");
    assert_reds(read_depth(), "1..");
    for (uint32_t x = 0; x < 3; x++)
        assert_int_equal(stencil_at(x), x > 0);
}

/* ---- Bias ---- */

static double biased_depth(scrim_format format, scrim_rasterizer_state state, double left, double right) {
    use_targets((target_desc){8, 8, .depth = format});
    SET(rasterizer, &state);
    DRAW_VERTICES(TRIANGLE_LIST, vertex_at(0.5, 0.5, left, RED(1)), vertex_at(4.5, 0.5, right, RED(1)),
                  vertex_at(0.5, 4.5, (left + right) / 2, RED(1)));
    return depth_at(1) - (0.75 * left + 0.25 * right);
}

DRAW_TEST(depth_bias_counts_steps_of_the_format) {
    const double steps =
        65535 * biased_depth(SCRIM_FORMAT_D16_UNORM, (scrim_rasterizer_state){.depth_bias = 100}, 0.25, 0.25);
    assert_in_range(lround(steps), 100, rig.on_cpu ? 100 : 200); /* Vulkan's step may be twice as large */
    assert_near(biased_depth(SCRIM_FORMAT_D32_FLOAT, (scrim_rasterizer_state){.depth_bias = -4096}, 0.3, 0.3), -0x1p-13,
                1e-7);
    assert_near(biased_depth(SCRIM_FORMAT_D32_FLOAT, (scrim_rasterizer_state){.depth_bias = 4096}, 0.125, 0.625),
                0x1p-12, 1e-7);
}

DRAW_TEST(depth_bias_follows_the_slope_up_to_its_clamp) {
    scrim_rasterizer_state state = {.slope_scaled_depth_bias = 2};
    assert_near(biased_depth(SCRIM_FORMAT_D32_FLOAT, state, 0.5, 0.25), 0.125, 1e-6);
    state.depth_bias_clamp = 0.1f;
    assert_near(biased_depth(SCRIM_FORMAT_D32_FLOAT, state, 0.5, 0.25), 0.1, 1e-6);
    state.slope_scaled_depth_bias = -2;
    assert_near(biased_depth(SCRIM_FORMAT_D32_FLOAT, state, 0.5, 0.25), -0.125, 1e-6);
    state.depth_bias_clamp = -0.05f;
    assert_near(biased_depth(SCRIM_FORMAT_D32_FLOAT, state, 0.5, 0.25), -0.05, 1e-6);
    state.wireframe = true;
    assert_near(biased_depth(SCRIM_FORMAT_D32_FLOAT, state, 0.5, 0.25), -0.05, 1e-6);
}

DRAW_TEST(depth_bias_leaves_lines_and_points_alone) {
    use_targets((target_desc){4, 1, .depth = SCRIM_FORMAT_D32_FLOAT});
    SET(rasterizer, &(scrim_rasterizer_state){.depth_bias = 1 << 20});
    DRAW_VERTICES(POINT_LIST, vertex_at(0.5, 0.5, 0.5, RED(1)));
    DRAW_VERTICES(LINE_LIST, vertex_at(1.25, 0.5, 0.5, RED(1)), vertex_at(4.5, 0.5, 0.5, RED(1)));
    assert_all(read_depth(), RED(0.5), 1e-6);
}

/* ---- Stencil ---- */

DRAW_TEST(stencil_functions_compare_the_masked_reference_with_the_masked_value) {
    use_targets((target_desc){3, 1, .depth = SCRIM_FORMAT_D24_UNORM_S8_UINT});
    for (scrim_comparison func = SCRIM_COMPARISON_NEVER; func <= SCRIM_COMPARISON_ALWAYS; func++) {
        clear_targets();
        clear(SCRIM_CLEAR_STENCIL, 0, 0xa5);
        for (uint32_t x = 0; x < 3; x++) {
            DEPTH_STENCIL(.stencil_enable = true, .stencil_read_mask = 0x0f, .stencil_ref = 0x334 + x,
                          .front.func = func);
            draw_rect(x, 0, x + 1, 1, 0, RED(1));
        }
        assert_reds(read_color(0), PASSED[func]);
    }
}

static uint32_t apply(scrim_stencil_op op, uint32_t value, uint32_t reference) {
    const uint32_t results[] = {value,  0,         reference, MIN(value + 1, 255), MAX(value, 1) - 1,
                                ~value, value + 1, value - 1};
    return results[op - SCRIM_STENCIL_KEEP] & 0xff;
}

static bool compares(scrim_comparison func, uint32_t left, uint32_t right) {
    return PASSED[func][(left >= right) + (left > right)] == '1';
}

static scrim_stencil_face random_face(void) {
    scrim_stencil_face face;
    face.fail_op = 1 + random_below(8);
    face.depth_fail_op = 1 + random_below(8);
    face.pass_op = 1 + random_below(8);
    face.func = 1 + random_below(8);
    return face;
}

/* Every stored value meets random states, from both sides, in front of and behind the stored depth. */
DRAW_TEST(stencil_operations_follow_the_side_and_the_outcome) {
    use_targets((target_desc){256, 1, .depth = SCRIM_FORMAT_D24_UNORM_S8_UINT});
    const scrim_subresource image = {rig.targets.depth.texture};
    uint32_t stored[256];
    for (uint32_t x = 0; x < 256; x++)
        stored[x] = x << 24 | 0x800000;
    cull_nothing();
    for (uint32_t round = 0; round < (rig.on_cpu ? 200 : 40); round++) {
        scrim_depth_stencil_state state = {.stencil_enable = true, .front = random_face()};
        state.back = random_face();
        state.stencil_ref = random_below(256);
        state.stencil_read_mask = 1 + random_below(256);
        state.stencil_write_mask = round % 3 ? 255 : 1 + random_below(256);
        const bool back = round & 1, behind = round & 2;
        OK(scrim_texture_update, image, stored, sizeof stored);
        SET(depth_stencil, &state);
        draw_rect(back ? 256 : 0, 0, back ? 0 : 256, 1, behind ? 1 : 0, RED(1));

        const uint32_t *results = read_bytes(image), read = state.stencil_read_mask & 0xff,
                       write = state.stencil_write_mask & 0xff;
        const scrim_stencil_face *face = back ? &state.back : &state.front;
        for (uint32_t x = 0; x < 256; x++) {
            const bool passes = compares(face->func, state.stencil_ref & read, x & read);
            const uint32_t value = apply(!passes  ? face->fail_op
                                         : behind ? face->depth_fail_op
                                                  : face->pass_op,
                                         x, state.stencil_ref);
            assert_int_equal(results[x], ((value & write) | (x & ~write)) << 24 | (passes && !behind ? 0 : 0x800000));
        }
    }
}

SAMPLES_TEST(stencil_is_kept_for_each_sample) {
    use_targets((target_desc){2, 2, samples, .depth = SCRIM_FORMAT_D24_UNORM_S8_UINT});
    DEPTH_STENCIL(.depth_disable = true, .stencil_enable = true, .front.pass_op = SCRIM_STENCIL_INCR);
    scrim_set_sample_mask(rig.device, 0x69);
    fill(0, RED(1));
    fill(0, RED(1));
    scrim_set_sample_mask(rig.device, UINT32_MAX);
    DEPTH_STENCIL(.stencil_enable = true, .stencil_ref = 2, .front.func = SCRIM_COMPARISON_EQUAL);
    fill(0, RED(2));
    const picture drawn = read_color(0);
    for (uint32_t sample = 0; sample < samples; sample++)
        assert_near(picture_at(drawn, 1, 1, sample).r, 0x69 >> sample & 1 ? 2 : 0, 1e-5);
}

DRAW_TEST(depth_and_stencil_are_cleared_apart) {
    use_targets((target_desc){2, 1, .depth = SCRIM_FORMAT_D24_UNORM_S8_UINT});
    DEPTH_STENCIL(.stencil_enable = true, .stencil_ref = 9, .front.pass_op = SCRIM_STENCIL_REPLACE);
    draw_rect(0, 0, 1, 1, 0, RED(1));
    clear(SCRIM_CLEAR_DEPTH, 7, 3);
    assert_reds(read_depth(), "11");
    assert_true(stencil_at(0) == 9 && stencil_at(1) == 0);
    draw_rect(1, 0, 2, 1, 0, RED(1));
    clear(SCRIM_CLEAR_STENCIL, 0.5f, 200);
    assert_reds(read_depth(), "1.");
    assert_true(stencil_at(0) == 200 && stencil_at(1) == 200);
}

DRAW_TEST(stencil_passes_where_the_target_has_none) {
    use_targets((target_desc){1, 1, .depth = SCRIM_FORMAT_D32_FLOAT});
    clear(SCRIM_CLEAR_STENCIL, 0, 0);
    DEPTH_STENCIL(.stencil_enable = true, .front.func = SCRIM_COMPARISON_NEVER);
    fill(0.5, RED(1));
    assert_reds(read_color(0), "1");
}
