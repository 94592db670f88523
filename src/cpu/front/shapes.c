#include "cpu/front/shapes.h"

#include <math.h>

#include "cpu/front/clip.h"

enum { HALF_PIXEL = SUBPIXELS / 2 };

static screen_vertex *corner_at(const cpu_program *program, uint8_t *corners, int n) {
    return (screen_vertex *)(corners + (size_t)n * program->vertex_stride);
}

static screen_vertex *copy_shifted(const cpu_program *program, const screen_vertex *from, float x, float y,
                                   screen_vertex *to) {
    memcpy(to, from, program->vertex_stride);
    to->x = clip_snap((float)from->x + x);
    to->y = clip_snap((float)from->y + y);
    return to;
}

bool shape_point(const cpu_program *program, const screen_vertex *center, float size, uint8_t *corners) {
    const float side = size * SUBPIXELS;
    for (int n = 0; n < 3; n++) {
        const float u = (float)(n & 1), v = (float)(n >> 1);
        screen_vertex *corner =
            copy_shifted(program, center, (u - 0.5f) * side, (v - 0.5f) * side, corner_at(program, corners, n));
        if (program->reads_point_coordinates) {
            corner->varyings[program->linked.varying_count] = u;
            corner->varyings[program->linked.varying_count + 1] = v;
        }
    }
    return size > 0;
}

bool shape_wide_line(const cpu_program *program, const screen_vertex *from, const screen_vertex *to, uint8_t *corners) {
    const double dx = to->x - from->x, dy = to->y - from->y, length = sqrt(dx * dx + dy * dy);
    for (int n = 0; n < 4 && length > 0; n++) {
        const double reach = (n & 1 ? 0.7 : -0.7) * SUBPIXELS / length;
        copy_shifted(program, n < 2 ? from : to, (float)(-dy * reach), (float)(dx * reach),
                     corner_at(program, corners, n));
    }
    return length > 0;
}

/* Along the major axis, in subpixels: the near side of the first pixel whose diamond the line has yet to leave when it
 * is at this end. A diamond owns its lower edges and bottom corner, and for a steep line its right corner too. */
static int32_t next_pixel_edge(const screen_vertex *end, bool steep, bool forward) {
    const int32_t x = ((end->x - 1) & (SUBPIXELS - 1)) + 1 - HALF_PIXEL;
    const int32_t y = ((end->y - 1) & (SUBPIXELS - 1)) + 1 - HALF_PIXEL;
    const int32_t distance = abs(x) + abs(y), along = steep ? y : x;
    const bool inside = distance < HALF_PIXEL || (distance == HALF_PIXEL && (y > 0 || (steep && y == 0 && x > 0)));
    const bool left_behind = !inside && (forward ? along > 0 : along < 0);
    const int32_t center = (steep ? end->y : end->x) - along;
    return center + (forward == left_behind ? HALF_PIXEL : -HALF_PIXEL);
}

/* The diamond rule lights one pixel in each column (or row, if steep) between two that the ends decide: the one whose
 * centre is within half a pixel of the line, the upper or the left one on a tie. */
bool shape_aliased_line(const cpu_program *program, const screen_vertex *from, const screen_vertex *to,
                        uint8_t *corners, scrim_rect *pixels) {
    const bool steep = abs(to->y - from->y) > abs(to->x - from->x), forward = steep ? to->y > from->y : to->x > from->x;
    const int32_t start = next_pixel_edge(from, steep, forward) / SUBPIXELS;
    const int32_t end = next_pixel_edge(to, steep, forward) / SUBPIXELS;
    *pixels = (scrim_rect){(MIN(from->x, to->x) >> SUBPIXEL_BITS) - 1, (MIN(from->y, to->y) >> SUBPIXEL_BITS) - 1,
                           (MAX(from->x, to->x) >> SUBPIXEL_BITS) + 2, (MAX(from->y, to->y) >> SUBPIXEL_BITS) + 2};
    *(steep ? &pixels->top : &pixels->left) = forward ? start : end;
    *(steep ? &pixels->bottom : &pixels->right) = forward ? end : start;
    for (int n = 0; n < 3; n++) {
        const float shift = n < 2 ? -HALF_PIXEL : HALF_PIXEL;
        copy_shifted(program, n == 1 ? to : from, steep ? shift : 0, steep ? 0 : shift, corner_at(program, corners, n));
    }
    return forward ? start < end : start > end;
}
