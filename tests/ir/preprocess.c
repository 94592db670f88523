/* The lexer, the preprocessor and their messages. Expansions follow the C standard, and pasting fxc. */
#include <fenv.h>
#include <math.h>
#include <stdio.h>

#include "hlsl/source/preprocess.h"
#include "test.h"

typedef struct outcome {
    scrim_error error;
    char text[2048]; /* the spellings, with a space between each two */
    hlsl_token tokens[16];
    char first_string[64], warning[1024];
    int warnings;
} outcome;

static const scrim_include_file FILES[] = {
    {"dir\\new.h", "included"},
    {"once.h", "#pragma once\nonce"},
    {"outer.h", "\n#include \"inner.h\""},
    {"inner.h", "#define BAD(x) x + oops\n  BAD(1)"},
    {"self.h", "#include \"self.h\""},
    {"open.h", "#if 1"},
    {"wide.h", "#include \"1.h\"\n#include \"1.h\"\n#include \"1.h\"\n#include \"1.h\""},
    {"1.h", ""},
};

static bool open_file(void *user, const char *name, const char *includer, scrim_include_file *file,
                      scrim_error *error) {
    (void)user, (void)includer;
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        if (!strcmp(FILES[i].path, name)) {
            *file = (scrim_include_file){FILES[i].path, FILES[i].text, strlen(FILES[i].text)};
            return true;
        }
    }
    *error = (scrim_error){SCRIM_ERROR_NOT_FOUND, "no such file"};
    return false;
}

static void note_warning(void *user, const char *message) {
    outcome *result = user;
    if (!result->warnings++)
        snprintf(result->warning, sizeof result->warning, "%s", message);
}

/* Stands in for the parser, which refuses the name "oops". */
static void record(hlsl_context *context, const hlsl_token *tokens, outcome *result) {
    for (size_t i = 0, length = 0; tokens[i].kind != TOKEN_END && length < sizeof result->text; i++) {
        if (!strcmp(tokens[i].symbol->text, "oops"))
            hlsl_error(context, tokens[i].location, "no %s", "oops");
        if (i < COUNT_OF(result->tokens))
            result->tokens[i] = tokens[i];
        length += (size_t)snprintf(result->text + length, sizeof result->text - length, i ? " %s" : "%s",
                                   tokens[i].symbol->text);
    }
    if (tokens[0].kind == TOKEN_STRING)
        snprintf(result->first_string, sizeof result->first_string, "%s", tokens[0].string);
}

static void preprocess_into(scrim_source *source, outcome *result) {
    source->path = "a.fx";
    source->includer.open = open_file;
    source->warnings = (scrim_warnings){note_warning, result};
    hlsl_context context;
    hlsl_context_init(&context, source, &result->error);
    if (setjmp(context.on_failure)) {
        assert_true(context.reported);
        arena_free(&context.memory);
        return;
    }
    record(&context, hlsl_preprocess(&context, source), result);
    arena_free(&context.memory);
}

static outcome preprocess(scrim_source source) {
    outcome result = {0};
    preprocess_into(&source, &result);
    return result;
}

static outcome run(const char *text) { return preprocess((scrim_source){.text = text}); }

static void assert_expands(const char *text, const char *expected) {
    const outcome result = run(text);
    assert_string_equal(result.error.message, "");
    assert_string_equal(result.text, expected);
}

static void assert_refused(const char *text, scrim_error_code code, const char *part) {
    const outcome result = run(text);
    if (result.error.code != code || !strstr(result.error.message, part))
        fail_msg("expected \"%s\", got \"%s\"", part, result.error.message);
}

TEST(punctuators_match_longest_first) {
    assert_expands("a<<=b>>c+++d...e::f!=g&&&h))", "a <<= b >> c ++ + d ... e :: f != g && & h ) )");
}

