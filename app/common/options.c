/* The parser. Options stand anywhere, as --name VALUE, --name=VALUE, -x VALUE or -xVALUE, and -- ends them. Names are
 * never abbreviated, so that a new option cannot break a script. */
#include "common/options.h"

#include <errno.h>

#include "base/suggest.h"

typedef struct parser {
    options *result;
    char **next, **end;
    ARRAY(const option_info *) seen;
} parser;

static const char *read_number(const option_info *option, const char *text, uint32_t *number) {
    char *end;
    errno = 0;
    const unsigned long value = strtoul(text, &end, 10);
    *number = (uint32_t)value;
    return *text >= '0' && *text <= '9' && !errno && value >= option->least && value <= option->most ? end : NULL;
}

static bool label_shows(const option_info *option, char mark) {
    return option->argument && strchr(option->argument, mark);
}

/* The separator is the one that the argument's label shows. In a range, one number stands for both ends. */
static bool read_pair(const option_info *option, const char *text, number_pair *pair) {
    const bool is_range = label_shows(option, ':');
    const char *rest = read_number(option, text, &pair->first);
    if (!rest || (*rest ? *rest != (is_range ? ':' : ',') : !is_range))
        return false;
    rest = read_number(option, *rest ? rest + 1 : text, &pair->second);
    pair->set = true;
    return rest && !*rest && (!is_range || pair->first <= pair->second);
}

static exit_status refuse_value(const option_info *option, const char *value) {
    if (option->kind == OPTION_NUMBER)
        return report_usage("--%s takes a whole number from %u to %u, not '%s'", option->name, option->least,
                            option->most, value);
    return report_usage("--%s takes %s, not '%s'", option->name, option->argument, value);
}

static bool add_entry(options *result, const option_info *option, const char *text) {
    const char *const equals = strchrnul(text, '=');
    if (equals == text || (!*equals && !label_shows(option, '[')))
        return false;
    const char *const key = arena_print(&result->memory, "%s.%.*s", option->key, (int)(equals - text), text);
    return ARENA_PUSH(&result->memory, result->settings,
                      (scene_setting){option->name, key, *equals ? equals + 1 : "1"});
}

static bool store_value(options *result, const option_info *option, const char *value) {
    void *const member = (char *)result + option->offset;
    switch (option->kind) {
    case OPTION_SCENE:
        return ARENA_PUSH(&result->memory, result->settings, (scene_setting){option->name, option->key, value});
    case OPTION_SCENE_ENTRY: return add_entry(result, option, value);
    case OPTION_FLAG: *(bool *)member = true; return true;
    case OPTION_TEXT: *(const char **)member = value; return *value;
    case OPTION_TEXT_LIST: return ARENA_PUSH(&result->memory, *(text_list *)member, value);
    case OPTION_NUMBER: value = read_number(option, value, member); return value && !*value;
    case OPTION_PAIR: return read_pair(option, value, member);
    case OPTION_BACKEND:
        *(scrim_backend *)member = strcmp(value, "cpu") == 0 ? SCRIM_BACKEND_CPU : SCRIM_BACKEND_VULKAN;
        return strcmp(value, "cpu") == 0 || strcmp(value, "vulkan") == 0;
    }
    return false;
}

/* Sets `attached` to a value that is part of the word. */
static const option_info *find_option(options *result, const char *word, const char **attached) {
    const bool is_long = word[1] == '-';
    const char *const start = word + 1 + is_long, *const equals = strchrnul(start, '=');
    suggestion meant = {arena_string(&result->memory, start, (size_t)(equals - start))};
    for (size_t i = 0; i < option_count; i++)
        suggest_offer(&meant, option_table[i].name);
    /* "-output" is a slip for --output, and not -o with the value "utput". */
    const bool lacks_dash = !is_long && meant.best && strcmp(meant.best, meant.typed) == 0;
    for (const option_info *option = option_table; option < option_table + option_count && !lacks_dash; option++) {
        if (is_long ? strcmp(meant.typed, option->name) == 0 : word[1] == option->letter) {
            *attached = is_long ? (*equals ? equals + 1 : NULL) : (word[2] ? word + 2 : NULL);
            return option;
        }
    }
    report_usage("unknown option '%s'%s", word, suggest_phrase(&meant, "--", "; try --help"));
    return NULL;
}

