/* Meshes: phases, the order of subsets, what each subset sets, and the inputs and primitives made for shaders. */
#include <stdio.h>

#include "canvas.h"

/* Every subset of these tests is this triangle over the whole canvas. */
static const scrim_vec3 cover[] = {{-2, -2, 0.5f}, {-2, 6, 0.5f}, {6, -2, 0.5f}};
static const scrim_color white = {1, 1, 1, 1};

static scrim_mesh *mesh;
static scrim_effect *effect;

static void make(scrim_mesh_desc desc) {
    scrim_mesh_destroy(mesh);
    desc.vertex_count = desc.positions ? desc.vertex_count : 3;
    desc.positions = desc.positions ? desc.positions : cover;
    OK(mesh = scrim_mesh_create(device, &desc, &error));
    scrim_fixed_edit(fixed)->lighting = SCRIM_LIGHTING_DIFFUSE;
}

static scrim_subset colored(float r, float g, float b, float a) {
    return (scrim_subset){0, 3, .material.diffuse = {r, g, b, a}};
}

static scrim_color drawn(scrim_mesh_draw_desc desc) {
    OK(scrim_mesh_draw(mesh, fixed, &desc, &error));
    return canvas_read().at[3][3];
}

static scrim_color drawn_alone(scrim_subset subset, const scrim_color *colors) {
    make((scrim_mesh_desc){.colors = colors, .subsets = &subset, .subset_count = 1});
    return drawn((scrim_mesh_draw_desc){0});
}

static int end_test(void **state) {
    scrim_mesh_destroy(mesh);
    scrim_effect_destroy(effect);
    mesh = NULL;
    effect = NULL;
    return canvas_end_test(state);
}

/* ---- Phases and order ---- */

static scrim_alpha classify(size_t clear, size_t half, size_t solid) {
    const size_t histogram[256] = {[0] = clear, [128] = half, [255] = solid};
    return scrim_alpha_classify(histogram);
}

TEST(one_predicate_decides_the_phase) {
    assert_int_equal(classify(0, 0, 9), SCRIM_ALPHA_OPAQUE);
    assert_int_equal(classify(9, 0, 0), SCRIM_ALPHA_UNUSED);
    assert_int_equal(classify(50, 3, 47), SCRIM_ALPHA_CUTOUT);
    assert_int_equal(classify(30, 40, 30), SCRIM_ALPHA_TRANSLUCENT);
    assert_int_equal(classify(95, 4, 1), SCRIM_ALPHA_TRANSLUCENT); /* a glow on an empty ground */

    scrim_color colors[] = {white, white, {1, 1, 1, 0.5f}};
    scrim_subset subsets[] = {colored(1, 1, 1, 1), colored(1, 1, 1, 0.99f), colored(1, 1, 1, 2),
                              colored(1, 1, 1, 1), colored(1, 1, 1, 1),     colored(1, 1, 1, 0)};
    for (size_t i = 1; i < COUNT_OF(subsets); i++)
        subsets[i].count = 2;
    subsets[3].texture_alpha = SCRIM_ALPHA_CUTOUT;
    subsets[4].texture_alpha = SCRIM_ALPHA_TRANSLUCENT;
    scrim_mesh_desc desc = {3, cover, .colors = colors, .subsets = subsets, .subset_count = COUNT_OF(subsets)};
    scrim_phase phases[COUNT_OF(subsets)];
    OK(scrim_mesh_find_phases(&desc, phases, &error));
    const scrim_phase wanted[] = {SCRIM_PHASE_TRANSLUCENT, SCRIM_PHASE_TRANSLUCENT, SCRIM_PHASE_OPAQUE,
                                  SCRIM_PHASE_CUTOUT,      SCRIM_PHASE_TRANSLUCENT, SCRIM_PHASE_TRANSLUCENT};
    assert_memory_equal(phases, wanted, sizeof wanted);
    make(desc);
    for (uint32_t i = 0; i < COUNT_OF(subsets); i++)
        assert_int_equal(scrim_mesh_subset(mesh, i)->phase, wanted[i]);
}

static bool note_subset(void *user, uint32_t subset, scrim_effect *with, scrim_error *failure) {
    (void)failure;
    char *order = user;
    order[strlen(order)] = (char)((with ? 'a' : '0') + subset);
    return true;
}

