/* The same three discs under four blend presets, through the pipeline alone. */
#include "example.h"

int main(void) {
    static const struct {
        scrim_blend_preset preset;
        const char *entry;
    } panels[] = {{SCRIM_PRESET_ADDITIVE, "straight"},
                  {SCRIM_PRESET_PREMULTIPLIED, "glowing"},
                  {SCRIM_PRESET_ALPHA, "straight"},
                  {SCRIM_PRESET_MULTIPLY, "tinting"}};
    scrim_device *device = example_begin(1, (scrim_color){0.03f, 0.035f, 0.07f}, (scrim_color){1.5f, 1.45f, 1.35f});
    scrim_shader *place = example_shader("standard_blend.hlsl", "place", "vs_4_0");
    CHECK(scrim_set_shader(device, SCRIM_STAGE_VERTEX, place, &error));
    CHECK(scrim_set_depth_stencil(device, &(scrim_depth_stencil_state){.depth_disable = true}, &error));

    for (size_t i = 0; i < COUNT_OF(panels); i++) {
        const float side = WIDTH / 4.0f;
        const scrim_viewport viewport = {side * (float)i, (HEIGHT - side) * (float)i / 3, side, side, 0, 1};
        const scrim_blend_state blend = scrim_blend_from_preset(panels[i].preset);
        scrim_shader *shade = example_shader("standard_blend.hlsl", panels[i].entry, "ps_4_0");
        CHECK(scrim_set_viewports(device, &viewport, 1, &error));
        CHECK(scrim_set_blend(device, &blend, &error));
        CHECK(scrim_set_shader(device, SCRIM_STAGE_PIXEL, shade, &error));
        CHECK(scrim_draw(device, &(scrim_draw_desc){SCRIM_TOPOLOGY_TRIANGLE_STRIP, 4, .instance_count = 3}, &error));
        scrim_shader_release(shade);
    }

    scrim_shader_release(place);
    example_end(device, "standard_blend.png");
}
