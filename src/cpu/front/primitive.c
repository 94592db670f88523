/* The general way for a primitive into the bins: clipped, given vertices of its own, and made into triangles. */
#include <math.h>

#include "cpu/front/clip.h"
#include "cpu/front/shapes.h"

enum { LARGEST_VERTEX = sizeof(screen_vertex) + (MAX_VARYINGS + 4) * sizeof(float) };

typedef struct placement {
    cpu_worker *worker;
    const cpu_program *program;
    const scrim_rasterizer_state *rasterizer;
    const vertex_group *from; /* the group of the shaded vertices */
    const cpu_viewport *viewport;
    uint32_t id, stride;
    scrim_rect bounds;
    uint32_t layer;
    uint32_t count;
    _Alignas(16) uint8_t vertices[MAX_CLIPPED_VERTICES * LARGEST_VERTEX];
} placement;

static screen_vertex *vertex_at(placement *place, uint32_t n) {
    return (screen_vertex *)(place->vertices + (size_t)n * place->stride);
}

static size_t group_size(const placement *place, uint32_t vertex_count) {
    return sizeof(vertex_group) + (size_t)vertex_count * place->stride;
}

static vertex_group *new_group(const placement *place, uint32_t vertex_count, uint32_t flags) {
    vertex_group *group = worker_alloc(place->worker, group_size(place, vertex_count));
    if (group)
        *group = (vertex_group){place->viewport, place->from->draw,       place->from->uniforms,
                                place->id,       (uint16_t)place->stride, (uint16_t)flags};
    return group;
}

/* Returns whether it touches any tile. */
static bool bin_corners(const placement *place, const vertex_group *group, uint32_t a, uint32_t b, uint32_t c) {
    const screen_vertex *u = group_vertex(group, a), *v = group_vertex(group, b),
                        *w = group_vertex(group, c & ~RECTANGLE);
    const scrim_rect touched = {MIN(MIN(u->x, v->x), w->x) >> SUBPIXEL_BITS,
                                MIN(MIN(u->y, v->y), w->y) >> SUBPIXEL_BITS,
                                (MAX(MAX(u->x, v->x), w->x) + SUBPIXELS - 1) >> SUBPIXEL_BITS,
                                (MAX(MAX(u->y, v->y), w->y) + SUBPIXELS - 1) >> SUBPIXEL_BITS};
    const scrim_rect pixels =
        rect_intersect(group->flags & GROUP_LINE ? *group_line_pixels(group) : touched, place->bounds);
    if (pixels.left >= pixels.right || pixels.top >= pixels.bottom || screen_area(u, v, w) == 0)
        return false;
    const tile_range tiles = {pixels.left >> TILE_SHIFT, pixels.top >> TILE_SHIFT, (pixels.right - 1) >> TILE_SHIFT,
                              (pixels.bottom - 1) >> TILE_SHIFT};
    const bin_entry entry = {group, {(uint16_t)a, (uint16_t)b, (uint16_t)c}, place->worker->bins.chunk};
    bins_add_spanning(place->worker, place->layer, tiles, entry);
    return true;
}

static void place_point(placement *place, float size) {
    vertex_group *group = new_group(place, 3, GROUP_FRONT);
    if (group && !(shape_point(place->program, vertex_at(place, 0), size, group->vertices) &&
                   bin_corners(place, group, 0, 1, 2 | RECTANGLE)))
        heap_undo(&place->worker->heap, group, group_size(place, 3));
}

static void place_line(placement *place, uint32_t start, uint32_t end, uint32_t facing) {
    const screen_vertex *from = vertex_at(place, start), *to = vertex_at(place, end);
    const bool wide = place->rasterizer->multisample_enable;
    /* An aliased line's pixels take the place of a fourth vertex. */
    vertex_group *group = new_group(place, 4, facing | (wide ? 0 : GROUP_LINE));
    if (!group)
        return;
    const bool covers = wide ? shape_wide_line(place->program, from, to, group->vertices)
                             : shape_aliased_line(place->program, from, to, group->vertices, group_line_pixels(group));
    const bool first = covers && bin_corners(place, group, 0, 1, 2);
    const bool second = covers && wide && bin_corners(place, group, 1, 3, 2);
    if (!first && !second)
        heap_undo(&place->worker->heap, group, group_size(place, 4));
}

/* The edges of a wireframe take the bias of their triangle, which the tiles never see. */
static void bias_wireframe(placement *place) {
    const screen_vertex *a = vertex_at(place, 0), *b = vertex_at(place, 1), *c = vertex_at(place, 2);
    const float scale = SUBPIXELS / (float)screen_area(a, b, c), z1 = b->z - a->z, z2 = c->z - a->z;
    const float slope_x = fabsf((z1 * (float)(c->y - a->y) - z2 * (float)(b->y - a->y)) * scale);
    const float slope_y = fabsf((z2 * (float)(b->x - a->x) - z1 * (float)(c->x - a->x)) * scale);
    const float bias = state_depth_bias(place->viewport->state, isfinite(scale) ? MAX(slope_x, slope_y) : 0,
                                        MAX(MAX(fabsf(a->z), fabsf(b->z)), fabsf(c->z)));
    for (uint32_t i = 0; i < place->count; i++)
        vertex_at(place, i)->z += bias;
}

