/* Windows bitmaps: 1, 2, 4 and 8 bits through a palette, with or without run lengths, and 16, 24 and 32 bits direct. */
#include "formats/image/image.h"

enum { FILE_HEADER = 14, CORE_HEADER = 12, INFO_HEADER = 40, ALPHA_HEADER = 56 };
enum { BI_RGB, BI_RLE8, BI_RLE4, BI_BITFIELDS, BI_ALPHABITFIELDS = 6 };
enum { RLE_END_OF_ROW, RLE_END_OF_IMAGE, RLE_JUMP };

typedef struct bitmap {
    uint32_t width, height, bits, compression;
    bool top_down;
    const uint8_t *pixels, *end;
    texel_masks layout;
    uint32_t palette[256];
} bitmap;

static uint32_t *row_of(const bitmap *b, const scrim_image *image, uint32_t y) {
    return (uint32_t *)image->data + (size_t)(b->top_down ? y : b->height - 1 - y) * b->width;
}

static uint32_t palette_color(const bitmap *b, const uint8_t *indices, size_t x) {
    const size_t bit = x * b->bits;
    return b->palette[indices[bit / 8] >> (8 - b->bits - bit % 8) & ((1u << b->bits) - 1)];
}

static void read_palette(bitmap *b, const uint8_t *at, uint32_t entry_size) {
    const texel_masks bgr = {entry_size, {0xff0000, 0xff00, 0xff}};
    const size_t count = at < b->pixels ? MIN((size_t)(b->pixels - at) / entry_size, 256) : 0;
    for (size_t i = count; i < 256; i++)
        b->palette[i] = 0xff000000;
    image_unpack_rgba8(&bgr, at, b->palette, count);
}

static bool read_masks(bitmap *b, const uint8_t *header, uint32_t header_size, scrim_error *error) {
    b->layout = b->bits == 16 ? (texel_masks){2, {0x7c00, 0x3e0, 0x1f}}
                              : (texel_masks){b->bits / 8, {0xff0000, 0xff00, 0xff, b->bits == 32 ? 0xff000000 : 0}};
    if (b->compression == BI_RGB)
        return true;
    const size_t count = header_size >= ALPHA_HEADER || b->compression == BI_ALPHABITFIELDS ? 4 : 3;
    if ((size_t)(b->end - header) < INFO_HEADER + 4 * count)
        return FAIL_CUT_SHORT(error, "BMP");
    b->layout.masks[3] = 0;
    memcpy(b->layout.masks, header + INFO_HEADER, 4 * count);
    return true;
}

static bool is_known_kind(const bitmap *b) {
    const bool direct = b->bits == 16 || b->bits == 24 || b->bits == 32;
    switch (b->compression) {
    case BI_RGB: return direct || b->bits == 1 || b->bits == 2 || b->bits == 4 || b->bits == 8;
    case BI_RLE8: return b->bits == 8;
    case BI_RLE4: return b->bits == 4;
    case BI_BITFIELDS:
    case BI_ALPHABITFIELDS: return direct;
    default: return false;
    }
}

static bool read_header(bitmap *b, const uint8_t *data, size_t size, scrim_error *error) {
    if (size < FILE_HEADER + CORE_HEADER)
        return FAIL_CUT_SHORT(error, "BMP");
    const uint8_t *header = data + FILE_HEADER;
    const uint32_t header_size = load_u32(header), offset = load_u32(data + 10);
    if (header_size != CORE_HEADER && header_size < INFO_HEADER)
        return FAIL(error, SCRIM_ERROR_BAD_FILE, "the BMP header has an unknown size, %u", header_size);
    if (header_size > size - FILE_HEADER || offset > size)
        return FAIL_CUT_SHORT(error, "BMP");
    b->pixels = data + offset;
    b->end = data + size;
    if (header_size == CORE_HEADER) {
        b->width = load_u16(header + 4);
        b->height = load_u16(header + 6);
        b->bits = load_u16(header + 10);
    } else {
        b->top_down = (int32_t)load_u32(header + 8) < 0;
        b->width = load_u32(header + 4);
        b->height = b->top_down ? 0 - load_u32(header + 8) : load_u32(header + 8);
        b->bits = load_u16(header + 14);
        b->compression = load_u32(header + 16);
    }
    if (!is_known_kind(b))
        return FAIL(error, SCRIM_ERROR_UNSUPPORTED, "BMP with %u bits and compression %u is not supported", b->bits,
                    b->compression);
    if (b->bits > 8)
        return read_masks(b, header, header_size, error);
    read_palette(b, header + header_size, header_size == CORE_HEADER ? 3 : 4);
    return true;
}

