/* Geometry shaders and stream output. */
#include "streamed.h"

static void use_vertex_ids(void) {
    use_shader("vs_4_0",
               "float main(uint id : SV_VertexID, uint instance : SV_InstanceID) : N { return id + 10 * instance; }");
}

/* In the source, EMIT(stream, number) appends a P. */
static void use_geometry(const char *source) {
    use_shader("gs_5_0", arena_print(&rig.memory,
                                     "struct P { float n : N; };\n"
                                     "#define EMIT(s, number) { P made = {number}; s.Append(made); }\n%s",
                                     source));
}

DRAW_TEST(geometry_strips_become_lists_without_their_partial_primitives) {
    use_vertex_ids();
    use_geometry(
        "[maxvertexcount(12)] void main(point P p[1], inout TriangleStream<P> s) {"
        "    for (int i = 0; i < 12; i++) { EMIT(s, i); if (i == 4 || i == 6 || i == 9) s.RestartStrip(); } }");
    assert_streamed("012132234789012132234789", SCRIM_TOPOLOGY_POINT_LIST, 2);
    use_geometry("[maxvertexcount(6)] void main(point P p[1], inout LineStream<P> s) {"
                 "    for (int i = 0; i < 6; i++) { EMIT(s, i); if (i == 2 || i == 3) s.RestartStrip(); } }");
    assert_streamed("011245", SCRIM_TOPOLOGY_POINT_LIST, 1);
}

DRAW_TEST(geometry_output_stops_at_maxvertexcount) {
    use_vertex_ids();
    use_geometry("[maxvertexcount(4)] void main(point P p[1], inout TriangleStream<P> s) {"
                 "    [loop] for (int i = 0; i < 3 * p[0].n; i++) EMIT(s, i); }");
    assert_streamed("012012132012132", SCRIM_TOPOLOGY_POINT_LIST, 4);
}

DRAW_TEST(geometry_keeps_the_order_of_primitive_instance_and_emit) {
    enum { COUNT = 3000, INSTANCES = 3 };
    use_vertex_ids();
    use_geometry(
        "[instance(3)] [maxvertexcount(4)]"
        "void main(point P p[1], uint id : SV_PrimitiveID, uint copy : SV_GSInstanceID, inout PointStream<P> s) {"
        "    [loop] for (uint i = 0; i < (id + copy) % 5; i++) EMIT(s, p[0].n * 16 + copy * 4 + i); }");
    const numbers streamed =
        stream_numbers((scrim_draw_desc){SCRIM_TOPOLOGY_POINT_LIST, COUNT, .instance_count = 2}, 24 * COUNT);
    size_t next = 0;
    for (uint32_t n = 0; n < 2 * COUNT * INSTANCES; n++) {
        const uint32_t copy = n % INSTANCES, id = n / INSTANCES % COUNT, instance = n / INSTANCES / COUNT;
        for (uint32_t i = 0; i < (id + copy) % 5; i++) {
            assert_true(next < streamed.count);
            assert_near(streamed.values[next++], (id + 10 * instance) * 16 + copy * 4 + i, 0);
        }
    }
    assert_int_equal(streamed.count, next);
}

DRAW_TEST(geometry_can_emit_a_thousand_vertices) {
    use_vertex_ids();
    use_geometry("[maxvertexcount(1024)] void main(point P p[1], inout PointStream<P> s) {"
                 "    [loop] for (int i = 0; i < 1024; i++) EMIT(s, p[0].n * 1024 + i); }");
    const numbers streamed = stream_numbers((scrim_draw_desc){SCRIM_TOPOLOGY_POINT_LIST, 150}, 150 * 1024);
    assert_int_equal(streamed.count, 150 * 1024);
    for (size_t i = 0; i < streamed.count; i++)
        assert_near(streamed.values[i], (double)i, 0);
}

