/* For tests that draw through the public API. Link `pipeline_harness`, which has main(), and declare tests:
 *
 *     DRAW_TEST(a_rectangle_covers_its_pixels) {
 *         use_targets((target_desc){4, 2});
 *         draw_rect(1, 0, 3, 1, 0, RED(7));
 *         assert_reds(read_color(0), ".77."
 *                                    "....");
 *     }
 *
 * The tests share one device, on the back end that SCRIM_BACKEND names. Each starts from Direct3D's default state, with
 * shaders that pass a test_vertex through, and what it makes here is freed after it. The program's argument, if any, is
 * a pattern such as 'stencil_*' that picks tests. */
#ifndef SCRIM_TESTS_PIPELINE_HARNESS_H
#define SCRIM_TESTS_PIPELINE_HARNESS_H

#include <math.h>
#include <scrim/pipeline.h>
#include <scrim/trace.h>

#include "base/arena.h"
#include "test.h"

typedef struct harness {
    scrim_device *device;
    scrim_error error;
    bool on_cpu;      /* Vulkan promises less precision than Direct3D in a few places */
    bool on_lavapipe; /* which has faults of its own that tests steer round */
    arena memory;     /* freed after each test */
    scrim_targets targets;
    uint32_t width, height, samples;
    test_random random; /* seeded alike for each test */
} harness;

extern harness rig;

/* ---- Declaring tests ---- */

void harness_register(const char *name, void (*test)(uint32_t parameter), uint32_t parameter);

#define DRAW_TEST(name)                                                                                  \
    static void name(uint32_t no_parameter);                                                             \
    __attribute__((constructor)) static void register_##name(void) { harness_register(#name, name, 0); } \
    static void name(uint32_t no_parameter __attribute__((unused)))

