/* Every arithmetic operation, with its operands arriving in every way, against ir_evaluate(). */
#include <float.h>
#include <math.h>

#include "rig.h"

typedef enum arrival { AS_INPUT, AS_UNIFORM, AS_CONSTANT, COMPUTED, NEGATED, AS_FIRST, ARRIVAL_COUNT } arrival;

static uint32_t random_operand(test_random *random, ir_type type) {
    static const float FLOATS[] = {0,       -0.0f,   1,        -1,        0.5f,    -2.5f,   1.5f,
                                   4,       127.9f,  128,      -126,      0x1p31f, 0x1p32f, -0x1p31f,
                                   FLT_MAX, FLT_MIN, INFINITY, -INFINITY, NAN,     1e-40f};
    static const uint32_t INTEGERS[] = {0, 1, 2, 31, 32, INT32_MAX, 1U << 31, UINT32_MAX, 0x01ffffff, 0x7c00, 0x8001};
    const uint32_t kind = test_random_below(random, 4), bits = test_random_bits(random);
    if (type != IR_TYPE_F)
        return kind ? bits >> test_random_below(random, kind == 1 ? 1 : 32) : INTEGERS[bits % COUNT_OF(INTEGERS)];
    return kind == 0   ? float_bits(FLOATS[bits % COUNT_OF(FLOATS)])
           : kind == 1 ? bits
                       : float_bits(test_random_between(random, -1, 1) * (kind == 2 ? 2.0f : 300.0f));
}

/* Direct3D's tolerances are 2^-21 for the first three, and 0.0008 for sine and cosine. */
static double tolerance(ir_op op, const uint32_t operands[3], double exact, bool has_fma) {
    const double x = bits_float(operands[0]);
    switch (op) {
    case IR_RSQRT: return 0x1p-22 * exact;
    case IR_EXP2: return 0x1p-22 * exact + FLT_MIN;
    case IR_LOG2: return 0x1p-21 * fabs(exact);
    case IR_SIN:
    case IR_COS: return fabs(x) < 1e4 ? 4e-7 : fabs(x) < 1e6 && has_fma ? 1e-4 : 2;
    case IR_FMAD: /* unfused, the product may be flushed as well as the sum */
        return has_fma ? 0 : 0x1p-23 * (fabs(x * bits_float(operands[1])) + fabs(exact)) + 2 * FLT_MIN;
    default: return 0;
    }
}

/* ARM flushes before it rounds and x86 after, so the least normal float may count as zero too. */
static float flushed(uint32_t bits) { return fabsf(bits_float(bits)) <= FLT_MIN ? 0 : bits_float(bits); }

static void check_result(ir_op op, const uint32_t operands[3], uint32_t actual, const instruction_set *set) {
    const uint32_t expected = ir_evaluate(op, operands);
    const double x = flushed(actual), y = flushed(expected);
    bool agrees = actual == expected;
    if (op == IR_F_TO_HALF && isnan(bits_float(operands[0])))
        agrees = (actual & 0x7fff) > 0x7c00;
    else if (op == IR_FMAD && !set->has_fma && isinf(bits_float(operands[0]) * bits_float(operands[1])))
        agrees = true;
    else if (IR_OP_INFO[op].result_type == IR_TYPE_F)
        agrees = x == y || (isnan(x) && isnan(y)) ||
                 (isfinite(y) && fabs(x - y) <= tolerance(op, operands, y, set->has_fma));
    if (!agrees)
        fail_msg("%s: %s(%08x, %08x, %08x) is %08x, not %08x", set->name, IR_OP_INFO[op].name, operands[0], operands[1],
                 operands[2], actual, expected);
}

static ir_value bring(rig *r, arrival way, uint32_t n) {
    switch (way) {
    case AS_UNIFORM: return rig_uniform(r, n);
    case AS_CONSTANT: return ir_uint(r->builder, r->constants[n]);
    case COMPUTED: return ir_op2(r->builder, IR_OR, rig_input(r, n), ir_uint(r->builder, 0));
    case NEGATED:
        return ir_op1(r->builder, IR_FNEG, ir_op2(r->builder, IR_XOR, rig_input(r, n), ir_uint(r->builder, 1U << 31)));
    default: return rig_input(r, n);
    }
}

static void build_operation(rig *r, ir_op op, uint32_t ways, test_random *random) {
    ir_value operands[3];
    for (uint32_t n = 0; n < IR_OP_INFO[op].operand_count; n++, ways /= ARRIVAL_COUNT) {
        const arrival way = ways % ARRIVAL_COUNT;
        for (uint32_t lane = 0; lane < BATCH_LANES; lane++) {
            const uint32_t fresh = op == IR_SELECT && n == 0 ? -test_random_below(random, 2)
                                                             : random_operand(random, IR_OP_INFO[op].operand_type);
            r->inputs[n][lane] = way == AS_FIRST && n                                ? r->inputs[0][lane]
                                 : (way == AS_UNIFORM || way == AS_CONSTANT) && lane ? r->inputs[n][0]
                                                                                     : fresh;
        }
        r->constants[n] = r->inputs[n][0];
        operands[n] = way == AS_FIRST && n ? operands[0] : bring(r, way, n);
    }
    rig_emit(r, IR_OUTPUT, 0, ir_emit(r->builder, op, operands, 0, 0));
}