static void assert_order(scrim_mesh_draw_desc desc, bool with_effect, const char *wanted) {
    char order[32] = "";
    desc.prepare = note_subset;
    desc.user = order;
    OK(with_effect ? scrim_mesh_draw_effect(mesh, &(scrim_mesh_effect){effect}, &desc, &error)
                   : scrim_mesh_draw(mesh, fixed, &desc, &error));
    assert_string_equal(order, wanted);
}

TEST(opaque_subsets_draw_first_and_each_once_a_pass) {
    scrim_subset subsets[] = {colored(1, 0, 0, 0.5f), colored(0, 1, 0, 1), colored(0, 0, 1, 0.5f),
                              colored(0, 0.5f, 0, 1)};
    make((scrim_mesh_desc){.subsets = subsets, .subset_count = 4});
    canvas_blend(SCRIM_PRESET_ALPHA);
    assert_color(drawn((scrim_mesh_draw_desc){0}), 0.25f, 0.125f, 0.5f, 1);
    assert_order((scrim_mesh_draw_desc){0}, false, "1302");
    assert_order((scrim_mesh_draw_desc){.skip_opaque = true}, false, "02");
    assert_order((scrim_mesh_draw_desc){.skip_translucent = true}, false, "13");
    effect = canvas_effect("technique { pass {} pass {} }");
    assert_order((scrim_mesh_draw_desc){0}, true, "bdbdacac");
    assert_order((scrim_mesh_draw_desc){.first_pass = 1}, true, "bdac");
    subsets[0].own.effect = effect;
    OK(scrim_mesh_set_subset(mesh, 0, &subsets[0], &error));
    assert_order((scrim_mesh_draw_desc){0}, false, "13aa2");

    scrim_mesh_use_materials(mesh, false);
    assert_order((scrim_mesh_draw_desc){0}, false, "0123");
    assert_order((scrim_mesh_draw_desc){0}, true, "abcdabcd");
    assert_order((scrim_mesh_draw_desc){.skip_opaque = true}, true, "");
    scrim_fixed_edit(fixed)->material.diffuse = white;
    scrim_fixed_edit(fixed)->stages[0].texture = SOLID(0.5f, 0, 0.25f, 1);
    assert_color(drawn((scrim_mesh_draw_desc){0}), 0.5f, 0, 0.25f, 1);
}

TEST(traces_name_the_subset) {
    if (scrim_device_adapter(device)->backend != SCRIM_BACKEND_CPU)
        skip();
    make(
        (scrim_mesh_desc){.subsets = (scrim_subset[]){colored(1, 1, 1, 0.5f), colored(1, 1, 1, 1)}, .subset_count = 2});
    const scrim_trace_event *events;
    size_t count;
    OK(scrim_trace_begin(device, 3, 3, &error) &&
       scrim_mesh_draw(mesh, fixed, &(scrim_mesh_draw_desc){.first_tag = 10}, &error));
    OK(scrim_trace_end(device, &events, &count, &error));
    assert_true(count == 2 && events[0].tag == 11 && events[1].tag == 10);
}

/* ---- What a subset sets ---- */

TEST(alphas_multiply_unless_they_are_unused) {
    const scrim_color half[] = {{1, 0, 1, 0.5f}, {1, 0, 1, 0.5f}, {1, 0, 1, 0.5f}},
                      none[] = {{1, 0, 1}, {1, 0, 1}, {1, 0, 1}};
    scrim_subset subset = colored(0.5f, 1, 1, 0.5f);
    subset.texture = SOLID(1, 1, 0.5f, 0.25f);
    assert_color(drawn_alone(subset, NULL), 0.5f, 1, 0.5f, 0.125f);
    assert_color(drawn_alone(subset, half), 1, 0, 0.5f, 0.0625f);
    assert_color(drawn_alone(subset, none), 1, 0, 0.5f, 0.125f);
    subset.diffuse_source = SCRIM_SOURCE_PRODUCT;
    assert_color(drawn_alone(subset, half), 0.5f, 0, 0.5f, 0.0625f);
    subset.texture_alpha = SCRIM_ALPHA_UNUSED;
    assert_color(drawn_alone(subset, NULL), 0.5f, 1, 0.5f, 0.5f);
    subset.phase = SCRIM_PHASE_OPAQUE;
    assert_color(drawn_alone(subset, half), 0.5f, 0, 0.5f, 1);
    assert_color(drawn_alone(colored(1, 0, 0, 0), NULL), 1, 0, 0, 1);
    assert_null(scrim_fixed_edit(fixed)->stages[0].texture);
    assert_null(scrim_get_state(device)->stages[SCRIM_STAGE_VERTEX].shader);
}

