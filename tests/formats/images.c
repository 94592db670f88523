/* Image files, built here byte by byte or by the formats' own libraries. Texels are written 0xaabbggrr. */
#include <png.h>
#include <stdio.h>

#include <jpeglib.h>

#include "formats/image/png.h"
#include "support.h"

static const uint32_t RED = 0xff0000ff, GREEN = 0xff00ff00, BLUE = 0xffff0000, WHITE = 0xffffffff, BLACK = 0xff000000;

static scrim_image *decode(const bytes *file) {
    scrim_error error = {0};
    scrim_image *image = scrim_image_decode(file->data, file->size, &error);
    assert_string_equal(error.message, "");
    assert_non_null(image);
    return image;
}

/* Every shorter file is refused, or else, having lost only its padding or trailer, gives the same image. */
static void check_cuts(const bytes *file, const scrim_image *whole) {
    for (size_t size = 0; size < file->size; size++) {
        void *cut = malloc(MAX(size, 1));
        assert_non_null(cut);
        memcpy(cut, file->data, size);
        scrim_error error;
        scrim_image *image = scrim_image_decode(cut, size, &error);
        if (image)
            assert_memory_equal(image->data, whole->data, whole->size);
        else
            assert_int_equal(error.code, SCRIM_ERROR_BAD_FILE);
        scrim_image_destroy(image);
        free(cut);
    }
}

static void check_image(bytes *file, scrim_format format, uint32_t width, const void *texels, size_t size) {
    scrim_image *image = decode(file);
    assert_int_equal(image->format, format);
    assert_int_equal(image->width, width);
    assert_int_equal(image->size, size);
    assert_memory_equal(image->data, texels, size);
    check_cuts(file, image);
    scrim_image_destroy(image);
    free(file->data);
}

#define assert_rgba(file, width, ...)                                                   \
    check_image(file, SCRIM_FORMAT_RGBA8_UNORM, width, (const uint32_t[]){__VA_ARGS__}, \
                sizeof((const uint32_t[]){__VA_ARGS__}))

static void assert_refused(bytes *file, scrim_error_code code, const char *cause) {
    scrim_error error;
    assert_null(scrim_image_decode(file->data, file->size, &error));
    assert_contains(error.message, cause);
    assert_int_equal(error.code, code);
    free(file->data);
}

/* ---- BMP. `extra` is the number of palette entries or masks that follow the header. ---- */

static bytes bmp(int32_t width, int32_t height, uint32_t bits, uint32_t compression, uint32_t extra) {
    bytes file = {0};
    add_text(&file, "BM");
    ADD(&file, uint32_t, 0, 0, 54 + 4 * extra, 40, (uint32_t)width, (uint32_t)height, 1 | bits << 16, compression, 0, 0,
        0, 0, 0);
    return file;
}

static bytes paletted_bmp(int32_t width, int32_t height, uint32_t bits, uint32_t compression) {
    bytes file = bmp(width, height, bits, compression, 3);
    ADD(&file, uint32_t, 0xff0000, 0x00ff00, 0x0000ff);
    return file;
}

TEST(bmp_direct_colors) {
    bytes file = bmp(1, 2, 24, 0, 0);
    ADD(&file, uint8_t, 1, 2, 3, 0, 4, 5, 6, 0);
    assert_rgba(&file, 1, 0xff040506, 0xff010203);
    file = bmp(1, -2, 32, 0, 0);
    ADD(&file, uint32_t, 0x00ff0000, 0x000000ff);
    assert_rgba(&file, 1, RED, BLUE);
    file = bmp(2, 1, 32, 0, 0);
    ADD(&file, uint32_t, 0x80ff0000, 0x000000ff);
    assert_rgba(&file, 2, 0x800000ff, 0x00ff0000);
    file = bmp(2, 1, 16, 0, 0);
    ADD(&file, uint16_t, 0x7c00, 16);
    assert_rgba(&file, 2, RED, 0xff840000);
    file = bmp(2, 1, 16, 3, 3);
    ADD(&file, uint32_t, 0xf800, 0x7e0, 0x1f, 0xf80007e0);
    assert_rgba(&file, 2, GREEN, RED);
    file = bmp(1, 1, 24, 0, 2);
    ADD(&file, uint8_t, 0, 0, 255, 0, 0, 0, 0, 0);
    file.data[2] = (uint8_t)file.size;
    assert_rgba(&file, 1, RED);
}

