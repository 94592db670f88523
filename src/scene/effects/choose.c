/* Choosing each parameter's value. In falling order: the scene's, an EffectInstance's, a render target, a ResourceName,
 * a texture shader, the source that the parameter means, and the file's default. */
#include <math.h>

#include "scene/effects/procedural.h"
#include "scene/effects/shading.h"

enum { MAX_BOUND_ELEMENTS = 256 };

typedef struct chooser {
    shading *owner;
    assets *store;
    scrim_effect *effect;
    scrim_error *error;
} chooser;

scrim_parameter *shading_find_parameter(scrim_effect *effect, const char *name) {
    scrim_parameter *parameter = scrim_effect_parameter(effect, name);
    parameter = parameter ? parameter : scrim_effect_parameter_by_semantic(effect, name);
    scrim_parameter *const texture = parameter ? scrim_parameter_describe(parameter)->texture : NULL;
    return texture ? texture : parameter;
}

/* The value in `given` says who named it. */
static void **given_slot(shading *owner, assets *store, const scrim_parameter *parameter) {
    return map_slot(&owner->given, &store->memory, &parameter, sizeof parameter);
}

static bool scene_gives(const shading *owner, const scrim_parameter *parameter) {
    return map_get(&owner->given, &parameter, sizeof parameter) == owner;
}

static bool add_stand_in(const chooser *state, binding *link) {
    const source_kind kind = link->meaning.source;
    if (link->texture || !source_is_texture(kind))
        return true;
    link->texture = assets_stand_in(state->store,
                                    kind == SOURCE_NORMAL_MAP    ? STAND_IN_FLAT_NORMAL
                                    : kind == SOURCE_ENVIRONMENT ? STAND_IN_ENVIRONMENT
                                                                 : STAND_IN_WHITE,
                                    state->error);
    return link->texture;
}

/* ---- What the scene gives ---- */

/* One number fills a vector, and a colour without its alpha is opaque. */
static bool take_numbers(const chooser *state, const scrim_scene_parameter *value, binding *link) {
    const scrim_parameter_info *const info = scrim_parameter_describe(link->parameter);
    const uint32_t given = value->number_count, holds = info->rows * info->columns;
    const bool is_plain = info->kind == SCRIM_PARAMETER_NUMBERS && !info->elements;
    if (info->kind > SCRIM_PARAMETER_STRUCT)
        return FAIL(state->error, SCRIM_ERROR_INVALID_ARGUMENT, "'%s' is a %s, which takes no numbers", info->name,
                    info->type_name);
    if (is_plain && given != holds && !(info->rows == 1 && (given == 1 || (given == 3 && holds == 4))))
        return FAIL(state->error, SCRIM_ERROR_INVALID_ARGUMENT, "'%s' is a %s, which takes %u number%s and not %u",
                    info->name, info->type_name, holds, holds == 1 ? "" : "s", given);
    link->number_count = is_plain ? holds : given;
    float *const floats = ARENA_ARRAY(&state->store->memory, float, link->number_count);
    int32_t *const ints = ARENA_ARRAY(&state->store->memory, int32_t, link->number_count);
    for (uint32_t i = 0; i < link->number_count; i++) {
        const double number = i < given ? value->numbers[i] : given == 1 ? *value->numbers : 1;
        floats[i] = (float)number;
        ints[i] = (int32_t)(int64_t)fmin(fmax(number, INT32_MIN), UINT32_MAX);
    }
    link->floats = floats;
    if (info->kind == SCRIM_PARAMETER_NUMBERS && (info->type == SCRIM_SCALAR_INT || info->type == SCRIM_SCALAR_UINT))
        link->ints = ints;
    return true;
}

static bool take_value(const chooser *state, const scrim_scene_parameter *value, binding *link) {
    const scrim_parameter_info *const info = scrim_parameter_describe(link->parameter);
    if (value->source)
        return meaning_of_source(value->source, info, &link->meaning, state->error) && add_stand_in(state, link);
    if (value->numbers)
        return take_numbers(state, value, link);
    if (!parameter_takes_texture(info))
        return FAIL(state->error, SCRIM_ERROR_INVALID_ARGUMENT,
                    "'%s' is a %s, which takes numbers such as 1,0,0,1 or a @source, and not '%s'", info->name,
                    info->type_name, value->image);
    const stored_texture *const stored = assets_texture(state->store, value->image, state->error);
    link->texture = stored ? stored->texture : NULL;
    return stored;
}

