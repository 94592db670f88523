/* What setters and draws refuse, and what they let pass because it cannot take effect. */
#include "harness.h"

#define BLEND_REFUSED(text, ...) SET_REFUSED(text, blend, &(scrim_blend_state){__VA_ARGS__})
#define VIEWPORT_REFUSED(text, ...) SET_REFUSED(text, viewports, &(scrim_viewport){__VA_ARGS__}, 1)
#define VIEW_REFUSED(text, ...) SET_REFUSED(text, view, SCRIM_STAGE_PIXEL, 0, &(scrim_view){__VA_ARGS__})
#define TARGETS_REFUSED(text, ...) SET_REFUSED(text, targets, &(scrim_targets){__VA_ARGS__})

static scrim_texture *make_target(scrim_format format, uint32_t width, uint32_t samples) {
    return make_texture(
        (scrim_texture_desc){.format = format, .width = width, .height = 4, .samples = samples, .target = true});
}

DRAW_TEST(refuses_bad_bindings) {
    scrim_buffer *buffer = make_buffer(NULL, 16), *constants = use_constants(SCRIM_STAGE_PIXEL, 0, NULL, 16);
    SET_REFUSED("stage is 3", shader, SCRIM_STAGE_COUNT, NULL);
    SET_REFUSED("is a pixel shader", shader, SCRIM_STAGE_VERTEX,
                scrim_get_state(rig.device)->stages[SCRIM_STAGE_PIXEL].shader);
    SET_REFUSED("slot is 14", constant_buffer, SCRIM_STAGE_PIXEL, 14, constants);
    SET_REFUSED("`constant`", constant_buffer, SCRIM_STAGE_PIXEL, 0, buffer);
    SET_REFUSED("slot is 16", sampler, SCRIM_STAGE_PIXEL, 16, NULL);
    SET_REFUSED("slot is 128", texture, SCRIM_STAGE_PIXEL, 128, NULL);
    SET_REFUSED("slot is 16", vertex_buffer, 16, NULL);
    SET_REFUSED("stride is 2052", vertex_buffer, 0, &(scrim_vertex_binding){buffer, 2052});
    SET_REFUSED("constant buffer", vertex_buffer, 0, &(scrim_vertex_binding){constants});
    SET_REFUSED("format R8_UNORM", index_buffer, &(scrim_index_binding){buffer, SCRIM_FORMAT_R8_UNORM});
    SET_REFUSED("offset 2", index_buffer, &(scrim_index_binding){buffer, .offset = 2});
    SET_REFUSED("slot is 4", stream_buffer, 4, buffer, 0);
    SET_REFUSED("offset 20", stream_buffer, 0, buffer, 20);
    SET_REFUSED("offset 2", stream_buffer, 0, buffer, 2);

    scrim_texture *texture = make_texture((scrim_texture_desc){.width = 4, .mips = 3, .layers = 2});
    VIEW_REFUSED("both set", texture, buffer);
    VIEW_REFUSED("format R32_FLOAT", texture, .format = SCRIM_FORMAT_R32_FLOAT);
    VIEW_REFUSED("format D16_UNORM", .buffer = buffer, .format = SCRIM_FORMAT_D16_UNORM);
    VIEW_REFUSED("first_mip 3", texture, .first_mip = 3);
    VIEW_REFUSED("layer_count 2", texture, .first_layer = 1, .layer_count = 2);
    VIEW_REFUSED("part of a volume", make_texture((scrim_texture_desc){SCRIM_TEXTURE_3D, .width = 4, .layers = 2}),
                 .first_layer = 1);
}

