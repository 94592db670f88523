#include "scene/description/reader.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/suggest.h"

static scrim_error_code refusal_code(const reader *state) {
    return state->files ? SCRIM_ERROR_BAD_FILE : SCRIM_ERROR_INVALID_ARGUMENT;
}

static bool add_place(const reader *state) {
    if (state->files)
        error_prefix(state->error, "%s: %s%s", state->path, state->place, *state->place ? ": " : "");
    return false;
}

bool reader_refuse(const reader *state, const char *format, ...) {
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_set(state->error, refusal_code(state), "%s", cause);
    return add_place(state);
}

/* Both return the place's former length, at which to cut it again. */
static size_t enter_key(reader *state, const char *key) {
    const size_t length = strlen(state->place);
    snprintf(state->place + length, sizeof state->place - length, "%s%s", length ? "." : "", key);
    return length;
}

static size_t enter_index(reader *state, size_t index) {
    const size_t length = strlen(state->place);
    snprintf(state->place + length, sizeof state->place - length, "[%zu]", index);
    return length;
}

static bool keep_text(const reader *state, const char *text, size_t length, const char **result) {
    *result = arena_string(state->memory, text, length);
    return *result || FAIL_MEMORY(state->error);
}

/* ---- Numbers ---- */

static bool is_allowed(const field *info, const json_t *value) {
    const double number = json_number_value(value);
    if (!json_is_number(value) || fabs(number) > 3e38 || (info->type == FIELD_UINTS && number != floor(number)))
        return false;
    if (info->most > info->least &&
        (number < info->least || number > info->most || (info->above_least && (float)number <= info->least)))
        return false;
    return !info->power_of_two || __builtin_popcount((unsigned)number) == 1;
}

static bool refuse_numbers(const reader *state, const field *info) {
    char count[32] = "a", range[96] = "";
    if (info->power_of_two)
        return reader_refuse(state, "expected 1, 2, 4 or 8");
    if (info->count > 1)
        snprintf(count, sizeof count, "%s%u", info->spreads ? "1 or " : "", info->count);
    if (info->most >= 1e30)
        snprintf(range, sizeof range, info->above_least ? " above %g" : " of %g or more", info->least);
    else if (info->most > info->least)
        snprintf(range, sizeof range, info->above_least ? " above %.10g and up to %.10g" : " from %.10g to %.10g",
                 info->least, info->most);
    return reader_refuse(state, "expected %s %snumber%s%s", count, info->type == FIELD_UINTS ? "whole " : "",
                         info->count > 1 ? "s" : "", range);
}

static bool read_numbers(const reader *state, const field *info, const json_t *value, void *result) {
    const bool single = info->count == 1 || (info->spreads && !json_is_array(value));
    if (!single && json_array_size(value) != info->count)
        return refuse_numbers(state, info);
    for (uint32_t i = 0; i < info->count; i++)
        if (!is_allowed(info, single ? value : json_array_get(value, i)))
            return refuse_numbers(state, info);
    for (uint32_t i = 0; i < info->count; i++) {
        const double number = json_number_value(single ? value : json_array_get(value, i));
        if (info->type == FIELD_UINTS)
            ((uint32_t *)result)[i] = (uint32_t)number;
        else if (info->type == FIELD_DOUBLES)
            ((double *)result)[i] = number;
        else
            ((float *)result)[i] = (float)(info->type == FIELD_DEGREES ? number * (M_PI / 180) : number);
    }
    return true;
}

/* "#rgb", "#rrggbb" or "#rrggbbaa". Returns how many channels it holds, or 0. */
static size_t parse_hex_color(const char *text, float channels[4]) {
    const size_t length = text && *text == '#' ? strlen(text + 1) : 0, digits = length == 3 ? 1 : 2;
    if ((length != 3 && length != 6 && length != 8) || strspn(text + 1, "0123456789abcdefABCDEF") != length)
        return 0;
    for (size_t i = 0; i < length / digits; i++) {
        const char pair[] = {text[1 + i * digits], text[(i + 1) * digits], '\0'};
        channels[i] = (float)strtoul(pair, NULL, 16) / 255;
    }
    return length / digits;
}

static bool read_color(const reader *state, const field *info, const json_t *value, void *result) {
    const char *const text = json_string_value(value);
    float channels[4] = {0, 0, 0, 1};
    size_t count = text ? parse_hex_color(text, channels) : json_array_size(value);
    if (text && strcmp(text, "none") == 0) {
        channels[3] = 0;
        count = 4;
    }
    const field numbers = {.type = FIELD_FLOATS, .count = (uint32_t)count, .most = 1e30};
    if (count < 3 || count > info->count || (!text && !read_numbers(state, &numbers, value, channels)))
        return reader_refuse(state, "expected a colour: %s",
                             info->count == 4 ? "'#rrggbb', '#rrggbbaa', 'none', or 3 or 4 numbers from 0 to 1"
                                              : "'#rrggbb', or 3 numbers from 0 to 1");
    memcpy(result, channels, sizeof channels);
    return true;
}

