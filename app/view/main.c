/* scrim-view, which `scrim view` starts. It draws only on a change, and looks at its files five times a second. */
#include "common/start.h"
#include "view/viewer.h"

enum { WATCH_INTERVAL_MS = 200, FRAME_INTERVAL_MS = 16, IDLE_INTERVAL_MS = 8 };

static void run_window(viewer *state) {
    uint64_t last_frame = SDL_GetTicks64(), last_watch = last_frame;
    while (!state->quit) {
        const bool moves =
            state->playing && state->shown.renderer && scrim_renderer_timeline(state->shown.renderer).moves;
        const int until_frame = FRAME_INTERVAL_MS - (int)MIN(SDL_GetTicks64() - last_frame, FRAME_INTERVAL_MS);
        /* Not SDL_WaitEventTimeout(): on X11 it wakes itself with a message to the window over a second connection,
         * which is a fatal error if the window has closed by the time that it arrives. */
        SDL_Delay(moves ? (uint32_t)until_frame : IDLE_INTERVAL_MS);
        for (SDL_Event event; SDL_PollEvent(&event);)
            viewer_handle_event(state, &event);
        const uint64_t now = SDL_GetTicks64();
        if (moves && state->playing) {
            state->seconds += (double)(now - last_frame) / 1000;
            state->needs_draw = true;
        }
        last_frame = now;
        if (now - last_watch >= WATCH_INTERVAL_MS) {
            last_watch = now;
            if (viewer_files_changed(state))
                viewer_reload(state);
        }
        if (state->needs_draw)
            viewer_draw(state);
        if (state->needs_paint)
            viewer_paint(state);
    }
}

static exit_status show(viewer *state) {
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return report_failure("cannot open a window: %s; 'scrim render' needs none", SDL_GetError());
    /* With no display, SDL falls back on a window that nobody can see. */
    if (strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0 && !SDL_getenv("SDL_VIDEODRIVER"))
        return report_failure("cannot open a window: there is no display; 'scrim render' needs none");
    const uint32_t *const size = state->failed.scene ? state->failed.scene->size
                                                     : (const uint32_t[]){state->picture.width, state->picture.height};
    state->window = SDL_CreateWindow("scrim", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED,
                                     size[0] ? (int)size[0] : SCRIM_DEFAULT_WIDTH,
                                     size[1] ? (int)size[1] : SCRIM_DEFAULT_HEIGHT, SDL_WINDOW_RESIZABLE);
    if (!state->window)
        return report_failure("cannot open a window: %s", SDL_GetError());
    run_window(state);
    SDL_DestroyWindow(state->window);
    return STATUS_SUCCESS;
}

static exit_status view(options *given) {
    job_default_input(given);
    scrim_error error;
    viewer state = {given, scrim_device_create(&given->device, &error), .playing = true};
    if (!state.device)
        return report_error(NULL, &error);
    viewer_reload(&state);
    /* A shader that does not compile yet is what the window is for. */
    const exit_status status =
        state.shown.renderer || state.error.code == SCRIM_ERROR_COMPILE ? show(&state) : STATUS_FAILURE;
    viewer_close(&state);
    SDL_Quit();
    return status;
}

int main(int count, char **arguments) { return start_program(count, arguments, COMMAND_VIEW, view); }
