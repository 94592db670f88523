/* What an effect file gives the runtime. */
#include "hlsl/effect.h"
#include "run.h"

static hlsl_effect *parse(const char *text) {
    scrim_error error = {0};
    hlsl_effect *effect = hlsl_effect_parse(&(scrim_source){text, .path = "a.fx"}, &error);
    if (!effect)
        print_error("%s\n", error.message);
    assert_non_null(effect);
    return effect;
}

static const hlsl_state *first_states(const hlsl_effect *effect) {
    return effect->techniques[0].passes[0].states.items;
}

static const hlsl_program *program_of(const hlsl_effect *effect, const hlsl_state *state) {
    return effect->objects[state->values[0].object].program;
}

TEST(parameters_have_defaults_and_annotations) {
    hlsl_effect *effect =
        parse("static const float K = 2; static SamplerComparisonState hidden = sampler_state {};"
              "shared float2 scale : Size < float UIMax = K * 4; string names[] = {\"a\" \"b\", \"c\"}; >= {K, 3};"
              "float twice = scale.y * 2; cbuffer Frame { bool on = true; } string title = \"t\"; TextureCube sky[2] : "
              "register(t3);");
    assert_int_equal(effect->parameter_count, 5);
    const hlsl_parameter *scale = &effect->parameters[0], *sky = &effect->parameters[4];
    assert_string_equal(scale->variable.semantic, "Size");
    assert_true(scale->shared && scale->has_default && scale->buffer == 0 && scale->annotations.count == 3);
    assert_int_equal(scale->annotations.items[0].value.numbers[0], float_bits(8));
    assert_string_equal(scale->annotations.items[1].value.string, "ab");
    assert_memory_equal(effect->buffers[0].defaults, ((float[]){2, 3, 6, 0}), 16);
    assert_string_equal(effect->buffers[effect->parameters[2].buffer].name, "Frame");
    assert_string_equal(effect->objects[effect->parameters[3].first_object].string, "t");
    assert_true(sky->object_kind == HLSL_OBJECT_TEXTURE && sky->object_count == 2 && sky->buffer == HLSL_NONE);
    const hlsl_object *second = &effect->objects[sky->first_object + 1];
    assert_string_equal(second->name, "sky[1]");
    assert_true(second->dimension == SCRIM_RESOURCE_TEXTURE_CUBE && second->slot == 4);
    hlsl_effect_free(effect);
}

TEST(states_keep_words_for_the_runtime) {
    hlsl_effect *effect =
        parse("sampler Wrap = sampler_state { Texture = (Texture); AddressU = Wrap; }; texture Texture;"
              "BlendState modes[2] { { BlendEnable[1] = TRUE; }, {} };\n"
              "technique { pass { ColorWriteEnable = RED | Alpha; MaterialDiffuse = {1, 0.5};"
              "                   SetBlendState(modes[1], float4(0, 0, 0, 0), 0xff); PixelShader = NULL; } }");
    const hlsl_state *sampler = effect->objects[0].states.items, *states = first_states(effect);
    assert_true(sampler[0].values[0].kind == HLSL_VALUE_OBJECT && sampler[0].values[0].object == 1);
    assert_string_equal(sampler[1].values[0].names[0], "Wrap");
    const hlsl_state *enable = effect->objects[2].states.items;
    assert_true(enable->index == 1 && enable->values[0].numbers[0] == 1);
    assert_string_equal(states[0].place, "a.fx:2:20");
    assert_true(states[0].values[0].kind == HLSL_VALUE_NAMES && states[0].values[0].name_count == 2);
    assert_memory_equal(states[1].values[0].numbers, ((float[]){1, 0.5f}), 8);
    assert_true(states[2].is_call && states[2].values[0].object == 3 && states[2].values[2].numbers[0] == 0xff);
    assert_int_equal(states[3].values[0].kind, HLSL_VALUE_NULL);
    hlsl_effect_free(effect);
}

TEST(expressions_follow_the_parameters) {
    hlsl_effect *effect =
        parse("int mode; float level; static const int ORDER[] = {2, 0, 1}; static float half_level = level / 2;"
              "float4 f() : COLOR { return 0; } texture t;"
              "PixelShader shaders[3] = {compile ps_2_0 f(), compile ps_3_0 f(), compile ps_2_0 f()};"
              "technique { pass { PixelShader = (shaders[ORDER[mode]]); ZEnable = <(level > 1)>; FogEnd = (half_level "
              "+ 1); } }");
    const hlsl_state *states = first_states(effect);
    const uint32_t globals[4] = {2, float_bits(5)}, expected[] = {1, 1, float_bits(3.5f)};
    for (int i = 0; i < 3; i++) {
        uint32_t result;
        hlsl_expression_evaluate(states[i].values[0].expression, (const void *[]){globals}, &result);
        assert_int_equal(result, expected[i]);
        assert_int_equal(hlsl_expression_reads(states[i].values[0].expression, 0), i == 0);
    }
    assert_true(states[0].values[0].object == 1 && states[0].values[0].count == 3);
    assert_true(effect->objects[1].program == effect->objects[3].program &&
                effect->objects[1].program != effect->objects[2].program);
    hlsl_effect_free(effect);
}

