/* What the mouse and the keys do. */
#include <math.h>
#include <unistd.h>

#include "common/trace.h"
#include "view/viewer.h"

const char viewer_help[] = "Drag: orbit.  Right, middle or Shift drag: pan.  Wheel: zoom\n"
                           "Click: trace the pixel to standard output\n"
                           "Space: play or pause.  Left, Right: step.  Home: back to the start\n"
                           "T: next technique.  A: next transparency.  W: wireframe.  U: unlit\n"
                           "R: reload.  S: save a picture.  C: print the camera.  H: help.  Q: quit";

enum { CLICK_SLACK = 3 };

/* ---- The camera ---- */

static scrim_scene_camera *move_camera(viewer *state) {
    state->camera_moved = state->needs_draw = true;
    return scrim_renderer_camera(state->shown.renderer);
}

static void orbit(scrim_scene_camera *camera, float dx, float dy) {
    const float radians_per_pixel = 0.008f, pole = 0.02f;
    scrim_vec3 offset = scrim_vec3_subtract(camera->eye, camera->target);
    const float from_pole = acosf(CLAMP(scrim_vec3_dot(scrim_vec3_normalize(offset), camera->up), -1, 1));
    const float rise = from_pole - CLAMP(from_pole - dy * radians_per_pixel, pole, SCRIM_PI - pole);
    offset = scrim_vec3_transform_direction(offset, scrim_mat4_rotation(scrim_vec3_cross(offset, camera->up), rise));
    offset = scrim_vec3_transform_direction(offset, scrim_mat4_rotation(camera->up, dx * radians_per_pixel));
    camera->eye = scrim_vec3_add(camera->target, offset);
}

/* What lies at the target's distance follows the pointer. */
static void pan(scrim_scene_camera *camera, float dx, float dy, float picture_height) {
    const scrim_vec3 sight = scrim_vec3_subtract(camera->target, camera->eye);
    const float height =
        camera->ortho_height > 0 ? camera->ortho_height : 2 * scrim_vec3_length(sight) * tanf(camera->fov / 2);
    const scrim_mat4 to_world = scrim_mat4_transpose(scrim_mat4_look_at((scrim_vec3){0}, sight, camera->up));
    const scrim_vec3 shift =
        scrim_vec3_scale(scrim_vec3_transform_direction((scrim_vec3){-dx, dy, 0}, to_world), height / picture_height);
    camera->eye = scrim_vec3_add(camera->eye, shift);
    camera->target = scrim_vec3_add(camera->target, shift);
}

static void zoom(scrim_scene_camera *camera, int notches) {
    const float factor = powf(0.88f, (float)notches);
    if (camera->ortho_height > 0)
        camera->ortho_height *= factor;
    else
        camera->eye = scrim_vec3_lerp(camera->target, camera->eye, factor);
}

static void drag(viewer *state, const SDL_MouseMotionEvent *motion) {
    state->drag_distance += abs(motion->xrel) + abs(motion->yrel);
    if (!motion->state || state->drag_distance <= CLICK_SLACK)
        return;
    if (motion->state == SDL_BUTTON_LMASK && !(SDL_GetModState() & KMOD_SHIFT))
        orbit(move_camera(state), (float)motion->xrel, (float)motion->yrel);
    else
        pan(move_camera(state), (float)motion->xrel, (float)motion->yrel, (float)state->picture.height);
}

/* ---- Actions ---- */

PRINTF_LIKE(2) static void notify(viewer *state, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(state->notice, sizeof state->notice, format, arguments);
    va_end(arguments);
    state->needs_paint = true;
}

static void trace(viewer *state, int x, int y) {
    scrim_error error;
    state->playing = false;
    if (trace_pixel(state->device, state->shown.renderer, state->seconds, (uint32_t)x, (uint32_t)y, false, &error))
        notify(state, "The trace of pixel %d,%d is on standard output", x, y);
    else
        notify(state, "%s", error.message);
}

static void save_picture(viewer *state) {
    char path[32];
    unsigned number = 0;
    do
        snprintf(path, sizeof path, "scrim-%04u.png", number++);
    while (access(path, F_OK) == 0);
    const char *const output = state->given->output ? state->given->output : path;
    scrim_error error;
    if (scrim_png_write(&state->picture, output, &error))
        notify(state, "Saved %s", output);
    else
        notify(state, "%s", error.message);
}

