/* Numbers that an effect's runtime works out from its parameters, as straight-line IR. */
#ifndef SCRIM_HLSL_FORMULA_H
#define SCRIM_HLSL_FORMULA_H

#include "hlsl/ast.h"
#include "ir/ir.h"

/* Keeps code from hlsl_lower_formula(). Each result is its output, masked by `mask`, less `bias`. `parameters` gives
 * the effect's parameter for each of the module's uniforms. */
const hlsl_expression *hlsl_keep_formula(hlsl_module *module, const ir_code *code, const ast_expr *expr,
                                         const uint32_t *parameters, uint32_t mask, uint32_t bias);

#endif