DRAW_TEST(geometry_reaches_the_rasterizer_as_triangles_lines_and_points) {
    static const char CORNER[] = "struct O { V v; uint id : SV_PrimitiveID; };"
                                 "O moved(V v, uint id, float x, float y) {"
                                 "    v.position.xy += float2(x, -y) / float2(4, 2); O o = {v, id + 4}; return o; }";
    static const char *const BODIES[][2] = {
        {"Triangle", "for (int i = 0; i < 4; i++) s.Append(moved(v[0], id, 2 * (i & 1) - 0.5, (i & 2) - 0.5));"},
        {"Line", "s.Append(moved(v[0], id, 2, 0)); s.Append(moved(v[0], id, 2, 2));"},
        {"Point", "s.Append(moved(v[0], id, 3, 0)); s.RestartStrip(); s.Append(moved(v[0], id, 3, 1));"},
    };
    use_targets((target_desc){8, 4});
    use_shader("ps_4_0", "float4 main(V v, uint id : SV_PrimitiveID) : SV_Target { return v.color + id; }");
    for (size_t i = 0; i < COUNT_OF(BODIES); i++) {
        use_shader("gs_4_0", arena_print(&rig.memory,
                                         "%s [maxvertexcount(4)] void main(point V v[1], uint id : SV_PrimitiveID,"
                                         "inout %sStream<O> s) { %s }",
                                         CORNER, BODIES[i][0], BODIES[i][1]));
        DRAW_VERTICES(POINT_LIST, vertex_at(0.5, 0.5, 0, RED(i)), vertex_at(4.5, 1.5, 0, RED(i)));
    }
    assert_reds(read_color(0), "4456...."
                               "44565567"
                               "....5567"
                               "........");
}

static void route_by_color(const char *semantic) {
    use_shader("gs_4_0", arena_print(&rig.memory,
                                     "struct O { V v; uint index : %s; }; [maxvertexcount(3)]"
                                     "void main(triangle V v[3], inout TriangleStream<O> s) {"
                                     "    for (int i = 0; i < 3; i++) { O o = {v[i], v[0].color.g}; s.Append(o); } }",
                                     semantic));
    use_shader("ps_4_0",
               arena_print(&rig.memory, "float4 main(V v, uint index : %s) : SV_Target { return v.color + index; }",
                           semantic));
}

DRAW_TEST(geometry_picks_the_layer) {
    use_targets((target_desc){2, 1, .depth = SCRIM_FORMAT_D16_UNORM, .layers = 4});
    scrim_targets targets = rig.targets;
    targets.color[0].first_layer = targets.depth.first_layer = 1;
    SET(targets, &targets);
    route_by_color("SV_RenderTargetArrayIndex");
    fill(0.25, (rgba){1, 2});
    fill(0.75, (rgba){1, 0});
    fill(0.5, (rgba){5, 2});
    draw_rect(1, 0, 2, 1, 0, (rgba){1, 3}); /* past the last layer */
    static const char *const EXPECTED[] = {"..", "14", "..", "33"};
    for (uint32_t layer = 0; layer < 4; layer++)
        assert_reds(read_picture((scrim_subresource){targets.color[0].texture, 0, layer}), EXPECTED[layer]);
}

DRAW_TEST(geometry_picks_the_viewport_with_its_scissor_and_depths) {
    use_targets((target_desc){8, 1, .depth = SCRIM_FORMAT_D32_FLOAT});
    SET(viewports, (scrim_viewport[]){{0, 0, 2, 1, 0, 1}, {2, 0, 3, 1, 0.5f, 1}, {5, 0, 3, 1, 0, 1}}, 3);
    SET(scissors, (scrim_rect[]){{0, 0, 8, 1}, {3, 0, 8, 1}, {0, 0, 7, 1}}, 3);
    SET(rasterizer, &(scrim_rasterizer_state){.scissor_enable = true});
    route_by_color("SV_ViewportArrayIndex");
    fill(0.5, (rgba){1, 1});
    fill(0.5, (rgba){1, 2});
    fill(0.5, (rgba){1, 7}); /* past the last viewport */
    assert_reds(read_color(0), "88.2233.");
    assert_pixel(read_depth(), 3, 0, RED(0.75), 1e-6);
}

