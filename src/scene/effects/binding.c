#include "scene/effects/binding.h"

static scrim_mat4 matrix_value(const meaning *wanted, const moment *now, const subject *drawn) {
    const lens camera = wanted->of_light ? moment_light_lens(now, wanted->light) : now->camera;
    scrim_mat4 product = wanted->world ? scrim_mat4_or_identity(drawn->world) : scrim_mat4_identity();
    if (wanted->view)
        product = scrim_mat4_multiply(product, camera.view);
    if (wanted->projection)
        product = scrim_mat4_multiply(product, camera.projection);
    if (wanted->inverse)
        product = scrim_mat4_inverse(product);
    return wanted->transpose ? scrim_mat4_transpose(product) : product;
}

static scrim_vec4 all(float value) { return (scrim_vec4){value, value, value, value}; }

static scrim_vec4 opaque(scrim_color color) { return (scrim_vec4){color.r, color.g, color.b, 1}; }

/* A position has a `w` of 1, and a direction 0. */
static scrim_vec4 in_space(scrim_vec3 v, float w, const meaning *wanted, const moment *now, const subject *drawn) {
    scrim_vec4 result = {v.x, v.y, v.z, w};
    if (wanted->view)
        return scrim_vec4_transform(result, now->camera.view);
    if (!wanted->world)
        return result;
    result = scrim_vec4_transform(result, scrim_mat4_inverse(scrim_mat4_or_identity(drawn->world)));
    v = scrim_vec3_normalize((scrim_vec3){result.x, result.y, result.z});
    return w != 0 ? result : (scrim_vec4){v.x, v.y, v.z, 0};
}

/* A light that the scene lacks is black, in a place that keeps a shader's arithmetic finite. */
static scrim_vec4 light_value(const binding *link, const moment *now, const subject *drawn) {
    const meaning *const wanted = &link->meaning;
    scrim_light light = {.position = now->lights[0].position, .direction = now->lights[0].direction};
    uint32_t count = 0;
    for (uint32_t i = 0; i < now->light_count; i++)
        if ((!link->only_its_type || now->lights[i].type == wanted->light_type) && count++ == wanted->light)
            light = now->lights[i];
    const float *const attenuation = light.attenuation;
    switch (wanted->source) {
    case SOURCE_LIGHT_COUNT: return all((float)count);
    case SOURCE_AMBIENT_LIGHT: return opaque(wanted->light || link->only_its_type ? light.ambient : now->ambient);
    case SOURCE_LIGHT_COLOR: return opaque(light.diffuse);
    case SOURCE_LIGHT_SPECULAR: return opaque(light.specular);
    case SOURCE_LIGHT_POSITION: return in_space(light.position, 1, wanted, now, drawn);
    case SOURCE_LIGHT_DIRECTION: return in_space(light.direction, 0, wanted, now, drawn);
    case SOURCE_TO_LIGHT: return in_space(scrim_vec3_scale(light.direction, -1), 0, wanted, now, drawn);
    case SOURCE_LIGHT_RANGE: return all(!light.type ? 0 : light.range > 0 ? light.range : now->camera.far_z);
    default:
        return attenuation[0] + attenuation[1] + attenuation[2] > 0
                   ? (scrim_vec4){attenuation[0], attenuation[1], attenuation[2], 0}
                   : (scrim_vec4){1, 0, 0, 0};
    }
}

static scrim_vec4 material_value(source_kind kind, const subject *drawn) {
    const scrim_material material =
        drawn->subset ? drawn->subset->material : (scrim_material){{1, 1, 1, 1}, {1, 1, 1, 1}};
    /* pow(x, 0) would light every pixel. */
    const float power = MAX(material.power, 1);
    switch (kind) {
    case SOURCE_DIFFUSE:
        return (scrim_vec4){material.diffuse.r, material.diffuse.g, material.diffuse.b, material.diffuse.a};
    case SOURCE_AMBIENT: return opaque(material.ambient);
    /* Frank Luna's shaders keep the power in the specular colour's alpha. */
    case SOURCE_SPECULAR: return (scrim_vec4){material.specular.r, material.specular.g, material.specular.b, power};
    case SOURCE_EMISSIVE: return opaque(material.emissive);
    case SOURCE_POWER: return all(material.power > 0 ? material.power : 32);
    case SOURCE_OPACITY: return all(material.diffuse.a);
    default: return all(drawn->subset && drawn->subset->texture);
    }
}

static scrim_vec4 vector_value(const binding *link, const moment *now, const subject *drawn) {
    const float width = now->size[0], height = now->size[1];
    switch (link->meaning.source) {
    case SOURCE_EYE: return in_space(now->camera.eye, 1, &link->meaning, now, drawn);
    case SOURCE_VIEW_DIRECTION: return in_space(now->camera.forward, 0, &link->meaning, now, drawn);
    case SOURCE_NEAR: return all(now->camera.near_z);
    case SOURCE_FAR: return all(now->camera.far_z);
    case SOURCE_VIEWPORT: return (scrim_vec4){width, height, 1 / width, 1 / height};
    case SOURCE_WIDTH: return all(width);
    case SOURCE_HEIGHT: return all(height);
    case SOURCE_TEXEL: return (scrim_vec4){1 / width, 1 / height, width, height};
    case SOURCE_TIME: return all((float)now->time);
    case SOURCE_ELAPSED: return all((float)now->elapsed);
    case SOURCE_RESET: return all(now->first);
    case SOURCE_ZERO: return all(0);
    case SOURCE_ONE: return all(link->meaning.tenfold ? 10 : 1);
    default:
        return source_is_light(link->meaning.source) ? light_value(link, now, drawn)
                                                     : material_value(link->meaning.source, drawn);
    }
}

/* To an effect on a model, "the scene's texture" is the material's; to a full-screen one, "the texture" is the scene.
 */
static scrim_texture *texture_value(source_kind kind, const subject *drawn) {
    switch (kind) {
    case SOURCE_TEXTURE:
    case SOURCE_SCENE: return drawn->subset ? drawn->subset->texture : drawn->scene;
    case SOURCE_NORMAL_MAP: return drawn->normal_map;
    case SOURCE_SPHERE_MAP: return drawn->subset ? drawn->subset->sphere_map : NULL;
    default: return NULL;
    }
}

bool binding_apply(const binding *link, const moment *now, const subject *drawn, scrim_error *error) {
    scrim_parameter *const parameter = link->parameter;
    const source_kind kind = link->meaning.source;
    if (link->target)
        return scrim_parameter_set_texture(parameter, link->target->textures[SURFACE_SINGLE], error);
    if (link->ints)
        return scrim_parameter_set_ints(parameter, link->ints, link->number_count, error);
    if (link->floats)
        return scrim_parameter_set_floats(parameter, link->floats, link->number_count, error);
    /* FX Composer's files call any colour DIFFUSE, even the one that they clear to. */
    if (source_is_material(kind) && !source_is_texture(kind) && !drawn->subset &&
        scrim_parameter_describe(parameter)->has_default)
        return true;
    if (kind == SOURCE_MATRIX)
        return scrim_parameter_set_matrix(parameter, matrix_value(&link->meaning, now, drawn), error);
    if (kind && !source_is_texture(kind))
        return scrim_parameter_set_vector(parameter, vector_value(link, now, drawn), error);
    scrim_texture *const texture = texture_value(kind, drawn);
    return scrim_parameter_set_texture(parameter, texture ? texture : link->texture, error);
}
