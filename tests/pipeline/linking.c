/* Which output reaches which input, and what a shader reads where nothing is bound. */
#include "harness.h"

static picture draw_with(const char *vertex_profile, const char *outputs, const char *pixel_profile,
                         const char *pixel) {
    use_targets((target_desc){1, 1});
    use_shader(vertex_profile, arena_print(&rig.memory, "float4 main(float4 p : POSITION, %s return p; }", outputs));
    use_shader(pixel_profile, pixel);
    fill(0, RED(0));
    return read_color(0);
}

DRAW_TEST(stages_link_by_semantic_in_any_order) {
    assert_all(draw_with("vs_4_0",
                         "out float a : a, out float2 b : B1, out float c : B0, out int d : D) : SV_Position {"
                         "    a = 1; b = float2(2, 3); c = 4; d = -5;",
                         "ps_4_0",
                         "float4 main(int d : D, float2 b : b1, float a : A0) : SV_Target { return float4(d, b, a); }"),
               (rgba){-5, 2, 3, 1}, 1e-5);
}

DRAW_TEST(stages_link_by_order_when_names_differ) {
    assert_all(draw_with("vs_4_0", "out float2 a : UV, out float3 b : NORMAL) : SV_Position { a = float2(1, 2); b = 3;",
                         "ps_4_0",
                         "float4 main(float2 a : TEXCOORD0, float2 b : NORMAL) : SV_Target { return float4(a, b); }"),
               (rgba){1, 2, 3, 3}, 1e-5);
}

DRAW_TEST(an_input_that_nothing_feeds_reads_zero) {
    assert_all(
        draw_with("vs_4_0", "out float a : A, out float b : B) : SV_Position { a = 1; b = 2;", "ps_4_0",
                  "float4 main(float c : COLOR, float2 a : A, uint layer : SV_RenderTargetArrayIndex) : SV_Target {"
                  "    return float4(c, a, layer); }"),
        (rgba){0, 1, 0, 0}, 1e-5);
}

DRAW_TEST(old_and_new_shader_models_link_by_semantic) {
    assert_all(draw_with("vs_2_0", "out float2 t : TEXCOORD1, out float4 c : COLOR0) : POSITION { t = 5; c = 0.5;",
                         "ps_4_0",
                         "float4 main(V v, float4 t : TEXCOORD1) : SV_Target { return float4(v.color.r, t.yzw); }"),
               (rgba){0.5, 5, 0, 1}, 1e-5);
    assert_all(
        draw_with("vs_4_0", "out float2 t : TEXCOORD1) : SV_Position { t = 5;", "ps_2_0",
                  "float4 main(float2 a : TEXCOORD0, float2 b : TEXCOORD1, float4 diffuse : COLOR0,"
                  "            float4 specular : COLOR1) : COLOR { return float4(a.x, b.x, diffuse.g, specular.g); }"),
        (rgba){0, 5, 1, 0}, 1e-5);
}

DRAW_TEST(a_layout_need_not_have_what_feeds_nothing) {
    assert_all(draw_with("vs_4_0", "float3 n : NORMAL, out float3 unread : NORMAL) : SV_Position { unread = n;",
                         "ps_4_0", "float4 main() : SV_Target { return 2; }"),
               (rgba){2, 2, 2, 2}, 0);
}

DRAW_TEST(many_varyings_of_every_kind_arrive) {
    assert_all(
        draw_with("vs_4_1",
                  "out float4 a[10] : A, out float4 b[10] : B, out uint4 c[10] : C) : SV_Position {"
                  "    for (int i = 0; i < 10; i++) { a[i] = b[i] = p.w * (i + float4(0, 1, 2, 3)); c[i] = p.w * i; }",
                  "ps_4_1",
                  "float4 main(float4 a[10] : A, noperspective float4 b[10] : B, uint4 c[10] : C) : SV_Target {"
                  "    float4 sum = 0; for (int i = 0; i < 10; i++) sum += (a[i] + 2 * b[i] - 3.0 * c[i]) * i;"
                  "    return sum; }"),
        (rgba){0, 135, 270, 405}, 1e-2);
}

DRAW_TEST(unbound_and_short_buffers_read_zero) {
    use_targets((target_desc){1, 1});
    use_shader("vs_4_0", "cbuffer near : register(b0) { float first; };"
                         "V main(float4 p : POSITION) { V v = {p, first.xxxx}; return v; }");
    use_shader(
        "ps_4_0",
        "cbuffer small : register(b5) { float4 rows[200]; }; cbuffer absent : register(b13) { float4 none; };"
        "Texture2D t : register(t127); Buffer<float4> b; SamplerState s;"
        "float4 main(V v) : SV_Target { float4 zero = t.Sample(s, 0) + t.Load(0) + b[0] + none + rows[199];"
        "    return zero + float4(v.color.r, rows[0].y, rows[v.position.x * 2].x, rows[v.position.x * 9000].x); }");
    scrim_buffer *shared = use_constants(SCRIM_STAGE_VERTEX, 0, (float[]){1, 2, 0, 0, 3}, 20);
    SET(constant_buffer, SCRIM_STAGE_PIXEL, 5, shared);
    fill(0, RED(0));
    assert_all(read_color(0), (rgba){1, 2, 3, 0}, 1e-6);
}

