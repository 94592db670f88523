/* The input assembler: topologies, indices, cuts, instances and vertex formats. Stream output shows what it made. */
#include "streamed.h"

/* Vertex n holds n, and primitives are given as in "012 213". */
static void use_numbered_vertices(void) {
    float values[36];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = (float)i;
    use_layout(&(scrim_vertex_element){"N", SCRIM_FORMAT_R32_FLOAT}, 1);
    SET(vertex_buffer, 0, &(scrim_vertex_binding){make_buffer(values, sizeof values), sizeof *values});
    use_shader("vs_4_0", "float main(float n : N) : N { return n; }");
}

static void list_primitives(const char *kind, uint32_t size) {
    use_shader("gs_4_0", arena_print(&rig.memory,
                                     "struct P { float n : N; }; [maxvertexcount(7)]"
                                     "void main(%s P p[%u], inout PointStream<P> s) {"
                                     "    for (int i = 0; i < %u; i++) s.Append(p[i]);"
                                     "    P gap = {-1}; s.Append(gap); }",
                                     kind, size, size));
}

static void use_indices(const char *text, scrim_format format) {
    uint32_t wide[64] = {0};
    uint16_t narrow[64] = {0};
    for (size_t i = 0; text[i]; i++)
        narrow[i] = wide[i] = text[i] == '|' ? UINT32_MAX : (uint32_t)strtol((char[]){text[i], 0}, NULL, 36);
    const bool is_wide = format == SCRIM_FORMAT_R32_UINT;
    SET(index_buffer,
        &(scrim_index_binding){make_buffer(is_wide ? (void *)wide : narrow, strlen(text) * (is_wide ? 4 : 2)), format});
}

DRAW_TEST(topologies_give_their_vertices_in_order) {
    use_numbered_vertices();
    list_primitives("point", 1);
    assert_streamed("2 3 4 ", SCRIM_TOPOLOGY_POINT_LIST, 3, 2);
    list_primitives("line", 2);
    assert_streamed("01 23 ", SCRIM_TOPOLOGY_LINE_LIST, 5);
    assert_streamed("01 12 23 ", SCRIM_TOPOLOGY_LINE_STRIP, 4);
    list_primitives("triangle", 3);
    assert_streamed("012 345 ", SCRIM_TOPOLOGY_TRIANGLE_LIST, 8);
    assert_streamed("123 243 345 465 ", SCRIM_TOPOLOGY_TRIANGLE_STRIP, 6, 1);
    assert_streamed("", SCRIM_TOPOLOGY_TRIANGLE_STRIP, 2);
    assert_streamed("", SCRIM_TOPOLOGY_TRIANGLE_LIST, 0);
}

DRAW_TEST(topologies_with_adjacency_give_their_neighbours) {
    use_numbered_vertices();
    list_primitives("lineadj", 4);
    assert_streamed("0123 4567 ", SCRIM_TOPOLOGY_LINE_LIST_ADJ, 10);
    assert_streamed("0123 1234 ", SCRIM_TOPOLOGY_LINE_STRIP_ADJ, 5);
    list_primitives("triangleadj", 6);
    assert_streamed("012345 6789ab ", SCRIM_TOPOLOGY_TRIANGLE_LIST_ADJ, 17);
    assert_streamed("012543 ", SCRIM_TOPOLOGY_TRIANGLE_STRIP_ADJ, 7);
    assert_streamed("012643 256840 426987 ", SCRIM_TOPOLOGY_TRIANGLE_STRIP_ADJ, 10);
    assert_streamed("012643 256740 ", SCRIM_TOPOLOGY_TRIANGLE_STRIP_ADJ, 8);
}

DRAW_TEST(adjacency_is_dropped_without_a_geometry_shader) {
    use_numbered_vertices();
    assert_streamed("1256", SCRIM_TOPOLOGY_LINE_LIST_ADJ, 8);
    assert_streamed("1223", SCRIM_TOPOLOGY_LINE_STRIP_ADJ, 5);
    assert_streamed("02468a", SCRIM_TOPOLOGY_TRIANGLE_LIST_ADJ, 12);
    assert_streamed("024264468", SCRIM_TOPOLOGY_TRIANGLE_STRIP_ADJ, 10);
}

DRAW_TEST(an_index_of_all_ones_cuts_strips) {
    use_numbered_vertices();
    list_primitives("triangle", 3);
    use_indices("01234|5678||9a|bcd", SCRIM_FORMAT_R16_UINT);
    assert_streamed("012 132 234 567 687 bcd ", SCRIM_TOPOLOGY_TRIANGLE_STRIP, 18, .indexed = true);
    use_indices("|0123|456", SCRIM_FORMAT_R32_UINT);
    assert_streamed("123 243 567 ", SCRIM_TOPOLOGY_TRIANGLE_STRIP, 9, .indexed = true, .base_vertex = 1);
    list_primitives("line", 2);
    assert_streamed("01 12 23 45 56 ", SCRIM_TOPOLOGY_LINE_STRIP, 9, .indexed = true);
}

