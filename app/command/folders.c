#include "command/folders.h"

#include <errno.h>
#include <fts.h>
#include <sys/stat.h>

#include "base/text.h"

static int by_name(const FTSENT **a, const FTSENT **b) { return strcmp((*a)->fts_name, (*b)->fts_name); }

static exit_status add_models(options *given, const char *folder) {
    static const char *const models[] = {"x", "gltf", "glb", "obj", "fbx", "dae", "stl", "ply", "3ds", "pmx"};
    FTS *const walk = fts_open((char *[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
    if (!walk)
        return report_failure("%s: %s", folder, strerror(errno));
    const size_t before = given->inputs.count;
    exit_status status = STATUS_SUCCESS;
    for (FTSENT *entry; status == STATUS_SUCCESS && (entry = fts_read(walk));) {
        if (entry->fts_level > 0 && *entry->fts_name == '.') {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_errno) {
            status = report_failure("%s: %s", entry->fts_path, strerror(entry->fts_errno));
        } else if (entry->fts_info == FTS_F && text_has_extension(entry->fts_name, models, COUNT_OF(models))) {
            const char *const path = arena_print(&given->memory, "%s", entry->fts_path);
            if (!path || !ARENA_PUSH(&given->memory, given->inputs, path))
                status = report_failure("out of memory");
        }
    }
    fts_close(walk);
    return status == STATUS_SUCCESS && given->inputs.count == before
               ? report_failure("%s: the folder holds no models", folder)
               : status;
}

exit_status expand_folders(options *given) {
    const text_list named = given->inputs;
    given->inputs = (text_list){0};
    exit_status status = STATUS_SUCCESS;
    for (size_t i = 0; i < named.count && status == STATUS_SUCCESS; i++) {
        struct stat facts;
        if (stat(named.items[i], &facts) == 0 && S_ISDIR(facts.st_mode))
            status = add_models(given, named.items[i]);
        else if (!ARENA_PUSH(&given->memory, given->inputs, named.items[i]))
            status = report_failure("out of memory");
    }
    return status;
}
