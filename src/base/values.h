/* Small questions about vectors and colours, which the public math.h has no call for. */
#ifndef SCRIM_BASE_VALUES_H
#define SCRIM_BASE_VALUES_H

#include <math.h>
#include <scrim/math.h>

static inline bool vector_is_zero(scrim_vec3 v) { return v.x == 0 && v.y == 0 && v.z == 0; }
static inline bool color_is_black(scrim_color color) { return color.r == 0 && color.g == 0 && color.b == 0; }

/* NaN gives 255, so that a broken alpha hides nothing. */
static inline uint8_t channel_to_byte(float value) {
    return value <= 0 ? 0 : value < 1 ? (uint8_t)lroundf(value * 255) : 255;
}

#endif
