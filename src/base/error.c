#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(scrim_error *error, scrim_error_code code, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    error->code = code;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void error_prefix(scrim_error *error, const char *format, ...) {
    if (!error)
        return;
    const scrim_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    const size_t used = strlen(error->message);
    const size_t kept = strnlen(cause.message, sizeof error->message - 1 - used);
    memcpy(error->message + used, cause.message, kept);
    error->message[used + kept] = '\0';
}

void warning_report(scrim_warnings warnings, const char *format, ...) {
    if (!warnings.report)
        return;
    scrim_error warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    warnings.report(warnings.user, warning.message);
}
