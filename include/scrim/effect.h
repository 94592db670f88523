/* Effects (.fx files) for Direct3D 9, 10 and 11, after ID3DXEffect.
 *
 *     scrim_effect *effect = scrim_effect_create(device, &(scrim_effect_desc){.source.text = text}, &error);
 *     scrim_parameter_set_matrix(scrim_effect_parameter(effect, "WorldViewProjection"), matrix, &error);
 *     uint32_t passes;
 *     scrim_effect_begin(effect, 0, &passes, &error);
 *     for (uint32_t pass = 0; pass < passes; pass++) {
 *         scrim_effect_begin_pass(effect, pass, &error);
 *         scrim_draw(device, &draw, &error);
 *         scrim_effect_end_pass(effect, &error);
 *     }
 *     scrim_effect_end(effect, &error);
 *
 * Handles and descriptions live as long as their effect. docs/effects.md lists the states. */
#ifndef SCRIM_EFFECT_H
#define SCRIM_EFFECT_H

#include <scrim/fixed.h>

typedef struct scrim_effect scrim_effect;
typedef struct scrim_parameter scrim_parameter;

typedef struct scrim_entry_point {
    const char *name;    /* NULL: none for this stage */
    const char *profile; /* NULL: the stage's 5_0 */
} scrim_entry_point;

typedef struct scrim_effect_desc {
    scrim_source source; /* only its receiver of warnings must outlive the call */
    /* Serves the passes that lack a vertex or a pixel shader, and must outlive the effect. NULL: one of its own. */
    scrim_fixed *fixed;
    /* For plain HLSL: naming any makes them the one pass of the only technique, a technique11. */
    scrim_entry_point entries[SCRIM_STAGE_COUNT];
} scrim_effect_desc;

/* Parses the source and checks every state; shaders compile when their technique is first needed. With no device, the
 * effect does everything but draw. */
SCRIM_API scrim_effect *scrim_effect_create(scrim_device *device, const scrim_effect_desc *desc, scrim_error *error);
SCRIM_API void scrim_effect_destroy(scrim_effect *effect);

/* The fixed function that its passes use; NULL with no device. */
SCRIM_API scrim_fixed *scrim_effect_fixed(const scrim_effect *effect);

/* ---- Annotations ---- */

typedef struct scrim_annotation {
    const char *name;
    const char *string; /* NULL when it holds numbers */
    const float *numbers;
    uint32_t count;
} scrim_annotation;

typedef struct scrim_annotations {
    const scrim_annotation *items;
    uint32_t count;
} scrim_annotations;

/* In any letter case; NULL when there is none. */
SCRIM_API const scrim_annotation *scrim_annotation_find(scrim_annotations annotations, const char *name);

/* ---- Parameters ---- */

typedef enum scrim_parameter_kind {
    SCRIM_PARAMETER_NUMBERS, /* a scalar, vector or matrix */
    SCRIM_PARAMETER_STRUCT,
    SCRIM_PARAMETER_STRING,
    SCRIM_PARAMETER_TEXTURE, /* or a buffer that shaders read */
    SCRIM_PARAMETER_SAMPLER,
    SCRIM_PARAMETER_OTHER, /* state objects and shaders */
} scrim_parameter_kind;

typedef struct scrim_parameter_info {
    const char *name;      /* in full, as in "lights[2].color" */
    const char *semantic;  /* as written, or NULL */
    const char *type_name; /* "float4x4", "struct", "TextureCube", "sampler2D" */
    scrim_parameter_kind kind;
    scrim_scalar_type type; /* these three describe numbers; a vector is one row */
    uint32_t rows, columns;
    uint32_t elements;     /* 0 when it is not an array */
    uint32_t member_count; /* of a struct that is not an array: those that hold numbers */
    scrim_annotations annotations;
    bool has_default;
    const char *string;
    /* Of a texture or sampler. A plain `texture` takes it from a sampler that names it, or from the shaders. */
    bool has_dimension;
    scrim_resource_kind dimension;
    scrim_parameter *texture; /* what a sampler's Texture state names, or NULL */
    uint32_t slot;            /* from register(s1) or register(t1); UINT32_MAX without one */
} scrim_parameter_info;

