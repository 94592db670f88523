#include "vulkan/spirv/callee.h"

#include "base/error.h"

raster_kernel spirv_begin_kernel(const raster_source *source, uint32_t group_size, arena *memory) {
    spirv_module *module = spirv_module_create(source->target, memory);
    spirv_mode(module, WORDS(SpvExecutionModeLocalSize, group_size, 1, 1));
    spirv_capability(module, SpvCapabilityFloat64);
    const spirv_id pass =
        spirv_bound_variable(module, SpvStorageClassUniform, spirv_block_type(module, 1, WORDS_IN(raster_pass)),
                             SHARED_SET, BINDING_UNIFORMS);
    return (raster_kernel){module, source, spirv_type(module, SpvOpTypeFloat, WORDS(64)), pass};
}

spirv_binary spirv_finish_kernel(const raster_kernel *kernel, scrim_error *error) {
    if (!kernel->unsupported)
        return spirv_module_finish(kernel->module, SpvExecutionModelGLCompute);
    error_set(error, SCRIM_ERROR_UNSUPPORTED, "on Vulkan, a shader cannot use %s", kernel->unsupported);
    return (spirv_binary){0};
}

spirv_id spirv_pass_word(const raster_kernel *kernel, uint32_t word) {
    spirv_module *m = kernel->module;
    return spirv_load_uint(m, spirv_word(m, SpvStorageClassUniform, kernel->pass, spirv_uint(m, word)));
}

addressed spirv_pass_memory(const raster_kernel *kernel, uint32_t word, uint32_t width) {
    const spirv_id low = spirv_pass_word(kernel, word), high = spirv_pass_word(kernel, word + 1);
    return at_address(kernel->module, low, high, width);
}

spirv_id spirv_double(const raster_kernel *kernel, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return spirv_constant(kernel->module, SpvOpConstant, kernel->double_type,
                          WORDS((uint32_t)bits, (uint32_t)(bits >> 32)));
}

spirv_id spirv_plane_at(const raster_kernel *kernel, const spirv_id plane[3], const spirv_id place[2]) {
    const spirv_id row =
        spirv_glsl(kernel->module, GLSLstd450Fma, kernel->double_type, WORDS(plane[1], place[1], plane[2]));
    return spirv_glsl(kernel->module, GLSLstd450Fma, kernel->double_type, WORDS(plane[0], place[0], row));
}

spirv_id spirv_lane(spirv_module *m) {
    spirv_capability(m, SpvCapabilityGroupNonUniform);
    return spirv_load_uint(m,
                           spirv_builtin(m, SpvStorageClassInput, SpvBuiltInSubgroupLocalInvocationId, m->uint_type));
}

spirv_id spirv_shuffle(spirv_module *m, spirv_id type, spirv_id value, spirv_id lane) {
    spirv_capability(m, SpvCapabilityGroupNonUniformShuffle);
    return spirv_op(m, SpvOpGroupNonUniformShuffle, type, WORDS(spirv_uint(m, SpvScopeSubgroup), value, lane));
}

/* Four lanes in a row are a quad: top left, top right, bottom left, bottom right. */
static spirv_id differentiate(spirv_module *m, ir_op op, spirv_id x) {
    const uint32_t step = op == IR_DDX_COARSE || op == IR_DDX_FINE ? 1 : 2;
    const spirv_id from = masked(m, spirv_lane(m), op == IR_DDX_FINE || op == IR_DDY_FINE ? ~step : ~3u);
    const spirv_id before = spirv_shuffle(m, m->float_type, x, from);
    return spirv_float_op(m, SpvOpFSub, spirv_shuffle(m, m->float_type, x, spirv_plus(m, from, step)), before);
}

static spirv_id private_word(spirv_module *m, spirv_id *variable) {
    if (!*variable)
        *variable = spirv_variable(m, SpvStorageClassPrivate, m->uint_type, 0);
    return *variable;
}

static spirv_value hook(void *user, spirv_function *function, ir_value value) {
    spirv_callee *callee = user;
    spirv_module *m = function->module;
    const ir_instruction *instruction = &function->shader->code.instructions.items[value];
    switch (instruction->op) {
    case IR_INPUT:
        return (spirv_value){spirv_load_uint(m, private_word(m, &callee->inputs[instruction->b][instruction->a])),
                             m->uint_type};
    case IR_SYSTEM:
        return (spirv_value){spirv_load_uint(m, private_word(m, &callee->system_values[instruction->a])), m->uint_type};
    case IR_DISCARD: {
        const spirv_id before = spirv_load_uint(m, private_word(m, &callee->discarded));
        spirv_store(m, callee->discarded,
                    spirv_uint_op(m, SpvOpBitwiseOr, before, spirv_operand(function, value, 0, m->uint_type)));
        return (spirv_value){0};
    }
    case IR_EMIT:
    case IR_CUT:
        if (instruction->a == 0)
            spirv_op(m, SpvOpFunctionCall, m->void_type,
                     WORDS(instruction->op == IR_EMIT ? callee->emit : callee->cut));
        return (spirv_value){0};
    default:
        return (spirv_value){differentiate(m, instruction->op, spirv_operand(function, value, 0, m->float_type)),
                             m->float_type};
    }
}

spirv_callee *spirv_new_callee(const raster_kernel *kernel, const program_stage *shader, scrim_stage stage) {
    spirv_module *m = kernel->module;
    spirv_callee *callee = ARENA_NEW(m->memory, spirv_callee);
    spirv_function *function = &callee->function;
    *function =
        (spirv_function){m, kernel->source->target, kernel->source->layout, shader, stage, hook, callee, differentiate};
    private_word(m, &function->constants_place);
    if (stage == SCRIM_STAGE_PIXEL && kernel->source->target->image_choices > 1)
        private_word(m, &function->image_choice);
    return callee;
}

void spirv_translate_callee(raster_kernel *kernel, spirv_callee *callee) {
    callee->id = spirv_translate(&callee->function);
    if (callee->function.unsupported)
        kernel->unsupported = callee->function.unsupported;
}

void spirv_give(spirv_module *m, spirv_id variable, spirv_id word) {
    if (variable)
        spirv_store(m, variable, word);
}

void spirv_call(spirv_callee *callee) {
    spirv_module *m = callee->function.module;
    for (size_t slot = 0; slot < COUNT_OF(callee->function.outputs); slot++)
        spirv_give(m, callee->function.outputs[slot], spirv_uint(m, 0));
    spirv_give(m, callee->discarded, spirv_uint(m, 0));
    spirv_refuel(m);
    spirv_op(m, SpvOpFunctionCall, m->void_type, WORDS(callee->id));
}