static bool bind_given(const chooser *state, const scrim_scene_effect *desc, binding_list *list) {
    for (uint32_t i = 0; i < desc->parameter_count; i++) {
        const scrim_scene_parameter *const value = &desc->parameters[i];
        binding link = {shading_find_parameter(state->effect, value->name)};
        if (!link.parameter || (!value->source && !value->numbers && !value->image))
            continue;
        if (!take_value(state, value, &link))
            return false;
        *given_slot(state->owner, state->store, link.parameter) = state->owner;
        ARENA_PUSH(&state->store->memory, *list, link);
    }
    return true;
}

/* ---- What a parameter means ---- */

static bool bind_texture(const chooser *state, binding link, const scrim_parameter_info *info) {
    if (!script_find_target(&state->owner->script, state->store, link.parameter, &link.target, state->error))
        return false;
    if (link.target)
        link.meaning = (meaning){SOURCE_NONE};
    /* A Direct3D 9 host binds its texture to stage 0, whatever the sampler there is called. */
    if (info->kind == SCRIM_PARAMETER_SAMPLER && info->slot == 0 && info->dimension == SCRIM_RESOURCE_TEXTURE_2D &&
        !link.meaning.source)
        link.meaning.source = SOURCE_TEXTURE;
    const char *name = annotation_text(info->annotations, "ResourceName");
    name = name ? name : annotation_text(info->annotations, "SasResourceAddress");
    if (!name && annotation_text(info->annotations, "name") && strchr(annotation_text(info->annotations, "name"), '.'))
        name = annotation_text(info->annotations, "name");
    if (name && *name && !link.target &&
        !assets_named_texture(state->store, name, state->owner->desc.path, info->name, &link.texture, state->error))
        return false;
    if (!link.target && !link.texture &&
        !procedural_texture(state->store, &state->owner->desc, link.parameter, &link.texture, state->error))
        return false;
    /* The model's texture overrules the file's own only where a semantic asks for it. */
    if (link.texture && !info->semantic)
        link.meaning.source = SOURCE_NONE;
    if (!add_stand_in(state, &link))
        return false;
    return (!link.target && !link.texture) || ARENA_PUSH(&state->store->memory, state->owner->bindings, link);
}

static bool bind_automatically(const chooser *state, scrim_parameter *parameter, const scrim_parameter_info *global) {
    const scrim_parameter_info *const info = scrim_parameter_describe(parameter);
    binding_list *const bindings = &state->owner->bindings;
    if (scene_gives(state->owner, parameter))
        return true;
    const size_t before = bindings->count;
    /* An array whose first two elements mean nothing is left alone. */
    for (uint32_t i = 0; i < MIN(info->elements, MAX_BOUND_ELEMENTS) && (i < 2 || bindings->count > before); i++)
        if (!bind_automatically(state, scrim_parameter_element(parameter, i), global))
            return false;
    for (uint32_t i = 0; !info->elements && i < info->member_count; i++)
        if (!bind_automatically(state, scrim_parameter_member(parameter, i), global))
            return false;
    if (info->elements || (info->kind != SCRIM_PARAMETER_NUMBERS && !parameter_is_image(info)))
        return true;
    const binding link = {parameter, meaning_of_parameter(info, global)};
    if (parameter_is_image(info))
        return bind_texture(state, link, info);
    const bool scene_has_say = state->store->scene->light_count && source_is_light(link.meaning.source);
    if (link.meaning.source && !(global->has_default && link.meaning.yields_to_default && !scene_has_say))
        ARENA_PUSH(&state->store->memory, *bindings, link);
    return true;
}

