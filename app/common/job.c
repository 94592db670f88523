#include "common/job.h"

#include "base/error.h"
#include "base/text.h"

input_kind input_kind_of(const char *path) {
    static const char *const effects[] = {"fx", "fxh", "fxsub", "hlsl", "hlsli", "vs", "vsh", "ps", "psh", "gs"};
    if (text_has_extension(path, effects, COUNT_OF(effects)))
        return INPUT_EFFECT;
    return text_has_extension(path, (const char *[]){"json"}, 1) ? INPUT_SCENE : INPUT_MODEL;
}

void job_default_input(options *given) {
    const char *const effect = options_setting(given, "effect.file");
    if (!given->inputs.count)
        ARENA_PUSH(&given->memory, given->inputs, effect ? effect : options_setting(given, "screen_effects"));
}

static bool add_input(job *result, const options *given, const char *input, scrim_error *error) {
    const char *const effect = options_setting(given, "effect.file");
    if (input == effect || input == options_setting(given, "screen_effects"))
        return true;
    const bool is_effect = input_kind_of(input) == INPUT_EFFECT || given->command == COMMAND_CHECK;
    if (is_effect && effect)
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "%s is an effect too; add one over another with --post",
                    input);
    return scrim_scene_set(result->scene, is_effect ? "effect.file" : "models", input, error);
}

bool job_describe(job *result, const options *given, const char *input, scrim_error *error) {
    const scrim_files_desc desc = {given->root, given->include_folders.items, given->include_folders.count,
                                   given->encoding};
    *result = (job){scrim_files_create(&desc, error),
                    .warnings = given->quiet ? (scrim_warnings){0} : report_warnings_of(input)};
    if (!result->files)
        return false;
    const bool is_scene = input_kind_of(input) == INPUT_SCENE && given->command != COMMAND_CHECK;
    result->scene =
        is_scene ? scrim_scene_load(result->files, input, result->warnings, error) : scrim_scene_create(error);
    if (!result->scene || (!is_scene && !add_input(result, given, input, error)))
        return false;
    for (size_t i = 0; i < given->settings.count; i++)
        if (!scrim_scene_set(result->scene, given->settings.items[i].key, given->settings.items[i].value, error))
            return false;
    return true;
}

bool job_load(job *work, const options *given, scrim_device *device, scrim_error *error) {
    const scrim_renderer_options desc = {work->files, work->warnings, given->device.threads};
    work->renderer = scrim_renderer_create(device, work->scene, &desc, error);
    return work->renderer;
}

void job_close(job *work) {
    scrim_renderer_destroy(work->renderer);
    scrim_scene_destroy(work->scene);
    scrim_files_destroy(work->files);
    *work = (job){0};
}
