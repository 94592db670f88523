/* Exact transparency. The sorted draws are recorded once, into a batch of their own, and add their fragments to lists
 * for a range of pixels. No one knows beforehand how many there will be, so the host checks the count: if the pool was
 * too small, it grows the pool, or past the budget narrows the range, and runs the same batch again. The pool is kept,
 * so a steady frame runs it once. */
#include "vulkan/blend_lists.h"
#include "vulkan/compute/journal.h"
#include "vulkan/merger.h"

enum { DEFAULT_BUDGET = 1 << 30, SMALLEST_BUDGET = 1 << 18, MOST_STATES = 1 << (32 - NODE_STATE_SHIFT) };

/* A buffer or a texture that was updated between the draws, and what it held before. */
typedef struct preserved {
    backend_buffer *buffer, *old_buffer;
    backend_texture *texture, *old_texture;
} preserved;

typedef struct sorted_draws {
    backend_targets targets;
    scrim_depth_order order;
    ARRAY(merger_state) states;
    ARRAY(preserved) preserved;
    backend_buffer *pool;
    list_blender blender;
} sorted_draws;

/* ---- While the draws are recorded ---- */

bool vulkan_begin_sorted(backend_device *device, const backend_targets *targets, scrim_depth_order order,
                         scrim_error *error) {
    if (targets->samples > 1 && !device->has_post_depth_coverage)
        return FAIL(error, SCRIM_ERROR_UNSUPPORTED,
                    "sorted draws to a multisampled target need %s, which the driver lacks",
                    VK_EXT_POST_DEPTH_COVERAGE_EXTENSION_NAME);
    if ((uint64_t)targets->width * targets->height * targets->layers > INT32_MAX)
        return FAIL(error, SCRIM_ERROR_LIMIT, "on Vulkan, the target of sorted draws has at most %d pixels", INT32_MAX);
    if (!device->sorted && !(device->sorted = calloc(1, sizeof *device->sorted)))
        return FAIL_MEMORY(error);
    /* Nothing from before must be among the commands that run again. */
    if (!vulkan_unpin(device, NULL, error) || !vulkan_settle(device, targets->color[0].texture, error) ||
        (targets->depth.texture && !vulkan_settle(device, targets->depth.texture, error)) ||
        !vulkan_submit(device, error))
        return false;
    device->sorted->targets = *targets;
    device->sorted->order = order;
    device->sorted->states.count = 0;
    device->sorting = device->holding = true;
    return true;
}

bool vulkan_note_sorted_draw(backend_device *device, const backend_state *state, uint32_t *word, scrim_error *error) {
    sorted_draws *sorted = device->sorted;
    if (sorted->states.count == MOST_STATES)
        return FAIL(error, SCRIM_ERROR_LIMIT, "on Vulkan, sorted draws change their state at most %d times",
                    MOST_STATES);
    *word = (uint32_t)sorted->states.count << NODE_STATE_SHIFT | state->output.sample_mask;
    return ARRAY_PUSH(sorted->states, vulkan_merger_state(state)) || FAIL_MEMORY(error);
}

static bool copy_preserved(backend_device *device, const preserved *item, bool back, scrim_error *error) {
    if (item->texture)
        return back ? vulkan_copy_texture(device, item->texture, item->old_texture, error)
                    : vulkan_copy_texture(device, item->old_texture, item->texture, error);
    const VkBufferCopy all = {.size = item->buffer->size};
    return back ? vulkan_copy_buffer(device, item->buffer, item->old_buffer, all, error)
                : vulkan_copy_buffer(device, item->old_buffer, item->buffer, all, error);
}

bool vulkan_preserve(backend_device *device, backend_buffer *buffer, backend_texture *texture, scrim_error *error) {
    vulkan_object *object = buffer ? &buffer->object : &texture->object;
    if (!device->sorting || object->preserved)
        return true;
    sorted_draws *sorted = device->sorted;
    if (!ARRAY_RESERVE(sorted->preserved, sorted->preserved.count + 1))
        return FAIL_MEMORY(error);
    const preserved item = {buffer, buffer ? vulkan_new_buffer(device, buffer->size, MEMORY_DEVICE, error) : NULL,
                            texture, texture ? vulkan_create_texture(device, &texture->desc, error) : NULL};
    object->preserved = (item.old_buffer || item.old_texture) && copy_preserved(device, &item, false, error);
    if (object->preserved)
        sorted->preserved.items[sorted->preserved.count++] = item;
    /* Nothing is freed until the draws have run for the last time. */
    vulkan_destroy_buffer(device, item.old_buffer);
    vulkan_destroy_texture(device, item.old_texture);
    return object->preserved;
}

/* ---- Running them ---- */

static size_t head_words(const list_control *control) { return (size_t)control->pixel_count * (1 + control->samples); }

static bool reserve_pool(backend_device *device, size_t words, scrim_error *error) {
    sorted_draws *sorted = device->sorted;
    if (sorted->pool && sorted->pool->size >= words * 4)
        return true;
    if (words * 4 > device->limits.maxStorageBufferRange)
        return FAIL(error, SCRIM_ERROR_OUT_OF_MEMORY,
                    "one pixel's sorted fragments need more than this GPU's largest buffer");
    vulkan_destroy_buffer(device, sorted->pool);
    sorted->pool = vulkan_new_buffer(device, words * 4, MEMORY_DEVICE, error);
    return sorted->pool;
}

