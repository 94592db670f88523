/* One mesh under fixed function, in two phases: its opaque subsets, then its glass, sorted at each sample. */
#include "example.h"

static scrim_subset glossy(scrim_color color, float power) {
    const scrim_color glow = {color.r * (1 - color.a) / 2, color.g * (1 - color.a) / 2, color.b * (1 - color.a) / 2};
    return (scrim_subset){.material = {color, color, {0.9f, 0.9f, 0.9f}, glow, power}, .two_sided = color.a < 1};
}

static scrim_mesh *make_mesh(scrim_device *device) {
    static uint32_t tiles[256][256];
    for (int i = 0; i < 256 * 256; i++)
        tiles[i / 256][i % 256] = (i / 256 / 8 + i / 8) % 2 ? 0xfff0f4f8 : 0xff988c88;
    const scrim_texture_desc desc = {
        .width = 256, .height = 256, .mips = SCRIM_ALL_MIPS, .data = tiles, .generate_mips = true};
    const scrim_subset floor = {.material = {{1, 1, 1, 1}, {0.2f, 0.2f, 0.2f}},
                                .texture = scrim_texture_create(device, &desc, &error)};
    CHECK(floor.texture);

    static example_shapes shapes; /* the glass comes first, and still draws last */
    example_add(&shapes, example_sphere, 0.95f, (scrim_vec3){-1.5f, 0.95f, -0.2f},
                glossy((scrim_color){0.1f, 0.7f, 1, 0.36f}, 90));
    example_add(&shapes, example_sphere, 0.75f, (scrim_vec3){1.2f, 0.75f, -0.8f},
                glossy((scrim_color){1, 0.15f, 0.4f, 0.4f}, 90));
    example_add(&shapes, example_sphere, 0.5f, (scrim_vec3){2.05f, 0.5f, -1},
                glossy((scrim_color){0.4f, 1, 0.3f, 0.36f}, 90));
    example_add(&shapes, example_knot, 1.5f, (scrim_vec3){0, 1.25f, 0.4f},
                glossy((scrim_color){1, 0.68f, 0.2f, 1}, 30));
    example_add(&shapes, example_floor, 9, (scrim_vec3){0}, floor);
    scrim_mesh *mesh = scrim_mesh_create(device, &shapes.desc, &error);
    CHECK(mesh);
    return mesh;
}

int main(void) {
    const scrim_color night = {0.04f, 0.045f, 0.07f};
    scrim_device *device = example_begin(4, night, night);
    scrim_mesh *mesh = make_mesh(device);
    scrim_fixed *fixed = scrim_fixed_create(device, &error);
    CHECK(fixed);

    scrim_fixed_state *state = scrim_fixed_edit(fixed);
    state->view = example_view((scrim_vec3){0, 2.6f, -6.4f}, (scrim_vec3){0, 1.1f, 0});
    state->projection = example_projection();
    state->specular_enable = true;
    state->ambient = (scrim_color){0.25f, 0.25f, 0.32f};
    state->lights[0] = (scrim_light){SCRIM_LIGHT_SPOT,           {1, 0.95f, 0.85f}, {1, 1, 1}, .position = {-3, 7, -5},
                                     .direction = {3, -6.5f, 5}, .theta = 0.35f,    .phi = 1};
    state->lights[1] = (scrim_light){SCRIM_LIGHT_POINT,
                                     {0.3f, 0.4f, 0.7f},
                                     {0.3f, 0.4f, 0.7f},
                                     .position = {4, 2, -2},
                                     .attenuation = {1, 0, 0.05f}};
    const scrim_legacy_state fog = {.fog_enable = true,
                                    .fog_table_mode = SCRIM_FOG_LINEAR,
                                    .fog_start = 7,
                                    .fog_end = 13,
                                    .fog_color = {night.r, night.g, night.b}};
    CHECK(scrim_set_legacy(device, &fog, &error));

    CHECK(scrim_mesh_draw(mesh, fixed, &(scrim_mesh_draw_desc){.skip_translucent = true}, &error));

    const scrim_blend_state blend = scrim_blend_from_preset(SCRIM_PRESET_ALPHA);
    CHECK(scrim_set_blend(device, &blend, &error));
    CHECK(scrim_sorted_begin(device, SCRIM_FAR_IS_GREATER, &error));
    CHECK(scrim_mesh_draw(mesh, fixed, &(scrim_mesh_draw_desc){.skip_opaque = true, .honor_two_sided = true}, &error));
    CHECK(scrim_sorted_end(device, &error));

    scrim_fixed_destroy(fixed);
    scrim_mesh_destroy(mesh);
    example_end(device, "two_phase_mesh.png");
}
