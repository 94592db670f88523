/* The commands and their options, stated once for the parser, --help, the manual page and the shell completions. */
#ifndef SCRIM_APP_OPTIONS_H
#define SCRIM_APP_OPTIONS_H

#include <scrim/device.h>

#include "base/array.h"
#include "common/report.h"

typedef enum command_id {
    COMMAND_RENDER,
    COMMAND_VIEW,
    COMMAND_TRACE,
    COMMAND_INFO,
    COMMAND_CHECK,
    COMMAND_COMPARE,
    COMMAND_DEVICES,
    COMMAND_SCHEMA,
    COMMAND_COUNT,
} command_id;

typedef struct command_info {
    const char *name, *operands, *summary;
    size_t least_inputs, most_inputs;
    const char *example;
} command_info;

typedef enum option_kind {
    OPTION_SCENE,       /* its value, or "true", goes to scrim_scene_set() under `key` */
    OPTION_SCENE_ENTRY, /* NAME=VALUE: likewise, with NAME at the end of the key */
    OPTION_FLAG,        /* the rest fill the member of `options` at `offset` */
    OPTION_TEXT,
    OPTION_TEXT_LIST,
    OPTION_NUMBER,
    OPTION_PAIR,
    OPTION_BACKEND,
} option_kind;

typedef struct option_info {
    const char *name;
    const char *argument; /* NULL when it takes none. Completions know "FILE", "DIR" and "one|of|these" */
    const char *help;
    uint32_t commands; /* a bit for each command_id */
    option_kind kind;
    const char *key;
    size_t offset;
    uint32_t least, most; /* of a number */
    char letter;
    const char *heading; /* set on the first of each group */
} option_info;

extern const command_info command_table[COMMAND_COUNT];
extern const option_info option_table[];
extern const size_t option_count;

static inline bool option_serves(const option_info *option, command_id command) {
    return option->commands >> command & 1;
}

typedef struct number_pair {
    bool set;
    uint32_t first, second;
} number_pair;

typedef struct scene_setting {
    const char *option; /* its name, for messages */
    const char *key, *value;
} scene_setting;

typedef ARRAY(const char *) text_list;

typedef struct options {
    arena memory;
    char **arguments; /* as main() got them */
    int command_position;
    command_id command; /* COMMAND_COUNT with --help or --version alone */
    text_list inputs, include_folders;
    ARRAY(scene_setting) settings;
    const char *output, *root, *encoding, *diff, *entry, *profile;
    number_pair frames, pixel;
    scrim_device_desc device;
    uint32_t jobs, timeout, tolerance;
    bool json, skip_existing, quiet, help, version;
} options;

/* With COMMAND_COUNT, the first word is the command. Reports wrong usage. Free the result's memory either way. */
exit_status options_parse(options *result, int count, char **arguments, command_id command);

/* The last value given for a key of the scene, or NULL. */
const char *options_setting(const options *given, const char *key);

/* Prints the help of one command, or of the program for COMMAND_COUNT. */
void options_print_help(command_id command);

#endif
