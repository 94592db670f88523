/* Turning a parsed file into the plain data of effect.h. */
#include "base/error.h"
#include "hlsl/compile.h"
#include "hlsl/formula.h"
#include "hlsl/lower/lower.h"
#include "hlsl/parse/parse.h"
#include "hlsl/source/source_map.h"
#include "hlsl/uniforms.h"

typedef struct effect_file {
    hlsl_effect view; /* first, so that a pointer to it is a pointer to this */
    hlsl_module module;
    const scrim_source *source; /* while it is parsed */
    ARRAY(hlsl_object) objects; /* the module's, then those that states define inline */
    uint32_t *parameters;       /* for each of the module's uniforms, or HLSL_NONE for one that is static */
} effect_file;

static arena *memory_of(effect_file *file) { return &file->module.context.memory; }

/* ---- Values ---- */

static hlsl_states convert_states(effect_file *file, const ast_states *states);
static hlsl_value convert_expr(effect_file *file, ast_expr *expr);

/* Also for a struct's first component, which is as much as a state makes of it. */
static scrim_scalar_type scalar_of(effect_file *file, const hlsl_type *type) {
    return hlsl_components(type) ? hlsl_leaves(&file->module.types, type)[0]->scalar : SCRIM_SCALAR_FLOAT;
}

static hlsl_value constant_value(effect_file *file, const hlsl_type *type, const uint32_t *words) {
    hlsl_value value = {HLSL_VALUE_NUMBERS, .type = scalar_of(file, type), .count = hlsl_components(type),
                        .numbers = words};
    if (value.type == SCRIM_SCALAR_BOOL) {
        uint32_t *truths = ARENA_ARRAY(memory_of(file), uint32_t, value.count);
        for (uint32_t i = 0; i < value.count; i++)
            truths[i] = words[i] != 0;
        value.numbers = truths;
    }
    return value;
}

static hlsl_value convert_numbers(effect_file *file, ast_expr *expr) {
    if (expr->kind == EXPR_CONSTANT)
        return constant_value(file, expr->type, expr->words);
    const ir_code code = hlsl_lower_formula(&file->module, expr, false);
    const uint32_t *words = hlsl_formula_words(&file->module, &code, hlsl_components(expr->type));
    if (words)
        return constant_value(file, expr->type, words);
    hlsl_value value = {HLSL_VALUE_NUMBERS, .type = scalar_of(file, expr->type), .count = hlsl_components(expr->type)};
    value.expression = hlsl_keep_formula(&file->module, &code, expr, file->parameters,
                                         value.type == SCRIM_SCALAR_BOOL ? 1 : UINT32_MAX, 0);
    return value;
}

static hlsl_value convert_reference(effect_file *file, ast_expr *expr) {
    hlsl_module *module = &file->module;
    const ir_code code = hlsl_lower_formula(module, expr, false);
    const uint32_t *number = hlsl_formula_words(module, &code, 1);
    if (number && *number == 0)
        return (hlsl_value){HLSL_VALUE_NULL};
    if (number && *number > module->objects.count)
        hlsl_error(&module->context, expr->at, "the index is out of bounds");
    if (number && file->objects.items[*number - 1].kind == HLSL_OBJECT_STRING)
        return (hlsl_value){HLSL_VALUE_STRING, .string = file->objects.items[*number - 1].string};
    if (number)
        return (hlsl_value){HLSL_VALUE_OBJECT, .object = *number - 1, .count = 1};
    const ast_expr *root = expr;
    while (root->kind == EXPR_INDEX || root->kind == EXPR_MEMBER)
        root = root->operands[0];
    const bool is_element = root->kind == EXPR_VARIABLE && root->variable->storage == AST_UNIFORM;
    const uint32_t first = is_element ? root->variable->first_object : 0;
    return (hlsl_value){HLSL_VALUE_OBJECT, .object = first,
                        .count = is_element ? hlsl_object_count(root->type) : module->objects.count,
                        .expression = hlsl_keep_formula(module, &code, expr, file->parameters, UINT32_MAX, first + 1)};
}

static hlsl_object describe_object(const char *name, const hlsl_type *type) {
    const hlsl_object_type *object = type->object;
    return (hlsl_object){object->kind,
                         name,
                         type->name,
                         object->traits & TRAIT_DIMENSION,
                         object->dimension,
                         HLSL_NONE,
                         object->kind == HLSL_OBJECT_STRING ? "" : NULL};
}

static void define_object(effect_file *file, hlsl_object *object, const ast_expr *expr);

