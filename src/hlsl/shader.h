/* A compiled shader, as the layers above the compiler see it. */
#ifndef SCRIM_HLSL_SHADER_H
#define SCRIM_HLSL_SHADER_H

#include <stdatomic.h>

#include "ir/ir.h"

struct scrim_shader {
    atomic_uint references;
    arena memory; /* holds `info` and `code` */
    scrim_shader_info info;
    ir_code code;
    bool optimize;
};

#endif
