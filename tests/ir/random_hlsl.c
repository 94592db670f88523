/* A grammar, expanded at random. In a rule, $ and a letter stand for another rule's expansion, and a rule that begins
 * with 1 (but not "1.") needs depth to be left. */
#include "ir/random_hlsl.h"

#include "base/array.h"
#include "test.h"

enum { FUNCTIONS = 3 };

typedef struct writer {
    test_random random;
    arena *memory;
    ARRAY(char) text;
    uint32_t functions; /* defined so far, and so callable */
    uint32_t loops;     /* open */
} writer;

/* clang-format off */
static const char *const INTEGERS[] = {
    "a", "b", "c", "$v", "$n", "u.$x", "$l", "list[$k]",
    "1($i + $i)", "1($i - $i)", "1($i * $i)", "1($i $o $i)", "1($i >> ($i & 7))", "1($i << $k)", "1(~$i)", "1(-(int)$i)",
    "1($i / (($i & 7) + 1))", "1($i % 5)", "1(int)((uint)$i / 3u)", "1min($i, $i)", "1abs($i)", "1($b ? $i : $i)",
    "1list[$i & 3]", "1TABLE[$i & 3]", "1u[$i & 3]", "1(int)($f * 2)", "1(int)$b",
};
static const char *const FLOATS[] = {
    "v.$x", "v.$x", "0.5", "1.0", "0.0", "(-2.0)",
    "1($f + $f)", "1($f - $f)", "1(v.$x * $f)", "1(v.$x * v.$x + $f)", "1($f / 2)", "1max($f, $f)", "1saturate($f)",
    "1abs($f)", "1floor($f)", "1(float)($i & 3)", "1v[$i & 3]", "1dot(v, float4(1, -1, 0.5, 0))", "1step($f, $f)", "1dot(v.xyz * v.$x, v.wzy)", "1(($f - 0.5) * 2)",
    "1($b ? $f : $f)", "1lerp(v.$x, $f, 0.5)",
};
static const char *const BOOLEANS[] = {
    "($v $c $n)", "($v $c $v)", "(($v & 1) == 0)", "(u.$x > 0)", "(v.$x $c v.$x)",
    "1($i $c $i)", "1($f $c $f)", "1($b && $b)", "1($b || $b)", "1(!$b)", "1any(v > $f)",
};
static const char *const STATEMENTS[] = {
    "$v = $I;", "$v += $I;", "$v ^= $I;", "$v++;", "v.$x = tame($F);", "v = tame(v.yzwx * $F + v);", "list[$k] = $I;",
    "list[$I & 3] += $I;", "total += $I;", "$C", "$C", "if ($B) $J", "if ($B) $J",
    "1if ($B) {$S}", "1if ($B) {$S} else {$S}", "1if ($B) {$S $J}", "1$L", "1$L", "1$L",
    "1switch ($I & 3) { case 0: $v++; break; case 1: case 2: $C break; default: if ($B) break; $v = $I; break; }",
};
static const char *const LOOPS[] = {
    "for (int $N = 0; $N < $k; $N++) {$T}", "for (int $N = $v & 3; $N > 0; $N--) {$T}",
    "[loop] for (int $N = 0; $N < 3; $N++) {$T}", "{ int $N = 0; while ($N++ < (u.x & 3)) {$T} }",
    "{ int $N = 0; do {$T} while (++$N < 3 && $B); }",
};
static const char *const JUMPS[] = {"return $I;", "if ((a & 31) == 9) discard;", "1break;", "1break;", "1continue;"};
static const char *const VARIABLES[] = {"a", "b", "c"}, *const COMPONENTS[] = {"x", "y", "z", "w"};
static const char *const NUMBERS[] = {"(0)", "(1)", "(2)", "(7)", "(-1)"}, *const INDICES[] = {"(0)", "(1)", "(2)", "(3)"};
static const char *const COMPARISONS[] = {"<", "<=", "==", "!=", ">", ">="}, *const BITWISE[] = {"&", "|", "^"};
/* clang-format on */

