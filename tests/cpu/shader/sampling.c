/* The sampler against its model, on seeded random textures, samplers and operations. */
#include <float.h>
#include <math.h>
#include <sys/mman.h>

#include "base/pixels.h"
#include "cpu/shader/view.h"
#include "rig.h"
#include "sampling_model.h"

/* A texture, a sampler, and a shader whose input n is operand n of one resource operation. */
typedef struct trial {
    rig *r;
    test_random random;
    ir_op op;
    uint32_t operands, uniform_operands; /* a bit for each */
    cpu_view_desc texture;
} trial;

#define BIT(operand) (1U << IR_TEXTURE_##operand)
enum { OFFSETS = 7 * BIT(OFFSET), GRADIENTS = 7 * BIT(DDX) | 7 * BIT(DDY) };

static uint32_t draw(trial *t, uint32_t count) { return test_random_below(&t->random, count); }
static float spread(trial *t, float reach) { return test_random_between(&t->random, -reach, reach); }
static float input(const trial *t, int operand, uint32_t lane) {
    return t->operands >> operand & 1 ? bits_float(t->r->inputs[operand][lane]) : 0;
}

static trial begin_trial(uint64_t seed, ir_op op, scrim_resource_kind kind) {
    trial t = {rig_create(SCRIM_STAGE_PIXEL), {seed}, op, BIT(U) | BIT(V)};
    t.r->resource.kind = kind;
    t.r->sampler =
        (scrim_sampler_desc){.address_u = SCRIM_ADDRESS_WRAP, .address_v = SCRIM_ADDRESS_WRAP, .max_lod = FLT_MAX};
    if (kind == SCRIM_RESOURCE_TEXTURE_3D || kind == SCRIM_RESOURCE_TEXTURE_CUBE)
        t.operands |= BIT(W);
    return t;
}

static void end_trial(trial *t) {
    cpu_view_destroy((cpu_view *)t->r->view);
    free((void *)t->texture.mips[0].texels);
    rig_destroy(t->r);
}

/* Fills `texture`, which has its format, samples and top size, with random colours. */
static void make_texture(trial *t, uint32_t mip_count) {
    cpu_view_desc *texture = &t->texture;
    const format_info *format = format_describe(texture->format);
    const cpu_mip top = texture->mips[0];
    size_t starts[SCRIM_MAX_MIPS + 1] = {0};
    for (uint32_t mip = 0; mip < mip_count; mip++) {
        const uint32_t layers =
            t->r->resource.kind == SCRIM_RESOURCE_TEXTURE_3D ? mip_extent(top.layers, mip) : top.layers;
        const cpu_mip size = texture->mips[mip] =
            (cpu_mip){NULL, mip_extent(top.width, mip), mip_extent(top.height, mip), layers};
        starts[mip + 1] = starts[mip] + (size_t)size.width * size.height * layers * MAX(texture->samples, 1);
    }
    uint8_t *texels = malloc(starts[mip_count] * format->bytes + 64);
    assert_non_null(texels);
    memset(texels + starts[mip_count] * format->bytes, 0xff, 64);
    const float reach = format_is_integer(format) ? 1000 : 1;
    for (size_t n = 0; n < starts[mip_count]; n++) {
        float color[1][4];
        for (int channel = 0; channel < 4; channel++)
            color[0][channel] = reach * test_random_between(&t->random, -0.1f, 1);
        pixels_encode(format, texels + n * format->bytes, (const float(*)[4])color, 1);
    }
    for (uint32_t mip = 0; mip < mip_count; mip++)
        texture->mips[mip].texels = texels + starts[mip] * format->bytes;
    texture->mip_count = mip_count;
    t->r->view = cpu_view_create(texture);
    assert_non_null(t->r->view);
}

static scrim_format random_format(trial *t, bool integers_too) {
    for (;;) {
        const scrim_format value = draw(t, SCRIM_FORMAT_BGRA8_SRGB + 1);
        const format_info *format = format_describe(value);
        if (format && !format->decoded && format->bytes != 12 && (integers_too || !format_is_integer(format)))
            return value;
    }
}

