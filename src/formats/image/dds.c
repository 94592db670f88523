/* DirectDraw surfaces. The file's order of layers, mips and slices is scrim_image's, so a format that scrim has is one
 * copy, and any other is one pass over all its texels. */
#include "base/format.h"
#include "base/text.h"
#include "formats/image/image.h"

#define FOURCC(a, b, c, d) ((uint32_t)(a) | (uint32_t)(b) << 8 | (uint32_t)(c) << 16 | (uint32_t)(d) << 24)

enum {
    DDPF_ALPHAPIXELS = 0x1,
    DDPF_ALPHA = 0x2,
    DDPF_FOURCC = 0x4,
    DDPF_PALETTE8 = 0x20,
    DDPF_RGB = 0x40,
    DDPF_LUMINANCE = 0x20000,
    DDPF_BUMPDUDV = 0x80000,
    CAPS2_CUBEMAP = 0x200,
    CAPS2_ALL_FACES = 0xfc00,
    CAPS2_VOLUME = 0x200000,
    DX10_TEXTURE_3D = 4,
    DX10_CUBE = 0x4,
    PALETTE_SIZE = 256 * 4,
};

typedef struct dds_header {
    uint32_t magic, size, flags, height, width, pitch, depth, mips, reserved[11];
    struct {
        uint32_t size, flags, fourcc, bits, masks[4];
    } pixel;
    uint32_t caps, caps2, unused[3];
} dds_header;

typedef struct dx10_header {
    uint32_t format, dimension, flags, array_size, alpha_mode;
} dx10_header;

/* How the file stores texels, when that is not simply the image's format. */
typedef struct stored_texels {
    texel_masks layout;
    bool paletted;
} stored_texels;

static bool choose_by_fourcc(uint32_t fourcc, scrim_image *image, scrim_error *error) {
    static const struct {
        uint32_t fourcc;
        scrim_format format;
    } formats[] = {
        {FOURCC('D', 'X', 'T', '1'), SCRIM_FORMAT_BC1_UNORM},
        {FOURCC('D', 'X', 'T', '2'), SCRIM_FORMAT_BC2_UNORM},
        {FOURCC('D', 'X', 'T', '3'), SCRIM_FORMAT_BC2_UNORM},
        {FOURCC('D', 'X', 'T', '4'), SCRIM_FORMAT_BC3_UNORM},
        {FOURCC('D', 'X', 'T', '5'), SCRIM_FORMAT_BC3_UNORM},
        {FOURCC('A', 'T', 'I', '1'), SCRIM_FORMAT_BC4_UNORM},
        {FOURCC('B', 'C', '4', 'U'), SCRIM_FORMAT_BC4_UNORM},
        {FOURCC('B', 'C', '4', 'S'), SCRIM_FORMAT_BC4_SNORM},
        {FOURCC('A', 'T', 'I', '2'), SCRIM_FORMAT_BC5_UNORM},
        {FOURCC('B', 'C', '5', 'U'), SCRIM_FORMAT_BC5_UNORM},
        {FOURCC('B', 'C', '5', 'S'), SCRIM_FORMAT_BC5_SNORM},
        /* D3DFORMAT values */
        {36, SCRIM_FORMAT_RGBA16_UNORM},
        {110, SCRIM_FORMAT_RGBA16_SNORM},
        {111, SCRIM_FORMAT_R16_FLOAT},
        {112, SCRIM_FORMAT_RG16_FLOAT},
        {113, SCRIM_FORMAT_RGBA16_FLOAT},
        {114, SCRIM_FORMAT_R32_FLOAT},
        {115, SCRIM_FORMAT_RG32_FLOAT},
        {116, SCRIM_FORMAT_RGBA32_FLOAT},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].fourcc == fourcc) {
            image->format = formats[i].format;
            return true;
        }
    char name[5] = {0};
    store_u32(name, fourcc);
    return FAIL(error, SCRIM_ERROR_UNSUPPORTED, "the DDS format \"%s\" (0x%x) is not supported", text_show(name).text,
                fourcc);
}

