/* Handles and their descriptions. Globals are made at loading, and their elements and members when first asked for. */
#include <stdlib.h>

#include "effect/effect.h"

/* ---- Annotations ---- */

scrim_annotations effect_load_annotations(scrim_effect *effect, hlsl_annotations declared) {
    scrim_annotation *items = ARENA_ARRAY(&effect->memory, scrim_annotation, declared.count);
    for (uint32_t i = 0; i < declared.count; i++) {
        const hlsl_value *value = &declared.items[i].value;
        const uint32_t count = value->kind == HLSL_VALUE_NUMBERS && value->numbers ? value->count : 0;
        float *numbers = ARENA_ARRAY(&effect->memory, float, count);
        for (uint32_t n = 0; n < count; n++)
            numbers[n] = bits_float(effect_convert_number(value->numbers[n], value->type, SCRIM_SCALAR_FLOAT));
        items[i] = (scrim_annotation){declared.items[i].name, value->kind == HLSL_VALUE_STRING ? value->string : NULL,
                                      numbers, count};
    }
    return (scrim_annotations){items, declared.count};
}

const scrim_annotation *scrim_annotation_find(scrim_annotations annotations, const char *name) {
    for (uint32_t i = 0; i < annotations.count; i++)
        if (ascii_equal_ignoring_case(annotations.items[i].name, name))
            return &annotations.items[i];
    return NULL;
}

/* ---- Describing ---- */

static const char *name_numbers(arena *memory, const scrim_variable *variable) {
    static const char *const scalars[] = {"float", "int", "uint", "bool"};
    const char *scalar = scalars[variable->type];
    switch (variable->type_class) {
    case SCRIM_CLASS_SCALAR: return scalar;
    case SCRIM_CLASS_STRUCT: return "struct";
    case SCRIM_CLASS_VECTOR: return arena_print(memory, "%s%u", scalar, variable->columns);
    default: return arena_print(memory, "%s%ux%u", scalar, variable->rows, variable->columns);
    }
}

static void describe_numbers(scrim_parameter *parameter, const scrim_variable *variable) {
    scrim_parameter_info *info = &parameter->info;
    parameter->variable = variable;
    info->type_name = name_numbers(&parameter->effect->memory, variable);
    if (variable->type_class == SCRIM_CLASS_STRUCT) {
        info->kind = SCRIM_PARAMETER_STRUCT;
        info->member_count = info->elements ? 0 : variable->member_count;
        return;
    }
    info->kind = SCRIM_PARAMETER_NUMBERS;
    info->type = variable->type;
    info->rows = variable->rows;
    info->columns = variable->columns;
}

static void describe_objects(scrim_parameter *parameter, uint32_t first, uint32_t count) {
    const hlsl_object *object = parameter->effect->objects[first].declared;
    scrim_parameter_info *info = &parameter->info;
    parameter->first_object = first;
    parameter->object_count = count;
    info->kind = object->kind == HLSL_OBJECT_STRING    ? SCRIM_PARAMETER_STRING
                 : object->kind == HLSL_OBJECT_TEXTURE ? SCRIM_PARAMETER_TEXTURE
                 : object->kind == HLSL_OBJECT_SAMPLER ? SCRIM_PARAMETER_SAMPLER
                                                       : SCRIM_PARAMETER_OTHER;
    info->type_name = object->type_name;
    info->string = object->kind == HLSL_OBJECT_STRING ? object->string : NULL;
    info->slot = object->slot;
    if (object->has_dimension) {
        info->has_dimension = true;
        info->dimension = object->dimension;
    }
}

/* What a sampler's Texture state names, if that is settled. */
static uint32_t sampled_texture(const effect_object *sampler) {
    uint32_t texture = HLSL_NONE;
    for (uint32_t i = 0; i < sampler->states.count; i++) {
        const assignment *state = &sampler->states.items[i];
        if (state->row->type == &state_texture && state->value->kind == HLSL_VALUE_OBJECT)
            texture = state->value->object;
    }
    return texture;
}

