/* What the passes make of shaders. That they keep results is the random tests' matter. */
#include <stdio.h>

#include "hlsl/shader.h"
#include "ir/builder.h"
#include "ir/interpret.h"
#include "test.h"

/* `body` sees the input `v` and the uniforms `u`, `n` and `table`. */
static scrim_shader *compile(const char *functions, const char *body) {
    char text[4096];
    snprintf(text, sizeof text,
             "float4 u; int n; float4 table[64]; Texture2D t; SamplerState s;\n%s\n"
             "float main(float4 v : TEXCOORD) : SV_Target {\n%s\n}",
             functions, body);
    scrim_error error;
    scrim_shader *shader = scrim_shader_compile(&(scrim_source){.text = text}, "main", "ps_5_0", &error);
    assert_succeeds(shader, error);
    assert_non_null(shader);
    return shader;
}

/* `expected` lists the operations in order, without those that only fetch or deliver a value. */
static void assert_becomes(const char *functions, const char *body, const char *expected) {
    scrim_shader *shader = compile(functions, body);
    char actual[2048] = "";
    for (size_t i = 0, length = 0; i < shader->code.instructions.count && length < sizeof actual; i++) {
        const ir_op op = shader->code.instructions.items[i].op;
        if (op != IR_CONSTANT && op != IR_INPUT && op != IR_UNIFORM && op != IR_EXTRACT && op != IR_OUTPUT)
            length +=
                (size_t)snprintf(actual + length, sizeof actual - length, length ? " %s" : "%s", IR_OP_INFO[op].name);
    }
    scrim_shader_release(shader);
    if (strcmp(actual, expected) != 0)
        fail_msg("%s\nbecame \"%s\", not \"%s\"", body, actual, expected);
}

TEST(algebra_removes_what_does_nothing) {
    assert_becomes("", "return (v.x * 1 + 0) / 1 - v.y * 0 + (v.z - v.z);", "");
    assert_becomes("", "return -(-v.x) * -1 + v.y;", "FSUB");
    assert_becomes("", "return clamp(v.x, 0, 1) + max(min(v.y, 1), 0);", "FSAT FSAT FADD");
    assert_becomes("", "return (v.x + v.y) / (v.y + v.x);", "FADD FDIV");
    assert_becomes("", "return step(v.x, v.y) * v.z;", "FGE SELECT");
    assert_becomes("", "return asfloat(asuint(v.x) * 8 / 4 % 16);", "SHL USHR AND");
}

TEST(precise_code_keeps_its_arithmetic) {
    assert_becomes("", "precise float r = v.x * v.y + v.z * 0; return r;", "FMUL FMUL FADD");
}

TEST(products_fuse_and_uniform_factors_gather) {
    assert_becomes("", "return v.x * v.y + v.z;", "FMAD");
    assert_becomes("", "return v.z - v.x * 3;", "FMAD");
    assert_becomes("", "return v.x * 3 * 5;", "FMUL");
    assert_becomes("", "return v.x * u.x + u.y * u.z;", "FMUL FMAD");
}

TEST(offsets_fold_into_exact_scales) {
    assert_becomes("", "return (v.x - 0.5) * 3;", "FMAD");
    assert_becomes("", "return (v.x - 0.3) * 0.7;", "FADD FMUL");
}

TEST(a_shared_factor_leaves_a_dot_product) {
    assert_becomes("", "return dot(u.xyz, v.xyz * v.w);", "FMUL FMAD FMAD FMUL");
    assert_becomes("", "float2 h = v.xy * v.w; return max(dot(u.xy, h), max(h.x, h.y));",
                   "FMUL FMUL FMUL FMAD FMAX FMAX");
}

TEST(quotients_use_reciprocals_unless_they_are_rounded) {
    assert_becomes("", "return v.x / 41;", "FMUL");
    assert_becomes("", "return floor(v.x / 41);", "FDIV FLOOR");
    assert_becomes("", "float2 p = v.xy / v.w; return max(p.x, p.y);", "FDIV FMUL FMUL FMAX");
}

