/* Graphics pipelines, which are made when a draw first needs them and kept with their program. */
#include "base/default_floats.h"
#include "vulkan/device.h"

/* ---- The parts of a pipeline ---- */

typedef struct shader_stages {
    VkPipelineShaderStageCreateInfo infos[SCRIM_STAGE_COUNT];
    uint32_t count;
} shader_stages;

typedef struct stage_request {
    const backend_program *program;
    const spirv_variant *variant;
    const spirv_target *target;
    scrim_stage stage;
} stage_request;

static spirv_binary emit_stage(const void *user, arena *memory, scrim_error *error) {
    const stage_request *request = user;
    return spirv_emit_stage(request->program->linked, request->stage, &request->program->layout, request->variant,
                            request->target, memory, error);
}

static bool create_stage(backend_device *device, const backend_program *program, const pipeline_key *key,
                         scrim_stage stage, shader_stages *stages, scrim_error *error) {
    if (!program->linked->stages[stage].present || (stage == SCRIM_STAGE_PIXEL && !key->rasterizes))
        return true;
    VkShaderModule module;
    if (!vulkan_create_module(device, emit_stage, &(stage_request){program, &key->variant, &device->target, stage},
                              &module, error))
        return false;
    stages->infos[stages->count++] =
        (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                          .stage = vulkan_stage(stage), .module = module, .pName = "main"};
    return true;
}

typedef struct vertex_input {
    VkVertexInputAttributeDescription attributes[SCRIM_MAX_VERTEX_ELEMENTS];
    VkVertexInputBindingDescription bindings[SCRIM_MAX_VERTEX_ELEMENTS];
    VkVertexInputBindingDivisorDescriptionEXT divisors[SCRIM_MAX_VERTEX_ELEMENTS];
    VkPipelineVertexInputDivisorStateCreateInfoEXT divisor_info;
    VkPipelineVertexInputStateCreateInfo info;
} vertex_input;

static void describe_vertex_input(vertex_input *input, const backend_program *program, const pipeline_key *key) {
    const linked_program *linked = program->linked;
    uint32_t divisor_count = 0;
    for (uint32_t i = 0; i < program->feed_count; i++) {
        const vertex_feed *feed = &program->feeds[i];
        input->bindings[i] = (VkVertexInputBindingDescription){i, key->strides[feed->buffer],
                                                               feed->instance_step ? VK_VERTEX_INPUT_RATE_INSTANCE
                                                                                   : VK_VERTEX_INPUT_RATE_VERTEX};
        if (feed->instance_step > 1)
            input->divisors[divisor_count++] = (VkVertexInputBindingDivisorDescriptionEXT){i, feed->instance_step};
    }
    for (uint32_t i = 0; i < linked->attribute_count; i++)
        input->attributes[i] = (VkVertexInputAttributeDescription){i, vulkan_find_feed(program, &linked->attributes[i]),
                                                                   vulkan_format(linked->attributes[i].format),
                                                                   linked->attributes[i].offset};
    input->divisor_info = (VkPipelineVertexInputDivisorStateCreateInfoEXT){
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT, NULL, divisor_count, input->divisors};
    input->info = (VkPipelineVertexInputStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                         divisor_count ? &input->divisor_info : NULL,
                                                         0,
                                                         program->feed_count,
                                                         input->bindings,
                                                         linked->attribute_count,
                                                         input->attributes};
}

