#include "vulkan/loader.h"

#include <dlfcn.h>

void vulkan_describe_failure(VkResult result, const char *action, scrim_error *error) {
    static const struct {
        VkResult result;
        scrim_error_code code;
        const char *cause;
    } CAUSES[] = {
        {VK_ERROR_OUT_OF_HOST_MEMORY, SCRIM_ERROR_OUT_OF_MEMORY, "out of memory"},
        {VK_ERROR_OUT_OF_DEVICE_MEMORY, SCRIM_ERROR_OUT_OF_MEMORY, "out of GPU memory"},
        {VK_ERROR_MEMORY_MAP_FAILED, SCRIM_ERROR_OUT_OF_MEMORY, "out of mappable memory"},
        {VK_ERROR_TOO_MANY_OBJECTS, SCRIM_ERROR_LIMIT, "the driver has too many such objects"},
        {VK_ERROR_DEVICE_LOST, SCRIM_ERROR_DEVICE_LOST, "the device was lost"},
        {VK_ERROR_INCOMPATIBLE_DRIVER, SCRIM_ERROR_NO_DEVICE, "no driver is installed"},
        {VK_ERROR_INITIALIZATION_FAILED, SCRIM_ERROR_NO_DEVICE, "the driver did not start"},
        {VK_ERROR_LAYER_NOT_PRESENT, SCRIM_ERROR_NO_DEVICE, "a layer named in the environment is missing"},
    };
    for (size_t i = 0; i < COUNT_OF(CAUSES); i++) {
        if (CAUSES[i].result == result) {
            error_set(error, CAUSES[i].code, "Vulkan could not %s: %s", action, CAUSES[i].cause);
            return;
        }
    }
    error_set(error, SCRIM_ERROR_UNSUPPORTED, "Vulkan could not %s: VkResult %d", action, result);
}

bool vulkan_api_open(vulkan_api *vk, scrim_error *error) {
    /* Drivers keep threads and exit handlers, so the loader stays mapped once it has been used. */
    vk->library = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    const PFN_vkGetInstanceProcAddr find =
        vk->library ? (PFN_vkGetInstanceProcAddr)dlsym(vk->library, "vkGetInstanceProcAddr") : NULL;
    if (!find)
        return FAIL(error, SCRIM_ERROR_NO_DEVICE, "the Vulkan loader is not installed: %s", dlerror());

    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "scrim",
                                           .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    VkInstance instance;
    if (!vulkan_check(((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&info, NULL, &instance), "start", error))
        return false;
    vk->instance = instance;
#define X(name) vk->name = (PFN_vk##name)find(instance, "vk" #name);
    VULKAN_INSTANCE_FUNCTIONS(X)
#undef X
    return true;
}

void vulkan_api_load_device(vulkan_api *vk, VkDevice device) {
#define X(name) vk->name = (PFN_vk##name)vk->GetDeviceProcAddr(device, "vk" #name);
    VULKAN_DEVICE_FUNCTIONS(X)
#undef X
}

void vulkan_api_close(vulkan_api *vk) {
    if (vk->instance)
        vk->DestroyInstance(vk->instance, NULL);
    if (vk->library)
        dlclose(vk->library);
}
