/* Finding, reading and writing files (libscrim-io).
 *
 * Two kinds of string name a file. A *path* is trusted: the user gave it, or scrim_files_find returned it. A *name* was
 * read from some file, was most likely written on Windows, and may be hostile. Only the resolver turns names into
 * paths.
 *
 *     scrim_files *files = scrim_files_create(&(scrim_files_desc){.root = "assets"}, &error);
 *     scrim_file effect;
 *     scrim_files_read(files, "assets/fx/Glow.fx", &effect, &error);
 *     scrim_source source = {.text = effect.data, .size = effect.size, .path = effect.path,
 *                            .includer = scrim_files_includer(files, effect.path)};
 *     const char *noise = scrim_files_find(files, "..\\Maps\\NOISE.DDS", effect.path, SCRIM_FIND_IMAGE, &error);
 *
 * A resolver serves one thread at a time. It remembers the folders that it has listed, so make a new one to reload. */
#ifndef SCRIM_FILES_H
#define SCRIM_FILES_H

#include <scrim/shader.h>

enum { SCRIM_MAX_FILE_SIZE = 1 << 30 }; /* bytes, on disk or inflated */

typedef struct scrim_files_desc {
    /* Names reach only regular files below this folder and the include folders, links resolved. With NULL, the roots
     * are the folders of the user's own paths, as scrim_files_read meets them. */
    const char *root;
    const char *const *include_folders; /* searched for every kind of file, in order */
    size_t include_folder_count;
    const char *encoding; /* the code page of names, as iconv calls it: "cp932"; NULL takes their bytes as they are */
} scrim_files_desc;

typedef struct scrim_files scrim_files;

/* `desc` may be NULL. Fails when a folder is absent or the encoding is unknown. */
SCRIM_API scrim_files *scrim_files_create(const scrim_files_desc *desc, scrim_error *error);
SCRIM_API void scrim_files_destroy(scrim_files *files);

typedef struct scrim_file {
    const char *path; /* lives as long as the resolver */
    char *data;       /* followed by a zero byte */
    size_t size;
} scrim_file;

/* Reads the whole of a regular file. Without a root, a path that did not come from scrim_files_find also makes its
 * folder a root. */
SCRIM_API bool scrim_files_read(scrim_files *files, const char *path, scrim_file *file, scrim_error *error);
SCRIM_API void scrim_file_free(scrim_file *file);
/* For a text file: drops a byte-order mark, and turns UTF-16 that has one into UTF-8. Other bytes stay as they are. */
SCRIM_API bool scrim_file_drop_byte_order_mark(scrim_file *file, scrim_error *error);

/* How far the search goes once a name has failed as Windows would read it (any letter case, either slash). */
typedef enum scrim_find {
    SCRIM_FIND_FILE,   /* its base name, beside the file that names it and in the include folders */
    SCRIM_FIND_NEARBY, /* then its base name in the nearest folder below the root */
    SCRIM_FIND_IMAGE,  /* each of those also with the other extensions of images */
} scrim_find;

/* Returns the path, alive as long as the resolver, of the file that the file at `from` calls `name`. Otherwise
 * SCRIM_ERROR_NOT_FOUND, with a message that quotes the name and shows the --root or --encoding that would help. */
SCRIM_API const char *scrim_files_find(scrim_files *files, const char *name, const char *from, scrim_find reach,
                                       scrim_error *error);

/* Serves #include for the shader at `top`, which scrim_files_read has read: beside the including file, then beside
 * `top`, then in the include folders. Without a root, a shader that the user named may also include .fx, .fxh, .fxsub,
 * .hlsl and .hlsli files by relative path anywhere below the working folder. Valid as long as the resolver. */
SCRIM_API scrim_includer scrim_files_includer(scrim_files *files, const char *top);

/* Every file read so far, once each, in order. */
SCRIM_API size_t scrim_files_read_count(const scrim_files *files);
SCRIM_API const char *scrim_files_read_path(const scrim_files *files, size_t index);

/* Whether any of them has been written, replaced or removed since it was read, or a folder in which a name was sought
 * in vain has changed. It costs one stat call for each. */
SCRIM_API bool scrim_files_changed(const scrim_files *files);

/* ---- Output. A file appears under its name only when it is whole, and an old one stays until then, whether the disk
 * fills or the process is killed. A link is followed; a device or a pipe is written in place. ---- */

SCRIM_API bool scrim_file_write(const char *path, const void *data, size_t size, scrim_error *error);

typedef struct scrim_output scrim_output;

SCRIM_API scrim_output *scrim_output_open(const char *path, scrim_error *error);
SCRIM_API bool scrim_output_write(scrim_output *output, const void *data, size_t size, scrim_error *error);
/* An absolute path at which a child process can open the unfinished file. It has no telling extension. */
SCRIM_API const char *scrim_output_draft_path(const scrim_output *output);
/* Both end the output's life, even when the first fails. */
SCRIM_API bool scrim_output_commit(scrim_output *output, scrim_error *error);
SCRIM_API void scrim_output_discard(scrim_output *output);

#endif
