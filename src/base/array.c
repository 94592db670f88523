#include "base/array.h"

void *array_grow(arena *memory, void *items, size_t *capacity, size_t wanted, size_t item_size) {
    const size_t grown = MAX(wanted, MAX(*capacity * 2, 4));
    void *larger = memory ? arena_alloc(memory, grown, item_size) : reallocarray(items, grown, item_size);
    if (!larger)
        return items;
    if (memory && items)
        memcpy(larger, items, *capacity * item_size);
    *capacity = grown;
    return larger;
}
