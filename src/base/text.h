/* Names as files spell them: any bytes at all. */
#ifndef SCRIM_BASE_TEXT_H
#define SCRIM_BASE_TEXT_H

#include <stdbool.h>

#include "base/util.h"

/* Reads one character and returns its length, or 0 where the bytes are not UTF-8. The text ends with a zero. */
size_t text_decode_utf8(const char *text, uint32_t *character);
bool text_is_utf8(const char *text);

static inline char text_lower(char c) { return c >= 'A' && c <= 'Z' ? (char)(c | 0x20) : c; }

/* Compares without regard to the case of ASCII letters, whatever the locale. */
bool text_equals_folded(const char *a, const char *b);

/* What follows the last slash of either kind. */
const char *text_base_name(const char *name);
/* What follows the last dot of the last component, or the empty string. */
const char *text_extension(const char *name);
bool text_has_extension(const char *name, const char *const *extensions, size_t count);

/* A name made fit for a message of one line: control characters and stray bytes are written as \xNN. */
typedef struct shown_text {
    char text[300];
} shown_text;

shown_text text_show(const char *name);

#endif
