/* Limits, endless loops and the other things that random shaders do not come upon. */
#include "rig.h"

/* Counts up to `limit`, running `body` each time, and outputs the count. */
static void count_to(rig *r, ir_value limit, void (*body)(rig *)) {
    const uint32_t counter = ir_add_variable(r->builder);
    const ir_value loop = ir_op0(r->builder, IR_LOOP, IR_LOOP_KEEP), count = ir_op0(r->builder, IR_LOAD, counter);
    rig_emit(r, IR_BREAK, loop, ir_op2(r->builder, IR_UGE, count, limit));
    if (body)
        body(r);
    rig_emit(r, IR_STORE, counter, ir_op2(r->builder, IR_IADD, count, ir_uint(r->builder, 1)));
    ir_op0(r->builder, IR_END, 0);
    rig_emit(r, IR_OUTPUT, 0, ir_op0(r->builder, IR_LOAD, counter));
}

TEST(a_loop_may_go_round_as_often_as_the_limit_and_no_more) {
    rig *r = rig_create(SCRIM_STAGE_VERTEX);
    count_to(r, rig_uniform(r, 0), NULL);
    FOR_EACH_SET (set) {
        r->constants[0] = SCRIM_MAX_LOOP_ITERATIONS;
        assert_true(rig_compile(r, set) && rig_run(r, set, 0, 1));
        assert_int_equal(rig_output(r, 0)[0], SCRIM_MAX_LOOP_ITERATIONS);
        r->constants[0]++;
        assert_false(rig_run(r, set, 0, 1));
    }
    rig_destroy(r);
}

/* Skipped, and so quick, but counted in full. */
static void heavy_body(rig *r) {
    ir_op1(r->builder, IR_IF, rig_uniform(r, 1));
    ir_value value = rig_input(r, 0);
    for (int n = 0; n < 2000; n++)
        value = ir_op1(r->builder, IR_SIN, value);
    rig_emit(r, IR_OUTPUT, 1, value);
    ir_op0(r->builder, IR_END, 0);
}

TEST(a_heavy_loop_is_stopped_sooner) {
    rig *r = rig_create(SCRIM_STAGE_VERTEX);
    count_to(r, rig_uniform(r, 0), heavy_body);
    FOR_EACH_SET (set) {
        r->constants[0] = SCRIM_MAX_LOOP_ITERATIONS / 64;
        assert_true(rig_compile(r, set) && rig_run(r, set, 0, 1));
        r->constants[0] = SCRIM_MAX_LOOP_ITERATIONS / 4;
        assert_false(rig_run(r, set, 0, 1));
    }
    rig_destroy(r);
}

TEST(discarded_and_absent_lanes_keep_no_loop_going) {
    rig *r = rig_create(SCRIM_STAGE_PIXEL);
    ir_op1(r->builder, IR_DISCARD, rig_input(r, 1));
    count_to(r, rig_input(r, 0), NULL);
    memcpy(r->inputs[0], (uint32_t[]){3000, UINT32_MAX, 7, 2}, 16);
    memcpy(r->inputs[1], (uint32_t[]){0, UINT32_MAX, UINT32_MAX, 0}, 16);
    FOR_EACH_SET (set) {
        assert_true(rig_compile(r, set) && rig_run(r, set, 0, 4));
        assert_int_equal(rig_output(r, 0)[0], 3000);
        assert_int_equal(rig_output(r, 0)[2], 7); /* a helper, whose neighbours may want its derivatives */
    }
    rig_destroy(r);
}

TEST(too_many_registers_are_refused) {
    rig *r = rig_create(SCRIM_STAGE_VERTEX);
    for (int n = 0; n < 17; n++)
        ir_emit(r->builder, IR_STORE_ELEMENT, (ir_value[]){rig_input(r, 0), rig_input(r, 1)},
                ir_add_array(r->builder, 4096, NULL), 0);
    FOR_EACH_SET (set) {
        assert_false(rig_compile(r, set));
        assert_int_equal(r->error.code, SCRIM_ERROR_LIMIT);
        assert_non_null(strstr(r->error.message, "65536"));
    }
    rig_destroy(r);
}

