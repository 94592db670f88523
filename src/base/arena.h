/* Memory with one owner and one lifetime: allocate freely, free all at once. A zeroed arena is empty and ready. */
#ifndef SCRIM_BASE_ARENA_H
#define SCRIM_BASE_ARENA_H

#include <setjmp.h>

#include "base/util.h"

typedef struct arena {
    struct arena_block *blocks;
    char *next, *end;
    size_t size; /* bytes held, for those who enforce a limit */
    /* When set, a failed allocation jumps here with ARENA_OUT_OF_MEMORY, so no caller sees NULL. */
    jmp_buf *on_failure;
} arena;

enum { ARENA_OUT_OF_MEMORY = 1 };

/* Zeroed, and aligned to 16 bytes. */
void *arena_alloc(arena *memory, size_t count, size_t size);
#define ARENA_NEW(memory, type) ((type *)arena_alloc(memory, 1, sizeof(type)))
#define ARENA_ARRAY(memory, type, count) ((type *)arena_alloc(memory, count, sizeof(type)))

void *arena_copy(arena *memory, const void *data, size_t size);
char *arena_string(arena *memory, const char *text, size_t length);
PRINTF_LIKE(2) char *arena_print(arena *memory, const char *format, ...);

/* Leaves the arena empty and ready for use. */
void arena_free(arena *memory);

#endif
