/* A graphics entry point, which calls a shader's function and ties it to Vulkan's inputs and outputs.
 *
 * Each varying is a scalar variable of its own, so that stream output can capture any of them in any order. */
#ifndef SCRIM_VULKAN_SPIRV_STAGE_H
#define SCRIM_VULKAN_SPIRV_STAGE_H

#include "vulkan/spirv/function.h"

/* An output variable of a vertex or geometry shader, other than a built-in one. */
typedef struct vertex_output {
    spirv_value variable;
    uint32_t slot, stream;
} vertex_output;

typedef struct spirv_stage {
    spirv_function function;
    spirv_module *module;
    const linked_program *program;
    const spirv_variant *variant;

    spirv_id inputs[MAX_VARYINGS];
    uint32_t input_components, output_components; /* how far the locations in use reach */

    ARRAY(vertex_output) outputs;
    bool writes_point_size;
    spirv_id emitted;       /* a geometry shader's count of vertices */
    spirv_id discarded;     /* in a sorted draw, whether the pixel was */
    uint32_t flat_builtins; /* by ir_system_value: those that have been declared */
} spirv_stage;

/* A variable at `place`, which is 4 * location + component. */
spirv_id spirv_stage_variable(spirv_stage *stage, SpvStorageClass storage, spirv_id type, uint32_t place);
spirv_id spirv_read_builtin(spirv_stage *stage, SpvBuiltIn builtin, spirv_id type);

/* Where a pixel shader's input lies, and its type. */
uint32_t spirv_varying_place(const linked_program *program, uint32_t varying);
spirv_id spirv_varying_type(const spirv_stage *stage, uint32_t varying);

void spirv_write_vertex_stage(spirv_stage *stage);
void spirv_write_pixel_stage(spirv_stage *stage);

/* Ends a sorted draw's pixel shader by adding its fragment to the pixel's list. */
typedef struct list_fragment {
    spirv_id x, y, layer, coverage;
    spirv_id depths[8], colors[8];
} list_fragment;
void spirv_append_fragment(spirv_stage *stage, const list_fragment *fragment);

#endif