static void link_texture(scrim_parameter *parameter) {
    scrim_effect *effect = parameter->effect;
    if (parameter->info.kind != SCRIM_PARAMETER_SAMPLER)
        return;
    const uint32_t texture = sampled_texture(&effect->objects[parameter->first_object]);
    if (texture != HLSL_NONE)
        parameter->info.texture = scrim_effect_parameter(effect, effect->objects[texture].declared->name);
}

void effect_learn_dimension(scrim_effect *effect, uint32_t object, scrim_resource_kind dimension) {
    const uint32_t objects[] = {object, sampled_texture(&effect->objects[object])};
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        if (objects[i] == HLSL_NONE || effect->objects[objects[i]].global == HLSL_NONE)
            continue;
        scrim_parameter_info *info = &effect->globals[effect->objects[objects[i]].global].info;
        if (!info->has_dimension && info->kind != SCRIM_PARAMETER_STRUCT) {
            info->has_dimension = true;
            info->dimension = dimension;
        }
    }
}

static void load_global(scrim_effect *effect, uint32_t index) {
    const hlsl_parameter *declared = &effect->declared->parameters[index];
    scrim_parameter *global = &effect->globals[index];
    *global = (scrim_parameter){.info = {.name = declared->variable.name,
                                         .semantic = declared->variable.semantic,
                                         .elements = declared->variable.elements,
                                         .annotations = effect_load_annotations(effect, declared->annotations),
                                         .has_default = declared->has_default,
                                         .slot = UINT32_MAX},
                                .effect = effect,
                                .global = index,
                                .offset = declared->variable.offset};
    if (declared->object_kind != HLSL_OBJECT_NONE && declared->object_count)
        describe_objects(global, declared->first_object, declared->object_count);
    else
        describe_numbers(global, &declared->variable);
    for (uint32_t i = 0; i < declared->object_count; i++)
        effect->objects[declared->first_object + i].global = index;
    *map_slot(&effect->globals_by_name, &effect->memory, global->info.name, strlen(global->info.name)) = global;
}

void effect_load_parameters(scrim_effect *effect) {
    const hlsl_effect *declared = effect->declared;
    effect->globals = ARENA_ARRAY(&effect->memory, scrim_parameter, declared->parameter_count);
    for (uint32_t i = 0; i < declared->parameter_count; i++)
        load_global(effect, i);
    for (uint32_t i = 0; i < declared->object_count; i++)
        if (declared->objects[i].has_dimension)
            effect_learn_dimension(effect, i, declared->objects[i].dimension);
    for (uint32_t i = 0; i < declared->parameter_count; i++)
        link_texture(&effect->globals[i]);
}

/* ---- Reaching inside ---- */

/* Where the child is kept, or NULL when memory runs out. */
static scrim_parameter **child_slot(scrim_parameter *parent, uint32_t index, uint32_t count) {
    if (!parent->children)
        parent->children = ARENA_ARRAY(&parent->effect->memory, scrim_parameter *, count);
    return parent->children ? &parent->children[index] : NULL;
}

static scrim_parameter *new_child(const scrim_parameter *parent, const char *name) {
    scrim_parameter *child = name ? ARENA_NEW(&parent->effect->memory, scrim_parameter) : NULL;
    if (child)
        *child = (scrim_parameter){.info = {name, .has_default = parent->info.has_default, .slot = UINT32_MAX},
                                   .effect = parent->effect,
                                   .global = parent->global};
    return child;
}

scrim_parameter *scrim_parameter_element(scrim_parameter *array, uint32_t index) {
    scrim_parameter **slot =
        array && index < array->info.elements ? child_slot(array, index, array->info.elements) : NULL;
    if (!slot || *slot)
        return slot ? *slot : NULL;
    scrim_parameter *element = new_child(array, arena_print(&array->effect->memory, "%s[%u]", array->info.name, index));
    if (!element)
        return NULL;
    element->info.semantic = array->info.semantic;
    if (array->variable) {
        element->offset = array->offset + index * array->variable->element_stride;
        describe_numbers(element, array->variable);
    } else {
        element->info.has_dimension = array->info.has_dimension;
        element->info.dimension = array->info.dimension;
        describe_objects(element, array->first_object + index, 1);
        link_texture(element);
    }
    return *slot = element->info.type_name ? element : NULL;
}

