/* Texel conversions on the host, for uploads, clears and mips. The bytes are the same on every machine and in any
 * floating-point mode. Images are tightly packed, and no format is block-compressed unless it says so. */
#ifndef SCRIM_BASE_PIXELS_H
#define SCRIM_BASE_PIXELS_H

#include "base/format.h"

/* By Direct3D's rules; integer formats take the floats' values, saturated. Stencil is encoded as 0. */
void pixels_encode(const format_info *format, void *texels, const float (*colors)[4], size_t count);
void pixels_decode(const format_info *format, float (*colors)[4], const void *texels, size_t count);
void pixels_convert(const format_info *to, void *destination, const format_info *from, const void *source,
                    size_t count);

/* Makes the next mip of an image or volume of the given size, with a box filter. */
void pixels_downsample(const format_info *format, void *smaller, const void *texels, uint32_t width, uint32_t height,
                       uint32_t depth);

/* Decodes an image of BC1 to BC5 blocks into the format's `decoded` one. */
void pixels_decompress(const format_info *format, void *texels, const void *blocks, uint32_t width, uint32_t height);

#endif
