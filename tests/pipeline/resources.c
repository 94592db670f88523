/* Objects and state over time: updates between draws, lifetimes, rendering to textures, views and state blocks. */
#include <float.h>

#include "harness.h"
#include "hlsl/shader.h"

static const char LOAD_TEXEL[] = "Texture2D t; float4 main() : SV_Target { return t.Load(0); }";

static scrim_texture *make_floats(scrim_texture_desc desc, const float *values) {
    desc.format = SCRIM_FORMAT_R32_FLOAT;
    desc.data = values;
    return make_texture(desc);
}

static void draw_column(uint32_t x) { draw_rect(x, 0, x + 1, rig.height, 0, RED(0)); }

DRAW_TEST(new_resources_hold_zeros) {
    uint8_t bytes[5] = {1, 1, 1, 1, 1};
    OK(scrim_buffer_read, make_buffer(NULL, 7), 2, bytes, sizeof bytes);
    assert_memory_equal(bytes, (uint8_t[5]){0}, sizeof bytes);
    scrim_texture *texture = make_texture((scrim_texture_desc){.width = 70, .height = 3, .layers = 2, .mips = 2});
    assert_all(read_picture((scrim_subresource){texture, 1, 1}), (rgba){0}, 0);
    texture = make_texture((scrim_texture_desc){.width = 3, .height = 3, .samples = 4});
    assert_all(read_picture((scrim_subresource){texture}), (rgba){0}, 0);
}

DRAW_TEST(buffers_keep_the_bytes_around_an_update) {
    scrim_buffer *both[] = {make_buffer("abcdefg", 7), use_constants(SCRIM_STAGE_PIXEL, 0, "abcdefg", 7)};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        char text[8] = "";
        OK(scrim_buffer_update, both[i], 1, "XYZ", 3);
        OK(scrim_buffer_read, both[i], 0, text, scrim_buffer_size(both[i]));
        assert_string_equal(text, "aXYZefg");
    }
}

DRAW_TEST(descriptions_have_their_defaults_filled_in) {
    const scrim_texture_desc *cube = scrim_texture_describe(
        make_texture((scrim_texture_desc){SCRIM_TEXTURE_CUBE, .width = 5, .height = 5, .mips = SCRIM_ALL_MIPS}));
    assert_true(cube->format == SCRIM_FORMAT_RGBA8_UNORM && cube->layers == 6 && cube->mips == 3 && cube->samples == 1);
    const scrim_sampler_desc *sampler = scrim_sampler_describe(make_sampler((scrim_sampler_desc){0}));
    assert_true(sampler->address_w == SCRIM_ADDRESS_CLAMP && sampler->max_lod == FLT_MAX);

    const scrim_state *state = scrim_get_state(rig.device);
    const scrim_target_blend *blend = &state->blend.targets[7];
    assert_true(state->rasterizer.cull == SCRIM_CULL_BACK && state->depth_stencil.depth_func == SCRIM_COMPARISON_LESS);
    assert_true(state->depth_stencil.stencil_write_mask == 255 &&
                state->depth_stencil.back.func == SCRIM_COMPARISON_ALWAYS);
    assert_true(blend->src == SCRIM_BLEND_ONE && blend->dest_alpha == SCRIM_BLEND_ZERO && blend->write_mask == 15);
    assert_true(state->blend_factor[2] == 1 && state->sample_mask == UINT32_MAX);
    assert_true(scrim_input_layout_has(state->input_layout, "color0"));
    assert_false(scrim_input_layout_has(state->input_layout, "COLOR1"));

    scrim_adapter_info first;
    uint32_t count;
    OK(scrim_list_adapters, SCRIM_BACKEND_DEFAULT, &first, 1, &count);
    assert_true(count >= 1);
    assert_string_equal(first.name, scrim_device_adapter(rig.device)->name);
}

/* ---- An update never changes a draw already issued ---- */

DRAW_TEST(updates_of_constants_reach_only_later_draws) {
    use_targets((target_desc){4, 1});
    use_shader("vs_4_0", "float a; V main(float4 p : POSITION) { V v = {p, a.xxxx}; return v; }");
    use_shader("ps_4_0", "float a, b; float4 main(V v) : SV_Target { return v.color + b; }");
    scrim_buffer *shared = use_constants(SCRIM_STAGE_VERTEX, 0, (float[]){1, 1}, 8);
    SET(constant_buffer, SCRIM_STAGE_PIXEL, 0, shared);
    draw_column(0);
    OK(scrim_buffer_update, shared, 0, &(float){2}, 4);
    draw_column(1);
    OK(scrim_buffer_update, shared, 4, &(float){5}, 4);
    draw_column(2);
    use_constants(SCRIM_STAGE_PIXEL, 0, (float[]){0, 7}, 8);
    draw_column(3);
    OK(scrim_buffer_update, shared, 0, (float[]){0, 0}, 8);
    assert_reds(read_color(0), "2379");
}

