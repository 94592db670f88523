/* The CPU back end's device. Draws are recorded into a pass, which runs when something needs its result.
 *
 * Recorded draws point straight at buffers and texels. Each object notes the last pass that used it; changing one that
 * the pending pass uses either runs the pass first, or leaves the old contents to it and goes on with a copy. */
#ifndef SCRIM_CPU_DEVICE_H
#define SCRIM_CPU_DEVICE_H

#include "base/error.h"
#include "cpu/tile/trace.h"

typedef struct cpu_device {
    cpu_pass pass;
    uint64_t epoch; /* the pending pass's number, from 1 */
    heap_stock stock;
    cpu_heap records;
    cpu_retiree *retired;
    size_t retired_bytes;

    backend_targets targets;
    cpu_draw latest; /* the parts of the previous draw that the next may share */
    uint32_t stale;  /* backend_change flags for those of them that it may not */

    cpu_trace trace;
    uint32_t traced_draws;
} cpu_device;

static inline cpu_device *as_device(backend_device *device) { return (cpu_device *)device; }

/* Runs the pending pass, which is not a sorted one that has yet to end. */
bool device_flush(cpu_device *device, scrim_error *error);

/* Releases the object once no recorded draw can be using it. */
void device_retire(cpu_device *device, cpu_retiree *object, size_t bytes);

/* Calls `work` for each number below `count`, on all threads. */
typedef void device_task(void *context, uint32_t index);
void device_for_each(cpu_device *device, uint32_t count, device_task *work, void *context);

/* ---- program.c ---- */

backend_program *cpu_create_program(backend_device *device, const linked_program *linked, scrim_error *error);
void cpu_destroy_program(backend_device *device, backend_program *handle);

/* ---- record.c ---- */

typedef struct cpu_sampler {
    cpu_retiree retiree;
    scrim_sampler_desc desc;
} cpu_sampler;

bool cpu_draw_primitives(backend_device *device, const backend_state *state, const scrim_draw_desc *desc,
                         scrim_error *error);

#endif
