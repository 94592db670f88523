/* Drawing with effects: the order of calls, states, samplers, and fixed function's part. */
#include "canvas.h"

#define VS9 "float4 vs(float4 p : POSITION) : POSITION { return p; }\n"
#define VS10 "float4 vs(float4 p : POSITION) : SV_Position { return p; }\n"

static scrim_effect *effect;

static void open_pass(const char *text) {
    effect = canvas_effect(text);
    canvas_bind_cover(
        (canvas_vertex){.normal = {0, 0, -1}, .color0 = {0.5f, 0.5f, 0.5f, 1}, .texcoords = {{0.25f, 0.75f}}},
        WITH_NORMAL | WITH_COLOR0 | WITH_TEXCOORD0);
    OK(scrim_effect_begin(effect, 0, NULL, &error));
    OK(scrim_effect_begin_pass(effect, 0, &error));
}

static void switch_to(uint32_t pass) {
    OK(scrim_effect_end_pass(effect, &error) && scrim_effect_begin_pass(effect, pass, &error));
}

static scrim_parameter *named(const char *name) { return scrim_effect_parameter(effect, name); }

static scrim_color drawn(void) {
    canvas_draw_cover();
    return canvas_read().at[3][3];
}

static scrim_color committed(void) {
    OK(scrim_effect_commit(effect, &error));
    return drawn();
}

static int end_test(void **state) {
    scrim_effect_destroy(effect);
    effect = NULL;
    return canvas_end_test(state);
}

TEST(values_show_only_after_a_commit) {
    open_pass(VS9 "float4 tint = {1, 2, 3, 4}; float4x4 m;\n"
                  "float4 ps() : COLOR { return tint + m[3][0]; }\n"
                  "technique { pass { VertexShader = compile vs_2_0 vs(); PixelShader = compile ps_2_0 ps(); } }");
    OK(scrim_parameter_set_vector(named("tint"), (scrim_vec4){5, 6, 7, 8}, &error));
    OK(scrim_parameter_set_matrix(named("m"), scrim_mat4_translation((scrim_vec3){10, 20, 30}), &error));
    assert_color(drawn(), 1, 2, 3, 4);
    assert_color(committed(), 15, 16, 17, 18);
    OK(scrim_effect_end(effect, &error) && scrim_effect_begin(effect, 0, NULL, &error) &&
       scrim_effect_begin_pass(effect, 0, &error));
    assert_color(drawn(), 15, 16, 17, 18);
}

TEST(misuse_is_a_named_error) {
    effect = canvas_effect(VS9 "technique { pass { VertexShader = compile vs_2_0 vs(); } pass {} }");
    assert_fails(scrim_effect_begin_pass(effect, 0, &error), SCRIM_ERROR_INVALID_CALL, "must come first");
    assert_fails(scrim_effect_end(effect, &error), SCRIM_ERROR_INVALID_CALL, "has not begun");
    OK(scrim_effect_commit(effect, &error));
    uint32_t passes = 0;
    OK(scrim_effect_begin(effect, 0, &passes, &error));
    assert_int_equal(passes, 2);
    assert_fails(scrim_effect_begin(effect, 0, &passes, &error), SCRIM_ERROR_INVALID_CALL, "already begun");
    assert_fails(scrim_effect_end_pass(effect, &error), SCRIM_ERROR_INVALID_CALL, "no pass is open");
    assert_fails(scrim_effect_begin_pass(effect, 2, &error), SCRIM_ERROR_INVALID_CALL, "no pass 2");
    assert_fails(scrim_effect_set_technique(effect, scrim_effect_technique_at(effect, 0), &error),
                 SCRIM_ERROR_INVALID_CALL, "cannot change");
    OK(scrim_effect_begin_pass(effect, 0, &error));
    assert_fails(scrim_effect_begin_pass(effect, 1, &error), SCRIM_ERROR_INVALID_CALL, "still open");
}

