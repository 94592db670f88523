/* ASCII's letters and digits. <ctype.h> and <strings.h> follow the caller's locale, and these do not. */
#ifndef SCRIM_BASE_ASCII_H
#define SCRIM_BASE_ASCII_H

#include <stdbool.h>
#include <stddef.h>

static inline char ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? (char)(c | 0x20) : c; }
static inline char ascii_upper(char c) { return c >= 'a' && c <= 'z' ? (char)(c & ~0x20) : c; }
static inline bool ascii_is_digit(char c) { return (unsigned char)(c - '0') < 10; }
static inline bool ascii_is_letter(char c) { return (unsigned char)((c | 0x20) - 'a') < 26; }
/* Whether it can be part of an identifier. */
static inline bool ascii_is_word(char c) { return ascii_is_letter(c) || ascii_is_digit(c) || c == '_'; }

/* What follows `prefix`, in any letter case, or NULL when the text does not start with it. */
static inline const char *ascii_after_prefix(const char *text, const char *prefix) {
    for (; *prefix; prefix++)
        if (ascii_lower(*text++) != ascii_lower(*prefix))
            return NULL;
    return text;
}

static inline bool ascii_equal_ignoring_case(const char *a, const char *b) {
    const char *rest = ascii_after_prefix(a, b);
    return rest && !*rest;
}

static inline bool ascii_contains_ignoring_case(const char *text, const char *part) {
    while (*text && !ascii_after_prefix(text, part))
        text++;
    return *text;
}

/* Where a number at the end of a name begins, as the index does in "TEXCOORD12". */
static inline size_t ascii_length_before_digits(const char *name, size_t length) {
    while (length && ascii_is_digit(name[length - 1]))
        length--;
    return length;
}

#endif
