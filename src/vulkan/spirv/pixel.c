/* The entry point of a pixel shader, which ends at the output merger or, in a sorted draw, at the fragment lists. */
#include "backend/backend.h"
#include "vulkan/spirv/kernel.h"
#include "vulkan/spirv/stage.h"

/* ---- Inputs ---- */

static spirv_id varying_variable(spirv_stage *stage, uint32_t varying) {
    spirv_module *module = stage->module;
    if (stage->inputs[varying])
        return stage->inputs[varying];
    const program_varying *how = &stage->program->varyings[varying];
    const spirv_id variable = spirv_stage_variable(stage, SpvStorageClassInput, spirv_varying_type(stage, varying),
                                                   spirv_varying_place(stage->program, varying));
    if (how->interpolation != SCRIM_INTERPOLATE_PERSPECTIVE)
        spirv_decorate(
            module, variable,
            WORDS(how->interpolation == SCRIM_INTERPOLATE_FLAT ? SpvDecorationFlat : SpvDecorationNoPerspective));
    if (how->sampling == SCRIM_AT_SAMPLE)
        spirv_capability(module, SpvCapabilitySampleRateShading);
    if (how->sampling != SCRIM_AT_CENTER)
        spirv_decorate(module, variable,
                       WORDS(how->sampling == SCRIM_AT_SAMPLE ? SpvDecorationSample : SpvDecorationCentroid));
    return stage->inputs[varying] = variable;
}

static spirv_value read_varying(spirv_stage *stage, ir_value value) {
    spirv_module *module = stage->module;
    const ir_instruction *instruction = &stage->function.shader->code.instructions.items[value];
    const spirv_id variable = varying_variable(stage, instruction->a), type = spirv_varying_type(stage, instruction->a);
    /* When shading per sample, Vulkan may move every input to the sample, and Direct3D moves only those that ask. */
    const bool must_recenter =
        stage->program->per_sample && stage->program->varyings[instruction->a].sampling == SCRIM_AT_CENTER;
    if (type != module->float_type || (instruction->op == IR_INPUT && !must_recenter))
        return (spirv_value){spirv_load(module, type, variable), type};

    spirv_capability(module, SpvCapabilityInterpolationFunction);
    if (instruction->op == IR_INPUT_CENTROID)
        return (spirv_value){spirv_glsl(module, GLSLstd450InterpolateAtCentroid, type, WORDS(variable)), type};
    spirv_id offset[2];
    for (uint32_t i = 0; i < 2; i++)
        offset[i] =
            instruction->op == IR_INPUT_AT ? spirv_operand(&stage->function, value, i, type) : spirv_float(module, 0);
    const spirv_id place = spirv_vector(module, type, (spirv_words){offset, 2});
    return (spirv_value){spirv_glsl(module, GLSLstd450InterpolateAtOffset, type, WORDS(variable, place)), type};
}

static spirv_value read_component(spirv_stage *stage, SpvBuiltIn builtin, uint32_t components, uint32_t which) {
    const spirv_id real = stage->module->float_type;
    const spirv_id vector = spirv_read_builtin(stage, builtin, spirv_vector_type(stage->module, real, components));
    return (spirv_value){spirv_op(stage->module, SpvOpCompositeExtract, real, WORDS(vector, which)), real};
}

static spirv_value read_integer(spirv_stage *stage, ir_system_value which, SpvBuiltIn builtin,
                                SpvCapability capability) {
    spirv_module *module = stage->module;
    const spirv_id uint = module->uint_type;
    spirv_capability(module, capability);
    if (!(stage->flat_builtins & 1u << which))
        spirv_decorate(module, spirv_builtin(module, SpvStorageClassInput, builtin, uint), WORDS(SpvDecorationFlat));
    stage->flat_builtins |= 1u << which;
    return (spirv_value){spirv_read_builtin(stage, builtin, uint), uint};
}

