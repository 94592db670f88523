/* Techniques and passes: loading them, and compiling the shaders that they name. */
#include "base/error.h"
#include "effect/effect.h"

static const char *const stage_names[] = {"vertex", "geometry", "pixel"};

/* ---- Loading ---- */

/* A shader that an earlier pass named stays in force, as it would on a device. */
static void survey_pass(effect_technique *technique, uint32_t index, scrim_pass_info *info) {
    effect_pass *pass = &technique->passes[index];
    if (index > 0)
        memcpy(pass->shaders, pass[-1].shaders, sizeof pass->shaders);
    for (uint32_t i = 0; i < pass->states.count; i++) {
        const assignment *state = &pass->states.items[i];
        info->sets |= state->row->sets;
        technique->targets |= TARGET_BIT(state->row->target);
        if (state->row->target != TARGET_SHADER)
            pass->dynamic |= state->dynamic;
        else if (state->row->offset < SCRIM_STAGE_COUNT)
            pass->shaders[state->row->offset] = state;
    }
}

static bool load_technique(scrim_effect *effect, effect_technique *technique, const hlsl_technique *declared,
                           scrim_error *error) {
    scrim_pass_info *infos = ARENA_ARRAY(&effect->memory, scrim_pass_info, declared->pass_count);
    technique->passes = ARENA_ARRAY(&effect->memory, effect_pass, declared->pass_count);
    technique->info = (scrim_technique_info){.name = declared->name,
                                             .group = declared->group ? declared->group : "",
                                             .version = declared->version,
                                             .annotations = effect_load_annotations(effect, declared->annotations),
                                             .passes = infos,
                                             .pass_count = declared->pass_count};
    for (uint32_t i = 0; i < declared->pass_count; i++) {
        const hlsl_pass *pass = &declared->passes[i];
        const char **names = ARENA_ARRAY(&effect->memory, const char *, pass->states.count);
        for (uint32_t n = 0; n < pass->states.count; n++)
            names[n] = pass->states.items[n].name;
        infos[i] = (scrim_pass_info){pass->name, effect_load_annotations(effect, pass->annotations), names,
                                     pass->states.count};
        if (!effect_load_states(effect, HLSL_OBJECT_NONE, pass->states, &technique->passes[i].states, error))
            return false;
        survey_pass(technique, i, &infos[i]);
    }
    return true;
}

/* Declares what `technique11 { pass { VertexShader = ...; } }` would. */
static const hlsl_technique *declare_entry_points(scrim_effect *effect, const scrim_entry_point *entries) {
    static const char *const states[] = {"VertexShader", "GeometryShader", "PixelShader"};
    static const char *const profiles[] = {"vs_5_0", "gs_5_0", "ps_5_0"};
    arena *memory = &effect->memory;
    hlsl_state *items = ARENA_ARRAY(memory, hlsl_state, SCRIM_STAGE_COUNT);
    hlsl_pass *pass = ARENA_NEW(memory, hlsl_pass);
    hlsl_technique *technique = ARENA_NEW(memory, hlsl_technique);
    *pass = (hlsl_pass){"", .states.items = items};
    *technique = (hlsl_technique){"", .version = 11, .passes = pass, .pass_count = 1};
    for (uint32_t stage = 0; stage < SCRIM_STAGE_COUNT; stage++) {
        if (!entries[stage].name)
            continue;
        const char *profile = entries[stage].profile ? entries[stage].profile : profiles[stage];
        hlsl_value *value = ARENA_NEW(memory, hlsl_value);
        *value = (hlsl_value){HLSL_VALUE_OBJECT, .count = 1, .object = effect->declared->object_count + stage};
        scrim_entry_point *entry = &effect->objects[value->object].entry;
        *entry =
            (scrim_entry_point){arena_print(memory, "%s", entries[stage].name), arena_print(memory, "%s", profile)};
        items[pass->states.count++] = (hlsl_state){states[stage], entry->name, HLSL_NONE, false, value, 1};
    }
    return pass->states.count ? technique : NULL;
}

bool effect_load_techniques(scrim_effect *effect, const scrim_entry_point *entries, scrim_error *error) {
    const hlsl_technique *declared = declare_entry_points(effect, entries);
    effect->technique_count = declared ? 1 : effect->declared->technique_count;
    declared = declared ? declared : effect->declared->techniques;
    effect->techniques = ARENA_ARRAY(&effect->memory, effect_technique, effect->technique_count);
    effect->technique = effect->technique_count ? effect->techniques : NULL;
    for (uint32_t i = 0; i < effect->technique_count; i++)
        if (!load_technique(effect, &effect->techniques[i], &declared[i], error))
            return false;
    return true;
}

/* ---- Compiling ---- */

