/* Programs, and what pipelines of any kind are made from. */
#include "base/default_floats.h"
#include "vulkan/compute/journal.h"
#include "vulkan/compute/rasterizer.h"

bool vulkan_create_set_layout(backend_device *device, const VkDescriptorSetLayoutBinding *bindings, uint32_t count,
                              VkDescriptorSetLayout *layout, scrim_error *error) {
    const VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                  .bindingCount = count, .pBindings = bindings};
    return vulkan_check(device->vk.CreateDescriptorSetLayout(device->handle, &info, NULL, layout),
                        "create a descriptor layout", error);
}

bool vulkan_create_pipeline_layout(backend_device *device, const VkDescriptorSetLayout *sets, uint32_t count,
                                   const VkPushConstantRange *pushed, VkPipelineLayout *layout, scrim_error *error) {
    const VkPipelineLayoutCreateInfo info = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, count, sets, pushed != NULL, pushed};
    return vulkan_check(device->vk.CreatePipelineLayout(device->handle, &info, NULL, layout),
                        "create a pipeline layout", error);
}

static spirv_binary emit_or_fail(vulkan_emitter *emit, const void *user, arena *memory, scrim_error *error) {
    jmp_buf on_failure;
    memory->on_failure = &on_failure;
    if (setjmp(on_failure)) {
        memory->on_failure = NULL;
        (void)FAIL_MEMORY(error);
        return (spirv_binary){0};
    }
    const spirv_binary binary = emit(user, memory, error);
    memory->on_failure = NULL;
    return binary;
}

bool vulkan_create_module(backend_device *device, vulkan_emitter *emit, const void *user, VkShaderModule *module,
                          scrim_error *error) {
    arena memory = {0};
    const spirv_binary binary = emit_or_fail(emit, user, &memory, error);
    const VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = binary.count * 4,
                                           .pCode = binary.words};
    const bool made = binary.words && vulkan_check(device->vk.CreateShaderModule(device->handle, &info, NULL, module),
                                                   "load a shader", error);
    arena_free(&memory);
    return made;
}

bool vulkan_create_kernel(backend_device *device, vulkan_emitter *emit, const void *user, VkPipelineLayout layout,
                          VkPipeline *kernel, scrim_error *error) {
    VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"},
        .layout = layout,
    };
    const fenv_t callers = default_floats_enter();
    const bool made =
        vulkan_create_module(device, emit, user, &info.stage.module, error) &&
        vulkan_check(device->vk.CreateComputePipelines(device->handle, device->pipeline_cache, 1, &info, NULL, kernel),
                     "create a pipeline", error);
    device->vk.DestroyShaderModule(device->handle, info.stage.module, NULL);
    default_floats_leave(&callers);
    return made;
}

VkPipeline *vulkan_pipeline_slot(backend_program *program, const void *key, size_t key_size, scrim_error *error) {
    void **slot = map_slot(&program->pipelines, &program->memory, key, key_size);
    if (slot && (*slot || (*slot = ARENA_NEW(&program->memory, VkPipeline))))
        return *slot;
    (void)FAIL_MEMORY(error);
    return NULL;
}

/* ---- Programs ---- */

static void dispose_program(backend_device *device, vulkan_object *object) {
    backend_program *program = (backend_program *)object;
    for (size_t i = 0; i < program->pipelines.capacity; i++)
        if (program->pipelines.entries[i].value)
            device->vk.DestroyPipeline(device->handle, *(VkPipeline *)program->pipelines.entries[i].value, NULL);
    device->vk.DestroyPipelineLayout(device->handle, program->pipeline_layout, NULL);
    device->vk.DestroyDescriptorSetLayout(device->handle, program->set_layout, NULL);
    device->vk.DestroyPipelineLayout(device->handle, program->kernel_layout, NULL);
    device->vk.DestroyDescriptorSetLayout(device->handle, program->kernel_set_layout, NULL);
    arena_free(&program->memory);
    free(program);
}

