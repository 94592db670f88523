#include <fenv.h>
#include <scrim/math.h>

#include "test.h"

#define assert_vec3(v, ex, ey, ez)              \
    do {                                        \
        const scrim_vec3 got = (v);             \
        assert_float_equal(got.x, (ex), 1e-5f); \
        assert_float_equal(got.y, (ey), 1e-5f); \
        assert_float_equal(got.z, (ez), 1e-5f); \
    } while (0)

static const scrim_vec3 x_axis = {1, 0, 0}, y_axis = {0, 1, 0}, z_axis = {0, 0, 1};

static void assert_same_matrix(scrim_mat4 a, scrim_mat4 b) {
    for (int i = 0; i < 16; i++)
        assert_float_equal(a.m[i / 4][i % 4], b.m[i / 4][i % 4], 1e-4f);
}

TEST(rotations_are_left_handed) {
    assert_vec3(scrim_vec3_transform_point(x_axis, scrim_mat4_rotation(z_axis, SCRIM_PI / 2)), 0, 1, 0);
    assert_vec3(scrim_vec3_transform_point(z_axis, scrim_mat4_rotation(y_axis, SCRIM_PI / 2)), 1, 0, 0);
    assert_vec3(scrim_vec3_transform_point(y_axis, scrim_mat4_rotation(x_axis, SCRIM_PI / 2)), 0, 0, 1);
    const scrim_mat4 turn = scrim_mat4_from_quat(scrim_quat_yaw_pitch_roll(SCRIM_PI / 2, SCRIM_PI / 2, SCRIM_PI / 2));
    assert_vec3(scrim_vec3_transform_point(x_axis, turn), 1, 0, 0); /* to y, to z, and back to x */
}

TEST(a_product_applies_its_left_factor_first) {
    const scrim_mat4 move = scrim_mat4_translation((scrim_vec3){5, 0, 0});
    const scrim_mat4 grow = scrim_mat4_scaling((scrim_vec3){2, 2, 2});
    assert_vec3(scrim_vec3_transform_point(x_axis, scrim_mat4_multiply(move, grow)), 12, 0, 0);
    assert_vec3(scrim_vec3_transform_direction(x_axis, scrim_mat4_multiply(move, grow)), 2, 0, 0);
    const scrim_mat4 all = scrim_mat4_compose((scrim_vec3){2, 1, 1}, scrim_quat_rotation(z_axis, SCRIM_PI / 2), z_axis);
    assert_vec3(scrim_vec3_transform_point(x_axis, all), 0, 2, 1);
}

TEST(cameras_map_depth_to_zero_and_one) {
    const scrim_mat4 view = scrim_mat4_look_at((scrim_vec3){5, 0, 0}, (scrim_vec3){0}, y_axis);
    assert_vec3(scrim_vec3_transform_point((scrim_vec3){0, 2, 1}, view), 1, 2, 5);
    const scrim_mat4 perspective = scrim_mat4_perspective(SCRIM_PI / 2, 2, 1, 9);
    assert_vec3(scrim_vec3_transform_point((scrim_vec3){2, 1, 1}, perspective), 1, 1, 0);
    assert_vec3(scrim_vec3_transform_point((scrim_vec3){9, -9, 9}, perspective), 0.5f, -1, 1);
    assert_vec3(scrim_vec3_transform_point((scrim_vec3){2, 1, 3}, scrim_mat4_orthographic(4, 8, 1, 9)), 1, .25f, .25f);
    const scrim_mat4 down = scrim_mat4_look_at(y_axis, (scrim_vec3){0}, y_axis);
    assert_vec3(scrim_vec3_transform_point((scrim_vec3){1, 0, 2}, down), 1, 2, 1);
}

