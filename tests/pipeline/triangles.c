/* Which samples a triangle covers: the fill rule, snapping, culling, clipping, viewports and scissors. */
#include "harness.h"

typedef struct point {
    double x, y;
} point;

/* The top-left rule, for one edge of a clockwise triangle. Exact for points on the grid. */
static bool is_inside(point from, point to, point sample) {
    const double dx = to.x - from.x, dy = to.y - from.y, side = dx * (sample.y - from.y) - dy * (sample.x - from.x);
    return side > 0 || (side == 0 && (dy < 0 || (dy == 0 && dx > 0)));
}

static bool covers(const point corners[3], point sample) {
    const point a = corners[0], b = corners[1], c = corners[2];
    return (is_inside(a, b, sample) && is_inside(b, c, sample) && is_inside(c, a, sample)) ||
           (is_inside(a, c, sample) && is_inside(c, b, sample) && is_inside(b, a, sample));
}

/* Many corners lie on a coarse grid, so that edges pass through samples. */
static point random_point(point center, double reach, double size) {
    const double step = 1.0 / (double[]){2, 16, 256}[random_below(3)];
    const double x = center.x + random_coordinate(-reach, reach), y = center.y + random_coordinate(-reach, reach);
    return (point){CLAMP(round(x / step) * step, 0, size), CLAMP(round(y / step) * step, 0, size)};
}

SAMPLES_TEST(triangles_cover_the_samples_that_the_fill_rule_gives) {
    enum { SIZE = 128, COUNT = 160 };
    use_targets((target_desc){SIZE, SIZE, samples, SCRIM_FORMAT_R32_FLOAT});
    cull_nothing();
    add_colors();
    use_shader("ps_4_0", "float4 main(nointerpolation float4 c : COLOR) : SV_Target { return c; }");
    test_vertex vertices[3 * COUNT];
    float *expected = ARENA_ARRAY(&rig.memory, float, SIZE *SIZE *samples);
    point offsets[8];
    for (uint32_t sample = 0; sample < samples; sample++)
        sample_position(samples, sample, &offsets[sample].x, &offsets[sample].y);
    for (uint32_t i = 0; i < COUNT; i++) {
        const point center = random_point((point){SIZE / 2.0, SIZE / 2.0}, SIZE / 2.0, SIZE);
        const double reach = (double[]){1, 3, 10, 70}[i % 4];
        point corners[3];
        for (uint32_t k = 0; k < 3; k++) {
            corners[k] = random_point(center, reach, SIZE);
            vertices[3 * i + k] = with_w(vertex_at(corners[k].x, corners[k].y, 0.5, RED(i + 1)), (float)(1 << k));
        }
        for (uint32_t y = MAX(center.y - reach - 1, 0); y < MIN(center.y + reach + 1, SIZE); y++)
            for (uint32_t n = 0; n < SIZE * samples; n++) {
                const uint32_t x = n / samples;
                if (covers(corners, (point){x + offsets[n % samples].x, y + offsets[n % samples].y}))
                    expected[y * SIZE * samples + n] += (float)i + 1;
            }
    }
    draw_vertices(SCRIM_TOPOLOGY_TRIANGLE_LIST, vertices, COUNT_OF(vertices));
    const picture drawn = read_color(0);
    for (uint32_t i = 0; i < SIZE * SIZE * samples; i++)
        assert_sample(drawn, i / samples % SIZE, i / samples / SIZE, i % samples, RED(expected[i]), 0);
}

