/* The fixed vertex stage against Direct3D 9's equations, worked out here in world space. */
#include "canvas.h"

static void draw_fixed(void) {
    OK(scrim_fixed_apply(fixed, SCRIM_FIXED_BOTH, &error));
    canvas_draw_cover();
}

/* ---- Random scenes ---- */

static float unit_interval(double x) { return (float)CLAMP(x, 0, 1); }

static scrim_vec3 random_vector(test_random *random, float size) {
    return (scrim_vec3){test_random_between(random, -size, size), test_random_between(random, -size, size),
                        test_random_between(random, -size, size)};
}

static scrim_color random_color(test_random *random, float most) {
    return (scrim_color){test_random_between(random, 0, most), test_random_between(random, 0, most),
                         test_random_between(random, 0, most), test_random_between(random, 0, 1)};
}

static scrim_light random_light(test_random *random) {
    scrim_light light = {test_random_below(random, 4), random_color(random, 0.5f), random_color(random, 0.5f),
                         random_color(random, 0.1f), random_vector(random, 8)};
    light.direction = scrim_vec3_subtract(random_vector(random, 3), light.position);
    light.range = test_random_between(random, 6, 20);
    for (int i = 0; i < 3; i++)
        light.attenuation[i] = test_random_between(random, 0.5f, 1) / powf(20, (float)i);
    light.theta = test_random_between(random, 0, 1);
    light.phi = light.theta + test_random_between(random, 0.3f, 1.5f);
    light.falloff = test_random_between(random, 1, 3);
    return light;
}

static void randomize(scrim_fixed_state *s, test_random *random) {
    s->world = scrim_mat4_compose((scrim_vec3){0.8f, 1, 1.5f}, scrim_quat_rotation(random_vector(random, 1), 1),
                                  random_vector(random, 2));
    s->view = scrim_mat4_look_at(scrim_vec3_scale(scrim_vec3_normalize(random_vector(random, 1)), 5), (scrim_vec3){0},
                                 (scrim_vec3){0, 1, 0});
    s->projection = scrim_mat4_orthographic(CANVAS_SIZE, CANVAS_SIZE, 0, 10);
    s->material = (scrim_material){random_color(random, 1), random_color(random, 1), random_color(random, 1),
                                   random_color(random, 0.2f), test_random_between(random, 1, 20)};
    s->ambient = random_color(random, 0.2f);
    for (int i = 0; i < SCRIM_MAX_LIGHTS; i++)
        s->lights[i] = random_light(random);
    s->specular_enable = test_random_below(random, 4);
    s->local_viewer_disable = test_random_below(random, 2);
    s->normalize_normals = test_random_below(random, 2);
    s->color_vertex_disable = !test_random_below(random, 6);
    scrim_color_source *sources[] = {&s->diffuse_source, &s->specular_source, &s->ambient_source, &s->emissive_source};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        *sources[i] = test_random_below(random, 2) * test_random_below(random, SCRIM_SOURCE_PRODUCT + 1);
}

static scrim_color from_source(scrim_color_source source, scrim_color_source otherwise, scrim_color material,
                               const canvas_vertex *vertex, unsigned attributes) {
    const scrim_color c = vertex->color0;
    source = source ? source : otherwise;
    if (source == SCRIM_SOURCE_PRODUCT && attributes & WITH_COLOR0)
        return (scrim_color){c.r * material.r, c.g * material.g, c.b * material.b, c.a * material.a};
    return source == SCRIM_SOURCE_COLOR0 && attributes & WITH_COLOR0   ? c
           : source == SCRIM_SOURCE_COLOR1 && attributes & WITH_COLOR1 ? vertex->color1
                                                                       : material;
}

static double strength_of(const scrim_light *light, scrim_vec3 position, scrim_vec3 *to_light) {
    const scrim_vec3 direction = scrim_vec3_normalize(light->direction),
                     offset = scrim_vec3_subtract(light->position, position);
    *to_light = light->type == SCRIM_LIGHT_DIRECTIONAL ? scrim_vec3_scale(direction, -1) : scrim_vec3_normalize(offset);
    const double d = scrim_vec3_length(offset), rho = -scrim_vec3_dot(*to_light, direction);
    const double inner = cos(light->theta / 2.0), outer = cos(light->phi / 2.0);
    if (light->type == SCRIM_LIGHT_DIRECTIONAL || light->type == SCRIM_LIGHT_OFF)
        return light->type == SCRIM_LIGHT_DIRECTIONAL;
    const double spot = light->type != SCRIM_LIGHT_SPOT || rho > inner ? 1
                        : rho <= outer                                 ? 0
                                       : pow((rho - outer) / (inner - outer), light->falloff);
    return d > light->range
               ? 0
               : spot / (light->attenuation[0] + light->attenuation[1] * d + light->attenuation[2] * d * d);
}

