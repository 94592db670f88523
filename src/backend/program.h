/* A linked program: the shaders of a draw, joined to each other and to the state that shapes them.
 *
 * Linking settles all that the back ends would otherwise each have to know. Semantics are gone, unused outputs are
 * removed, bindings are numbered from 0 without gaps, and 1D textures have become 2D. Direct3D 9's alpha test, fog,
 * colour clamps, clip planes, point state and unbound textures have become plain code, with constants of their own. */
#ifndef SCRIM_BACKEND_PROGRAM_H
#define SCRIM_BACKEND_PROGRAM_H

#include <scrim/pipeline.h>

#include "ir/ir.h"

enum { MAX_VARYINGS = 128, MAX_DISTANCES = 8, MAX_STAGE_CONSTANT_BUFFERS = SCRIM_MAX_CONSTANT_BUFFERS + 1 };

/* The output slots of the last stage before the rasterizer. A vertex shader that feeds a geometry shader has varyings
 * alone. A geometry or pixel shader reads varying n as IR_INPUT slot n. */
typedef enum vertex_slot {
    VERTEX_POSITION = 0,
    VERTEX_POINT_SIZE = 4, /* in pixels, already clamped */
    VERTEX_LAYER,
    VERTEX_VIEWPORT,
    VERTEX_DISTANCE, /* clip distances, then cull distances */
    VERTEX_VARYING = VERTEX_DISTANCE + MAX_DISTANCES,
    VERTEX_SLOT_COUNT = VERTEX_VARYING + 2 * MAX_VARYINGS, /* stream output may add as many again */
} vertex_slot;

typedef enum pixel_slot {
    PIXEL_COLOR = 0, /* + 4 * target + channel */
    PIXEL_DEPTH = 4 * SCRIM_MAX_TARGETS,
    PIXEL_COVERAGE,
    PIXEL_SLOT_COUNT,
} pixel_slot;

/* The vertex shader reads attribute n as IR_INPUT slots 4n to 4n + 3: floats, or integers for an integer format. */
typedef struct program_attribute {
    scrim_format format;
    uint32_t buffer, offset;
    uint32_t instance_step; /* 0: per vertex */
} program_attribute;

typedef struct program_resource {
    scrim_resource_kind kind; /* never TEXTURE_1D */
    bool is_array;
    scrim_scalar_type type;
} program_resource;

typedef struct program_stage {
    bool present;
    ir_code code;
    uint32_t varying_count;         /* that it writes */
    uint32_t system_values;         /* bit n: reads ir_system_value n */
    uint32_t constant_buffer_count; /* the code reads no further than constant_sizes, in bytes */
    uint32_t constant_sizes[MAX_STAGE_CONSTANT_BUFFERS];
    uint32_t sampler_count, resource_count;
    const program_resource *resources;
} program_stage;

/* Varyings that are interpolated alike stand together. Integers are flat. */
typedef struct program_varying {
    scrim_interpolation interpolation;
    scrim_sampling sampling;
} program_varying;

/* One word of a streamed vertex. */
typedef struct program_stream_word {
    vertex_slot slot;
    uint32_t buffer, offset;
} program_stream_word;

typedef struct program_stream_buffer {
    uint32_t stride; /* 0: unused */
    uint32_t stream;
} program_stream_buffer;

typedef struct linked_program {
    program_stage stages[SCRIM_STAGE_COUNT]; /* the vertex stage is always present */
    program_attribute attributes[SCRIM_MAX_VERTEX_ELEMENTS];
    uint32_t attribute_count;
    scrim_geometry_info geometry;

    const program_stream_word *stream_words;
    uint32_t stream_word_count;
    program_stream_buffer stream_buffers[SCRIM_MAX_STREAM_BUFFERS];
    uint32_t rasterized_stream;
    bool rasterizes;

    bool writes_point_size, writes_layer, writes_viewport;
    uint32_t clip_distance_count, cull_distance_count;

    /* The pixel shader's inputs are the first varyings. After a geometry shader, SV_PrimitiveID is one of them. */
    program_varying varyings[MAX_VARYINGS];
    uint32_t varying_count;

    uint32_t color_mask; /* bit n: writes target n, all four channels */
    scrim_scalar_type color_types[SCRIM_MAX_TARGETS];
    bool writes_depth, writes_coverage, discards;
    bool per_sample;          /* reads the sample index, or an input at its sample */
    bool early_depth_stencil; /* forced by the shader, which then has no depth output */
} linked_program;

#endif
