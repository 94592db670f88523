/* Input that must do no harm. */
#include <float.h>

#include "harness.h"

DRAW_TEST(a_nan_position_drops_its_primitive) {
    use_targets((target_desc){4, 4});
    cull_nothing();
    for (uint32_t i = 0; i < 12; i++) {
        test_vertex vertices[] = {
            {-0.9f, 0.9f, 0.5f, 1, RED(1)}, {0.9f, 0.9f, 0.5f, 1, RED(1)}, {0, -0.9f, 0.5f, 1, RED(1)}};
        test_vertex *spoiled = &vertices[i / 4];
        *(float *[]){&spoiled->x, &spoiled->y, &spoiled->z, &spoiled->w}[i % 4] = NAN;
        draw_vertices(SCRIM_TOPOLOGY_TRIANGLE_LIST, vertices, 3);
        DRAW_VERTICES(LINE_LIST, *spoiled, vertices[(i / 4 + 1) % 3]);
        DRAW_VERTICES(POINT_LIST, *spoiled);
    }
    assert_all(read_color(0), (rgba){0}, 0);
}

/* What they cover is left open, but it lies within the scissor, and the device goes on working. */
SAMPLES_TEST(wild_positions_stay_within_the_scissor) {
    static const float WILD[] = {0,    -0.0f,  1,     -1,      0.3f,     1e-40f,   1e-20f,    -1e-7f,
                                 1e5f, -1e10f, 1e30f, FLT_MAX, -FLT_MAX, INFINITY, -INFINITY, NAN};
    enum { COUNT = 1500, SIZE = 72 };
    use_targets((target_desc){SIZE, SIZE, samples, SCRIM_FORMAT_RGBA8_UNORM, SCRIM_FORMAT_D16_UNORM});
    SET(scissors, &(scrim_rect){60, 60, 70, 70}, 1);
    SET(legacy, &(scrim_legacy_state){.point_size = 1e30f, .point_size_max = FLT_MAX});
    test_vertex *vertices = ARENA_ARRAY(&rig.memory, test_vertex, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        float position[4];
        for (int k = 0; k < 4; k++)
            position[k] = random_below(3) ? random_between(k < 2 ? -1 : 0, 1) : WILD[random_below(COUNT_OF(WILD))];
        vertices[i] = (test_vertex){position[0], position[1], position[2], position[3], RED(WILD[i % COUNT_OF(WILD)])};
    }
    use_vertices(vertices, COUNT);
    for (uint32_t flags = 0; flags < 4; flags++) {
        SET(rasterizer,
            &(scrim_rasterizer_state){SCRIM_CULL_NONE, .wireframe = flags & 1, .depth_clip_disable = flags & 2,
                                      .scissor_enable = true, .multisample_enable = flags == 1,
                                      .slope_scaled_depth_bias = (float)flags});
        DRAW(SCRIM_TOPOLOGY_TRIANGLE_STRIP, COUNT);
        DRAW(SCRIM_TOPOLOGY_LINE_STRIP, COUNT);
        DRAW(SCRIM_TOPOLOGY_POINT_LIST, COUNT);
    }
    SET(depth_stencil, &(scrim_depth_stencil_state){.depth_disable = true});
    SET(rasterizer, &(scrim_rasterizer_state){.scissor_enable = true});
    fill(0, RED(1));
    const picture drawn = read_color(0);
    for (uint32_t i = 0; i < SIZE * SIZE; i++) {
        const uint32_t x = i % SIZE, y = i / SIZE;
        const bool inside = x >= 60 && x < 70 && y >= 60 && y < 70;
        const bool at_edge = x == 59 || x == 69 || y == 59 || y == 69;
        if (!(at_edge && rig.on_lavapipe && samples > 1)) /* its scissor is half a pixel off for samples */
            assert_sample(drawn, x, y, i % samples, inside ? RED(1) : (rgba){0}, 0);
    }
}

DRAW_TEST(scaling_a_position_changes_nothing) {
    use_targets((target_desc){4, 1});
    for (uint32_t x = 0; x < 4; x++) {
        const float w = (float[]){0x1p-60f, 0x1p-20f, 0x1p20f, 0x1p60f}[x];
        DRAW_VERTICES(TRIANGLE_LIST, with_w(vertex_at(x, 0, 0.5, RED(x + 1)), w),
                      with_w(vertex_at(x + 1.5, 0, 0.5, RED(x + 1)), w), with_w(vertex_at(x, 1.5, 0.5, RED(x + 1)), w));
    }
    assert_reds(read_color(0), "1234");
}

DRAW_TEST(drawing_with_no_targets_does_nothing) {
    use_targets((target_desc){1, 1});
    SET(targets, NULL);
    fill(0, RED(1));
    SET(viewports, &(scrim_viewport){0, 0, 100, 100, 0, 1}, 1);
    fill(0, RED(1));
    assert_reds(read_color(0), ".");
}

/* The error may come from the draw, or from the next call that waits. */
static void check_endless(const char *profile, const char *source) {
    use_targets((target_desc){200, 200});
    scrim_state_block *saved = scrim_state_save(rig.device, SCRIM_STATE_SHADERS, &rig.error);
    use_shader(profile, source);
    use_vertices((test_vertex[]){{-1, 1, 0, 1, RED(1)}, {3, 1, 0, 1, RED(1)}, {-1, -3, 0, 1, RED(1)}}, 3);
    SET(viewports, &(scrim_viewport){0, 0, rig.on_cpu ? 200 : 2, rig.on_cpu ? 200 : 2, 0, 1}, 1);
    const bool finished =
        scrim_draw(rig.device, &(scrim_draw_desc){.count = 3}, &rig.error) && scrim_finish(rig.device, &rig.error);
    scrim_state_restore(saved);
    harness_check_refusal(finished, SCRIM_ERROR_ENDLESS_LOOP, "loop", __FILE__, __LINE__);

    SET(viewports, NULL, 0);
    fill(0, RED(2));
    assert_all(read_color(0), RED(2), 1e-5);
}

#define ENDLESS(x) "[loop] while (" x ".a > 0) " x ".r += 1;"

DRAW_TEST(an_endless_vertex_shader_is_an_error) {
    check_endless("vs_4_0", "V main(float4 p : POSITION, float4 c : COLOR) {" ENDLESS("c") "V v = {p, c}; return v; }");
}

DRAW_TEST(an_endless_geometry_shader_is_an_error) {
    check_endless("gs_4_0", "[maxvertexcount(1)] void main(triangle V v[3], inout PointStream<V> s) {"
                            "    V first = v[0];" ENDLESS("first.color") "s.Append(first); }");
}

DRAW_TEST(an_endless_pixel_shader_is_an_error) {
    check_endless("ps_4_0", "float4 main(V v) : SV_Target {" ENDLESS("v.color") "return v.color; }");
}