DRAW_TEST(an_index_of_all_ones_cuts_lists_too) {
    use_numbered_vertices();
    list_primitives("triangle", 3);
    use_indices("01234|567|8|9ab", SCRIM_FORMAT_R16_UINT);
    assert_streamed("012 567 9ab ", SCRIM_TOPOLOGY_TRIANGLE_LIST, 15, .indexed = true);
}

/* A long draw is shared among threads, none of which may lose count of the cuts before its part. */
DRAW_TEST(cuts_keep_the_winding_and_the_primitive_ids_of_long_strips) {
    enum { COUNT = 40000 };
    uint32_t *indices = ARENA_ARRAY(&rig.memory, uint32_t, COUNT), expected_count = 0;
    float *expected = ARENA_ARRAY(&rig.memory, float, 2 * COUNT);
    for (uint32_t i = 0, length = 0; i < COUNT; i++) {
        const bool cut = !random_below(i < COUNT / 2 ? 7 : 5000);
        indices[i] = cut ? UINT32_MAX : random_below(36);
        length = cut ? 0 : length + 1;
        if (length >= 3) {
            const uint32_t primitive = expected_count / 2;
            expected[expected_count++] = (float)primitive;
            expected[expected_count++] = (float)(indices[i - 2] + 36 * indices[i - length % 2]);
        }
    }
    use_numbered_vertices();
    use_shader("gs_4_0", "struct P { float n : N; }; [maxvertexcount(2)]"
                         "void main(triangle P p[3], uint id : SV_PrimitiveID, inout PointStream<P> s) {"
                         "    P a = {id}, b = {p[0].n + 36 * p[1].n}; s.Append(a); s.Append(b); }");
    SET(index_buffer, &(scrim_index_binding){make_buffer(indices, COUNT * sizeof *indices)});
    const numbers streamed =
        stream_numbers((scrim_draw_desc){SCRIM_TOPOLOGY_TRIANGLE_STRIP, COUNT, .indexed = true}, 2 * COUNT);
    assert_int_equal(streamed.count, expected_count);
    assert_memory_equal(streamed.values, expected, expected_count * sizeof *expected);
}

DRAW_TEST(offsets_and_bases_move_indices_and_vertices) {
    use_numbered_vertices();
    use_indices("9876543", SCRIM_FORMAT_R16_UINT);
    scrim_index_binding indices = scrim_get_state(rig.device)->index_buffer;
    scrim_vertex_binding vertices = scrim_get_state(rig.device)->vertex_buffers[0];
    indices.offset = 2;
    SET(index_buffer, &indices);
    assert_streamed("432", SCRIM_TOPOLOGY_POINT_LIST, 3, 1, .indexed = true, .base_vertex = -3);
    vertices.offset = 4;
    vertices.stride = 8;
    SET(vertex_buffer, 0, &vertices);
    assert_streamed("357", SCRIM_TOPOLOGY_POINT_LIST, 3, 1, .base_vertex = 5);
    vertices.stride = 0;
    SET(vertex_buffer, 0, &vertices);
    assert_streamed("111", SCRIM_TOPOLOGY_POINT_LIST, 3, 100);
}

DRAW_TEST(reads_past_a_buffer_give_zero) {
    use_numbered_vertices();
    use_shader("vs_4_0", "float main(float n : N, uint id : SV_VertexID) : N { return id == 0 ? 9 : n; }");
    /* Times the stride, this comes round to vertex 1 in 32 bits, as it does in lavapipe. */
    const uint32_t wrapping = rig.on_lavapipe ? 1000 : 0x40000001;
    SET(index_buffer, &(scrim_index_binding){make_buffer((uint32_t[]){35, 36, wrapping, 0xfffffffe, 1}, 20)});
    assert_streamed("z000199", SCRIM_TOPOLOGY_POINT_LIST, 7, .indexed = true);
    assert_streamed("y", SCRIM_TOPOLOGY_POINT_LIST, 1, .indexed = true, .base_vertex = -1);
    assert_streamed("0", SCRIM_TOPOLOGY_POINT_LIST, 1, 4, .indexed = true, .base_vertex = -2);
    assert_streamed("99", SCRIM_TOPOLOGY_POINT_LIST, 2, 0x7fffffff, .indexed = true);
    SET(vertex_buffer, 0, NULL);
    assert_streamed("900", SCRIM_TOPOLOGY_POINT_LIST, 3);
}

DRAW_TEST(ids_leave_out_the_base_vertex_and_the_first_instance) {
    use_shader("vs_4_0", "float main(uint v : SV_VertexID, uint i : SV_InstanceID) : N { return v + 10 * i; }");
    SET(input_layout, NULL);
    assert_streamed("01ab", SCRIM_TOPOLOGY_POINT_LIST, 2, 5, .instance_count = 2, .first_instance = 7);
    use_indices("0735", SCRIM_FORMAT_R32_UINT);
    assert_streamed("73hd", SCRIM_TOPOLOGY_POINT_LIST, 2, 1, .indexed = true, .base_vertex = 4, .instance_count = 2);
}

