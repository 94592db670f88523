/* Giving slots and registers to what optimized code still reads, as fxc does, and describing them. */
#ifndef SCRIM_HLSL_BIND_H
#define SCRIM_HLSL_BIND_H

#include "hlsl/lower/lower.h"
#include "hlsl/shader.h"

/* Patches the lowering's code, and fills the shader's lists of buffers, resources and samplers. In the result,
 * `parameters_used` runs beside hlsl_module.uniforms. */
hlsl_bindings hlsl_bind(hlsl_lowering *lowering, scrim_shader *shader);

#endif
