/* Truevision TGA: palette, colour and grey, with or without run lengths, from any corner. */
#include "formats/image/image.h"

enum { HEADER = 18, TYPE_PALETTE = 1, TYPE_COLOR = 2, TYPE_GREY = 3, TYPE_RUNS = 8, MAX_RUN = 128 };
enum { ALPHA_BITS = 0x0f, FROM_RIGHT = 0x10, FROM_TOP = 0x20 };

typedef struct targa {
    const uint8_t *at, *end;
    texel_masks layout; /* of the palette's entries, when there is one */
    uint32_t bytes;     /* of a stored texel or index */
    const uint8_t *palette;
    uint32_t first_index, palette_count;
} targa;

static bool is_color_depth(uint8_t bits) { return bits == 15 || bits == 16 || bits == 24 || bits == 32; }

bool image_is_tga(const uint8_t *data, size_t size) {
    if (size < HEADER || data[1] > 1)
        return false;
    const uint8_t bits = data[16];
    switch (data[2] & ~TYPE_RUNS) {
    case TYPE_PALETTE: return data[1] && is_color_depth(data[7]) && (bits == 8 || bits == 16);
    case TYPE_COLOR: return is_color_depth(bits);
    case TYPE_GREY: return bits == 8 || bits == 16;
    default: return false;
    }
}

static texel_masks layout_of(uint8_t type, uint8_t bits, bool declares_alpha) {
    if (type == TYPE_GREY)
        return (texel_masks){bits / 8, {0xff, 0xff, 0xff, bits == 16 ? 0xff00 : 0}};
    if (bits <= 16)
        return (texel_masks){2, {0x7c00, 0x3e0, 0x1f, bits == 16 && declares_alpha ? 0x8000 : 0}};
    return (texel_masks){bits / 8, {0xff0000, 0xff00, 0xff, bits == 32 ? 0xff000000 : 0}};
}

static bool read_texels(targa *t, uint32_t *to, size_t count, scrim_error *error) {
    if ((size_t)(t->end - t->at) < count * t->bytes)
        return FAIL_CUT_SHORT(error, "TGA");
    if (!t->palette)
        image_unpack_rgba8(&t->layout, t->at, to, count);
    for (size_t i = 0; t->palette && i < count; i++) {
        const uint32_t index = (t->bytes == 1 ? t->at[i] : load_u16(t->at + 2 * i)) - t->first_index;
        if (index >= t->palette_count)
            return FAIL(error, SCRIM_ERROR_BAD_FILE, "a TGA texel lies outside the palette");
        image_unpack_rgba8(&t->layout, t->palette + index * t->layout.bytes, to + i, 1);
    }
    t->at += count * t->bytes;
    return true;
}

static bool read_runs(targa *t, uint32_t *to, size_t total, scrim_error *error) {
    for (size_t done = 0, count; done < total; done += count) {
        if (t->at == t->end)
            return FAIL_CUT_SHORT(error, "TGA");
        const uint8_t packet = *t->at++;
        const bool repeats = packet >= MAX_RUN;
        count = MIN((size_t)packet % MAX_RUN + 1, total - done);
        if (!read_texels(t, to + done, repeats ? 1 : count, error))
            return false;
        for (size_t i = 1; repeats && i < count; i++)
            to[done + i] = to[done];
    }
    return true;
}

static void swap_texels(uint32_t *a, uint32_t *b) {
    const uint32_t first = *a;
    *a = *b;
    *b = first;
}

static void orient(const scrim_image *image, uint8_t descriptor) {
    uint32_t *texels = image->data;
    const size_t width = image->width, height = image->height;
    for (size_t y = 0; !(descriptor & FROM_TOP) && y < height / 2; y++)
        for (size_t x = 0; x < width; x++)
            swap_texels(texels + y * width + x, texels + (height - 1 - y) * width + x);
    for (size_t y = 0; descriptor & FROM_RIGHT && y < height; y++)
        for (size_t x = 0; x < width / 2; x++)
            swap_texels(texels + y * width + x, texels + y * width + width - 1 - x);
}

bool image_decode_tga(const uint8_t *data, size_t size, scrim_image *image, scrim_error *error) {
    const uint8_t type = data[2] & ~TYPE_RUNS, bits = data[16], descriptor = data[17];
    const size_t palette_offset = HEADER + (size_t)data[0];
    const size_t offset = palette_offset + (data[1] ? load_u16(data + 5) * divide_up(data[7], 8) : 0);
    if (offset > size)
        return FAIL_CUT_SHORT(error, "TGA");
    targa t = {
        .at = data + offset,
        .end = data + size,
        .layout = layout_of(type, type == TYPE_PALETTE ? data[7] : bits, descriptor & ALPHA_BITS),
        .bytes = (uint32_t)divide_up(bits, 8),
        .palette = type == TYPE_PALETTE ? data + palette_offset : NULL,
        .first_index = load_u16(data + 3),
        .palette_count = load_u16(data + 5),
    };
    if (!image_allocate_rgba(image, load_u16(data + 12), load_u16(data + 14), error) ||
        !(data[2] & TYPE_RUNS ? read_runs : read_texels)(&t, image->data, image->size / 4, error))
        return false;
    orient(image, descriptor);
    return true;
}