static void make_random_texture(trial *t, scrim_format format) {
    const scrim_resource_kind kind = t->r->resource.kind;
    cpu_mip *top = &t->texture.mips[0];
    t->texture.format = format;
    top->width = 1 + draw(t, 24);
    top->height = kind == SCRIM_RESOURCE_TEXTURE_CUBE ? top->width : 1 + draw(t, 24);
    top->layers = kind == SCRIM_RESOURCE_TEXTURE_3D || !draw(t, 4) ? 1 + draw(t, 4) : 1;
    if (top->layers > 1 && kind != SCRIM_RESOURCE_TEXTURE_3D)
        t->operands |= BIT(LAYER);
    top->layers *= kind == SCRIM_RESOURCE_TEXTURE_CUBE ? 6 : 1;
    make_texture(t, kind == SCRIM_RESOURCE_TEXTURE_2D_MS || !draw(t, 3) ? 1 : 1 + draw(t, 6));
}

static void make_random_sampler(trial *t) {
    scrim_sampler_desc *sampler = &t->r->sampler;
    sampler->min_filter = !draw(t, 4);
    sampler->mag_filter = sampler->min_filter ^ !draw(t, 6);
    sampler->mip_filter = draw(t, 2) ? SCRIM_FILTER_LINEAR : draw(t, 3);
    sampler->address_u = draw(t, 3) ? 1 + draw(t, 5) : SCRIM_ADDRESS_WRAP;
    sampler->address_v = draw(t, 2) ? 1 + draw(t, 5) : sampler->address_u;
    sampler->address_w = 1 + draw(t, 5);
    sampler->comparison = 1 + draw(t, 8);
    for (int channel = 0; channel < 4; channel++)
        sampler->border_color[channel] = 0.5f + spread(t, 0.6f);
    if (!draw(t, 4)) {
        sampler->lod_bias = spread(t, 2);
        sampler->min_lod = spread(t, 1);
        sampler->max_lod = 2 + spread(t, 1);
    }
}

static uint32_t random_operand(trial *t, int operand, float quad_centre, float quad_size) {
    if (OFFSETS >> operand & 1)
        return draw(t, 16) - 8;
    if (operand == IR_TEXTURE_LOD && t->op == IR_GATHER)
        return draw(t, 4);
    if (GRADIENTS >> operand & 1 || operand <= IR_TEXTURE_W)
        return float_bits((operand <= IR_TEXTURE_W ? quad_centre : 0) + spread(t, quad_size));
    return float_bits(operand == IR_TEXTURE_COMPARE ? 0.5f + spread(t, 0.6f) : 1 + spread(t, 3));
}

static void make_random_inputs(trial *t) {
    for (uint32_t first = 0; first < BATCH_LANES; first += 4) {
        const float quad_size = exp2f(spread(t, 3) - 4);
        for (int operand = 0; operand < IR_TEXTURE_OPERAND_COUNT; operand++) {
            uint32_t *values = t->r->inputs[operand];
            const float centre = 0.5f + spread(t, 2);
            for (uint32_t lane = first; lane < first + 4; lane++)
                values[lane] = t->uniform_operands >> operand & 1 && lane
                                   ? values[0]
                                   : random_operand(t, operand, centre, quad_size);
        }
    }
}

static void build_shader(trial *t, uint32_t channels) {
    ir_value operands[IR_TEXTURE_OPERAND_COUNT];
    for (uint32_t n = 0; n < IR_TEXTURE_OPERAND_COUNT; n++)
        operands[n] = !(t->operands >> n & 1)        ? IR_NONE
                      : t->uniform_operands >> n & 1 ? ir_uint(t->r->builder, t->r->inputs[n][0])
                                                     : rig_input(t->r, n);
    const ir_value results = ir_emit(t->r->builder, t->op, operands, 0, 0);
    for (uint32_t channel = 0; channel < 4; channel++)
        if (channels >> channel & 1)
            rig_emit(t->r, IR_OUTPUT, channel, rig_emit(t->r, IR_EXTRACT, channel, results));
}

