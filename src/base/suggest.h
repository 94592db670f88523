/* "Did you mean": offer each known name in turn, and the nearest is kept if it is near enough to be a slip. */
#ifndef SCRIM_BASE_SUGGEST_H
#define SCRIM_BASE_SUGGEST_H

#include <stdio.h>

#include "base/util.h"

enum { SUGGEST_MAX_LENGTH = 63 };

typedef struct suggestion {
    const char *typed;
    const char *best; /* NULL while nothing is near */
    size_t distance;
    char phrase[SUGGEST_MAX_LENGTH + 24];
} suggestion;

/* Insertions, deletions, changes and swaps of neighbours, with letter case ignored. */
size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length);

void suggest_offer(suggestion *search, const char *name);
/* "; did you mean 'PREFIXname'?", or else `otherwise`. */
const char *suggest_phrase(suggestion *search, const char *prefix, const char *otherwise);

#endif