static spirv_id sample_mask(spirv_module *module, SpvStorageClass storage) {
    const spirv_id array =
        spirv_builtin(module, storage, SpvBuiltInSampleMask, spirv_array_type(module, module->uint_type, 1));
    return spirv_element(module, storage, module->uint_type, array, spirv_uint(module, 0));
}

static spirv_value read_system_value(spirv_stage *stage, ir_system_value which) {
    spirv_module *module = stage->module;
    switch (which) {
    case IR_SV_POSITION_X:
    case IR_SV_POSITION_Y:
    case IR_SV_POSITION_Z: return read_component(stage, SpvBuiltInFragCoord, 4, which - IR_SV_POSITION_X);
    case IR_SV_POSITION_W: {
        const spirv_id reciprocal = read_component(stage, SpvBuiltInFragCoord, 4, 3).id;
        return (spirv_value){spirv_float_op(module, SpvOpFDiv, spirv_float(module, 1), reciprocal), module->float_type};
    }
    case IR_SV_POINT_U:
    case IR_SV_POINT_V: return read_component(stage, SpvBuiltInPointCoord, 2, which - IR_SV_POINT_U);
    case IR_SV_IS_FRONT_FACE:
        return (spirv_value){spirv_read_builtin(stage, SpvBuiltInFrontFacing, module->bool_type), module->bool_type};
    case IR_SV_COVERAGE:
        return (spirv_value){spirv_load_uint(module, sample_mask(module, SpvStorageClassInput)), module->uint_type};
    case IR_SV_PRIMITIVE_ID: return read_integer(stage, which, SpvBuiltInPrimitiveId, SpvCapabilityGeometry);
    default: return read_integer(stage, which, SpvBuiltInSampleId, SpvCapabilitySampleRateShading);
    }
}

static spirv_id derivative(spirv_module *module, SpvOp op, spirv_id x) {
    spirv_capability(module, SpvCapabilityDerivativeControl);
    return spirv_op(module, op, module->float_type, WORDS(x));
}

static void discard_if(spirv_stage *stage, spirv_id condition) {
    spirv_module *module = stage->module;
    spirv_construct selection = spirv_if(module, condition);
    if (stage->discarded) {
        spirv_store(module, stage->discarded, spirv_bool(module, true));
    } else {
        spirv_capability(module, SpvCapabilityDemoteToHelperInvocation);
        spirv_do(module, SpvOpDemoteToHelperInvocation, NO_WORDS);
    }
    spirv_end(module, &selection);
}

static spirv_value hook(void *user, spirv_function *function, ir_value value) {
    static const SpvOp DERIVATIVES[IR_OP_COUNT] = {[IR_DDX_COARSE] = SpvOpDPdxCoarse,
                                                   [IR_DDY_COARSE] = SpvOpDPdyCoarse,
                                                   [IR_DDX_FINE] = SpvOpDPdxFine,
                                                   [IR_DDY_FINE] = SpvOpDPdyFine};
    spirv_stage *stage = user;
    spirv_module *module = stage->module;
    const ir_instruction *instruction = &function->shader->code.instructions.items[value];
    if (DERIVATIVES[instruction->op]) {
        const spirv_id x = spirv_operand(function, value, 0, module->float_type);
        return (spirv_value){derivative(module, DERIVATIVES[instruction->op], x), module->float_type};
    }
    if (instruction->op == IR_SYSTEM)
        return read_system_value(stage, instruction->a);
    if (instruction->op != IR_DISCARD)
        return read_varying(stage, value);
    discard_if(stage, spirv_operand(function, value, 0, module->bool_type));
    return (spirv_value){0};
}

/* ---- To the output merger ---- */

static spirv_id pixel_coordinate(spirv_stage *stage, ir_system_value axis) {
    return spirv_op(stage->module, SpvOpConvertFToU, stage->module->uint_type,
                    WORDS(read_system_value(stage, axis).id));
}

