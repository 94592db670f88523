/* From a file's material to a subset's: its values made fit to draw with, and its files found. */
#include <math.h>

#include "base/text.h"
#include "base/values.h"
#include "formats/model/model.h"

void model_reserve_textures(loader *load, model_state *state, size_t subset_count) {
    const size_t room = MIN(3 * subset_count, MODEL_MAX_TEXTURES);
    state->model.textures = state->textures = ARENA_ARRAY(&state->memory, scrim_model_texture, room);
    state->image_of_texture = ARENA_ARRAY(&load->scratch, model_image *, room);
}

static const char *find_file(loader *load, model_state *state, const char *name, scrim_find reach, const char *role,
                             bool warn) {
    scrim_error error;
    const char *path = scrim_files_find(load->options.files, name, load->path, reach, &error);
    if (!path && error.code != SCRIM_ERROR_NOT_FOUND)
        loader_fail(load, error.code, "%s", error.message);
    if (!path && warn)
        loader_warn(load, "the %s %s", role, error.message);
    return model_keep_string(state, path);
}

static model_image *image_for(loader *load, model_state *state, const scrim_model_texture *texture,
                              const source_texture *source) {
    void **slot = source->data
                      ? map_slot(&state->images_by_origin, &load->scratch, &source->data, sizeof source->data)
                      : map_slot(&state->images_by_origin, &load->scratch, texture->path, strlen(texture->path));
    if (!*slot) {
        model_image *image = ARENA_NEW(&state->memory, model_image);
        image->label = texture->name;
        image->path = source->data ? NULL : texture->path;
        image->data = source->data;
        image->size = source->size;
        ARENA_PUSH(&state->memory, state->images, image);
        *slot = image;
    }
    return *slot;
}

typedef enum texture_role { ROLE_BASE, ROLE_SPHERE, ROLE_NORMAL } texture_role;

static const scrim_model_texture *use_texture(loader *load, model_state *state, const source_texture *source,
                                              texture_role role) {
    static const char *const roles[] = {"texture", "sphere map", "normal map"};
    if (!source->name || !source->name[strspn(source->name, " ")])
        return NULL;
    const bool wanted = role != ROLE_NORMAL || load->options.decode_normal_maps;
    void **slot = map_slot(&state->textures_by_name, &load->scratch, source->name, strlen(source->name));
    scrim_model_texture *texture = *slot;
    if (!texture) {
        loader_check_limit(load, state->model.texture_count + 1, MODEL_MAX_TEXTURES, "textures");
        *slot = texture = &state->textures[state->model.texture_count++];
        texture->name = model_keep_string(state, source->name);
        texture->embedded = source->data != NULL;
        texture->path = texture->embedded ? state->model.path
                                          : find_file(load, state, source->name, SCRIM_FIND_IMAGE, roles[role], wanted);
        if (texture->path)
            state->image_of_texture[texture - state->textures] = image_for(load, state, texture, source);
    }
    model_image *image = state->image_of_texture[texture - state->textures];
    if (image) {
        image->wanted |= wanted;
        image->keyed |= role == ROLE_BASE && load->options.use_color_key;
    }
    return texture;
}

static const scrim_model_effect *use_effect(loader *load, model_state *state, const scrim_model_effect *source) {
    if (!source->name)
        return NULL;
    void **first = map_slot(&state->effects_by_name, &load->scratch, source->name, strlen(source->name));
    scrim_model_parameter *parameters =
        arena_copy(&state->memory, source->parameters, source->parameter_count * sizeof *parameters);
    for (scrim_model_parameter *p = parameters; p < parameters + source->parameter_count; p++) {
        p->name = model_keep_string(state, p->name);
        p->string = model_keep_string(state, p->string);
        p->floats = p->floats ? arena_copy(&state->memory, p->floats, p->float_count * sizeof *p->floats) : NULL;
    }
    scrim_model_effect *effect = ARENA_NEW(&state->memory, scrim_model_effect);
    *effect = (scrim_model_effect){
        .name = model_keep_string(state, source->name),
        .path = *first ? ((const scrim_model_effect *)*first)->path
                       : find_file(load, state, source->name, SCRIM_FIND_NEARBY, "effect", true),
        .parameters = parameters,
        .parameter_count = source->parameter_count,
    };
    *first = effect;
    return effect;
}

static float finite_or(float value, float otherwise) { return isfinite(value) ? value : otherwise; }

static scrim_color settle_color(scrim_color color, float otherwise, float alpha) {
    return (scrim_color){finite_or(color.r, otherwise), finite_or(color.g, otherwise), finite_or(color.b, otherwise),
                         alpha};
}

/* A power below 1, which exporters write for "dull", would flood the face with the specular colour. */
static scrim_material settle_colors(const source_material *source) {
    const scrim_material *given = &source->colors;
    const float alpha = source->phase == SCRIM_PHASE_OPAQUE ? 1 : CLAMP(finite_or(given->diffuse.a, 1), 0, 1);
    const float power = MAX(finite_or(given->power, 0), 0);
    return (scrim_material){
        .diffuse = settle_color(given->diffuse, 1, alpha),
        .ambient = settle_color(given->diffuse, 1, 1),
        .specular = settle_color(power >= 1 ? given->specular : (scrim_color){0}, 0, 1),
        .emissive = settle_color(given->emissive, 0, 1),
        .power = power,
    };
}

void model_apply_material(loader *load, model_state *state, source_material *source, scrim_subset *subset,
                          scrim_model_material *material) {
    *subset = (scrim_subset){
        .material = settle_colors(source),
        .sphere_map_adds = source->sphere_map_adds,
        .phase = source->phase,
        .alpha_cutoff = source->alpha_cutoff,
        .two_sided = source->two_sided,
    };
    if (source->result) {
        *material = *source->result;
        return;
    }
    material->name = model_keep_string(state, source->name);
    material->texture = use_texture(load, state, &source->texture, ROLE_BASE);
    material->sphere_map = use_texture(load, state, &source->sphere_map, ROLE_SPHERE);
    material->normal_map = use_texture(load, state, &source->normal_map, ROLE_NORMAL);
    material->address_u = source->address_u ? source->address_u : SCRIM_ADDRESS_WRAP;
    material->address_v = source->address_v ? source->address_v : SCRIM_ADDRESS_WRAP;
    material->effect = use_effect(load, state, &source->effect);
    source->result = material;
}

void model_apply_texture(const scrim_model_texture *texture, scrim_subset *subset) {
    scrim_material *colors = &subset->material;
    subset->texture_alpha = texture->alpha;
    /* Modelling programs show a texture in place of the colour, so nobody saw that it was black. Where the texture has
     * alpha, as a shadow's does, or the format has a phase of its own, black is meant. */
    const bool gives_only_color = texture->image && texture->alpha == SCRIM_ALPHA_OPAQUE && !subset->phase;
    if (gives_only_color && color_is_black(colors->diffuse) && color_is_black(colors->emissive)) {
        colors->ambient = (scrim_color){1, 1, 1, 1};
        colors->diffuse = (scrim_color){1, 1, 1, colors->diffuse.a};
    }
}