static void place_polygon(placement *place, const clip_polygon *polygon, uint32_t rectangle) {
    int64_t areas[MAX_CLIPPED_VERTICES] = {0}, area = 0;
    for (uint32_t i = 2; i < place->count; i++)
        area += areas[i] = screen_area(vertex_at(place, 0), vertex_at(place, i - 1), vertex_at(place, i));
    const bool clockwise = area > 0 || (area == 0 && place->rasterizer->front_counter_clockwise);
    if (!keeps_winding(place->rasterizer, clockwise))
        return;

    if (place->rasterizer->wireframe) {
        const uint32_t facing = clockwise != place->rasterizer->front_counter_clockwise ? GROUP_FRONT : GROUP_BACK;
        bias_wireframe(place);
        for (uint32_t i = 0; i < place->count; i++)
            if (polygon->vertices[i].starts_edge)
                place_line(place, i, (i + 1) % place->count, facing);
        return;
    }
    vertex_group *group = new_group(place, place->count, 0);
    if (!group)
        return;
    memcpy(group->vertices, place->vertices, (size_t)place->count * group->stride);
    /* Snapping can turn a sliver of the fan over, and it would then cover samples twice. */
    for (uint32_t i = 2; i < place->count; i++)
        if ((areas[i] > 0) == clockwise)
            bin_corners(place, group, 0, i - 1, i | rectangle);
}

/* Every vertex gets the first corner's flat values, so it no longer matters which comes first. */
static void mix_varyings(const cpu_program *program, const screen_vertex *const corners[3], const float *const slots[3],
                         scrim_primitive type, const clip_vertex *vertex, screen_vertex *out) {
    const linked_program *linked = &program->linked;
    for (uint32_t i = 0; i < linked->varying_count; i++) {
        const scrim_interpolation mode = linked->varyings[i].interpolation;
        const int source = mode == SCRIM_INTERPOLATE_FLAT ? 0 : vertex->corner;
        if (source >= 0) {
            memcpy(&out->varyings[i], &corners[source]->varyings[i], sizeof(float));
            continue;
        }
        double value = corners[0]->varyings[i];
        for (uint32_t n = 1; n < type; n++)
            value += vertex->weights[n] * (mode == SCRIM_INTERPOLATE_LINEAR ? slots[n][3] / vertex->position[3] : 1) *
                     ((double)corners[n]->varyings[i] - corners[0]->varyings[i]);
        out->varyings[i] = (float)value;
    }
    if (program->reads_point_coordinates)
        out->varyings[linked->varying_count] = out->varyings[linked->varying_count + 1] = 0;
}

static uint32_t chosen_index(bool written, const float *slots, vertex_slot slot, uint32_t count) {
    const uint32_t index = written ? float_bits(slots[slot]) : 0;
    return index < count ? index : 0;
}

void primitive_place(cpu_worker *worker, const shaded_vertices *vertices, scrim_primitive type, const uint32_t *corners,
                     uint32_t id) {
    const cpu_state *state = vertices->group->draw->state;
    const linked_program *linked = &state->program->linked;
    const float *slots[3];
    const screen_vertex *shaded[3];
    for (uint32_t i = 0; i < 3; i++) {
        slots[i] = shaded_slots(vertices, corners[i < type ? i : 0] & ~RECTANGLE);
        shaded[i] = group_vertex(vertices->group, corners[i < type ? i : 0] & ~RECTANGLE);
    }
    const cpu_viewport *viewport =
        &state->viewports[chosen_index(linked->writes_viewport, slots[0], VERTEX_VIEWPORT, state->viewport_count)];
    clip_polygon polygon;
    clip_primitive(viewport, slots, type, &polygon);
    if (polygon.count == 0)
        return;

    placement place; /* not zeroed, for its size */
    place.worker = worker;
    place.program = state->program;
    place.rasterizer = &state->output.rasterizer;
    place.from = vertices->group;
    place.viewport = viewport;
    place.id = id;
    place.stride = vertices->group->stride;
    place.bounds = rect_intersect(viewport->bounds, worker->pass->region);
    place.layer = chosen_index(linked->writes_layer, slots[0], VERTEX_LAYER, worker->pass->layers);
    place.count = polygon.count;
    for (uint32_t i = 0; i < polygon.count; i++) {
        clip_project(viewport, &polygon.vertices[i], vertex_at(&place, i));
        mix_varyings(state->program, shaded, slots, type, &polygon.vertices[i], vertex_at(&place, i));
    }

    if (type == SCRIM_PRIMITIVE_POINT)
        place_point(&place, linked->writes_point_size ? slots[0][VERTEX_POINT_SIZE] : 1);
    else if (type == SCRIM_PRIMITIVE_LINE)
        place_line(&place, 0, 1, GROUP_FRONT);
    else
        place_polygon(&place, &polygon, corners[2] & RECTANGLE);
}
