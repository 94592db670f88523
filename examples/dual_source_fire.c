/* Flames that turn to smoke, in one draw: an emitter whose quads are shaded by an effect with two outputs. */
#include "example.h"

int main(void) {
    scrim_device *device = example_begin(1, (scrim_color){0.3f, 0.42f, 0.62f}, (scrim_color){0.05f, 0.04f, 0.08f});
    scrim_effect *effect = example_effect(device, "dual_source_fire.fx");
    const scrim_particle_key life[] = {{0, {0, 0, 0, 0}, 0.6f},
                                       {0.04f, {0.36f, 0.22f, 0.08f, 0.05f}, 1},
                                       {0.2f, {0.45f, 0.16f, 0.02f, 0.3f}, 0.95f},
                                       {0.36f, {0.2f, 0.035f, 0.005f, 0.4f}, 1},
                                       {0.5f, {0.012f, 0.008f, 0.008f, 0.35f}, 1.4f},
                                       {1, {0, 0, 0, 0}, 2.8f}};
    const scrim_emitter_desc descs[] = {{.rate = 130,
                                         .lifetime = {1.8f, 3.4f},
                                         .shape = SCRIM_SHAPE_DISC,
                                         .extent = {0.9f, 0, 0.5f},
                                         .speed = {0.7f, 1.5f},
                                         .spread = 0.2f,
                                         .radial_speed = {-0.5f, -0.2f},
                                         .gravity = {0.3f, 0.9f, 0},
                                         .drag = 0.6f,
                                         .size = {0.6f, 1.1f},
                                         .angle = {0, 2 * SCRIM_PI},
                                         .spin = {-1, 1},
                                         .keys = life,
                                         .key_count = COUNT_OF(life),
                                         .effect = effect},
                                        {.rate = 60,
                                         .lifetime = {1, 2.5f},
                                         .shape = SCRIM_SHAPE_DISC,
                                         .extent = {0.7f, 0, 0.4f},
                                         .speed = {1.5f, 3.5f},
                                         .spread = 0.55f,
                                         .gravity = {0.7f, 0.2f, 0},
                                         .drag = 0.7f,
                                         .size = {0.02f, 0.04f},
                                         .facing = SCRIM_FACING_VELOCITY,
                                         .stretch = 0.06f,
                                         .keys = (scrim_particle_key[]){{0, {3, 2, 0.6f, 1}}, {1, {2, 0.5f, 0.1f, 0}}},
                                         .key_count = 2,
                                         .blend = SCRIM_PRESET_ADDITIVE}};
    const scrim_emitter_draw_desc camera = {.view =
                                                example_view((scrim_vec3){0.3f, 2, -8}, (scrim_vec3){0.3f, 1.9f, 0}),
                                            .projection = example_projection()};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        scrim_emitter *emitter = scrim_emitter_create(device, &descs[i], &error);
        CHECK(emitter && scrim_emitter_set_time(emitter, 10, &error) && scrim_emitter_draw(emitter, &camera, &error));
        scrim_emitter_destroy(emitter);
    }
    scrim_effect_destroy(effect);
    example_end(device, "dual_source_fire.png");
}
