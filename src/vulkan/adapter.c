/* Lists the GPUs, and opens one with the features that Direct3D's pipeline needs. */
#include <stdio.h>

#include "vulkan/compute/rasterizer.h"

enum { MAX_ADAPTERS = 64, MAX_QUEUE_FAMILIES = 16 };

/* llvmpipe leaves a shader's loops once they have gone round this often. */
enum { LLVMPIPE_LOOP_LIMIT = 65535 };

typedef struct features {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDeviceVulkan11Features v11;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceVulkan13Features v13;
    VkPhysicalDeviceRobustness2FeaturesEXT robustness;
    VkPhysicalDeviceDepthClipEnableFeaturesEXT clip;
    VkPhysicalDeviceTransformFeedbackFeaturesEXT streams;
    VkPhysicalDeviceCustomBorderColorFeaturesEXT border;
    VkPhysicalDeviceVertexAttributeDivisorFeaturesEXT divisor;
    VkPhysicalDeviceLineRasterizationFeaturesEXT lines;
    VkPhysicalDevicePrimitiveTopologyListRestartFeaturesEXT restart;
    VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT interlock; /* last, since it may be absent */
} features;

static const char *const REQUIRED_EXTENSIONS[] = {
    VK_EXT_ROBUSTNESS_2_EXTENSION_NAME,
    VK_EXT_DEPTH_CLIP_ENABLE_EXTENSION_NAME,
    VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME,
    VK_EXT_CUSTOM_BORDER_COLOR_EXTENSION_NAME,
    VK_EXT_VERTEX_ATTRIBUTE_DIVISOR_EXTENSION_NAME,
    VK_EXT_LINE_RASTERIZATION_EXTENSION_NAME,
    VK_EXT_PRIMITIVE_TOPOLOGY_LIST_RESTART_EXTENSION_NAME,
};

/* NOLINTBEGIN(bugprone-macro-parentheses): a member cannot stand in parentheses */
#define FEATURE(group, name) \
    { #name, offsetof(features, group.name) }
/* NOLINTEND(bugprone-macro-parentheses) */
static const struct {
    const char *name;
    size_t offset;
} REQUIRED_FEATURES[] = {
    FEATURE(core.features, robustBufferAccess),
    FEATURE(core.features, fullDrawIndexUint32),
    FEATURE(core.features, imageCubeArray),
    FEATURE(core.features, independentBlend),
    FEATURE(core.features, geometryShader),
    FEATURE(core.features, sampleRateShading),
    FEATURE(core.features, dualSrcBlend),
    FEATURE(core.features, depthClamp),
    FEATURE(core.features, depthBiasClamp),
    FEATURE(core.features, fillModeNonSolid),
    FEATURE(core.features, wideLines),
    FEATURE(core.features, largePoints),
    FEATURE(core.features, multiViewport),
    FEATURE(core.features, samplerAnisotropy),
    FEATURE(core.features, vertexPipelineStoresAndAtomics),
    FEATURE(core.features, fragmentStoresAndAtomics),
    FEATURE(core.features, shaderTessellationAndGeometryPointSize),
    FEATURE(core.features, shaderImageGatherExtended),
    FEATURE(core.features, shaderClipDistance),
    FEATURE(core.features, shaderCullDistance),
    FEATURE(v11, shaderDrawParameters),
    FEATURE(v12, samplerMirrorClampToEdge),
    FEATURE(v12, uniformBufferStandardLayout),
    FEATURE(v12, timelineSemaphore),
    FEATURE(v12, bufferDeviceAddress),
    FEATURE(v12, shaderOutputViewportIndex),
    FEATURE(v12, shaderOutputLayer),
    FEATURE(v13, shaderDemoteToHelperInvocation),
    FEATURE(v13, dynamicRendering),
    FEATURE(robustness, robustBufferAccess2),
    FEATURE(robustness, robustImageAccess2),
    FEATURE(robustness, nullDescriptor),
    FEATURE(clip, depthClipEnable),
    FEATURE(streams, transformFeedback),
    FEATURE(streams, geometryStreams),
    FEATURE(border, customBorderColors),
    FEATURE(border, customBorderColorWithoutFormat),
    FEATURE(divisor, vertexAttributeInstanceRateDivisor),
    FEATURE(lines, rectangularLines),
    FEATURE(lines, bresenhamLines),
    FEATURE(restart, primitiveTopologyListRestart),
};

static void chain_features(features *f, bool with_interlock) {
    *f = (features){
        .core = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &f->v11},
        .v11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &f->v12},
        .v12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &f->v13},
        .v13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, &f->robustness},
        .robustness = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT, &f->clip},
        .clip = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_CLIP_ENABLE_FEATURES_EXT, &f->streams},
        .streams = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT, &f->border},
        .border = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CUSTOM_BORDER_COLOR_FEATURES_EXT, &f->divisor},
        .divisor = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VERTEX_ATTRIBUTE_DIVISOR_FEATURES_EXT, &f->lines},
        .lines = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_LINE_RASTERIZATION_FEATURES_EXT, &f->restart},
        .restart = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PRIMITIVE_TOPOLOGY_LIST_RESTART_FEATURES_EXT,
                    with_interlock ? &f->interlock : NULL},
        .interlock = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT},
    };
}

