/* The language, feature by feature. Each value is worked out by hand, with v = (1, 2, 3, 4). */
#include "run.h"

#define EXACTLY(...) ASSERT_EXAMPLES("ps_5_0", 0, __VA_ARGS__)

/* clang-format off */

TEST(operators_bind_as_in_c) {
    EXACTLY(
        {"", "return float4(v.x + v.y * v.z, (v.x + v.y) * v.z, v.w - v.y - v.x, v.w / v.y / v.y);", {7, 9, 1, 1}},
        {"", "int4 i = v; return float4(i.x | i.y & i.z, i.x << i.y + i.x, i.z ^ i.x, ~i.w);", {3, 8, 2, -5}},
        {"", "return float4(v.x < v.y == v.z > v.w, v.y <= 2, v.y >= 3, !v.x || v.y != 2);", {0, 1, 0, 0}},
        {"", "return v.x > 1 ? 5 : v.y > 1 ? +v : -v;", {1, 2, 3, 4}},
        {"", "return v > 2 ? v : -v;", {-1, -2, 3, 4}},
        {"", "float a, b; a = b = v.z; return (a += 1, b *= a, float4(a, b, 0, 0));", {4, 12, 0, 0}},
        {"", "float4 r = v; float a = r.x++, b = --r.w; return float4(a, b, r.xw);", {1, 3, 2, 3}},
        {"", "int i = v.w; i <<= 3; i |= 5; i %= 30; i ^= 1; i >>= 1; i &= 6; i -= 9; i /= 2; return i;", {-3, -3, -3, -3}});
}

TEST(logical_operators_evaluate_both_sides) {
    EXACTLY(
        {"", "int n = 0; bool b = v.x > 5 && ++n > 0; b = v.x < 5 || ++n > 0; return n;", {2, 2, 2, 2}},
        {"", "float a = 0, b = 0; float c = v.x > 0 ? (a = 6) : (b = 7); return float4(a, b, c, 0);", {6, 7, 6, 0}});
}

TEST(integers_divide_toward_zero) {
    EXACTLY(
        {"", "int a = v.x * 7, b = v.y; return float4(a / b, -a / b, a / -b, -a / -b);", {3, -3, -3, 3}},
        {"", "int a = v.x * 7, b = v.w; return float4(a % b, -a % b, a % -b, -a % -b);", {3, -3, 3, -3}},
        {"", "int a = -v.w; uint b = a; return float4(a >> 1, b >> 28, a < 1, b < 1);", {-2, 15, 1, 0}},
        {"", "return float4(7.5 * v.x % v.y, -7.5 * v.x % v.y, 7 * v.x % v.z, v.x % 0.1);", {1.5f, -1.5f, 1, 0}});
}

TEST(values_convert_and_truncate) {
    EXACTLY(
        {"", "int2 i = v * -1.4; bool2 b = v.xy - 1; return float4(i, b);", {-1, -2, 0, 1}},
        {"", "bool t = v.x > 0; return float4(t + t, -t, (uint)v.z / 2, v.z / 2);", {2, -1, 1, 1.5f}},
        {"", "float2 two = v.zw; return float4(two + v, (float)v, (half)v.y);", {4, 6, 1, 2}},
        {"", "float3x3 m = {v.xyz, v.yzw, v.www}; return float4((float2x2)m);", {1, 2, 2, 3}},
        {"", "float2x2 m = v; return (float4)(m * m);", {1, 4, 9, 16}},
        {"struct S { int a; float b[2]; bool c; };", "S s = (S)(v.z + 0.5); return float4(s.a, s.b, s.c);", {3, 3.5f, 3.5f, 1}},
        {"struct S { float2 a; int2 b; };", "return (float4)(S)(v * 1.5);", {1.5f, 3, 4, 6}},
        {"typedef vector<unsigned int, 2> pair;", "pair p = v; matrix<float, 1, 2> m = p; DWORD d = 3; return float4(m, d, TRUE);", {1, 2, 3, 1}});
}

TEST(swizzles_read_and_write) {
    EXACTLY(
        {"", "return v.wzyx.rrba + (2).xxxx;", {6, 6, 4, 3}},
        {"", "v.zx = v.xz; v.yw.y = 9; return v;", {3, 2, 1, 9}},
        {"", "float2x3 m = {v, 5, 6}; m._13_21 = m._m10_m02; return float4(m[0].z, m[1]);", {4, 3, 5, 6}},
        {"", "float2 a; int2 b; float4(a, b) = v * 1.5; return float4(b, a);", {4, 6, 1.5f, 3}},
        {"", "(float2)v = 8; return v;", {8, 8, 3, 4}});
}

