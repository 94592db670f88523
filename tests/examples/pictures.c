/* The pictures that the examples have just written, against what follows from their sources and against the manual. */
#include <math.h>
#include <scrim/image.h>
#include <stdio.h>

#include "base/util.h"
#include "test.h"

enum { WIDTH = 960, HEIGHT = 540 };

typedef struct rgb {
    double at[3];
} rgb;

static scrim_image *load(const char *path) {
    scrim_error error;
    scrim_image *image = scrim_image_load(NULL, path, &error);
    assert_succeeds(image, error);
    return image;
}

static rgb pixel(const scrim_image *image, uint32_t x, uint32_t y) {
    const uint8_t *texel = (const uint8_t *)image->data + 4 * ((size_t)y * image->width + x);
    return (rgb){{texel[0] / 255.0, texel[1] / 255.0, texel[2] / 255.0}};
}

static double steps_between(rgb a, rgb b) {
    return 255 * fmax(fabs(a.at[0] - b.at[0]), fmax(fabs(a.at[1] - b.at[1]), fabs(a.at[2] - b.at[2])));
}

static void assert_pixel(const scrim_image *image, uint32_t x, uint32_t y, rgb expected, double steps) {
    if (steps_between(pixel(image, x, y), expected) > steps)
        fail_msg("pixel %u,%u is %.1f steps off", x, y, steps_between(pixel(image, x, y), expected));
}

static rgb backdrop(rgb top, rgb bottom, uint32_t y) {
    const double down = (y + 0.5) / HEIGHT;
    for (int c = 0; c < 3; c++)
        top.at[c] = CLAMP(top.at[c] + (bottom.at[c] - top.at[c]) * down * down, 0, 1);
    return top;
}

static size_t count_pixels_of(const scrim_image *image, rgb color) {
    size_t count = 0;
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++)
        count += steps_between(pixel(image, i % WIDTH, i / WIDTH), color) <= 1;
    return count;
}

TEST(the_triangle_shows_its_barycentric_coordinates) {
    scrim_image *image = load("triangle.png");
    for (uint32_t i = 0; i < 512 * 512; i += 7) {
        const uint32_t column = i % 512, row = i / 512;
        const double x = (column + 0.5) / 256 - 1, y = 1 - (row + 0.5) / 256 + 0.2;
        rgb weights;
        for (int c = 0; c < 3; c++)
            weights.at[c] = (1 + 2 * (x * sin(c * 2.0944) + y * cos(c * 2.0944)) / 0.9) / 3;
        const double least = fmin(weights.at[0], fmin(weights.at[1], weights.at[2]));
        if (fabs(least) > 0.001)
            assert_pixel(image, column, row, least > 0 ? weights : (rgb){0}, 1);
    }
    scrim_image_destroy(image);
}

static double blend_disc(int panel, double source, double destination) {
    const double results[] = {0.7 * source + destination, 0.7 * source + 0.65 * destination,
                              0.7 * source + 0.3 * destination, (0.2 + 0.8 * source) * destination};
    return fmin(results[panel], 1);
}

TEST(each_preset_follows_its_equation) {
    static const rgb colors[] = {{{1, 0.2, 0.25}}, {{0.15, 0.85, 0.35}}, {{0.2, 0.4, 1}}};
    scrim_image *image = load("standard_blend.png");
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i += 7) {
        const uint32_t column = i % WIDTH, row = i / WIDTH;
        const int panel = (int)column / 240;
        const double x = (column % 240 + 0.5) / 120 - 1, y = 1 - (row - 100.0 * panel + 0.5) / 120;
        rgb expected = backdrop((rgb){{0.03, 0.035, 0.07}}, (rgb){{1.5, 1.45, 1.35}}, row);
        bool on_an_edge = false;
        for (int disc = 0; disc < 3; disc++) {
            const double radius = hypot(x - 0.33 * sin(disc * 2.094), y - 0.33 * cos(disc * 2.094)) / 0.56;
            on_an_edge |= fabs(radius - 1) < 0.03;
            for (int c = 0; c < 3 && radius < 1; c++)
                expected.at[c] = blend_disc(panel, colors[disc].at[c], expected.at[c]);
        }
        if (!on_an_edge)
            assert_pixel(image, column, row, expected, 2);
    }
    scrim_image_destroy(image);
}

TEST(the_outline_is_ink_and_each_subset_has_its_paint) {
    static const rgb colors[] = {{{0.13, 0.08, 0.16}}, {{1, 0.38, 0.3}}, {{0.2, 0.75, 0.72}}, {{1, 0.8, 0.25}}};
    scrim_image *image = load("multipass_effect.png");
    for (size_t i = 0; i < COUNT_OF(colors); i++)
        assert_true(count_pixels_of(image, colors[i]) > 2000);
    scrim_image_destroy(image);
}

