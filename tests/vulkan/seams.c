/* Draws that cross the back end's own seams: batches, ring chunks, runs, journals, and the reruns of sorted draws.
 * These run with each rasterizer. */
#include "harness.h"

/* The first sorted draws of a device find its pool too small, and so run twice. */
DRAW_TEST(sorted_draws_that_run_again_see_each_update_as_before) {
    enum { SIZE = 32, LAYERS = 12 };
    use_targets((target_desc){SIZE, SIZE});
    add_colors();
    scrim_buffer *number = make_buffer(&(float){1}, sizeof(float));
    scrim_texture *scale =
        make_texture((scrim_texture_desc){.format = SCRIM_FORMAT_R32_FLOAT, .width = 1, .data = &(float){1}});
    use_shader("ps_4_0", "Buffer<float> number : register(t0); Texture2D<float> scale : register(t1);"
                         "float4 main() : SV_Target { return number.Load(0) * scale.Load(0); }");
    SET(view, SCRIM_STAGE_PIXEL, 0, &(scrim_view){.buffer = number, .format = SCRIM_FORMAT_R32_FLOAT});
    SET(texture, SCRIM_STAGE_PIXEL, 1, scale);
    OK(scrim_sorted_begin, rig.device, SCRIM_FAR_IS_GREATER);
    float sum = 0;
    for (int layer = 1; layer <= LAYERS; layer++) {
        fill(0.5, RED(0));
        sum += (float)(layer * layer);
        const float next = (float)layer + 1;
        OK(scrim_buffer_update, number, 0, &next, sizeof next);
        OK(scrim_texture_update, (scrim_subresource){scale}, &next, sizeof next);
    }
    OK(scrim_sorted_end, rig.device);
    assert_all(read_color(0), (rgba){sum, sum, sum, sum}, 0);
}

/* Together the buffers are too large for a uniform block, and the draws fill several chunks and batches. */
DRAW_TEST(constants_of_any_size_reach_their_own_draws) {
    enum { FLOATS = 16384, DRAWS = 140 };
    use_targets((target_desc){1, 1});
    add_colors();
    float *numbers = ARENA_ARRAY(&rig.memory, float, FLOATS);
    for (uint32_t i = 0; i < FLOATS; i++)
        numbers[i] = (float)i;
    scrim_buffer *changing = use_constants(SCRIM_STAGE_PIXEL, 0, numbers, FLOATS * sizeof *numbers);
    use_constants(SCRIM_STAGE_PIXEL, 1, numbers, FLOATS * sizeof *numbers);
    use_shader("ps_4_0",
               "cbuffer a : register(b0) { float4 first[4096]; } cbuffer b : register(b1) { float4 second[4096]; }"
               "float4 main(nointerpolation float4 c : COLOR) : SV_Target {"
               "    return float4(first[c.r].x, second[c.r + 4095].w, second[c.r + 4096].x, 1); }");
    fill(0, RED(0));
    for (uint32_t draw = 1; draw < DRAWS; draw++) {
        OK(scrim_buffer_update, changing, 0, &numbers[draw], sizeof *numbers);
        DRAW(.count = 3);
    }
    assert_all(read_color(0), (rgba){DRAWS * (DRAWS - 1) / 2.0f, DRAWS * (FLOATS - 1), 0, DRAWS}, 0);
}

/* Each draw is nearer than the last, and then a far one must fail against what the earlier runs left. */
DRAW_TEST(thousands_of_draws_share_one_depth) {
    enum { DRAWS = 2100 };
    use_targets((target_desc){2, 1, .depth = SCRIM_FORMAT_D32_FLOAT});
    add_colors();
    scrim_buffer *depth = use_constants(SCRIM_STAGE_VERTEX, 0, &(float){1}, sizeof(float));
    use_shader("vs_4_0", "float z; V main(float4 p : POSITION, float4 c : COLOR) { V v = {p.xy, z, 1, c}; return v; }");
    fill(0, RED(1));
    for (uint32_t draw = 1; draw <= DRAWS; draw++) {
        OK(scrim_buffer_update, depth, 0, &(float){draw % 100 ? 1 - (float)draw / 4096 : 0.9999f}, sizeof(float));
        DRAW(.count = 3);
    }
    const uint32_t passed = DRAWS - DRAWS / 100;
    assert_all(read_color(0), (rgba){passed, 0, 0, passed}, 0);
    assert_near(picture_at(read_depth(), 1, 0, 0).r, 1 - (DRAWS - 1) / 4096.0, 0);
}

static void draw_slope(float red) {
    DRAW_VERTICES(TRIANGLE_LIST, with_w(vertex_at(-3, -2, 0.137, RED(red)), 1.7f),
                  with_w(vertex_at(70, 1, 0.861, RED(red)), 9.1f), vertex_at(-1, 60, 0.413, RED(red)));
}

