#include "base/suggest.h"

#include <stdio.h>

#include "base/ascii.h"

size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    uint8_t cost[SUGGEST_MAX_LENGTH + 1][SUGGEST_MAX_LENGTH + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t least = i + j;
            if (i && j)
                least = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
                            cost[i - 1][j - 1] + (ascii_lower(a[i - 1]) != ascii_lower(b[j - 1])));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = MIN(least, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (uint8_t)least;
        }
    }
    return cost[a_length][b_length];
}

void suggest_offer(suggestion *search, const char *name) {
    const size_t typed_length = strlen(search->typed), length = strlen(name);
    if (typed_length > SUGGEST_MAX_LENGTH || length > SUGGEST_MAX_LENGTH)
        return;
    const size_t distance = edit_distance(search->typed, typed_length, name, length);
    const bool overlaps = MIN(typed_length, length) >= 3 && (ascii_contains_ignoring_case(name, search->typed) ||
                                                             ascii_contains_ignoring_case(search->typed, name));
    if ((overlaps || distance <= (typed_length + 1) / 3) && (!search->best || distance < search->distance)) {
        search->best = name;
        search->distance = distance;
    }
}

const char *suggest_phrase(suggestion *search, const char *prefix, const char *otherwise) {
    if (!search->best)
        return otherwise;
    snprintf(search->phrase, sizeof search->phrase, "; did you mean '%.2s%s'?", prefix, search->best);
    return search->phrase;
}
