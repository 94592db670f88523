/* 16-bit floats. Every step is exact, so the rounding mode does not matter. */
#ifndef SCRIM_BASE_HALF_H
#define SCRIM_BASE_HALF_H

#include <math.h>

#include "base/util.h"

enum { HALF_EXPONENT_REBIAS = (127 - 15) << 10 };

/* Toward zero, as Direct3D narrows floats, so no finite value becomes infinite. */
static inline uint32_t float_to_half(float value) {
    const uint32_t sign = float_bits(value) >> 16 & 0x8000;
    const float size = fabsf(value);
    if (!isfinite(size))
        return sign | (isnan(size) ? 0x7e00 : 0x7c00);
    if (size < 0x1p-14f)
        return sign | (uint32_t)(size * 0x1p24f);
    return sign | MIN((float_bits(size) >> 13) - HALF_EXPONENT_REBIAS, 0x7bff);
}

static inline float half_to_float(uint32_t half) {
    const uint32_t rest = half & 0x7fff;
    const float size = rest < 0x400    ? (float)rest * 0x1p-24f
                       : rest < 0x7c00 ? bits_float((rest + HALF_EXPONENT_REBIAS) << 13)
                                       : bits_float(0x7f800000 | rest << 13);
    return half & 0x8000 ? -size : size;
}

#endif
