/* Sub-allocates from large blocks of device memory, first fit, since drivers allocate slowly and only so many times. */
#include "vulkan/device.h"

enum { BLOCK_SIZE = 32 << 20 };

typedef struct memory_range {
    VkDeviceSize start, end;
} memory_range;

typedef struct memory_block {
    struct memory_block *next;
    VkDeviceMemory handle;
    uint8_t *mapped;
    uint32_t type;
    bool shared;
    size_t allocations;
    /* In order, and never adjacent. There is always room for one more than `allocations`, so freeing cannot fail. */
    ARRAY(memory_range) gaps;
} memory_block;

static void destroy_block(backend_device *device, memory_block *block) {
    memory_block **link = &device->memory_blocks;
    while (*link && *link != block)
        link = &(*link)->next;
    *link = block->next;
    device->vk.FreeMemory(device->handle, block->handle, NULL);
    ARRAY_FREE(block->gaps);
    free(block);
}

static VkResult create_block(backend_device *device, uint32_t type, VkDeviceSize size, VkImage owner,
                             memory_block **made) {
    const VkMemoryType *info = &device->memory_properties.memoryTypes[type];
    if (size > device->memory_properties.memoryHeaps[info->heapIndex].size)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    memory_block *block = calloc(1, sizeof *block);
    if (!block)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    *block = (memory_block){.next = device->memory_blocks, .type = type};
    device->memory_blocks = block;

    const VkMemoryDedicatedAllocateInfo dedicated = {VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, .image = owner};
    const VkMemoryAllocateFlagsInfo addressed = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                                 .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo request = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                          owner ? (const void *)&dedicated : &addressed, size, type};
    VkDeviceMemory handle;
    VkResult result = ARRAY_RESERVE(block->gaps, 2) ? device->vk.AllocateMemory(device->handle, &request, NULL, &handle)
                                                    : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result == VK_SUCCESS) {
        block->handle = handle;
        block->gaps.items[block->gaps.count++] = (memory_range){0, size};
        if (info->propertyFlags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)
            result = device->vk.MapMemory(device->handle, handle, 0, VK_WHOLE_SIZE, 0, (void **)&block->mapped);
    }
    if (result == VK_SUCCESS)
        *made = block;
    else
        destroy_block(device, block);
    return result;
}

static void replace_gaps(memory_block *block, size_t first, size_t count, const memory_range *with, size_t with_count) {
    memory_range *gaps = block->gaps.items;
    memmove(gaps + first + with_count, gaps + first + count, (block->gaps.count - first - count) * sizeof *gaps);
    memcpy(gaps + first, with, with_count * sizeof *gaps);
    block->gaps.count += with_count - count;
}

static bool take(memory_block *block, VkMemoryRequirements needs, vulkan_memory *memory) {
    for (size_t i = 0; i < block->gaps.count; i++) {
        const memory_range gap = block->gaps.items[i];
        const VkDeviceSize start = round_up(gap.start, needs.alignment), end = start + needs.size;
        if (end > gap.end)
            continue;
        if (!ARRAY_RESERVE(block->gaps, block->allocations + 2))
            return false;
        memory_range rest[2] = {0};
        size_t count = 0;
        if (start > gap.start)
            rest[count++] = (memory_range){gap.start, start};
        if (end < gap.end)
            rest[count++] = (memory_range){end, gap.end};
        replace_gaps(block, i, 1, rest, count);
        block->allocations++;
        *memory =
            (vulkan_memory){block, block->handle, start, needs.size, block->mapped ? block->mapped + start : NULL};
        return true;
    }
    return false;
}

static VkResult allocate_of_type(backend_device *device, uint32_t type, VkMemoryRequirements needs, VkImage owner,
                                 vulkan_memory *memory) {
    const bool shared = !owner && needs.size <= BLOCK_SIZE / 2;
    if (shared) {
        /* Buffers and images may then lie side by side. */
        needs.alignment = MAX(needs.alignment, device->limits.bufferImageGranularity);
        for (memory_block *block = device->memory_blocks; block; block = block->next)
            if (block->shared && block->type == type && take(block, needs, memory))
                return VK_SUCCESS;
    }
    memory_block *block;
    const VkResult result = create_block(device, type, shared ? BLOCK_SIZE : needs.size, owner, &block);
    if (result == VK_SUCCESS) {
        block->shared = shared;
        take(block, needs, memory);
    }
    return result;
}

static VkResult allocate_for_use(backend_device *device, VkMemoryRequirements needs, memory_use use, VkImage owner,
                                 vulkan_memory *memory) {
    enum { MAPPED = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT };
    static const VkMemoryPropertyFlags CHOICES[][2] = {
        [MEMORY_DEVICE] = {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0},
        [MEMORY_UPLOAD] = {MAPPED | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, MAPPED},
        [MEMORY_RING] = {MAPPED | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, MAPPED},
        [MEMORY_READBACK] = {MAPPED | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, MAPPED},
    };
    VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    for (size_t choice = 0; choice < 2; choice++) {
        for (uint32_t type = 0; type < device->memory_properties.memoryTypeCount; type++) {
            const VkMemoryPropertyFlags wanted = CHOICES[use][choice];
            if (!(needs.memoryTypeBits & 1u << type) ||
                (device->memory_properties.memoryTypes[type].propertyFlags & wanted) != wanted)
                continue;
            result = allocate_of_type(device, type, needs, owner, memory);
            if (result == VK_SUCCESS)
                return result;
        }
    }
    return result;
}

bool vulkan_allocate(backend_device *device, VkMemoryRequirements needs, memory_use use, VkImage owner,
                     vulkan_memory *memory, scrim_error *error) {
    VkResult result = allocate_for_use(device, needs, use, owner, memory);
    if (result != VK_SUCCESS && vulkan_reclaim(device))
        result = allocate_for_use(device, needs, use, owner, memory);
    return vulkan_check(result, "allocate memory", error);
}

/* One empty block of each type is kept, so that a frame's passing needs never reach the driver. */
static bool is_spare(const backend_device *device, const memory_block *empty) {
    for (const memory_block *block = device->memory_blocks; block; block = block->next)
        if (block != empty && block->shared && block->type == empty->type && !block->allocations)
            return true;
    return !empty->shared;
}

void vulkan_free(backend_device *device, const vulkan_memory *memory) {
    memory_block *block = memory->block;
    if (!block)
        return;
    memory_range freed = {memory->offset, memory->offset + memory->size};
    size_t first = 0, count = 0;
    while (first < block->gaps.count && block->gaps.items[first].end < freed.start)
        first++;
    for (; first + count < block->gaps.count && block->gaps.items[first + count].start <= freed.end; count++) {
        freed.start = MIN(freed.start, block->gaps.items[first + count].start);
        freed.end = MAX(freed.end, block->gaps.items[first + count].end);
    }
    replace_gaps(block, first, count, &freed, 1);
    if (!--block->allocations && is_spare(device, block))
        destroy_block(device, block);
}

void vulkan_destroy_memory(backend_device *device) {
    while (device->memory_blocks)
        destroy_block(device, device->memory_blocks);
}
