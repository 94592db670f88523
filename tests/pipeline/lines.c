/* Points, lines and wireframes. */
#include "harness.h"

/* Vulkan may differ by a pixel at either end, and does when an end is exactly at a pixel's centre. */
static test_vertex end_at(double x, double y, float red) {
    return vertex_at(x + (rig.on_cpu ? 0 : 1 / 16.0), y + (rig.on_cpu ? 0 : 1 / 32.0), 0, RED(red));
}

static void draw_line(double x0, double y0, double x1, double y1, float red) {
    DRAW_VERTICES(LINE_LIST, end_at(x0, y0, red), end_at(x1, y1, red));
}

SAMPLES_TEST(points_are_unit_squares_that_are_never_culled) {
    use_targets((target_desc){4, 4, samples});
    SET(rasterizer, &(scrim_rasterizer_state){.cull = SCRIM_CULL_FRONT});
    use_shader("ps_4_0", "float4 main(V v, bool front : SV_IsFrontFace) : SV_Target { return front ? v.color : -1; }");
    const double center_x = 1.78125, center_y = 2.15625;
    DRAW_VERTICES(POINT_LIST, with_w(vertex_at(center_x, center_y, 0.5, RED(3)), 2), vertex_at(0.5, 0.5, 1.5, RED(4)),
                  vertex_at(0.5, 0.5, -0.5, RED(5)), with_w(vertex_at(0.5, 0.5, 0.5, RED(6)), -1));
    const picture drawn = read_color(0);
    for (uint32_t i = 0; i < 16 * samples; i++) {
        const uint32_t column = i / samples % 4, row = i / samples / 4;
        double x, y;
        sample_position(samples, i % samples, &x, &y);
        const bool inside = fabs(column + x - center_x) < 0.5 && fabs(row + y - center_y) < 0.5;
        assert_sample(drawn, column, row, i % samples, inside ? RED(3) : (rgba){0}, 1e-6);
    }
}

DRAW_TEST(points_on_a_pixel_corner_take_the_pixel_above_and_to_the_left) {
    use_targets((target_desc){4, 2});
    DRAW_VERTICES(POINT_LIST, vertex_at(1, 1, 0, RED(1)), vertex_at(3, 1.5, 0, RED(2)));
    assert_reds(read_color(0), "1..."
                               "..2.");
}

DRAW_TEST(lines_leave_out_their_last_pixel) {
    use_targets((target_desc){8, 8});
    draw_line(0.5, 0.5, 3.5, 0.5, 1);
    draw_line(7.5, 0.5, 4.5, 0.5, 2);
    draw_line(0.5, 2.5, 0.5, 5.5, 3);
    draw_line(7.5, 7.5, 7.5, 4.5, 4);
    draw_line(2.5, 2.5, 5.5, 5.5, 5);
    draw_line(0.5, 7.5, 6.5, 5.5, 6);
    draw_line(5.4, 2.5, 5.6, 2.5, 7);
    assert_reds(read_color(0), "111..222"
                               "........"
                               "3.5....."
                               "3..5...."
                               "3...5..."
                               ".....6.4"
                               "..666..4"
                               "66.....4");
}

DRAW_TEST(line_strips_draw_each_joint_once) {
    use_targets((target_desc){4, 4});
    add_colors();
    use_shader("ps_4_0", "float4 main(nointerpolation float4 c : COLOR) : SV_Target { return c; }");
    DRAW_VERTICES(LINE_STRIP, end_at(0.5, 0.5, 1), end_at(3.5, 0.5, 2), end_at(3.5, 3.5, 3), end_at(0.5, 3.5, 4),
                  end_at(0.5, 0.5, 5));
    assert_reds(read_color(0), "1112"
                               "4..2"
                               "4..2"
                               "4333");
}

/* Turned by 45 degrees, the diamond around the origin is a square. */
static bool exits_diamond(const double from[2], const double to[2], double radius) {
    const double start[] = {from[0] + from[1], from[0] - from[1]}, end[] = {to[0] + to[1], to[0] - to[1]};
    double enters = 0, leaves = INFINITY;
    for (int axis = 0; axis < 2; axis++) {
        const double a = (-radius - start[axis]) / (end[axis] - start[axis]),
                     b = (radius - start[axis]) / (end[axis] - start[axis]);
        enters = fmax(enters, fmin(a, b));
        leaves = fmin(leaves, fmax(a, b));
    }
    return enters < leaves && leaves < 1;
}

