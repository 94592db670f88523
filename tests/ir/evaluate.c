/* The meaning of the IR's operations, and its validator and printer. */
#include <fenv.h>
#include <math.h>

#include "ir/builder.h"
#include "test.h"

#define NOT_A_NUMBER 0x7fc00000u
#define DENORMAL 0x00000123u
#define NEGATIVE_ZERO 0x80000000u

static uint32_t evaluate(ir_op op, uint32_t x, uint32_t y) { return ir_evaluate(op, (uint32_t[]){x, y, 0}); }

TEST(edge_cases_follow_direct3d) {
    const struct {
        ir_op op;
        uint32_t x, y, expected;
    } cases[] = {
        {IR_FADD, DENORMAL, DENORMAL, 0},
        {IR_FMUL, float_bits(0x1p-100f), float_bits(-0x1p-30f), NEGATIVE_ZERO},
        {IR_FSUB, float_bits(INFINITY), float_bits(INFINITY), NOT_A_NUMBER},
        {IR_FEQ, DENORMAL, NEGATIVE_ZERO, UINT32_MAX},
        {IR_FNE, NOT_A_NUMBER, NOT_A_NUMBER, UINT32_MAX},
        {IR_FGE, NOT_A_NUMBER, 0, 0},
        {IR_FMIN, NOT_A_NUMBER, float_bits(2), float_bits(2)},
        {IR_FMAX, float_bits(-2), NOT_A_NUMBER, float_bits(-2)},
        {IR_FSAT, NOT_A_NUMBER, 0, 0},
        {IR_ROUND, float_bits(2.5f), 0, float_bits(2)},
        {IR_CEIL, float_bits(-1.5f), 0, float_bits(-1)},
        {IR_FRAC, float_bits(-1.25f), 0, float_bits(0.75f)},
        {IR_RSQRT, float_bits(16), 0, float_bits(0.25f)},
        {IR_LOG2, 0, 0, float_bits(-INFINITY)},
        {IR_LOG2, float_bits(-1), 0, NOT_A_NUMBER},
        {IR_LOG2, float_bits(0.125f), 0, float_bits(-3)},
        {IR_EXP2, float_bits(-INFINITY), 0, 0},
        {IR_EXP2, float_bits(128), 0, float_bits(INFINITY)},
        {IR_SIN, float_bits(INFINITY), 0, NOT_A_NUMBER},
        {IR_F_TO_I, float_bits(-3e9f), 0, 0x80000000},
        {IR_F_TO_I, float_bits(3e9f), 0, INT32_MAX},
        {IR_F_TO_I, NOT_A_NUMBER, 0, 0},
        {IR_F_TO_U, float_bits(-1), 0, 0},
        {IR_F_TO_U, float_bits(5e9f), 0, UINT32_MAX},
        {IR_F_TO_HALF, float_bits(1.0009f), 0, 0x3c00},
        {IR_F_TO_HALF, float_bits(-1e6f), 0, 0xfbff},
        {IR_F_TO_HALF, float_bits(0x3p-24f), 0, 3},
        {IR_UDIV, 5, 0, UINT32_MAX},
        {IR_UREM, 5, 0, UINT32_MAX},
        {IR_SHL, 1, 33, 2},
        {IR_ISHR, (uint32_t)-8, 1, (uint32_t)-4},
        {IR_HIGHEST_BIT, 0, 0, UINT32_MAX},
        {IR_COUNT_BITS, 0xf0f1, 0, 9},
        {IR_REVERSE_BITS, 0x12345678, 0, 0x1e6a2c48},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (evaluate(cases[i].op, cases[i].x, cases[i].y) != cases[i].expected)
            fail_msg("%s of 0x%x gave 0x%x", IR_OP_INFO[cases[i].op].name, cases[i].x,
                     evaluate(cases[i].op, cases[i].x, cases[i].y));
}

TEST(every_half_survives_a_round_trip) {
    for (uint32_t half = 0; half < 0x10000; half++)
        if ((half & 0x7fff) <= 0x7c00)
            assert_int_equal(evaluate(IR_F_TO_HALF, evaluate(IR_HALF_TO_F, half, 0), 0), half);
}

static void assert_near(ir_op op, float x, double expected) {
    const double actual = bits_float(evaluate(op, float_bits(x), 0));
    if (fabs(actual - expected) > fabs(expected) * 0x1.01p-24 + 1e-13)
        fail_msg("%s of %.9g gave %.9g, not %.9g", IR_OP_INFO[op].name, x, actual, expected);
}

TEST(elementary_functions_agree_with_libm) {
    test_random random = {1};
    for (int i = 0; i < 20000; i++) {
        const float x = test_random_between(&random, -120, 120), positive = exp2f(x / (float)(1 + i % 100));
        assert_near(IR_SIN, x, sin((double)x));
        assert_near(IR_COS, x, cos((double)x));
        assert_near(IR_EXP2, x, exp2((double)x));
        assert_near(IR_LOG2, positive, log2((double)positive));
    }
}

TEST(the_callers_rounding_mode_neither_matters_nor_changes) {
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    const uint32_t sum = evaluate(IR_FADD, float_bits(1), float_bits(0x1p-30f));
    const uint32_t converted = evaluate(IR_U_TO_F, (1 << 24) + 1, 0);
    const int mode = fegetround(), raised = fetestexcept(FE_ALL_EXCEPT);
    fesetround(FE_TONEAREST);
    assert_int_equal(sum, float_bits(1));
    assert_int_equal(converted, float_bits(1 << 24));
    assert_int_equal(mode, FE_UPWARD);
    assert_int_equal(raised, 0);
}

/* Operands are indices into the list. */
typedef struct row {
    ir_op op;
    uint32_t a;
    ir_value operands[IR_TEXTURE_OPERAND_COUNT];
} row;

static ir_code assemble(const row *rows, size_t count, arena *memory) {
    ir_code code = {.variable_count = 1};
    for (size_t i = 0; i < count; i++) {
        ARENA_PUSH(memory, code.instructions, (ir_instruction){rows[i].op, (uint32_t)code.operands.count, rows[i].a});
        for (size_t k = 0; k < IR_OP_INFO[rows[i].op].operand_count; k++)
            ARENA_PUSH(memory, code.operands, rows[i].operands[k]);
    }
    return code;
}

#define ASSEMBLE(memory, ...) assemble((row[]){__VA_ARGS__}, COUNT_OF(((row[]){__VA_ARGS__})), memory)

TEST(the_validator_names_each_fault) {
    arena memory = {0};
    const struct {
        ir_code code;
        const char *fault;
    } cases[] = {
        {ASSEMBLE(&memory, {IR_BLOCK}, {IR_INPUT}, {IR_END}, {IR_FNEG, 0, {1}}), "%3 FNEG: an operand is not in scope"},
        {ASSEMBLE(&memory, {IR_EMIT}, {IR_FNEG, 0, {0}}), "%1 FNEG: an operand is not a value"},
        {ASSEMBLE(&memory, {IR_INPUT}, {IR_EXTRACT}),
         "%1 EXTRACT: EXTRACT, and nothing else, must read a resource operation"},
        {ASSEMBLE(&memory, {IR_LOAD, 1}), "%0 LOAD: no such variable"},
        {ASSEMBLE(&memory, {IR_INPUT}, {IR_LOAD_ELEMENT}), "%1 LOAD_ELEMENT: no such array"},
        {ASSEMBLE(&memory, {IR_INPUT}, {IR_LOOP}, {IR_END}, {IR_BREAK, 1}), "%3 BREAK: it names no open BLOCK or LOOP"},
        {ASSEMBLE(&memory, {IR_BLOCK}, {IR_ELSE}), "%1 ELSE: it follows no IF"},
        {ASSEMBLE(&memory, {IR_END}), "%0 END: no construct is open"},
        {ASSEMBLE(&memory, {IR_LOOP}), "%0 has no END"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(ir_validate(&cases[i].code, &memory), cases[i].fault);
    arena_free(&memory);
}

TEST(the_printer_indents_and_inlines_constants) {
    arena memory = {0};
    const ir_code code = ASSEMBLE(&memory, {IR_INPUT, 4}, {IR_CONSTANT, 0x40000000}, {IR_LOOP}, {IR_FLT, 0, {0, 1}},
                                  {IR_BREAK, 2, {3}}, {IR_STORE, 0, {0}}, {IR_END});
    assert_string_equal(ir_print(&code, &memory), "%0 = INPUT #4\n%2 = LOOP\n  %3 = FLT %0, 0x40000000\n"
                                                  "  BREAK to %2 if %3\n  STORE v0 %0\nEND\n");
    arena_free(&memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edge_cases_follow_direct3d),
        cmocka_unit_test(every_half_survives_a_round_trip),
        cmocka_unit_test(elementary_functions_agree_with_libm),
        cmocka_unit_test(the_callers_rounding_mode_neither_matters_nor_changes),
        cmocka_unit_test(the_validator_names_each_fault),
        cmocka_unit_test(the_printer_indents_and_inlines_constants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
