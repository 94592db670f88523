/* Constants and descriptors. Constants that do not fit the push block go into a ring of host-written chunks, each with
 * its own shared set. A program's own set is written once in a batch for each combination of views and samplers. */
#include "vulkan/device.h"

/* Enough for any one draw. */
enum { CHUNK_BYTES = 4 << 20 };

enum { SETS_PER_POOL = 256, DESCRIPTORS_PER_POOL = 1024 };

typedef struct ring_chunk {
    vulkan_object object;
    backend_buffer *buffer;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    uint32_t used;
} ring_chunk;

VkDescriptorType vulkan_descriptor_type(descriptor_kind kind) {
    static const VkDescriptorType TYPES[] = {
        [DESCRIPTOR_IMAGE] = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
        [DESCRIPTOR_TYPED_BUFFER] = VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
        [DESCRIPTOR_RAW_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        [DESCRIPTOR_SAMPLER] = VK_DESCRIPTOR_TYPE_SAMPLER,
        [DESCRIPTOR_COMPARISON_SAMPLER] = VK_DESCRIPTOR_TYPE_SAMPLER,
    };
    return TYPES[kind];
}

static VkDescriptorType shared_type(uint32_t binding) {
    return binding < BINDING_RING ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

static bool create_pool(backend_device *device, uint32_t sets, const VkDescriptorPoolSize *sizes, uint32_t size_count,
                        VkDescriptorPool *pool, scrim_error *error) {
    const VkDescriptorPoolCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = sets,
                                             .poolSizeCount = size_count, .pPoolSizes = sizes};
    return vulkan_check(device->vk.CreateDescriptorPool(device->handle, &info, NULL, pool), "create a descriptor pool",
                        error);
}

static bool allocate_set(backend_device *device, VkDescriptorPool pool, VkDescriptorSetLayout layout,
                         VkDescriptorSet *set, scrim_error *error) {
    const VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, pool, 1, &layout};
    return vulkan_check(device->vk.AllocateDescriptorSets(device->handle, &info, set), "allocate descriptors", error);
}

/* ---- The ring ---- */

static void make_idle(backend_device *device, vulkan_object *chunk) {
    chunk->next = device->idle_chunks;
    device->idle_chunks = chunk;
}

static void destroy_chunk(backend_device *device, ring_chunk *chunk) {
    device->vk.DestroyDescriptorPool(device->handle, chunk->pool, NULL);
    if (chunk->buffer)
        chunk->buffer->object.dispose(device, &chunk->buffer->object);
    free(chunk);
}

static bool add_chunk(backend_device *device, scrim_error *error) {
    static const VkDescriptorPoolSize SIZES[] = {
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, BINDING_RING},
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, SHARED_BINDING_COUNT - BINDING_RING}};
    ring_chunk *chunk = calloc(1, sizeof *chunk);
    if (!chunk)
        return FAIL_MEMORY(error);
    /* A window that starts at the chunk's end must still lie in the buffer. */
    const VkDeviceSize window = device->target.uniform_words * 4;
    chunk->object.dispose = make_idle;
    chunk->buffer = vulkan_new_buffer(device, CHUNK_BYTES + window, MEMORY_RING, error);
    if (!chunk->buffer || !create_pool(device, 1, SIZES, COUNT_OF(SIZES), &chunk->pool, error) ||
        !allocate_set(device, chunk->pool, device->shared_set_layout, &chunk->set, error)) {
        destroy_chunk(device, chunk);
        return false;
    }
    for (uint32_t binding = 0; binding < SHARED_BINDING_COUNT; binding++) {
        const backend_buffer *buffer = binding == BINDING_STATUS  ? device->status
                                       : binding == BINDING_LISTS ? device->list_control
                                                                  : chunk->buffer;
        const VkDescriptorBufferInfo range = {buffer->handle, 0, binding < BINDING_RING ? window : VK_WHOLE_SIZE};
        const VkWriteDescriptorSet write = {
            VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = chunk->set, .dstBinding = binding, .descriptorCount = 1,
            .descriptorType = shared_type(binding), .pBufferInfo = &range};
        device->vk.UpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
    }
    make_idle(device, &chunk->object);
    return true;
}

