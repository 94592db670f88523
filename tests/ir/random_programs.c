/* Random HLSL gives the same results with and without the passes, in the interpreter and on the device. */
#include <scrim/pipeline.h>
#include <stdio.h>

#include "hlsl/shader.h"
#include "ir/interpret.h"
#include "ir/random_hlsl.h"
#include "test.h"

enum { PROGRAMS = 200, WIDTH = 12, HEIGHT = 3 };

typedef struct image {
    uint32_t pixels[HEIGHT][WIDTH][4]; /* zero where discarded */
} image;

static scrim_shader *compile(const char *text, const char *profile, bool optimize) {
    scrim_error error;
    scrim_shader *shader =
        scrim_shader_compile(&(scrim_source){.text = text, .skip_optimization = !optimize}, "main", profile, &error);
    assert_succeeds(shader, error);
    assert_non_null(shader);
    return shader;
}

static image interpret(const scrim_shader *shader, const uint32_t uniforms[4]) {
    image result = {0};
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            ir_invocation run = {.inputs[0] = {float_bits((float)x + 0.5f), float_bits((float)y + 0.5f)},
                                 .buffers[0] = {uniforms, 4}};
            assert_true(ir_interpret(&shader->code, &run));
            if (!run.discarded)
                memcpy(result.pixels[y][x], run.outputs, sizeof result.pixels[y][x]);
        }
    }
    return result;
}

static image draw(scrim_device *device, scrim_shader *shader, const uint32_t uniforms[4]) {
    scrim_error error;
    image result = {0};
    const scrim_texture_desc desc = {
        .format = SCRIM_FORMAT_RGBA32_UINT, .width = WIDTH, .height = HEIGHT, .target = true};
    scrim_texture *target = scrim_texture_create(device, &desc, &error);
    scrim_buffer *buffer = scrim_buffer_create(device, &(scrim_buffer_desc){16, uniforms, .constant = true}, &error);
    assert_succeeds(target && buffer &&
                        scrim_set_targets(device, &(scrim_targets){.color[0].texture = target}, &error) &&
                        scrim_set_constant_buffer(device, SCRIM_STAGE_PIXEL, 0, buffer, &error) &&
                        scrim_set_shader(device, SCRIM_STAGE_PIXEL, shader, &error) &&
                        scrim_draw(device, &(scrim_draw_desc){.count = 3}, &error) &&
                        scrim_texture_read((scrim_subresource){target}, &result, sizeof result, &error),
                    error);
    scrim_buffer_release(buffer);
    scrim_texture_release(target);
    return result;
}

static void assert_same(const image *expected, image actual, const char *what, uint64_t seed, const char *text) {
    if (memcmp(expected, &actual, sizeof actual) != 0) {
        fputs(text, stderr);
        fail_msg("program %u differs %s", (unsigned)seed, what);
    }
}

TEST(programs_agree_however_they_are_compiled_and_run) {
    scrim_error error;
    scrim_device *device = scrim_device_create(NULL, &error);
    scrim_shader *cover = compile("float4 main(uint i : SV_VertexID) : SV_Position {"
                                  "    return float4(i == 2 ? 3 : -1, i == 1 ? 3 : -1, 0, 1); }",
                                  "vs_5_0", true);
    assert_succeeds(device && scrim_set_shader(device, SCRIM_STAGE_VERTEX, cover, &error), error);
    for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
        arena memory = {0};
        const char *text = random_hlsl(seed, &memory);
        const uint32_t uniforms[4] = {(uint32_t)seed % 5, (uint32_t)-2, 1, (uint32_t)seed % 3 - 1};
        scrim_shader *plain = compile(text, "ps_5_0", false), *optimized = compile(text, "ps_5_0", true);
        assert_null(ir_validate(&plain->code, &memory));
        assert_null(ir_validate(&optimized->code, &memory));
        const image expected = interpret(plain, uniforms);
        assert_same(&expected, interpret(optimized, uniforms), "after the passes", seed, text);
        assert_same(&expected, draw(device, plain, uniforms), "on the device", seed, text);
        assert_same(&expected, draw(device, optimized, uniforms), "on the device after the passes", seed, text);
        scrim_shader_release(plain);
        scrim_shader_release(optimized);
        arena_free(&memory);
    }
    scrim_shader_release(cover);
    scrim_device_destroy(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_agree_however_they_are_compiled_and_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
