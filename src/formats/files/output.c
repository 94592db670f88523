/* Files that appear whole or not at all: written as a draft in the same folder, then renamed. Where the system allows,
 * the draft has no name until it is complete, so that even a kill leaves nothing behind. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <scrim/files.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"

enum { MAX_LINKS = 40, MAX_NAME_ATTEMPTS = 1000 };

typedef enum draft_kind { DRAFT_NONE, DRAFT_NAMELESS, DRAFT_NAMED } draft_kind;

struct scrim_output {
    int descriptor;
    draft_kind kind;
    shown_text shown;
    char folder[PATH_MAX], target[2 * PATH_MAX];
    char draft[PATH_MAX + 64];
};

static bool fail_writing(const scrim_output *output, scrim_error *error) {
    return FAIL(error, SCRIM_ERROR_IO, "%s: cannot write: %s", output->shown.text, strerror(errno));
}

/* Follows links by hand, because the last one may point to a file that is yet to be made. */
static bool locate(scrim_output *output, const char *path) {
    char next[3 * PATH_MAX], link[PATH_MAX];
    snprintf(next, sizeof next, "%s", path);
    for (int followed = 0; followed < MAX_LINKS; followed++) {
        char *slash = strrchr(next, '/');
        if (slash)
            *slash = '\0';
        if (!realpath(!slash ? "." : slash == next ? "/" : next, output->folder))
            return false;
        snprintf(output->target, sizeof output->target, "%s/%.*s", output->folder, PATH_MAX - 1,
                 slash ? slash + 1 : next);
        const ssize_t length = readlink(output->target, link, sizeof link - 1);
        if (length < 0)
            return true;
        link[length] = '\0';
        snprintf(next, sizeof next, "%s/%s", link[0] == '/' ? "" : output->folder, link);
    }
    errno = ELOOP;
    return false;
}

static bool open_nameless_draft(scrim_output *output) {
#ifdef O_TMPFILE
    output->descriptor = open(output->folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (output->descriptor < 0)
        return false;
    snprintf(output->draft, sizeof output->draft, "/proc/%d/fd/%d", (int)getpid(), output->descriptor);
    if (!access(output->draft, F_OK)) {
        output->kind = DRAFT_NAMELESS;
        return true;
    }
    close(output->descriptor);
    output->descriptor = -1;
#endif
    return false;
}

/* Creates a draft under an unused hidden name, or gives the nameless one such a name. */
static bool name_draft(scrim_output *output) {
    char name[sizeof output->draft];
    for (int attempt = 0; attempt < MAX_NAME_ATTEMPTS; attempt++) {
        snprintf(name, sizeof name, "%s/.scrim-%d-%d.part", output->folder, (int)getpid(), attempt);
        const int result = output->kind == DRAFT_NAMELESS
                               ? linkat(AT_FDCWD, output->draft, AT_FDCWD, name, AT_SYMLINK_FOLLOW)
                               : (output->descriptor = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666));
        if (result >= 0) {
            memcpy(output->draft, name, sizeof name);
            output->kind = DRAFT_NAMED;
            return true;
        }
        if (errno != EEXIST)
            break;
    }
    return false;
}

static bool open_draft(scrim_output *output, const char *path) {
    struct stat old;
    const bool exists = !stat(path, &old);
    if (exists && !S_ISREG(old.st_mode)) {
        snprintf(output->draft, sizeof output->draft, "%s", path);
        output->descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
        return output->descriptor >= 0;
    }
    if ((exists && access(path, W_OK)) || !locate(output, path) || !(open_nameless_draft(output) || name_draft(output)))
        return false;
    if (exists)
        (void)fchmod(output->descriptor, old.st_mode & 0777); /* some file systems have no modes to keep */
    return true;
}

scrim_output *scrim_output_open(const char *path, scrim_error *error) {
    scrim_output *output = calloc(1, sizeof *output);
    if (!output)
        return (void)FAIL_MEMORY(error), NULL;
    output->descriptor = -1;
    output->shown = text_show(path);
    if (open_draft(output, path))
        return output;
    fail_writing(output, error);
    scrim_output_discard(output);
    return NULL;
}

bool scrim_output_write(scrim_output *output, const void *data, size_t size, scrim_error *error) {
    for (size_t done = 0; done < size;) {
        const ssize_t count = TEMP_FAILURE_RETRY(write(output->descriptor, (const char *)data + done, size - done));
        if (count < 0)
            return fail_writing(output, error);
        done += (size_t)count;
    }
    return true;
}

const char *scrim_output_draft_path(const scrim_output *output) { return output->draft; }

static bool publish(scrim_output *output) {
    if (output->kind == DRAFT_NAMELESS && !name_draft(output))
        return false;
    const int closed = close(output->descriptor); /* a network file system reports a full disk here */
    output->descriptor = -1;
    if (closed || (output->kind == DRAFT_NAMED && rename(output->draft, output->target)))
        return false;
    output->kind = DRAFT_NONE;
    return true;
}

bool scrim_output_commit(scrim_output *output, scrim_error *error) {
    const bool succeeded = publish(output) || fail_writing(output, error);
    scrim_output_discard(output);
    return succeeded;
}

void scrim_output_discard(scrim_output *output) {
    if (!output)
        return;
    if (output->descriptor >= 0)
        close(output->descriptor);
    if (output->kind == DRAFT_NAMED)
        unlink(output->draft);
    free(output);
}

bool scrim_file_write(const char *path, const void *data, size_t size, scrim_error *error) {
    scrim_output *output = scrim_output_open(path, error);
    if (!output)
        return false;
    if (scrim_output_write(output, data, size, error))
        return scrim_output_commit(output, error);
    scrim_output_discard(output);
    return false;
}
