/* scrim check: compiles with no device. */
#include "base/error.h"
#include "command/commands.h"

bool read_effect_source(job *work, scrim_file *file, scrim_source *source, scrim_error *error) {
    const scrim_scene_effect *const effect = &work->scene->effect;
    if (!scrim_files_read(work->files, effect->path, file, error))
        return false;
    *source = (scrim_source){file->data,     file->size,          file->path,
                             effect->macros, effect->macro_count, scrim_files_includer(work->files, file->path),
                             work->warnings};
    return true;
}

static void print_verdict(const options *given, const char *input, const char *what) {
    if (given->quiet)
        return;
    print_text(stdout, "%s: compiled %s", input, what);
    putchar('\n');
}

/* Techniques often share a shader, whose error is shown once. */
static bool check_techniques(const options *given, const char *input, scrim_effect *effect) {
    const uint32_t count = scrim_effect_technique_count(effect);
    scrim_error last = {SCRIM_OK};
    for (uint32_t i = 0; i < count; i++) {
        scrim_error error;
        if (scrim_effect_set_technique(effect, scrim_effect_technique_at(effect, i), &error) ||
            strcmp(error.message, last.message) == 0)
            continue;
        report_error(input, &error);
        last = error;
    }
    char what[32];
    snprintf(what, sizeof what, "%u technique%s", count, count == 1 ? "" : "s");
    if (!count && !given->quiet)
        report_warning("%s has no technique, so only its syntax and types were checked; compile a shader with --entry "
                       "NAME --profile ps_5_0",
                       input);
    else if (last.code == SCRIM_OK)
        print_verdict(given, input, what);
    return last.code == SCRIM_OK;
}

bool check_effect(const options *given, const char *input, job *work, scrim_error *error) {
    const char *const technique = work->scene->effect.technique;
    scrim_file file;
    scrim_source source;
    if (!read_effect_source(work, &file, &source, error))
        return false;
    source.warn_of_truncation = !given->quiet;
    scrim_shader *const shader =
        given->entry ? scrim_shader_compile(&source, given->entry, given->profile, error) : NULL;
    scrim_effect *const effect =
        given->entry ? NULL
        : technique  ? scrim_scene_open_effect(NULL, &work->scene->effect, work->files, work->warnings, error)
                     : scrim_effect_create(NULL, &(scrim_effect_desc){source}, error);
    bool passed = shader || effect;
    if (passed && (shader || technique))
        print_verdict(given, input, shader ? given->entry : technique);
    else if (passed)
        passed = check_techniques(given, input, effect);
    scrim_shader_release(shader);
    scrim_effect_destroy(effect);
    scrim_file_free(&file);
    return passed;
}
