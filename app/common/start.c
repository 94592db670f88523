#include "common/start.h"

#include <signal.h>

#include <scrim/scene.h>

/* --entry and --profile are another way to write --vs, --gs or --ps. */
static exit_status translate_entry(options *given) {
    if (!given->entry)
        return given->profile ? report_usage("--profile needs --entry NAME") : STATUS_SUCCESS;
    if (given->command == COMMAND_CHECK)
        return given->profile ? STATUS_SUCCESS : report_usage("--entry needs a profile, such as --profile ps_5_0");
    const char stage = *(given->profile ? given->profile : "p");
    const char *const key = stage == 'v'   ? "effect.vertex_shader"
                            : stage == 'g' ? "effect.geometry_shader"
                                           : "effect.pixel_shader";
    const char *const value =
        given->profile ? arena_print(&given->memory, "%s:%s", given->entry, given->profile) : given->entry;
    return value && ARENA_PUSH(&given->memory, given->settings, (scene_setting){"entry", key, value})
               ? STATUS_SUCCESS
               : report_failure("out of memory");
}

/* Tries the options on an empty scene, so that wrong usage shows before any file is read. */
static exit_status check_settings(const options *given) {
    if (options_setting(given, "camera.eye") && options_setting(given, "camera.orbit"))
        return report_usage("--eye and --orbit both place the camera; give one");
    scrim_error error;
    scrim_scene *const scene = scrim_scene_create(&error);
    exit_status status = scene ? STATUS_SUCCESS : report_error(NULL, &error);
    for (size_t i = 0; i < given->settings.count && status == STATUS_SUCCESS; i++) {
        const scene_setting *const setting = &given->settings.items[i];
        if (!scrim_scene_set(scene, setting->key, setting->value, &error))
            status = report_usage("--%s '%s': %s", setting->option, setting->value, error.message);
    }
    scrim_scene_destroy(scene);
    return status;
}

static exit_status answer(options *given, exit_status (*run)(options *given)) {
    if (given->help) {
        options_print_help(given->command);
        return STATUS_SUCCESS;
    }
    if (given->version) {
        printf("scrim %s\n", scrim_version());
        return STATUS_SUCCESS;
    }
    exit_status status = translate_entry(given);
    status = status == STATUS_SUCCESS ? check_settings(given) : status;
    return status == STATUS_SUCCESS ? run(given) : status;
}

exit_status start_program(int count, char **arguments, command_id command, exit_status (*run)(options *given)) {
    /* A closed pipe and a file that grows too large are then errors like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    options given;
    exit_status status = options_parse(&given, count, arguments, command);
    status = status == STATUS_SUCCESS ? answer(&given, run) : status;
    arena_free(&given.memory);
    return finish_standard_output(status);
}
