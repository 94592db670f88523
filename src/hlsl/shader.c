/* The public calls for a shader that stands alone. */
#include "base/error.h"
#include "hlsl/compile.h"
#include "hlsl/lower/lower.h"
#include "hlsl/parse/parse.h"
#include "hlsl/uniforms.h"

typedef struct job {
    hlsl_module module;
    const scrim_source *source;
    const char *entry;
    scrim_shader *shader;
} job;

/* With no effect to pass them, an entry point's uniform parameters are the caller's to set, in "$Params". */
static void add_parameters(hlsl_module *module, const ast_function *function) {
    ast_buffer *buffer = hlsl_add_buffer(module, "$Params", function->at);
    for (size_t i = 0; i < function->parameters.count; i++) {
        ast_variable *parameter = function->parameters.items[i];
        const bool is_uniform = hlsl_is_uniform_parameter(parameter);
        const size_t first_object = module->objects.count;
        if (!parameter->type->has_stream)
            hlsl_add_uniform(module, parameter, is_uniform ? buffer : NULL);
        for (size_t j = first_object; j < module->objects.count; j++)
            if (hlsl_is_object(module->objects.items[j].type, HLSL_OBJECT_STRING))
                hlsl_error(&module->context, parameter->at, "a shader cannot take a string");
        if (is_uniform && parameter->initializer)
            parameter->words = hlsl_evaluate(module, parameter->initializer, false);
    }
    hlsl_pack_buffer(module, buffer);
}

static void compile(void *user) {
    job *work = user;
    hlsl_read_source(&work->module, work->source);
    ast_function *function = hlsl_find_entry(&work->module, work->entry);
    add_parameters(&work->module, function);
    hlsl_build_shader(&work->module, &(hlsl_program){function->at, work->module.profile, function}, &work->shader);
}

scrim_shader *scrim_shader_compile(const scrim_source *source, const char *entry, const char *profile,
                                   scrim_error *error) {
    hlsl_profile target;
    if (!source || !source->text || !entry) {
        error_set(error, SCRIM_ERROR_INVALID_ARGUMENT, "a shader needs source text and the name of an entry point");
        return NULL;
    }
    if (!hlsl_check_profile(profile, &target, error))
        return NULL;
    job work = {.source = source, .entry = entry};
    hlsl_module_init(&work.module, source, target);
    if (!hlsl_attempt(&work.module, compile, &work, error)) {
        scrim_shader_release(work.shader);
        work.shader = NULL;
    }
    hlsl_module_free(&work.module);
    return work.shader;
}

scrim_shader *scrim_shader_retain(scrim_shader *shader) {
    if (shader)
        atomic_fetch_add_explicit(&shader->references, 1, memory_order_relaxed);
    return shader;
}

void scrim_shader_release(scrim_shader *shader) {
    if (shader && atomic_fetch_sub_explicit(&shader->references, 1, memory_order_acq_rel) == 1) {
        arena_free(&shader->memory);
        free(shader);
    }
}

const scrim_shader_info *scrim_shader_reflect(const scrim_shader *shader) { return shader ? &shader->info : NULL; }
