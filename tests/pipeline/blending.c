/* The blend equation on every kind of format, its order, and several targets. */
#include "base/format.h"
#include "blend_equation.h"

enum { ROW = 8, MAX_CASES = BLEND_FACTOR_COUNT * BLEND_FACTOR_COUNT };

/* Each case is a row of the target, drawn with its own state. */
typedef struct sweep {
    const format_info *format;
    uint32_t count;
    scrim_target_blend blends[MAX_CASES];
    rgba factors[MAX_CASES], sources[MAX_CASES][ROW], seconds[MAX_CASES][ROW], destinations[MAX_CASES][ROW];
} sweep;

/* Vulkan clamps a factor of 1 - x on a signed target, and may clamp SRC_ALPHA_SAT on a float one. */
static rgba random_input(const format_info *format) {
    rgba color = random_color(format->type != CHANNEL_SNORM ? -0.25f : rig.on_cpu ? -1.25f : 0, 1.25f);
    if (format->type == CHANNEL_FLOAT && !rig.on_cpu)
        color.a = CLAMP(color.a, 0, 1);
    return color;
}

/* The CPU gets every pair of factors. Each state costs Vulkan a compilation, so it gets each factor on each side. */
static sweep *make_sweep(scrim_format format) {
    sweep *s = ARENA_NEW(&rig.memory, sweep);
    s->format = format_describe(format);
    s->count = rig.on_cpu ? MAX_CASES : BLEND_FACTOR_COUNT;
    for (uint32_t i = 0; i < s->count; i++) {
        const uint32_t other = (i / BLEND_FACTOR_COUNT + i + format) % BLEND_FACTOR_COUNT;
        s->blends[i] = random_blend(nth_factor(i % BLEND_FACTOR_COUNT), nth_factor(other),
                                    i % 3 ? SINGLE_SOURCE_FACTOR_COUNT : BLEND_FACTOR_COUNT);
        s->factors[i] = random_input(s->format);
        for (uint32_t x = 0; x < ROW; x++) {
            s->sources[i][x] = random_input(s->format);
            s->seconds[i][x] = random_input(s->format);
            s->destinations[i][x] = random_input(s->format);
        }
    }
    return s;
}

static double linear_to_srgb(double c) { return c <= 0.0031308 ? 12.92 * c : 1.055 * pow(c, 1 / 2.4) - 0.055; }

/* In steps of the format; a float's step is that of values from 2 to 4, which the terms can reach. */
static double error_in_steps(const format_info *format, int channel, double value, double exact) {
    if (format->type == CHANNEL_FLOAT)
        return fabs(value - exact) / (format->bits[0] == 16 ? 0x1p-9 / 0.6 : 0x1p-20);
    if (format->type == CHANNEL_SRGB && channel < 3) {
        /* A GPU may round the terms to sRGB, and their steps are far larger than those of a small difference. */
        const double encoded = 255 * fabs(linear_to_srgb(value) - linear_to_srgb(exact));
        return rig.on_cpu ? encoded : MIN(encoded, 255 * fabs(value - exact));
    }
    return fabs(value - exact) * ((1 << (format->bits[channel] - (format->type == CHANNEL_SNORM))) - 1);
}

static void check_case(const sweep *s, uint32_t i, uint32_t x, rgba before, rgba after) {
    const double high = s->format->type == CHANNEL_FLOAT ? INFINITY : 1;
    const double low = s->format->type == CHANNEL_UNORM || s->format->type == CHANNEL_SRGB ? 0 : -high;
    blend_inputs in;
    double result[4];
    blend_load(in.source, s->sources[i][x], low, high);
    blend_load(in.second, s->seconds[i][x], low, high);
    blend_load(in.factor, s->factors[i], low, high);
    blend_load(in.destination, before, low, high);
    blend_load(result, after, low, high);
    const scrim_target_blend *blend = &s->blends[i];
    /* A GPU may round the inputs and each product to the format. */
    const double tolerance = rig.on_cpu ? 0.6 : 2.5;
    for (int c = 0; c < s->format->channels; c++) {
        const double exact = CLAMP(blend_channel(blend, &in, c), low, high);
        if (!(error_in_steps(s->format, c, result[c], exact) <= tolerance))
            fail_msg("%s, factors %d, %d, %d, %d, operations %d, %d: channel %d is %.9g, not %.9g", s->format->name,
                     blend->src, blend->dest, blend->src_alpha, blend->dest_alpha, blend->op, blend->op_alpha, c,
                     result[c], exact);
    }
}

