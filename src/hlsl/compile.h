/* The steps that a lone shader and an effect have in common. */
#ifndef SCRIM_HLSL_COMPILE_H
#define SCRIM_HLSL_COMPILE_H

#include "hlsl/ast.h"
#include "hlsl/shader.h"

/* `module` starts zeroed. Without a profile it is an effect. Neither this nor hlsl_module_free() can fail. */
void hlsl_module_init(hlsl_module *module, const scrim_source *source, hlsl_profile profile);
void hlsl_module_free(hlsl_module *module);

/* Runs `work` in the default floating-point mode, and returns false if it reports an error. The module can still be
 * used, once it has been parsed. Everything below must be called from such work. */
bool hlsl_attempt(hlsl_module *module, void (*work)(void *user), void *user, scrim_error *error);

void hlsl_read_source(hlsl_module *module, const scrim_source *source);

/* Sets `*shader` as soon as there is one to release. */
hlsl_bindings hlsl_build_shader(hlsl_module *module, const hlsl_program *program, scrim_shader **shader);

/* This one needs no attempt. */
bool hlsl_check_profile(const char *name, hlsl_profile *profile, scrim_error *error);

#endif
