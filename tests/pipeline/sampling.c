/* Each field of a sampler reaches the back end. The arithmetic of filtering is tested with the executor. */
#include "harness.h"

#define SAMPLER(...) SET(sampler, SCRIM_STAGE_PIXEL, 0, make_sampler((scrim_sampler_desc){__VA_ARGS__}))

static void use_texture(scrim_texture_desc desc, const float *reds) {
    desc.format = desc.format ? desc.format : SCRIM_FORMAT_R32_FLOAT;
    desc.data = reds;
    SET(texture, SCRIM_STAGE_PIXEL, 0, make_texture(desc));
}

static picture sampled(void) {
    fill(0, RED(0));
    return read_color(0);
}

DRAW_TEST(samplers_address_each_axis_in_their_own_way) {
    static const char *const EXPECTED[] = {
        [SCRIM_ADDRESS_WRAP] = "1212121212", "1221122112", "1111122222", "7777127777", "2221122222"};
    use_targets((target_desc){10, 1});
    use_shader("ps_4_0", "float3 axis; Texture3D t; SamplerState s; float4 main(V v) : SV_Target {"
                         "    return t.SampleLevel(s, lerp(0.25, v.position.x / 2 - 2, axis), 0); }");
    use_texture((scrim_texture_desc){SCRIM_TEXTURE_3D, .width = 2, .height = 2, .layers = 2},
                (float[]){1, 2, 2, 9, 2, 9, 9, 9});
    for (uint32_t axis = 0; axis < 3; axis++)
        for (scrim_address mode = SCRIM_ADDRESS_WRAP; mode <= SCRIM_ADDRESS_MIRROR_ONCE; mode++) {
            use_constants(SCRIM_STAGE_PIXEL, 0, (float[]){axis == 0, axis == 1, axis == 2}, 3 * sizeof(float));
            SAMPLER(.address_u = axis == 0 ? mode : 0, .address_v = axis == 1 ? mode : 0,
                    .address_w = axis == 2 ? mode : 0, .border_color = {7});
            assert_reds(sampled(), EXPECTED[mode]);
        }
}

/* Mip n holds 4n, and the gradient asks for mip 1.25. */
DRAW_TEST(samplers_choose_mips_by_filter_bias_and_limits) {
    use_targets((target_desc){1, 1});
    use_shader("ps_4_0", "Texture2D t; SamplerState s; float4 main(V v) : SV_Target {"
                         "    return t.Sample(s, float2(v.position.x * exp2(1.25) / 8, 0.5)); }");
    use_texture((scrim_texture_desc){.width = 8, .mips = 4}, (float[]){0, 0, 0, 0, 0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 12});
    static const struct {
        scrim_sampler_desc sampler;
        float red;
    } CASES[] = {{{0}, 5},
                 {{.mip_filter = SCRIM_FILTER_POINT}, 4},
                 {{.mip_filter = SCRIM_FILTER_NONE}, 0},
                 {{.lod_bias = 1}, 9},
                 {{.min_lod = 2.5f}, 10},
                 {{.max_lod = 0.5f}, 2}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        SET(sampler, SCRIM_STAGE_PIXEL, 0, make_sampler(CASES[i].sampler));
        assert_all(sampled(), RED(CASES[i].red), 0.5); /* an eighth of a mip, since the logarithm may be rough */
    }
}

DRAW_TEST(samplers_magnify_and_minify_with_their_own_filters) {
    use_targets((target_desc){2, 1});
    use_shader("ps_4_0", "Texture2D t; SamplerState s; float4 main(V v) : SV_Target {"
                         "    return t.SampleGrad(s, 0.375, float2(v.position.x < 1 ? 0.1 : 3, 0), 0); }");
    use_texture((scrim_texture_desc){.width = 2}, (float[]){1, 9});
    SAMPLER(.min_filter = SCRIM_FILTER_POINT);
    assert_reds(sampled(), "31");
    SAMPLER(.mag_filter = SCRIM_FILTER_POINT);
    assert_reds(sampled(), "13");
}

/* The texels weigh 3 and 1, and the references lie below, at and above the first. */
DRAW_TEST(samplers_compare_before_they_filter) {
    static const char *const EXPECTED[] = {
        [SCRIM_COMPARISON_NEVER] = "...", "411", ".3.", "441", "..3", "414", ".33", "444"};
    use_targets((target_desc){3, 1});
    use_shader("ps_4_0", "Texture2D t; SamplerComparisonState s; float4 main(V v) : SV_Target {"
                         "    return 4 * t.SampleCmpLevelZero(s, 0.375, (v.position.x + 0.5) / 4); }");
    use_texture((scrim_texture_desc){.format = SCRIM_FORMAT_D32_FLOAT, .width = 2}, (float[]){0.5f, 1});
    for (scrim_comparison func = SCRIM_COMPARISON_NEVER; func <= SCRIM_COMPARISON_ALWAYS; func++) {
        SAMPLER(.comparison = func);
        assert_reds(sampled(), EXPECTED[func]);
    }
}
