/* Direct3D 9's conventions. */
#include "harness.h"

#define LEGACY(...) SET(legacy, &(scrim_legacy_state){__VA_ARGS__})

static void use_old_vertex_shader(const char *profile) {
    use_shader(profile, "void main(inout float4 p : POSITION, inout float4 c : COLOR) {}");
}

static void use_old_pixel_shader(const char *profile) {
    use_shader(profile, "float4 main(float4 c : COLOR) : COLOR { return c; }");
}

DRAW_TEST(legacy_pixel_centers_are_whole_numbers) {
    use_targets((target_desc){4, 4});
    use_old_vertex_shader("vs_3_0");
    use_old_pixel_shader("ps_3_0");
    draw_rect(0.75, 0.75, 1.25, 1.25, 0, RED(1));
    draw_rect(2.25, 0.25, 2.75, 0.75, 0, RED(2));
    LEGACY(.pixel_centers = SCRIM_CENTERS_D3D10);
    draw_rect(2.25, 2.25, 2.75, 2.75, 0, RED(3));
    assert_reds(read_color(0), "...."
                               ".1.."
                               "..3."
                               "....");
}

DRAW_TEST(legacy_pixel_centers_can_be_asked_for) {
    use_targets((target_desc){4, 2});
    LEGACY(.pixel_centers = SCRIM_CENTERS_D3D9);
    SET(viewports, &(scrim_viewport){1, 0, 2, 2, 0, 1}, 1);
    DRAW_VERTICES(TRIANGLE_STRIP, {-1, 1, 0, 1, RED(1)}, {1, 1, 0, 1, RED(5)}, {-1, -1, 0, 1, RED(1)},
                  {1, -1, 0, 1, RED(5)});
    assert_reds(read_color(0), ".13."
                               ".13.");
}

DRAW_TEST(legacy_vpos_and_vface) {
    use_targets((target_desc){4, 4});
    use_old_vertex_shader("vs_3_0");
    use_shader("ps_3_0",
               "float4 main(float2 p : VPOS, float face : VFACE) : COLOR { return float4(p, sign(face), 0); }");
    cull_nothing();
    fill(0, RED(0));
    draw_rect(1.5, -1, -1, 5, 0, RED(0));
    assert_pixel(read_color(0), 3, 2, (rgba){3, 2, 1, 0}, 0);
    assert_pixel(read_color(0), 0, 1, (rgba){0, 1, -1, 0}, 0);
}

DRAW_TEST(legacy_colors_are_clamped_at_the_vertices_below_model_3) {
    use_targets((target_desc){1, 1});
    use_old_vertex_shader("vs_2_0");
    use_old_pixel_shader("ps_2_0");
    /* The pixel is a quarter of the way to the second vertex. */
    const test_vertex vertices[] = {vertex_at(-1, -1, 0, (rgba){0, 2, -1, 1}), vertex_at(3, -1, 0, (rgba){4, 2, 1, 1}),
                                    vertex_at(-1, 3, 0, (rgba){0, 2, -1, 1})};
    draw_vertices(SCRIM_TOPOLOGY_TRIANGLE_LIST, vertices, 3);
    assert_all(read_color(0), (rgba){0.25, 1, 0.25, 1}, 1e-5);
    use_old_vertex_shader("vs_3_0");
    use_old_pixel_shader("ps_3_0");
    DRAW(.count = 3);
    assert_all(read_color(0), (rgba){1, 2, -0.5, 1}, 1e-5);
    LEGACY(.flat_shading = true);
    DRAW(.count = 3);
    assert_all(read_color(0), (rgba){0, 2, -1, 1}, 0);
}

DRAW_TEST(legacy_attributes_have_defaults_and_convert_by_value) {
    use_targets((target_desc){1, 1});
    use_shader("vs_3_0", "float4 main(float4 p : POSITION, float4 n : NORMAL, float4 bones : BLENDINDICES,"
                         "            int4 whole : COLOR, out float4 t : TEXCOORD) : POSITION {"
                         "    t = float4(n.zw, bones.y, whole.x); return p; }");
    use_shader("ps_3_0", "float4 main(float4 t : TEXCOORD) : COLOR { return t; }");
    use_layout((scrim_vertex_element[]){{"POSITION", SCRIM_FORMAT_RGBA32_FLOAT},
                                        {"COLOR", SCRIM_FORMAT_R32_FLOAT, 16},
                                        {"BLENDINDICES", SCRIM_FORMAT_RGBA8_UINT, .slot = 1}},
               3);
    SET(vertex_buffer, 1, &(scrim_vertex_binding){make_buffer((uint8_t[]){0, 200, 0, 0}, 4)});
    fill(0, RED(3));
    assert_all(read_color(0), (rgba){0, 1, 200, 3}, 1e-4);
}