static VkPipelineColorBlendAttachmentState describe_blend(const struct blend_key *blend) {
    static const VkBlendFactor FACTORS[] = {
        [SCRIM_BLEND_ZERO] = VK_BLEND_FACTOR_ZERO,
        [SCRIM_BLEND_ONE] = VK_BLEND_FACTOR_ONE,
        [SCRIM_BLEND_SRC_COLOR] = VK_BLEND_FACTOR_SRC_COLOR,
        [SCRIM_BLEND_INV_SRC_COLOR] = VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR,
        [SCRIM_BLEND_SRC_ALPHA] = VK_BLEND_FACTOR_SRC_ALPHA,
        [SCRIM_BLEND_INV_SRC_ALPHA] = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        [SCRIM_BLEND_DEST_ALPHA] = VK_BLEND_FACTOR_DST_ALPHA,
        [SCRIM_BLEND_INV_DEST_ALPHA] = VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA,
        [SCRIM_BLEND_DEST_COLOR] = VK_BLEND_FACTOR_DST_COLOR,
        [SCRIM_BLEND_INV_DEST_COLOR] = VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR,
        [SCRIM_BLEND_SRC_ALPHA_SAT] = VK_BLEND_FACTOR_SRC_ALPHA_SATURATE,
        [SCRIM_BLEND_BLEND_FACTOR] = VK_BLEND_FACTOR_CONSTANT_COLOR,
        [SCRIM_BLEND_INV_BLEND_FACTOR] = VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_COLOR,
        [SCRIM_BLEND_SRC1_COLOR] = VK_BLEND_FACTOR_SRC1_COLOR,
        [SCRIM_BLEND_INV_SRC1_COLOR] = VK_BLEND_FACTOR_ONE_MINUS_SRC1_COLOR,
        [SCRIM_BLEND_SRC1_ALPHA] = VK_BLEND_FACTOR_SRC1_ALPHA,
        [SCRIM_BLEND_INV_SRC1_ALPHA] = VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA,
    };
    if (!blend->enable)
        return (VkPipelineColorBlendAttachmentState){.colorWriteMask = blend->write_mask};
    /* The operations are in Vulkan's order, counted from 1. */
    return (VkPipelineColorBlendAttachmentState){VK_TRUE,
                                                 FACTORS[blend->src],
                                                 FACTORS[blend->dest],
                                                 (VkBlendOp)(blend->op - 1),
                                                 FACTORS[blend->src_alpha],
                                                 FACTORS[blend->dest_alpha],
                                                 (VkBlendOp)(blend->op_alpha - 1),
                                                 blend->write_mask};
}

typedef struct output_merger {
    VkFormat formats[SCRIM_MAX_TARGETS];
    VkPipelineColorBlendAttachmentState targets[SCRIM_MAX_TARGETS];
    VkSampleMask sample_mask;
    VkPipelineRenderingCreateInfo rendering;
    VkPipelineColorBlendStateCreateInfo blend;
    VkPipelineMultisampleStateCreateInfo multisample;
} output_merger;

static void describe_output(output_merger *output, const linked_program *linked, const pipeline_key *key) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < SCRIM_MAX_TARGETS; i++) {
        output->formats[i] = vulkan_format(key->color_formats[i]);
        output->targets[i] = describe_blend(&key->blend[i]);
        count = key->color_formats[i] ? i + 1 : count;
    }
    const VkFormat depth = vulkan_format(key->depth_format);
    output->sample_mask = key->sample_mask;
    output->rendering = (VkPipelineRenderingCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = count,
        .pColorAttachmentFormats = output->formats, .depthAttachmentFormat = depth,
        .stencilAttachmentFormat = depth && format_describe(key->depth_format)->stencil ? depth : 0};
    output->blend = (VkPipelineColorBlendStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                          .attachmentCount = count, .pAttachments = output->targets};
    output->multisample = (VkPipelineMultisampleStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = (VkSampleCountFlagBits)key->variant.samples,
        .sampleShadingEnable = linked->per_sample,
        .minSampleShading = linked->per_sample,
        .pSampleMask = &output->sample_mask,
        .alphaToCoverageEnable = key->variant.alpha_to_coverage && !key->variant.computes_coverage,
    };
}

typedef struct rasterizer {
    VkPipelineRasterizationLineStateCreateInfoEXT lines;
    VkPipelineRasterizationDepthClipStateCreateInfoEXT clip;
    VkPipelineRasterizationStateCreateInfo info;
} rasterizer;

static void describe_rasterizer(rasterizer *raster, const pipeline_key *key) {
    raster->lines = (VkPipelineRasterizationLineStateCreateInfoEXT){
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT, .lineRasterizationMode = key->line_mode};
    raster->clip = (VkPipelineRasterizationDepthClipStateCreateInfoEXT){
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT, &raster->lines,
        .depthClipEnable = key->depth_clip};
    raster->info = (VkPipelineRasterizationStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        &raster->clip,
        .depthClampEnable = VK_TRUE,
        .rasterizerDiscardEnable = !key->rasterizes,
        .polygonMode = key->wireframe ? VK_POLYGON_MODE_LINE : VK_POLYGON_MODE_FILL,
        .depthBiasEnable = key->depth_bias,
        .lineWidth = key->line_mode == VK_LINE_RASTERIZATION_MODE_RECTANGULAR_EXT ? 1.4f : 1,
    };
}