DRAW_TEST(refuses_bad_targets_and_clears) {
    scrim_texture *color = make_target(0, 4, 1), *depth = make_target(SCRIM_FORMAT_D16_UNORM, 4, 1);
    TARGETS_REFUSED("color[0].texture was not created with `target`",
                    .color[0].texture = make_texture((scrim_texture_desc){.width = 4}));
    TARGETS_REFUSED("color[2].texture has format D16_UNORM", .color[2].texture = depth);
    TARGETS_REFUSED("depth.texture has format RGBA8_UNORM", .depth.texture = color);
    TARGETS_REFUSED("color[0].mip", .color[0] = {color, .mip = 1});
    TARGETS_REFUSED("color[0].first_layer", .color[0] = {color, .first_layer = 1});
    TARGETS_REFUSED("color[0].format", .color[0] = {color, SCRIM_FORMAT_BGRA8_SRGB});
    TARGETS_REFUSED("color[1].texture is also color[0]", {{color}, {color}});
    TARGETS_REFUSED("color[1].texture has size 8x4", {{color}, {make_target(0, 8, 1)}});
    TARGETS_REFUSED("color[1].texture has 4 samples", {{color}, {make_target(0, 4, 4)}});
    TARGETS_REFUSED("depth.texture has size 4x4", {{make_target(0, 8, 1)}}, {depth});
    REFUSED(INVALID_ARGUMENT, "target.texture is NULL", scrim_clear_color, rig.device, NULL, (float[4]){0});
    REFUSED(INVALID_ARGUMENT, "color is NULL", scrim_clear_color, rig.device, &(scrim_target){color}, NULL);
    REFUSED(INVALID_ARGUMENT, "not a depth format", scrim_clear_depth_stencil, rig.device, &(scrim_target){color}, 1, 1,
            0);
    REFUSED(INVALID_ARGUMENT, "flags", scrim_clear_depth_stencil, rig.device, &(scrim_target){depth}, 4, 1, 0);
    REFUSED(INVALID_ARGUMENT, "depth is NaN", scrim_clear_depth_stencil, rig.device, &(scrim_target){depth}, 1, NAN, 0);
}

DRAW_TEST(refuses_bad_states_and_changes_nothing) {
    const scrim_state *state = scrim_get_state(rig.device);
    const scrim_state *before = arena_copy(&rig.memory, state, sizeof *state);
    SET_REFUSED("cull", rasterizer, &(scrim_rasterizer_state){.cull = 4, .wireframe = true});
    SET_REFUSED("depth_bias_clamp", rasterizer, &(scrim_rasterizer_state){.depth_bias_clamp = NAN});
    SET_REFUSED("slope_scaled_depth_bias", rasterizer, &(scrim_rasterizer_state){.slope_scaled_depth_bias = INFINITY});
    VIEWPORT_REFUSED("viewports[0].x is not a finite", NAN);
    VIEWPORT_REFUSED("x and width", .width = -1);
    VIEWPORT_REFUSED("y and height", .y = 32000, .height = 1000);
    VIEWPORT_REFUSED("min_depth and max_depth", .max_depth = 2);
    VIEWPORT_REFUSED("min_depth and max_depth", .min_depth = 1);
    SET_REFUSED("count is 17", viewports, (scrim_viewport[17]){0}, 17);
    SET_REFUSED("rects is NULL", scissors, NULL, 1);
    SET_REFUSED("depth_func", depth_stencil, &(scrim_depth_stencil_state){.depth_func = 9});
    SET_REFUSED("stencil_read_mask", depth_stencil, &(scrim_depth_stencil_state){.stencil_read_mask = 0x101});
    SET_REFUSED("front.pass_op", depth_stencil, &(scrim_depth_stencil_state){.front.pass_op = 9});
    SET_REFUSED("back.func", depth_stencil, &(scrim_depth_stencil_state){.back.func = 9});
    BLEND_REFUSED("targets[0].write_mask", .targets[0].write_mask = 16);
    BLEND_REFUSED("targets[0].src is 12", .targets[0] = {true, 12});
    BLEND_REFUSED("targets[0].dest is 20", .targets[0] = {true, .dest = 20});
    BLEND_REFUSED("targets[0].op is 6", .targets[0] = {true, .op = 6});
    BLEND_REFUSED("targets[0].src_alpha is a COLOR", .targets[0] = {true, .src_alpha = SCRIM_BLEND_DEST_COLOR});
    BLEND_REFUSED("targets[3].dest_alpha is a COLOR", .independent = true,
                  .targets[3] = {true, .dest_alpha = SCRIM_BLEND_INV_SRC1_COLOR});
    SET_REFUSED("alpha_func", legacy, &(scrim_legacy_state){.alpha_func = 9});
    SET_REFUSED("fog_table_mode", legacy, &(scrim_legacy_state){.fog_table_mode = 4});
    SET_REFUSED("clip_plane_mask", legacy, &(scrim_legacy_state){.clip_plane_mask = 64});
    SET_REFUSED("clip_planes", legacy, &(scrim_legacy_state){.clip_planes[5][3] = NAN});
    REFUSED(INVALID_ARGUMENT, "groups", scrim_state_save, rig.device, 128);
    assert_memory_equal(state, before, sizeof *state);
}