static void check_sweep(uint32_t format) {
    const sweep *s = make_sweep(format);
    use_targets((target_desc){ROW, s->count, .color = format});
    use_shader("ps_4_0", "Texture2D a, b; void main(V v, out float4 s : SV_Target0, out float4 s1 : SV_Target1) {"
                         "    s = a.Load(int3(v.position.xy, 0)); s1 = b.Load(int3(v.position.xy, 0)); }");
    for (uint32_t slot = 0; slot < 2; slot++)
        SET(texture, SCRIM_STAGE_PIXEL, slot,
            make_texture((scrim_texture_desc){.format = SCRIM_FORMAT_RGBA32_FLOAT,
                                              .width = ROW,
                                              .height = s->count,
                                              .data = slot ? s->seconds : s->sources}));
    void *texels = arena_alloc(&rig.memory, 1, sizeof s->destinations);
    OK(scrim_format_convert, format, texels, SCRIM_FORMAT_RGBA32_FLOAT, s->destinations, ROW, s->count);
    OK(scrim_texture_update, (scrim_subresource){rig.targets.color[0].texture}, texels, sizeof s->destinations);
    const picture before = read_color(0);
    for (uint32_t i = 0; i < s->count; i++) {
        SET(blend, &(scrim_blend_state){.targets[0] = s->blends[i]});
        scrim_set_blend_factor(rig.device, CHANNELS(s->factors[i]));
        draw_rect(0, i, ROW, i + 1, 0, RED(0));
    }
    const picture after = read_color(0);
    for (uint32_t i = 0; i < s->count * ROW; i++)
        check_case(s, i / ROW, i % ROW, before.values[i], after.values[i]);
}

__attribute__((constructor)) static void register_sweeps(void) {
#define SWEEP(format) harness_register("blending_follows_the_equation_on_" #format, check_sweep, SCRIM_FORMAT_##format)
    SWEEP(RGBA8_UNORM);
    SWEEP(BGRA8_UNORM);
    SWEEP(RGBA8_SRGB);
    SWEEP(BGRA8_SRGB);
    SWEEP(RGBA8_SNORM);
    SWEEP(R8_UNORM);
    SWEEP(RG8_UNORM);
    SWEEP(RGB10A2_UNORM);
    SWEEP(RGBA16_UNORM);
    SWEEP(RGBA16_FLOAT);
    SWEEP(RG16_FLOAT);
    SWEEP(RGBA32_FLOAT);
    SWEEP(R32_FLOAT);
}