/* A fan around a point of the target, whose rim lies outside it at about this distance in clip space. */
static void draw_fan(float reach, bool vary_w) {
    enum { BLADES = 24 };
    const float start = random_between(0, 1);
    test_vertex rim[BLADES], vertices[3 * BLADES];
    for (uint32_t i = 0; i < BLADES; i++) {
        const float angle = -((float)i + start + random_between(0, 0.5f)) * 2 * (float)M_PI / BLADES;
        const float radius = reach * random_between(1, 1.05f);
        rim[i] = with_w((test_vertex){radius * cosf(angle), radius * sinf(angle), 0.5f, 1, RED(1)},
                        vary_w ? random_between(0.1f, 10) : 1);
    }
    const test_vertex hub =
        vertex_at(random_below(16 * rig.width) / 16.0, random_below(16 * rig.height) / 16.0, 0.5, RED(1));
    for (uint32_t i = 0; i < BLADES; i++)
        memcpy(&vertices[3 * i], (test_vertex[]){hub, rim[i], rim[(i + 1) % BLADES]}, 3 * sizeof hub);
    draw_vertices(SCRIM_TOPOLOGY_TRIANGLE_LIST, vertices, COUNT_OF(vertices));
}

static void check_fans(uint32_t samples, const float *reaches, size_t count) {
    use_targets((target_desc){150, 70, samples, SCRIM_FORMAT_R32_FLOAT});
    use_shader("ps_4_0", "float4 main() : SV_Target { return 1; }");
    add_colors();
    for (size_t i = 0; i < count; i++) {
        clear_targets();
        for (uint32_t fan = 0; fan < 4; fan++)
            draw_fan(reaches[i], fan % 2);
        assert_all(read_color(0), RED(4), 0);
    }
}

SAMPLES_TEST(fans_cover_each_sample_once) { check_fans(samples, (float[]){2, 5}, 2); }
SAMPLES_TEST(huge_fans_cover_each_sample_once) { check_fans(samples, (float[]){100, 1000, 1e5f}, 3); }

/* The near plane cuts a tilted sheet of triangles; a mirrored sheet fills in the rest. */
SAMPLES_TEST(meshes_cut_by_the_near_plane_have_no_cracks) {
    enum { CELLS = 9, SIZE = 64 };
    use_targets((target_desc){SIZE, SIZE, samples, SCRIM_FORMAT_R32_FLOAT});
    use_shader("ps_4_0", "float4 main() : SV_Target { return 1; }");
    add_colors();
    test_vertex vertices[(CELLS + 1) * (CELLS + 1)];
    uint16_t indices[6 * CELLS * CELLS], *next = indices;
    for (uint32_t i = 0; i < COUNT_OF(vertices); i++) {
        const uint32_t column = i % (CELLS + 1), row = i / (CELLS + 1), below = i + CELLS + 1;
        const double x = 10.0 * column - 13 + random_between(-2, 2), y = 10.0 * row - 13 + random_between(-2, 2);
        vertices[i] = with_w(vertex_at(x, y, (x - 30) / 100, RED(1)), random_between(0.5f, 5));
        if (column < CELLS && row < CELLS)
            next = mempcpy(next, (uint16_t[]){i, i + 1, below, below, i + 1, below + 1}, 6 * sizeof *next);
    }
    use_vertices(vertices, COUNT_OF(vertices));
    SET(index_buffer, &(scrim_index_binding){make_buffer(indices, sizeof indices), SCRIM_FORMAT_R16_UINT});
    DRAW(.count = COUNT_OF(indices), .indexed = true);
    const picture drawn = read_color(0);
    for (uint32_t i = 0; i < SIZE * SIZE * samples; i++)
        assert_sample(drawn, i / samples % SIZE, i / samples / SIZE, i % samples, RED(i / samples % SIZE >= 30), 0);
}

DRAW_TEST(corners_snap_to_the_nearest_256th) {
    use_targets((target_desc){4, 4});
    draw_rect(0.5 + 0.4 / 256, 0, 2.5 + 0.4 / 256, 1, 0, RED(1));
    draw_rect(0.5 + 0.6 / 256, 1, 2.5 + 0.6 / 256, 2, 0, RED(2));
    draw_rect(0, 2.5 + 0.4 / 256, 1, 3.5 + 0.4 / 256, 0, RED(3));
    draw_rect(1, 2.5 + 0.6 / 256, 2, 3.5 + 0.6 / 256, 0, RED(4));
    assert_reds(read_color(0), "11.."
                               ".22."
                               "3..."
                               ".4..");
}

