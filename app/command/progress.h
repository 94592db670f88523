/* A progress bar with the time left, drawn only when standard error is a terminal and the work is not soon over. */
#ifndef SCRIM_APP_PROGRESS_H
#define SCRIM_APP_PROGRESS_H

#include <stdbool.h>

typedef struct progress {
    bool enabled, drawn;
    double start; /* seconds */
} progress;

progress progress_start(bool wanted);
void progress_update(progress *bar, double fraction);
void progress_end(const progress *bar);

#endif
