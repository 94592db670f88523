/* Buffers. An update is a copy in the stream of commands, so it never changes an earlier draw and never waits. */
#include "vulkan/device.h"

static void dispose_buffer(backend_device *device, vulkan_object *object) {
    backend_buffer *buffer = (backend_buffer *)object;
    for (size_t i = 0; i < buffer->views.count; i++)
        device->vk.DestroyBufferView(device->handle, buffer->views.items[i].handle, NULL);
    device->vk.DestroyBuffer(device->handle, buffer->handle, NULL);
    vulkan_free(device, &buffer->memory);
    ARRAY_FREE(buffer->views);
    free(buffer);
}

static bool create_handle(backend_device *device, backend_buffer *buffer, memory_use use, scrim_error *error) {
    VkBufferUsageFlags usage =
        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    if (use == MEMORY_RING)
        usage |= VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
    if (use == MEMORY_DEVICE)
        usage |= VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                 VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT |
                 VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_COUNTER_BUFFER_BIT_EXT;
    const VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = round_up(MAX(buffer->size, 1), 4),
                                     .usage = usage};
    if (!vulkan_check(device->vk.CreateBuffer(device->handle, &info, NULL, &buffer->handle), "create a buffer", error))
        return false;
    VkMemoryRequirements needs;
    device->vk.GetBufferMemoryRequirements(device->handle, buffer->handle, &needs);
    return vulkan_allocate(device, needs, use, VK_NULL_HANDLE, &buffer->memory, error) &&
           vulkan_check(device->vk.BindBufferMemory(device->handle, buffer->handle, buffer->memory.handle,
                                                    buffer->memory.offset),
                        "bind a buffer's memory", error);
}

backend_buffer *vulkan_new_buffer(backend_device *device, size_t size, memory_use use, scrim_error *error) {
    backend_buffer *buffer = calloc(1, sizeof *buffer);
    if (!buffer) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    *buffer = (backend_buffer){.object.dispose = dispose_buffer, .size = size};
    if (!create_handle(device, buffer, use, error)) {
        dispose_buffer(device, &buffer->object);
        return NULL;
    }
    const VkBufferDeviceAddressInfo query = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL, buffer->handle};
    if (use == MEMORY_DEVICE)
        buffer->address = device->vk.GetBufferDeviceAddress(device->handle, &query);
    return buffer;
}

void vulkan_destroy_buffer(backend_device *device, backend_buffer *buffer) {
    if (!buffer)
        return;
    vulkan_destroy_buffer(device, buffer->counter);
    vulkan_release(device, &buffer->object, buffer->memory.size);
}

bool vulkan_fill_buffer(backend_device *device, backend_buffer *buffer, size_t size, uint32_t word,
                        scrim_error *error) {
    if (!vulkan_record_transfer(device, &buffer->object, NULL, error))
        return false;
    device->vk.CmdFillBuffer(device->commands, buffer->handle, 0, round_up(MAX(size, 1), 4), word);
    return true;
}

bool vulkan_copy_buffer(backend_device *device, backend_buffer *to, backend_buffer *from, VkBufferCopy region,
                        scrim_error *error) {
    if (!vulkan_record_transfer(device, &to->object, &from->object, error))
        return false;
    if (region.size)
        device->vk.CmdCopyBuffer(device->commands, from->handle, to->handle, 1, &region);
    return true;
}

backend_buffer *vulkan_create_buffer(backend_device *device, size_t size, scrim_error *error) {
    backend_buffer *buffer = vulkan_new_buffer(device, size, MEMORY_DEVICE, error);
    if (!buffer || vulkan_fill_buffer(device, buffer, size, 0, error))
        return buffer;
    vulkan_destroy_buffer(device, buffer);
    return NULL;
}

