#include "cpu/front/clip.h"

#include <math.h>

/* Not negative on the inside of the plane, which is numbered by its bit in an outcode. */
static double distance_to(const cpu_viewport *viewport, const float *const slots[3], scrim_primitive type,
                          const clip_vertex *vertex, int plane) {
    const double *position = vertex->position, w = position[3];
    switch (1 << plane) {
    case OUTSIDE_GUARD:
    case OUTSIDE_GUARD << 2: return position[plane / 2] - w * viewport->guard_low[plane / 2];
    case OUTSIDE_GUARD << 1:
    case OUTSIDE_GUARD << 3: return w * viewport->guard_high[plane / 2] - position[plane / 2];
    case OUTSIDE_NEAR: return position[2];
    case OUTSIDE_FAR: return w - position[2];
    case OUTSIDE_W: return w - SMALLEST_W;
    default: break;
    }
    double distance = 0;
    for (uint32_t i = 0; i < type; i++)
        if (vertex->weights[i] != 0)
            distance += vertex->weights[i] * slots[i][VERTEX_DISTANCE + plane - __builtin_ctz(OUTSIDE_DISTANCE)];
    return distance;
}

/* Always measured from the inside, so that two triangles cut their shared edge at the same point. */
static clip_vertex crossing(const clip_vertex *inside, double in, const clip_vertex *outside, double out) {
    const double t = in / (in - out), rest = out / (out - in);
    clip_vertex made = {.corner = -1};
    for (int i = 0; i < 4; i++)
        made.position[i] = inside->position[i] * rest + outside->position[i] * t;
    for (int i = 0; i < 3; i++)
        made.weights[i] = inside->weights[i] * rest + outside->weights[i] * t;
    return made;
}

static void cut_line(clip_polygon *line, const double distances[2]) {
    const int out = distances[1] < 0;
    if (distances[0] < 0 && distances[1] < 0)
        line->count = 0;
    else if (distances[out] < 0)
        line->vertices[out] = crossing(&line->vertices[!out], distances[!out], &line->vertices[out], distances[out]);
}

static void cut_polygon(clip_polygon *polygon, const double *distances) {
    clip_polygon kept;
    kept.count = 0;
    /* Rounding can dent a polygon, which then gains more vertices than a convex one could. */
    for (uint32_t i = 0; i < polygon->count && kept.count < MAX_CLIPPED_VERTICES; i++) {
        const uint32_t next = (i + 1) % polygon->count;
        const clip_vertex *from = &polygon->vertices[i], *to = &polygon->vertices[next];
        const bool inside = distances[i] >= 0;
        if (inside)
            kept.vertices[kept.count++] = *from;
        if (inside != (distances[next] >= 0) && kept.count < MAX_CLIPPED_VERTICES) {
            kept.vertices[kept.count] = inside ? crossing(from, distances[i], to, distances[next])
                                               : crossing(to, distances[next], from, distances[i]);
            kept.vertices[kept.count++].starts_edge = !inside && from->starts_edge;
        }
    }
    polygon->count = kept.count < 3 ? 0 : kept.count;
    memcpy(polygon->vertices, kept.vertices, polygon->count * sizeof *kept.vertices);
}

static uint32_t outcode(const cpu_viewport *viewport, const float *slots) {
    const linked_program *linked = &viewport->state->program->linked;
    const float w = slots[3];
    uint32_t code = w >= SMALLEST_W ? 0 : OUTSIDE_W;
    for (int axis = 0; axis < 2; axis++) {
        code |= slots[axis] < w * viewport->guard_low[axis] ? OUTSIDE_GUARD << 2 * axis : 0;
        code |= slots[axis] > w * viewport->guard_high[axis] ? OUTSIDE_GUARD << (2 * axis + 1) : 0;
    }
    if (!viewport->state->output.rasterizer.depth_clip_disable)
        code |= (slots[2] < 0 ? OUTSIDE_NEAR : 0) | (slots[2] > w ? OUTSIDE_FAR : 0);
    if (!isfinite(slots[0]) || !isfinite(slots[1]) || !isfinite(slots[2]) || !isfinite(w))
        code |= NOT_FINITE;
    for (uint32_t i = 0; i < linked->clip_distance_count + linked->cull_distance_count; i++) {
        const float distance = slots[VERTEX_DISTANCE + i];
        code |= distance >= 0 ? 0 : OUTSIDE_DISTANCE << i;
        code |= i < linked->clip_distance_count && !isfinite(distance) ? NOT_FINITE : 0;
    }
    return code;
}

void clip_primitive(const cpu_viewport *viewport, const float *const slots[3], scrim_primitive type,
                    clip_polygon *out) {
    uint32_t any = 0, all = UINT32_MAX;
    for (uint32_t i = 0; i < type; i++) {
        const uint32_t code = outcode(viewport, slots[i]);
        any |= code;
        all &= code;
        out->vertices[i] =
            (clip_vertex){{slots[i][0], slots[i][1], slots[i][2], slots[i][3]}, {i == 0, i == 1, i == 2}, (int)i, true};
    }
    out->count = all || any & NOT_FINITE ? 0 : type;

    const uint32_t clipping = (OUTSIDE_DISTANCE << viewport->state->program->linked.clip_distance_count) - 1;
    /* The near plane, or that of w, goes first: behind the eye the guard band's planes mean little. */
    for (uint32_t planes = any & clipping; planes && out->count;) {
        const int plane = 31 - __builtin_clz(planes & OUTSIDE_NEAR ? OUTSIDE_NEAR : planes);
        planes &= ~(1U << plane);
        double distances[MAX_CLIPPED_VERTICES] = {0};
        for (uint32_t i = 0; i < out->count; i++)
            distances[i] = distance_to(viewport, slots, type, &out->vertices[i], plane);
        if (type == SCRIM_PRIMITIVE_LINE)
            cut_line(out, distances);
        else
            cut_polygon(out, distances);
    }
}

int32_t clip_snap(float subpixels) {
    /* The margin lets through whatever rounding puts just outside, as the vector kernel does. */
    const float low = (GUARD_LOW - 1) * SUBPIXELS, high = (GUARD_HIGH + 1) * SUBPIXELS;
    return (int32_t)lrintf(subpixels > low ? MIN(subpixels, high) : low);
}

void clip_project(const cpu_viewport *viewport, const clip_vertex *vertex, screen_vertex *out) {
    float screen[3];
    out->inverse_w = 1 / MAX((float)vertex->position[3], SMALLEST_W);
    for (int axis = 0; axis < 3; axis++)
        screen[axis] = (float)vertex->position[axis] * out->inverse_w * viewport->scale[axis] + viewport->offset[axis];
    out->x = clip_snap(screen[0]);
    out->y = clip_snap(screen[1]);
    out->z = screen[2];
}