/* Stencil sends the second pass to the GPU's rasterizer, after the first one's vertices and shader have gone. */
DRAW_TEST(a_second_pass_finds_an_equal_depth) {
    use_targets((target_desc){16, 16, .depth = SCRIM_FORMAT_D24_UNORM_S8_UINT});
    draw_slope(1);
    OK(scrim_buffer_update, scrim_get_state(rig.device)->vertex_buffers[0].buffer, 0, &(test_vertex){0},
       sizeof(test_vertex));
    SET(depth_stencil, &(scrim_depth_stencil_state){.depth_func = SCRIM_COMPARISON_EQUAL, .stencil_enable = true});
    draw_slope(2);
    assert_all(read_color(0), RED(2), 1e-6);
}

DRAW_TEST(depth_outlives_the_buffer_and_texture_that_shaped_it) {
    use_targets((target_desc){2, 1, .depth = SCRIM_FORMAT_D32_FLOAT});
    const test_vertex corners[] = {vertex_at(0, 0, 0.25, RED(1)), vertex_at(8, 0, 0.25, RED(1)),
                                   vertex_at(0, 4, 0.25, RED(1))};
    scrim_buffer *vertices = scrim_buffer_create(rig.device, &(scrim_buffer_desc){sizeof corners, corners}, &rig.error);
    scrim_texture *holes = scrim_texture_create(
        rig.device, &(scrim_texture_desc){.format = SCRIM_FORMAT_R32_FLOAT, .width = 2, .data = (float[]){1, -1}},
        &rig.error);
    use_shader("ps_4_0", "Texture2D<float> holes;"
                         "float4 main(V v) : SV_Target { clip(holes.Load(int3(v.position.xy, 0))); return v.color; }");
    SET(vertex_buffer, 0, &(scrim_vertex_binding){vertices, sizeof(test_vertex)});
    SET(texture, SCRIM_STAGE_PIXEL, 0, holes);
    DRAW(.count = 3);
    SET(vertex_buffer, 0, NULL);
    SET(texture, SCRIM_STAGE_PIXEL, 0, NULL);
    scrim_buffer_release(vertices);
    scrim_texture_release(holes);
    OK(scrim_finish, rig.device);
    assert_reds(read_color(0), "1.");
    assert_near(picture_at(read_depth(), 0, 0, 0).r, 0.25, 0);
    assert_near(picture_at(read_depth(), 1, 0, 0).r, 1, 0);
}

/* A fan whose rim lies behind the eye, beyond the guard band and on the grid by turns. */
DRAW_TEST(edges_are_shared_between_near_and_distant_vertices) {
    enum { SIZE = 32, SPOKES = 12 };
    use_targets((target_desc){SIZE, SIZE, 4});
    add_colors();
    cull_nothing();
    test_vertex rim[SPOKES], fan[3 * SPOKES];
    for (int i = 0; i < SPOKES; i++) {
        const float angle = 6.2831853f * (float)i / SPOKES + 0.1f, w = (float[]){1, 1e-6f, -0.5f}[i % 3];
        rim[i] = (test_vertex){4 * cosf(angle), 4 * sinf(angle), w / 2, w, RED(1)};
    }
    for (int i = 0; i < SPOKES; i++) {
        fan[3 * i] = vertex_at(SIZE / 2.0, SIZE / 2.0, 0.5, RED(1));
        fan[3 * i + 1] = rim[i];
        fan[3 * i + 2] = rim[(i + 1) % SPOKES];
    }
    draw_vertices(SCRIM_TOPOLOGY_TRIANGLE_LIST, fan, 3 * SPOKES);
    assert_all(read_color(0), RED(1), 1e-5);
}

/* More textures than a run can choose among, on sprites from a geometry shader. */
DRAW_TEST(each_sprite_keeps_its_own_texture) {
    enum { COUNT = 20 };
    use_targets((target_desc){COUNT, 1});
    use_shader("gs_4_0", "[maxvertexcount(4)] void main(point V p[1], inout TriangleStream<V> s) {"
                         "    for (int i = 0; i < 4; i++) { V v = p[0];"
                         "        v.position.xy += float2((i & 1) * 0.1, -(i & 2)); s.Append(v); } }");
    use_shader("ps_4_0",
               "Texture2D map; SamplerState s; float4 main(V v) : SV_Target { return map.Sample(s, v.color.rg); }");
    test_vertex points[COUNT];
    scrim_texture *textures[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        points[i] = vertex_at(i, 0, 0, RED(0));
        textures[i] =
            make_texture((scrim_texture_desc){.format = SCRIM_FORMAT_R32_FLOAT, .width = 1, .data = &(float){i + 1}});
    }
    use_vertices(points, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        SET(texture, SCRIM_STAGE_PIXEL, 0, textures[i]);
        DRAW(SCRIM_TOPOLOGY_POINT_LIST, 1, i);
    }
    assert_reds(read_color(0), "123456789abcdefghijk");
}
