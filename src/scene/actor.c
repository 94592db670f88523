#include "scene/actor.h"

#include "base/suggest.h"
#include "scene/effects/shading.h"
#include "scene/shapes.h"

static bool load_model(actor *result, assets *store, scrim_error *error) {
    const scrim_scene *const scene = store->scene;
    const scrim_scene_model *const desc = result->desc;
    if (!desc->path) {
        if (desc->shape < SCRIM_SCENE_SPHERE || desc->shape > SCRIM_SCENE_PLANE)
            return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "scrim_scene_model: needs a path or a shape");
        result->model = shapes_build(&store->memory, desc->shape);
        return true;
    }
    const scrim_model_options options = {store->files,
                                         store->warnings,
                                         color_is_given(scene->color_key),
                                         scrim_scene_color_to_hex(scene->color_key),
                                         .decode_normal_maps =
                                             scene->effect.path || desc->effect.path || desc->material_count,
                                         .threads = store->threads};
    result->model = result->file = scrim_model_load(desc->path, &options, error);
    return result->model;
}

static bool choose_animation(actor *result, const scrim_scene *scene, scrim_error *error) {
    const scrim_model *const model = result->model;
    /* The scene's choice passes over the props that stand beside an animated model. */
    const char *const name = result->desc->animation                             ? result->desc->animation
                             : model->animation_count || scene->model_count == 1 ? scene->animation
                                                                                 : NULL;
    if (name) {
        result->animation = scrim_model_find_animation(model, name, error);
        return result->animation;
    }
    if (model->animation_count && (scene->has_time || scene->duration > 0 || (scene->loop && !scene->turntable)))
        result->animation = model->animations;
    return true;
}

static bool applies_to(const scrim_scene_material *change, const scrim_model *model, uint32_t index) {
    char number[16];
    snprintf(number, sizeof number, "%u", index);
    return !change->name || strcmp(change->name, model->materials[index].name) == 0 ||
           strcmp(change->name, number) == 0;
}

static bool change_subset(assets *store, const scrim_scene_material *change, scrim_subset *subset, scrim_error *error) {
    scrim_material *const material = &subset->material;
    if (color_is_given(change->diffuse))
        material->diffuse = material->ambient = change->diffuse;
    material->ambient = color_is_given(change->ambient) ? change->ambient : material->ambient;
    material->specular = color_is_given(change->specular) ? change->specular : material->specular;
    material->emissive = color_is_given(change->emissive) ? change->emissive : material->emissive;
    if (change->power > 0 || (color_is_given(change->specular) && material->power <= 0))
        material->power = change->power > 0 ? change->power : 32;
    if (change->texture) {
        const stored_texture *const stored = assets_texture(store, change->texture, error);
        if (!stored)
            return false;
        subset->texture = stored->texture;
        subset->texture_alpha = stored->alpha;
    }
    if (change->phase || change->texture || color_is_given(change->diffuse))
        subset->phase = change->phase;
    subset->two_sided |= change->two_sided;
    return true;
}

static bool refuse_material(const scrim_model *model, const char *name, scrim_error *error) {
    suggestion meant = {name};
    for (uint32_t i = 0; i < model->geometry.subset_count; i++)
        suggest_offer(&meant, model->materials[i].name);
    return FAIL(error, SCRIM_ERROR_NOT_FOUND, "%s has no material '%s'%s", model->path, name,
                suggest_phrase(&meant, "", "; 'scrim info' lists them"));
}

static bool apply_material(actor *one, assets *store, const scrim_scene_material *change, bool with_effect,
                           scrim_error *error) {
    shading *effect = NULL;
    if (with_effect && change->effect.path && !(effect = shading_open(store, &change->effect, error)))
        return false;

    bool matched = !change->name;
    for (uint32_t i = 0; i < one->model->geometry.subset_count; i++) {

        if (!applies_to(change, one->model, i))
            continue;
        matched = true;
        scrim_subset subset = *scrim_mesh_subset(one->drawn->mesh, i);
        if (!change_subset(store, change, &subset, error) ||
            !scrim_mesh_set_subset(one->drawn->mesh, i, &subset, error))
            return false;
        one->subsets[i].unlit |= change->unlit;
        one->subsets[i].shading = effect ? effect : one->subsets[i].shading;
    }
    return matched || refuse_material(one->model, change->name, error);
}