/* The samples that the shader leaves alive, or 0 if it has no say. */
static spirv_id shader_coverage(spirv_stage *stage) {
    if (stage->program->writes_coverage)
        return spirv_output(&stage->function, PIXEL_COVERAGE, stage->module->uint_type);
    if (!stage->variant->computes_coverage)
        return 0;
    const spirv_id x = pixel_coordinate(stage, IR_SV_POSITION_X), y = pixel_coordinate(stage, IR_SV_POSITION_Y);
    const spirv_id alpha = spirv_output(&stage->function, PIXEL_COLOR + 3, stage->module->float_type);
    return alpha_coverage(stage->module, alpha, stage->variant->samples, x, y);
}

static void write_color(spirv_stage *stage, uint32_t target) {
    spirv_module *module = stage->module;
    const scrim_scalar_type scalar = stage->program->color_types[target];
    const spirv_id type = scalar == SCRIM_SCALAR_FLOAT ? module->float_type
                          : scalar == SCRIM_SCALAR_INT ? module->int_type
                                                       : module->uint_type;
    const bool second_source = stage->variant->dual_source && target == 1;
    const spirv_id variable = spirv_stage_variable(stage, SpvStorageClassOutput, spirv_vector_type(module, type, 4),
                                                   second_source ? 0 : 4 * target);
    if (second_source)
        spirv_decorate(module, variable, WORDS(SpvDecorationIndex, 1));
    spirv_id channels[4];
    for (uint32_t i = 0; i < 4; i++)
        channels[i] = spirv_output(&stage->function, PIXEL_COLOR + 4 * target + i, type);
    spirv_store(module, variable, spirv_vector(module, type, (spirv_words){channels, 4}));
}

static void write_outputs(spirv_stage *stage) {
    const linked_program *program = stage->program;
    spirv_module *module = stage->module;
    for (uint32_t target = 0; target < SCRIM_MAX_TARGETS; target++)
        if (program->color_mask & stage->variant->target_mask & 1u << target)
            write_color(stage, target);
    if (program->writes_depth) {
        spirv_mode(module, WORDS(SpvExecutionModeDepthReplacing));
        spirv_store(module, spirv_builtin(module, SpvStorageClassOutput, SpvBuiltInFragDepth, module->float_type),
                    spirv_output(&stage->function, PIXEL_DEPTH, module->float_type));
    }
    const spirv_id coverage = shader_coverage(stage);
    if (coverage)
        spirv_store(module, sample_mask(module, SpvStorageClassOutput), coverage);
    /* The loop guard's store would otherwise cost the shader its early depth test. */
    const bool affects_tests =
        program->writes_depth || program->writes_coverage || program->discards || stage->variant->alpha_to_coverage;
    if (program->early_depth_stencil || (module->status && !affects_tests))
        spirv_mode(module, WORDS(SpvExecutionModeEarlyFragmentTests));
}

/* ---- To the fragment lists ---- */

static spirv_id final_coverage(spirv_stage *stage) {
    spirv_module *module = stage->module;
    spirv_id coverage = read_system_value(stage, IR_SV_COVERAGE).id;
    if (stage->program->per_sample) {
        const spirv_id own = spirv_uint_op(module, SpvOpShiftLeftLogical, spirv_uint(module, 1),
                                           read_system_value(stage, IR_SV_SAMPLE_INDEX).id);
        coverage = spirv_uint_op(module, SpvOpBitwiseAnd, coverage, own);
    }
    const spirv_id kept = shader_coverage(stage);
    if (kept)
        coverage = spirv_uint_op(module, SpvOpBitwiseAnd, coverage, kept);
    return spirv_choose(module, spirv_load(module, module->bool_type, stage->discarded), spirv_uint(module, 0),
                        coverage);
}

