/* scrim info, for models and scenes. */
#include <scrim/model.h>

#include "command/commands.h"
#include "common/json.h"

static const char *const phases[] = {"automatic", "opaque", "cutout", "translucent"};

static uint32_t vertices_per_primitive(const scrim_subset *subset) {
    return subset->topology == SCRIM_TOPOLOGY_POINT_LIST ? 1 : subset->topology == SCRIM_TOPOLOGY_LINE_LIST ? 2 : 3;
}

static const char *const primitives[] = {NULL, "points", "lines", "triangles"};

static scrim_bounds bounds_of(const scrim_model *model) {
    return model->bounds.min.x <= model->bounds.max.x ? model->bounds : (scrim_bounds){0};
}

/* ---- As JSON ---- */

static json_t *texture_json(const scrim_model_texture *texture) {
    if (!texture)
        return json_null();
    return json_pack("{so so sb so*}", "named", json_text(texture->name), "found", json_text(texture->path), "embedded",
                     texture->embedded, "size",
                     texture->image ? json_pack("[ii]", texture->image->width, texture->image->height) : NULL);
}

static json_t *subset_json(const scrim_subset *subset, const scrim_model_material *named) {
    const scrim_material *const colors = &subset->material;
    json_t *const material = json_pack(
        "{so so so so so so sb}", "name", json_text(named->name), "diffuse", json_floats(&colors->diffuse.r, 4),
        "ambient", json_floats(&colors->ambient.r, 3), "specular", json_floats(&colors->specular.r, 3), "emissive",
        json_floats(&colors->emissive.r, 3), "power", json_float(colors->power), "two_sided", subset->two_sided);
    const uint32_t corners = vertices_per_primitive(subset);
    return json_pack("{sI so ss so so so so}", primitives[corners], (json_int_t)(subset->count / corners), "material",
                     material, "phase", phases[subset->phase], "texture", texture_json(named->texture), "normal_map",
                     texture_json(named->normal_map), "sphere_map", texture_json(named->sphere_map), "effect",
                     named->effect ? json_pack("{so so}", "named", json_text(named->effect->name), "found",
                                               json_text(named->effect->path))
                                   : json_null());
}

static void print_model_json(const scrim_model *model) {
    json_t *const subsets = json_array(), *const animations = json_array();
    for (uint32_t i = 0; i < model->geometry.subset_count; i++)
        json_array_append_new(subsets, subset_json(&model->geometry.subsets[i], &model->materials[i]));
    for (uint32_t i = 0; i < model->animation_count; i++)
        json_array_append_new(animations, json_pack("{so so}", "name", json_text(model->animations[i].name), "duration",
                                                    json_float((float)model->animations[i].duration)));
    const scrim_bounds bounds = bounds_of(model);
    json_print(json_pack("{so ss so sI sI sI sI s{so so} si si so so}", "file", json_text(model->path), "kind", "model",
                         "format", json_text(model->format), "vertices", (json_int_t)model->geometry.vertex_count,
                         "triangles", (json_int_t)model->triangle_count, "lines", (json_int_t)model->line_count,
                         "points", (json_int_t)model->point_count, "bounds", "min", json_floats(&bounds.min.x, 3),
                         "max", json_floats(&bounds.max.x, 3), "frames", model->frame_count, "bones", model->bone_count,
                         "subsets", subsets, "animations", animations));
}

/* ---- As text ---- */

static void print_file(const char *role, const char *name, const char *path) {
    print_text(stdout, "      %s '%s': %s", role, name, path ? path : "not found");
    putchar('\n');
}

static void print_texture(const char *role, const scrim_model_texture *texture) {
    if (texture)
        print_file(role, texture->name, texture->embedded ? "embedded" : texture->path);
}

