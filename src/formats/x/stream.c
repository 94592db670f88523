#include "formats/x/stream.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/ascii.h"
#include "base/text.h"
#include "formats/bytes.h"
#include "formats/number.h"

enum { HEADER_SIZE = 16, GUID_SIZE = 16 };
enum {
    BINARY_NAME = 1,
    BINARY_STRING = 2,
    BINARY_INTEGER = 3,
    BINARY_GUID = 5,
    BINARY_INTEGER_LIST = 6,
    BINARY_FLOAT_LIST = 7,
    BINARY_OPEN = 10,
    BINARY_CLOSE = 11,
    BINARY_TEMPLATE = 31,
    BINARY_LAST = 52,
};

typedef enum token { TOKEN_END, TOKEN_OPEN, TOKEN_CLOSE, TOKEN_NAME, TOKEN_STRING, TOKEN_NUMBER } token;

void x_fail(const x_stream *x, scrim_error_code code, const char *format, ...) {
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (x->binary)
        loader_fail(x->load, code, "byte %zu%s: %s", x->start_offset + (size_t)(x->at - x->start),
                    x->compressed ? " once inflated" : "", cause);
    loader_fail_in_text(x->load, code, x->start, x->at, cause);
}

static _Noreturn void fail_cut_short(x_stream *x) {
    x->at = x->end;
    x_fail(x, SCRIM_ERROR_BAD_FILE, "the file is cut short%s%s", x->object ? " inside " : "",
           x->object ? text_show(x->object).text : "");
}

/* ---- The header ---- */

static size_t header_offset(const char *data, size_t size) {
    size_t offset = 0;
    while (offset < size && data[offset] && strchr(" \t\r\n", data[offset]))
        offset++;
    return offset;
}

bool x_has_signature(const char *data, size_t size) {
    const size_t offset = header_offset(data, size);
    return size - offset >= 4 && !memcmp(data + offset, "xof ", 4);
}

void x_open(x_stream *x, loader *load, const char *data, size_t size) {
    const char *header = data + header_offset(data, size), *encoding = header + 8;
    *x = (x_stream){.load = load, .start = data, .at = header, .end = data + size};
    if (x->end - header < HEADER_SIZE)
        fail_cut_short(x);
    x->compressed = !memcmp(encoding, "tzip", 4) || !memcmp(encoding, "bzip", 4);
    if (!x->compressed && memcmp(encoding, "txt", 3) != 0 && memcmp(encoding, "bin", 3) != 0)
        x_fail(x, SCRIM_ERROR_BAD_FILE, "the header names none of the encodings txt, bin, tzip and bzip");
    x->binary = encoding[0] == 'b';
    x->float_size = memcmp(header + 12, "0064", 4) ? 4 : 8;
    x->enclosing = ARENA_ARRAY(&load->scratch, const char *, MODEL_MAX_DEPTH);
    x->at += HEADER_SIZE;
    if (x->compressed)
        x_inflate(x);
}

/* ---- Text ---- */

/* Old editors end a file with ^Z, and some tools pad it with zeros. */
static bool is_blank(char c) { return (unsigned char)c <= ' '; }
static bool is_separator(char c) { return c == ';' || c == ',' || is_blank(c); }
static bool ends_word(char c) { return is_separator(c) || c == '{' || c == '}' || c == '"' || c == '<'; }

static void skip_comment(x_stream *x) {
    while (x->at < x->end && *x->at != '\n' && *x->at != '\r')
        x->at++;
}

static token peek_text(x_stream *x) {
    for (double unused;;) {
        while (x->at < x->end && is_separator(*x->at))
            x->at++;
        if (x->at == x->end)
            return TOKEN_END;
        if (x->at[0] == '#' || (x->at[0] == '/' && x->at[1] == '/')) {
            skip_comment(x);
            continue;
        }
        switch (*x->at) {
        case '{': return TOKEN_OPEN;
        case '}': return TOKEN_CLOSE;
        case '"': return TOKEN_STRING;
        case '<': /* a GUID */
            while (x->at < x->end && !strchr(">{}", *x->at))
                x->at++;
            x->at += *x->at == '>';
            continue;
        default: return number_parse(x->at, &unused) ? TOKEN_NUMBER : TOKEN_NAME;
        }
    }
}

static const char *take_text_word(x_stream *x, size_t *length) {
    const char *word = x->at;
    do
        x->at++;
    while (!ends_word(*x->at) && !(x->at[0] == '/' && x->at[1] == '/'));
    *length = (size_t)(x->at - word);
    return word;
}

static const char *take_text_string(x_stream *x, size_t *length) {
    const char *text = x->at + 1, *close = memchr(text, '"', (size_t)(x->end - text));
    if (!close)
        fail_cut_short(x);
    *length = (size_t)(close - text);
    x->at = close + 1;
    return text;
}

