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
static inline size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    uint8_t cost[SUGGEST_MAX_LENGTH + 1][SUGGEST_MAX_LENGTH + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t least = i + j;
            if (i && j)
                least = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
                            cost[i - 1][j - 1] + ((a[i - 1] ^ b[j - 1]) & ~32 ? 1 : 0));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = MIN(least, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (uint8_t)least;
        }
    }
    return cost[a_length][b_length];
}

static inline void suggest_offer(suggestion *search, const char *name) {
    const size_t typed_length = strlen(search->typed), length = strlen(name);
    if (typed_length > SUGGEST_MAX_LENGTH || length > SUGGEST_MAX_LENGTH)
        return;
    const size_t distance = edit_distance(search->typed, typed_length, name, length);
    const int overlaps =
        MIN(typed_length, length) >= 3 && (strcasestr(name, search->typed) || strcasestr(search->typed, name));
    if ((overlaps || distance <= (typed_length + 1) / 3) && (!search->best || distance < search->distance)) {
        search->best = name;
        search->distance = distance;
    }
}

/* "; did you mean 'PREFIXname'?", or else `otherwise`. */
static inline const char *suggest_phrase(suggestion *search, const char *prefix, const char *otherwise) {
    if (!search->best)
        return otherwise;
    snprintf(search->phrase, sizeof search->phrase, "; did you mean '%.2s%s'?", prefix, search->best);
    return search->phrase;
}

#endif
