/* Conversions, block decoding and mips, against the specification's formulas. */
#include "base/format.h"
#include "harness.h"

static void convert(scrim_format to, void *destination, scrim_format from, const void *source, uint32_t count) {
    OK(scrim_format_convert, to, destination, from, source, count, 1);
}

static uint32_t encode(scrim_format format, rgba color) {
    uint32_t texel = 0;
    convert(format, &texel, SCRIM_FORMAT_RGBA32_FLOAT, &color, 1);
    return texel;
}

static double srgb_to_linear(double c) { return c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4); }

DRAW_TEST(formats_have_names_and_sizes) {
    assert_string_equal(scrim_format_name(SCRIM_FORMAT_D24_UNORM_S8_UINT), "D24_UNORM_S8_UINT");
    assert_null(scrim_format_name(1));
    assert_int_equal(scrim_format_image_size(SCRIM_FORMAT_RGBA16_FLOAT, 3, 5), 120);
    assert_int_equal(scrim_format_image_size(SCRIM_FORMAT_BC1_UNORM, 5, 1), 16);
    assert_int_equal(scrim_format_image_size(SCRIM_FORMAT_BC3_SRGB, 9, 8), 96);
    assert_int_equal(scrim_format_image_size(SCRIM_FORMAT_UNKNOWN, 1, 1), 0);
    assert_true(scrim_format_image_size(SCRIM_FORMAT_RGBA32_FLOAT, UINT32_MAX, UINT32_MAX) == SIZE_MAX);
}

DRAW_TEST(formats_encode_by_the_rules) {
    assert_int_equal(encode(SCRIM_FORMAT_RGBA8_UNORM, (rgba){NAN, -1, 0.5f, 7}), 0xff800000);
    assert_int_equal(encode(SCRIM_FORMAT_BGRA8_UNORM, (rgba){1, 0.2f, 0, INFINITY}), 0xffff3300);
    assert_int_equal(encode(SCRIM_FORMAT_RGBA8_SRGB, (rgba){0.5f, NAN, 1, 0.5f}), 0x80ff00bc);
    assert_int_equal(encode(SCRIM_FORMAT_RGBA8_SNORM, (rgba){-2, -0.5f, NAN, 1}), 0x7f00c081);
    assert_int_equal(encode(SCRIM_FORMAT_RGB10A2_UNORM, (rgba){1, 0, 0.5f, 0.34f}), 1U << 30 | 512 << 20 | 1023);
    assert_int_equal(encode(SCRIM_FORMAT_RGBA8_UINT, (rgba){-1, 3.9f, 300, NAN}), 0x00ff0300);
    assert_int_equal(encode(SCRIM_FORMAT_RG16_SINT, (rgba){-1e9f, -2.5f}), 0xfffe8000);
    assert_int_equal(encode(SCRIM_FORMAT_R32_UINT, (rgba){1e20f}), UINT32_MAX);
    assert_int_equal(encode(SCRIM_FORMAT_RG16_FLOAT, (rgba){-1.5f, 1e9f}), 0x7bffbe00);
    assert_int_equal(encode(SCRIM_FORMAT_RG16_FLOAT, (rgba){0x1p-24f, INFINITY}), 0x7c000001);
    assert_int_equal(encode(SCRIM_FORMAT_D24_UNORM_S8_UINT, (rgba){1}), 0xffffff);
}

DRAW_TEST(formats_decode_by_the_rules) {
    rgba color;
    convert(SCRIM_FORMAT_RGBA32_FLOAT, &color, SCRIM_FORMAT_RG8_SNORM, (uint8_t[]){0x80, 0x81}, 1);
    assert_memory_equal(&color, (&(rgba){-1, -1, 0, 1}), sizeof color);
    for (uint32_t step = 0; step < 256; step++) {
        convert(SCRIM_FORMAT_RGBA32_FLOAT, &color, SCRIM_FORMAT_BGRA8_SRGB, (uint8_t[]){0, 0, step, step}, 1);
        assert_near(color.r, (float)srgb_to_linear(step / 255.0), 0);
        assert_near(color.a, (float)step / 255, 0);
        if (step < 255) {
            assert_int_equal(encode(SCRIM_FORMAT_RGBA8_SRGB, (rgba){srgb_to_linear((step + 0.499) / 255)}), step);
            assert_int_equal(encode(SCRIM_FORMAT_RGBA8_SRGB, (rgba){srgb_to_linear((step + 0.501) / 255)}), step + 1);
        }
    }
}

