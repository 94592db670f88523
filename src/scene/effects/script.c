#include "scene/effects/script.h"

#include <stdlib.h>

#include "base/suggest.h"
#include "scene/effects/meaning.h"

enum { NO_PASS = -1, MAX_LOOP_DEPTH = 16 };

typedef struct script_parser {
    script *result;
    assets *store;
    scrim_effect *effect;
    const scrim_technique_info *technique;
    int pass; /* whose script is being read */
    uint32_t open_loops[MAX_LOOP_DEPTH], loop_depth;
    size_t commands_read;
    scrim_error *error;
} script_parser;

/* `Name3=value` */
typedef struct command {
    const char *name, *value;
    uint32_t number;
    step_kind kind;
} command;

static bool add(script_parser *parser, step next) {
    script *const result = parser->result;
    const bool is_routine = next.kind == STEP_DRAW_GEOMETRY || (next.kind <= STEP_SET_CLEAR_DEPTH && !next.target) ||
                            (next.kind == STEP_VIEW_FROM && next.index == SCRIM_MAX_LIGHTS);
    result->is_needed |= !is_routine;
    result->has_external |= next.kind == STEP_EXTERNAL;
    result->draws_geometry |= next.kind == STEP_DRAW_GEOMETRY;
    return ARENA_PUSH(&parser->store->memory, result->steps, next);
}

/* Takes a number off the end of the text, as in "Color1". */
static uint32_t trailing_number(const char *text, size_t *length, uint32_t otherwise) {
    const size_t whole = strlen(text);
    *length = ascii_length_before_digits(text, whole);
    return *length < whole ? (uint32_t)MIN(strtoul(text + *length, NULL, 10), 1000) : otherwise;
}

static bool read_target(script_parser *parser, const command *given) {
    scrim_parameter *const parameter = scrim_effect_parameter(parser->effect, given->value);
    surface *target = NULL;
    if (parameter && !script_find_target(parser->result, parser->store, parameter, &target, parser->error))
        return false;
    const bool wants_depth = given->kind == STEP_DEPTH_TARGET;
    if (*given->value && (!target || scene_surface_is_depth(target) != wants_depth))
        return FAIL(parser->error, SCRIM_ERROR_COMPILE, "'%s' is not a texture with the semantic %s", given->value,
                    wants_depth ? "RENDERDEPTHSTENCILTARGET" : "RENDERCOLORTARGET");
    if (given->number >= SCRIM_MAX_TARGETS)
        return FAIL(parser->error, SCRIM_ERROR_COMPILE, "there is no target %u", given->number);
    return add(parser, (step){given->kind, given->number, target});
}

static bool read_parameter(script_parser *parser, const command *given) {
    scrim_parameter *const parameter = scrim_effect_parameter(parser->effect, given->value);
    if (!parameter || scrim_parameter_describe(parameter)->kind != SCRIM_PARAMETER_NUMBERS)
        return FAIL(parser->error, SCRIM_ERROR_COMPILE, "'%s' is not a parameter that holds numbers", given->value);
    if (given->kind == STEP_LOOP) {
        if (parser->loop_depth == MAX_LOOP_DEPTH)
            return FAIL(parser->error, SCRIM_ERROR_LIMIT, "loops nest deeper than the limit of %d", MAX_LOOP_DEPTH);
        parser->open_loops[parser->loop_depth++] = (uint32_t)parser->result->steps.count;
    }
    return add(parser, (step){given->kind, .parameter = parameter});
}

static bool read_loop_end(script_parser *parser, const command *given) {
    if (!parser->loop_depth)
        return FAIL(parser->error, SCRIM_ERROR_COMPILE, "%s has no LoopByCount before it", given->name);
    parser->result->steps.items[parser->open_loops[--parser->loop_depth]].index = (uint32_t)parser->result->steps.count;
    return add(parser, (step){STEP_LOOP_END});
}

static bool read_clear(script_parser *parser, const command *given) {
    size_t length;
    const uint32_t slot = trailing_number(given->value, &length, SCRIM_MAX_TARGETS);
    if (length == 5 && ascii_after_prefix(given->value, "Color"))
        return add(parser, (step){STEP_CLEAR_COLOR, slot});
    if (length == 5 && ascii_after_prefix(given->value, "Depth"))
        return add(parser, (step){STEP_CLEAR_DEPTH});
    /* The stencil is cleared with the depth. */
    return ascii_equal_ignoring_case(given->value, "Stencil") ||
           FAIL(parser->error, SCRIM_ERROR_COMPILE, "cannot clear '%s'", given->value);
}

static bool read_draw(script_parser *parser, const command *given) {
    const bool is_buffer = ascii_equal_ignoring_case(given->value, "Buffer");
    if (!is_buffer && !ascii_equal_ignoring_case(given->value, "Geometry") &&
        !ascii_equal_ignoring_case(given->value, "Scene"))
        return FAIL(parser->error, SCRIM_ERROR_COMPILE, "Draw takes Geometry or Buffer, not '%s'", given->value);
    if (parser->pass == NO_PASS)
        return FAIL(parser->error, SCRIM_ERROR_COMPILE, "Draw belongs in the script of a pass");
    return add(parser, (step){is_buffer ? STEP_DRAW_BUFFER : STEP_DRAW_GEOMETRY, (uint32_t)parser->pass});
}

