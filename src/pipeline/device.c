/* A device's life, its objects' memory, and the calls that go straight to the back end. */
#include "pipeline/device.h"

#include <stdlib.h>

static const struct {
    const char *name;
    const backend_functions *functions;
} BACKENDS[] = {
    [SCRIM_BACKEND_CPU] = {"cpu", &CPU_BACKEND},
    [SCRIM_BACKEND_VULKAN] = {"vulkan", &VULKAN_BACKEND},
};

static bool read_default_backend(scrim_backend *backend, scrim_error *error) {
    const char *name = getenv("SCRIM_BACKEND");
    for (*backend = SCRIM_BACKEND_CPU; *backend < COUNT_OF(BACKENDS); ++*backend)
        if (!name || !*name || !strcmp(name, BACKENDS[*backend].name))
            return true;
    return FAIL_ARGUMENT(error, "SCRIM_BACKEND is '%s', which is neither cpu nor vulkan", name);
}

static bool choose_backend(scrim_backend *backend, scrim_error *error) {
    if (*backend == SCRIM_BACKEND_DEFAULT && !read_default_backend(backend, error))
        return false;
    if ((size_t)*backend >= COUNT_OF(BACKENDS))
        return FAIL_ARGUMENT(error, "backend %d is not a scrim_backend", *backend);
    return true;
}

bool scrim_list_adapters(scrim_backend backend, scrim_adapter_info *adapters, uint32_t capacity, uint32_t *count,
                         scrim_error *error) {
    *count = 0;
    return choose_backend(&backend, error) &&
           BACKENDS[backend].functions->list_adapters(adapters, adapters ? capacity : 0, count, error);
}

/* ---- Objects ---- */

void *object_create(scrim_device *device, object_kind kind, size_t size, void (*finalize)(object *self),
                    scrim_error *error) {
    object *self = calloc(1, size);
    if (!self) {
        FAIL_MEMORY(error);
        return NULL;
    }
    *self = (object){device, 1, finalize, device->objects[kind], &device->objects[kind]};
    if (self->next)
        self->next->link = &self->next;
    return *self->link = self;
}

void object_destroy(object *self) {
    *self->link = self->next;
    if (self->next)
        self->next->link = self->link;
    if (self->finalize)
        self->finalize(self);
    free(self);
}

/* ---- The device ---- */

static bool set_initial_state(scrim_device *device, scrim_error *error) {
    scrim_set_index_buffer(device, NULL, NULL);
    scrim_set_rasterizer(device, NULL, NULL);
    scrim_set_depth_stencil(device, NULL, NULL);
    scrim_set_blend(device, NULL, NULL);
    scrim_set_blend_factor(device, NULL);
    scrim_set_sample_mask(device, UINT32_MAX);
    device->stale = device->resolved.changed = CHANGED_ALL;
    device->default_sampler = scrim_sampler_create(device, NULL, error);
    if (device->default_sampler)
        device->zeros = scrim_buffer_create(device, &(scrim_buffer_desc){.size = 16, .constant = true}, error);
    return device->zeros;
}

scrim_device *scrim_device_create(const scrim_device_desc *desc, scrim_error *error) {
    scrim_device_desc chosen = desc ? *desc : (scrim_device_desc){0};
    if (!choose_backend(&chosen.backend, error))
        return NULL;
    scrim_device *device = calloc(1, sizeof *device);
    if (!device) {
        FAIL_MEMORY(error);
        return NULL;
    }
    device->functions = BACKENDS[chosen.backend].functions;
    device->backend = device->functions->create_device(&chosen, &device->adapter, error);
    if (!device->backend) {
        free(device);
        return NULL;
    }
    device->adapter.backend = chosen.backend;
    if (set_initial_state(device, error))
        return device;
    scrim_device_destroy(device);
    return NULL;
}

void scrim_device_destroy(scrim_device *device) {
    if (!device)
        return;
    if (device->sorting)
        scrim_sorted_end(device, NULL);
    state_release(&device->state, device->view_limit);
    program_cache_free(device);
    for (object_kind kind = 0; kind < OBJECT_KIND_COUNT; kind++)
        for (object *self = device->objects[kind], *next; self; self = next) {
            next = self->next;
            object_destroy(self);
        }
    device->functions->destroy_device(device->backend);
    free(device);
}

const scrim_adapter_info *scrim_device_adapter(const scrim_device *device) { return &device->adapter; }

const scrim_state *scrim_get_state(const scrim_device *device) { return &device->state; }

bool scrim_finish(scrim_device *device, scrim_error *error) {
    return device_check_unsorted(device, "finish", error) && device->functions->finish(device->backend, error);
}

/* ---- Tracing ---- */

bool scrim_trace_begin(scrim_device *device, uint32_t x, uint32_t y, scrim_error *error) {
    if (!device->functions->begin_trace)
        return FAIL(error, SCRIM_ERROR_UNSUPPORTED, "only the CPU back end can trace a pixel");
    if (device->tracing)
        return FAIL_CALL(error, "a trace has already begun");
    if (x >= SCRIM_MAX_TEXTURE_SIZE || y >= SCRIM_MAX_TEXTURE_SIZE)
        return FAIL_ARGUMENT(error, "pixel %u, %u is outside the largest target", x, y);
    device->tracing = device_check_unsorted(device, "begin a trace", error) &&
                      device->functions->begin_trace(device->backend, x, y, error);
    return device->tracing;
}

bool scrim_trace_end(scrim_device *device, const scrim_trace_event **events, size_t *count, scrim_error *error) {
    *events = NULL;
    *count = 0;
    if (!device->tracing)
        return FAIL_CALL(error, "scrim_trace_end() without scrim_trace_begin()");
    if (!device_check_unsorted(device, "end a trace", error))
        return false;
    device->tracing = false;
    return device->functions->end_trace(device->backend, events, count, error);
}