DRAW_TEST(formats_keep_every_code_through_floats) {
    enum { COUNT = 1 << 16 };
    static const scrim_format FORMATS[] = {SCRIM_FORMAT_R16_UNORM, SCRIM_FORMAT_R16_FLOAT, SCRIM_FORMAT_R16_UINT,
                                           SCRIM_FORMAT_RG8_UNORM};
    uint16_t *codes = ARENA_ARRAY(&rig.memory, uint16_t, COUNT), *again = ARENA_ARRAY(&rig.memory, uint16_t, COUNT);
    rgba *colors = ARENA_ARRAY(&rig.memory, rgba, COUNT);
    for (uint32_t i = 0; i < COUNT; i++)
        codes[i] = (uint16_t)i;
    for (size_t f = 0; f < COUNT_OF(FORMATS); f++) {
        convert(SCRIM_FORMAT_RGBA32_FLOAT, colors, FORMATS[f], codes, COUNT);
        convert(FORMATS[f], again, SCRIM_FORMAT_RGBA32_FLOAT, colors, COUNT);
        for (uint32_t i = 0; i < COUNT; i++)
            if (!isnan(colors[i].r))
                assert_int_equal(again[i], i);
    }
    uint32_t swapped;
    convert(SCRIM_FORMAT_BGRA8_SRGB, &swapped, SCRIM_FORMAT_RGBA8_SRGB, &(uint32_t){0x11223344}, 1);
    assert_int_equal(swapped, 0x11443322);
}

/* Each colour format is cleared, drawn to and loaded by a shader. */
DRAW_TEST(formats_store_what_clears_and_draws_give_them) {
    const rgba fractions = {0.25f, 1, 0, 1}, integers = {3, 100, 0, 1};
    for (scrim_format format = 1; format < 128; format++) {
        const format_info *info = format_describe(format);
        if (!info || info->decoded || info->depth || info->channels == 3)
            continue;
        const char *type = info->type == CHANNEL_UINT ? "uint4" : info->type == CHANNEL_SINT ? "int4" : "float4";
        const rgba color = format_is_integer(info) ? integers : fractions;
        uint8_t expected[32];
        convert(format, expected, SCRIM_FORMAT_RGBA32_FLOAT, (rgba[]){color, color}, 2);
        use_targets((target_desc){2, 1, .color = format});
        use_shader("ps_4_0", arena_print(&rig.memory,
                                         "%s main(nointerpolation float4 c : COLOR) : SV_Target { return c; }", type));
        OK(scrim_clear_color, rig.device, &rig.targets.color[0], CHANNELS(color));
        draw_rect(1, 0, 2, 1, 0, color);
        const scrim_subresource image = {rig.targets.color[0].texture};
        if (memcmp(read_bytes(image), expected, 2 * info->bytes) != 0)
            fail_msg("%s holds other bytes", info->name);

        use_targets((target_desc){1, 1});
        use_shader("ps_4_0",
                   arena_print(&rig.memory, "Texture2D<%s> t; float4 main() : SV_Target { return t.Load(0); }", type));
        SET(texture, SCRIM_STAGE_PIXEL, 0, image.texture);
        fill(0, color);
        assert_all(read_color(0), picture_at(read_picture(image), 0, 0, 0), info->type == CHANNEL_SRGB ? 1e-3 : 1e-6);
    }
}

/* ---- Blocks ---- */

static const uint32_t *decode_block(scrim_format format, const void *block) {
    uint32_t *texels = ARENA_ARRAY(&rig.memory, uint32_t, 16);
    OK(scrim_format_convert, format_describe(format)->decoded, texels, format, block, 4, 4);
    return texels;
}

/* Indices 0 to 3 along each row, and 0 to 7 twice. */
#define COLOR_INDICES 0xe4, 0xe4, 0xe4, 0xe4
#define CHANNEL_INDICES 0x88, 0xc6, 0xfa, 0x88, 0xc6, 0xfa

