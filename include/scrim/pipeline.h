/* Binding state and drawing, as on Direct3D 11's immediate context.
 *
 *     scrim_set_targets(device, &(scrim_targets){.color[0].texture = color, .depth.texture = depth}, &error);
 *     scrim_clear_color(device, &(scrim_target){color}, (float[]){0, 0, 0, 1}, &error);
 *     scrim_set_shader(device, SCRIM_STAGE_VERTEX, vertex_shader, &error);
 *     scrim_set_shader(device, SCRIM_STAGE_PIXEL, pixel_shader, &error);
 *     scrim_set_input_layout(device, layout, &error);
 *     scrim_set_vertex_buffer(device, 0, &(scrim_vertex_binding){vertices, sizeof(vertex)}, &error);
 *     scrim_draw(device, &(scrim_draw_desc){.count = 3}, &error);
 *
 * A setter that fails changes nothing. NULL unbinds an object, or restores a state's default. What can be wrong only
 * in combination is reported by the draw. */
#ifndef SCRIM_PIPELINE_H
#define SCRIM_PIPELINE_H

#include <scrim/shader.h>
#include <scrim/state.h>

enum { SCRIM_MAX_VERTEX_BUFFERS = 16, SCRIM_MAX_VERTEX_ELEMENTS = 32, SCRIM_MAX_STREAM_BUFFERS = 4 };

/* ---- Input assembler ---- */

typedef struct scrim_vertex_element {
    const char *semantic; /* with its index, in any letter case: "POSITION", "TEXCOORD1" */
    scrim_format format;
    uint32_t offset, slot;
    bool per_instance;
    uint32_t instance_step; /* instances drawn per element; 0: 1 */
} scrim_vertex_element;

/* A layout serves any vertex shader, since elements are matched by semantic. An input that it lacks is an error,
 * except below shader model 4, where it reads (0, 0, 0, 1). */
typedef struct scrim_input_layout scrim_input_layout;

SCRIM_API scrim_input_layout *scrim_input_layout_create(scrim_device *device, const scrim_vertex_element *elements,
                                                        uint32_t count, scrim_error *error);
SCRIM_API scrim_input_layout *scrim_input_layout_retain(scrim_input_layout *layout);
SCRIM_API void scrim_input_layout_release(scrim_input_layout *layout);

/* Whether the layout has an element of this semantic. */
SCRIM_API bool scrim_input_layout_has(const scrim_input_layout *layout, const char *semantic);

typedef struct scrim_vertex_binding {
    scrim_buffer *buffer;
    uint32_t stride, offset;
} scrim_vertex_binding;

typedef struct scrim_index_binding {
    scrim_buffer *buffer;
    scrim_format format; /* R16_UINT or R32_UINT; 0: R32_UINT. An index of all ones cuts a strip */
    uint32_t offset;
} scrim_index_binding;

SCRIM_API bool scrim_set_input_layout(scrim_device *device, scrim_input_layout *layout, scrim_error *error);
SCRIM_API bool scrim_set_vertex_buffer(scrim_device *device, uint32_t slot, const scrim_vertex_binding *binding,
                                       scrim_error *error);
SCRIM_API bool scrim_set_index_buffer(scrim_device *device, const scrim_index_binding *binding, scrim_error *error);

/* ---- Shaders and what they read ---- */

/* A texture or a buffer, as a shader sees it. A draw refuses a view that it reads and that does not suit the shader,
 * except that below shader model 4 a texture of another dimension counts as unbound. */
typedef struct scrim_view {
    scrim_texture *texture;
    scrim_buffer *buffer;
    scrim_format format;               /* a typed buffer's elements, or a texture's sRGB or UNORM twin; 0: its own */
    uint32_t first_mip, mip_count;     /* a count of 0: the rest */
    uint32_t first_layer, layer_count; /* likewise */
} scrim_view;

SCRIM_API bool scrim_set_shader(scrim_device *device, scrim_stage stage, scrim_shader *shader, scrim_error *error);
SCRIM_API bool scrim_set_constant_buffer(scrim_device *device, scrim_stage stage, uint32_t slot, scrim_buffer *buffer,
                                         scrim_error *error);
SCRIM_API bool scrim_set_view(scrim_device *device, scrim_stage stage, uint32_t slot, const scrim_view *view,
                              scrim_error *error);
/* The view of a whole texture. */
SCRIM_API bool scrim_set_texture(scrim_device *device, scrim_stage stage, uint32_t slot, scrim_texture *texture,
                                 scrim_error *error);
