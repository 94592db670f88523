/* A small floating-point target on the back end that SCRIM_BACKEND names, for the layers above the pipeline. */
#ifndef SCRIM_TESTS_CANVAS_H
#define SCRIM_TESTS_CANVAS_H

#include <math.h>
#include <scrim/scrim.h>

#include "base/util.h"
#include "test.h"

enum { CANVAS_SIZE = 8 };

/* One canvas serves a whole test program, since opening a GPU is slow. */
static scrim_device *device;
static scrim_fixed *fixed;
static scrim_error error;
static scrim_targets canvas;
static scrim_state_block *untouched;

#define OK(call) assert_succeeds(call, error)

#define assert_fails(call, expected_code, words)                            \
    do {                                                                    \
        error = (scrim_error){0};                                           \
        assert_false(call);                                                 \
        if (error.code != (expected_code) || !strstr(error.message, words)) \
            fail_msg("error %d: %s", error.code, error.message);            \
    } while (0)

static inline void canvas_clear(scrim_color color) {
    OK(scrim_clear_color(device, &canvas.color[0], (float[]){color.r, color.g, color.b, color.a}, &error));
    OK(scrim_clear_depth_stencil(device, &canvas.depth, SCRIM_CLEAR_DEPTH | SCRIM_CLEAR_STENCIL, 1, 0, &error));
}

static inline scrim_texture *canvas_target(scrim_format format, uint32_t samples) {
    const scrim_texture_desc desc = {
        .format = format, .width = CANVAS_SIZE, .height = CANVAS_SIZE, .samples = samples, .target = true};
    scrim_texture *texture = scrim_texture_create(device, &desc, &error);
    OK(texture);
    return texture;
}

static inline int canvas_open(void **state __attribute__((unused))) {
    OK(device = scrim_device_create(NULL, &error));
    canvas = (scrim_targets){.color[0].texture = canvas_target(SCRIM_FORMAT_RGBA32_FLOAT, 1),
                             .depth.texture = canvas_target(SCRIM_FORMAT_D24_UNORM_S8_UINT, 1)};
    OK(scrim_set_targets(device, &canvas, &error));
    OK(scrim_set_depth_stencil(device, &(scrim_depth_stencil_state){.depth_func = SCRIM_COMPARISON_LESS_EQUAL},
                               &error));
    return 0;
}

static inline int canvas_close(void **state __attribute__((unused))) {
    scrim_device_destroy(device);
    return 0;
}

static inline int canvas_begin_test(void **state __attribute__((unused))) {
    OK(untouched = scrim_state_save(device, SCRIM_STATE_ALL, &error));
    OK(fixed = scrim_fixed_create(device, &error));
    canvas_clear((scrim_color){0});
    return 0;
}

static inline int canvas_end_test(void **state __attribute__((unused))) {
    scrim_fixed_destroy(fixed);
    scrim_state_restore(untouched);
    return 0;
}

#define CANVAS_TEST(name) cmocka_unit_test_setup_teardown(name, canvas_begin_test, canvas_end_test)

typedef struct canvas_pixels {
    scrim_color at[CANVAS_SIZE][CANVAS_SIZE];
} canvas_pixels;

static inline canvas_pixels canvas_read(void) {
    canvas_pixels pixels;
    OK(scrim_texture_read((scrim_subresource){canvas.color[0].texture}, &pixels, sizeof pixels, &error));
    return pixels;
}

static inline void check_color(scrim_color got, scrim_color wanted, float tolerance, int line) {
    if (!(fabsf(got.r - wanted.r) <= tolerance && fabsf(got.g - wanted.g) <= tolerance &&
          fabsf(got.b - wanted.b) <= tolerance && fabsf(got.a - wanted.a) <= tolerance))
        fail_msg("line %d: got (%g, %g, %g, %g), wanted (%g, %g, %g, %g)", line, got.r, got.g, got.b, got.a, wanted.r,
                 wanted.g, wanted.b, wanted.a);
}

