/* Loading, describing and checking effects, with no device. */
#include "canvas.h"

static scrim_effect *load(const char *text) {
    return scrim_effect_create(NULL, &(scrim_effect_desc){{text, .path = "test.fx"}}, &error);
}

static const char library[] =
    "struct Lamp { float3 color; int2 cell; float gains[2]; };\n"
    "float4x3 World : WorldMatrix < string UIName = \"The\" \" world\"; float2 Range = {1, 2.5}; >;\n"
    "row_major float2x3 Rows;\n"
    "Lamp lamps[3];\n"
    "bool flag = true; float unused = 7; int filter = 2;\n"
    "string Title = \"hello\";\n"
    "texture Sky; texture Idle; Texture3D Volumes[2];\n"
    "samplerCUBE SkySampler : register(s3) = sampler_state { Texture = <Sky>; MinFilter = (filter); };\n"
    "float4 vs(float4 p : POSITION) : POSITION { return float4(mul(p, World), 1); }\n"
    "float4 ps() : COLOR { return texCUBE(SkySampler, lamps[1].color); }\n"
    "technique Main < string Script = \"Pass=p0;\"; > {\n"
    "    pass p0 < int Order = 4; > { VertexShader = compile vs_2_0 vs(); PixelShader = compile ps_2_0 ps();\n"
    "                                 ZWriteEnable = (flag); cullmode = none; DitherEnable = true; }\n"
    "}\n"
    "technique Plain { pass {} }\n";

static const scrim_parameter_info *describe(scrim_effect *effect, const char *name) {
    const scrim_parameter_info *info = scrim_parameter_describe(scrim_effect_parameter(effect, name));
    assert_non_null(info);
    return info;
}

TEST(parameters_are_described) {
    scrim_effect *effect = load(library);
    OK(effect);
    assert_int_equal(scrim_effect_parameter_count(effect), 11);
    assert_ptr_equal(scrim_effect_parameter_by_semantic(effect, "WORLDMATRIX"), scrim_effect_parameter_at(effect, 0));
    const scrim_parameter_info *world = describe(effect, "World");
    assert_string_equal(world->type_name, "float4x3");
    assert_true(world->rows == 4 && world->columns == 3 && !world->has_default);
    assert_string_equal(scrim_annotation_find(world->annotations, "uiname")->string, "The world");
    assert_float_equal(scrim_annotation_find(world->annotations, "Range")->numbers[1], 2.5f, 0);
    assert_true(describe(effect, "flag")->has_default);
    assert_string_equal(describe(effect, "Title")->string, "hello");
    assert_int_equal(describe(effect, "lamps")->elements, 3);
    assert_int_equal(describe(effect, "lamps[2]")->member_count, 3);
    assert_string_equal(describe(effect, "lamps[2].gains[1]")->name, "lamps[2].gains[1]");
    assert_int_equal(describe(effect, "lamps[0].cell")->type, SCRIM_SCALAR_INT);
    assert_ptr_equal(describe(effect, "SkySampler")->texture, scrim_effect_parameter(effect, "Sky"));
    assert_int_equal(describe(effect, "SkySampler")->slot, 3);
    assert_int_equal(describe(effect, "Sky")->dimension, SCRIM_RESOURCE_TEXTURE_CUBE);
    assert_false(describe(effect, "Idle")->has_dimension);
    assert_int_equal(describe(effect, "Volumes[1]")->dimension, SCRIM_RESOURCE_TEXTURE_3D);
    const char *absent[] = {"world",     "lamps[3]",  "lamps[",  "lamps[-1]", "lamps.color",
                            "lamps[0].", "lamps[0]x", "flag[0]", ""};
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        assert_null(scrim_effect_parameter(effect, absent[i]));
    scrim_effect_destroy(effect);
}