scrim_parameter *scrim_parameter_member(scrim_parameter *structure, uint32_t index) {
    const uint32_t count = structure ? structure->info.member_count : 0;
    scrim_parameter **slot = index < count ? child_slot(structure, index, count) : NULL;
    if (!slot || *slot)
        return slot ? *slot : NULL;
    const scrim_variable *variable = &structure->variable->members[index];
    scrim_parameter *member =
        new_child(structure, arena_print(&structure->effect->memory, "%s.%s", structure->info.name, variable->name));
    if (!member)
        return NULL;
    member->info.semantic = variable->semantic;
    member->info.elements = variable->elements;
    member->offset = structure->offset + variable->offset;
    describe_numbers(member, variable);
    return *slot = member->info.type_name ? member : NULL;
}

static scrim_parameter *find_member(scrim_parameter *structure, const char *name, size_t length) {
    for (uint32_t i = 0; i < structure->info.member_count; i++) {
        const char *candidate = structure->variable->members[i].name;
        if (strncmp(candidate, name, length) == 0 && !candidate[length])
            return scrim_parameter_member(structure, i);
    }
    return NULL;
}

/* A struct's textures and samplers are not among its members, and are known by their full names. */
static scrim_parameter *find_object_member(const scrim_parameter *global, const char *name) {
    scrim_effect *effect = global->effect;
    const hlsl_parameter *declared = &effect->declared->parameters[global->global];
    for (uint32_t i = declared->first_object; i < declared->first_object + declared->object_count; i++) {
        if (strcmp(effect->objects[i].declared->name, name) != 0)
            continue;
        scrim_parameter *member = new_child(global, effect->objects[i].declared->name);
        void **slot = member ? map_slot(&effect->globals_by_name, &effect->memory, name, strlen(name)) : NULL;
        if (!slot)
            return NULL;
        *slot = member;
        describe_objects(member, i, 1);
        link_texture(member);
        return member;
    }
    return NULL;
}

static scrim_parameter *follow_path(scrim_parameter *parameter, const char *path) {
    while (parameter && *path) {
        const char opening = *path++;
        const size_t length = opening == '[' ? strspn(path, "0123456789") : strcspn(path, ".[");
        if (opening == '.')
            parameter = find_member(parameter, path, length);
        else if (opening == '[' && length > 0 && length < 10 && path[length] == ']')
            parameter = scrim_parameter_element(parameter, (uint32_t)strtoul(path++, NULL, 10));
        else
            return NULL;
        path += length;
    }
    return parameter;
}

scrim_parameter *scrim_effect_parameter(scrim_effect *effect, const char *name) {
    if (!effect || !name)
        return NULL;
    scrim_parameter *found = map_get(&effect->globals_by_name, name, strlen(name));
    if (found)
        return found;
    const size_t length = strcspn(name, ".[");
    scrim_parameter *global = map_get(&effect->globals_by_name, name, length);
    found = follow_path(global, name + length);
    return found || !global ? found : find_object_member(global, name);
}

scrim_parameter *scrim_effect_parameter_by_semantic(scrim_effect *effect, const char *semantic) {
    for (uint32_t i = 0; effect && semantic && i < effect->declared->parameter_count; i++)
        if (effect->globals[i].info.semantic && ascii_equal_ignoring_case(effect->globals[i].info.semantic, semantic))
            return &effect->globals[i];
    return NULL;
}

uint32_t scrim_effect_parameter_count(const scrim_effect *effect) { return effect->declared->parameter_count; }

scrim_parameter *scrim_effect_parameter_at(scrim_effect *effect, uint32_t index) {
    return index < effect->declared->parameter_count ? &effect->globals[index] : NULL;
}

const scrim_parameter_info *scrim_parameter_describe(const scrim_parameter *parameter) {
    return parameter ? &parameter->info : NULL;
}

bool scrim_parameter_is_set(const scrim_parameter *parameter) {
    return parameter && parameter->effect->globals[parameter->global].is_set;
}
