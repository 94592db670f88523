/* Scene files: JSON, with the comments and the byte-order mark that editors allow. */
#include <stdlib.h>

#include "base/default_floats.h"
#include "base/error.h"
#include "base/text.h"
#include "scene/description/reader.h"

enum { MAX_SCENE_FILE_SIZE = 16 << 20 };

scrim_scene *scrim_scene_create(scrim_error *error) {
    owned_scene *const owned = calloc(1, sizeof *owned);
    if (!owned)
        FAIL_MEMORY(error);
    return (scrim_scene *)owned;
}

void scrim_scene_destroy(scrim_scene *scene) {
    if (scene)
        arena_free(&((owned_scene *)scene)->memory);
    free(scene);
}

static char *skip_string(char *text) {
    for (text++; *text && *text != '"'; text++)
        text += text[0] == '\\' && text[1];
    return text + (*text == '"');
}

/* Spaces take their place, so that lines and columns stay right. One that never ends is left for the parser to refuse.
 */
static void blank_comments(char *text) {
    while (*(text += strcspn(text, "\"/"))) {
        if (*text == '"') {
            text = skip_string(text);
            continue;
        }
        const char *end = text[1] == '/'   ? text + strcspn(text, "\r\n")
                          : text[1] == '*' ? strstr(text + 2, "*/")
                                           : NULL;
        if (!end)
            return;
        for (end += text[1] == '*' ? 2 : 0; text < end; text++)
            *text = *text == '\n' ? '\n' : ' ';
    }
}

static json_t *parse(scrim_file *file, scrim_error *error) {
    if (file->size > MAX_SCENE_FILE_SIZE) {
        error_set(error, SCRIM_ERROR_LIMIT, "%s: larger than a scene file's limit of %d MiB", file->path,
                  MAX_SCENE_FILE_SIZE >> 20);
        return NULL;
    }
    if (!scrim_file_drop_byte_order_mark(file, error))
        return NULL;
    if (strlen(file->data) < file->size) {
        error_set(error, SCRIM_ERROR_BAD_FILE, "%s: holds zero bytes, as UTF-16 does; save it as UTF-8", file->path);
        return NULL;
    }
    blank_comments(file->data);
    json_error_t fault;
    json_t *const root = json_loads(file->data, JSON_REJECT_DUPLICATES, &fault);
    if (!root && (!*fault.text || json_error_code(&fault) == json_error_out_of_memory))
        FAIL_MEMORY(error);
    else if (!root)
        error_set(error, SCRIM_ERROR_BAD_FILE, "%s:%d:%d: %s%s", file->path, fault.line, fault.column, fault.text,
                  json_error_code(&fault) == json_error_invalid_utf8                 ? "; save the file as UTF-8"
                  : strstr(fault.text, "near '}'") || strstr(fault.text, "near ']'") ? "; is there a comma too many?"
                  : strstr(fault.text, "invalid escape")                             ? "; write paths with / or \\\\"
                                                                                     : "");
    return root;
}

static bool read_scene(reader *state, json_t *root, scrim_scene *scene) {
    const json_t *const version = json_object_get(root, "version");
    if (!version)
        return reader_refuse(state, "a scene file begins with {\"version\": %d", SCENE_VERSION);
    if (json_number_value(version) != SCENE_VERSION)
        return reader_refuse(state, "version: expected the number %d; this scrim reads no other", SCENE_VERSION);
    json_object_del(root, "version");
    json_object_del(root, "$schema");
    return reader_read_record(state, &scene_record, root, scene);
}

scrim_scene *scrim_scene_load(scrim_files *files, const char *path, scrim_warnings warnings, scrim_error *error) {
    scrim_file file;
    if (!scrim_files_read(files, path, &file, error))
        return NULL;
    const fenv_t callers = default_floats_enter();
    json_t *const root = parse(&file, error);
    scrim_scene *scene = root ? scrim_scene_create(error) : NULL;
    if (scene &&
        !read_scene(&(reader){&((owned_scene *)scene)->memory, files, file.path, warnings, error}, root, scene)) {
        scrim_scene_destroy(scene);
        scene = NULL;
    }
    default_floats_leave(&callers);
    json_decref(root);
    scrim_file_free(&file);
    return scene;
}
