/* SPIR-V from linked programs, and the contract between the modules and the back end that binds their data.
 *
 * Descriptor set 0 is the same for every program, and set 1 holds a program's own views and samplers. A stage's
 * constant buffers are packed into one block of just the words that it reads, so most travel as push constants. */
#ifndef SCRIM_VULKAN_SPIRV_SPIRV_H
#define SCRIM_VULKAN_SPIRV_SPIRV_H

#include "backend/program.h"

enum { SHARED_SET, PROGRAM_SET };

enum shared_binding {
    BINDING_UNIFORMS,                                    /* + stage: a window on the ring of constants */
    BINDING_RING = BINDING_UNIFORMS + SCRIM_STAGE_COUNT, /* all of that ring */
    BINDING_STATUS,                                      /* one word, which an endless loop sets */
    BINDING_LISTS,                                       /* list_control */
    SHARED_BINDING_COUNT,
};

enum push_word {
    PUSH_VIEWPORT_COUNT,
    PUSH_LAYER_COUNT,
    PUSH_SORTED_DRAW, /* NODE_DRAW, with the sample mask for coverage */
    PUSH_CONSTANTS = 4,
    MAX_PUSH_WORDS = 64,
};

enum { MAX_UNIFORM_WORDS = 16384 };

/* What a GPU offers its shaders. */
typedef struct spirv_target {
    uint32_t push_words, uniform_words;
    uint32_t input_components[SCRIM_STAGE_COUNT], output_components[SCRIM_STAGE_COUNT];
    uint32_t geometry_scalars;  /* that one run may emit */
    uint32_t driver_loop_limit; /* the driver silently leaves loops after this many rounds; 0: never */
    /* For the compute rasterizer: lanes in a subgroup, and the length of a pixel shader's arrays of images. */
    uint32_t subgroup_size, image_choices;
    bool preserves_nan, flushes_denormals, clamps_lod, interlocks;
} spirv_target;

/* ---- Where a program's data goes ---- */

typedef enum constant_home { HOME_PUSH, HOME_UNIFORMS, HOME_RING } constant_home;

/* Words that are copied together from a constant buffer to the stage's block. */
typedef struct constant_run {
    uint32_t buffer, first, count;
    uint32_t packed;
} constant_run;

typedef struct constant_block {
    ARRAY(constant_run) runs; /* in order of buffer and word */
    uint32_t words;
    constant_home home;
    uint32_t push_word; /* holds the block, or for HOME_RING its place in the ring, in words */
} constant_block;

typedef enum descriptor_kind {
    DESCRIPTOR_IMAGE,
    DESCRIPTOR_TYPED_BUFFER,
    DESCRIPTOR_RAW_BUFFER,
    DESCRIPTOR_SAMPLER,
    DESCRIPTOR_COMPARISON_SAMPLER,
} descriptor_kind;

typedef struct program_descriptor {
    descriptor_kind kind;
    scrim_stage stage;
    uint32_t slot;
} program_descriptor;

enum { MAX_DESCRIPTORS = SCRIM_STAGE_COUNT * (SCRIM_MAX_RESOURCES + 2 * SCRIM_MAX_SAMPLERS) };

typedef struct spirv_layout {
    constant_block constants[SCRIM_STAGE_COUNT];
    ARRAY(program_descriptor) descriptors; /* by binding */
} spirv_layout;

/* ---- The fragment lists of sorted draws ---- */

/* The lists share a pool of words. For each pixel of the range in hand it holds the head of a list in order of
 * arrival, then for each sample the head of a list from far to near, and then the nodes. A link of 0 ends a list. */
typedef struct list_control {
    uint64_t pool_address;
    uint32_t used, capacity; /* in words; `used` goes on counting past the capacity */
    uint32_t first_pixel, pixel_count;
    uint32_t width, height;
    uint32_t samples;
    uint32_t depth_flip; /* XORed with a depth's bits, makes the farthest the least */
} list_control;

enum list_node {
    NODE_NEXT,
    NODE_DRAW,                     /* the covered samples, and above them the index of the draw's state */
    NODE_COLOR,                    /* four words */
    NODE_SAMPLES = NODE_COLOR + 4, /* a depth and a link for each sample, then any second colour */
    NODE_STATE_SHIFT = 8,
};

enum { SORT_GROUP_SIZE = 64, SORT_GROUPS_PER_ROW = 1024 };

/* ---- Emitting ---- */

/* The part of a draw's state that changes the modules. */
typedef struct spirv_variant {
    uint8_t target_mask; /* the colour outputs that something consumes */
    uint8_t samples;
    bool sorted; /* fragments go to the lists */
    bool points, dual_source, alpha_to_coverage;
    bool computes_coverage; /* the shader turns alpha into coverage, not the GPU */
    bool trusted;           /* the loops are known to end */
} spirv_variant;

typedef struct spirv_binary {
    const uint32_t *words; /* NULL after an error */
    size_t count;
} spirv_binary;

/* All of these allocate from `memory`, which has `on_failure` set. */

spirv_layout spirv_plan_layout(const linked_program *program, const spirv_target *target, arena *memory);

spirv_binary spirv_emit_stage(const linked_program *program, scrim_stage stage, const spirv_layout *layout,
                              const spirv_variant *variant, const spirv_target *target, arena *memory,
                              scrim_error *error);

/* The compute shader that makes each sample's list from its pixel's, with one invocation for each sample. */
spirv_binary spirv_emit_list_sort(const spirv_target *target, arena *memory);

#endif