TEST(states_leak_between_passes_and_end_restores_them) {
    const scrim_state *now = scrim_get_state(device);
    open_pass(VS9
              "technique { pass { VertexShader = compile vs_2_0 vs();\n"
              "    CullMode = CW; FillMode = Wireframe; ZFunc = Greater; ZWriteEnable = false; DepthBias = 0.5;\n"
              "    SrcBlend = DestColor; DestBlend = InvSrcColor; BlendOp = RevSubtract; BlendFactor = 0xff0000ff;\n"
              "    AlphaFunc = Less; AlphaRef = 51; ColorWriteEnable = Red | Alpha; Lighting = false;\n"
              "    StencilMask = 0; StencilPass = IncrSat; Ccw_StencilPass = Decr; }\n"
              "  pass { AlphaBlendEnable = true; AlphaTestEnable = true; TwoSidedStencilMode = true; } }");
    assert_true(now->rasterizer.cull == SCRIM_CULL_FRONT && now->rasterizer.wireframe);
    assert_int_equal(now->rasterizer.depth_bias, 1 << 23);
    assert_true(now->depth_stencil.depth_func == SCRIM_COMPARISON_GREATER && now->depth_stencil.depth_write_disable);
    assert_int_equal(now->depth_stencil.stencil_read_mask, SCRIM_MASK_NONE);
    assert_int_equal(now->depth_stencil.back.pass_op, SCRIM_STENCIL_INCR_SAT);
    assert_true(!now->blend.targets[0].enable && !now->legacy.alpha_func);
    assert_memory_equal(now->blend_factor, ((float[]){0, 0, 1, 1}), sizeof now->blend_factor);

    switch_to(1);
    const scrim_target_blend *blend = &now->blend.targets[0];
    assert_true(blend->enable && blend->src == SCRIM_BLEND_DEST_COLOR && blend->src_alpha == SCRIM_BLEND_DEST_ALPHA);
    assert_true(blend->dest_alpha == SCRIM_BLEND_INV_SRC_ALPHA && blend->op_alpha == SCRIM_BLEND_OP_REV_SUBTRACT);
    assert_int_equal(blend->write_mask, SCRIM_WRITE_RED | SCRIM_WRITE_ALPHA);
    assert_true(now->legacy.alpha_func == SCRIM_COMPARISON_LESS && now->legacy.alpha_ref == 0.2f);
    assert_int_equal(now->depth_stencil.back.pass_op, SCRIM_STENCIL_DECR);
    assert_ptr_equal(now->stages[SCRIM_STAGE_VERTEX].shader, scrim_effect_pass_shader(effect, 0, SCRIM_STAGE_VERTEX));

    OK(scrim_effect_end(effect, &error));
    assert_true(now->rasterizer.cull == SCRIM_CULL_BACK &&
                now->depth_stencil.depth_func == SCRIM_COMPARISON_LESS_EQUAL);
    assert_true(!blend->enable && !now->legacy.alpha_func && now->blend_factor[0] == 1);
    assert_null(now->stages[SCRIM_STAGE_VERTEX].shader);
    assert_int_equal(scrim_fixed_edit(fixed)->lighting, SCRIM_LIGHTING_ON);

    OK(scrim_effect_begin(effect, SCRIM_EFFECT_DO_NOT_SAVE_STATE, NULL, &error));
    OK(scrim_effect_begin_pass(effect, 0, &error) && scrim_effect_end(effect, &error));
    assert_int_equal(now->rasterizer.cull, SCRIM_CULL_FRONT);
}

