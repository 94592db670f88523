/* PNG output, built for speed: one filter for every row, computed on vectors, then libdeflate's fastest level. */
#include <libdeflate.h>
#include <stdlib.h>

#include "formats/image/image.h"

enum { COLOR_RGB = 2, COLOR_RGBA = 6, FILTER_UP = 2, CHUNK_FRAME = 12, HEADER_SIZE = 13, SLACK = 16, LEVEL = 1 };

typedef uint8_t byte_vector __attribute__((vector_size(16)));

static const char signature[8] = {'\x89', 'P', 'N', 'G', '\r', '\n', '\x1a', '\n'};

static byte_vector load_texels(const uint8_t *from, size_t size) {
    byte_vector texels = {0};
    if (size >= sizeof texels)
        memcpy(&texels, from, sizeof texels);
    else
        memcpy(&texels, from, size);
    return texels;
}

/* May write SLACK bytes past the row. */
static void filter_row(uint8_t *to, const uint8_t *row, const uint8_t *above, size_t size, size_t channels) {
    for (size_t i = 0; i < size; i += sizeof(byte_vector), to += 4 * channels) {
        const byte_vector change =
            load_texels(row + i, size - i) - (above ? load_texels(above + i, size - i) : (byte_vector){0});
        if (channels == 4) {
            memcpy(to, &change, sizeof change);
            continue;
        }
        uint64_t pairs[2];
        memcpy(pairs, &change, sizeof pairs);
        for (size_t half = 0; half < 2; half++) {
            const uint64_t colors = (pairs[half] & 0xffffff) | (pairs[half] >> 32 << 24);
            memcpy(to + 6 * half, &colors, sizeof colors);
        }
    }
}

static void filter(uint8_t *to, const scrim_pixels *pixels, size_t channels) {
    const size_t size = (size_t)pixels->width * 4, pitch = pixels->row_pitch ? pixels->row_pitch : size;
    for (size_t y = 0; y < pixels->height; y++, to += 1 + channels * pixels->width) {
        const uint8_t *row = (const uint8_t *)pixels->data + y * pitch;
        to[0] = FILTER_UP;
        filter_row(to + 1, row, y ? row - pitch : NULL, size, channels);
    }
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
    const size_t channels = pixels->opaque ? 3 : 4, filtered_size = (1 + channels * pixels->width) * pixels->height;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(LEVEL);
    const size_t bound = libdeflate_zlib_compress_bound(compressor, filtered_size);
    uint8_t *filtered = malloc(filtered_size + SLACK);
    uint8_t *file = compressor && filtered ? malloc(sizeof signature + HEADER_SIZE + 3 * CHUNK_FRAME + bound) : NULL;
    if (file) {
        filter(filtered, pixels, channels);
        uint8_t *at = write_header(file, pixels);
        at = close_chunk(at, "IDAT", libdeflate_zlib_compress(compressor, filtered, filtered_size, at + 8, bound));
        *size = (size_t)(close_chunk(at, "IEND", 0) - file);
    } else {
        (void)FAIL_MEMORY(error);
    }
    free(filtered);
    libdeflate_free_compressor(compressor);
    return file;
}

bool scrim_png_write(const scrim_pixels *pixels, const char *path, scrim_error *error) {
    size_t size;
    void *file = scrim_png_encode(pixels, &size, error);
    const bool succeeded = file && scrim_file_write(path, file, size, error);
    free(file);
    return succeeded;
}