TEST(sphere_maps_multiply_or_add) {
    scrim_subset subset = colored(0.5f, 0.5f, 0.5f, 1);
    subset.sphere_map = SOLID(0.5f, 0.25f, 0, 0);
    assert_color(drawn_alone(subset, NULL), 0.25f, 0.125f, 0, 1);
    subset.texture = SOLID(0.5f, 1, 1, 1);
    subset.sphere_map_adds = true;
    assert_color(drawn_alone(subset, NULL), 0.75f, 0.75f, 0.5f, 1);
}

TEST(cut_outs_and_back_faces_are_the_callers_unless_it_asks) {
    scrim_subset subset = colored(1, 1, 1, 1);
    subset.texture = SOLID(1, 1, 1, 0.25f);
    subset.texture_alpha = SCRIM_ALPHA_CUTOUT;
    subset.two_sided = true;
    make((scrim_mesh_desc){.subsets = &subset, .subset_count = 1});
    assert_color(drawn((scrim_mesh_draw_desc){.cutout = SCRIM_CUTOUT_SMOOTH}), 0, 0, 0, 0);
    OK(scrim_set_rasterizer(device, &(scrim_rasterizer_state){SCRIM_CULL_FRONT}, &error));
    assert_color(drawn((scrim_mesh_draw_desc){0}), 0, 0, 0, 0);
    const scrim_mesh_draw_desc asking = {.cutout = SCRIM_CUTOUT_SMOOTH, .honor_two_sided = true};
    effect = canvas_effect("technique { pass { CullMode = CW; AlphaTestEnable = false; } }");
    OK(scrim_mesh_draw_effect(mesh, &(scrim_mesh_effect){effect}, &asking, &error));
    assert_pixel(3, 3, 0, 0, 0, 0);
    assert_color(drawn((scrim_mesh_draw_desc){.honor_two_sided = true}), 1, 1, 1, 0.25f);
    assert_int_equal(scrim_get_state(device)->rasterizer.cull, SCRIM_CULL_FRONT);

    const scrim_target smooth = {canvas_target(SCRIM_FORMAT_RGBA32_FLOAT, 4)};
    OK(scrim_set_targets(device, &(scrim_targets){.color[0] = smooth}, &error) &&
       scrim_mesh_draw(mesh, fixed, &asking, &error));
    OK(scrim_resolve((scrim_subresource){canvas.color[0].texture}, (scrim_subresource){smooth.texture}, &error));
    assert_float_equal(canvas_read().at[3][3].r, 0.25f, 0.01f);
    assert_false(scrim_get_state(device)->blend.alpha_to_coverage);
}

TEST(the_effect_call_gives_each_subset_its_values) {
    effect = canvas_effect("float4 d; float3 a, s, e; float p; Texture2D t; SamplerState m;\n"
                           "float4 vs(float4 v : POSITION) : SV_Position { return v; }\n"
                           "float4 ps() : SV_Target { return float4(d.r * t.Sample(m, 0).r, a.g + s.g + e.g, p, 1); }\n"
                           "technique10 { pass { SetVertexShader(CompileShader(vs_4_0, vs())); "
                           "SetPixelShader(CompileShader(ps_4_0, ps())); } }");
    const scrim_subset subsets[] = {{0, 3, .material = {{2, 0, 0, 1}, {0, 1}, {0, 2}, {0, 4}, 8}, SOLID(3)},
                                    {0, 3, .material = {{10, 0, 0, 1}, .power = 16}}};
    make((scrim_mesh_desc){.subsets = subsets, .subset_count = 2});
    const scrim_mesh_effect handles = {effect,
                                       scrim_effect_parameter(effect, "t"),
                                       scrim_effect_parameter(effect, "d"),
                                       scrim_effect_parameter(effect, "a"),
                                       scrim_effect_parameter(effect, "s"),
                                       scrim_effect_parameter(effect, "e"),
                                       scrim_effect_parameter(effect, "p")};
    canvas_blend(SCRIM_PRESET_ADDITIVE);
    OK(scrim_mesh_draw_effect(mesh, &handles, NULL, &error));
    assert_pixel(3, 3, 16, 7, 24, 0);
}

