/* Translates a shader's code to a plain SPIR-V function. All that ties it to a stage comes through hooks, so the same
 * function can stand behind a graphics entry point or inside a compute kernel. */
#ifndef SCRIM_VULKAN_SPIRV_FUNCTION_H
#define SCRIM_VULKAN_SPIRV_FUNCTION_H

#include "vulkan/spirv/module.h"

/* The IR's values have no type. Each keeps the one that it was made with, and is converted where another is wanted. */
typedef struct spirv_value {
    spirv_id id, type;
} spirv_value;

typedef struct spirv_function spirv_function;

/* Writes the code of an input, a system value, a derivative, a discard, an emit or a cut, and returns any result. */
typedef spirv_value spirv_stage_hook(void *user, spirv_function *function, ir_value value);

struct spirv_function {
    /* Set by the caller. */
    spirv_module *module;
    const spirv_target *target;
    const spirv_layout *layout;
    const program_stage *shader;
    scrim_stage stage;
    spirv_stage_hook *hook;
    void *user;
    /* Within a compute kernel: how to take a derivative, and the variables that hold the place of the constants in the
     * ring and the element of the arrays of images. */
    spirv_id (*differentiate)(spirv_module *module, ir_op op, spirv_id x);
    spirv_id constants_place, image_choice;
    bool trusted; /* the loops are known to end */

    const char *unsupported; /* what the code needs and cannot have, if anything */
    spirv_value *values;
    spirv_id outputs[VERTEX_SLOT_COUNT];
    spirv_id descriptors[MAX_DESCRIPTORS];
    spirv_id push_block, constant_block;
};

/* Returns the function's id. */
spirv_id spirv_translate(spirv_function *function);

/* What the code last wrote to an output slot. */
spirv_id spirv_output(spirv_function *function, uint32_t slot, spirv_id type);
spirv_id spirv_pushed(spirv_function *function, uint32_t word);
/* An absent operand reads as zero. */
spirv_id spirv_operand(spirv_function *function, ir_value value, uint32_t index, spirv_id type);

/* The translator's parts. */
spirv_value spirv_translate_arithmetic(spirv_function *function, ir_value value);
spirv_value spirv_translate_resource(spirv_function *function, ir_value value);

#endif
