/* BC1 to BC5. A block holds 4x4 texels as indices into a palette that lies between two end points. Palette entries are
 * the nearest 8-bit values to the exact ones. */
#include "base/pixels.h"

#include "base/util.h"

enum { BLOCK_SIDE = 4, BLOCK_TEXELS = BLOCK_SIDE * BLOCK_SIDE };

static uint64_t read_bits(const uint8_t *bytes) {
    uint64_t bits;
    memcpy(&bits, bytes, sizeof bits);
    return bits;
}

static int32_t divide_nearest(int32_t value, int32_t divisor) {
    return (2 * value + (value < 0 ? -divisor : divisor)) / (2 * divisor);
}

/* The opaque RGBA8 colour that weighs two 5:6:5 colours. */
static inline uint32_t mix_colors(int32_t a, int32_t b, int32_t weight_a, int32_t weight_b) {
    const int32_t total = weight_a + weight_b;
    const int32_t red = divide_nearest(((a >> 11) * weight_a + (b >> 11) * weight_b) * 255, 31 * total);
    const int32_t green = divide_nearest(((a >> 5 & 63) * weight_a + (b >> 5 & 63) * weight_b) * 255, 63 * total);
    const int32_t blue = divide_nearest(((a & 31) * weight_a + (b & 31) * weight_b) * 255, 31 * total);
    return (uint32_t)(red | green << 8 | blue << 16) | 0xff000000;
}

static void decode_colors(uint8_t *texels, uint64_t block, bool may_be_transparent) {
    const int32_t a = (int32_t)(block & 0xffff), b = (int32_t)(block >> 16 & 0xffff);
    const bool four_colors = a > b || !may_be_transparent;
    const uint32_t palette[4] = {mix_colors(a, b, 1, 0), mix_colors(a, b, 0, 1),
                                 four_colors ? mix_colors(a, b, 2, 1) : mix_colors(a, b, 1, 1),
                                 four_colors ? mix_colors(a, b, 1, 2) : 0};
    for (uint32_t i = 0; i < BLOCK_TEXELS; i++)
        memcpy(texels + 4 * i, &palette[block >> (32 + 2 * i) & 3], sizeof *palette);
}

static int32_t end_point(uint8_t byte, bool is_signed) { return is_signed && byte > 127 ? byte - 256 : byte; }

static void decode_channel(uint8_t *texels, uint32_t stride, uint64_t block, bool is_signed) {
    const int32_t lowest = is_signed ? -127 : 0, highest = is_signed ? 127 : 255;
    const int32_t first = end_point((uint8_t)block, is_signed), last = end_point((uint8_t)(block >> 8), is_signed);
    const int32_t a = MAX(first, lowest), b = MAX(last, lowest);
    int32_t palette[8] = {a, b, [6] = lowest, highest};
    if (first > last) {
        for (int32_t i = 1; i < 7; i++)
            palette[1 + i] = divide_nearest(a * (7 - i) + b * i, 7);
    } else {
        for (int32_t i = 1; i < 5; i++)
            palette[1 + i] = divide_nearest(a * (5 - i) + b * i, 5);
    }
    for (uint32_t i = 0; i < BLOCK_TEXELS; i++)
        texels[i * stride] = (uint8_t)palette[block >> (16 + 3 * i) & 7];
}

static void decode_block(const format_info *format, uint8_t *texels, const uint8_t *block) {
    if (format->channels < 4) {
        for (uint32_t c = 0; c < format->channels; c++)
            decode_channel(texels + c, format->channels, read_bits(block + 8 * c), format->type == CHANNEL_SNORM);
        return;
    }
    const bool has_alpha_block = format->bytes == 16;
    decode_colors(texels, read_bits(block + format->bytes - 8), !has_alpha_block);
    if (format == format_describe(SCRIM_FORMAT_BC2_UNORM) || format == format_describe(SCRIM_FORMAT_BC2_SRGB)) {
        for (uint32_t i = 0; i < BLOCK_TEXELS; i++)
            texels[4 * i + 3] = (uint8_t)((read_bits(block) >> 4 * i & 15) * 17);
    } else if (has_alpha_block) {
        decode_channel(texels + 3, 4, read_bits(block), false);
    }
}

void pixels_decompress(const format_info *format, void *texels, const void *blocks, uint32_t width, uint32_t height) {
    const size_t size = format->channels;
    const uint8_t *block = blocks;
    for (uint32_t y = 0; y < height; y += BLOCK_SIDE)
        for (uint32_t x = 0; x < width; x += BLOCK_SIDE, block += format->bytes) {
            uint8_t decoded[4 * BLOCK_TEXELS];
            decode_block(format, decoded, block);
            const size_t row_size = MIN(BLOCK_SIDE, width - x) * size;
            for (uint32_t row = 0; row < MIN(BLOCK_SIDE, height - y); row++) {
                uint8_t *to = (uint8_t *)texels + ((size_t)(y + row) * width + x) * size;
                if (row_size == 16) /* a constant size is one move */
                    memcpy(to, decoded + 16 * row, 16);
                else
                    memcpy(to, decoded + row * BLOCK_SIDE * size, row_size);
            }
        }
}