TEST(bmp_palettes_and_runs) {
    bytes file = paletted_bmp(3, 1, 1, 0);
    ADD(&file, uint8_t, 0xa0, 0, 0, 0);
    assert_rgba(&file, 3, GREEN, RED, GREEN);
    file = paletted_bmp(3, 1, 4, 0);
    ADD(&file, uint8_t, 0x21, 0x90, 0, 0);
    assert_rgba(&file, 3, BLUE, GREEN, BLACK);
    file = paletted_bmp(3, 3, 8, 1);
    ADD(&file, uint8_t, 0, 3, 2, 1, 0, 0, /* next row */ 0, 0, 9, 1, 0, 0, /* jump */ 0, 2, 2, 0, 1, 2, 0, 1);
    assert_rgba(&file, 3, RED, RED, BLUE, GREEN, GREEN, GREEN, BLUE, GREEN, RED);
    file = paletted_bmp(6, 1, 4, 2);
    ADD(&file, uint8_t, 3, 0x12, 0, 3, 0x02, 0x10, 0, 1);
    assert_rgba(&file, 6, GREEN, BLUE, GREEN, RED, BLUE, GREEN);
    file = (bytes){0};
    add_text(&file, "BM");
    ADD(&file, uint32_t, 0, 0, 32, 12, 0x10002, 0x80001);
    ADD(&file, uint8_t, 0, 0, 255, 255, 0, 0, 1, 0, 0, 0);
    assert_rgba(&file, 2, BLUE, RED);
}

static bytes tga(uint8_t type, uint8_t width, uint8_t height, uint8_t bits, uint8_t descriptor) {
    const uint8_t paletted = (type & 7) == 1;
    bytes file = {0};
    ADD(&file, uint8_t, 2, paletted, type, 5 * paletted, 0, 2 * paletted, 0, 24 * paletted, 0, 0, 0, 0, width, 0,
        height, 0, bits, descriptor, 'i', 'd');
    return file;
}

TEST(tga_kinds_and_corners) {
    bytes file = tga(2, 1, 2, 32, 8);
    ADD(&file, uint32_t, 0x80ff0000, 0xff0000ff);
    assert_rgba(&file, 1, BLUE, 0x800000ff);
    file = tga(10, 2, 2, 24, 0x20);
    ADD(&file, uint8_t, 0x82, 0, 255, 0, 0, 255, 0, 0);
    assert_rgba(&file, 2, GREEN, GREEN, GREEN, BLUE);
    file = tga(3, 2, 1, 8, 0x10);
    ADD(&file, uint8_t, 0x40, 0xff);
    assert_rgba(&file, 2, WHITE, 0xff404040);
    file = tga(2, 2, 1, 16, 1);
    ADD(&file, uint16_t, 0xfc00, 0x001f);
    assert_rgba(&file, 2, RED, 0x00ff0000);
    file = tga(1, 2, 1, 8, 0);
    ADD(&file, uint8_t, 0, 0, 255, 0, 255, 0, 6, 5);
    assert_rgba(&file, 2, GREEN, RED);
    file = tga(1, 1, 1, 8, 0);
    ADD(&file, uint8_t, 0, 0, 255, 0, 255, 0, 7);
    assert_refused(&file, SCRIM_ERROR_BAD_FILE, "outside the palette");
}

typedef struct dds_desc {
    uint32_t width, height, depth, mips, flags, bits, masks[4], caps2;
    char fourcc[5];
} dds_desc;

static bytes dds(dds_desc d) {
    bytes file = {0};
    add_text(&file, "DDS ");
    ADD(&file, uint32_t, 124, 0x1007, MAX(d.height, 1), MAX(d.width, 1), 0, d.depth, d.mips, 0, 0, 0, 0, 0, 0, 0, 0, 0,
        0, 0, 32, d.fourcc[0] ? 4 : d.flags);
    add_bytes(&file, d.fourcc, 4);
    ADD(&file, uint32_t, d.bits, d.masks[0], d.masks[1], d.masks[2], d.masks[3], 0x1000, d.caps2, 0, 0, 0);
    return file;
}