DRAW_TEST(blocks_decode_their_colors) {
    const uint32_t four[] = {0xff0000ff, 0xffff0000, 0xff5500aa, 0xffaa0055};
    assert_memory_equal(decode_block(SCRIM_FORMAT_BC1_UNORM, (uint8_t[]){0, 0xf8, 0x1f, 0, COLOR_INDICES}), four, 16);
    const uint32_t three[] = {0xff000000, 0xff008200, 0xff004100, 0};
    assert_memory_equal(decode_block(SCRIM_FORMAT_BC1_SRGB, (uint8_t[]){0, 0, 0, 0x04, COLOR_INDICES}) + 12, three, 16);
    /* With an alpha block there are always four colours. */
    const uint32_t explicit[] = {0x00ff0000, 0x110000ff, 0x88aa0055, 0xff5500aa};
    assert_memory_equal(decode_block(SCRIM_FORMAT_BC2_UNORM,
                                     (uint8_t[]){0x10, 0xf8, 0, 0, 0, 0, 0, 0, 0x1f, 0, 0, 0xf8, COLOR_INDICES}),
                        explicit, 16);
    const uint32_t interpolated[] = {0x460000ff, 0x00ff0000, 0x3c5500aa, 0x32aa0055};
    assert_memory_equal(
        decode_block(SCRIM_FORMAT_BC3_UNORM, (uint8_t[]){70, 0, CHANNEL_INDICES, 0, 0xf8, 0x1f, 0, COLOR_INDICES}),
        interpolated, 16);
}

DRAW_TEST(blocks_decode_their_channels) {
    const uint8_t eight[] = {255, 0, 219, 182, 146, 109, 73, 36};
    assert_memory_equal(decode_block(SCRIM_FORMAT_BC4_UNORM, (uint8_t[]){255, 0, CHANNEL_INDICES}), eight, 8);
    const int8_t six[] = {-127, 73, -87, -47, -7, 33, -127, 127};
    assert_memory_equal(decode_block(SCRIM_FORMAT_BC4_SNORM, (uint8_t[]){0x80, 73, CHANNEL_INDICES}), six, 8);
    const uint8_t pairs[] = {10, 7, 60, 0, 20, 6, 30, 5, 40, 4, 50, 3, 0, 2, 255, 1};
    assert_memory_equal(
        decode_block(SCRIM_FORMAT_BC5_UNORM, (uint8_t[]){10, 60, CHANNEL_INDICES, 7, 0, CHANNEL_INDICES}), pairs, 16);
}

DRAW_TEST(blocks_make_textures_of_any_size) {
    /* 5x2 takes two blocks, and its 2x1 mip one. */
    const uint8_t blocks[3][8] = {{1, 2, CHANNEL_INDICES}, {9, 9}, {4, 4}};
    scrim_texture *texture = make_texture(
        (scrim_texture_desc){.format = SCRIM_FORMAT_BC4_UNORM, .width = 5, .height = 2, .mips = 2, .data = blocks});
    use_targets((target_desc){5, 3});
    use_shader("ps_4_0", "Texture2D t; float4 main(V v) : SV_Target {"
                         "    return 255 * t.Load(int3(v.position.x, v.position.y % 2, v.position.y > 2)); }");
    SET(texture, SCRIM_STAGE_PIXEL, 0, texture);
    OK(scrim_texture_update, (scrim_subresource){texture, 1}, (uint8_t[8]){5, 5}, 8);
    fill(0, RED(0));
    assert_reds(read_color(0), "12119"
                               "22.?9"
                               "55...");
    rgba colors[10];
    OK(scrim_format_convert, SCRIM_FORMAT_RGBA32_FLOAT, colors, SCRIM_FORMAT_BC4_UNORM, blocks, 5, 2);
    assert_near(colors[9].r, 9 / 255.0, 1e-7);
}

/* ---- Mips ---- */

/* How much of texel `index` of the next mip lies in texel `source`. */
static double share(uint32_t extent, uint32_t index, uint32_t source) {
    const double width = (double)extent / mip_extent(extent, 1);
    return MAX(0, MIN(source + 1, (index + 1) * width) - MAX(source, index * width)) / width;
}

