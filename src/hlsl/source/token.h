/* What the preprocessor hands to the parser. Keywords are identifiers; the parser marks their symbols. */
#ifndef SCRIM_HLSL_SOURCE_TOKEN_H
#define SCRIM_HLSL_SOURCE_TOKEN_H

#include <stdbool.h>
#include <stdint.h>

/* A place in the source, which only diagnostics can decode. Zero is nowhere in particular. */
typedef uint32_t hlsl_location;

/* clang-format off */

/* Longest first, which is the order in which they are matched. */
#define HLSL_PUNCTUATORS(X) \
    X(SHIFT_LEFT_ASSIGN, "<<=") X(SHIFT_RIGHT_ASSIGN, ">>=") X(ELLIPSIS, "...") \
    X(INCREMENT, "++") X(DECREMENT, "--") X(SHIFT_LEFT, "<<") X(SHIFT_RIGHT, ">>") \
    X(LESS_EQUAL, "<=") X(GREATER_EQUAL, ">=") X(EQUAL, "==") X(NOT_EQUAL, "!=") \
    X(LOGICAL_AND, "&&") X(LOGICAL_OR, "||") X(SCOPE, "::") X(HASH_HASH, "##") \
    X(PLUS_ASSIGN, "+=") X(MINUS_ASSIGN, "-=") X(STAR_ASSIGN, "*=") X(SLASH_ASSIGN, "/=") X(PERCENT_ASSIGN, "%=") \
    X(AMPERSAND_ASSIGN, "&=") X(BAR_ASSIGN, "|=") X(CARET_ASSIGN, "^=") \
    X(LEFT_PAREN, "(") X(RIGHT_PAREN, ")") X(LEFT_BRACKET, "[") X(RIGHT_BRACKET, "]") \
    X(LEFT_BRACE, "{") X(RIGHT_BRACE, "}") X(COMMA, ",") X(SEMICOLON, ";") X(COLON, ":") X(DOT, ".") \
    X(QUESTION, "?") X(ASSIGN, "=") X(LESS, "<") X(GREATER, ">") X(PLUS, "+") X(MINUS, "-") X(STAR, "*") \
    X(SLASH, "/") X(PERCENT, "%") X(AMPERSAND, "&") X(BAR, "|") X(CARET, "^") X(TILDE, "~") X(BANG, "!") X(HASH, "#")

/* clang-format on */

typedef enum hlsl_token_kind {
    TOKEN_END, /* the last token of every list */
    TOKEN_IDENTIFIER,
    TOKEN_INTEGER, /* also a character literal */
    TOKEN_FLOAT,
    TOKEN_STRING,
    TOKEN_OTHER, /* a stray character or a malformed literal, which is for the parser to refuse */
#define X(name, spelling) TOKEN_##name,
    HLSL_PUNCTUATORS(X)
#undef X
        TOKEN_KIND_COUNT
} hlsl_token_kind;

/* How tightly a binary operator binds, from 1 for ||. Any other token gives 0. */
static inline int hlsl_binary_precedence(hlsl_token_kind kind) {
    /* clang-format off */
    static const uint8_t PRECEDENCE[TOKEN_KIND_COUNT] = {
        [TOKEN_LOGICAL_OR] = 1, [TOKEN_LOGICAL_AND] = 2, [TOKEN_BAR] = 3, [TOKEN_CARET] = 4, [TOKEN_AMPERSAND] = 5,
        [TOKEN_EQUAL] = 6, [TOKEN_NOT_EQUAL] = 6,
        [TOKEN_LESS] = 7, [TOKEN_GREATER] = 7, [TOKEN_LESS_EQUAL] = 7, [TOKEN_GREATER_EQUAL] = 7,
        [TOKEN_SHIFT_LEFT] = 8, [TOKEN_SHIFT_RIGHT] = 8, [TOKEN_PLUS] = 9, [TOKEN_MINUS] = 9,
        [TOKEN_STAR] = 10, [TOKEN_SLASH] = 10, [TOKEN_PERCENT] = 10,
    };
    /* clang-format on */
    return PRECEDENCE[kind];
}

enum hlsl_suffix { SUFFIX_U = 1, SUFFIX_L = 2, SUFFIX_F = 4, SUFFIX_H = 8 };

/* One per distinct spelling in a compile, so names compare as pointers. */
typedef struct hlsl_symbol {
    const char *text; /* terminated */
    uint32_t length;
    uint32_t keyword;         /* the parser's, and 0 at first */
    void *binding;            /* the parser's, and NULL at first */
    struct hlsl_macro *macro; /* the preprocessor's */
} hlsl_symbol;

typedef struct hlsl_token {
    hlsl_token_kind kind : 8;
    uint32_t suffix : 4;       /* of a number: hlsl_suffix bits */
    uint32_t row_major : 1;    /* the default packing here, from scrim_source and #pragma pack_matrix */
    uint32_t starts_line : 1;  /* nothing precedes it on its line */
    uint32_t after_space : 1;  /* white space or a comment precedes it */
    uint32_t never_expand : 1; /* the preprocessor's */
    hlsl_location location;
    hlsl_symbol *symbol; /* the spelling, of a token of any kind */
    union {
        uint64_t integer;
        double real;
        const char *string; /* without its quotes, and with escapes decoded */
    };
} hlsl_token;

#endif
