/* The intrinsic functions, against libm and against values worked out by hand, with v = (1, 2, 3, 4). */
#include <math.h>

#include "run.h"

static double fraction(double x) { return x - floor(x); }
static double reciprocal_root(double x) { return 1 / sqrt(x); }
static double angle_to_minus_two(double y) { return atan2(y, -2); }
static double angle_from_minus_two(double x) { return atan2(-2, x); }
static double power_of_three(double x) { return pow(3, x); }
static double seventh_power(double x) { return pow(x, 7); }
static double remainder_by_three(double x) { return fmod(x, 3); }

TEST(functions_of_one_number_match_libm) {
    static const struct {
        const char *expression;
        double (*function)(double);
        float low, high, tolerance;
    } FUNCTIONS[] = {
        {"sin(v)", sin, -10, 10, 1e-5f},
        {"cos(v)", cos, -10, 10, 1e-5f},
        {"tan(v)", tan, -1.4f, 1.4f, 1e-5f},
        {"asin(v)", asin, -1, 1, 7e-5f},
        {"acos(v)", acos, -1, 1, 7e-5f},
        {"atan(v)", atan, -5, 5, 2e-5f},
        {"atan2(v, -2)", angle_to_minus_two, -5, 5, 2e-5f},
        {"atan2(-2, v)", angle_from_minus_two, -5, 5, 2e-5f},
        {"sinh(v)", sinh, -5, 5, 1e-5f},
        {"cosh(v)", cosh, -5, 5, 1e-5f},
        {"tanh(v)", tanh, -2, 2, 1e-5f},
        {"tanh(v)", tanh, -200, 200, 1e-5f},
        {"exp(v)", exp, -5, 5, 1e-5f},
        {"exp2(v)", exp2, -5, 5, 1e-5f},
        {"log(v)", log, 0.01f, 50, 1e-5f},
        {"log2(v)", log2, 0.01f, 50, 1e-5f},
        {"log10(v)", log10, 0.01f, 50, 1e-5f},
        {"sqrt(v)", sqrt, 0, 50, 1e-6f},
        {"rsqrt(v)", reciprocal_root, 0.01f, 50, 1e-6f},
        {"pow(3, v)", power_of_three, -4, 4, 1e-5f},
        {"pow(v, 7)", seventh_power, -3, 3, 1e-6f},
        {"fmod(v, 3)", remainder_by_three, -20, 20, 1e-6f},
        {"floor(v)", floor, -5, 5, 0},
        {"ceil(v)", ceil, -5, 5, 0},
        {"trunc(v)", trunc, -5, 5, 0},
        {"round(v)", nearbyint, -5, 5, 0},
        {"frac(v)", fraction, -5, 5, 1e-7f},
        {"abs(v)", fabs, -5, 5, 0},
    };
    test_random random = {1};
    arena memory = {0};
    for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++) {
        scrim_shader *shader =
            compile_example("ps_5_0", "", arena_print(&memory, "return %s;", FUNCTIONS[i].expression), true);
        for (int round = 0; round < 50; round++) {
            ir_invocation invocation = {0};
            float expected[4];
            for (int j = 0; j < 4; j++) {
                const float x = test_random_between(&random, FUNCTIONS[i].low, FUNCTIONS[i].high);
                invocation.inputs[0][j] = float_bits(x);
                expected[j] = (float)FUNCTIONS[i].function(x);
            }
            assert_true(ir_interpret(&shader->code, &invocation));
            assert_output(&invocation, expected, FUNCTIONS[i].tolerance, FUNCTIONS[i].expression);
        }
        scrim_shader_release(shader);
    }
    arena_free(&memory);
}

#define CLOSELY(...) ASSERT_EXAMPLES("ps_5_0", 2e-6f, __VA_ARGS__)

/* clang-format off */

TEST(component_by_component) {
    CLOSELY(
        {"", "return clamp(v, 1.5, 3) + min(v, 2) * 10 + max(v, 3) * 100;", {311.5f, 322, 323, 423}},
        {"", "int4 i = v - 3; return float4(abs(i.x), min(i.x, 1), max((uint)i.y, 5u) > 9, clamp(i.w, -4, 0));", {2, -2, 1, 0}},
        {"", "return float4(sign(v.xyz - 2), sign((int)-v.w));", {-1, 0, 1, -1}},
        {"", "return saturate(v / 2 - 1) + step(3, v) * 10;", {0, 0, 10.5f, 11}},
        {"", "return lerp(10, 20, v / 4) + smoothstep(2, 6, v);", {12.5f, 15, 17.65625f, 20.5f}},
        {"", "return float4(mad(v.y, v.z, v.w), mad((int)v.y, 3, 1), rcp(v.w), ldexp(v.z, v.y));", {10, 7, 0.25f, 12}},
        {"", "return float4(degrees(v.x), radians(v.z * 60), 0, 0);", {57.2957795f, 3.14159265f, 0, 0}},
        {"", "float3 x = v.xyz / (v.x - 1) * float3(1, 1, v.x - 1); return float4(isinf(x.x), isnan(x.z), isfinite(x.y), isfinite(v.w));", {1, 1, 0, 1}},
        {"", "return float4(all(v), all(v - 2), any(v - 2), any(v > 4));", {1, 0, 1, 0}},
        {"", "return D3DCOLORtoUBYTE4(v / 4);", {191, 127, 63, 255}});
}

