/* Each shape is one or more grids, bent by a function of their texture coordinates. */
#include "scene/shapes.h"

#include <math.h>

/* Seen from outside, u runs to the right and v downwards. */
static void place_vertex(scrim_scene_shape shape, uint32_t face, scrim_vec2 uv, scrim_vec3 *position,
                         scrim_vec3 *normal) {
    static const scrim_vec3 faces[6][2] = {
        {{0, 1, 0}, {1, 0, 0}},  {{0, -1, 0}, {1, 0, 0}}, {{0, 0, -1}, {1, 0, 0}},
        {{0, 0, 1}, {-1, 0, 0}}, {{1, 0, 0}, {0, 0, 1}},  {{-1, 0, 0}, {0, 0, -1}},
    };
    if (shape == SCRIM_SCENE_CUBE || shape == SCRIM_SCENE_PLANE) {
        const scrim_vec3 right = faces[face][1], down = scrim_vec3_cross(faces[face][0], right);
        *normal = faces[face][0];
        *position = scrim_vec3_add(scrim_vec3_scale(right, 2 * uv.x - 1), scrim_vec3_scale(down, 2 * uv.y - 1));
        *position = scrim_vec3_add(*position, scrim_vec3_scale(*normal, shape == SCRIM_SCENE_CUBE));
        return;
    }
    /* The seam's two columns get the very same positions. */
    const float around = 2 * SCRIM_PI * fmodf(uv.x, 1), tube = 0.32f;
    const float down = shape == SCRIM_SCENE_SPHERE ? SCRIM_PI * uv.y : 2 * SCRIM_PI * fmodf(uv.y, 1);
    const scrim_vec3 outward = {-sinf(around), 0, cosf(around)};
    *normal = scrim_vec3_add(scrim_vec3_scale(outward, sinf(down)), (scrim_vec3){0, cosf(down), 0});
    *position = shape == SCRIM_SCENE_SPHERE
                    ? *normal
                    : scrim_vec3_add(scrim_vec3_scale(outward, 1 - tube), scrim_vec3_scale(*normal, tube));
}

const scrim_model *shapes_build(arena *memory, scrim_scene_shape shape) {
    static const struct {
        const char *name;
        uint32_t faces, columns, rows;
    } grids[] = {{0}, {"sphere", 1, 96, 48}, {"cube", 6, 1, 1}, {"torus", 1, 96, 48}, {"plane", 1, 64, 64}};
    static const scrim_model_material material = {"", .address_u = SCRIM_ADDRESS_WRAP, .address_v = SCRIM_ADDRESS_WRAP};
    const uint32_t columns = grids[shape].columns, rows = grids[shape].rows, pitch = columns + 1;
    const uint32_t vertex_count = grids[shape].faces * pitch * (rows + 1),
                   index_count = grids[shape].faces * columns * rows * 6;
    scrim_vec3 *const positions = ARENA_ARRAY(memory, scrim_vec3, vertex_count);
    scrim_vec3 *const normals = ARENA_ARRAY(memory, scrim_vec3, vertex_count);
    scrim_vec2 *const texcoords = ARENA_ARRAY(memory, scrim_vec2, vertex_count);
    uint32_t *const indices = ARENA_ARRAY(memory, uint32_t, index_count), *next = indices;
    scrim_bounds bounds = scrim_bounds_empty();
    for (uint32_t i = 0; i < vertex_count; i++) {
        const uint32_t column = i % pitch, row = i / pitch % (rows + 1);
        texcoords[i] = (scrim_vec2){(float)column / (float)columns, (float)row / (float)rows};
        place_vertex(shape, i / pitch / (rows + 1), texcoords[i], &positions[i], &normals[i]);
        bounds = scrim_bounds_include(bounds, positions[i]);
        const uint32_t cell[] = {i, i + 1, i + pitch, i + 1, i + pitch + 1, i + pitch};
        if (column < columns && row < rows)
            next = mempcpy(next, cell, sizeof cell);
    }
    scrim_subset *const subset = ARENA_NEW(memory, scrim_subset);
    *subset = (scrim_subset){.count = index_count, .material = {{1, 1, 1, 1}, {1, 1, 1, 1}, .power = 32}};
    scrim_model *const model = ARENA_NEW(memory, scrim_model);
    *model = (scrim_model){grids[shape].name,
                           "shape",
                           {vertex_count, positions, normals, .texcoords = {texcoords}, .indices = indices,
                            .index_count = index_count, .subsets = subset, .subset_count = 1},
                           &material,
                           index_count / 3,
                           .bounds = bounds};
    return model;
}
