/* Keys and skins, from .x files. */
#include "support.h"

#define KEYS(frame, keys) "Animation { {" frame "} AnimationOptions {1; 0;} " keys "}"
#define SLIDE "AnimationKey {2; 3; 0;3;0,0,0;;, 10;3;4,0,0;;, 20;3;4,8,0;;;}"
/* A quarter turn about z. D3DX reads it as taking +x to -y. */
#define TURN "AnimationKey {0; 2; 0;4;1,0,0,0;;, 20;4;0.70710678,0,0,0.70710678;;;}"
#define ANIMATED(frames, animations) "AnimTicksPerSecond {10;}" frames "AnimationSet Move {" animations "}"
#define FRAME_A "Frame A {" X_TRANSFORM(2, 2, 2, 0, 0, 7) X_MESH("") "}"

static scrim_model *posed(const char *body, double seconds) {
    scrim_model *model = load_x(body, NULL);
    scrim_model_pose(model, model->animations, seconds);
    return model;
}

TEST(keys_interpolate_and_repeat) {
    scrim_model *model = load_x(ANIMATED(FRAME_A, KEYS("A", SLIDE)), NULL);
    assert_true(model->animations[0].duration == 2);
    static const float rows[][3] = {{0, 0, 0}, {0.25f, 1, 0}, {1, 4, 0},    {1.5f, 4, 4},
                                    {2, 4, 8}, {4.25f, 1, 0}, {-0.5f, 4, 4}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        scrim_model_pose(model, model->animations, rows[i][0]);
        assert_floats(model->bounds, rows[i][1], rows[i][2], 0, rows[i][1] + 2, rows[i][2] + 2, 0);
    }
    scrim_model_pose(model, NULL, 1);
    assert_floats(model->bounds, 0, 0, 7, 2, 2, 7);
    scrim_model_destroy(model);
}

TEST(rotations_are_spherical_and_keep_the_frames_other_parts) {
    scrim_model *model = posed(ANIMATED(FRAME_A, KEYS("A", TURN)), 2.0 / 3);
    assert_floats(model->geometry.positions[2], 1.7320508f, -1, 7);
    scrim_model_destroy(model);
    model = posed(
        ANIMATED(FRAME_A, KEYS("A", TURN) KEYS("A", SLIDE "AnimationKey {1; 1; 5;3;3,1,1;;;}") KEYS("Gone", SLIDE)), 2);
    assert_floats(model->geometry.positions[2], 4, 5, 0);
    scrim_model_destroy(model);
}

TEST(matrix_keys_turn_without_shrinking_and_keep_shear_and_mirrors) {
    scrim_model *model = posed(
        ANIMATED(
            FRAME_A,
            KEYS(
                "A",
                "AnimationKey {4; 3; 0;16;" X_MATRIX(
                    1, 1, 1, 0, 0,
                    0) ","
                       "10;16; 0,1,0,0, -1,0,0,0, 0,0,1,0, 0,0,6,1;;, 20;16; -2,0,1,0, 1,3,0,0, 0,1,1,0, 4,5,6,1;;;}")),
        0.5);
    assert_floats(model->geometry.positions[2], 0.70710678f, 0.70710678f, 3);
    scrim_model_pose(model, model->animations, 2);
    assert_floats(model->frames[0].world, -2, 0, 1, 0, 1, 3, 0, 0, 0, 1, 1, 0, 4, 5, 6, 1);
    scrim_model_destroy(model);
}

TEST(a_file_without_a_rate_counts_ticks_or_frames) {
#define UNTIL(tick) FRAME_A "AnimationSet {" KEYS("A", "AnimationKey {2; 2; 0;3;0,0,0;;, " tick ";3;1,0,0;;;}") "}"
    scrim_model *ticks = load_x(UNTIL("9600"), NULL), *frames = load_x(UNTIL("90"), NULL);
    assert_true(ticks->animations[0].duration == 2);
    assert_true(frames->animations[0].duration == 3);
    scrim_model_destroy(ticks);
    scrim_model_destroy(frames);
}

