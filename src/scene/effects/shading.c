#include "scene/effects/shading.h"

#include "base/suggest.h"

/* The scene's own effect adds its macros, and with no file its technique and entry points too. */
static scrim_scene_effect merge(assets *store, const scrim_scene_effect *desc) {
    const scrim_scene_effect *const common = &store->scene->effect;
    scrim_scene_effect merged = *desc;
    if (desc == common) {
        merged.parameter_count = 0;
        return merged;
    }
    scrim_macro *const macros = ARENA_ARRAY(&store->memory, scrim_macro, desc->macro_count + common->macro_count);
    merged.macros = macros;
    merged.macro_count += common->macro_count;
    for (uint32_t i = 0; i < merged.macro_count; i++)
        macros[i] = i < desc->macro_count ? desc->macros[i] : common->macros[i - desc->macro_count];
    if (common->path)
        return merged;
    merged.technique = common->technique ? common->technique : desc->technique;
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
        merged.entries[stage] = common->entries[stage].name ? common->entries[stage] : desc->entries[stage];
    return merged;
}

/* The file with the vertex shader leads, since a mesh lays its vertices out for that. */
static bool open_files(shading *result, assets *store, scrim_error *error) {
    scrim_scene_effect desc = result->desc;
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
        desc.entries[stage].path = desc.entries[stage].path ? desc.entries[stage].path : desc.path;
    const char *const lead = desc.path = desc.entries[SCRIM_STAGE_VERTEX].path;
    result->effect = shading_open_file(store, &desc, error);
    for (scrim_stage stage = 0; result->effect && stage < SCRIM_STAGE_COUNT; stage++) {
        const bool is_sought = stage == SCRIM_STAGE_PIXEL || desc.entries[stage].name;
        if (!is_sought || strcmp(desc.entries[stage].path, lead) == 0)
            continue;
        scrim_scene_effect part = {desc.entries[stage].path, .macros = desc.macros, .macro_count = desc.macro_count};
        part.entries[stage] = desc.entries[stage];
        result->companions[stage] = shading_open_file(store, &part, error);
        if (!result->companions[stage])
            return false;
    }
    return result->effect;
}

/* The effect itself, and then its companions, with gaps. */
enum { PART_COUNT = SCRIM_STAGE_COUNT };
static scrim_effect *part_at(const shading *effect, int index) {
    return index ? effect->companions[index] : effect->effect;
}

static bool prepare(shading *result, assets *store, scrim_error *error) {
    if (!script_parse(&result->script, store, result->effect, error))
        return false;
    for (int i = 0; i < PART_COUNT; i++)
        if (part_at(result, i) && !shading_choose_bindings(result, store, part_at(result, i), error))
            return false;
    return true;
}

static void close_one(shading *effect) {
    for (int i = 0; i < PART_COUNT; i++)
        scrim_effect_destroy(part_at(effect, i));
    for (declared_target *declared = effect->script.targets; declared; declared = declared->next)
        scene_surface_release(&declared->image);
    scene_surface_release(&effect->input);
}

shading *shading_open(assets *store, const scrim_scene_effect *desc, scrim_error *error) {
    shading *const result = ARENA_NEW(&store->memory, shading);
    *result = (shading){merge(store, desc), .next = store->shadings};
    store->shadings = result;
    if (open_files(result, store, error)) {
        if (prepare(result, store, error))
            return result;
        error_prefix(error, "%s: ", desc->path);
    }
    store->shadings = result->next;
    close_one(result);
    return NULL;
}

void shading_close_all(assets *store) {
    for (shading *effect = store->shadings; effect; effect = effect->next)
        close_one(effect);
}

bool shading_reads(const shading *effect, source_kind first, source_kind last) {
    for (size_t i = 0; i < effect->bindings.count; i++)
        if (effect->bindings.items[i].meaning.source >= first && effect->bindings.items[i].meaning.source <= last)
            return true;
    return false;
}

bool shading_places_geometry(const shading *effect) {
    for (size_t i = 0; i < effect->bindings.count; i++)
        if (effect->bindings.items[i].meaning.projection && !effect->bindings.items[i].meaning.inverse)
            return true;
    return false;
}

bool shading_apply(const shading *effect, binding_scope scope, const moment *now, const subject *drawn,
                   scrim_error *error) {
    for (size_t i = 0; i < effect->defaults.count; i++)
        if (!binding_apply(&effect->defaults.items[i], now, drawn, error))
            return false;
    for (size_t i = 0; i < effect->bindings.count; i++) {
        const binding *const link = &effect->bindings.items[i];
        const bool is_due = scope == BIND_ALL || effect->defaults.count || link->meaning.source >= SOURCE_DIFFUSE;
        if (is_due && !binding_apply(link, now, drawn, error))
            return false;
    }
    return true;
}