DRAW_TEST(updates_of_vertices_and_indices_reach_only_later_draws) {
    use_targets((target_desc){4, 1});
    use_vertices((test_vertex[]){vertex_at(0.5, 0.5, 0, RED(1)), vertex_at(2.5, 0.5, 0, RED(3))}, 2);
    scrim_buffer *vertices = scrim_get_state(rig.device)->vertex_buffers[0].buffer, *indices = make_buffer(NULL, 4);
    SET(index_buffer, &(scrim_index_binding){indices});
    DRAW(SCRIM_TOPOLOGY_POINT_LIST, 1, .indexed = true);
    OK(scrim_buffer_update, vertices, 0, (test_vertex[]){vertex_at(1.5, 0.5, 0, RED(2))}, sizeof(test_vertex));
    DRAW(SCRIM_TOPOLOGY_POINT_LIST, 1, .indexed = true);
    OK(scrim_buffer_update, indices, 0, &(uint32_t){1}, 4);
    DRAW(SCRIM_TOPOLOGY_POINT_LIST, 1, .indexed = true);
    OK(scrim_buffer_update, vertices, 0, (test_vertex[2]){0}, 2 * sizeof(test_vertex));
    assert_reds(read_color(0), "123.");
}

DRAW_TEST(updates_of_textures_and_shader_buffers_reach_only_later_draws) {
    use_targets((target_desc){5, 1});
    use_shader("ps_4_0", "Texture2D t; Buffer<float> b; SamplerState s;"
                         "float4 main() : SV_Target { return t.SampleLevel(s, 0.5, 1) + b[0]; }");
    scrim_texture *texture =
        make_floats((scrim_texture_desc){.width = 2, .mips = 2, .target = true}, (float[]){8, 8, 1});
    scrim_buffer *buffer = make_buffer(NULL, 4);
    SET(texture, SCRIM_STAGE_PIXEL, 0, texture);
    SET(view, SCRIM_STAGE_PIXEL, 1, &(scrim_view){.buffer = buffer, .format = SCRIM_FORMAT_R32_FLOAT});
    draw_column(0);
    OK(scrim_texture_update, (scrim_subresource){texture, 1}, &(float){2}, 4);
    draw_column(1);
    OK(scrim_buffer_update, buffer, 0, &(float){1}, 4);
    draw_column(2);
    OK(scrim_clear_color, rig.device, &(scrim_target){texture, .mip = 1}, (float[4]){4});
    draw_column(3);
    OK(scrim_generate_mips, texture);
    draw_column(4);
    assert_reds(read_color(0), "12359");
}

DRAW_TEST(objects_outlive_their_last_release_while_in_use) {
    use_targets((target_desc){4, 1});
    use_shader("ps_4_0", "Texture2D t; SamplerState s; float4 main() : SV_Target { return t.Sample(s, 0); }");
    for (uint32_t x = 0; x < 4; x++) {
        scrim_texture *texture = scrim_texture_create(
            rig.device, &(scrim_texture_desc){.format = SCRIM_FORMAT_R32_FLOAT, .width = 1, .data = &(float){x + 1}},
            NULL);
        scrim_sampler *sampler = scrim_sampler_create(rig.device, NULL, NULL);
        SET(texture, SCRIM_STAGE_PIXEL, 0, texture);
        SET(sampler, SCRIM_STAGE_PIXEL, 0, sampler);
        scrim_texture_release(scrim_texture_retain(texture));
        scrim_sampler_release(scrim_sampler_retain(sampler));
        scrim_texture_release(texture);
        scrim_sampler_release(sampler);
        draw_column(x);
    }
    SET(texture, SCRIM_STAGE_PIXEL, 0, NULL);
    SET(shader, SCRIM_STAGE_PIXEL, NULL);
    assert_reds(read_color(0), "1234");
}

DRAW_TEST(a_readback_holds_the_image_as_it_was_at_its_beginning) {
    use_targets((target_desc){1, 1});
    const scrim_subresource image = {rig.targets.color[0].texture};
    scrim_readback *readbacks[3];
    for (uint32_t i = 0; i < 3; i++) {
        fill(0, RED(i + 1));
        readbacks[i] = scrim_readback_begin(image, &rig.error);
    }
    fill(0, RED(9));
    rgba color;
    OK(scrim_readback_end, readbacks[1], &color, sizeof color);
    assert_near(color.r, 2, 1e-6);
    OK(scrim_readback_end, readbacks[2], NULL, 0);
    OK(scrim_readback_end, readbacks[0], &color, sizeof color);
    assert_near(color.r, 1, 1e-6);
}