/* The globals, in the file's order. */
SCRIM_API uint32_t scrim_effect_parameter_count(const scrim_effect *effect);
SCRIM_API scrim_parameter *scrim_effect_parameter_at(scrim_effect *effect, uint32_t index);

/* These give NULL when there is no such parameter. A name may reach inside, as in "lights[2].color". */
SCRIM_API scrim_parameter *scrim_effect_parameter(scrim_effect *effect, const char *name);
SCRIM_API scrim_parameter *scrim_effect_parameter_by_semantic(scrim_effect *effect,
                                                              const char *semantic); /* any case */
SCRIM_API scrim_parameter *scrim_parameter_element(scrim_parameter *array, uint32_t index);
SCRIM_API scrim_parameter *scrim_parameter_member(scrim_parameter *structure, uint32_t index);

SCRIM_API const scrim_parameter_info *scrim_parameter_describe(const scrim_parameter *parameter);

/* Whether any part of its global has been given a value since the effect was made. */
SCRIM_API bool scrim_parameter_is_set(const scrim_parameter *parameter);

/* Whether the current technique, once compiled, reads any part of its global: in a shader, a state or a sampler. */
SCRIM_API bool scrim_parameter_is_used(const scrim_parameter *parameter);

/* Setters convert to the declared type. Within a pass, a new value shows only after scrim_effect_commit(). A NULL
 * handle is SCRIM_ERROR_NOT_FOUND, so a lookup can stand as the argument.
 *
 * The first three take numbers in the order that an initializer lists them, with no padding: matrices by rows, then
 * members, then elements. Fewer than the parameter holds leave the rest alone; more are an error. */
SCRIM_API bool scrim_parameter_set_floats(scrim_parameter *parameter, const float *values, size_t count,
                                          scrim_error *error);
SCRIM_API bool scrim_parameter_set_ints(scrim_parameter *parameter, const int32_t *values, size_t count,
                                        scrim_error *error);
SCRIM_API bool scrim_parameter_get_floats(const scrim_parameter *parameter, float *values, size_t count,
                                          scrim_error *error);
SCRIM_API bool scrim_parameter_set_float(scrim_parameter *parameter, float value, scrim_error *error);
/* A smaller vector or matrix takes the leading components, or the upper left corner. Of an array, these fill the first
 * elements. */
SCRIM_API bool scrim_parameter_set_vector(scrim_parameter *parameter, scrim_vec4 value, scrim_error *error);
SCRIM_API bool scrim_parameter_set_color(scrim_parameter *parameter, scrim_color value, scrim_error *error);
SCRIM_API bool scrim_parameter_set_matrix(scrim_parameter *parameter, scrim_mat4 value, scrim_error *error);
SCRIM_API bool scrim_parameter_set_matrices(scrim_parameter *parameter, const scrim_mat4 *values, size_t count,
                                            scrim_error *error);

/* The effect retains what it is given. A Direct3D 9 sampler takes a texture too, in place of its Texture state; one
 * that has neither reads what the device has bound in its slot. */
SCRIM_API bool scrim_parameter_set_texture(scrim_parameter *parameter, scrim_texture *texture, scrim_error *error);
SCRIM_API bool scrim_parameter_set_view(scrim_parameter *parameter, const scrim_view *view, scrim_error *error);
/* In place of the file's states, until it is set to NULL. A sampler with no states at all uses the one that the device
 * has bound in its register if it names one, and is otherwise trilinear and wrapping. */
SCRIM_API bool scrim_parameter_set_sampler(scrim_parameter *parameter, scrim_sampler *sampler, scrim_error *error);

