/* What texture and buffer methods ask of a back end, and which slots resources get. v is (1, 2, 3, 4). */
#include "run.h"

enum { U = IR_TEXTURE_U, V, W, LAYER, LOD, COMPARE, MIN_LOD, OFFSET, DDX = IR_TEXTURE_DDX, DDY = IR_TEXTURE_DDY };

typedef struct request {
    ir_op op;
    float operands[IR_TEXTURE_OPERAND_COUNT]; /* integers too are written as their values */
} request;

static void record(void *user, const ir_instruction *instruction, const uint32_t *operands, uint32_t results[4]) {
    request *seen = user;
    seen->op = instruction->op;
    for (int i = 0; i < IR_TEXTURE_OPERAND_COUNT; i++) {
        const bool is_integer = seen->op == IR_FETCH || (i >= OFFSET && i < DDX) || (seen->op == IR_GATHER && i == LOD);
        seen->operands[i] = is_integer ? (float)(int32_t)operands[i] : bits_float(operands[i]);
    }
    memset(results, 0, 4 * sizeof *results);
}

TEST(methods_pass_their_arguments) {
    static const char GLOBALS[] =
        "Texture1D line1; Texture2D flat; Texture2DArray layers; Texture3D volume; TextureCubeArray cubes;"
        "Texture2DMS<float4, 4> multi; Buffer<float4> list; sampler s; SamplerComparisonState c;";
    /* clang-format off */
    static const struct { const char *call; request expected; } CASES[] = {
        {"line1.Sample(s, v.w)", {IR_SAMPLE, {4}}},
        {"flat.Sample(s, v, int2(-1, 7), 0.5)", {IR_SAMPLE, {1, 2, [MIN_LOD] = 0.5f, -1, 7}}},
        {"layers.SampleBias(s, v.xyz, v.w)", {IR_SAMPLE, {1, 2, [LAYER] = 3, 4}}},
        {"cubes.SampleLevel(s, v, 5)", {IR_SAMPLE_LEVEL, {1, 2, 3, 4, 5}}},
        {"volume.SampleGrad(s, v.xyz, v.yzw, 9)", {IR_SAMPLE_GRAD, {1, 2, 3, [DDX] = 2, 3, 4, 9, 9, 9}}},
        {"flat.SampleCmp(c, v.xy, v.z)", {IR_SAMPLE, {1, 2, [COMPARE] = 3}}},
        {"flat.SampleCmpLevelZero(c, v.xy, v.z, 1)", {IR_SAMPLE_LEVEL, {1, 2, [COMPARE] = 3, [OFFSET] = 1, 1}}},
        {"flat.GatherBlue(s, v.xy, (int2)v.zw)", {IR_GATHER, {1, 2, [LOD] = 2, [OFFSET] = 3, 4}}},
        {"layers.GatherCmp(c, v.xyz, v.w)", {IR_GATHER, {1, 2, [LAYER] = 3, [COMPARE] = 4}}},
        {"layers.CalculateLevelOfDetail(s, v.zw)", {IR_QUERY_LOD, {3, 4}}},
        {"layers.Load(v, int2(1, -1))", {IR_FETCH, {1, 2, [LAYER] = 3, 4, [OFFSET] = 1, -1}}},
        {"flat[v.zw]", {IR_FETCH, {3, 4}}},
        {"volume.mips[v.w][v.xyz]", {IR_FETCH, {1, 2, 3, [LOD] = 4}}},
        {"multi.Load(v.xy, v.z)", {IR_FETCH, {1, 2, [LOD] = 3}}},
        {"multi.sample[v.x][v.zw]", {IR_FETCH, {3, 4, [LOD] = 1}}},
        {"list.Load(v.z)", {IR_FETCH, {3}}},
        {"tex1D(s, v.z)", {IR_SAMPLE, {3, 0.5f}}},
        {"tex2D(s, v.xy, v.zw, 5)", {IR_SAMPLE_GRAD, {1, 2, [DDX] = 3, 4, [DDY] = 5, 5}}},
        {"tex2Dproj(s, v)", {IR_SAMPLE, {0.25f, 0.5f}}},
        {"tex3Dlod(s, v)", {IR_SAMPLE_LEVEL, {1, 2, 3, [LOD] = 4}}},
        {"texCUBEbias(s, v)", {IR_SAMPLE, {1, 2, 3, [LOD] = 4}}},
    };
    /* clang-format on */
    arena memory = {0};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        scrim_shader *shader =
            compile_example("ps_5_0", GLOBALS, arena_print(&memory, "return %s;", CASES[i].call), true);
        request seen = {0};
        run_shader(shader, &(ir_invocation){.resource = record, .user = &seen});
        assert_int_equal(seen.op, CASES[i].expected.op);
        for (int j = 0; j < IR_TEXTURE_OPERAND_COUNT; j++)
            if (seen.operands[j] != CASES[i].expected.operands[j])
                fail_msg("%s: operand %d is %g", CASES[i].call, j, seen.operands[j]);
        scrim_shader_release(shader);
    }
    arena_free(&memory);
}

