/* Cut-outs with no sorting: an alpha test on the left, and alpha-to-coverage on the right. */
#include "example.h"

int main(void) {
    scrim_device *device = example_begin(4, (scrim_color){0.86f, 0.93f, 0.82f}, (scrim_color){-0.9f, -0.45f, -0.7f});
    scrim_effect *effect = example_effect(device, "coverage_foliage.fx");
    const scrim_mat4 view = example_view((scrim_vec3){0, 2.1f, -1.3f}, (scrim_vec3){0, 1.25f, 2.5f});
    CHECK(scrim_parameter_set_matrix(scrim_effect_parameter(effect, "ViewProjection"),
                                     scrim_mat4_multiply(view, example_projection()), &error));

    uint32_t passes;
    CHECK(scrim_effect_begin(effect, 0, &passes, &error));
    for (uint32_t pass = 0; pass < passes; pass++) {
        const scrim_rect half = {pass ? WIDTH / 2 + 1 : 0, 0, pass ? WIDTH : WIDTH / 2 - 1, HEIGHT};
        CHECK(scrim_set_scissors(device, &half, 1, &error));
        CHECK(scrim_effect_begin_pass(effect, pass, &error));
        CHECK(
            scrim_draw(device, &(scrim_draw_desc){SCRIM_TOPOLOGY_TRIANGLE_STRIP, 26, .instance_count = 1089}, &error));
        CHECK(scrim_effect_end_pass(effect, &error));
    }
    CHECK(scrim_effect_end(effect, &error));

    scrim_effect_destroy(effect);
    example_end(device, "coverage_foliage.png");
}
