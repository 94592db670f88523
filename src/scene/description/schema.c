/* The JSON Schema of scene files, made from the tables that the reader follows. Every builder returns NULL when memory
 * runs out, which jansson's packing passes upwards. */
#include <jansson.h>

#include "base/error.h"
#include "scene/description/fields.h"

/* Both take over their references. */
static json_t *with(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *appended(json_t *array, json_t *value) {
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *of_type(const char *type) { return json_pack("{ss}", "type", type); }

static json_t *either(json_t *one, json_t *other) { return json_pack("{s[oo]}", "anyOf", one, other); }

static json_t *list_of(json_t *item, uint32_t least, uint32_t most) {
    return json_pack("{ss so si si}", "type", "array", "items", item, "minItems", least, "maxItems", most);
}

static json_t *number_schema(const field *info) {
    if (info->power_of_two)
        return json_pack("{s[iiii]}", "enum", 1, 2, 4, 8);
    json_t *schema = of_type(info->type == FIELD_UINTS ? "integer" : "number");
    if (info->most > info->least)
        schema = with(schema, info->above_least ? "exclusiveMinimum" : "minimum", json_real(info->least));
    return info->most > info->least && info->most < 1e30 ? with(schema, "maximum", json_real(info->most)) : schema;
}

static json_t *numbers_schema(const field *info) {
    if (info->count == 1)
        return number_schema(info);
    json_t *const list = list_of(number_schema(info), info->count, info->count);
    return info->spreads ? either(number_schema(info), list) : list;
}

static json_t *color_schema(const field *info) {
    const char *const pattern =
        info->count == 4 ? "^(none|#([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8}))$" : "^#([0-9a-fA-F]{3}){1,2}$";
    return either(with(of_type("string"), "pattern", json_string(pattern)),
                  list_of(with(of_type("number"), "minimum", json_integer(0)), 3, info->count));
}

static json_t *choice_schema(const field *info) {
    json_t *names = json_array();
    for (uint32_t i = 0; i < info->count; i++)
        names = info->choices[i] ? appended(names, json_string(info->choices[i])) : names;
    return json_pack("{so}", "enum", names);
}

static json_t *record_schema(const record *type, json_t *definitions);

static json_t *reference_to(const record *type, json_t *definitions) {
    if (!json_object_get(definitions, type->name) &&
        json_object_set_new(definitions, type->name, record_schema(type, definitions)) != 0)
        return NULL;
    return json_pack("{ss+}", "$ref", "#/$defs/", type->name);
}

static json_t *field_schema(const field *info, json_t *definitions) {
    switch (info->type) {
    case FIELD_BOOL: return of_type("boolean");
    case FIELD_UINTS:
    case FIELD_FLOATS:
    case FIELD_DEGREES:
    case FIELD_DOUBLES: return numbers_schema(info);
    case FIELD_COLOR: return color_schema(info);
    case FIELD_CHOICE: return choice_schema(info);
    case FIELD_TEXT: return json_pack("{s[ss]}", "type", "string", "number");
    case FIELD_FILE:
    case FIELD_IMAGE:
    case FIELD_ENTRY: return of_type("string");
    case FIELD_OBJECT: return reference_to(info->record, definitions);
    case FIELD_LIST: return list_of(reference_to(info->record, definitions), 0, info->count);
    case FIELD_MACROS:
        return with(of_type("object"), "additionalProperties", json_pack("{s[ss]}", "type", "string", "number"));
    case FIELD_PARAMETERS:
        return with(of_type("object"), "additionalProperties",
                    json_pack("{s[ssss]}", "type", "string", "number", "boolean", "array"));
    }
    return NULL;
}

static json_t *properties_of(const record *type, json_t *properties, json_t *definitions) {
    for (const field *info = type->fields; info < type->fields + type->field_count; info++)
        properties = with(properties, info->key,
                          with(field_schema(info, definitions), "description", json_string(info->description)));
    return properties;
}

static json_t *record_schema(const record *type, json_t *definitions) {
    return json_pack("{so sb so}", "type",
                     type->fields->type == FIELD_FILE ? json_pack("[ss]", "object", "string") : json_string("object"),
                     "additionalProperties", false, "properties", properties_of(type, json_object(), definitions));
}

char *scrim_scene_schema(scrim_error *error) {
    json_t *const definitions = json_object();
    json_t *const header = json_pack("{s{si} s{ss}}", "version", "const", SCENE_VERSION, "$schema", "type", "string");
    json_t *const properties = properties_of(&scene_record, header, definitions);
    json_t *const schema =
        json_pack("{ss ss ss s[s] sb so so}", "$schema", "https://json-schema.org/draft/2020-12/schema", "title",
                  "scrim scene", "type", "object", "required", "version", "additionalProperties", false, "properties",
                  properties, "$defs", definitions);
    char *const text = schema ? json_dumps(schema, JSON_INDENT(2) | JSON_REAL_PRECISION(10)) : NULL;
    json_decref(schema);
    if (!text)
        FAIL_MEMORY(error);
    return text;
}