static float channel(scrim_color color, int index) { return index == 0 ? color.r : index == 1 ? color.g : color.b; }

static scrim_color expected_color(const scrim_fixed_state *s, const canvas_vertex *vertex, unsigned attributes) {
    const scrim_mat4 camera = scrim_mat4_inverse(s->view);
    const scrim_vec3 position = scrim_vec3_transform_point(vertex->position, s->world);
    const scrim_vec3 to_eye = scrim_vec3_normalize(
        s->local_viewer_disable ? scrim_vec3_transform_direction((scrim_vec3){0, 0, -1}, camera)
                                : scrim_vec3_subtract(scrim_vec3_transform_point((scrim_vec3){0}, camera), position));
    scrim_vec3 normal =
        scrim_vec3_transform_direction(vertex->normal, scrim_mat4_transpose(scrim_mat4_inverse(s->world)));
    normal = s->normalize_normals ? scrim_vec3_normalize(normal) : normal;
    attributes = s->color_vertex_disable ? 0 : attributes;
    const scrim_color md = from_source(s->diffuse_source, SCRIM_SOURCE_COLOR0, s->material.diffuse, vertex, attributes);
    const scrim_color ms =
        from_source(s->specular_source, SCRIM_SOURCE_COLOR1, s->material.specular, vertex, attributes);
    const scrim_color ma =
        from_source(s->ambient_source, SCRIM_SOURCE_MATERIAL, s->material.ambient, vertex, attributes);
    const scrim_color me =
        from_source(s->emissive_source, SCRIM_SOURCE_MATERIAL, s->material.emissive, vertex, attributes);
    float result[3];
    for (int c = 0; c < 3; c++) {
        double ambient = channel(s->ambient, c), diffuse = 0, specular = 0;
        for (const scrim_light *light = s->lights; light < s->lights + SCRIM_MAX_LIGHTS; light++) {
            scrim_vec3 to_light;
            const double k = strength_of(light, position, &to_light), facing = scrim_vec3_dot(normal, to_light);
            const double aligned = scrim_vec3_dot(normal, scrim_vec3_normalize(scrim_vec3_add(to_light, to_eye)));
            ambient += k * channel(light->ambient, c);
            diffuse += k * channel(light->diffuse, c) * unit_interval(facing);
            if (s->specular_enable && facing > 0 && aligned > 0)
                specular += k * channel(light->specular, c) * pow(MIN(aligned, 1), s->material.power);
        }
        result[c] = unit_interval(channel(me, c) + channel(ma, c) * ambient + channel(md, c) * diffuse) +
                    unit_interval(channel(ms, c) * specular);
    }
    return (scrim_color){result[0], result[1], result[2], md.a};
}

/* Each vertex is a point on a pixel of its own. */
TEST(random_scenes_follow_the_equations) {
    test_random random = {9};
    scrim_fixed_state *s = scrim_fixed_edit(fixed);
    for (int round = 0; round < 16; round++) {
        randomize(s, &random);
        const scrim_mat4 to_object = scrim_mat4_inverse(scrim_mat4_multiply(s->world, s->view));
        const unsigned attributes = WITH_NORMAL | (test_random_bits(&random) & (WITH_COLOR0 | WITH_COLOR1));
        canvas_vertex vertices[CANVAS_SIZE * CANVAS_SIZE];
        for (size_t i = 0; i < COUNT_OF(vertices); i++) {
            const size_t row = i / CANVAS_SIZE;
            const scrim_vec3 seen = {(float)(i % CANVAS_SIZE) - 3.5f, 3.5f - (float)row,
                                     test_random_between(&random, 2, 8)};
            vertices[i] = (canvas_vertex){scrim_vec3_transform_point(seen, to_object),
                                          scrim_vec3_normalize(random_vector(&random, 1)), random_color(&random, 0.7f),
                                          random_color(&random, 0.7f)};
        }
        canvas_clear((scrim_color){0});
        canvas_bind(vertices, COUNT_OF(vertices), attributes);
        OK(scrim_fixed_apply(fixed, SCRIM_FIXED_BOTH, &error));
        OK(scrim_draw(device, &(scrim_draw_desc){SCRIM_TOPOLOGY_POINT_LIST, COUNT_OF(vertices)}, &error));
        const canvas_pixels pixels = canvas_read();
        for (size_t i = 0; i < COUNT_OF(vertices); i++)
            check_color(pixels.at[i / CANVAS_SIZE][i % CANVAS_SIZE], expected_color(s, &vertices[i], attributes), 2e-4f,
                        __LINE__);
    }
}

