/* One allocation fails in each attempt. The sanitizers' build checks that none leaks. */
#include <scrim/scene.h>

#include "failing_allocator.h"
#include "test.h"

static bool draw(scrim_device *device, scrim_error *error) {
    scrim_files *const files = scrim_files_create(NULL, error);
    scrim_scene *const scene =
        files ? scrim_scene_load(files, SCRIM_SOURCE_DIR "/examples/gallery/fire.json", (scrim_warnings){0}, error)
              : NULL;
    const bool described = scene && scrim_scene_set(scene, "size", "4x4", error) &&
                           scrim_scene_set(scene, "background", "none", error) &&
                           scrim_scene_set(scene, "effect.parameters.Strength", "2", error);
    scrim_renderer *const renderer =
        described ? scrim_renderer_create(device, scene, &(scrim_renderer_options){files}, error) : NULL;
    uint32_t pixels[16];
    const bool drawn =
        renderer && scrim_renderer_draw(renderer, 0, error) && scrim_renderer_read(renderer, pixels, error);
    scrim_renderer_destroy(renderer);
    scrim_scene_destroy(scene);
    scrim_files_destroy(files);
    return drawn;
}

/* Ever more sparsely, since the later allocations are the compiler's and the device's, which have their own tests. */
TEST(from_a_file_to_pixels) {
    for (long allowed = 0;; allowed += 1 + allowed / 16) {
        scrim_device *const device = scrim_device_create(&(scrim_device_desc){SCRIM_BACKEND_CPU, .threads = 1}, NULL);
        assert_non_null(device);
        scrim_error error = {SCRIM_OK};
        fail_allocation_after(allowed);
        const bool drawn = draw(device, &error), was_refused = an_allocation_failed();
        scrim_device_destroy(device);
        if (!drawn && error.code != SCRIM_ERROR_OUT_OF_MEMORY)
            fail_msg("after %ld allocations: %s", allowed, error.message);
        if (!was_refused) {
            assert_true(drawn && allowed > 0);
            return;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(from_a_file_to_pixels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
