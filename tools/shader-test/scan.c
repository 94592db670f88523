#include <ctype.h>

#include "runner.h"

static const char *skip_blanks(const char *text) { return text + strspn(text, " \t\r"); }
static bool is_word(char c) { return isalnum((unsigned char)c) || c == '_' || c == '-'; }

bool scan_is_over(scanner line) { return strchr("%\n", *skip_blanks(line.next)) != NULL; }

bool scan_text(scanner *line, const char *text) {
    const char *next = skip_blanks(line->next);
    for (; *text; text++) {
        if (*text == ' ')
            next = skip_blanks(next);
        else if (*next++ != *text)
            return false;
    }
    if (is_word(text[-1]) && is_word(*next))
        return false;
    line->next = next;
    return true;
}

bool scan_word(scanner *line, bool is_float, uint32_t *bits) {
    const char *start = skip_blanks(line->next);
    char *end;
    const uint32_t word = is_float ? float_bits(strtof(start, &end)) : (uint32_t)strtoll(start, &end, 0);
    if (*start == '\n' || end == start)
        return false;
    *bits = word;
    line->next = end + (is_float && *end == 'f');
    return true;
}

bool scan_uint(scanner *line, uint32_t *value) { return scan_word(line, false, value); }

bool scan_float(scanner *line, float *value) {
    uint32_t bits;
    if (!scan_word(line, true, &bits))
        return false;
    *value = bits_float(bits);
    return true;
}

uint32_t scan_tuple(scanner *line, bool is_float, uint32_t words[4]) {
    uint32_t count = 0;
    if (!scan_text(line, "("))
        return 0;
    while (count < 4 && scan_word(line, is_float, &words[count]) && (count++, scan_text(line, ",")))
        continue;
    return scan_text(line, ")") ? count : 0;
}

typedef struct named_value {
    const char *name;
    int value;
} named_value;

static int scan_named(scanner *line, const named_value *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (scan_text(line, names[i].name))
            return names[i].value;
    return 0;
}

bool scan_comparison(scanner *line, scrim_comparison *comparison) {
    static const named_value NAMES[] = {
        {"never", SCRIM_COMPARISON_NEVER},
        {"always", SCRIM_COMPARISON_ALWAYS},
        {"equal", SCRIM_COMPARISON_EQUAL},
        {"not equal", SCRIM_COMPARISON_NOT_EQUAL},
        {"less equal", SCRIM_COMPARISON_LESS_EQUAL},
        {"less", SCRIM_COMPARISON_LESS},
        {"greater equal", SCRIM_COMPARISON_GREATER_EQUAL},
        {"greater", SCRIM_COMPARISON_GREATER},
    };
    *comparison = (scrim_comparison)scan_named(line, NAMES, COUNT_OF(NAMES));
    return *comparison != SCRIM_COMPARISON_DEFAULT;
}

bool scan_format(scanner *line, scrim_format *format) {
    static const named_value NAMES[] = {
        {"r32g32b32a32-float", SCRIM_FORMAT_RGBA32_FLOAT},
        {"r32g32b32a32-uint", SCRIM_FORMAT_RGBA32_UINT},
        {"r32g32b32a32-sint", SCRIM_FORMAT_RGBA32_SINT},
        {"r32g32-float", SCRIM_FORMAT_RG32_FLOAT},
        {"r32g32-uint", SCRIM_FORMAT_RG32_UINT},
        {"r32g32-sint", SCRIM_FORMAT_RG32_SINT},
        {"r32-float", SCRIM_FORMAT_R32_FLOAT},
        {"r32-float-shadow", SCRIM_FORMAT_R32_FLOAT},
        {"r32-uint", SCRIM_FORMAT_R32_UINT},
        {"r32-typeless", SCRIM_FORMAT_R32_UINT},
        {"r32-sint", SCRIM_FORMAT_R32_SINT},
    };
    *format = (scrim_format)scan_named(line, NAMES, COUNT_OF(NAMES));
    return *format != SCRIM_FORMAT_UNKNOWN;
}

static bool scan_term(scanner *line, uint32_t model) {
    if (scan_text(line, "!"))
        return !scan_term(line, model);
    const bool at_least = scan_text(line, "sm >=") || scan_text(line, "shader model >=");
    float version = 0;
    if ((at_least || scan_text(line, "sm <") || scan_text(line, "shader model <")) && scan_float(line, &version))
        return (model >= (uint32_t)(version * 10 + 0.5f)) == at_least;
    line->next += strcspn(line->next, "&|)\n");
    return false;
}

bool scan_condition(scanner *line, uint32_t model) {
    bool any = false;
    scan_text(line, "(");
    do {
        bool all = true;
        do
            all &= scan_term(line, model);
        while (scan_text(line, "&"));
        any |= all;
    } while (scan_text(line, "|"));
    scan_text(line, ")");
    return any;
}