/* Depth is a plane in screen space, so its derivatives carry it from the centre to each sample. */
static void sample_depths(spirv_stage *stage, spirv_id depths[]) {
    spirv_module *module = stage->module;
    const uint32_t samples = stage->variant->samples;
    const spirv_id real = module->float_type;
    const spirv_id z = stage->program->writes_depth ? spirv_output(&stage->function, PIXEL_DEPTH, real)
                                                    : read_system_value(stage, IR_SV_POSITION_Z).id;
    const bool sloped = samples > 1 && !stage->program->writes_depth && !stage->program->per_sample;
    const spirv_id slopes[2] = {sloped ? derivative(module, SpvOpDPdxFine, z) : 0,
                                sloped ? derivative(module, SpvOpDPdyFine, z) : 0};
    for (uint32_t sample = 0; sample < samples; sample++) {
        spirv_id depth = z;
        for (uint32_t axis = 0; sloped && axis < 2; axis++) {
            const spirv_id offset = spirv_float(module, SAMPLE_POSITIONS[samples + sample][axis] / 16.0f);
            depth = spirv_glsl(module, GLSLstd450Fma, real, WORDS(slopes[axis], offset, depth));
        }
        depth =
            spirv_glsl(module, GLSLstd450NClamp, real, WORDS(depth, spirv_float(module, 0), spirv_float(module, 1)));
        depth = spirv_op(module, SpvOpBitcast, module->uint_type, WORDS(depth));
        depths[sample] = spirv_uint_op(module, SpvOpBitwiseAnd, depth, spirv_uint(module, INT32_MAX));
    }
}

static spirv_id read_layer(spirv_stage *stage) {
    spirv_module *module = stage->module;
    const spirv_id layer = spirv_builtin(module, SpvStorageClassInput, SpvBuiltInLayer, module->uint_type);
    spirv_capability(module, SpvCapabilityGeometry);
    spirv_decorate(module, layer, WORDS(SpvDecorationFlat));
    return spirv_load_uint(module, layer);
}

/* Sorted draws write neither depth nor stencil, so both can be tested early. A depth that the shader writes is tested
 * when the lists are blended. */
static void write_fragment(spirv_stage *stage) {
    spirv_module *module = stage->module;
    spirv_mode(module, WORDS(SpvExecutionModeEarlyFragmentTests));
    if (stage->variant->samples > 1) {
        spirv_extension(module, "SPV_KHR_post_depth_coverage");
        spirv_capability(module, SpvCapabilitySampleMaskPostDepthCoverage);
        spirv_mode(module, WORDS(SpvExecutionModePostDepthCoverage));
    }
    list_fragment fragment;
    fragment.x = pixel_coordinate(stage, IR_SV_POSITION_X);
    fragment.y = pixel_coordinate(stage, IR_SV_POSITION_Y);
    fragment.layer = stage->program->writes_layer ? read_layer(stage) : spirv_uint(module, 0);
    fragment.coverage = final_coverage(stage);
    sample_depths(stage, fragment.depths);
    for (uint32_t i = 0; i < COUNT_OF(fragment.colors); i++)
        fragment.colors[i] = spirv_output(&stage->function, PIXEL_COLOR + i, module->uint_type);
    spirv_append_fragment(stage, &fragment);
}

void spirv_write_pixel_stage(spirv_stage *stage) {
    spirv_module *module = stage->module;
    spirv_mode(module, WORDS(SpvExecutionModeOriginUpperLeft));
    if (stage->variant->sorted)
        stage->discarded = spirv_variable(module, SpvStorageClassPrivate, module->bool_type, 0);
    stage->function.hook = hook;
    const spirv_id shader = spirv_translate(&stage->function);

    spirv_begin_function(module, module->entry);
    spirv_op(module, SpvOpFunctionCall, module->void_type, WORDS(shader));
    if (stage->variant->sorted)
        write_fragment(stage);
    else
        write_outputs(stage);
    spirv_end_function(module);
}