/* ---- Textures as targets ---- */

DRAW_TEST(two_textures_feed_each_other_in_turn) {
    use_targets((target_desc){70, 70});
    scrim_texture *textures[] = {rig.targets.color[0].texture,
                                 make_texture(*scrim_texture_describe(rig.targets.color[0].texture))};
    use_shader("ps_4_0",
               "Texture2D t; float4 main(V v) : SV_Target { return t.Load(int3(70 - v.position.xy, 0)) + 1; }");
    for (uint32_t pass = 0; pass < 6; pass++) {
        SET(targets, &(scrim_targets){.color[0].texture = textures[(pass + 1) % 2]});
        SET(texture, SCRIM_STAGE_PIXEL, 0, textures[pass % 2]);
        fill(0, RED(0));
    }
    assert_all(read_color(0), (rgba){6, 6, 6, 6}, 0);
}

DRAW_TEST(one_mip_or_layer_is_drawn_from_another) {
    scrim_texture *texture = make_floats((scrim_texture_desc){.width = 2, .layers = 2, .mips = 2, .target = true},
                                         (float[]){1, 2, 3, 4, 5, 6});
    use_shader("ps_4_0", "Texture2D t; float4 main() : SV_Target { return t.Load(0) + 10; }");
    SET(targets, &(scrim_targets){.color[0] = {texture, .mip = 1, .first_layer = 1}});
    SET(view, SCRIM_STAGE_PIXEL, 0, &(scrim_view){texture, .mip_count = 1, .first_layer = 1});
    fill(0, RED(0));
    SET(targets, &(scrim_targets){.color[0] = {texture, .layer_count = 1}});
    SET(view, SCRIM_STAGE_PIXEL, 0, &(scrim_view){texture, .first_mip = 1, .first_layer = 1});
    fill(0, RED(0));
    assert_reds(read_picture((scrim_subresource){texture, 0, 0}), "oo");
    assert_reds(read_picture((scrim_subresource){texture, 1, 0}), "3");
    assert_reds(read_picture((scrim_subresource){texture, 0, 1}), "45");
    assert_reds(read_picture((scrim_subresource){texture, 1, 1}), "e");
}

DRAW_TEST(a_cube_face_and_a_volume_slice_are_targets) {
    scrim_texture *cube = make_floats((scrim_texture_desc){SCRIM_TEXTURE_CUBE, .width = 1, .target = true}, NULL);
    scrim_texture *volume =
        make_floats((scrim_texture_desc){SCRIM_TEXTURE_3D, .width = 1, .layers = 3, .target = true}, NULL);
    SET(targets, &(scrim_targets){.color[0] = {cube, .first_layer = 3, .layer_count = 1}});
    fill(0, RED(2));
    SET(targets, &(scrim_targets){.color[0] = {volume, .first_layer = 2}});
    fill(0, RED(3));

    use_targets((target_desc){1, 1});
    use_shader("ps_4_0", "TextureCube c; Texture3D v; Texture2DArray faces; SamplerState s; float4 main() : SV_Target {"
                         "    return float4(c.Sample(s, float3(0, -1, 0)).r, v.Load(int4(0, 0, 2, 0)).r,"
                         "                  v.Load(int4(0, 0, 1, 0)).r, faces.Load(int4(0, 0, 3, 0)).r); }");
    SET(texture, SCRIM_STAGE_PIXEL, 0, cube);
    SET(texture, SCRIM_STAGE_PIXEL, 1, volume);
    SET(texture, SCRIM_STAGE_PIXEL, 2, cube);
    fill(0, RED(0));
    assert_all(read_color(0), (rgba){2, 3, 0, 2}, 1e-5);
}

