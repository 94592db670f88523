/* The shaded quads of a tile's sorted draws, and the order in which to blend them.
 *
 * Quads are sorted whole, each by the depth of one of its samples, and that order is then checked at every sample. Only
 * where surfaces cross within a quad does it fail, and only there are the samples sorted one by one. */
#ifndef SCRIM_CPU_TILE_FRAGMENTS_H
#define SCRIM_CPU_TILE_FRAGMENTS_H

#include "cpu/draw.h"

typedef int32_t fragment_cell __attribute__((vector_size(CELL_BYTES)));

#define NOT_TRACED 0x3fffff

/* Followed by a cell of depth for each sample, then one for each of the colour's channels. */
typedef struct kept_fragment {
    const cpu_viewport *viewport;
    uint32_t coverage;
    uint32_t quad : 10;
    uint32_t traced : 22; /* its place among the trace's fragments */
    fragment_cell cells[];
} kept_fragment;

/* One bit of a fragment's coverage, or with WHOLE_FRAGMENT all of it. */
enum { WHOLE_FRAGMENT = 32, ITEM_PARTS = 64 };
typedef struct sort_item {
    uint32_t key;
    uint32_t part; /* the fragment's first cell * ITEM_PARTS + bit */
} sort_item;

typedef struct fragment_store {
    ARRAY(fragment_cell) cells;
    ARRAY(sort_item) submitted, order, spare;
    ARRAY(fragment_cell) previous; /* for checking the order */
    int32_t flip; /* depth is never negative, so its bits order as it does, and XOR with this puts the farthest first */
    size_t budget;
    bool overflowed;
} fragment_store;

void fragments_begin(fragment_store *store, scrim_depth_order order, size_t budget);
void fragments_free(fragment_store *store);

/* Makes room for more, and notes whether they take the store past its budget. False when memory runs out. */
bool fragments_reserve(fragment_store *store, uint32_t count, uint32_t cells_each);

/* Fills `order`. False when memory runs out. */
bool fragments_sort(fragment_store *store, uint32_t samples);

static inline sort_item fragments_item(const fragment_store *store, const kept_fragment *fragment, uint32_t bit,
                                       uint32_t part) {
    int32_t depth;
    memcpy(&depth, (const int32_t *)fragment->cells + bit, sizeof depth);
    const uint32_t first_cell = (uint32_t)((const fragment_cell *)fragment - store->cells.items);
    return (sort_item){(uint32_t)(depth ^ store->flip), first_cell * ITEM_PARTS + part};
}

static inline const kept_fragment *fragments_find(const fragment_store *store, sort_item item) {
    return (const kept_fragment *)&store->cells.items[item.part / ITEM_PARTS];
}

/* Sorted order jumps about the store, so a walk asks for its fragments this far ahead. */
enum { FRAGMENT_LOOK_AHEAD = 12 };

#endif