SCRIM_API bool scrim_set_sampler(scrim_device *device, scrim_stage stage, uint32_t slot, scrim_sampler *sampler,
                                 scrim_error *error);

/* ---- Stream output: the vertices of the last stage before the rasterizer, written to buffers ---- */

typedef struct scrim_stream_element {
    const char *semantic;                      /* NULL leaves a gap of `component_count` words */
    uint32_t first_component, component_count; /* a count of 0: the rest */
    uint32_t stream, slot;
} scrim_stream_element;

typedef struct scrim_stream_layout_desc {
    const scrim_stream_element *elements;
    uint32_t element_count;
    uint32_t strides[SCRIM_MAX_STREAM_BUFFERS]; /* 0: tightly packed */
    uint32_t rasterized_stream;
    bool rasterizer_disable;
} scrim_stream_layout_desc;

typedef struct scrim_stream_layout scrim_stream_layout;

SCRIM_API scrim_stream_layout *scrim_stream_layout_create(scrim_device *device, const scrim_stream_layout_desc *desc,
                                                          scrim_error *error);
SCRIM_API scrim_stream_layout *scrim_stream_layout_retain(scrim_stream_layout *layout);
SCRIM_API void scrim_stream_layout_release(scrim_stream_layout *layout);

#define SCRIM_APPEND UINT32_MAX

SCRIM_API bool scrim_set_stream_layout(scrim_device *device, scrim_stream_layout *layout, scrim_error *error);
/* `offset` becomes the buffer's filled size, unless it is SCRIM_APPEND. */
SCRIM_API bool scrim_set_stream_buffer(scrim_device *device, uint32_t slot, scrim_buffer *buffer, uint32_t offset,
                                       scrim_error *error);

/* ---- Rasterizer and output merger ---- */

typedef struct scrim_target {
    scrim_texture *texture;
    scrim_format format; /* the texture's sRGB or UNORM twin; 0: its own */
    uint32_t mip;
    uint32_t first_layer, layer_count; /* a count of 0: the rest. SV_RenderTargetArrayIndex picks among them */
} scrim_target;

/* All have one size and one sample count, except that the depth target may be larger. */
typedef struct scrim_targets {
    scrim_target color[SCRIM_MAX_TARGETS];
    scrim_target depth;
} scrim_targets;

SCRIM_API bool scrim_set_targets(scrim_device *device, const scrim_targets *targets, scrim_error *error);
/* With a count of 0, as at first, the viewport is the whole target with depth 0 to 1. */
SCRIM_API bool scrim_set_viewports(scrim_device *device, const scrim_viewport *viewports, uint32_t count,
                                   scrim_error *error);
SCRIM_API bool scrim_set_scissors(scrim_device *device, const scrim_rect *rects, uint32_t count, scrim_error *error);
SCRIM_API bool scrim_set_rasterizer(scrim_device *device, const scrim_rasterizer_state *state, scrim_error *error);
SCRIM_API bool scrim_set_depth_stencil(scrim_device *device, const scrim_depth_stencil_state *state,
                                       scrim_error *error);
SCRIM_API bool scrim_set_blend(scrim_device *device, const scrim_blend_state *state, scrim_error *error);
SCRIM_API bool scrim_set_legacy(scrim_device *device, const scrim_legacy_state *state, scrim_error *error);
SCRIM_API void scrim_set_blend_factor(scrim_device *device, const float factor[4]); /* at first, all 1 */
SCRIM_API void scrim_set_sample_mask(scrim_device *device, uint32_t mask);          /* at first, all ones */

/* ---- The current state ---- */

typedef struct scrim_stage_state {
    scrim_shader *shader;
    scrim_buffer *constant_buffers[SCRIM_MAX_CONSTANT_BUFFERS];
    scrim_sampler *samplers[SCRIM_MAX_SAMPLERS];
    scrim_view views[SCRIM_MAX_RESOURCES];
} scrim_stage_state;

/* The rasterizer, depth-stencil and blend states have their defaults filled in. */
typedef struct scrim_state {
    scrim_input_layout *input_layout;
    scrim_vertex_binding vertex_buffers[SCRIM_MAX_VERTEX_BUFFERS];
    scrim_index_binding index_buffer;
    scrim_stage_state stages[SCRIM_STAGE_COUNT];
    scrim_stream_layout *stream_layout;
    scrim_buffer *stream_buffers[SCRIM_MAX_STREAM_BUFFERS];
    scrim_viewport viewports[SCRIM_MAX_VIEWPORTS];
    scrim_rect scissors[SCRIM_MAX_VIEWPORTS];
    uint32_t viewport_count, scissor_count;
    scrim_rasterizer_state rasterizer;
    scrim_depth_stencil_state depth_stencil;
    scrim_blend_state blend;
    float blend_factor[4];
    uint32_t sample_mask;
    scrim_legacy_state legacy;
    scrim_targets targets;
} scrim_state;

