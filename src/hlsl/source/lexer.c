#include "hlsl/source/lexer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/ascii.h"
#include "base/default_floats.h"

enum { FIRST_PUNCTUATOR = TOKEN_OTHER + 1 };

static bool starts_identifier(char c) { return ascii_is_letter(c) || c == '_'; }

static uint32_t digit_value(char c) {
    return ascii_is_digit(c) ? c - '0' : ascii_is_letter(c) ? ascii_lower(c) - 'a' + 10 : 99;
}

static const char *skip_while(const char *text, bool (*test)(char)) {
    while (test(*text))
        text++;
    return text;
}

void hlsl_vocabulary_init(hlsl_vocabulary *vocabulary, hlsl_context *context) {
    static const char *const SPELLINGS[] = {
#define X(name, spelling) spelling,
        HLSL_PUNCTUATORS(X)
#undef X
    };
    *vocabulary = (hlsl_vocabulary){.context = context};
    vocabulary->spellings[TOKEN_END] = hlsl_intern(context, "end of file", strlen("end of file"));
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        vocabulary->spellings[FIRST_PUNCTUATOR + i] = hlsl_intern(context, SPELLINGS[i], strlen(SPELLINGS[i]));
        if (!SPELLINGS[i][1])
            vocabulary->single[(uint8_t)SPELLINGS[i][0]] = (uint8_t)(FIRST_PUNCTUATOR + i);
    }
}

hlsl_lexer hlsl_lexer_create(const hlsl_vocabulary *vocabulary, const char *text, size_t size, hlsl_location first) {
    return (hlsl_lexer){vocabulary, text, text, text + size, first, .at_line_start = true};
}

static hlsl_location location_of(const hlsl_lexer *lexer, const char *text) {
    return lexer->first ? lexer->first + (uint32_t)(text - lexer->start) : 0;
}

/* The end of the blank or comment at `text`, or `text`. Also blank are the no-break space of code pasted from a web
 * page, in UTF-8 or a Windows code page, and the byte-order mark of files that were joined. */
static const char *skip_blank(const hlsl_lexer *lexer, const char *text) {
    if (*text == ' ' || *text == '\t' || *text == '\f' || *text == '\v' || *text == '\xa0')
        return text + 1;
    if (text[0] == '\xc2' && text[1] == '\xa0')
        return text + 2;
    if (text[0] == '/' && text[1] == '/') {
        const char *end = memchr(text, '\n', (size_t)(lexer->end - text));
        return end ? end : lexer->end;
    }
    if (text[0] == '/' && text[1] == '*') {
        const char *end = memmem(text + 2, (size_t)(lexer->end - text - 2), "*/", 2);
        if (!end)
            hlsl_error(lexer->vocabulary->context, location_of(lexer, text), "this comment is never closed");
        return end + 2;
    }
    return text[0] == '\xef' && text[1] == '\xbb' && text[2] == '\xbf' ? text + 3 : text;
}

bool hlsl_lexer_line_is_over(hlsl_lexer *lexer) {
    for (const char *end; (end = skip_blank(lexer, lexer->next)) != lexer->next; lexer->next = end)
        lexer->after_space = true;
    return *lexer->next == '\n' || lexer->next == lexer->end;
}

const char *hlsl_lex_file_name(hlsl_lexer *lexer) {
    if (hlsl_lexer_line_is_over(lexer) || (*lexer->next != '"' && *lexer->next != '<'))
        return NULL;
    const char *name = lexer->next + 1;
    const size_t length = strcspn(name, *lexer->next == '<' ? ">\n" : "\"\n");
    if (name[length] == '\n' || name[length] == '\0')
        return NULL;
    lexer->next = name + length + 1;
    return arena_string(&lexer->vocabulary->context->memory, name, length);
}

/* ---- Numbers ---- */

/* strtod follows the locale only in its decimal point, so it is given digits and an exponent without one. */
static double decimal_value(const char *text, const char *mantissa_end, long exponent) {
    enum { KEPT_DIGITS = 64 };
    char plain[KEPT_DIGITS + 32] = "0";
    size_t count = 1;
    for (bool in_fraction = false; text < mantissa_end; text++) {
        if (*text == '.') {
            in_fraction = true;
            continue;
        }
        exponent += (count > KEPT_DIGITS) - in_fraction;
        if (count <= KEPT_DIGITS && (count > 1 || *text != '0'))
            plain[count++] = *text;
    }
    snprintf(plain + count, sizeof plain - count, "e%ld", exponent);
    const fenv_t callers = default_floats_enter();
    const double value = strtod(plain, NULL);
    default_floats_leave(&callers);
    return value;
}

