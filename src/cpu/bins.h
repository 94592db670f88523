/* The triangles that touch each tile. Every thread fills bins of its own, and a tile merges them by chunk. */
#ifndef SCRIM_CPU_BINS_H
#define SCRIM_CPU_BINS_H

#include "base/array.h"
#include "cpu/draw.h"
#include "cpu/heap.h"

/* Points and lines have three corners too, but are not under all of a triangle's rules. */
enum group_flag {
    GROUP_FRONT = 1, /* with either facing given, winding is ignored, and there is no depth bias */
    GROUP_BACK = 2,
    /* An aliased line: the band from the first two corners to the third, within group_line_pixels(). A pixel's centre
     * decides for all its samples. */
    GROUP_LINE = 4,
};

/* Vertices that were shaded together, and what their triangles share. */
typedef struct vertex_group {
    const cpu_viewport *viewport;
    const cpu_draw *draw;
    const void *uniforms; /* the pixel shader's */
    uint32_t primitive;   /* when the state is one_by_one */
    uint16_t stride, flags;
    uint8_t vertices[];
} vertex_group;

enum { MAX_CHUNKS = UINT16_MAX };

/* Set in a primitive's last corner, this makes it the upright rectangle that has those three corners. One rectangle
 * costs less than its two triangles, whose quads along the diagonal would be shaded twice. */
enum { RECTANGLE = 1 << 15 };

static inline const screen_vertex *group_vertex(const vertex_group *group, uint32_t index) {
    return (const screen_vertex *)(group->vertices + (size_t)index * group->stride);
}

static inline scrim_rect *group_line_pixels(const vertex_group *group) { return (scrim_rect *)group_vertex(group, 3); }

typedef struct bin_entry {
    const vertex_group *group;
    uint16_t corners[3]; /* the first gives flat values */
    uint16_t chunk;
} bin_entry;

enum { BLOCK_ENTRIES = 31 };

typedef struct bin_block {
    struct bin_block *next;
    _Alignas(16) bin_entry entries[BLOCK_ENTRIES];
} bin_block;

typedef struct tile_bin {
    bin_entry *next, *end; /* the room left in the last block */
} tile_bin;

typedef struct bin_cursor {
    const bin_block *block; /* NULL at the end */
    const bin_entry *entry;
} bin_cursor;

typedef struct bin_set {
    tile_bin *bins;
    bin_block **first_blocks;
    uint32_t *used; /* the tiles whose bins are not empty */
    uint32_t capacity, used_count;
    uint16_t chunk; /* being binned */
} bin_set;

typedef struct cpu_worker cpu_worker;
typedef struct cpu_pass cpu_pass;

bool bins_reserve(bin_set *set, uint32_t tiles);
void bins_reset(bin_set *set);
void bins_free(bin_set *set);

bool bins_grow(cpu_worker *worker, uint32_t tile);

static inline void bins_add(cpu_worker *worker, tile_bin *bins, uint32_t tile, bin_entry entry) {
    tile_bin *bin = &bins[tile];
    if (bin->next != bin->end || bins_grow(worker, tile))
        *bin->next++ = entry;
}

/* Adds a triangle to those of the tiles from first_x, first_y to last_x, last_y that it may touch. */
typedef struct tile_range {
    int32_t first_x, first_y, last_x, last_y;
} tile_range;
void bins_add_spanning(cpu_worker *worker, uint32_t layer, tile_range tiles, bin_entry entry);

/* Reads one tile's triangles in the order of submission. */
typedef struct bin_reader {
    struct bin_source {
        bin_cursor at;
        const bin_entry *end;
    } * sources; /* room for one per worker */
    uint32_t source_count;
} bin_reader;

void bins_open(bin_reader *reader, const cpu_pass *pass, uint32_t tile);

/* Returns how many entries it gave: `capacity`, until there are no more. */
uint32_t bins_read(bin_reader *reader, bin_entry *entries, uint32_t capacity);

#endif