/* An effect that fails to compile is a warning, as a missing one is, and its subsets fall back on fixed function. */
static bool open_instance(actor *one, assets *store, map *opened, uint32_t index, scrim_error *error) {
    const scrim_model_effect *const effect = one->model->materials[index].effect;
    const size_t known = opened->count;
    void **const slot = map_slot(opened, &store->memory, effect->path, strlen(effect->path));
    scrim_error cause;
    if (opened->count > known && !(*slot = shading_open(store, &(scrim_scene_effect){effect->path}, &cause))) {
        if (cause.code == SCRIM_ERROR_OUT_OF_MEMORY)
            return FAIL_MEMORY(error);
        warning_report(store->warnings, "%s", cause.message);
        warning_report(store->warnings, "%s: drawing without %s", one->model->path, effect->path);
    }
    actor_subset *const subset = &one->subsets[index];
    subset->shading = *slot;
    return !*slot || (subset->instance = shading_add_instance(*slot, store, effect, one->model->path, error));
}

static bool choose_effects(actor *one, assets *store, scrim_error *error) {
    if (one->desc->effect.path && !(one->shading = shading_open(store, &one->desc->effect, error)))
        return false;
    shading *const common = one->shading;
    map opened = {0};
    for (uint32_t i = 0; i < one->model->geometry.subset_count; i++) {
        const scrim_model_effect *const effect = one->model->materials[i].effect;
        if (one->subsets[i].shading)
            one->shading = NULL;
        else if (common)
            one->subsets[i].shading = common;
        else if (effect && effect->path && !open_instance(one, store, &opened, i, error))
            return false;
    }
    return true;
}

static bool finish_subset(actor *one, assets *store, uint32_t index, scrim_error *error) {
    actor_subset *const extra = &one->subsets[index];
    scrim_subset subset = *scrim_mesh_subset(one->drawn->mesh, index);
    const scrim_model_texture *const normal_map = one->model->materials[index].normal_map;
    extra->normal_map = normal_map ? one->drawn->textures[normal_map - one->model->textures] : NULL;
    if (one->shading)
        extra->shading = one->shading;
    else if (extra->shading)
        subset.own.effect = extra->shading->effect;
    if (subset.topology == SCRIM_TOPOLOGY_POINT_LIST && !extra->shading && subset.phase != SCRIM_PHASE_TRANSLUCENT) {
        subset.texture = assets_stand_in(store, STAND_IN_DISC, error);
        subset.texture_alpha = SCRIM_ALPHA_CUTOUT;
        subset.phase = SCRIM_PHASE_CUTOUT;
        if (!subset.texture)
            return false;
    }
    if (store->scene->transparency == SCRIM_TRANSPARENCY_OFF)
        subset.phase = SCRIM_PHASE_OPAQUE;
    one->has_translucent |= subset.phase == SCRIM_PHASE_TRANSLUCENT;
    return scrim_mesh_set_subset(one->drawn->mesh, index, &subset, error);
}

bool actor_load(actor *result, assets *store, const scrim_scene_model *desc, shading *shared, scrim_error *error) {
    const scrim_vec3 scale = vector_is_zero(desc->scale) ? (scrim_vec3){1, 1, 1} : desc->scale;
    const scrim_quat rotation = scrim_quat_yaw_pitch_roll(desc->rotation.y, desc->rotation.x, desc->rotation.z);
    *result = (actor){desc, .world = scrim_mat4_compose(scale, rotation, desc->position),
                      .mirrored = (scale.x < 0) ^ (scale.y < 0) ^ (scale.z < 0), .shading = shared};
    if (!load_model(result, store, error) || !choose_animation(result, store->scene, error))
        return false;
    const uint32_t subset_count = result->model->geometry.subset_count;
    result->subsets = ARENA_ARRAY(&store->memory, actor_subset, subset_count);
    result->drawn = result->file ? scrim_model_mesh_create_once(result->file, store->device, error)
                                 : scrim_model_mesh_create(result->model, store->device, error);
    if (!result->drawn)
        return false;
    for (uint32_t i = 0; i < desc->material_count; i++)
        if (!apply_material(result, store, &desc->materials[i], !shared, error))
            return false;
    if (!shared && !choose_effects(result, store, error))
        return false;
    for (uint32_t i = 0; i < subset_count; i++)
        if (!finish_subset(result, store, i, error))
            return false;
    return true;
}

void actor_release(actor *one) {
    scrim_model_mesh_destroy(one->drawn);
    scrim_model_destroy(one->file);
}