static bool same_float(uint32_t a, uint32_t b) { return a == b || (isnan(bits_float(a)) && isnan(bits_float(b))); }

static void check_operation(ir_op op, uint32_t ways, test_random *random) {
    rig *r = rig_create(SCRIM_STAGE_VERTEX);
    build_operation(r, op, ways, random);
    uint32_t first_results[BATCH_LANES] = {0};
    FOR_EACH_SET (set) {
        assert_true(rig_compile(r, set) && rig_run(r, set, 0, BATCH_LANES));
        const uint32_t *results = rig_output(r, 0);
        if (set == next_instruction_set(NULL))
            memcpy(first_results, results, sizeof first_results);
        for (uint32_t lane = 0; lane < BATCH_LANES; lane++) {
            check_result(op, (uint32_t[]){r->inputs[0][lane], r->inputs[1][lane], r->inputs[2][lane]}, results[lane],
                         set);
            assert_true(!set->has_fma || same_float(results[lane], first_results[lane]));
        }
    }
    rig_destroy(r);
}

TEST(every_operation_in_every_form) {
    enum { ALL_WAYS = ARRIVAL_COUNT * ARRIVAL_COUNT * ARRIVAL_COUNT };
    test_random random = {1};
    for (ir_op op = 0; ir_is_arithmetic(op); op++)
        for (uint32_t ways = 0; ways < (IR_OP_INFO[op].operand_count == 2 ? ALL_WAYS / ARRIVAL_COUNT : ALL_WAYS);
             ways++)
            check_operation(op, ways, &random);
}

TEST(round_numbers_give_exact_results) {
    static const struct {
        ir_op op;
        float x, result;
    } CASES[] = {{IR_RSQRT, 1, 1},         {IR_RSQRT, 4, 0.5f},        {IR_RSQRT, 0x1p-20f, 1024},
                 {IR_EXP2, 0, 1},          {IR_EXP2, -3, 0.125f},      {IR_EXP2, -200, 0},
                 {IR_LOG2, 1, 0},          {IR_LOG2, 1024, 10},        {IR_SIN, 0, 0},
                 {IR_SIN, 1e-20f, 1e-20f}, {IR_SIN, (float)M_PI_2, 1}, {IR_COS, 0, 1},
                 {IR_COS, (float)M_PI, -1}};
    for (size_t n = 0; n < COUNT_OF(CASES); n++) {
        rig *r = rig_create(SCRIM_STAGE_VERTEX);
        rig_emit(r, IR_OUTPUT, 0, ir_op1(r->builder, CASES[n].op, rig_input(r, 0)));
        r->inputs[0][0] = float_bits(CASES[n].x);
        FOR_EACH_SET (set) {
            assert_true(rig_compile(r, set) && rig_run(r, set, 0, 1));
            if (bits_float(rig_output(r, 0)[0]) != CASES[n].result)
                fail_msg("%s: %s(%g) is %a", set->name, IR_OP_INFO[CASES[n].op].name, CASES[n].x,
                         bits_float(rig_output(r, 0)[0]));
        }
        rig_destroy(r);
    }
}

TEST(derivatives_are_differences_within_quads) {
    static const float QUAD[4] = {1, 3, 8, 20},
                       EXPECTED[4][4] = {{2, 2, 2, 2}, {7, 7, 7, 7}, {2, 2, 12, 12}, {7, 17, 7, 17}};
    rig *r = rig_create(SCRIM_STAGE_PIXEL);
    for (uint32_t n = 0; n < 4; n++)
        rig_emit(r, IR_OUTPUT, n, ir_op1(r->builder, IR_DDX_COARSE + n, rig_input(r, 0)));
    for (uint32_t lane = 0; lane < BATCH_LANES; lane++)
        r->inputs[0][lane] = float_bits(QUAD[lane % 4] * (float)(1 + (lane >> 2)));
    FOR_EACH_SET (set) {
        assert_true(rig_compile(r, set) && rig_run(r, set, 0, BATCH_LANES));
        for (uint32_t n = 0; n < 4; n++)
            for (uint32_t lane = 0; lane < BATCH_LANES; lane++)
                assert_int_equal(rig_output(r, n)[lane], float_bits(EXPECTED[n][lane % 4] * (float)(1 + (lane >> 2))));
    }
    rig_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operation_in_every_form),
        cmocka_unit_test(round_numbers_give_exact_results),
        cmocka_unit_test(derivatives_are_differences_within_quads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
