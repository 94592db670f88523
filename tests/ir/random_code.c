/* Seeded random IR, in shapes that no front end need produce, gives the same results after the builder and the passes.
 */
#include <stdio.h>

#include "ir/builder.h"
#include "ir/interpret.h"
#include "test.h"

enum { VARIABLES = 5, ARRAYS = 2, ARRAY_LENGTH = 3, INPUTS = 4, DEEPEST = 4, PROGRAMS = 2000, RUNS = 4 };

typedef struct generator {
    test_random *random;
    ir_builder *builder;
    ir_value exits[2 * DEEPEST + 2], values[64];
    uint32_t exit_count, value_count;
} generator;

static uint32_t below(const generator *g, uint32_t limit) { return test_random_below(g->random, limit); }
#define PICK(g, choices) (choices)[below(g, COUNT_OF(choices))]

static ir_value integer(generator *g, int depth);

/* Multiples of a small power of two, on which every rewrite of floats is exact. */
static ir_value real(generator *g, int depth) {
    static const float CONSTANTS[] = {0, 1, -1, 2, 0.5f, -3};
    static const ir_op OPS[] = {IR_FADD, IR_FSUB, IR_FMUL, IR_FMAD,  IR_FMIN, IR_FMAX,
                                IR_FNEG, IR_FABS, IR_FSAT, IR_FLOOR, IR_TRUNC};
    ir_builder *builder = g->builder;
    if (depth > 0) {
        ir_value operands[3];
        for (size_t i = 0; i < COUNT_OF(operands); i++)
            operands[i] = i && !below(g, 6) ? operands[0] : real(g, depth - 1 - (int)below(g, 2));
        return ir_emit(builder, PICK(g, OPS), operands, 0, 0);
    }
    if (below(g, 2))
        return ir_float(builder, PICK(g, CONSTANTS));
    const ir_value whole = integer(g, (int)below(g, 3) / 2);
    return ir_op1(builder, IR_I_TO_F, ir_op2(builder, IR_AND, whole, ir_uint(builder, 3)));
}

static ir_value condition(generator *g, int depth) {
    static const ir_op INTEGER_TESTS[] = {IR_IEQ, IR_INE, IR_ILT, IR_IGE, IR_ULT, IR_UGE};
    static const ir_op FLOAT_TESTS[] = {IR_FEQ, IR_FNE, IR_FLT, IR_FGE}, LOGIC[] = {IR_AND, IR_OR, IR_XOR, IR_NOT};
    const uint32_t kind = below(g, depth > 0 ? 10 : 7);
    if (kind == 0)
        return ir_bool(g->builder, below(g, 2));
    ir_value operands[2];
    for (size_t i = 0; i < COUNT_OF(operands); i++)
        operands[i] = kind < 6 ? integer(g, depth - 1) : kind == 6 ? real(g, 0) : condition(g, depth - 1);
    return ir_emit(g->builder,
                   kind < 6    ? PICK(g, INTEGER_TESTS)
                   : kind == 6 ? PICK(g, FLOAT_TESTS)
                               : PICK(g, LOGIC),
                   operands, 0, 0);
}

static ir_value small_constant(const generator *g) { return ir_uint(g->builder, below(g, 6) - 1); }

static ir_value leaf(generator *g) {
    switch (below(g, 8)) {
    case 0:
    case 1: return small_constant(g);
    case 2: return ir_op0(g->builder, IR_INPUT, below(g, INPUTS));
    case 3: return ir_emit(g->builder, IR_UNIFORM, (ir_value[]){small_constant(g)}, 0, 1);
    case 4:
    case 5: return g->value_count ? g->values[below(g, g->value_count)] : small_constant(g);
    default: return ir_op0(g->builder, IR_LOAD, below(g, VARIABLES));
    }
}

static ir_value element_index(generator *g) { return below(g, 4) ? small_constant(g) : leaf(g); }

static ir_value integer(generator *g, int depth) {
    static const ir_op OPS[] = {IR_IADD, IR_IADD, IR_ISUB, IR_IMUL, IR_UDIV, IR_UREM, IR_IMIN, IR_IMAX, IR_UMIN,
                                IR_UMAX, IR_AND,  IR_OR,   IR_XOR,  IR_NOT,  IR_SHL,  IR_ISHR, IR_USHR};
    ir_builder *builder = g->builder;
    if (depth <= 0)
        return leaf(g);
    ir_value operands[3];
    const uint32_t kind = below(g, 12);
    if (kind == 0)
        return ir_op1(builder, IR_F_TO_I, ir_op2(builder, IR_FMUL, real(g, 2), ir_float(builder, 16)));
    if (kind == 1)
        return condition(g, depth - 1);
    if (kind == 2) {
        operands[0] = element_index(g);
        return ir_emit(builder, IR_LOAD_ELEMENT, operands, below(g, ARRAYS), 1);
    }
    operands[0] = kind == 3 ? condition(g, depth - 1) : integer(g, depth - 1);
    operands[1] = integer(g, depth - 1);
    operands[2] = leaf(g);
    return ir_emit(builder, kind == 3 ? IR_SELECT : PICK(g, OPS), operands, 0, 0);
}

static void statements(generator *g, int depth);

static void leave(generator *g, ir_value when) {
    if (g->exit_count)
        ir_emit(g->builder, IR_BREAK, &when, g->exits[below(g, 2) ? g->exit_count - 1 : below(g, g->exit_count)], 0);
}