static trial random_trial(uint64_t seed) {
    static const ir_op OPS[] = {IR_SAMPLE, IR_SAMPLE, IR_SAMPLE_LEVEL, IR_SAMPLE_GRAD, IR_GATHER};
    static const scrim_format FAST[] = {SCRIM_FORMAT_RGBA8_UNORM, SCRIM_FORMAT_BGRA8_UNORM, SCRIM_FORMAT_RGBA8_UNORM,
                                        SCRIM_FORMAT_RGBA16_FLOAT};
    static const scrim_format DEPTH[] = {SCRIM_FORMAT_D32_FLOAT, SCRIM_FORMAT_D24_UNORM_S8_UINT,
                                         SCRIM_FORMAT_D16_UNORM};
    const ir_op op = OPS[seed % COUNT_OF(OPS)];
    trial t = begin_trial(seed, op,
                          seed % 7 == 0                      ? SCRIM_RESOURCE_TEXTURE_CUBE
                          : seed % 7 == 1 && op != IR_GATHER ? SCRIM_RESOURCE_TEXTURE_3D
                                                             : SCRIM_RESOURCE_TEXTURE_2D);
    const bool compares = !draw(&t, 5);
    t.texture.stable = draw(&t, 2);
    make_random_texture(&t, compares ? DEPTH[draw(&t, 3)] : draw(&t, 2) ? FAST[draw(&t, 4)] : random_format(&t, false));
    make_random_sampler(&t);
    t.operands |= (compares ? BIT(COMPARE) : 0) | (op == IR_SAMPLE_GRAD              ? GRADIENTS
                                                   : op != IR_SAMPLE || !draw(&t, 4) ? BIT(LOD)
                                                                                     : 0);
    t.operands |= t.r->resource.kind != SCRIM_RESOURCE_TEXTURE_CUBE && !draw(&t, 4) ? OFFSETS : 0;
    t.operands |= op != IR_GATHER && op != IR_SAMPLE_LEVEL && !draw(&t, 8) ? BIT(MIN_LOD) : 0;
    t.uniform_operands = (test_random_bits(&t.random) & ~7U) | (op == IR_GATHER ? BIT(LOD) : 0);
    make_random_inputs(&t);
    return t;
}

static model_lookup lookup_of(const trial *t, uint32_t lane) {
    model_lookup lookup = {&t->texture,
                           &t->r->sampler,
                           t->r->resource.kind,
                           .layer = input(t, IR_TEXTURE_LAYER, lane),
                           .compares = t->operands & BIT(COMPARE),
                           .reference = input(t, IR_TEXTURE_COMPARE, lane)};
    for (int axis = 0; axis < 3; axis++) {
        lookup.coordinates[axis] = input(t, axis, lane);
        lookup.offsets[axis] = t->operands & OFFSETS ? (int32_t)t->r->inputs[IR_TEXTURE_OFFSET + axis][lane] : 0;
    }
    return lookup;
}

static double unlimited_lod(const trial *t, uint32_t lane) {
    const model_lookup lookup = lookup_of(t, lane);
    double gradients[2][3];
    for (uint32_t way = 0, first = lane & ~3U; way < 2; way++)
        for (int axis = 0; axis < 3; axis++)
            gradients[way][axis] = t->op == IR_SAMPLE_GRAD ? input(t, IR_TEXTURE_DDX + 3 * (int)way + axis, lane)
                                                           : input(t, axis, first + 1 + way) - input(t, axis, first);
    return (t->op == IR_SAMPLE_LEVEL ? 0 : model_lod(&lookup, gradients)) + input(t, IR_TEXTURE_LOD, lane) +
           t->r->sampler.lod_bias;
}

