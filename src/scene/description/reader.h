/* Fills a scene from JSON values, by the tables in fields.c. Scene files and scrim_scene_set() both come this way. */
#ifndef SCRIM_SCENE_READER_H
#define SCRIM_SCENE_READER_H

#include <jansson.h>

#include "base/arena.h"
#include "scene/description/fields.h"

typedef struct owned_scene {
    scrim_scene scene; /* first, so that the public pointer leads here */
    arena memory;
} owned_scene;

typedef struct reader {
    arena *memory;
    scrim_files *files; /* NULL when files are given as paths */
    const char *path;   /* of the scene file */
    scrim_warnings warnings;
    scrim_error *error;
    char place[256]; /* the JSON path of the value being read */
} reader;

/* Says what is wrong with the value being read, after its place. Returns false. */
PRINTF_LIKE(2) bool reader_refuse(const reader *state, const char *format, ...);

/* Refuses with a suggestion when there is no such key. */
const field *reader_find_field(const reader *state, const record *type, const char *key);

/* `owner` is the struct that holds the field. Lists and maps grow. */
bool reader_read_field(reader *state, const field *info, json_t *value, void *owner);
bool reader_read_record(reader *state, const record *type, json_t *value, void *result);

#endif
