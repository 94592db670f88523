#include "model.h"

#include <scrim/model.h>

static void copy_texture(shape *body, const scrim_model *model) {
    for (uint32_t i = 0; i < model->texture_count && !body->texels; i++) {
        const scrim_image *image = model->textures[i].image;
        if (!image)
            continue;
        scrim_error error;
        body->width = image->width;
        body->height = image->height;
        body->texels = allocate((size_t)image->width * image->height, 4);
        if (!scrim_format_convert(SCRIM_FORMAT_RGBA8_UNORM, body->texels, image->format, image->data, image->width,
                                  image->height, &error))
            errx(EXIT_FAILURE, "%s", error.message);
    }
}

/* The chain of bones runs along y, so the model's longest axis is turned that way. */
static void copy_vertices(shape *body, const scrim_model *model) {
    const scrim_mesh_desc *geometry = &model->geometry;
    const scrim_vec3 half = scrim_vec3_scale(scrim_vec3_subtract(model->bounds.max, model->bounds.min), 0.5f);
    const scrim_vec3 center = scrim_vec3_add(model->bounds.min, half);
    const float longest = MAX(MAX(half.x, half.y), half.z);
    const int turn = longest == half.y ? 0 : longest == half.x ? 1 : 2;
    body->vertex_count = geometry->vertex_count;
    body->vertices = allocate(body->vertex_count, sizeof *body->vertices);
    for (uint32_t i = 0; i < body->vertex_count; i++) {
        const scrim_vec3 p = scrim_vec3_scale(scrim_vec3_subtract(geometry->positions[i], center), 1 / longest);
        const scrim_vec3 n =
            geometry->normals && scrim_vec3_length(geometry->normals[i]) > 0 ? geometry->normals[i] : p;
        const scrim_vec2 uv = geometry->texcoords[0] ? geometry->texcoords[0][i] : (scrim_vec2){p.x, p.y};
        vertex *v = &body->vertices[i];
        *v = (vertex){.uv = {uv.x, uv.y}};
        for (int axis = 0; axis < 3; axis++) {
            v->position[(axis + turn) % 3] = (float[]){p.x, p.y, p.z}[axis];
            v->normal[(axis + turn) % 3] = (float[]){n.x, n.y, n.z}[axis];
        }
    }
}

static void copy_triangles(shape *body, const scrim_model *model) {
    const scrim_mesh_desc *geometry = &model->geometry;
    body->indices = allocate(model->triangle_count, 3 * sizeof *body->indices);
    for (const scrim_subset *subset = geometry->subsets; subset < geometry->subsets + geometry->subset_count; subset++)
        if (subset->topology == SCRIM_TOPOLOGY_DEFAULT || subset->topology == SCRIM_TOPOLOGY_TRIANGLE_LIST)
            for (uint32_t i = subset->first; i < subset->first + subset->count; i++)
                body->indices[body->index_count++] = geometry->indices ? geometry->indices[i] : i;
}

shape bench_load_model(const char *path) {
    scrim_error error;
    scrim_model *model = scrim_model_load(path, NULL, &error);
    if (!model)
        errx(EXIT_FAILURE, "%s", error.message);
    if (!model->triangle_count)
        errx(EXIT_FAILURE, "%s has no triangles", path);
    shape body = {0};
    copy_vertices(&body, model);
    copy_triangles(&body, model);
    copy_texture(&body, model);
    scrim_model_destroy(model);
    return body;
}
