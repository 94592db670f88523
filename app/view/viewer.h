/* The viewer's state. viewer.c loads and draws, controls.c answers events, and screen.c fills the window. */
#ifndef SCRIM_APP_VIEWER_H
#define SCRIM_APP_VIEWER_H

#include <SDL.h>

#include "common/job.h"

/* Changes made with the keyboard, which outlast a reload. */
typedef struct choices {
    char technique[256];
    uint32_t transparency_steps;
    bool flip_wireframe, flip_unlit;
} choices;

typedef struct viewer {
    const options *given;
    scrim_device *device;
    SDL_Window *window;
    job shown;  /* the last that loaded and drew */
    job failed; /* a later one that did not, whose files are the ones to watch */
    scrim_error error;
    choices chosen;
    scrim_scene_camera home;
    bool camera_moved;

    scrim_pixels picture; /* the last good one */
    double seconds;
    bool playing, show_help, quit;
    bool needs_draw, needs_paint;
    int drag_distance; /* in pixels, since the button went down */
    char notice[512];
} viewer;

/* ---- viewer.c ---- */

/* When it fails, the last good picture stays. */
void viewer_reload(viewer *state);
bool viewer_files_changed(const viewer *state);
void viewer_draw(viewer *state);
void viewer_close(viewer *state);

/* ---- controls.c ---- */

extern const char viewer_help[];
void viewer_handle_event(viewer *state, const SDL_Event *event);

/* ---- screen.c ---- */

void viewer_paint(viewer *state);

#endif
