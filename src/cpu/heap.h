/* Memory for the work in flight. Unlike an arena's it is not zeroed, and its blocks are used again frame after frame.
 *
 * Each thread has its own heap, and all draw their blocks from one stock. A zeroed heap with a stock is ready. */
#ifndef SCRIM_CPU_HEAP_H
#define SCRIM_CPU_HEAP_H

#include <pthread.h>

#include "base/poison.h"
#include "base/util.h"

/* Kernels read whole vectors, so this many bytes may be read past the end of any allocation of the back end. */
enum { READ_MARGIN = 64 };

enum { HUGE_PAGE = 2 << 20 };

typedef struct heap_stock {
    pthread_mutex_t lock;
    struct heap_block *spare;
} heap_stock;

typedef struct cpu_heap {
    heap_stock *stock;
    struct heap_block *blocks;
    uint8_t *next;
    size_t room;
    size_t used; /* since the last reset */
} cpu_heap;

void *heap_alloc_in_new_block(cpu_heap *heap, size_t size);

/* Aligned to 16 bytes; NULL when memory runs out. */
static inline void *heap_alloc(cpu_heap *heap, size_t size) {
    size = round_up(size, 16);
    heap->used += size;
    if (size >= heap->room)
        return heap_alloc_in_new_block(heap, size);
    UNPOISON(heap->next, size + READ_MARGIN);
    heap->room -= size;
    heap->next += size;
    return heap->next - size;
}

static inline void *heap_copy(cpu_heap *heap, const void *data, size_t size) {
    void *copy = heap_alloc(heap, size);
    return copy ? memcpy(copy, data, size) : NULL;
}

/* Gives an allocation back, if it is the latest. */
void heap_undo(cpu_heap *heap, void *latest, size_t size);

void heap_reset(cpu_heap *heap);

void heap_stock_init(heap_stock *stock);
void heap_stock_free(heap_stock *stock);

/* Like malloc(), aligned for any vector, and on huge pages when large: a target spans thousands of small ones. */
void *heap_alloc_pages(size_t size);

#endif
