/* Batches of commands, waiting for them, and freeing what they used. */
#include <time.h>

#include "vulkan/compute/journal.h"
#include "vulkan/device.h"

enum {
    /* An idle GPU gets its first draws soon. Later batches are longer, since each submission costs both sides. */
    FIRST_DRAW_QUOTA = 128,
    LAST_DRAW_QUOTA = 1024,
    /* These two bound the memory that a caller who never waits can tie up. */
    MOST_RELEASED_BYTES = 32 << 20,
    MOST_BATCHES_IN_FLIGHT = 16,
    /* Waking a sleeping thread takes about as long as a small frame. */
    SPIN_NANOSECONDS = 10 * 1000 * 1000,
};

bool vulkan_lose_work(backend_device *device, const scrim_error *cause, scrim_error *error) {
    if (!device->failure.code)
        device->failure = *cause;
    if (error)
        *error = device->failure;
    return false;
}

static bool check_or_fail_device(backend_device *device, VkResult result, const char *action, scrim_error *error) {
    if (result < 0 && !device->failure.code)
        vulkan_describe_failure(result, action, &device->failure);
    return !device->failure.code || vulkan_lose_work(device, &device->failure, error);
}

/* ---- Deferred disposal ---- */

void vulkan_release(backend_device *device, vulkan_object *object, size_t bytes) {
    if (vulkan_keep_for_journals(device, object))
        return;
    object->next = NULL;
    object->last_batch = vulkan_latest_batch(device);
    *(device->oldest_released ? &device->newest_released->next : &device->oldest_released) = object;
    device->newest_released = object;
    device->released_bytes += bytes;
}

static void collect(backend_device *device) {
    while (!device->holding && device->oldest_released && device->oldest_released->last_batch <= device->completed) {
        vulkan_object *object = device->oldest_released;
        device->oldest_released = object->next;
        object->dispose(device, object);
    }
}

/* ---- Waiting ---- */

static int64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static VkResult poll(backend_device *device) {
    uint64_t completed;
    const VkResult result = device->vk.GetSemaphoreCounterValue(device->handle, device->timeline, &completed);
    if (result == VK_SUCCESS)
        device->completed = MIN(completed, device->submitted);
    return result;
}

static bool wait_for_submitted(backend_device *device, uint64_t batch, scrim_error *error) {
    VkResult result = VK_SUCCESS;
    const int64_t deadline = device->is_software ? 0 : nanoseconds() + SPIN_NANOSECONDS;
    while (result == VK_SUCCESS && device->completed < batch && nanoseconds() < deadline)
        result = poll(device);
    if (result == VK_SUCCESS && device->completed < batch) {
        const VkSemaphoreWaitInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, .semaphoreCount = 1,
                                          .pSemaphores = &device->timeline, .pValues = &batch};
        result = device->vk.WaitSemaphores(device->handle, &info, UINT64_MAX);
    }
    if (!check_or_fail_device(device, result, "finish its work", error))
        return false;
    device->completed = MAX(device->completed, batch);
    if (device->completed == device->submitted)
        device->draw_quota = FIRST_DRAW_QUOTA;
    collect(device);
    return true;
}

static bool wait_for_all(backend_device *device, scrim_error *error) {
    return vulkan_submit(device, error) && wait_for_submitted(device, device->submitted, error);
}

bool vulkan_wait(backend_device *device, uint64_t batch, scrim_error *error) {
    if (!(batch > device->submitted ? wait_for_all(device, error) : wait_for_submitted(device, batch, error)))
        return false;
    volatile uint32_t *status = (uint32_t *)device->status->memory.mapped;
    if (!status[STATUS_ENDLESS_LOOP])
        return true;
    /* The word cuts every long loop short until it is cleared, which is safe only when nothing runs. */
    if (!wait_for_all(device, error))
        return false;
    status[STATUS_ENDLESS_LOOP] = 0;
    const uint32_t driver_limit = device->target.driver_loop_limit;
    return FAIL(error, SCRIM_ERROR_ENDLESS_LOOP, "a shader's loops went round more than %u times%s",
                driver_limit ? driver_limit : SCRIM_MAX_LOOP_ITERATIONS, driver_limit ? ", this driver's limit" : "");
}

bool vulkan_finish(backend_device *device, scrim_error *error) {
    vulkan_release_kept(device);
    return vulkan_wait(device, vulkan_latest_batch(device), error);
}

bool vulkan_reclaim(backend_device *device) {
    /* A draw may need memory while it is being recorded, and its batch cannot end there. */
    return !device->holding && device->oldest_released &&
           (device->in_pass || device->in_run ? wait_for_submitted(device, device->submitted, NULL)
                                              : wait_for_all(device, NULL));
}

/* ---- Batches ---- */

static void make_idle(backend_device *device, vulkan_object *batch) {
    batch->next = device->idle_batches;
    device->idle_batches = batch;
}

static VkResult add_batch(backend_device *device) {
    vulkan_batch *batch = calloc(1, sizeof *batch);
    if (!batch)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    *batch = (vulkan_batch){.object.dispose = make_idle, .next_made = device->made_batches};
    device->made_batches = batch;
    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = device->queue_family};
    VkResult result = device->vk.CreateCommandPool(device->handle, &pool, NULL, &batch->pool);
    const VkCommandBufferAllocateInfo buffer = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                .commandPool = batch->pool, .commandBufferCount = 1};
    if (result == VK_SUCCESS)
        result = device->vk.AllocateCommandBuffers(device->handle, &buffer, &batch->commands);
    if (result == VK_SUCCESS)
        make_idle(device, &batch->object);
    return result;
}

