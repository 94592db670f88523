#include "cpu/tile/fragments.h"

void fragments_begin(fragment_store *store, scrim_depth_order order, size_t budget) {
    store->submitted.count = store->cells.count = 0;
    store->flip = order == SCRIM_FAR_IS_GREATER ? INT32_MAX : 0;
    store->budget = budget;
}

void fragments_free(fragment_store *store) {
    ARRAY_FREE(store->cells);
    ARRAY_FREE(store->submitted);
    ARRAY_FREE(store->order);
    ARRAY_FREE(store->spare);
    ARRAY_FREE(store->previous);
}

bool fragments_reserve(fragment_store *store, uint32_t count, uint32_t cells_each) {
    const size_t items = store->submitted.count + count, cells = store->cells.count + (size_t)count * cells_each;
    const size_t most_cells = UINT32_MAX / ITEM_PARTS;
    store->overflowed |= items * 3 * sizeof(sort_item) + cells * CELL_BYTES > store->budget ||
                         (store->budget < SIZE_MAX && cells > most_cells / 2);
    return cells < most_cells && ARRAY_RESERVE(store->submitted, items) && ARRAY_RESERVE(store->cells, cells);
}

enum { DIGIT_BITS = 11 };

/* One stable pass, by `bits` bits of each key's distance from `least`. */
static void sort_by_digit(sort_item *to, const sort_item *from, size_t count, uint32_t least, uint32_t shift,
                          uint32_t bits) {
    const uint32_t mask = (1U << bits) - 1;
    uint32_t places[1 << DIGIT_BITS];
    memset(places, 0, sizeof *places << bits);
    for (size_t i = 0; i < count; i++)
        places[(from[i].key - least) >> shift & mask]++;
    for (uint32_t value = 0, total = 0; value <= mask; value++) {
        total += places[value];
        places[value] = total - places[value];
    }
    for (size_t i = 0; i < count; i++)
        to[places[(from[i].key - least) >> shift & mask]++] = from[i];
}

/* Stable, so ties stay in the order of submission. `from` may be `to`. */
static void radix_sort(sort_item *to, const sort_item *from, sort_item *spare, size_t count) {
    uint32_t least = UINT32_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = MIN(least, from[i].key);
        most = MAX(most, from[i].key);
    }
    /* A tile's depths mostly differ in few enough bits for two passes. */
    const uint32_t width = 32 - (uint32_t)__builtin_clz((most - least) | 1);
    const uint32_t passes = width <= 2 * DIGIT_BITS && count >= 256 ? 2 : 4, bits = divide_up(width, passes);
    for (uint32_t pass = 0; pass < passes; pass += 2, from = to) {
        sort_by_digit(spare, from, count, least, pass * bits, bits);
        sort_by_digit(to, spare, count, least, (pass + 1) * bits, bits);
    }
}

/* Marks the quads in which some sample would be blended out of order. Returns whether there are any. */
static inline __attribute__((always_inline)) bool find_crossings(const fragment_store *store, uint32_t samples,
                                                                 bool crossed[TILE_QUADS]) {
    typedef int64_t cell_halves __attribute__((vector_size(CELL_BYTES)));
    const fragment_store local = *store;
    bool any = false;
    memset(local.previous.items, 0xff, 2 * (size_t)TILE_QUADS * samples * CELL_BYTES);
    for (const sort_item *item = local.order.items, *end = item + local.order.count; item < end; item++) {
        if (end - item > FRAGMENT_LOOK_AHEAD)
            __builtin_prefetch(fragments_find(&local, item[FRAGMENT_LOOK_AHEAD]));
        const kept_fragment *kept = fragments_find(&local, *item);
        const fragment_cell number = (int32_t)(item->part / ITEM_PARTS) - (fragment_cell){0};
        fragment_cell *last = local.previous.items + 2 * kept->quad * samples, wrong = {0};
        for (uint32_t sample = 0; sample < samples; sample++, last += 2) {
            const fragment_cell empty = ((int32_t)(kept->coverage >> 4 * sample) & (fragment_cell){1, 2, 4, 8}) == 0;
            const fragment_cell key = kept->cells[sample] ^ local.flip;
            wrong |= ~empty & (key + (number < last[1]) < last[0]);
            last[0] = key ^ ((last[0] ^ key) & empty);
            last[1] = number ^ ((last[1] ^ number) & empty);
        }
        if (((cell_halves)wrong)[0] | ((cell_halves)wrong)[1])
            any = crossed[kept->quad] = true;
    }
    return any;
}

/* The crossed quads' samples go after the rest, which share no pixel with them. */
static bool sort_samples(fragment_store *store, const bool crossed[TILE_QUADS]) {
    size_t whole = 0;
    for (size_t i = 0; i < store->order.count; i++) {
        store->order.items[whole] = store->order.items[i];
        whole += !crossed[fragments_find(store, store->order.items[i])->quad];
    }
    store->order.count = whole;
    for (size_t i = 0; i < store->submitted.count; i++) {
        const kept_fragment *kept = fragments_find(store, store->submitted.items[i]);
        for (uint32_t bits = crossed[kept->quad] ? kept->coverage : 0; bits; bits &= bits - 1) {
            const uint32_t bit = (uint32_t)__builtin_ctz(bits);
            if (!ARRAY_PUSH(store->order, fragments_item(store, kept, bit, bit)))
                return false;
        }
    }
    if (!ARRAY_RESERVE(store->spare, store->order.count - whole))
        return false;
    radix_sort(store->order.items + whole, store->order.items + whole, store->spare.items, store->order.count - whole);
    return true;
}

bool fragments_sort(fragment_store *store, uint32_t samples) {
    const size_t count = store->submitted.count;
    store->order.count = 0;
    if (count == 0)
        return true;
    if (!ARRAY_RESERVE(store->order, count) || !ARRAY_RESERVE(store->spare, count) ||
        !ARRAY_RESERVE(store->previous, 2 * (size_t)TILE_QUADS * samples))
        return false;
    store->order.count = count;
    radix_sort(store->order.items, store->submitted.items, store->spare.items, count);
    bool crossed[TILE_QUADS] = {0};
    const bool any = samples == 1 ? find_crossings(store, 1, crossed) : find_crossings(store, samples, crossed);
    return !any || sort_samples(store, crossed);
}