/* Follows the device: copy a part, change it and set it again to alter one field. */
SCRIM_API const scrim_state *scrim_get_state(const scrim_device *device);

enum scrim_state_group {
    SCRIM_STATE_INPUT = 1,      /* the layout, and vertex and index buffers */
    SCRIM_STATE_SHADERS = 2,    /* with constant buffers, views, samplers and the stream layout */
    SCRIM_STATE_RASTERIZER = 4, /* without viewports and scissors */
    SCRIM_STATE_DEPTH_STENCIL = 8,
    SCRIM_STATE_BLEND = 16, /* with the factor and the sample mask */
    SCRIM_STATE_LEGACY = 32,
    SCRIM_STATE_TARGETS = 64, /* with viewports and scissors */
    SCRIM_STATE_ALL = 127,
};

/* Saves some groups of the state, as Direct3D 9's state blocks do. Restoring frees the block; among sorted draws it
 * leaves the targets as they are. */
typedef struct scrim_state_block scrim_state_block;
SCRIM_API scrim_state_block *scrim_state_save(scrim_device *device, uint32_t groups, scrim_error *error);
SCRIM_API void scrim_state_restore(scrim_state_block *block);

/* ---- Clearing and drawing ---- */

SCRIM_API bool scrim_clear_color(scrim_device *device, const scrim_target *target, const float color[4],
                                 scrim_error *error);

enum scrim_clear_flag { SCRIM_CLEAR_DEPTH = 1, SCRIM_CLEAR_STENCIL = 2 };
SCRIM_API bool scrim_clear_depth_stencil(scrim_device *device, const scrim_target *target, uint32_t flags, float depth,
                                         uint8_t stencil, scrim_error *error);

typedef enum scrim_topology {
    SCRIM_TOPOLOGY_DEFAULT, /* TRIANGLE_LIST */
    SCRIM_TOPOLOGY_POINT_LIST = 1,
    SCRIM_TOPOLOGY_LINE_LIST = 2,
    SCRIM_TOPOLOGY_LINE_STRIP = 3,
    SCRIM_TOPOLOGY_TRIANGLE_LIST = 4,
    SCRIM_TOPOLOGY_TRIANGLE_STRIP = 5,
    SCRIM_TOPOLOGY_LINE_LIST_ADJ = 10,
    SCRIM_TOPOLOGY_LINE_STRIP_ADJ = 11,
    SCRIM_TOPOLOGY_TRIANGLE_LIST_ADJ = 12,
    SCRIM_TOPOLOGY_TRIANGLE_STRIP_ADJ = 13,
} scrim_topology;

typedef struct scrim_draw_desc {
    scrim_topology topology;
    uint32_t count, first; /* of vertices, or of indices */
    bool indexed;
    int32_t base_vertex;                     /* added to each index */
    uint32_t instance_count, first_instance; /* a count of 0: 1 */
    bool automatic; /* DrawAuto: the vertices that stream output left in vertex buffer 0 take the place of `count` */
    uint32_t tag;   /* any number, such as a subset's, to know this draw by in a trace */
} scrim_draw_desc;

SCRIM_API bool scrim_draw(scrim_device *device, const scrim_draw_desc *draw, scrim_error *error);

/* Exact transparency. At each sample, the fragments of the draws between these calls are blended from far to near,
 * each with its own draw's blend state, and ties in the order of submission. There is no limit on layers.
 *
 * These draws test depth and stencil as they stood at the beginning, and write neither. There is one colour target, in
 * slot 0. Until the end, changing targets, clearing, resolving, reading, stream output and scrim_finish() are invalid
 * calls. */
typedef enum scrim_depth_order { SCRIM_FAR_IS_GREATER, SCRIM_FAR_IS_LESS } scrim_depth_order;
SCRIM_API bool scrim_sorted_begin(scrim_device *device, scrim_depth_order order, scrim_error *error);
SCRIM_API bool scrim_sorted_end(scrim_device *device, scrim_error *error);

#endif