TEST(with_outputs) {
    CLOSELY(
        {"", "float2 whole; float2 part = modf(v.zw * float2(1.25, -0.625), whole); return float4(whole, part);", {3, -2, 0.75f, -0.5f}},
        {"", "float2 e; float2 m = frexp(float2(v.z * 4, v.x - 1), e); return float4(m, e);", {0.75f, 0, 4, 0}},
        {"", "sincos(v.x, v.z, v.w); return v;", {1, 2, 0.84147098f, 0.54030231f}});
}

TEST(vectors) {
    CLOSELY(
        {"", "return float4(dot(v, v.wzyx), dot((int2)v, 3), length(v.zw), distance(v.xy, float2(6, 14)));", {20, 9, 5, 13}},
        {"", "return float4(normalize(v.zw), length(-v.y), 0);", {0.6f, 0.8f, 2, 0}},
        {"", "return float4(cross(v, float3(4, 5, 7)), 0);", {-1, 5, -3, 0}},
        {"", "return float4(reflect(v.zw, float2(0, -v.x)), faceforward(v.xy, v.xy, v.zw));", {3, -4, -1, -2}},
        {"", "float2 i = float2(v.z, -v.w) / 5; return float4(refract(i, float2(0, 1), 4.0 / 3), refract(i, float2(0, 1), 2));", {0.8f, -0.6f, 0, 0}},
        {"", "return lit(v.x / 2, v.y, v.z) + lit(-v.x, v.y, v.z) * 10;", {11, 0.5f, 8, 11}},
        {"", "return dst(v, v * 2);", {1, 8, 3, 8}});
}

TEST(matrices) {
    CLOSELY(
        {"", "float2x2 m = v; return float4(mul(m, v.xy), mul(v.xy, m));", {5, 11, 7, 10}},
        {"", "float2x3 a = {v, 5, 6}; return float4(mul(a, transpose(a)));", {14, 32, 32, 77}},
        {"", "return float4(mul(v.y, float2(3, 4)), mul(v.xy, v.zw), mul(v, float2x1(5, 6)));", {6, 8, 11, 17}},
        {"", "float4x4 m = {v, v.yxww, 0, 1, 0, 2, 1, 0, 1, 1}; return float4(determinant((float2x2)m), determinant((float3x3)m), determinant(m), 0);", {-3, 2, -2, 0}});
}

TEST(bits) {
    ASSERT_EXAMPLES("ps_5_0", 0,
        {"", "return float4(asuint(v.x) >> 23, asint(-v.y) >> 24, asfloat(asuint(v.z) + (1 << 23)), 0);", {127, -64, 6, 0}},
        {"", "uint n = v.w * 11; return float4(countbits(n), firstbithigh(n), firstbitlow(n), reversebits(n) >> 24);", {3, 5, 2, 52}},
        {"", "int n = v.x - 1; return float4(firstbithigh(n), firstbitlow(n), firstbithigh(n - 6), firstbithigh(n - 1));", {-1, -1, 2, -1}},
        {"", "return float4(f32tof16(v.xy), f16tof32(0xc400 + (uint)v.x * 0x100), 0);", {0x3c00, 0x4000, -5, 0}});
}

/* clang-format on */

TEST(sample_positions_are_the_standard_ones) {
    scrim_shader *shader = compile_example("ps_5_0", "",
                                           "return float4(GetRenderTargetSamplePosition(v.y) * 16, "
                                           "GetRenderTargetSamplePosition(v.w).x, GetRenderTargetSampleCount());",
                                           true);
    ir_invocation invocation = {.system[IR_SV_SAMPLE_COUNT] = 4};
    run_shader(shader, &invocation);
    assert_output(&invocation, (float[]){-6, 2, 0, 4}, 0, "four samples");
    scrim_shader_release(shader);
}

static size_t count_ops(const scrim_shader *shader, ir_op op) {
    size_t count = 0;
    for (size_t i = 0; i < shader->code.instructions.count; i++)
        count += shader->code.instructions.items[i].op == op;
    return count;
}

/* The interpreter has no neighbouring pixels or samples, so this checks only which operations are asked for. */
TEST(derivatives_and_interpolation_reach_the_ir) {
    scrim_shader *shader =
        compile_example("ps_5_0", "",
                        "return float4(ddx(v.x), ddy_fine(v.y), fwidth(v.z), EvaluateAttributeCentroid(v.w)) +"
                        "       EvaluateAttributeSnapped(v, int2(1, 2)) + EvaluateAttributeAtSample(v.x, 1);",
                        true);
    assert_int_equal(count_ops(shader, IR_DDX_COARSE), 2);
    assert_int_equal(count_ops(shader, IR_DDY_COARSE), 1);
    assert_int_equal(count_ops(shader, IR_DDY_FINE), 1);
    assert_int_equal(count_ops(shader, IR_INPUT_CENTROID), 1);
    assert_int_equal(count_ops(shader, IR_INPUT_AT), 5);
    scrim_shader_release(shader);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_of_one_number_match_libm),
        cmocka_unit_test(component_by_component),
        cmocka_unit_test(with_outputs),
        cmocka_unit_test(vectors),
        cmocka_unit_test(matrices),
        cmocka_unit_test(bits),
        cmocka_unit_test(sample_positions_are_the_standard_ones),
        cmocka_unit_test(derivatives_and_interpolation_reach_the_ir),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