TEST(ferns_fill_both_halves_but_not_the_gap) {
    scrim_image *image = load("coverage_foliage.png");
    size_t covered[2] = {0};
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
        const uint32_t x = i % WIDTH, y = i / WIDTH;
        const rgb behind = backdrop((rgb){{0.86, 0.93, 0.82}}, (rgb){{-0.9, -0.45, -0.7}}, y);
        if (x == WIDTH / 2 - 1 || x == WIDTH / 2)
            assert_pixel(image, x, y, behind, 1);
        covered[x >= WIDTH / 2] += steps_between(pixel(image, x, y), behind) > 8;
    }
    assert_true(MIN(covered[0], covered[1]) > WIDTH * HEIGHT / 4);
    scrim_image_destroy(image);
}

/* One alpha for all channels would leave the same share of each. */
TEST(smoke_takes_more_blue_than_red) {
    scrim_image *image = load("dual_source_fire.png");
    size_t smoky = 0;
    for (uint32_t i = 0; i < WIDTH * HEIGHT / 8; i++) {
        const rgb sky = backdrop((rgb){{0.3, 0.42, 0.62}}, (rgb){{0.05, 0.04, 0.08}}, i / WIDTH);
        const rgb seen = pixel(image, i % WIDTH, i / WIDTH);
        const double red = seen.at[0] / sky.at[0], blue = seen.at[2] / sky.at[2];
        smoky += red < 0.8 && blue < red - 0.05;
    }
    assert_true(smoky > 2000);
    scrim_image_destroy(image);
}

static void assert_only_adds_light(const char *path, rgb top, rgb bottom) {
    scrim_image *image = load(path);
    size_t lit = 0;
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
        const rgb behind = backdrop(top, bottom, i / WIDTH), seen = pixel(image, i % WIDTH, i / WIDTH);
        for (int c = 0; c < 3; c++)
            assert_true(seen.at[c] >= behind.at[c] - 1 / 255.0);
        lit += steps_between(seen, behind) > 32;
    }
    assert_true(lit > 10000);
    scrim_image_destroy(image);
}

TEST(sparks_only_add_light) {
    assert_only_adds_light("point_particles.png", (rgb){{0.01, 0.012, 0.04}}, (rgb){{0.03, 0.04, 0.1}});
    assert_only_adds_light("stream_output_fireworks.png", (rgb){{0.005, 0.005, 0.03}}, (rgb){{0.08, 0.05, 0.14}});
}

/* Of one cell in a grid of 16 by 9, which neither scaling nor JPEG changes much. */
static rgb mean_of_cell(const scrim_image *image, uint32_t cell) {
    const uint32_t side = image->width / 16;
    rgb mean = {0};
    for (uint32_t i = 0; i < side * side; i++) {
        const rgb one = pixel(image, cell % 16 * side + i % side, cell / 16 * side + i / side);
        for (int c = 0; c < 3; c++)
            mean.at[c] += one.at[c] / (side * side);
    }
    return mean;
}

/* The manual's ferns are a crop, to keep their edges visible. */
TEST(the_manual_shows_what_the_examples_draw) {
    static const char *const names[] = {"dual_source_fire", "multipass_effect",        "point_particles",
                                        "standard_blend",   "stream_output_fireworks", "two_phase_mesh"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char path[4096];
        snprintf(path, sizeof path, "%s.png", names[i]);
        scrim_image *drawn = load(path);
        snprintf(path, sizeof path, "%s/docs/images/%s.jpg", SCRIM_SOURCE_DIR, names[i]);
        scrim_image *shown = load(path);
        for (uint32_t cell = 0; cell < 16 * 9; cell++) {
            const double steps = steps_between(mean_of_cell(drawn, cell), mean_of_cell(shown, cell));
            if (steps > 4)
                fail_msg("%s: cell %u is %.1f steps off", names[i], cell, steps);
        }
        scrim_image_destroy(drawn);
        scrim_image_destroy(shown);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_triangle_shows_its_barycentric_coordinates),
        cmocka_unit_test(each_preset_follows_its_equation),
        cmocka_unit_test(the_outline_is_ink_and_each_subset_has_its_paint),
        cmocka_unit_test(ferns_fill_both_halves_but_not_the_gap),
        cmocka_unit_test(smoke_takes_more_blue_than_red),
        cmocka_unit_test(sparks_only_add_light),
        cmocka_unit_test(the_manual_shows_what_the_examples_draw),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
