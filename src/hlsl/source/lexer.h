/* Text to tokens. Nothing is refused here but an open comment and a zero byte, since text that #if skips may hold
 * anything; what is not a token comes out as TOKEN_OTHER. */
#ifndef SCRIM_HLSL_SOURCE_LEXER_H
#define SCRIM_HLSL_SOURCE_LEXER_H

#include "hlsl/source/diagnostics.h"

/* What every lexer of a compile shares. */
typedef struct hlsl_vocabulary {
    hlsl_context *context;
    hlsl_symbol *spellings[TOKEN_KIND_COUNT]; /* of the punctuators and of TOKEN_END */
    uint8_t single[128];                      /* the punctuator that each character is on its own */
} hlsl_vocabulary;

typedef struct hlsl_lexer {
    const hlsl_vocabulary *vocabulary;
    const char *start, *next, *end; /* `end` points to a zero */
    hlsl_location first;            /* of `start`; when zero, every token's location is zero */
    bool at_line_start, after_space;
} hlsl_lexer;

void hlsl_vocabulary_init(hlsl_vocabulary *vocabulary, hlsl_context *context);

hlsl_lexer hlsl_lexer_create(const hlsl_vocabulary *vocabulary, const char *text, size_t size, hlsl_location first);

hlsl_token hlsl_lex(hlsl_lexer *lexer);

/* Skips blanks and comments, and says whether the line has no more tokens. */
bool hlsl_lexer_line_is_over(hlsl_lexer *lexer);

/* Reads "name" or <name> as #include does, in which a backslash is a backslash. NULL if neither comes next. */
const char *hlsl_lex_file_name(hlsl_lexer *lexer);

#endif
