/* Fuzzes the lexer and the preprocessor. Form feeds divide the input into files: the top one, then "1.h", "2.h"... */
#include "fuzz/fuzz.h"
#include "hlsl/source/preprocess.h"

enum { MOST_FILES = 4 };

typedef struct sources {
    scrim_include_file files[MOST_FILES];
    size_t count;
} sources;

static bool open_file(void *user, const char *name, const char *includer, scrim_include_file *file,
                      scrim_error *error) {
    const sources *all = user;
    REQUIRE(includer);
    for (size_t i = 0; i < all->count; i++) {
        if (strcmp(all->files[i].path, name) == 0) {
            *file = all->files[i];
            return true;
        }
    }
    *error = (scrim_error){SCRIM_ERROR_NOT_FOUND, "no such file"};
    return false;
}

static sources divide(const char *text, size_t size) {
    static const char *const NAMES[MOST_FILES] = {"0.h", "1.h", "2.h", "3.h"};
    sources all = {0};
    for (const char *end = text + size, *stop = NULL; stop != end && all.count < MOST_FILES; all.count++) {
        text = stop ? stop + 1 : text;
        stop = memchr(text, '\f', (size_t)(end - text));
        stop = stop ? stop : end;
        all.files[all.count] = (scrim_include_file){NAMES[all.count], text, (size_t)(stop - text)};
    }
    return all;
}

static bool preprocess(hlsl_context *context, const scrim_source *source) {
    if (setjmp(context->on_failure)) {
        REQUIRE(context->reported);
        arena_free(&context->memory);
        return false;
    }
    const hlsl_token *token = hlsl_preprocess(context, source);
    for (int warned = 0; token->kind != TOKEN_END; token++)
        if (warned++ < 8) /* which looks the token's place up, and quotes its line */
            hlsl_warning(context, token->location, "%s", token->symbol->text);
    arena_free(&context->memory);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0 || *data == '\f') /* a size of 0 would mean a text that ends in a zero */
        return 0;
    sources all = divide((const char *)data, size);
    const scrim_macro macros[] = {{"GIVEN", "2 + GIVEN"}, {"FLAG"}};
    const scrim_source source = {all.files->text,  all.files->size,   all.files->path, macros,
                                 COUNT_OF(macros), {open_file, &all}, {fuzz_hear}};
    scrim_error error = {0};
    hlsl_context context;
    hlsl_context_init(&context, &source, &error);
    fuzz_outcome(preprocess(&context, &source), &error);
    return 0;
}
