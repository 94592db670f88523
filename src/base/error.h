#ifndef SCRIM_BASE_ERROR_H
#define SCRIM_BASE_ERROR_H

#include <scrim/error.h>

#include "base/util.h"

PRINTF_LIKE(3) void error_set(scrim_error *error, scrim_error_code code, const char *format, ...);

/* Puts context, such as a file's name, in front of a message from a lower layer. */
PRINTF_LIKE(2) void error_prefix(scrim_error *error, const char *format, ...);

PRINTF_LIKE(2) void warning_report(scrim_warnings warnings, const char *format, ...);

/* Lets a function that returns bool fail in one statement, in a way that the static analyzer can follow. */
static inline bool error_failed(void) { return false; }
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), error_failed())
#define FAIL_MEMORY(error) FAIL(error, SCRIM_ERROR_OUT_OF_MEMORY, "out of memory")

#endif
