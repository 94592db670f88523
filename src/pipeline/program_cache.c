#include "pipeline/program_cache.h"

#include "base/map.h"
#include "hlsl/shader.h"
#include "pipeline/device.h"

enum { FIRST_SWEEP = 32, MAX_SURVIVORS = 1024 };

static cached_program **bucket_of(program_cache *cache, const link_key *key) {
    return &cache->buckets[hash_bytes(key, sizeof *key) % PROGRAM_BUCKETS];
}

static void add_to_bucket(program_cache *cache, cached_program *program) {
    cached_program **bucket = bucket_of(cache, &program->key);
    program->next = *bucket;
    *bucket = program;
}

static void destroy_program(const scrim_device *device, cached_program *program) {
    if (program->backend)
        device->functions->destroy_program(device->backend, program->backend);
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
        scrim_shader_release(program->key.shaders[stage]);
    object_release(program->key.input_layout);
    object_release(program->key.stream_layout);
    arena_free(&program->memory);
    free(program);
}

static cached_program *create_program(const scrim_device *device, const link_key *key, scrim_error *error) {
    cached_program *program = calloc(1, sizeof *program);
    if (!program) {
        FAIL_MEMORY(error);
        return NULL;
    }
    program->key = *key;
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
        if (key->shaders[stage])
            scrim_shader_retain(key->shaders[stage]);
    object_retain(key->input_layout);
    object_retain(key->stream_layout);
    if (link_program(key, &program->link, &program->memory, error))
        program->backend = device->functions->create_program(device->backend, &program->link.program, error);
    if (program->backend)
        return program;
    destroy_program(device, program);
    return NULL;
}

/* ---- Sweeping ---- */

static bool is_abandoned(const program_cache *cache, const cached_program *program) {
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++) {
        scrim_shader *shader = program->key.shaders[stage];
        uint32_t held_here = 0;
        for (size_t i = 0; shader && i < cache->all.count; i++)
            held_here += cache->all.items[i]->key.shaders[stage] == shader;
        if (shader && atomic_load(&shader->references) == held_here)
            return true;
    }
    return false;
}

static int latest_first(const void *a, const void *b) {
    const uint64_t left = (*(cached_program *const *)a)->last_use, right = (*(cached_program *const *)b)->last_use;
    return (left < right) - (left > right);
}

static void sweep(scrim_device *device) {
    program_cache *cache = &device->programs;
    cached_program **all = cache->all.items;
    qsort(all, cache->all.count, sizeof *all, latest_first);
    memset(cache->buckets, 0, sizeof cache->buckets);
    for (size_t i = cache->all.count; i-- > 0;) {
        cached_program *program = all[i];
        if (program != device->program && (i >= MAX_SURVIVORS || is_abandoned(cache, program))) {
            all[i] = all[--cache->all.count];
            destroy_program(device, program);
        } else {
            add_to_bucket(cache, program);
        }
    }
    cache->survivors = cache->all.count;
}

cached_program *program_cache_get(scrim_device *device, const link_key *key, scrim_error *error) {
    program_cache *cache = &device->programs;
    cached_program *program = *bucket_of(cache, key);
    while (program && !link_key_equal(&program->key, key))
        program = program->next;
    if (!program) {
        if (cache->all.count >= MAX(2 * cache->survivors, FIRST_SWEEP))
            sweep(device);
        if (!ARRAY_RESERVE(cache->all, cache->all.count + 1)) {
            FAIL_MEMORY(error);
            return NULL;
        }
        program = create_program(device, key, error);
        if (!program)
            return NULL;
        cache->all.items[cache->all.count++] = program;
        add_to_bucket(cache, program);
    }
    program->last_use = ++cache->clock;
    return program;
}

void program_cache_free(scrim_device *device) {
    for (size_t i = 0; i < device->programs.all.count; i++)
        destroy_program(device, device->programs.all.items[i]);
    ARRAY_FREE(device->programs.all);
}
