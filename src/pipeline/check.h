/* Checks of one field of a descriptor, whose messages name it. */
#ifndef SCRIM_PIPELINE_CHECK_H
#define SCRIM_PIPELINE_CHECK_H

#include <math.h>

#include "base/error.h"

static inline bool check_at_most(uint32_t value, uint32_t last, const char *field, scrim_error *error) {
    return value <= last ||
           FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "%s is %u, and can be at most %u", field, value, last);
}

static inline bool check_finite(const float *values, size_t count, const char *field, scrim_error *error) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "%s is not a finite number", field);
    return true;
}

static inline bool check_number(float value, const char *field, scrim_error *error) {
    return !isnan(value) || FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "%s is NaN", field);
}

/* A count of 0 stands for the rest. */
static inline bool check_span(uint32_t first, uint32_t count, uint32_t total, const char *what, scrim_error *error) {
    return (first < total && count <= total - first) ||
           FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "first_%s %u and %s_count %u reach past the texture's %u", what,
                first, what, count, total);
}

static inline bool spans_overlap(uint32_t first_a, uint32_t count_a, uint32_t first_b, uint32_t count_b) {
    return first_a < first_b + count_b && first_b < first_a + count_a;
}

#define CHECK_AT_MOST(desc, field, last, error) check_at_most((desc)->field, last, #field, error)
#define CHECK_FINITE(desc, field, error) \
    check_finite((const float *)&(desc)->field, sizeof((desc)->field) / (sizeof(float)), #field, error)
#define CHECK_NUMBER(desc, field, error) check_number((desc)->field, #field, error)

#define OR_DEFAULT(value, fallback) ((value) ? (value) : (fallback))

/* Fails with context in front of the message that a check has left. */
#define FAIL_WITHIN(error, ...) (error_prefix(error, __VA_ARGS__), error_failed())

#endif
