/* Letter case in names, whatever the caller's locale. */
#ifndef SCRIM_BASE_ASCII_H
#define SCRIM_BASE_ASCII_H

#include <stdbool.h>

static inline char ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? (char)(c | 0x20) : c; }

static inline bool ascii_equal_ignoring_case(const char *a, const char *b) {
    for (; ascii_lower(*a) == ascii_lower(*b); a++, b++)
        if (!*a)
            return true;
    return false;
}

#endif
