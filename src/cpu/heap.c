#include "cpu/heap.h"

#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64 };

typedef struct heap_block {
    struct heap_block *next;
    bool oversized;
    _Alignas(CACHE_LINE) uint8_t bytes[];
} heap_block;

enum { BLOCK_ROOM = HUGE_PAGE - sizeof(heap_block) - READ_MARGIN };

void *heap_alloc_pages(size_t size) {
    const size_t alignment = size >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE;
    void *pages = aligned_alloc(alignment, round_up(size, alignment));
    if (pages && size >= HUGE_PAGE)
        madvise(pages, size, MADV_HUGEPAGE);
    return pages;
}

static heap_block *take_block(heap_stock *stock) {
    pthread_mutex_lock(&stock->lock);
    heap_block *block = stock->spare;
    if (block)
        stock->spare = block->next;
    pthread_mutex_unlock(&stock->lock);
    return block ? block : heap_alloc_pages(HUGE_PAGE);
}

void *heap_alloc_in_new_block(cpu_heap *heap, size_t size) {
    const bool oversized = size > BLOCK_ROOM;
    heap_block *block = oversized ? heap_alloc_pages(sizeof *block + size + READ_MARGIN) : take_block(heap->stock);
    if (!block)
        return NULL;
    block->next = heap->blocks;
    block->oversized = oversized;
    heap->blocks = block;
    if (!oversized) {
        POISON(block->bytes, BLOCK_ROOM + READ_MARGIN);
        UNPOISON(block->bytes, size + READ_MARGIN);
        heap->next = block->bytes + size;
        heap->room = BLOCK_ROOM - size;
    }
    return block->bytes;
}

void heap_undo(cpu_heap *heap, void *latest, size_t size) {
    size = round_up(size, 16);
    if ((uint8_t *)latest + size != heap->next)
        return;
    heap->next = latest;
    heap->room += size;
    heap->used -= size;
}

void heap_reset(cpu_heap *heap) {
    if (!heap->blocks)
        return;
    pthread_mutex_lock(&heap->stock->lock);
    for (heap_block *block = heap->blocks, *next; block; block = next) {
        next = block->next;
        if (block->oversized) {
            free(block);
        } else {
            POISON(block->bytes, BLOCK_ROOM + READ_MARGIN);
            block->next = heap->stock->spare;
            heap->stock->spare = block;
        }
    }
    pthread_mutex_unlock(&heap->stock->lock);
    *heap = (cpu_heap){.stock = heap->stock};
}

void heap_stock_init(heap_stock *stock) {
    pthread_mutex_init(&stock->lock, NULL);
    stock->spare = NULL;
}

void heap_stock_free(heap_stock *stock) {
    for (heap_block *block = stock->spare, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    pthread_mutex_destroy(&stock->lock);
}