/* The bits of `nudge` move the level of detail and each coordinate by their rounding, one way or the other. */
static void expect(const trial *t, uint32_t lane, int nudge, double rgba[4]) {
    model_lookup lookup = lookup_of(t, lane);
    const double reach = t->op == IR_GATHER ? (lookup.kind == SCRIM_RESOURCE_TEXTURE_CUBE ? 1.0 : 0.25) / 100 /
                                                  MIN(t->texture.mips[0].width, t->texture.mips[0].height)
                                            : 1e-6;
    for (int axis = 0; axis < 3 && nudge >= 0; axis++)
        lookup.coordinates[axis] += nudge >> axis & 1 ? reach * 2 : -reach * 2;
    if (t->op == IR_GATHER) {
        model_gather(&lookup, (int)t->r->inputs[IR_TEXTURE_LOD][0], rgba);
        return;
    }
    double lod = unlimited_lod(t, lane) + (nudge < 0 ? 0 : nudge & 8 ? 6e-4 : -6e-4);
    lod = fmax(t->r->sampler.min_lod, fmin(t->r->sampler.max_lod, lod));
    model_sample(&lookup, t->operands & BIT(MIN_LOD) ? fmax(lod, input(t, IR_TEXTURE_MIN_LOD, lane)) : lod, rgba);
}

static bool matches(const trial *t, uint32_t lane, uint32_t channels, int nudge) {
    /* Each of up to four weights is rounded to a 256th, and texels differ by up to 1.2. */
    const double tolerance = t->op == IR_GATHER ? 1e-4 : 4 * 1.2 / 512;
    double expected[4];
    expect(t, lane, nudge, expected);
    for (uint32_t channel = 0; channel < 4; channel++)
        if (channels >> channel & 1 &&
            !(fabs(bits_float(rig_output(t->r, channel)[lane]) - expected[channel]) <= tolerance))
            return false;
    return true;
}

TEST(samples_and_gathers_follow_the_rules) {
    for (uint64_t seed = 0; seed < 1500; seed++) {
        trial t = random_trial(seed);
        const uint32_t channels = t.operands & BIT(COMPARE) && draw(&t, 4) ? 1 : draw(&t, 2) ? 15 : 1 + draw(&t, 15);
        build_shader(&t, channels);
        FOR_EACH_SET (set) {
            assert_true(rig_compile(t.r, set) && rig_run(t.r, set, 0, BATCH_LANES));
            for (uint32_t lane = 0; lane < BATCH_LANES; lane++)
                for (int nudge = -1; !matches(&t, lane, channels, nudge); nudge++)
                    if (nudge == 15)
                        fail_msg("%s: seed %d, %s of %s, lane %u", set->name, (int)seed, IR_OP_INFO[t.op].name,
                                 format_describe(t.texture.format)->name, lane);
        }
        end_trial(&t);
    }
}

static void assert_same_results(const trial *t, uint32_t expected[4][BATCH_LANES], uint32_t first, uint32_t lanes) {
    for (uint32_t channel = 0; channel < 4; channel++)
        assert_memory_equal(rig_output(t->r, channel), expected[channel] + first, lanes * sizeof(uint32_t));
}

static void spoil_some_inputs(trial *t) {
    static const float WILD[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, 1e9f, -1e-9f, 0, 1, 0.5f};
    for (int n = 0; n < 40; n++) {
        const uint32_t operand = draw(t, 2) ? draw(t, 3) : draw(t, IR_TEXTURE_OPERAND_COUNT),
                       lane = draw(t, BATCH_LANES);
        t->r->inputs[operand][lane] = float_bits(WILD[draw(t, COUNT_OF(WILD))]);
    }
}

