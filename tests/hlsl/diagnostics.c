/* What the compiler refuses, what it says then, and its limits. */
#include <fenv.h>

#include "run.h"

#define MAIN "float4 main() : SV_Target { return 0; }"
#define IN_MAIN(body) "float4 main(float4 v : V) : SV_Target { " body " }"

typedef struct refusal {
    const char *text, *message; /* a part of the message */
    const char *profile;        /* NULL for ps_5_0 */
} refusal;

static void assert_refused(refusal wanted, scrim_error_code code) {
    scrim_error error = {0};
    const scrim_source source = {wanted.text, .path = "a.hlsl"};
    assert_null(scrim_shader_compile(&source, "main", wanted.profile ? wanted.profile : "ps_5_0", &error));
    if (error.code != code || !strstr(error.message, wanted.message))
        fail_msg("%.200s\ngave %d, %s", wanted.text, error.code, error.message);
}

#define ASSERT_REFUSALS(code, ...)                   \
    do {                                             \
        const refusal cases[] = {__VA_ARGS__};       \
        for (size_t i = 0; i < COUNT_OF(cases); i++) \
            assert_refused(cases[i], code);          \
    } while (0)

/* clang-format off */

TEST(an_error_shows_its_place) {
    ASSERT_REFUSALS(SCRIM_ERROR_COMPILE,
        {"float color;\nfloat f() {\n  return 2 * colour;\n}" MAIN,
         "a.hlsl:3:14: error: undeclared identifier 'colour'; did you mean 'color'?\n  return 2 * colour;\n             ^"},
        {"float4 Main() : SV_Target { return 0; }", "the entry point 'main' is not defined; did you mean 'Main'?"},
        {"struct S { float alpha; }; S s;" IN_MAIN("return s.alhpa;"), "'S' has no member 'alhpa'; did you mean 'alpha'?"});
}

TEST(syntax_errors) {
    ASSERT_REFUSALS(SCRIM_ERROR_COMPILE,
        {"float a" MAIN, "expected ';', not 'main'"},
        {"float4 main() : SV_Target { return 0;", "but the file ends"},
        {IN_MAIN("return v @ 2;"), "not '@'"},
        {IN_MAIN("float y; flaot x = 1; return x;"), "undeclared type 'flaot'; did you mean 'float'?"},
        {IN_MAIN("float x; int x; return 0;"), "'x' is already declared"},
        {IN_MAIN("break; return 0;"), "not inside a loop"},
        {IN_MAIN("switch (v.x) { case 0: v = 1; case 1: break; } return v;"), "a case must end"},
        {IN_MAIN("switch (v.x) { case 2: break; case 1 + 1: break; } return v;"), "already has this label"},
        {IN_MAIN("[unroll] [loop] for (;;); return v;"), "[unroll] cannot go with"},
        {"static uniform float a;" MAIN, "has a modifier that a static cannot have"},
        {"row_major float4 a;" MAIN, "only a matrix"},
        {"struct S { S inner; };" MAIN, "'S'"},
        {"float a : register(q1);" MAIN, "'q1' is not a register"});
}

TEST(type_errors_even_where_nothing_calls) {
    ASSERT_REFUSALS(SCRIM_ERROR_COMPILE,
        {"float3 f(float2 a) { return a; }" MAIN, "cannot convert from 'float2' to 'float3'"},
        {"void f(float2x3 a, float3x2 b) { a + b; }" MAIN, "'float2x3' and 'float3x2' do not go together"},
        {"void f(float a) { a << 1; }" MAIN, "needs integers"},
        {"void f(float2 a) { a.z; }" MAIN, "'float2' has no member 'z'"},
        {"void f(float2 a) { a.xx = 1; }" MAIN, "cannot be written to"},
        {"void f(const float a) { a++; }" MAIN, "'a' is constant"},
        {"void f(float2 a) { if (a); }" MAIN, "a condition must be a scalar"},
        {"void f(int n) { float a[n]; }" MAIN, "an array's length must be constant"},
        {"float f(bool b) { if (b) return 1; }" MAIN, "not every path through 'f' returns a value"},
        {"float3 a = {1, 2};" MAIN, "'float3' has 3 components, but 2 are given"},
        {"float a, b = a;" MAIN, "a uniform's initializer must be constant"},
        {"void g(float2 a) {} void g(float3 a) {} void f() { g(1); }" MAIN, "more than one function 'g' takes (int)"},
        {"void g(float a[2]) {} void f() { g(1, true); }" MAIN, "no function 'g' takes (int, bool)"},
        {"void f(float2 a) { cross(a, a); }" MAIN, "no form of 'cross' takes (float2, float2)"},
        {"samplerCUBE s; void f() { tex2D(s, 0); }" MAIN, "tex2D does not apply to 'samplerCUBE'"},
        {"Texture2D t; sampler s; void f() { t.SampleCmp(s, 0, 0); }" MAIN, "expected a SamplerComparisonState"});
}