/* Runs that pass the edge of the image are cut there, as Windows does. */
static bool decode_runs(const bitmap *b, const scrim_image *image, scrim_error *error) {
    const uint8_t *at = b->pixels;
    for (size_t i = 0; i < (size_t)b->width * b->height; i++)
        ((uint32_t *)image->data)[i] = b->palette[0];
    for (uint32_t x = 0, y = 0; y < b->height;) {
        if (b->end - at < 2)
            return (y + 1 == b->height && x >= b->width) || FAIL_CUT_SHORT(error, "BMP");
        const uint8_t repeats = at[0], *value = at + 1;
        const uint32_t count = repeats ? repeats : *value;
        at += 2;
        if (!repeats && count == RLE_END_OF_IMAGE)
            break;
        if (!repeats && count == RLE_END_OF_ROW) {
            x = 0, y++;
            continue;
        }
        const size_t operand_size = repeats ? 0 : count == RLE_JUMP ? 2 : divide_up(count * b->bits, 16) * 2;
        if ((size_t)(b->end - at) < operand_size)
            return FAIL_CUT_SHORT(error, "BMP");
        if (!repeats && count == RLE_JUMP)
            x = MIN(x + at[0], b->width), y += at[1];
        else
            for (uint32_t i = 0, *row = row_of(b, image, y); i < count && x < b->width; i++)
                row[x++] = repeats ? palette_color(b, value, i % (8 / b->bits)) : palette_color(b, at, i);
        at += operand_size;
    }
    return true;
}

/* The fourth byte is officially reserved, yet D3DX reads it as alpha once any is set. */
static void settle_reserved_byte(const scrim_image *image) {
    uint32_t *texels = image->data;
    const size_t count = image->size / sizeof *texels;
    for (size_t i = 0; i < count; i++)
        if (texels[i] >> 24)
            return;
    for (size_t i = 0; i < count; i++)
        texels[i] |= 0xff000000;
}

bool image_decode_bmp(const uint8_t *data, size_t size, scrim_image *image, scrim_error *error) {
    bitmap b = {0};
    if (!read_header(&b, data, size, error) || !image_check_extent(b.width, b.height, error))
        return false;
    if (b.compression == BI_RLE8 || b.compression == BI_RLE4)
        return image_allocate_rgba(image, b.width, b.height, error) && decode_runs(&b, image, error);
    const size_t row_size = divide_up((size_t)b.width * b.bits, 8), pitch = round_up(row_size, 4);
    /* Some writers misstate the offset in a file that is whole by its own account. */
    if (b.bits > 8 && load_u32(data + 2) == size && (size_t)(b.end - b.pixels) < pitch * (b.height - 1) + row_size)
        b.pixels = data + FILE_HEADER + load_u32(data + FILE_HEADER);
    if ((size_t)(b.end - b.pixels) < pitch * (b.height - 1) + row_size)
        return FAIL_CUT_SHORT(error, "BMP");
    if (!image_allocate_rgba(image, b.width, b.height, error))
        return false;
    for (uint32_t y = 0; y < b.height; y++) {
        uint32_t *row = row_of(&b, image, y);
        if (b.bits > 8)
            image_unpack_rgba8(&b.layout, b.pixels + y * pitch, row, b.width);
        else
            for (size_t x = 0; x < b.width; x++)
                row[x] = palette_color(&b, b.pixels + y * pitch, x);
    }
    if (b.bits == 32 && b.compression == BI_RGB)
        settle_reserved_byte(image);
    return true;
}
