/* Each way in which Vulkan can fail has its name. The link wraps the calls that find the driver's functions, so that a
 * test can take the loader away or make the driver misbehave. */
#include <scrim/pipeline.h>

#include "test.h"
#include "vulkan/loader.h"

static struct {
    bool no_loader, no_geometry_shaders, no_memory, lost;
    PFN_vkGetPhysicalDeviceFeatures2 get_features;
    PFN_vkAllocateMemory allocate;
    PFN_vkQueueSubmit submit;
} driver;

static void get_features(VkPhysicalDevice adapter, VkPhysicalDeviceFeatures2 *features) {
    driver.get_features(adapter, features);
    features->features.geometryShader &= !driver.no_geometry_shaders;
}

static VkResult allocate(VkDevice device, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *callbacks,
                         VkDeviceMemory *memory) {
    return driver.no_memory ? VK_ERROR_OUT_OF_DEVICE_MEMORY : driver.allocate(device, info, callbacks, memory);
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence) {
    return driver.lost ? VK_ERROR_DEVICE_LOST : driver.submit(queue, count, infos, fence);
}

void *__real_dlopen(const char *path, int flags), *__wrap_dlopen(const char *path, int flags);
bool __real_vulkan_api_open(vulkan_api *vk, scrim_error *error),
    __wrap_vulkan_api_open(vulkan_api *vk, scrim_error *error);
void __real_vulkan_api_load_device(vulkan_api *vk, VkDevice device),
    __wrap_vulkan_api_load_device(vulkan_api *vk, VkDevice device);

void *__wrap_dlopen(const char *path, int flags) {
    return __real_dlopen(driver.no_loader ? "libabsent.so" : path, flags);
}

bool __wrap_vulkan_api_open(vulkan_api *vk, scrim_error *error) {
    const bool opened = __real_vulkan_api_open(vk, error);
    driver.get_features = vk->GetPhysicalDeviceFeatures2;
    vk->GetPhysicalDeviceFeatures2 = get_features;
    return opened;
}

void __wrap_vulkan_api_load_device(vulkan_api *vk, VkDevice device) {
    __real_vulkan_api_load_device(vk, device);
    driver.allocate = vk->AllocateMemory;
    driver.submit = vk->QueueSubmit;
    vk->AllocateMemory = allocate;
    vk->QueueSubmit = submit;
}

static void assert_error(const scrim_error *error, scrim_error_code code, const char *words) {
    if (error->code != code || !strstr(error->message, words))
        fail_msg("error %d, \"%s\"", error->code, error->message);
}

static void assert_refused(uint32_t adapter, scrim_error_code code, const char *words) {
    scrim_error error = {0};
    assert_null(scrim_device_create(&(scrim_device_desc){SCRIM_BACKEND_VULKAN, adapter}, &error));
    assert_error(&error, code, words);
}

static scrim_device *open_device(void) {
    scrim_error error;
    scrim_device *device = scrim_device_create(&(scrim_device_desc){SCRIM_BACKEND_VULKAN}, &error);
    assert_succeeds(device, error);
    return device;
}

TEST(a_missing_loader_is_named) {
    driver.no_loader = true;
    assert_refused(0, SCRIM_ERROR_NO_DEVICE, "loader");
    driver.no_loader = false;
}

TEST(a_missing_driver_is_named) {
    setenv("VK_LOADER_DRIVERS_DISABLE", "*", 1);
    assert_refused(0, SCRIM_ERROR_NO_DEVICE, "no driver");
    unsetenv("VK_LOADER_DRIVERS_DISABLE");
}

TEST(a_missing_adapter_is_named) {
    scrim_error error;
    scrim_adapter_info first;
    uint32_t count;
    assert_succeeds(scrim_list_adapters(SCRIM_BACKEND_VULKAN, &first, 1, &count, &error), error);
    assert_true(count > 0 && first.name[0] && strstr(first.driver, "Vulkan 1."));
    assert_refused(count, SCRIM_ERROR_NO_DEVICE, "no Vulkan adapter");
}

TEST(a_missing_feature_is_named) {
    driver.no_geometry_shaders = true;
    assert_refused(0, SCRIM_ERROR_UNSUPPORTED, "geometryShader");
    driver.no_geometry_shaders = false;
}

TEST(exhausted_memory_is_named_and_survived) {
    const scrim_texture_desc large = {.width = 4096, .height = 2048};
    scrim_device *device = open_device();
    scrim_error error = {0};
    driver.no_memory = true;
    assert_null(scrim_texture_create(device, &large, &error));
    assert_error(&error, SCRIM_ERROR_OUT_OF_MEMORY, "GPU memory");
    assert_refused(0, SCRIM_ERROR_OUT_OF_MEMORY, "GPU memory");
    driver.no_memory = false;
    assert_succeeds(scrim_texture_create(device, &large, &error), error);
    assert_succeeds(scrim_finish(device, &error), error);
    scrim_device_destroy(device);
}

TEST(a_lost_device_stays_lost) {
    scrim_device *device = open_device();
    scrim_error error = {0};
    assert_succeeds(scrim_buffer_create(device, &(scrim_buffer_desc){16}, &error), error);
    driver.lost = true;
    assert_false(scrim_finish(device, &error));
    assert_error(&error, SCRIM_ERROR_DEVICE_LOST, "lost");
    driver.lost = false;
    error = (scrim_error){0};
    assert_null(scrim_buffer_create(device, &(scrim_buffer_desc){16}, &error));
    assert_error(&error, SCRIM_ERROR_DEVICE_LOST, "lost");
    scrim_device_destroy(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_loader_is_named),
        cmocka_unit_test(a_missing_driver_is_named),
        cmocka_unit_test(a_missing_adapter_is_named),
        cmocka_unit_test(a_missing_feature_is_named),
        cmocka_unit_test(exhausted_memory_is_named_and_survived),
        cmocka_unit_test(a_lost_device_stays_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
