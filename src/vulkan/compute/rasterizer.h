/* The compute rasterizer, for GPUs that run graphics stages on only a few of their multiprocessors.
 *
 * After a clear, it takes the common kinds of draw and gathers them into runs that share their program and fixed state.
 * A run is two dispatches, described in spirv/raster.h. From the first draw that it cannot take, or once the runs have
 * been too many to pay, the target is left to the GPU's rasterizer until it is cleared again. The choice depends on
 * the calls since that clear alone, so a frame has the same bytes whatever came before it. */
#ifndef SCRIM_VULKAN_COMPUTE_RASTERIZER_H
#define SCRIM_VULKAN_COMPUTE_RASTERIZER_H

#include "vulkan/device.h"
#include "vulkan/spirv/raster.h"

enum { MAX_IMAGE_CHOICES = 16, MAX_RUN_DESCRIPTORS = 32, RUNS_PER_CLEAR = 32 };

/* ---- suits.c: what it can draw ---- */

bool vulkan_program_suits_compute(const linked_program *linked, const spirv_layout *layout);
bool vulkan_state_suits_compute(const backend_device *device, const backend_state *state, scrim_topology topology);
bool vulkan_input_suits_compute(const backend_state *state);
bool vulkan_draw_suits_compute(const backend_state *state, const scrim_draw_desc *draw);

/* ---- kernels.c ---- */

typedef struct raster_kernels {
    VkPipeline setup, tiles;
} raster_kernels;

/* What the device keeps for all programs. It starts zeroed. */
typedef struct kernel_cache {
    VkDescriptorSetLayout target_layout;
    VkPipelineLayout resolve_layout;
    VkPipeline resolves[4]; /* by the logarithm of the sample count */
    scrim_shader *merge;
} kernel_cache;

bool vulkan_find_kernels(backend_device *device, const backend_state *state, const raster_variant *variant,
                         raster_kernels *kernels, scrim_error *error);
/* A set of the batch's, through which a kernel reads one image and writes another. */
bool vulkan_target_set(backend_device *device, const backend_target *source, const backend_target *destination,
                       VkDescriptorSet *set, scrim_error *error);
/* Both textures are storable. */
bool vulkan_resolve_by_compute(backend_device *device, backend_image destination, backend_image source,
                               scrim_error *error);

/* ---- runs.c ---- */

typedef struct compute_rasterizer {
    kernel_cache kernels;
    backend_buffer *pool;
    uint32_t stale; /* backend_change flags since its last draw */

    /* The open run. */
    scrim_topology topology;
    const backend_program *program;
    backend_targets targets;
    backend_viewports viewports;
    backend_output output;
    raster_kernels pipelines;
    VkDescriptorSet program_set, target_set;
    descriptor_handle choices[MAX_IMAGE_CHOICES][MAX_RUN_DESCRIPTORS];
    uint32_t choice_count;
    raster_pass pass;
    raster_draw next; /* holds what draws inherit from the one before */
    ARRAY(raster_draw) draws;
    uint32_t slots_per_primitive, triangle_bytes, bin_count;
    uint32_t most_primitives, pool_primitives; /* that the budget allows, and that the pool has room for */
} compute_rasterizer;

/* Sets `taken` to whether the draw is now the compute rasterizer's. */
bool vulkan_offer_draw(backend_device *device, const backend_state *state, const scrim_draw_desc *draw, bool *taken,
                       scrim_error *error);
/* Records the open run's dispatches. All that could fail was done as its draws came. */
void vulkan_end_run(backend_device *device);
/* The GPU is idle. */
void vulkan_destroy_rasterizer(backend_device *device);

#endif