static void define_stream_output(effect_file *file, hlsl_object *object, const ast_expr *expr) {
    define_object(file, object, expr->operands[0]);
    for (uint32_t i = 1; i < expr->operand_count; i++) {
        const hlsl_value value = convert_expr(file, expr->operands[i]);
        if (i <= COUNT_OF(object->stream_output) && (value.kind == HLSL_VALUE_STRING || value.kind == HLSL_VALUE_NULL))
            object->stream_output[i - 1] = value.string;
        else if (i > COUNT_OF(object->stream_output) && value.numbers && value.count == 1)
            object->rasterized_stream = hlsl_convert_word(value.numbers[0], value.type, SCRIM_SCALAR_UINT);
        else
            hlsl_error(&file->module.context, expr->operands[i]->at,
                       "ConstructGSWithSO takes a shader, strings, and the number of a stream");
    }
}

static void copy_object(effect_file *file, hlsl_object *object, const ast_expr *expr) {
    const hlsl_value value = convert_expr(file, (ast_expr *)expr);
    if (value.kind == HLSL_VALUE_STRING && object->kind == HLSL_OBJECT_STRING) {
        object->string = value.string;
    } else if (value.kind == HLSL_VALUE_OBJECT && !value.expression) {
        const hlsl_object *source = &file->objects.items[value.object];
        object->states = source->states;
        object->program = source->program;
        memcpy(object->stream_output, source->stream_output, sizeof object->stream_output);
        object->rasterized_stream = source->rasterized_stream;
    } else if (value.kind != HLSL_VALUE_NULL) {
        hlsl_error(&file->module.context, expr->at, "this cannot be the value of a %s", object->type_name);
    }
}

/* `object` is a copy, since the list may grow meanwhile. */
static void define_object(effect_file *file, hlsl_object *object, const ast_expr *expr) {
    if (expr->kind == EXPR_STATES)
        object->states = convert_states(file, expr->states);
    else if (expr->kind == EXPR_PROGRAM)
        object->program = expr->program;
    else if (expr->kind == EXPR_STREAM_OUTPUT)
        define_stream_output(file, object, expr);
    else
        copy_object(file, object, expr);
}

/* A state can name a variable that is declared after it. */
static hlsl_value convert_name(effect_file *file, const ast_expr *expr) {
    ast_expr *variable = hlsl_find_global(&file->module, expr->name, expr->at);
    if (variable)
        return convert_expr(file, variable);
    return (hlsl_value){HLSL_VALUE_NAMES, &expr->name->text, 1};
}

static hlsl_value convert_expr(effect_file *file, ast_expr *expr) {
    switch (expr->kind) {
    case EXPR_NULL: return (hlsl_value){HLSL_VALUE_NULL};
    case EXPR_NAME: return convert_name(file, expr);
    case EXPR_STRING: return (hlsl_value){HLSL_VALUE_STRING, .string = expr->text};
    case EXPR_STATES:
    case EXPR_PROGRAM:
    case EXPR_STREAM_OUTPUT: {
        hlsl_object object = describe_object("", expr->type);
        define_object(file, &object, expr);
        ARENA_PUSH(memory_of(file), file->objects, object);
        return (hlsl_value){HLSL_VALUE_OBJECT, .object = file->objects.count - 1, .count = 1};
    }
    default:
        if (hlsl_object_count(expr->type) && hlsl_components(expr->type) != 1)
            hlsl_error(&file->module.context, expr->at, "a state takes one object, not '%s'",
                       hlsl_type_name(&file->module.types, expr->type));
        return hlsl_object_count(expr->type) ? convert_reference(file, expr) : convert_numbers(file, expr);
    }
}

static hlsl_state convert_state(effect_file *file, const ast_state *state) {
    hlsl_value *values = ARENA_ARRAY(memory_of(file), hlsl_value, state->values.count);
    for (size_t i = 0; i < state->values.count; i++) {
        const ast_state_value *value = &state->values.items[i];
        if (value->expr)
            values[i] = convert_expr(file, value->expr);
        if (value->names.count) {
            values[i].names = value->names.items;
            values[i].name_count = value->names.count;
        }
    }
    const hlsl_position position = hlsl_position_of(file->module.context.sources, state->at);
    const char *place = arena_print(memory_of(file), "%s:%u:%u", position.path, position.line, position.offset + 1);
    return (hlsl_state){state->name, place, state->index, state->is_call, values, state->values.count};
}