/* Nor does a colour depend on whether its mip has been copied yet. */
TEST(any_batch_on_any_instruction_set_gives_the_same_bits_even_for_wild_coordinates) {
    for (uint64_t seed = 0; seed < 1000; seed++) {
        trial t = random_trial(seed);
        t.r->sampler.max_anisotropy = draw(&t, 3) ? 0 : 2 + draw(&t, 15);
        build_shader(&t, t.operands & BIT(COMPARE) ? 1 : 15);
        spoil_some_inputs(&t);
        uint32_t whole[4][BATCH_LANES];
        FOR_EACH_SET (set) {
            assert_true(rig_compile(t.r, set) && rig_run(t.r, set, 0, BATCH_LANES));
            for (uint32_t channel = 0; channel < 4 && (set == next_instruction_set(NULL) || !set->has_fma); channel++)
                memcpy(whole[channel], rig_output(t.r, channel), sizeof *whole);
            assert_same_results(&t, whole, 0, BATCH_LANES);
            if (t.texture.stable)
                cpu_view_note_demand(t.r->view, 10000);
            for (uint32_t first = 0, lanes; first < BATCH_LANES; first += lanes) {
                lanes = 4 + 4 * draw(&t, MIN(5, (BATCH_LANES - first) / 4));
                assert_true(rig_run(t.r, set, first, lanes));
                assert_same_results(&t, whole, first, lanes);
            }
        }
        end_trial(&t);
    }
}

TEST(the_widest_and_the_tallest_copies_match_their_textures) {
    static const cpu_mip SIZES[] = {{NULL, SCRIM_MAX_TEXTURE_SIZE, 3, 1}, {NULL, 40, 2048, 1}};
    for (size_t n = 0; n < COUNT_OF(SIZES); n++)
        FOR_EACH_SET (set) {
            trial t = begin_trial(n, IR_SAMPLE_LEVEL, SCRIM_RESOURCE_TEXTURE_2D);
            t.texture = (cpu_view_desc){SCRIM_FORMAT_BGRA8_UNORM, .mips[0] = SIZES[n], .stable = true};
            t.operands |= BIT(LOD);
            make_texture(&t, 2);
            make_random_inputs(&t);
            build_shader(&t, 15);
            assert_true(rig_compile(t.r, set) && rig_run(t.r, set, 0, BATCH_LANES));
            uint32_t direct[4][BATCH_LANES];
            for (uint32_t channel = 0; channel < 4; channel++)
                memcpy(direct[channel], rig_output(t.r, channel), sizeof *direct);
            assert_int_equal(t.r->view->copy.first_ready, 2);
            cpu_view_note_demand(t.r->view, 1 << 20);
            assert_int_equal(t.r->view->copy.first_ready, 0);
            assert_true(rig_run(t.r, set, 0, BATCH_LANES));
            assert_same_results(&t, direct, 0, BATCH_LANES);
            end_trial(&t);
        }
}

static void set_input(trial *t, int operand, uint32_t lane, float value) {
    t->r->inputs[operand][lane] = float_bits(value);
}

TEST(a_flat_colour_comes_out_exactly) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        trial t = begin_trial(seed, IR_SAMPLE, SCRIM_RESOURCE_TEXTURE_2D);
        t.texture = (cpu_view_desc){seed & 1 ? SCRIM_FORMAT_RGBA8_UNORM : SCRIM_FORMAT_RGBA8_SRGB,
                                    .mips[0] = {NULL, 8, 8, 1}, .stable = seed & 2};
        make_texture(&t, 4);
        for (size_t n = 0; n < 64 + 16 + 4 + 1; n++)
            memcpy((uint8_t *)t.texture.mips[0].texels + 4 * n, (uint8_t[]){0, 255, 0, 255}, 4);
        make_random_inputs(&t);
        build_shader(&t, 15);
        FOR_EACH_SET (set) {
            assert_true(rig_compile(t.r, set) && rig_run(t.r, set, 0, BATCH_LANES) &&
                        rig_run(t.r, set, 0, BATCH_LANES));
            for (uint32_t channel = 0; channel < 4; channel++)
                for (uint32_t lane = 0; lane < BATCH_LANES; lane++)
                    assert_int_equal(rig_output(t.r, channel)[lane], float_bits(channel & 1));
        }
        assert_int_equal(t.r->view->copy.first_ready, seed == 3 ? 0 : 4);
        end_trial(&t);
    }
}