/* Runs the draws for the range in `control`, and leaves there how many words they wanted. */
static bool collect_fragments(backend_device *device, const vulkan_batch *draws, list_control *control, bool again,
                              scrim_error *error) {
    sorted_draws *sorted = device->sorted;
    for (size_t i = 0; again && i < sorted->preserved.count; i++)
        if (!copy_preserved(device, &sorted->preserved.items[i], true, error))
            return false;

    control->pool_address = sorted->pool->address;
    control->used = head_words(control);
    control->capacity = sorted->pool->size / 4;
    if (!vulkan_fill_buffer(device, sorted->pool, control->pixel_count * sizeof(uint32_t), 0, error) ||
        !vulkan_record_transfer(device, &device->list_control->object, NULL, error))
        return false;
    device->vk.CmdUpdateBuffer(device->commands, device->list_control->handle, 0, sizeof *control, control);

    const VkBufferCopy count = {offsetof(list_control, used), STATUS_LIST_WORDS * sizeof(uint32_t), sizeof(uint32_t)};
    if (!vulkan_run(device, draws, error) ||
        !vulkan_copy_buffer(device, device->status, device->list_control, count, error) ||
        !vulkan_finish(device, error))
        return false;
    control->used = ((const uint32_t *)device->status->memory.mapped)[STATUS_LIST_WORDS];
    return true;
}

static bool run_passes(backend_device *device, const vulkan_batch *draws, backend_buffer *states, scrim_error *error) {
    sorted_draws *sorted = device->sorted;
    const backend_targets *targets = &sorted->targets;
    const size_t asked = device->memory_budget ? device->memory_budget : DEFAULT_BUDGET;
    const size_t budget = MIN(MAX(asked, SMALLEST_BUDGET), device->limits.maxStorageBufferRange) / 4;
    const uint32_t pixels = targets->width * targets->height * targets->layers;
    list_control control = {
        .pixel_count = MIN(pixels, budget / 2 / (1 + targets->samples)),
        .width = targets->width,
        .height = targets->height,
        .samples = targets->samples,
        .depth_flip = sorted->order == SCRIM_FAR_IS_GREATER ? UINT32_MAX : 0,
    };
    size_t wanted = 2 * head_words(&control);
    for (bool again = false; control.pixel_count; again = true) {
        if (!reserve_pool(device, wanted, error) || !collect_fragments(device, draws, &control, again, error))
            return false;
        if (control.used > control.capacity) {
            /* With a margin, for the frames to come and for fragments that are spread unevenly. */
            const size_t ample = control.used + (size_t)control.used / 2;
            wanted = control.pixel_count == 1 ? control.used : MIN(ample, budget);
            if (control.used > budget)
                control.pixel_count = MAX((uint64_t)control.pixel_count * budget / ample, 1);
            continue;
        }
        if (control.used > head_words(&control) &&
            !vulkan_blend_lists(device, &sorted->blender, targets, &control, sorted->pool, states, error))
            return false;
        control.first_pixel += control.pixel_count;
        if (control.used < budget / 4)
            control.pixel_count *= 2;
        control.pixel_count = MIN(control.pixel_count, pixels - control.first_pixel);
        wanted = MAX(wanted, 2 * head_words(&control));
    }
    return true;
}

static bool run_draws(backend_device *device, scrim_error *error) {
    const sorted_draws *sorted = device->sorted;
    const vulkan_batch *draws = vulkan_set_aside(device, error);
    if (!draws)
        return false;
    const size_t size = sorted->states.count * sizeof(merger_state);
    const uint64_t submitted_before = device->submitted;
    scrim_error failure;
    backend_buffer *states = vulkan_new_buffer(device, size, MEMORY_DEVICE, &failure);
    const bool drawn = states && vulkan_write_buffer(device, states, 0, sorted->states.items, size, &failure) &&
                       run_passes(device, draws, states, &failure);
    vulkan_destroy_buffer(device, states);
    /* The batch holds uploads too, which later draws rely on. */
    if (!drawn && device->submitted == submitted_before)
        return vulkan_lose_work(device, &failure, error);
    if (!drawn && error)
        *error = failure;
    return drawn;
}

bool vulkan_end_sorted(backend_device *device, scrim_error *error) {
    sorted_draws *sorted = device->sorted;
    device->sorting = false;
    const bool drawn = !sorted->states.count || run_draws(device, error);
    for (size_t i = 0; i < sorted->preserved.count; i++) {
        const preserved *item = &sorted->preserved.items[i];
        (item->buffer ? &item->buffer->object : &item->texture->object)->preserved = false;
    }
    sorted->preserved.count = 0;
    device->holding = false;
    device->stale = CHANGED_ALL;
    return drawn;
}

void vulkan_release_sorted(backend_device *device) {
    sorted_draws *sorted = device->sorted;
    if (!sorted)
        return;
    vulkan_destroy_blender(device, &sorted->blender);
    vulkan_destroy_buffer(device, sorted->pool);
    ARRAY_FREE(sorted->states);
    ARRAY_FREE(sorted->preserved);
    free(sorted);
}
