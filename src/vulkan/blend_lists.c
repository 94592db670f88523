#include "vulkan/blend_lists.h"

#include "hlsl/shader.h"

extern const char VULKAN_BLEND_LISTS_HLSL[];

typedef struct pass_constants {
    float steps[4];
    uint32_t encoding, has_alpha, width, layer_start, pixel_count;
    float depth_steps;
} pass_constants;

enum { ENCODING_HALF = CHANNEL_SINT + 1 };
enum { VIEW_POOL, VIEW_STATES, VIEW_BACKGROUND, VIEW_DEPTHS, VIEW_COUNT };

/* blend_lists.hlsl, compiled for one kind of target. */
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

static bool create_sort_pipeline(backend_device *device, list_blender *blender, arena *memory, scrim_error *error) {
    jmp_buf on_failure;
    memory->on_failure = &on_failure;
    if (setjmp(on_failure))
        return FAIL_MEMORY(error);
    const VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                               .pSetLayouts = &device->shared_set_layout};
    if (!blender->sort_layout &&
        !vulkan_check(device->vk.CreatePipelineLayout(device->handle, &layout, NULL, &blender->sort_layout),
                      "create a pipeline layout", error))
        return false;
    VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"},
        .layout = blender->sort_layout,
    };
    if (!vulkan_shader_module(device, spirv_emit_list_sort(&device->target, memory), &info.stage.module, error))
        return false;
    const VkResult result = device->vk.CreateComputePipelines(device->handle, device->pipeline_cache, 1, &info, NULL,
                                                              &blender->sort_pipeline);
    device->vk.DestroyShaderModule(device->handle, info.stage.module, NULL);
    return vulkan_check(result, "create a pipeline", error);
}

static bool sort_lists(backend_device *device, list_blender *blender, const list_control *control, backend_buffer *pool,
                       scrim_error *error) {
    arena scratch = {0};
    const bool ready = blender->sort_pipeline || create_sort_pipeline(device, blender, &scratch, error);
    arena_free(&scratch);
    if (!ready || !vulkan_record_transfer(device, &pool->object, &device->list_control->object, error))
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
    static const char *const TEXELS[] = {
        [SCRIM_SCALAR_FLOAT] = "float4", [SCRIM_SCALAR_INT] = "int4", [SCRIM_SCALAR_UINT] = "uint4"};
    const char samples[] = {(char)('0' + blend->samples), 0};
    const scrim_macro macros[] = {{"TEXEL", TEXELS[blend->type]},
                                  {"BLENDS", blend->type == SCRIM_SCALAR_FLOAT ? "1" : "0"},
                                  {"SAMPLES", samples}};
    const scrim_source source = {VULKAN_BLEND_LISTS_HLSL, .path = "blend_lists.hlsl", .macros = macros,
                                 .macro_count = COUNT_OF(macros)};
    scrim_shader *shader = stage == SCRIM_STAGE_VERTEX ? scrim_shader_compile(&source, "vertex_main", "vs_5_0", error)
                                                       : scrim_shader_compile(&source, "pixel_main", "ps_5_0", error);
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
                                      .constant_sizes = {sizeof(pass_constants)},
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
    const channel_type channels = format_describe(targets->color[0].format)->type;
    const scrim_scalar_type type = channels == CHANNEL_UINT   ? SCRIM_SCALAR_UINT
                                   : channels == CHANNEL_SINT ? SCRIM_SCALAR_INT
                                                              : SCRIM_SCALAR_FLOAT;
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

static float largest_value(uint32_t bits) { return (float)((1u << CLAMP(bits, 1, 24)) - 1); }

static pass_constants describe_pass(const backend_targets *targets, const list_control *control, uint32_t layer) {
    const format_info *color = format_describe(targets->color[0].format);
    const format_info *depth = targets->depth.texture ? format_describe(targets->depth.format) : NULL;
    pass_constants constants = {
        .encoding = color->type == CHANNEL_FLOAT && color->bits[0] == 16 ? ENCODING_HALF : color->type,
        .has_alpha = color->channels == 4,
        .width = targets->width,
        .layer_start = layer * targets->width * targets->height - control->first_pixel,
        .pixel_count = control->pixel_count,
        .depth_steps = depth && depth->type == CHANNEL_UNORM ? largest_value(depth->bits[0]) : 0,
    };
    for (uint32_t i = 0; i < 4; i++)
        constants.steps[i] = largest_value(color->bits[i] - (color->type == CHANNEL_SNORM));
    return constants;
}

/* Rows `top` to `bottom` of one layer. */
static bool blend_rows(backend_device *device, list_blender *blender, const backend_targets *targets,
                       const list_control *control, uint32_t layer, uint32_t top, uint32_t bottom, scrim_error *error) {
    backend_state *state = &blender->state;
    backend_bindings *bindings = &state->bindings[SCRIM_STAGE_PIXEL];
    const backend_target *color = &targets->color[0], *depth = &targets->depth;
    const pass_constants constants = describe_pass(targets, control, layer);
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
                       vulkan_draw(device, state, &triangle, error);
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