DRAW_TEST(culling_and_facing_follow_the_winding) {
    static const char *const EXPECTED[2][3] = {{"21", ".1", "2."}, {"12", "1.", ".2"}};
    use_targets((target_desc){2, 1});
    use_shader("ps_4_0", "float4 main(bool front : SV_IsFrontFace) : SV_Target { return front ? 2 : 1; }");
    for (int counter_clockwise = 0; counter_clockwise < 2; counter_clockwise++)
        for (scrim_cull cull = SCRIM_CULL_NONE; cull <= SCRIM_CULL_BACK; cull++) {
            clear_targets();
            SET(rasterizer, &(scrim_rasterizer_state){cull, .front_counter_clockwise = counter_clockwise});
            draw_rect(0, 0, 1, 1, 0, RED(0));
            draw_rect(2, 0, 1, 1, 0, RED(0));
            assert_reds(read_color(0), EXPECTED[counter_clockwise][cull - SCRIM_CULL_NONE]);
        }
}

/* ---- Clipping ---- */

static void draw_ramp(double left_z, double right_z) {
    DRAW_VERTICES(TRIANGLE_STRIP, vertex_at(0, 0, left_z, RED(1)), vertex_at(rig.width, 0, right_z, RED(1)),
                  vertex_at(0, rig.height, left_z, RED(1)), vertex_at(rig.width, rig.height, right_z, RED(1)));
}

DRAW_TEST(depth_planes_clip_unless_disabled) {
    use_targets((target_desc){8, 1, .depth = SCRIM_FORMAT_D32_FLOAT});
    SET(depth_stencil, &(scrim_depth_stencil_state){.depth_func = SCRIM_COMPARISON_ALWAYS});
    draw_ramp(-0.5, 1.5);
    assert_reds(read_color(0), "..1111..");

    SET(rasterizer, &(scrim_rasterizer_state){.depth_clip_disable = true});
    SET(viewports, &(scrim_viewport){0, 0, 8, 1, 0.25f, 0.75f}, 1);
    draw_ramp(-0.5, 1.5);
    assert_reds(read_color(0), "11111111");
    const picture depth = read_depth();
    for (uint32_t x = 0; x < 8; x++)
        assert_near(picture_at(depth, x, 0, 0).r, 0.25 + 0.5 * CLAMP((x + 0.5) / 4 - 0.5, 0, 1), 1e-6);
}

DRAW_TEST(depths_of_exactly_0_and_1_are_inside) {
    use_targets((target_desc){2, 1});
    draw_rect(0, 0, 1, 1, 0, RED(1));
    draw_rect(1, 0, 2, 1, 1, RED(2));
    assert_reds(read_color(0), "12");
}

/* A floor at y = -1 that runs from behind the eye to a distance of 8, where w is the distance. */
DRAW_TEST(what_lies_behind_the_eye_is_cut_away) {
    use_targets((target_desc){16, 16});
    for (int clips_depth = 0; clips_depth < 2; clips_depth++) {
        clear_targets();
        SET(rasterizer, &(scrim_rasterizer_state){.depth_clip_disable = !clips_depth});
        DRAW_VERTICES(TRIANGLE_STRIP, {-20, -1, 3.75f, 8, RED(8)}, {20, -1, 3.75f, 8, RED(8)},
                      {-20, -1, -2.25f, -4, RED(-4)}, {20, -1, -2.25f, -4, RED(-4)});
        DRAW_VERTICES(TRIANGLE_LIST, {-9, -9, 0, -1, RED(5)}, {0, 9, 0, -1, RED(5)}, {9, -9, 0, -1, RED(5)});
        const picture drawn = read_color(0);
        for (uint32_t i = 0; i < 16 * 16; i++) {
            const uint32_t y = i / 16;
            assert_pixel(drawn, i % 16, y, y < 9 ? (rgba){0} : RED(8 / (y + 0.5 - 8)), 0.02);
        }
    }
}