static hlsl_states convert_states(effect_file *file, const ast_states *states) {
    hlsl_state *items = ARENA_ARRAY(memory_of(file), hlsl_state, states->count);
    for (size_t i = 0; i < states->count; i++)
        items[i] = convert_state(file, &states->items[i]);
    return (hlsl_states){items, states->count};
}

static hlsl_annotations convert_annotations(effect_file *file, const ast_variables *annotations) {
    ARRAY(hlsl_annotation) list = {0};
    for (size_t i = 0; i < annotations->count; i++) {
        const ast_variable *annotation = annotations->items[i];
        ast_expr *value = annotation->initializer;
        const bool lists_strings = !annotation->words && value->kind == EXPR_COMPOSE;
        for (uint32_t j = 0; j < (lists_strings ? value->operand_count : 1); j++) {
            const hlsl_annotation item = {annotation->name->text,
                                          annotation->words
                                              ? constant_value(file, annotation->type, annotation->words)
                                              : convert_expr(file, lists_strings ? value->operands[j] : value)};
            ARENA_PUSH(memory_of(file), list, item);
        }
    }
    return (hlsl_annotations){list.items, list.count};
}

/* ---- The lists ---- */

static void list_objects(effect_file *file) {
    const hlsl_module *module = &file->module;
    for (size_t i = 0; i < module->objects.count; i++) {
        const ast_object *source = &module->objects.items[i];
        hlsl_object object = describe_object(source->name, source->type);
        const ast_registers *registers = &source->variable->registers;
        for (size_t j = 0; j < registers->count; j++)
            if (registers->items[j].letter == (object.kind == HLSL_OBJECT_SAMPLER ? 's' : 't'))
                object.slot = registers->items[j].index + source->rank;
        ARENA_PUSH(memory_of(file), file->objects, object);
    }
    for (size_t i = 0; i < module->objects.count; i++) {
        hlsl_object object = file->objects.items[i];
        if (module->objects.items[i].initializer)
            define_object(file, &object, module->objects.items[i].initializer);
        file->objects.items[i] = object;
    }
}

static void number_parameters(effect_file *file) {
    const ast_variables *uniforms = &file->module.uniforms;
    file->parameters = ARENA_ARRAY(memory_of(file), uint32_t, uniforms->count);
    for (size_t i = 0; i < uniforms->count; i++) {
        const ast_variable *variable = uniforms->items[i];
        file->parameters[i] = variable->modifiers & MODIFIER_STATIC ? HLSL_NONE : file->view.parameter_count++;
        if (hlsl_object_count(variable->type) && hlsl_has_numbers(variable->type))
            hlsl_error(&file->module.context, variable->at,
                       "an effect's parameter cannot hold both numbers and objects");
    }
}

static void list_parameters(effect_file *file) {
    hlsl_parameter *parameters = ARENA_ARRAY(memory_of(file), hlsl_parameter, file->view.parameter_count);
    for (size_t i = 0; i < file->module.uniforms.count; i++) {
        const ast_variable *variable = file->module.uniforms.items[i];
        const hlsl_type *inner = hlsl_innermost(variable->type);
        if (file->parameters[i] == HLSL_NONE)
            continue;
        parameters[file->parameters[i]] = (hlsl_parameter){
            .variable = hlsl_reflect_variable(memory_of(file), variable, LAYOUT_PACKED, variable->offset),
            .buffer = variable->buffer ? variable->buffer->index : HLSL_NONE,
            .object_kind = inner->object ? inner->object->kind : HLSL_OBJECT_NONE,
            .first_object = variable->first_object,
            .object_count = hlsl_object_count(variable->type),
            .annotations = convert_annotations(file, &variable->annotations),
            .has_default = variable->initializer != NULL,
            .shared = variable->modifiers & MODIFIER_SHARED,
        };
    }
    file->view.parameters = parameters;
}

static void list_buffers(effect_file *file) {
    hlsl_buffer *buffers = ARENA_ARRAY(memory_of(file), hlsl_buffer, file->module.buffers.count);
    for (size_t i = 0; i < file->module.buffers.count; i++) {
        const ast_buffer *buffer = file->module.buffers.items[i];
        buffers[i] = (hlsl_buffer){buffer->name, buffer->size * 4, hlsl_buffer_defaults(memory_of(file), buffer),
                                   convert_annotations(file, &buffer->annotations)};
    }
    file->view.buffers = buffers;
    file->view.buffer_count = file->module.buffers.count;
}

