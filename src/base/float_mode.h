/* The floating-point mode that drawing computes in, whatever the caller's: round to nearest, denormals flushed, and no
 * traps. It is cheap enough for every draw. What must keep denormals, or calls strtod() or a driver, takes
 * default_floats.h. */
#ifndef SCRIM_BASE_FLOAT_MODE_H
#define SCRIM_BASE_FLOAT_MODE_H

#include <stdint.h>

typedef uint64_t float_mode;

#if defined(__x86_64__)
static inline void float_mode_leave(float_mode previous) {
    const uint32_t control = (uint32_t)previous;
    __asm__ volatile("ldmxcsr %0" : : "m"(control) : "memory");
}

/* Returns the mode to go back to. */
static inline float_mode float_mode_enter(void) {
    enum { DENORMALS_ARE_ZERO = 0x40, MASK_EXCEPTIONS = 0x1f80, FLUSH_TO_ZERO = 0x8000 };
    uint32_t previous;
    __asm__ volatile("stmxcsr %0" : "=m"(previous) : : "memory");
    float_mode_leave(DENORMALS_ARE_ZERO | MASK_EXCEPTIONS | FLUSH_TO_ZERO);
    return previous;
}
#else
static inline void float_mode_leave(float_mode previous) {
    __asm__ volatile("msr fpcr, %0" : : "r"(previous) : "memory");
}

static inline float_mode float_mode_enter(void) {
    enum { FLUSH_TO_ZERO = 1 << 24 };
    float_mode previous;
    __asm__ volatile("mrs %0, fpcr" : "=r"(previous) : : "memory");
    float_mode_leave(FLUSH_TO_ZERO);
    return previous;
}
#endif

#endif
