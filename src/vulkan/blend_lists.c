#include "vulkan/blend_lists.h"

#include "hlsl/shader.h"
#include "vulkan/merger.h"

enum { VIEW_POOL, VIEW_STATES, VIEW_BACKGROUND, VIEW_DEPTHS, VIEW_COUNT };

/* merger.hlsl, compiled for one kind of target. */
typedef struct blend_program {
    struct blend_program *next;
    uint32_t samples;
    scrim_scalar_type type;
    arena memory;
    program_resource resources[VIEW_COUNT];
    linked_program linked;
    backend_program *program;
} blend_program;

/* ---- Sorting ---- */

static spirv_binary emit_sort(const void *target, arena *memory, scrim_error *error) {
    (void)error;
    return spirv_emit_list_sort(target, memory);
}

static bool sort_lists(backend_device *device, list_blender *blender, const list_control *control, backend_buffer *pool,
                       scrim_error *error) {
    if ((!blender->sort_layout &&
         !vulkan_create_pipeline_layout(device, &device->shared_set_layout, 1, NULL, &blender->sort_layout, error)) ||
        (!blender->sort_pipeline && !vulkan_create_kernel(device, emit_sort, &device->target, blender->sort_layout,
                                                          &blender->sort_pipeline, error)) ||
        !vulkan_record_transfer(device, &pool->object, &device->list_control->object, error))
        return false;
    const uint32_t groups = divide_up((size_t)control->pixel_count * control->samples, SORT_GROUP_SIZE);
    device->vk.CmdBindPipeline(device->commands, VK_PIPELINE_BIND_POINT_COMPUTE, blender->sort_pipeline);
    vulkan_bind_shared_set(device, VK_PIPELINE_BIND_POINT_COMPUTE, blender->sort_layout);
    device->vk.CmdDispatch(device->commands, MIN(groups, SORT_GROUPS_PER_ROW), divide_up(groups, SORT_GROUPS_PER_ROW),
                           1);
    return true;
}

/* ---- The blending program ---- */

/* These shaders have one output each, and no inputs but system values, so this is all the linking that they need. */
static bool link_stage(blend_program *blend, program_stage *stage, const scrim_shader *shader, scrim_error *error) {
    jmp_buf on_failure;
    blend->memory.on_failure = &on_failure;
    if (setjmp(on_failure))
        return FAIL_MEMORY(error);
    stage->present = true;
    stage->code = ir_copy(&shader->code, &blend->memory);
    for (size_t i = 0; i < stage->code.instructions.count; i++) {
        ir_instruction *instruction = &stage->code.instructions.items[i];
        if (instruction->op != IR_INPUT)
            continue;
        const scrim_system_value input = shader->info.inputs[instruction->a / 4].system_value;
        instruction->op = IR_SYSTEM;
        instruction->a = input == SCRIM_SV_POSITION    ? IR_SV_POSITION_X + instruction->a % 4
                         : input == SCRIM_SV_VERTEX_ID ? IR_SV_VERTEX_ID
                                                       : IR_SV_SAMPLE_INDEX;
    }
    return true;
}

static bool compile_stage(blend_program *blend, scrim_stage stage, scrim_error *error) {
    scrim_shader *shader = vulkan_compile_merger(stage == SCRIM_STAGE_VERTEX ? "vertex_main" : "pixel_main", stage,
                                                 blend->type, blend->samples, error);
    const bool linked = shader && link_stage(blend, &blend->linked.stages[stage], shader, error);
    scrim_shader_release(shader);
    return linked;
}

static bool build_program(backend_device *device, blend_program *blend, scrim_error *error) {
    const scrim_resource_kind image = blend->samples > 1 ? SCRIM_RESOURCE_TEXTURE_2D_MS : SCRIM_RESOURCE_TEXTURE_2D;
    blend->resources[VIEW_POOL] = blend->resources[VIEW_STATES] = (program_resource){SCRIM_RESOURCE_RAW_BUFFER};
    blend->resources[VIEW_BACKGROUND] = (program_resource){image, .type = blend->type};
    blend->resources[VIEW_DEPTHS] = (program_resource){image, .type = SCRIM_SCALAR_FLOAT};
    blend->linked = (linked_program){
        .stages[SCRIM_STAGE_PIXEL] = {.constant_buffer_count = 1,
                                      .constant_sizes = {sizeof(merger_constants)},
                                      .resource_count = VIEW_COUNT,
                                      .resources = blend->resources},
        .rasterizes = true,
        .color_mask = 1,
        .color_types = {blend->type},
        .discards = true,
        .per_sample = blend->samples > 1,
    };
    if (!compile_stage(blend, SCRIM_STAGE_VERTEX, error) || !compile_stage(blend, SCRIM_STAGE_PIXEL, error) ||
        !(blend->program = vulkan_create_program(device, &blend->linked, error)))
        return false;
    blend->program->trusted = true;
    return true;
}

static void free_program(backend_device *device, blend_program *blend) {
    vulkan_destroy_program(device, blend->program);
    arena_free(&blend->memory);
    free(blend);
}

