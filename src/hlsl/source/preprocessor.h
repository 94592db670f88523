/* The preprocessor's parts: preprocess.c reads files and obeys directives, macro.c expands what it reads, and
 * condition.c evaluates #if. */
#ifndef SCRIM_HLSL_SOURCE_PREPROCESSOR_H
#define SCRIM_HLSL_SOURCE_PREPROCESSOR_H

#include "hlsl/source/lexer.h"
#include "hlsl/source/source_map.h"

enum {
    HLSL_MAX_SOURCE_BYTES = 16 << 20, /* counting a file each time that it is included */
    HLSL_MAX_TOKENS = 1 << 22,
    HLSL_MAX_INCLUDES = 1 << 14,
    HLSL_MAX_INCLUDE_DEPTH = 64,
    HLSL_MAX_MACRO_TOKENS = 1 << 21, /* handled by all expansions together */
    HLSL_MAX_MACRO_PARAMETERS = 256,
    HLSL_MAX_PREPROCESSOR_NESTING = 128, /* of macro calls in arguments, and of an expression in #if */
};

typedef ARRAY(hlsl_token) hlsl_token_list;

/* Tokens that are read before the file's next. */
typedef struct hlsl_pending {
    const hlsl_token *next, *end;
    struct hlsl_macro *macro; /* which must not expand again until these are read */
    bool sealed;              /* ends with TOKEN_END, instead of giving way to what follows */
} hlsl_pending;

typedef struct hlsl_expander {
    hlsl_context *context;
    const hlsl_vocabulary *vocabulary;
    hlsl_token (*read)(void *user); /* the next token of the file */
    void *user;
    ARRAY(hlsl_pending) pending;
    size_t tokens_handled;
    uint32_t nesting;
} hlsl_expander;

/* Defines __LINE__ and __FILE__. */
void hlsl_predefine_macros(hlsl_expander *expander);

/* `line` is what follows "#define". */
void hlsl_define_macro(hlsl_expander *expander, hlsl_location at, const hlsl_token_list *line);

hlsl_token hlsl_next_expanded(hlsl_expander *expander);
hlsl_token hlsl_next_unexpanded(hlsl_expander *expander);

/* Between these two calls, the expander reads `list` and then gives TOKEN_END. Read that far before the second. */
void hlsl_begin_list(hlsl_expander *expander, const hlsl_token_list *list);
void hlsl_end_list(hlsl_expander *expander);

hlsl_token_list hlsl_expand_list(hlsl_expander *expander, const hlsl_token_list *list);

/* The tokens as one string, with a space wherever they had any. */
const char *hlsl_spell(hlsl_expander *expander, const hlsl_token *tokens, size_t count);

/* `line` is what follows "#if". */
bool hlsl_evaluate_condition(hlsl_expander *expander, hlsl_location at, const hlsl_token_list *line);

#endif