TEST(dds_masks) {
    static const struct {
        dds_desc desc;
        uint32_t stored, expected;
    } rows[] = {
        {{.flags = 0x41, .bits = 32, .masks = {0xff0000, 0xff00, 0xff, 0xff000000}}, 0x04010203, 0x04030201},
        {{.flags = 0x40, .bits = 32, .masks = {0xff, 0xff00, 0xff0000, 0xff000000}}, 0x00030201, 0xff030201},
        {{.flags = 0x40, .bits = 24, .masks = {0xff0000, 0xff00, 0xff}}, 0x010203, 0xff030201},
        {{.flags = 0x40, .bits = 16, .masks = {0xf800, 0x7e0, 0x1f}}, 0xfc00, 0xff0082ff},
        {{.flags = 0x41, .bits = 16, .masks = {0xf00, 0xf0, 0xf, 0xf000}}, 0x4123, 0x44332211},
        {{.flags = 0x20000, .bits = 8, .masks = {0xff}}, 0x7f, 0xff7f7f7f},
        {{.flags = 0x20001, .bits = 16, .masks = {0xff, 0, 0, 0xff00}}, 0x207f, 0x207f7f7f},
        {{.flags = 0x2, .bits = 8, .masks = {0, 0, 0, 0xff}}, 0x7f, 0x7f000000},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        bytes file = dds(rows[i].desc);
        add_number(&file, rows[i].stored, rows[i].desc.bits / 8);
        assert_rgba(&file, 1, rows[i].expected);
    }
    bytes file = dds((dds_desc){.flags = 0x20000, .bits = 16, .masks = {0xffff}});
    add_number(&file, 0xfedc, 2);
    check_image(&file, SCRIM_FORMAT_RGBA16_UNORM, 1, (const uint16_t[]){0xfedc, 0xfedc, 0xfedc, 0xffff}, 8);
    file = dds((dds_desc){.flags = 0x20, .bits = 8});
    for (uint32_t i = 0; i < 256; i++)
        add_number(&file, i * 0x01010101, 4);
    add_number(&file, 7, 1);
    assert_rgba(&file, 1, 0x07070707);
}

TEST(dds_formats_that_are_kept) {
    static const struct {
        dds_desc desc;
        scrim_format format;
        size_t size;
    } rows[] = {
        {{.fourcc = "DXT1"}, SCRIM_FORMAT_BC1_UNORM, 8},
        {{.fourcc = "DXT3"}, SCRIM_FORMAT_BC2_UNORM, 16},
        {{.fourcc = "DXT5"}, SCRIM_FORMAT_BC3_UNORM, 16},
        {{.fourcc = "ATI1"}, SCRIM_FORMAT_BC4_UNORM, 8},
        {{.fourcc = "ATI2"}, SCRIM_FORMAT_BC5_UNORM, 16},
        {{.fourcc = "BC5S"}, SCRIM_FORMAT_BC5_SNORM, 16},
        {{.fourcc = {113}}, SCRIM_FORMAT_RGBA16_FLOAT, 8},
        {{.fourcc = {114}}, SCRIM_FORMAT_R32_FLOAT, 4},
        {{.flags = 0x80000, .bits = 16, .masks = {0xff, 0xff00}}, SCRIM_FORMAT_RG8_SNORM, 2},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        bytes file = dds(rows[i].desc);
        add_bytes(&file, "0123456789abcdef", rows[i].size);
        check_image(&file, rows[i].format, 1, "0123456789abcdef", rows[i].size);
    }
    bytes file = dds((dds_desc){.fourcc = "DX10"});
    ADD(&file, uint32_t, 6, 3, 0, 1, 0);
    ADD(&file, float, 1, 2, 3);
    check_image(&file, SCRIM_FORMAT_RGBA32_FLOAT, 1, (const float[]){1, 2, 3, 1}, 16);
}

/* Fills the file with texels that count from 0, and checks where one level starts. */
static void check_shape(bytes *file, uint32_t texels, scrim_image shape, uint32_t layer, uint32_t mip, uint32_t first) {
    for (uint32_t i = 0; i < texels; i++)
        add_number(file, i, 4);
    scrim_image *image = decode(file);
    assert_int_equal(image->type, shape.type);
    assert_int_equal(image->depth, shape.depth);
    assert_int_equal(image->layers, shape.layers);
    assert_int_equal(image->mips, shape.mips);
    assert_int_equal(image->size, texels * 4);
    assert_int_equal(*(uint32_t *)scrim_image_level(image, layer, mip), first);
    assert_null(scrim_image_level(image, shape.layers, 0));
    check_cuts(file, image);
    scrim_image_destroy(image);
    free(file->data);
}

