/* The bytes of a buffer, or of a texture's plain texels, with the views that shaders have of them. */
#ifndef SCRIM_CPU_STORAGE_H
#define SCRIM_CPU_STORAGE_H

#include "cpu/device.h"

typedef struct cpu_storage {
    cpu_retiree retiree;
    struct cached_view *views;
    uint64_t used_epoch;
    size_t size;
    _Alignas(16) uint8_t bytes[];
} cpu_storage;

/* Zeroed. */
cpu_storage *storage_create(size_t size, scrim_error *error);
void storage_retire(cpu_device *device, cpu_storage *storage);

/* Makes it safe to change the bytes, which may replace the storage. `replaced` of them are about to be overwritten. */
bool storage_prepare_write(cpu_device *device, cpu_storage **storage, size_t replaced, scrim_error *error);

/* The view that was kept under this key since the bytes last changed, or NULL. */
const cpu_view *storage_find_view(const cpu_storage *storage, const backend_view *key);
const cpu_view *storage_add_view(cpu_storage *storage, const backend_view *key, const cpu_view_desc *desc,
                                 scrim_error *error);

#endif
