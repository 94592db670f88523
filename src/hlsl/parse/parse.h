/* From tokens to the checked tree. */
#ifndef SCRIM_HLSL_PARSE_PARSE_H
#define SCRIM_HLSL_PARSE_PARSE_H

#include "hlsl/ast.h"

/* Fills a module whose context and profile are set. */
void hlsl_parse(hlsl_module *module, const hlsl_token *tokens);

/* These look among the globals of a module that has been parsed. The first fails when there is no such function. */
ast_function *hlsl_find_entry(hlsl_module *module, const char *name);
ast_expr *hlsl_find_global(hlsl_module *module, const hlsl_symbol *name, hlsl_location at);

#endif
