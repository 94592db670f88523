/* The words and numbers of a statement, in OBJ and MTL alike. */
#include "base/ascii.h"
#include "formats/obj/obj.h"

bool obj_take_keyword(const char **at, const char *keyword) {
    const char *next = ascii_after_prefix(*at, keyword);
    if (!next || (unsigned char)*next > ' ')
        return false;
    *at = obj_skip_blanks(next);
    return true;
}

static bool ends_word(char c) { return (unsigned char)c <= ' ' || c == '\\' || c == '#'; }

/* Exporters that follow their locale write a decimal comma, and some leave a suffix. */
static const char *parse_odd_number(const char *at, double *value) {
    char word[64] = {0};
    for (size_t i = 0; !ends_word(*at); i++, at++)
        if (i + 1 < sizeof word)
            word[i] = *at == ',' ? '.' : *at;
    return number_parse(word, value) ? at : NULL;
}

size_t obj_take_floats(const char **at, float *values, size_t room) {
    size_t count = 0;
    for (double value; count < room && !obj_ends_line(**at); values[count++] = (float)value) {
        const char *end = number_parse(*at, &value);
        if (end && !ends_word(*end))
            end = parse_odd_number(*at, &value);
        if (!end)
            break;
        *at = obj_skip_blanks(end);
    }
    return count;
}

char *obj_copy_rest_of_line(arena *memory, const char *at) {
    const char *end = obj_line_end(at);
    while (end > at && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    const bool quoted = end - at >= 2 && *at == '"' && end[-1] == '"';
    return arena_string(memory, at + quoted, (size_t)(end - at) - (quoted ? 2 : 0));
}