/* ---- Single rules ---- */

TEST(unlit_shows_the_vertex_colour_or_white_or_the_diffuse_colour) {
    scrim_fixed_state *s = scrim_fixed_edit(fixed);
    s->material.diffuse = (scrim_color){0.1f, 0.2f, 0.3f, 0.4f};
    s->lighting = SCRIM_LIGHTING_OFF;
    canvas_bind_cover((canvas_vertex){.color0 = {0.5f, 2, 0, 1}}, WITH_COLOR0);
    draw_fixed();
    assert_pixel(3, 3, 0.5f, 1, 0, 1);
    canvas_bind_cover((canvas_vertex){0}, 0);
    draw_fixed();
    assert_pixel(3, 3, 1, 1, 1, 1);
    s->lighting = SCRIM_LIGHTING_DIFFUSE;
    draw_fixed();
    assert_pixel(3, 3, 0.1f, 0.2f, 0.3f, 0.4f);
}

TEST(two_sided_lighting_reverses_the_normal_on_back_faces) {
    scrim_fixed_state *s = scrim_fixed_edit(fixed);
    s->material.diffuse = (scrim_color){1, 1, 1, 1};
    s->lights[0] = (scrim_light){SCRIM_LIGHT_DIRECTIONAL, {1, 0, 0}, .direction = {0, 0, 1}};
    s->lights[5] = (scrim_light){SCRIM_LIGHT_DIRECTIONAL, {0, 1, 0}, .direction = {0, 0, -1}};
    s->two_sided = true;
    canvas_bind_cover((canvas_vertex){.normal = {0, 0.6f, -0.8f}}, WITH_NORMAL);
    draw_fixed();
    assert_pixel(3, 3, 0.8f, 0, 0, 1);
    OK(scrim_set_rasterizer(device, &(scrim_rasterizer_state){SCRIM_CULL_NONE, .front_counter_clockwise = true},
                            &error));
    draw_fixed();
    assert_pixel(3, 3, 0, 0.8f, 0, 1);
    s->two_sided = false;
    draw_fixed();
    assert_pixel(3, 3, 0.8f, 0, 0, 1);
}

TEST(vertices_without_normals_get_only_ambient_light) {
    scrim_fixed_state *s = scrim_fixed_edit(fixed);
    s->material = (scrim_material){{1, 1, 1, 1}, {1, 0.5f, 1}, {1, 1, 1}};
    s->lights[0] = (scrim_light){SCRIM_LIGHT_POINT, {1, 1, 1}, {1, 1, 1}, {0.5f, 0.5f, 0}};
    s->specular_enable = s->normalize_normals = true;
    canvas_bind_cover((canvas_vertex){0}, 0);
    draw_fixed();
    assert_pixel(3, 3, 0.5f, 0.25f, 0, 1);
}

TEST(fog_follows_each_formula) {
    scrim_fixed_state *s = scrim_fixed_edit(fixed);
    s->lighting = SCRIM_LIGHTING_OFF;
    const float factors[] = {0.25f, expf(-1.5f), expf(-2.25f), 0.75f}; /* with no mode, the specular alpha */
    canvas_bind_cover((canvas_vertex){.color1.a = 0.25f}, WITH_COLOR1);
    for (scrim_fog_mode mode = SCRIM_FOG_NONE; mode <= SCRIM_FOG_LINEAR; mode++) {
        for (int table = 0; table < 2; table++) {
            const scrim_legacy_state fog = {.fog_enable = true,
                                            .fog_table_mode = table ? mode : 0,
                                            .fog_color = {0, 1, 0},
                                            .fog_start = 0.25f,
                                            .fog_end = 1.25f,
                                            .fog_density = 3};
            s->vertex_fog = table ? SCRIM_FOG_NONE : mode;
            OK(scrim_set_legacy(device, &fog, &error));
            draw_fixed();
            assert_pixel(3, 3, factors[mode], 1, factors[mode], 1);
        }
    }
}