static bool choose_signed(const dds_header *header, scrim_image *image, scrim_error *error) {
    const uint32_t bits = header->pixel.bits, *masks = header->pixel.masks;
    if (bits == 16 && masks[0] == 0xff)
        image->format = SCRIM_FORMAT_RG8_SNORM;
    else if (bits == 32 && masks[0] == 0xff)
        image->format = SCRIM_FORMAT_RGBA8_SNORM;
    else if (bits == 32 && masks[0] == 0xffff)
        image->format = SCRIM_FORMAT_RG16_SNORM;
    else
        return FAIL(error, SCRIM_ERROR_UNSUPPORTED, "this DDS bump format (%u bits, U mask 0x%x) is not supported",
                    bits, masks[0]);
    return true;
}

static bool choose_by_masks(const dds_header *header, scrim_image *image, stored_texels *stored, scrim_error *error) {
    const uint32_t flags = header->pixel.flags, bits = header->pixel.bits, *masks = header->pixel.masks;
    if (flags & DDPF_BUMPDUDV)
        return choose_signed(header, image, error);
    if (!(flags & (DDPF_RGB | DDPF_LUMINANCE | DDPF_ALPHA | DDPF_ALPHAPIXELS | DDPF_PALETTE8)) || !bits || bits % 8 ||
        bits > 32)
        return FAIL(error, SCRIM_ERROR_UNSUPPORTED, "this DDS format (flags 0x%x, %u bits) is not supported", flags,
                    bits);
    stored->layout.bytes = bits / 8;
    stored->paletted = flags & DDPF_PALETTE8;
    for (size_t c = 0; c < 3 && flags & (DDPF_RGB | DDPF_LUMINANCE); c++)
        stored->layout.masks[c] = masks[flags & DDPF_LUMINANCE ? 0 : c];
    stored->layout.masks[3] = flags & (DDPF_ALPHA | DDPF_ALPHAPIXELS) ? masks[3] : 0;
    const bool is_deep = !stored->paletted && __builtin_popcount(stored->layout.masks[0]) > 8;
    image->format = is_deep ? SCRIM_FORMAT_RGBA16_UNORM : SCRIM_FORMAT_RGBA8_UNORM;
    return true;
}

static bool choose_by_dxgi(uint32_t dxgi, scrim_image *image, stored_texels *stored, scrim_error *error) {
    static const struct {
        uint32_t dxgi;
        scrim_format format;
        texel_masks layout;
    } others[] = {
        {65, SCRIM_FORMAT_RGBA8_UNORM, {1, {0, 0, 0, 0xff}}},
        {85, SCRIM_FORMAT_RGBA8_UNORM, {2, {0xf800, 0x7e0, 0x1f}}},
        {86, SCRIM_FORMAT_RGBA8_UNORM, {2, {0x7c00, 0x3e0, 0x1f, 0x8000}}},
        {88, SCRIM_FORMAT_RGBA8_UNORM, {4, {0xff0000, 0xff00, 0xff}}},
        {93, SCRIM_FORMAT_RGBA8_SRGB, {4, {0xff0000, 0xff00, 0xff}}},
        {115, SCRIM_FORMAT_RGBA8_UNORM, {2, {0xf00, 0xf0, 0xf, 0xf000}}},
        /* typeless formats */
        {27, SCRIM_FORMAT_RGBA8_UNORM},
        {70, SCRIM_FORMAT_BC1_UNORM},
        {73, SCRIM_FORMAT_BC2_UNORM},
        {76, SCRIM_FORMAT_BC3_UNORM},
        {79, SCRIM_FORMAT_BC4_UNORM},
        {82, SCRIM_FORMAT_BC5_UNORM},
        {90, SCRIM_FORMAT_BGRA8_UNORM},
    };
    enum { FIRST_BC6 = 94, LAST_BC7 = 99, LAST_DXGI = 191 };
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (others[i].dxgi == dxgi) {
            image->format = others[i].format;
            stored->layout = others[i].layout;
            return true;
        }
    image->format = dxgi <= LAST_DXGI ? (scrim_format)dxgi : SCRIM_FORMAT_UNKNOWN;
    const format_info *info = format_describe(image->format);
    if (info && !info->depth)
        return true;
    return FAIL(error, SCRIM_ERROR_UNSUPPORTED, "the DXGI format %u%s is not supported", dxgi,
                dxgi >= FIRST_BC6 && dxgi <= LAST_BC7 ? " (BC6H or BC7)" : "");
}

