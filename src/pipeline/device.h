/* What stands behind the public handles, and what the files of this layer share.
 *
 * Setters check their own arguments, store them in `state`, and mark a part of `resolved` stale. A draw checks the
 * stale parts in combination and brings them up to date, so its cost follows what has changed since the last one. */
#ifndef SCRIM_PIPELINE_DEVICE_H
#define SCRIM_PIPELINE_DEVICE_H

#include "backend/backend.h"
#include "base/error.h"
#include "base/format.h"
#include "pipeline/program_cache.h"

#define FAIL_ARGUMENT(error, ...) FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, __VA_ARGS__)
#define FAIL_CALL(error, ...) FAIL(error, SCRIM_ERROR_INVALID_CALL, __VA_ARGS__)

/* ---- Objects ---- */

/* An object holds references only to kinds after its own, so a device frees them in this order. */
typedef enum object_kind {
    OBJECT_STATE_BLOCK,
    OBJECT_READBACK,
    OBJECT_INPUT_LAYOUT,
    OBJECT_STREAM_LAYOUT,
    OBJECT_SAMPLER,
    OBJECT_TEXTURE,
    OBJECT_BUFFER,
    OBJECT_KIND_COUNT,
} object_kind;

/* The first member of each of a device's objects. */
typedef struct object {
    scrim_device *device;
    size_t references;
    void (*finalize)(struct object *self); /* frees what it holds; may be NULL */
    struct object *next, **link;           /* among the device's objects of its kind */
} object;

/* Zeroed, with one reference. */
void *object_create(scrim_device *device, object_kind kind, size_t size, void (*finalize)(object *self),
                    scrim_error *error);
void object_destroy(object *self);

/* These take any handle, or NULL. */
static inline void *object_retain(void *handle) {
    if (handle)
        ((object *)handle)->references++;
    return handle;
}

static inline void object_release(void *handle) {
    if (handle && --((object *)handle)->references == 0)
        object_destroy(handle);
}

static inline bool object_check_owner(const scrim_device *device, const void *handle, const char *field,
                                      scrim_error *error) {
    return !handle || ((const object *)handle)->device == device ||
           FAIL_ARGUMENT(error, "%s belongs to another device", field);
}

/* Moves a holder's reference from one handle to another. */
static inline void *object_exchange(void *held, void *wanted) {
    object_retain(wanted);
    object_release(held);
    return wanted;
}

struct scrim_buffer {
    object header;
    size_t size;
    backend_buffer *backend; /* NULL in a constant buffer */
    /* A constant buffer's bytes, followed by as many zeros as any shader has read past them. */
    uint8_t *constants;
    size_t capacity;
    uint32_t readers; /* the CHANGED_CONSTANTS flags of the stages that have read it */
};

struct scrim_texture {
    object header;
    scrim_texture_desc desc;
    scrim_format stored; /* by the back end: desc.format, or what that decodes to */
    backend_texture *backend;
};

struct scrim_sampler {
    object header;
    scrim_sampler_desc desc;
    backend_sampler *backend;
};

static inline void view_assign(scrim_view *to, const scrim_view *from) {
    object_exchange(to->texture, from->texture);
    object_exchange(to->buffer, from->buffer);
    *to = *from;
}

static inline void shader_assign(scrim_shader **to, scrim_shader *from) {
    if (from == *to)
        return;
    scrim_shader_release(*to);
    *to = from ? scrim_shader_retain(from) : NULL;
}

/* ---- The device ---- */

enum {
    ALL_CONSTANTS = CHANGED_BINDINGS - CHANGED_CONSTANTS,
    ALL_BINDINGS = CHANGED_ALL + 1 - CHANGED_BINDINGS,
};

struct scrim_device {
    const backend_functions *functions;
    backend_device *backend;

    uint32_t stale;            /* backend_change flags: the parts of `resolved` that lag behind `state` */
    scrim_primitive primitive; /* of the last draw */
    cached_program *program;   /* of `resolved` */
    bool shifts_viewports;     /* to Direct3D 9's pixel centres, in `resolved` */
    uint32_t target_readers;   /* bit n: stage n reads a texture that could be a target */
    bool sorting, tracing;
    uint32_t view_limit; /* no slot from here on has ever held a view */

    scrim_state state;
    backend_state resolved;

    scrim_sampler *default_sampler;
    scrim_buffer *zeros; /* what an empty constant buffer slot reads */
    program_cache programs;
    object *objects[OBJECT_KIND_COUNT];
    scrim_adapter_info adapter;
};

static inline bool device_check_unsorted(const scrim_device *device, const char *action, scrim_error *error) {
    return !device->sorting ||
           FAIL_CALL(error, "cannot %s between scrim_sorted_begin() and scrim_sorted_end()", action);
}

/* ---- buffer.c ---- */

/* Pads a constant buffer with zeros to `size` bytes, which may move them. */
bool buffer_pad_constants(scrim_buffer *buffer, size_t size, scrim_error *error);

/* ---- format.c ---- */

/* For messages, so never NULL. */
const char *format_label(scrim_format format);

/* Whether vertices and typed buffers can have this format. */
bool format_serves_buffers(scrim_format format);

/* What a back end keeps a texture of this format in. */
scrim_format format_stored(scrim_format format);

/* ---- texture.c ---- */

/* Array elements, or a volume's slices. */
static inline uint32_t texture_layers(const scrim_texture *texture, uint32_t mip) {
    return texture->desc.type == SCRIM_TEXTURE_3D ? mip_extent(texture->desc.layers, mip) : texture->desc.layers;
}

/* The format of a view or a target is 0, the texture's own, or its twin. */
bool texture_check_view_format(const scrim_texture *texture, scrim_format format, scrim_error *error);

static inline scrim_format texture_view_format(const scrim_texture *texture, scrim_format format) {
    return format ? format_stored(format) : texture->stored;
}

/* ---- state_block.c ---- */

/* Drops every reference that a state holds. */
void state_release(scrim_state *state, uint32_t view_limit);

/* ---- targets.c ---- */

/* Binds targets that have been checked. */
void targets_bind(scrim_device *device, const scrim_targets *targets);
void targets_assign(scrim_targets *to, const scrim_targets *from);
backend_targets targets_resolve(const scrim_targets *targets);

/* ---- resolve_*.c: each checks the state against the current program, and fills in its part of `resolved`. ---- */

void resolve_viewports(scrim_device *device);
bool resolve_output(scrim_device *device, scrim_error *error);
bool resolve_input(scrim_device *device, scrim_error *error);
bool resolve_bindings(scrim_device *device, scrim_stage stage, scrim_error *error);

/* Clears the stage's stale flag, unless it must be called again. */
bool resolve_constants(scrim_device *device, scrim_stage stage, scrim_error *error);

/* The first slot in which the current program streams to this buffer, or -1. */
int resolve_find_stream_buffer(const scrim_device *device, const scrim_buffer *buffer);

/* Refuses a draw that reads what it writes. */
bool resolve_check_feedback(const scrim_device *device, scrim_error *error);

/* link_key.adaptations for the views that are bound. */
uint64_t resolve_adaptations(const scrim_stage_state *stage);

#endif
