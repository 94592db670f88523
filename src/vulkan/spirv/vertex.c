/* The entry points of vertex and geometry shaders, with stream output. */
#include "base/format.h"
#include "vulkan/spirv/stage.h"

static bool is_geometry(const spirv_stage *stage) { return stage->function.stage == SCRIM_STAGE_GEOMETRY; }

static bool is_last(const spirv_stage *stage) {
    return is_geometry(stage) || !stage->program->stages[SCRIM_STAGE_GEOMETRY].present;
}

/* Few GPUs can rasterize any stream but the first, so the rasterized one changes places with it. */
static uint32_t vulkan_stream(const spirv_stage *stage, uint32_t stream) {
    const uint32_t rasterized = stage->program->rasterizes ? stage->program->rasterized_stream : 0;
    return stream == rasterized ? 0 : stream == 0 ? rasterized : stream;
}

/* ---- Inputs ---- */

static spirv_value read_attribute(spirv_stage *stage, uint32_t slot) {
    spirv_module *module = stage->module;
    const channel_type channels = format_describe(stage->program->attributes[slot / 4].format)->type;
    const spirv_id type = channels == CHANNEL_UINT   ? module->uint_type
                          : channels == CHANNEL_SINT ? module->int_type
                                                     : module->float_type;
    const spirv_id vector = spirv_vector_type(module, type, 4);
    spirv_id *variable = &stage->inputs[slot / 4];
    if (!*variable)
        *variable = spirv_stage_variable(stage, SpvStorageClassInput, vector, slot / 4 * 4);
    return (spirv_value){
        spirv_op(module, SpvOpCompositeExtract, type, WORDS(spirv_load(module, vector, *variable), slot % 4)), type};
}

static spirv_value read_vertex(spirv_stage *stage, uint32_t slot, uint32_t vertex) {
    spirv_module *module = stage->module;
    const spirv_id uint = module->uint_type;
    if (!stage->inputs[slot])
        stage->inputs[slot] = spirv_stage_variable(
            stage, SpvStorageClassInput, spirv_array_type(module, uint, stage->program->geometry.input), slot);
    const spirv_id pointer =
        spirv_element(module, SpvStorageClassInput, uint, stage->inputs[slot], spirv_uint(module, vertex));
    return (spirv_value){spirv_load_uint(module, pointer), uint};
}

static spirv_id read_system_value(spirv_stage *stage, ir_system_value which) {
    const spirv_id uint = stage->module->uint_type;
    if (is_geometry(stage))
        return spirv_read_builtin(stage, which == IR_SV_PRIMITIVE_ID ? SpvBuiltInPrimitiveId : SpvBuiltInInvocationId,
                                  uint);
    const bool vertex = which == IR_SV_VERTEX_ID;
    spirv_capability(stage->module, SpvCapabilityDrawParameters);
    const spirv_id index = spirv_read_builtin(stage, vertex ? SpvBuiltInVertexIndex : SpvBuiltInInstanceIndex, uint);
    const spirv_id base = spirv_read_builtin(stage, vertex ? SpvBuiltInBaseVertex : SpvBuiltInBaseInstance, uint);
    return spirv_uint_op(stage->module, SpvOpISub, index, base);
}

/* ---- Outputs ---- */

static spirv_id declare_output(spirv_stage *stage, uint32_t slot, uint32_t stream, spirv_id type, uint32_t place) {
    const spirv_id variable = spirv_stage_variable(stage, SpvStorageClassOutput, type, place);
    if (stream) {
        spirv_capability(stage->module, SpvCapabilityGeometryStreams);
        spirv_decorate(stage->module, variable, WORDS(SpvDecorationStream, stream));
    }
    ARENA_PUSH(stage->module->memory, stage->outputs, (vertex_output){{variable, type}, slot, stream});
    return variable;
}

