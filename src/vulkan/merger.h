/* The output merger as shader code, for fragments that do not reach the GPU's own: merger.hlsl, and what it reads. */
#ifndef SCRIM_VULKAN_MERGER_H
#define SCRIM_VULKAN_MERGER_H

#include "vulkan/device.h"

/* Constant buffer 0. The last three serve the fragment lists alone. */
typedef struct merger_constants {
    float steps[4];
    uint32_t encoding, has_alpha;
    float depth_steps;
    uint32_t width, layer_start, pixel_count;
} merger_constants;

/* How one draw's fragments are merged. An `op` of 0 replaces the target's colour. */
typedef struct merger_state {
    uint32_t src, dest, op, write_mask;
    uint32_t src_alpha, dest_alpha, op_alpha, dual_source;
    float blend_factor[4];
    uint32_t depth_func; /* 0: the depth has been tested already */
    float min_depth, max_depth;
    uint32_t padding;
} merger_state;

merger_constants vulkan_merger_constants(const backend_targets *targets);
merger_state vulkan_merger_state(const backend_state *state);

/* Compiles one of the file's entry points for a target of this type and sample count. */
scrim_shader *vulkan_compile_merger(const char *entry, scrim_stage stage, scrim_scalar_type type, uint32_t samples,
                                    scrim_error *error);

/* The code of merge_main with the draw's format and blend state folded in. `memory` has `on_failure` set. */
ir_code vulkan_specialize_merger(const scrim_shader *merge_main, const backend_state *state, arena *memory);

#endif