static VkPhysicalDeviceProperties query_properties(const vulkan_api *vk, VkPhysicalDevice adapter, void *extra) {
    VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, extra};
    vk->GetPhysicalDeviceProperties2(adapter, &properties);
    return properties.properties;
}

/* The best first. */
static bool find_adapters(const vulkan_api *vk, VkPhysicalDevice sorted[MAX_ADAPTERS], uint32_t *count,
                          scrim_error *error) {
    static const VkPhysicalDeviceType ORDER[] = {
        VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
        VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, VK_PHYSICAL_DEVICE_TYPE_OTHER, VK_PHYSICAL_DEVICE_TYPE_CPU};
    VkPhysicalDevice found[MAX_ADAPTERS];
    uint32_t found_count = MAX_ADAPTERS;
    if (!vulkan_check(vk->EnumeratePhysicalDevices(vk->instance, &found_count, found), "list its devices", error))
        return false;
    *count = 0;
    for (size_t rank = 0; rank < COUNT_OF(ORDER); rank++)
        for (uint32_t i = 0; i < found_count; i++)
            if (query_properties(vk, found[i], NULL).deviceType == ORDER[rank])
                sorted[(*count)++] = found[i];
    return true;
}

static void describe_adapter(const vulkan_api *vk, VkPhysicalDevice adapter, scrim_adapter_info *info) {
    VkPhysicalDeviceDriverProperties driver = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    const VkPhysicalDeviceProperties properties = query_properties(vk, adapter, &driver);
    info->backend = SCRIM_BACKEND_VULKAN;
    snprintf(info->name, sizeof info->name, "%s", properties.deviceName);
    snprintf(info->driver, sizeof info->driver, "%.80s %.120s, Vulkan %u.%u", driver.driverName, driver.driverInfo,
             VK_API_VERSION_MAJOR(properties.apiVersion), VK_API_VERSION_MINOR(properties.apiVersion));
}

bool vulkan_list_adapters(scrim_adapter_info *adapters, uint32_t capacity, uint32_t *count, scrim_error *error) {
    vulkan_api vk = {0};
    VkPhysicalDevice found[MAX_ADAPTERS];
    const bool listed = vulkan_api_open(&vk, error) && find_adapters(&vk, found, count, error);
    for (uint32_t i = 0; listed && i < MIN(*count, capacity); i++)
        describe_adapter(&vk, found[i], &adapters[i]);
    vulkan_api_close(&vk);
    return listed;
}

typedef struct extension_list {
    const char *names[COUNT_OF(REQUIRED_EXTENSIONS) + 2];
    uint32_t count;
    VkExtensionProperties *offered;
    uint32_t offered_count;
} extension_list;

static bool add_extension(extension_list *list, const char *name) {
    for (uint32_t i = 0; i < list->offered_count; i++) {
        if (!strcmp(list->offered[i].extensionName, name)) {
            list->names[list->count++] = name;
            return true;
        }
    }
    return false;
}

