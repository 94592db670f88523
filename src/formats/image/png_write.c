/* PNG output, built for speed. A strip of rows that fits in the cache is filtered on vectors, always by Paeth's
 * predictor, and becomes one deflate block. */
#include <libdeflate.h>
#include <stdlib.h>

#include "formats/image/deflate.h"
#include "formats/image/png.h"

enum { ZLIB_FRAME = 6, STRIP_SIZE = 128 << 10 };

typedef uint64_t word_vector __attribute__((vector_size(16)));

static const char signature[SIGNATURE_SIZE] = {'\x89', 'P', 'N', 'G', '\r', '\n', '\x1a', '\n'};

static byte_vector load(const uint8_t *from) {
    byte_vector bytes;
    memcpy(&bytes, from, sizeof bytes);
    return bytes;
}

/* Both rows have a zero texel before them and a vector of room after. Writes up to a vector past the row's end. */
static void filter_row(uint8_t *to, const uint8_t *row, const uint8_t *above, size_t size, size_t channels) {
    for (size_t i = 0; i < size; i += sizeof(byte_vector), to += sizeof(byte_vector) / TEXEL * channels) {
        const byte_vector left = load(row + i - TEXEL), up = load(above + i), corner = load(above + i - TEXEL);
        const word_vector change = (word_vector)(load(row + i) - paeth_predict(left, up, corner));
        const word_vector packed = channels == TEXEL ? change : (change & 0xffffff) | (change >> 32 << 24);
        const uint64_t first = packed[0], second = packed[1];
        memcpy(to, &first, sizeof first);
        memcpy(to + 2 * channels, &second, sizeof second);
    }
}

typedef struct strip_layout {
    size_t channels, row_size, filtered_row_size, padded_row_size, rows;
} strip_layout;

/* `scratch` is zeroed, and holds two padded rows, then a strip. Returns the checksum. */
static uint32_t compress_rows(bit_writer *out, const scrim_pixels *pixels, const strip_layout *s, uint8_t *scratch) {
    uint8_t *strip = scratch + 2 * s->padded_row_size;
    uint32_t checksum = 1;
    for (size_t y = 0, used = 0; y < pixels->height; y++) {
        uint8_t *row = scratch + y % 2 * s->padded_row_size + TEXEL,
                *above = scratch + (y + 1) % 2 * s->padded_row_size + TEXEL;
        memcpy(row, (const uint8_t *)pixels->data + y * MAX(pixels->row_pitch, s->row_size), s->row_size);
        strip[used] = FILTER_PAETH;
        if (memcmp(row, above, s->row_size) != 0)
            filter_row(strip + used + 1, row, above, s->row_size, s->channels);
        else
            memset(strip + used + 1, 0, s->filtered_row_size);
        used += s->filtered_row_size;
        if ((y + 1) % s->rows == 0 || y + 1 == pixels->height) {
            checksum = libdeflate_adler32(checksum, strip, used);
            deflate_block(out, strip, used, y + 1 == pixels->height);
            used = 0;
        }
    }
    return checksum;
}

static void store_big_endian(uint8_t *at, size_t value) { store_u32(at, __builtin_bswap32((uint32_t)value)); }

/* Frames the data that already lies at `chunk + 8`, and returns the chunk's end. */
static uint8_t *close_chunk(uint8_t *chunk, const char type[static 4], size_t size) {
    store_big_endian(chunk, size);
    memcpy(chunk + 4, type, 4);
    store_big_endian(chunk + 8 + size, libdeflate_crc32(0, chunk + 4, 4 + size));
    return chunk + CHUNK_FRAME + size;
}

static uint8_t *write_header(uint8_t *file, const scrim_pixels *pixels) {
    uint8_t *chunk = file + sizeof signature;
    memcpy(file, signature, sizeof signature);
    store_big_endian(chunk + 8, pixels->width);
    store_big_endian(chunk + 12, pixels->height);
    memcpy(chunk + 16, (const uint8_t[]){8, pixels->opaque ? COLOR_RGB : COLOR_RGBA, 0, 0, 0}, 5);
    return close_chunk(chunk, "IHDR", HEADER_SIZE);
}

void *scrim_png_encode(const scrim_pixels *pixels, size_t *size, scrim_error *error) {
    if (!pixels->data || (pixels->row_pitch && pixels->row_pitch / 4 < pixels->width))
        return error_set(error, SCRIM_ERROR_INVALID_ARGUMENT, "pixels need data, and a row_pitch that holds a row"),
               NULL;
    if (!image_check_extent(pixels->width, pixels->height, error))
        return NULL;
    strip_layout s = {.channels = pixels->opaque ? 3 : 4, .row_size = (size_t)pixels->width * TEXEL};
    s.filtered_row_size = 1 + s.channels * pixels->width;
    s.padded_row_size = TEXEL + s.row_size + sizeof(byte_vector);
    s.rows = MIN(STRIP_SIZE / s.filtered_row_size, pixels->height);
    const size_t strip_size = s.rows * s.filtered_row_size;
    const size_t bound = ZLIB_FRAME + divide_up(pixels->height, s.rows) * deflate_block_bound(strip_size);
    uint8_t *scratch = calloc(1, 2 * s.padded_row_size + strip_size + sizeof(byte_vector));
    uint8_t *file = scratch ? malloc(sizeof signature + HEADER_SIZE + 3 * CHUNK_FRAME + bound) : NULL;
    if (file) {
        uint8_t *chunk = write_header(file, pixels);
        bit_writer out = {.at = chunk + 10};
        chunk[8] = 0x78, chunk[9] = 0x01; /* zlib's header */
        const uint32_t checksum = compress_rows(&out, pixels, &s, scratch);
        store_big_endian(out.at, checksum);
        chunk = close_chunk(chunk, "IDAT", (size_t)(out.at + 4 - (chunk + 8)));
        *size = (size_t)(close_chunk(chunk, "IEND", 0) - file);
    } else {
        (void)FAIL_MEMORY(error);
    }
    free(scratch);
    return file;
}

bool scrim_png_write(const scrim_pixels *pixels, const char *path, scrim_error *error) {
    size_t size;
    void *file = scrim_png_encode(pixels, &size, error);
    const bool succeeded = file && scrim_file_write(path, file, size, error);
    free(file);
    return succeeded;
}
