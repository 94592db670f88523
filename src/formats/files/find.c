/* From a name inside a file to a path. Candidates are tried from the most literal reading to the loosest, and each must
 * pass `admit`. A file outside the roots is never opened; the first one met is remembered for the message. */
#include <stdio.h>

#include "base/text.h"
#include "formats/files/files.h"

enum { LONGEST_TAIL = 8 }; /* parts; it keeps the cost of a long name linear */

static const char *const image_extensions[] = {"dds", "png", "tga", "bmp", "jpg", "jpeg"};
static const char *const shader_extensions[] = {"fx", "fxh", "fxsub", "hlsl", "hlsli"};

typedef struct search {
    scrim_files *files;
    scrim_find reach;
    const char *folders[2]; /* where the name starts from, before the include folders; either may be NULL */
    bool may_include_from_working_folder;
    const char *outside;
    bool irregular;
} search;

/* A name cut at its slashes. */
typedef struct split_name {
    char text[4 * FILES_MAX_NAME];
    const char *parts[FILES_MAX_NAME];
    size_t count;
    bool absolute;
} split_name;

/* Windows resolves dots in the text, before it looks at any folder. */
static void add_part(split_name *name, const char *part) {
    if (!strcmp(part, "..") && name->count && strcmp(name->parts[name->count - 1], "..") != 0)
        name->count--;
    else if (strcmp(part, ".") != 0)
        name->parts[name->count++] = part;
}

static void split(const char *name, split_name *out) {
    name += strspn(name, " \t");
    size_t length = strlen(name);
    while (length && strchr(" \t\r\n", name[length - 1]))
        length--;
    memcpy(out->text, name, length);
    out->text[length] = '\0';
    const bool has_drive = length >= 2 && name[1] == ':';
    out->absolute = has_drive || name[0] == '/' || name[0] == '\\';
    out->count = 0;
    char *rest;
    for (char *part = strtok_r(out->text + (has_drive ? 2 : 0), "/\\", &rest);
         part && out->count < COUNT_OF(out->parts); part = strtok_r(NULL, "/\\", &rest))
        add_part(out, part);
}

static const char *admit(search *s, const char *real, bool by_relative_path) {
    struct stat status;
    if (!real || stat(real, &status) || S_ISDIR(status.st_mode))
        return NULL;
    if (!S_ISREG(status.st_mode)) {
        s->irregular = true;
        return NULL;
    }
    if (files_is_allowed(s->files, real))
        return real;
    if (s->may_include_from_working_folder && by_relative_path && files_is_below(real, s->files->working_folder) &&
        text_has_extension(real, shader_extensions, COUNT_OF(shader_extensions)))
        return real;
    if (!s->outside)
        s->outside = real;
    return NULL;
}

/* Follows the parts from `first` on, with `base` in place of the last. */
static const char *walk(search *s, const char *folder, const split_name *name, size_t first, const char *base) {
    for (size_t i = first; folder && i + 1 < name->count; i++)
        folder = strcmp(name->parts[i], "..") ? folder_entry(s->files, folder, name->parts[i])
                                              : files_parent(s->files, folder);
    return folder && strcmp(base, "..") != 0 ? folder_entry(s->files, folder, base) : NULL;
}

/* The whole name, then ever shorter tails of it, from each starting folder. */
static const char *find_by_path(search *s, const split_name *name, const char *base) {
    const path_list *includes = &s->files->include_folders;
    const char *found = name->absolute ? admit(s, walk(s, "/", name, 0, base), false) : NULL;
    for (size_t first = 0; !found && first < name->count; first++) {
        if (first && (name->count - first > LONGEST_TAIL || !strcmp(name->parts[first], "..")))
            continue;
        for (size_t i = 0; !found && i < COUNT_OF(s->folders) + includes->count; i++) {
            const char *folder = i < COUNT_OF(s->folders) ? s->folders[i] : includes->items[i - COUNT_OF(s->folders)];
            found = admit(s, walk(s, folder, name, first, base), !name->absolute);
        }
    }
    return found;
}

static const char *with_extension(const char *base, size_t which, char buffer[static NAME_MAX + 1]) {
    const char *dot = strrchr(base, '.');
    snprintf(buffer, NAME_MAX + 1, "%.*s.%s", (int)(dot ? (size_t)(dot - base) : strlen(base)), base,
             image_extensions[which]);
    return buffer;
}

static const char *find_nearby(search *s, const char *base, size_t extension_count) {
    char buffer[NAME_MAX + 1];
    size_t distance, least = SIZE_MAX;
    const char *found = admit(s, folder_nearest(s->files, s->folders[0], base, &distance), false);
    if (found)
        return found;
    for (size_t i = 0; i < extension_count; i++) {
        const char *other = with_extension(base, i, buffer);
        const char *candidate = admit(s, folder_nearest(s->files, s->folders[0], other, &distance), false);
        if (candidate && distance < least)
            found = candidate, least = distance;
    }
    return found;
}