TEST(state_objects_start_from_the_defaults) {
    const scrim_state *now = scrim_get_state(device);
    canvas_clear((scrim_color){0.5f, 0.5f, 0.5f, 0.5f});
    open_pass(
        VS10
        "float4 ps(out float4 second : SV_Target1) : SV_Target0 { second = float4(1, 0.5, 0, 0); return 0.25; }\n"
        "BlendState Dual { BlendEnable[0] = TRUE; SrcBlend = BLEND_FACTOR; DestBlend = SRC1_COLOR; };\n"
        "BlendState Coverage { AlphaToCoverageEnable = TRUE; RenderTargetWriteMask[1] = 0; };\n"
        "DepthStencilState Marked { DepthWriteMask = ZERO; StencilEnable = true; BackFaceStencilFunc = NEVER; };\n"
        "RasterizerState Biased { DepthBias = -2; DepthClipEnable = false; };\n"
        "technique10 { pass { SetVertexShader(CompileShader(vs_4_0, vs())); SetPixelShader(CompileShader(ps_4_0, "
        "ps()));\n"
        "    SetBlendState(Dual, float4(2, 2, 4, 0), 0xffffffff); SetDepthStencilState(Marked, 5); "
        "SetRasterizerState(Biased); }\n"
        "  pass { SetBlendState(Coverage, float4(0, 0, 0, 0), 3); SetRasterizerState(NULL); SetPixelShader(NULL); } }");
    assert_color(drawn(), 1, 0.75f, 1, 0.25f);
    assert_true(now->depth_stencil.depth_func == SCRIM_COMPARISON_LESS && now->depth_stencil.stencil_ref == 5);
    assert_true(now->rasterizer.depth_bias == -2 && now->rasterizer.depth_clip_disable);
    switch_to(1);
    assert_true(now->blend.alpha_to_coverage && !now->blend.targets[0].enable && now->sample_mask == 3);
    assert_int_equal(now->blend.targets[1].write_mask, SCRIM_MASK_NONE);
    assert_int_equal(now->rasterizer.depth_bias, 0);
    assert_null(now->stages[SCRIM_STAGE_PIXEL].shader);
}

TEST(uniform_arguments_arrays_and_states_follow_parameters) {
    open_pass(VS9 "float gain = 1; int mode = 0; bool red_only = false; texture a;\n"
                  "sampler first = sampler_state { Texture = <a>; };\n"
                  "float4 ps(uniform float k, uniform sampler s) : COLOR { return k * tex2D(s, 0.5); }\n"
                  "PixelShader shaders[2] = {compile ps_2_0 ps(gain * 2, first), compile ps_2_0 ps(-1, first)};\n"
                  "technique { pass { VertexShader = compile vs_2_0 vs(); PixelShader = (shaders[mode]);\n"
                  "                   ColorWriteEnable = (red_only ? 1 : 15); } }");
    assert_color(drawn(), 0, 0, 0, 2); /* Direct3D 9's unbound texture */
    OK(scrim_parameter_set_texture(named("a"), SOLID(1, 2, 3, 4), &error) &&
       scrim_parameter_set_float(named("gain"), 5, &error));
    assert_color(committed(), 10, 20, 30, 40);
    OK(scrim_parameter_set_float(named("mode"), 1, &error) && scrim_parameter_set_float(named("red_only"), 1, &error));
    assert_color(committed(), -1, 20, 30, 40);
    OK(scrim_parameter_set_float(named("mode"), 2, &error));
    assert_fails(scrim_effect_commit(effect, &error), SCRIM_ERROR_INVALID_ARGUMENT, "element 2 of an array of 2");
}