static void check_next_mip(scrim_texture *texture, uint32_t mip, double tolerance) {
    const scrim_texture_desc *desc = scrim_texture_describe(texture);
    const uint32_t depth = desc->type == SCRIM_TEXTURE_3D ? mip_extent(desc->layers, mip) : 1;
    const uint32_t layer = desc->type == SCRIM_TEXTURE_3D ? 0 : desc->layers - 1;
    for (uint32_t z = 0; z < mip_extent(depth, 1); z++) {
        const picture next = read_picture((scrim_subresource){texture, mip + 1, layer + z});
        rgba *sums = ARENA_ARRAY(&rig.memory, rgba, (size_t)next.width * next.height);
        for (uint32_t slice = 0; slice < depth; slice++) {
            const picture above = read_picture((scrim_subresource){texture, mip, layer + slice});
            for (uint32_t i = 0; i < next.width * next.height; i++)
                for (uint32_t j = 0; j < above.width * above.height; j++) {
                    const double weight = share(depth, z, slice) *
                                          share(above.height, i / next.width, j / above.width) *
                                          share(above.width, i % next.width, j % above.width);
                    const rgba texel = above.values[j];
                    sums[i] = (rgba){sums[i].r + weight * texel.r, sums[i].g + weight * texel.g,
                                     sums[i].b + weight * texel.b, sums[i].a + weight * texel.a};
                }
        }
        for (uint32_t i = 0; i < next.width * next.height; i++)
            assert_pixel(next, i % next.width, i / next.width, sums[i], tolerance);
    }
}

static void check_mips(scrim_texture_desc desc, double tolerance) {
    const size_t count = (size_t)desc.width * desc.height * desc.layers;
    rgba *colors = ARENA_ARRAY(&rig.memory, rgba, count);
    for (size_t i = 0; i < count; i++)
        colors[i] = random_color(0, 1);
    uint8_t *texels = arena_alloc(&rig.memory, count, sizeof *colors);
    convert(desc.format, texels, SCRIM_FORMAT_RGBA32_FLOAT, colors, (uint32_t)count);

    desc.mips = SCRIM_ALL_MIPS;
    scrim_texture *later = make_texture(desc);
    const size_t size = scrim_format_image_size(desc.format, desc.width, desc.height);
    for (uint32_t layer = 0; layer < desc.layers; layer++)
        OK(scrim_texture_update, (scrim_subresource){later, 0, layer}, texels + layer * size, size);
    OK(scrim_generate_mips, later);
    desc.data = texels;
    desc.generate_mips = true;
    scrim_texture *at_once = make_texture(desc);
    for (uint32_t mip = 0; mip + 1 < scrim_texture_describe(later)->mips; mip++) {
        check_next_mip(at_once, mip, tolerance);
        check_next_mip(later, mip, rig.on_cpu ? tolerance : 3 * tolerance); /* a GPU may round on each axis */
    }
}

DRAW_TEST(mips_of_even_sizes_are_box_filtered) {
    check_mips((scrim_texture_desc){SCRIM_TEXTURE_2D, SCRIM_FORMAT_RGBA8_UNORM, 32, 8, 2}, 0.501 / 255);
    check_mips((scrim_texture_desc){SCRIM_TEXTURE_CUBE, SCRIM_FORMAT_BGRA8_SRGB, 8, 8, 6}, 1.2 / 255);
    check_mips((scrim_texture_desc){SCRIM_TEXTURE_2D, SCRIM_FORMAT_RGBA16_FLOAT, 2, 16, 1}, 0x1p-11);
    check_mips((scrim_texture_desc){SCRIM_TEXTURE_3D, SCRIM_FORMAT_R8_UNORM, 4, 2, 8}, 0.501 / 255);
}

DRAW_TEST(mips_of_odd_sizes_weigh_every_texel_alike) {
    check_mips((scrim_texture_desc){SCRIM_TEXTURE_2D, SCRIM_FORMAT_RGBA8_UNORM, 135, 7, 1}, 0.501 / 255);
    check_mips((scrim_texture_desc){SCRIM_TEXTURE_2D, SCRIM_FORMAT_RGBA32_FLOAT, 6, 11, 2}, 1e-6);
    check_mips((scrim_texture_desc){SCRIM_TEXTURE_3D, SCRIM_FORMAT_RGBA8_UNORM, 3, 5, 7}, 0.501 / 255);
}