/* ---- Checks ---- */

static void warn_of_no_value(const assets *store, const shading *effect, const scrim_parameter_info *info) {
    char example[64] = "NUMBERS";
    if (parameter_is_image(info))
        snprintf(example, sizeof example, "IMAGE (or =@texture)");
    else if (info->kind == SCRIM_PARAMETER_NUMBERS && info->rows > 1)
        snprintf(example, sizeof example, "@worldviewprojection (or another source, or %u numbers)",
                 info->rows * info->columns);
    else if (info->kind == SCRIM_PARAMETER_NUMBERS)
        snprintf(example, sizeof example, "%.*s", (int)(2 * info->columns - 1), "1,1,1,1");
    warning_report(store->warnings, "%s: %s %s%s is used but has no value; give it one with --set %s=%s",
                   effect->desc.path, info->type_name, info->name, info->elements ? "[]" : "", info->name, example);
}

static void warn_of_gaps(const assets *store, const shading *effect, scrim_effect *part) {
    for (uint32_t i = 0; i < scrim_effect_parameter_count(part); i++) {
        const scrim_parameter *const parameter = scrim_effect_parameter_at(part, i);
        const scrim_parameter_info *const info = scrim_parameter_describe(parameter);
        const char *const resource = annotation_text(info->annotations, "ResourceName");
        const bool lacks_value = parameter_is_image(info) ? !resource || !*resource
                                                          : info->kind <= SCRIM_PARAMETER_STRUCT && !info->has_default;
        if (lacks_value && scrim_parameter_is_used(parameter) && !scrim_parameter_is_set(parameter))
            warn_of_no_value(store, effect, info);
    }
}

/* `only` is the effect that must have the parameter, or NULL when any may. */
static bool check_name(const assets *store, const shading *only, const char *name, scrim_error *error) {
    const shading *const first = only ? only : store->shadings, *const end = only ? only->next : NULL;
    suggestion meant = {name};
    for (const shading *effect = first; effect != end; effect = effect->next)
        for (int i = 0; i < PART_COUNT; i++)
            if (part_at(effect, i) && shading_find_parameter(part_at(effect, i), name))
                return true;
    if (!first)
        return FAIL(error, SCRIM_ERROR_NOT_FOUND,
                    "there is no effect to take the parameter '%s'; name one with --effect", name);
    for (const shading *effect = first; effect != end; effect = effect->next)
        for (uint32_t i = 0; i < scrim_effect_parameter_count(effect->effect); i++)
            suggest_offer(&meant, scrim_parameter_describe(scrim_effect_parameter_at(effect->effect, i))->name);
    return FAIL(error, SCRIM_ERROR_NOT_FOUND, "%s has no parameter '%s'%s",
                first->next == end ? first->desc.path : "the scene", name,
                suggest_phrase(&meant, "", "; 'scrim info' lists an effect's"));
}

bool shading_check_all(assets *store, scrim_error *error) {
    const scrim_scene_effect *const common = &store->scene->effect;
    if (common->technique && !store->shadings)
        return FAIL(error, SCRIM_ERROR_NOT_FOUND, "there is no effect with a technique '%s'; name one with --effect",
                    common->technique);
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
        if (common->entries[stage].name && !store->shadings)
            return FAIL(error, SCRIM_ERROR_NOT_FOUND,
                        "there is no file to find the entry point '%s' in; name one with --effect",
                        common->entries[stage].name);
    for (uint32_t i = 0; i < common->parameter_count; i++)
        if (!check_name(store, NULL, common->parameters[i].name, error))
            return false;
    for (const shading *effect = store->shadings; effect; effect = effect->next) {
        for (uint32_t i = 0; i < effect->desc.parameter_count; i++)
            if (!check_name(store, effect, effect->desc.parameters[i].name, error))
                return false;
        /* Setting everything once finds values that do not fit, and shows what is left. */
        if (!shading_apply(effect, BIND_ALL, &(moment){.subject.radius = 1, .size = {1, 1}}, &(subject){0}, error)) {
            error_prefix(error, "%s: ", effect->desc.path);
            return false;
        }
        for (int i = 0; i < PART_COUNT; i++)
            if (part_at(effect, i))
                warn_of_gaps(store, effect, part_at(effect, i));
    }
    return true;
}