/* Exporters copy names from the modelling program, with spaces, digits first, or "#": a name runs to the brace. */
static const char *take_text_name(x_stream *x) {
    const token first = peek_text(x);
    if (first != TOKEN_NAME && first != TOKEN_NUMBER && first != TOKEN_STRING)
        return "";
    size_t length;
    const char *name = first == TOKEN_STRING ? take_text_string(x, &length) : x->at;
    if (first != TOKEN_STRING) {
        while (x->at < x->end && (!*x->at || !strchr("{}<;\r\n", *x->at)) && !(x->at[0] == '/' && x->at[1] == '/'))
            x->at++;
        for (length = (size_t)(x->at - name); length && is_blank(name[length - 1]);)
            length--;
    }
    return arena_string(x->load->memory, name, length);
}

/* ---- Binary ---- */

static const char *take_bytes(x_stream *x, size_t size) {
    if (size > (size_t)(x->end - x->at))
        fail_cut_short(x);
    x->at += size;
    return x->at - size;
}

static size_t number_size(const x_stream *x) { return x->list_holds_floats ? x->float_size : sizeof(uint32_t); }

static void begin_list(x_stream *x, uint16_t code) {
    x->list_left = code == BINARY_INTEGER ? 1 : load_u32(take_bytes(x, 4));
    x->list_holds_floats = code == BINARY_FLOAT_LIST;
    if (x->list_left * number_size(x) > (size_t)(x->end - x->at))
        fail_cut_short(x);
}

static token peek_binary(x_stream *x) {
    while (!x->list_left) {
        if (x->end - x->at < 2)
            return TOKEN_END;
        const uint16_t code = load_u16(x->at);
        switch (code) {
        case BINARY_NAME:
        case BINARY_TEMPLATE: return TOKEN_NAME;
        case BINARY_STRING: return TOKEN_STRING;
        case BINARY_OPEN: return TOKEN_OPEN;
        case BINARY_CLOSE: return TOKEN_CLOSE;
        case BINARY_GUID: take_bytes(x, 2 + GUID_SIZE); break;
        case BINARY_INTEGER:
        case BINARY_INTEGER_LIST:
        case BINARY_FLOAT_LIST:
            x->at += 2;
            begin_list(x, code);
            break;
        default: /* punctuation, or a type in a template */
            if (code > BINARY_LAST)
                x_fail(x, SCRIM_ERROR_BAD_FILE, "%u is not a token", code);
            x->at += 2;
        }
    }
    return TOKEN_NUMBER;
}

static const char *take_binary_text(x_stream *x, size_t *length) {
    if (load_u16(take_bytes(x, 2)) == BINARY_TEMPLATE) {
        *length = strlen("template");
        return "template";
    }
    *length = load_u32(take_bytes(x, 4));
    return take_bytes(x, *length);
}

/* ---- Either ---- */

static token peek(x_stream *x) { return x->binary ? peek_binary(x) : peek_text(x); }

/* Passes the token that `peek` has just returned; a binary list goes as a whole. */
static const char *take(x_stream *x, token kind, size_t *length) {
    *length = 0;
    if (kind == TOKEN_END)
        fail_cut_short(x);
    if (kind == TOKEN_OPEN || kind == TOKEN_CLOSE)
        return take_bytes(x, x->binary ? 2 : 1);
    if (!x->binary)
        return kind == TOKEN_STRING ? take_text_string(x, length) : take_text_word(x, length);
    if (kind != TOKEN_NUMBER)
        return take_binary_text(x, length);
    const size_t size = x->list_left * number_size(x);
    x->list_left = 0;
    return take_bytes(x, size);
}

static void drop(x_stream *x, token kind) {
    size_t length;
    take(x, kind, &length);
}

static const char *take_copy(x_stream *x, token kind) {
    size_t length;
    const char *text = take(x, kind, &length);
    return arena_string(x->load->memory, text, length);
}

static const char *take_name(x_stream *x) {
    if (!x->binary)
        return take_text_name(x);
    return peek(x) == TOKEN_NAME ? take_copy(x, TOKEN_NAME) : "";
}

static _Noreturn void fail_expecting(x_stream *x, const char *wanted) {
    static const char *const names[] = {[TOKEN_OPEN] = "\"{\"",
                                        [TOKEN_CLOSE] = "\"}\"",
                                        [TOKEN_NAME] = "a name",
                                        [TOKEN_STRING] = "a string",
                                        [TOKEN_NUMBER] = "a number"};
    const token found = peek(x);
    x_stream after = *x;
    drop(&after, found);
    if (found != TOKEN_CLOSE && peek(&after) == TOKEN_END) /* the cut fell inside this token */
        fail_cut_short(x);
    x_fail(x, SCRIM_ERROR_BAD_FILE, "expected %s%s%s, but found %s", wanted, x->object ? " in " : "",
           x->object ? text_show(x->object).text : "", names[found]);
}