static const effect_shader *compile(scrim_effect *effect, const effect_object *object, scrim_error *error) {
    const void *key = object->entry.name ? (const void *)object : object->declared->program;
    void **slot = map_slot(&effect->shaders, &effect->memory, &key, sizeof key);
    if (slot && !*slot)
        *slot = ARENA_NEW(&effect->memory, effect_shader);
    effect_shader *compiled = slot ? *slot : NULL;
    if (!compiled) {
        FAIL_MEMORY(error);
        return NULL;
    }
    if (!compiled->shader && object->entry.name)
        compiled->shader = hlsl_effect_compile_entry(effect->declared, object->entry.name, object->entry.profile,
                                                     &compiled->bindings, error);
    else if (!compiled->shader)
        compiled->shader = hlsl_effect_compile(effect->declared, object->declared->program, &compiled->bindings, error);
    return compiled->shader ? compiled : NULL;
}

static bool prepare_shader(scrim_effect *effect, effect_object *object, const assignment *state, scrim_error *error) {
    if (!object->entry.name && !object->declared->program)
        return true;
    if (!object->shader)
        object->shader = compile(effect, object, error);
    if (!object->shader)
        return false;
    const scrim_shader_info *info = scrim_shader_reflect(object->shader->shader);
    for (uint32_t i = 0; i < info->resource_count; i++)
        effect_learn_dimension(effect, object->shader->bindings.resources[i], info->resources[i].kind);
    const scrim_stage stage = info->stage;
    const bool streams = object->declared->stream_output[0] != NULL;
    const bool streams_vertices = streams && stage == SCRIM_STAGE_VERTEX && state->row->offset == SCRIM_STAGE_GEOMETRY;
    if (stage != state->row->offset && !streams_vertices)
        return FAIL(error, SCRIM_ERROR_COMPILE, "%s: error: %s is given a %s shader", state->place, state->row->name,
                    stage_names[stage]);
    return !streams || object->stream_layout || effect_make_stream_layout(effect, object, state->place, error);
}

static bool prepare_states(scrim_effect *effect, assignments states, scrim_error *error) {
    for (uint32_t n = 0; n < states.count; n++) {
        const assignment *state = &states.items[n];
        if (state->unsupported)
            return FAIL(error, SCRIM_ERROR_UNSUPPORTED, "%s: error: scrim does not support %s%s", state->place,
                        state->row->type->unsupported ? "" : "this value of ", state->row->name);
        for (uint32_t i = 0; i < effect_count_choices(state); i++) {
            effect_object *object = &effect->objects[state->value->object + i];
            if (state->row->target == TARGET_SHADER ? !prepare_shader(effect, object, state, error)
                                                    : !prepare_states(effect, object->states, error))
                return false;
        }
    }
    return true;
}

static bool prepare_technique(scrim_effect *effect, effect_technique *technique, scrim_error *error) {
    for (uint32_t i = 0; i < technique->info.pass_count; i++)
        if (!prepare_states(effect, technique->passes[i].states, error))
            return false;
    technique->compiled = true;
    return true;
}

/* ---- The interface ---- */

uint32_t scrim_effect_technique_count(const scrim_effect *effect) { return effect->technique_count; }

const scrim_technique_info *scrim_effect_technique_at(const scrim_effect *effect, uint32_t index) {
    return index < effect->technique_count ? &effect->techniques[index].info : NULL;
}

const scrim_technique_info *scrim_effect_technique(const scrim_effect *effect, const char *name) {
    const char *bar = name ? strchr(name, '|') : NULL;
    for (uint32_t i = 0; name && i < effect->technique_count; i++) {
        const scrim_technique_info *info = &effect->techniques[i].info;
        const bool in_group = !bar || (strncmp(info->group, name, bar - name) == 0 && !info->group[bar - name]);
        if (in_group && strcmp(info->name, bar ? bar + 1 : name) == 0)
            return info;
    }
    return NULL;
}

const scrim_technique_info *scrim_effect_current_technique(const scrim_effect *effect) {
    return effect->technique ? &effect->technique->info : NULL;
}

bool scrim_effect_set_technique(scrim_effect *effect, const scrim_technique_info *technique, scrim_error *error) {
    if (effect->begun)
        return FAIL(error, SCRIM_ERROR_INVALID_CALL, "the technique cannot change before scrim_effect_end()");
    const size_t index = ((uintptr_t)technique - (uintptr_t)effect->techniques) / sizeof *effect->techniques;
    if (!technique || index >= effect->technique_count)
        return FAIL(error, SCRIM_ERROR_NOT_FOUND, "the effect has no such technique");
    if (!effect->techniques[index].compiled && !prepare_technique(effect, &effect->techniques[index], error))
        return false;
    effect->technique = &effect->techniques[index];
    return true;
}

scrim_shader *scrim_effect_pass_shader(scrim_effect *effect, uint32_t pass, scrim_stage stage) {
    const effect_technique *technique = effect->technique;
    if (!technique || pass >= technique->info.pass_count || (unsigned)stage >= SCRIM_STAGE_COUNT)
        return NULL;
    const assignment *state = technique->passes[pass].shaders[stage];
    uint32_t object;
    if (!state || !effect_pick_object(effect, state, &object, NULL) || object == HLSL_NONE)
        return NULL;
    const effect_shader *compiled = effect->objects[object].shader;
    return compiled && scrim_shader_reflect(compiled->shader)->stage == stage ? compiled->shader : NULL;
}
