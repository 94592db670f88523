#include "base/map.h"

#include <stdbool.h>

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15ULL;
    return hash ^ (hash >> 32);
}

uint32_t hash_bytes(const void *data, size_t size) {
    const uint8_t *bytes = data;
    uint64_t hash = size, word = 0;
    for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; size > 0; size--)
        word = word << 8 | *bytes++;
    return (uint32_t)mix(mix(hash, word), 0);
}

static map_entry *probe(const map *table, const void *key, size_t key_size, uint32_t hash) {
    for (size_t i = hash;; i++) {
        map_entry *entry = &table->entries[i & (table->capacity - 1)];
        if (!entry->key || (entry->hash == hash && entry->key_size == key_size && !memcmp(entry->key, key, key_size)))
            return entry;
    }
}

static bool grow(map *table, arena *memory) {
    map larger = {.count = table->count, .capacity = MAX(table->capacity * 2, 16)};
    larger.entries = ARENA_ARRAY(memory, map_entry, larger.capacity);
    if (!larger.entries)
        return false;
    for (size_t i = 0; i < table->capacity; i++) {
        const map_entry *entry = &table->entries[i];
        if (entry->key)
            *probe(&larger, entry->key, entry->key_size, entry->hash) = *entry;
    }
    *table = larger;
    return true;
}

void *map_get(const map *table, const void *key, size_t key_size) {
    return table->count ? probe(table, key, key_size, hash_bytes(key, key_size))->value : NULL;
}

void **map_slot(map *table, arena *memory, const void *key, size_t key_size) {
    if (table->count * 2 >= table->capacity && !grow(table, memory))
        return NULL;
    const uint32_t hash = hash_bytes(key, key_size);
    map_entry *entry = probe(table, key, key_size, hash);
    if (!entry->key) {
        const void *copy = arena_copy(memory, key, key_size);
        if (!copy)
            return NULL;
        *entry = (map_entry){.key = copy, .key_size = (uint32_t)key_size, .hash = hash};
        table->count++;
    }
    return &entry->value;
}