/* The presets are where a back end has its quick paths. */
SAMPLES_TEST(blend_presets_do_what_they_say) {
    static const rgba EXPECTED[] = {
        [SCRIM_PRESET_OPAQUE] = {0.4f, 0.2f, 0, 0.25f},
        [SCRIM_PRESET_ALPHA] = {0.25f, 0.35f, 0.75f, 0.7f},
        [SCRIM_PRESET_PREMULTIPLIED] = {0.55f, 0.5f, 0.75f, 0.7f},
        [SCRIM_PRESET_ADDITIVE] = {0.3f, 0.45f, 1, 0.6f},
        [SCRIM_PRESET_MULTIPLY] = {0.08f, 0.08f, 0, 0.6f},
        [SCRIM_PRESET_DUAL_SOURCE] = {0.6f, 0.4f, 0.125f, 0.55f},
    };
    use_targets((target_desc){20, 10, samples, SCRIM_FORMAT_RGBA8_UNORM});
    use_shader("ps_4_0", "void main(V v, out float4 s : SV_Target0, out float4 s1 : SV_Target1) {"
                         "    s = v.color; s1 = float4(1, 0.5, 0.125, 0.5); }");
    for (scrim_blend_preset preset = 0; preset < COUNT_OF(EXPECTED); preset++) {
        const scrim_blend_state blend = scrim_blend_from_preset(preset);
        SET(blend, &blend);
        OK(scrim_clear_color, rig.device, &rig.targets.color[0], (float[]){0.2f, 0.4f, 1, 0.6f});
        draw_rect(0, 0, 20, 10, 0, (rgba){0.4f, 0.2f, 0, 0.25f});
        assert_all(read_color(0), EXPECTED[preset], (rig.on_cpu ? 0.6 : 1.5) / 255);
    }
}

DRAW_TEST(blending_keeps_nan_on_float_targets_and_drops_it_on_others) {
    use_shader("ps_4_0", "float4 color; float4 main() : SV_Target { return color; }");
    use_constants(SCRIM_STAGE_PIXEL, 0, &(rgba){NAN, INFINITY, -INFINITY, 0}, sizeof(rgba));
    use_targets((target_desc){1, 1, .color = SCRIM_FORMAT_RGBA8_UNORM});
    fill(0, RED(0));
    assert_all(read_color(0), (rgba){0, 1, 0, 0}, 0);
    use_targets((target_desc){1, 1});
    SET(blend, &(scrim_blend_state){.targets[0] = {true, SCRIM_BLEND_SRC_ALPHA, .write_mask = SCRIM_WRITE_RED}});
    fill(0, RED(0));
    const float product = picture_at(read_color(0), 0, 0, 0).r;
    assert_true(isnan(product) || (!rig.on_cpu && product == 0)); /* Vulkan lets a factor of 0 win */
}

/* result = source - destination, so any two fragments that change places change it. */
DRAW_TEST(blending_keeps_the_order_of_draws_instances_and_primitives) {
    enum { SIZE = 4, COUNT = 5000, INSTANCES = 3, DRAWS = 2 };
    use_targets((target_desc){SIZE, SIZE, .color = SCRIM_FORMAT_R32_FLOAT});
    use_shader("ps_4_0", "float4 main(nointerpolation float4 c : COLOR) : SV_Target { return c; }");
    use_shader(
        "vs_4_0",
        "V main(float4 p : POSITION, float4 c : COLOR, uint i : SV_InstanceID) { V v = {p, c * (i + 1)}; return v; }");
    SET(blend, &(scrim_blend_state){.targets[0] = {true, SCRIM_BLEND_ONE, SCRIM_BLEND_ONE, SCRIM_BLEND_OP_SUBTRACT}});
    test_vertex *vertices = ARENA_ARRAY(&rig.memory, test_vertex, 3 * COUNT);
    uint32_t *pixels = ARENA_ARRAY(&rig.memory, uint32_t, COUNT);
    float expected[SIZE * SIZE] = {0};
    for (uint32_t draw = 0; draw < DRAWS; draw++) {
        for (uint32_t i = 0; i < COUNT; i++) {
            const uint32_t x = random_below(SIZE), y = random_below(SIZE), value = random_below(1000);
            pixels[i] = y * SIZE + x;
            for (uint32_t k = 0; k < 3; k++)
                vertices[3 * i + k] = vertex_at(x + 1.5 * (k == 1), y + 1.5 * (k == 2), 0, RED(value));
        }
        use_vertices(vertices, 3 * COUNT);
        DRAW(.count = 3 * COUNT, .instance_count = INSTANCES);
        for (uint32_t instance = 1; instance <= INSTANCES; instance++)
            for (uint32_t i = 0; i < COUNT; i++)
                expected[pixels[i]] = vertices[3 * i].color.r * (float)instance - expected[pixels[i]];
    }
    const picture drawn = read_color(0);
    for (uint32_t i = 0; i < SIZE * SIZE; i++)
        assert_pixel(drawn, i % SIZE, i / SIZE, RED(expected[i]), 0);
}