static void print_subset(uint32_t index, const scrim_subset *subset, const scrim_model_material *named) {
    const scrim_color diffuse = subset->material.diffuse;
    const uint32_t corners = vertices_per_primitive(subset);
    print_text(stdout, "  %2u  '%s': %u %s, %s%s, diffuse %.3g,%.3g,%.3g,%.3g", index, named->name,
               subset->count / corners, primitives[corners], phases[subset->phase],
               subset->two_sided ? ", two-sided" : "", diffuse.r, diffuse.g, diffuse.b, diffuse.a);
    putchar('\n');
    print_texture("texture", named->texture);
    print_texture("normal map", named->normal_map);
    print_texture("sphere map", named->sphere_map);
    if (named->effect)
        print_file("effect", named->effect->name, named->effect->path);
}

static void print_model(const scrim_model *model) {
    const scrim_bounds box = bounds_of(model);
    print_text(stdout, "%s: %u triangles, %u lines, %u points, %u vertices, %u frames, %u bones", model->path,
               model->triangle_count, model->line_count, model->point_count, model->geometry.vertex_count,
               model->frame_count, model->bone_count);
    printf("\nbounds: %g,%g,%g to %g,%g,%g\nsubsets:\n", box.min.x, box.min.y, box.min.z, box.max.x, box.max.y,
           box.max.z);
    for (uint32_t i = 0; i < model->geometry.subset_count; i++)
        print_subset(i, &model->geometry.subsets[i], &model->materials[i]);
    if (model->animation_count)
        puts("animations:");
    for (uint32_t i = 0; i < model->animation_count; i++) {
        print_text(stdout, "  %2u  '%s': %.4g s", i, model->animations[i].name, model->animations[i].duration);
        putchar('\n');
    }
}

static bool describe_model(const options *given, const char *input, const job *work, scrim_error *error) {
    const scrim_color key = work->scene->color_key;
    const scrim_model_options loading = {work->files, work->warnings, key.a > 0, scrim_scene_color_to_hex(key)};
    scrim_model *const model = scrim_model_load(input, &loading, error);
    if (!model)
        return false;
    (given->json ? print_model_json : print_model)(model);
    scrim_model_destroy(model);
    return true;
}

/* ---- Scenes: what a script needs in order to share out the frames and ship the files ---- */

static void print_scene(const options *given, const char *input, const job *work) {
    const scrim_timeline timeline = scrim_renderer_timeline(work->renderer);
    const scrim_pixels shape = scrim_renderer_shape(work->renderer);
    const scrim_scene *const scene = work->scene;
    if (given->json) {
        json_t *const files = json_array();
        for (size_t i = 0; i < scrim_files_read_count(work->files); i++)
            json_array_append_new(files, json_text(scrim_files_read_path(work->files, i)));
        json_print(json_pack("{so ss s[ii] si sf si si si so}", "file", json_text(input), "kind", "scene", "size",
                             shape.width, shape.height, "frames", timeline.frame_count, "fps", timeline.fps, "models",
                             scene->model_count, "emitters", scene->emitter_count, "screen_effects",
                             scene->screen_effect_count, "files", files));
        return;
    }
    print_text(stdout, "%s: %ux%u, %u frames at %g a second, %u models, %u emitters, %u screen effects", input,
               shape.width, shape.height, timeline.frame_count, timeline.fps, scene->model_count, scene->emitter_count,
               scene->screen_effect_count);
    puts("\nfiles:");
    for (size_t i = 0; i < scrim_files_read_count(work->files); i++) {
        print_text(stdout, "  %s", scrim_files_read_path(work->files, i));
        putchar('\n');
    }
}

static bool describe_scene(const options *given, const char *input, job *work, scrim_error *error) {
    scrim_device *const device = scrim_device_create(&(scrim_device_desc){SCRIM_BACKEND_CPU}, error);
    const bool loaded = device && job_load(work, given, device, error);
    if (loaded)
        print_scene(given, input, work);
    job_close(work);
    scrim_device_destroy(device);
    return loaded;
}

bool describe_input(const options *given, const char *input, job *work, scrim_error *error) {
    switch (input_kind_of(input)) {
    case INPUT_EFFECT: return describe_effect(given, work, error);
    case INPUT_SCENE: return describe_scene(given, input, work, error);
    default: return describe_model(given, input, work, error);
    }
}