DRAW_TEST(instances_step_through_their_own_elements) {
    use_numbered_vertices();
    const scrim_vertex_binding numbered = scrim_get_state(rig.device)->vertex_buffers[0];
    SET(vertex_buffer, 15, &numbered);
    use_shader("vs_4_0",
               "float main(float n : N, float each : A, float third : B) : N { return n + each + 10 * third; }");
    use_layout(
        (scrim_vertex_element[]){{"N", SCRIM_FORMAT_R32_FLOAT},
                                 {"A", SCRIM_FORMAT_R32_FLOAT, .slot = 15, .per_instance = true},
                                 {"B", SCRIM_FORMAT_R32_FLOAT, .slot = 15, .per_instance = true, .instance_step = 3}},
        3);
    assert_streamed("011223de", SCRIM_TOPOLOGY_POINT_LIST, 2, .instance_count = 4);
    assert_streamed("bcdo", SCRIM_TOPOLOGY_POINT_LIST, 1, .instance_count = 4, .first_instance = 1);
}

DRAW_TEST(each_instance_starts_a_new_strip_and_counts_primitives_anew) {
    use_targets((target_desc){4, 2});
    use_shader("vs_4_0", "float4 main(uint v : SV_VertexID, uint i : SV_InstanceID) : SV_Position {"
                         "    return float4(v * 0.5 - 0.75, 0.5 - i, 0, 1); }");
    use_shader("ps_4_0", "float4 main(uint id : SV_PrimitiveID) : SV_Target { return id + 1; }");
    DRAW(SCRIM_TOPOLOGY_LINE_STRIP, 4, .instance_count = 2);
    assert_reds(read_color(0), "123."
                               "123.");
}

DRAW_TEST(primitive_ids_count_culled_triangles_and_flat_values_lead) {
    use_targets((target_desc){4, 2});
    use_shader("ps_4_0", "float4 main(uint id : SV_PrimitiveID, nointerpolation float4 c : COLOR) : SV_Target {"
                         "    return float4(id, c.r, 0, 0); }");
    const test_vertex start = vertex_at(0, 2, 0, RED(7));
    DRAW_VERTICES(TRIANGLE_STRIP, start, start, start, vertex_at(0, 0, 0, RED(8)), vertex_at(4, 2, 0, RED(9)),
                  vertex_at(4, 0, 0, RED(1)));
    assert_pixel(read_color(0), 0, 1, (rgba){2, 7}, 0);
    assert_pixel(read_color(0), 3, 0, (rgba){3, 8}, 0);
}

DRAW_TEST(vertex_formats_convert_and_fill_in_defaults) {
    static const struct {
        scrim_format format;
        uint32_t words[4];
        const char *type;
        rgba expected;
    } CASES[] = {
        {SCRIM_FORMAT_RGB32_FLOAT, {0x3f800000, 0xc0000000, 0x3f000000, 7}, "float4", {1, -2, 0.5f, 1}},
        {SCRIM_FORMAT_RG16_FLOAT, {0xbe003c00}, "float4", {1, -1.5f, 0, 1}},
        {SCRIM_FORMAT_RGBA8_UNORM, {0x3300ff66}, "float4", {0.4f, 1, 0, 0.2f}},
        {SCRIM_FORMAT_BGRA8_UNORM, {0x3300ff66}, "float4", {0, 1, 0.4f, 0.2f}},
        {SCRIM_FORMAT_RGBA8_SNORM, {0x007f8180}, "float4", {-1, -1, 1, 0}},
        {SCRIM_FORMAT_RGBA16_UNORM, {0xffff3333, 0}, "float4", {0.2f, 1, 0, 0}},
        {SCRIM_FORMAT_RG16_SNORM, {0x7fff8000}, "float4", {-1, 1, 0, 1}},
        {SCRIM_FORMAT_RGB10A2_UNORM, {3U << 30 | 341 << 20 | 1023}, "float4", {1, 0, 1 / 3.0f, 1}},
        {SCRIM_FORMAT_R8_UNORM, {0xffffff33}, "float4", {0.2f, 0, 0, 1}},
        {SCRIM_FORMAT_RGBA8_UINT, {0x040302ff}, "uint4", {255, 2, 3, 4}},
        {SCRIM_FORMAT_RG16_SINT, {0x0005fffe}, "int4", {-2, 5, 0, 1}},
        {SCRIM_FORMAT_R32_UINT, {1 << 20}, "uint4", {1 << 20, 0, 0, 1}},
    };
    use_targets((target_desc){1, 1});
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        use_shader("vs_4_0",
                   arena_print(&rig.memory, "V main(%s a : A) { V v = {float4(0, 0, 0, 1), (float4)a}; return v; }",
                               CASES[i].type));
        use_layout(&(scrim_vertex_element){"A", CASES[i].format}, 1);
        /* The element ends where the buffer does. */
        const uint32_t size = (uint32_t)scrim_format_image_size(CASES[i].format, 1, 1);
        SET(vertex_buffer, 0, &(scrim_vertex_binding){make_buffer(CASES[i].words, size), size});
        DRAW(SCRIM_TOPOLOGY_POINT_LIST, 1);
        assert_all(read_color(0), CASES[i].expected, 1e-6);
    }
}
