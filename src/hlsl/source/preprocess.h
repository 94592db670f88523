/* From text to tokens, as fxc's preprocessor does it. */
#ifndef SCRIM_HLSL_SOURCE_PREPROCESS_H
#define SCRIM_HLSL_SOURCE_PREPROCESS_H

#include "hlsl/source/diagnostics.h"

/* The tokens end with TOKEN_END, whose spelling is "end of file". They live in the context's arena, and refer to
 * nothing in `source`. */
const hlsl_token *hlsl_preprocess(hlsl_context *context, const scrim_source *source);

#endif
