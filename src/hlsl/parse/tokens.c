/* Reading the list of tokens. */
#include "hlsl/parse/parser.h"

#include "base/ascii.h"

void hlsl_expected(hlsl_parser *parser, const char *what) {
    const hlsl_token *token = parser->token;
    if (token->kind == TOKEN_END)
        hlsl_error(parser->context, token->location, "expected %s, but the file ends", what);
    hlsl_error(parser->context, token->location, "expected %s, not '%.64s'", what, token->symbol->text);
}

const hlsl_token *hlsl_expect(hlsl_parser *parser, hlsl_token_kind kind) {
    if (!hlsl_at(parser, kind))
        hlsl_expected(parser, hlsl_token_kind_name(kind));
    return hlsl_take(parser);
}

const hlsl_token *hlsl_expect_name(hlsl_parser *parser) {
    if (!hlsl_is_name(parser->token))
        hlsl_expected(parser, "a name");
    return hlsl_take(parser);
}

bool hlsl_at_word(const hlsl_parser *parser, const char *word) {
    return hlsl_at(parser, TOKEN_IDENTIFIER) && ascii_equal_ignoring_case(parser->token->symbol->text, word);
}

void hlsl_skip_braces(hlsl_parser *parser) {
    hlsl_expect(parser, TOKEN_LEFT_BRACE);
    for (size_t open = 1; open > 0; hlsl_take(parser)) {
        if (hlsl_at(parser, TOKEN_END))
            hlsl_expected(parser, "'}'");
        open += hlsl_at(parser, TOKEN_LEFT_BRACE);
        open -= hlsl_at(parser, TOKEN_RIGHT_BRACE);
    }
}

void hlsl_nest(hlsl_parser *parser) {
    if (++parser->nesting > HLSL_MAX_NESTING)
        hlsl_fail(parser->context, SCRIM_ERROR_LIMIT, parser->token->location, "the code nests more than %d deep",
                  HLSL_MAX_NESTING);
    hlsl_check_memory(parser, 0);
}

void hlsl_check_memory(hlsl_parser *parser, size_t more) {
    if (parser->memory->size + more > HLSL_MAX_MEMORY)
        hlsl_fail(parser->context, SCRIM_ERROR_LIMIT, parser->token->location,
                  "the source needs more than %d MiB to compile", HLSL_MAX_MEMORY >> 20);
}

void hlsl_check_list_length(hlsl_parser *parser, size_t length, const char *what) {
    if (length > HLSL_MAX_LIST_LENGTH)
        hlsl_fail(parser->context, SCRIM_ERROR_LIMIT, parser->token->location, "there are more than %d %s",
                  HLSL_MAX_LIST_LENGTH, what);
}
