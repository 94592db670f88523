/* The last steps of exact transparency: sorting the fragment lists, and blending them into the target. */
#ifndef SCRIM_VULKAN_BLEND_LISTS_H
#define SCRIM_VULKAN_BLEND_LISTS_H

#include "vulkan/device.h"

/* What is kept from one use to the next. It starts zeroed. */
typedef struct list_blender {
    VkPipelineLayout sort_layout;
    VkPipeline sort_pipeline;
    struct blend_program *programs;
    backend_texture *background;
    backend_state state;
} list_blender;

/* `control` is what device->list_control holds. */
bool vulkan_blend_lists(backend_device *device, list_blender *blender, const backend_targets *targets,
                        const list_control *control, backend_buffer *pool, backend_buffer *states, scrim_error *error);

/* The GPU is idle. */
void vulkan_destroy_blender(backend_device *device, list_blender *blender);

#endif
