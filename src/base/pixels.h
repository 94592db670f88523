/* Texel conversions on the host, for uploads, clears and mips. No format here is block-compressed. */
#ifndef SCRIM_BASE_PIXELS_H
#define SCRIM_BASE_PIXELS_H

#include "base/format.h"

/* By Direct3D's rules; integer formats take the floats' values, saturated. */
void pixels_encode(const format_info *format, void *texels, const float (*colors)[4], size_t count);
void pixels_decode(const format_info *format, float (*colors)[4], const void *texels, size_t count);

/* Makes the next mip of a tightly packed image or volume of the given size, with a box filter. */
void pixels_downsample(const format_info *format, void *smaller, const void *texels, uint32_t width, uint32_t height,
                       uint32_t depth);

#endif