static bool describe_shape(const dds_header *header, const dx10_header *dx10, scrim_image *image, scrim_error *error) {
    const bool is_volume = dx10 ? dx10->dimension == DX10_TEXTURE_3D : header->caps2 & CAPS2_VOLUME;
    const bool is_cube = !is_volume && (dx10 ? dx10->flags & DX10_CUBE : header->caps2 & CAPS2_CUBEMAP);
    const uint32_t array_size = dx10 && !is_volume ? MAX(dx10->array_size, 1) : 1, faces = is_cube ? 6 : 1;
    image->type = is_volume ? SCRIM_TEXTURE_3D : is_cube ? SCRIM_TEXTURE_CUBE : SCRIM_TEXTURE_2D;
    image->width = header->width;
    image->height = header->height;
    image->depth = is_volume ? MAX(header->depth, 1) : 1;
    image->layers = array_size * faces;
    image->mips = MAX(header->mips, 1);
    if (!image_check_extent(image->width, image->height, error))
        return false;
    if (array_size > SCRIM_MAX_TEXTURE_LAYERS / faces || image->depth > SCRIM_MAX_TEXTURE_LAYERS)
        return FAIL(error, SCRIM_ERROR_LIMIT, "the image is past the limit of %d layers or slices",
                    SCRIM_MAX_TEXTURE_LAYERS);
    if (is_cube && (image->width != image->height || (!dx10 && (header->caps2 & CAPS2_ALL_FACES) != CAPS2_ALL_FACES)))
        return FAIL(error, SCRIM_ERROR_BAD_FILE, "a cube map needs six square faces");
    if (image->mips > image_full_mips(image) && image->layers > 1)
        return FAIL(error, SCRIM_ERROR_BAD_FILE, "%u mips are too many for %ux%u", image->mips, image->width,
                    image->height);
    image->mips = MIN(image->mips, image_full_mips(image));
    return true;
}

static bool read_texels(const uint8_t *at, size_t size, const stored_texels *stored, const scrim_image *image,
                        scrim_error *error) {
    const size_t count = image->size / format_describe(image->format)->bytes;
    const size_t needed = stored->layout.bytes ? count * stored->layout.bytes : image->size;
    if (size < needed + (stored->paletted ? PALETTE_SIZE : 0))
        return FAIL_CUT_SHORT(error, "DDS");
    if (stored->paletted)
        for (size_t i = 0; i < count; i++)
            ((uint32_t *)image->data)[i] = load_u32(at + 4 * (size_t)at[PALETTE_SIZE + i * stored->layout.bytes]);
    else if (!stored->layout.bytes)
        memcpy(image->data, at, needed);
    else if (image->format == SCRIM_FORMAT_RGBA16_UNORM)
        image_unpack_rgba16(&stored->layout, at, image->data, count);
    else
        image_unpack_rgba8(&stored->layout, at, image->data, count);
    return true;
}

bool image_decode_dds(const uint8_t *data, size_t size, scrim_image *image, scrim_error *error) {
    dds_header header;
    dx10_header dx10;
    stored_texels stored = {0};
    if (size < sizeof header)
        return FAIL_CUT_SHORT(error, "DDS");
    memcpy(&header, data, sizeof header);
    const bool has_fourcc = header.pixel.flags & DDPF_FOURCC;
    const bool has_dx10 = has_fourcc && header.pixel.fourcc == FOURCC('D', 'X', '1', '0');
    const size_t offset = sizeof header + (has_dx10 ? sizeof dx10 : 0);
    if (size < offset)
        return FAIL_CUT_SHORT(error, "DDS");
    if (has_dx10)
        memcpy(&dx10, data + sizeof header, sizeof dx10);
    const bool chosen = has_dx10     ? choose_by_dxgi(dx10.format, image, &stored, error)
                        : has_fourcc ? choose_by_fourcc(header.pixel.fourcc, image, error)
                                     : choose_by_masks(&header, image, &stored, error);
    if (!chosen || !describe_shape(&header, has_dx10 ? &dx10 : NULL, image, error) || !image_allocate(image, error) ||
        !read_texels(data + offset, size - offset, &stored, image, error))
        return false;
    return image->format != SCRIM_FORMAT_RGB32_FLOAT || scrim_image_convert(image, SCRIM_FORMAT_RGBA32_FLOAT, error);
}
