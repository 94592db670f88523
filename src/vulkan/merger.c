#include "vulkan/merger.h"

#include "hlsl/shader.h"
#include "ir/builder.h"

extern const char VULKAN_MERGER_HLSL[];

enum { ENCODING_HALF = CHANNEL_SINT + 1 };

static float largest_value(uint32_t bits) { return (float)((1u << CLAMP(bits, 1, 24)) - 1); }

merger_constants vulkan_merger_constants(const backend_targets *targets) {
    const format_info *color = format_describe(targets->color[0].format);
    const format_info *depth = targets->depth.texture ? format_describe(targets->depth.format) : NULL;
    merger_constants constants = {
        .encoding = color->type == CHANNEL_FLOAT && color->bits[0] == 16 ? ENCODING_HALF : color->type,
        .has_alpha = color->channels == 4,
        .depth_steps = depth && depth->type == CHANNEL_UNORM ? largest_value(depth->bits[0]) : 0,
        .width = targets->width,
    };
    for (uint32_t i = 0; i < 4; i++)
        constants.steps[i] = largest_value(color->bits[i] - (color->type == CHANNEL_SNORM));
    return constants;
}

merger_state vulkan_merger_state(const backend_state *state) {
    const backend_output *output = &state->output;
    const scrim_target_blend *blend = &output->blend.targets[0];
    merger_state described = {.write_mask = blend->write_mask};
    if (blend->enable) {
        described = (merger_state){blend->src,       blend->dest,       blend->op,       blend->write_mask,
                                   blend->src_alpha, blend->dest_alpha, blend->op_alpha, output->dual_source};
        memcpy(described.blend_factor, output->blend_factor, sizeof described.blend_factor);
    }
    if (state->program->linked->writes_depth && !output->depth_stencil.depth_disable) {
        const scrim_viewport *viewport = &state->viewports.viewports[0];
        described.depth_func = output->depth_stencil.depth_func;
        described.min_depth = MIN(viewport->min_depth, viewport->max_depth);
        described.max_depth = MAX(viewport->min_depth, viewport->max_depth);
    }
    return described;
}

scrim_shader *vulkan_compile_merger(const char *entry, scrim_stage stage, scrim_scalar_type type, uint32_t samples,
                                    scrim_error *error) {
    static const char *const TEXELS[] = {
        [SCRIM_SCALAR_FLOAT] = "float4", [SCRIM_SCALAR_INT] = "int4", [SCRIM_SCALAR_UINT] = "uint4"};
    const char digit[] = {(char)('0' + samples), 0};
    const scrim_macro macros[] = {
        {"TEXEL", TEXELS[type]}, {"BLENDS", type == SCRIM_SCALAR_FLOAT ? "1" : "0"}, {"SAMPLES", digit}};
    const scrim_source source = {VULKAN_MERGER_HLSL, .path = "merger.hlsl", .macros = macros,
                                 .macro_count = COUNT_OF(macros)};
    return scrim_shader_compile(&source, entry, stage == SCRIM_STAGE_VERTEX ? "vs_5_0" : "ps_5_0", error);
}

typedef struct folding {
    const ir_code *code;
    const void *buffers[2];
} folding;

static bool fold_constant(void *user, ir_builder *builder, const ir_instruction *instruction, const ir_value *operands,
                          ir_value *result) {
    const folding *from = user;
    uint32_t index, word;
    if (instruction->op != IR_UNIFORM || !ir_is_constant(from->code, operands[0], &index))
        return false;
    memcpy(&word, (const char *)from->buffers[instruction->a] + (index + instruction->b) * sizeof word, sizeof word);
    *result = ir_uint(builder, word);
    return true;
}

ir_code vulkan_specialize_merger(const scrim_shader *merge_main, const backend_state *state, arena *memory) {
    const merger_constants constants = vulkan_merger_constants(&state->targets);
    const merger_state equations = vulkan_merger_state(state);
    ir_code code = {0};
    ir_append(ir_builder_create(&code, memory, true), &merge_main->code, fold_constant,
              &(folding){&code, {&constants, &equations}});
    ir_optimize(&code, memory);
    return code;
}
