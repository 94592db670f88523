/* What the benchmark's programs share. */
#ifndef SCRIM_BENCH_COMMON_H
#define SCRIM_BENCH_COMMON_H

#include <err.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/arena.h"

enum { EXIT_USAGE = 2 };

static inline void *allocate(size_t count, size_t size) {
    void *memory = calloc(MAX(count, 1), size);
    if (!memory)
        errx(EXIT_FAILURE, "out of memory");
    return memory;
}

static inline double parse_number(const char *text, double least, double most, const char *what) {
    char *end;
    const double value = strtod(text, &end);
    if (end == text || *end || !(value >= least && value <= most))
        errx(EXIT_USAGE, "%s must be a number from %.10g to %.10g, not '%s'", what, least, most, text);
    return value;
}

#endif
