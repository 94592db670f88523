/* A device's linked programs, by key. Each time that the cache has doubled, it drops the programs whose shaders nobody
 * else holds and, past a fixed count, those that were used longest ago. */
#ifndef SCRIM_PIPELINE_PROGRAM_CACHE_H
#define SCRIM_PIPELINE_PROGRAM_CACHE_H

#include "backend/backend.h"
#include "pipeline/link/link.h"

enum { PROGRAM_BUCKETS = 512 };

typedef struct cached_program {
    link_key key; /* holds references to its shaders and layouts */
    link_result link;
    backend_program *backend;
    arena memory;
    uint64_t last_use;
    struct cached_program *next; /* in its bucket */
} cached_program;

typedef struct program_cache {
    cached_program *buckets[PROGRAM_BUCKETS];
    ARRAY(cached_program *) all;
    size_t survivors; /* of the last sweep */
    uint64_t clock;
} program_cache;

/* Links the program if it is new, and may then drop any other but the device's current one. */
cached_program *program_cache_get(scrim_device *device, const link_key *key, scrim_error *error);

void program_cache_free(scrim_device *device);

#endif
