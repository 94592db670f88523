/* The compute rasterizer's pipelines and their layouts, each made when it is first needed. */
#include "vulkan/compute/rasterizer.h"
#include "vulkan/merger.h"

/* Compared as bytes. */
typedef struct kernel_key {
    raster_variant variant;
    uint32_t equations[offsetof(merger_state, blend_factor) / sizeof(uint32_t)];
    scrim_format format;
    uint32_t is_tile_kernel;
} kernel_key;

static bool create_target_layout(backend_device *device, scrim_error *error) {
    static const VkDescriptorSetLayoutBinding BINDINGS[] = {
        {BINDING_SOURCE, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT},
        {BINDING_DESTINATION, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT},
    };
    VkDescriptorSetLayout *layout = &device->rasterizer->kernels.target_layout;
    return *layout || vulkan_create_set_layout(device, BINDINGS, TARGET_BINDING_COUNT, layout, error);
}

bool vulkan_target_set(backend_device *device, const backend_target *source, const backend_target *destination,
                       VkDescriptorSet *set, scrim_error *error) {
    descriptor_handle read, written;
    if (!vulkan_target_view(device, source, &read.image, error) ||
        !vulkan_target_view(device, destination, &written.image, error) ||
        !vulkan_allocate_set(device, device->rasterizer->kernels.target_layout, TARGET_BINDING_COUNT, set, error))
        return false;
    vulkan_write_descriptor(device, *set, BINDING_SOURCE, 0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, read);
    vulkan_write_descriptor(device, *set, BINDING_DESTINATION, 0, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, written);
    return true;
}

/* ---- Drawing ---- */

static bool create_layouts(backend_device *device, backend_program *program, scrim_error *error) {
    VkDescriptorSetLayoutBinding bindings[MAX_RUN_DESCRIPTORS];
    const uint32_t count = (uint32_t)program->layout.descriptors.count;
    for (uint32_t i = 0; i < count; i++) {
        const program_descriptor *descriptor = &program->layout.descriptors.items[i];
        bindings[i] = (VkDescriptorSetLayoutBinding){i, vulkan_descriptor_type(descriptor->kind),
                                                     is_chosen(descriptor) ? device->target.image_choices : 1,
                                                     VK_SHADER_STAGE_COMPUTE_BIT};
    }
    if (!create_target_layout(device, error) ||
        (!program->kernel_set_layout &&
         !vulkan_create_set_layout(device, bindings, count, &program->kernel_set_layout, error)))
        return false;
    const VkDescriptorSetLayout sets[RASTER_SET_COUNT] = {device->shared_set_layout, program->kernel_set_layout,
                                                          device->rasterizer->kernels.target_layout};
    return vulkan_create_pipeline_layout(device, sets, RASTER_SET_COUNT, NULL, &program->kernel_layout, error);
}

typedef struct kernel_request {
    const backend_device *device;
    const backend_state *state;
    const kernel_key *key;
} kernel_request;

static spirv_binary emit_kernel(const void *user, arena *memory, scrim_error *error) {
    const kernel_request *request = user;
    const backend_program *program = request->state->program;
    raster_source source = {program->linked, &program->layout, &request->key->variant, &request->device->target};
    if (!request->key->is_tile_kernel)
        return spirv_emit_setup_kernel(&source, memory, error);
    const ir_code merge = vulkan_specialize_merger(request->device->rasterizer->kernels.merge, request->state, memory);
    source.merge = &merge;
    return spirv_emit_tile_kernel(&source, memory, error);
}

static bool find_kernel(backend_device *device, const backend_state *state, const kernel_key *key, VkPipeline *kernel,
                        scrim_error *error) {
    VkPipeline *kept = vulkan_pipeline_slot(state->program, key, sizeof *key, error);
    if (!kept || (!*kept && !vulkan_create_kernel(device, emit_kernel, &(kernel_request){device, state, key},
                                                  state->program->kernel_layout, kept, error)))
        return false;
    *kernel = *kept;
    return true;
}

bool vulkan_find_kernels(backend_device *device, const backend_state *state, const raster_variant *variant,
                         raster_kernels *kernels, scrim_error *error) {
    scrim_shader **merge = &device->rasterizer->kernels.merge;
    if ((!state->program->kernel_layout && !create_layouts(device, state->program, error)) ||
        (!*merge && !(*merge = vulkan_compile_merger("merge_main", SCRIM_STAGE_PIXEL, SCRIM_SCALAR_FLOAT, 1, error))))
        return false;
    /* Each key leaves out what only the other kernel uses. */
    const kernel_key setup = {{.topology = variant->topology,
                               .cull = variant->cull,
                               .samples = variant->samples,
                               .clips_depth = variant->clips_depth,
                               .front_counter_clockwise = variant->front_counter_clockwise}};
    kernel_key tiles = {*variant, .format = state->targets.color[0].format, .is_tile_kernel = true};
    const merger_state equations = vulkan_merger_state(state);
    memcpy(tiles.equations, &equations, sizeof tiles.equations);
    tiles.variant.topology = tiles.variant.cull = tiles.variant.front_counter_clockwise = 0;
    return find_kernel(device, state, &setup, &kernels->setup, error) &&
           find_kernel(device, state, &tiles, &kernels->tiles, error);
}

/* ---- Resolving ---- */

typedef struct resolve_request {
    const spirv_target *target;
    uint32_t samples;
} resolve_request;

static spirv_binary emit_resolve(const void *user, arena *memory, scrim_error *error) {
    (void)error;
    const resolve_request *request = user;
    return spirv_emit_resolve_kernel(request->samples, request->target, memory);
}

static backend_target as_target(backend_image image) {
    return (backend_target){image.texture, image.texture->desc.format, image.mip, image.layer, 1};
}

bool vulkan_resolve_by_compute(backend_device *device, backend_image destination, backend_image source,
                               scrim_error *error) {
    kernel_cache *cache = &device->rasterizer->kernels;
    const scrim_texture_desc *desc = &source.texture->desc;
    VkPipeline *kernel = &cache->resolves[__builtin_ctz(desc->samples)];
    const backend_target from = as_target(source), to = as_target(destination);
    VkDescriptorSet set;
    if (!create_target_layout(device, error) ||
        (!cache->resolve_layout &&
         !vulkan_create_pipeline_layout(device, &cache->target_layout, 1, NULL, &cache->resolve_layout, error)) ||
        (!*kernel && !vulkan_create_kernel(device, emit_resolve, &(resolve_request){&device->target, desc->samples},
                                           cache->resolve_layout, kernel, error)) ||
        !vulkan_target_set(device, &from, &to, &set, error))
        return false;
    device->vk.CmdBindPipeline(device->commands, VK_PIPELINE_BIND_POINT_COMPUTE, *kernel);
    device->vk.CmdBindDescriptorSets(device->commands, VK_PIPELINE_BIND_POINT_COMPUTE, cache->resolve_layout, 0, 1,
                                     &set, 0, NULL);
    device->vk.CmdDispatch(device->commands, divide_up(desc->width, RESOLVE_GROUP_WIDTH),
                           divide_up(desc->height, RESOLVE_GROUP_WIDTH), 1);
    return true;
}
