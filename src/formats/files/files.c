/* The resolver's roots, its record of files, and reading. */
#include "formats/files/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "base/text.h"
#include "formats/pages.h"

const char *files_real_path(scrim_files *files, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? arena_string(&files->memory, real, strlen(real)) : NULL;
}

const char *files_join(scrim_files *files, const char *folder, const char *name) {
    return arena_print(&files->memory, "%s/%s", strcmp(folder, "/") ? folder : "", name);
}

const char *files_parent(scrim_files *files, const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? arena_string(&files->memory, path, slash == path ? 1 : (size_t)(slash - path)) : ".";
}

bool files_is_below(const char *real, const char *folder) {
    const size_t length = strcmp(folder, "/") ? strlen(folder) : 0;
    return !strncmp(real, folder, length) && (real[length] == '/' || !real[length]);
}

bool files_is_allowed(const scrim_files *files, const char *real) {
    for (size_t i = 0; i < files->roots.count; i++)
        if (files_is_below(real, files->roots.items[i]))
            return true;
    return false;
}

const char *files_short_path(const scrim_files *files, const char *real) {
    const char *working = files->working_folder;
    if (!working || !strcmp(working, "/") || !files_is_below(real, working))
        return real;
    const char *rest = real + strlen(working);
    return *rest ? rest + 1 : ".";
}

static void **slot_of(scrim_files *files, map *table, const char *path) {
    return map_slot(table, &files->memory, path, strlen(path));
}

static known_file *add_known(scrim_files *files, const known_file *description) {
    known_file *file = arena_copy(&files->memory, description, sizeof *file);
    file->files = files;
    *slot_of(files, &files->by_path, file->path) = file;
    void **first = slot_of(files, &files->by_real_path, file->real);
    if (!*first)
        *first = file;
    return file;
}

known_file *files_know(scrim_files *files, const char *path) {
    known_file *known = map_get(&files->by_path, path, strlen(path));
    if (known)
        return known;
    path = arena_string(&files->memory, path, strlen(path));
    const char *real = files_real_path(files, path), *folder = files_real_path(files, files_parent(files, path));
    if (folder && !files->has_root && !files_is_allowed(files, folder))
        ARENA_PUSH(&files->memory, files->roots, folder);
    return add_known(files,
                     &(known_file){.path = path, .real = real ? real : path, .folder = folder, .named_by_user = true});
}

known_file *files_know_found(scrim_files *files, const char *real) {
    known_file *known = map_get(&files->by_real_path, real, strlen(real));
    if (known)
        return known;
    return add_known(
        files, &(known_file){.path = files_short_path(files, real), .real = real, .folder = files_parent(files, real)});
}

static struct stat status_of(const char *path) {
    struct stat status;
    return stat(path, &status) ? (struct stat){0} : status;
}

void files_watch(scrim_files *files, const char *path) {
    if (map_get(&files->watched_paths, path, strlen(path)))
        return;
    ARENA_PUSH(&files->memory, files->watched, (watched_path){path, status_of(path)});
    *slot_of(files, &files->watched_paths, path) = files;
}

bool scrim_files_changed(const scrim_files *files) {
    for (size_t i = 0; i < files->watched.count; i++) {
        const struct stat *then = &files->watched.items[i].status, now = status_of(files->watched.items[i].path);
        if (now.st_ino != then->st_ino || now.st_size != then->st_size || now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
            now.st_mtim.tv_nsec != then->st_mtim.tv_nsec)
            return true;
    }
    return false;
}

const char *files_decode(scrim_files *files, const char *name, char buffer[static 4 * FILES_MAX_NAME]) {
    if (!files->encoding)
        return name;
    char *in = (char *)name, *out = buffer;
    size_t in_left = strlen(name), out_left = 4 * FILES_MAX_NAME - 1;
    iconv(files->decoder, NULL, NULL, NULL, NULL);
    if (iconv(files->decoder, &in, &in_left, &out, &out_left) == (size_t)-1 ||
        iconv(files->decoder, NULL, NULL, &out, &out_left) == (size_t)-1)
        return name;
    *out = '\0';
    return buffer;
}

static bool add_root(scrim_files *files, const char *folder, scrim_error *error) {
    const char *real = files_real_path(files, folder);
    if (!real || !S_ISDIR(status_of(real).st_mode))
        return FAIL(error, SCRIM_ERROR_NOT_FOUND, "%s: no such folder", text_show(folder).text);
    return ARENA_PUSH(&files->memory, files->roots, real);
}

