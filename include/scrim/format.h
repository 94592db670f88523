/* Formats of texels and of vertex elements. Names and values are DXGI's; channels are listed from the lowest bits. */
#ifndef SCRIM_FORMAT_H
#define SCRIM_FORMAT_H

#include <scrim/error.h>

typedef enum scrim_format {
    SCRIM_FORMAT_UNKNOWN = 0,
    SCRIM_FORMAT_RGBA32_FLOAT = 2,
    SCRIM_FORMAT_RGBA32_UINT = 3,
    SCRIM_FORMAT_RGBA32_SINT = 4,
    SCRIM_FORMAT_RGB32_FLOAT = 6, /* the three RGB32 formats serve buffers only */
    SCRIM_FORMAT_RGB32_UINT = 7,
    SCRIM_FORMAT_RGB32_SINT = 8,
    SCRIM_FORMAT_RGBA16_FLOAT = 10,
    SCRIM_FORMAT_RGBA16_UNORM = 11,
    SCRIM_FORMAT_RGBA16_UINT = 12,
    SCRIM_FORMAT_RGBA16_SNORM = 13,
    SCRIM_FORMAT_RGBA16_SINT = 14,
    SCRIM_FORMAT_RG32_FLOAT = 16,
    SCRIM_FORMAT_RG32_UINT = 17,
    SCRIM_FORMAT_RG32_SINT = 18,
    SCRIM_FORMAT_RGB10A2_UNORM = 24,
    SCRIM_FORMAT_RGBA8_UNORM = 28,
    SCRIM_FORMAT_RGBA8_SRGB = 29,
    SCRIM_FORMAT_RGBA8_UINT = 30,
    SCRIM_FORMAT_RGBA8_SNORM = 31,
    SCRIM_FORMAT_RGBA8_SINT = 32,
    SCRIM_FORMAT_RG16_FLOAT = 34,
    SCRIM_FORMAT_RG16_UNORM = 35,
    SCRIM_FORMAT_RG16_UINT = 36,
    SCRIM_FORMAT_RG16_SNORM = 37,
    SCRIM_FORMAT_RG16_SINT = 38,
    SCRIM_FORMAT_D32_FLOAT = 40, /* a shader reads any depth format as red */
    SCRIM_FORMAT_R32_FLOAT = 41,
    SCRIM_FORMAT_R32_UINT = 42,
    SCRIM_FORMAT_R32_SINT = 43,
    SCRIM_FORMAT_D24_UNORM_S8_UINT = 45,
    SCRIM_FORMAT_RG8_UNORM = 49,
    SCRIM_FORMAT_RG8_SNORM = 51,
    SCRIM_FORMAT_R16_FLOAT = 54,
    SCRIM_FORMAT_D16_UNORM = 55,
    SCRIM_FORMAT_R16_UNORM = 56,
    SCRIM_FORMAT_R16_UINT = 57,
    SCRIM_FORMAT_R8_UNORM = 61,
    SCRIM_FORMAT_R8_SNORM = 63,
    /* Block-compressed textures are decoded as they are uploaded, so that both back ends sample the same texels. */
    SCRIM_FORMAT_BC1_UNORM = 71,
    SCRIM_FORMAT_BC1_SRGB = 72,
    SCRIM_FORMAT_BC2_UNORM = 74,
    SCRIM_FORMAT_BC2_SRGB = 75,
    SCRIM_FORMAT_BC3_UNORM = 77,
    SCRIM_FORMAT_BC3_SRGB = 78,
    SCRIM_FORMAT_BC4_UNORM = 80,
    SCRIM_FORMAT_BC4_SNORM = 81,
    SCRIM_FORMAT_BC5_UNORM = 83,
    SCRIM_FORMAT_BC5_SNORM = 84,
    SCRIM_FORMAT_BGRA8_UNORM = 87,
    SCRIM_FORMAT_BGRA8_SRGB = 91,
} scrim_format;

/* "RGBA8_UNORM" and so on; NULL for a value that is not a format. */
SCRIM_API const char *scrim_format_name(scrim_format format);

/* Bytes in a tightly packed image; 0 for a value that is not a format. */
SCRIM_API size_t scrim_format_image_size(scrim_format format, uint32_t width, uint32_t height);

/* Converts a tightly packed image by Direct3D's rules. The destination's format is not block-compressed. */
SCRIM_API bool scrim_format_convert(scrim_format to, void *destination, scrim_format from, const void *source,
                                    uint32_t width, uint32_t height, scrim_error *error);

#endif
