/* Opens the Vulkan loader at run time, so that scrim starts on machines that have none. */
#ifndef SCRIM_VULKAN_LOADER_H
#define SCRIM_VULKAN_LOADER_H

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include "base/error.h"

/* clang-format off */
#define VULKAN_INSTANCE_FUNCTIONS(X) \
    X(DestroyInstance) X(EnumeratePhysicalDevices) X(EnumerateDeviceExtensionProperties) \
    X(GetPhysicalDeviceProperties2) X(GetPhysicalDeviceFeatures2) X(GetPhysicalDeviceMemoryProperties) \
    X(GetPhysicalDeviceQueueFamilyProperties) X(GetPhysicalDeviceFormatProperties) \
    X(GetPhysicalDeviceImageFormatProperties) X(CreateDevice) X(GetDeviceProcAddr)

#define VULKAN_DEVICE_FUNCTIONS(X) \
    X(DestroyDevice) X(GetDeviceQueue) X(DeviceWaitIdle) X(QueueSubmit) \
    X(CreateSemaphore) X(DestroySemaphore) X(WaitSemaphores) X(GetSemaphoreCounterValue) \
    X(CreateCommandPool) X(DestroyCommandPool) X(ResetCommandPool) X(AllocateCommandBuffers) \
    X(BeginCommandBuffer) X(EndCommandBuffer) \
    X(AllocateMemory) X(FreeMemory) X(MapMemory) \
    X(CreateBuffer) X(DestroyBuffer) X(GetBufferMemoryRequirements) X(BindBufferMemory) X(GetBufferDeviceAddress) \
    X(CreateBufferView) X(DestroyBufferView) \
    X(CreateImage) X(DestroyImage) X(GetImageMemoryRequirements2) X(BindImageMemory) \
    X(CreateImageView) X(DestroyImageView) X(CreateSampler) X(DestroySampler) \
    X(CreateDescriptorSetLayout) X(DestroyDescriptorSetLayout) X(CreateDescriptorPool) X(DestroyDescriptorPool) \
    X(ResetDescriptorPool) X(AllocateDescriptorSets) X(UpdateDescriptorSets) \
    X(CreateShaderModule) X(DestroyShaderModule) X(CreatePipelineLayout) X(DestroyPipelineLayout) \
    X(CreatePipelineCache) X(DestroyPipelineCache) X(CreateGraphicsPipelines) X(CreateComputePipelines) \
    X(DestroyPipeline) \
    X(CmdPipelineBarrier) X(CmdFillBuffer) X(CmdUpdateBuffer) X(CmdCopyBuffer) X(CmdCopyBufferToImage) \
    X(CmdCopyImageToBuffer) X(CmdCopyImage) X(CmdBlitImage) X(CmdResolveImage) X(CmdClearColorImage) \
    X(CmdClearDepthStencilImage) X(CmdBeginRendering) X(CmdEndRendering) \
    X(CmdBindPipeline) X(CmdBindDescriptorSets) X(CmdPushConstants) X(CmdBindVertexBuffers2) X(CmdBindIndexBuffer) \
    X(CmdSetViewportWithCount) X(CmdSetScissorWithCount) X(CmdSetCullMode) X(CmdSetFrontFace) X(CmdSetDepthBias) \
    X(CmdSetBlendConstants) X(CmdSetDepthTestEnable) X(CmdSetDepthWriteEnable) X(CmdSetDepthCompareOp) \
    X(CmdSetStencilTestEnable) X(CmdSetStencilOp) X(CmdSetStencilCompareMask) X(CmdSetStencilWriteMask) \
    X(CmdSetStencilReference) X(CmdDraw) X(CmdDrawIndexed) X(CmdDispatch) \
    X(CmdBindTransformFeedbackBuffersEXT) X(CmdBeginTransformFeedbackEXT) X(CmdEndTransformFeedbackEXT) \
    X(CmdDrawIndirectByteCountEXT)
/* clang-format on */

typedef struct vulkan_api {
    void *library;
    VkInstance instance;
#define X(name) PFN_vk##name name;
    VULKAN_INSTANCE_FUNCTIONS(X)
    VULKAN_DEVICE_FUNCTIONS(X)
#undef X
} vulkan_api;

/* `vk` starts zeroed, and is closed whether or not it opened. */
bool vulkan_api_open(vulkan_api *vk, scrim_error *error);
void vulkan_api_load_device(vulkan_api *vk, VkDevice device);
void vulkan_api_close(vulkan_api *vk);

/* Gives a failure its name. `action` completes "could not". */
void vulkan_describe_failure(VkResult result, const char *action, scrim_error *error);

static inline bool vulkan_check(VkResult result, const char *action, scrim_error *error) {
    if (result < 0)
        vulkan_describe_failure(result, action, error);
    return result >= 0;
}

#endif
