/* Emitters: particles as a function of seed and time, their quads, and their blending. */
#include "canvas.h"

enum { CAPACITY = 4096 };

static scrim_emitter *emitter;
static scrim_particle particles[CAPACITY];

static void make(scrim_emitter_desc desc) {
    scrim_emitter_destroy(emitter);
    OK(emitter = scrim_emitter_create(device, &desc, &error));
}

static size_t read_at(double time) {
    size_t count = 0;
    OK(scrim_emitter_set_time(emitter, time, &error) &&
       scrim_emitter_read(emitter, particles, CAPACITY, &count, &error));
    return count;
}

static const scrim_burst one = {.count = 1}, many = {.count = CAPACITY};

/* One particle at the middle of the canvas, which is 2 units wide. */
static void draw_one(scrim_emitter_desc desc, double time, scrim_color background) {
    desc.bursts = &one;
    desc.burst_count = 1;
    desc.position.z = 0.5f;
    make(desc);
    canvas_clear(background);
    OK(scrim_emitter_set_time(emitter, time, &error) &&
       scrim_emitter_draw(emitter, &(scrim_emitter_draw_desc){0}, &error));
}

static int end_test(void **state) {
    scrim_emitter_destroy(emitter);
    emitter = NULL;
    return canvas_end_test(state);
}

/* ---- Simulation ---- */

TEST(rates_and_bursts_give_their_counts) {
    make((scrim_emitter_desc){.rate = 10, .start = 1, .duration = 3, .lifetime = {2}});
    const double times[] = {0.99, 1, 1.55, 3.55, 5.05, 6};
    const size_t flow[] = {0, 1, 6, 20, 9, 0};
    for (size_t i = 0; i < COUNT_OF(times); i++)
        assert_int_equal(read_at(times[i]), flow[i]);
    const scrim_burst bursts[] = {{0.5f, 100}, {0, 7, 0.75f}};
    make((scrim_emitter_desc){.start = 1, .duration = 3, .lifetime = {2}, .bursts = bursts, .burst_count = 2});
    const size_t in_bursts[] = {0, 7, 107, 21, 7, 0};
    for (size_t i = 0; i < COUNT_OF(times); i++)
        assert_int_equal(read_at(times[i]), in_bursts[i]);
}

TEST(motion_follows_gravity_and_drag) {
    const double drags[] = {0, 0.001, 0.15, 0.2, 3}, t = 1.5;
    for (size_t i = 0; i < COUNT_OF(drags); i++) {
        const double k = drags[i], left = exp(-k * t), way = k > 0 ? (1 - left) / k : t,
                     fall = k > 0 ? (t - way) / k : t * t / 2;
        make((scrim_emitter_desc){.bursts = &one,
                                  .burst_count = 1,
                                  .lifetime = {2},
                                  .position = {0, 0, 7},
                                  .direction = {2, 0, 0},
                                  .speed = {4},
                                  .gravity = {0, -10, 0},
                                  .drag = (float)k,
                                  .angle = {1},
                                  .spin = {-2, -2}});
        assert_int_equal(read_at(t), 1);
        const scrim_particle *p = particles;
        assert_color(((scrim_color){p->position.x, p->position.y, p->position.z, p->life}), 4 * way, -10 * fall, 7,
                     0.75f);
        assert_color(((scrim_color){p->velocity.x, p->velocity.y, p->size, p->angle}), 4 * left, -10 * way, 1, -2);
    }
}

TEST(keys_and_frames_follow_life) {
    const scrim_particle_key keys[] = {
        {0.25f, {1, 0, 0, 1}, 1}, {0.5f, {0, 1, 0, 1}, 3}, {0.5f, {0, 0, 1, 1}, 3}, {1, {0}, 0}};
    scrim_emitter_desc desc = {
        .bursts = &one, .burst_count = 1, .size = {2}, .keys = keys, .key_count = 4, .flipbook = {4, 2, 6}};
    make(desc);
    const struct {
        double time;
        scrim_color color;
        float size, frame;
    } moments[] = {
        {0.1, {1, 0, 0, 1}, 2, 0}, {0.375, {0.5f, 0.5f, 0, 1}, 4, 2}, {0.875, {0, 0, 0.25f, 0.25f}, 1.5f, 5}};
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        assert_int_equal(read_at(moments[i].time), 1);
        check_color(particles->color, moments[i].color, 1e-5f, __LINE__);
        assert_color(((scrim_color){particles->size, particles->frame}), moments[i].size, moments[i].frame);
    }
    desc.flipbook.rate = 20;
    make(desc);
    read_at(0.67);
    assert_float_equal(particles->frame, 1, 0); /* the 13th of a loop of 6 */
}