DRAW_TEST(accepts_nonsense_in_blend_entries_that_are_not_used) {
    use_targets((target_desc){1, 1});
    SET(blend, &(scrim_blend_state){.targets = {{.src = 12, .op = 9}, {true, 13, .write_mask = 99}}});
    fill(0, RED(3));
    assert_reds(read_color(0), "3");
}

DRAW_TEST(refuses_bad_draws) {
    use_targets((target_desc){1, 1});
    REFUSED(INVALID_ARGUMENT, "draw is NULL", scrim_draw, rig.device, NULL);
    REFUSED(INVALID_ARGUMENT, "topology 6", scrim_draw, rig.device, &(scrim_draw_desc){6});
    REFUSED(INVALID_ARGUMENT, "count is 2", scrim_draw, rig.device,
            &(scrim_draw_desc){.count = 2, .first = UINT32_MAX - 1});
    REFUSED(INVALID_ARGUMENT, "automatic and indexed", scrim_draw, rig.device,
            &(scrim_draw_desc){.indexed = true, .automatic = true});
    DRAW_REFUSED("no index buffer", .count = 3, .indexed = true);
    DRAW_REFUSED("vertex buffer 0", .automatic = true);
    SET(vertex_buffer, 0, &(scrim_vertex_binding){make_buffer(NULL, 128), 34});
    DRAW_REFUSED("vertex buffer 0 has stride 34", .count = 3);

    use_layout(&(scrim_vertex_element){"POSITION", SCRIM_FORMAT_RG32_FLOAT}, 1);
    DRAW_REFUSED("reads COLOR0, which the input layout lacks", .count = 3);
    SET(input_layout, NULL);
    DRAW_REFUSED("no input layout", .count = 3);
    use_shader("vs_4_0", "float4 main() : COLOR { return 1; }");
    DRAW_REFUSED("writes no SV_Position", .count = 3);
    use_shader("gs_4_0", "[maxvertexcount(1)] void main(line V v[2], inout PointStream<V> s) { s.Append(v[0]); }");
    DRAW_REFUSED("topology gives triangles, and the geometry shader takes lines", .count = 3);
    SET(shader, SCRIM_STAGE_VERTEX, NULL);
    DRAW_REFUSED("no vertex shader", .count = 3);
}

DRAW_TEST(refuses_undefined_dual_source_blending) {
    use_targets((target_desc){4, 4});
    scrim_blend_state blend = scrim_blend_from_preset(SCRIM_PRESET_DUAL_SOURCE);
    SET(blend, &blend);
    DRAW_REFUSED("needs SV_Target1, which", .count = 3);
    DRAW_REFUSED("needs SV_Target1, which", .count = 3);
    use_shader("ps_4_0", "void main(out float4 a : SV_Target0, out float3 b : SV_Target1) { a = 2; b = 0; }");
    DRAW_REFUSED("needs SV_Target1.a", .count = 3);

    blend.targets[0].dest_alpha = SCRIM_BLEND_ZERO;
    SET(blend, &blend);
    fill(0, RED(0));
    assert_all(read_color(0), (rgba){2, 2, 2, 2}, 0);

    SET(targets, &(scrim_targets){{rig.targets.color[0], {make_target(0, 4, 1)}}});
    DRAW_REFUSED("exactly one target, in slot 0, and color[1] is bound", .count = 3);
    SET(targets, &(scrim_targets){.color[1] = rig.targets.color[0]});
    DRAW_REFUSED("color[1] is bound", .count = 3);
    SET(targets, &rig.targets);
    blend.targets[0].op = SCRIM_BLEND_OP_MAX;
    SET(blend, &blend);
    DRAW_REFUSED("targets[0].op is MIN or MAX", .count = 3);
}

DRAW_TEST(refuses_outputs_that_do_not_suit_the_target) {
    use_targets((target_desc){1, 1, .color = SCRIM_FORMAT_R16_UINT});
    DRAW_REFUSED("writes floats to SV_Target0, and color[0] has format R16_UINT", .count = 3);
    use_shader("ps_4_0", "uint main() : SV_Target { return 1; }");
    add_colors();
    DRAW_REFUSED("targets[0].enable is set, and color[0] has format R16_UINT", .count = 3);
    use_targets((target_desc){1, 1, .color = SCRIM_FORMAT_RGBA8_UNORM});
    DRAW_REFUSED("writes integers to SV_Target0", .count = 3);
}

