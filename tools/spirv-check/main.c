/* Turns the shaders of effect files into SPIR-V, in each form that a draw could ask for, and validates the modules.
 * A geometry or pixel shader is linked behind a vertex shader that is written to fit it. */
#include <scrim/files.h>
#include <spirv-tools/libspirv.h>
#include <stdio.h>

#include "base/error.h"
#include "hlsl/effect.h"
#include "pipeline/link/link.h"
#include "vulkan/compute/rasterizer.h"

static const char USAGE[] = "usage: spirv-check FILE [ENTRY:PROFILE]...\n"
                            "Validates the SPIR-V of the named entry points, or else of every shader that the effect "
                            "compiles.\nIncludes may lie anywhere below the working folder.\n";

/* The most and the least that the emitter can be given. */
static const spirv_target TARGETS[] = {
    {64, 16384, {128, 128, 128}, {128, 128, 32}, 1024, 0, 32, 16, true, true, true, true},
    {32, 4096, {128, 128, 128}, {128, 128, 32}, 1024, 65535, 8, 1},
};
static const spirv_variant VARIANTS[] = {
    {.target_mask = 0xff},
    {.target_mask = 3,
     .samples = 4,
     .sorted = true,
     .computes_coverage = true,
     .points = true,
     .dual_source = true,
     .alpha_to_coverage = true},
};

typedef struct checker {
    arena memory;
    scrim_device *device;
    spv_context validator;
    spv_validator_options options;
    scrim_error error;
    unsigned shaders, failures;
} checker;

static bool validate(checker *c, spirv_binary binary) {
    spv_diagnostic diagnostic = NULL;
    spv_const_binary_t module = {binary.words, binary.count};
    const bool valid =
        binary.words && (spvValidateWithOptions(c->validator, c->options, &module, &diagnostic) == SPV_SUCCESS ||
                         FAIL(&c->error, SCRIM_ERROR_COMPILE, "invalid SPIR-V: %s", diagnostic->error));
    spvDiagnosticDestroy(diagnostic);
    return valid;
}

static const char *scalar_name(scrim_scalar_type type) {
    return type == SCRIM_SCALAR_FLOAT ? "float" : type == SCRIM_SCALAR_INT ? "int" : "uint";
}

/* Its outputs vary, so that the linker cannot fold them into the consumer. */
static scrim_shader *write_feeder(checker *c, const scrim_shader_info *consumer) {
    const char *outputs = "", *body = "";
    bool has_position = false;
    for (uint32_t i = 0; i < consumer->input_count; i++) {
        const scrim_signature_element *input = &consumer->inputs[i];
        if (input->system_value == SCRIM_SV_VPOS || input->system_value >= SCRIM_SV_VERTEX_ID)
            continue;
        const bool is_position = input->system_value == SCRIM_SV_POSITION;
        has_position |= is_position;
        outputs = arena_print(&c->memory, "%s, out %s%u o%u : %s%u", outputs, scalar_name(input->type),
                              is_position ? 4 : input->components, i, input->semantic, input->semantic_index);
        body = arena_print(&c->memory, "%s o%u = id + %u;", body, i, i);
    }
    const char *text =
        arena_print(&c->memory, "void main(uint id : SV_VertexID%s%s) {%s%s}", outputs,
                    has_position ? "" : ", out float4 place : SV_Position", body, has_position ? "" : " place = id;");
    return scrim_shader_compile(&(scrim_source){text, .path = "feeder"}, "main", "vs_5_0", &c->error);
}

static scrim_input_layout *fit_layout(checker *c, const scrim_shader_info *info) {
    static const scrim_format FORMATS[] = {[SCRIM_SCALAR_FLOAT] = SCRIM_FORMAT_RGBA32_FLOAT,
                                           [SCRIM_SCALAR_INT] = SCRIM_FORMAT_RGBA32_SINT,
                                           [SCRIM_SCALAR_UINT] = SCRIM_FORMAT_RGBA32_UINT,
                                           [SCRIM_SCALAR_BOOL] = SCRIM_FORMAT_RGBA32_UINT};
    scrim_vertex_element *elements = ARENA_ARRAY(&c->memory, scrim_vertex_element, info->input_count);
    uint32_t count = 0;
    for (const scrim_signature_element *input = info->inputs; input < info->inputs + info->input_count; input++)
        if (input->system_value < SCRIM_SV_VERTEX_ID)
            elements[count++] = (scrim_vertex_element){
                arena_print(&c->memory, "%s%u", input->semantic, input->semantic_index), FORMATS[input->type]};
    return scrim_input_layout_create(c->device, elements, count, &c->error);
}

/* Streams every output, so that none of the shader's code is dead. */
static scrim_stream_layout *fit_streams(checker *c, const scrim_shader_info *info) {
    scrim_stream_element *elements = ARENA_ARRAY(&c->memory, scrim_stream_element, info->output_count);
    bool has_position = false;
    for (uint32_t i = 0; i < info->output_count; i++) {
        const scrim_signature_element *output = &info->outputs[i];
        has_position |= output->system_value == SCRIM_SV_POSITION && output->stream == 0;
        elements[i] = (scrim_stream_element){arena_print(&c->memory, "%s%u", output->semantic, output->semantic_index),
                                             .stream = output->stream, .slot = output->stream};
    }
    const scrim_stream_layout_desc desc = {elements, info->output_count,
                                           .rasterizer_disable = !has_position || info->geometry.max_vertices > 16};
    return scrim_stream_layout_create(c->device, &desc, &c->error);
}