static spirv_id point_size_variable(spirv_stage *stage) {
    if (is_geometry(stage))
        spirv_capability(stage->module, SpvCapabilityGeometryPointSize);
    return spirv_builtin(stage->module, SpvStorageClassOutput, SpvBuiltInPointSize, stage->module->float_type);
}

static bool geometry_fits(const spirv_stage *stage, size_t scalars) {
    return !is_geometry(stage) ||
           scalars * stage->program->geometry.max_vertices <= stage->function.target->geometry_scalars;
}

/* Vulkan wants a size for points even if they are only streamed. Where a shader has no room left for one, as Direct3D
 * allows, a streamed word travels in its place. */
static spirv_id declare_streamed_word(spirv_stage *stage, uint32_t slot, uint32_t stream, uint32_t *place) {
    const linked_program *program = stage->program;
    if (!stage->writes_point_size || program->rasterizes || stream != 0 ||
        geometry_fits(stage, program->stream_word_count + 1))
        return declare_output(stage, slot, stream, stage->module->uint_type, (*place)++);
    const spirv_value size = {point_size_variable(stage), stage->module->float_type};
    ARENA_PUSH(stage->module->memory, stage->outputs, (vertex_output){size, slot});
    stage->writes_point_size = false;
    return size.id;
}

static void declare_stream(spirv_stage *stage, uint32_t stream) {
    const linked_program *program = stage->program;
    spirv_module *module = stage->module;
    uint32_t place = round_up(stage->output_components, 4);
    for (uint32_t i = 0; i < program->stream_word_count; i++) {
        const program_stream_word *word = &program->stream_words[i];
        const program_stream_buffer *buffer = &program->stream_buffers[word->buffer];
        if (vulkan_stream(stage, buffer->stream) != stream)
            continue;
        const spirv_id output = declare_streamed_word(stage, word->slot, stream, &place);
        spirv_decorate(module, output, WORDS(SpvDecorationXfbBuffer, word->buffer));
        spirv_decorate(module, output, WORDS(SpvDecorationXfbStride, buffer->stride));
        spirv_decorate(module, output, WORDS(SpvDecorationOffset, word->offset));
    }
}

static spirv_id position_variable(spirv_module *module) {
    return spirv_builtin(module, SpvStorageClassOutput, SpvBuiltInPosition,
                         spirv_vector_type(module, module->float_type, 4));
}

static void declare_outputs(spirv_stage *stage) {
    const linked_program *program = stage->program;
    spirv_module *module = stage->module;
    if (!is_last(stage)) {
        for (uint32_t i = 0; i < stage->function.shader->varying_count; i++)
            declare_output(stage, VERTEX_VARYING + i, 0, module->uint_type, i);
        return;
    }
    if (program->rasterizes) {
        /* Passes that draw the same mesh must agree on its depth. */
        spirv_decorate(module, position_variable(module), WORDS(SpvDecorationInvariant));
        for (uint32_t i = 0; i < program->varying_count; i++)
            declare_output(stage, VERTEX_VARYING + i, 0, spirv_varying_type(stage, i), spirv_varying_place(program, i));
    }
    if (program->stream_word_count) {
        spirv_capability(module, SpvCapabilityTransformFeedback);
        spirv_mode(module, WORDS(SpvExecutionModeXfb));
        for (uint32_t stream = 0; stream < SCRIM_MAX_STREAM_BUFFERS; stream++)
            declare_stream(stage, stream);
    }
}

static void write_distances(spirv_stage *stage, SpvBuiltIn builtin, SpvCapability capability, uint32_t first_slot,
                            uint32_t count) {
    spirv_module *module = stage->module;
    if (!count)
        return;
    spirv_capability(module, capability);
    const spirv_id real = module->float_type;
    const spirv_id array = spirv_builtin(module, SpvStorageClassOutput, builtin, spirv_array_type(module, real, count));
    for (uint32_t i = 0; i < count; i++) {
        const spirv_id distance = spirv_output(&stage->function, first_slot + i, real);
        spirv_store(module, spirv_element(module, SpvStorageClassOutput, real, array, spirv_uint(module, i)), distance);
    }
}

