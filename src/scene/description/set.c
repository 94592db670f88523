/* scrim_scene_set(): text as a command line has it becomes the JSON value that a scene file would hold. */
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/default_floats.h"
#include "base/error.h"
#include "scene/description/reader.h"

/* A number, or a list of them; the text as a string when it is anything else. */
static json_t *numbers_from_text(const char *text, const char *separators) {
    const locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
    json_t *list = plain ? json_array() : NULL;
    bool valid = true;
    for (const char *next = text; list && valid && next;) {
        char *end;
        /* "0x480" is a size, and not a hexadecimal number. */
        const bool false_hex = strchr(separators, 'x') && next[0] == '0' && next[1] == 'x';
        const double number = strtod_l(false_hex ? "0" : next, &end, plain);
        const char *after = false_hex ? next + 1 : end;
        valid = after > next && isfinite(number);
        after += *after == 'f'; /* as HLSL writes it */
        after += strspn(after, " ");
        valid = valid && (!*after || strchr(separators, *after));
        next = *after ? after + 1 : NULL;
        if (valid && json_array_append_new(list, json_real(number)) != 0) {
            json_decref(list);
            list = NULL;
        }
    }
    if (plain)
        freelocale(plain);
    if (!list || (valid && json_array_size(list) > 1))
        return list;
    json_t *const value = valid ? json_incref(json_array_get(list, 0)) : json_string_nocheck(text);
    json_decref(list);
    return value;
}

static json_t *value_from_text(const field *info, const char *text) {
    const bool is_boolean = strcmp(text, "true") == 0 || strcmp(text, "false") == 0;
    if (is_boolean && (info->type == FIELD_BOOL || info->type == FIELD_PARAMETERS))
        return json_boolean(*text == 't');
    if (info->type <= FIELD_COLOR || info->type == FIELD_PARAMETERS)
        return numbers_from_text(text, info->type == FIELD_UINTS ? ",xX" : ",");
    return json_string_nocheck(text);
}

/* A list or a map of that one value, where the field holds such. */
static json_t *wrap(const field *info, const char *name, json_t *value) {
    if (info->type < FIELD_LIST)
        return value;
    json_t *const container = name ? json_object() : json_array();
    if ((name ? json_object_set_new_nocheck(container, name, value) : json_array_append_new(container, value)) == 0)
        return container;
    json_decref(container);
    return NULL;
}

static bool set_in_record(reader *state, const record *type, void *owner, const char *key, const char *text) {
    const char *const dot = strchrnul(key, '.');
    char first[80];
    snprintf(first, sizeof first, "%.*s", (int)(dot - key), key);
    const field *const info = reader_find_field(state, type, first);
    if (!info)
        return false;
    if (*dot && info->type == FIELD_OBJECT)
        return set_in_record(state, info->record, (char *)owner + info->offset, dot + 1, text);
    if ((*dot != '\0') != (info->type > FIELD_LIST))
        return reader_refuse(state, *dot ? "'%s' has no keys inside it" : "'%s' needs a name after it", first);
    json_t *const value = wrap(info, *dot ? dot + 1 : NULL, value_from_text(info, text));
    const bool done = value ? reader_read_field(state, info, value, owner) : FAIL_MEMORY(state->error);
    json_decref(value);
    return done;
}

bool scrim_scene_set(scrim_scene *scene, const char *key, const char *value, scrim_error *error) {
    const scrim_scene before = *scene;
    reader state = {&((owned_scene *)scene)->memory, .error = error};
    const fenv_t callers = default_floats_enter();
    const bool done = set_in_record(&state, &scene_record, scene, key, value);
    default_floats_leave(&callers);
    if (!done) {
        *scene = before;
        return false;
    }
    /* Each of these takes the place of the other. */
    scene->camera.has_eye &= strcmp(key, "camera.orbit") != 0;
    if (strcmp(key, "camera.fov") == 0)
        scene->camera.ortho_height = 0;
    return true;
}