static bool read_plain(script_parser *parser, const command *given) {
    size_t length;
    const uint32_t light = ascii_contains_ignoring_case(given->value, "light")
                               ? trailing_number(given->value, &length, 0)
                               : SCRIM_MAX_LIGHTS;
    return add(parser, (step){given->kind, light});
}

static bool read_script(script_parser *parser, const char *text);

static bool add_pass(script_parser *parser, uint32_t index) {
    const char *const text = annotation_text(parser->technique->passes[index].annotations, "Script");
    parser->pass = (int)index;
    if (!read_script(parser, text && *text ? text : "Draw=Geometry"))
        return false;
    parser->pass = NO_PASS;
    return true;
}

static bool read_pass(script_parser *parser, const command *given) {
    if (parser->pass != NO_PASS)
        return FAIL(parser->error, SCRIM_ERROR_COMPILE, "Pass belongs in the script of a technique");
    suggestion meant = {given->value};
    for (uint32_t i = 0; i < parser->technique->pass_count; i++) {
        suggest_offer(&meant, parser->technique->passes[i].name);
        if (ascii_equal_ignoring_case(given->value, parser->technique->passes[i].name))
            return add_pass(parser, i);
    }
    return FAIL(parser->error, SCRIM_ERROR_COMPILE, "there is no pass '%s'%s", given->value,
                suggest_phrase(&meant, "", ""));
}

static const struct {
    const char *name;
    bool (*read)(script_parser *parser, const command *given); /* NULL: only a hint to the host */
    step_kind kind;
} commands[] = {
    {"RenderColorTarget", read_target, STEP_COLOR_TARGET},
    {"RenderDepthStencilTarget", read_target, STEP_DEPTH_TARGET},
    {"ClearSetColor", read_parameter, STEP_SET_CLEAR_COLOR},
    {"ClearSetDepth", read_parameter, STEP_SET_CLEAR_DEPTH},
    {"Clear", read_clear},
    {"ScriptExternal", read_plain, STEP_EXTERNAL},
    {"Pass", read_pass},
    {"Draw", read_draw},
    {"RenderPort", read_plain, STEP_VIEW_FROM},
    {"LoopByCount", read_parameter, STEP_LOOP},
    {"LoopGetIndex", read_parameter, STEP_LOOP_INDEX},
    {"LoopEnd", read_loop_end},
    {"ScriptSignature"},
    {"Hint"},
};

static bool read_command(script_parser *parser, char *text) {
    char *const equals = strchrnul(text, '=');
    command given = {text, equals + (*equals == '=')};
    *equals = '\0';
    size_t length;
    given.number = trailing_number(text, &length, 0);
    text[length] = '\0';
    suggestion meant = {text};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        given.kind = commands[i].kind;
        if (ascii_equal_ignoring_case(text, commands[i].name))
            return !commands[i].read || commands[i].read(parser, &given);
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        suggest_offer(&meant, commands[i].name);
    return FAIL(parser->error, SCRIM_ERROR_UNSUPPORTED, "unknown command '%s'%s", text, suggest_phrase(&meant, "", ""));
}

static bool read_script(script_parser *parser, const char *text) {
    while (*text) {
        char statement[256];
        size_t length = 0;
        for (; *text && *text != ';'; text++)
            if ((unsigned char)*text > ' ' && length + 1 < sizeof statement)
                statement[length++] = *text;
        text += *text == ';';
        statement[length] = '\0';
        if (++parser->commands_read > SCRIPT_MAX_STEPS)
            return FAIL(parser->error, SCRIM_ERROR_LIMIT, "more than the limit of %d commands", SCRIPT_MAX_STEPS);
        if (length && !read_command(parser, statement))
            return false;
    }
    return true;
}

static bool read_technique(script_parser *parser) {
    const char *const text = annotation_text(parser->technique->annotations, "Script");
    if (text && !read_script(parser, text))
        return false;
    for (uint32_t i = 0; !(text && *text) && i < parser->technique->pass_count; i++)
        if (!add_pass(parser, i))
            return false;
    return !parser->loop_depth || FAIL(parser->error, SCRIM_ERROR_COMPILE, "LoopByCount has no LoopEnd");
}

bool script_parse(script *result, assets *store, scrim_effect *effect, scrim_error *error) {
    const scrim_parameter *const global = scrim_effect_parameter_by_semantic(effect, "StandardsGlobal");
    const char *const order =
        global ? annotation_text(scrim_parameter_describe(global)->annotations, "ScriptOrder") : NULL;
    if (order && ascii_equal_ignoring_case(order, "preprocess"))
        result->order = ORDER_PREPROCESS;
    else if (order && ascii_equal_ignoring_case(order, "postprocess"))
        result->order = ORDER_POSTPROCESS;
    script_parser parser = {result, store, effect, scrim_effect_current_technique(effect), NO_PASS, .error = error};
    if (read_technique(&parser))
        return true;
    if (parser.pass == NO_PASS)
        error_prefix(error, "the script of technique '%s': ", parser.technique->name);
    else
        error_prefix(error, "the script of pass '%s': ", parser.technique->passes[parser.pass].name);
    return false;
}

void script_draw_screen(script *plain) {
    for (size_t i = 0; i < plain->steps.count; i++)
        if (plain->steps.items[i].kind == STEP_DRAW_GEOMETRY)
            plain->steps.items[i].kind = STEP_DRAW_BUFFER;
    plain->draws_geometry = false;
}
