/* The keys of a scene file and where each lands in scrim_scene, stated once for the reader and for the schema. */
#ifndef SCRIM_SCENE_FIELDS_H
#define SCRIM_SCENE_FIELDS_H

#include <scrim/scene.h>

#include "base/util.h"

enum { SCENE_VERSION = 1 };

typedef enum field_type {
    FIELD_BOOL,
    FIELD_UINTS, /* these four hold `count` numbers */
    FIELD_FLOATS,
    FIELD_DEGREES, /* kept as radians */
    FIELD_DOUBLES,
    FIELD_COLOR, /* a `count` of 4 allows alpha, and "none" */
    FIELD_CHOICE,
    FIELD_TEXT,
    FIELD_FILE,
    FIELD_IMAGE,
    FIELD_ENTRY,
    FIELD_OBJECT,
    FIELD_LIST, /* these three are a pointer, with its length at `companion` */
    FIELD_MACROS,
    FIELD_PARAMETERS,
} field_type;

typedef struct field {
    const char *key;
    const char *description;
    field_type type;
    size_t offset;
    uint32_t count;     /* of numbers or choices, or the most that a list holds */
    double least, most; /* both 0: any finite number */
    bool above_least;   /* the least itself is not allowed */
    bool power_of_two;
    bool spreads;               /* one number may stand for all */
    size_t companion;           /* otherwise, when not 0: one more than the offset of a flag that says it was given */
    const char *const *choices; /* by value, with gaps */
    const struct record *record;
} field;

typedef struct record {
    const char *name;
    const field *fields; /* when the first is a file, that alone may stand for the record */
    size_t field_count, size;
    /* What is wrong with the keys in combination, or NULL. */
    const char *(*check)(const void *value);
} record;

extern const record scene_record;

#endif
