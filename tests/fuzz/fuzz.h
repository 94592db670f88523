/* What the fuzz targets share. Each defines libFuzzer's entry point, which driver.c calls when there is no libFuzzer.
 */
#ifndef SCRIM_TESTS_FUZZ_FUZZ_H
#define SCRIM_TESTS_FUZZ_FUZZ_H

#include <scrim/error.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/util.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Both change an input in place, and return its new size. The first is in mutate.c, and leans on the second, which is
 * libFuzzer's or the driver's. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/* Puts `with` in place of `count` bytes at `at`, if there is room. It must lie outside the data. */
size_t fuzz_splice(uint8_t *data, size_t size, size_t room, size_t at, size_t count, const void *with, size_t length);

static inline _Noreturn void fuzz_fail(const char *file, int line, const char *text) {
    fprintf(stderr, "%s:%d: %s\n", file, line, text);
    abort();
}

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))

/* Passes on whether a call succeeded. One that did not must have said why, in an error that this clears again. */
static inline bool fuzz_outcome(bool succeeded, scrim_error *error) {
    REQUIRE(succeeded || (error->code != SCRIM_OK && *error->message));
    REQUIRE(!succeeded || error->code == SCRIM_OK);
    error->code = SCRIM_OK;
    *error->message = 0;
    return succeeded;
}

/* Warnings are only put into words for a receiver. */
static inline void fuzz_hear(void *user, const char *message) {
    (void)user;
    REQUIRE(strlen(message) > 0);
}

#endif
