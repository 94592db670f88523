/* Materials, their textures, and EffectInstance. */
#include "base/ascii.h"
#include "base/text.h"
#include "formats/files/files.h"
#include "formats/x/reader.h"

/* Text files double each backslash, or are meant to. A code page may use that byte inside a character, so the name is
 * decoded first; without the code page it is left alone. */
static char *read_file_name(x_reader *reader) {
    char buffer[4 * FILES_MAX_NAME];
    const char *decoded = files_decode(reader->load->options.files, x_string(&reader->stream), buffer);
    char *name = arena_string(reader->memory, decoded, strlen(decoded)), *out = name;
    if (reader->stream.binary || !text_is_utf8(name))
        return name;
    for (const char *in = name; *in; in += in[0] == '\\' && in[1] == '\\' ? 2 : 1)
        *out++ = *in;
    *out = '\0';
    return name;
}

/* MikuMikuDance writes "base.bmp*sphere.sph", or either alone. */
static void read_texture(x_reader *reader, source_material *material) {
    char *both = read_file_name(reader), *rest;
    for (char *name = strtok_r(both, "*", &rest); name; name = strtok_r(NULL, "*", &rest)) {
        const bool adds = ascii_equal_ignoring_case(text_extension(name), "spa");
        if (adds || name != both || ascii_equal_ignoring_case(text_extension(name), "sph")) {
            material->sphere_map.name = name;
            material->sphere_map_adds = adds;
        } else if (!material->texture.name) {
            material->texture.name = name;
        }
    }
}

static bool read_parameter(x_reader *reader, const x_object *object, scrim_model_parameter *parameter) {
    x_stream *x = &reader->stream;
    if (x_is(object, "EffectParamFloats")) {
        *parameter = (scrim_model_parameter){.name = x_string(x), .type = SCRIM_MODEL_PARAMETER_FLOATS};
        parameter->float_count = x_count(x, 1, "floats");
        float *floats = ARENA_ARRAY(reader->memory, float, parameter->float_count);
        x_floats(x, floats, parameter->float_count);
        parameter->floats = floats;
    } else if (x_is(object, "EffectParamDWord")) {
        *parameter = (scrim_model_parameter){.name = x_string(x), .type = SCRIM_MODEL_PARAMETER_INTEGER};
        parameter->integer = x_integer(x);
    } else if (x_is(object, "EffectParamString")) {
        *parameter = (scrim_model_parameter){.name = x_string(x), .type = SCRIM_MODEL_PARAMETER_STRING};
        parameter->string = read_file_name(reader);
    } else {
        return false;
    }
    return true;
}

static void read_effect(x_reader *reader, scrim_model_effect *effect) {
    ARRAY(scrim_model_parameter) parameters = {0};
    const char *name = read_file_name(reader);
    for (x_object child; x_next(&reader->stream, &child);) {
        scrim_model_parameter parameter;
        if (read_parameter(reader, &child, &parameter))
            ARENA_PUSH(reader->memory, parameters, parameter);
        if (child.type)
            x_skip(&reader->stream);
    }
    if (*name)
        *effect = (scrim_model_effect){
            .name = name, .parameters = parameters.items, .parameter_count = (uint32_t)parameters.count};
}

/* Some exporters stop after the diffuse colour. */
static void read_colors(x_stream *x, scrim_material *colors) {
    x_floats(x, (float *)&colors->diffuse, 4);
    float *const rest[] = {&colors->power,      &colors->specular.r, &colors->specular.g, &colors->specular.b,
                           &colors->emissive.r, &colors->emissive.g, &colors->emissive.b};
    for (size_t i = 0; i < COUNT_OF(rest) && x_has_number(x); i++)
        x_floats(x, rest[i], 1);
}

source_material *x_read_material(x_reader *reader, const char *name) {
    x_stream *x = &reader->stream;
    void **slot = map_slot(&reader->materials, &reader->load->scratch, name, strlen(name));
    source_material *awaited = *slot;
    source_material *material = awaited && awaited->is_default ? awaited : ARENA_NEW(reader->memory, source_material);
    *slot = material;
    *material = (source_material){.name = name};
    read_colors(x, &material->colors);
    for (x_object child; x_next(x, &child);) {
        if (x_is(&child, "EffectInstance")) {
            read_effect(reader, &material->effect);
            continue;
        }
        if (x_is(&child, "TextureFilename"))
            read_texture(reader, material);
        else if (x_is(&child, "NormalmapFilename"))
            material->normal_map.name = read_file_name(reader);
        if (child.type)
            x_skip(x);
    }
    return material;
}

source_material *x_default_material(loader *load, const char *name) {
    source_material *material = ARENA_NEW(load->memory, source_material);
    *material = source_default_material();
    material->name = name;
    material->colors.diffuse = (scrim_color){0.5f, 0.5f, 0.5f, 1}; /* D3DX's */
    return material;
}

/* The latest material of that name; otherwise a default one, which a later declaration fills in. */
source_material *x_refer_to_material(x_reader *reader, const char *name) {
    void **slot = map_slot(&reader->materials, &reader->load->scratch, name, strlen(name));
    if (!*slot) {
        source_material *awaited = x_default_material(reader->load, name);
        *slot = awaited;
        ARENA_PUSH(&reader->load->scratch, reader->awaited_materials, awaited);
    }
    return *slot;
}

void x_report_missing_materials(x_reader *reader) {
    for (size_t i = 0; i < reader->awaited_materials.count; i++)
        if (reader->awaited_materials.items[i]->is_default)
            loader_warn(reader->load, "the material \"%s\" is not in the file",
                        text_show(reader->awaited_materials.items[i]->name).text);
}