static void refuse_view(const char *declaration, const char *expression, scrim_view view, const char *text) {
    use_shader("ps_4_1", arena_print(&rig.memory,
                                     "%s map : register(t3); SamplerState s;"
                                     "float4 main() : SV_Target { return map.%s; }",
                                     declaration, expression));
    SET(view, SCRIM_STAGE_PIXEL, 3, &view);
    DRAW_REFUSED("the pixel shader's 'map' (t3)", .count = 3);
    DRAW_REFUSED(text, .count = 3);
}

DRAW_TEST(refuses_views_that_do_not_suit_the_shader) {
    use_targets((target_desc){1, 1});
    scrim_texture *flat = make_texture((scrim_texture_desc){.width = 4, .height = 4, .layers = 6});
    scrim_texture *volume = make_texture((scrim_texture_desc){SCRIM_TEXTURE_3D, .width = 4});
    scrim_texture *cube = make_texture((scrim_texture_desc){SCRIM_TEXTURE_CUBE, .width = 1});
    scrim_buffer *buffer = make_buffer(NULL, 16);
    refuse_view("Texture2D", "Load(0)", (scrim_view){volume}, "is a volume");
    refuse_view("Texture3D", "Load(0)", (scrim_view){flat}, "is not a volume");
    refuse_view("TextureCube", "Sample(s, 1)", (scrim_view){flat}, "not whole cubes");
    refuse_view("TextureCube", "Sample(s, 1)", (scrim_view){cube, .first_layer = 1}, "not whole cubes");
    refuse_view("Texture2D", "Load(0)", (scrim_view){make_target(0, 4, 4)}, "is multisampled");
    refuse_view("Texture2D", "Load(0)", (scrim_view){make_target(SCRIM_FORMAT_R32_SINT, 4, 1)}, "of format R32_SINT");
    refuse_view("Texture2D<uint4>", "Load(0)", (scrim_view){flat}, "of format RGBA8_UNORM");
    refuse_view("Texture2D", "Load(0)", (scrim_view){.buffer = buffer}, "is a buffer");
    refuse_view("Buffer<float4>", "Load(0)", (scrim_view){flat}, "is a texture");
    refuse_view("Buffer<float4>", "Load(0)", (scrim_view){.buffer = buffer}, "without a format");
}

DRAW_TEST(refuses_reading_what_the_draw_writes) {
    use_targets((target_desc){1, 1, .depth = SCRIM_FORMAT_D32_FLOAT});
    SET(texture, SCRIM_STAGE_PIXEL, 0, rig.targets.color[0].texture);
    fill(0.25, RED(1)); /* this shader does not read it */

    use_shader("ps_4_0", "Texture2D map; float4 main() : SV_Target { return 8 * map.Load(0); }");
    DRAW_REFUSED("'map' (t0) is also the target color[0]", .count = 3);
    DRAW_REFUSED("'map' (t0) is also the target color[0]", .count = 3);
    SET(texture, SCRIM_STAGE_PIXEL, 0, rig.targets.depth.texture);
    DRAW_REFUSED("is also the depth target", .count = 3);
    SET(depth_stencil, &(scrim_depth_stencil_state){.depth_write_disable = true});
    fill(0, RED(0));
    assert_reds(read_color(0), "2");
    SET(depth_stencil, NULL);
    DRAW_REFUSED("is also the depth target", .count = 3);
}

static void stream(const scrim_stream_element *elements, uint32_t count, uint32_t stride) {
    use_stream_layout((scrim_stream_layout_desc){elements, count, {stride}, .rasterizer_disable = true});
}

DRAW_TEST(refuses_stream_output_that_does_not_fit_or_feeds_back) {
    stream(&(scrim_stream_element){"NORMAL"}, 1, 0);
    DRAW_REFUSED("elements[0]: the vertex shader writes no NORMAL0", .count = 3);
    stream(&(scrim_stream_element){"COLOR"}, 1, 12);
    DRAW_REFUSED("strides[0] allows 12 bytes, and its elements take 16", .count = 3);
    scrim_stream_element many[33];
    for (size_t i = 0; i < COUNT_OF(many); i++)
        many[i] = (scrim_stream_element){"COLOR"};
    stream(many, COUNT_OF(many), 0);
    REFUSED(LIMIT, "128 streamed scalars", scrim_draw, rig.device, &(scrim_draw_desc){.count = 3});

    scrim_buffer *buffer = make_buffer(NULL, 256);
    stream((scrim_stream_element[]){{"COLOR"}, {"COLOR", .slot = 2}}, 2, 0);
    SET(stream_buffer, 0, buffer, 0);
    SET(vertex_buffer, 0, &(scrim_vertex_binding){buffer, 32});
    DRAW_REFUSED("vertex buffer 0 is also stream buffer 0", .count = 3);
    SET(vertex_buffer, 0, NULL);
    SET(index_buffer, &(scrim_index_binding){buffer});
    DRAW_REFUSED("the index buffer is also stream buffer 0", .count = 3, .indexed = true);
    SET(stream_buffer, 2, buffer, 0);
    DRAW_REFUSED("stream buffer 2 is also stream buffer 0", .count = 3);

    use_shader("vs_4_0", "Buffer<float> data; float main() : COLOR { return data[0]; }");
    SET(view, SCRIM_STAGE_VERTEX, 0, &(scrim_view){.buffer = buffer, .format = SCRIM_FORMAT_R32_FLOAT});
    DRAW_REFUSED("'data' (t0) is also stream buffer 0", .count = 3);
    stream(&(scrim_stream_element){"COLOR", 0, 2}, 1, 0);
    DRAW_REFUSED("reach past the 1 of COLOR0", .count = 3);
}

