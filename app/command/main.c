/* The scrim command: from the parsed command line to the function that answers it. */
#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "command/batch.h"
#include "command/commands.h"
#include "common/start.h"
#include "common/trace.h"

static bool trace_input(const options *given, const char *input, job *work, scrim_error *error) {
    (void)input;
    scrim_device *const device = scrim_device_create(&given->device, error);
    const uint32_t frame = given->frames.first;
    const bool traced = device && job_load(work, given, device, error) &&
                        (!frame || scrim_renderer_draw(work->renderer, frame - 1, error)) &&
                        trace_pixel(device, work->renderer, frame / scrim_renderer_timeline(work->renderer).fps,
                                    given->pixel.first, given->pixel.second, given->json, error);
    job_close(work);
    scrim_device_destroy(device);
    return traced;
}

static exit_status run_on_input(void *user, const char *input, batch_worker *worker) {
    (void)worker;
    const options *const given = user;
    bool (*const run)(const options *, const char *, job *, scrim_error *) =
        given->command == COMMAND_TRACE  ? trace_input
        : given->command == COMMAND_INFO ? describe_input
                                         : check_effect;
    job work;
    scrim_error error = {SCRIM_OK};
    const bool done = job_describe(&work, given, input, &error) && run(given, input, &work, &error);
    job_close(&work);
    return done ? STATUS_SUCCESS : error.code ? report_error(input, &error) : STATUS_FAILURE;
}

static exit_status run_on_inputs(options *given) {
    job_default_input(given);
    return batch_run(
        &(batch){given->inputs.items, given->inputs.count, 1, given->timeout, .run = run_on_input, .user = given});
}

static exit_status print_schema(void) {
    scrim_error error;
    char *const schema = scrim_scene_schema(&error);
    if (!schema)
        return report_error(NULL, &error);
    puts(schema);
    free(schema);
    return STATUS_SUCCESS;
}

/* The viewer is installed beside this program, and takes the same arguments without the command. */
static exit_status start_viewer(const options *given) {
    static const char name[] = "scrim-view";
    char path[PATH_MAX + sizeof name] = {0};
    char *const slash = readlink("/proc/self/exe", path, PATH_MAX) > 0 ? strrchr(path, '/') : NULL;
    memcpy(slash ? slash + 1 : path, name, sizeof name);
    char **const arguments = given->arguments;
    memmove(arguments + 1, arguments, given->command_position * sizeof *arguments);
    arguments[1] = path;
    execvp(path, arguments + 1);
    return report_failure("cannot start %s: %s; it is built only where SDL2 is installed (libsdl2-dev)", path,
                          strerror(errno));
}

static exit_status run_command(options *given) {
    switch (given->command) {
    case COMMAND_RENDER: return command_render(given);
    case COMMAND_VIEW: return start_viewer(given);
    case COMMAND_COMPARE: return command_compare(given);
    case COMMAND_DEVICES: return command_devices(given);
    case COMMAND_SCHEMA: return print_schema();
    case COMMAND_TRACE:
        return given->pixel.set ? run_on_inputs(given) : report_usage("'trace' needs a pixel, as in --pixel 512,384");
    default: return run_on_inputs(given);
    }
}

int main(int count, char **arguments) { return start_program(count, arguments, COMMAND_COUNT, run_command); }
