/* The kernels of the compute rasterizer, and the data that they share with the host.
 *
 * The set-up kernel has an invocation for each input primitive. It runs the vertex and geometry shaders, culls, and
 * writes each triangle to a slot that is fixed by its place in the draws, so order needs no sorting and no list can
 * overflow. Slots form groups of one subgroup's size, and each bin of the target has a bit for each group that touches
 * it. The tile kernel has a subgroup for each tile, with a pixel in each lane, whose colour and depth stay in registers
 * while it walks its bin's bits. Edges are homogeneous and in double precision: they are exact for snapped vertices,
 * and need no clipping for the others. */
#ifndef SCRIM_VULKAN_SPIRV_RASTER_H
#define SCRIM_VULKAN_SPIRV_RASTER_H

#include "vulkan/spirv/spirv.h"

enum { BIN_SIZE = 16, GROUP_TILES_X = 2, GROUP_TILES_Y = 2, SETUP_GROUP_SIZE = 64, RESOLVE_GROUP_WIDTH = 8 };

enum { TARGET_SET = PROGRAM_SET + 1, RASTER_SET_COUNT };
enum target_binding { BINDING_SOURCE, BINDING_DESTINATION, TARGET_BINDING_COUNT };

/* What all the draws of a run share, at BINDING_UNIFORMS. */
typedef struct raster_pass {
    uint64_t triangles, boxes, bins, depths; /* addresses */
    uint32_t draws, draw_count;              /* the first is a word of the ring */
    uint32_t primitive_count;
    uint32_t bin_words, bins_per_row;
    uint32_t size[2];
    uint32_t least[2], most[2]; /* the pixels that may be drawn */
    float scale[2], offset[2];  /* of the viewport */
    float min_depth, max_depth;
    uint32_t clears_color, clears_depth;
    float clear_color[4], clear_depth;
    float blend_factor[4];
} raster_pass;

/* A draw, or the part of one that fits the run. Places are words of the ring. */
typedef struct raster_draw {
    uint64_t indices;    /* the address of the index buffer */
    uint32_t index_size; /* 0: not indexed */
    uint32_t first, base_vertex, first_instance;
    uint32_t start;   /* of its primitives, among the run's */
    uint32_t skipped; /* primitives that earlier runs drew */
    uint32_t primitives_per_instance;
    uint32_t attributes; /* the place of a raster_attribute for each of the program's */
    uint32_t constants[SCRIM_STAGE_COUNT];
    uint32_t images; /* the element of each of the pixel shader's arrays of images */
} raster_draw;

typedef struct raster_attribute {
    uint64_t address;
    uint32_t count, stride; /* of the elements that exist; in words */
} raster_attribute;

/* A slot's words. A plane is three doubles. */
enum triangle_word {
    TRIANGLE_EDGES = 0,    /* three planes, positive inside */
    TRIANGLE_DEPTH = 18,   /* a plane of z / w */
    TRIANGLE_WEIGHTS = 24, /* for each edge, what turns its value into the opposite vertex's weight over w */
    TRIANGLE_CONSTANTS = 27,
    TRIANGLE_FLAGS, /* raster_draw.images times 2, plus 1 for a front face */
    TRIANGLE_ID,
    TRIANGLE_VARYINGS, /* each at the three vertices */
};

/* Whether the descriptor is an array, in which each draw of a run has its own element. */
static inline bool is_chosen(const program_descriptor *descriptor) {
    return descriptor->kind == DESCRIPTOR_IMAGE && descriptor->stage == SCRIM_STAGE_PIXEL;
}

static inline uint32_t triangle_vectors(const linked_program *program) {
    return (uint32_t)divide_up(TRIANGLE_VARYINGS + 3 * program->varying_count, 4);
}

static inline uint32_t slots_per_primitive(const linked_program *program) {
    return program->stages[SCRIM_STAGE_GEOMETRY].present ? program->geometry.max_vertices - 2 : 1;
}

static inline uint32_t tile_extent(const spirv_target *target, uint32_t axis) {
    const uint32_t width = target->subgroup_size > 16 ? 8 : 4;
    return axis ? target->subgroup_size / width : width;
}

/* The state that is compiled into the kernels. */
typedef struct raster_variant {
    uint32_t depth_steps; /* of a normalized depth format, or 0 */
    uint8_t topology, cull, samples, sample_mask;
    uint8_t depth_func; /* 0: depth is neither tested nor written */
    bool writes_depth, clips_depth, front_counter_clockwise, alpha_to_coverage;
    uint8_t padding[3];
} raster_variant;

/* The inputs of the code that merges a fragment into a sample, four slots each. Its outputs are the new colour. */
enum merge_input { MERGE_SOURCE, MERGE_SECOND_SOURCE, MERGE_DESTINATION, MERGE_FACTOR };

typedef struct raster_source {
    const linked_program *program;
    const spirv_layout *layout;
    const raster_variant *variant;
    const spirv_target *target;
    const ir_code *merge;
} raster_source;

/* These allocate from `memory`, which has `on_failure` set. */
spirv_binary spirv_emit_setup_kernel(const raster_source *source, arena *memory, scrim_error *error);
spirv_binary spirv_emit_tile_kernel(const raster_source *source, arena *memory, scrim_error *error);
/* Averages the samples of BINDING_SOURCE into BINDING_DESTINATION, which are in set 0. */
spirv_binary spirv_emit_resolve_kernel(uint32_t samples, const spirv_target *target, arena *memory);

#endif