/* ---- Words and files ---- */

static bool read_choice(const reader *state, const field *info, const json_t *value, void *result) {
    suggestion meant = {json_is_string(value) ? json_string_value(value) : ""};
    char list[128] = "";
    for (uint32_t i = 0; i < info->count; i++) {
        if (!info->choices[i])
            continue;
        if (strcmp(meant.typed, info->choices[i]) == 0) {
            memcpy(result, &i, sizeof i);
            return true;
        }
        suggest_offer(&meant, info->choices[i]);
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s",
                 !*list                 ? ""
                 : i + 1 == info->count ? " or "
                                        : ", ",
                 info->choices[i]);
    }
    return reader_refuse(state, "expected %s%s", list, suggest_phrase(&meant, "", ""));
}

static bool read_text(const reader *state, const json_t *value, const char **result) {
    if (json_is_string(value))
        return keep_text(state, json_string_value(value), json_string_length(value), result);
    if (!json_is_number(value))
        return reader_refuse(state, "expected a string");
    char number[64] = {0};
    json_dumpb(value, number, sizeof number - 1, JSON_ENCODE_ANY);
    return keep_text(state, number, strlen(number), result);
}

/* Turns the name at `file` into a path. That of a missing image becomes NULL. */
static bool find_file(const reader *state, scrim_find search, const char **file) {
    if (!**file)
        return reader_refuse(state, "expected a file's name");
    if (!state->files)
        return true;
    scrim_error cause;
    *file = scrim_files_find(state->files, *file, state->path, search, &cause);
    if (*file)
        return keep_text(state, *file, strlen(*file), file);
    if (search == SCRIM_FIND_IMAGE && cause.code == SCRIM_ERROR_NOT_FOUND) {
        warning_report(state->warnings, "%s: %s: %s", state->path, state->place, cause.message);
        return true;
    }
    error_set(state->error, cause.code, "%s", cause.message);
    return add_place(state);
}

static bool is_profile(const char *text) {
    return strlen(text) >= 6 && text[1] == 's' && text[2] == '_' && text[4] == '_';
}

static bool read_entry(const reader *state, const json_t *value, scrim_scene_entry *entry) {
    *entry = (scrim_scene_entry){0};
    if (!read_text(state, value, &entry->name))
        return false;
    char *colon = strrchr(entry->name, ':');
    if (colon && is_profile(colon + 1)) {
        *colon = '\0';
        entry->profile = colon + 1;
        colon = strrchr(entry->name, ':');
    }
    if (colon) {
        *colon = '\0';
        entry->path = entry->name;
        entry->name = colon + 1;
    }
    if (!*entry->name || strpbrk(entry->name, "./\\"))
        return reader_refuse(state, "expected a function: NAME, FILE:NAME or NAME:PROFILE");
    return !entry->path || find_file(state, SCRIM_FIND_FILE, &entry->path);
}

/* ---- Lists and maps ---- */

/* Lengthens the list that a field holds, and returns the first of the new items. */
static void *extend(const reader *state, const field *info, void *owner, size_t more, size_t item_size) {
    void **const items = (void **)((char *)owner + info->offset);
    uint32_t *const length = (uint32_t *)((char *)owner + info->companion);
    if (*length + more > info->count) {
        error_set(state->error, SCRIM_ERROR_LIMIT, "more than the limit of %u items", info->count);
        add_place(state);
        return NULL;
    }
    char *const grown = arena_alloc(state->memory, *length + more + 1, item_size);
    if (!grown) {
        FAIL_MEMORY(state->error);
        return NULL;
    }
    if (*length)
        memcpy(grown, *items, *length * item_size);
    *items = grown;
    *length += (uint32_t)more;
    return grown + (*length - more) * item_size;
}

static bool read_list(reader *state, const field *info, json_t *list, void *owner) {
    if (!json_is_array(list))
        return reader_refuse(state, "expected a list in square brackets");
    char *const items = extend(state, info, owner, json_array_size(list), info->record->size);
    for (size_t i = 0; items && i < json_array_size(list); i++) {
        const size_t outer = enter_index(state, i);
        if (!reader_read_record(state, info->record, json_array_get(list, i), items + i * info->record->size))
            return false;
        state->place[outer] = '\0';
    }
    return items;
}

/* Counts the numbers in nested lists, and stores them unless `numbers` is NULL. */
static bool flatten(const json_t *value, int depth, double *numbers, uint32_t *count) {
    if (json_is_array(value)) {
        for (size_t i = 0; i < json_array_size(value); i++)
            if (depth == 0 || !flatten(json_array_get(value, i), depth - 1, numbers, count))
                return false;
        return true;
    }
    if (numbers)
        numbers[*count] = json_is_true(value) ? 1 : json_number_value(value);
    ++*count;
    return json_is_number(value) || json_is_boolean(value);
}