TEST(errors_of_the_entry_point) {
    ASSERT_REFUSALS(SCRIM_ERROR_COMPILE,
        {"float f();" IN_MAIN("return f();"), "'f' has no body"},
        {"float f(float x) { return x > 0 ? f(x - 1) : 0; }" IN_MAIN("return f(v.x);"), "'f' is recursive"},
        {IN_MAIN("return v[4];"), "index 4 is out of the bounds of 'float4'"},
        {IN_MAIN("return 1 / 0;"), "integer division by zero"},
        {"float4 main(float a) : SV_Target { return a; }", "'a' needs a semantic"},
        {"float4 main() : TEXCOORD { return 0; }", "a pixel shader cannot write TEXCOORD0"},
        {"void main(out float a : A, out float b : a0) { a = b = 0; }", "A0 is declared twice", "vs_4_0"},
        {"float4 main() : COLOR { return 0; }", "all four components of the position", "vs_2_0"},
        {"float4 main(float4 p : POSITION) : COLOR { return p; }", "as VPOS", "ps_3_0"},
        {"sampler s; float4 main() : POSITION { return tex2D(s, 0); }", "only a pixel shader can", "vs_3_0"},
        {"Texture2D t;" IN_MAIN("return t.Load(0);"), "needs shader model 4", "ps_3_0"},
        {"Texture2D t; sampler s;" IN_MAIN("return t.Sample(s, 0, 8);"), "from -8 to 7"},
        {"sampler s;" IN_MAIN("return tex2D(s, 0) + tex3D(s, 0);"), "two kinds of texture"},
        {"sampler a : register(s1), b : register(s1);" IN_MAIN("return tex2D(a, 0) + tex2D(b, 0);"), "also another variable's"},
        {"sampler s[17];" IN_MAIN("return tex2D(s[16], 0);"), "does not fit in the 16 s registers"},
        {"cbuffer C { float2 a : packoffset(c0); float b : packoffset(c0.y); }" IN_MAIN("return b;"), "'b' overlaps"},
        {"cbuffer C { float2 a : packoffset(c0.w); }" MAIN, "cannot start at that component"},
        {"void main(point float p[1] : P) {}", "needs [maxvertexcount(n)]", "gs_4_0"},
        {"[maxvertexcount(1)] void main(line float p[3] : P) {}", "an array of 2 vertices", "gs_4_0"},
        {"[maxvertexcount(257)] void main(point float4 p[1] : P, inout PointStream<float4> s : P) { s.Append(p[0]); }",
         "more than the 1024 allowed", "gs_4_0"});
}

TEST(dead_code_can_break_the_rules_of_a_stage) {
    static const char TEXT[] = "sampler s; struct V { float4 p : POSITION; float4 c : COLOR; };"
                               "float4 main(V v) : POSITION { v.c = tex2D(s, 0); return v.p; }";
    for (int skip = 0; skip < 2; skip++) {
        scrim_shader *shader = scrim_shader_compile(&(scrim_source){TEXT, .skip_optimization = skip}, "main", "vs_2_0", NULL);
        assert_true(shader && shader->info.sampler_count == 0);
        scrim_shader_release(shader);
    }
}

#define BEYOND_SCRIM \
    "RWTexture2D<float4> image; groupshared float cache[4]; interface I { float f(); }; I some;" \
    "void store(uint2 p) { image[p] = 1; } float share() { return cache[0]; } float ask() { return some.f(); }" \
    "void wait() { GroupMemoryBarrier(); }"

TEST(what_scrim_lacks_is_refused_only_where_it_is_used) {
    scrim_shader_release(compile("ps_5_0", BEYOND_SCRIM IN_MAIN("if (false) store(0); return v;")));
    ASSERT_REFUSALS(SCRIM_ERROR_UNSUPPORTED,
        {BEYOND_SCRIM IN_MAIN("store(0); return v;"), "unordered access is not supported"},
        {BEYOND_SCRIM IN_MAIN("return share();"), "groupshared memory is not supported"},
        {BEYOND_SCRIM IN_MAIN("return ask();"), "interfaces are not supported"},
        {BEYOND_SCRIM IN_MAIN("wait(); return v;"), "barriers are not supported"},
        {IN_MAIN("return (double)v.x * v.y;"), "double precision is not supported"},
        {"[numthreads(1, 1, 1)] void main() {}", "compute shaders are not supported", "cs_5_0"});
    ASSERT_REFUSALS(SCRIM_ERROR_INVALID_ARGUMENT, {MAIN, "'ps_6_0' is not a profile", "ps_6_0"}, {NULL, "source text"});
}

/* clang-format on */

/* `start`, then `count` copies of `piece` in which @ is the copy's number and $ the one before, then `end`. */
static const char *repeat(arena *memory, const char *start, const char *piece, uint32_t count, const char *end) {
    char *text = arena_alloc(memory, 1, strlen(start) + strlen(piece) * 6 * count + strlen(end) + 1);
    char *next = stpcpy(text, start);
    for (uint32_t i = 1; i <= count; i++)
        for (const char *letter = piece; *letter; letter++)
            if (*letter == '@' || *letter == '$')
                next = stpcpy(next, arena_print(memory, "%u", i - (*letter == '$')));
            else
                *next++ = *letter;
    stpcpy(next, end);
    return text;
}

