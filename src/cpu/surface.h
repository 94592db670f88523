/* One image in the layout that is drawn to: tiles of 64x64 pixels, each contiguous, so that drawing works in place.
 *
 * The unit is a cell: one 32-bit word of one sample, for the four pixels of a 2x2 quad. A tile has a plane for each
 * word of the format; in a plane, quads run in rows, and a quad's samples stand together. A clear only marks the tiles,
 * and each is filled when it is next drawn to, while it is in the cache anyway. */
#ifndef SCRIM_CPU_SURFACE_H
#define SCRIM_CPU_SURFACE_H

#include "base/format.h"
#include "base/util.h"

enum {
    TILE_SHIFT = 6,
    TILE_SIZE = 1 << TILE_SHIFT,
    TILE_QUADS_ACROSS = TILE_SIZE / 2,
    TILE_QUADS = TILE_QUADS_ACROSS * TILE_QUADS_ACROSS,
    CELL_BYTES = 16,
    MAX_SAMPLES = 8,
};

typedef struct cpu_surface {
    uint8_t *tiles;
    const format_info *format;
    uint32_t width, height, samples, words;
    uint32_t tiles_across, tile_count;
    bool current; /* holds the image */
    bool newer;   /* and the texture's plain texels do not */
    uint32_t clear_words[4];
    bool cleared[]; /* by tile: it holds clear_words, whatever its bytes are */
} cpu_surface;

/* Starts cleared to zeros. NULL when memory runs out. */
cpu_surface *surface_create(const format_info *format, uint32_t width, uint32_t height, uint32_t samples);
void surface_destroy(cpu_surface *surface);

static inline size_t surface_plane_bytes(uint32_t samples) { return (size_t)TILE_QUADS * samples * CELL_BYTES; }

static inline size_t surface_bytes(const cpu_surface *surface) {
    return surface_plane_bytes(surface->samples) * surface->words * surface->tile_count;
}

void surface_clear(cpu_surface *surface, const uint32_t words[4]);

/* The tile's cells, ready to read and write. */
uint8_t *surface_open_tile(cpu_surface *surface, uint32_t tile);

/* Sets some bits of every first word, as clearing depth without stencil does. */
void surface_clear_bits(cpu_surface *surface, uint32_t tile, uint32_t word, uint32_t mask);

/* These copy one tile from and to plain texels: tightly packed rows, one image for each sample. */
void surface_load_tile(cpu_surface *surface, uint32_t tile, const uint8_t *texels);
void surface_store_tile(const cpu_surface *surface, uint32_t tile, uint8_t *texels);

/* Averages a tile's samples, by the kernel given, into one image of plain texels. */
typedef void surface_resolver(const format_info *format, uint32_t samples, const uint8_t *cells, uint8_t *resolved);
void surface_resolve_tile(const cpu_surface *surface, uint32_t tile, surface_resolver *resolve, uint8_t *texels);

#endif
