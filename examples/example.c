#include "example.h"

#include <scrim/image.h>
#include <stdio.h>
#include <stdlib.h>

scrim_error error;

void example_fail(void) {
    fprintf(stderr, "%s\n", error.message);
    exit(1);
}

/* ---- Files ---- */

static scrim_file read_hlsl(const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", EXAMPLES_FOLDER, name);
    scrim_files *files = scrim_files_create(NULL, &error);
    scrim_file file;
    CHECK(files && scrim_files_read(files, path, &file, &error));
    scrim_files_destroy(files);
    return file;
}

scrim_effect *example_effect(scrim_device *device, const char *name) {
    scrim_file file = read_hlsl(name);
    scrim_effect *effect = scrim_effect_create(device, &(scrim_effect_desc){{file.data, file.size, name}}, &error);
    scrim_file_free(&file);
    CHECK(effect);
    return effect;
}

scrim_shader *example_shader(const char *name, const char *entry, const char *profile) {
    scrim_file file = read_hlsl(name);
    scrim_shader *shader = scrim_shader_compile(&(scrim_source){file.data, file.size, name}, entry, profile, &error);
    scrim_file_free(&file);
    CHECK(shader);
    return shader;
}

/* ---- The picture ---- */

static scrim_texture *make_target(scrim_device *device, scrim_format format, uint32_t samples) {
    const scrim_texture_desc desc = {
        .format = format, .width = WIDTH, .height = HEIGHT, .samples = samples, .target = true};
    scrim_texture *texture = scrim_texture_create(device, &desc, &error);
    CHECK(texture);
    return texture;
}

scrim_device *example_begin(uint32_t samples, scrim_color top, scrim_color bottom) {
    scrim_device *device = scrim_device_create(NULL, &error);
    CHECK(device);
    const scrim_targets targets = {.color[0].texture = make_target(device, SCRIM_FORMAT_RGBA8_UNORM, samples),
                                   .depth.texture = make_target(device, SCRIM_FORMAT_D32_FLOAT, samples)};
    CHECK(scrim_set_targets(device, &targets, &error));
    CHECK(scrim_clear_depth_stencil(device, &targets.depth, SCRIM_CLEAR_DEPTH, 1, 0, &error));

    scrim_effect *backdrop = example_effect(device, "backdrop.fx");
    CHECK(scrim_parameter_set_color(scrim_effect_parameter(backdrop, "Top"), top, &error));
    CHECK(scrim_parameter_set_color(scrim_effect_parameter(backdrop, "Bottom"), bottom, &error));
    CHECK(scrim_effect_begin(backdrop, 0, NULL, &error) && scrim_effect_begin_pass(backdrop, 0, &error));
    CHECK(scrim_draw(device, &(scrim_draw_desc){.count = 3}, &error));
    CHECK(scrim_effect_end(backdrop, &error));
    scrim_effect_destroy(backdrop);
    return device;
}

void example_end(scrim_device *device, const char *path) {
    static uint8_t pixels[HEIGHT][WIDTH][4];
    const scrim_subresource drawn = {scrim_get_state(device)->targets.color[0].texture};
    const scrim_subresource resolved = {make_target(device, SCRIM_FORMAT_RGBA8_UNORM, 1)};
    CHECK(scrim_resolve(resolved, drawn, &error) && scrim_texture_read(resolved, pixels, sizeof pixels, &error));
    CHECK(scrim_png_write(&(scrim_pixels){pixels, WIDTH, HEIGHT, .opaque = true}, path, &error));
    scrim_device_destroy(device);
}

scrim_mat4 example_view(scrim_vec3 eye, scrim_vec3 target) {
    return scrim_mat4_look_at(eye, target, (scrim_vec3){0, 1, 0});
}

scrim_mat4 example_projection(void) { return scrim_mat4_perspective(0.6f, (float)WIDTH / HEIGHT, 0.5f, 200); }

/* ---- Shapes ---- */

scrim_vec3 example_sphere(float u, float v) {
    const float radius = v < 1 ? sinf(SCRIM_PI * v) : 0, turn = 2 * SCRIM_PI * fmodf(u, 1);
    return (scrim_vec3){radius * cosf(turn), cosf(SCRIM_PI * v), radius * sinf(turn)};
}

scrim_vec3 example_floor(float u, float v) { return (scrim_vec3){2 * u - 1, 0, 1 - 2 * v}; }

static scrim_vec3 trefoil(float t) {
    return scrim_vec3_scale((scrim_vec3){2 * sinf(2 * t) - sinf(t), 2 * cosf(2 * t) + cosf(t), sinf(3 * t)}, 0.28f);
}

scrim_vec3 example_knot(float u, float v) {
    const float t = 2 * SCRIM_PI * fmodf(u, 1), turn = 2 * SCRIM_PI * fmodf(v, 1);
    const scrim_vec3 along = scrim_vec3_normalize(scrim_vec3_subtract(trefoil(t + 0.01f), trefoil(t - 0.01f)));
    const scrim_vec3 side = scrim_vec3_normalize(scrim_vec3_cross(along, (scrim_vec3){0, 0, 1}));
    const scrim_vec3 out =
        scrim_vec3_add(scrim_vec3_scale(side, cosf(turn)), scrim_vec3_scale(scrim_vec3_cross(side, along), sinf(turn)));
    return scrim_vec3_add(trefoil(t), scrim_vec3_scale(out, 0.16f));
}

void example_add(example_shapes *shapes, example_surface *surface, float scale, scrim_vec3 offset,
                 scrim_subset subset) {
    enum { ACROSS = 160, DOWN = 64 };
    scrim_mesh_desc *desc = &shapes->desc;
    subset.first = desc->index_count;
    for (uint32_t y = 0; y <= DOWN; y++) {
        for (uint32_t x = 0; x <= ACROSS; x++) {
            const uint32_t at = desc->vertex_count++, below = at + ACROSS + 1;
            const scrim_vec2 uv = shapes->texcoords[at] = (scrim_vec2){(float)x / ACROSS, (float)y / DOWN};
            shapes->positions[at] = scrim_vec3_add(scrim_vec3_scale(surface(uv.x, uv.y), scale), offset);
            const uint32_t quad[] = {at, at + 1, below, below, at + 1, below + 1};
            for (size_t i = 0; x < ACROSS && y < DOWN && i < COUNT_OF(quad); i++)
                shapes->indices[desc->index_count++] = quad[i];
        }
    }
    subset.count = desc->index_count - subset.first;
    shapes->subsets[desc->subset_count++] = subset;
    desc->positions = shapes->positions;
    desc->texcoords[0] = shapes->texcoords;
    desc->indices = shapes->indices;
    desc->subsets = shapes->subsets;
}
