#include "base/format.h"

#include "base/util.h"

#define ROW(id, kind, ...) [SCRIM_FORMAT_##id] = {.name = #id, .type = CHANNEL_##kind, __VA_ARGS__}
#define PLAIN(id, kind, count, width) \
    ROW(id, kind, (count) * (width) / 8, count, {width, width, width, width}, {0, width, 2 * (width), 3 * (width)})
#define BLOCK(id, kind, count, size, to) ROW(id, kind, size, count, .decoded = SCRIM_FORMAT_##to)

static const format_info FORMATS[] = {
    PLAIN(RGBA32_FLOAT, FLOAT, 4, 32),
    PLAIN(RGBA32_UINT, UINT, 4, 32),
    PLAIN(RGBA32_SINT, SINT, 4, 32),
    PLAIN(RGB32_FLOAT, FLOAT, 3, 32),
    PLAIN(RGB32_UINT, UINT, 3, 32),
    PLAIN(RGB32_SINT, SINT, 3, 32),
    PLAIN(RGBA16_FLOAT, FLOAT, 4, 16),
    PLAIN(RGBA16_UNORM, UNORM, 4, 16),
    PLAIN(RGBA16_UINT, UINT, 4, 16),
    PLAIN(RGBA16_SNORM, SNORM, 4, 16),
    PLAIN(RGBA16_SINT, SINT, 4, 16),
    PLAIN(RG32_FLOAT, FLOAT, 2, 32),
    PLAIN(RG32_UINT, UINT, 2, 32),
    PLAIN(RG32_SINT, SINT, 2, 32),
    PLAIN(RGBA8_UNORM, UNORM, 4, 8),
    PLAIN(RGBA8_SRGB, SRGB, 4, 8),
    PLAIN(RGBA8_UINT, UINT, 4, 8),
    PLAIN(RGBA8_SNORM, SNORM, 4, 8),
    PLAIN(RGBA8_SINT, SINT, 4, 8),
    PLAIN(RG16_FLOAT, FLOAT, 2, 16),
    PLAIN(RG16_UNORM, UNORM, 2, 16),
    PLAIN(RG16_UINT, UINT, 2, 16),
    PLAIN(RG16_SNORM, SNORM, 2, 16),
    PLAIN(RG16_SINT, SINT, 2, 16),
    PLAIN(R32_FLOAT, FLOAT, 1, 32),
    PLAIN(R32_UINT, UINT, 1, 32),
    PLAIN(R32_SINT, SINT, 1, 32),
    PLAIN(RG8_UNORM, UNORM, 2, 8),
    PLAIN(RG8_SNORM, SNORM, 2, 8),
    PLAIN(R16_FLOAT, FLOAT, 1, 16),
    PLAIN(R16_UNORM, UNORM, 1, 16),
    PLAIN(R16_UINT, UINT, 1, 16),
    PLAIN(R8_UNORM, UNORM, 1, 8),
    PLAIN(R8_SNORM, SNORM, 1, 8),
    BLOCK(BC1_UNORM, UNORM, 4, 8, RGBA8_UNORM),
    BLOCK(BC1_SRGB, SRGB, 4, 8, RGBA8_SRGB),
    BLOCK(BC2_UNORM, UNORM, 4, 16, RGBA8_UNORM),
    BLOCK(BC2_SRGB, SRGB, 4, 16, RGBA8_SRGB),
    BLOCK(BC3_UNORM, UNORM, 4, 16, RGBA8_UNORM),
    BLOCK(BC3_SRGB, SRGB, 4, 16, RGBA8_SRGB),
    BLOCK(BC4_UNORM, UNORM, 1, 8, R8_UNORM),
    BLOCK(BC4_SNORM, SNORM, 1, 8, R8_SNORM),
    BLOCK(BC5_UNORM, UNORM, 2, 16, RG8_UNORM),
    BLOCK(BC5_SNORM, SNORM, 2, 16, RG8_SNORM),
    ROW(BGRA8_UNORM, UNORM, 4, 4, {8, 8, 8, 8}, {16, 8, 0, 24}),
    ROW(BGRA8_SRGB, SRGB, 4, 4, {8, 8, 8, 8}, {16, 8, 0, 24}),
    ROW(RGB10A2_UNORM, UNORM, 4, 4, {10, 10, 10, 2}, {0, 10, 20, 30}),
    ROW(D16_UNORM, UNORM, 2, 1, {16}, .depth = true),
    ROW(D24_UNORM_S8_UINT, UNORM, 4, 1, {24}, .depth = true, .stencil = true),
    ROW(D32_FLOAT, FLOAT, 4, 1, {32}, .depth = true),
};

const format_info *format_describe(scrim_format format) {
    return (size_t)format < COUNT_OF(FORMATS) && FORMATS[format].name ? &FORMATS[format] : NULL;
}