TEST(small_powers_become_multiplies) {
    assert_becomes("", "return exp2(log2(v.x) * 5);", "FMUL FMUL FMUL");
    assert_becomes("", "return pow(v.x, 0.5);", "SQRT");
    assert_becomes("", "return pow(v.x, 2.2);", "LOG2 FMUL EXP2");
}

TEST(cheap_branches_flatten_and_costly_ones_stay) {
    assert_becomes("", "float r = 1; if (v.x < 0) r = v.y; else if (v.y < 0) r = v.z; return r;",
                   "FLT FLT SELECT SELECT");
    assert_becomes("", "if (v.x < 0) discard; return 1;", "FLT DISCARD");
    assert_becomes("", "float r = 0; if (v.x < 0) r = t.SampleLevel(s, v.xy, 0).x; return r;",
                   "FLT IF SAMPLE_LEVEL STORE END LOAD");
}

TEST(early_returns_leave_no_blocks) {
    assert_becomes("float f(float x) { if (x < 0) return 2; if (x < 1) return 3; return x; }", "return f(v.x);",
                   "FLT FLT SELECT SELECT");
}

TEST(counted_loops_unroll) {
    assert_becomes("", "float r = 0; for (int i = 0; i < 3; i++) r += table[i].x * v.x; return r;", "FMUL FMAD FMAD");
    assert_becomes("", "float r = 0; for (int i = 0; i < 3; i++) for (int k = 0; k < i; k++) r += v[k + i]; return r;",
                   "FADD FADD");
    assert_becomes(
        "", "float r = v.x; for (float f = 0; f < 1; f += 0.25) { if (f == 0.5) continue; r = sin(r); } return r;",
        "SIN SIN SIN");
}

static size_t count_of(const ir_code *code, ir_op op, size_t from) {
    size_t count = 0;
    for (size_t i = from; i < code->instructions.count; i++)
        count += code->instructions.items[i].op == op;
    return count;
}

TEST(unrolling_stays_within_its_budget) {
    scrim_shader *shader = compile("", "float r = v.x; for (int i = 0; i < 300; i++) for (int k = 0; k < 300; k++)"
                                       "for (int m = 0; m < 100000; m++) r = sin(r); return r;");
    assert_true(count_of(&shader->code, IR_LOOP, 0) > 0);
    assert_true(shader->code.instructions.count < 4096);
    scrim_shader_release(shader);
}

TEST(an_unused_loop_goes_unless_it_has_no_way_out) {
    assert_becomes("", "float r = 0; for (int i = 0; i < n; i++) r += v.x; return 1;", "");
    assert_becomes("", "if (v.x < 0) for (;;) {} return 1;", "FLT IF LOOP END END");
}

TEST(arrays_become_values_or_tables) {
    assert_becomes("", "float a[3]; for (int i = 0; i < 3; i++) a[i] = v[i]; return a[0] + a[2];", "FADD");
    assert_becomes("", "float a[5] = {1, 4, 6, 4, 1}; return a[n];", "LOAD_ELEMENT");
}

TEST(invariants_leave_their_loop) {
    scrim_shader *shader = compile("", "float r = 0; for (int i = 0; i < n; i++) r = cos(r) + sin(v.x); return r;");
    size_t loop = 0;
    while (shader->code.instructions.items[loop].op != IR_LOOP)
        loop++;
    assert_int_equal(count_of(&shader->code, IR_SIN, 0), 1);
    assert_int_equal(count_of(&shader->code, IR_SIN, loop), 0);
    assert_int_equal(count_of(&shader->code, IR_COS, loop), 1);
    scrim_shader_release(shader);
}

TEST(a_geometry_shader_writes_only_what_changes) {
    const scrim_source source = {.text = "struct V { float4 p : SV_Position; };\n"
                                         "[maxvertexcount(3)] void main(point V v[1], inout PointStream<V> points) {\n"
                                         "    for (int i = 0; i < 3; i++) { points.Append(v[0]); v[0].p.x += 1; }\n"
                                         "}"};
    scrim_shader *shader = scrim_shader_compile(&source, "main", "gs_4_0", NULL);
    assert_non_null(shader);
    assert_int_equal(count_of(&shader->code, IR_OUTPUT, 0), 4 + 1 + 1);
    scrim_shader_release(shader);
}

