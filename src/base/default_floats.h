/* Shields host arithmetic from the caller's rounding mode, denormal flushing and traps:
 *
 *     const fenv_t callers = default_floats_enter();
 *     work();
 *     default_floats_leave(&callers);
 *
 * The compiler may move arithmetic across these calls, but not a call to a function marked NOT_INLINED. */
#ifndef SCRIM_BASE_DEFAULT_FLOATS_H
#define SCRIM_BASE_DEFAULT_FLOATS_H

#include <fenv.h>

#define NOT_INLINED __attribute__((noinline))

static inline fenv_t default_floats_enter(void) {
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    return callers;
}

static inline void default_floats_leave(const fenv_t *callers) { fesetenv(callers); }

#endif