static bool next_chunk(backend_device *device, scrim_error *error) {
    if (!device->idle_chunks && !add_chunk(device, error))
        return false;
    if (device->ring)
        vulkan_release(device, &device->ring->object, CHUNK_BYTES);
    device->ring = (ring_chunk *)device->idle_chunks;
    device->idle_chunks = device->ring->object.next;
    device->ring->used = 0;
    return true;
}

bool vulkan_ring_has_room(const backend_device *device, size_t size) {
    return device->ring->used + size <= CHUNK_BYTES;
}

bool vulkan_reserve_ring(backend_device *device, size_t size, scrim_error *error) {
    return vulkan_ring_has_room(device, size) || next_chunk(device, error);
}

void *vulkan_take_ring(backend_device *device, size_t size, uint32_t alignment, uint32_t *offset) {
    *offset = (device->ring->used + alignment - 1) & ~(alignment - 1);
    device->ring->used = *offset + size;
    return device->ring->buffer->memory.mapped + *offset;
}

bool vulkan_create_bindings(backend_device *device, scrim_error *error) {
    VkDescriptorSetLayoutBinding bindings[SHARED_BINDING_COUNT];
    for (uint32_t i = 0; i < SHARED_BINDING_COUNT; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, shared_type(i), 1,
                                                     (i < BINDING_RING ? vulkan_stage(i) : VULKAN_GRAPHICS_STAGES) |
                                                         VK_SHADER_STAGE_COMPUTE_BIT};
    if (!vulkan_create_set_layout(device, bindings, SHARED_BINDING_COUNT, &device->shared_set_layout, error) ||
        !(device->status = vulkan_new_buffer(device, STATUS_WORD_COUNT * sizeof(uint32_t), MEMORY_READBACK, error)) ||
        !(device->list_control = vulkan_new_buffer(device, sizeof(list_control), MEMORY_DEVICE, error)))
        return false;
    memset(device->status->memory.mapped, 0, device->status->size);
    return next_chunk(device, error);
}

void vulkan_release_bindings(backend_device *device) {
    if (device->ring)
        vulkan_release(device, &device->ring->object, 0);
    vulkan_destroy_buffer(device, device->status);
    vulkan_destroy_buffer(device, device->list_control);
}

void vulkan_destroy_bindings(backend_device *device) {
    for (vulkan_object *chunk = device->idle_chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        destroy_chunk(device, (ring_chunk *)chunk);
    }
    device->vk.DestroyDescriptorSetLayout(device->handle, device->shared_set_layout, NULL);
}

void vulkan_bind_shared_set(backend_device *device, VkPipelineBindPoint point, VkPipelineLayout layout) {
    device->vk.CmdBindDescriptorSets(device->commands, point, layout, SHARED_SET, 1, &device->ring->set,
                                     SCRIM_STAGE_COUNT, device->ring_offsets);
}

/* ---- Constants ---- */

void vulkan_pack_constants(uint32_t *words, const constant_block *block, const backend_bindings *bindings) {
    for (size_t i = 0; i < block->runs.count; i++) {
        const constant_run *run = &block->runs.items[i];
        memcpy(words + run->packed, (const uint32_t *)bindings->constants[run->buffer].data + run->first,
               run->count * sizeof *words);
    }
}

/* Returns the block's place in the chunk, in bytes. */
static uint32_t pack_into_ring(backend_device *device, const constant_block *block, const backend_bindings *bindings) {
    uint32_t offset;
    vulkan_pack_constants(
        vulkan_take_ring(device, block->words * 4, device->limits.minUniformBufferOffsetAlignment, &offset), block,
        bindings);
    return offset;
}