/* The sizes of index at which the written bytes could be, or complete, one of all ones. */
static uint32_t find_cut_sizes(const uint32_t *words, size_t offset, size_t size) {
    if (offset % 2 || size % 2)
        return sizeof(uint16_t) | sizeof(uint32_t);
    bool in_half = size % 4 && ((const uint16_t *)words)[size / 2 - 1] == UINT16_MAX, in_word = offset % 4 || size % 4;
    for (size_t i = 0; i < size / 4; i++) {
        in_half |= (words[i] >> 16 == UINT16_MAX) | ((uint16_t)words[i] == UINT16_MAX);
        in_word |= words[i] == UINT32_MAX;
    }
    return in_half * sizeof(uint16_t) | in_word * sizeof(uint32_t);
}

bool vulkan_write_buffer(backend_device *device, backend_buffer *buffer, size_t offset, const void *data, size_t size,
                         scrim_error *error) {
    if (!size)
        return true;
    backend_buffer *staging = vulkan_new_buffer(device, size, MEMORY_UPLOAD, error);
    if (!staging)
        return false;
    memcpy(staging->memory.mapped, data, size);
    const bool written = vulkan_preserve(device, buffer, NULL, error) &&
                         vulkan_copy_buffer(device, buffer, staging, (VkBufferCopy){0, offset, size}, error);
    if (written && device->computes)
        buffer->cut_sizes = (size < buffer->size ? buffer->cut_sizes : 0) |
                            find_cut_sizes((const uint32_t *)staging->memory.mapped, offset, size);
    vulkan_destroy_buffer(device, staging);
    return written;
}

bool vulkan_read_buffer(backend_device *device, backend_buffer *buffer, size_t offset, void *data, size_t size,
                        scrim_error *error) {
    backend_buffer *staging = vulkan_new_buffer(device, size, MEMORY_READBACK, error);
    const bool arrived = staging &&
                         vulkan_copy_buffer(device, staging, buffer, (VkBufferCopy){offset, 0, size}, error) &&
                         vulkan_finish(device, error);
    if (arrived && size)
        memcpy(data, staging->memory.mapped, size);
    vulkan_destroy_buffer(device, staging);
    return arrived;
}

bool vulkan_set_filled_size(backend_device *device, backend_buffer *buffer, uint32_t size, scrim_error *error) {
    if (!buffer->counter && !(buffer->counter = vulkan_create_buffer(device, sizeof size, error)))
        return false;
    return vulkan_preserve(device, buffer->counter, NULL, error) &&
           vulkan_fill_buffer(device, buffer->counter, sizeof size, size, error);
}

bool vulkan_get_filled_size(backend_device *device, backend_buffer *buffer, uint32_t *size, scrim_error *error) {
    *size = 0;
    return !buffer->counter || vulkan_read_buffer(device, buffer->counter, 0, size, sizeof *size, error);
}

bool vulkan_buffer_view(backend_device *device, backend_buffer *buffer, scrim_format format, VkBufferView *view,
                        scrim_error *error) {
    for (size_t i = 0; i < buffer->views.count; i++) {
        if (buffer->views.items[i].format == format) {
            *view = buffer->views.items[i].handle;
            return true;
        }
    }
    const format_info *texel = format_describe(format);
    const size_t count = buffer->size / texel->bytes;
    if (!(vulkan_format_properties(device, format).bufferFeatures & VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT))
        return FAIL(error, SCRIM_ERROR_UNSUPPORTED, "this GPU's shaders cannot read a buffer as %s", texel->name);
    if (count > device->limits.maxTexelBufferElements)
        return FAIL(error, SCRIM_ERROR_UNSUPPORTED, "this GPU's typed buffers hold at most %u elements",
                    device->limits.maxTexelBufferElements);
    *view = VK_NULL_HANDLE;
    if (!ARRAY_RESERVE(buffer->views, buffer->views.count + 1))
        return FAIL_MEMORY(error);
    const VkBufferViewCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, .buffer = buffer->handle,
                                         .format = vulkan_format(format), .range = count * texel->bytes};
    if (count &&
        !vulkan_check(device->vk.CreateBufferView(device->handle, &info, NULL, view), "create a buffer view", error))
        return false;
    buffer->views.items[buffer->views.count++] = (buffer_view){format, *view};
    return true;
}