TEST(uniform_arguments_can_be_parameters_and_samplers) {
    hlsl_effect *effect =
        parse("float unused; int count = 3; cbuffer C { float gain = 10; } sampler a, b;"
              "float4 f(float4 v : TEXCOORD, uniform int n, uniform sampler s, uniform float k = 0.5) : COLOR {"
              "    return v * n * gain + k + tex2D(s, v); }"
              "technique { pass { PixelShader = compile ps_2_0 f(count + 1, b); } }");
    hlsl_bindings bindings;
    scrim_shader *shader = hlsl_effect_compile(effect, program_of(effect, first_states(effect)), &bindings, NULL);
    assert_non_null(shader);
    hlsl_effect_free(effect);
    assert_int_equal(shader->info.constant_buffer_count, 2);
    assert_memory_equal(bindings.constant_buffers, ((uint32_t[]){0, 1}), 8);
    assert_true(shader->info.resource_count == 1 && bindings.resources[0] == 1 && bindings.samplers[0] == 1);
    assert_memory_equal(bindings.parameters_used, ((bool[]){false, true, true, false, true}), 5);
    ir_invocation invocation = {0};
    run_shader(shader, &invocation);
    assert_output(&invocation, (float[]){40.5f, 80.5f, 120.5f, 160.5f}, 0, "the pass's shader");
    scrim_shader_release(shader);
}

TEST(groups_and_stream_output) {
    hlsl_effect *effect =
        parse("float4 f() : P { return 0; } VertexShader plain = CompileShader(vs_4_0, f());"
              "fxgroup G < int n = 1; > { technique11 T < int m = 2; > { pass P < int k = 3; > {"
              "    SetGeometryShader(ConstructGSWithSO(plain, \"P.xy\", NULL, \"P.z\", NULL, 2)); } } }");
    const hlsl_technique *technique = effect->techniques;
    assert_string_equal(technique->group, "G");
    assert_true(technique->version == 11 && technique->group_annotations.items[0].value.numbers[0] == 1);
    assert_true(technique->annotations.items[0].value.numbers[0] == 2 &&
                technique->passes[0].annotations.items[0].value.numbers[0] == 3);
    const hlsl_object *shader = &effect->objects[first_states(effect)->values[0].object];
    assert_true(shader->program == effect->objects[0].program && !shader->stream_output[1] &&
                shader->rasterized_stream == 2);
    assert_string_equal(shader->stream_output[2], "P.z");
    hlsl_effect_free(effect);
}

TEST(a_shader_that_scrim_lacks_spoils_no_other) {
    hlsl_effect *effect = parse(
        "interface I { float f(); }; class C : I { float f() { return 1; } }; C one; I any = one;"
        "float4 f(uniform float k = 7) : COLOR { return k; } float4 g(I i) : COLOR { return i.f(); } void c() {}"
        "PixelShader open = CompileShader(ps_5_0, g());"
        "technique { pass { PixelShader = asm { ps.1.1 mov r0, c0 ; it's old\n }; ComputeShader = compile cs_5_0 c();"
        "                   PixelShader = open; PixelShader = BindInterfaces(open, one); } }");
    hlsl_bindings bindings;
    for (int i = 0; i < 4; i++) {
        scrim_error error = {0};
        assert_null(hlsl_effect_compile(effect, program_of(effect, &first_states(effect)[i]), &bindings, &error));
        assert_int_equal(error.code, SCRIM_ERROR_UNSUPPORTED);
    }
    scrim_shader *shader = hlsl_effect_compile_entry(effect, "f", "ps_2_0", &bindings, NULL);
    assert_non_null(shader);
    ir_invocation invocation = {0};
    run_shader(shader, &invocation);
    assert_output(&invocation, (float[]){7, 7, 7, 7}, 0, "an entry point's default");
    scrim_shader_release(shader);
    hlsl_effect_free(effect);
}

TEST(mistakes_in_techniques_are_found_at_once) {
    static const char *const CASES[][2] = {
        {"technique { pass { PixelShader = compile ps_2_0 nothing(); } }", "undeclared function 'nothing'"},
        {"void f(uniform int n) {} PixelShader p = compile ps_2_0 f();", "no function 'f' takes ()"},
        {"void f() {} PixelShader p = compile ps_9_0 f();", "'ps_9_0' is not a profile"},
        {"technique { pass { SetBlendState(NULL); } }", "no state is set by SetBlendState() with 1 arguments"},
        {"technique { pass { AlphaRef = missing + 1; } }", "undeclared identifier 'missing'"},
        {"sampler s[2] { {} };", "needs 2 state blocks"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        scrim_error error = {0};
        assert_null(hlsl_effect_parse(&(scrim_source){CASES[i][0]}, &error));
        if (!strstr(error.message, CASES[i][1]))
            fail_msg("%s", error.message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_have_defaults_and_annotations),
        cmocka_unit_test(states_keep_words_for_the_runtime),
        cmocka_unit_test(expressions_follow_the_parameters),
        cmocka_unit_test(uniform_arguments_can_be_parameters_and_samplers),
        cmocka_unit_test(groups_and_stream_output),
        cmocka_unit_test(a_shader_that_scrim_lacks_spoils_no_other),
        cmocka_unit_test(mistakes_in_techniques_are_found_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