DRAW_TEST(bindings_follow_their_registers_in_every_stage) {
    use_targets((target_desc){1, 1});
    static const char DECLARATIONS[] = "Texture2D t : register(t9); SamplerState s : register(s7);"
                                       "cbuffer c : register(b3) { float k; };"
                                       "float value() { return k * t.SampleLevel(s, float2(1.25, 0), 0).r; }";
    use_shader("vs_4_0",
               arena_print(&rig.memory, "%s V main(float4 p : POSITION) { V v = {p, value().xxxx}; return v; }",
                           DECLARATIONS));
    use_shader("gs_4_0", arena_print(&rig.memory,
                                     "%s [maxvertexcount(3)] void main(triangle V v[3], inout TriangleStream<V> o) {"
                                     "for (int i = 0; i < 3; i++) { v[i].color.g = value(); o.Append(v[i]); } }",
                                     DECLARATIONS));
    use_shader("ps_4_0",
               arena_print(&rig.memory, "%s float4 main(V v) : SV_Target { return float4(v.color.rg, value(), 0); }",
                           DECLARATIONS));
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++) {
        const float texels[] = {1 + stage, 5 + stage};
        SET(texture, stage, 9,
            make_texture((scrim_texture_desc){.format = SCRIM_FORMAT_R32_FLOAT, .width = 2, .data = texels}));
        SET(sampler, stage, 7,
            stage == SCRIM_STAGE_GEOMETRY ? NULL : make_sampler((scrim_sampler_desc){.address_u = SCRIM_ADDRESS_WRAP}));
        use_constants(stage, 3, &(float){10 + stage}, 4);
    }
    fill(0, RED(0));
    assert_all(read_color(0), (rgba){10, 66, 36, 0}, 1e-4);
}

DRAW_TEST(a_texture_one_texel_high_serves_as_1d) {
    use_targets((target_desc){1, 1});
    use_shader(
        "ps_4_0",
        "Texture1D t; SamplerState s; float4 main() : SV_Target { uint width; t.GetDimensions(width);"
        "    return float4(t.Sample(s, 0.5).r, t.Load(int2(3, 0)).r, t.SampleGrad(s, 0.125, 0, 0, 1).r, width); }");
    SET(texture, SCRIM_STAGE_PIXEL, 0,
        make_texture(
            (scrim_texture_desc){.format = SCRIM_FORMAT_R32_FLOAT, .width = 4, .data = (float[]){1, 2, 4, 8}}));
    SET(sampler, SCRIM_STAGE_PIXEL, 0, make_sampler((scrim_sampler_desc){.address_v = SCRIM_ADDRESS_BORDER}));
    fill(0, RED(0));
    assert_all(read_color(0), (rgba){3, 8, 2, 4}, 1e-5);
}

DRAW_TEST(integers_keep_their_bits_whatever_the_sign) {
    use_targets((target_desc){1, 1, .color = SCRIM_FORMAT_RG32_SINT});
    use_shader("ps_4_1", "Texture2D<int> a; Texture2DMS<uint> b;"
                         "uint2 main() : SV_Target { return uint2(a.Load(0), b.Load(0, 0)); }");
    scrim_texture *texture = make_texture(
        (scrim_texture_desc){.format = SCRIM_FORMAT_R32_UINT, .width = 1, .data = &(uint32_t){0xfedcba98}});
    SET(texture, SCRIM_STAGE_PIXEL, 0, texture);
    SET(texture, SCRIM_STAGE_PIXEL, 1, texture);
    fill(0, RED(0));
    assert_memory_equal(read_bytes((scrim_subresource){rig.targets.color[0].texture}),
                        ((uint32_t[]){0xfedcba98, 0xfedcba98}), 8);
}

DRAW_TEST(channels_of_32_bits_take_any_type_as_it_is) {
    use_targets((target_desc){1, 1, .color = SCRIM_FORMAT_R32_UINT});
    use_shader("ps_4_0", "float main() : SV_Target { return 1; }");
    fill(0, RED(0));
    assert_all(read_color(0), RED(0x3f800000), 0);
    use_targets((target_desc){1, 1, .color = SCRIM_FORMAT_R32_FLOAT});
    use_shader("ps_4_0", "uint main() : SV_Target { return 0x40400000; }");
    fill(0, RED(0));
    assert_all(read_color(0), RED(3), 0);
}

/* A second pass with EQUAL depends on this. */
DRAW_TEST(a_vertex_shader_gives_one_position_whatever_follows_it) {
    use_targets((target_desc){32, 32, .depth = SCRIM_FORMAT_D32_FLOAT});
    use_shader("vs_4_0", "V main(float4 p : POSITION, float4 c : COLOR) { float4 product = p * (0.9 + 0.1 * c);"
                         "    V v = {product + 0.01 * c.x, product}; return v; }");
    const test_vertex vertices[] = {{-2, 2, 0.3f, 1, random_color(0, 1)},
                                    {6, 2, 0.7f, 1, random_color(0, 1)},
                                    {-2, -6, 0.1f, 1, random_color(0, 1)}};
    draw_vertices(SCRIM_TOPOLOGY_TRIANGLE_LIST, vertices, 3);
    use_shader("ps_4_0", "float4 main() : SV_Target { return 7; }");
    SET(depth_stencil, &(scrim_depth_stencil_state){.depth_func = SCRIM_COMPARISON_EQUAL});
    DRAW(.count = 3);
    assert_all(read_color(0), (rgba){7, 7, 7, 7}, 0);
}