static exit_status parse_option(parser *state, const char *word) {
    const char *value = NULL;
    const option_info *const option = find_option(state->result, word, &value);
    if (!option)
        return STATUS_USAGE;
    if (value && !option->argument)
        return report_usage("--%s takes no value", option->name);
    if (!value && option->argument) {
        if (state->next == state->end || strncmp(*state->next, "--", 2) == 0)
            return report_usage("%s needs a value: %s %s", word, word, option->argument);
        value = *state->next++;
    }
    ARENA_PUSH(&state->result->memory, state->seen, option);
    return store_value(state->result, option, value ? value : "true") ? STATUS_SUCCESS : refuse_value(option, value);
}

static exit_status parse_command(options *result, const char *word, int position) {
    if (strcmp(word, "help") == 0) {
        result->help = true;
        return STATUS_SUCCESS;
    }
    suggestion meant = {word};
    for (command_id command = 0; command < COMMAND_COUNT; command++) {
        suggest_offer(&meant, command_table[command].name);
        if (strcmp(word, command_table[command].name) == 0) {
            result->command = command;
            result->command_position = position;
            return STATUS_SUCCESS;
        }
    }
    if (strchr(word, '.'))
        return report_usage("a command must come first, as in: scrim render %s -o out.png", word);
    return report_usage("unknown command '%s'%s", word, suggest_phrase(&meant, "", "; try 'scrim --help'"));
}

static exit_status check_against_command(const parser *state) {
    const options *const result = state->result;
    if (result->command == COMMAND_COUNT)
        return report_usage("no command; try 'scrim render MODEL -o out.png', or 'scrim --help'");
    const command_info *const command = &command_table[result->command];
    for (size_t i = 0; i < state->seen.count; i++)
        if (!option_serves(state->seen.items[i], result->command))
            return report_usage("'%s' has no option --%s; try 'scrim %s --help'", command->name,
                                state->seen.items[i]->name, command->name);
    /* An effect can be drawn with no input. */
    const bool draws_nothing = command->least_inputs == 0 && command->most_inputs > 0 && result->inputs.count == 0 &&
                               !options_setting(result, "effect.file") && !options_setting(result, "screen_effects");
    if (result->inputs.count < command->least_inputs || draws_nothing)
        return report_usage("an input is missing; usage: scrim %s %s", command->name, command->operands);
    if (result->inputs.count > command->most_inputs)
        return report_usage("'%s' is one input too many; usage: scrim %s %s",
                            result->inputs.items[command->most_inputs], command->name, command->operands);
    return STATUS_SUCCESS;
}

static exit_status parse_words(parser *state) {
    options *const result = state->result;
    bool options_ended = false;
    exit_status status = STATUS_SUCCESS;
    while (state->next < state->end && status == STATUS_SUCCESS) {
        const char *const word = *state->next++;
        if (!options_ended && strcmp(word, "--") == 0)
            options_ended = true;
        else if (!options_ended && word[0] == '-' && word[1])
            status = parse_option(state, word);
        else if (result->command == COMMAND_COUNT)
            status = parse_command(result, word, (int)(state->next - 1 - result->arguments));
        else
            ARENA_PUSH(&result->memory, result->inputs, word);
    }
    return status != STATUS_SUCCESS || result->help || result->version ? status : check_against_command(state);
}

exit_status options_parse(options *result, int count, char **arguments, command_id command) {
    jmp_buf out_of_memory;
    *result = (options){.memory.on_failure = &out_of_memory, .arguments = arguments, .command = command};
    exit_status status;
    if (setjmp(out_of_memory))
        status = report_failure("out of memory");
    else
        status = parse_words(&(parser){result, arguments + (count > 0), arguments + count});
    result->memory.on_failure = NULL;
    return status;
}

const char *options_setting(const options *given, const char *key) {
    for (size_t i = given->settings.count; i--;)
        if (strcmp(given->settings.items[i].key, key) == 0)
            return given->settings.items[i].value;
    return NULL;
}
