#include "command/pattern.h"

#include <errno.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/map.h"
#include "base/suggest.h"
#include "command/video.h"
#include "common/job.h"

enum { FRAME, NAME, EXTENSION, FOLDER, PLACEHOLDER_COUNT };
static const char *const placeholders[] = {"{frame}", "{name}", "{ext}", "{dir}"};

static int placeholder_at(const char *text) {
    int which = 0;
    while (which < PLACEHOLDER_COUNT && strncmp(text, placeholders[which], strlen(placeholders[which])) != 0)
        which++;
    return which;
}

bool pattern_expand(const char *pattern, const char *input, uint32_t frame, char path[PATH_MAX], scrim_error *error) {
    const char *const base = strrchr(input, '/') ? strrchr(input, '/') + 1 : input, *const end = strchr(base, '\0');
    const char *const dot = strrchr(base, '.') && strrchr(base, '.') > base ? strrchr(base, '.') : end;
    size_t length = 0;
    *path = '\0';
    for (const char *next = pattern; *next && length < PATH_MAX;) {
        const int which = placeholder_at(next);
        char *const out = path + length;
        const size_t room = PATH_MAX - length;
        switch (which) {
        case FRAME: length += (size_t)snprintf(out, room, "%04u", frame); break;
        case NAME: length += (size_t)snprintf(out, room, "%.*s", (int)(dot - base), base); break;
        case EXTENSION: length += (size_t)snprintf(out, room, "%s", dot + (dot < end)); break;
        case FOLDER:
            length += (size_t)snprintf(out, room, "%.*s", base > input ? (int)(base - input - 1) : 1,
                                       base > input ? input : ".");
            break;
        default: length += (size_t)snprintf(out, room, "%c", *next); break;
        }
        next += which < PLACEHOLDER_COUNT ? strlen(placeholders[which]) : 1;
    }
    return length < PATH_MAX ||
           FAIL(error, SCRIM_ERROR_LIMIT, "the output's path is longer than the limit of %d bytes", PATH_MAX - 1);
}

bool pattern_make_folders(const char *pattern, const char *path, scrim_error *error) {
    char folder[PATH_MAX];
    for (const char *slash = strchr(path + 1, '/'); slash && strcmp(pattern, path) != 0;
         slash = strchr(slash + 1, '/')) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        if (mkdir(folder, 0777) != 0 && errno != EEXIST)
            return FAIL(error, SCRIM_ERROR_IO, "%s: cannot make the folder: %s", folder, strerror(errno));
    }
    return true;
}

static exit_status check_placeholders(const char *pattern) {
    for (const char *brace = strchr(pattern, '{'); brace && strchr(brace, '}'); brace = strchr(brace + 1, '{')) {
        char typed[64];
        snprintf(typed, sizeof typed, "%.*s", (int)(strchr(brace, '}') + 1 - brace), brace);
        suggestion meant = {typed};
        for (int i = 0; i < PLACEHOLDER_COUNT; i++)
            suggest_offer(&meant, placeholders[i]);
        if (placeholder_at(brace) == PLACEHOLDER_COUNT && !strchr(brace, '/'))
            return report_usage("-o has the unknown placeholder %s%s", typed,
                                suggest_phrase(&meant, "", "; there are {frame}, {name}, {ext} and {dir}"));
    }
    return STATUS_SUCCESS;
}

static exit_status check_distinct(const options *given) {
    arena memory = {0};
    map inputs_by_output = {0};
    exit_status status = STATUS_SUCCESS;
    for (size_t i = 0; i < given->inputs.count && status == STATUS_SUCCESS; i++) {
        const char *const input = given->inputs.items[i];
        char path[PATH_MAX];
        scrim_error error = {SCRIM_ERROR_OUT_OF_MEMORY, "out of memory"};
        void **const slot = pattern_expand(given->output, input, 0, path, &error)
                                ? map_slot(&inputs_by_output, &memory, path, strlen(path))
                                : NULL;
        if (!slot)
            status = report_error(input, &error);
        else if (*slot && (input_kind_of(input) == INPUT_EFFECT) != (input_kind_of(*slot) == INPUT_EFFECT))
            status = report_usage("to draw a model with an effect, write --effect %s",
                                  input_kind_of(input) == INPUT_EFFECT ? input : (const char *)*slot);
        else if (*slot)
            status = report_usage(
                "%s and %s would both be written to %s; put {name}, {ext} or {dir} in -o to tell them apart",
                (const char *)*slot, input, path);
        else
            *slot = (void *)input;
    }
    arena_free(&memory);
    return status;
}

exit_status pattern_check(const options *given) {
    const char *const pattern = given->output;
    if (!pattern)
        return report_usage("'render' needs an output, as in -o out.png");
    const char *const extension = strrchr(pattern, '.');
    const video_format format = video_format_of(pattern);
    if (!format && extension && !strchr(extension, '/') && strcasecmp(extension, ".png") != 0)
        return report_usage("cannot write '%s' files; end -o in .png, .mp4, .webm or .gif", extension);
    if (format && pattern_has_frame(pattern))
        return report_usage("a video is one file; take {frame} out of -o, or end it in .png");
    const exit_status status = check_placeholders(pattern);
    return status == STATUS_SUCCESS ? check_distinct(given) : status;
}
