/* A device's life, and the back end's table of functions. device.h has the design. */
#include "base/default_floats.h"
#include "vulkan/compute/journal.h"
#include "vulkan/compute/rasterizer.h"
#include "vulkan/device.h"

static void destroy_device(backend_device *device) {
    if (device->handle) {
        device->vk.DeviceWaitIdle(device->handle);
        vulkan_release_kept(device);
        vulkan_release_sorted(device);
        vulkan_destroy_rasterizer(device);
        vulkan_release_bindings(device);
        vulkan_destroy_commands(device);
        vulkan_destroy_bindings(device);
        vulkan_destroy_memory(device);
        device->vk.DestroyPipelineCache(device->handle, device->pipeline_cache, NULL);
        device->vk.DestroyDevice(device->handle, NULL);
    }
    vulkan_api_close(&device->vk);
    free(device);
}

static bool create_pipeline_cache(backend_device *device, scrim_error *error) {
    const VkPipelineCacheCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    return vulkan_check(device->vk.CreatePipelineCache(device->handle, &info, NULL, &device->pipeline_cache),
                        "create a pipeline cache", error);
}

static backend_device *create_device(const scrim_device_desc *desc, scrim_adapter_info *adapter, scrim_error *error) {
    backend_device *device = calloc(1, sizeof *device);
    if (!device) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    device->memory_budget = desc->memory_budget;
    const fenv_t callers = default_floats_enter(); /* a driver's threads inherit the mode */
    const bool opened =
        vulkan_open_adapter(device, desc->adapter, adapter, error) && vulkan_create_commands(device, error) &&
        vulkan_create_bindings(device, error) && create_pipeline_cache(device, error) &&
        (!device->computes || (device->rasterizer = calloc(1, sizeof *device->rasterizer)) || FAIL_MEMORY(error));
    default_floats_leave(&callers);
    if (opened)
        return device;
    destroy_device(device);
    return NULL;
}

const backend_functions VULKAN_BACKEND = {
    .list_adapters = vulkan_list_adapters,
    .create_device = create_device,
    .destroy_device = destroy_device,
    .create_buffer = vulkan_create_buffer,
    .destroy_buffer = vulkan_destroy_buffer,
    .write_buffer = vulkan_write_buffer,
    .read_buffer = vulkan_read_buffer,
    .set_filled_size = vulkan_set_filled_size,
    .get_filled_size = vulkan_get_filled_size,
    .create_texture = vulkan_create_texture,
    .destroy_texture = vulkan_destroy_texture,
    .write_image = vulkan_write_image,
    .read_image = vulkan_read_image,
    .begin_read = vulkan_begin_read,
    .end_read = vulkan_end_read,
    .resolve = vulkan_resolve,
    .generate_mips = vulkan_generate_mips,
    .create_sampler = vulkan_create_sampler,
    .destroy_sampler = vulkan_destroy_sampler,
    .create_program = vulkan_create_program,
    .destroy_program = vulkan_destroy_program,
    .clear_color = vulkan_clear_color,
    .clear_depth_stencil = vulkan_clear_depth_stencil,
    .draw = vulkan_draw,
    .begin_sorted = vulkan_begin_sorted,
    .end_sorted = vulkan_end_sorted,
    .finish = vulkan_finish,
};