DRAW_TEST(lines_cover_the_pixels_whose_diamonds_they_exit) {
    enum { SIZE = 16 };
    use_targets((target_desc){SIZE, SIZE, .color = SCRIM_FORMAT_R32_FLOAT});
    for (uint32_t round = 0; round < 300; round++) {
        double ends[4];
        for (int i = 0; i < 4; i++)
            ends[i] = random_coordinate(round % 2 ? 6 : 0, round % 2 ? 9 : SIZE);
        clear_targets();
        DRAW_VERTICES(LINE_LIST, vertex_at(ends[0], ends[1], 0, RED(1)), vertex_at(ends[2], ends[3], 0, RED(1)));
        const picture drawn = read_color(0);
        uint32_t wrong = 0;
        for (uint32_t i = 0; i < SIZE * SIZE; i++) {
            const uint32_t row = i / SIZE;
            const double x = i % SIZE + 0.5, y = row + 0.5;
            const double from[] = {ends[0] - x, ends[1] - y}, to[] = {ends[2] - x, ends[3] - y};
            const bool exits = exits_diamond(from, to, 0.5 - 1e-9);
            wrong += exits == exits_diamond(from, to, 0.5 + 1e-9) && exits != (drawn.values[i].r > 0.5f);
        }
        /* Vulkan may differ at either end. */
        if (wrong > (rig.on_cpu ? 0 : 2))
            fail_msg("%u wrong pixels from %g, %g to %g, %g", wrong, ends[0], ends[1], ends[2], ends[3]);
    }
}

DRAW_TEST(lines_interpolate_with_perspective_and_are_clipped) {
    use_targets((target_desc){8, 2, .depth = SCRIM_FORMAT_D32_FLOAT});
    DRAW_VERTICES(LINE_LIST, vertex_at(-0.25, 0.5, 0, RED(0)), with_w(vertex_at(9.75, 0.5, 1, RED(1)), 4),
                  vertex_at(0.25, 1.5, -0.25, RED(1)), vertex_at(8.25, 1.5, 1.75, RED(1)));
    const picture colors = read_color(0), depths = read_depth();
    for (uint32_t x = 0; x < 7; x++) {
        const double t = (x + 0.75) / 10;
        assert_pixel(colors, x, 0, RED(t / 4 / (1 - t + t / 4)), 1e-3);
        assert_pixel(depths, x, 0, RED(t), 1e-3);
        assert_near(picture_at(colors, x, 1, 0).r, x >= 1 && x < 5, 1e-5);
    }
}

DRAW_TEST(lines_cover_whole_pixels_until_multisampling_is_enabled) {
    use_targets((target_desc){4, 4, 4});
    draw_line(0.5, 0.5, 3.5, 0.5, 1);
    /* 1.4 wide, so from y = 1.8 to 3.2. The samples lie 0.125, 0.375, 0.625 and 0.875 down. */
    SET(rasterizer, &(scrim_rasterizer_state){.multisample_enable = true});
    DRAW_VERTICES(LINE_LIST, vertex_at(1, 2.5, 0, RED(2)), vertex_at(3, 2.5, 0, RED(2)));
    assert_reds(read_color(0), "111111111111...."
                               ".......2...2...."
                               "....22222222...."
                               "....2...2.......");
}

DRAW_TEST(wireframes_draw_edges_and_still_cull) {
    use_targets((target_desc){8, 8});
    SET(rasterizer, &(scrim_rasterizer_state){.wireframe = true});
    use_shader("ps_4_0", "float4 main(nointerpolation float4 c : COLOR, bool front : SV_IsFrontFace) : SV_Target {"
                         "    return front ? c : 9; }");
    DRAW_VERTICES(TRIANGLE_LIST, end_at(0.5, 0.5, 1), end_at(4.5, 0.5, 2), end_at(0.5, 4.5, 3), end_at(0.5, 5.5, 4),
                  end_at(0.5, 7.5, 4), end_at(2.5, 7.5, 4));
    SET(rasterizer, &(scrim_rasterizer_state){SCRIM_CULL_NONE, .wireframe = true});
    DRAW_VERTICES(TRIANGLE_LIST, end_at(7.5, 7.5, 5), end_at(7.5, 4.5, 5), end_at(4.5, 7.5, 5));
    assert_reds(read_color(0), "11111..."
                               "1..1...."
                               "1.1....."
                               "11......"
                               "1......9"
                               "......99"
                               ".....9.9"
                               "....9999");
}