static VkPrimitiveTopology vulkan_topology(scrim_topology topology) {
    /* In Vulkan's order, which has fans where Direct3D has a gap. */
    return topology < SCRIM_TOPOLOGY_LINE_LIST_ADJ
               ? (VkPrimitiveTopology)(topology - SCRIM_TOPOLOGY_POINT_LIST)
               : (VkPrimitiveTopology)(topology - SCRIM_TOPOLOGY_LINE_LIST_ADJ +
                                       VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY);
}

static bool link_pipeline(backend_device *device, const backend_program *program, const pipeline_key *key,
                          const shader_stages *stages, VkPipeline *pipeline, scrim_error *error) {
    static const VkDynamicState DYNAMIC[] = {
        VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT,
        VK_DYNAMIC_STATE_CULL_MODE,           VK_DYNAMIC_STATE_FRONT_FACE,
        VK_DYNAMIC_STATE_DEPTH_BIAS,          VK_DYNAMIC_STATE_BLEND_CONSTANTS,
        VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE,   VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE,
        VK_DYNAMIC_STATE_DEPTH_COMPARE_OP,    VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE,
        VK_DYNAMIC_STATE_STENCIL_OP,          VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK,
        VK_DYNAMIC_STATE_STENCIL_WRITE_MASK,  VK_DYNAMIC_STATE_STENCIL_REFERENCE,
    };
    vertex_input input;
    rasterizer raster;
    output_merger output;
    describe_vertex_input(&input, program, key);
    describe_rasterizer(&raster, key);
    describe_output(&output, program->linked, key);
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = vulkan_topology(key->topology),
        .primitiveRestartEnable = VK_TRUE};
    const VkPipelineViewportStateCreateInfo viewports = {VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO};
    const VkPipelineDepthStencilStateCreateInfo depth = {VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
    const VkPipelineDynamicStateCreateInfo dynamic = {VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                      .dynamicStateCount = COUNT_OF(DYNAMIC),
                                                      .pDynamicStates = DYNAMIC};
    const VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        &output.rendering,
        .stageCount = stages->count,
        .pStages = stages->infos,
        .pVertexInputState = &input.info,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewports,
        .pRasterizationState = &raster.info,
        .pMultisampleState = &output.multisample,
        .pDepthStencilState = &depth,
        .pColorBlendState = &output.blend,
        .pDynamicState = &dynamic,
        .layout = program->pipeline_layout,
    };
    return vulkan_check(
        device->vk.CreateGraphicsPipelines(device->handle, device->pipeline_cache, 1, &info, NULL, pipeline),
        "create a pipeline", error);
}

static bool check_blending(const backend_device *device, const pipeline_key *key, scrim_error *error) {
    for (uint32_t i = 0; i < SCRIM_MAX_TARGETS; i++)
        if (key->blend[i].enable && !(vulkan_format_properties(device, key->color_formats[i]).optimalTilingFeatures &
                                      VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT))
            return FAIL(error, SCRIM_ERROR_UNSUPPORTED, "this GPU cannot blend in %s",
                        format_describe(key->color_formats[i])->name);
    return true;
}

static bool create_pipeline(backend_device *device, const backend_program *program, const pipeline_key *key,
                            VkPipeline *pipeline, scrim_error *error) {
    shader_stages stages = {0};
    const fenv_t callers = default_floats_enter(); /* drivers fold constants as they compile */
    bool made = check_blending(device, key, error);
    for (scrim_stage stage = 0; made && stage < SCRIM_STAGE_COUNT; stage++)
        made = create_stage(device, program, key, stage, &stages, error);
    made = made && link_pipeline(device, program, key, &stages, pipeline, error);
    for (uint32_t i = 0; i < stages.count; i++)
        device->vk.DestroyShaderModule(device->handle, stages.infos[i].module, NULL);
    default_floats_leave(&callers);
    return made;
}

/* ---- Choosing the pipeline ---- */