/* ---- Techniques and passes ---- */

/* What a pass's states decide, so that a caller knows what is left to it. */
enum scrim_pass_sets {
    SCRIM_PASS_SETS_BLEND = 1, /* whether to blend, and how */
    SCRIM_PASS_SETS_ALPHA_TO_COVERAGE = 2,
    SCRIM_PASS_SETS_ALPHA_TEST = 4,
    SCRIM_PASS_SETS_DEPTH_TEST = 8,
    SCRIM_PASS_SETS_DEPTH_WRITE = 16,
    SCRIM_PASS_SETS_STENCIL = 32,
    SCRIM_PASS_SETS_CULL = 64,
    SCRIM_PASS_SETS_FILL = 128,
    SCRIM_PASS_SETS_FOG = 256,
    SCRIM_PASS_SETS_MATERIAL = 512,  /* the rest are fixed function's */
    SCRIM_PASS_SETS_TEXTURES = 1024, /* Texture[n] or Sampler[n] */
};

typedef struct scrim_pass_info {
    const char *name; /* "" when it has none; so too for a technique */
    scrim_annotations annotations;
    const char *const *states; /* their names, as written */
    uint32_t state_count;
    uint32_t sets;
} scrim_pass_info;

typedef struct scrim_technique_info {
    const char *name, *group;
    uint32_t version; /* 9 for `technique`, 10 or 11 */
    scrim_annotations annotations;
    const scrim_pass_info *passes;
    uint32_t pass_count;
} scrim_technique_info;

SCRIM_API uint32_t scrim_effect_technique_count(const scrim_effect *effect);
SCRIM_API const scrim_technique_info *scrim_effect_technique_at(const scrim_effect *effect, uint32_t index);
/* By its name, or as "group|name"; NULL when there is none. */
SCRIM_API const scrim_technique_info *scrim_effect_technique(const scrim_effect *effect, const char *name);

/* Compiles the technique's shaders and makes it current. Doing so for each in turn checks the whole file. */
SCRIM_API bool scrim_effect_set_technique(scrim_effect *effect, const scrim_technique_info *technique,
                                          scrim_error *error);
/* At first, the file's first, which is compiled when it is set or begun; NULL when it has none. */
SCRIM_API const scrim_technique_info *scrim_effect_current_technique(const scrim_effect *effect);

/* The shader that a pass of the current technique, once compiled, names under the parameters' present values. NULL
 * where it names none. */
SCRIM_API scrim_shader *scrim_effect_pass_shader(scrim_effect *effect, uint32_t pass, scrim_stage stage);

/* ---- Drawing. A call out of this order is SCRIM_ERROR_INVALID_CALL. ---- */

enum scrim_effect_flag { SCRIM_EFFECT_DO_NOT_SAVE_STATE = 1 };

/* Saves the shaders and their bindings, and each other group of states that a pass of the technique sets. */
SCRIM_API bool scrim_effect_begin(scrim_effect *effect, uint32_t flags, uint32_t *pass_count, scrim_error *error);
/* Applies the pass's states, shaders and parameters. States and shaders that it does not name keep their values, so one
 * pass's reach the next. Fixed function stands in for a vertex or a pixel shader that the passes so far lack; in a
 * technique10 or technique11, only if the caller has bound none either. */
SCRIM_API bool scrim_effect_begin_pass(scrim_effect *effect, uint32_t pass, scrim_error *error);
/* Applies the values set since, and fixed function's state where the pass uses it. Outside a pass it does nothing. */
SCRIM_API bool scrim_effect_commit(scrim_effect *effect, scrim_error *error);
SCRIM_API bool scrim_effect_end_pass(scrim_effect *effect, scrim_error *error);
/* Ends any open pass, and restores the saved state. Parameters keep their values. */
SCRIM_API bool scrim_effect_end(scrim_effect *effect, scrim_error *error);

#endif