static const char *skip_exponent(const char *text) {
    if (ascii_lower(*text) != 'e')
        return text;
    const char *digits = text + 1 + (text[1] == '+' || text[1] == '-');
    return ascii_is_digit(*digits) ? skip_while(digits, ascii_is_digit) : text;
}

static uint32_t suffix_bit(char c) {
    return ascii_lower(c) == 'u'   ? SUFFIX_U
           : ascii_lower(c) == 'l' ? SUFFIX_L
           : ascii_lower(c) == 'f' ? SUFFIX_F
           : ascii_lower(c) == 'h' ? SUFFIX_H
                                   : 0;
}

/* In "1.xxx" the dot begins a swizzle; in "1.f" and "1.e3" it belongs to the number. */
static bool dot_continues_number(const char *dot) {
    return !starts_identifier(dot[1]) || skip_exponent(dot + 1) != dot + 1 ||
           (suffix_bit(dot[1]) && !ascii_is_word(dot[2]));
}

static const char *lex_suffix(const char *text, hlsl_token *token, uint32_t allowed) {
    const char *end = skip_while(text, ascii_is_word);
    for (const char *c = text; c < end; c++) {
        token->suffix |= suffix_bit(*c);
        if (!(suffix_bit(*c) & allowed) || end - text > (token->kind == TOKEN_FLOAT ? 2 : 3))
            token->kind = TOKEN_OTHER;
    }
    return end;
}

static const char *lex_integer(const char *digits, uint32_t base, hlsl_token *token) {
    token->kind = TOKEN_INTEGER;
    for (; digit_value(*digits) < base; digits++)
        if (__builtin_mul_overflow(token->integer, base, &token->integer) ||
            __builtin_add_overflow(token->integer, digit_value(*digits), &token->integer))
            token->kind = TOKEN_OTHER;
    return lex_suffix(digits, token, SUFFIX_U | SUFFIX_L);
}

/* Microsoft's printf writes 1.#INF, 1.#IND and 1.#QNAN, padded with zeros. */
static const char *lex_special_float(const char *hash, hlsl_token *token) {
    static const char *const NAMES[] = {"#INF", "#IND", "#QNAN", "#SNAN"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        if (!strncmp(hash, NAMES[i], strlen(NAMES[i]))) {
            token->real = i ? NAN : INFINITY;
            return skip_while(hash + strlen(NAMES[i]), ascii_is_digit);
        }
    }
    return hash;
}

static const char *lex_number(const char *text, hlsl_token *token) {
    enum { LARGEST_EXPONENT = 1 << 30 };
    if (text[0] == '0' && ascii_lower(text[1]) == 'x' && digit_value(text[2]) < 16)
        return lex_integer(text + 2, 16, token);
    const char *whole_end = skip_while(text, ascii_is_digit);
    const bool has_point = *whole_end == '.' && dot_continues_number(whole_end);
    const char *mantissa_end = has_point ? skip_while(whole_end + 1, ascii_is_digit) : whole_end;
    const char *end = skip_exponent(mantissa_end);
    if (end == whole_end && !(suffix_bit(*end) & (SUFFIX_F | SUFFIX_H)))
        return lex_integer(text, text[0] == '0' ? 8 : 10, token);

    const long exponent = end > mantissa_end ? strtol(mantissa_end + 1, NULL, 10) : 0;
    token->kind = TOKEN_FLOAT;
    token->real = decimal_value(text, mantissa_end, CLAMP(exponent, -LARGEST_EXPONENT, LARGEST_EXPONENT));
    if (end[-1] == '.')
        end = lex_special_float(end, token);
    return lex_suffix(end, token, SUFFIX_F | SUFFIX_H | SUFFIX_L);
}

/* ---- Strings and characters ---- */

