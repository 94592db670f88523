/* The renderer through its C interface; tests/app covers what it draws. */
#include <scrim/scene.h>

#include "base/util.h"
#include "test.h"

enum { SIDE = 16 };
typedef uint8_t picture[SIDE][SIDE][4];

static const scrim_scene_material red = {.diffuse = {1, 0, 0, 1}};
static const scrim_scene_model cube = {.shape = SCRIM_SCENE_CUBE, .materials = &red, .material_count = 1};

static int open_device(void **state) { return !(*state = scrim_device_create(NULL, NULL)); }

static int close_device(void **state) {
    scrim_device_destroy(*state);
    return 0;
}

static scrim_renderer *create(scrim_device *device, const scrim_scene *scene) {
    scrim_error error;
    scrim_renderer *const renderer = scrim_renderer_create(device, scene, NULL, &error);
    assert_succeeds(renderer, error);
    return renderer;
}

static void draw(scrim_renderer *renderer, uint32_t frame, void *rgba) {
    scrim_error error;
    assert_succeeds(scrim_renderer_draw(renderer, frame, &error) && scrim_renderer_read(renderer, rgba, &error), error);
}

TEST(a_scene_written_in_c_draws_and_its_camera_can_move) {
    const scrim_scene scene = {
        .size = {SIDE, SIDE}, .unlit = true, .has_background = true, .models = &cube, .model_count = 1};
    scrim_renderer *const renderer = create(*state, &scene);
    picture pixels;
    draw(renderer, 0, pixels);
    assert_false(scrim_renderer_shape(renderer).opaque);
    assert_memory_equal(pixels[8][8], "\xff\0\0\xff", 4);
    assert_int_equal(pixels[0][0][3], 0);
    scrim_renderer_camera(renderer)->target.y += 100;
    draw(renderer, 0, pixels);
    assert_int_equal(pixels[8][8][3], 0);
    assert_false(scrim_renderer_resize(renderer, 0, 1, NULL));
    scrim_renderer_destroy(renderer);
}

TEST(an_overlapped_read_gives_the_frame_that_began_it) {
    const scrim_scene scene = {.size = {SIDE, SIDE}, .turntable = 7, .models = &cube, .model_count = 1};
    scrim_renderer *const renderer = create(*state, &scene);
    assert_int_equal(scrim_renderer_timeline(renderer).frame_count, 7);
    picture first, second, overlapped;
    scrim_error error;
    draw(renderer, 1, first);
    scrim_readback *const readback = scrim_renderer_read_begin(renderer, &error);
    assert_succeeds(readback, error);
    draw(renderer, 2, second);
    assert_succeeds(scrim_renderer_read_end(renderer, readback, overlapped, &error), error);
    assert_memory_equal(first, overlapped, sizeof first);
    assert_memory_not_equal(first, second, sizeof first);
    scrim_renderer_destroy(renderer);
}

TEST(a_model_needs_a_path_or_a_shape) {
    scrim_error error;
    assert_null(scrim_renderer_create(*state, &(scrim_scene){.models = &(scrim_scene_model){0}, .model_count = 1}, NULL,
                                      &error));
    assert_int_equal(error.code, SCRIM_ERROR_INVALID_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_scene_written_in_c_draws_and_its_camera_can_move),
                                       cmocka_unit_test(an_overlapped_read_gives_the_frame_that_began_it),
                                       cmocka_unit_test(a_model_needs_a_path_or_a_shape)};
    return cmocka_run_group_tests(tests, open_device, close_device);
}
