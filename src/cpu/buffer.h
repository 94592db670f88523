#ifndef SCRIM_CPU_BUFFER_H
#define SCRIM_CPU_BUFFER_H

#include "cpu/storage.h"

typedef enum cut_knowledge { CUTS_UNKNOWN, CUTS_ABSENT, CUTS_POSSIBLE } cut_knowledge;

typedef struct cpu_buffer {
    cpu_storage *storage;
    uint32_t filled;
    cut_knowledge cuts[2]; /* among 16-bit and among 32-bit indices */
} cpu_buffer;

static inline cpu_buffer *as_buffer(backend_buffer *buffer) { return (cpu_buffer *)buffer; }

/* False only if no index of this size is all ones, which spares a draw the search for cuts. */
bool buffer_may_hold_cuts(cpu_buffer *buffer, uint32_t index_size);

const cpu_view *buffer_view(cpu_device *device, const backend_view *view, scrim_error *error);

backend_buffer *cpu_create_buffer(backend_device *device, size_t size, scrim_error *error);
void cpu_destroy_buffer(backend_device *device, backend_buffer *buffer);
bool cpu_write_buffer(backend_device *device, backend_buffer *buffer, size_t offset, const void *data, size_t size,
                      scrim_error *error);
bool cpu_read_buffer(backend_device *device, backend_buffer *buffer, size_t offset, void *data, size_t size,
                     scrim_error *error);
bool cpu_set_filled_size(backend_device *device, backend_buffer *buffer, uint32_t size, scrim_error *error);
bool cpu_get_filled_size(backend_device *device, backend_buffer *buffer, uint32_t *size, scrim_error *error);

#endif