TEST(numbers_have_values_and_suffixes) {
    static const struct {
        const char *text;
        hlsl_token_kind kind;
        double value;
        uint32_t suffix;
    } CASES[] = {
        {"42", TOKEN_INTEGER, 42},
        {"017", TOKEN_INTEGER, 15},
        {"0xFfu", TOKEN_INTEGER, 255, SUFFIX_U},
        {"7UL", TOKEN_INTEGER, 7, SUFFIX_U | SUFFIX_L},
        {"'\\n'", TOKEN_INTEGER, 10},
        {"0.1", TOKEN_FLOAT, 0.1},
        {"00.025f", TOKEN_FLOAT, 0.025, SUFFIX_F},
        {".5h", TOKEN_FLOAT, 0.5, SUFFIX_H},
        {"3.f", TOKEN_FLOAT, 3, SUFFIX_F},
        {"2.e+2", TOKEN_FLOAT, 200},
        {"125E-3F", TOKEN_FLOAT, 0.125, SUFFIX_F},
        {"1.#INF", TOKEN_FLOAT, INFINITY},
        {"1e99999999999999999999", TOKEN_FLOAT, INFINITY},
        {"1000000000000000000000000000000000000000000000000000000000000000000000000.0", TOKEN_FLOAT, 1e72},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        fesetround(FE_DOWNWARD);
        const outcome result = run(CASES[i].text);
        fesetround(FE_TONEAREST);
        const hlsl_token *token = &result.tokens[0];
        assert_string_equal(result.text, CASES[i].text);
        assert_int_equal(token->kind, CASES[i].kind);
        assert_int_equal(token->suffix, CASES[i].suffix);
        assert_true((token->kind == TOKEN_FLOAT ? token->real : (double)token->integer) == CASES[i].value);
    }
    assert_expands("1.xxx 0.5.rr 2..x", "1 . xxx 0.5 . rr 2. . x");
    const outcome bad = run("2D 09 99999999999999999999 1.0q");
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(bad.tokens[i].kind, TOKEN_OTHER);
}

TEST(strings_decode_escapes_and_keep_other_backslashes) {
    const outcome result = run("\"a\\t\\\"\\x41\\101\\\\ \\media // b\"");
    assert_string_equal(result.first_string, "a\t\"AA\\ \\media // b");
}

TEST(macros_expand_by_the_rules_of_c) {
    assert_expands("#define A B + 1\n#define B A * 2\nA; B", "A * 2 + 1 ; B + 1 * 2");
    assert_expands("#define F(a, b) b a\nF((1, 2), F(x, y)) F\n(,z) F + F", "y x ( 1 , 2 ) z F + F");
    assert_expands("#define F (a)\n#define N() 1\nF N()", "( a ) 1");
    assert_expands("#define G(x) x + 1\n#define F G\nF(2)", "2 + 1");
    assert_expands("#define F(x) x F\nF(1)(2)", "1 F ( 2 )");
    assert_expands("#define I(x) x\n#define R I(R) 1\nI(R)", "R 1");
    assert_expands("#define V(a, ...) a(__VA_ARGS__)\nV(f, 1, (2), 3) V(g)", "f ( 1 , ( 2 ) , 3 ) g ( )");
    assert_expands("#define X 1\n#undef X\nX", "X");
    assert_expands("#define F(x) [x]\nF(\n#if 0\na\n#else\nb\n#endif\n)", "[ b ]");
    assert_expands("\n#define L __LINE__\nL __FILE__\n#line 70 \"b.fx\"\nL __FILE__", "3 \"a.fx\" 70 \"b.fx\"");
}

TEST(macros_paste_and_quote) {
    assert_expands("#define C(a, b) a##b\n#define N 2\n#define D(a, b) C(a, b)\nC(x, N) D(x, N)", "x2 x2");
    assert_expands("#define N 4\n#define A4 float4\n#define T A##N\n#define S S##N\nT S", "float4 S4");
    assert_expands("#define C(a, b, c) k a##b##c\nC(,,) C(a,,c) C(,b,) C(Texture,2D,MS)", "k k ac k b k Texture2DMS");
    assert_expands("#define M(s, m) s##.##m\nM(light, color)", "light . color");
    assert_expands("#define S(x) #x\nS( a  +b \"c\\n\" ) S()", "\"a +b \\\"c\\\\n\\\"\" \"\"");
    assert_int_equal(run("#define C(a, b) a##b\nC(1, 2)").tokens[0].integer, 12);
}

TEST(given_macros_come_first) {
    const scrim_macro macros[] = {{"A", "1 +\n2"}, {"B", NULL}, {"E", ""}, {"F(x)", "-x"}};
    const outcome result = preprocess((scrim_source){.text = "A B E F(3)", .macros = macros, .macro_count = 4});
    assert_string_equal(result.text, "1 + 2 1 - 3");
}

TEST(conditions_follow_integer_arithmetic) {
    static const char *const TRUTHS[] = {
        "1 + 2 * 3 == 9 - 2",
        "-1 / 2u > 1 && 7u % 4 == 3",
        "-7 / 2 == -3 && -7 % 2 == -1",
        "-1 < 0 && !(-1 < 0u)",
        "(1 << 4 | 3) == 0x13 && -8 >> 1 == -4",
        "(6 & 3 ^ 7) == 5",
        "~0 == -1 && 2 >= 2 && 2 <= 2 && 3 > 2 && 1 != 2",
        "0 ? 1 / 0 : 2",
        "1 || 1 / 0",
        "UNKNOWN == 0",
        "defined X && defined(X) && !defined Y",
        "TWICE(X) == 10",
        "HAS_X",
        "(1 << 63) / -1 != +0",
    };
    for (size_t i = 0; i < COUNT_OF(TRUTHS); i++) {
        char text[256];
        snprintf(
            text, sizeof text,
            "#define X 5\n#define TWICE(a) 2 * a\n#define HAS_X defined(X)\n#if %s\ny\n#endif\n#if !(%s)\nn\n#endif",
            TRUTHS[i], TRUTHS[i]);
        assert_expands(text, "y");
    }
}

