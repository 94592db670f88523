/* The harness's main(), and what happens before and after each test. */
#include <stdio.h>

#include "harness.h"
#include "objects.h"

enum { MAX_TESTS = 512, EXIT_SKIPPED = 77 };

typedef struct registered_test {
    void (*run)(uint32_t parameter);
    uint32_t parameter;
} registered_test;

harness rig;
static registered_test registered[MAX_TESTS];
static struct CMUnitTest tests[MAX_TESTS];
static size_t test_count;
static scrim_shader *vertex_shader, *pixel_shader;
static scrim_state_block *initial_state;

static int set_up(void **state) {
    (void)state;
    static const scrim_vertex_element LAYOUT[] = {{"POSITION", SCRIM_FORMAT_RGBA32_FLOAT},
                                                  {"COLOR", SCRIM_FORMAT_RGBA32_FLOAT, offsetof(test_vertex, color)}};
    if (!vertex_shader) {
        vertex_shader =
            compile_shader("vs_4_0", "V main(float4 p : POSITION, float4 c : COLOR) { V v = {p, c}; return v; }");
        pixel_shader = compile_shader("ps_4_0", "float4 main(V v) : SV_Target { return v.color; }");
    }
    initial_state = scrim_state_save(rig.device, SCRIM_STATE_ALL, &rig.error);
    assert_non_null(initial_state);
    SET(shader, SCRIM_STAGE_VERTEX, vertex_shader);
    SET(shader, SCRIM_STAGE_PIXEL, pixel_shader);
    use_layout(LAYOUT, COUNT_OF(LAYOUT));
    rig.random = (test_random){1};
    return 0;
}

/* A test that failed may have stopped anywhere. */
static int tear_down(void **state) {
    (void)state;
    const scrim_trace_event *events;
    size_t count;
    scrim_sorted_end(rig.device, NULL);
    scrim_trace_end(rig.device, &events, &count, NULL);
    for (uint32_t slot = 0; slot < SCRIM_MAX_STREAM_BUFFERS; slot++)
        SET(stream_buffer, slot, NULL, 0);
    scrim_state_restore(initial_state);
    harness_release_objects();
    arena_free(&rig.memory);
    OK(scrim_finish, rig.device);
    return 0;
}

static void run(void **state) {
    const registered_test *test = *state;
    test->run(test->parameter);
}

void harness_register(const char *name, void (*test)(uint32_t parameter), uint32_t parameter) {
    if (test_count == MAX_TESTS)
        abort();
    registered[test_count] = (registered_test){test, parameter};
    tests[test_count] = (struct CMUnitTest){name, run, set_up, tear_down, &registered[test_count]};
    test_count++;
}

_Noreturn void harness_give_up(const char *call, const char *file, int line) {
    print_error("%s: %s\n", call, rig.error.message);
    if (!rig.on_cpu && rig.error.code == SCRIM_ERROR_UNSUPPORTED)
        _skip(file, line);
    else
        _fail(file, line);
    abort();
}

void harness_check_refusal(bool succeeded, scrim_error_code code, const char *text, const char *file, int line) {
    if (succeeded || rig.error.code != code || !strstr(rig.error.message, text)) {
        print_error("expected error %d with '%s'\n", code, text);
        if (succeeded)
            rig.error = (scrim_error){.message = "it succeeded"};
        harness_give_up("instead", file, line);
    }
    rig.error = (scrim_error){0};
}

int main(int argc, char **argv) {
    rig.device = scrim_device_create(NULL, &rig.error);
    if (!rig.device) {
        fprintf(stderr, "%s\n", rig.error.message);
        return rig.error.code == SCRIM_ERROR_UNSUPPORTED ? EXIT_SKIPPED : EXIT_FAILURE;
    }
    rig.on_cpu = scrim_device_adapter(rig.device)->backend == SCRIM_BACKEND_CPU;
    rig.on_lavapipe = strstr(scrim_device_adapter(rig.device)->name, "llvmpipe");
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const int failures = _cmocka_run_group_tests(scrim_device_adapter(rig.device)->name, tests, test_count, NULL, NULL);
    harness_release_reader();
    scrim_device_destroy(rig.device);
    scrim_shader_release(vertex_shader);
    scrim_shader_release(pixel_shader);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