/* The compute rasterizer's kernels call the shaders as plain functions. */
static bool validate_kernels(checker *c, const linked_program *program, const spirv_layout *layout,
                             const spirv_target *target, scrim_stage stage) {
    static const raster_variant VARIANT = {.topology = SCRIM_TOPOLOGY_TRIANGLE_LIST,
                                           .cull = SCRIM_CULL_BACK,
                                           .samples = 2,
                                           .sample_mask = 3,
                                           .depth_func = SCRIM_COMPARISON_LESS,
                                           .writes_depth = true,
                                           .clips_depth = true};
    const raster_source source = {program, layout, &VARIANT, target, &(ir_code){0}};
    if (stage == SCRIM_STAGE_VERTEX)
        return validate(c, spirv_emit_setup_kernel(&source, &c->memory, &c->error));
    return !vulkan_program_suits_compute(program, layout) ||
           validate(c, spirv_emit_tile_kernel(&source, &c->memory, &c->error));
}

static bool emit_and_validate(checker *c, const link_key *key, scrim_stage stage) {
    link_result *linked = ARENA_NEW(&c->memory, link_result);
    if (!link_program(key, linked, &c->memory, &c->error))
        return false;
    for (size_t i = 0; i < COUNT_OF(TARGETS) && linked->program.stages[stage].present; i++) {
        const spirv_layout layout = spirv_plan_layout(&linked->program, &TARGETS[i], &c->memory);
        if (!validate(c, spirv_emit_stage(&linked->program, stage, &layout, &VARIANTS[i], &TARGETS[i], &c->memory,
                                          &c->error)) ||
            !validate_kernels(c, &linked->program, &layout, &TARGETS[i], stage))
            return false;
    }
    return true;
}

static bool check_shader(checker *c, scrim_shader *shader) {
    const scrim_shader_info *info = scrim_shader_reflect(shader);
    link_key key = {.samples = 4};
    scrim_shader *feeder = info->stage == SCRIM_STAGE_VERTEX ? NULL : write_feeder(c, info);
    key.shaders[SCRIM_STAGE_VERTEX] = feeder;
    key.shaders[info->stage] = shader;
    bool valid = key.shaders[SCRIM_STAGE_VERTEX];
    if (valid && info->stage == SCRIM_STAGE_VERTEX)
        valid = (key.input_layout = fit_layout(c, info));
    if (valid && info->stage != SCRIM_STAGE_PIXEL)
        valid = (key.stream_layout = fit_streams(c, info));
    valid = valid && emit_and_validate(c, &key, info->stage);
    scrim_shader_release(feeder);
    return valid;
}

/* Takes over the shader, which is NULL if it did not compile. */
static void report(checker *c, const char *path, scrim_shader *shader) {
    c->shaders++;
    if (!shader || !check_shader(c, shader)) {
        fprintf(stderr, "%s: shader %u: %s\n", path, c->shaders, c->error.message);
        c->failures++;
    }
    scrim_shader_release(shader);
}

static void check_effect(checker *c, const char *path, hlsl_effect *effect, char **entries) {
    hlsl_bindings bindings;
    for (uint32_t i = 0; !*entries && i < effect->object_count; i++)
        if (effect->objects[i].program)
            report(c, path, hlsl_effect_compile(effect, effect->objects[i].program, &bindings, &c->error));
    for (; *entries; entries++) {
        char *profile = *entries;
        const char *entry = strsep(&profile, ":");
        report(c, path, hlsl_effect_compile_entry(effect, entry, profile ? profile : "", &bindings, &c->error));
    }
}

static bool check_file(checker *c, const char *path, char **entries) {
    scrim_files *files = scrim_files_create(&(scrim_files_desc){.root = "."}, &c->error);
    scrim_file file = {0};
    hlsl_effect *effect = NULL;
    if (files && scrim_files_read(files, path, &file, &c->error))
        effect = hlsl_effect_parse(
            &(scrim_source){file.data, file.size, file.path, .includer = scrim_files_includer(files, file.path)},
            &c->error);
    if (effect) {
        check_effect(c, path, effect, entries);
        hlsl_effect_free(effect);
    }
    scrim_file_free(&file);
    scrim_files_destroy(files);
    return effect;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs(USAGE, stderr);
        return 2;
    }
    jmp_buf out_of_memory;
    if (setjmp(out_of_memory)) {
        fputs("spirv-check: out of memory\n", stderr);
        return 1;
    }
    checker c = {.memory.on_failure = &out_of_memory, .validator = spvContextCreate(SPV_ENV_VULKAN_1_3)};
    c.options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetUniformBufferStandardLayout(c.options, true);
    c.device = scrim_device_create(&(scrim_device_desc){SCRIM_BACKEND_CPU, .threads = 1}, &c.error);
    const bool ran =
        c.device && validate(&c, spirv_emit_list_sort(&TARGETS[0], &c.memory)) && check_file(&c, argv[1], argv + 2);
    if (ran)
        printf("%s: %u of %u shaders valid\n", argv[1], c.shaders - c.failures, c.shaders);
    else
        fprintf(stderr, "%s\n", c.error.message);
    scrim_device_destroy(c.device);
    spvValidatorOptionsDestroy(c.options);
    spvContextDestroy(c.validator);
    arena_free(&c.memory);
    return !ran || c.failures;
}
