/* The threads of one device. The caller works too, as worker 0, so a small job never waits for a thread to wake. */
#ifndef SCRIM_CPU_POOL_H
#define SCRIM_CPU_POOL_H

#include <scrim/error.h>

typedef struct cpu_pool cpu_pool;

/* Takes work from a shared counter until none is left. It runs with round-to-nearest, and denormals flushed. */
typedef void pool_job(void *context, uint32_t worker);

cpu_pool *pool_create(uint32_t workers, scrim_error *error);
void pool_destroy(cpu_pool *pool);

/* Runs the job on the caller, and on up to `workers` - 1 threads that arrive before the caller has finished. */
void pool_run(cpu_pool *pool, size_t workers, pool_job *job, void *context);

#endif
