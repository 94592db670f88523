/* What every test includes: cmocka, and a seeded generator for property tests. */
#ifndef SCRIM_TESTS_TEST_H
#define SCRIM_TESTS_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

/* A failed cmocka assertion does not return, which the static analyzer cannot see. */
#ifdef __clang_analyzer__
#undef assert_true
#undef assert_non_null
#undef fail
#define assert_true(condition) ((condition) ? (void)0 : abort())
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define fail() abort()
#endif

/* Declares a test that needs no fixture. */
#define TEST(name) static void name(void **state __attribute__((unused)))

/* Fails with the error's message when a call returns false or NULL. */
#define assert_succeeds(call, error)                    \
    do {                                                \
        if (!(call))                                    \
            fail_msg("%s: %s", #call, (error).message); \
    } while (0)

typedef struct test_random {
    uint64_t state;
} test_random;

static inline uint32_t test_random_bits(test_random *random) {
    random->state = random->state * 6364136223846793005ULL + 1442695040888963407ULL;
    const uint64_t mixed = (random->state ^ (random->state >> 29)) * 0xbf58476d1ce4e5b9ULL;
    return (uint32_t)(mixed >> 32);
}

static inline uint32_t test_random_below(test_random *random, uint32_t limit) {
    return (uint32_t)(((uint64_t)test_random_bits(random) * limit) >> 32);
}

static inline float test_random_between(test_random *random, float low, float high) {
    return low + (high - low) * ((float)(test_random_bits(random) >> 8) / 16777216.0f);
}

#endif