static bool check_fixed_stages(const backend_device *device, const linked_program *linked, scrim_error *error) {
    for (uint32_t i = 0; i < linked->attribute_count; i++) {
        const program_attribute *attribute = &linked->attributes[i];
        if (!(vulkan_format_properties(device, attribute->format).bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT))
            return FAIL(error, SCRIM_ERROR_UNSUPPORTED, "this GPU cannot read vertices in %s",
                        format_describe(attribute->format)->name);
        if (attribute->offset > device->limits.maxVertexInputAttributeOffset)
            return FAIL(error, SCRIM_ERROR_UNSUPPORTED, "this GPU's vertex elements start within %u bytes",
                        device->limits.maxVertexInputAttributeOffset);
    }
    for (uint32_t i = 0; i < SCRIM_MAX_STREAM_BUFFERS; i++)
        if (linked->stream_buffers[i].stride > device->stream_limits.maxTransformFeedbackBufferDataStride)
            return FAIL(error, SCRIM_ERROR_UNSUPPORTED, "this GPU's stream output has strides of at most %u bytes",
                        device->stream_limits.maxTransformFeedbackBufferDataStride);
    return true;
}

/* `feed_count` when there is none yet. */
uint32_t vulkan_find_feed(const backend_program *program, const program_attribute *attribute) {
    uint32_t i = 0;
    while (i < program->feed_count && (program->feeds[i].buffer != attribute->buffer ||
                                       program->feeds[i].instance_step != attribute->instance_step))
        i++;
    return i;
}

static bool plan_layout(const backend_device *device, backend_program *program, scrim_error *error) {
    jmp_buf on_failure;
    program->memory.on_failure = &on_failure;
    if (setjmp(on_failure))
        return FAIL_MEMORY(error);
    program->layout = spirv_plan_layout(program->linked, &device->target, &program->memory);
    program->memory.on_failure = NULL;
    return true;
}

static bool create_layouts(backend_device *device, backend_program *program, scrim_error *error) {
    VkDescriptorSetLayoutBinding bindings[MAX_DESCRIPTORS];
    const uint32_t count = (uint32_t)program->layout.descriptors.count;
    for (uint32_t i = 0; i < count; i++) {
        const program_descriptor *descriptor = &program->layout.descriptors.items[i];
        bindings[i] = (VkDescriptorSetLayoutBinding){i, vulkan_descriptor_type(descriptor->kind), 1,
                                                     vulkan_stage(descriptor->stage)};
    }
    if (!vulkan_create_set_layout(device, bindings, count, &program->set_layout, error))
        return false;
    const VkDescriptorSetLayout sets[] = {
        [SHARED_SET] = device->shared_set_layout, [PROGRAM_SET] = program->set_layout};
    const VkPushConstantRange pushed = {VULKAN_GRAPHICS_STAGES, 0, device->target.push_words * 4};
    return vulkan_create_pipeline_layout(device, sets, COUNT_OF(sets), &pushed, &program->pipeline_layout, error);
}

backend_program *vulkan_create_program(backend_device *device, const linked_program *linked, scrim_error *error) {
    backend_program *program = malloc(sizeof *program);
    if (!program) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    *program = (backend_program){.object.dispose = dispose_program, .linked = linked};
    if (!check_fixed_stages(device, linked, error) || !plan_layout(device, program, error) ||
        !create_layouts(device, program, error)) {
        dispose_program(device, &program->object);
        return NULL;
    }
    for (uint32_t i = 0; i < linked->attribute_count; i++) {
        const program_attribute *attribute = &linked->attributes[i];
        if (vulkan_find_feed(program, attribute) == program->feed_count)
            program->feeds[program->feed_count++] = (vertex_feed){attribute->buffer, attribute->instance_step};
    }
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++) {
        if (program->layout.constants[stage].home != HOME_PUSH)
            program->ring_bytes +=
                program->layout.constants[stage].words * 4 + device->limits.minUniformBufferOffsetAlignment;
        for (uint32_t i = 0; i < linked->stages[stage].constant_buffer_count; i++)
            program->constant_bytes += linked->stages[stage].constant_sizes[i];
    }
    program->suits_compute = device->computes && vulkan_program_suits_compute(linked, &program->layout);
    return program;
}

void vulkan_destroy_program(backend_device *device, backend_program *program) {
    if (!program)
        return;
    /* A journal's draws need the linked program, which goes now. A failure stays with the device. */
    vulkan_unpin(device, &program->object, NULL);
    vulkan_release(device, &program->object, 0);
}
