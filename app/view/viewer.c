#include "view/viewer.h"

#include "base/error.h"

static bool apply_choices(const viewer *state, scrim_scene *scene, scrim_error *error) {
    scene->transparency = (scene->transparency + state->chosen.transparency_steps) % (SCRIM_TRANSPARENCY_OFF + 1);
    scene->wireframe ^= state->chosen.flip_wireframe;
    scene->unlit ^= state->chosen.flip_unlit;
    scene->has_time = true;
    return !*state->chosen.technique || scrim_scene_set(scene, "effect.technique", state->chosen.technique, error);
}

/* Replaces the picture only with a whole new one. */
static bool draw_picture(viewer *state, scrim_renderer *renderer, scrim_error *error) {
    scrim_pixels picture = scrim_renderer_shape(renderer);
    int width = (int)picture.width, height = (int)picture.height;
    if (state->window)
        SDL_GetWindowSize(state->window, &width, &height);
    if ((width != (int)picture.width || height != (int)picture.height) &&
        !scrim_renderer_resize(renderer, (uint32_t)width, (uint32_t)height, error))
        return false;
    picture = scrim_renderer_shape(renderer);
    void *const rgba = malloc((size_t)4 * picture.width * picture.height);
    if (!(rgba || FAIL_MEMORY(error)) || !scrim_renderer_draw_at(renderer, state->seconds, error) ||
        !scrim_renderer_read(renderer, rgba, error)) {
        free(rgba);
        return false;
    }
    free((void *)state->picture.data);
    state->picture = picture;
    state->picture.data = rgba;
    return true;
}

static void show_error(viewer *state, const scrim_error *error) {
    if (strcmp(error->message, state->error.message) != 0)
        report_error(state->given->inputs.items[0], error);
    state->error = *error;
}

static bool load(viewer *state, job *work, scrim_error *error) {
    if (!job_describe(work, state->given, state->given->inputs.items[0], error) ||
        !apply_choices(state, work->scene, error) || !job_load(work, state->given, state->device, error))
        return false;
    state->home = *scrim_renderer_camera(work->renderer);
    if (state->camera_moved)
        *scrim_renderer_camera(work->renderer) = *scrim_renderer_camera(state->shown.renderer);
    return draw_picture(state, work->renderer, error);
}

void viewer_reload(viewer *state) {
    scrim_error error;
    job_close(&state->failed);
    state->needs_paint = true;
    if (!load(state, &state->failed, &error)) {
        show_error(state, &error);
        /* An edit may have renamed it. */
        if (error.code == SCRIM_ERROR_NOT_FOUND)
            *state->chosen.technique = '\0';
        return;
    }
    job_close(&state->shown);
    state->shown = state->failed;
    state->failed = (job){0};
    state->error = (scrim_error){SCRIM_OK};
}

/* A file that could not be read, as in the middle of an editor's save, is not among those watched: so try again. */
bool viewer_files_changed(const viewer *state) {
    const scrim_files *const files = state->failed.files ? state->failed.files : state->shown.files;
    return (state->failed.files &&
            (state->error.code == SCRIM_ERROR_NOT_FOUND || state->error.code == SCRIM_ERROR_IO)) ||
           scrim_files_changed(files);
}

void viewer_draw(viewer *state) {
    scrim_error error;
    state->needs_draw = false;
    state->needs_paint = true;
    if (state->shown.renderer && !draw_picture(state, state->shown.renderer, &error)) {
        show_error(state, &error);
        state->playing = false;
    }
}

void viewer_close(viewer *state) {
    job_close(&state->failed);
    job_close(&state->shown);
    scrim_device_destroy(state->device);
    free((void *)state->picture.data);
}
