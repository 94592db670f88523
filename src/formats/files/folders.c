/* Looking into folders without regard to letter case. A folder is listed at most once, and only after a name has failed
 * as written. Nothing depends on the order in which the system lists entries. */
#include <errno.h>
#include <wctype.h>

#include "base/ascii.h"
#include "base/text.h"
#include "formats/files/files.h"

typedef struct entry {
    const char *name;
    bool is_folder;
} entry;

typedef struct listing {
    ARRAY(entry) entries; /* sorted by name */
    map by_folded_name;
} listing;

/* A name in lower case, for use as a key. */
typedef struct folded_name {
    uint8_t bytes[4 * (NAME_MAX + 1)];
    size_t size;
} folded_name;

static uint32_t lower_case(scrim_files *files, uint32_t character) {
    if (!files->unicode)
        files->unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    return files->unicode ? (uint32_t)towlower_l(character, files->unicode) : character;
}

static void fold(scrim_files *files, const char *name, folded_name *folded) {
    folded->size = 0;
    while (*name && folded->size + 4 <= sizeof folded->bytes) {
        uint32_t character;
        const size_t length = text_decode_utf8(name, &character);
        if (length > 1) {
            const uint32_t tagged = lower_case(files, character)
                                    << 8; /* the zero byte sets it apart from stray bytes */
            memcpy(folded->bytes + folded->size, &tagged, sizeof tagged);
            folded->size += sizeof tagged;
        } else {
            folded->bytes[folded->size++] = (uint8_t)ascii_lower(*name);
        }
        name += MAX(length, 1);
    }
}

static void *get_folded(scrim_files *files, const map *table, const char *name) {
    folded_name key;
    fold(files, name, &key);
    return map_get(table, key.bytes, key.size);
}

static void **folded_slot(scrim_files *files, map *table, const char *name) {
    folded_name key;
    fold(files, name, &key);
    return map_slot(table, &files->memory, key.bytes, key.size);
}

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const entry *)a)->name, ((const entry *)b)->name);
}

static bool is_plain_folder(scrim_files *files, const char *folder, const struct dirent *found) {
    struct stat status;
    if (found->d_type != DT_UNKNOWN)
        return found->d_type == DT_DIR;
    return !lstat(files_join(files, folder, found->d_name), &status) && S_ISDIR(status.st_mode);
}

static void read_entries(scrim_files *files, const char *folder, listing *list) {
    if (files->open_folder)
        closedir(files->open_folder);
    files->open_folder = opendir(folder);
    if (!files->open_folder) {
        if (errno == ENOMEM)
            longjmp(files->on_failure, ARENA_OUT_OF_MEMORY);
        return;
    }
    for (const struct dirent *found; (found = readdir(files->open_folder));) {
        const char *name = arena_string(&files->memory, found->d_name, strlen(found->d_name));
        ARENA_PUSH(&files->memory, list->entries, (entry){name, is_plain_folder(files, folder, found)});
    }
    closedir(files->open_folder);
    files->open_folder = NULL;
    if (list->entries.count)
        qsort(list->entries.items, list->entries.count, sizeof(entry), compare_entries);
}

static const listing *list_folder(scrim_files *files, const char *folder) {
    listing *list = map_get(&files->listings, folder, strlen(folder));
    if (list)
        return list;
    list = ARENA_NEW(&files->memory, listing);
    read_entries(files, folder, list);
    for (size_t i = list->entries.count; i--;)
        *folded_slot(files, &list->by_folded_name, list->entries.items[i].name) = &list->entries.items[i];
    *map_slot(&files->listings, &files->memory, folder, strlen(folder)) = list;
    return list;
}

static const char *exact_entry(scrim_files *files, const char *folder, const char *name) {
    const char *path = files_join(files, folder, name);
    struct stat status;
    if (lstat(path, &status))
        return NULL;
    return S_ISLNK(status.st_mode) ? files_real_path(files, path) : path;
}

const char *folder_entry(scrim_files *files, const char *folder, const char *name) {
    const listing *list = map_get(&files->listings, folder, strlen(folder));
    if (list && !get_folded(files, &list->by_folded_name, name))
        return NULL;
    const char *exact = exact_entry(files, folder, name);
    if (exact)
        return exact;
    const entry *other_case = get_folded(files, &list_folder(files, folder)->by_folded_name, name);
    return other_case ? exact_entry(files, folder, other_case->name) : NULL;
}

/* ---- The files around a folder, by base name ---- */

typedef struct sighting {
    const char *folder, *name;
    size_t distance;
} sighting;

typedef struct nearby_index {
    map sightings, visited;
    size_t entry_count;
} nearby_index;

static bool is_full(const nearby_index *index) {
    return index->entry_count >= FILES_MAX_SEARCHED || index->visited.count >= FILES_MAX_SEARCHED_FOLDERS;
}

/* Breadth first, leaving out hidden folders and links to folders. */
static void index_tree(scrim_files *files, nearby_index *index, const char *top) {
    path_list queue = {0};
    ARENA_PUSH(&files->memory, queue, top);
    for (size_t next = 0; next < queue.count && !is_full(index); next++) {
        const char *folder = queue.items[next];
        void **visited = map_slot(&index->visited, &files->memory, folder, strlen(folder));
        if (*visited)
            continue;
        *visited = index;
        const listing *list = list_folder(files, folder);
        index->entry_count += list->entries.count;
        for (size_t i = 0; i < list->entries.count; i++) {
            const entry *item = &list->entries.items[i];
            if (item->is_folder) {
                if (item->name[0] != '.')
                    ARENA_PUSH(&files->memory, queue, files_join(files, folder, item->name));
            } else if (!get_folded(files, &index->sightings, item->name)) {
                const sighting first = {folder, item->name, index->visited.count};
                void *kept = arena_copy(&files->memory, &first, sizeof first);
                *folded_slot(files, &index->sightings, item->name) = kept;
            }
        }
    }
}

static const nearby_index *index_around(scrim_files *files, const char *start) {
    nearby_index *index = map_get(&files->nearby_indexes, start, strlen(start));
    if (index)
        return index;
    index = ARENA_NEW(&files->memory, nearby_index);
    for (const char *folder = start; files_is_allowed(files, folder); folder = files_parent(files, folder)) {
        index_tree(files, index, folder);
        if (!strcmp(folder, "/"))
            break;
    }
    for (size_t i = 0; i < files->roots.count; i++)
        index_tree(files, index, files->roots.items[i]);
    *map_slot(&files->nearby_indexes, &files->memory, start, strlen(start)) = index;
    return index;
}

const char *folder_nearest(scrim_files *files, const char *folder, const char *name, size_t *distance) {
    const sighting *seen = get_folded(files, &index_around(files, folder)->sightings, name);
    if (!seen)
        return NULL;
    *distance = seen->distance;
    return exact_entry(files, seen->folder, seen->name);
}
