#include <stdarg.h>
#include <stdio.h>

#include "runner.h"

static const char *const KIND_NAMES[CHECK_KIND_COUNT] = {"probes", "must compile", "must be refused"};

void runner_complain(const runner *run, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    printf("%s:%u: model %u.%u: %.*s\n", run->path, run->line_number, run->model / 10, run->model % 10,
           (int)strcspn(text, "\n"), text);
}

void report_skip(report *totals, check_kind kind, const char *reason) {
    for (skip_count *skip = totals->skips; skip < totals->skips + COUNT_OF(totals->skips); skip++) {
        if (!skip->reason || (skip->kind == kind && !strcmp(skip->reason, reason))) {
            *skip = (skip_count){reason, kind, skip->count + 1};
            return;
        }
    }
}

void report_print(const report *totals) {
    printf("\n%-16s %8s %8s %8s\n", "", "passed", "failed", "rate");
    for (int kind = 0; kind < CHECK_KIND_COUNT; kind++) {
        const unsigned passed = totals->passed[kind], failed = totals->failed[kind];
        printf("%-16s %8u %8u %7.2f%%\n", KIND_NAMES[kind], passed, failed, 100.0 * passed / MAX(passed + failed, 1));
    }
    for (size_t i = 0; i < COUNT_OF(totals->skips) && totals->skips[i].reason; i++)
        printf("skipped %u (%s): %s\n", totals->skips[i].count, KIND_NAMES[totals->skips[i].kind],
               totals->skips[i].reason);
    if (totals->script_errors)
        printf("%u sections or commands could not be carried out\n", totals->script_errors);
}
