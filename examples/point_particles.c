/* A fountain of some 200,000 points, which the built-in geometry shader turns into streaks, mist and ripples. */
#include "example.h"

int main(void) {
    scrim_device *device = example_begin(1, (scrim_color){0.01f, 0.012f, 0.04f}, (scrim_color){0.03f, 0.04f, 0.1f});
    const scrim_particle_key gold[] = {
        {0, {1, 0.8f, 0.5f, 0.05f}}, {0.55f, {1, 0.55f, 0.15f, 0.8f}}, {1, {0.9f, 0.15f, 0.3f, 0}}};
    const scrim_particle_key blue[] = {
        {0, {0.5f, 0.9f, 1, 0.25f}}, {0.7f, {0.15f, 0.5f, 1, 0.6f}}, {1, {0.4f, 0.2f, 1, 0.1f}}};
    const scrim_particle_key mist[] = {{0, {0.1f, 0.4f, 1, 0}}, {0.2f, {0.1f, 0.4f, 1, 0.5f}}, {1, {0.6f, 0.1f, 1, 0}}};
    const scrim_vec3 gravity = {0, -9.8f, 0};
    const scrim_emitter_desc descs[] = {{.rate = 14000,
                                         .lifetime = {1.4f, 1.9f},
                                         .speed = {8.5f, 10.2f},
                                         .spread = 0.21f,
                                         .gravity = gravity,
                                         .drag = 0.2f,
                                         .size = {0.015f, 0.03f},
                                         .facing = SCRIM_FACING_VELOCITY,
                                         .stretch = 0.035f,
                                         .keys = gold,
                                         .key_count = 3},
                                        {.rate = 50000,
                                         .lifetime = {1, 1.1f},
                                         .shape = SCRIM_SHAPE_RING,
                                         .extent = {1, 0, 1},
                                         .speed = {5, 5.4f},
                                         .spread = 0.04f,
                                         .radial_speed = {2.3f, 2.5f},
                                         .gravity = gravity,
                                         .size = {0.012f, 0.025f},
                                         .facing = SCRIM_FACING_VELOCITY,
                                         .stretch = 0.015f,
                                         .keys = blue,
                                         .key_count = 3},
                                        {.bursts = &(scrim_burst){.count = 25000, .period = 0.5f},
                                         .burst_count = 1,
                                         .lifetime = {2, 2.6f},
                                         .shape = SCRIM_SHAPE_RING,
                                         .extent = {3.4f, 0, 3.4f},
                                         .radial_speed = {1.1f, 1.3f},
                                         .size = {0.02f, 0.05f},
                                         .facing = SCRIM_FACING_OBJECT,
                                         .normal = {0, 1, 0},
                                         .keys = mist,
                                         .key_count = 3}};
    const scrim_emitter_draw_desc camera = {.view = example_view((scrim_vec3){0, 4.6f, -12}, (scrim_vec3){0, 1.5f, 0}),
                                            .projection = example_projection()};

    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        scrim_emitter_desc desc = descs[i];
        desc.blend = SCRIM_PRESET_ADDITIVE;
        scrim_emitter *emitter = scrim_emitter_create(device, &desc, &error);
        CHECK(emitter);
        CHECK(scrim_emitter_set_time(emitter, 3600.3, &error)); /* an hour in, with no frame before it */
        CHECK(scrim_emitter_draw(emitter, &camera, &error));
        scrim_emitter_destroy(emitter);
    }
    example_end(device, "point_particles.png");
}
