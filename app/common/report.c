#include "common/report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"

enum { LINE_SIZE = 4096 };

char *printable_copy(const char *text, bool keep_lines) {
    char *const copy = malloc(4 * strlen(text) + 1);
    if (!copy)
        return NULL;
    char *end = copy;
    for (const char *next = text; *next;) {
        const size_t length =
            keep_lines && (*next == '\n' || *next == '\t') ? 1 : text_printable_length(next, SIZE_MAX);
        if (length) {
            end = mempcpy(end, next, length);
            next += length;
        } else {
            end += sprintf(end, "\\x%02x", (unsigned char)*next++);
        }
    }
    *end = '\0';
    return copy;
}

void print_text(FILE *stream, const char *format, ...) {
    char line[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    char *const printable = printable_copy(line, false);
    fputs(printable ? printable : "", stream);
    free(printable);
}

static void report(const char *prefix, const char *message, bool keep_lines) {
    char *const printable = printable_copy(message, keep_lines);
    const char *const erase_progress = isatty(STDERR_FILENO) ? "\r\033[K" : "";
    fprintf(stderr, "%s%s%s\n", erase_progress, prefix, printable ? printable : "out of memory");
    free(printable);
}

#define REPORT_FORMATTED(prefix, format)                 \
    do {                                                 \
        char line[LINE_SIZE];                            \
        va_list arguments;                               \
        va_start(arguments, format);                     \
        vsnprintf(line, sizeof line, format, arguments); \
        va_end(arguments);                               \
        report(prefix, line, false);                     \
    } while (0)

exit_status report_failure(const char *format, ...) {
    REPORT_FORMATTED("scrim: ", format);
    return STATUS_FAILURE;
}

exit_status report_usage(const char *format, ...) {
    REPORT_FORMATTED("scrim: ", format);
    return STATUS_USAGE;
}

void report_warning(const char *format, ...) { REPORT_FORMATTED("scrim: warning: ", format); }

/* The compiler's messages keep their own form, which editors parse, and their source line and caret. */
static bool is_diagnostic(const char *message) {
    const char *const line_end = strchrnul(message, '\n');
    const char *label = strstr(message, ": error: ");
    if (!label)
        label = strstr(message, ": warning: ");
    return label && label < line_end && label > message && label[-1] >= '0' && label[-1] <= '9';
}

static void report_about(const char *prefix, const char *input, const char *message) {
    if (is_diagnostic(message)) {
        report("", message, true);
        return;
    }
    char line[LINE_SIZE];
    const bool named = !input || strstr(message, input);
    snprintf(line, sizeof line, "%s%s%s", named ? "" : input, named ? "" : ": ", message);
    report(prefix, line, false);
}

exit_status report_error(const char *input, const scrim_error *error) {
    report_about("scrim: ", input, error->message);
    return STATUS_FAILURE;
}

static void receive_warning(void *input, const char *message) { report_about("scrim: warning: ", input, message); }

scrim_warnings report_warnings_of(const char *input) { return (scrim_warnings){receive_warning, (void *)input}; }

exit_status finish_standard_output(exit_status status) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    return report_failure("cannot write to standard output: %s", strerror(errno));
}
