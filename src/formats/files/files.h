/* The resolver's state, shared by its parts: files.c keeps the roots and reads, folders.c lists, and find.c searches.
 *
 * All searching is done in real paths (absolute, links resolved), so confinement is a comparison of prefixes. Functions
 * without an error argument report a lack of memory through the arena, and run only inside FILES_CATCH. */
#ifndef SCRIM_FORMATS_FILES_FILES_H
#define SCRIM_FORMATS_FILES_FILES_H

#include <dirent.h>
#include <iconv.h>
#include <locale.h>
#include <scrim/files.h>
#include <sys/stat.h>

#include "base/array.h"
#include "base/error.h"
#include "base/map.h"

enum {
    FILES_MAX_NAME = 1024,       /* bytes in a name */
    FILES_MAX_SEARCHED = 100000, /* entries that a search by base name looks at */
    FILES_MAX_SEARCHED_FOLDERS = 4000,
};

typedef struct known_file {
    scrim_files *files;
    const char *path, *real;
    const char *folder; /* real; where the names inside the file start from */
    bool named_by_user, read;
} known_file;

typedef struct watched_path {
    const char *path;
    struct stat status; /* zeroed when there is no such file */
} watched_path;

typedef ARRAY(const char *) path_list;

struct scrim_files {
    arena memory;
    jmp_buf on_failure;
    const char *working_folder;
    bool has_root;
    path_list roots, include_folders;
    const char *encoding;
    iconv_t decoder;
    locale_t unicode; /* made when a name first needs it */
    map by_path, by_real_path;
    path_list read;
    ARRAY(watched_path) watched;
    map watched_paths;
    map listings, nearby_indexes;
    scrim_file last_include;
    DIR *open_folder; /* kept here so that running out of memory in the middle of a listing cannot leak it */
};

/* Opens a public function: a failed allocation in the rest of it returns `failure`. */
#define FILES_CATCH(files, error, failure) \
    if (setjmp((files)->on_failure))       \
    return (void)FAIL_MEMORY(error), failure

/* NULL when the path leads nowhere. */
const char *files_real_path(scrim_files *files, const char *path);
const char *files_join(scrim_files *files, const char *folder, const char *name);
const char *files_parent(scrim_files *files, const char *path);
bool files_is_below(const char *real, const char *folder);
bool files_is_allowed(const scrim_files *files, const char *real);
/* Relative to the working folder when it is below it. */
const char *files_short_path(const scrim_files *files, const char *real);

/* The record of a path. One that is new is the user's own. */
known_file *files_know(scrim_files *files, const char *path);
known_file *files_know_found(scrim_files *files, const char *real);
void files_watch(scrim_files *files, const char *path);

/* The name in UTF-8 by the resolver's encoding, or `name` itself when there is none or it does not apply. */
const char *files_decode(scrim_files *files, const char *name, char buffer[static 4 * FILES_MAX_NAME]);

/* The real path of the entry of `folder` that Windows would call `name`, or NULL. */
const char *folder_entry(scrim_files *files, const char *folder, const char *name);

/* Where a file of this base name lies below the roots, as near to `folder` as can be, and how far; or NULL. */
const char *folder_nearest(scrim_files *files, const char *folder, const char *name, size_t *distance);

#endif
