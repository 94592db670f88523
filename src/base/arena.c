#include "base/arena.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/poison.h"

enum { ALIGNMENT = 16, SMALLEST_BLOCK = 4096, LARGEST_BLOCK = 1 << 20 };

typedef struct arena_block {
    struct arena_block *next;
    _Alignas(ALIGNMENT) char bytes[];
} arena_block;

static void *fail(const arena *memory) {
    if (memory->on_failure)
        longjmp(*memory->on_failure, ARENA_OUT_OF_MEMORY);
    return NULL;
}

static void *alloc_in_new_block(arena *memory, size_t bytes) {
    const size_t usual = CLAMP(memory->size, SMALLEST_BLOCK, LARGEST_BLOCK);
    const bool alone = bytes > usual / 2; /* a large request leaves the current block in use */
    const size_t capacity = alone ? bytes : usual;
    arena_block *block = calloc(1, sizeof *block + capacity);
    if (!block)
        return fail(memory);
    POISON(block->bytes, capacity);
    block->next = memory->blocks;
    memory->blocks = block;
    memory->size += capacity;
    if (!alone) {
        memory->next = block->bytes + bytes;
        memory->end = block->bytes + capacity;
    }
    return block->bytes;
}

static void *take(arena *memory, size_t bytes) {
    if (!memory->next || bytes > (size_t)(memory->end - memory->next))
        return alloc_in_new_block(memory, bytes);
    memory->next += bytes;
    return memory->next - bytes;
}

void *arena_alloc(arena *memory, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
        return fail(memory);
    void *start = take(memory, round_up(MAX(bytes, 1), ALIGNMENT) + POISON_GAP);
    UNPOISON(start, start ? bytes : 0);
    return start;
}

void *arena_copy(arena *memory, const void *data, size_t size) {
    void *copy = arena_alloc(memory, 1, size);
    return copy && size ? memcpy(copy, data, size) : copy;
}

char *arena_string(arena *memory, const char *text, size_t length) {
    char *copy = arena_alloc(memory, 1, length + 1);
    return copy && length ? memcpy(copy, text, length) : copy;
}

char *arena_print(arena *memory, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_alloc(memory, 1, size);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

void arena_free(arena *memory) {
    for (arena_block *block = memory->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *memory = (arena){.on_failure = memory->on_failure};
}