TEST(inverses_and_quaternions_round_trip) {
    test_random random = {1};
    for (int round = 0; round < 200; round++) {
        scrim_mat4 m;
        for (int i = 0; i < 16; i++)
            m.m[i / 4][i % 4] = test_random_between(&random, -1, 1) + (i % 5 ? 0 : 4);
        assert_same_matrix(scrim_mat4_multiply(m, scrim_mat4_inverse(m)), scrim_mat4_identity());
        const scrim_vec3 axis = {m.m[0][1], m.m[0][2], m.m[0][3]};
        const float angle = test_random_between(&random, -3, 3);
        const scrim_mat4 turn = scrim_mat4_rotation(axis, angle);
        assert_same_matrix(scrim_mat4_from_quat(scrim_quat_from_mat4(turn)), turn);
        assert_same_matrix(scrim_mat4_inverse(turn), scrim_mat4_transpose(turn));
        const scrim_quat part = scrim_quat_slerp((scrim_quat){0, 0, 0, -1}, scrim_quat_rotation(axis, angle), 0.25f);
        assert_same_matrix(scrim_mat4_from_quat(part), scrim_mat4_rotation(axis, angle / 4));
    }
    assert_float_equal(scrim_mat4_determinant(scrim_mat4_scaling((scrim_vec3){2, -3, 4})), -24, 0);
}

TEST(degenerate_input_gives_the_stated_result) {
    assert_same_matrix(scrim_mat4_inverse(scrim_mat4_scaling((scrim_vec3){1, 0, 1})), (scrim_mat4){0});
    assert_same_matrix(scrim_mat4_or_identity((scrim_mat4){0}), scrim_mat4_identity());
    assert_vec3(scrim_vec3_normalize((scrim_vec3){0}), 0, 0, 0);
    assert_vec3(scrim_vec3_normalize((scrim_vec3){3e30f, 0, 4e30f}), 0.6f, 0, 0.8f);
    scrim_bounds bounds = scrim_bounds_include(scrim_bounds_empty(), scrim_vec3_lerp(x_axis, y_axis, 0.25f));
    bounds = scrim_bounds_include(bounds, (scrim_vec3){__builtin_nanf(""), 9, 9});
    assert_vec3(bounds.max, 0.75f, 0.25f, 0);
}

typedef struct results {
    scrim_mat4 matrices[7];
    scrim_quat rotations[4];
    scrim_vec3 vectors[4];
    float numbers[2];
} results;

static results use_every_call(scrim_vec3 v, scrim_vec3 w) {
    const scrim_quat p = scrim_quat_yaw_pitch_roll(v.x, v.y, v.z), q = scrim_quat_rotation(w, v.x);
    const scrim_mat4 m = scrim_mat4_compose(v, p, w), lens = scrim_mat4_perspective(v.x, v.y, v.z, 100);
    return (results){
        {m, lens, scrim_mat4_inverse(m), scrim_mat4_multiply(m, lens), scrim_mat4_look_at(v, w, y_axis),
         scrim_mat4_orthographic(v.x, v.y, v.z, 100), scrim_mat4_rotation(v, w.x)},
        {p, scrim_quat_multiply(p, q), scrim_quat_slerp(p, q, w.y), scrim_quat_from_mat4(scrim_mat4_from_quat(q))},
        {scrim_vec3_normalize(v), scrim_vec3_lerp(v, w, w.z), scrim_vec3_transform_point(w, lens),
         scrim_vec3_transform_direction(w, m)},
        {scrim_vec3_length(v), scrim_mat4_determinant(m)}};
}

TEST(the_callers_rounding_neither_matters_nor_changes) {
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    static scrim_vec3 points[2];
    test_random random = {1};
    for (int i = 0; i < 60; i++) {
        for (int k = 0; k < 2; k++)
            points[k] = (scrim_vec3){test_random_between(&random, 0.1f, 2), test_random_between(&random, 0.1f, 2),
                                     test_random_between(&random, 0.1f, 2)};
        const results expected = use_every_call(points[0], points[1]);
        fesetround(modes[i % 3]);
        const results got = use_every_call(points[0], points[1]);
        const int mode = fegetround();
        fesetround(FE_TONEAREST);
        assert_int_equal(mode, modes[i % 3]);
        assert_memory_equal(&got, &expected, sizeof got);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rotations_are_left_handed),
        cmocka_unit_test(a_product_applies_its_left_factor_first),
        cmocka_unit_test(cameras_map_depth_to_zero_and_one),
        cmocka_unit_test(inverses_and_quaternions_round_trip),
        cmocka_unit_test(degenerate_input_gives_the_stated_result),
        cmocka_unit_test(the_callers_rounding_neither_matters_nor_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
