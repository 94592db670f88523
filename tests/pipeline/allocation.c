/* Each allocation fails in turn, from a device's creation to a picture. The result is an error, or else the right
 * picture, and AddressSanitizer sees that nothing leaks. */
#include <scrim/pipeline.h>

#include "failing_allocator.h"
#include "test.h"

static const char SOURCE[] =
    "struct V { float4 position : SV_Position; }; Texture2D map; SamplerState linear_clamp; float4 rows[64];"
    "V vs(float2 p : POSITION) { V v = {p, 0.5, 1}; return v; }"
    "[maxvertexcount(3)] void gs(triangle V v[3], inout TriangleStream<V> s) { for (int i = 0; i < 3; i++) "
    "s.Append(v[i]); }"
    "float4 ps() : SV_Target { return map.Sample(linear_clamp, 0.5) * 0.4 + rows[63]; }";

static bool use_map(scrim_device *device, scrim_error *error) {
    static const uint8_t WHITE[8] = {0xff, 0xff};
    const scrim_texture_desc desc = {
        .format = SCRIM_FORMAT_BC1_UNORM, .width = 4, .height = 4, .mips = 3, .data = WHITE, .generate_mips = true};
    scrim_texture *map = scrim_texture_create(device, &desc, error);
    return map && scrim_texture_update((scrim_subresource){map}, WHITE, sizeof WHITE, error) &&
           scrim_generate_mips(map, error) && scrim_set_texture(device, SCRIM_STAGE_PIXEL, 0, map, error);
}

static bool use_triangle(scrim_device *device, scrim_error *error) {
    static const float CORNERS[] = {-1, 1, 3, 1, -1, -3};
    scrim_input_layout *layout =
        scrim_input_layout_create(device, &(scrim_vertex_element){"POSITION", SCRIM_FORMAT_RG32_FLOAT}, 1, error);
    scrim_buffer *vertices =
        layout ? scrim_buffer_create(device, &(scrim_buffer_desc){sizeof CORNERS, CORNERS}, error) : NULL;
    return vertices && scrim_set_input_layout(device, layout, error) &&
           scrim_set_vertex_buffer(device, 0, &(scrim_vertex_binding){vertices, 8}, error);
}

static bool stream_out(scrim_device *device, scrim_error *error) {
    scrim_state_block *saved = scrim_state_save(device, SCRIM_STATE_ALL, error);
    const scrim_stream_layout_desc desc = {&(scrim_stream_element){"SV_Position"}, 1};
    scrim_stream_layout *layout = saved ? scrim_stream_layout_create(device, &desc, error) : NULL;
    scrim_buffer *buffer = layout ? scrim_buffer_create(device, &(scrim_buffer_desc){64}, error) : NULL;
    const bool drawn = buffer && scrim_set_stream_layout(device, layout, error) &&
                       scrim_set_stream_buffer(device, 0, buffer, 0, error) &&
                       scrim_draw(device, &(scrim_draw_desc){.count = 3}, error);
    scrim_state_restore(saved);
    return drawn;
}

static bool draw(scrim_device *device, scrim_shader *const shaders[], uint32_t *pixel, scrim_error *error) {
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
        assert_true(scrim_set_shader(device, stage, shaders[stage], error));
    const scrim_blend_state adding = {.targets[0] = {true, .dest = SCRIM_BLEND_ONE}};
    scrim_texture *target = scrim_texture_create(device, &(scrim_texture_desc){.width = 1, .samples = 4}, error);
    scrim_texture *picture = target ? scrim_texture_create(device, &(scrim_texture_desc){.width = 1}, error) : NULL;
    return picture && scrim_set_targets(device, &(scrim_targets){{{target}}}, error) && use_map(device, error) &&
           use_triangle(device, error) && stream_out(device, error) && scrim_set_blend(device, &adding, error) &&
           scrim_sorted_begin(device, SCRIM_FAR_IS_GREATER, error) &&
           scrim_draw(device, &(scrim_draw_desc){.count = 3}, error) && scrim_sorted_end(device, error) &&
           scrim_resolve((scrim_subresource){picture}, (scrim_subresource){target}, error) &&
           scrim_texture_read((scrim_subresource){picture}, pixel, sizeof *pixel, error);
}

TEST(any_allocation_may_fail) {
    static const char *const ENTRIES[][2] = {{"vs", "vs_4_0"}, {"gs", "gs_4_0"}, {"ps", "ps_4_0"}};
    scrim_error error;
    scrim_shader *shaders[SCRIM_STAGE_COUNT];
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++) {
        shaders[stage] = scrim_shader_compile(&(scrim_source){SOURCE}, ENTRIES[stage][0], ENTRIES[stage][1], &error);
        assert_succeeds(shaders[stage], error);
    }
    long allowed = 0;
    for (bool failed = true; failed; allowed++) {
        uint32_t pixel = 0;
        error.code = SCRIM_OK;
        fail_allocation_after(allowed);
        scrim_device *device = scrim_device_create(&(scrim_device_desc){SCRIM_BACKEND_CPU, .threads = 2}, &error);
        const bool drawn = device && draw(device, shaders, &pixel, &error);
        scrim_device_destroy(device);
        failed = an_allocation_failed();
        if (drawn ? pixel != 0x66cccccc : !failed || error.code != SCRIM_ERROR_OUT_OF_MEMORY)
            fail_msg("allocation %ld: pixel %08x, error %d, %s", allowed, pixel, error.code,
                     drawn ? "" : error.message);
    }
    assert_true(allowed > 30);
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
        scrim_shader_release(shaders[stage]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