TEST(a_frame_depends_on_seed_and_time_alone) {
    static scrim_particle first[CAPACITY];
    scrim_emitter_desc desc = {
        .seed = 5, .rate = 64, .lifetime = {1, 2}, .shape = SCRIM_SHAPE_BALL, .extent = {1, 1, 1}, .size = {1, 2}};
    const double late = 1e7; /* where a float can no longer tell one frame from the next */
    make(desc);
    const size_t count = read_at(late);
    memcpy(first, particles, sizeof first);
    assert_in_range(count, 80, 112);
    make(desc);
    read_at(3);
    assert_int_equal(read_at(late), count);
    assert_memory_equal(particles, first, count * sizeof *first);
    const size_t next = read_at(late + 1 / 64.0);
    assert_memory_equal(&particles[next - 2].position, &first[count - 1].position, sizeof(scrim_vec3));
    assert_true(particles[next - 2].life > first[count - 1].life);
    desc.seed = 6;
    make(desc);
    assert_memory_not_equal(&particles[read_at(late) - 1].position, &first[count - 1].position, sizeof(scrim_vec3));
}

TEST(shapes_and_cones_are_filled_evenly) {
    const float mean_squares[] = {0, 1, 0.6f, 1, 0.5f, 1}; /* of the distance from the centre, for an extent of 1 */
    for (scrim_emitter_shape shape = SCRIM_SHAPE_POINT; shape <= SCRIM_SHAPE_RING; shape++) {
        make((scrim_emitter_desc){.bursts = &many,
                                  .burst_count = 1,
                                  .shape = shape,
                                  .extent = {1, 1, 1},
                                  .speed = {1},
                                  .spread = SCRIM_PI / 3});
        assert_int_equal(read_at(0), CAPACITY);
        scrim_color mean = {0};
        for (const scrim_particle *p = particles; p < particles + CAPACITY; p++) {
            assert_true(p->velocity.y >= 0.4999f && fabsf(scrim_vec3_length(p->velocity) - 1) < 1e-3f);
            assert_true(shape < SCRIM_SHAPE_DISC || p->position.y == 0);
            mean.r += scrim_vec3_dot(p->position, p->position) / CAPACITY;
            mean.g += p->position.x / CAPACITY;
            mean.b += p->velocity.y / CAPACITY;
            mean.a += p->velocity.x * p->position.x / CAPACITY;
        }
        check_color(mean, (scrim_color){mean_squares[shape], 0, 0.75f, 0}, 0.035f, __LINE__);
    }
}

TEST(bounds_hold_every_particle) {
    test_random random = {3};
    for (scrim_emitter_shape shape = SCRIM_SHAPE_POINT; shape <= SCRIM_SHAPE_RING; shape++) {
        const scrim_emitter_desc desc = {.rate = 1000,
                                         .lifetime = {1, 3},
                                         .shape = shape,
                                         .position = {5, 0, 0},
                                         .extent = {1, 2, 3},
                                         .direction = {test_random_between(&random, -1, 1), 1, 0},
                                         .size = {0.01f},
                                         .spread = test_random_between(&random, 0, 2),
                                         .speed = {-1, 9},
                                         .radial_speed = {0, 1},
                                         .gravity = {1, -9, 0},
                                         .drag = (float)(shape % 2)};
        const scrim_bounds bounds = scrim_emitter_bounds(&desc);
        scrim_bounds grown = bounds;
        make(desc);
        for (size_t i = read_at(10); i-- > 0;)
            grown = scrim_bounds_include(grown, particles[i].position);
        assert_memory_equal(&grown, &bounds, sizeof bounds);
    }
    const scrim_emitter_desc fountain = {.lifetime = {3}, .speed = {10}, .gravity = {0, -10, 0}, .size = {1e-6f}};
    assert_float_equal(scrim_emitter_bounds(&fountain).max.y, 5, 1e-3f);
    assert_float_equal(scrim_emitter_bounds(&fountain).min.y, -15, 1e-3f);
}

/* ---- Drawing ---- */