TEST(samplers_take_their_own_direct3ds_defaults) {
    scrim_texture *ramp = canvas_texture(2, 1, (scrim_color[]){{0}, {1}});
    open_pass(VS9 "texture t; int filter = 1;\n"
                  "sampler plain = sampler_state { Texture = <t>; };\n"
                  "sampler tuned = sampler_state { Texture = (t); MagFilter = (filter); MinFilter = (filter); AddressU "
                  "= Mirror; };\n"
                  "sampler bare : register(s5);\n"
                  "float4 ps() : COLOR { return float4(tex2D(plain, 1.375).r, tex2D(tuned, 1.375).r, tex2D(bare, "
                  "1.375).r, 0); }\n"
                  "technique { pass { VertexShader = compile vs_2_0 vs(); PixelShader = compile ps_2_0 ps(); } }");
    OK(scrim_parameter_set_texture(named("t"), ramp, &error) &&
       scrim_set_texture(device, SCRIM_STAGE_PIXEL, 5, ramp, &error));
    assert_color(committed(), 0, 1, 0.25f, 0);
    OK(scrim_parameter_set_float(named("filter"), 2, &error) &&
       scrim_parameter_set_texture(named("bare"), SOLID(9), &error));
    OK(scrim_parameter_set_sampler(named("plain"), scrim_sampler_create(device, &(scrim_sampler_desc){0}, &error),
                                   &error));
    assert_color(committed(), 1, 0.75f, 9, 0);
    scrim_effect_destroy(effect);

    open_pass(
        VS10
        "Texture2D t; SamplerState clamped { AddressV = WRAP; };\n"
        "SamplerState border { Filter = MIN_MAG_MIP_POINT; AddressU = BORDER; BorderColor = float4(1, 1, 1, 1); };\n"
        "float4 ps() : SV_Target { return float4(t.Sample(clamped, 0.375).r, t.Sample(clamped, 1.375).r, "
        "t.Sample(border, -1).rg); }\n"
        "technique10 { pass { SetVertexShader(CompileShader(vs_4_0, vs())); SetPixelShader(CompileShader(ps_4_0, "
        "ps())); } }");
    OK(scrim_parameter_set_texture(named("t"), ramp, &error));
    assert_color(committed(), 0.25f, 1, 1, 1);
}

TEST(srgb_states_decode_textures_and_encode_targets) {
    scrim_texture *target = canvas_target(SCRIM_FORMAT_RGBA8_UNORM, 1);
    OK(scrim_set_targets(device, &(scrim_targets){.color[0].texture = target}, &error));
    open_pass(VS9 "texture t; sampler s = sampler_state { Texture = <t>; SRGBTexture = true; };\n"
                  "float4 ps() : COLOR { return float4(tex2D(s, 0).r, 0.5, 0, 0); }\n"
                  "technique { pass { VertexShader = compile vs_2_0 vs(); PixelShader = compile ps_2_0 ps(); "
                  "SRGBWriteEnable = true; } }");
    const scrim_texture_desc grey = {.width = 1, .data = (uint8_t[]){100, 0, 0, 0}};
    OK(scrim_parameter_set_texture(named("t"), scrim_texture_create(device, &grey, &error), &error) &&
       scrim_effect_commit(effect, &error));
    canvas_draw_cover();
    uint8_t pixels[CANVAS_SIZE * CANVAS_SIZE][4];
    OK(scrim_effect_end(effect, &error) &&
       scrim_texture_read((scrim_subresource){target}, pixels, sizeof pixels, &error));
    assert_int_equal(pixels[27][0], 100);
    assert_in_range(pixels[27][1], 187, 188);
    assert_int_not_equal(scrim_get_state(device)->targets.color[0].format, SCRIM_FORMAT_RGBA8_SRGB);
}

TEST(fixed_function_stands_in_for_either_stage) {
    open_pass(
        "texture t; float4 lamp = {0.5, 1, 0, 0};\n"
        "float4 ps(float4 c : COLOR0, float2 uv : TEXCOORD0) : COLOR { return float4(c.rg, uv); }\n"
        "float4 vs(float4 p : POSITION, out float4 c : COLOR0) : POSITION { c = float4(0.25, 3, 1, 1); return p; }\n"
        "technique {\n"
        "  pass { LightEnable[1] = true; LightDirection[1] = float3(0, 0, 1); LightDiffuse[1] = <lamp>; Texture[0] = "
        "<t>;\n"
        "         MaterialDiffuse = {1, 0.5, 1, 1}; DiffuseMaterialSource = Material; ColorOp[0] = Add; ColorArg1[0] = "
        "Texture | Complement; }\n"
        "  pass { PixelShader = compile ps_2_0 ps(); }\n"
        "  pass { VertexShader = compile vs_2_0 vs(); PixelShader = NULL; ColorOp[0] = Modulate; } }");
    assert_int_equal(scrim_get_state(device)->legacy.pixel_centers, SCRIM_CENTERS_D3D9);
    assert_color(drawn(), 0.5f, 0.5f, 0, 1);
    OK(scrim_parameter_set_texture(named("t"), SOLID(0.75f, 0.875f, 0.5f, 0.5f), &error));
    assert_color(committed(), 0.75f, 0.625f, 0.5f, 0.5f);
    switch_to(1);
    OK(scrim_parameter_set_float(named("lamp"), 0.125f, &error));
    assert_color(committed(), 0.5f, 0.5f, 0.25f, 0.75f); /* the light keeps what the first pass gave it */
    switch_to(2);
    assert_color(drawn(), 0.0625f, 0.125f, 0.5f, 0.5f);
    OK(scrim_effect_end(effect, &error));
    assert_null(scrim_fixed_edit(fixed)->stages[0].texture);
}

