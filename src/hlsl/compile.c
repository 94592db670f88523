#include "hlsl/compile.h"

#include "base/default_floats.h"
#include "base/error.h"
#include "hlsl/bind.h"
#include "hlsl/parse/parse.h"
#include "hlsl/source/preprocess.h"
#include "hlsl/uniforms.h"

void hlsl_module_init(hlsl_module *module, const scrim_source *source, hlsl_profile profile) {
    hlsl_context_init(&module->context, source, NULL);
    module->scratch.on_failure = &module->context.on_failure;
    module->types.context = &module->context;
    module->types.wide_doubles = profile.major >= 4;
    module->profile = profile;
    module->optimize = !source->skip_optimization;
    module->warns_of_truncation = source->warn_of_truncation;
}

void hlsl_module_free(hlsl_module *module) { arena_free(&module->context.memory); }

static NOT_INLINED bool run_or_catch(hlsl_context *context, void (*work)(void *user), void *user) {
    if (setjmp(context->on_failure))
        return context->reported ? false : FAIL_MEMORY(context->error);
    work(user);
    return true;
}

bool hlsl_attempt(hlsl_module *module, void (*work)(void *user), void *user, scrim_error *error) {
    module->context.error = error;
    module->context.reported = false;
    module->types.work = 0;
    const fenv_t callers = default_floats_enter();
    const bool succeeded = run_or_catch(&module->context, work, user);
    default_floats_leave(&callers);
    arena_free(&module->scratch);
    return succeeded;
}

void hlsl_read_source(hlsl_module *module, const scrim_source *source) {
    hlsl_parse(module, hlsl_preprocess(&module->context, source));
    for (size_t i = 0; i < module->buffers.count && !hlsl_is_direct3d9(module->profile); i++)
        hlsl_pack_buffer(module, module->buffers.items[i]);
}

bool hlsl_check_profile(const char *name, hlsl_profile *profile, scrim_error *error) {
    if (!name || !hlsl_find_profile(name, profile) || !profile->major)
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "'%s' is not a profile, such as vs_3_0 or ps_5_0",
                    name ? name : "");
    return true;
}

/* ---- Building a shader ---- */

static bool is_pixel_only(const ir_instruction *instruction) {
    const ir_op op = instruction->op;
    return (IR_OP_INFO[op].flags & IR_USES_QUAD) || op == IR_DISCARD || op == IR_SYSTEM || op == IR_INPUT_AT ||
           op == IR_INPUT_CENTROID;
}

static bool reads_absent_position(const hlsl_lowering *lowering, const hlsl_interface *interface, uint32_t slot) {
    const scrim_system_value value = interface->inputs.items[slot / 4].system_value;
    const bool is_beyond_vpos = value == SCRIM_SV_VPOS && slot % 4 >= 2 && !hlsl_is_effect(lowering->module);
    return hlsl_is_direct3d9(lowering->profile) && (value == SCRIM_SV_POSITION || is_beyond_vpos);
}

typedef struct misuse {
    const char *message; /* NULL for none */
    hlsl_location at;
} misuse;

/* Looks for what a source may have only where nothing depends on it. */
static misuse find_misuse(const hlsl_lowering *lowering, const hlsl_interface *interface) {
    for (size_t i = 0; i < lowering->code.instructions.count; i++) {
        const ir_instruction *instruction = &lowering->code.instructions.items[i];
        if (lowering->profile.stage != SCRIM_STAGE_PIXEL && is_pixel_only(instruction))
            return (misuse){"only a pixel shader can take derivatives, discard, or sample without naming a level",
                            lowering->pixel_only_at};
        if (ir_reads_input(instruction->op) && reads_absent_position(lowering, interface, instruction->a))
            return (misuse){"below shader model 4, a pixel shader can read only the x and y of its position, as VPOS",
                            interface->input_places[instruction->a / 4]};
    }
    return (misuse){0};
}

/* Even when the caller skips the passes, they run where they might make the shader valid. */
static void finish_code(hlsl_lowering *lowering, const hlsl_interface *interface) {
    if (!lowering->module->optimize)
        ir_remove_dead_code(&lowering->code, lowering->memory);
    if (lowering->module->optimize || lowering->picks_objects || find_misuse(lowering, interface).message)
        ir_optimize(&lowering->code, lowering->memory);
    const misuse found = find_misuse(lowering, interface);
    if (found.message)
        hlsl_error(lowering->context, found.at, "%s", found.message);
}

static void mark_used_components(const ir_code *code, const hlsl_interface *interface) {
    for (size_t i = 0; i < code->instructions.count; i++) {
        const ir_instruction *instruction = &code->instructions.items[i];
        const hlsl_signature *signature = instruction->op == IR_OUTPUT ? &interface->outputs : &interface->inputs;
        if (instruction->op == IR_OUTPUT || ir_reads_input(instruction->op))
            signature->items[instruction->a / 4].used_mask |= 1U << instruction->a % 4;
    }
}

static const scrim_signature_element *keep_signature(arena *memory, const hlsl_signature *signature) {
    scrim_signature_element *elements = arena_copy(memory, signature->items, signature->count * sizeof *elements);
    for (size_t i = 0; i < signature->count; i++)
        elements[i].semantic = arena_string(memory, elements[i].semantic, strlen(elements[i].semantic));
    return elements;
}

static scrim_shader *new_shader(hlsl_module *module) {
    scrim_shader *shader = calloc(1, sizeof *shader);
    if (!shader)
        longjmp(module->context.on_failure, ARENA_OUT_OF_MEMORY);
    atomic_init(&shader->references, 1);
    shader->memory.on_failure = &module->context.on_failure;
    shader->optimize = module->optimize;
    return shader;
}

hlsl_bindings hlsl_build_shader(hlsl_module *module, const hlsl_program *program, scrim_shader **shader) {
    const hlsl_profile profile = program->profile;
    if (program->unsupported)
        hlsl_fail(&module->context, SCRIM_ERROR_UNSUPPORTED, program->at, "shaders %s are not supported",
                  program->unsupported);
    if (profile.stage == SCRIM_STAGE_COUNT)
        hlsl_fail(&module->context, SCRIM_ERROR_UNSUPPORTED, program->at, "%s shaders are not supported", profile.kind);
    hlsl_lowering *lowering = hlsl_begin_lowering(module, profile);
    lowering->indexed_words = ARENA_ARRAY(lowering->memory, uint32_t, module->uniforms.count);
    const hlsl_interface interface =
        hlsl_lower_entry(lowering, program->function, hlsl_is_effect(module) ? &program->arguments : NULL);
    finish_code(lowering, &interface);
    mark_used_components(&lowering->code, &interface);

    *shader = new_shader(module);
    arena *memory = &(*shader)->memory;
    (*shader)->info = (scrim_shader_info){
        .stage = profile.stage,
        .major_version = profile.major,
        .minor_version = profile.minor,
        .inputs = keep_signature(memory, &interface.inputs),
        .outputs = keep_signature(memory, &interface.outputs),
        .input_count = interface.inputs.count,
        .output_count = interface.outputs.count,
        .geometry = interface.geometry,
        .early_depth_stencil = program->function->early_depth_stencil && profile.stage == SCRIM_STAGE_PIXEL,
    };
    const hlsl_bindings bindings = hlsl_bind(lowering, *shader);
    (*shader)->code = ir_copy(&lowering->code, memory);
    memory->on_failure = NULL;
    return bindings;
}
