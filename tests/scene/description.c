#include <fenv.h>
#include <scrim/scene.h>

#include "base/suggest.h"
#include "test.h"

static void set(scrim_scene *scene, const char *key, const char *value) {
    scrim_error error;
    assert_succeeds(scrim_scene_set(scene, key, value, &error), error);
}

TEST(text_fills_the_fields) {
    scrim_scene *const scene = scrim_scene_create(NULL);
    assert_non_null(scene);
    set(scene, "size", "640x480");
    set(scene, "camera.eye", "1, -2.5,3e2");
    set(scene, "camera.fov", "90");
    set(scene, "background", "#f03");
    set(scene, "cull", "front");
    assert_true(scene->size[0] == 640 && scene->size[1] == 480);
    assert_true(scene->camera.has_eye && scene->camera.eye.y == -2.5f && scene->camera.eye.z == 300);
    assert_float_equal(scene->camera.fov, SCRIM_PI / 2, 1e-6);
    assert_int_equal(scrim_scene_color_to_hex(scene->background), 0xff0033);
    assert_int_equal(scene->cull, SCRIM_CULL_FRONT);
    set(scene, "camera.orbit", "0,0");
    assert_true(scene->camera.has_orbit && !scene->camera.has_eye);
    scrim_scene_destroy(scene);
}

TEST(lists_and_maps_grow) {
    scrim_scene *const scene = scrim_scene_create(NULL);
    assert_non_null(scene);
    set(scene, "models", "a.x");
    set(scene, "models", "\xff.x");
    set(scene, "effect.parameters.lights[1].color", "1,0,0");
    set(scene, "effect.parameters.Clock", "@time");
    set(scene, "effect.parameters.Ramp", "1.png");
    set(scene, "effect.pixel_shader", "a:b.hlsl:main:ps_4_0");
    assert_int_equal(scene->model_count, 2);
    assert_string_equal(scene->models[1].path, "\xff.x");
    const scrim_scene_parameter *const parameters = scene->effect.parameters;
    assert_string_equal(parameters[0].name, "lights[1].color");
    assert_int_equal(parameters[0].number_count, 3);
    assert_string_equal(parameters[1].source, "time");
    assert_string_equal(parameters[2].image, "1.png");
    const scrim_scene_entry *const entry = &scene->effect.entries[SCRIM_STAGE_PIXEL];
    assert_string_equal(entry->path, "a:b.hlsl");
    assert_string_equal(entry->name, "main");
    assert_string_equal(entry->profile, "ps_4_0");
    scrim_scene_destroy(scene);
}

TEST(a_refused_value_changes_nothing) {
    static const char *const wrong[][2] = {{"camera.eye", "1,2"}, {"camera.eye", "1,2,"}, {"camera.eey", "1,2,3"},
                                           {"size.x", "1"},       {"models", ""},         {"effect.defines", "1"},
                                           {"time", "1e99"},      {"unlit", "yes"},       {"color_key", "none"}};
    scrim_scene *const scene = scrim_scene_create(NULL);
    assert_non_null(scene);
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        scrim_error error;
        assert_false(scrim_scene_set(scene, wrong[i][0], wrong[i][1], &error));
        assert_int_equal(error.code, SCRIM_ERROR_INVALID_ARGUMENT);
    }
    assert_false(scene->camera.has_eye || scene->has_time || scene->model_count);
    scrim_scene_destroy(scene);
}

TEST(only_slips_get_a_suggestion) {
    assert_int_equal(edit_distance("kitten", 6, "sitting", 7), 3);
    assert_int_equal(edit_distance("szie", 4, "SIZE", 4), 2);
    assert_int_equal(edit_distance("szie", 4, "size", 4), 1);
    suggestion meant = {"colour"};
    suggest_offer(&meant, "camera");
    assert_null(meant.best);
    suggest_offer(&meant, "color");
    assert_string_equal(suggest_phrase(&meant, "--", ""), "; did you mean '--color'?");
}

TEST(numbers_ignore_the_callers_rounding) {
    scrim_error error;
    scrim_files *const files = scrim_files_create(NULL, &error);
    scrim_scene *scenes[2];
    for (int i = 0; i < 2; i++) {
        fesetround(i ? FE_UPWARD : FE_DOWNWARD);
        scenes[i] =
            scrim_scene_load(files, SCRIM_SOURCE_DIR "/examples/gallery/fire.json", (scrim_warnings){0}, &error);
        const bool set = scenes[i] && scrim_scene_set(scenes[i], "time", "0.1", &error);
        fesetround(FE_TONEAREST);
        assert_succeeds(set, error);
        assert_true(scenes[i]->time == 0.1);
    }
    assert_true(scenes[0]->emitters->desc.spread == scenes[1]->emitters->desc.spread);
    scrim_scene_destroy(scenes[0]);
    scrim_scene_destroy(scenes[1]);
    scrim_files_destroy(files);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(numbers_ignore_the_callers_rounding),
                                       cmocka_unit_test(text_fills_the_fields), cmocka_unit_test(lists_and_maps_grow),
                                       cmocka_unit_test(a_refused_value_changes_nothing),
                                       cmocka_unit_test(only_slips_get_a_suggestion)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