static void list_techniques(effect_file *file) {
    hlsl_technique *techniques = ARENA_ARRAY(memory_of(file), hlsl_technique, file->module.techniques.count);
    for (size_t i = 0; i < file->module.techniques.count; i++) {
        const ast_technique *technique = &file->module.techniques.items[i];
        hlsl_pass *passes = ARENA_ARRAY(memory_of(file), hlsl_pass, technique->passes.count);
        for (size_t j = 0; j < technique->passes.count; j++) {
            const ast_pass *pass = &technique->passes.items[j];
            passes[j] = (hlsl_pass){pass->name, convert_annotations(file, &pass->annotations),
                                    convert_states(file, &pass->states)};
        }
        const bool shares_group = i > 0 && technique->group_annotations.items == technique[-1].group_annotations.items;
        techniques[i] = (hlsl_technique){technique->name,
                                         technique->group,
                                         technique->version,
                                         convert_annotations(file, &technique->annotations),
                                         shares_group ? techniques[i - 1].group_annotations
                                                      : convert_annotations(file, &technique->group_annotations),
                                         passes,
                                         technique->passes.count};
    }
    file->view.techniques = techniques;
    file->view.technique_count = file->module.techniques.count;
}

static void read_effect(void *user) {
    effect_file *file = user;
    hlsl_read_source(&file->module, file->source);
    number_parameters(file);
    list_objects(file);
    list_parameters(file);
    list_buffers(file);
    list_techniques(file);
    file->view.objects = file->objects.items;
    file->view.object_count = file->objects.count;
}

hlsl_effect *hlsl_effect_parse(const scrim_source *source, scrim_error *error) {
    if (!source || !source->text) {
        error_set(error, SCRIM_ERROR_INVALID_ARGUMENT, "an effect needs source text");
        return NULL;
    }
    effect_file *file = calloc(1, sizeof *file);
    if (!file) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    hlsl_module_init(&file->module, source, (hlsl_profile){0});
    file->source = source;
    if (hlsl_attempt(&file->module, read_effect, file, error))
        return &file->view;
    hlsl_effect_free(&file->view);
    return NULL;
}

void hlsl_effect_free(hlsl_effect *effect) {
    if (effect)
        hlsl_module_free(&((effect_file *)effect)->module);
    free(effect);
}

/* ---- Compiling ---- */

typedef struct job {
    effect_file *file;
    hlsl_program program;
    const char *entry; /* names the program's function, when it is set */
    hlsl_bindings bindings;
    scrim_shader *shader;
} job;

static void call_with_defaults(hlsl_module *module, hlsl_program *program, const char *entry) {
    program->function = hlsl_find_entry(module, entry);
    program->at = program->function->at;
    for (size_t i = 0; i < program->function->parameters.count; i++) {
        const ast_variable *parameter = program->function->parameters.items[i];
        if (!hlsl_is_uniform_parameter(parameter))
            continue;
        if (!parameter->initializer)
            hlsl_error(&module->context, parameter->at, "no technique passes '%s', so it needs a default",
                       parameter->name->text);
        ARENA_PUSH(&module->context.memory, program->arguments, parameter->initializer);
    }
}

static void compile(void *user) {
    job *work = user;
    hlsl_module *module = &work->file->module;
    if (work->entry)
        call_with_defaults(module, &work->program, work->entry);
    work->bindings = hlsl_build_shader(module, &work->program, &work->shader);
    bool *used = (bool *)work->bindings.parameters_used;
    for (size_t i = 0; i < module->uniforms.count; i++)
        if (work->file->parameters[i] != HLSL_NONE)
            used[work->file->parameters[i]] = used[i];
}

static scrim_shader *run(job work, hlsl_bindings *bindings, scrim_error *error) {
    if (!hlsl_attempt(&work.file->module, compile, &work, error)) {
        scrim_shader_release(work.shader);
        return NULL;
    }
    *bindings = work.bindings;
    return work.shader;
}

scrim_shader *hlsl_effect_compile(hlsl_effect *effect, const hlsl_program *program, hlsl_bindings *bindings,
                                  scrim_error *error) {
    return run((job){(effect_file *)effect, *program}, bindings, error);
}

scrim_shader *hlsl_effect_compile_entry(hlsl_effect *effect, const char *entry, const char *profile,
                                        hlsl_bindings *bindings, scrim_error *error) {
    job work = {(effect_file *)effect, .entry = entry};
    return hlsl_check_profile(profile, &work.program.profile, error) ? run(work, bindings, error) : NULL;
}