static bool read_parameter(const reader *state, const json_t *value, scrim_scene_parameter *parameter) {
    enum { MAX_NESTING = 3 };
    const char *const text = json_string_value(value);
    if (text && *text == '@')
        return keep_text(state, text + 1, strlen(text + 1), &parameter->source);
    float color[4];
    uint32_t count = (uint32_t)parse_hex_color(text, color);
    if (text && !count)
        return read_text(state, value, &parameter->image) && find_file(state, SCRIM_FIND_IMAGE, &parameter->image);
    if (!text && (!flatten(value, MAX_NESTING, NULL, &count) || !count))
        return reader_refuse(state, "expected numbers, a colour, an image file or a source such as @time");
    double *const numbers = ARENA_ARRAY(state->memory, double, count);
    if (!numbers)
        return FAIL_MEMORY(state->error);
    parameter->numbers = numbers;
    while (text && parameter->number_count < count) {
        numbers[parameter->number_count] = color[parameter->number_count];
        parameter->number_count++;
    }
    return text || flatten(value, MAX_NESTING, numbers, &parameter->number_count);
}

static bool read_map(reader *state, const field *info, json_t *object, void *owner) {
    if (!json_is_object(object))
        return reader_refuse(state, "expected names and values in braces");
    const bool of_macros = info->type == FIELD_MACROS;
    void *const items = extend(state, info, owner, json_object_size(object),
                               of_macros ? sizeof(scrim_macro) : sizeof(scrim_scene_parameter));
    scrim_macro *macro = items;
    scrim_scene_parameter *parameter = items;
    for (void *next = json_object_iter(object); items && next; next = json_object_iter_next(object, next)) {
        const char *const key = json_object_iter_key(next);
        const json_t *const value = json_object_iter_value(next);
        const size_t outer = enter_key(state, key);
        if (!keep_text(state, key, strlen(key), of_macros ? &macro->name : &parameter->name) ||
            !(of_macros ? read_text(state, value, &macro++->value) : read_parameter(state, value, parameter++)))
            return false;
        state->place[outer] = '\0';
    }
    return items;
}

/* ---- Records ---- */

bool reader_read_field(reader *state, const field *info, json_t *value, void *owner) {
    void *const result = (char *)owner + info->offset;
    if (info->companion && info->type < FIELD_LIST)
        ((bool *)owner)[info->companion - 1] = true;
    switch (info->type) {
    case FIELD_BOOL:
        *(bool *)result = json_is_true(value);
        return json_is_boolean(value) || reader_refuse(state, "expected true or false");
    case FIELD_UINTS:
    case FIELD_FLOATS:
    case FIELD_DEGREES:
    case FIELD_DOUBLES: return read_numbers(state, info, value, result);
    case FIELD_COLOR: return read_color(state, info, value, result);
    case FIELD_CHOICE: return read_choice(state, info, value, result);
    case FIELD_TEXT: return read_text(state, value, result);
    case FIELD_FILE: return read_text(state, value, result) && find_file(state, SCRIM_FIND_FILE, result);
    case FIELD_IMAGE: return read_text(state, value, result) && find_file(state, SCRIM_FIND_IMAGE, result);
    case FIELD_ENTRY: return read_entry(state, value, result);
    case FIELD_OBJECT: return reader_read_record(state, info->record, value, result);
    case FIELD_LIST: return read_list(state, info, value, owner);
    case FIELD_MACROS:
    case FIELD_PARAMETERS: return read_map(state, info, value, owner);
    }
    return false;
}

const field *reader_find_field(const reader *state, const record *type, const char *key) {
    suggestion meant = {key};
    char keys[400] = "; the keys here are";
    for (const field *info = type->fields; info < type->fields + type->field_count; info++) {
        if (strcmp(key, info->key) == 0)
            return info;
    }
    for (const field *info = type->fields; info < type->fields + type->field_count; info++) {
        suggest_offer(&meant, info->key);
        snprintf(keys + strlen(keys), sizeof keys - strlen(keys), "%s %s", info == type->fields ? "" : ",", info->key);
    }
    reader_refuse(state, "unknown key '%.64s'%s", key, suggest_phrase(&meant, "", keys));
    return NULL;
}

bool reader_read_record(reader *state, const record *type, json_t *value, void *result) {
    if (json_is_string(value) && type->fields->type == FIELD_FILE)
        return reader_read_field(state, type->fields, value, result);
    if (!json_is_object(value))
        return reader_refuse(state, "expected the %s's keys in braces", type->name);
    for (void *next = json_object_iter(value); next; next = json_object_iter_next(value, next)) {
        const char *const key = json_object_iter_key(next);
        const size_t outer = enter_key(state, key);
        const field *const info = reader_find_field(state, type, key);
        if (!info || !reader_read_field(state, info, json_object_iter_value(next), result))
            return false;
        state->place[outer] = '\0';
    }
    const char *const fault = type->check ? type->check(result) : NULL;
    return !fault || reader_refuse(state, "the %s %s", type->name, fault);
}
