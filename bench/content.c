#include "content.h"

#include <dlfcn.h>
#include <math.h>

#include "model.h"

#define TAU 6.28318530718f

static float random01(uint32_t *seed) {
    *seed = *seed * 1664525U + 1013904223U;
    return (float)(*seed >> 8) / 16777216.0f;
}

static float between(uint32_t *seed, float low, float high) { return low + (high - low) * random01(seed); }

void content_scatter(object *objects, uint32_t count, float radius, uint32_t first_translucent, uint32_t *seed) {
    for (uint32_t i = 0; i < count; i++) {
        object *o = &objects[i];
        o->position[2] = between(seed, 10, 22);
        o->position[0] = between(seed, -0.95f, 0.95f) * o->position[2];
        o->position[1] = between(seed, -0.52f, 0.52f) * o->position[2];
        o->radius = radius * between(seed, 0.6f, 1.4f);
        for (int c = 0; c < 3; c++)
            o->color[c] = between(seed, 0.3f, 1);
        const float alpha = between(seed, 0.25f, 0.75f);
        o->color[3] = i >= first_translucent ? alpha : 1;
    }
}

texture *content_texture(renderer *r, uint32_t size, bool sprite, uint32_t *seed) {
    uint8_t *texels = allocate((size_t)size * size, 4), *texel = texels;
    for (uint32_t y = 0; y < size; y++)
        for (uint32_t x = 0; x < size; x++, texel += 4) {
            const float base = (x * 8 / size ^ y * 8 / size) & 1 ? 190 : 110;
            for (int c = 0; c < 3; c++)
                texel[c] = (uint8_t)(base + 60 * random01(seed));
            const float distance = sprite ? hypotf((x + 0.5f) / size - 0.5f, (y + 0.5f) / size - 0.5f) : 0;
            texel[3] = (uint8_t)(255 * CLAMP(2 - 4 * distance, 0, 1));
        }
    texture *map = renderer_create_texture(r, size, size, texels);
    free(texels);
    return map;
}

/* ---- Meshes ---- */

mesh *content_points(renderer *r, const object *objects, uint32_t count) {
    return renderer_create_mesh(
        r, &(mesh_desc){{{"POSITION", 4}, {"COLOR", 4}}, .vertices = objects, .vertex_count = count, .points = true});
}

static void free_shape(const shape *s) {
    free(s->vertices);
    free(s->indices);
    free(s->texels);
}

/* Rings of vertices, each with its first one repeated, joined by pairs of triangles. */
static shape make_grid(uint32_t rings, uint32_t sides, vertex (*place)(float along, float around)) {
    shape grid = {.vertices = allocate((size_t)(rings + 1) * (sides + 1), sizeof(vertex)),
                  .indices = allocate((size_t)rings * sides, 6 * sizeof(uint32_t))};
    for (uint32_t ring = 0; ring <= rings; ring++)
        for (uint32_t side = 0; side <= sides; side++) {
            const uint32_t i = grid.vertex_count++, j = i + sides + 1;
            grid.vertices[i] = place((float)ring / (float)rings, (float)side / (float)sides);
            if (ring == rings || side == sides)
                continue;
            memcpy(grid.indices + grid.index_count, (uint32_t[]){i, j, i + 1, i + 1, j, j + 1}, 6 * sizeof(uint32_t));
            grid.index_count += 6;
        }
    return grid;
}

static mesh *upload_grid(renderer *r, uint32_t rings, uint32_t sides, vertex (*place)(float along, float around)) {
    const shape grid = make_grid(rings, sides, place);
    mesh *uploaded = renderer_create_mesh(r, &(mesh_desc){{{"POSITION", 3}, {"NORMAL", 3}, {"TEXCOORD", 2}},
                                                          grid.vertices,
                                                          grid.indices,
                                                          grid.vertex_count,
                                                          grid.index_count});
    free_shape(&grid);
    return uploaded;
}

static vertex on_torus(float along, float around) {
    const float a = TAU * along, b = TAU * around, reach = 0.7f + 0.3f * cosf(b);
    return (vertex){{reach * cosf(a), reach * sinf(a), 0.3f * sinf(b)},
                    {cosf(b) * cosf(a), cosf(b) * sinf(a), sinf(b)},
                    {2 * along, around}};
}

static vertex on_square(float along, float around) {
    return (vertex){{2 * along - 1, 1 - 2 * around, 0}, {0, 0, -1}, {along, around}};
}

static vertex on_tube(float along, float around) {
    const float b = TAU * around, reach = sinf(TAU / 2 * along) * (0.25f + 0.04f * cosf(9 * TAU * along));
    return (vertex){{reach * cosf(b), 2 * along - 1, reach * sinf(b)}, {cosf(b), 0, sinf(b)}, {around, 2 * along}};
}

mesh *content_torus(renderer *r, uint32_t rings, uint32_t sides) { return upload_grid(r, rings, sides, on_torus); }
mesh *content_square(renderer *r) { return upload_grid(r, 1, 1, on_square); }

/* ---- Skinning ---- */

typedef struct skinned_vertex {
    vertex plain;
    float weights[4], bones[4];
} skinned_vertex;

static shape load_model(const char *path) {
    void *module = dlopen("scrim-bench-model.so", RTLD_NOW);
    model_loader *load = module ? (model_loader *)dlsym(module, "bench_load_model") : NULL;
    if (!load)
        errx(EXIT_FAILURE, "%s", dlerror());
    return load(path);
}

/* The weights are a cubic B-spline's, so the skin bends smoothly. */
static skinned_vertex attach_to_chain(vertex plain) {
    const float place = CLAMP((plain.position[1] + 1) / 2, 0, 0.999f) * (BONE_COUNT - 3);
    const float first = floorf(place), t = place - first, s = 1 - t;
    return (skinned_vertex){
        plain,
        {s * s * s / 6, (4 - t * t * (6 - 3 * t)) / 6, (4 - s * s * (6 - 3 * s)) / 6, t * t * t / 6},
        {first, first + 1, first + 2, first + 3}};
}

mesh *content_skinned(renderer *r, const char *model_path, texture **map) {
    const shape body = model_path ? load_model(model_path) : make_grid(96, 36, on_tube);
    skinned_vertex *vertices = allocate(body.vertex_count, sizeof *vertices);
    for (uint32_t i = 0; i < body.vertex_count; i++)
        vertices[i] = attach_to_chain(body.vertices[i]);
    mesh *uploaded = renderer_create_mesh(
        r, &(mesh_desc){{{"POSITION", 3}, {"NORMAL", 3}, {"TEXCOORD", 2}, {"BLENDWEIGHT", 4}, {"BLENDINDICES", 4}},
                        vertices,
                        body.indices,
                        body.vertex_count,
                        body.index_count});
    if (body.texels)
        *map = renderer_create_texture(r, body.width, body.height, body.texels);
    free(vertices);
    free_shape(&body);
    return uploaded;
}

void content_pose(float bones[BONE_COUNT][3][4], float phase) {
    const float length = 2.0f / (BONE_COUNT - 3);
    float x = 0, y = -1 - length;
    for (int i = 0; i < BONE_COUNT; i++) {
        const float angle = 0.5f * sinf(phase + 0.45f * (float)i), c = cosf(angle), s = sinf(angle);
        const float rest = -1 + length * (float)(i - 1);
        memcpy(bones[i], (float[3][4]){{c, -s, 0, x + s * rest}, {s, c, 0, y - c * rest}, {0, 0, 1, 0}},
               sizeof bones[i]);
        x -= s * length;
        y += c * length;
    }
}
