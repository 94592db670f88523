/* The kind of PNG that large textures are, at twice libpng's speed: decoding them is most of a thumbnail's time. The
 * whole stream is inflated into the end of the image's own storage, and unfiltered towards its start. */
#include <libdeflate.h>
#include <stdlib.h>

#include "formats/image/png.h"

enum { SLACK = 16 };

typedef uint32_t texel_vector __attribute__((vector_size(16)));

static uint32_t load_big_endian(const uint8_t *at) { return __builtin_bswap32(load_u32(at)); }
static bool is_chunk(const uint8_t *chunk, const char *type) { return !memcmp(chunk + 4, type, 4); }

/* Checks the chunks, and returns the size of the compressed stream, which it copies to `joined` if that is given. */
static size_t join_stream(const uint8_t *data, size_t size, uint8_t *joined) {
    size_t total = 0;
    for (size_t offset = SIGNATURE_SIZE, length; size - offset >= CHUNK_FRAME; offset += CHUNK_FRAME + length) {
        const uint8_t *chunk = data + offset;
        length = load_big_endian(chunk);
        if (length > size - offset - CHUNK_FRAME || is_chunk(chunk, "tRNS") ||
            (!joined && libdeflate_crc32(0, chunk + 4, 4 + length) != load_big_endian(chunk + 8 + length)))
            return 0;
        if (is_chunk(chunk, "IEND"))
            return total;
        if (is_chunk(chunk, "IDAT") && joined)
            memcpy(joined + total, chunk + 8, length);
        total += is_chunk(chunk, "IDAT") ? length : 0;
    }
    return 0;
}

static byte_vector load_texel(const uint8_t *at) { return (byte_vector)(texel_vector){load_u32(at)}; }

/* In RGB the fourth byte belongs to the next texel; it stays in its own lane until `fill` covers it. */
static inline __attribute__((always_inline)) void unfilter_row(int filter, uint8_t *to, const uint8_t *from,
                                                               const uint8_t *above, size_t width, size_t channels) {
    const uint32_t fill = channels == TEXEL ? 0 : 0xff000000;
    byte_vector left = {0}, corner = {0};
    for (size_t x = 0; x < width; x++) {
        const byte_vector up = above ? load_texel(above + x * TEXEL) : (byte_vector){0};
        const byte_vector prediction = filter == FILTER_PAETH     ? paeth_predict(left, up, corner)
                                       : filter == FILTER_AVERAGE ? (left & up) + ((left ^ up) >> 1)
                                       : filter == FILTER_UP      ? up
                                       : filter == FILTER_SUB     ? left
                                                                  : (byte_vector){0};
        left = load_texel(from + x * channels) + prediction;
        corner = up;
        store_u32(to + x * TEXEL, ((texel_vector)left)[0] | fill);
    }
}

static bool unfilter(const scrim_image *image, const uint8_t *from, size_t channels) {
    const size_t width = image->width;
    uint8_t *row = image->data;
    for (const uint8_t *above = NULL; row < (uint8_t *)image->data + image->size;
         above = row, row += width * TEXEL, from += width * channels)
        switch (*from++) {
        case FILTER_NONE: unfilter_row(FILTER_NONE, row, from, above, width, channels); break;
        case FILTER_SUB: unfilter_row(FILTER_SUB, row, from, above, width, channels); break;
        case FILTER_UP: unfilter_row(FILTER_UP, row, from, above, width, channels); break;
        case FILTER_AVERAGE: unfilter_row(FILTER_AVERAGE, row, from, above, width, channels); break;
        case FILTER_PAETH: unfilter_row(FILTER_PAETH, row, from, above, width, channels); break;
        default: return false;
        }
    return true;
}

bool image_decode_plain_png(const uint8_t *data, size_t size, scrim_image *image) {
    const size_t stream_size = size > SIGNATURE_SIZE ? join_stream(data, size, NULL) : 0;
    if (!stream_size || load_big_endian(data + SIGNATURE_SIZE) != HEADER_SIZE ||
        !is_chunk(data + SIGNATURE_SIZE, "IHDR"))
        return false;
    const uint8_t *header = data + SIGNATURE_SIZE + 8;
    *image = image_describe_rgba(load_big_endian(header), load_big_endian(header + 4));
    if (header[8] != 8 || (header[9] != COLOR_RGB && header[9] != COLOR_RGBA) || header[10] || header[11] ||
        header[12] || !image_allocate_with_room(image, (size_t)image->height + 2 * SLACK, NULL))
        return false;
    const size_t channels = header[9] == COLOR_RGB ? 3 : 4,
                 inflated_size = (1 + channels * image->width) * image->height;
    uint8_t *inflated = (uint8_t *)image->data + image->size + image->height + SLACK - inflated_size;
    uint8_t *stream = malloc(stream_size);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    const bool succeeded = stream && inflater && join_stream(data, size, stream) &&
                           !libdeflate_zlib_decompress(inflater, stream, stream_size, inflated, inflated_size, NULL) &&
                           unfilter(image, inflated, channels);
    libdeflate_free_decompressor(inflater);
    free(stream);
    if (!succeeded) {
        free(image->data);
        image->data = NULL;
    }
    return succeeded;
}
