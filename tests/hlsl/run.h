/* Compiling HLSL and running it on the reference interpreter, so that these tests need no device. */
#ifndef SCRIM_TESTS_HLSL_RUN_H
#define SCRIM_TESTS_HLSL_RUN_H

#include "test.h"

#include "hlsl/shader.h"
#include "ir/interpret.h"

/* `body` is that of a pixel shader whose input `v` is (1, 2, 3, 4), which the compiler cannot fold. */
typedef struct example {
    const char *globals, *body;
    float expected[4];
} example;

/* Fails the test if the source does not compile to well-formed code. The entry point is `main`. */
scrim_shader *compile(const char *profile, const char *text);
scrim_shader *compile_example(const char *profile, const char *globals, const char *body, bool optimize);

/* Gives the first input (1, 2, 3, 4), and each constant buffer its defaults. */
void run_shader(const scrim_shader *shader, ir_invocation *invocation);

/* `tolerance` is absolute up to 1, and relative beyond. */
void assert_output(const ir_invocation *invocation, const float expected[4], float tolerance, const char *label);

/* Runs each with and without the passes. */
void assert_examples(const char *profile, const example *examples, size_t count, float tolerance);

#define ASSERT_EXAMPLES(profile, tolerance, ...)                           \
    do {                                                                   \
        const example examples[] = {__VA_ARGS__};                          \
        assert_examples(profile, examples, COUNT_OF(examples), tolerance); \
    } while (0)

#endif
