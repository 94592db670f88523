/* Semantics, annotations and script commands ignore letter case, whatever the caller's locale. */
#ifndef SCRIM_SCENE_NAMES_H
#define SCRIM_SCENE_NAMES_H

#include "base/ascii.h"

static inline bool name_starts_with(const char *name, const char *prefix) {
    for (; *prefix && ascii_lower(*name) == ascii_lower(*prefix); prefix++)
        name++;
    return !*prefix;
}

static inline bool name_contains(const char *name, const char *part) {
    while (*name && !name_starts_with(name, part))
        name++;
    return *name;
}

#endif
