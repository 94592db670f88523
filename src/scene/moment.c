#include "scene/moment.h"

#include <math.h>

/* A key light from the upper left, a soft fill from the right, and a rim from behind. No face gets much above 1. */
static const scrim_scene_light studio_lights[] = {
    {{.diffuse = {0.76f, 0.76f, 0.76f, 1}, .direction = {0.55f, -0.52f, 0.78f}}, true},
    {{.diffuse = {0.25f, 0.25f, 0.25f, 1}, .direction = {-0.9f, 0.15f, 0.55f}}, true},
    {{.diffuse = {0.3f, 0.3f, 0.3f, 1}, .direction = {-0.5f, -0.5f, -0.8f}}, true},
};
static const scrim_color studio_ambient = {0.27f, 0.27f, 0.27f, 1};

/* Shaders move vertices, so the clip planes leave far more room than the geometry needs. */
static lens lens_of(const scrim_scene_camera *camera, sphere everything, float aspect) {
    const scrim_vec3 sight = scrim_vec3_subtract(camera->target, camera->eye);
    const float distance = scrim_vec3_length(scrim_vec3_subtract(everything.center, camera->eye));
    const float reach = vector_is_zero(sight) ? everything.radius : MIN(everything.radius, scrim_vec3_length(sight));
    lens result = {.eye = camera->eye,
                   .forward = vector_is_zero(sight) ? (scrim_vec3){0, 0, 1} : scrim_vec3_normalize(sight)};
    result.view = scrim_mat4_look_at((scrim_vec3){0}, result.forward, camera->up);
    result.view = scrim_mat4_multiply(scrim_mat4_translation(scrim_vec3_scale(camera->eye, -1)), result.view);
    const bool orthographic = camera->ortho_height > 0;
    result.near_z =
        camera->near_z > 0 || orthographic ? camera->near_z : MAX((distance - everything.radius) / 40, reach / 200);
    result.far_z = camera->far_z > 0 ? camera->far_z : (MAX(distance, result.near_z) + everything.radius) * 100;
    if (result.near_z >= result.far_z)
        result.near_z = result.far_z / 1000;
    result.projection = orthographic ? scrim_mat4_orthographic(camera->ortho_height * aspect, camera->ortho_height,
                                                               result.near_z, result.far_z)
                                     : scrim_mat4_perspective(camera->fov, aspect, result.near_z, result.far_z);
    return result;
}

static scrim_light place_light(const scrim_scene_light *desc, const moment *now) {
    scrim_light light = desc->light;
    light.type = light.type ? light.type : SCRIM_LIGHT_DIRECTIONAL;
    light.diffuse = color_is_given(light.diffuse) ? light.diffuse : (scrim_color){1, 1, 1, 1};
    light.specular = color_is_given(light.specular) ? light.specular : light.diffuse;
    light.phi = light.phi > 0 ? light.phi : SCRIM_PI / 3;
    if (desc->follows_camera) {
        const scrim_mat4 to_world = scrim_mat4_transpose(now->camera.view);
        light.position = scrim_vec3_add(now->camera.eye, scrim_vec3_transform_direction(light.position, to_world));
        light.direction = scrim_vec3_transform_direction(light.direction, to_world);
    }
    if (vector_is_zero(light.direction))
        light.direction = light.type == SCRIM_LIGHT_DIRECTIONAL
                              ? now->camera.forward
                              : scrim_vec3_subtract(now->subject.center, light.position);
    light.direction = scrim_vec3_normalize(light.direction);
    if (light.type == SCRIM_LIGHT_DIRECTIONAL)
        light.position =
            scrim_vec3_add(now->subject.center, scrim_vec3_scale(light.direction, -4 * now->subject.radius));
    return light;
}

static scrim_vec3 turn_about(scrim_vec3 point, scrim_vec3 pivot, scrim_mat4 rotation) {
    return scrim_vec3_add(pivot, scrim_vec3_transform_direction(scrim_vec3_subtract(point, pivot), rotation));
}

moment moment_create(const scrim_scene *scene, const framing *frame, float turn, uint32_t width, uint32_t height) {
    scrim_scene_camera camera = frame->camera;
    if (turn != 0) {
        const scrim_mat4 rotation = scrim_mat4_rotation(frame->axis, -turn);
        camera.eye = turn_about(camera.eye, frame->pivot, rotation);
        camera.target = turn_about(camera.target, frame->pivot, rotation);
        camera.up = scrim_vec3_transform_direction(camera.up, rotation);
    }
    moment now = {lens_of(&camera, frame->everything, (float)width / (float)height),
                  .light_count =
                      scene->light_count ? MIN(scene->light_count, SCRIM_MAX_LIGHTS) : COUNT_OF(studio_lights),
                  .ambient = color_is_given(scene->ambient) ? scene->ambient : studio_ambient,
                  .subject = frame->subject, .size = {(float)width, (float)height}};
    for (uint32_t i = 0; i < now.light_count; i++)
        now.lights[i] = place_light(scene->light_count ? &scene->lights[i] : &studio_lights[i], &now);
    return now;
}

lens moment_light_lens(const moment *now, uint32_t light) {
    const scrim_light *const lamp = &now->lights[light < now->light_count ? light : 0];
    const float distance = scrim_vec3_length(scrim_vec3_subtract(now->subject.center, lamp->position));
    const float radius = now->subject.radius;
    const scrim_scene_camera camera = {
        .eye = lamp->position,
        .target = scrim_vec3_add(lamp->position, scrim_vec3_scale(lamp->direction, radius)),
        .up = {0, 1, 0},
        .fov = lamp->type == SCRIM_LIGHT_SPOT ? lamp->phi : 2 * asinf(MIN(radius / distance, 0.9f)),
        .near_z = MAX(distance - radius, radius / 20),
        .far_z = distance + 4 * radius,
    };
    return lens_of(&camera, now->subject, 1);
}
