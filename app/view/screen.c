/* The window's contents: the picture, a panel of text over it, and the title. All is drawn without a GPU. */
#include <stb_easy_font.h>

#include "view/viewer.h"

enum { GLYPH_WIDTH = 6, LINE_HEIGHT = 12, MARGIN = 6, CHECKER = 16 };

static void paint_picture(SDL_Surface *screen, const scrim_pixels *picture) {
    for (int y = 0; y < screen->h; y += CHECKER) {
        for (int x = 0; x < screen->w; x += CHECKER) {
            const uint8_t grey = (x ^ y) & CHECKER ? 96 : 128;
            SDL_FillRect(screen, &(SDL_Rect){x, y, CHECKER, CHECKER}, SDL_MapRGB(screen->format, grey, grey, grey));
        }
    }
    if (!picture->data)
        return;
    SDL_Surface *const source =
        SDL_CreateRGBSurfaceWithFormatFrom((void *)picture->data, (int)picture->width, (int)picture->height, 32,
                                           4 * (int)picture->width, SDL_PIXELFORMAT_RGBA32);
    SDL_SetSurfaceBlendMode(source, picture->opaque ? SDL_BLENDMODE_NONE : SDL_BLENDMODE_BLEND);
    SDL_BlitSurface(source, NULL, screen, NULL);
    SDL_FreeSurface(source);
}

/* Each in a cell of its own, so that a compiler's caret stands under its column. */
static void paint_glyph(SDL_Surface *screen, char character, int x, int y, int scale) {
    struct {
        float x, y, z;
        uint8_t color[4];
    } corners[32][4];
    char text[] = {(char)(character >= ' ' && character <= '~' ? character : character == '\t' ? ' ' : '?'), '\0'};
    const int indent = (GLYPH_WIDTH - stb_easy_font_width(text)) / 2;
    const int count = stb_easy_font_print((float)indent, 0, text, NULL, corners, sizeof corners);
    for (int i = 0; i < count; i++) {
        const SDL_Rect bar = {x + scale * (int)corners[i][0].x, y + scale * (int)corners[i][0].y,
                              scale * (int)(corners[i][2].x - corners[i][0].x),
                              scale * (int)(corners[i][2].y - corners[i][0].y)};
        SDL_FillRect(screen, &bar, SDL_MapRGB(screen->format, 255, 255, 255));
    }
}

/* Returns the height reached. */
static int paint_panel(SDL_Surface *screen, const char *text, int top, uint32_t color) {
    const int scale = screen->w >= 1000 ? 2 : 1, columns = MAX((screen->w - 2 * MARGIN) / (scale * GLYPH_WIDTH), 1);
    for (; *text; top += scale * LINE_HEIGHT) {
        SDL_FillRect(screen, &(SDL_Rect){0, top, screen->w, scale * LINE_HEIGHT}, color);
        for (int column = 0; column < columns && *text && *text != '\n'; column++)
            paint_glyph(screen, *text++, MARGIN + column * scale * GLYPH_WIDTH, top + 2 * scale, scale);
        text += *text == '\n';
    }
    return top;
}

static void set_title(const viewer *state) {
    static const char *const transparencies[] = {"sorted", "subsets", "off"};
    char title[1024];
    const scrim_renderer *const renderer = state->shown.renderer;
    const scrim_effect *const effect = renderer ? scrim_renderer_effect(renderer) : NULL;
    const char *const technique = effect ? scrim_effect_current_technique(effect)->name : "";
    const char *const status = state->error.code                                       ? "error"
                               : !renderer || !scrim_renderer_timeline(renderer).moves ? "still"
                               : state->playing                                        ? "playing"
                                                                                       : "paused";
    snprintf(title, sizeof title, "%s - %s%stransparency %s - %s - H for help - scrim", state->given->inputs.items[0],
             technique, *technique ? " - " : "", transparencies[renderer ? state->shown.scene->transparency : 0],
             status);
    char *const printable = printable_copy(title, false);
    SDL_SetWindowTitle(state->window, printable);
    free(printable);
}

void viewer_paint(viewer *state) {
    SDL_Surface *const screen = SDL_GetWindowSurface(state->window);
    state->needs_paint = false;
    if (!screen)
        return;
    paint_picture(screen, &state->picture);
    const uint32_t dark = SDL_MapRGB(screen->format, 20, 22, 26);
    int top = paint_panel(screen, state->error.message, 0, SDL_MapRGB(screen->format, 150, 20, 20));
    top = paint_panel(screen, state->notice, top, dark);
    paint_panel(screen, state->show_help ? viewer_help : "", top, dark);
    SDL_UpdateWindowSurface(state->window);
    set_title(state);
}
