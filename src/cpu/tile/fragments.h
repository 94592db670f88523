/* The shaded quads of a tile's sorted draws, and the order in which to blend them.
 *
 * Quads are sorted whole, each by the depth of one of its samples, and that order is then checked at every sample. Only
 * where surfaces cross within a quad does it fail, and only there are the samples sorted one by one. */
#ifndef SCRIM_CPU_TILE_FRAGMENTS_H
#define SCRIM_CPU_TILE_FRAGMENTS_H

#include "cpu/draw.h"

typedef int32_t fragment_cell __attribute__((vector_size(CELL_BYTES)));

#define NOT_TRACED UINT32_MAX

typedef struct kept_fragment {
    const cpu_viewport *viewport;
    uint32_t first_cell; /* a depth for each sample, then the colour's channels */
    uint32_t coverage, quad;
    uint32_t traced; /* its place among the trace's fragments */
} kept_fragment;

/* One bit of a fragment's coverage, or with WHOLE_FRAGMENT all of it. */
enum { WHOLE_FRAGMENT = 32, ITEM_PARTS = 64 };
typedef struct sort_item {
    uint32_t key;
    uint32_t part; /* fragment * ITEM_PARTS + bit */
} sort_item;

typedef struct fragment_store {
    ARRAY(kept_fragment) fragments;
    ARRAY(fragment_cell) cells;
    ARRAY(sort_item) order, spare;
    ARRAY(fragment_cell) previous; /* for checking the order */
    size_t budget;
    bool overflowed;
} fragment_store;

void fragments_begin(fragment_store *store, size_t budget);
void fragments_free(fragment_store *store);

/* Makes room for more, and notes whether they take the store past its budget. False when memory runs out. */
bool fragments_reserve(fragment_store *store, uint32_t count, uint32_t cells_each);

/* Fills `order`. False when memory runs out. */
bool fragments_sort(fragment_store *store, uint32_t samples, scrim_depth_order order);

static inline const kept_fragment *fragments_item(const fragment_store *store, sort_item item) {
    return &store->fragments.items[item.part / ITEM_PARTS];
}

static inline uint32_t fragments_item_coverage(const fragment_store *store, sort_item item) {
    return item.part & WHOLE_FRAGMENT ? fragments_item(store, item)->coverage : 1U << item.part % ITEM_PARTS;
}

#endif