TEST(an_infinite_texel_does_not_reach_its_neighbours_centres) {
    trial t = begin_trial(0, IR_SAMPLE_LEVEL, SCRIM_RESOURCE_TEXTURE_2D);
    t.texture = (cpu_view_desc){SCRIM_FORMAT_R32_FLOAT, .mips[0] = {NULL, 3, 1, 1}};
    make_texture(&t, 1);
    memcpy((void *)t.texture.mips[0].texels, (float[]){2, INFINITY, 5}, 12);
    for (uint32_t lane = 0; lane < 3; lane++)
        set_input(&t, IR_TEXTURE_U, lane, ((float)lane + 0.5f) / 3);
    t.operands |= BIT(LOD);
    build_shader(&t, 1);
    FOR_EACH_SET (set) {
        assert_true(rig_compile(t.r, set) && rig_run(t.r, set, 0, 4));
        assert_memory_equal(rig_output(t.r, 0), t.texture.mips[0].texels, 12);
    }
    end_trial(&t);
}

/* A footprint eight texels long and one wide is eight taps from the top mip. */
TEST(anisotropic_filtering_averages_along_the_footprint) {
    trial t = begin_trial(0, IR_SAMPLE_GRAD, SCRIM_RESOURCE_TEXTURE_2D);
    t.texture = (cpu_view_desc){SCRIM_FORMAT_RGBA8_UNORM, .mips[0] = {NULL, 16, 16, 1}};
    make_texture(&t, 5);
    t.r->sampler.max_anisotropy = 8;
    t.operands |= GRADIENTS;
    set_input(&t, IR_TEXTURE_U, 0, 3.5f / 16);
    set_input(&t, IR_TEXTURE_V, 0, 6.0f / 16);
    set_input(&t, IR_TEXTURE_DDX, 0, 1.0f / 16);
    set_input(&t, IR_TEXTURE_DDY + 1, 0, 8.0f / 16);
    build_shader(&t, 1);
    float mean = 0;
    for (size_t y = 2; y < 10; y++)
        mean += (float)t.texture.mips[0].texels[4 * (16 * y + 3)] / 255 / 8;
    FOR_EACH_SET (set) {
        assert_true(rig_compile(t.r, set) && rig_run(t.r, set, 0, 1));
        assert_float_equal(bits_float(rig_output(t.r, 0)[0]), mean, 1e-6);
    }
    end_trial(&t);
}

TEST(the_level_of_detail_can_be_asked_for) {
    for (uint64_t seed = 0; seed < 30; seed++) {
        trial t = begin_trial(seed, IR_QUERY_LOD,
                              seed % 3 == 0   ? SCRIM_RESOURCE_TEXTURE_2D
                              : seed % 3 == 1 ? SCRIM_RESOURCE_TEXTURE_3D
                                              : SCRIM_RESOURCE_TEXTURE_CUBE);
        make_random_texture(&t, SCRIM_FORMAT_R8_UNORM);
        make_random_inputs(&t);
        build_shader(&t, 3);
        FOR_EACH_SET (set) {
            assert_true(rig_compile(t.r, set) && rig_run(t.r, set, 0, BATCH_LANES));
            for (uint32_t lane = 0; lane < BATCH_LANES; lane++) {
                const double lod = unlimited_lod(&t, lane);
                assert_true(fabs(bits_float(rig_output(t.r, 0)[lane]) - CLAMP(lod, 0, t.texture.mip_count - 1.0)) <
                            1.0 / 256);
                assert_true(fabs(bits_float(rig_output(t.r, 1)[lane]) - lod) < 6e-4);
            }
        }
        end_trial(&t);
    }
}