static void loop(generator *g, int depth) {
    ir_builder *builder = g->builder;
    const uint32_t counter = ir_add_variable(builder), outer_values = g->value_count;
    const ir_value limit = below(g, 3) ? small_constant(g) : ir_op2(builder, IR_AND, leaf(g), ir_uint(builder, 3));
    ir_emit(builder, IR_STORE, (ir_value[]){ir_uint(builder, 0)}, counter, 0);
    const ir_value self = g->exits[g->exit_count++] = ir_op0(builder, IR_LOOP, below(g, 3));
    const ir_value count = ir_op0(builder, IR_LOAD, counter);
    if (g->value_count < COUNT_OF(g->values))
        g->values[g->value_count++] = count;
    if (!below(g, 3))
        statements(g, 0);
    ir_emit(builder, IR_BREAK, (ir_value[]){ir_op2(builder, IR_IGE, count, limit)}, self, 0);
    statements(g, depth);
    ir_emit(builder, IR_STORE, (ir_value[]){ir_op2(builder, IR_IADD, count, ir_uint(builder, 1))}, counter, 0);
    ir_op0(builder, IR_END, 0);
    g->exit_count--;
    g->value_count = outer_values;
}

static void construct(generator *g, int depth) {
    const uint32_t kind = below(g, 5);
    if (kind == 0) {
        loop(g, depth);
        return;
    }
    if (kind == 1)
        g->exits[g->exit_count++] = ir_op0(g->builder, IR_BLOCK, 0);
    else
        ir_op1(g->builder, IR_IF, condition(g, 1));
    statements(g, depth);
    if (kind == 2) {
        ir_op0(g->builder, IR_ELSE, 0);
        statements(g, depth);
    }
    g->exit_count -= kind == 1;
    ir_op0(g->builder, IR_END, 0);
}

static void simple_statement(generator *g) {
    ir_builder *builder = g->builder;
    const uint32_t kind = below(g, 16);
    const ir_value value = kind < 2 ? condition(g, 1) : integer(g, (int)below(g, 3));
    if (kind == 0)
        ir_op1(builder, IR_DISCARD, value);
    else if (kind == 1)
        leave(g, value);
    else if (kind == 2)
        ir_emit(builder, IR_OUTPUT, &value, VARIABLES + below(g, 4), 0);
    else if (kind < 5)
        ir_emit(builder, IR_STORE_ELEMENT, (ir_value[]){element_index(g), value}, kind - 3, 1);
    else if (kind < 7 && g->value_count < COUNT_OF(g->values))
        g->values[g->value_count++] = value;
    else
        ir_emit(builder, IR_STORE, &value, below(g, VARIABLES), 0);
}

static void statements(generator *g, int depth) {
    const uint32_t outer_values = g->value_count;
    for (uint32_t count = 1 + below(g, 4); count > 0; count--) {
        if (depth > 0 && below(g, 2))
            construct(g, depth - 1);
        else
            simple_statement(g);
    }
    if (!below(g, 5))
        leave(g, ir_bool(g->builder, true));
    g->value_count = outer_values;
}

static ir_code generate(test_random *random, bool simplify, arena *memory) {
    ir_code code = {.opportune = test_random_below(random, 2)};
    generator g = {random, ir_builder_create(&code, memory, simplify)};
    for (uint32_t i = 0; i < VARIABLES; i++)
        ir_add_variable(g.builder);
    for (uint32_t i = 0; i < ARRAYS; i++)
        ir_add_array(g.builder, ARRAY_LENGTH, NULL);
    statements(&g, DEEPEST);
    statements(&g, DEEPEST / 2);
    for (uint32_t i = below(&g, VARIABLES); i < VARIABLES; i++)
        ir_emit(g.builder, IR_OUTPUT, (ir_value[]){ir_op0(g.builder, IR_LOAD, i)}, i, 0);
    return code;
}

static void assert_agree(const ir_code *plain, const ir_code *changed, test_random *random, arena *memory) {
    const char *fault = ir_validate(changed, memory);
    for (int run = 0; run < RUNS && !fault; run++) {
        uint32_t words[4];
        ir_invocation expected = {.buffers[0] = {words, COUNT_OF(words)}};
        for (size_t i = 0; i < INPUTS; i++) {
            words[i] = test_random_below(random, 6) - 1;
            expected.inputs[0][i] = test_random_below(random, 8) - 2;
        }
        ir_invocation actual = expected;
        assert_true(ir_interpret(plain, &expected));
        if (!ir_interpret(changed, &actual) || actual.discarded != expected.discarded ||
            memcmp(actual.outputs, expected.outputs, sizeof actual.outputs) != 0)
            fault = "the results differ";
    }
    if (fault) {
        fprintf(stderr, "%s\nbecame\n%s", ir_print(plain, memory), ir_print(changed, memory));
        fail_msg("%s", fault);
    }
}

TEST(simplifying_changes_no_result) {
    for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
        arena memory = {0};
        test_random random = {seed};
        const ir_code plain = generate(&random, false, &memory);
        assert_null(ir_validate(&plain, &memory));

        ir_code code = generate(&(test_random){seed}, true, &memory);
        assert_agree(&plain, &code, &random, &memory);
        ir_optimize(&code, &memory);
        assert_agree(&plain, &code, &random, &memory);
        code = plain;
        ir_remove_dead_code(&code, &memory);
        assert_agree(&plain, &code, &random, &memory);
        code = plain;
        ir_optimize(&code, &memory);
        assert_agree(&plain, &code, &random, &memory);
        arena_free(&memory);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(simplifying_changes_no_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