static bool choose_extensions(backend_device *device, extension_list *list, scrim_error *error) {
    const PFN_vkEnumerateDeviceExtensionProperties enumerate = device->vk.EnumerateDeviceExtensionProperties;
    if (!vulkan_check(enumerate(device->adapter, NULL, &list->offered_count, NULL), "list its extensions", error))
        return false;
    list->offered = calloc(list->offered_count + 1, sizeof *list->offered);
    if (!list->offered)
        return FAIL_MEMORY(error);
    bool complete = vulkan_check(enumerate(device->adapter, NULL, &list->offered_count, list->offered),
                                 "list its extensions", error);
    for (size_t i = 0; complete && i < COUNT_OF(REQUIRED_EXTENSIONS); i++)
        complete = add_extension(list, REQUIRED_EXTENSIONS[i]) ||
                   FAIL(error, SCRIM_ERROR_UNSUPPORTED, "the driver lacks %s", REQUIRED_EXTENSIONS[i]);
    device->target.interlocks = add_extension(list, VK_EXT_FRAGMENT_SHADER_INTERLOCK_EXTENSION_NAME);
    device->has_post_depth_coverage = add_extension(list, VK_EXT_POST_DEPTH_COVERAGE_EXTENSION_NAME);
    free(list->offered);
    return complete;
}

/* NVIDIA's Hopper runs graphics stages on 4 of its multiprocessors. */
static bool has_few_graphics_units(const VkPhysicalDeviceProperties *properties) {
    enum { NVIDIA = 0x10de, HOPPER_DEVICES = 0x23 };
    return properties->vendorID == NVIDIA && properties->deviceID >> 8 == HOPPER_DEVICES;
}

static bool choose_rasterizer(backend_device *device, const VkPhysicalDeviceFeatures *offered,
                              VkPhysicalDeviceFeatures *chosen, scrim_error *error) {
    const VkSubgroupFeatureFlags operations = VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
    VkPhysicalDeviceVulkan13Properties v13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
    VkPhysicalDeviceVulkan11Properties v11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, &v13};
    const VkPhysicalDeviceProperties properties = query_properties(&device->vk, device->adapter, &v11);
    const bool able = offered->shaderFloat64 && offered->shaderStorageImageWriteWithoutFormat &&
                      offered->shaderStorageImageMultisample &&
                      (v11.subgroupSupportedOperations & operations) == operations &&
                      v13.minSubgroupSize == v13.maxSubgroupSize && v11.subgroupSize >= 4 && v11.subgroupSize <= 32;
    const char *asked = getenv("SCRIM_VULKAN_RASTERIZER");
    const bool by_default = !asked || !*asked;
    device->always_computes = !by_default && !strcmp(asked, "compute");
    if (!by_default && !device->always_computes && strcmp(asked, "fixed") != 0)
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT,
                    "SCRIM_VULKAN_RASTERIZER is '%s', which is neither fixed nor compute", asked);
    if (device->always_computes && !able)
        return FAIL(error, SCRIM_ERROR_UNSUPPORTED,
                    "the GPU lacks features that SCRIM_VULKAN_RASTERIZER=compute needs");
    device->computes = device->always_computes || (by_default && able && has_few_graphics_units(&properties));
    chosen->shaderFloat64 = chosen->shaderStorageImageWriteWithoutFormat = chosen->shaderStorageImageMultisample =
        device->computes;
    device->target.subgroup_size = v11.subgroupSize;
    return true;
}

static bool choose_features(backend_device *device, features *chosen, scrim_error *error) {
    features offered;
    chain_features(&offered, device->target.interlocks);
    chain_features(chosen, device->target.interlocks);
    device->vk.GetPhysicalDeviceFeatures2(device->adapter, &offered.core);
    for (size_t i = 0; i < COUNT_OF(REQUIRED_FEATURES); i++) {
        if (!*(const VkBool32 *)((const char *)&offered + REQUIRED_FEATURES[i].offset))
            return FAIL(error, SCRIM_ERROR_UNSUPPORTED, "the GPU lacks the Vulkan feature %s",
                        REQUIRED_FEATURES[i].name);
        *(VkBool32 *)((char *)chosen + REQUIRED_FEATURES[i].offset) = VK_TRUE;
    }
    chosen->core.features.shaderResourceMinLod = device->target.clamps_lod = offered.core.features.shaderResourceMinLod;
    chosen->interlock.fragmentShaderPixelInterlock = device->target.interlocks =
        offered.interlock.fragmentShaderPixelInterlock;
    chosen->v12.shaderSampledImageArrayNonUniformIndexing = offered.v12.shaderSampledImageArrayNonUniformIndexing;
    device->target.image_choices = offered.v12.shaderSampledImageArrayNonUniformIndexing ? MAX_IMAGE_CHOICES : 1;
    return choose_rasterizer(device, &offered.core.features, &chosen->core.features, error);
}

