/* A picture depends on neither threads, nor the memory budget, nor the caller's floating-point mode. */
#include <fenv.h>
#include <pthread.h>
#include <stdio.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "harness.h"
#include "medley.h"

static uint64_t hash_of(uint32_t scene, scrim_device_desc desc) {
    uint64_t hash;
    OK(medley_hash, &desc, scene, &hash);
    return hash;
}

static void check_threads_and_budgets(uint32_t scene) {
    const uint64_t expected = hash_of(scene, (scrim_device_desc){.threads = 1});
    assert_int_equal(hash_of(scene, (scrim_device_desc){.threads = 5, .memory_budget = 1}), expected);
    if (rig.on_cpu) {
        assert_int_equal(hash_of(scene, (scrim_device_desc){.threads = 2, .memory_budget = 200000}), expected);
        assert_int_equal(hash_of(scene, (scrim_device_desc){.threads = 17}), expected);
    }
}

__attribute__((constructor)) static void register_scenes(void) {
    static char names[MEDLEY_SCENES][64];
    for (uint32_t scene = 0; scene < MEDLEY_SCENES; scene++) {
        snprintf(names[scene], sizeof names[scene], "threads_and_budgets_change_nothing_in_%s", medley_name(scene));
        harness_register(names[scene], check_threads_and_budgets, scene);
    }
}

typedef struct job {
    uint32_t scene;
    uint64_t hash;
    scrim_error error;
} job;

static void *run_job(void *argument) {
    job *self = argument;
    return medley_hash(NULL, self->scene, &self->hash, &self->error) ? self : NULL;
}

DRAW_TEST(two_devices_draw_at_once_on_two_threads) {
    job jobs[2] = {{0}, {3}};
    pthread_t threads[2];
    void *results[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_job, &jobs[i]), 0);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], &results[i]);
    for (int i = 0; i < 2; i++) {
        const uint64_t expected = hash_of(jobs[i].scene, (scrim_device_desc){0});
        assert_succeeds(results[i], jobs[i].error);
        assert_int_equal(jobs[i].hash, expected);
    }
}

/* Rounding, denormal flushing and traps, without the flags that record what has happened. */
static uint64_t float_controls(void) {
#ifdef __x86_64__
    return _mm_getcsr() & ~_MM_EXCEPT_MASK;
#else
    uint64_t controls;
    __asm__ volatile("mrs %0, fpcr" : "=r"(controls));
    return controls;
#endif
}

static void check_float_mode(int rounding, int traps) {
    static const uint32_t SCENES[] = {1, 2, 7};
    for (size_t i = 0; i < COUNT_OF(SCENES); i++) {
        const uint64_t expected = hash_of(SCENES[i], (scrim_device_desc){0});
        uint64_t hash = 0;
        fesetround(rounding);
        feclearexcept(FE_ALL_EXCEPT);
        feenableexcept(traps);
        const uint64_t before = float_controls();
        const bool drawn = medley_hash(NULL, SCENES[i], &hash, &rig.error);
        const uint64_t after = float_controls();
        fesetenv(FE_DFL_ENV);
        assert_succeeds(drawn, rig.error);
        assert_int_equal(after, before);
        assert_int_equal(hash, expected);
    }
}

/* A Vulkan driver has no such promise about traps. */
DRAW_TEST(the_callers_float_mode_neither_matters_nor_changes) {
    check_float_mode(FE_UPWARD, rig.on_cpu ? FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW : 0);
}
