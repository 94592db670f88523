/* Growable arrays: `ARRAY(int) numbers = {0};`. One array lives either on the heap or in an arena. */
#ifndef SCRIM_BASE_ARRAY_H
#define SCRIM_BASE_ARRAY_H

#include <stdbool.h>
#include <stdlib.h>

#include "base/arena.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot stand in parentheses */
#define ARRAY(type)             \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* Returns storage for at least `wanted` items and updates `capacity`, or returns `items` as it was on failure. */
void *array_grow(arena *memory, void *items, size_t *capacity, size_t wanted, size_t item_size);

/* These evaluate to false when memory runs out, and name the array more than once. */
#define ARENA_RESERVE(memory, array, wanted)                                                               \
    ((wanted) <= (array).capacity ||                                                                       \
     ((array).items = array_grow(memory, (array).items, &(array).capacity, wanted, sizeof *(array).items), \
      (wanted) <= (array).capacity))
#define ARENA_PUSH(memory, array, ...)                                 \
    array_succeeded(ARENA_RESERVE(memory, array, (array).count + 1) && \
                    ((array).items[(array).count] = (__VA_ARGS__), ++(array).count))
#define ARRAY_RESERVE(array, wanted) ARENA_RESERVE(NULL, array, wanted)
#define ARRAY_PUSH(array, ...) ARENA_PUSH(NULL, array, __VA_ARGS__)
#define ARRAY_FREE(array) (free((array).items), (array).items = NULL, (array).count = (array).capacity = 0)

/* Lets a push into an arena that jumps on failure stand as a statement. */
static inline bool array_succeeded(bool succeeded) { return succeeded; }

#endif