/* ---- Stream output ---- */

static scrim_buffer *use_stream_buffer(uint32_t slot, size_t floats) {
    float *marks = ARENA_ARRAY(&rig.memory, float, floats);
    for (size_t i = 0; i < floats; i++)
        marks[i] = -1;
    scrim_buffer *buffer = make_buffer(marks, floats * sizeof *marks);
    SET(stream_buffer, slot, buffer, 0);
    return buffer;
}

#define assert_filled(buffer, text) assert_string_equal(spell(read_filled(buffer)), text)

DRAW_TEST(stream_output_follows_components_gaps_strides_and_slots) {
    use_shader("vs_4_0", "void main(uint id : SV_VertexID, out float4 a : A, out float2 b : B3) {"
                         "    a = float4(1, 2, 3, 4) + 10 * id; b = float2(5, 6) + 10 * id; }");
    const scrim_stream_element elements[] = {
        {"b3"}, {NULL, 0, 1}, {"A", 1, 2}, {"A", 3, .slot = 2}, {"B3", 0, 1, .slot = 2}};
    use_stream_layout((scrim_stream_layout_desc){elements, COUNT_OF(elements), .strides[2] = 16});
    scrim_buffer *first = use_stream_buffer(0, 32), *unused = use_stream_buffer(1, 4),
                 *third = use_stream_buffer(2, 32);
    DRAW(SCRIM_TOPOLOGY_POINT_LIST, 2);
    assert_filled(first, "56 23fg cd");
    assert_filled(unused, "");
    assert_filled(third, "45  ef  ");
}

DRAW_TEST(stream_output_appends_and_writes_only_whole_primitives) {
    use_vertex_ids();
    use_stream_layout((scrim_stream_layout_desc){&(scrim_stream_element){"N"}, 1});
    scrim_buffer *buffer = use_stream_buffer(0, 12);
    SET(stream_buffer, 0, buffer, 4);
    DRAW(.count = 3);
    DRAW(SCRIM_TOPOLOGY_LINE_LIST, 2);
    SET(stream_buffer, 0, NULL, 0);
    DRAW(.count = 3);
    SET(stream_buffer, 0, buffer, SCRIM_APPEND);
    DRAW(SCRIM_TOPOLOGY_POINT_LIST, 1);
    DRAW(.count = 9);
    assert_filled(buffer, " 012010012");
    float last;
    OK(scrim_buffer_read, buffer, 10 * sizeof last, &last, sizeof last);
    assert_near(last, -1, 0);
}

DRAW_TEST(one_full_or_unbound_buffer_halts_its_stream) {
    use_vertex_ids();
    use_stream_layout((scrim_stream_layout_desc){(scrim_stream_element[]){{"N"}, {"N", .slot = 1}}, 2});
    scrim_buffer *large = use_stream_buffer(0, 8);
    DRAW(SCRIM_TOPOLOGY_POINT_LIST, 5);
    assert_filled(large, "");
    scrim_buffer *small = use_stream_buffer(1, 3);
    DRAW(SCRIM_TOPOLOGY_POINT_LIST, 5);
    assert_filled(large, "012");
    assert_filled(small, "012");
}

DRAW_TEST(streams_go_their_own_ways_and_one_is_rasterized) {
    use_targets((target_desc){4, 1});
    use_vertex_ids();
    use_geometry("[maxvertexcount(4)] void main(point P p[1], inout PointStream<P> a, inout PointStream<V> b, inout "
                 "PointStream<P> c) {"
                 "    V v = {float4(p[0].n / 2 - 0.75, 0, 0, 1), (p[0].n + 5).xxxx};"
                 "    EMIT(a, p[0].n); if (p[0].n != 1) b.Append(v); EMIT(c, p[0].n + 20); EMIT(a, p[0].n + 10); }");
    const scrim_stream_element elements[] = {
        {"N"}, {"COLOR", 0, 1, .stream = 1, .slot = 3}, {"N", .stream = 2, .slot = 1}};
    use_stream_layout((scrim_stream_layout_desc){elements, COUNT_OF(elements), .rasterized_stream = 1});
    scrim_buffer *a = use_stream_buffer(0, 16), *b = use_stream_buffer(3, 16), *c = use_stream_buffer(1, 2);
    DRAW(SCRIM_TOPOLOGY_POINT_LIST, 3);
    assert_filled(a, "0a1b2c");
    assert_filled(b, "57");
    assert_filled(c, "kl");
    assert_reds(read_color(0), "5.7.");
}