static void skip_to_close(x_stream *x) {
    for (size_t depth = 1; depth;) {
        const token kind = peek(x);
        drop(x, kind);
        depth += kind == TOKEN_OPEN;
        depth -= kind == TOKEN_CLOSE;
    }
}

static void leave(x_stream *x) {
    x->depth--;
    x->object = x->depth ? x->enclosing[x->depth - 1] : NULL;
}

static void enter(x_stream *x, const char *type) {
    if (x->depth == MODEL_MAX_DEPTH)
        x_fail(x, SCRIM_ERROR_LIMIT, "objects are nested past the limit of %d", MODEL_MAX_DEPTH);
    x->object = x->enclosing[x->depth++] = type;
}

void x_skip(x_stream *x) {
    skip_to_close(x);
    leave(x);
}

bool x_next(x_stream *x, x_object *child) {
    for (;;) {
        const token kind = peek(x);
        if (kind == TOKEN_END && !x->depth)
            return false;
        if (kind == TOKEN_NAME) {
            child->type = take_copy(x, kind);
            child->name = take_name(x);
            const token next = peek(x);
            if (next == TOKEN_END)
                fail_cut_short(x);
            if (next != TOKEN_OPEN) /* stray words, such as a note that lacks its comment sign */
                continue;
            if (strstr(child->type, "\xc2\xa0")) /* or it would pass for an unknown type, and be skipped in silence */
                x_fail(x, SCRIM_ERROR_BAD_FILE, "a no-break space stands by this object's type; use a plain space");
            drop(x, TOKEN_OPEN);
            enter(x, child->type);
            return true;
        }
        drop(x, kind);
        if (kind == TOKEN_OPEN) {
            *child = (x_object){.name = take_name(x)};
            skip_to_close(x);
            return true;
        }
        if (kind == TOKEN_CLOSE && x->depth) { /* at the top level it is a stray one */
            leave(x);
            return false;
        }
    }
}

bool x_is(const x_object *object, const char *type) {
    return object->type && ascii_equal_ignoring_case(object->type, type);
}

bool x_has_number(x_stream *x) { return peek(x) == TOKEN_NUMBER; }

static double binary_number(x_stream *x) {
    if (!x->list_left && peek_binary(x) != TOKEN_NUMBER)
        fail_expecting(x, "a number");
    const char *at = x->at;
    x->at += number_size(x);
    x->list_left--;
    if (!x->list_holds_floats)
        return load_u32(at);
    if (x->float_size == sizeof(float))
        return bits_float(load_u32(at));
    double value;
    memcpy(&value, at, sizeof value);
    return value;
}

static const char *skip_separators(const char *at) {
    while (*at && is_separator(*at))
        at++;
    return at;
}

double x_number(x_stream *x) {
    if (x->binary)
        return binary_number(x);
    double value = 0;
    x->at = skip_separators(x->at);
    const char *end = number_parse(x->at, &value);
    if (!end && peek_text(x) != TOKEN_NUMBER)
        fail_expecting(x, "a number");
    x->at = end ? end : number_parse(x->at, &value);
    x->at += *x->at == 'f';
    return value;
}

uint32_t x_integer(x_stream *x) {
    if (!x->binary) { /* most of a file is short indices */
        const char *start = skip_separators(x->at), *at = start;
        uint32_t value = 0;
        while (ascii_is_digit(*at) && at - start < 9)
            value = value * 10 + (uint32_t)(*at++ - '0');
        if (at > start && is_separator(*at)) {
            x->at = at;
            return value;
        }
    }
    const double value = x_number(x);
    if (!(value >= INT32_MIN && value <= UINT32_MAX) || value != (double)(int64_t)value)
        x_fail(x, SCRIM_ERROR_BAD_FILE, "expected a whole number of 32 bits in %s", text_show(x->object).text);
    return (uint32_t)(int64_t)value;
}

void x_floats(x_stream *x, float *values, size_t count) {
    if (x->binary && count && x_has_number(x) && x->list_holds_floats && x->float_size == sizeof *values &&
        x->list_left >= count) {
        memcpy(values, take_bytes(x, count * sizeof *values), count * sizeof *values);
        x->list_left -= (uint32_t)count;
        return;
    }
    for (size_t i = 0; i < count; i++)
        values[i] = (float)x_number(x);
}

uint32_t x_count(x_stream *x, size_t numbers_each, const char *what) {
    const uint32_t count = x_integer(x);
    if (count * numbers_each * (x->binary ? 4 : 2) > (size_t)(x->end - x->at))
        x_fail(x, SCRIM_ERROR_BAD_FILE, "the file is cut short: the rest of it cannot hold %u %s", count, what);
    return count;
}

const char *x_string(x_stream *x) {
    if (peek(x) == TOKEN_CLOSE)
        return "";
    if (peek(x) == TOKEN_NAME) /* the quotes were left out */
        return take_name(x);
    if (peek(x) != TOKEN_STRING)
        fail_expecting(x, "a string");
    return take_copy(x, TOKEN_STRING);
}
