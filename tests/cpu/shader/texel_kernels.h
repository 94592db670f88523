/* simd/texel.h as compiled for each instruction set. Counts are multiples of 16, and a texel has four words. */
#ifndef SCRIM_TESTS_CPU_SHADER_TEXEL_KERNELS_H
#define SCRIM_TESTS_CPU_SHADER_TEXEL_KERNELS_H

#include "base/format.h"

typedef struct texel_kernels {
    void (*decode)(const format_info *format, const void *texels, void *colors, size_t count);
    void (*encode)(const format_info *format, const void *colors, void *texels, size_t count);
} texel_kernels;

#endif