TEST(limits_are_named) {
    arena memory = {0};
    static const char FIRST[] = "float f0(float x) { return x * x; }",
                      OPEN[] = "float4 main(float x : X) : SV_Target { ";
    /* clang-format off */
    ASSERT_REFUSALS(SCRIM_ERROR_LIMIT,
        {repeat(&memory, "float a = ", "(", 9999, ""), "nests more than 256 deep"},
        {repeat(&memory, OPEN, "{", 9999, ""), "nests more than 256 deep"},
        {repeat(&memory, OPEN, "x = ", 9999, ""), "nests more than 256 deep"},
        {repeat(&memory, "", "namespace n {", 9999, ""), "nests more than 256 deep"},
        {repeat(&memory, OPEN, "x + ", 9999, ""), "more than 1024 operations deep"},
        {repeat(&memory, "struct S0 { float x; };", "struct S@ { S$ x; };", 99, ""), "types nest more than 64 deep"},
        {"float a[2048][2048];", "more than 1048576 components"},
        {repeat(&memory, "struct S {", "float m@;", 1025, "};"), "more than 1024 members"},
        {repeat(&memory, "", "void f(float a[@]);", 1026, ""), "more than 1024 declarations of one name"},
        {repeat(&memory, "float ", "x", 1025, ";"), "longer than 1024 characters"},
        {"Texture2D a[65536], b;", "more than 65536 textures"},
        {"float4 a[65536][4], b[65536][4], c;", "more than 2097152 components"},
        {"cbuffer C { float4 a[4097]; }", "does not fit in the 4096 registers of C"},
        {"float4 main(float a[129] : A) : SV_Target { return 0; }", "more than 128 inputs or outputs"},
        {repeat(&memory, FIRST, "float f@(float x) { return f$(x); }", 999, IN_MAIN("return f999(v.x);")), "nest more than 1024 deep"},
        {repeat(&memory, FIRST, "float f@(float x) { return f$(x) + f$(x); }", 40, IN_MAIN("return f40(v.x);")), "more than 2097152 operations"},
        {repeat(&memory, "float f0() { return 1; }", "float f@(float x = f$() + f$()) { return x; }", 40, IN_MAIN("return f40();")), "more than 2097152 operations"});
    /* clang-format on */
    arena_free(&memory);
}

TEST(long_sources_need_no_stack) {
    arena memory = {0};
    const example chain = {repeat(&memory, "float s0 = 1;", "static float s@ = s$ + 1;", 20000, ""),
                           "return s20000;",
                           {20001, 20001, 20001, 20001}};
    assert_examples("ps_4_0", &chain, 1, 0);
    arena_free(&memory);
}

TEST(every_prefix_of_a_source_is_an_error_or_a_shader) {
    static const char TEXT[] =
        "typedef struct P { float2 a : A; int f(int k = 1) { return k; } } Q; cbuffer C : register(b1) { float4x3 m[2] "
        ": packoffset(c1); }"
        "Texture2DMS<float4, 2> t < string s = \"x\"; >; sampler s = sampler_state { Texture = <t>; Filter = A | B; };"
        "namespace n { static const int k = 2; } [a(1)] float4 main(Q q) : SV_Target { float r[] = {1, n::k};"
        "for (int i = 0; i < 2; i++) switch (q.f()) { case 1: r[i] += (float)m[i]._12 ? 1 : t.sample[0][q.a].x; break; "
        "} return r[1]; }"
        "technique10 T { pass { SetPixelShader(CompileShader(ps_4_0, main())); X[1] = {1, 2}; } }";
    for (size_t size = 1; size < sizeof TEXT; size++) {
        scrim_error error = {0};
        scrim_shader *shader = scrim_shader_compile(&(scrim_source){TEXT, size}, "main", "ps_5_0", &error);
        assert_true(shader || (error.code == SCRIM_ERROR_COMPILE && size + 1 < sizeof TEXT));
        scrim_shader_release(shader);
    }
}

TEST(the_callers_rounding_mode_does_not_matter) {
    fesetround(FE_DOWNWARD);
    scrim_shader *shader = compile_example("ps_4_0", "float u = 0.1;", "return u;", true);
    assert_int_equal(fegetround(), FE_DOWNWARD);
    fesetround(FE_TONEAREST);
    assert_int_equal(*(const uint32_t *)shader->info.constant_buffers->defaults, 0x3dcccccd);
    scrim_shader_release(shader);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_error_shows_its_place),
        cmocka_unit_test(syntax_errors),
        cmocka_unit_test(type_errors_even_where_nothing_calls),
        cmocka_unit_test(errors_of_the_entry_point),
        cmocka_unit_test(dead_code_can_break_the_rules_of_a_stage),
        cmocka_unit_test(what_scrim_lacks_is_refused_only_where_it_is_used),
        cmocka_unit_test(limits_are_named),
        cmocka_unit_test(long_sources_need_no_stack),
        cmocka_unit_test(every_prefix_of_a_source_is_an_error_or_a_shader),
        cmocka_unit_test(the_callers_rounding_mode_does_not_matter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