/* Decodes the character or escape at `*text`. A backslash that starts no escape stays, as in a path. */
static char unescape(const char **text) {
    static const char NAMES[] = "abfnrtv\\'\"?", VALUES[] = "\a\b\f\n\r\t\v\\'\"?";
    const char *c = (*text)++;
    if (*c != '\\')
        return *c;
    const char *named = strchr(NAMES, c[1]);
    if (named) {
        ++*text;
        return VALUES[named - NAMES];
    }
    const uint32_t base = c[1] == 'x' ? 16 : 8;
    const char *digits = c + 1 + (base == 16);
    if (digit_value(*digits) >= base)
        return '\\';
    uint32_t value = 0;
    for (*text = digits; *text < c + 4 && digit_value(**text) < base; ++*text)
        value = value * base + digit_value(**text);
    return (char)value;
}

/* An open quote takes the rest of its line. */
static const char *lex_quoted(const hlsl_lexer *lexer, const char *text, hlsl_token *token) {
    const char *end = text + 1;
    for (; *end != *text; end += *end == '\\' && end[1] && end[1] != '\n' ? 2 : 1) {
        if (*end == '\n' || *end == '\0') {
            token->kind = TOKEN_OTHER;
            return end;
        }
    }
    char *decoded = ARENA_ARRAY(&lexer->vocabulary->context->memory, char, (size_t)(end - text));
    size_t length = 0;
    for (const char *c = text + 1; c < end;)
        decoded[length++] = unescape(&c);
    if (*text == '"') {
        token->kind = TOKEN_STRING;
        token->string = decoded;
    } else {
        token->kind = length == 1 ? TOKEN_INTEGER : TOKEN_OTHER;
        token->integer = (uint8_t)decoded[0];
    }
    return end + 1;
}

/* ---- Tokens ---- */

static hlsl_token_kind match_punctuator(const hlsl_vocabulary *vocabulary, const char *text) {
    if (text[1] == '=' || text[1] == text[0]) {
        for (uint32_t kind = FIRST_PUNCTUATOR; vocabulary->spellings[kind]->length > 1; kind++) {
            const hlsl_symbol *spelling = vocabulary->spellings[kind];
            if (spelling->text[0] == text[0] && !strncmp(spelling->text, text, spelling->length))
                return kind;
        }
    }
    return vocabulary->single[(uint8_t)*text];
}

static bool is_not_ascii(char c) { return (uint8_t)c >= 0x80; }

static const char *lex_token(const hlsl_lexer *lexer, const char *text, hlsl_token *token) {
    const hlsl_vocabulary *vocabulary = lexer->vocabulary;
    if (starts_identifier(*text)) {
        token->kind = TOKEN_IDENTIFIER;
        return skip_while(text, ascii_is_word);
    }
    if (ascii_is_digit(*text) || (*text == '.' && ascii_is_digit(text[1])))
        return lex_number(text, token);
    if (*text == '"' || *text == '\'')
        return lex_quoted(lexer, text, token);
    if (!is_not_ascii(*text) && vocabulary->single[(uint8_t)*text]) {
        token->kind = match_punctuator(vocabulary, text);
        token->symbol = vocabulary->spellings[token->kind];
        return text + token->symbol->length;
    }
    if (*text == '\0')
        hlsl_error(vocabulary->context, token->location,
                   "a zero byte: the file is binary, or is UTF-16 without a byte-order mark, or UTF-32");
    token->kind = TOKEN_OTHER;
    return is_not_ascii(*text) ? skip_while(text, is_not_ascii) : text + 1;
}

hlsl_token hlsl_lex(hlsl_lexer *lexer) {
    for (; hlsl_lexer_line_is_over(lexer) && lexer->next < lexer->end; lexer->next++)
        lexer->at_line_start = lexer->after_space = true;
    const char *text = lexer->next;
    hlsl_token token = {
        .starts_line = lexer->at_line_start, .after_space = lexer->after_space, .location = location_of(lexer, text)};
    lexer->at_line_start = lexer->after_space = false;
    if (text == lexer->end) {
        token.symbol = lexer->vocabulary->spellings[TOKEN_END];
        return token;
    }
    lexer->next = lex_token(lexer, text, &token);
    if (!token.symbol)
        token.symbol = hlsl_intern(lexer->vocabulary->context, text, (size_t)(lexer->next - text));
    return token;
}