DRAW_TEST(twin_formats_switch_srgb_on_and_off) {
    use_targets((target_desc){2, 1, .color = SCRIM_FORMAT_RGBA8_UNORM});
    const scrim_subresource image = {rig.targets.color[0].texture};
    const scrim_target twin = {image.texture, SCRIM_FORMAT_RGBA8_SRGB};
    SET(targets, &(scrim_targets){{twin}});
    OK(scrim_clear_color, rig.device, &twin, (float[]){0.2159f, 0, 1, 0.2f});
    draw_rect(1, 0, 2, 1, 0, (rgba){0.2159f, 0, 1, 0.2f});
    assert_memory_equal(read_bytes(image), ((uint8_t[]){128, 0, 255, 51, 128, 0, 255, 51}), 8);

    use_targets((target_desc){2, 1});
    use_shader("ps_4_0", LOAD_TEXEL);
    SET(texture, SCRIM_STAGE_PIXEL, 0, image.texture);
    draw_column(0);
    SET(view, SCRIM_STAGE_PIXEL, 0, &(scrim_view){image.texture, .format = SCRIM_FORMAT_RGBA8_SRGB});
    draw_column(1);
    assert_pixel(read_color(0), 0, 0, (rgba){128 / 255.0, 0, 1, 0.2f}, 1e-6);
    assert_pixel(read_color(0), 1, 0, (rgba){0.2159f, 0, 1, 0.2f}, 1.5e-3);
}

SAMPLES_TEST(resolve_averages_in_linear_space) {
    static const scrim_format FORMATS[] = {SCRIM_FORMAT_RGBA8_UNORM, SCRIM_FORMAT_BGRA8_SRGB,
                                           SCRIM_FORMAT_RGBA16_FLOAT};
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        use_targets((target_desc){67, 3, samples, FORMATS[i]});
        scrim_set_sample_mask(rig.device, 1);
        fill(0, (rgba){1, 0, 0, 1});
        scrim_set_sample_mask(rig.device, ~1U);
        fill(0, (rgba){0, 1, 0, 1});
        const scrim_subresource resolved = {
            make_texture((scrim_texture_desc){.format = FORMATS[i], .width = 134, .height = 6, .mips = 2, .layers = 2}),
            1, 1};
        OK(scrim_resolve, resolved, (scrim_subresource){rig.targets.color[0].texture});
        fill(0, (rgba){0, 0, 1, 0});
        assert_all(read_picture(resolved), (rgba){1.0 / samples, 1 - 1.0 / samples, 0, 1}, 1.2 / 255);
    }
}

/* ---- State blocks and the program cache ---- */

DRAW_TEST(a_state_block_restores_its_groups_and_no_others) {
    use_targets((target_desc){4, 1});
    use_shader("ps_4_0", LOAD_TEXEL);
    scrim_texture *texture = scrim_texture_create(
        rig.device, &(scrim_texture_desc){.format = SCRIM_FORMAT_R32_FLOAT, .width = 1, .data = &(float){3}}, NULL);
    SET(texture, SCRIM_STAGE_PIXEL, 0, texture);
    scrim_texture_release(texture);
    draw_column(0);

    scrim_state_block *block = scrim_state_save(rig.device, SCRIM_STATE_SHADERS | SCRIM_STATE_TARGETS, &rig.error);
    use_shader("ps_4_0", "float4 main() : SV_Target { return 1; }");
    SET(texture, SCRIM_STAGE_PIXEL, 0, NULL);
    SET(texture, SCRIM_STAGE_VERTEX, 127, rig.targets.color[0].texture);
    SET(viewports, &(scrim_viewport){1, 0, 2, 1}, 1);
    add_colors();
    fill(0, RED(0));
    scrim_state_restore(block);
    assert_null(scrim_get_state(rig.device)->stages[SCRIM_STAGE_VERTEX].views[127].texture);
    draw_rect(2, 0, 4, 1, 0, RED(0));
    assert_reds(read_color(0), "3143");
}

DRAW_TEST(the_program_cache_drops_only_abandoned_programs) {
    enum { COUNT = 70 };
    use_targets((target_desc){COUNT, 2});
    scrim_shader *kept = compile_shader("ps_4_0", "float4 main() : SV_Target { return -1; }");
    for (uint32_t x = 0; x < COUNT; x++) {
        use_shader("ps_4_0", arena_print(&rig.memory, "float4 main() : SV_Target { return %u; }", x));
        draw_column(x);
        SET(shader, SCRIM_STAGE_PIXEL, kept);
        draw_rect(x, 1, x + 1, 2, 0, RED(0));
    }
    /* Each program that is left holds the vertex shader. */
    assert_true(scrim_get_state(rig.device)->stages[SCRIM_STAGE_VERTEX].shader->references < COUNT);
    scrim_shader_release(kept);
    const picture drawn = read_color(0);
    for (uint32_t x = 0; x < COUNT; x++) {
        assert_near(picture_at(drawn, x, 0, 0).r, x, 0);
        assert_near(picture_at(drawn, x, 1, 0).r, -1, 0);
    }
}
