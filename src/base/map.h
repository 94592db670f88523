/* A hash map from byte strings to pointers, kept in an arena. A zeroed map is empty and ready. */
#ifndef SCRIM_BASE_MAP_H
#define SCRIM_BASE_MAP_H

#include "base/arena.h"

typedef struct map_entry {
    const void *key; /* NULL in an empty entry */
    uint32_t key_size, hash;
    void *value;
} map_entry;

typedef struct map {
    map_entry *entries;
    size_t count, capacity;
} map;

uint32_t hash_bytes(const void *data, size_t size);

/* NULL when the key is absent. */
void *map_get(const map *table, const void *key, size_t key_size);

/* Where the key's value is kept, until the next insertion. A new key is copied, and its value is NULL. Returns NULL
 * when memory runs out. */
void **map_slot(map *table, arena *memory, const void *key, size_t key_size);

#endif