/* Direct3D takes an index that is out of range as 0. */
static void write_index(spirv_stage *stage, SpvBuiltIn builtin, vertex_slot slot, enum push_word count) {
    spirv_module *module = stage->module;
    const spirv_id index = spirv_output(&stage->function, slot, module->uint_type);
    const spirv_id exists = spirv_test(module, SpvOpULessThan, index, spirv_pushed(&stage->function, count));
    spirv_store(module, spirv_builtin(module, SpvStorageClassOutput, builtin, module->uint_type),
                spirv_choose(module, exists, index, spirv_uint(module, 0)));
}

static void write_builtins(spirv_stage *stage) {
    const linked_program *program = stage->program;
    spirv_module *module = stage->module;
    const spirv_id real = module->float_type;
    spirv_id position[4];
    for (uint32_t i = 0; i < 4; i++)
        position[i] = spirv_output(&stage->function, VERTEX_POSITION + i, real);
    spirv_store(module, position_variable(module), spirv_vector(module, real, (spirv_words){position, 4}));

    write_distances(stage, SpvBuiltInClipDistance, SpvCapabilityClipDistance, VERTEX_DISTANCE,
                    program->clip_distance_count);
    write_distances(stage, SpvBuiltInCullDistance, SpvCapabilityCullDistance,
                    VERTEX_DISTANCE + program->clip_distance_count, program->cull_distance_count);
    if (program->writes_layer) {
        spirv_capability(module, is_geometry(stage) ? SpvCapabilityGeometry : SpvCapabilityShaderLayer);
        write_index(stage, SpvBuiltInLayer, VERTEX_LAYER, PUSH_LAYER_COUNT);
    }
    if (program->writes_viewport) {
        spirv_capability(module, is_geometry(stage) ? SpvCapabilityMultiViewport : SpvCapabilityShaderViewportIndex);
        write_index(stage, SpvBuiltInViewportIndex, VERTEX_VIEWPORT, PUSH_VIEWPORT_COUNT);
    }
}

static void write_point_size(spirv_stage *stage) {
    spirv_module *module = stage->module;
    const spirv_id size = stage->program->writes_point_size
                              ? spirv_output(&stage->function, VERTEX_POINT_SIZE, module->float_type)
                              : spirv_float(module, 1);
    spirv_store(module, point_size_variable(stage), size);
}

static void write_outputs(spirv_stage *stage, uint32_t stream) {
    for (size_t i = 0; i < stage->outputs.count; i++) {
        const vertex_output *output = &stage->outputs.items[i];
        if (output->stream == stream)
            spirv_store(stage->module, output->variable.id,
                        spirv_output(&stage->function, output->slot, output->variable.type));
    }
    if (stream != 0 || !is_last(stage))
        return;
    if (stage->program->rasterizes)
        write_builtins(stage);
    if (stage->writes_point_size)
        write_point_size(stage);
}

/* ---- Geometry shaders ---- */

static bool stream_is_used(const spirv_stage *stage, uint32_t stream) {
    for (size_t i = 0; i < stage->outputs.count; i++)
        if (stage->outputs.items[i].stream == stream)
            return true;
    return stream == 0;
}

static void stream_instruction(spirv_stage *stage, uint32_t stream, SpvOp of_first, SpvOp of_any) {
    if (stream == 0)
        spirv_do(stage->module, of_first, NO_WORDS);
    else if (stream_is_used(stage, stream))
        spirv_do(stage->module, of_any, WORDS(spirv_uint(stage->module, stream)));
}

