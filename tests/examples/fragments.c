/* The manual's fragments of C. They check no result, but a call that succeeds leaves the error alone. */
#include <scrim/scrim.h>

#include "test.h"

TEST(those_on_blending_succeed) {
    scrim_error error = {SCRIM_OK};
    scrim_device *device = scrim_device_create(&(scrim_device_desc){SCRIM_BACKEND_CPU}, &error);
    assert_succeeds(device, error);
    const scrim_texture_desc desc = {.width = 640, .height = 480, .target = true};
    scrim_set_targets(device, &(scrim_targets){.color[0].texture = scrim_texture_create(device, &desc, &error)},
                      &error);
#include "blending.inc"
    assert_string_equal(error.message, "");
    assert_int_equal(scrim_get_state(device)->blend.targets[0].dest, SCRIM_BLEND_INV_SRC_ALPHA);
    assert_int_equal(count, 0);
    scrim_device_destroy(device);
}

TEST(those_on_effects_succeed) {
    static const char text[] = "float4x4 to_clip : WORLDVIEWPROJECTION; struct Light { float4 color; } lights[3];"
                               "technique Plain { pass {} } technique Glow { pass {} }";
    const size_t size = sizeof text - 1;
    const scrim_mat4 matrix = scrim_mat4_identity();
    const scrim_color color = {0.5f, 0, 0, 1};
    scrim_device *device = NULL;
    scrim_error error = {SCRIM_OK};
#include "effects.inc"
    assert_string_equal(error.message, "");
    assert_string_equal(scrim_effect_current_technique(effect)->name, "Glow");
    float red;
    assert_succeeds(scrim_parameter_get_floats(scrim_effect_parameter(effect, "lights[2]"), &red, 1, &error), error);
    assert_true(red == color.r);
    scrim_effect_destroy(effect);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(those_on_blending_succeed),
                                       cmocka_unit_test(those_on_effects_succeed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