/* A sample gives its resource's and sampler's slots, a gather its offset, and a raw buffer each word's index. */
static void answer(void *user, const ir_instruction *instruction, const uint32_t *operands, uint32_t results[4]) {
    (void)user;
    static const uint32_t SIZES[] = {60, 30, 6, 4};
    for (uint32_t i = 0; i < 4; i++)
        results[i] = instruction->op == IR_QUERY_SIZE ? SIZES[i]
                     : instruction->op == IR_FETCH    ? operands[U] + i
                     : instruction->op == IR_GATHER   ? float_bits((float)(operands[OFFSET] * 10 + i))
                                                      : float_bits((float)(i % 2 ? instruction->b : instruction->a));
}

static void assert_answers(const char *profile, const example *examples, size_t count) {
    for (size_t i = 0; i < count * 2; i++) {
        scrim_shader *shader = compile_example(profile, examples[i / 2].globals, examples[i / 2].body, i % 2);
        ir_invocation invocation = {.resource = answer};
        run_shader(shader, &invocation);
        assert_output(&invocation, examples[i / 2].expected, 0, examples[i / 2].body);
        scrim_shader_release(shader);
    }
}

/* clang-format off */

TEST(sizes_and_buffers) {
    static const example EXAMPLES[] = {
        {"Texture2D t;", "uint h; t.GetDimensions(v.x, h); return float4(v.x, h, t.Length);", {60, 30, 60, 30}},
        {"Texture2DArray t;", "t.GetDimensions(1, v.x, v.y, v.z, v.w); return v;", {60, 30, 6, 4}},
        {"Texture1DArray t;", "t.GetDimensions(0, v.x, v.y, v.z); return v;", {60, 6, 4, 4}},
        {"Texture2DMS<float> t;", "t.GetDimensions(v.x, v.y, v.z); v.w = t.GetSamplePosition(1).x * 16; return v;", {60, 30, 4, 6}},
        {"ByteAddressBuffer b; StructuredBuffer<float3> s;", "b.GetDimensions(v.x); s.GetDimensions(v.y, v.z); return v;", {240, 20, 12, 4}},
        {"ByteAddressBuffer b;", "return float4(b.Load3(v.w * 8), b.Load(4));", {8, 9, 10, 1}},
        {"struct S { int3 a; int2x2 m; }; StructuredBuffer<S> s;", "S e = s[v.y]; return float4(e.a.y, e.m[0], s.Load(1).m[v.x].x);", {15, 17, 19, 11}},
        {"tbuffer T { int3 a; int2 b[3]; };", "return float4(a.z, b[v.y], 0);", {2, 12, 13, 0}},
        {"Texture2D t; sampler s;", "return t.GatherRed(s, v.xy, 1, 2, 3, 4);", {10, 21, 32, 43}},
    };
    assert_answers("ps_5_0", EXAMPLES, COUNT_OF(EXAMPLES));
}

