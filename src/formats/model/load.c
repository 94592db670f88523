/* Loading a model from start to finish, and failing at any point without a leak. */
#include <stdarg.h>
#include <stdio.h>

#include "base/ascii.h"
#include "base/default_floats.h"
#include "base/text.h"
#include "formats/bytes.h"
#include "formats/model/model.h"

enum { LOAD_FAILED = ARENA_OUT_OF_MEMORY + 1 };

void loader_fail(loader *load, scrim_error_code code, const char *format, ...) {
    char cause[sizeof load->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_set(load->error, code, "%s: %s", text_show(load->path).text, cause);
    longjmp(load->on_failure, LOAD_FAILED);
}

void loader_fail_in_text(loader *load, scrim_error_code code, const char *text, const char *at, const char *cause) {
    size_t line = 1;
    const char *line_start = text;
    for (const char *c = text; c < at; c++)
        if (*c == '\n' || (*c == '\r' && c[1] != '\n'))
            line++, line_start = c + 1;
    error_set(load->error, code, "%s:%zu:%zu: %s", text_show(load->path).text, line, (size_t)(at - line_start) + 1,
              cause);
    longjmp(load->on_failure, LOAD_FAILED);
}

void loader_warn(loader *load, const char *format, ...) {
    char text[sizeof load->error->message];
    if (++load->warning_count > MODEL_MAX_WARNINGS + 1)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    warning_report(load->options.warnings, "%s: %s", text_show(load->path).text,
                   load->warning_count > MODEL_MAX_WARNINGS ? "further warnings are left out" : text);
}

const char *model_keep_string(model_state *state, const char *text) {
    return text ? arena_string(&state->memory, text, strlen(text)) : NULL;
}

void loader_drop_byte_order_mark(loader *load, scrim_file *file) {
    scrim_error cause;
    if (scrim_file_drop_byte_order_mark(file, &cause))
        return;
    if (cause.code == SCRIM_ERROR_OUT_OF_MEMORY)
        longjmp(load->on_failure, ARENA_OUT_OF_MEMORY);
    loader_fail(load, cause.code, "the text is marked as UTF-16, but is not");
}

static void read_source(loader *load, scrim_file *file) {
    loader_drop_byte_order_mark(load, file);
    if (!file->size)
        loader_fail(load, SCRIM_ERROR_BAD_FILE, "the file is empty");
    if (is_git_lfs_pointer(file->data, file->size))
        loader_fail(load, SCRIM_ERROR_BAD_FILE, "a Git LFS pointer stands in place of the model");
    if (x_has_signature(file->data, file->size))
        x_read(load, file->data, file->size);
    else if (ascii_equal_ignoring_case(text_extension(load->path), "obj"))
        obj_read(load, file->data, file->size);
    else if (assimp_format_of(load->path))
        assimp_read(load, file->data, file->size);
    else if (!ascii_equal_ignoring_case(text_extension(load->path), "x"))
        loader_fail(load, SCRIM_ERROR_UNSUPPORTED,
                    "not a kind of model that scrim reads (.x, .gltf, .glb, .obj, .fbx, .dae, .stl, .ply, .3ds, .pmx)");
    else
        loader_fail(load, SCRIM_ERROR_BAD_FILE, "byte 0: not a .x file, which starts with \"xof \"");
}

static void release_reader(loader *load) {
    if (load->release_reader)
        load->release_reader(load->reader_state);
    load->release_reader = NULL;
    scrim_file_free(&load->side_file);
    arena_free(&load->scratch);
}

static void decide_phases(loader *load, model_state *state) {
    const scrim_mesh_desc *geometry = &state->model.geometry;
    scrim_phase *phases = ARENA_ARRAY(&load->scratch, scrim_phase, geometry->subset_count);
    for (size_t i = 0; i < geometry->subset_count; i++)
        if (state->model.materials[i].texture)
            model_apply_texture(state->model.materials[i].texture, &state->subsets[i]);
    scrim_error error;
    if (!scrim_mesh_find_phases(geometry, phases, &error))
        loader_fail(load, error.code, "%s", error.message);
    for (size_t i = 0; i < geometry->subset_count; i++)
        state->subsets[i].phase = phases[i];
}

/* Each step's input is freed before the next allocates, since the peak is what a thumbnail server pays for. */
static bool run_steps(loader *load, model_state *state, scrim_file *file) {
    switch (setjmp(load->on_failure)) {
    case 0: break;
    case ARENA_OUT_OF_MEMORY:
        return FAIL(load->error, SCRIM_ERROR_OUT_OF_MEMORY, "%s: out of memory", text_show(load->path).text);
    default: return false;
    }
    read_source(load, file);
    release_reader(load);
    scrim_file_free(file);
    model_assemble(load, state);
    model_decode_images(load, state);
    decide_phases(load, state);
    if (!state->model.animation_count)
        arena_free(&state->source_memory);
    return true;
}

static scrim_model *build(scrim_file *file, const char *path, const scrim_model_options *options, scrim_error *error) {
    model_state *state = calloc(1, sizeof *state);
    if (!state)
        return (void)FAIL_MEMORY(error), NULL;
    loader load = {
        .path = path, .options = *options, .memory = &state->source_memory, .source = &state->source, .error = error};
    state->memory.on_failure = state->source_memory.on_failure = load.scratch.on_failure = &load.on_failure;
    const fenv_t callers = default_floats_enter();
    const bool succeeded = run_steps(&load, state, file);
    default_floats_leave(&callers);
    release_reader(&load);
    state->memory.on_failure = state->source_memory.on_failure = NULL;
    if (succeeded)
        return &state->model;
    scrim_model_destroy(&state->model);
    return NULL;
}

static bool copy_bytes(const void *data, size_t size, scrim_file *file, scrim_error *error) {
    if (size > SCRIM_MAX_FILE_SIZE)
        return FAIL(error, SCRIM_ERROR_LIMIT, "the model is larger than the limit of %d MiB for a file",
                    SCRIM_MAX_FILE_SIZE >> 20);
    *file = (scrim_file){.data = calloc(1, size + 1), .size = size};
    if (!file->data)
        return FAIL_MEMORY(error);
    memcpy(file->data, data, size);
    return true;
}

/* Reads the file at `path` when there is no data. */
static scrim_model *load_from(const void *data, size_t size, const char *path, const scrim_model_options *given,
                              scrim_error *error) {
    scrim_model_options options = given ? *given : (scrim_model_options){0};
    scrim_files *own = options.files ? NULL : scrim_files_create(NULL, error);
    options.files = own ? own : options.files;
    scrim_file file = {0};
    const bool have_bytes = options.files && (data ? copy_bytes(data, size, &file, error)
                                                   : scrim_files_read(options.files, path, &file, error));
    scrim_model *model = have_bytes ? build(&file, path, &options, error) : NULL;
    scrim_file_free(&file);
    scrim_files_destroy(own);
    return model;
}

scrim_model *scrim_model_load(const char *path, const scrim_model_options *options, scrim_error *error) {
    return load_from(NULL, 0, path, options, error);
}

scrim_model *scrim_model_decode(const void *data, size_t size, const char *path, const scrim_model_options *options,
                                scrim_error *error) {
    return load_from(data ? data : "", data ? size : 0, path, options, error);
}

void scrim_model_destroy(scrim_model *model) {
    model_state *state = (model_state *)model;
    if (!state)
        return;
    for (size_t i = 0; i < state->images.count; i++) {
        scrim_file_free(&state->images.items[i]->file);
        scrim_image_destroy(state->images.items[i]->image);
    }
    arena_free(&state->memory);
    arena_free(&state->source_memory);
    free(state);
}
