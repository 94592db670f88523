#include "cpu/storage.h"

/* Up to this size, a copy costs less than running the pending pass early. */
enum { CHEAP_COPY = 64 << 10 };

typedef struct cached_view {
    struct cached_view *next;
    backend_view key;
    cpu_view *view;
} cached_view;

static void drop_views(cpu_storage *storage) {
    for (cached_view *cached = storage->views, *next; cached; cached = next) {
        next = cached->next;
        cpu_view_destroy(cached->view);
        free(cached);
    }
    storage->views = NULL;
}

static void release_storage(cpu_retiree *retiree) {
    drop_views((cpu_storage *)retiree);
    free(retiree);
}

cpu_storage *storage_create(size_t size, scrim_error *error) {
    cpu_storage *storage = calloc(1, sizeof *storage + size + 2 * READ_MARGIN);
    if (storage)
        *storage = (cpu_storage){.retiree.release = release_storage, .size = size};
    else
        FAIL_MEMORY(error);
    return storage;
}

void storage_retire(cpu_device *device, cpu_storage *storage) {
    if (storage && storage->used_epoch == device->epoch)
        device_retire(device, &storage->retiree, storage->size);
    else if (storage)
        release_storage(&storage->retiree);
}

bool storage_prepare_write(cpu_device *device, cpu_storage **place, size_t replaced, scrim_error *error) {
    cpu_storage *storage = *place;
    const bool in_use = storage->used_epoch == device->epoch;
    if (in_use && (device->pass.sorted || storage->size - replaced <= CHEAP_COPY)) {
        cpu_storage *copy = storage_create(storage->size, error);
        if (!copy)
            return false;
        if (replaced < storage->size)
            memcpy(copy->bytes, storage->bytes, storage->size);
        storage_retire(device, storage);
        *place = copy;
        return true;
    }
    if (in_use && !device_flush(device, error))
        return false;
    drop_views(storage);
    return true;
}

const cpu_view *storage_find_view(const cpu_storage *storage, const backend_view *key) {
    for (const cached_view *cached = storage->views; cached; cached = cached->next)
        if (cached->key.format == key->format && cached->key.first_mip == key->first_mip &&
            cached->key.mip_count == key->mip_count && cached->key.first_layer == key->first_layer &&
            cached->key.layer_count == key->layer_count)
            return cached->view;
    return NULL;
}

const cpu_view *storage_add_view(cpu_storage *storage, const backend_view *key, const cpu_view_desc *desc,
                                 scrim_error *error) {
    cached_view *cached = malloc(sizeof *cached);
    cpu_view *view = cached ? cpu_view_create(desc) : NULL;
    if (!view) {
        free(cached);
        FAIL_MEMORY(error);
        return NULL;
    }
    *cached = (cached_view){storage->views, *key, view};
    storage->views = cached;
    return view;
}
