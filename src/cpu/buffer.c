/* Buffers. A draw that streams runs at once, so their contents and filled sizes are never waiting on a pass. */
#include "cpu/buffer.h"

static cut_knowledge search_for_cuts(const cpu_storage *storage, size_t offset, size_t size, uint32_t index_size) {
    /* The range is widened to take in an index that it changes only part of. */
    const size_t begin = offset - MIN(offset, index_size), end = MIN(offset + size + index_size, storage->size);
    return memmem(storage->bytes + begin, end - begin, "\xff\xff\xff\xff", index_size) ? CUTS_POSSIBLE : CUTS_ABSENT;
}

bool buffer_may_hold_cuts(cpu_buffer *buffer, uint32_t index_size) {
    cut_knowledge *known = &buffer->cuts[index_size == 4];
    if (*known == CUTS_UNKNOWN)
        *known = search_for_cuts(buffer->storage, 0, buffer->storage->size, index_size);
    return *known == CUTS_POSSIBLE;
}

const cpu_view *buffer_view(cpu_device *device, const backend_view *view, scrim_error *error) {
    cpu_storage *storage = as_buffer(view->buffer)->storage;
    storage->used_epoch = device->epoch;
    const cpu_view *known = storage_find_view(storage, view);
    const cpu_view_desc desc = {view->format, 1, 1, {{storage->bytes, (uint32_t)storage->size, 1, 1}}};
    return known ? known : storage_add_view(storage, view, &desc, error);
}

backend_buffer *cpu_create_buffer(backend_device *device, size_t size, scrim_error *error) {
    (void)device;
    cpu_buffer *buffer = calloc(1, sizeof *buffer);
    if (!buffer || !(buffer->storage = storage_create(size, error))) {
        free(buffer);
        FAIL_MEMORY(error);
        return NULL;
    }
    return (backend_buffer *)buffer;
}

void cpu_destroy_buffer(backend_device *device, backend_buffer *buffer) {
    storage_retire(as_device(device), as_buffer(buffer)->storage);
    free(buffer);
}

bool cpu_write_buffer(backend_device *device, backend_buffer *handle, size_t offset, const void *data, size_t size,
                      scrim_error *error) {
    cpu_buffer *buffer = as_buffer(handle);
    if (!storage_prepare_write(as_device(device), &buffer->storage, size, error))
        return false;
    memcpy(buffer->storage->bytes + offset, data, size);
    for (uint32_t i = 0; i < COUNT_OF(buffer->cuts); i++)
        if (size == buffer->storage->size)
            buffer->cuts[i] = CUTS_UNKNOWN;
        else if (buffer->cuts[i] == CUTS_ABSENT)
            buffer->cuts[i] = search_for_cuts(buffer->storage, offset, size, 2U << i);
    return true;
}

bool cpu_read_buffer(backend_device *device, backend_buffer *buffer, size_t offset, void *data, size_t size,
                     scrim_error *error) {
    (void)device, (void)error;
    memcpy(data, as_buffer(buffer)->storage->bytes + offset, size);
    return true;
}

bool cpu_set_filled_size(backend_device *device, backend_buffer *buffer, uint32_t size, scrim_error *error) {
    (void)device, (void)error;
    as_buffer(buffer)->filled = size;
    return true;
}

bool cpu_get_filled_size(backend_device *device, backend_buffer *buffer, uint32_t *size, scrim_error *error) {
    (void)device, (void)error;
    *size = as_buffer(buffer)->filled;
    return true;
}