TEST(techniques_tell_what_they_set_and_read) {
    scrim_effect *effect = load(library);
    const scrim_technique_info *technique = scrim_effect_technique(effect, "Main");
    OK(scrim_effect_set_technique(effect, technique, &error));
    assert_string_equal(scrim_annotation_find(technique->annotations, "Script")->string, "Pass=p0;");
    assert_float_equal(scrim_annotation_find(technique->passes[0].annotations, "Order")->numbers[0], 4, 0);
    assert_int_equal(technique->passes[0].sets, SCRIM_PASS_SETS_DEPTH_WRITE | SCRIM_PASS_SETS_CULL);
    assert_string_equal(technique->passes[0].states[3], "cullmode");
    assert_int_equal(scrim_shader_reflect(scrim_effect_pass_shader(effect, 0, SCRIM_STAGE_PIXEL))->major_version, 2);
    assert_null(scrim_effect_pass_shader(effect, 0, SCRIM_STAGE_GEOMETRY));
    const char *used[] = {"World", "lamps[0].cell", "flag", "filter", "Sky", "SkySampler"},
               *idle[] = {"Rows", "unused", "Idle"};
    for (size_t i = 0; i < COUNT_OF(used); i++)
        assert_true(scrim_parameter_is_used(scrim_effect_parameter(effect, used[i])));
    for (size_t i = 0; i < COUNT_OF(idle); i++)
        assert_false(scrim_parameter_is_used(scrim_effect_parameter(effect, idle[i])));
    OK(scrim_effect_set_technique(effect, scrim_effect_technique_at(effect, 1), &error));
    assert_false(scrim_parameter_is_used(scrim_effect_parameter(effect, "World")));
    assert_fails(scrim_effect_set_technique(effect, scrim_effect_technique(effect, "None"), &error),
                 SCRIM_ERROR_NOT_FOUND, "technique");
    assert_fails(scrim_effect_begin(effect, 0, NULL, &error), SCRIM_ERROR_INVALID_CALL, "without a device");
    scrim_effect_destroy(effect);
}

static void assert_holds(scrim_effect *effect, const char *name, const float *wanted, size_t count) {
    float got[16];
    OK(scrim_parameter_get_floats(scrim_effect_parameter(effect, name), got, count, &error));
    assert_memory_equal(got, wanted, count * sizeof *got);
}