TEST(dds_mips_cubes_volumes_and_arrays) {
    bytes file = dds((dds_desc){4, 2, .mips = 3, .fourcc = {114}});
    check_shape(&file, 8 + 2 + 1, (scrim_image){SCRIM_TEXTURE_2D, .depth = 1, .layers = 1, .mips = 3}, 0, 2, 10);
    file = dds((dds_desc){2, 2, .mips = 2, .caps2 = 0xfe00, .fourcc = {114}});
    check_shape(&file, 6 * 5, (scrim_image){SCRIM_TEXTURE_CUBE, .depth = 1, .layers = 6, .mips = 2}, 3, 1, 19);
    file = dds((dds_desc){2, 2, 4, .mips = 3, .caps2 = 0x200000, .fourcc = {114}});
    check_shape(&file, 16 + 2 + 1, (scrim_image){SCRIM_TEXTURE_3D, .depth = 4, .layers = 1, .mips = 3}, 0, 2, 18);
    file = dds((dds_desc){1, 1, .fourcc = "DX10"});
    ADD(&file, uint32_t, SCRIM_FORMAT_RGBA8_SRGB, 3, 4, 2, 0);
    check_shape(&file, 12, (scrim_image){SCRIM_TEXTURE_CUBE, .depth = 1, .layers = 12, .mips = 1}, 7, 0, 7);
}

TEST(says_why_it_refuses) {
    bytes file = dds((dds_desc){.fourcc = "DX10"});
    ADD(&file, uint32_t, 98, 3, 0, 1, 0);
    assert_refused(&file, SCRIM_ERROR_UNSUPPORTED, "BC7");
    file = dds((dds_desc){.fourcc = "DX10"});
    ADD(&file, uint32_t, 28, 3, 4, 0x80000000, 0);
    assert_refused(&file, SCRIM_ERROR_LIMIT, "2048 layers");
    file = dds((dds_desc){.fourcc = "UYVY"});
    assert_refused(&file, SCRIM_ERROR_UNSUPPORTED, "UYVY");
    file = dds((dds_desc){.caps2 = 0x600, .fourcc = "DXT1"});
    assert_refused(&file, SCRIM_ERROR_BAD_FILE, "six square faces");
    file = dds((dds_desc){16384, 16384, .fourcc = {116}});
    assert_refused(&file, SCRIM_ERROR_LIMIT, "limit of 1024 MiB");
    file = bmp(16385, 1, 24, 0, 0);
    assert_refused(&file, SCRIM_ERROR_LIMIT, "limit of 16384");
    file = bmp(1, 1, 24, 5, 0);
    assert_refused(&file, SCRIM_ERROR_UNSUPPORTED, "compression 5");
    file = (bytes){0};
    add_text(&file, "GIF89a, or whatever else");
    assert_refused(&file, SCRIM_ERROR_BAD_FILE, "not a PNG, JPEG, BMP, TGA or DDS image");
}

static void collect(png_structp png, png_bytep data, size_t size) { add_bytes(png_get_io_ptr(png), data, size); }

/* Two texels wide and one high, with a gamma that must be ignored. */
static bytes png_file(int color_type, int depth, int interlace, const uint8_t *row) {
    bytes file = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, collect, NULL);
    png_set_IHDR(png, info, 2, 1, depth, color_type, interlace, 0, 0);
    png_set_gAMA(png, info, 1.0);
    if (color_type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, (png_color[]){{255, 0, 0}, {0, 0, 255}}, 2);
        png_set_tRNS(png, info, (png_byte[]){0x40}, 1, NULL);
    }
    png_write_info(png, info);
    png_write_image(png, (png_bytep[]){(png_bytep)row});
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return file;
}

TEST(png_kinds) {
    bytes file = png_file(PNG_COLOR_TYPE_RGB, 8, PNG_INTERLACE_ADAM7, (const uint8_t[]){1, 2, 3, 4, 5, 6});
    assert_rgba(&file, 2, 0xff030201, 0xff060504);
    file = png_file(PNG_COLOR_TYPE_RGB, 8, 0, (const uint8_t[]){1, 2, 3, 4, 5, 6});
    assert_rgba(&file, 2, 0xff030201, 0xff060504);
    file = png_file(PNG_COLOR_TYPE_PALETTE, 1, 0, (const uint8_t[]){0x80});
    assert_rgba(&file, 2, BLUE, 0x400000ff);
    file = png_file(PNG_COLOR_TYPE_GRAY, 2, 0, (const uint8_t[]){0x70});
    assert_rgba(&file, 2, 0xff555555, WHITE);
    file = png_file(PNG_COLOR_TYPE_GRAY_ALPHA, 16, 0, (const uint8_t[]){0x80, 0x80, 0x20, 0x20, 0, 0, 0xff, 0xff});
    assert_rgba(&file, 2, 0x20808080, BLACK);
}

