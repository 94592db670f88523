/* Text and names as files spell them: any bytes at all. */
#ifndef SCRIM_BASE_TEXT_H
#define SCRIM_BASE_TEXT_H

#include <stdbool.h>

#include "base/util.h"

/* Reads one character and returns its length, or 0 where the bytes are not UTF-8. The text ends with a zero. */
size_t text_decode_utf8(const char *text, uint32_t *character);
bool text_is_utf8(const char *text);

/* The bytes in the character at `text`, or 0 if it is not UTF-8, or is one that a terminal would act on. */
size_t text_printable_length(const char *text, size_t available);

static inline bool text_starts_with(const void *bytes, size_t size, const char *prefix) {
    return size >= strlen(prefix) && !memcmp(bytes, prefix, strlen(prefix));
}

/* The length of UTF-8's byte-order mark, if the bytes start with it. */
static inline size_t text_utf8_mark_length(const void *bytes, size_t size) {
    return text_starts_with(bytes, size, "\xef\xbb\xbf") ? 3 : 0;
}

static inline bool text_has_utf16_mark(const void *bytes, size_t size) {
    return text_starts_with(bytes, size, "\xff\xfe") || text_starts_with(bytes, size, "\xfe\xff");
}

/* Converts text that has the mark into at most size / 2 * 3 bytes of UTF-8, and returns how many. Half a surrogate pair
 * gives bytes that text_is_utf8() refuses. iconv() would need a module that static programs and small images lack. */
size_t text_from_utf16(char *out, const void *text, size_t size);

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