DRAW_TEST(stream_output_precedes_culling_and_can_be_drawn_again) {
    use_targets((target_desc){2, 1});
    use_stream_layout((scrim_stream_layout_desc){(scrim_stream_element[]){{"SV_Position"}, {"COLOR"}}, 2});
    scrim_buffer *buffer = use_stream_buffer(0, 256);
    add_colors();
    draw_rect(0, 0, 1, 1, 0, RED(1));
    draw_rect(2, 0, 1, 1, 0, RED(3));
    assert_reds(read_color(0), "1.");

    SET(stream_layout, NULL);
    cull_nothing();
    SET(vertex_buffer, 0, &(scrim_vertex_binding){buffer, sizeof(test_vertex)});
    DRAW(.automatic = true);
    SET(vertex_buffer, 0, &(scrim_vertex_binding){buffer, sizeof(test_vertex), 6 * sizeof(test_vertex)});
    DRAW(.automatic = true, .instance_count = 2);
    SET(vertex_buffer, 0, &(scrim_vertex_binding){buffer, sizeof(test_vertex), 20 * sizeof(test_vertex)});
    DRAW(.automatic = true);
    assert_reds(read_color(0), "29");
}

/* Each number above 0 splits into its two predecessors, as particles do, with no wait between the generations. */
DRAW_TEST(automatic_draws_feed_on_each_other) {
    use_layout(&(scrim_vertex_element){"N", SCRIM_FORMAT_R32_FLOAT}, 1);
    use_shader("vs_4_0", "float main(float n : N) : N { return n; }");
    use_geometry("[maxvertexcount(2)] void main(point P p[1], inout PointStream<P> s) {"
                 "    if (p[0].n > 0) EMIT(s, p[0].n - 1); if (p[0].n > 1) EMIT(s, p[0].n - 2); }");
    use_stream_layout((scrim_stream_layout_desc){&(scrim_stream_element){"N"}, 1});
    scrim_buffer *buffers[] = {make_buffer((float[64]){6}, 256), make_buffer(NULL, 256)};
    for (uint32_t generation = 0; generation < 4; generation++) {
        SET(vertex_buffer, 0, &(scrim_vertex_binding){buffers[generation % 2], sizeof(float)});
        SET(stream_buffer, 0, buffers[1 - generation % 2], 0);
        DRAW(SCRIM_TOPOLOGY_POINT_LIST, 1, .automatic = generation > 0);
    }
    assert_filled(buffers[1], "32212110");
    assert_filled(buffers[0], "21101001000");
}

DRAW_TEST(stream_output_never_changes_a_draw_already_issued) {
    use_targets((target_desc){2, 1});
    scrim_buffer *buffer = make_buffer(&(float){3}, 4);
    use_shader("ps_4_0", "Buffer<float> b; float4 main() : SV_Target { return b[0]; }");
    SET(view, SCRIM_STAGE_PIXEL, 0, &(scrim_view){.buffer = buffer, .format = SCRIM_FORMAT_R32_FLOAT});
    draw_rect(0, 0, 1, 1, 0, RED(0));
    use_stream_layout(
        (scrim_stream_layout_desc){&(scrim_stream_element){"COLOR", 0, 1}, 1, .rasterizer_disable = true});
    SET(stream_buffer, 0, buffer, 0);
    DRAW_VERTICES(POINT_LIST, vertex_at(0.5, 0.5, 0, RED(8)));
    SET(stream_layout, NULL);
    draw_rect(1, 0, 2, 1, 0, RED(0));
    assert_reds(read_color(0), "38");
}
