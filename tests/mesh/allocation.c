/* Each allocation fails in turn while a mesh, an effect and an emitter are made and drawn. The result is an error or
 * the right picture, and AddressSanitizer sees that nothing leaks. */
#include <scrim/scrim.h>

#include "failing_allocator.h"
#include "test.h"

static const char source[] =
    "struct Lamp { float4 color; }; Lamp lamps[2]; texture t; sampler s = sampler_state { Texture = <t>; };\n"
    "struct V { float4 position : SV_Position; float4 tangent : TANGENT; };\n"
    "V vs(V v) { return v; }\n"
    "[maxvertexcount(3)] void gs(triangleadj V v[6], inout TriangleStream<V> o) { o.Append(v[0]); o.Append(v[2]); "
    "o.Append(v[4]); }\n"
    "float4 ps(V v) : SV_Target { return lamps[1].color * tex2D(s, 0) * v.tangent.x; }\n"
    "technique10 { pass { SetVertexShader(CompileShader(vs_4_0, vs())); SetGeometryShader(CompileShader(gs_4_0, "
    "gs()));\n"
    "                     SetPixelShader(CompileShader(ps_4_0, ps())); AlphaBlendEnable = true; DestBlend = One; } }";

typedef struct scene {
    scrim_device *device;
    scrim_fixed *fixed;
    scrim_mesh *mesh;
    scrim_effect *effect;
    scrim_emitter *emitter;
} scene;

static bool draw_mesh(scene *s, scrim_error *error) {
    const scrim_vec3 cover[] = {{-2, -2, 0.5f}, {-2, 6, 0.5f}, {6, -2, 0.5f}};
    const scrim_color green[] = {{0, 1, 0, 1}, {0, 1, 0, 1}, {0, 1, 0, 1}};
    const scrim_subset subset = {0, 3, .material.diffuse = {1, 0, 0, 1}, .two_sided = true};
    s->fixed = scrim_fixed_create(s->device, error);
    s->mesh = s->fixed
                  ? scrim_mesh_create(
                        s->device, &(scrim_mesh_desc){3, cover, .colors = green, .subsets = &subset, .subset_count = 1},
                        error)
                  : NULL;
    s->effect = s->mesh ? scrim_effect_create(s->device, &(scrim_effect_desc){{source}}, error) : NULL;
    if (!s->effect)
        return false;
    scrim_fixed_edit(s->fixed)->lighting = SCRIM_LIGHTING_OFF;
    const scrim_mesh_effect handles = {s->effect, scrim_effect_parameter(s->effect, "t"),
                                       scrim_effect_parameter(s->effect, "lamps[1].color")};
    if (!handles.diffuse) {
        error->code = SCRIM_ERROR_OUT_OF_MEMORY; /* a lookup has no other way to say it */
        return false;
    }
    return scrim_mesh_draw(s->mesh, s->fixed, &(scrim_mesh_draw_desc){.honor_two_sided = true}, error) &&
           scrim_mesh_draw_effect(s->mesh, &handles, NULL, error);
}

static bool draw(scene *s, uint32_t *pixel, size_t *particles, scrim_error *error) {
    scrim_texture *target = scrim_texture_create(s->device, &(scrim_texture_desc){.width = 1, .target = true}, error);
    const scrim_emitter_desc blue = {
        .rate = 1, .keys = &(scrim_particle_key){0, {0, 0, 1, 1}}, .key_count = 1, .blend = SCRIM_PRESET_ADDITIVE};
    if (!target || !scrim_set_targets(s->device, &(scrim_targets){.color[0].texture = target}, error) ||
        !draw_mesh(s, error))
        return false;
    s->emitter = scrim_emitter_create(s->device, &blue, error);
    return s->emitter && scrim_emitter_draw(s->emitter, &(scrim_emitter_draw_desc){0}, error) &&
           scrim_emitter_read(s->emitter, NULL, 0, particles, error) &&
           scrim_texture_read((scrim_subresource){target}, pixel, sizeof *pixel, error);
}

TEST(any_allocation_may_fail) {
    long allowed = 0;
    for (bool failed = true; failed; allowed++) {
        scrim_error error = {0};
        scene s = {scrim_device_create(&(scrim_device_desc){SCRIM_BACKEND_CPU, .threads = 1}, &error)};
        assert_succeeds(s.device, error);
        uint32_t pixel = 0;
        size_t particles = 0;
        fail_allocation_after(allowed);
        const bool drawn = draw(&s, &pixel, &particles, &error);
        scrim_emitter_destroy(s.emitter);
        scrim_effect_destroy(s.effect);
        scrim_mesh_destroy(s.mesh);
        scrim_fixed_destroy(s.fixed);
        scrim_device_destroy(s.device);
        failed = an_allocation_failed();
        if (drawn ? pixel != 0xffffffff || particles != 1 : !failed || error.code != SCRIM_ERROR_OUT_OF_MEMORY)
            fail_msg("allocation %ld: pixel %08x, error %d, %s", allowed, pixel, error.code, error.message);
    }
    assert_true(allowed > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
