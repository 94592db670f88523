/* Every allocation of a load fails in turn. The sanitizers' build checks that none leaks. */
#include "failing_allocator.h"
#include "support.h"

static void fail_each_allocation(bool (*attempt)(const char *path, scrim_error *error), const char *path) {
    for (long allowed = 0;; allowed++) {
        scrim_error error = {0};
        fail_allocation_after(allowed);
        const bool succeeded = attempt(path, &error), ran_out = an_allocation_failed();
        if (!succeeded)
            assert_int_equal(error.code, SCRIM_ERROR_OUT_OF_MEMORY);
        if (!ran_out) {
            assert_true(succeeded && allowed > 0);
            return;
        }
    }
}

static bool load(const char *path, scrim_error *error) {
    scrim_model *model = scrim_model_load(path, &(scrim_model_options){.use_color_key = true, .threads = 1}, error);
    if (model)
        assert_non_null(model->textures[0].image);
    scrim_model_destroy(model);
    return model != NULL;
}

static bool save(const char *path, scrim_error *error) {
    return scrim_png_write(&(scrim_pixels){(const uint32_t[]){0}, 1, 1}, path, error);
}

TEST(loading_and_saving) {
    bytes text = {0};
    add_text(&text, X_HEADER);
    for (int i = 0; i < 100; i++)
        add_text(
            &text,
            "Frame F%d {" X_TEXTURED("WALL.BMP") "} AnimationSet {Animation {{F0} AnimationKey {2;1;0;3;0,0,0;;;}}}",
            i);
    put_file("a.x", text.data, text.size);
    free(text.data);
    put_white_png("maps/wall.png");
    put_text("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3\n");
    put_text("a.mtl", "newmtl m\nmap_Kd wall.png\n");
    fail_each_allocation(load, "a.x");
    fail_each_allocation(load, "a.obj");
    fail_each_allocation(save, "out.png");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(loading_and_saving),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