TEST(anything_can_be_indexed_by_a_variable) {
    EXACTLY(
        {"", "return float4(v[v.y], v.wzyx[v.z], v.xwy[v.x], float2(7, 8)[v.x]);", {3, 1, 4, 8}},
        {"", "float4 r = 0; r[v.y] = 5; r.wx[v.x] = 6; return r;", {6, 0, 5, 0}},
        {"", "float3x2 m = {v, 5, 6}; m[v.x] += 10; return float4(m[v.y], m[1][v.x], m[v.x][0]);", {5, 6, 14, 13}},
        {"", "float2 a[3][2] = {v, v * 2, v * 3}; a[v.x][v.x].y = 0; return float4(a[1][1], a[v.y][0]);", {6, 0, 3, 6}},
        {"static const int T[] = {5, 7, 11, 13, 17, 19, 23, 29};", "return float4(T[v.w], T[v.w + v.z], T[0], T.Length);", {17, 29, 5, 8}},
        {"struct L { float3 p; int k[2]; }; L all[2] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};", "L l = all[v.x]; return float4(l.p, l.k[v.x]);", {6, 7, 8, 10}},
        {"float2x3 c = {1, 2, 3, 4, 5, 6}; row_major float2x3 r = {1, 2, 3, 4, 5, 6};", "return float4(c[v.x][v.y], r[v.x][v.y], c[0][v.x], r[v.x].x);", {6, 6, 2, 4}},
        {"float pick(float a[8], int i) { return a[i]; }", "float a[8] = {v, v * 5}; return pick(a, v.w + v.y);", {15, 15, 15, 15}});
}

TEST(control_flows) {
    EXACTLY(
        {"", "if (v.x > 1) return 1; else if (v.y > 1) { if (v.z > 3) return 2; v.x = 7; } else return 3; return v;", {7, 2, 3, 4}},
        {"", "float s = 0; for (int i = 0; i < 9; i++) { if (i == v.y) continue; if (i > v.w) break; s += i; } return float4(s, i, 0, 0);", {8, 5, 0, 0}},
        {"", "int n = 0, m = 0; do n++; while (v.x > 5); while (m < v.z) m += 2; return float4(n, m, 0, 0);", {1, 4, 0, 0}},
        {"", "int n = 0; do { if (++n < v.z) continue; v.x += 10; } while (n < v.w); return v;", {21, 2, 3, 4}},
        {"", "[loop] for (int i = 1;; i++) for (int j = 1; j <= i; j++) if (i * j == v.y * v.z) return float4(i, j, 0, 0);", {3, 2, 0, 0}},
        {"", "int i; [unroll(3)] for (i = 0; i < v.w * 10; i++); return i;", {3, 3, 3, 3}},
        {"", "float s = 0; for (int i = 0; i < v.y; i++) s += 1; for (float i = 0.5; i < v.y; i++) s += i; return s;", {4, 4, 4, 4}},
        {"float f(int k) { switch (k) { case 1: case 2: return 10; default: k = 7; break; case 1 + 2: if (k) break; return 0; } return k; }",
         "return float4(f(v.x), f(v.y), f(v.z), f(v.w));", {10, 10, 3, 7}},
        {"", "switch ((int)v.y) { case 1: float a = 5; v = a; break; case 2: a = 6; v.x = a; break; } return v;", {6, 2, 3, 4}});
}

TEST(pixels_are_discarded) {
    static const struct { const char *body; bool discards; } CASES[] = {
        {"if (v.x == 1) discard; return v;", true}, {"if (v.x == 2) discard; return v;", false},
        {"clip(3.5 - v); return v;", true}, {"clip(4 - v); return v;", false},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        scrim_shader *shader = compile_example("ps_2_0", "", CASES[i].body, true);
        ir_invocation invocation = {0};
        run_shader(shader, &invocation);
        assert_int_equal(invocation.discarded, CASES[i].discards);
        scrim_shader_release(shader);
    }
}

TEST(arguments_are_copied_in_and_out) {
    EXACTLY(
        {"void f(float a, inout float b, out int c) { a += 1; b += a; c = b * 1.5; }", "f(v.x, v.y, v.z); return v;", {1, 4, 6, 4}},
        {"void swap(inout float a, inout float b) { float t = a; a = b; b = t; }", "swap(v[v.x], v.w); return v;", {1, 4, 3, 2}},
        {"static float g = 1; float f(inout float a) { a = 5; return g; }", "float seen = f(g); return float4(seen, g, 0, 0);", {1, 5, 0, 0}},
        {"void f(out float r, float x) { r = 1; if (x > 0) return; r = 2; }", "f(v.x, v.y); f(v.y, -v.z); return v;", {1, 2, 3, 4}},
        {"float f(float a, float2 b = {2, 3}); float f(float a, float2 b) { return a * b.x + b.y; }", "return float4(f(v.x), f(f(v.y), f(0)), 0, 0);", {5, 24, 0, 0}},
        {"float next() { static float n = 10; return n++; }", "float a = next(), b = next(); return float4(a, b, 0, 0);", {10, 11, 0, 0}});
}

