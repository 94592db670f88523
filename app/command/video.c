/* Raw frames go down a pipe, and ffmpeg writes into the draft of an output file. No text from the user or from a file
 * is among its arguments: the format is named outright, and the draft's absolute path stands behind "file:". */
#include "command/video.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"

struct video {
    const char *path;
    scrim_output *output;
    pid_t encoder; /* 0 once it has been waited for */
    FILE *frames;
    int log; /* a file in memory that takes its messages */
    size_t frame_size;
};

/* Halved chroma needs even sides; players assume BT.709 where ffmpeg would convert by BT.601. */
#define TO_BT709 \
    "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2:color=black@0,scale=out_color_matrix=bt709 -colorspace bt709 -color_range tv "
#define TO_VP9 TO_BT709 "-c:v libvpx-vp9 -crf 28 -b:v 0 -row-mt 1 -cpu-used 4 -f webm "
#define TO_PALETTE "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4 -f gif"

static const struct {
    const char *extension, *opaque, *with_alpha;
} formats[] = {
    [VIDEO_MP4] = {".mp4", TO_BT709 "-c:v libx264 -preset fast -crf 18 -pix_fmt yuv420p -movflags +faststart -f mp4"},
    [VIDEO_WEBM] = {".webm", TO_VP9 "-pix_fmt yuv420p", TO_VP9 "-pix_fmt yuva420p"},
    [VIDEO_GIF] = {".gif", TO_PALETTE, TO_PALETTE},
};

video_format video_format_of(const char *path) {
    const char *const extension = strrchr(path, '.');
    for (video_format format = VIDEO_MP4; extension && format < COUNT_OF(formats); format++)
        if (strcasecmp(extension, formats[format].extension) == 0)
            return format;
    return VIDEO_NONE;
}

static int spawn_encoder(video *film, int input, const scrim_pixels *shape, double fps) {
    const video_format format = video_format_of(film->path);
    char words[1024], destination[PATH_MAX + 8];
    snprintf(
        words, sizeof words,
        "ffmpeg -nostdin -v error -xerror -y -f rawvideo -pix_fmt %s -video_size %ux%u -framerate %.9f -i pipe:0 %s",
        shape->opaque ? "rgb0" : "rgba", shape->width, shape->height, fps,
        shape->opaque || !formats[format].with_alpha ? formats[format].opaque : formats[format].with_alpha);
    snprintf(destination, sizeof destination, "file:%s", scrim_output_draft_path(film->output));
    char *arguments[64] = {0}, *rest = words;
    size_t count = 0;
    while (rest)
        arguments[count++] = strsep(&rest, " ");
    arguments[count] = destination;

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, film->log, STDERR_FILENO);
    const int failure = posix_spawnp(&film->encoder, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static bool start_encoder(video *film, const scrim_pixels *shape, double fps, scrim_error *error) {
    int ends[2];
    film->log = memfd_create("ffmpeg-log", MFD_CLOEXEC);
    if (film->log < 0 || pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(error, SCRIM_ERROR_IO, "%s: cannot start ffmpeg: %s", film->path, strerror(errno));
    const int failure = spawn_encoder(film, ends[0], shape, fps);
    close(ends[0]);
    film->frames = fdopen(ends[1], "wb");
    if (!film->frames)
        close(ends[1]);
    if (failure == ENOENT)
        return FAIL(error, SCRIM_ERROR_NOT_FOUND,
                    "%s: video needs the ffmpeg program, which is not on PATH; install it (apt install ffmpeg), or "
                    "write images with -o 'f{frame}.png'",
                    film->path);
    if (failure)
        return FAIL(error, SCRIM_ERROR_IO, "%s: cannot start ffmpeg: %s", film->path, strerror(failure));
    return film->frames || FAIL_MEMORY(error);
}

video *video_open(const char *path, const scrim_pixels *shape, double fps, scrim_error *error) {
    video *const film = malloc(sizeof *film);
    if (!film) {
        FAIL_MEMORY(error);
        return NULL;
    }
    *film = (video){.path = path, .log = -1, .frame_size = (size_t)4 * shape->width * shape->height};
    film->output = scrim_output_open(path, error);
    if (film->output && start_encoder(film, shape, fps, error))
        return film;
    video_discard(film);
    return NULL;
}

/* Ends the encoder's input and waits for it. It can exit with 0 after a failed write, so any message is a failure. */
static bool finish_encoder(video *film, scrim_error *error) {
    const bool flushed = fclose(film->frames) == 0;
    film->frames = NULL;
    int status = -1;
    waitpid(film->encoder, &status, 0);
    film->encoder = 0;
    char message[512] = {0};
    if (pread(film->log, message, sizeof message - 1, 0) == 0 && flushed && status == 0)
        return true;
    *strchrnul(message, '\n') = '\0';
    return FAIL(error, SCRIM_ERROR_IO, "%s: ffmpeg failed: %s", film->path, *message ? message : "it gave no reason");
}

bool video_write(video *film, const void *rgba, scrim_error *error) {
    if (fwrite(rgba, film->frame_size, 1, film->frames) == 1)
        return true;
    return finish_encoder(film, error) && FAIL(error, SCRIM_ERROR_IO, "%s: ffmpeg stopped early", film->path);
}

bool video_commit(video *film, scrim_error *error) {
    bool committed = finish_encoder(film, error);
    if (committed) {
        committed = scrim_output_commit(film->output, error);
        film->output = NULL;
    }
    video_discard(film);
    return committed;
}

void video_discard(video *film) {
    if (film->encoder > 0) {
        kill(film->encoder, SIGKILL);
        waitpid(film->encoder, NULL, 0);
    }
    if (film->frames)
        fclose(film->frames);
    if (film->log >= 0)
        close(film->log);
    if (film->output)
        scrim_output_discard(film->output);
    free(film);
}
