#include "vulkan/spirv/stage.h"

#include "base/error.h"

spirv_id spirv_stage_variable(spirv_stage *stage, SpvStorageClass storage, spirv_id type, uint32_t place) {
    const spirv_id variable = spirv_variable(stage->module, storage, type, 0);
    spirv_decorate(stage->module, variable, WORDS(SpvDecorationLocation, place / 4));
    if (place % 4)
        spirv_decorate(stage->module, variable, WORDS(SpvDecorationComponent, place % 4));
    uint32_t *reach = storage == SpvStorageClassInput ? &stage->input_components : &stage->output_components;
    *reach = MAX(*reach, place + 1);
    return variable;
}

spirv_id spirv_read_builtin(spirv_stage *stage, SpvBuiltIn builtin, spirv_id type) {
    return spirv_load(stage->module, type, spirv_builtin(stage->module, SpvStorageClassInput, builtin, type));
}

/* The components of one location must be interpolated alike. */
uint32_t spirv_varying_place(const linked_program *program, uint32_t varying) {
    uint32_t place = 0;
    for (uint32_t i = 1; i <= varying; i++) {
        const bool alike = !memcmp(&program->varyings[i], &program->varyings[i - 1], sizeof(program_varying));
        place = alike ? place + 1 : round_up(place + 1, 4);
    }
    return place;
}

spirv_id spirv_varying_type(const spirv_stage *stage, uint32_t varying) {
    const bool flat = stage->program->varyings[varying].interpolation == SCRIM_INTERPOLATE_FLAT;
    return flat ? stage->module->uint_type : stage->module->float_type;
}

spirv_binary spirv_emit_stage(const linked_program *program, scrim_stage stage, const spirv_layout *layout,
                              const spirv_variant *variant, const spirv_target *target, arena *memory,
                              scrim_error *error) {
    static const char *const NAMES[] = {"vertex", "geometry", "pixel"};
    static const SpvExecutionModel MODELS[] = {SpvExecutionModelVertex, SpvExecutionModelGeometry,
                                               SpvExecutionModelFragment};
    spirv_module *module = spirv_module_create(target, memory);
    spirv_stage *writer = ARENA_NEW(memory, spirv_stage);
    writer->function = (spirv_function){
        module, target, layout, &program->stages[stage], stage, .user = writer, .trusted = variant->trusted};
    writer->module = module;
    writer->program = program;
    writer->variant = variant;
    if (stage == SCRIM_STAGE_PIXEL)
        spirv_write_pixel_stage(writer);
    else
        spirv_write_vertex_stage(writer);

    if (writer->input_components > target->input_components[stage])
        writer->function.unsupported = "more inputs than the GPU has";
    if (writer->output_components > target->output_components[stage])
        writer->function.unsupported = "more outputs than the GPU has";
    if (!writer->function.unsupported)
        return spirv_module_finish(module, MODELS[stage]);
    error_set(error, SCRIM_ERROR_UNSUPPORTED, "on Vulkan, the %s shader cannot use %s", NAMES[stage],
              writer->function.unsupported);
    return (spirv_binary){0};
}
