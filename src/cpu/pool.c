#include "cpu/pool.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/float_mode.h"

/* Jobs come in quick succession within a frame, and waking a sleeper takes longer than many of them. */
enum { SPINS_BEFORE_SLEEP = 4000 };

typedef struct pool_thread {
    pthread_t handle;
    cpu_pool *pool;
    uint32_t worker;
} pool_thread;

struct cpu_pool {
    pthread_mutex_t lock;
    pthread_cond_t posted, drained;
    atomic_uint generation, running;
    pool_job *job;
    void *context;
    size_t vacancies;
    bool closing;
    uint32_t thread_count;
    pool_thread threads[];
};

static void relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#else
    __asm__ volatile("yield");
#endif
}

static void *serve(void *argument) {
    const pool_thread *self = argument;
    cpu_pool *pool = self->pool;
    float_mode_enter();
    for (unsigned seen = 0;;) {
        for (int spin = 0; spin < SPINS_BEFORE_SLEEP && atomic_load(&pool->generation) == seen; spin++)
            relax();
        pthread_mutex_lock(&pool->lock);
        while (atomic_load(&pool->generation) == seen)
            pthread_cond_wait(&pool->posted, &pool->lock);
        seen = atomic_load(&pool->generation);
        if (pool->vacancies > 0) {
            pool->vacancies--;
            atomic_fetch_add(&pool->running, 1);
            pthread_mutex_unlock(&pool->lock);
            pool->job(pool->context, self->worker);
            pthread_mutex_lock(&pool->lock);
            if (atomic_fetch_sub(&pool->running, 1) == 1)
                pthread_cond_signal(&pool->drained);
        }
        const bool closing = pool->closing;
        pthread_mutex_unlock(&pool->lock);
        if (closing)
            return NULL;
    }
}

cpu_pool *pool_create(uint32_t workers, scrim_error *error) {
    cpu_pool *pool = calloc(1, sizeof *pool + workers * sizeof *pool->threads);
    if (!pool) {
        FAIL_MEMORY(error);
        return NULL;
    }
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->posted, NULL);
    pthread_cond_init(&pool->drained, NULL);

    /* Signals are for the program's own threads. */
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    for (; pool->thread_count + 1 < workers; pool->thread_count++) {
        pool_thread *thread = &pool->threads[pool->thread_count];
        *thread = (pool_thread){.pool = pool, .worker = pool->thread_count + 1};
        if (pthread_create(&thread->handle, NULL, serve, thread) != 0)
            break;
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);

    if (pool->thread_count + 1 < workers) {
        error_set(error, SCRIM_ERROR_OUT_OF_MEMORY, "the system allowed only %u of %u threads", pool->thread_count + 1,
                  workers);
        pool_destroy(pool);
        return NULL;
    }
    return pool;
}

void pool_destroy(cpu_pool *pool) {
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    atomic_fetch_add(&pool->generation, 1);
    pthread_cond_broadcast(&pool->posted);
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < pool->thread_count; i++)
        pthread_join(pool->threads[i].handle, NULL);
    pthread_cond_destroy(&pool->drained);
    pthread_cond_destroy(&pool->posted);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

static void post(cpu_pool *pool, size_t helpers, pool_job *job, void *context) {
    pthread_mutex_lock(&pool->lock);
    pool->job = job;
    pool->context = context;
    pool->vacancies = helpers;
    atomic_fetch_add(&pool->generation, 1);
    pthread_cond_broadcast(&pool->posted);
    pthread_mutex_unlock(&pool->lock);
}

static void drain(cpu_pool *pool) {
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP && atomic_load(&pool->running) > 0; spin++)
        relax();
    pthread_mutex_lock(&pool->lock);
    pool->vacancies = 0;
    while (atomic_load(&pool->running) > 0)
        pthread_cond_wait(&pool->drained, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void pool_run(cpu_pool *pool, size_t workers, pool_job *job, void *context) {
    const bool shared = workers > 1 && pool->thread_count > 0;
    if (shared)
        post(pool, workers - 1, job, context);
    const float_mode callers = float_mode_enter();
    job(context, 0);
    float_mode_leave(callers);
    if (shared)
        drain(pool);
}