static void print_camera(viewer *state) {
    const scrim_scene_camera *const camera = scrim_renderer_camera(state->shown.renderer);
    const bool orthographic = camera->ortho_height > 0;
    notify(state, "--eye %g,%g,%g --target %g,%g,%g --up %g,%g,%g --%s %g", camera->eye.x, camera->eye.y, camera->eye.z,
           camera->target.x, camera->target.y, camera->target.z, camera->up.x, camera->up.y, camera->up.z,
           orthographic ? "ortho" : "fov", orthographic ? camera->ortho_height : camera->fov * 180 / SCRIM_PI);
    puts(state->notice);
}

/* It goes on from the one last chosen, even if that did not compile. */
static void choose_next_technique(viewer *state) {
    const scrim_effect *const effect = scrim_renderer_effect(state->shown.renderer);
    if (!effect)
        return;
    const scrim_technique_info *const current = *state->chosen.technique
                                                    ? scrim_effect_technique(effect, state->chosen.technique)
                                                    : scrim_effect_current_technique(effect);
    const uint32_t count = scrim_effect_technique_count(effect);
    uint32_t index = 0;
    while (index < count && scrim_effect_technique_at(effect, index) != current)
        index++;
    snprintf(state->chosen.technique, sizeof state->chosen.technique, "%s",
             scrim_effect_technique_at(effect, index + 1 < count ? index + 1 : 0)->name);
}

static void step_time(viewer *state, int frames) {
    state->playing = false;
    state->seconds = MAX(state->seconds + frames / scrim_renderer_timeline(state->shown.renderer).fps, 0);
    state->needs_draw = true;
}

/* Returns whether the key changes the scene. */
static bool press(viewer *state, SDL_Keycode key) {
    switch (key) {
    case SDLK_t: choose_next_technique(state); return true;
    case SDLK_a: state->chosen.transparency_steps++; return true;
    case SDLK_w: state->chosen.flip_wireframe ^= true; return true;
    case SDLK_u: state->chosen.flip_unlit ^= true; return true;
    case SDLK_r: return true;
    case SDLK_SPACE: state->playing ^= true; break;
    case SDLK_LEFT: step_time(state, -1); break;
    case SDLK_RIGHT: step_time(state, 1); break;
    case SDLK_s: save_picture(state); break;
    case SDLK_c: print_camera(state); break;
    case SDLK_h: state->show_help ^= true; break;
    case SDLK_HOME:
        *move_camera(state) = state->home;
        state->camera_moved = false;
        state->seconds = 0;
        break;
    default: break;
    }
    return false;
}

void viewer_handle_event(viewer *state, const SDL_Event *event) {
    const SDL_Keycode key = event->type == SDL_KEYDOWN ? event->key.keysym.sym : SDLK_UNKNOWN;
    state->quit |= event->type == SDL_QUIT || key == SDLK_q || key == SDLK_ESCAPE;
    if (event->type == SDL_WINDOWEVENT || key || event->type == SDL_MOUSEBUTTONDOWN)
        state->needs_paint = true;
    if (key || event->type == SDL_MOUSEBUTTONDOWN)
        *state->notice = '\0';
    if (!state->shown.renderer)
        return;
    switch (event->type) {
    case SDL_WINDOWEVENT: state->needs_draw |= event->window.event == SDL_WINDOWEVENT_SIZE_CHANGED; break;
    case SDL_MOUSEBUTTONDOWN: state->drag_distance = 0; break;
    case SDL_MOUSEMOTION: drag(state, &event->motion); break;
    case SDL_MOUSEWHEEL: zoom(move_camera(state), event->wheel.y); break;
    case SDL_MOUSEBUTTONUP:
        if (event->button.button == SDL_BUTTON_LEFT && state->drag_distance <= CLICK_SLACK)
            trace(state, event->button.x, event->button.y);
        break;
    case SDL_KEYDOWN:
        if (press(state, key))
            viewer_reload(state);
        break;
    default: break;
    }
    fflush(stdout);
}