/* An effect with lights of several types gets each of the scene's once. With one type, any light stands in. */
static void separate_light_types(binding_list *bindings) {
    bool has_directional = false;
    for (size_t i = 0; i < bindings->count; i++)
        has_directional |= bindings->items[i].meaning.light_type == SCRIM_LIGHT_DIRECTIONAL;
    for (size_t i = 0; i < bindings->count; i++) {
        const scrim_light_type type = bindings->items[i].meaning.light_type;
        bindings->items[i].only_its_type = has_directional && type && type != SCRIM_LIGHT_DIRECTIONAL;
    }
}

/* As a reset pulse does. */
static bool counts_a_loop(const script *code, const scrim_parameter *parameter) {
    for (size_t i = 0; i < code->steps.count; i++)
        if (code->steps.items[i].kind == STEP_LOOP && code->steps.items[i].parameter == parameter)
            return true;
    return false;
}

bool shading_choose_bindings(shading *owner, assets *store, scrim_effect *effect, scrim_error *error) {
    const chooser state = {owner, store, effect, error};
    binding_list given = {0};
    if (!bind_given(&state, &owner->desc, &given) || !bind_given(&state, &store->scene->effect, &given))
        return false;
    for (uint32_t i = 0; i < scrim_effect_parameter_count(effect); i++) {
        scrim_parameter *const parameter = scrim_effect_parameter_at(effect, i);
        const scrim_parameter_info *const info = scrim_parameter_describe(parameter);
        if ((scrim_parameter_is_used(parameter) || counts_a_loop(&owner->script, parameter)) &&
            !bind_automatically(&state, parameter, info))
            return false;
    }
    separate_light_types(&owner->bindings);
    for (size_t i = 0; i < given.count; i++)
        ARENA_PUSH(&store->memory, owner->bindings, given.items[i]);
    return true;
}

/* ---- What a .x file gives ---- */

/* Subsets share their effect, so a parameter that one of them sets needs a binding that gives the others its default.
 */
static bool keep_default(shading *owner, assets *store, scrim_parameter *parameter, uint32_t number_count,
                         scrim_error *error) {
    void **const slot = given_slot(owner, store, parameter);
    if (*slot)
        return true;
    *slot = store;
    float *const floats = number_count ? ARENA_ARRAY(&store->memory, float, number_count) : NULL;
    if (floats && !scrim_parameter_get_floats(parameter, floats, number_count, error))
        return false;
    ARENA_PUSH(&store->memory, owner->defaults, (binding){parameter, .floats = floats, .number_count = number_count});
    return true;
}

/* Exporters write all that their tool knew, so a value that the effect has no room for is passed over. */
static bool add_instance_value(const chooser *state, const scrim_model_parameter *value, const char *model_path,
                               instance *result) {
    binding link = {shading_find_parameter(state->effect, value->name)};
    if (!link.parameter || scene_gives(state->owner, link.parameter) || !scrim_parameter_is_used(link.parameter))
        return true;
    const scrim_parameter_info *const info = scrim_parameter_describe(link.parameter);
    const uint32_t room =
        info->kind == SCRIM_PARAMETER_NUMBERS ? info->rows * info->columns * MAX(info->elements, 1) : 0;
    if (value->type == SCRIM_MODEL_PARAMETER_STRING) {
        if (parameter_takes_texture(info) && *value->string &&
            !assets_named_texture(state->store, value->string, model_path, info->name, &link.texture, state->error))
            return false;
    } else if (value->type == SCRIM_MODEL_PARAMETER_INTEGER) {
        link.ints = (const int32_t *)&value->integer;
        link.number_count = MIN(1, room);
    } else {
        link.floats = value->floats;
        link.number_count = MIN(value->float_count, room);
    }
    return (!link.texture && !link.number_count) ||
           (keep_default(state->owner, state->store, link.parameter, room, state->error) &&
            ARENA_PUSH(&state->store->memory, result->bindings, link));
}

const instance *shading_add_instance(shading *owner, assets *store, const scrim_model_effect *values,
                                     const char *model_path, scrim_error *error) {
    instance *const result = ARENA_NEW(&store->memory, instance);
    for (uint32_t i = 0; i < values->parameter_count; i++)
        if (!add_instance_value(&(chooser){owner, store, owner->effect, error}, &values->parameters[i], model_path,
                                result))
            return NULL;
    return result;
}