static void expand(writer *w, const char *rule, int depth);

static void choose(writer *w, const char *const *rules, size_t count, int depth) {
    const char *rule;
    bool is_deep;
    do {
        rule = rules[test_random_below(&w->random, (uint32_t)count)];
        is_deep = rule[0] == '1' && rule[1] != '.';
    } while (is_deep && depth <= 0);
    expand(w, rule + is_deep, depth - 1);
}

#define CHOOSE(w, rules, depth) choose(w, rules, COUNT_OF(rules), depth)

static void statements(writer *w, int depth) {
    for (uint32_t count = 1 + test_random_below(&w->random, 3); count > 0; count--)
        expand(w, "\n$s", depth);
}

static void expand_symbol(writer *w, char symbol, int depth) {
    switch (symbol) {
    case 'i': CHOOSE(w, INTEGERS, depth); break;
    case 'f': CHOOSE(w, FLOATS, depth); break;
    case 'b': CHOOSE(w, BOOLEANS, depth); break;
    case 'I': expand(w, "($i)", 2); break;
    case 'F': expand(w, "$f", 2); break;
    case 'B': expand(w, "$b", 1); break;
    case 'v': CHOOSE(w, VARIABLES, 0); break;
    case 'x': CHOOSE(w, COMPONENTS, 0); break;
    case 'n': CHOOSE(w, NUMBERS, 0); break;
    case 'k': CHOOSE(w, INDICES, 0); break;
    case 'c': CHOOSE(w, COMPARISONS, 0); break;
    case 'o': CHOOSE(w, BITWISE, 0); break;
    case 's': CHOOSE(w, STATEMENTS, depth); break;
    case 'S': statements(w, depth); break;
    case 'L': CHOOSE(w, LOOPS, depth + 1); break;
    case 'J': CHOOSE(w, JUMPS, (int)w->loops); break;
    case 'N': expand(w, arena_print(w->memory, "i%u", w->loops), 0); break;
    case 'l':
        expand(w, w->loops ? arena_print(w->memory, "i%u", test_random_below(&w->random, w->loops)) : "a", 0);
        break;
    case 'T':
        w->loops++;
        statements(w, depth);
        w->loops--;
        break;
    default:
        expand(w,
               w->functions ? arena_print(w->memory, "c += f%u(a, $I, v);", test_random_below(&w->random, w->functions))
                            : "c -= a;",
               0);
    }
}

static void expand(writer *w, const char *rule, int depth) {
    for (; *rule; rule++) {
        if (*rule == '$')
            expand_symbol(w, *++rule, depth);
        else
            ARENA_PUSH(w->memory, w->text, *rule);
    }
}

const char *random_hlsl(uint64_t seed, arena *memory) {
    writer w = {.random = {seed}, .memory = memory};
    expand(&w,
           "int4 u; static int total = 1; static const int TABLE[4] = {5, -3, 0, 11};\n"
           "float tame(float x) { return floor(clamp(x, -4, 4) * 2) / 2; }\n"
           "float4 tame(float4 x) { return floor(clamp(x, -4, 4) * 2) / 2; }\n",
           0);
    for (; w.functions < FUNCTIONS; w.functions++) {
        expand(&w, arena_print(memory, "int f%u(inout int a, int b, inout float4 v) {\n", w.functions), 0);
        expand(&w, "int c = $n, list[4] = {$n, $n, b, $n}; $S $S\nreturn b + c + list[a & 3];\n}\n",
               1 + (int)w.functions);
    }
    expand(&w,
           "uint4 main(float4 p : SV_Position) : SV_Target {\n"
           "    int a = p.x; float4 v = float4(p.xy % 4, 1, -1);\n"
           "    int b = f2(a, p.y, v), c = f1(b, a, v);\n"
           "    return uint4(a + 31 * b, c, total, (int)dot(v, float4(2, 64, 2048, 65536)));\n"
           "}\n",
           0);
    ARENA_PUSH(memory, w.text, '\0');
    return w.text.items;
}
