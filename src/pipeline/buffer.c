/* Constant buffers stay here as host memory, which a back end copies when it draws. Other buffers are the back end's.
 */
#include "pipeline/device.h"

enum { MAX_CONSTANT_BYTES = 4096 * 16, MAX_BUFFER_BYTES = INT32_MAX };

static void finalize_buffer(object *self) {
    scrim_buffer *buffer = (scrim_buffer *)self;
    if (buffer->backend)
        self->device->functions->destroy_buffer(self->device->backend, buffer->backend);
    free(buffer->constants);
}

bool buffer_pad_constants(scrim_buffer *buffer, size_t size, scrim_error *error) {
    uint8_t *padded = calloc(1, size);
    if (!padded)
        return FAIL_MEMORY(error);
    if (buffer->constants)
        memcpy(padded, buffer->constants, buffer->size);
    free(buffer->constants);
    buffer->constants = padded;
    buffer->capacity = size;
    return true;
}

static bool check_desc(const scrim_buffer_desc *desc, scrim_error *error) {
    if (!desc || !desc->size)
        return FAIL_ARGUMENT(error, "a buffer's size is 0");
    const size_t limit = desc->constant ? MAX_CONSTANT_BYTES : MAX_BUFFER_BYTES;
    return desc->size <= limit ||
           FAIL(error, SCRIM_ERROR_LIMIT, "size %zu is past the limit of %zu bytes in a %sbuffer", desc->size, limit,
                desc->constant ? "constant " : "");
}

static bool allocate(scrim_buffer *buffer, bool constant, scrim_error *error) {
    const scrim_device *device = buffer->header.device;
    if (constant)
        return buffer_pad_constants(buffer, round_up(buffer->size, 16), error);
    buffer->backend = device->functions->create_buffer(device->backend, buffer->size, error);
    return buffer->backend;
}

scrim_buffer *scrim_buffer_create(scrim_device *device, const scrim_buffer_desc *desc, scrim_error *error) {
    if (!check_desc(desc, error))
        return NULL;
    scrim_buffer *buffer = object_create(device, OBJECT_BUFFER, sizeof *buffer, finalize_buffer, error);
    if (!buffer)
        return NULL;
    buffer->size = desc->size;
    if (allocate(buffer, desc->constant, error) &&
        (!desc->data || scrim_buffer_update(buffer, 0, desc->data, desc->size, error)))
        return buffer;
    object_release(buffer);
    return NULL;
}

scrim_buffer *scrim_buffer_retain(scrim_buffer *buffer) { return object_retain(buffer); }
void scrim_buffer_release(scrim_buffer *buffer) { object_release(buffer); }
size_t scrim_buffer_size(const scrim_buffer *buffer) { return buffer->size; }

static inline bool check_range(const scrim_buffer *buffer, size_t offset, const void *data, size_t size,
                               scrim_error *error) {
    if (!buffer || (!data && size))
        return FAIL_ARGUMENT(error, "%s is NULL", buffer ? "data" : "buffer");
    return (offset <= buffer->size && size <= buffer->size - offset) ||
           FAIL_ARGUMENT(error, "offset %zu and size %zu reach past the buffer's %zu bytes", offset, size,
                         buffer->size);
}

bool scrim_buffer_update(scrim_buffer *buffer, size_t offset, const void *data, size_t size, scrim_error *error) {
    if (!check_range(buffer, offset, data, size, error))
        return false;
    if (!size)
        return true;
    scrim_device *device = buffer->header.device;
    if (buffer->backend)
        return device->functions->write_buffer(device->backend, buffer->backend, offset, data, size, error);
    device->resolved.changed |= buffer->readers;
    memcpy(buffer->constants + offset, data, size);
    return true;
}

bool scrim_buffer_read(scrim_buffer *buffer, size_t offset, void *data, size_t size, scrim_error *error) {
    if (!check_range(buffer, offset, data, size, error))
        return false;
    if (!size)
        return true;
    if (!buffer->backend) {
        memcpy(data, buffer->constants + offset, size);
        return true;
    }
    const scrim_device *device = buffer->header.device;
    return device_check_unsorted(device, "read a buffer", error) &&
           device->functions->read_buffer(device->backend, buffer->backend, offset, data, size, error);
}

bool scrim_buffer_filled_size(scrim_buffer *buffer, size_t *size, scrim_error *error) {
    if (!buffer || !buffer->backend)
        return FAIL_ARGUMENT(error, "buffer is %s, and has no filled size", buffer ? "a constant buffer" : "NULL");
    const scrim_device *device = buffer->header.device;
    uint32_t filled;
    if (!device_check_unsorted(device, "read a filled size", error) ||
        !device->functions->get_filled_size(device->backend, buffer->backend, &filled, error))
        return false;
    *size = filled;
    return true;
}
