/* Workers take inputs from a counter in shared memory, and note there which one they hold. The parent only waits for
 * signals: it reports a worker that died and starts another, passes interrupts on, and draws the progress bar. */
#include "command/batch.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command/progress.h"

#define NO_INPUT SIZE_MAX

enum { TICK_NANOSECONDS = 200000000, TICKS_TO_TIDY_UP = 10 };

struct batch_worker {
    pid_t process; /* 0 once it has ended */
    atomic_size_t input;
    _Atomic double fraction;
};

typedef struct ledger {
    atomic_size_t next, finished, failed;
    batch_worker workers[];
} ledger;

typedef struct supervisor {
    const batch *work;
    ledger *shared;
    sigset_t original_mask;
    uint32_t running;
    int interrupt;
} supervisor;

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};

/* ---- In a worker ---- */

static volatile sig_atomic_t deferred_interrupt;

static void defer_interrupt(int number) { deferred_interrupt = number; }

/* One that the caller ignores, as nohup does, stays ignored. */
static bool is_ignored(int number) {
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

static void handle_interrupts(void (*handler)(int)) {
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        if (!is_ignored(interrupts[i]))
            signal(interrupts[i], handler);
}

void batch_defer_interrupts(void) { handle_interrupts(defer_interrupt); }

void batch_allow_interrupts(void) {
    handle_interrupts(SIG_DFL);
    if (deferred_interrupt)
        raise(deferred_interrupt);
}

bool batch_interrupted(void) { return deferred_interrupt != 0; }

void batch_report_progress(batch_worker *worker, double fraction) { worker->fraction = fraction; }

static _Noreturn void work_through_inputs(const supervisor *parent, batch_worker *worker) {
    const batch *const work = parent->work;
    ledger *const shared = parent->shared;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    sigprocmask(SIG_SETMASK, &parent->original_mask, NULL);
    for (size_t input; (input = shared->next++) < work->input_count;) {
        worker->input = input;
        alarm(work->timeout);
        shared->failed += finish_standard_output(work->run(work->user, work->inputs[input], worker)) != STATUS_SUCCESS;
        alarm(0);
        worker->fraction = 0;
        worker->input = NO_INPUT;
        shared->finished++;
    }
    if (work->finish)
        work->finish(work->user);
    exit(STATUS_SUCCESS);
}

/* ---- In the parent ---- */

static void start_worker(supervisor *parent, batch_worker *worker) {
    worker->input = NO_INPUT;
    worker->fraction = 0;
    const pid_t process = fork();
    if (process == 0)
        work_through_inputs(parent, worker);
    if (process < 0) {
        report_warning("cannot start a worker: %s", strerror(errno));
        return;
    }
    worker->process = process;
    parent->running++;
}

static void report_death(const batch *work, const char *input, int status) {
    if (!WIFSIGNALED(status))
        report_failure("%s: its worker ended with status %d", input, WEXITSTATUS(status));
    else if (WTERMSIG(status) == SIGALRM)
        report_failure("%s: not done after the --timeout of %u s", input, work->timeout);
    else
        report_failure("%s: its worker was ended by a signal (%s)", input, strsignal(WTERMSIG(status)));
}

static void collect_worker(supervisor *parent, batch_worker *worker) {
    int status;
    if (!worker->process || waitpid(worker->process, &status, WNOHANG) <= 0)
        return;
    worker->process = 0;
    parent->running--;
    if (parent->interrupt || (status == 0 && worker->input == NO_INPUT))
        return;
    parent->shared->failed++;
    if (worker->input == NO_INPUT) {
        report_death(parent->work, "between inputs", status);
        return;
    }
    report_death(parent->work, parent->work->inputs[worker->input], status);
    parent->shared->finished++;
    if (parent->shared->next < parent->work->input_count)
        start_worker(parent, worker);
}

/* The first interrupt lets the workers tidy up; a second, or a long wait, ends them. */
static void pass_interrupt_on(supervisor *parent, int number) {
    for (uint32_t i = 0; i < parent->work->worker_count; i++)
        if (parent->shared->workers[i].process)
            kill(parent->shared->workers[i].process, parent->interrupt ? SIGKILL : number);
    parent->interrupt = number;
}

static double fraction_done(const supervisor *parent) {
    double done = (double)parent->shared->finished;
    for (uint32_t i = 0; i < parent->work->worker_count; i++)
        done += parent->shared->workers[i].process ? parent->shared->workers[i].fraction : 0;
    return done / (double)parent->work->input_count;
}

static void supervise(supervisor *parent, const sigset_t *awaited) {
    progress bar = progress_start(parent->work->show_progress);
    for (int ticks_since_interrupt = 0; parent->running; ticks_since_interrupt += parent->interrupt != 0) {
        const int number = sigtimedwait(awaited, NULL, &(struct timespec){.tv_nsec = TICK_NANOSECONDS});
        if (number > 0 && number != SIGCHLD)
            pass_interrupt_on(parent, number);
        else if (ticks_since_interrupt >= TICKS_TO_TIDY_UP)
            pass_interrupt_on(parent, parent->interrupt);
        for (uint32_t i = 0; i < parent->work->worker_count; i++)
            collect_worker(parent, &parent->shared->workers[i]);
        progress_update(&bar, fraction_done(parent));
    }
    progress_end(&bar);
}

exit_status batch_run(const batch *work) {
    const size_t size = sizeof(ledger) + work->worker_count * sizeof(batch_worker);
    supervisor parent = {work, mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
    if (parent.shared == MAP_FAILED)
        return report_failure("out of memory");

    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        if (!is_ignored(interrupts[i]))
            sigaddset(&awaited, interrupts[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &awaited, &parent.original_mask);
    for (uint32_t i = 0; i < work->worker_count; i++)
        start_worker(&parent, &parent.shared->workers[i]);
    supervise(&parent, &awaited);
    sigprocmask(SIG_SETMASK, &parent.original_mask, NULL);
    if (parent.interrupt)
        raise(parent.interrupt);

    const size_t failed = parent.shared->failed + work->input_count - parent.shared->finished;
    munmap(parent.shared, size);
    if (failed && work->input_count > 1)
        report_failure("%zu of %zu inputs failed", failed, work->input_count);
    return failed || parent.interrupt ? STATUS_FAILURE : STATUS_SUCCESS;
}
