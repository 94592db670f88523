#include "cpu/tile/fragments.h"

void fragments_begin(fragment_store *store, size_t budget) {
    store->fragments.count = store->cells.count = 0;
    store->budget = budget;
}

void fragments_free(fragment_store *store) {
    ARRAY_FREE(store->fragments);
    ARRAY_FREE(store->cells);
    ARRAY_FREE(store->order);
    ARRAY_FREE(store->spare);
    ARRAY_FREE(store->previous);
}

bool fragments_reserve(fragment_store *store, uint32_t count, uint32_t cells_each) {
    const size_t fragments = store->fragments.count + count, cells = store->cells.count + (size_t)count * cells_each;
    store->overflowed |=
        fragments * (sizeof(kept_fragment) + 2 * sizeof(sort_item)) + cells * CELL_BYTES > store->budget;
    return fragments < UINT32_MAX / ITEM_PARTS && ARRAY_RESERVE(store->fragments, fragments) &&
           ARRAY_RESERVE(store->cells, cells);
}

/* Stable, so ties stay in the order of submission. */
static void radix_sort(sort_item *items, sort_item *spare, size_t count) {
    enum { DIGITS = 4, VALUES = 256 };
    uint32_t places[DIGITS][VALUES] = {0};
    for (size_t i = 0; i < count; i++)
        for (int digit = 0; digit < DIGITS; digit++)
            places[digit][items[i].key >> 8 * digit & 255]++;
    sort_item *from = items, *to = spare;
    for (int digit = 0; digit < DIGITS && count > 0; digit++) {
        uint32_t *place = places[digit];
        if (place[from->key >> 8 * digit & 255] == count)
            continue;
        for (uint32_t value = 0, total = 0; value < VALUES; value++) {
            total += place[value];
            place[value] = total - place[value];
        }
        for (size_t i = 0; i < count; i++)
            to[place[from[i].key >> 8 * digit & 255]++] = from[i];
        sort_item *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != items)
        memcpy(items, from, count * sizeof *items);
}

/* Depth is never negative, so its bits order as it does, and XOR with `flip` puts the farthest first. */
static sort_item item_for(const fragment_store *store, uint32_t fragment, uint32_t bit, uint32_t part, int32_t flip) {
    const fragment_cell *depths = store->cells.items + store->fragments.items[fragment].first_cell;
    return (sort_item){(uint32_t)(depths[bit / 4][bit % 4] ^ flip), fragment * ITEM_PARTS + part};
}

/* Marks the quads in which some sample would be blended out of order. Returns whether there are any. */
static bool find_crossings(const fragment_store *store, uint32_t samples, int32_t flip, bool crossed[TILE_QUADS]) {
    typedef int64_t cell_halves __attribute__((vector_size(CELL_BYTES)));
    bool any = false;
    memset(store->previous.items, 0xff, 2 * (size_t)TILE_QUADS * samples * CELL_BYTES);
    for (size_t i = 0; i < store->order.count; i++) {
        const kept_fragment *kept = fragments_item(store, store->order.items[i]);
        const fragment_cell number = (int32_t)(kept - store->fragments.items) - (fragment_cell){0};
        fragment_cell *last = store->previous.items + 2 * kept->quad * samples, wrong = {0};
        for (uint32_t sample = 0; sample < samples; sample++, last += 2) {
            const fragment_cell covered = ((int32_t)(kept->coverage >> 4 * sample) & (fragment_cell){1, 2, 4, 8}) != 0;
            const fragment_cell key = store->cells.items[kept->first_cell + sample] ^ flip;
            wrong |= covered & ((key < last[0]) | ((key == last[0]) & (number < last[1])));
            last[0] ^= (last[0] ^ key) & covered;
            last[1] ^= (last[1] ^ number) & covered;
        }
        if (((cell_halves)wrong)[0] | ((cell_halves)wrong)[1])
            any = crossed[kept->quad] = true;
    }
    return any;
}

static bool sort_samples(fragment_store *store, int32_t flip, const bool crossed[TILE_QUADS]) {
    size_t whole = 0;
    for (size_t i = 0; i < store->order.count; i++) {
        store->order.items[whole] = store->order.items[i];
        whole += !crossed[fragments_item(store, store->order.items[i])->quad];
    }
    store->order.count = whole;
    for (uint32_t i = 0; i < store->fragments.count; i++) {
        const kept_fragment *kept = &store->fragments.items[i];
        for (uint32_t bits = crossed[kept->quad] ? kept->coverage : 0; bits; bits &= bits - 1) {
            const uint32_t bit = (uint32_t)__builtin_ctz(bits);
            if (!ARRAY_PUSH(store->order, item_for(store, i, bit, bit, flip)))
                return false;
        }
    }
    if (!ARRAY_RESERVE(store->spare, store->order.count - whole))
        return false;
    radix_sort(store->order.items + whole, store->spare.items, store->order.count - whole);
    return true;
}

bool fragments_sort(fragment_store *store, uint32_t samples, scrim_depth_order order) {
    const size_t count = store->order.count = store->fragments.count;
    const int32_t flip = order == SCRIM_FAR_IS_GREATER ? INT32_MAX : 0;
    if (count == 0)
        return true;
    if (!ARRAY_RESERVE(store->order, count) || !ARRAY_RESERVE(store->spare, count) ||
        !ARRAY_RESERVE(store->previous, 2 * (size_t)TILE_QUADS * samples))
        return false;
    for (uint32_t i = 0; i < count; i++)
        store->order.items[i] =
            item_for(store, i, (uint32_t)__builtin_ctz(store->fragments.items[i].coverage), WHOLE_FRAGMENT, flip);
    radix_sort(store->order.items, store->spare.items, count);
    bool crossed[TILE_QUADS] = {0};
    return !find_crossings(store, samples, flip, crossed) || sort_samples(store, flip, crossed);
}
