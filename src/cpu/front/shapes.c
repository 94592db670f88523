#include "cpu/front/shapes.h"

#include <math.h>

#include "cpu/front/clip.h"

enum { HALF_PIXEL = SUBPIXELS / 2 };

static screen_vertex *corner_at(const cpu_program *program, uint8_t *corners, int n) {
    return (screen_vertex *)(corners + (size_t)n * program->vertex_stride);
}

static screen_vertex *copy_shifted(const cpu_program *program, const screen_vertex *from, float x, float y,
                                   screen_vertex *to) {
    memmove(to, from, program->vertex_stride);
    to->x = clip_snap((float)from->x + x);
    to->y = clip_snap((float)from->y + y);
    return to;
}

void shape_point(const cpu_program *program, const screen_vertex *center, float size, uint8_t *corners) {
    const float side = size * SUBPIXELS;
    for (int n = 0; n < 4; n++) {
        const float u = (float)(n & 1), v = (float)(n >> 1);
        screen_vertex *corner =
            copy_shifted(program, center, (u - 0.5f) * side, (v - 0.5f) * side, corner_at(program, corners, n));
        if (program->reads_point_coordinates) {
            corner->varyings[program->linked.varying_count] = u;
            corner->varyings[program->linked.varying_count + 1] = v;
        }
    }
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

/* The vertex at `t` of the way along the line on the screen, where t may be a little outside 0..1. */
static void slide(const cpu_program *program, const screen_vertex *from, const screen_vertex *to, double t,
                  screen_vertex *out) {
    memcpy(out, from, program->vertex_stride);
    if (!(from->inverse_w + t * ((double)to->inverse_w - from->inverse_w) > 0))
        t = CLAMP(t, 0, 1);
    const double inverse_w = from->inverse_w + t * ((double)to->inverse_w - from->inverse_w);
    out->z = (float)(from->z + t * ((double)to->z - from->z));
    out->inverse_w = (float)inverse_w;
    for (uint32_t i = 0; i < program->linked.varying_count; i++) {
        const scrim_interpolation mode = program->linked.varyings[i].interpolation;
        const double weight = mode == SCRIM_INTERPOLATE_LINEAR ? t : t * to->inverse_w / inverse_w;
        if (mode != SCRIM_INTERPOLATE_FLAT)
            out->varyings[i] = (float)(from->varyings[i] + weight * ((double)to->varyings[i] - from->varyings[i]));
    }
}

/* The diamond rule lights one pixel in each column (or row, if steep) between two that the ends decide. So does a
 * parallelogram one pixel thick, whose ends are moved along the line to the sides of those columns. */
bool shape_aliased_line(const cpu_program *program, const screen_vertex *from, const screen_vertex *to,
                        uint8_t *corners) {
    const int32_t dx = to->x - from->x, dy = to->y - from->y;
    const bool steep = abs(dy) > abs(dx);
    const int32_t major = steep ? dy : dx, minor = steep ? dx : dy;
    const int32_t edges[2] = {next_pixel_edge(from, steep, major > 0), next_pixel_edge(to, steep, major > 0)};
    if (major > 0 ? edges[0] >= edges[1] : edges[0] <= edges[1])
        return false;

    /* A line exactly between two rows belongs to the upper, but the fill rule gives a falling edge to the lower. */
    const int32_t tie_break = !steep && (int64_t)dx * dy > 0;
    for (int end = 0; end < 2; end++) {
        const double t = (double)(edges[end] - (steep ? from->y : from->x)) / major;
        const int32_t across = (steep ? from->x : from->y) + (int32_t)lrint(t * minor) - tie_break;
        screen_vertex *first = corner_at(program, corners, 2 * end);
        slide(program, from, to, t, first);
        first->x = steep ? across - HALF_PIXEL : edges[end];
        first->y = steep ? edges[end] : across - HALF_PIXEL;
        copy_shifted(program, first, steep ? SUBPIXELS : 0, steep ? 0 : SUBPIXELS,
                     corner_at(program, corners, 2 * end + 1));
    }
    return true;
}
