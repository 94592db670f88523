/* Running assimp, with every file that it opens served by the resolver.
 *
 * The library is opened when first needed: with its C++ runtime it costs a process several milliseconds and megabytes,
 * which a .x file should not pay. Nothing may longjmp through it, so its callbacks only take notes. */
#include <assimp/config.h>
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>

#include "base/ascii.h"
#include "base/text.h"
#include "formats/assimp/importer.h"

enum { MAX_SIDE_FILES = 4096 };

typedef struct import_run {
    importer in;
    struct aiFileIO io;
    const char *name, *data; /* of the model's own file */
    size_t size;
    ARRAY(scrim_file) side_files;
    scrim_error first_failure;
} import_run;

typedef struct open_file {
    struct aiFile file; /* first, so that a pointer to one is a pointer to the other */
    const char *data;
    size_t size, position;
} open_file;

const char *assimp_format_of(const char *path) {
    static const char *const formats[] = {"gltf", "glb", "fbx", "dae", "stl", "ply", "3ds", "pmx"};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (ascii_equal_ignoring_case(text_extension(path), formats[i]))
            return formats[i];
    return NULL;
}

const char *importer_file_name(const importer *in, char *name) {
    char *out = name;
    for (const char *at = name; *at; at++) {
        const char digits[3] = {at[1], at[1] ? at[2] : '\0'};
        if (*at == '%' && strspn(digits, "0123456789abcdefABCDEF") == 2 && importer_reads_gltf(in))
            *out++ = (char)strtol(digits, NULL, 16), at += 2;
        else
            *out++ = *at;
    }
    *out = '\0';
    return name;
}

static size_t on_read(struct aiFile *file, char *to, size_t size, size_t count) {
    open_file *open = (open_file *)file;
    count = size ? MIN(count, (open->size - open->position) / size) : 0;
    if (count)
        memcpy(to, open->data + open->position, size * count);
    open->position += size * count;
    return count;
}

static enum aiReturn on_seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    open_file *open = (open_file *)file;
    const size_t position = offset + (origin == aiOrigin_CUR   ? open->position
                                      : origin == aiOrigin_END ? open->size
                                                               : 0);
    if (position > open->size)
        return aiReturn_FAILURE;
    open->position = position;
    return aiReturn_SUCCESS;
}

static size_t on_tell(struct aiFile *file) { return ((open_file *)file)->position; }
static size_t on_size(struct aiFile *file) { return ((open_file *)file)->size; }

/* assimp opens a file several times over, first to see that it is there. */
static const scrim_file *side_file(import_run *run, const char *name, scrim_error *error) {
    const loader *load = run->in.load;
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", name);
    const char *path =
        scrim_files_find(load->options.files, importer_file_name(&run->in, copy), load->path, SCRIM_FIND_FILE, error);
    if (!path)
        return NULL;
    for (size_t i = run->side_files.count; i--;)
        if (run->side_files.items[i].path == path)
            return &run->side_files.items[i];
    if (run->side_files.count == MAX_SIDE_FILES)
        return error_set(error, SCRIM_ERROR_LIMIT, "the model is past the limit of %d files", MAX_SIDE_FILES), NULL;
    if (!ARRAY_RESERVE(run->side_files, run->side_files.count + 1))
        return (void)FAIL_MEMORY(error), NULL;
    scrim_file *file = &run->side_files.items[run->side_files.count];
    if (!scrim_files_read(load->options.files, path, file, error))
        return NULL;
    run->side_files.count++;
    return file;
}

static struct aiFile *on_open(struct aiFileIO *io, const char *name, const char *mode) {
    import_run *run = (import_run *)io->UserData;
    scrim_error error = {SCRIM_ERROR_OUT_OF_MEMORY, "out of memory"};
    if (*mode != 'r')
        return NULL;
    const scrim_file own = {.data = (char *)run->data, .size = run->size};
    const scrim_file *file = strcmp(name, run->name) ? side_file(run, name, &error) : &own;
    open_file *open = file ? malloc(sizeof *open) : NULL;
    if (!open) {
        if (!run->first_failure.code || error.code != SCRIM_ERROR_NOT_FOUND)
            run->first_failure = error;
        return NULL;
    }
    *open = (open_file){{.ReadProc = on_read, .TellProc = on_tell, .FileSizeProc = on_size, .SeekProc = on_seek},
                        file->data,
                        file->size};
    return &open->file;
}

static void on_close(struct aiFileIO *io, struct aiFile *file) {
    (void)io;
    free(file);
}

static void close_side_files(import_run *run) {
    for (size_t i = 0; i < run->side_files.count; i++)
        scrim_file_free(&run->side_files.items[i]);
    ARRAY_FREE(run->side_files);
}

static void release(void *state) {
    import_run *run = state;
    close_side_files(run);
    if (run->in.scene)
        run->in.aiReleaseImport(run->in.scene);
    if (run->in.library)
        dlclose(run->in.library);
}

static void *find_function(importer *in, const char *name) {
    void *function = in->library ? dlsym(in->library, name) : NULL;
    if (!function)
        loader_fail(in->load, SCRIM_ERROR_UNSUPPORTED,
                    "reading .%s needs assimp (" ASSIMP_LIBRARY "), which is not installed", in->load->source->format);
    return function;
}

static void open_library(importer *in) {
    const int flags = RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE;
    in->library = dlopen(ASSIMP_LIBRARY, flags);
    if (!in->library)
        in->library = dlopen(ASSIMP_FOLDER "/" ASSIMP_LIBRARY, flags);
#define FIND(name) in->name = find_function(in, #name);
    ASSIMP_FUNCTIONS(FIND)
#undef FIND
}

static shown_text import(import_run *run) {
    /* assimp's C interface keeps its last error in one unguarded string for the whole process. */
    static pthread_mutex_t error_lock = PTHREAD_MUTEX_INITIALIZER;
    importer *in = &run->in;
    struct aiPropertyStore *options = in->aiCreatePropertyStore();
    in->aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    pthread_mutex_lock(&error_lock);
    in->scene = in->aiImportFileExWithProperties(run->name, 0, &run->io, options);
    const shown_text complaint = text_show(in->scene ? "" : in->aiGetErrorString());
    pthread_mutex_unlock(&error_lock);
    in->aiReleasePropertyStore(options);
    return complaint;
}

void assimp_read(loader *load, const char *data, size_t size) {
    import_run *run = ARENA_NEW(&load->scratch, import_run);
    *run = (import_run){.in.load = load,
                        .io = {on_open, on_close, (aiUserData)run},
                        .name = text_base_name(load->path),
                        .data = data,
                        .size = size};
    load->source->format = assimp_format_of(load->path);
    load->reader_state = run;
    load->release_reader = release;
    open_library(&run->in);
    const shown_text complaint = import(run);
    close_side_files(run);
    const scrim_error *failure = &run->first_failure;
    if (failure->code && (!run->in.scene || failure->code != SCRIM_ERROR_NOT_FOUND))
        loader_fail(load, failure->code, "%s%s%s", failure->message,
                    run->in.scene ? "" : "; assimp says: ", complaint.text);
    if (!run->in.scene)
        loader_fail(load, SCRIM_ERROR_BAD_FILE, "assimp cannot read it: %s", complaint.text);
    if (failure->code)
        loader_warn(load, "the file %s", failure->message);
    assimp_take_scene(&run->in);
}