/* Each row of the canvas as bits, for the pixels that have any red. */
static void assert_rows(const uint8_t wanted[CANVAS_SIZE]) {
    const canvas_pixels pixels = canvas_read();
    uint8_t rows[CANVAS_SIZE] = {0};
    for (int y = 0; y < CANVAS_SIZE; y++)
        for (int x = 0; x < CANVAS_SIZE; x++)
            rows[y] |= (pixels.at[y][x].r > 0) << (7 - x);
    assert_memory_equal(rows, wanted, sizeof rows);
}

TEST(quads_face_the_camera_or_the_object_or_the_way_they_go) {
    scrim_emitter_desc desc = {.texture = SOLID(1, 1, 1, 1)};
    draw_one(desc, 0, (scrim_color){0});
    assert_rows((uint8_t[]){0, 0, 0x3c, 0x3c, 0x3c, 0x3c, 0, 0});
    desc.facing = SCRIM_FACING_OBJECT;
    desc.normal = (scrim_vec3){0, sqrtf(3), -1};
    draw_one(desc, 0, (scrim_color){0});
    assert_rows((uint8_t[]){0, 0, 0, 0x3c, 0x3c, 0, 0, 0});
    desc = (scrim_emitter_desc){.texture = desc.texture,
                                .facing = SCRIM_FACING_VELOCITY,
                                .size = {0.5f},
                                .speed = {4},
                                .direction = {1, 0, 0},
                                .stretch = 0.25f};
    draw_one(desc, 0, (scrim_color){0});
    assert_rows((uint8_t[]){0, 0, 0, 0x7e, 0x7e, 0, 0, 0});
}

TEST(textures_stand_upright_turn_clockwise_and_flip) {
    scrim_color texels[4][8];
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 8; x++)
            texels[y][x] = (scrim_color){(float)x, (float)y, 0, 1};
    scrim_emitter_desc desc = {.texture = canvas_texture(8, 4, *texels),
                               .flipbook = {2, 1},
                               .keys = &(scrim_particle_key){0, {1, 1, 1, 1}},
                               .key_count = 1};
    draw_one(desc, 0.25, (scrim_color){0});
    assert_pixel(3, 2, 1, 0, 0, 1);
    desc.angle.min = SCRIM_PI / 2;
    draw_one(desc, 0.75, (scrim_color){0});
    check_color(canvas_read().at[3][5], (scrim_color){5, 0, 0, 1}, 0.01f, __LINE__);
}

TEST(each_preset_blends_and_fades_to_nothing) {
    const scrim_color behind = {0.5f, 0.5f, 0.5f, 1};
    const scrim_particle_key keys[] = {{0, {1, 0.5f, 0, 1}}, {0.5f, {1, 0.5f, 0, 0}}};
    const scrim_color at_three_quarters[] = {
        {1, 0.5f, 0, 1},          {0.875f, 0.5f, 0.125f, 1},  {0.875f, 0.5f, 0.125f, 1},
        {1.25f, 0.875f, 0.5f, 1}, {0.5f, 0.3125f, 0.125f, 1}, {1.25f, 0.6875f, 0.125f, 1}};
    for (scrim_blend_preset preset = SCRIM_PRESET_OPAQUE; preset <= SCRIM_PRESET_DUAL_SOURCE; preset++) {
        const scrim_emitter_desc desc = {
            .texture = SOLID(1, 1, 1, 1), .keys = keys, .key_count = 2, .blend = preset, .transmittance = {1, 0.5f, 0}};
        draw_one(desc, 0.125, behind);
        check_color(canvas_read().at[3][3], at_three_quarters[preset], 1e-5f, __LINE__);
        draw_one(desc, 0.75, behind);
        check_color(canvas_read().at[3][3], behind, 0, __LINE__);
    }
    assert_false(scrim_get_state(device)->blend.targets[0].enable ||
                 scrim_get_state(device)->depth_stencil.depth_write_disable);
    assert_null(scrim_get_state(device)->stages[SCRIM_STAGE_GEOMETRY].shader);
}

