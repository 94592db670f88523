/* 8-bit sRGB, through tables: pow() is slow, and differs between C libraries. */
#ifndef SCRIM_BASE_SRGB_H
#define SCRIM_BASE_SRGB_H

#include <scrim/format.h>
#include <stdint.h>

extern const float SRGB_TO_LINEAR[256];

/* The nearest step. Saturates, and NaN gives 0. */
uint8_t srgb_from_linear(float value);

/* The sRGB format with the same bits as a UNORM one, or UNKNOWN. */
scrim_format srgb_twin(scrim_format format);

#endif
