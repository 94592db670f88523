/* The state that every stage of one compile shares, and how a stage reports. The first error ends the compile: it jumps
 * to `on_failure`, as a failed allocation does. hlsl_attempt() catches both. */
#ifndef SCRIM_HLSL_SOURCE_DIAGNOSTICS_H
#define SCRIM_HLSL_SOURCE_DIAGNOSTICS_H

#include <scrim/shader.h>

#include "base/map.h"
#include "hlsl/source/token.h"

enum { HLSL_MAX_WARNINGS = 100 };

typedef struct hlsl_context {
    arena memory;
    jmp_buf on_failure;
    scrim_error *error;
    scrim_warnings warnings;
    uint32_t warning_count;
    bool reported;                   /* `error` has been filled */
    map symbols;                     /* spelling to hlsl_symbol */
    struct hlsl_source_map *sources; /* what locations mean; never changes once the source is preprocessed */
} hlsl_context;

/* Allocates nothing. To report on tokens that another context made, copy its `sources` afterwards. */
void hlsl_context_init(hlsl_context *context, const scrim_source *source, scrim_error *error);

hlsl_symbol *hlsl_intern(hlsl_context *context, const char *text, size_t length);

/* Each gives "file:line:column: error: message", the source line and a caret. */
PRINTF_LIKE(3) _Noreturn void hlsl_error(hlsl_context *context, hlsl_location at, const char *format, ...);
PRINTF_LIKE(4)
_Noreturn void hlsl_fail(hlsl_context *context, scrim_error_code code, hlsl_location at, const char *format, ...);
PRINTF_LIKE(3) void hlsl_warning(hlsl_context *context, hlsl_location at, const char *format, ...);

/* Such as "';'" or "an identifier", for saying what was expected. */
const char *hlsl_token_kind_name(hlsl_token_kind kind);

#endif