TEST(conditionals_choose_one_branch) {
    assert_expands("#if 0\na\n#elif 1\nb\n#elif 1 / 0\nc\n#else\nd\n#endif x", "b");
    assert_expands("#ifdef A\n#if (\ndon't @\n#junk\n#else\na\n#endif\n#else\nb\n#endif", "b");
    assert_expands(" /* c */ # ifndef A /* \n */\na\n#\n#endif // b", "a");
}

TEST(includes_are_found_by_their_written_names) {
    assert_expands("#include \"dir\\new.h\"\nx\n#include <dir\\new.h>", "included x included");
    assert_expands("#define H \"once.h\"\n#include H\n#include \"once.h\"", "once");
}

TEST(pack_matrix_marks_the_tokens_after_it) {
    const outcome result =
        run("a\n#pragma pack_matrix(row_major)\nb\n#pragma pack_matrix( column_major )\nc\n#pragma x");
    assert_true(!result.tokens[0].row_major && result.tokens[1].row_major && !result.tokens[2].row_major);
    assert_true(preprocess((scrim_source){.text = "a", .row_major = true}).tokens[0].row_major);
}

TEST(files_read_the_same_however_they_were_saved) {
#define SAVED(text) \
    { text, sizeof(text) - 1 }
    static const scrim_source FORMS[] = {
        SAVED("\xef\xbb\xbf#define A 1\\\n2\nA"),
        SAVED("#define A 1\\\r\n2\r\nA\r\n\x1a"),
        SAVED("#define A 1\\\r2\rA\0\0\0"),
        SAVED("#define A \\ \t\n12 // caf\xe9\nA"),
        SAVED("// \x95\x5c\n#define A 12\nA"), /* Shift-JIS, whose second byte is a backslash */
        SAVED("// a\\\nb\n\xef\xbb\xbf"
              "12"),
        SAVED("\xff\xfe/\0/\0\x3d\xd8\x00\xde\r\0\n\0\x31\0\x32\0"),
        SAVED("#define\xc2\xa0N\xa0 12\nN"),
        SAVED("\xfe\xff\0\x31\0\x32"),
    };
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        const outcome result = preprocess(FORMS[i]);
        assert_string_equal(result.text, "12");
    }
    const outcome wide = preprocess((scrim_source)SAVED("\xff\xfe\"\0\xe9\0\x3d\xd8\x00\xde\"\0"));
    assert_string_equal(wide.first_string, "\xc3\xa9\xf0\x9f\x98\x80");
    const outcome unmarked = preprocess((scrim_source)SAVED("a\0b\0"));
    assert_non_null(strstr(unmarked.error.message, "UTF-16 without a byte-order mark"));
}

static void assert_message(const char *text, const char *expected) {
    const outcome result = run(text);
    assert_string_equal(result.error.message, expected);
}

TEST(errors_show_the_place) {
    assert_message("a \\\r\n\tb /*\xc3\xa9*/ oops c\n",
                   "a.fx:2:10: error: no oops\n\tb /*\xc3\xa9*/ oops c\n\t        ^");
    assert_message("#include \"outer.h\"", "inner.h:2:3: error: no oops\n  BAD(1)\n  ^\n"
                                           "inner.h:1:20: note: in the macro BAD\n#define BAD(x) x + oops\n"
                                           "                   ^\n"
                                           "outer.h:2:2: note: included from here\na.fx:1:2: note: included from here");
    assert_message("#define I(x) x\nI(oops)", "a.fx:2:3: error: no oops\nI(oops)\n  ^");
    assert_message("#line 9 \"b.fx\"\n\noops", "b.fx:10:1: error: no oops\noops\n^");
}

TEST(messages_hold_only_printable_text) {
    assert_message("/*\x1b\xe9\xc2\x9b*/oops", "a.fx:1:9: error: no oops\n/*????*/oops\n        ^");
}