/* Its second mip starts 4 GB in. Only the pages that are touched take any memory. */
TEST(a_texture_may_be_larger_than_offsets_can_reach) {
    const size_t side = SCRIM_MAX_TEXTURE_SIZE, top_size = side * side * 16, size = top_size + top_size / 4 + 64;
    uint8_t *texels = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (texels == MAP_FAILED)
        skip();
    trial t = begin_trial(0, IR_SAMPLE_LEVEL, SCRIM_RESOURCE_TEXTURE_2D);
    t.operands |= BIT(LOD);
    t.r->view = cpu_view_create(&(cpu_view_desc){
        SCRIM_FORMAT_RGBA32_FLOAT, 1, 2, {{texels, side, side, 1}, {texels + top_size, side / 2, side / 2, 1}}});
    for (uint32_t mip = 0; mip < 2; mip++) {
        memcpy(texels + top_size + mip * top_size / 4 - 16, &(float){7.0f + (float)mip}, 4);
        set_input(&t, IR_TEXTURE_U, mip, 1 - 0.5f / (float)(side >> mip));
        set_input(&t, IR_TEXTURE_V, mip, 1 - 0.5f / (float)(side >> mip));
        set_input(&t, IR_TEXTURE_LOD, mip, (float)mip);
    }
    build_shader(&t, 1);
    FOR_EACH_SET (set) {
        assert_true(rig_compile(t.r, set) && rig_run(t.r, set, 0, 2));
        assert_memory_equal(rig_output(t.r, 0), ((float[]){7, 8}), 8);
    }
    end_trial(&t);
    munmap(texels, size);
}

static void expect_fetch(const trial *t, uint32_t lane, double rgba[4]) {
    const uint32_t(*in)[BATCH_LANES] = (const uint32_t(*)[BATCH_LANES])t->r->inputs;
    const bool is_volume = t->r->resource.kind == SCRIM_RESOURCE_TEXTURE_3D;
    const uint32_t samples = MAX(t->texture.samples, 1), selector = in[IR_TEXTURE_LOD][lane];
    const uint32_t mip = samples > 1 ? 0 : selector, sample = samples > 1 ? selector : 0;
    const uint32_t x = in[0][lane] + in[IR_TEXTURE_OFFSET][lane], y = in[1][lane] + in[IR_TEXTURE_OFFSET + 1][lane];
    const uint32_t z = is_volume                  ? in[2][lane] + in[IR_TEXTURE_OFFSET + 2][lane]
                       : t->operands & BIT(LAYER) ? in[IR_TEXTURE_LAYER][lane]
                                                  : 0;
    const cpu_mip *image = &t->texture.mips[MIN(mip, t->texture.mip_count - 1)];
    if (mip < t->texture.mip_count && sample < samples && x < image->width && y < image->height && z < image->layers)
        model_texel(&t->texture, mip, ((z * samples + sample) * image->height + y) * image->width + x, rgba);
    else
        memcpy(rgba, (double[]){0, 0, 0, format_describe(t->texture.format)->channels < 4}, 4 * sizeof *rgba);
}

static double as_number(const trial *t, uint32_t bits) {
    return format_is_integer(format_describe(t->texture.format)) ? (double)(int32_t)bits : bits_float(bits);
}

TEST(fetches_read_every_format_and_give_zeros_outside) {
    static const scrim_resource_kind KINDS[] = {SCRIM_RESOURCE_TEXTURE_2D, SCRIM_RESOURCE_TEXTURE_2D_MS,
                                                SCRIM_RESOURCE_TEXTURE_3D};
    for (uint64_t seed = 0; seed < 300; seed++) {
        trial t = begin_trial(seed, IR_FETCH, KINDS[seed % 3]);
        t.texture.samples = seed % 3 == 1 ? 4 : 1;
        make_random_texture(&t, random_format(&t, true));
        t.operands |= BIT(LOD) | OFFSETS;
        for (int operand = 0; operand < IR_TEXTURE_OPERAND_COUNT; operand++)
            for (uint32_t lane = 0; lane < BATCH_LANES; lane++)
                t.r->inputs[operand][lane] = OFFSETS >> operand & 1 ? draw(&t, 3) - 1
                                             : draw(&t, 30)         ? draw(&t, operand < 2 ? 12 : 4)
                                                                    : test_random_bits(&t.random);
        build_shader(&t, 15);
        FOR_EACH_SET (set) {
            assert_true(rig_compile(t.r, set) && rig_run(t.r, set, 0, BATCH_LANES));
            for (uint32_t lane = 0; lane < BATCH_LANES; lane++) {
                double expected[4];
                expect_fetch(&t, lane, expected);
                for (uint32_t channel = 0; channel < 4; channel++)
                    assert_true(fabs(as_number(&t, rig_output(t.r, channel)[lane]) - expected[channel]) < 5e-5);
            }
        }
        end_trial(&t);
    }
}