static const char *find_spelling(search *s, const char *spelling) {
    split_name name;
    split(spelling, &name);
    if (!name.count)
        return NULL;
    const char *base = name.parts[name.count - 1];
    const size_t extension_count = s->reach == SCRIM_FIND_IMAGE ? COUNT_OF(image_extensions) : 0;
    char buffer[NAME_MAX + 1];
    const char *found = find_by_path(s, &name, base);
    for (size_t i = 0; !found && i < extension_count; i++)
        found = find_by_path(s, &name, with_extension(base, i, buffer));
    /* When the very file is known to lie outside the roots, a namesake from some other folder is unlikely to be right.
     */
    if (found || s->reach == SCRIM_FIND_FILE || !s->folders[0] || s->outside)
        return found;
    return find_nearby(s, base, extension_count);
}

/* The lowest folder that holds both the file and the one that names it. */
static const char *root_for(search *s) {
    const char *root = files_parent(s->files, s->outside);
    const char *other = s->files->has_root ? s->files->roots.items[0] : s->folders[1] ? s->folders[1] : s->folders[0];
    while (other && !files_is_below(other, root))
        root = files_parent(s->files, root);
    return files_short_path(s->files, root);
}

static void explain_failure(search *s, const char *name, scrim_error *error) {
    const shown_text shown = text_show(name);
    if (s->outside) {
        const char *root = root_for(s), *quote = strchr(root, ' ') ? "'" : "";
        error_set(error, SCRIM_ERROR_NOT_FOUND, "\"%s\" is outside the root folder; to allow it, add --root %s%s%s",
                  shown.text, quote, text_show(root).text, quote);
    } else if (s->irregular) {
        error_set(error, SCRIM_ERROR_NOT_FOUND, "\"%s\" is not a regular file", shown.text);
    } else if (!text_is_utf8(name)) {
        error_set(error, SCRIM_ERROR_NOT_FOUND,
                  "\"%s\" was not found, and its name is not %s; give its code page, as in --encoding cp932 or "
                  "--encoding cp1252",
                  shown.text, s->files->encoding ? s->files->encoding : "UTF-8");
    } else {
        error_set(error, SCRIM_ERROR_NOT_FOUND, "\"%s\" was not found", shown.text);
    }
}

static const char *find(search *s, const char *name, scrim_error *error) {
    if (strlen(name) >= FILES_MAX_NAME) {
        error_set(error, SCRIM_ERROR_NOT_FOUND, "\"%s\" is longer than the limit of %d bytes for a file's name",
                  text_show(name).text, FILES_MAX_NAME);
        return NULL;
    }
    char buffer[4 * FILES_MAX_NAME];
    const char *decoded = files_decode(s->files, name, buffer);
    const char *real = find_spelling(s, decoded);
    if (!real && strcmp(decoded, name) != 0) /* some formats are UTF-8 whatever the code page */
        real = find_spelling(s, name);
    if (real)
        return files_know_found(s->files, real)->path;
    if (s->folders[0])
        files_watch(s->files, s->folders[0]);
    for (size_t i = 0; i < s->files->include_folders.count; i++)
        files_watch(s->files, s->files->include_folders.items[i]);
    explain_failure(s, text_is_utf8(name) ? name : decoded, error);
    return NULL;
}

const char *scrim_files_find(scrim_files *files, const char *name, const char *from, scrim_find reach,
                             scrim_error *error) {
    FILES_CATCH(files, error, NULL);
    return find(&(search){.files = files, .reach = reach, .folders = {files_know(files, from)->folder}}, name, error);
}

static const char *find_include(const known_file *top, const char *name, const char *includer, scrim_error *error) {
    scrim_files *files = top->files;
    FILES_CATCH(files, error, NULL);
    /* Only a file that the resolver knows can be a starting point: #line lets a source claim any name. */
    const known_file *from = includer ? map_get(&files->by_path, includer, strlen(includer)) : NULL;
    search s = {
        .files = files,
        .folders = {from ? from->folder : top->folder, top->folder},
        .may_include_from_working_folder = top->named_by_user && !files->has_root && files->working_folder,
    };
    return find(&s, name, error);
}

static bool open_include(void *user, const char *name, const char *includer, scrim_include_file *file,
                         scrim_error *error) {
    const known_file *top = user;
    if (!top)
        return FAIL_MEMORY(error);
    scrim_file *included = &top->files->last_include;
    const char *path = find_include(top, name, includer, error);
    scrim_file_free(included);
    if (!path || !scrim_files_read(top->files, path, included, error))
        return false;
    *file = (scrim_include_file){.path = included->path, .text = included->data, .size = included->size};
    return true;
}

scrim_includer scrim_files_includer(scrim_files *files, const char *top) {
    FILES_CATCH(files, NULL, (scrim_includer){.open = open_include});
    return (scrim_includer){.open = open_include, .user = files_know(files, top)};
}