/* ---- Inputs and primitives ---- */

/* Streams the first subset through a vertex shader, and a geometry shader if there is one, each with an output DATA. */
static size_t capture(const char *shaders, scrim_vec4 *results, size_t capacity) {
    scrim_shader *vs = scrim_shader_compile(&(scrim_source){shaders}, "vs", "vs_4_0", &error);
    OK(vs);
    scrim_shader *gs =
        strstr(shaders, "void gs") ? scrim_shader_compile(&(scrim_source){shaders}, "gs", "gs_4_0", &error) : NULL;
    const scrim_stream_layout_desc desc = {&(scrim_stream_element){"DATA"}, 1, .rasterizer_disable = true};
    scrim_buffer *buffer = scrim_buffer_create(device, &(scrim_buffer_desc){capacity * sizeof *results}, &error);
    size_t size;
    OK(scrim_set_shader(device, SCRIM_STAGE_VERTEX, vs, &error) &&
       scrim_set_shader(device, SCRIM_STAGE_GEOMETRY, gs, &error));
    OK(scrim_set_stream_layout(device, scrim_stream_layout_create(device, &desc, &error), &error));
    OK(scrim_set_stream_buffer(device, 0, buffer, 0, &error) && scrim_mesh_bind(mesh, vs, &error));
    OK(scrim_mesh_draw_subset(mesh, 0, &error) && scrim_set_stream_buffer(device, 0, NULL, 0, &error));
    OK(scrim_buffer_filled_size(buffer, &size, &error) && scrim_buffer_read(buffer, 0, results, size, &error));
    scrim_shader_release(vs);
    scrim_shader_release(gs);
    return size / sizeof *results;
}

static scrim_color first_input(const char *declaration) {
    char shader[200];
    snprintf(shader, sizeof shader, "float4 vs(%s) : DATA { return v; }", declaration);
    scrim_vec4 results[16];
    assert_true(capture(shader, results, COUNT_OF(results)) > 0);
    return (scrim_color){results[0].x, results[0].y, results[0].z, results[0].w};
}

TEST(every_input_gets_a_likely_value) {
    make((scrim_mesh_desc){
        .texcoords = {(scrim_vec2[]){{0.5f, 1}, {2, 1}, {0.5f, 3}}}}); /* u grows along y, and v along x */
    assert_color(first_input("float4 v : NORMAL"), 0, 0, -1, 1);
    assert_color(first_input("float4 v : TANGENT"), 0, 1, 0, 1);
    assert_color(first_input("float4 v : BINORMAL"), 1, 0, 0, 1);
    assert_color(first_input("float4 v : TEXCOORD3"), 0.5f, 1, 0, 1);
    assert_color(first_input("float4 v : SV_Position"), -2, -2, 0.5f, 1);
    assert_color(first_input("float4 v : COLOR"), 1, 1, 1, 1);
    assert_color(first_input("float4 v : BLENDWEIGHT"), 1, 0, 0, 0);
    assert_color(first_input("uint4 v : BLENDINDICES"), 0, 0, 0, 0);
    assert_color(first_input("float4 v : WHATEVER2"), 0, 0, 0, 1);

    OK(scrim_mesh_update(mesh, (scrim_vec3[]){{0, 0, 0}, {0, 0, 1}, {1, 0, 0}}, NULL, NULL, &error));
    assert_color(first_input("float4 v : NORMAL"), 0, 1, 0, 1);
    assert_color(first_input("float4 v : TANGENT"), 0, 0, 1, 1);
    OK(scrim_mesh_update(mesh, cover, (scrim_vec3[]){{NAN, 0, 0}, {1, 0, 0}, {1, 0, 0}}, (scrim_vec4[3]){{1, 0, 0, -1}},
                         &error));
    assert_color(first_input("float4 v : BINORMAL"), 0, 1, 0, 1);
}