TEST(values_convert_and_land_in_order) {
    scrim_effect *effect = load(library);
    const float counting[] = {1, 2, 3, 4.75f, -5.75f, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
    assert_holds(effect, "unused", (float[]){7}, 1);
    assert_false(scrim_parameter_is_set(scrim_effect_parameter(effect, "lamps")));
    OK(scrim_parameter_set_floats(scrim_effect_parameter(effect, "lamps"), counting, 9, &error));
    assert_true(scrim_parameter_is_set(scrim_effect_parameter(effect, "lamps[2].cell")));
    assert_holds(effect, "lamps[0].cell", (float[]){4, -5}, 2);
    assert_holds(effect, "lamps[0].gains[1]", (float[]){7}, 1);
    assert_holds(effect, "lamps[1].color", (float[]){8, 9, 0}, 3);
    scrim_mat4 matrix;
    memcpy(&matrix, counting, sizeof matrix);
    OK(scrim_parameter_set_matrix(scrim_effect_parameter(effect, "Rows"), matrix, &error));
    assert_holds(effect, "Rows", (float[]){1, 2, 3, -5.75f, 6, 7}, 6);
    OK(scrim_parameter_set_ints(scrim_effect_parameter(effect, "flag"), (int32_t[]){-3}, 1, &error));
    assert_holds(effect, "flag", (float[]){1}, 1);

    scrim_parameter *world = scrim_effect_parameter(effect, "World"), *sky = scrim_effect_parameter(effect, "Sky");
    assert_fails(scrim_parameter_set_floats(world, counting, 13, &error), SCRIM_ERROR_INVALID_ARGUMENT,
                 "holds 12 numbers");
    assert_fails(scrim_parameter_set_vector(world, (scrim_vec4){0}, &error), SCRIM_ERROR_INVALID_ARGUMENT,
                 "'World' is a float4x3");
    assert_fails(scrim_parameter_set_matrices(world, (scrim_mat4[2]){0}, 2, &error), SCRIM_ERROR_INVALID_ARGUMENT,
                 "1 of the 2");
    assert_fails(scrim_parameter_set_texture(world, NULL, &error), SCRIM_ERROR_INVALID_ARGUMENT, "a texture");
    assert_fails(scrim_parameter_set_float(sky, 1, &error), SCRIM_ERROR_INVALID_ARGUMENT, "numbers");
    assert_fails(scrim_parameter_set_matrix(sky, matrix, &error), SCRIM_ERROR_INVALID_ARGUMENT, "a matrix");
    assert_fails(scrim_parameter_set_sampler(sky, NULL, &error), SCRIM_ERROR_INVALID_ARGUMENT, "a sampler");
    assert_fails(scrim_parameter_set_float(NULL, 1, &error), SCRIM_ERROR_NOT_FOUND, "NULL");
    scrim_effect_destroy(effect);
}

TEST(wrong_states_are_refused_with_their_place) {
    static const char *const cases[][2] = {
        {"technique { pass {\n  ZEnabel = true; } }",
         "test.fx:2:3: error: unknown pass state 'ZEnabel'; did you mean 'ZEnable'?"},
        {"technique { pass { SrcBlend = SrcAlpa; } }", "did you mean 'SRC_ALPHA'?"},
        {"technique { pass { CullMode = 7; } }", "7 is not a value of CullMode"},
        {"technique { pass { LightEnable[8] = true; } }", "LightEnable[8] is past the last"},
        {"technique { pass { ViewTransform = 1; } }", "takes a 4x4 matrix"},
        {"technique { pass { AlphaRef = \"half\"; } }", "takes a number"},
        {"float f; technique { pass { Texture[0] = <f>; } }", "takes a texture"},
        {"sampler s = sampler_state { Adress = Wrap; };", "unknown sampler state"},
        {"BlendState b { CullMode = None; };", "unknown blend state"},
        {"BlendState b {}; technique10 { pass { SetBlendState(b); } }", "SetBlendState"},
        {"BlendState b {}; technique10 { pass { SetRasterizerState(b); } }", "takes a RasterizerState"},
        {"technique10 { pass { SetPixelShaders(NULL); } }", "SetPixelShaders"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(load(cases[i][0]), SCRIM_ERROR_COMPILE, cases[i][1]);
}

TEST(only_the_chosen_technique_must_be_supported) {
    scrim_effect *effect =
        load("float4 ps() : SV_Target { return 1; }\n"
             "float4 vs() : SV_Position { return 1; }\n"
             "technique Fine { pass { VertexBlend = Disable; } }\n"
             "technique Bump { pass { ColorOp[0] = BumpEnvMap; } }\n"
             "technique10 Swapped { pass { SetVertexShader(CompileShader(ps_4_0, ps())); } }\n"
             "technique10 Stream { pass {\n"
             "    SetGeometryShader(ConstructGSWithSO(CompileShader(vs_4_0, vs()), \"SV_Position.xz\")); } }\n");
    OK(effect);
    OK(scrim_effect_set_technique(effect, scrim_effect_technique(effect, "Fine"), &error));
    assert_fails(scrim_effect_set_technique(effect, scrim_effect_technique(effect, "Bump"), &error),
                 SCRIM_ERROR_UNSUPPORTED, "test.fx:4:");
    assert_fails(scrim_effect_set_technique(effect, scrim_effect_technique(effect, "Swapped"), &error),
                 SCRIM_ERROR_COMPILE, "given a pixel shader");
    assert_fails(scrim_effect_set_technique(effect, scrim_effect_technique(effect, "Stream"), &error),
                 SCRIM_ERROR_COMPILE, "declaration");
    assert_string_equal(scrim_effect_current_technique(effect)->name, "Fine");
    scrim_effect_destroy(effect);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_are_described),
        cmocka_unit_test(techniques_tell_what_they_set_and_read),
        cmocka_unit_test(values_convert_and_land_in_order),
        cmocka_unit_test(wrong_states_are_refused_with_their_place),
        cmocka_unit_test(only_the_chosen_technique_must_be_supported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