TEST(objects_are_values) {
    static const example EXAMPLES[] = {
        {"Texture2D t[3] : register(t4); sampler s[2] : register(s7);", "return t[v.y].Sample(s[v.x], 0);", {6, 8, 6, 8}},
        {"Texture2D t[3]; sampler s;", "float r = 0; for (int i = 0; i < 3; i++) r = r * 10 + t[i].Sample(s, v.xy).x; return r;", {12, 12, 12, 12}},
        {"Texture2D a, b; sampler s; struct P { Texture2D t; float k; }; float f(P p) { return p.t.Sample(s, p.k).x; }",
         "P p = {a, 1}; float first = f(p); if (v.x > 0) p.t = b; return float4(first, f(p), 0, 0);", {0, 1, 0, 0}},
        {"sampler2D a : register(s3); static sampler2D same = a; float4 f(sampler s, float n) { float4 r = 0; while (n-- > 0) r += tex2D(s, n); return r; }",
         "return f(same, v.y);", {6, 6, 6, 6}},
    };
    assert_answers("ps_5_0", EXAMPLES, COUNT_OF(EXAMPLES));
}

TEST(slots_skip_what_is_unused_but_not_what_is_reserved) {
    static const example SEPARATE[] = {
        {"Texture2D unused, kept : register(t0), t; sampler no, s;", "float4 dead = unused.Sample(no, 0); return t.Sample(s, 0);", {1, 0, 1, 0}},
        {"Texture2D t : register(vs, t2) : register(ps, t5) : register(t9); sampler s : register(s1[2]);", "return t.Sample(s, 0);", {5, 3, 5, 3}},
        {"Texture2D t[2], u; sampler s;", "return float4(t[0].Sample(s, 0).x, u.Sample(s, 0).x, tex2D(s, 0).x, 0);", {1, 3, 0, 0}},
    };
    static const example COMBINED[] = {
        {"sampler a, b : register(s0), c;", "return float4(tex2D(c, 0).xy, tex2D(a, 0).xy);", {2, 2, 1, 1}},
        {"Texture2D t, u; sampler s;", "return float4(t.Sample(s, 0).xy, u.Sample(s, 0).xy);", {0, 0, 1, 1}},
    };
    assert_answers("ps_4_0", SEPARATE, COUNT_OF(SEPARATE));
    assert_answers("ps_3_0", COMBINED, COUNT_OF(COMBINED));
}

/* clang-format on */

TEST(resources_are_reflected) {
    scrim_shader *shader = compile_example("ps_4_1",
                                           "Texture2DArray<int2> maps[3]; TextureCube sky; Texture3D unused; "
                                           "SamplerComparisonState shadow : register(s2);",
                                           "return maps[2].Load(v).x + sky.SampleCmp(shadow, v.xyz, 0);", true);
    const scrim_shader_info *info = scrim_shader_reflect(shader);
    assert_int_equal(info->resource_count, 2);
    assert_string_equal(info->resources[0].name, "maps[2]");
    assert_true(info->resources[0].slot == 2 && info->resources[0].is_array &&
                info->resources[0].type == SCRIM_SCALAR_INT);
    assert_true(info->resources[1].slot == 3 && info->resources[1].kind == SCRIM_RESOURCE_TEXTURE_CUBE);
    assert_int_equal(info->sampler_count, 1);
    assert_string_equal(info->samplers[0].name, "shadow");
    assert_true(info->samplers[0].slot == 2 && info->samplers[0].comparison);
    scrim_shader_release(shader);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(methods_pass_their_arguments),
        cmocka_unit_test(sizes_and_buffers),
        cmocka_unit_test(objects_are_values),
        cmocka_unit_test(slots_skip_what_is_unused_but_not_what_is_reserved),
        cmocka_unit_test(resources_are_reflected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