TEST(an_effect_gets_quads_or_points) {
    scrim_effect *effect = canvas_effect(
        "float4 shade(float4 p : SV_Position, float4 c : COLOR, float2 uv : TEXCOORD) : SV_Target { return float4(uv, "
        "c.a, 1); }\n"
        "float4 place(float3 p : POSITION, float life : LIFE, out float4 c : COLOR) : POSITION {\n"
        "    c = float4(0, 0, life, 1); return float4(p.x - 0.75, 0.75, p.z, 1); }\n"
        "float4 show(float4 c : COLOR) : COLOR { return c; }\n"
        "technique { pass { PixelShader = compile ps_4_0 shade(); }\n"
        "            pass { VertexShader = compile vs_2_0 place(); PixelShader = compile ps_2_0 show(); } }");
    const scrim_emitter_desc desc = {.blend = SCRIM_PRESET_ADDITIVE, .effect = effect};
    draw_one(desc, 0.25, (scrim_color){0});
    assert_pixel(2, 5, 0.125f, 0.875f, 0.75f, 0);
    assert_pixel(1, 1, 0, 0, 0.25f, 0);
    OK(scrim_sorted_begin(device, SCRIM_FAR_IS_GREATER, &error));
    OK(scrim_emitter_draw(emitter, &(scrim_emitter_draw_desc){0}, &error) && scrim_sorted_end(device, &error));
    assert_pixel(1, 1, 0, 0, 0.5f, 0);
    scrim_effect_destroy(effect);
}

TEST(particles_write_depth_only_when_nothing_blends) {
    scrim_effect *adding = canvas_effect("technique10 { pass { AlphaBlendEnable = true; DestBlend = One; } }");
    const scrim_emitter_desc descs[] = {
        {.size = {9}}, {.size = {9}, .blend = SCRIM_PRESET_ALPHA}, {.size = {9}, .effect = adding}};
    const scrim_emitter_draw_desc behind = {.world = scrim_mat4_translation((scrim_vec3){0, 0, 0.25f})};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        draw_one(descs[i], 0, (scrim_color){0});
        OK(scrim_clear_color(device, &canvas.color[0], (float[4]){0}, &error) &&
           scrim_emitter_draw(emitter, &behind, &error));
        assert_int_equal(canvas_read().at[3][3].r > 0, i > 0);
    }
    scrim_effect_destroy(adding);
}

TEST(bad_descriptions_and_limits_are_named) {
    const struct {
        scrim_emitter_desc desc;
        scrim_error_code code;
        const char *words;
    } cases[] = {
        {{.rate = -1}, SCRIM_ERROR_INVALID_ARGUMENT, "rate"},
        {{.gravity.y = NAN}, SCRIM_ERROR_INVALID_ARGUMENT, "gravity"},
        {{.size = {2, 1}}, SCRIM_ERROR_INVALID_ARGUMENT, "size has its max below"},
        {{.flipbook = {2, 2, 5}}, SCRIM_ERROR_INVALID_ARGUMENT, "flipbook"},
        {{.keys = (scrim_particle_key[]){{1}, {0}}, .key_count = 2}, SCRIM_ERROR_INVALID_ARGUMENT, "keys[1]"},
        {{.keys = (scrim_particle_key[17]){0}, .key_count = 17}, SCRIM_ERROR_LIMIT, "16 keys"},
        {{.rate = 1e7f, .lifetime = {2}}, SCRIM_ERROR_LIMIT, "16777216 particles"},
        {{.bursts = &(scrim_burst){0, 1, 1e-6f}, .burst_count = 1}, SCRIM_ERROR_LIMIT, "65536 bursts"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(scrim_emitter_create(device, &cases[i].desc, &error), cases[i].code, cases[i].words);
    make((scrim_emitter_desc){0});
    assert_fails(scrim_emitter_set_time(emitter, INFINITY, &error), SCRIM_ERROR_INVALID_ARGUMENT, "time");
}

#define EMITTER_TEST(name) cmocka_unit_test_setup_teardown(name, canvas_begin_test, end_test)

int main(void) {
    const struct CMUnitTest tests[] = {
        EMITTER_TEST(rates_and_bursts_give_their_counts),
        EMITTER_TEST(motion_follows_gravity_and_drag),
        EMITTER_TEST(keys_and_frames_follow_life),
        EMITTER_TEST(a_frame_depends_on_seed_and_time_alone),
        EMITTER_TEST(shapes_and_cones_are_filled_evenly),
        EMITTER_TEST(bounds_hold_every_particle),
        EMITTER_TEST(quads_face_the_camera_or_the_object_or_the_way_they_go),
        EMITTER_TEST(textures_stand_upright_turn_clockwise_and_flip),
        EMITTER_TEST(each_preset_blends_and_fades_to_nothing),
        EMITTER_TEST(an_effect_gets_quads_or_points),
        EMITTER_TEST(particles_write_depth_only_when_nothing_blends),
        EMITTER_TEST(bad_descriptions_and_limits_are_named),
    };
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