static void read_limits(backend_device *device) {
    device->stream_limits.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_PROPERTIES_EXT;
    VkPhysicalDeviceVulkan12Properties v12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES,
                                              &device->stream_limits};
    const VkPhysicalDeviceProperties properties = query_properties(&device->vk, device->adapter, &v12);
    const VkPhysicalDeviceLimits *limits = &properties.limits;
    device->limits = *limits;
    device->is_software = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    device->vk.GetPhysicalDeviceMemoryProperties(device->adapter, &device->memory_properties);

    spirv_target *target = &device->target;
    target->push_words = MIN(limits->maxPushConstantsSize / 4, MAX_PUSH_WORDS);
    target->uniform_words = MIN(limits->maxUniformBufferRange / 4, MAX_UNIFORM_WORDS);
    target->input_components[SCRIM_STAGE_VERTEX] = 4 * limits->maxVertexInputAttributes;
    target->input_components[SCRIM_STAGE_GEOMETRY] = limits->maxGeometryInputComponents;
    target->input_components[SCRIM_STAGE_PIXEL] = limits->maxFragmentInputComponents;
    target->output_components[SCRIM_STAGE_VERTEX] = limits->maxVertexOutputComponents;
    target->output_components[SCRIM_STAGE_GEOMETRY] = limits->maxGeometryOutputComponents;
    target->output_components[SCRIM_STAGE_PIXEL] = 4 * limits->maxFragmentOutputAttachments;
    target->geometry_scalars = limits->maxGeometryTotalOutputComponents;
    target->driver_loop_limit = v12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE ? LLVMPIPE_LOOP_LIMIT : 0;
    target->preserves_nan = v12.shaderSignedZeroInfNanPreserveFloat32;
    target->flushes_denormals = v12.shaderDenormFlushToZeroFloat32;
}

static bool choose_queue_family(backend_device *device, scrim_error *error) {
    const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    device->vk.GetPhysicalDeviceQueueFamilyProperties(device->adapter, &count, families);
    for (device->queue_family = 0; device->queue_family < count; device->queue_family++)
        if ((families[device->queue_family].queueFlags & wanted) == wanted)
            return true;
    return FAIL(error, SCRIM_ERROR_UNSUPPORTED, "the GPU has no graphics queue");
}

static bool create_logical_device(backend_device *device, scrim_error *error) {
    if (query_properties(&device->vk, device->adapter, NULL).apiVersion < VK_API_VERSION_1_3)
        return FAIL(error, SCRIM_ERROR_UNSUPPORTED, "the driver lacks Vulkan 1.3");
    extension_list extensions = {0};
    features chosen;
    if (!choose_extensions(device, &extensions, error) || !choose_features(device, &chosen, error) ||
        !choose_queue_family(device, error))
        return false;
    read_limits(device);

    const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = device->queue_family, .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     &chosen.core,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount = extensions.count,
                                     .ppEnabledExtensionNames = extensions.names};
    VkDevice handle;
    if (!vulkan_check(device->vk.CreateDevice(device->adapter, &info, NULL, &handle), "open the device", error))
        return false;
    device->handle = handle;
    vulkan_api_load_device(&device->vk, handle);
    device->vk.GetDeviceQueue(handle, device->queue_family, 0, &device->queue);
    return true;
}

bool vulkan_open_adapter(backend_device *device, uint32_t index, scrim_adapter_info *info, scrim_error *error) {
    VkPhysicalDevice found[MAX_ADAPTERS];
    uint32_t count;
    if (!vulkan_api_open(&device->vk, error) || !find_adapters(&device->vk, found, &count, error))
        return false;
    if (index >= count)
        return FAIL(error, SCRIM_ERROR_NO_DEVICE, "there is no Vulkan adapter %u: this machine has %u", index, count);
    device->adapter = found[index];
    describe_adapter(&device->vk, device->adapter, info);
    if (create_logical_device(device, error))
        return true;
    error_prefix(error, "%s: ", info->name);
    return false;
}
