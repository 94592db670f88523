#include "cpu/surface.h"

#include <stdlib.h>

#include "cpu/heap.h"

typedef uint32_t cell __attribute__((vector_size(CELL_BYTES)));

cpu_surface *surface_create(const format_info *format, uint32_t width, uint32_t height, uint32_t samples) {
    const uint32_t across = divide_up(width, TILE_SIZE), count = across * divide_up(height, TILE_SIZE);
    cpu_surface *surface = malloc(sizeof *surface + count * sizeof *surface->cleared);
    if (!surface)
        return NULL;
    *surface = (cpu_surface){.format = format,
                             .width = width,
                             .height = height,
                             .samples = samples,
                             .words = divide_up(format->bytes, 4),
                             .tiles_across = across,
                             .tile_count = count};
    surface->tiles = heap_alloc_pages(surface_bytes(surface));
    if (!surface->tiles) {
        free(surface);
        return NULL;
    }
    surface_clear(surface, (const uint32_t[4]){0});
    return surface;
}

void surface_destroy(cpu_surface *surface) {
    if (surface)
        free(surface->tiles);
    free(surface);
}

void surface_clear(cpu_surface *surface, const uint32_t words[4]) {
    memcpy(surface->clear_words, words, sizeof surface->clear_words);
    memset(surface->cleared, true, surface->tile_count * sizeof *surface->cleared);
}

static uint8_t *tile_bytes(const cpu_surface *surface, uint32_t tile) {
    return surface->tiles + surface_plane_bytes(surface->samples) * surface->words * tile;
}

uint8_t *surface_open_tile(cpu_surface *surface, uint32_t tile) {
    if (surface->cleared[tile]) {
        cell *cells = (cell *)tile_bytes(surface, tile);
        for (uint32_t word = 0; word < surface->words; word++) {
            const cell value = surface->clear_words[word] - (cell){0};
            for (const cell *end = cells + TILE_QUADS * surface->samples; cells < end; cells += 4)
                cells[0] = cells[1] = cells[2] = cells[3] = value;
        }
        surface->cleared[tile] = false;
    }
    return tile_bytes(surface, tile);
}

void surface_clear_bits(cpu_surface *surface, uint32_t tile, uint32_t word, uint32_t mask) {
    cell *cells = (cell *)surface_open_tile(surface, tile);
    for (uint32_t i = 0; i < TILE_QUADS * surface->samples; i++)
        cells[i] = (cells[i] & ~mask) | (word & mask);
}

/* The part of one image of plain texels that a tile covers. */
typedef struct tile_window {
    size_t offset, pitch, image_bytes;
    uint32_t width, height;
} tile_window;

static tile_window window_of(const cpu_surface *surface, uint32_t tile) {
    const uint32_t x = tile % surface->tiles_across * TILE_SIZE, y = tile / surface->tiles_across * TILE_SIZE;
    const size_t pitch = (size_t)surface->width * surface->format->bytes;
    return (tile_window){y * pitch + x * surface->format->bytes, pitch, pitch * surface->height,
                         MIN(surface->width - x, TILE_SIZE), MIN(surface->height - y, TILE_SIZE)};
}

typedef enum direction { TO_CELLS, TO_TEXELS } direction;

static inline void move(direction way, uint8_t *in_cell, uint8_t *texel, size_t size) {
    memcpy(way == TO_CELLS ? in_cell : texel, way == TO_CELLS ? texel : in_cell, size);
}

/* Inlined for each size of texel, so that every copy has a constant size. */
static inline __attribute__((always_inline)) void move_row(direction way, uint8_t *cells, uint32_t samples,
                                                           uint8_t *texels, uint32_t width, size_t bytes) {
    const size_t quad_bytes = (size_t)samples * CELL_BYTES;
    uint32_t x = 0;
    if (bytes == 4)
        for (; x + 2 <= width; x += 2)
            move(way, cells + x / 2 * quad_bytes, texels + 4 * x, 8);
    for (; x < width; x++)
        for (size_t word = 0; 4 * word < bytes; word++)
            move(way, cells + word * surface_plane_bytes(samples) + x / 2 * quad_bytes + x % 2 * 4,
                 texels + x * bytes + 4 * word, MIN(bytes, 4));
}

static inline __attribute__((always_inline)) void move_tile(direction way, const cpu_surface *surface, uint32_t tile,
                                                            uint8_t *cells, uint32_t samples, uint8_t *texels) {
    const tile_window window = window_of(surface, tile);
    for (uint32_t sample = 0; sample < samples; sample++)
        for (uint32_t y = 0; y < window.height; y++) {
            uint8_t *row_cells = cells + (y / 2 * TILE_QUADS_ACROSS * samples + sample) * CELL_BYTES + y % 2 * 8;
            uint8_t *row = texels + sample * window.image_bytes + window.offset + y * window.pitch;
            switch (surface->format->bytes) {
            case 1: move_row(way, row_cells, samples, row, window.width, 1); break;
            case 2: move_row(way, row_cells, samples, row, window.width, 2); break;
            case 4: move_row(way, row_cells, samples, row, window.width, 4); break;
            case 8: move_row(way, row_cells, samples, row, window.width, 8); break;
            default: move_row(way, row_cells, samples, row, window.width, 16); break;
            }
        }
}

void surface_load_tile(cpu_surface *surface, uint32_t tile, const uint8_t *texels) {
    move_tile(TO_CELLS, surface, tile, surface_open_tile(surface, tile), surface->samples, (uint8_t *)texels);
}

static void store_cells(const cpu_surface *surface, uint32_t tile, uint8_t *cells, uint32_t samples, uint8_t *texels) {
    move_tile(TO_TEXELS, surface, tile, cells, samples, texels);
}

static void store_clear_value(const cpu_surface *surface, uint32_t tile, uint32_t samples, uint8_t *texels) {
    const tile_window window = window_of(surface, tile);
    const size_t bytes = surface->format->bytes;
    uint8_t row[TILE_SIZE * sizeof surface->clear_words];
    for (uint32_t x = 0; x < window.width; x++)
        memcpy(row + x * bytes, surface->clear_words, sizeof surface->clear_words);
    for (uint32_t sample = 0; sample < samples; sample++)
        for (uint32_t y = 0; y < window.height; y++)
            memcpy(texels + sample * window.image_bytes + window.offset + y * window.pitch, row, window.width * bytes);
}

void surface_store_tile(const cpu_surface *surface, uint32_t tile, uint8_t *texels) {
    if (surface->cleared[tile])
        store_clear_value(surface, tile, surface->samples, texels);
    else
        store_cells(surface, tile, tile_bytes(surface, tile), surface->samples, texels);
}

void surface_resolve_tile(const cpu_surface *surface, uint32_t tile, surface_resolver *resolve, uint8_t *texels) {
    if (surface->cleared[tile]) {
        store_clear_value(surface, tile, 1, texels);
        return;
    }
    _Alignas(64) uint8_t resolved[4 * TILE_QUADS * CELL_BYTES];
    resolve(surface->format, surface->samples, tile_bytes(surface, tile), resolved);
    store_cells(surface, tile, resolved, 1, texels);
}
