/* scrim render. Inputs go to parallel workers. Within one, frame n + 1 is drawn while frame n is read back, and while
 * those before it are encoded. */
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cores.h"
#include "base/error.h"
#include "command/batch.h"
#include "command/commands.h"
#include "command/folders.h"
#include "command/pattern.h"
#include "command/writer.h"

typedef struct render_state {
    const options *given;
    scrim_device *device; /* a worker's own, made for its first input */
} render_state;

typedef struct sequence {
    const options *given;
    const char *input;
    const job *work;
    batch_worker *worker;
    uint32_t first, last;
    writer *queue;
    scrim_readback *pending;
    char pending_path[PATH_MAX];
} sequence;

static bool is_done_already(const options *given, const char *path) {
    return given->skip_existing && strcmp(path, "-") != 0 && access(path, F_OK) == 0;
}

/* With -o '{name}.png', the picture of crate.x would take the place of its texture crate.png. */
static bool prepare_output(const sequence *film, const char *path, scrim_error *error) {
    const scrim_files *const files = film->work->files;
    struct stat output, input;
    const bool exists = stat(path, &output) == 0;
    for (size_t i = 0; exists && i < scrim_files_read_count(files); i++)
        if (stat(scrim_files_read_path(files, i), &input) == 0 && input.st_dev == output.st_dev &&
            input.st_ino == output.st_ino)
            return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "%s is one of the files being drawn; choose another -o",
                        path);
    return exists || pattern_make_folders(film->given->output, path, error);
}

/* Reads the picture that waits, or else the one just drawn. */
static bool hand_over(sequence *film, const char *path, scrim_error *error) {
    scrim_renderer *const renderer = film->work->renderer;
    void *const rgba = writer_next_buffer(film->queue);
    const bool read = film->pending ? scrim_renderer_read_end(renderer, film->pending, rgba, error)
                                    : !rgba || scrim_renderer_read(renderer, rgba, error);
    film->pending = NULL;
    if (read && rgba)
        writer_submit(film->queue, path);
    return read && rgba;
}

static bool draw_frame(sequence *film, uint32_t frame, bool is_video, scrim_error *error) {
    scrim_renderer *const renderer = film->work->renderer;
    char path[PATH_MAX];
    if (!pattern_expand(film->given->output, film->input, frame, path, error))
        return false;
    if (!is_video && is_done_already(film->given, path))
        return true;
    if ((!is_video && !prepare_output(film, path, error)) || !scrim_renderer_draw(renderer, frame, error))
        return false;
    if (film->first == film->last)
        return hand_over(film, path, error);
    scrim_readback *const readback = scrim_renderer_read_begin(renderer, error);
    const bool handed = readback && (!film->pending || hand_over(film, film->pending_path, error));
    if (readback)
        film->pending = readback;
    memcpy(film->pending_path, path, sizeof path);
    return handed;
}

static bool draw_frames(sequence *film, video *movie, scrim_error *error) {
    const scrim_pixels shape = scrim_renderer_shape(film->work->renderer);
    const uint32_t count = film->last - film->first + 1;
    film->queue = writer_create(&shape, movie, count > 1 ? film->given->device.threads : 0, error);
    if (!film->queue)
        return false;
    bool drawn = true;
    for (uint32_t i = 0; i < count && drawn; i++) {
        drawn = batch_interrupted() ? FAIL(error, SCRIM_ERROR_IO, "interrupted")
                                    : draw_frame(film, film->first + i, movie, error);
        batch_report_progress(film->worker, (i + 1.0) / count);
    }
    if (film->pending && drawn)
        drawn = hand_over(film, film->pending_path, error);
    else if (film->pending)
        scrim_renderer_read_end(film->work->renderer, film->pending, NULL, NULL);
    return writer_finish(film->queue, error) && drawn;
}

static bool write_video(sequence *film, const char *path, scrim_error *error) {
    const scrim_pixels shape = scrim_renderer_shape(film->work->renderer);
    video *const movie = prepare_output(film, path, error)
                             ? video_open(path, &shape, scrim_renderer_timeline(film->work->renderer).fps, error)
                             : NULL;
    if (movie && draw_frames(film, movie, error) && !batch_interrupted())
        return video_commit(movie, error);
    if (movie)
        video_discard(movie);
    return false;
}

