/* A mesh drawn with an effect of three passes. The mesh gives each subset's colour to the effect. */
#include "example.h"

int main(void) {
    scrim_device *device = example_begin(4, (scrim_color){1, 0.95f, 0.84f}, (scrim_color){0.98f, 0.78f, 0.66f});
    static example_shapes shapes;
    example_add(&shapes, example_knot, 1.75f, (scrim_vec3){0}, (scrim_subset){.material = {{1, 0.38f, 0.3f, 1}}});
    example_add(&shapes, example_sphere, 0.62f, (scrim_vec3){-2.4f, -0.6f, 0},
                (scrim_subset){.material = {{0.2f, 0.75f, 0.72f, 1}}});
    example_add(&shapes, example_sphere, 0.45f, (scrim_vec3){2.3f, 0.9f, 0},
                (scrim_subset){.material = {{1, 0.8f, 0.25f, 1}}});
    scrim_mesh *mesh = scrim_mesh_create(device, &shapes.desc, &error);
    CHECK(mesh);

    scrim_effect *effect = example_effect(device, "multipass_effect.fx");
    const scrim_vec3 eye = {0.8f, 0.6f, -6.4f};
    const scrim_mat4 to_clip = scrim_mat4_multiply(example_view(eye, (scrim_vec3){0, 0.15f, 0}), example_projection());
    CHECK(scrim_parameter_set_matrix(scrim_effect_parameter(effect, "ViewProjection"), to_clip, &error));
    CHECK(scrim_parameter_set_vector(scrim_effect_parameter(effect, "Eye"), (scrim_vec4){eye.x, eye.y, eye.z}, &error));

    const scrim_mesh_effect handles = {effect, .diffuse = scrim_effect_parameter_by_semantic(effect, "Diffuse")};
    CHECK(scrim_mesh_draw_effect(mesh, &handles, NULL, &error));

    scrim_effect_destroy(effect);
    scrim_mesh_destroy(mesh);
    example_end(device, "multipass_effect.png");
}