TEST(entry_points_make_a_pass_that_leaves_other_stages_alone) {
    const char *text = VS10 "cbuffer C { float4 tint = 3; }; float4 ps() : SV_Target { return tint; }";
    scrim_effect *vertex =
        scrim_effect_create(device, &(scrim_effect_desc){{text}, .entries[SCRIM_STAGE_VERTEX] = {"vs"}}, &error);
    effect = scrim_effect_create(device, &(scrim_effect_desc){{text}, .entries[SCRIM_STAGE_PIXEL] = {"ps", "ps_4_0"}},
                                 &error);
    OK(vertex && effect);
    OK(scrim_effect_begin(effect, 0, NULL, &error) && scrim_effect_begin_pass(effect, 0, &error));
    canvas_bind_cover((canvas_vertex){0}, 0);
    OK(scrim_effect_begin(vertex, 0, NULL, &error) && scrim_effect_begin_pass(vertex, 0, &error));
    assert_color(committed(), 3, 3, 3, 3);
    assert_ptr_equal(scrim_get_state(device)->stages[SCRIM_STAGE_VERTEX].shader,
                     scrim_effect_pass_shader(vertex, 0, SCRIM_STAGE_VERTEX));
    scrim_effect_destroy(vertex);
}

TEST(stream_output_follows_its_declaration) {
    float words[2][6];
    scrim_buffer *buffers[2];
    for (uint32_t i = 0; i < 2; i++) {
        OK(buffers[i] = scrim_buffer_create(device, &(scrim_buffer_desc){3 * sizeof words[i]}, &error));
        OK(scrim_set_stream_buffer(device, i, buffers[i], 0, &error));
    }
    open_pass("float4 vs(float4 p : POSITION, out float3 b : EXTRA1) : DATA { b = float3(7, 8, 9); return p; }\n"
              "VertexShader shader = CompileShader(vs_4_0, vs());\n"
              "technique10 { pass { SetVertexShader(shader);\n"
              "    SetGeometryShader(ConstructGSWithSO(shader, \" data.yz; $SKIP.x; Extra1 ; 1: DATA.w;\")); } }");
    canvas_draw_cover();
    for (uint32_t i = 0; i < 2; i++)
        OK(scrim_buffer_read(buffers[i], 0, words[i], sizeof words[i], &error) &&
           scrim_set_stream_buffer(device, i, NULL, 0, &error));
    assert_memory_equal(words, ((float[2][6]){{-2, 0.5f, 0, 7, 8, 9}, {1, 1, 1}}), sizeof words);
}

#define EFFECT_TEST(name) cmocka_unit_test_setup_teardown(name, canvas_begin_test, end_test)

int main(void) {
    const struct CMUnitTest tests[] = {
        EFFECT_TEST(values_show_only_after_a_commit),
        EFFECT_TEST(misuse_is_a_named_error),
        EFFECT_TEST(states_leak_between_passes_and_end_restores_them),
        EFFECT_TEST(state_objects_start_from_the_defaults),
        EFFECT_TEST(uniform_arguments_arrays_and_states_follow_parameters),
        EFFECT_TEST(samplers_take_their_own_direct3ds_defaults),
        EFFECT_TEST(srgb_states_decode_textures_and_encode_targets),
        EFFECT_TEST(fixed_function_stands_in_for_either_stage),
        EFFECT_TEST(entry_points_make_a_pass_that_leaves_other_stages_alone),
        EFFECT_TEST(stream_output_follows_its_declaration),
    };
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
