/* What the compute rasterizer's kernels share: their parameters, and shaders that they call as plain functions, with
 * inputs and outputs in private variables. */
#ifndef SCRIM_VULKAN_SPIRV_CALLEE_H
#define SCRIM_VULKAN_SPIRV_CALLEE_H

#include "vulkan/spirv/function.h"
#include "vulkan/spirv/kernel.h"
#include "vulkan/spirv/raster.h"

typedef struct raster_kernel {
    spirv_module *module;
    const raster_source *source;
    spirv_id double_type, pass;
    const char *unsupported;
} raster_kernel;

raster_kernel spirv_begin_kernel(const raster_source *source, uint32_t group_size, arena *memory);
spirv_binary spirv_finish_kernel(const raster_kernel *kernel, scrim_error *error);

spirv_id spirv_pass_word(const raster_kernel *kernel, uint32_t word);
addressed spirv_pass_memory(const raster_kernel *kernel, uint32_t word, uint32_t width);
#define PASS_WORD(kernel, field, index) spirv_pass_word(kernel, WORD_OF(raster_pass, field) + (index))
#define PASS_FLOAT(kernel, field, index) as_float((kernel)->module, PASS_WORD(kernel, field, index))
#define PASS_MEMORY(kernel, field, width) spirv_pass_memory(kernel, WORD_OF(raster_pass, field), width)

spirv_id spirv_double(const raster_kernel *kernel, double value);
spirv_id spirv_plane_at(const raster_kernel *kernel, const spirv_id plane[3], const spirv_id place[2]);
spirv_id spirv_lane(spirv_module *module);
spirv_id spirv_shuffle(spirv_module *module, spirv_id type, spirv_id value, spirv_id lane);

/* A variable is 0 until the code has used it. */
typedef struct spirv_callee {
    spirv_function function;
    spirv_id id;
    spirv_id inputs[SCRIM_PRIMITIVE_TRIANGLE][MAX_VARYINGS];
    spirv_id system_values[IR_SV_COUNT];
    spirv_id discarded;
    spirv_id emit, cut; /* the functions that a geometry shader calls, set before it is translated */
} spirv_callee;

spirv_callee *spirv_new_callee(const raster_kernel *kernel, const program_stage *shader, scrim_stage stage);
void spirv_translate_callee(raster_kernel *kernel, spirv_callee *callee);

/* Stores a word in one of its variables, if the code uses that. */
void spirv_give(spirv_module *module, spirv_id variable, spirv_id word);
void spirv_call(spirv_callee *callee);

#endif
