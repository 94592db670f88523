/* Messages are built in a fixed buffer, since memory may be what has run out. Whatever came from the source passes
 * through put_text, so a message is always valid UTF-8 with no control characters for a terminal to obey. */
#include "hlsl/source/diagnostics.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/error.h"
#include "base/text.h"
#include "hlsl/source/source_map.h"

enum { SHOWN_BEFORE_CARET = 100, SHOWN_AFTER_CARET = 60, LONGEST_CAUSE = 400, LONGEST_PATH = 200 };

typedef struct message {
    char text[sizeof((scrim_error){0}.message)];
    size_t length;
} message;

void hlsl_context_init(hlsl_context *context, const scrim_source *source, scrim_error *error) {
    *context = (hlsl_context){.error = error, .warnings = source ? source->warnings : (scrim_warnings){0}};
    context->memory.on_failure = &context->on_failure;
}

hlsl_symbol *hlsl_intern(hlsl_context *context, const char *text, size_t length) {
    void **slot = map_slot(&context->symbols, &context->memory, text, length);
    if (!*slot) {
        hlsl_symbol *symbol = arena_alloc(&context->memory, 1, sizeof *symbol + length + 1);
        *symbol = (hlsl_symbol){.text = memcpy(symbol + 1, text, length), .length = (uint32_t)length};
        *slot = symbol;
    }
    return *slot;
}

const char *hlsl_token_kind_name(hlsl_token_kind kind) {
    static const char *const NAMES[TOKEN_KIND_COUNT] = {
        "the end of the file", "an identifier", "an integer", "a number", "a string", "a stray character",
#define X(name, spelling) "'" spelling "'",
        HLSL_PUNCTUATORS(X)
#undef X
    };
    return NAMES[kind];
}

static size_t printable_length(const char *text, size_t available) {
    return *text == '\t' ? 1 : text_printable_length(text, available);
}

static size_t character_length(const char *text, size_t available) {
    const size_t length = printable_length(text, available);
    return length ? length : 1;
}

static void put_bytes(message *out, const char *bytes, size_t length) {
    if (out->length + length < sizeof out->text) {
        memcpy(out->text + out->length, bytes, length);
        out->length += length;
    }
}

static void put_text(message *out, const char *text, size_t length) {
    for (size_t i = 0; i < length; i += character_length(text + i, length - i))
        put_bytes(out, printable_length(text + i, length - i) ? text + i : "?", character_length(text + i, length - i));
}

static void put_string(message *out, const char *text) { put_text(out, text, strlen(text)); }

static void put_path(message *out, const char *path) {
    const size_t length = strlen(path);
    put_string(out, length > LONGEST_PATH ? "..." : "");
    put_string(out, path + (length > LONGEST_PATH ? length - LONGEST_PATH : 0));
}

static void put_position(message *out, const hlsl_position *position) {
    uint32_t column = 1;
    for (size_t i = 0; i < position->offset; column++)
        i += character_length(position->line_text + i, position->length - i);
    char numbers[32];
    snprintf(numbers, sizeof numbers, ":%u:%u: ", position->line, column);
    put_path(out, position->path);
    put_string(out, numbers);
}

static void put_source_line(message *out, const hlsl_position *position) {
    const char *line = position->line_text;
    const size_t start = position->offset > SHOWN_BEFORE_CARET ? position->offset - SHOWN_BEFORE_CARET : 0;
    const size_t end = MIN(position->length, MAX(position->offset, SHOWN_BEFORE_CARET) + SHOWN_AFTER_CARET);
    put_bytes(out, "\n", 1);
    put_text(out, line + start, end - start);
    put_bytes(out, "\n", 1);
    for (size_t i = start; i < position->offset; i += character_length(line + i, end - i))
        put_bytes(out, line[i] == '\t' ? "\t" : " ", 1);
    put_bytes(out, "^", 1);
}

/* Appends `note` only if all of it fits. */
static void put_note(message *out, const hlsl_position *position, const char *note, const hlsl_symbol *macro) {
    message line = {"\n", 1};
    put_position(&line, position);
    put_string(&line, note);
    if (macro) {
        put_text(&line, macro->text, MIN(macro->length, LONGEST_PATH));
        put_source_line(&line, position);
    }
    put_bytes(out, line.text, line.length);
}

static void put_history(message *out, const hlsl_source_map *sources, hlsl_location at) {
    const hlsl_expansion *expansion = hlsl_expansion_at(sources, at);
    if (expansion) {
        const hlsl_position definition = hlsl_position_of(sources, expansion->body[at - expansion->first].location);
        put_note(out, &definition, "note: in the macro ", expansion->name);
    }
    for (hlsl_position position = hlsl_position_of(sources, at); position.included_at;) {
        position = hlsl_position_of(sources, position.included_at);
        put_note(out, &position, "note: included from here", NULL);
    }
}

__attribute__((format(printf, 4, 0))) static message describe(const hlsl_context *context, const char *severity,
                                                              hlsl_location at, const char *format, va_list arguments) {
    char cause[LONGEST_CAUSE];
    vsnprintf(cause, sizeof cause, format, arguments);
    message out = {0};
    hlsl_position position;
    const hlsl_source_map *sources = context->sources;
    if (sources && at) {
        position = hlsl_position_of(sources, at);
        put_position(&out, &position);
    } else if (sources) {
        put_path(&out, sources->path);
        put_string(&out, ": ");
    }
    put_string(&out, severity);
    put_string(&out, cause);
    if (sources && at) {
        put_source_line(&out, &position);
        put_history(&out, sources, at);
    }
    return out;
}

static _Noreturn void give_up(hlsl_context *context, scrim_error_code code, const message *report) {
    error_set(context->error, code, "%s", report->text);
    context->reported = true;
    longjmp(context->on_failure, ARENA_OUT_OF_MEMORY + 1);
}

void hlsl_error(hlsl_context *context, hlsl_location at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const message report = describe(context, "error: ", at, format, arguments);
    va_end(arguments);
    give_up(context, SCRIM_ERROR_COMPILE, &report);
}

void hlsl_fail(hlsl_context *context, scrim_error_code code, hlsl_location at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const message report = describe(context, "error: ", at, format, arguments);
    va_end(arguments);
    give_up(context, code, &report);
}

void hlsl_warning(hlsl_context *context, hlsl_location at, const char *format, ...) {
    if (!context->warnings.report || context->warning_count++ >= HLSL_MAX_WARNINGS)
        return;
    va_list arguments;
    va_start(arguments, format);
    const message report = describe(context, "warning: ", at, format, arguments);
    va_end(arguments);
    warning_report(context->warnings, "%s", report.text);
    if (context->warning_count == HLSL_MAX_WARNINGS)
        warning_report(context->warnings, "warnings after the first %d are not shown", HLSL_MAX_WARNINGS);
}
