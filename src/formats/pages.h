#ifndef SCRIM_FORMATS_PAGES_H
#define SCRIM_FORMATS_PAGES_H

#include <sys/mman.h>

#include "base/arena.h"

/* For fresh memory that is about to be written from end to end. Faulting it in 4 KiB at a time can cost more than
 * decoding into it. */
static inline void pages_will_be_filled(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    enum { HUGE_PAGE = 2 << 20 };
    const uintptr_t start = round_up((uintptr_t)memory, HUGE_PAGE),
                    end = ((uintptr_t)memory + size) / HUGE_PAGE * HUGE_PAGE;
    if (start < end)
        madvise((void *)start, end - start, MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}

static inline void *arena_alloc_to_fill(arena *memory, size_t count, size_t size) {
    void *items = arena_alloc(memory, count, size);
    pages_will_be_filled(items, count * size);
    return items;
}

#define ARRAY_TO_FILL(memory, type, count) ((type *)arena_alloc_to_fill(memory, count, sizeof(type)))

#endif
