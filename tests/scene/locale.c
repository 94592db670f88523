/* A caller whose locale writes a half as 0,5 gets the same picture from every reader, and keeps its locale. */
#include <locale.h>
#include <scrim/scene.h>

#include "formats/support.h"

static void draw_centre(uint8_t rgba[4]) {
    scrim_error error;
    scrim_files *files = scrim_files_create(NULL, NULL);
    scrim_scene *scene = scrim_scene_load(files, "a.json", (scrim_warnings){0}, &error);
    assert_succeeds(scene && scrim_scene_set(scene, "effect.parameters.Blue", "0.6", &error), error);
    scrim_device *device = scrim_device_create(&(scrim_device_desc){SCRIM_BACKEND_CPU}, NULL);
    scrim_renderer *renderer = scrim_renderer_create(device, scene, &(scrim_renderer_options){files}, &error);
    assert_succeeds(renderer && scrim_renderer_draw(renderer, 0, &error), error);
    assert_succeeds(scrim_renderer_read(renderer, rgba, &error), error);
    scrim_renderer_destroy(renderer);
    scrim_device_destroy(device);
    scrim_scene_destroy(scene);
    scrim_files_destroy(files);
}

TEST(a_decimal_comma_neither_matters_nor_changes) {
    put_text("a.json",
             "{\"version\": 1, \"size\": [1, 1], "
             "\"effect\": {\"file\": \"a.fx\", \"defines\": {\"RED\": 0.1}, \"parameters\": {\"Green\": 0.4}}}");
    put_text("a.fx", "float Green, Blue; float4 main() : SV_Target { return float4(RED + 0.1, Green, Blue, 1); }");
    put_text("a.obj", "v 0 0 0\nv 0.25 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_non_null(setlocale(LC_ALL, "de_DE"));

    uint8_t rgba[4];
    draw_centre(rgba);
    assert_memory_equal(rgba, ((uint8_t[]){51, 102, 153}), 3);
    scrim_model *models[] = {load_model("a.obj", NULL),
                             load_x("Mesh {3; 0;0;0;, 0;1;0;, 0.250000000000000000000001;0;0;; 1; 3;0,1,2;;}", NULL)};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        assert_true(models[i]->bounds.max.x == 0.25f);
        scrim_model_destroy(models[i]);
    }
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_ALL, "C");
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_FOLDER(a_decimal_comma_neither_matters_nor_changes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