TEST(mistakes_are_named) {
    static const char *const CASES[][2] = {
        {"#error no   good", "1:2: error: #error no good"},
        {"#if 1", "#if without #endif"},
        {"#include \"open.h\"\n#endif", "open.h:1:2: error: #if without #endif"},
        {"#else", "#else without #if"},
        {"#if 1\n#else\n#elif 1\n#endif", "#elif after #else"},
        {"#if 1 +\n#endif", "expected an integer before the end"},
        {"#if (1 2)\n#endif", "expected ')' in the condition, not '2'"},
        {"#if 1 % 0\n#endif", "division by zero"},
        {"#ifdef\n#endif", "#ifdef needs a macro's name"},
        {"#defin A", "unknown directive '#defin'"},
        {"#define 1", "expected the macro's name"},
        {"#define F(a b) a", "names between commas"},
        {"#define F(a) a\nF(1, 2)", "takes 1 arguments, not 2"},
        {"#define F(a) a\nF(1", "never closed"},
        {"#include", "#include needs"},
        {"#line x", "#line needs"},
        {"a /* b", "1:3: error: this comment is never closed"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_refused(CASES[i][0], SCRIM_ERROR_COMPILE, CASES[i][1]);
    assert_refused("#include \"gone.h\"", SCRIM_ERROR_NOT_FOUND, "cannot include \"gone.h\": no such file");
    assert_refused(NULL, SCRIM_ERROR_INVALID_ARGUMENT, "source.text");
}

TEST(redefinition_warns_only_when_it_differs) {
    assert_int_equal(run("#define A 1\n#define A 1").warnings, 0);
    const outcome result = run("#define A 1\n#define A 2\nA");
    assert_string_equal(result.text, "2");
    assert_non_null(strstr(result.warning, "a.fx:2:9: warning: the macro 'A' is redefined"));
}

static char *repeat(const char *head, const char *piece, size_t count, const char *tail) {
    char *text = malloc(strlen(head) + strlen(piece) * count + strlen(tail) + 1);
    assert_non_null(text);
    char *end = stpcpy(text, head);
    for (size_t i = 0; i < count; i++)
        end = stpcpy(end, piece);
    stpcpy(end, tail);
    return text;
}

static void assert_over_limit(char *text, const char *part) {
    assert_refused(text, SCRIM_ERROR_LIMIT, part);
    free(text);
}

TEST(limits_are_named) {
    char *closing = repeat("x", ")", 200, ""), *few = repeat("x", ")", 40, "");
    assert_refused("#include \"self.h\"", SCRIM_ERROR_LIMIT, "includes nest deeper than the limit of 64");
    assert_over_limit(repeat("", "#include \"wide.h\"\n", 4000, ""), "limit of 16384 includes");
    assert_over_limit(repeat("#define I(x) x\n", "I(", 200, closing), "macro calls nest deeper");
    assert_over_limit(repeat("#define D(x) x x\n", "D(", 40, few), "limit of 2097152 tokens");
    assert_over_limit(repeat("#define C(x) x##x\n#define D(x) C(x)\n", "D(", 40, few), "limit of 2097152 tokens");
    assert_over_limit(repeat("#if ", "(", 200, ""), "the condition nests deeper");
    assert_over_limit(repeat("#define F(", "a,", 300, "b)"), "limit of 256 parameters");
    assert_over_limit(repeat("#if 0\n", ";", 5 << 20, ""), "limit of 4194304 tokens");
    assert_int_equal(preprocess((scrim_source){.text = "", .size = 17 << 20}).error.code, SCRIM_ERROR_LIMIT);
    free(closing);
    free(few);
}

TEST(warnings_stop_after_a_hundred) {
    char *text = repeat("", "#pragma message(\"hello\")\n", 500, "");
    assert_int_equal(run(text).warnings, 101);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(punctuators_match_longest_first),
        cmocka_unit_test(numbers_have_values_and_suffixes),
        cmocka_unit_test(strings_decode_escapes_and_keep_other_backslashes),
        cmocka_unit_test(macros_expand_by_the_rules_of_c),
        cmocka_unit_test(macros_paste_and_quote),
        cmocka_unit_test(given_macros_come_first),
        cmocka_unit_test(conditions_follow_integer_arithmetic),
        cmocka_unit_test(conditionals_choose_one_branch),
        cmocka_unit_test(includes_are_found_by_their_written_names),
        cmocka_unit_test(pack_matrix_marks_the_tokens_after_it),
        cmocka_unit_test(files_read_the_same_however_they_were_saved),
        cmocka_unit_test(errors_show_the_place),
        cmocka_unit_test(messages_hold_only_printable_text),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(redefinition_warns_only_when_it_differs),
        cmocka_unit_test(limits_are_named),
        cmocka_unit_test(warnings_stop_after_a_hundred),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