/* Picks the frames, or says why the output cannot take them. */
static bool choose_frames(const options *given, uint32_t count, uint32_t *first, uint32_t *last, scrim_error *error) {
    *first = given->frames.first;
    *last = given->frames.set ? given->frames.second : count - 1;
    if (*last >= count)
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "--frames %u:%u goes past the sequence, which is 0:%u%s",
                    *first, *last, count - 1, count == 1 ? "; make one with --turntable or --duration" : "");
    if (*first < *last && !video_format_of(given->output) && !pattern_has_frame(given->output))
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT,
                    "%u frames need -o 'f{frame}.png' or a video such as -o a.mp4; or pick one with --frames 0",
                    *last - *first + 1);
    return true;
}

static bool render_job(render_state *state, sequence *film, job *work, scrim_error *error) {
    const options *const given = state->given;
    const video_format format = video_format_of(given->output);
    char path[PATH_MAX];
    if (!pattern_expand(given->output, film->input, 0, path, error))
        return false;
    if (!pattern_has_frame(given->output) && is_done_already(given, path))
        return true;
    if (!job_describe(work, given, film->input, error))
        return false;
    if (format == VIDEO_MP4 && work->scene->has_background && work->scene->background.a < 1)
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT,
                    "MP4 has no alpha; give a --background colour, or write .webm");
    work->scene->loop |=
        format || (pattern_has_frame(given->output) && work->scene->animation && !work->scene->has_time);
    if ((!state->device && !(state->device = scrim_device_create(&given->device, error))) ||
        !job_load(work, given, state->device, error) ||
        !choose_frames(given, scrim_renderer_timeline(work->renderer).frame_count, &film->first, &film->last, error))
        return false;
    batch_defer_interrupts();
    const bool written = format ? write_video(film, path, error) : draw_frames(film, NULL, error);
    batch_allow_interrupts();
    return written;
}

static exit_status render_input(void *user, const char *input, batch_worker *worker) {
    render_state *const state = user;
    job work = {0};
    scrim_error error;
    const bool written = render_job(state, &(sequence){state->given, input, &work, worker}, &work, &error);
    job_close(&work);
    if (written)
        return STATUS_SUCCESS;
    /* The next input does not inherit a device that failed. */
    scrim_device_destroy(state->device);
    state->device = NULL;
    return report_error(input, &error);
}

static void close_device(void *user) { scrim_device_destroy(((render_state *)user)->device); }

/* Where the options alone fix the number of frames, a mismatch is wrong usage. */
static exit_status check_frames(const options *given) {
    const char *const turntable = options_setting(given, "turntable"), *const duration =
                                                                           options_setting(given, "duration");
    const char *const fps = options_setting(given, "fps");
    for (size_t i = 0; i < given->inputs.count; i++)
        if (input_kind_of(given->inputs.items[i]) == INPUT_SCENE)
            return STATUS_SUCCESS;
    if (!turntable && !duration && (video_format_of(given->output) || options_setting(given, "animation")))
        return STATUS_SUCCESS;
    const double count = duration    ? strtod(duration, NULL) * (fps ? strtod(fps, NULL) : SCRIM_DEFAULT_FPS)
                         : turntable ? strtod(turntable, NULL)
                                     : 1;
    uint32_t first, last;
    scrim_error error;
    return choose_frames(given, (uint32_t)MAX(round(count), 1), &first, &last, &error)
               ? STATUS_SUCCESS
               : report_usage("%s", error.message);
}

exit_status command_render(options *given) {
    job_default_input(given);
    exit_status status = expand_folders(given);
    status = status == STATUS_SUCCESS ? pattern_check(given) : status;
    status = status == STATUS_SUCCESS ? check_frames(given) : status;
    if (status != STATUS_SUCCESS)
        return status;
    if (strcmp(given->output, "-") == 0 && isatty(STDOUT_FILENO))
        return report_usage("-o - would write a PNG to the terminal; pipe it or redirect it");
    /* Loading and encoding use one core each, so whole inputs are the better thing to share out. */
    const uint32_t cores = given->device.threads ? given->device.threads : usable_cores();
    const uint32_t workers = (uint32_t)MIN(given->jobs ? given->jobs : cores, given->inputs.count);
    given->device.threads = (uint32_t)divide_up(cores, workers);
    return batch_run(&(batch){given->inputs.items, given->inputs.count, workers, given->timeout, !given->quiet,
                              render_input, close_device, &(render_state){given}});
}