#define WEIGHTS(bone, lists, ...) "SkinWeights {\"" bone "\";" lists X_MATRIX(__VA_ARGS__) "}"

TEST(a_skin_blends_its_bones) {
    /* Vertex 0 has no bone, vertex 1 follows the arm, and vertex 2 is half on the arm and half on the hip. */
    scrim_model *model =
        load_x(ANIMATED("Frame Body {" X_TRANSFORM(1, 1, 1, 0, 0, 9)
                            X_MESH("MeshNormals {1; 1;0;0;; 1; 3;0,0,0;;} XSkinMeshHeader {2;2;2;}" WEIGHTS(
                                "Upper Arm", "2; 1,2; 1,0.25;", 1, 1, 1, -1, 0, 0)
                                       WEIGHTS("Hip", "1; 2; 0.25;", 1, 1, 1, 0, 0,
                                               0)) "}"
                                                   "Frame Hip { Frame Upper_Arm {" X_TRANSFORM(1, 1, 1, 1, 0, 0) "}}",
                        KEYS("Upper_Arm", TURN) KEYS("Hip", SLIDE)),
               NULL);
    assert_int_equal(model->bone_count, 2);
    assert_floats(model->geometry.positions[0], 0, 0, 9, 0, 1, 0, 1, 0, 0);
    scrim_model_pose(model, model->animations, 2);
    assert_floats(model->geometry.positions[0], 0, 0, 9, 6, 9, 0, 5, 8, 0);
    assert_floats(model->geometry.normals[0], 1, 0, 0, 0, -1, 0, 0.70710678f, -0.70710678f, 0);
    scrim_model_destroy(model);
}

TEST(a_bone_without_weights_or_without_a_frame) {
    scrim_model *model = load_x("Frame A {" X_MESH(WEIGHTS("A", "0; ; ;", 1, 1, 1, 0, 0, 0)) "}", NULL);
    assert_int_equal(model->triangle_count, 1);
    assert_floats(model->bounds, 0, 0, 0, 1, 1, 0);
    scrim_model_destroy(model);

    warning_log log;
    model = load_x(X_MESH(WEIGHTS("Lost", "1; 2; 1;", 1, 1, 1, 5, 5, 5)), &log);
    assert_contains(log.text, "the bone \"Lost\" names no frame");
    assert_floats(model->bounds, 0, 0, 0, 1, 1, 0);
    scrim_model_destroy(model);

    const scrim_error error = refusal_of_x(X_MESH(WEIGHTS("A", "1; 3; 1;", 1, 1, 1, 0, 0, 0)));
    assert_contains(error.message, "the bone \"A\" has the vertex index 3");
}

TEST(animations_are_found_by_name_or_number) {
    scrim_model *model = load_x(FRAME_A "AnimationSet Walk {} AnimationSet 0 {} AnimationSet Run {}", NULL);
    scrim_error error;
    assert_ptr_equal(scrim_model_find_animation(model, "walk", &error), &model->animations[0]);
    assert_ptr_equal(scrim_model_find_animation(model, "0", &error), &model->animations[1]);
    assert_ptr_equal(scrim_model_find_animation(model, "2", &error), &model->animations[2]);
    assert_null(scrim_model_find_animation(model, "3", &error));
    assert_string_equal(error.message,
                        "model.x: no animation is called \"3\"; the model has 0 \"Walk\", 1 \"0\", 2 \"Run\"");
    scrim_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(keys_interpolate_and_repeat),
        IN_FOLDER(rotations_are_spherical_and_keep_the_frames_other_parts),
        IN_FOLDER(matrix_keys_turn_without_shrinking_and_keep_shear_and_mirrors),
        IN_FOLDER(a_file_without_a_rate_counts_ticks_or_frames),
        IN_FOLDER(a_skin_blends_its_bones),
        IN_FOLDER(a_bone_without_weights_or_without_a_frame),
        IN_FOLDER(animations_are_found_by_name_or_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
