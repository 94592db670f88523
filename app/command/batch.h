/* Runs one task for each input in worker processes, so that a crash in a file's reader costs that file alone. */
#ifndef SCRIM_APP_BATCH_H
#define SCRIM_APP_BATCH_H

#include "common/report.h"

typedef struct batch_worker batch_worker;

typedef struct batch {
    const char *const *inputs;
    size_t input_count;
    uint32_t worker_count;
    uint32_t timeout; /* seconds for each input; 0: no limit */
    bool show_progress;
    /* Both run in a worker, on its own copy of `user`, which keeps what they leave there from one input to the next. */
    exit_status (*run)(void *user, const char *input, batch_worker *worker);
    void (*finish)(void *user);
    void *user;
} batch;

/* Call it before any thread is started. After an interrupt it does not return: the process ends by that signal. */
exit_status batch_run(const batch *work);

/* How much of the current input is done, from 0 to 1. */
void batch_report_progress(batch_worker *worker, double fraction);

/* Between these calls an interrupt only makes batch_interrupted() true, so that unfinished files can be discarded. */
void batch_defer_interrupts(void);
void batch_allow_interrupts(void);
bool batch_interrupted(void);

#endif
