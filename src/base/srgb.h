/* 8-bit sRGB, through tables: pow() is slow, and differs between C libraries. */
#ifndef SCRIM_BASE_SRGB_H
#define SCRIM_BASE_SRGB_H

#include <stdint.h>

extern const float SRGB_TO_LINEAR[256];

/* The nearest step. Saturates, and NaN gives 0. */
uint8_t srgb_from_linear(float value);

#endif
