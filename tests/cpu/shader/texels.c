/* The vector conversions of every format, against the scalar ones in base/pixels.h. */
#include <math.h>

#include "base/float_mode.h"
#include "base/pixels.h"
#include "rig.h"

enum { COUNT = 4096, LAST_FORMAT = SCRIM_FORMAT_BGRA8_SRGB };

static const format_info *plain_format(int value) {
    const format_info *format = format_describe((scrim_format)value);
    return format && !format->decoded ? format : NULL;
}

static uint32_t field(const format_info *format, const uint32_t texel[4], int channel) {
    return (uint32_t)(texel[format->shift[channel] / 32] >> format->shift[channel] % 32 &
                      ((1ULL << format->bits[channel]) - 1));
}

static void check_decoding(const format_info *format, const uint32_t texel[4], const uint32_t color[4]) {
    float expected[1][4];
    pixels_decode(format, expected, texel, 1);
    for (int channel = 0; channel < 4; channel++) {
        const float wanted = expected[0][channel];
        const float actual = format->type == CHANNEL_UINT   ? (float)color[channel]
                             : format->type == CHANNEL_SINT ? (float)(int32_t)color[channel]
                                                            : bits_float(color[channel]);
        const float tolerance = format->type == CHANNEL_SRGB && wanted < 1 ? wanted * 5e-5f : 0;
        if (!(actual == wanted || fabsf(actual - wanted) <= tolerance || (isnan(actual) && isnan(wanted))))
            fail_msg("%s channel %d is %a, not %a", format->name, channel, actual, wanted);
    }
}

static void check_round_trip(const format_info *format, const uint32_t texel[4], const uint32_t color[4],
                             const uint32_t again[4]) {
    for (int channel = 0; channel < format->channels; channel++) {
        const bool has_two_codes = format->type == CHANNEL_SNORM && bits_float(color[channel]) == -1;
        if (!has_two_codes && !(format->type == CHANNEL_FLOAT && isnan(bits_float(color[channel]))))
            assert_int_equal(field(format, again, channel), field(format, texel, channel));
    }
}

TEST(texels_decode_and_encode_again_to_themselves) {
    static uint32_t texels[COUNT][4], colors[COUNT][4], again[COUNT][4];
    test_random random = {1};
    for (size_t n = 0; n < COUNT; n++)
        for (int word = 0; word < 4; word++)
            texels[n][word] = n < 2 ? (uint32_t)-n : test_random_bits(&random);
    FOR_EACH_SET (set)
        for (int value = 0; value <= LAST_FORMAT; value++) {
            const format_info *format = plain_format(value);
            if (!format)
                continue;
            const float_mode mode = float_mode_enter();
            set->texels->decode(format, texels, colors, COUNT);
            set->texels->encode(format, colors, again, COUNT);
            float_mode_leave(mode);
            for (size_t n = 0; n < COUNT; n++) {
                check_decoding(format, texels[n], colors[n]);
                check_round_trip(format, texels[n], colors[n], again[n]);
            }
        }
}

/* Direct3D allows 0.6 of a step, so the code must be that of a value a tenth of a step to either side, or between. */
static void check_encoding(const format_info *format, const float color[4], const uint32_t texel[4]) {
    uint32_t bounds[2][4] = {0};
    for (int side = 0; side < 2; side++) {
        float moved[1][4];
        for (int channel = 0; channel < 4; channel++)
            moved[0][channel] = color[channel] * (1 + (side ? 1.0f : -1.0f) * (format->type == CHANNEL_FLOAT  ? 0
                                                                               : format->type == CHANNEL_SRGB ? 3e-4f
                                                                                                              : 2e-7f));
        pixels_encode(format, bounds[side], (const float(*)[4])moved, 1);
    }
    for (int channel = 0; channel < format->channels; channel++) {
        const uint32_t low = field(format, bounds[0], channel), high = field(format, bounds[1], channel);
        assert_in_range(field(format, texel, channel), MIN(low, high), MAX(low, high));
    }
}

TEST(colours_are_clamped_and_rounded) {
    static const float SPECIAL[] = {0, 1, -1, 0.5f, 1e-6f, 70000, -70000, INFINITY, -INFINITY, NAN};
    static float colors[COUNT][4];
    static uint32_t texels[COUNT][4];
    test_random random = {2};
    for (size_t n = 0; n < COUNT; n++)
        for (int channel = 0; channel < 4; channel++)
            colors[n][channel] = n < COUNT_OF(SPECIAL) ? SPECIAL[n] : test_random_between(&random, -1.1f, 1.1f);
    FOR_EACH_SET (set)
        for (int value = 0; value <= LAST_FORMAT; value++) {
            const format_info *format = plain_format(value);
            if (!format || format_is_integer(format))
                continue;
            set->texels->encode(format, colors, texels, COUNT);
            for (size_t n = 0; n < COUNT; n++)
                check_encoding(format, colors[n], texels[n]);
        }
}

TEST(integers_saturate) {
    const int32_t colors[16][4] = {{300, -300, 127, -128}};
    uint32_t texels[16][4];
    FOR_EACH_SET (set) {
        set->texels->encode(format_describe(SCRIM_FORMAT_RGBA8_SINT), colors, texels, 16);
        assert_int_equal(texels[0][0], 0x807f807f);
        set->texels->encode(format_describe(SCRIM_FORMAT_RGBA8_UINT), colors, texels, 16);
        assert_int_equal(texels[0][0], 0xff7fffff);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(texels_decode_and_encode_again_to_themselves),
        cmocka_unit_test(colours_are_clamped_and_rounded),
        cmocka_unit_test(integers_saturate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
