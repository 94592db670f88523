/* Particles that live on the device: each frame streams them from one buffer to the other, and DrawAuto counts them. */
#include "example.h"

enum { SIMULATE, DRAW, FRAMES = 118, STRIDE = 11 * sizeof(float), CAPACITY = 50000 };

static void run_pass(scrim_device *device, scrim_effect *effect, uint32_t pass, scrim_buffer *from, scrim_buffer *to,
                     bool first) {
    CHECK(scrim_set_stream_buffer(device, 0, to, 0, &error));
    CHECK(scrim_set_vertex_buffer(device, 0, &(scrim_vertex_binding){from, STRIDE}, &error));
    CHECK(scrim_effect_begin_pass(effect, pass, &error));
    CHECK(
        scrim_draw(device, &(scrim_draw_desc){SCRIM_TOPOLOGY_POINT_LIST, .count = first, .automatic = !first}, &error));
    CHECK(scrim_effect_end_pass(effect, &error));
}

int main(void) {
    scrim_device *device = example_begin(1, (scrim_color){0.005f, 0.005f, 0.03f}, (scrim_color){0.08f, 0.05f, 0.14f});
    static const scrim_vertex_element elements[] = {{"POSITION", SCRIM_FORMAT_RGB32_FLOAT, 0},
                                                    {"VELOCITY", SCRIM_FORMAT_RGB32_FLOAT, 12},
                                                    {"COLOR", SCRIM_FORMAT_RGB32_FLOAT, 24},
                                                    {"STATE", SCRIM_FORMAT_RG32_FLOAT, 36}};
    scrim_input_layout *layout = scrim_input_layout_create(device, elements, COUNT_OF(elements), &error);
    CHECK(layout && scrim_set_input_layout(device, layout, &error));
    scrim_buffer *buffers[2]; /* a particle of zeros is the launcher */
    for (int i = 0; i < 2; i++)
        CHECK(buffers[i] = scrim_buffer_create(device, &(scrim_buffer_desc){(size_t)CAPACITY * STRIDE}, &error));

    scrim_effect *effect = example_effect(device, "stream_output_fireworks.fx");
    const scrim_mat4 view = example_view((scrim_vec3){0, 8, -22}, (scrim_vec3){0, 11.2f, 0});
    CHECK(scrim_parameter_set_matrix(scrim_effect_parameter(effect, "ViewProjection"),
                                     scrim_mat4_multiply(view, example_projection()), &error));
    CHECK(scrim_parameter_set_float(scrim_effect_parameter(effect, "Step"), 1 / 30.0f, &error));

    CHECK(scrim_effect_begin(effect, 0, NULL, &error));
    for (int32_t frame = 0; frame < FRAMES; frame++) {
        CHECK(scrim_parameter_set_ints(scrim_effect_parameter(effect, "Frame"), &frame, 1, &error));
        run_pass(device, effect, SIMULATE, buffers[frame % 2], buffers[(frame + 1) % 2], frame == 0);
    }
    run_pass(device, effect, DRAW, buffers[FRAMES % 2], NULL, false);
    CHECK(scrim_effect_end(effect, &error));

    scrim_effect_destroy(effect);
    example_end(device, "stream_output_fireworks.png");
}