TEST(png_filters) {
    enum { WIDTH = 37, HEIGHT = 9 };
    static const int filters[] = {PNG_FILTER_NONE, PNG_FILTER_SUB,   PNG_FILTER_UP,
                                  PNG_FILTER_AVG,  PNG_FILTER_PAETH, PNG_ALL_FILTERS};
    uint8_t texels[HEIGHT][WIDTH][4];
    test_random random = {2};
    for (size_t round = 0; round < 2 * COUNT_OF(filters); round++) {
        const bool opaque = round % 2;
        for (size_t i = 0; i < sizeof texels; i++)
            ((uint8_t *)texels)[i] = opaque && i % 4 == 3 ? 255 : (uint8_t)(test_random_bits(&random) % 16 * 17);
        bytes file = {0};
        png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
        png_infop info = png_create_info_struct(png);
        png_set_write_fn(png, &file, collect, NULL);
        png_set_compression_buffer_size(png, round < 6 ? 100 : 8192);
        png_set_filter(png, 0, filters[round / 2]);
        png_set_IHDR(png, info, WIDTH, HEIGHT, 8, opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA, 0, 0, 0);
        png_write_info(png, info);
        if (opaque)
            png_set_filler(png, 0, PNG_FILLER_AFTER);
        for (size_t y = 0; y < HEIGHT; y++)
            png_write_row(png, texels[y][0]);
        png_write_end(png, NULL);
        png_destroy_write_struct(&png, &info);

        scrim_image plain = {0};
        assert_true(image_decode_plain_png(file.data, file.size, &plain));
        assert_memory_equal(plain.data, texels, sizeof texels);
        free(plain.data);
        file.data[file.size - 14] ^= 1;
        assert_refused(&file, SCRIM_ERROR_BAD_FILE, "bad PNG");
    }
}

static bytes jpeg_file(J_COLOR_SPACE space, int components, bool progressive, const uint8_t *texel) {
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
    unsigned long size = 0;
    uint8_t *data = NULL, row[16 * 4];
    jpeg.err = jpeg_std_error(&errors);
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &data, &size);
    jpeg.image_width = jpeg.image_height = 16;
    jpeg.input_components = components;
    jpeg.in_color_space = space;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 100, TRUE);
    if (progressive)
        jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (size_t i = 0; i < sizeof row; i++)
        row[i] = texel[i % (size_t)components];
    while (jpeg.next_scanline < jpeg.image_height)
        jpeg_write_scanlines(&jpeg, (JSAMPROW[]){row}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return (bytes){data, size};
}