DRAW_TEST(write_masks_apply_without_blending) {
    static const scrim_format FORMATS[] = {SCRIM_FORMAT_BGRA8_UNORM, SCRIM_FORMAT_RGB10A2_UNORM,
                                           SCRIM_FORMAT_RGBA16_FLOAT};
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        use_targets((target_desc){16, 1, .color = FORMATS[i]});
        for (uint32_t mask = 0; mask < 16; mask += rig.on_cpu ? 1 : 5) {
            SET(blend, &(scrim_blend_state){.targets[0].write_mask = mask ? mask : SCRIM_MASK_NONE});
            draw_rect(mask, 0, mask + 1, 1, 0, (rgba){1, 1, 1, 1});
            assert_pixel(read_color(0), mask, 0, (rgba){mask & 1, mask >> 1 & 1, mask >> 2 & 1, mask >> 3}, 1e-3);
        }
    }
}

static void use_eight_targets(uint32_t samples) {
    static const scrim_format FORMATS[] = {SCRIM_FORMAT_RGBA32_FLOAT, SCRIM_FORMAT_RGBA16_FLOAT,
                                           SCRIM_FORMAT_RGBA8_UNORM, SCRIM_FORMAT_BGRA8_UNORM};
    use_targets((target_desc){70, 5, samples});
    for (uint32_t slot = 0; slot < SCRIM_MAX_TARGETS; slot++) {
        rig.targets.color[slot].texture = make_texture((scrim_texture_desc){
            .format = FORMATS[slot % 4], .width = 70, .height = 5, .samples = samples, .target = true});
        OK(scrim_clear_color, rig.device, &rig.targets.color[slot], (float[]){0.2f, 0.2f, 0.2f, 0.2f});
    }
    SET(targets, &rig.targets);
}

SAMPLES_TEST(eight_targets_blend_alike_or_independently) {
    use_shader("ps_4_0",
               "void main(out float4 colors[8] : SV_Target) { for (int i = 0; i < 8; i++) colors[i] = 0.1 * i; }");
    scrim_blend_state state = {0};
    for (uint32_t slot = 0; slot < SCRIM_MAX_TARGETS; slot++)
        state.targets[slot] =
            (scrim_target_blend){slot % 3 != 1, .dest = SCRIM_BLEND_ONE, .dest_alpha = SCRIM_BLEND_ONE,
                                 .write_mask = slot % 2 ? SCRIM_WRITE_ALL : SCRIM_WRITE_RED};
    for (int independent = 0; independent < 2; independent++) {
        use_eight_targets(samples);
        state.independent = independent;
        SET(blend, &state);
        fill(0, RED(0));
        for (uint32_t slot = 0; slot < SCRIM_MAX_TARGETS; slot++) {
            const scrim_target_blend *blend = &state.targets[independent ? slot : 0];
            const float red = 0.1f * (float)slot + (blend->enable ? 0.2f : 0),
                        rest = blend->write_mask > 1 ? red : 0.2f;
            assert_all(read_color(slot), (rgba){red, rest, rest, rest}, 1.1 / 255);
        }
    }
}

DRAW_TEST(targets_without_an_output_are_untouched) {
    use_eight_targets(1);
    scrim_targets gapped = rig.targets;
    gapped.color[0].texture = gapped.color[3].texture = NULL;
    SET(targets, &gapped);
    use_shader("ps_4_0", "void main(out float4 a : SV_Target3, out float4 b : SV_Target4) { a = b = 1; }");
    fill(0, RED(0));
    for (uint32_t slot = 0; slot < SCRIM_MAX_TARGETS; slot++) {
        const float value = slot == 4 ? 1 : 0.2f;
        assert_all(read_color(slot), (rgba){value, value, value, value}, 1e-3);
    }
}

