/* Makes one chosen allocation fail. Include it in one file of a test that links with the target failing_allocator. */
#ifndef SCRIM_TESTS_FAILING_ALLOCATOR_H
#define SCRIM_TESTS_FAILING_ALLOCATOR_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

static atomic_long allocation_countdown = -1;

static inline void fail_allocation_after(long allowed) { allocation_countdown = allowed; }

/* Also lets every later allocation succeed. */
static inline bool an_allocation_failed(void) { return atomic_exchange(&allocation_countdown, -1) < 0; }

/* NOLINTBEGIN(bugprone-macro-parentheses): parameter lists */
#define WRAP(name, parameters, arguments)                                                   \
    void *__real_##name parameters;                                                         \
    void *__wrap_##name parameters;                                                         \
    void *__wrap_##name parameters {                                                        \
        return atomic_fetch_sub(&allocation_countdown, 1) ? __real_##name arguments : NULL; \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
WRAP(realloc, (void *memory, size_t size), (memory, size))
WRAP(reallocarray, (void *memory, size_t count, size_t size), (memory, count, size))

#endif