DRAW_TEST(legacy_samplers_without_a_fitting_texture_read_opaque_black) {
    use_targets((target_desc){5, 1});
    use_shader("ps_3_0", "sampler s : register(s2); float4 main() : COLOR { return tex2D(s, 0.5); }");
    const rgba texels[6] = {{1, 2, 3, 4}};
    scrim_texture_desc desc = {.format = SCRIM_FORMAT_RGBA32_FLOAT, .width = 1, .data = texels};
    scrim_texture *flat = make_texture(desc);
    desc.type = SCRIM_TEXTURE_CUBE;
    scrim_texture *cube = make_texture(desc);
    desc.type = SCRIM_TEXTURE_3D;
    scrim_texture *const textures[] = {NULL, flat, cube, make_texture(desc), flat};
    for (uint32_t x = 0; x < COUNT_OF(textures); x++) {
        SET(texture, SCRIM_STAGE_PIXEL, 2, textures[x]);
        draw_rect(x - 0.5, -1, x + 0.5, 1, 0, RED(0));
    }
    for (uint32_t x = 0; x < COUNT_OF(textures); x++)
        assert_pixel(read_color(0), x, 0, textures[x] == flat ? texels[0] : (rgba){0, 0, 0, 1}, 1e-6);
}

DRAW_TEST(legacy_alpha_test_compares_bytes) {
    static const char *const PASSED[] = {"111", "...", "1..", ".1.", "11.", "..1", "1.1", ".11", "111"};
    use_targets((target_desc){3, 1, .depth = SCRIM_FORMAT_D16_UNORM});
    for (scrim_comparison func = 0; func <= SCRIM_COMPARISON_ALWAYS; func++) {
        clear_targets();
        LEGACY(.alpha_func = func, .alpha_ref = 100 / 255.0f);
        for (uint32_t x = 0; x < 3; x++)
            draw_rect(x, 0, x + 1, 1, 0, (rgba){1, 0, 0, (99.3f + (float)x) / 255});
        assert_reds(read_color(0), PASSED[func]);
        assert_near(picture_at(read_depth(), 0, 0, 0).r, PASSED[func][0] == '.', 0);
    }
}

DRAW_TEST(legacy_alpha_test_clamps_as_the_target_does) {
    LEGACY(.alpha_func = SCRIM_COMPARISON_GREATER, .alpha_ref = 1);
    use_targets((target_desc){1, 1});
    fill(0, (rgba){1, 0, 0, 1.5f});
    assert_reds(read_color(0), "1");
    use_targets((target_desc){1, 1, .color = SCRIM_FORMAT_RGBA8_UNORM});
    fill(0, (rgba){1, 0, 0, 1.5f});
    assert_reds(read_color(0), ".");
}

static void check_fog(scrim_legacy_state fog, double clearness) {
    fog.fog_enable = true;
    fog.fog_color[1] = 0.5f;
    SET(legacy, &fog);
    const rgba color = {1, 0, 0, 0.75f};
    DRAW_VERTICES(TRIANGLE_LIST, with_w(vertex_at(-1, -1, 0.25, color), 4), with_w(vertex_at(5, -1, 0.25, color), 4),
                  with_w(vertex_at(-1, 5, 0.25, color), 4));
    assert_all(read_color(0), (rgba){clearness, 0.5 * (1 - clearness), 0, 0.75}, 1e-4);
}