bool vulkan_bind_constants(backend_device *device, const backend_state *state, uint32_t changed, scrim_error *error) {
    const backend_program *program = state->program;
    if (!vulkan_ring_has_room(device, program->ring_bytes)) {
        if (!next_chunk(device, error))
            return false;
        changed = CHANGED_ALL;
    }
    bool rebinds = changed & CHANGED_PROGRAM;
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++) {
        const constant_block *block = &program->layout.constants[stage];
        if (!block->words || !(changed & CHANGED_CONSTANTS << stage))
            continue;
        uint32_t pushed[MAX_PUSH_WORDS];
        if (block->home == HOME_UNIFORMS) {
            device->ring_offsets[stage] = pack_into_ring(device, block, &state->bindings[stage]);
            rebinds = true;
        } else if (block->home == HOME_RING) {
            pushed[0] = pack_into_ring(device, block, &state->bindings[stage]) / 4;
            vulkan_push(device, block->push_word, pushed, 1);
        } else {
            vulkan_pack_constants(pushed, block, &state->bindings[stage]);
            vulkan_push(device, block->push_word, pushed, block->words);
        }
    }
    if (rebinds)
        vulkan_bind_shared_set(device, VK_PIPELINE_BIND_POINT_GRAPHICS, program->pipeline_layout);
    return true;
}

/* ---- Views and samplers ---- */

static image_view_key sampled_view_key(const backend_view *view, const program_resource *resource) {
    image_view_key key = {
        .type = resource->is_array ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
        .aspects = view->texture->aspects & ~VK_IMAGE_ASPECT_STENCIL_BIT,
        .format = view->format,
        .first_mip = view->first_mip,
        .mip_count = view->mip_count,
        .first_layer = view->first_layer,
        .layer_count = resource->is_array ? view->layer_count : 1,
    };
    if (resource->kind == SCRIM_RESOURCE_TEXTURE_3D) {
        key.type = VK_IMAGE_VIEW_TYPE_3D;
        key.first_layer = 0;
    } else if (resource->kind == SCRIM_RESOURCE_TEXTURE_CUBE) {
        key.type = resource->is_array ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
        key.layer_count = MAX(key.layer_count / 6, 1) * 6;
    }
    return key;
}

static bool find_handle(backend_device *device, const backend_state *state, const program_descriptor *descriptor,
                        descriptor_handle *handle, scrim_error *error) {
    const backend_bindings *bindings = &state->bindings[descriptor->stage];
    const backend_view *view = &bindings->views[descriptor->slot];
    *handle = (descriptor_handle){0};
    switch (descriptor->kind) {
    case DESCRIPTOR_IMAGE:
        if (view->texture) {
            const image_view_key key =
                sampled_view_key(view, &state->program->linked->stages[descriptor->stage].resources[descriptor->slot]);
            return vulkan_image_view(device, view->texture, &key, &handle->image, error);
        }
        return true;
    case DESCRIPTOR_TYPED_BUFFER:
        return !view->buffer || vulkan_buffer_view(device, view->buffer, view->format, &handle->typed, error);
    case DESCRIPTOR_RAW_BUFFER:
        if (view->buffer && view->buffer->size > device->limits.maxStorageBufferRange)
            return FAIL(error, SCRIM_ERROR_UNSUPPORTED, "this GPU's shaders read buffers of at most %u bytes",
                        device->limits.maxStorageBufferRange);
        handle->raw = view->buffer ? view->buffer->handle : VK_NULL_HANDLE;
        return true;
    default:
        return vulkan_sampler(device, bindings->samplers[descriptor->slot],
                              descriptor->kind == DESCRIPTOR_COMPARISON_SAMPLER, &handle->sampler, error);
    }
}

bool vulkan_find_handles(backend_device *device, const backend_state *state, descriptor_handle *handles,
                         scrim_error *error) {
    for (size_t i = 0; i < state->program->layout.descriptors.count; i++)
        if (!find_handle(device, state, &state->program->layout.descriptors.items[i], &handles[i], error))
            return false;
    return true;
}