#define assert_color(got, ...) check_color(got, (scrim_color){__VA_ARGS__}, 2e-4f, __LINE__)
#define assert_pixel(x, y, ...) assert_color(canvas_read().at[y][x], __VA_ARGS__)

/* It lives as long as the device. */
static inline scrim_texture *canvas_texture(uint32_t width, uint32_t height, const scrim_color *texels) {
    const scrim_texture_desc desc = {
        .format = SCRIM_FORMAT_RGBA32_FLOAT, .width = width, .height = height, .data = texels};
    scrim_texture *texture = scrim_texture_create(device, &desc, &error);
    OK(texture);
    return texture;
}

#define SOLID(...) canvas_texture(1, 1, &(scrim_color){__VA_ARGS__})

static inline void canvas_blend(scrim_blend_preset preset) {
    const scrim_blend_state blend = scrim_blend_from_preset(preset);
    OK(scrim_set_blend(device, &blend, &error));
}

static inline scrim_effect *canvas_effect(const char *text) {
    scrim_effect *effect = scrim_effect_create(device, &(scrim_effect_desc){{text, .path = "test.fx"}, fixed}, &error);
    OK(effect);
    return effect;
}

typedef struct canvas_vertex {
    scrim_vec3 position, normal;
    scrim_color color0, color1;
    scrim_vec2 texcoords[2];
} canvas_vertex;

enum { WITH_NORMAL = 1, WITH_COLOR0 = 2, WITH_COLOR1 = 4, WITH_TEXCOORD0 = 8, WITH_TEXCOORD1 = 16 };

static inline void canvas_bind(const canvas_vertex *vertices, size_t count, unsigned attributes) {
    static const scrim_vertex_element optional[] = {
        {"NORMAL", SCRIM_FORMAT_RGB32_FLOAT, offsetof(canvas_vertex, normal)},
        {"COLOR0", SCRIM_FORMAT_RGBA32_FLOAT, offsetof(canvas_vertex, color0)},
        {"COLOR1", SCRIM_FORMAT_RGBA32_FLOAT, offsetof(canvas_vertex, color1)},
        {"TEXCOORD0", SCRIM_FORMAT_RG32_FLOAT, offsetof(canvas_vertex, texcoords[0])},
        {"TEXCOORD1", SCRIM_FORMAT_RG32_FLOAT, offsetof(canvas_vertex, texcoords[1])}};
    scrim_vertex_element elements[1 + COUNT_OF(optional)] = {{"POSITION", SCRIM_FORMAT_RGB32_FLOAT}};
    uint32_t element_count = 1;
    for (size_t i = 0; i < COUNT_OF(optional); i++)
        if (attributes >> i & 1)
            elements[element_count++] = optional[i];
    scrim_input_layout *layout = scrim_input_layout_create(device, elements, element_count, &error);
    scrim_buffer *buffer =
        scrim_buffer_create(device, &(scrim_buffer_desc){count * sizeof *vertices, vertices}, &error);
    OK(layout && buffer && scrim_set_input_layout(device, layout, &error) &&
       scrim_set_vertex_buffer(device, 0, &(scrim_vertex_binding){buffer, sizeof *vertices}, &error));
    scrim_input_layout_release(layout);
    scrim_buffer_release(buffer);
}

/* A clockwise triangle over the whole canvas at a depth of one half, with the same attributes at each corner. */
static inline void canvas_bind_cover(canvas_vertex vertex, unsigned attributes) {
    canvas_vertex corners[] = {vertex, vertex, vertex};
    corners[0].position = (scrim_vec3){-2, -2, 0.5f};
    corners[1].position = (scrim_vec3){-2, 6, 0.5f};
    corners[2].position = (scrim_vec3){6, -2, 0.5f};
    canvas_bind(corners, 3, attributes);
}

static inline void canvas_draw_cover(void) { OK(scrim_draw(device, &(scrim_draw_desc){.count = 3}, &error)); }

#endif
