/* Random sequences of calls against a model that does each at once. A back end puts work off, reorders it by tile and
 * renames storage, and none of that may show. */
#include "harness.h"

enum { WIDTH = 128, HEIGHT = 80, PLAIN = 3, SAMPLES = 4, STEPS = 400 };

/* Reds are multiples of 1/4 well below 2^20, so that all arithmetic is exact. */
typedef struct model {
    scrim_texture *plain[PLAIN], *multisampled, *depth;
    float reds[PLAIN][WIDTH * HEIGHT], sample_reds[WIDTH * HEIGHT][SAMPLES], depths[WIDTH * HEIGHT];
    scrim_buffer *constants;
} model;

static scrim_rect random_rect(void) {
    if (!random_below(4))
        return (scrim_rect){0, 0, WIDTH, HEIGHT};
    scrim_rect rect = {.left = (int32_t)random_below(WIDTH)};
    rect.top = (int32_t)random_below(HEIGHT);
    rect.right = rect.left + (int32_t)random_below(WIDTH - rect.left + 1);
    rect.bottom = rect.top + (int32_t)random_below(HEIGHT - rect.top + 1);
    return rect;
}

static bool holds(scrim_rect rect, int32_t pixel) {
    return pixel % WIDTH >= rect.left && pixel % WIDTH < rect.right && pixel / WIDTH >= rect.top &&
           pixel / WIDTH < rect.bottom;
}

/* The shader gives a constant plus the whole part of the source's opposite pixel, modulo 64. */
static void draw(model *m, uint32_t target, uint32_t source) {
    const bool multisampled = target == PLAIN, adds = random_below(2), tests_depth = !multisampled && random_below(2);
    const uint32_t mask = multisampled && random_below(2) ? random_below(16) : UINT32_MAX;
    const float constant = (float)random_below(8), z = (float)random_below(16) / 16;
    const scrim_rect rect = random_rect();
    SET(targets,
        &(scrim_targets){{{multisampled ? m->multisampled : m->plain[target]}}, {tests_depth ? m->depth : NULL}});
    SET(texture, SCRIM_STAGE_PIXEL, 0, m->plain[source]);
    SET(blend, &(scrim_blend_state){.targets[0] = {adds, .dest = SCRIM_BLEND_ONE}});
    scrim_set_sample_mask(rig.device, mask);
    OK(scrim_buffer_update, m->constants, 0, &constant, sizeof constant);
    draw_rect(rect.left, rect.top, rect.right, rect.bottom, z, RED(0));

    for (int32_t i = 0; i < WIDTH * HEIGHT; i++) {
        if (!holds(rect, i) || (tests_depth && z >= m->depths[i]))
            continue;
        if (tests_depth)
            m->depths[i] = z;
        const float red = constant + (float)((uint32_t)m->reds[source][WIDTH * HEIGHT - 1 - i] % 64);
        float *stored = multisampled ? m->sample_reds[i] : &m->reds[target][i];
        for (uint32_t sample = 0; sample < (multisampled ? SAMPLES : 1); sample++)
            if (mask >> sample & 1)
                stored[sample] = red + (adds ? stored[sample] : 0);
    }
}

static void set_all(float *values, size_t count, float value) {
    for (size_t i = 0; i < count; i++)
        values[i] = value;
}

static void clear(model *m, uint32_t target) {
    const float red = (float)random_below(64);
    OK(scrim_clear_color, rig.device, &(scrim_target){target == PLAIN ? m->multisampled : m->plain[target]},
       (float[4]){red});
    if (target == PLAIN)
        set_all((float *)m->sample_reds, WIDTH * HEIGHT * SAMPLES, red);
    else
        set_all(m->reds[target], WIDTH * HEIGHT, red);
}

static void resolve(model *m, uint32_t to, uint32_t from) {
    OK(scrim_resolve, (scrim_subresource){m->plain[to]},
       (scrim_subresource){from == PLAIN ? m->multisampled : m->plain[from]});
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
        const float *samples = m->sample_reds[i];
        m->reds[to][i] =
            from == PLAIN ? (samples[0] + samples[1] + samples[2] + samples[3]) / SAMPLES : m->reds[from][i];
    }
}

static void update(model *m, uint32_t target) {
    const uint32_t first = random_below(64);
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++)
        m->reds[target][i] = (float)((first + i) % 61);
    OK(scrim_texture_update, (scrim_subresource){m->plain[target]}, m->reds[target], sizeof m->reds[target]);
}

static void check(const float *expected, scrim_texture *texture) {
    const picture drawn = read_picture((scrim_subresource){texture});
    for (uint32_t i = 0; i < WIDTH * HEIGHT * drawn.samples; i++)
        assert_sample(drawn, i / drawn.samples % WIDTH, i / drawn.samples / WIDTH, i % drawn.samples, RED(expected[i]),
                      0);
}

static void take_step(model *m) {
    const uint32_t plain = random_below(PLAIN), other = (plain + 1 + random_below(PLAIN)) % (PLAIN + 1);
    switch (random_below(16)) {
    case 0:
    case 1: clear(m, other); break;
    case 2: resolve(m, plain, other); break;
    case 3: resolve(m, plain, PLAIN); break;
    case 4: update(m, plain); break;
    case 5: check(m->reds[plain], m->plain[plain]); break;
    case 6:
        OK(scrim_clear_depth_stencil, rig.device, &(scrim_target){m->depth}, SCRIM_CLEAR_DEPTH, 0.875f, 0);
        set_all(m->depths, WIDTH * HEIGHT, 0.875f);
        break;
    default:
        for (uint32_t draws = 1 + random_below(3); draws > 0; draws--)
            draw(m, other, plain);
    }
}

DRAW_TEST(random_calls_take_effect_in_order) {
    model *m = ARENA_NEW(&rig.memory, model);
    scrim_texture_desc desc = {.format = SCRIM_FORMAT_R32_FLOAT, .width = WIDTH, .height = HEIGHT, .target = true};
    for (uint32_t i = 0; i < PLAIN; i++)
        m->plain[i] = make_texture(desc);
    use_targets((target_desc){WIDTH, HEIGHT, SAMPLES, SCRIM_FORMAT_R32_FLOAT});
    m->multisampled = rig.targets.color[0].texture;
    desc.format = SCRIM_FORMAT_D32_FLOAT;
    m->depth = make_texture(desc);
    m->constants = use_constants(SCRIM_STAGE_PIXEL, 0, NULL, sizeof(float));
    use_shader("ps_4_0", "float constant; Texture2D source; float4 main(V v) : SV_Target {"
                         "    return constant + (uint)source.Load(int3(float2(128, 80) - v.position.xy, 0)).r % 64; }");
    for (uint32_t step = 0; step < STEPS; step++)
        take_step(m);
    for (uint32_t i = 0; i < PLAIN; i++)
        check(m->reds[i], m->plain[i]);
    check((const float *)m->sample_reds, m->multisampled);
    check(m->depths, m->depth);
}
