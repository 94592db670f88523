/* The device: the owner of resources, of the current state, and of the threads or the GPU that draw.
 *
 * One thread at a time may use a device and its objects; different devices are independent. Calls take effect in the
 * order that they are made, though the work may happen later, and an update to a buffer or a texture never changes a
 * draw already issued. A failure in that later work is reported by the next call that waits for it. */
#ifndef SCRIM_DEVICE_H
#define SCRIM_DEVICE_H

#include <scrim/error.h>

typedef enum scrim_backend {
    SCRIM_BACKEND_DEFAULT, /* the SCRIM_BACKEND environment variable, or else the CPU */
    SCRIM_BACKEND_CPU,
    SCRIM_BACKEND_VULKAN,
} scrim_backend;

typedef struct scrim_device_desc {
    scrim_backend backend;
    uint32_t adapter; /* an index into scrim_list_adapters() for this back end, which lists the best first */
    uint32_t threads; /* of the CPU back end, the caller's included; 0: the cores that this process may use */
    /* Bytes for the work in flight: binned geometry, and the fragment lists of sorted draws. 0: the back end's choice.
     * A smaller budget makes more passes, and never changes the picture. */
    size_t memory_budget;
} scrim_device_desc;

typedef struct scrim_adapter_info {
    scrim_backend backend;
    char name[256];   /* "CPU (avx2)", or the GPU's name */
    char driver[256]; /* empty for the CPU */
} scrim_adapter_info;

typedef struct scrim_device scrim_device;

/* Fills in up to `capacity` adapters, and sets `count` to how many there are. */
SCRIM_API bool scrim_list_adapters(scrim_backend backend, scrim_adapter_info *adapters, uint32_t capacity,
                                   uint32_t *count, scrim_error *error);

/* `desc` may be NULL for the defaults. */
SCRIM_API scrim_device *scrim_device_create(const scrim_device_desc *desc, scrim_error *error);

/* Also frees the buffers, textures, samplers, layouts and state blocks that are still alive. */
SCRIM_API void scrim_device_destroy(scrim_device *device);

SCRIM_API const scrim_adapter_info *scrim_device_adapter(const scrim_device *device);

/* Waits until all the work issued so far is done. */
SCRIM_API bool scrim_finish(scrim_device *device, scrim_error *error);

#endif