TEST(normals_are_weighted_by_angle) {
    /* At the origin, a right angle facing -z meets half of one facing -x. */
    const scrim_vec3 positions[] = {{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {0, 5, 5}};
    make((scrim_mesh_desc){4, positions, .indices = (uint32_t[]){0, 1, 2, 0, 3, 1}, .index_count = 6});
    assert_color(first_input("float4 v : NORMAL"), -1 / sqrtf(5), 0, -2 / sqrtf(5), 1);
}

static size_t capture_primitives(const char *primitive, int corners, scrim_vec4 results[32]) {
    char shaders[500];
    snprintf(shaders, sizeof shaders,
             "struct V { float4 p : DATA; }; V vs(float4 p : POSITION) { V v = {p}; return v; }\n"
             "[maxvertexcount(6)] void gs(%s V v[%d], inout PointStream<V> s) { for (int i = 0; i < %d; i++) "
             "s.Append(v[i]); }",
             primitive, corners, corners);
    return capture(shaders, results, 32);
}

TEST(geometry_shaders_get_the_primitive_that_they_take) {
    /* A square of two triangles that share no vertex, and whose x tells its corners apart. */
    const scrim_vec3 square[] = {{0, 0, 0}, {1, 9, 0}, {2, 0, 0}, {2, 0, 0}, {1, 9, 0}, {3, 9, 0}};
    make((scrim_mesh_desc){6, square});
    scrim_vec4 results[32];
    assert_int_equal(capture_primitives("point", 1, results), 4);
    assert_int_equal(capture_primitives("line", 2, results), 10);
    assert_int_equal(capture_primitives("lineadj", 4, results), 20);
    assert_int_equal(capture_primitives("triangleadj", 6, results), 12);
    const float wanted[] = {0, 2, 1, 3, 2, 1, 2, 0, 1, 2, 3, 1};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        assert_float_equal(results[i].x, wanted[i], 0);
    make((scrim_mesh_desc){6, square, .position_ids = (uint32_t[]){0, 1, 2, 3, 1, 5}});
    assert_int_equal(capture_primitives("point", 1, results), 5);
}

TEST(a_point_cloud_without_normals_is_unlit) {
    const scrim_subset points = {0, 1, SCRIM_TOPOLOGY_POINT_LIST, .material.diffuse = white};
    make((scrim_mesh_desc){1, &(scrim_vec3){-0.125f, 0.125f, 0}, .colors = &(scrim_color){0, 1, 0.5f, 1},
                           .subsets = &points, .subset_count = 1});
    scrim_fixed_edit(fixed)->lighting = SCRIM_LIGHTING_ON;
    assert_color(drawn((scrim_mesh_draw_desc){0}), 0, 1, 0.5f, 1);
}

TEST(bad_descriptions_are_named) {
    const struct {
        scrim_mesh_desc desc;
        const char *words;
    } cases[] = {
        {{3}, "positions is NULL"},
        {{3, cover, .indices = (uint32_t[]){0, 1, 3}, .index_count = 3}, "indices[2] is 3"},
        {{3, cover, .subsets = &(scrim_subset){UINT32_MAX, 2}, .subset_count = 1}, "subsets[0] runs"},
        {{3, cover, .subsets = &(scrim_subset){0, 3, SCRIM_TOPOLOGY_TRIANGLE_STRIP}, .subset_count = 1}, "topology"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(scrim_mesh_create(device, &cases[i].desc, &error), SCRIM_ERROR_INVALID_ARGUMENT, cases[i].words);
    OK(mesh = scrim_mesh_create(device, &(scrim_mesh_desc){0}, &error));
    assert_color(drawn((scrim_mesh_draw_desc){0}), 0, 0, 0, 0);
    assert_fails(scrim_mesh_draw_subset(mesh, 1, &error), SCRIM_ERROR_INVALID_ARGUMENT, "no subset 1");
}

#define MESH_TEST(name) cmocka_unit_test_setup_teardown(name, canvas_begin_test, end_test)

int main(void) {
    const struct CMUnitTest tests[] = {
        MESH_TEST(one_predicate_decides_the_phase),
        MESH_TEST(opaque_subsets_draw_first_and_each_once_a_pass),
        MESH_TEST(traces_name_the_subset),
        MESH_TEST(alphas_multiply_unless_they_are_unused),
        MESH_TEST(sphere_maps_multiply_or_add),
        MESH_TEST(cut_outs_and_back_faces_are_the_callers_unless_it_asks),
        MESH_TEST(the_effect_call_gives_each_subset_its_values),
        MESH_TEST(every_input_gets_a_likely_value),
        MESH_TEST(normals_are_weighted_by_angle),
        MESH_TEST(geometry_shaders_get_the_primitive_that_they_take),
        MESH_TEST(a_point_cloud_without_normals_is_unlit),
        MESH_TEST(bad_descriptions_are_named),
    };
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