static scrim_primitive rasterized_primitive(const linked_program *linked, scrim_topology topology) {
    if (linked->stages[SCRIM_STAGE_GEOMETRY].present)
        return linked->geometry.output;
    switch (topology) {
    case SCRIM_TOPOLOGY_POINT_LIST: return SCRIM_PRIMITIVE_POINT;
    case SCRIM_TOPOLOGY_LINE_LIST:
    case SCRIM_TOPOLOGY_LINE_STRIP:
    case SCRIM_TOPOLOGY_LINE_LIST_ADJ:
    case SCRIM_TOPOLOGY_LINE_STRIP_ADJ: return SCRIM_PRIMITIVE_LINE;
    default: return SCRIM_PRIMITIVE_TRIANGLE;
    }
}

static void key_rasterizer(pipeline_key *key, const backend_state *state) {
    const linked_program *linked = state->program->linked;
    const scrim_rasterizer_state *raster = &state->output.rasterizer;
    const scrim_primitive primitive = rasterized_primitive(linked, key->topology);
    const bool triangles = primitive == SCRIM_PRIMITIVE_TRIANGLE;
    key->rasterizes = linked->rasterizes && state->targets.width;
    key->wireframe = triangles && raster->wireframe;
    key->depth_clip = !raster->depth_clip_disable;
    key->depth_bias = triangles && (raster->depth_bias || raster->slope_scaled_depth_bias != 0);
    key->variant.points = primitive == SCRIM_PRIMITIVE_POINT;
    if (primitive != SCRIM_PRIMITIVE_LINE && !key->wireframe)
        return;
    /* Vulkan has no diamond rule for a draw that shapes its coverage by sample. */
    if (raster->multisample_enable)
        key->line_mode = VK_LINE_RASTERIZATION_MODE_RECTANGULAR_EXT;
    else if (!linked->per_sample && !state->output.blend.alpha_to_coverage)
        key->line_mode = VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT;
}

static void key_output(pipeline_key *key, const backend_device *device, const backend_state *state) {
    const bool sorted = device->sorting;
    const backend_output *output = &state->output;
    key->depth_format = state->targets.depth.texture ? state->targets.depth.format : 0;
    key->variant.samples = state->targets.samples;
    key->sample_mask = sorted ? UINT8_MAX : output->sample_mask;
    key->variant.sorted = sorted;
    key->variant.dual_source = output->dual_source;
    key->variant.alpha_to_coverage = output->blend.alpha_to_coverage && state->program->linked->color_mask & 1;
    /* llvmpipe's own conversion lets NaN through, and Vulkan has none for an output without a target. */
    key->variant.computes_coverage =
        key->variant.alpha_to_coverage && (device->sorting || device->is_software || !state->targets.color[0].texture);
    key->variant.target_mask = output->dual_source << 1;
    for (uint32_t i = 0; i < SCRIM_MAX_TARGETS; i++) {
        const scrim_target_blend *blend = &output->blend.targets[i];
        if (!state->targets.color[i].texture)
            continue;
        key->color_formats[i] = state->targets.color[i].format;
        key->variant.target_mask |= 1u << i;
        if (!sorted)
            key->blend[i] = blend->enable ? (struct blend_key){true,
                                                               blend->src,
                                                               blend->dest,
                                                               blend->op,
                                                               blend->src_alpha,
                                                               blend->dest_alpha,
                                                               blend->op_alpha,
                                                               blend->write_mask}
                                          : (struct blend_key){.write_mask = blend->write_mask};
    }
}

bool vulkan_bind_pipeline(backend_device *device, const backend_state *state, scrim_topology topology,
                          scrim_error *error) {
    backend_program *program = state->program;
    pipeline_key key = {.topology = topology, .variant.trusted = program->trusted};
    for (uint32_t i = 0; i < program->feed_count; i++)
        key.strides[program->feeds[i].buffer] = state->input.vertex_buffers[program->feeds[i].buffer].stride;
    key_rasterizer(&key, state);
    key_output(&key, device, state);
    if (program == device->program && !memcmp(&key, &device->pipeline_key, sizeof key))
        return true;

    VkPipeline *pipeline = vulkan_pipeline_slot(program, &key, sizeof key, error);
    if (!pipeline || (!*pipeline && !create_pipeline(device, program, &key, pipeline, error)))
        return false;
    device->vk.CmdBindPipeline(device->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, *pipeline);
    if (program != device->program)
        device->program_set = VK_NULL_HANDLE;
    device->program = program;
    device->pipeline_key = key;
    return true;
}
