/* The name after -o: its placeholders, and the mistakes that would lose a file. */
#ifndef SCRIM_APP_PATTERN_H
#define SCRIM_APP_PATTERN_H

#include <limits.h>

#include "common/options.h"

static inline bool pattern_has_frame(const char *pattern) { return strstr(pattern, "{frame}"); }

/* Reports wrong usage: an unknown placeholder or extension, or two inputs with one output. */
exit_status pattern_check(const options *given);

bool pattern_expand(const char *pattern, const char *input, uint32_t frame, char path[PATH_MAX], scrim_error *error);

/* Makes the folders of a path that came from placeholders. */
bool pattern_make_folders(const char *pattern, const char *path, scrim_error *error);

#endif