static int count_drawn(void) {
    const canvas_pixels pixels = canvas_read();
    int count = 0;
    for (int i = 0; i < CANVAS_SIZE * CANVAS_SIZE; i++)
        count += pixels.at[i / CANVAS_SIZE][i % CANVAS_SIZE].a > 0;
    return count;
}

TEST(points_scale_with_distance_and_range_fog_measures_it) {
    scrim_fixed_state *s = scrim_fixed_edit(fixed);
    *s = (scrim_fixed_state){.lighting = SCRIM_LIGHTING_OFF,
                             .point_scale_enable = true,
                             .point_scale = {0, 0, 1},
                             .vertex_fog = SCRIM_FOG_LINEAR,
                             .range_fog = true,
                             .projection = scrim_mat4_orthographic(24, 24, 0, 10)};
    OK(scrim_set_legacy(device, &(scrim_legacy_state){.point_size = 2.5f, .fog_enable = true, .fog_end = 10}, &error));
    canvas_bind(&(canvas_vertex){{3, 0, 4}}, 1, 0);
    OK(scrim_fixed_apply(fixed, SCRIM_FIXED_BOTH, &error));
    OK(scrim_draw(device, &(scrim_draw_desc){SCRIM_TOPOLOGY_POINT_LIST, 1}, &error));
    assert_int_equal(count_drawn(), 16); /* 8 * 2.5 / 5 pixels on a side */
    assert_pixel(5, 4, 0.5f, 0.5f, 0.5f, 1);
}

TEST(transformed_positions_are_in_pixels) {
    const float corners[][4] = {{2, 1, 0, 1}, {5, 1, 0, 0.5f}, {2, 3, 0, 1}, {5, 3, 0, 4}};
    scrim_input_layout *layout =
        scrim_input_layout_create(device, &(scrim_vertex_element){"POSITIONT", SCRIM_FORMAT_RGBA32_FLOAT}, 1, &error);
    scrim_buffer *buffer = scrim_buffer_create(device, &(scrim_buffer_desc){sizeof corners, corners}, &error);
    OK(scrim_set_input_layout(device, layout, &error));
    OK(scrim_set_vertex_buffer(device, 0, &(scrim_vertex_binding){buffer, sizeof *corners}, &error));
    OK(scrim_fixed_apply(fixed, SCRIM_FIXED_BOTH, &error));
    OK(scrim_draw(device, &(scrim_draw_desc){SCRIM_TOPOLOGY_TRIANGLE_STRIP, 4}, &error));
    assert_int_equal(count_drawn(), 6);
    assert_pixel(2, 1, 1, 1, 1, 1);
    assert_pixel(4, 2, 1, 1, 1, 1);
}

TEST(bad_state_is_named) {
    scrim_fixed_state *s = scrim_fixed_edit(fixed);
    assert_fails(scrim_fixed_apply(fixed, SCRIM_FIXED_BOTH, &error), SCRIM_ERROR_INVALID_CALL, "input layout");
    assert_fails(scrim_fixed_apply(fixed, SCRIM_FIXED_PIXEL, &error), SCRIM_ERROR_INVALID_CALL, "vertex shader");
    canvas_bind_cover((canvas_vertex){0}, 0);
    s->lights[2].type = 9;
    assert_fails(scrim_fixed_apply(fixed, SCRIM_FIXED_BOTH, &error), SCRIM_ERROR_INVALID_ARGUMENT, "lights[2].type");
    *s = (scrim_fixed_state){.ambient_source = 77};
    assert_fails(scrim_fixed_apply(fixed, SCRIM_FIXED_BOTH, &error), SCRIM_ERROR_INVALID_ARGUMENT, "ambient_source");
    *s = (scrim_fixed_state){.stages[0].color.op = 17};
    assert_fails(scrim_fixed_apply(fixed, SCRIM_FIXED_BOTH, &error), SCRIM_ERROR_INVALID_ARGUMENT, "stages[0]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(random_scenes_follow_the_equations),
        CANVAS_TEST(unlit_shows_the_vertex_colour_or_white_or_the_diffuse_colour),
        CANVAS_TEST(two_sided_lighting_reverses_the_normal_on_back_faces),
        CANVAS_TEST(vertices_without_normals_get_only_ambient_light),
        CANVAS_TEST(fog_follows_each_formula),
        CANVAS_TEST(points_scale_with_distance_and_range_fog_measures_it),
        CANVAS_TEST(transformed_positions_are_in_pixels),
        CANVAS_TEST(bad_state_is_named),
    };
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