/* ---- Invariance ---- */

static bool keep_position(void *user, ir_builder *builder, const ir_instruction *instruction, const ir_value *operands,
                          ir_value *result) {
    (void)user, (void)builder, (void)operands;
    *result = IR_NONE;
    return instruction->op == IR_OUTPUT && instruction->a >= 4;
}

static scrim_shader *compile_skinning(const char *color) {
    const scrim_source source = {.text = "float4x4 bones[4]; float4 wave;\n"
                                         "void main(float4 p : POSITION, float4 w : BLENDWEIGHT,\n"
                                         "          out float4 position : SV_Position, out float4 color : COLOR) {\n"
                                         "    position = color = 0;\n"
                                         "    for (int i = 0; i < 4; i++) {\n"
                                         "        float4 moved = mul(p, bones[i]) * w[i], lift = p * wave;\n"
                                         "        color += SHADE;\n"
                                         "        position += moved + lift / 3 - sin(i) * p.x / w.y;\n"
                                         "    }\n"
                                         "}",
                                 .macros = &(scrim_macro){"SHADE", color},
                                 .macro_count = 1};
    scrim_error error;
    scrim_shader *shader = scrim_shader_compile(&source, "main", "vs_4_0", &error);
    assert_succeeds(shader, error);
    assert_non_null(shader);
    return shader;
}

TEST(a_position_does_not_depend_on_the_other_outputs) {
    scrim_shader *lit = compile_skinning("moved * moved + lift.wzyx + p.z / w.y"), *plain = compile_skinning("0");
    arena memory = {0};
    ir_code linked = {0};
    ir_append(ir_builder_create(&linked, &memory, true), &lit->code, keep_position, NULL);
    ir_optimize(&linked, &memory);
    assert_true(linked.instructions.count < lit->code.instructions.count);

    test_random random = {7};
    for (int i = 0; i < 200; i++) {
        uint32_t words[68];
        ir_invocation expected = {.buffers[0] = {words, COUNT_OF(words)}};
        for (size_t k = 0; k < COUNT_OF(words); k++) {
            words[k] = float_bits(test_random_between(&random, -3, 3));
            expected.inputs[0][k] = float_bits(test_random_between(&random, -3, 3));
        }
        ir_invocation after_linking = expected, in_another_shader = expected;
        assert_true(ir_interpret(&lit->code, &expected) && ir_interpret(&linked, &after_linking) &&
                    ir_interpret(&plain->code, &in_another_shader));
        assert_memory_equal(expected.outputs, after_linking.outputs, 4 * sizeof(uint32_t));
        assert_memory_equal(expected.outputs, in_another_shader.outputs, 4 * sizeof(uint32_t));
    }
    arena_free(&memory);
    scrim_shader_release(lit);
    scrim_shader_release(plain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(algebra_removes_what_does_nothing),
        cmocka_unit_test(precise_code_keeps_its_arithmetic),
        cmocka_unit_test(products_fuse_and_uniform_factors_gather),
        cmocka_unit_test(offsets_fold_into_exact_scales),
        cmocka_unit_test(a_shared_factor_leaves_a_dot_product),
        cmocka_unit_test(quotients_use_reciprocals_unless_they_are_rounded),
        cmocka_unit_test(small_powers_become_multiplies),
        cmocka_unit_test(cheap_branches_flatten_and_costly_ones_stay),
        cmocka_unit_test(early_returns_leave_no_blocks),
        cmocka_unit_test(counted_loops_unroll),
        cmocka_unit_test(unrolling_stays_within_its_budget),
        cmocka_unit_test(an_unused_loop_goes_unless_it_has_no_way_out),
        cmocka_unit_test(arrays_become_values_or_tables),
        cmocka_unit_test(invariants_leave_their_loop),
        cmocka_unit_test(a_geometry_shader_writes_only_what_changes),
        cmocka_unit_test(a_position_does_not_depend_on_the_other_outputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