TEST(a_long_shader_reuses_its_registers) {
    rig *r = rig_create(SCRIM_STAGE_VERTEX);
    ir_value value = rig_input(r, 0);
    for (int n = 0; n < 100000; n++)
        value =
            ir_op2(r->builder, IR_IADD, value, n % 1000 ? rig_input(r, 1) : ir_op2(r->builder, IR_XOR, value, value));
    rig_emit(r, IR_OUTPUT, 0, value);
    r->inputs[1][0] = 1;
    FOR_EACH_SET (set) {
        assert_true(rig_compile(r, set) && rig_run(r, set, 0, 1));
        assert_int_equal(rig_output(r, 0)[0], 99900);
        assert_true(r->shader->register_words <= 10 * BATCH_LANES);
    }
    rig_destroy(r);
}

/* Each pass of the analysis learns that one more of these varies, until it gives up. */
static void shift_along(rig *r) {
    for (uint32_t variable = 40; variable > 0; variable--)
        rig_emit(r, IR_STORE, variable, ir_op0(r->builder, IR_LOAD, variable - 1));
    rig_emit(r, IR_STORE, 0, rig_input(r, 0));
}

TEST(a_long_chain_of_variables_comes_to_vary) {
    rig *r = rig_create(SCRIM_STAGE_VERTEX);
    for (int n = 0; n <= 40; n++)
        ir_add_variable(r->builder);
    count_to(r, ir_uint(r->builder, 41), shift_along);
    rig_emit(r, IR_OUTPUT, 1, ir_op0(r->builder, IR_LOAD, 40));
    memcpy(r->inputs[0], (uint32_t[]){5, 6, 7}, 12);
    FOR_EACH_SET (set) {
        assert_true(rig_compile(r, set) && rig_run(r, set, 0, 3));
        assert_memory_equal(rig_output(r, 1), r->inputs[0], 12);
    }
    rig_destroy(r);
}

static void interpolate(void *user, uint32_t varying, const float *offset_x, const float *offset_y, float *result) {
    (void)user;
    for (uint32_t lane = 0; lane < BATCH_LANES; lane++)
        result[lane] = (float)(1000 * varying + lane) + (offset_x ? offset_x[lane] - 2 * offset_y[lane] : 0.5f);
}

TEST(inputs_are_interpolated_on_request) {
    rig *r = rig_create(SCRIM_STAGE_PIXEL);
    r->interpolate = interpolate;
    rig_emit(r, IR_OUTPUT, 0,
             ir_emit(r->builder, IR_INPUT_AT, (ir_value[]){rig_input(r, 0), ir_float(r->builder, 1)}, 2, 0));
    rig_emit(r, IR_OUTPUT, 1, ir_op0(r->builder, IR_INPUT_CENTROID, 3));
    for (uint32_t lane = 0; lane < BATCH_LANES; lane++)
        r->inputs[0][lane] = float_bits((float)lane);
    FOR_EACH_SET (set) {
        assert_true(rig_compile(r, set) && rig_run(r, set, 0, BATCH_LANES));
        for (uint32_t lane = 0; lane < BATCH_LANES; lane++) {
            assert_int_equal(rig_output(r, 0)[lane], float_bits((float)(1998 + 2 * lane)));
            assert_int_equal(rig_output(r, 1)[lane], float_bits(3000.5f + (float)lane));
        }
    }
    rig_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_may_go_round_as_often_as_the_limit_and_no_more),
        cmocka_unit_test(a_heavy_loop_is_stopped_sooner),
        cmocka_unit_test(discarded_and_absent_lanes_keep_no_loop_going),
        cmocka_unit_test(too_many_registers_are_refused),
        cmocka_unit_test(a_long_shader_reuses_its_registers),
        cmocka_unit_test(a_long_chain_of_variables_comes_to_vary),
        cmocka_unit_test(inputs_are_interpolated_on_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