/* Four tests, in which `samples` is 1, 2, 4 and 8. */
#define SAMPLES_TEST(name)                                           \
    static void name(uint32_t samples);                              \
    __attribute__((constructor)) static void register_##name(void) { \
        harness_register(#name "_x1", name, 1);                      \
        harness_register(#name "_x2", name, 2);                      \
        harness_register(#name "_x4", name, 4);                      \
        harness_register(#name "_x8", name, 8);                      \
    }                                                                \
    static void name(uint32_t samples)

/* ---- Calls. Each macro adds the last argument, &rig.error. ---- */

/* Ends the test: as skipped if Vulkan lacks a feature, and otherwise as failed. */
_Noreturn void harness_give_up(const char *call, const char *file, int line);
void harness_check_refusal(bool succeeded, scrim_error_code code, const char *text, const char *file, int line);

#define OK(function, ...) (function(__VA_ARGS__, &rig.error) ? (void)0 : harness_give_up(#function, __FILE__, __LINE__))
#define SET(what, ...) OK(scrim_set_##what, rig.device, __VA_ARGS__)
#define DRAW(...) OK(scrim_draw, rig.device, &(scrim_draw_desc){__VA_ARGS__})

/* The call must fail with this code, and a message that holds this text. */
#define REFUSED(code, text, function, ...) \
    harness_check_refusal(function(__VA_ARGS__, &rig.error), SCRIM_ERROR_##code, text, __FILE__, __LINE__)
#define SET_REFUSED(text, what, ...) REFUSED(INVALID_ARGUMENT, text, scrim_set_##what, rig.device, __VA_ARGS__)
#define DRAW_REFUSED(text, ...) REFUSED(INVALID_CALL, text, scrim_draw, rig.device, &(scrim_draw_desc){__VA_ARGS__})

/* ---- Objects, which the harness releases ---- */

scrim_texture *make_texture(scrim_texture_desc desc);
scrim_buffer *make_buffer(const void *data, size_t size);
scrim_sampler *make_sampler(scrim_sampler_desc desc);
scrim_buffer *use_constants(scrim_stage stage, uint32_t slot, const void *data, size_t size);
void use_layout(const scrim_vertex_element *elements, uint32_t count);
void use_stream_layout(scrim_stream_layout_desc desc);

/* The entry point is main. The source may use
 * `struct V { float4 position : SV_Position; float4 color : COLOR; };`. The caller releases a compiled shader. */
scrim_shader *compile_shader(const char *profile, const char *source);
void use_shader(const char *profile, const char *source);

typedef struct target_desc {
    uint32_t width, height, samples;
    scrim_format color; /* 0: RGBA32_FLOAT */
    scrim_format depth; /* 0: none */
    uint32_t layers;
} target_desc;

/* Makes and binds targets, cleared to 0 and to a depth of 1. */
void use_targets(target_desc desc);
void clear_targets(void);

void cull_nothing(void);
void add_colors(void); /* blends by ONE, ONE */

/* ---- Drawing ---- */

typedef struct rgba {
    float r, g, b, a;
} rgba;

#define RED(value) ((rgba){value, 0, 0, 1})
#define CHANNELS(color) ((const float[]){(color).r, (color).g, (color).b, (color).a})

typedef struct test_vertex {
    float x, y, z, w; /* POSITION */
    rgba color;       /* COLOR */
} test_vertex;

/* At a place in the targets, in pixels. It is exact when their size is a power of two. */
test_vertex vertex_at(double x, double y, double z, rgba color);
/* The same place on the screen, at another w. */
test_vertex with_w(test_vertex vertex, float w);

void use_vertices(const test_vertex *vertices, size_t count);
void draw_vertices(scrim_topology topology, const test_vertex *vertices, size_t count);
#define DRAW_VERTICES(topology, ...)                                             \
    draw_vertices(SCRIM_TOPOLOGY_##topology, (const test_vertex[]){__VA_ARGS__}, \
                  sizeof((const test_vertex[]){__VA_ARGS__}) / sizeof(test_vertex))

/* Two clockwise triangles. */
void draw_rect(double left, double top, double right, double bottom, double z, rgba color);
/* One clockwise triangle that covers the targets. */
void fill(double z, rgba color);

/* ---- Results ---- */

/* Integers become the nearest floats. */
typedef struct picture {
    uint32_t width, height, samples;
    rgba *values;
} picture;

picture read_picture(scrim_subresource image);
picture read_color(uint32_t slot);
picture read_depth(void);
/* The bytes of a single-sampled image. */
const void *read_bytes(scrim_subresource image);

static inline rgba picture_at(picture p, uint32_t x, uint32_t y, uint32_t sample) {
    return p.values[((size_t)y * p.width + x) * p.samples + sample];
}

/* The standard position of a sample, from its pixel's top left corner. */
void sample_position(uint32_t samples, uint32_t sample, double *x, double *y);

void harness_check_sample(picture p, uint32_t x, uint32_t y, uint32_t sample, rgba expected, double tolerance,
                          const char *file, int line);
void harness_check_all(picture p, rgba expected, double tolerance, const char *file, int line);
void harness_check_reds(picture p, const char *expected, const char *file, int line);
void harness_check_near(double value, double expected, double tolerance, const char *file, int line);

#define assert_sample(p, x, y, sample, ...) harness_check_sample(p, x, y, sample, __VA_ARGS__, __FILE__, __LINE__)
#define assert_pixel(p, x, y, ...) assert_sample(p, x, y, 0, __VA_ARGS__)
#define assert_all(p, ...) harness_check_all(p, __VA_ARGS__, __FILE__, __LINE__)
#define assert_near(value, expected, tolerance) harness_check_near(value, expected, tolerance, __FILE__, __LINE__)

/* A character for each sample's red, in rows: '.' for 0, and otherwise a whole number in base 36. */
#define assert_reds(p, expected) harness_check_reds(p, expected, __FILE__, __LINE__)

static inline uint32_t random_below(uint32_t limit) { return test_random_below(&rig.random, limit); }
static inline float random_between(float low, float high) { return test_random_between(&rig.random, low, high); }

/* On the rasterizer's grid of 1/256 pixel. */
static inline double random_coordinate(double low, double high) {
    return low + random_below((uint32_t)((high - low) * 256) + 1) / 256.0;
}

static inline rgba random_color(float low, float high) {
    rgba color;
    color.r = random_between(low, high);
    color.g = random_between(low, high);
    color.b = random_between(low, high);
    color.a = random_between(low, high);
    return color;
}

#endif
