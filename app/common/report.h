/* Text on its way out. Names and messages may hold any bytes that a file held, so all of them pass through here. */
#ifndef SCRIM_APP_REPORT_H
#define SCRIM_APP_REPORT_H

#include <stdio.h>

#include <scrim/error.h>

#include "base/util.h"

typedef enum exit_status { STATUS_SUCCESS, STATUS_FAILURE, STATUS_USAGE } exit_status;

/* A copy on the heap that is valid UTF-8 and holds nothing that a terminal would act on; such bytes read \xNN. */
char *printable_copy(const char *text, bool keep_lines);

/* Prints one line, without its end, as printable_copy() leaves it. */
PRINTF_LIKE(2) void print_text(FILE *stream, const char *format, ...);

/* Each writes to standard error in one piece, so that the lines of parallel workers do not mix. */
PRINTF_LIKE(1) exit_status report_failure(const char *format, ...);
PRINTF_LIKE(1) exit_status report_usage(const char *format, ...);
PRINTF_LIKE(1) void report_warning(const char *format, ...);
/* Names `input`, which may be NULL, unless the message does already. */
exit_status report_error(const char *input, const scrim_error *error);

/* Prints the library's warnings, naming `input` in the same way. */
scrim_warnings report_warnings_of(const char *input);

/* Turns a result that could not be written, to a full disk or a closed pipe, into a failure. */
exit_status finish_standard_output(exit_status status);

#endif