DRAW_TEST(clip_distances_cut_and_cull_distances_drop) {
    use_targets((target_desc){8, 4});
    use_shader("vs_4_0",
               "V main(float4 p : POSITION, float4 c : COLOR, out float2 clip : SV_ClipDistance0,"
               "       out float more : SV_ClipDistance1, out float cull : SV_CullDistance) {"
               "    clip = float2(0.75 + p.x, 0.5 - p.x); more = c.g; cull = c.b * p.x; V v = {p, c}; return v; }");
    use_shader("ps_4_0", "float4 main(V v, float2 clip : SV_ClipDistance0) : SV_Target { return 8 * clip.x; }");
    draw_rect(0, 0, 8, 1, 0, (rgba){0, 0, 1}); /* some corners pass the cull distance */
    draw_rect(0, 1, 3, 2, 0, (rgba){0, 0, 1});
    draw_rect(0, 2, 8, 3, 0, (rgba){0, -1, 0});
    draw_rect(0, 3, 3, 4, 0, (rgba){0, 1, -1});
    assert_reds(read_color(0), ".13579.."
                               "........"
                               "........"
                               ".13.....");
}

/* ---- Viewports and scissors ---- */

DRAW_TEST(viewports_place_and_bound_what_is_drawn) {
    use_targets((target_desc){8, 4});
    SET(viewports, &(scrim_viewport){1, 1, 2, 2, 0, 1}, 1);
    fill(0, RED(1));
    SET(viewports, &(scrim_viewport){4, -2, 8, 4, 0, 1}, 1);
    draw_rect(1, 3, 3, 4, 0, RED(2));
    SET(viewports, &(scrim_viewport){4.25f, 3, 2, 1, 0, 1}, 1);
    fill(0, RED(3));
    SET(viewports, &(scrim_viewport){0, 0, 0, 0, 0, 1}, 1);
    fill(0, RED(4));
    SET(viewports, &(scrim_viewport){100, 0, 8, 4, 0, 1}, 1);
    fill(0, RED(5));
    assert_reds(read_color(0), "........"
                               ".11..22."
                               ".11....."
                               "....33..");
}

SAMPLES_TEST(scissors_keep_whole_pixels) {
    use_targets((target_desc){140, 70, samples});
    SET(scissors, &(scrim_rect){3, -5, 131, 65}, 1);
    fill(0, RED(1));
    SET(rasterizer, &(scrim_rasterizer_state){.scissor_enable = true});
    fill(0, RED(2));
    SET(scissors, &(scrim_rect){9, 9, 3, 3}, 1);
    fill(0, RED(3));
    SET(scissors, NULL, 0);
    fill(0, RED(4));
    const picture drawn = read_color(0);
    for (uint32_t i = 0; i < 140 * 70; i++)
        assert_sample(drawn, i % 140, i / 140, i % samples, RED(i % 140 >= 3 && i % 140 < 131 && i / 140 < 65 ? 2 : 1),
                      1e-5);
}

DRAW_TEST(the_widest_target_is_drawn_to_its_last_pixel) {
    use_targets((target_desc){SCRIM_MAX_TEXTURE_SIZE, 2, .color = SCRIM_FORMAT_R32_FLOAT});
    fill(0, RED(1));
    draw_rect(16382.5, 0, 16383.5, 2, 0, RED(2));
    const picture drawn = read_color(0);
    for (uint32_t x = 0; x < SCRIM_MAX_TEXTURE_SIZE; x++)
        assert_pixel(drawn, x, x % 2, RED(x == 16382 ? 2 : 1), 1e-5);
}