DRAW_TEST(legacy_table_fog_follows_its_formulas) {
    use_targets((target_desc){1, 1});
    use_old_vertex_shader("vs_2_0");
    use_old_pixel_shader("ps_2_0");
    check_fog((scrim_legacy_state){.fog_table_mode = SCRIM_FOG_LINEAR, .fog_start = 2, .fog_end = 12}, 0.8);
    check_fog((scrim_legacy_state){.fog_table_mode = SCRIM_FOG_LINEAR, .fog_start = 1, .fog_end = 3}, 0);
    check_fog((scrim_legacy_state){.fog_table_mode = SCRIM_FOG_LINEAR, .fog_start = 5, .fog_end = 5}, 1);
    check_fog((scrim_legacy_state){.fog_table_mode = SCRIM_FOG_LINEAR, .fog_end = 1, .fog_from_z = true}, 0.75);
    check_fog((scrim_legacy_state){.fog_table_mode = SCRIM_FOG_EXP, .fog_density = 0.125f}, exp(-0.5));
    check_fog((scrim_legacy_state){.fog_table_mode = SCRIM_FOG_EXP2, .fog_density = 0.125f}, exp(-0.25));
    use_old_vertex_shader("vs_3_0");
    use_old_pixel_shader("ps_3_0");
    check_fog((scrim_legacy_state){.fog_table_mode = SCRIM_FOG_EXP, .fog_density = 1}, 1);
}

DRAW_TEST(legacy_vertex_fog_comes_from_fog_or_specular_alpha) {
    use_targets((target_desc){1, 1});
    use_old_pixel_shader("ps_2_0");
    use_shader("vs_2_0", "void main(inout float4 p : POSITION, inout float4 c : COLOR, out float4 s : COLOR1,"
                         "          out float f : FOG) { s = 0.1; f = 0.6; }");
    check_fog((scrim_legacy_state){0}, 0.6);
    use_shader("vs_2_0",
               "void main(inout float4 p : POSITION, inout float4 c : COLOR, out float4 s : COLOR1) { s = 0.1; }");
    check_fog((scrim_legacy_state){0}, 0.1);
    use_old_vertex_shader("vs_2_0");
    check_fog((scrim_legacy_state){0}, 1);
}

DRAW_TEST(legacy_points_take_their_size_from_state_or_shader) {
    use_targets((target_desc){16, 4});
    LEGACY(.point_size = 2);
    DRAW_VERTICES(POINT_LIST, vertex_at(1, 2, 0, RED(1)));
    use_shader("vs_4_0", "V main(float4 p : POSITION, float4 c : COLOR, out float size : PSIZE) {"
                         "    size = c.r; V v = {p, c}; return v; }");
    LEGACY(.point_size = 9, .point_size_min = 2, .point_size_max = 4);
    DRAW_VERTICES(POINT_LIST, vertex_at(4, 2, 0, RED(1)), vertex_at(7.5, 1.5, 0, RED(3)), vertex_at(15, 2, 0, RED(8)));
    assert_reds(read_color(0), "......333....888"
                               "11.11.333....888"
                               "11.11.333....888"
                               ".............888");
}

DRAW_TEST(legacy_sprites_run_their_coordinates_across_the_point) {
    use_targets((target_desc){4, 4});
    use_shader("ps_4_0", "float4 main(float4 t : TEXCOORD3, V v) : SV_Target { return float4(t.xy, v.color.r, t.w); }");
    LEGACY(.point_sprite = true, .point_size = 4);
    DRAW_VERTICES(POINT_LIST, with_w(vertex_at(2, 2, 0, RED(5)), 3));
    assert_pixel(read_color(0), 0, 0, (rgba){0.125, 0.125, 5, 1}, 1e-5);
    assert_pixel(read_color(0), 3, 1, (rgba){0.875, 0.375, 5, 1}, 1e-5);
    fill(0, RED(5));
    assert_all(read_color(0), (rgba){0, 0, 5, 0}, 1e-5);
}

DRAW_TEST(legacy_clip_planes_cut_in_clip_space) {
    use_targets((target_desc){4, 4});
    LEGACY(.clip_plane_mask = 1 << 1 | 1 << 5, .clip_planes = {{0, 0, 0, -1}, {1, 0, 0, 0.5f}, [5] = {0, 1, 0, 0}});
    fill(0, RED(1));
    LEGACY(.clip_plane_mask = 1 << 1 | 1 << 5, .clip_planes = {[1] = {-1, 0, 0, 0}, [5] = {0, -1, 0, -0.5f}});
    fill(0, RED(2));
    assert_reds(read_color(0), ".111"
                               ".111"
                               "...."
                               "22..");
}