static void emit_vertex(spirv_stage *stage, uint32_t stream) {
    spirv_module *module = stage->module;
    const spirv_id count = spirv_load_uint(module, stage->emitted);
    const spirv_id most = spirv_uint(module, stage->program->geometry.max_vertices);
    spirv_store(module, stage->emitted, spirv_plus(module, count, 1));
    spirv_construct has_room = spirv_if(module, spirv_test(module, SpvOpULessThan, count, most));
    write_outputs(stage, stream);
    stream_instruction(stage, stream, SpvOpEmitVertex, SpvOpEmitStreamVertex);
    spirv_end(module, &has_room);
}

static void declare_geometry(spirv_stage *stage) {
    static const SpvExecutionMode INPUTS[] = {
        [SCRIM_PRIMITIVE_POINT] = SpvExecutionModeInputPoints,
        [SCRIM_PRIMITIVE_LINE] = SpvExecutionModeInputLines,
        [SCRIM_PRIMITIVE_TRIANGLE] = SpvExecutionModeTriangles,
        [SCRIM_PRIMITIVE_LINE_ADJ] = SpvExecutionModeInputLinesAdjacency,
        [SCRIM_PRIMITIVE_TRIANGLE_ADJ] = SpvExecutionModeInputTrianglesAdjacency,
    };
    static const SpvExecutionMode OUTPUTS[] = {
        [SCRIM_PRIMITIVE_POINT] = SpvExecutionModeOutputPoints,
        [SCRIM_PRIMITIVE_LINE] = SpvExecutionModeOutputLineStrip,
        [SCRIM_PRIMITIVE_TRIANGLE] = SpvExecutionModeOutputTriangleStrip,
    };
    spirv_module *module = stage->module;
    const scrim_geometry_info *geometry = &stage->program->geometry;
    spirv_capability(module, SpvCapabilityGeometry);
    spirv_mode(module, WORDS(INPUTS[geometry->input]));
    spirv_mode(module, WORDS(OUTPUTS[geometry->output]));
    spirv_mode(module, WORDS(SpvExecutionModeOutputVertices, MAX(geometry->max_vertices, 1)));
    spirv_mode(module, WORDS(SpvExecutionModeInvocations, geometry->instances));
    stage->emitted = spirv_variable(module, SpvStorageClassPrivate, module->uint_type, 0);
}

static spirv_value hook(void *user, spirv_function *function, ir_value value) {
    spirv_stage *stage = user;
    const ir_instruction *instruction = &function->shader->code.instructions.items[value];
    switch (instruction->op) {
    case IR_INPUT:
        return is_geometry(stage) ? read_vertex(stage, instruction->a, instruction->b)
                                  : read_attribute(stage, instruction->a);
    case IR_SYSTEM: return (spirv_value){read_system_value(stage, instruction->a), stage->module->uint_type};
    case IR_EMIT: emit_vertex(stage, vulkan_stream(stage, instruction->a)); break;
    case IR_CUT:
        stream_instruction(stage, vulkan_stream(stage, instruction->a), SpvOpEndPrimitive, SpvOpEndStreamPrimitive);
        break;
    default: function->unsupported = "an operation of the pixel stage"; break;
    }
    return (spirv_value){0};
}

void spirv_write_vertex_stage(spirv_stage *stage) {
    spirv_module *module = stage->module;
    if (is_geometry(stage))
        declare_geometry(stage);
    stage->writes_point_size = stage->variant->points;
    declare_outputs(stage);
    const linked_program *program = stage->program;
    const size_t builtins = 4 + program->clip_distance_count + program->cull_distance_count + program->writes_layer +
                            program->writes_viewport;
    if (!geometry_fits(stage, stage->outputs.count + stage->writes_point_size + (program->rasterizes ? builtins : 0)))
        stage->function.unsupported = "so many vertices of this size, counting point sizes and streamed copies";
    stage->function.hook = hook;
    const spirv_id shader = spirv_translate(&stage->function);

    spirv_begin_function(module, module->entry);
    spirv_op(module, SpvOpFunctionCall, module->void_type, WORDS(shader));
    if (!is_geometry(stage))
        write_outputs(stage, 0);
    spirv_end_function(module);
}
