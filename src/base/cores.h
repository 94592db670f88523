#ifndef SCRIM_BASE_CORES_H
#define SCRIM_BASE_CORES_H

#include <sched.h>
#include <stdint.h>

/* Those that this process may run on. */
static inline uint32_t usable_cores(void) {
    cpu_set_t allowed[8]; /* one holds 1024, and the call fails if the machine has more */
    return sched_getaffinity(0, sizeof allowed, allowed) == 0 ? (uint32_t)CPU_COUNT_S(sizeof allowed, allowed) : 1;
}

#endif