/* Pools are counted here, since drivers differ in whether and how they report a full one. */
bool vulkan_allocate_set(backend_device *device, VkDescriptorSetLayout layout, size_t descriptor_count,
                         VkDescriptorSet *set, scrim_error *error) {
    static const VkDescriptorPoolSize SIZES[] = {{VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, DESCRIPTORS_PER_POOL},
                                                 {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, DESCRIPTORS_PER_POOL},
                                                 {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, DESCRIPTORS_PER_POOL},
                                                 {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, SETS_PER_POOL},
                                                 {VK_DESCRIPTOR_TYPE_SAMPLER, DESCRIPTORS_PER_POOL}};
    vulkan_batch *batch = device->batch;
    const size_t share = MAX(descriptor_count, DESCRIPTORS_PER_POOL / SETS_PER_POOL);
    if (batch->descriptor_count % DESCRIPTORS_PER_POOL + share > DESCRIPTORS_PER_POOL)
        batch->descriptor_count = round_up(batch->descriptor_count, DESCRIPTORS_PER_POOL);
    const size_t index = batch->descriptor_count / DESCRIPTORS_PER_POOL;
    if (index == batch->descriptor_pools.count) {
        if (!ARRAY_RESERVE(batch->descriptor_pools, index + 1))
            return FAIL_MEMORY(error);
        if (!create_pool(device, SETS_PER_POOL, SIZES, COUNT_OF(SIZES), &batch->descriptor_pools.items[index], error))
            return false;
        batch->descriptor_pools.count++;
    }
    batch->descriptor_count += share;
    return allocate_set(device, batch->descriptor_pools.items[index], layout, set, error);
}

void vulkan_write_descriptor(backend_device *device, VkDescriptorSet set, uint32_t binding, uint32_t element,
                             VkDescriptorType type, descriptor_handle handle) {
    const VkDescriptorImageInfo image =
        type == VK_DESCRIPTOR_TYPE_SAMPLER
            ? (VkDescriptorImageInfo){.sampler = handle.sampler}
            : (VkDescriptorImageInfo){.imageView = handle.image, VK_IMAGE_LAYOUT_GENERAL};
    const VkDescriptorBufferInfo raw = {handle.raw, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, set, binding, element, 1, type, &image, &raw, &handle.typed};
    device->vk.UpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
}

/* No handle is reused while a batch that names it is recorded, so the handles identify a set. */
bool vulkan_bind_descriptors(backend_device *device, const backend_state *state, scrim_error *error) {
    const backend_program *program = state->program;
    const size_t count = program->layout.descriptors.count;
    descriptor_handle handles[MAX_DESCRIPTORS + 1];
    if (!count)
        return true;
    if (!vulkan_find_handles(device, state, handles, error))
        return false;
    handles[count].layout = program->set_layout;

    vulkan_batch *batch = device->batch;
    void **slot = map_slot(&batch->descriptor_sets, &batch->memory, handles, (count + 1) * sizeof *handles);
    if (!slot)
        return FAIL_MEMORY(error);
    if (!*slot) {
        VkDescriptorSet *set = ARENA_NEW(&batch->memory, VkDescriptorSet);
        if (!set)
            return FAIL_MEMORY(error);
        if (!vulkan_allocate_set(device, program->set_layout, count, set, error))
            return false;
        for (uint32_t i = 0; i < count; i++)
            vulkan_write_descriptor(device, *set, i, 0,
                                    vulkan_descriptor_type(program->layout.descriptors.items[i].kind), handles[i]);
        *slot = set;
    }
    const VkDescriptorSet *set = *slot;
    if (*set != device->program_set)
        device->vk.CmdBindDescriptorSets(device->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, program->pipeline_layout,
                                         PROGRAM_SET, 1, set, 0, NULL);
    device->program_set = *set;
    return true;
}
