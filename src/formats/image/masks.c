/* Unpacking texels whose channels are bit masks. */
#include "formats/image/image.h"

static uint32_t load_texel(const uint8_t *from, uint32_t bytes) {
    switch (bytes) {
    case 1: return from[0];
    case 2: return load_u16(from);
    case 3: return load_u16(from) | (uint32_t)from[2] << 16;
    default: return load_u32(from);
    }
}

/* Rounds to the nearest of the steps from 0 to `largest`, in 32.32 fixed point. */
typedef struct channel {
    uint32_t mask, shift;
    uint64_t scale, bias; /* the bias rounds, or is the value of an absent channel */
} channel;

static void describe_channels(const texel_masks *layout, uint64_t largest, channel channels[static 4]) {
    for (size_t c = 0; c < 4; c++) {
        const uint32_t mask = layout->masks[c], shift = mask ? (uint32_t)__builtin_ctz(mask) : 0;
        channels[c] = mask ? (channel){mask, shift, (largest << 32) / (mask >> shift), 1u << 31}
                           : (channel){.bias = c == 3 ? largest << 32 : 0};
    }
}

static uint32_t extract(const channel *from, uint32_t texel) {
    return (uint32_t)((((texel & from->mask) >> from->shift) * from->scale + from->bias) >> 32);
}

static uint32_t swap_red_and_blue(uint32_t texel) { return __builtin_bswap32(texel) >> 8 | (texel & 0xff000000); }

/* Nearly every file is BGR or BGRA in whole bytes. */
static bool unpack_bgr(const texel_masks *layout, const uint8_t *from, uint32_t *to, size_t count) {
    const uint32_t *masks = layout->masks, fill = masks[3] ? 0 : 0xff000000;
    if (masks[0] != 0xff0000 || masks[1] != 0xff00 || masks[2] != 0xff || (masks[3] && masks[3] != 0xff000000) ||
        layout->bytes < (masks[3] ? 4 : 3))
        return false;
    const size_t bytes = layout->bytes;
    for (size_t i = 0; i + 1 < count; i++)
        to[i] = swap_red_and_blue(load_u32(from + i * bytes)) | fill;
    if (count)
        to[count - 1] = swap_red_and_blue(load_texel(from + (count - 1) * bytes, layout->bytes)) | fill;
    return true;
}

void image_unpack_rgba8(const texel_masks *layout, const uint8_t *from, uint32_t *to, size_t count) {
    if (unpack_bgr(layout, from, to, count))
        return;
    channel channels[4];
    describe_channels(layout, UINT8_MAX, channels);
    for (size_t i = 0; i < count; i++) {
        const uint32_t texel = load_texel(from + i * layout->bytes, layout->bytes);
        to[i] = extract(&channels[0], texel) | extract(&channels[1], texel) << 8 | extract(&channels[2], texel) << 16 |
                extract(&channels[3], texel) << 24;
    }
}

void image_unpack_rgba16(const texel_masks *layout, const uint8_t *from, uint16_t *to, size_t count) {
    channel channels[4];
    describe_channels(layout, UINT16_MAX, channels);
    for (size_t i = 0; i < count; i++)
        for (size_t c = 0; c < 4; c++)
            to[4 * i + c] = (uint16_t)extract(&channels[c], load_texel(from + i * layout->bytes, layout->bytes));
}
