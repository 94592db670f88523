/* What a parameter asks for, judged from its semantic, its annotations or its name. */
#ifndef SCRIM_SCENE_MEANING_H
#define SCRIM_SCENE_MEANING_H

#include <scrim/effect.h>

#include "base/ascii.h"

/* X(source, its name after @). The order groups them by what they depend on. */
#define SOURCES(X)                       \
    X(NONE, "")                          \
    X(MATRIX, "identity")                \
    X(EYE, "eye")                        \
    X(VIEW_DIRECTION, "viewdirection")   \
    X(NEAR, "near")                      \
    X(FAR, "far")                        \
    X(VIEWPORT, "viewport")              \
    X(WIDTH, "viewportwidth")            \
    X(HEIGHT, "viewportheight")          \
    X(TEXEL, "texelsize")                \
    X(TIME, "time")                      \
    X(ELAPSED, "elapsedtime")            \
    X(RESET, "resetpulse")               \
    X(ZERO, "zero")                      \
    X(ONE, "one")                        \
    X(LIGHT_COUNT, "lightcount")         \
    X(AMBIENT_LIGHT, "ambientlight")     \
    X(LIGHT_COLOR, "lightcolor")         \
    X(LIGHT_SPECULAR, "lightspecular")   \
    X(LIGHT_POSITION, "lightposition")   \
    X(LIGHT_DIRECTION, "lightdirection") \
    X(TO_LIGHT, "tolight")               \
    X(LIGHT_RANGE, "lightrange")         \
    X(ATTENUATION, "lightattenuation")   \
    X(DIFFUSE, "diffuse")                \
    X(AMBIENT, "materialambient")        \
    X(SPECULAR, "specular")              \
    X(EMISSIVE, "emissive")              \
    X(POWER, "power")                    \
    X(OPACITY, "opacity")                \
    X(HAS_TEXTURE, "hastexture")         \
    X(TEXTURE, "texture")                \
    X(NORMAL_MAP, "normalmap")           \
    X(SPHERE_MAP, "spheremap")           \
    X(ENVIRONMENT, "environment")        \
    X(SCENE, "scene")

#define SOURCE_ENUMERATOR(id, name) SOURCE_##id,
typedef enum source_kind { SOURCES(SOURCE_ENUMERATOR) SOURCE_COUNT } source_kind;

static inline bool source_is_light(source_kind kind) {
    return kind >= SOURCE_LIGHT_COUNT && kind <= SOURCE_ATTENUATION;
}
static inline bool source_is_material(source_kind kind) { return kind >= SOURCE_DIFFUSE && kind <= SOURCE_SPHERE_MAP; }
static inline bool source_is_texture(source_kind kind) { return kind >= SOURCE_TEXTURE; }

typedef struct meaning {
    source_kind source;
    /* A matrix is the product of the first three. For a position or a direction, `world` asks for the object's space
     * and `view` for the camera's. */
    bool world, view, projection, inverse, transpose;
    bool of_light;               /* a matrix that looks from the light */
    uint32_t light;              /* counted from 0 */
    scrim_light_type light_type; /* OFF: any */
    bool tenfold;                /* of SOURCE_ONE */
    bool yields_to_default;      /* the author's own value is the better guess */
} meaning;

/* `global` is the parameter itself, or the array or struct that holds it. */
meaning meaning_of_parameter(const scrim_parameter_info *info, const scrim_parameter_info *global);

/* From a source's name, without its @, for a parameter of this kind. Refuses with a suggestion. */
bool meaning_of_source(const char *name, const scrim_parameter_info *info, meaning *result, scrim_error *error);

static inline bool parameter_takes_texture(const scrim_parameter_info *info) {
    return info->kind == SCRIM_PARAMETER_TEXTURE || info->kind == SCRIM_PARAMETER_SAMPLER;
}

/* A texture, or a Direct3D 9 sampler that names none and so stands for one. */
static inline bool parameter_is_image(const scrim_parameter_info *info) {
    return info->kind == SCRIM_PARAMETER_TEXTURE ||
           (info->kind == SCRIM_PARAMETER_SAMPLER && info->has_dimension && !info->texture);
}

/* The annotation's text, or NULL. */
static inline const char *annotation_text(scrim_annotations annotations, const char *name) {
    const scrim_annotation *const found = scrim_annotation_find(annotations, name);
    return found ? found->string : NULL;
}

#endif