TEST(the_nearest_overload_is_called) {
    EXACTLY(
        {"float f(int x) { return 1; } float f(uint x) { return 2; } float f(float x) { return 3; } float f(float3 x) { return 4; }",
         "return float4(f((int)v.x), f(1u), f((half)v.x), f((int3)v));", {1, 2, 3, 4}},
        {"float f(half4 x) { return 1; } float f(float2 x) { return 2; }", "return float4(f(v), f(v.x), f(v.xyz), 0);", {1, 2, 2, 0}},
        {"float4 max(float4 a, float4 b) { return max(a, b) + 10; }", "float length = length(v.zw); return max(v, length / 2);", {12.5f, 12.5f, 13, 14}});
}

TEST(globals_start_from_their_initializers) {
    EXACTLY(
        {"float u = 3; static float a = u * 2; float f() { return a + 1; } static float b = f();", "a += v.x; return float4(u, a, b, f());", {3, 7, 7, 8}},
        {"float4 u = {1, 2, 3, 4}; void bump() { u.x += 5; }", "bump(); return u * v;", {6, 4, 9, 16}},
        {"static const int N = 2 * 2; float a[N - 1] = {cos(0), N, length(float2(3, 4))}; static float z;", "return float4(a, z);", {1, 4, 5, 0}},
        {"float sum() { float s = 0; for (int i = 1; i < 5; i++) s += i; return s; } float u = sum(); bool yes = 7;", "return float4(u, yes, yes == true, 0);", {10, 1, 1, 0}},
        {"float f(); static float early = f(); float late = 6; float f() { return late; }", "return early;", {6, 6, 6, 6}});
}

TEST(structs_have_methods_and_parents) {
    EXACTLY(
        {"struct C { float twice() { return get() * 2; } float get() { return n; } void add(float x) { this.n += x; } float n; };",
         "C c = {v.z}; c.add(v.y); return float4(c.n, c.twice(), 0, 0);", {5, 10, 0, 0}},
        {"class A { float x; float f(); static float k() { return 9; } }; float A::f() { return x + 1; } class B : A { float y; };",
         "B b = {v.zw}; A a = b; return float4(b.f(), a.x, b.y, A::k());", {4, 3, 4, 9}},
        {"namespace a { static const float k = 2; namespace b { struct S { float x; }; float f(S s); } } static const float k = 5;"
         "float a::b::f(S s) { return s.x * k; } namespace a { float g() { return k; } }",
         "a::b::S s = {v.w}; return float4(a::b::f(s), a::g(), a::k, k);", {8, 2, 2, 5}});
}

TEST(words_that_are_keywords_only_in_place) {
    EXACTLY(
        {"struct Light { float line; }; static Light Light = {2}; float Matrix = 3;",
         "float4 sample = v, point = 1, linear = 2; sample.x = Light.line; return sample * point + linear * (Matrix) - 6;", {2, 2, 3, 4}});
}

TEST(precise_keeps_each_rounding) {
    /* (1 + 2^-12)^2 rounds to 1 + 2^-11, which a fused multiply-add would not do. */
    EXACTLY({"", "float x = v.x + 1.0 / 4096; precise float r = x * x - (v.x + 1.0 / 2048); return r * 16777216;", {0, 0, 0, 0}});
}

TEST(direct3d9_has_no_nans_where_shaders_relied_on_that) {
    ASSERT_EXAMPLES("ps_3_0", 1e-6f,
        {"", "return float4(sqrt(-v.w), rsqrt(-v.w), log2(-v.w), pow(-v.w, v.x / 2));", {2, 0.5f, 2, 2}},
        {"", "float zero = v.x - 1; return float4(normalize(zero.xx), zero / (v.y - 2), pow(zero, zero));", {0, 0, 0, 1}},
        {"int n = 3; bool b = true; float2 a[2] = {1, 2, 3, 4};", "return float4(n / 2, b, a[v.x]);", {1, 1, 3, 4}});
}

/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_bind_as_in_c),
        cmocka_unit_test(logical_operators_evaluate_both_sides),
        cmocka_unit_test(integers_divide_toward_zero),
        cmocka_unit_test(values_convert_and_truncate),
        cmocka_unit_test(swizzles_read_and_write),
        cmocka_unit_test(anything_can_be_indexed_by_a_variable),
        cmocka_unit_test(control_flows),
        cmocka_unit_test(pixels_are_discarded),
        cmocka_unit_test(arguments_are_copied_in_and_out),
        cmocka_unit_test(the_nearest_overload_is_called),
        cmocka_unit_test(globals_start_from_their_initializers),
        cmocka_unit_test(structs_have_methods_and_parents),
        cmocka_unit_test(words_that_are_keywords_only_in_place),
        cmocka_unit_test(precise_keeps_each_rounding),
        cmocka_unit_test(direct3d9_has_no_nans_where_shaders_relied_on_that),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