DRAW_TEST(refuses_too_many_clip_distances) {
    use_targets((target_desc){1, 1});
    use_shader("vs_4_0", "float4 main(out float3 d : SV_ClipDistance) : SV_Position { d = 1; return 1; }");
    SET(legacy, &(scrim_legacy_state){.clip_plane_mask = 63});
    REFUSED(LIMIT, "9 clip and cull distances", scrim_draw, rig.device, &(scrim_draw_desc){.count = 3});
}

DRAW_TEST(refuses_misuse_of_sorted_draws) {
    REFUSED(INVALID_CALL, "without scrim_sorted_begin", scrim_sorted_end, rig.device);
    REFUSED(INVALID_CALL, "color[0] is empty", scrim_sorted_begin, rig.device, SCRIM_FAR_IS_GREATER);
    use_targets((target_desc){4, 4, .depth = SCRIM_FORMAT_D16_UNORM});
    scrim_texture *other = make_target(0, 4, 1);
    SET(targets, &(scrim_targets){{rig.targets.color[0], {other}}});
    REFUSED(INVALID_CALL, "color[1] is bound", scrim_sorted_begin, rig.device, SCRIM_FAR_IS_GREATER);
    SET(targets, &rig.targets);
    REFUSED(INVALID_ARGUMENT, "order", scrim_sorted_begin, rig.device, 2);

    OK(scrim_sorted_begin, rig.device, SCRIM_FAR_IS_GREATER);
    scrim_buffer *buffer = make_buffer(NULL, 16);
    const scrim_subresource target = {rig.targets.color[0].texture};
    uint8_t bytes[256] = {0};
    size_t size;
    REFUSED(INVALID_CALL, "again", scrim_sorted_begin, rig.device, SCRIM_FAR_IS_GREATER);
    REFUSED(INVALID_CALL, "cannot change targets", scrim_set_targets, rig.device, NULL);
    REFUSED(INVALID_CALL, "cannot clear", scrim_clear_color, rig.device, &(scrim_target){other}, (float[4]){0});
    REFUSED(INVALID_CALL, "cannot clear", scrim_clear_depth_stencil, rig.device, &rig.targets.depth, 1, 1, 0);
    REFUSED(INVALID_CALL, "cannot resolve", scrim_resolve, (scrim_subresource){make_target(0, 4, 1)},
            (scrim_subresource){other});
    REFUSED(INVALID_CALL, "cannot read", scrim_texture_read, target, bytes, sizeof bytes);
    REFUSED(INVALID_CALL, "cannot update a target", scrim_texture_update, target, bytes, sizeof bytes);
    REFUSED(INVALID_CALL, "cannot read", scrim_buffer_read, buffer, 0, bytes, 4);
    REFUSED(INVALID_CALL, "cannot read", scrim_buffer_filled_size, buffer, &size);
    REFUSED(INVALID_CALL, "cannot generate mips", scrim_generate_mips, other);
    REFUSED(INVALID_CALL, "cannot finish", scrim_finish, rig.device);
    REFUSED(INVALID_CALL, "stream output", scrim_set_stream_buffer, rig.device, 0, buffer, 0);
    stream(&(scrim_stream_element){"COLOR"}, 1, 0);
    DRAW_REFUSED("stream output", .count = 3);

    SET(stream_layout, NULL);
    SET(targets, &rig.targets);
    fill(0, RED(1));
    OK(scrim_sorted_end, rig.device);
    assert_all(read_color(0), RED(1), 0);
}
