/* The seam between the pipeline and the two back ends.
 *
 * Everything that crosses it has been validated and has its defaults filled in, so a back end fails only for lack of
 * memory, of a GPU feature, or of a device. Calls take effect in order, and what a pointer argument refers to is copied
 * if it is needed after the call. An object may be destroyed while issued work still uses it. */
#ifndef SCRIM_BACKEND_BACKEND_H
#define SCRIM_BACKEND_BACKEND_H

#include <scrim/trace.h>

#include "backend/program.h"

typedef struct backend_device backend_device;
typedef struct backend_buffer backend_buffer;
typedef struct backend_texture backend_texture;
typedef struct backend_sampler backend_sampler;
typedef struct backend_program backend_program;
typedef struct backend_readback backend_readback;

typedef struct backend_image {
    backend_texture *texture;
    uint32_t mip, layer;
} backend_image;

/* Both pointers are NULL when nothing is bound. A bound view suits the program_resource that reads it, and overlaps no
 * target of the draw, except a depth target that the draw does not write. */
typedef struct backend_view {
    backend_texture *texture;
    backend_buffer *buffer;
    scrim_format format;
    uint32_t first_mip, mip_count, first_layer, layer_count;
} backend_view;

typedef struct backend_target {
    backend_texture *texture; /* or NULL */
    scrim_format format;
    uint32_t mip, first_layer, layer_count;
} backend_target;

typedef struct backend_targets {
    backend_target color[SCRIM_MAX_TARGETS], depth;
    uint32_t width, height, layers, samples; /* 0, 0, 1 and 1 when there are no targets */
} backend_targets;

/* Host memory of at least the size in program_stage.constant_sizes. */
typedef struct backend_constants {
    const void *data;
} backend_constants;

/* Indexed as in the linked program. */
typedef struct backend_bindings {
    backend_constants constants[MAX_STAGE_CONSTANT_BUFFERS];
    backend_sampler *samplers[SCRIM_MAX_SAMPLERS]; /* never NULL */
    backend_view views[SCRIM_MAX_RESOURCES];
} backend_bindings;

typedef struct backend_vertex_buffer {
    backend_buffer *buffer; /* or NULL */
    uint32_t stride, offset;
} backend_vertex_buffer;

typedef struct backend_input {
    backend_vertex_buffer vertex_buffers[SCRIM_MAX_VERTEX_BUFFERS];
    backend_buffer *index_buffer; /* an index past its end reads as 0 */
    uint32_t index_size, index_offset;
    backend_buffer *stream_buffers[SCRIM_MAX_STREAM_BUFFERS]; /* none of them is read by the same draw */
} backend_input;

typedef struct backend_viewports {
    uint32_t count; /* at least 1; an index past it selects viewport 0, as one past the layers selects layer 0 */
    scrim_viewport viewports[SCRIM_MAX_VIEWPORTS]; /* already shifted for Direct3D 9's pixel centres */
    scrim_rect bounds[SCRIM_MAX_VIEWPORTS];        /* viewport, scissor and target, intersected; may be empty */
} backend_viewports;

/* The state as it takes effect. Masks are literal, so 0 means none. Each of the eight targets has its own blend entry,
 * whose write mask is 0 if the target is absent or the shader does not write it. Depth and stencil are disabled where
 * the target has none, and within sorted draws their writes are. SV_Coverage has turned alpha-to-coverage off. */
typedef struct backend_output {
    scrim_rasterizer_state rasterizer;
    scrim_depth_stencil_state depth_stencil;
    scrim_blend_state blend;
    float blend_factor[4];
    uint32_t sample_mask; /* no bits beyond the sample count */
    bool dual_source;
} backend_output;

/* What may differ from the previous draw. A new program sets the bindings' and constants' flags too. */
enum backend_change {
    CHANGED_PROGRAM = 1,
    CHANGED_TARGETS = 2,
    CHANGED_VIEWPORTS = 4,
    CHANGED_OUTPUT = 8,
    CHANGED_INPUT = 16,
    CHANGED_CONSTANTS = 32,                                    /* << stage; their contents count */
    CHANGED_BINDINGS = CHANGED_CONSTANTS << SCRIM_STAGE_COUNT, /* << stage; views and samplers */
    CHANGED_ALL = (CHANGED_BINDINGS << SCRIM_STAGE_COUNT) - 1,
};