static VkResult begin_batch(backend_device *device, vulkan_batch *batch) {
    for (size_t i = 0; i < batch->descriptor_pools.count; i++)
        device->vk.ResetDescriptorPool(device->handle, batch->descriptor_pools.items[i], 0);
    batch->descriptor_count = 0;
    batch->descriptor_sets = (map){0};
    arena_free(&batch->memory);
    const VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = device->holding ? 0 : VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    const VkResult result = device->vk.ResetCommandPool(device->handle, batch->pool, 0);
    return result == VK_SUCCESS ? device->vk.BeginCommandBuffer(batch->commands, &info) : result;
}

static bool open_batch(backend_device *device, scrim_error *error) {
    if (!check_or_fail_device(device, device->idle_batches ? VK_SUCCESS : poll(device), "check its progress", error))
        return false;
    collect(device);
    if (device->submitted - device->completed >= MOST_BATCHES_IN_FLIGHT &&
        !wait_for_submitted(device, device->submitted - MOST_BATCHES_IN_FLIGHT + 1, error))
        return false;
    if (!device->idle_batches)
        vulkan_check(add_batch(device), "create a command buffer", error);
    vulkan_batch *batch = (vulkan_batch *)device->idle_batches;
    if (!batch || !vulkan_check(begin_batch(device, batch), "begin a command buffer", error))
        return false;
    device->idle_batches = batch->object.next;
    device->batch = batch;
    device->commands = batch->commands;
    device->stale = CHANGED_ALL;
    device->program = NULL;
    device->draw_count = 0;
    return true;
}

bool vulkan_record(backend_device *device, scrim_error *error) {
    vulkan_end_pass(device);
    if (device->released_bytes > MOST_RELEASED_BYTES && !device->holding && !vulkan_submit(device, error))
        return false;
    return device->batch || open_batch(device, error);
}

static void order_memory(backend_device *device, VkPipelineStageFlags later_stages) {
    const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                                     VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    device->vk.CmdPipelineBarrier(device->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, later_stages, 0, 1, &barrier, 0,
                                  NULL, 0, NULL);
    device->epoch++;
}

void vulkan_barrier(backend_device *device) { order_memory(device, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT); }

static bool claim(const backend_device *device, vulkan_object *written, vulkan_object *read) {
    const bool read_conflicts = read && read != written && vulkan_reads(device, read);
    return vulkan_writes(device, written) || read_conflicts;
}

bool vulkan_record_transfer(backend_device *device, vulkan_object *written, vulkan_object *read, scrim_error *error) {
    if (!vulkan_unpin(device, written, error) || !vulkan_record(device, error))
        return false;
    if (claim(device, written, read)) {
        vulkan_barrier(device);
        claim(device, written, read);
    }
    return true;
}

vulkan_batch *vulkan_set_aside(backend_device *device, scrim_error *error) {
    vulkan_batch *batch = device->batch;
    vulkan_end_pass(device);
    order_memory(device, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT);
    vulkan_release(device, &batch->object, 0);
    device->batch = NULL;
    return check_or_fail_device(device, device->vk.EndCommandBuffer(batch->commands), "record commands", error) ? batch
                                                                                                                : NULL;
}

static bool enqueue(backend_device *device, const vulkan_batch *batch, scrim_error *error) {
    const uint64_t number = device->submitted + 1;
    const VkTimelineSemaphoreSubmitInfo timeline = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                                    .signalSemaphoreValueCount = 1, .pSignalSemaphoreValues = &number};
    const VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, &timeline,
                               .commandBufferCount = 1,       .pCommandBuffers = &batch->commands,
                               .signalSemaphoreCount = 1,     .pSignalSemaphores = &device->timeline};
    if (!check_or_fail_device(device, device->vk.QueueSubmit(device->queue, 1, &info, VK_NULL_HANDLE), "submit work",
                              error))
        return false;
    device->submitted = number;
    device->released_bytes = 0;
    device->draw_quota = MIN(2 * device->draw_quota, LAST_DRAW_QUOTA);
    return true;
}

bool vulkan_submit(backend_device *device, scrim_error *error) {
    if (!device->batch)
        return check_or_fail_device(device, VK_SUCCESS, NULL, error);
    const vulkan_batch *batch = vulkan_set_aside(device, error);
    return batch && enqueue(device, batch, error);
}

bool vulkan_run(backend_device *device, const vulkan_batch *batch, scrim_error *error) {
    return vulkan_submit(device, error) && enqueue(device, batch, error);
}

bool vulkan_create_commands(backend_device *device, scrim_error *error) {
    const VkSemaphoreTypeCreateInfo type = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, NULL,
                                            VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type};
    device->epoch = 1;
    device->draw_quota = FIRST_DRAW_QUOTA;
    return vulkan_check(device->vk.CreateSemaphore(device->handle, &info, NULL, &device->timeline),
                        "create a semaphore", error);
}

/* The GPU is idle. */
void vulkan_destroy_commands(backend_device *device) {
    device->holding = false;
    device->completed = UINT64_MAX;
    collect(device);
    for (vulkan_batch *batch = device->made_batches, *next; batch; batch = next) {
        next = batch->next_made;
        device->vk.DestroyCommandPool(device->handle, batch->pool, NULL);
        for (size_t i = 0; i < batch->descriptor_pools.count; i++)
            device->vk.DestroyDescriptorPool(device->handle, batch->descriptor_pools.items[i], NULL);
        ARRAY_FREE(batch->descriptor_pools);
        arena_free(&batch->memory);
        free(batch);
    }
    device->vk.DestroySemaphore(device->handle, device->timeline, NULL);
}
