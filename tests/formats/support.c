#include "support.h"

#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int enter_scratch_folder(void **state) {
    const char *parent = getenv("TMPDIR");
    char *folder = malloc(PATH_MAX);
    *state = folder;
    snprintf(folder, PATH_MAX, "%s/scrim-test-XXXXXX", parent ? parent : "/tmp");
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int leave_scratch_folder(void **state) {
    const int result = chdir("/") || nftw(*state, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

void put_file(const char *path, const void *data, size_t size) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0777);
    }
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void put_text(const char *path, const char *text) { put_file(path, text, strlen(text)); }

void put_png(const char *path, const uint32_t *texels, uint32_t count) {
    size_t size = 0;
    void *png = scrim_png_encode(&(scrim_pixels){.data = texels, .width = count, .height = 1}, &size, NULL);
    assert_non_null(png);
    put_file(path, png, size);
    free(png);
}

void put_white_png(const char *path) { put_png(path, (const uint32_t[]){0xffffffff}, 1); }

void add_bytes(bytes *to, const void *data, size_t size) {
    if (!to->data || to->size + size >= to->room) {
        to->room = 2 * (to->size + size + 1);
        uint8_t *grown = realloc(to->data, to->room);
        assert_non_null(grown);
        to->data = grown;
    }
    memcpy(to->data + to->size, data, size);
    to->size += size;
    to->data[to->size] = 0;
}

void add_number(bytes *to, uint32_t value, size_t size) { add_bytes(to, &value, size); }

void add_text(bytes *to, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    assert_true(length >= 0);
    add_bytes(to, text, (size_t)length);
    free(text);
}

static void note_warning(void *user, const char *message) {
    warning_log *log = user;
    const size_t used = strlen(log->text);
    snprintf(log->text + used, sizeof log->text - used, "%s\n", message);
    log->count++;
}

scrim_warnings log_warnings(warning_log *log) {
    *log = (warning_log){0};
    return (scrim_warnings){note_warning, log};
}

scrim_model *load_model(const char *path, warning_log *log) {
    warning_log unexpected = {0};
    scrim_error error = {0};
    scrim_model *model =
        scrim_model_load(path, &(scrim_model_options){.warnings = log_warnings(log ? log : &unexpected)}, &error);
    assert_string_equal(error.message, "");
    assert_non_null(model);
    assert_string_equal(unexpected.text, "");
    return model;
}

static const char *put_x(const char *body) {
    bytes text = {0};
    add_text(&text, X_HEADER "%s", body);
    put_file("model.x", text.data, text.size);
    free(text.data);
    return "model.x";
}

scrim_model *load_x(const char *body, warning_log *log) { return load_model(put_x(body), log); }

scrim_error refusal_of(const char *path) {
    scrim_error error = {0};
    assert_null(scrim_model_load(path, NULL, &error));
    assert_contains(error.message, path);
    assert_null(strchr(error.message, '\n'));
    return error;
}

scrim_error refusal_of_x(const char *body) { return refusal_of(put_x(body)); }

void check_damaged(const void *data, size_t size, const char *path) {
    scrim_error error = {0};
    scrim_model *model = scrim_model_decode(data, size, path, NULL, &error);
    assert_true(model || error.code == SCRIM_ERROR_BAD_FILE);
    for (size_t i = 0; model && i < model->geometry.index_count; i++)
        assert_true(model->geometry.indices[i] < model->geometry.vertex_count);
    scrim_model_destroy(model);
}

void check_floats(const void *actual, const float *expected, size_t count, const char *file, int line) {
    for (size_t i = 0; i < count; i++) {
        float value;
        memcpy(&value, (const char *)actual + i * sizeof value, sizeof value);
        if (!(fabsf(value - expected[i]) <= 1e-5f * MAX(1, fabsf(expected[i]))))
            fail_msg("%s:%d: component %zu is %g, not %g", file, line, i, value, expected[i]);
    }
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (!text || !strstr(text, part))
        fail_msg("%s:%d: \"%s\" lacks \"%s\"", file, line, text ? text : "(null)", part);
}

scrim_vec3 front_of(const scrim_model *model, uint32_t triangle) {
    const scrim_vec3 a = CORNER(model, positions, 3 * triangle);
    return scrim_vec3_normalize(scrim_vec3_cross(scrim_vec3_subtract(CORNER(model, positions, 3 * triangle + 1), a),
                                                 scrim_vec3_subtract(CORNER(model, positions, 3 * triangle + 2), a)));
}