typedef struct backend_state {
    uint32_t changed;
    backend_program *program;
    backend_targets targets;
    backend_viewports viewports;
    backend_output output;
    backend_input input;
    backend_bindings bindings[SCRIM_STAGE_COUNT];
} backend_state;

typedef struct backend_functions {
    bool (*list_adapters)(scrim_adapter_info *adapters, uint32_t capacity, uint32_t *count, scrim_error *error);
    backend_device *(*create_device)(const scrim_device_desc *desc, scrim_adapter_info *adapter, scrim_error *error);
    /* Called once every object has been destroyed. */
    void (*destroy_device)(backend_device *device);

    /* Buffers and textures start as zeros. Constant buffers stay above the seam. */
    backend_buffer *(*create_buffer)(backend_device *device, size_t size, scrim_error *error);
    void (*destroy_buffer)(backend_device *device, backend_buffer *buffer);
    bool (*write_buffer)(backend_device *device, backend_buffer *buffer, size_t offset, const void *data, size_t size,
                         scrim_error *error);
    bool (*read_buffer)(backend_device *device, backend_buffer *buffer, size_t offset, void *data, size_t size,
                        scrim_error *error);
    bool (*set_filled_size)(backend_device *device, backend_buffer *buffer, uint32_t size, scrim_error *error);
    bool (*get_filled_size)(backend_device *device, backend_buffer *buffer, uint32_t *size, scrim_error *error);

    /* No format here is block-compressed, and `desc` has no data. Images are tightly packed. */
    backend_texture *(*create_texture)(backend_device *device, const scrim_texture_desc *desc, scrim_error *error);
    void (*destroy_texture)(backend_device *device, backend_texture *texture);
    bool (*write_image)(backend_device *device, backend_image image, const void *pixels, scrim_error *error);
    bool (*read_image)(backend_device *device, backend_image image, void *pixels, scrim_error *error);
    backend_readback *(*begin_read)(backend_device *device, backend_image image, scrim_error *error);
    /* Frees the read-back; `pixels` may be NULL. */
    bool (*end_read)(backend_device *device, backend_readback *readback, void *pixels, scrim_error *error);
    /* A multisampled source has neither a depth nor an integer format. */
    bool (*resolve)(backend_device *device, backend_image destination, backend_image source, scrim_error *error);
    bool (*generate_mips)(backend_device *device, backend_texture *texture, scrim_error *error);

    /* No limit on max_lod arrives as FLT_MAX. */
    backend_sampler *(*create_sampler)(backend_device *device, const scrim_sampler_desc *desc, scrim_error *error);
    void (*destroy_sampler)(backend_device *device, backend_sampler *sampler);

    /* `linked` stays valid until destroy_program is called. */
    backend_program *(*create_program)(backend_device *device, const linked_program *linked, scrim_error *error);
    void (*destroy_program)(backend_device *device, backend_program *program);

    bool (*clear_color)(backend_device *device, const backend_target *target, const float color[4], scrim_error *error);
    bool (*clear_depth_stencil)(backend_device *device, const backend_target *target, uint32_t flags, float depth,
                                uint8_t stencil, scrim_error *error);
    bool (*draw)(backend_device *device, const backend_state *state, const scrim_draw_desc *draw, scrim_error *error);
    bool (*begin_sorted)(backend_device *device, const backend_targets *targets, scrim_depth_order order,
                         scrim_error *error);
    bool (*end_sorted)(backend_device *device, scrim_error *error);
    bool (*finish)(backend_device *device, scrim_error *error);

    /* NULL in a back end that cannot trace. */
    bool (*begin_trace)(backend_device *device, uint32_t x, uint32_t y, scrim_error *error);
    bool (*end_trace)(backend_device *device, const scrim_trace_event **events, size_t *count, scrim_error *error);
} backend_functions;

extern const backend_functions CPU_BACKEND, VULKAN_BACKEND;

/* The standard sample positions, in sixteenths of a pixel from its centre, y down. Those for n samples start at n. */
static const int8_t SAMPLE_POSITIONS[16][2] = {
    {0, 0},  {0, 0},  {4, 4}, {-4, -4}, {-2, -6}, {6, -2},  {-6, 2}, {2, 6},
    {1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5},  {-7, -1}, {3, 7},  {7, -7},
};

#endif