/* Runs an operation whose one operand differs between three lanes. */
static void check_words(ir_op op, scrim_resource_kind kind, const cpu_view_desc *view, const uint32_t operands[3],
                        const uint32_t expected[3][4]) {
    trial t = begin_trial(0, op, kind);
    const int operand = op == IR_QUERY_SIZE ? IR_TEXTURE_LOD : IR_TEXTURE_U;
    t.operands = 1U << operand;
    t.r->view = view ? cpu_view_create(view) : NULL;
    memcpy(t.r->inputs[operand], operands, 3 * sizeof *operands);
    build_shader(&t, 15);
    FOR_EACH_SET (set) {
        assert_true(rig_compile(t.r, set) && rig_run(t.r, set, 0, 3));
        for (uint32_t lane = 0; lane < 3; lane++)
            for (uint32_t channel = 0; channel < 4; channel++)
                assert_int_equal(rig_output(t.r, channel)[lane], expected[lane][channel]);
    }
    end_trial(&t);
}

TEST(buffers_sizes_and_empty_slots) {
    static const uint32_t WORDS[256] = {1, 2, 3, 4, 5, 6, 7, 8};
    const uint8_t *bytes = (const uint8_t *)WORDS;
    const cpu_view_desc raw = {SCRIM_FORMAT_UNKNOWN, 1, 1, {{bytes, 28, 1, 1}}},
                        typed = {SCRIM_FORMAT_RGB32_UINT, 1, 1, {{bytes, 28, 1, 1}}};
    const cpu_view_desc cubes = {SCRIM_FORMAT_R8_UNORM, 1, 2, {{bytes, 4, 4, 12}, {bytes + 192, 2, 2, 12}}};
    check_words(IR_FETCH, SCRIM_RESOURCE_RAW_BUFFER, &raw, (uint32_t[]){1, 5, UINT32_MAX - 7},
                (const uint32_t[3][4]){{2, 3, 4, 5}, {6, 7}});
    check_words(IR_FETCH, SCRIM_RESOURCE_TYPED_BUFFER, &typed, (uint32_t[]){0, 1, 2},
                (const uint32_t[3][4]){{1, 2, 3, 1}, {4, 5, 6, 1}, {0, 0, 0, 1}});
    check_words(IR_QUERY_SIZE, SCRIM_RESOURCE_RAW_BUFFER, &raw, (uint32_t[]){0, 0, 0},
                (const uint32_t[3][4]){{7, 1, 1, 1}, {7, 1, 1, 1}, {7, 1, 1, 1}});
    check_words(IR_QUERY_SIZE, SCRIM_RESOURCE_TEXTURE_CUBE, &cubes, (uint32_t[]){0, 1, 2},
                (const uint32_t[3][4]){{4, 4, 2, 2}, {2, 2, 2, 2}, {0, 0, 0, 2}});
    check_words(IR_SAMPLE, SCRIM_RESOURCE_TEXTURE_2D, NULL, (uint32_t[]){0, 1, 2}, (const uint32_t[3][4]){{0}});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_and_gathers_follow_the_rules),
        cmocka_unit_test(any_batch_on_any_instruction_set_gives_the_same_bits_even_for_wild_coordinates),
        cmocka_unit_test(the_widest_and_the_tallest_copies_match_their_textures),
        cmocka_unit_test(a_flat_colour_comes_out_exactly),
        cmocka_unit_test(an_infinite_texel_does_not_reach_its_neighbours_centres),
        cmocka_unit_test(anisotropic_filtering_averages_along_the_footprint),
        cmocka_unit_test(the_level_of_detail_can_be_asked_for),
        cmocka_unit_test(a_texture_may_be_larger_than_offsets_can_reach),
        cmocka_unit_test(fetches_read_every_format_and_give_zeros_outside),
        cmocka_unit_test(buffers_sizes_and_empty_slots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