static bool choose_program(backend_device *device, list_blender *blender, const backend_targets *targets,
                           scrim_error *error) {
    const scrim_scalar_type type = format_scalar_type(format_describe(targets->color[0].format));
    blend_program *blend = blender->programs;
    while (blend && (blend->samples != targets->samples || blend->type != type))
        blend = blend->next;
    if (!blend) {
        if (!(blend = malloc(sizeof *blend)))
            return FAIL_MEMORY(error);
        *blend = (blend_program){blender->programs, targets->samples, type};
        if (!build_program(device, blend, error)) {
            free_program(device, blend);
            return false;
        }
        blender->programs = blend;
    }
    blender->state.program = blend->program;
    return true;
}

/* ---- Blending ---- */

static bool prepare_background(backend_device *device, list_blender *blender, const backend_targets *targets,
                               scrim_error *error) {
    const scrim_texture_desc desc = {.format = targets->color[0].format,
                                     .width = targets->width,
                                     .height = targets->height,
                                     .layers = 1,
                                     .mips = 1,
                                     .samples = targets->samples,
                                     .target = true};
    const scrim_texture_desc *held = blender->background ? &blender->background->desc : NULL;
    if (held && held->format == desc.format && held->width == desc.width && held->height == desc.height &&
        held->samples == desc.samples)
        return true;
    vulkan_destroy_texture(device, blender->background);
    blender->background = vulkan_create_texture(device, &desc, error);
    return blender->background;
}

/* Rows `top` to `bottom` of one layer. */
static bool blend_rows(backend_device *device, list_blender *blender, const backend_targets *targets,
                       const list_control *control, uint32_t layer, uint32_t top, uint32_t bottom, scrim_error *error) {
    backend_state *state = &blender->state;
    backend_bindings *bindings = &state->bindings[SCRIM_STAGE_PIXEL];
    const backend_target *color = &targets->color[0], *depth = &targets->depth;
    merger_constants constants = vulkan_merger_constants(targets);
    constants.layer_start = layer * targets->width * targets->height - control->first_pixel;
    constants.pixel_count = control->pixel_count;
    state->changed = CHANGED_ALL;
    state->targets =
        (backend_targets){.color = {{color->texture, color->format, color->mip, color->first_layer + layer, 1}},
                          .width = targets->width,
                          .height = targets->height,
                          .layers = 1,
                          .samples = targets->samples};
    state->viewports = (backend_viewports){1,
                                           {{0, 0, (float)targets->width, (float)targets->height, 0, 1}},
                                           {{0, (int32_t)top, (int32_t)targets->width, (int32_t)bottom}}};
    state->output = (backend_output){.depth_stencil.depth_disable = true,
                                     .blend.targets[0].write_mask = SCRIM_WRITE_ALL,
                                     .sample_mask = (1u << targets->samples) - 1};
    bindings->constants[0].data = &constants;
    bindings->views[VIEW_BACKGROUND] = (backend_view){blender->background, NULL, color->format, 0, 1, 0, 1};
    bindings->views[VIEW_DEPTHS] =
        (backend_view){depth->texture, NULL, depth->format, depth->mip, 1, depth->first_layer + layer, 1};

    const backend_image image = {color->texture, color->mip, color->first_layer + layer};
    const scrim_draw_desc triangle = {SCRIM_TOPOLOGY_TRIANGLE_LIST, .count = 3, .instance_count = 1};
    const bool drawn = vulkan_copy_rows(device, (backend_image){blender->background}, image, top, bottom, error) &&
                       vulkan_draw_fixed(device, state, &triangle, error);
    bindings->constants[0].data = NULL;
    device->stale = CHANGED_ALL;
    return drawn;
}

bool vulkan_blend_lists(backend_device *device, list_blender *blender, const backend_targets *targets,
                        const list_control *control, backend_buffer *pool, backend_buffer *states, scrim_error *error) {
    if (!choose_program(device, blender, targets, error) || !prepare_background(device, blender, targets, error) ||
        !sort_lists(device, blender, control, pool, error))
        return false;
    backend_view *views = blender->state.bindings[SCRIM_STAGE_PIXEL].views;
    views[VIEW_POOL].buffer = pool;
    views[VIEW_STATES].buffer = states;

    /* Rows are counted through all the layers. */
    const uint32_t end = divide_up(control->first_pixel + control->pixel_count, targets->width);
    for (uint32_t row = control->first_pixel / targets->width; row < end;) {
        const uint32_t top = row % targets->height, bottom = MIN(targets->height, top + end - row);
        if (!blend_rows(device, blender, targets, control, row / targets->height, top, bottom, error))
            return false;
        row += bottom - top;
    }
    return true;
}

void vulkan_destroy_blender(backend_device *device, list_blender *blender) {
    for (blend_program *blend = blender->programs, *next; blend; blend = next) {
        next = blend->next;
        free_program(device, blend);
    }
    vulkan_destroy_texture(device, blender->background);
    device->vk.DestroyPipeline(device->handle, blender->sort_pipeline, NULL);
    device->vk.DestroyPipelineLayout(device->handle, blender->sort_layout, NULL);
}