static bool configure(scrim_files *files, const scrim_files_desc *desc, scrim_error *error) {
    FILES_CATCH(files, error, false);
    files->working_folder = files_real_path(files, ".");
    files->has_root = desc->root != NULL;
    if (desc->root && !add_root(files, desc->root, error))
        return false;
    for (size_t i = 0; i < desc->include_folder_count; i++) {
        if (!add_root(files, desc->include_folders[i], error))
            return false;
        ARENA_PUSH(&files->memory, files->include_folders, files->roots.items[files->roots.count - 1]);
    }
    if (desc->encoding) {
        const char *encoding = arena_string(&files->memory, desc->encoding, strlen(desc->encoding));
        files->decoder = iconv_open("UTF-8", encoding);
        if (files->decoder == (iconv_t)-1)
            return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "unknown encoding \"%s\"; `iconv -l` lists the known ones",
                        text_show(encoding).text);
        files->encoding = encoding;
    }
    return true;
}

scrim_files *scrim_files_create(const scrim_files_desc *desc, scrim_error *error) {
    scrim_files *files = calloc(1, sizeof *files);
    if (!files)
        return (void)FAIL_MEMORY(error), NULL;
    files->memory.on_failure = &files->on_failure;
    if (configure(files, desc ? desc : &(scrim_files_desc){0}, error))
        return files;
    scrim_files_destroy(files);
    return NULL;
}

void scrim_files_destroy(scrim_files *files) {
    if (!files)
        return;
    if (files->open_folder)
        closedir(files->open_folder);
    if (files->encoding)
        iconv_close(files->decoder);
    if (files->unicode)
        freelocale(files->unicode);
    scrim_file_free(&files->last_include);
    arena_free(&files->memory);
    free(files);
}

static bool fail_reading(scrim_error *error) {
    return FAIL(error, errno == ENOENT ? SCRIM_ERROR_NOT_FOUND : SCRIM_ERROR_IO, "%s", strerror(errno));
}

static bool read_descriptor(int descriptor, size_t size, scrim_file *file, scrim_error *error) {
    file->data = malloc(size + 1);
    if (!file->data)
        return FAIL_MEMORY(error);
    pages_will_be_filled(file->data, size);
    while (file->size < size) {
        const ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, file->data + file->size, size - file->size));
        if (count < 0)
            return fail_reading(error);
        if (!count)
            break;
        file->size += (size_t)count;
    }
    file->data[file->size] = '\0';
    return true;
}

static bool read_regular_file(const char *real, scrim_file *file, scrim_error *error) {
    struct stat status;
    if (stat(real, &status))
        return fail_reading(error);
    if (!S_ISREG(status.st_mode))
        return FAIL(error, SCRIM_ERROR_IO,
                    S_ISDIR(status.st_mode) ? "is a folder, not a file" : "is not a regular file");
    if (status.st_size > SCRIM_MAX_FILE_SIZE)
        return FAIL(error, SCRIM_ERROR_LIMIT, "is larger than the limit of %d MiB for a file",
                    SCRIM_MAX_FILE_SIZE >> 20);
    /* The flags matter only if a link or a pipe has taken the file's place since it was checked. */
    const int descriptor = open(real, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0)
        return fail_reading(error);
    const bool succeeded = read_descriptor(descriptor, (size_t)status.st_size, file, error);
    close(descriptor);
    return succeeded;
}

static known_file *prepare_read(scrim_files *files, const char *path, scrim_error *error) {
    FILES_CATCH(files, error, NULL);
    known_file *known = files_know(files, path);
    files_watch(files, known->real);
    (void)ARENA_RESERVE(&files->memory, files->read, files->read.count + 1);
    return known;
}

bool scrim_files_read(scrim_files *files, const char *path, scrim_file *file, scrim_error *error) {
    *file = (scrim_file){0};
    known_file *known = prepare_read(files, path, error);
    if (!known)
        return false;
    if (!read_regular_file(known->real, file, error)) {
        scrim_file_free(file);
        error_prefix(error, "%s: ", text_show(path).text);
        return false;
    }
    if (!known->read)
        files->read.items[files->read.count++] = known->path;
    known->read = true;
    file->path = known->path;
    return true;
}

void scrim_file_free(scrim_file *file) {
    free(file->data);
    *file = (scrim_file){0};
}

bool scrim_file_drop_byte_order_mark(scrim_file *file, scrim_error *error) {
    if (!text_has_utf16_mark(file->data, file->size)) {
        const size_t mark = text_utf8_mark_length(file->data, file->size);
        file->size -= mark;
        if (mark)
            memmove(file->data, file->data + mark, file->size + 1);
        return true;
    }
    const bool has_whole_units = file->size % 2 == 0;
    char *converted = calloc(1, file->size / 2 * 3 + 1);
    if (!converted)
        return FAIL_MEMORY(error);
    file->size = text_from_utf16(converted, file->data, file->size);
    free(file->data);
    file->data = converted;
    return (has_whole_units && text_is_utf8(converted)) ||
           FAIL(error, SCRIM_ERROR_BAD_FILE, "%s: the text is marked as UTF-16, but is not", file->path);
}

size_t scrim_files_read_count(const scrim_files *files) { return files->read.count; }

const char *scrim_files_read_path(const scrim_files *files, size_t index) {
    return index < files->read.count ? files->read.items[index] : NULL;
}