/* ---- Coverage ---- */

static void check_coverage(uint32_t mask) {
    const picture colors = read_color(0), depths = read_depth();
    for (uint32_t sample = 0; sample < rig.samples; sample++) {
        assert_near(picture_at(colors, 0, 0, sample).r, mask >> sample & 1, 1e-5);
        assert_near(picture_at(depths, 0, 0, sample).r, ~mask >> sample & 1, 0);
    }
    clear_targets();
}

SAMPLES_TEST(coverage_is_cut_by_the_sample_mask_and_by_the_shader) {
    use_targets((target_desc){1, 1, samples, .depth = SCRIM_FORMAT_D32_FLOAT});
    scrim_set_sample_mask(rig.device, 0xb6);
    fill(0, RED(1));
    check_coverage(0xb6);

    /* SV_Coverage also turns alpha-to-coverage off. */
    use_shader("ps_4_1", "float4 main(nointerpolation float4 c : COLOR, out uint mask : SV_Coverage) : SV_Target {"
                         "    mask = c.g; return float4(1, 0, 0, 0); }");
    SET(blend, &(scrim_blend_state){.alpha_to_coverage = true});
    scrim_set_sample_mask(rig.device, 0xdb);
    fill(0, (rgba){.g = 0x37d});
    check_coverage(0xdb & 0x7d);
    fill(0, (rgba){.g = 0xfe});
    check_coverage(0xdb & 0xfe);
}

SAMPLES_TEST(coverage_grows_with_alpha) {
    enum { BLOCK = 8, LEVELS = 19 };
    use_targets((target_desc){BLOCK, BLOCK * LEVELS, samples, .depth = SCRIM_FORMAT_D32_FLOAT});
    SET(blend, &(scrim_blend_state){.alpha_to_coverage = true});
    use_shader("ps_4_0", "float4 main(nointerpolation float4 c : COLOR) : SV_Target { return c; }");
    for (uint32_t level = 0; level < LEVELS; level++)
        draw_rect(0, BLOCK * level, BLOCK, BLOCK * (level + 1), 0, (rgba){1, 0, 0, ((float)level - 1) / 16});
    const picture colors = read_color(0), depths = read_depth();
    const uint32_t count = BLOCK * BLOCK * samples;
    uint32_t previous = 0;
    for (uint32_t level = 0; level < LEVELS; level++) {
        const float alpha = ((float)level - 1) / 16;
        uint32_t covered = 0;
        for (uint32_t i = level * count; i < (level + 1) * count; i++) {
            covered += colors.values[i].r == 1;
            assert_near(colors.values[i].a, colors.values[i].r * alpha, 0);
            assert_near(depths.values[i].r, 1 - colors.values[i].r, 0);
        }
        assert_true(covered >= previous);
        assert_near((double)covered / count, CLAMP(alpha, 0, 1), alpha <= 0 || alpha >= 1 ? 0 : 1.0 / samples);
        previous = covered;
    }
    clear_targets();
    fill(0, (rgba){1, 0, 0, NAN});
    assert_all(read_color(0), (rgba){0}, 0);
}

DRAW_TEST(coverage_from_the_first_alpha_serves_every_target) {
    use_eight_targets(4);
    rig.targets.color[0].texture = NULL;
    SET(targets, &rig.targets);
    SET(blend, &(scrim_blend_state){.alpha_to_coverage = true});
    use_shader("ps_4_0",
               "void main(V v, out float4 a : SV_Target0, out float4 b : SV_Target4) { a = v.color; b = 1; }");
    fill(0, (rgba){.a = 0});
    assert_all(read_color(4), (rgba){0.2f, 0.2f, 0.2f, 0.2f}, 0);
    fill(0, (rgba){.a = 2});
    assert_all(read_color(4), (rgba){1, 1, 1, 1}, 0);
}
