#include "command/progress.h"

#include <math.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/util.h"

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

progress progress_start(bool wanted) { return (progress){wanted && isatty(STDERR_FILENO), false, seconds_now()}; }

void progress_update(progress *bar, double fraction) {
    static const char full[] = "##############################";
    const int width = sizeof full - 1;
    const double elapsed = seconds_now() - bar->start;
    if (!bar->enabled || elapsed < 0.15 || fraction <= 0)
        return;
    fraction = MIN(fraction, 1);
    const long left = lround(elapsed * (1 - fraction) / fraction);
    fprintf(stderr, "\r[%-*.*s] %3d%%  %ld:%02ld left\033[K", width, (int)(fraction * width), full,
            (int)(100 * fraction), left / 60, left % 60);
    bar->drawn = true;
}

void progress_end(const progress *bar) {
    if (bar->drawn)
        fputs("\r\033[K", stderr);
}
