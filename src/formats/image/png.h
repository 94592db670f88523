/* What reading and writing PNG share. */
#ifndef SCRIM_FORMATS_IMAGE_PNG_H
#define SCRIM_FORMATS_IMAGE_PNG_H

#include "formats/image/image.h"

enum { COLOR_RGB = 2, COLOR_RGBA = 6, SIGNATURE_SIZE = 8, CHUNK_FRAME = 12, HEADER_SIZE = 13, TEXEL = 4 };
enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH };

typedef uint8_t byte_vector __attribute__((vector_size(16)));

static inline byte_vector choose(byte_vector mask, byte_vector a, byte_vector b) { return b ^ ((a ^ b) & mask); }
static inline byte_vector at_most(byte_vector a, byte_vector b) { return (byte_vector)(a <= b); }
static inline byte_vector negate_where(byte_vector mask, byte_vector a) { return (a ^ mask) - mask; }

/* In eight bits: when the left and upper neighbours lie on one side of the corner, the corner is never nearest. */
static inline byte_vector paeth_predict(byte_vector left, byte_vector up, byte_vector corner) {
    const byte_vector up_is_lower = at_most(up, corner), left_is_lower = at_most(left, corner);
    const byte_vector to_left = negate_where(up_is_lower, up - corner),
                      to_up = negate_where(left_is_lower, left - corner);
    const byte_vector left_wins = at_most(to_left, to_up);
    const byte_vector to_corner = negate_where(left_wins, to_left - to_up) | ~(up_is_lower ^ left_is_lower);
    return choose(at_most(choose(left_wins, to_left, to_up), to_corner), choose(left_wins, left, up), corner);
}

/* Decodes a flawless file of 8-bit RGB or RGBA that is not interlaced. For anything else it returns false and leaves
 * the image without data. */
bool image_decode_plain_png(const uint8_t *data, size_t size, scrim_image *image);

#endif