TEST(jpeg_kinds) {
    static const struct {
        J_COLOR_SPACE space;
        int components;
        bool progressive;
        uint8_t stored[4], expected[4];
    } rows[] = {
        {JCS_RGB, 3, false, {200, 100, 50}, {200, 100, 50, 255}},
        {JCS_RGB, 3, true, {200, 100, 50}, {200, 100, 50, 255}},
        {JCS_GRAYSCALE, 1, false, {90}, {90, 90, 90, 255}},
        {JCS_CMYK, 4, false, {255, 100, 0, 102}, {102, 40, 0, 255}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        bytes file = jpeg_file(rows[i].space, rows[i].components, rows[i].progressive, rows[i].stored);
        scrim_image *image = decode(&file);
        assert_int_equal(image->size, 16 * 16 * 4);
        for (size_t b = 0; b < image->size; b++)
            assert_true(abs(((uint8_t *)image->data)[b] - rows[i].expected[b % 4]) <= 1);
        check_cuts(&file, image);
        scrim_image_destroy(image);
        free(file.data);
    }
}

/* Noise; runs of zeros of every length; few values, which tie in the predictor; and counts that want very long codes.
 */
static uint8_t pattern(uint32_t kind, size_t index, test_random *random) {
    const uint32_t bits = test_random_bits(random);
    switch (kind % 4) {
    case 0: return (uint8_t)bits;
    case 1: return bits % 1500 ? 7 : (uint8_t)index;
    case 2: return (uint8_t)(bits % 4 * 85);
    default: return (uint8_t)__builtin_ctz(bits | 1u << 31);
    }
}

TEST(libpng_reads_back_what_is_written) {
    enum { SIDE = 300, SMALL_ROUNDS = 80 };
    static uint8_t pixels[SIDE][SIDE][4], back[SIDE][SIDE][4];
    test_random random = {1};
    for (uint32_t round = 0; round < SMALL_ROUNDS + 8; round++) {
        const bool small = round < SMALL_ROUNDS;
        const scrim_pixels desc = {pixels, small ? round / 8 + 1 : SIDE,
                                   small ? 1 + test_random_below(&random, 9) : SIDE, sizeof pixels[0], round / 4 % 2};
        for (size_t i = 0; i < desc.height * sizeof pixels[0]; i++)
            ((uint8_t *)pixels)[i] = pattern(round, i, &random);
        assert_true(scrim_png_write(&desc, "out.png", NULL));
        png_image png = {.version = PNG_IMAGE_VERSION};
        assert_true(png_image_begin_read_from_file(&png, "out.png"));
        assert_int_equal(png.format, desc.opaque ? PNG_FORMAT_RGB : PNG_FORMAT_RGBA);
        png.format = PNG_FORMAT_RGBA;
        assert_true(png_image_finish_read(&png, NULL, back, sizeof back[0], NULL));
        assert_int_equal(png.warning_or_error, 0);
        for (size_t y = 0; y < desc.height; y++) {
            for (size_t x = 0; desc.opaque && x < desc.width; x++)
                pixels[y][x][3] = 255;
            assert_memory_equal(back[y], pixels[y], desc.width * 4);
        }
    }
    scrim_error error;
    assert_false(scrim_png_write(&(scrim_pixels){pixels, 4, 4, .row_pitch = 15}, "out.png", &error));
    assert_contains(error.message, "row_pitch");
}

static scrim_alpha alpha_of(uint8_t left, uint8_t right) {
    uint32_t texels[200];
    for (size_t i = 0; i < COUNT_OF(texels); i++)
        texels[i] = (uint32_t)(i < 130 ? left : right) << 24;
    return scrim_image_classify_alpha(
        &(scrim_image){0, SCRIM_FORMAT_RGBA8_UNORM, 20, 10, 1, 1, 1, texels, sizeof texels});
}

TEST(classifies_alpha) {
    assert_int_equal(alpha_of(255, 255), SCRIM_ALPHA_OPAQUE);
    assert_int_equal(alpha_of(0, 0), SCRIM_ALPHA_UNUSED);
    assert_int_equal(alpha_of(255, 0), SCRIM_ALPHA_CUTOUT);
    assert_int_equal(alpha_of(255, 128), SCRIM_ALPHA_TRANSLUCENT);
    /* In BC1, index 3 is transparent when the first colour is not the greater. Only the top left 2x2 texels count. */
    uint32_t block[] = {0xffff0000, 0xfffff0f0};
    const scrim_image bc1 = {0, SCRIM_FORMAT_BC1_UNORM, 2, 2, 1, 1, 1, block, sizeof block};
    assert_int_equal(scrim_image_classify_alpha(&bc1), SCRIM_ALPHA_OPAQUE);
    block[1] |= 3;
    assert_int_equal(scrim_image_classify_alpha(&bc1), SCRIM_ALPHA_CUTOUT);
}

TEST(a_color_key_clears_only_opaque_texels_of_its_color) {
    bytes file = dds((dds_desc){3, 1, .mips = 2, .fourcc = "DX10"});
    ADD(&file, uint32_t, SCRIM_FORMAT_BGRA8_UNORM, 3, 0, 1, 0, /* texels */ 0xff102030, 0x80102030, 0xff302010, 0);
    scrim_image *image = decode(&file);
    assert_true(scrim_image_apply_color_key(image, 0xabcdef, NULL));
    assert_int_equal(image->mips, 2);
    assert_true(scrim_image_apply_color_key(image, 0x102030, NULL));
    assert_int_equal(image->mips, 1);
    assert_memory_equal(image->data, ((const uint32_t[]){0, 0x80302010, 0xff102030}), 12);
    scrim_image_destroy(image);
    free(file.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(bmp_direct_colors),
        IN_FOLDER(bmp_palettes_and_runs),
        IN_FOLDER(tga_kinds_and_corners),
        IN_FOLDER(dds_masks),
        IN_FOLDER(dds_formats_that_are_kept),
        IN_FOLDER(dds_mips_cubes_volumes_and_arrays),
        IN_FOLDER(says_why_it_refuses),
        IN_FOLDER(png_kinds),
        IN_FOLDER(png_filters),
        IN_FOLDER(jpeg_kinds),
        IN_FOLDER(libpng_reads_back_what_is_written),
        IN_FOLDER(classifies_alpha),
        IN_FOLDER(a_color_key_clears_only_opaque_texels_of_its_color),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
