/* What an effect file declares, as plain data for the effect runtime, and the compiler for the shaders that it names.
 *
 * Numbers live in the effect's buffers, packed by shader model 4's rules and each in its declared type (a true bool is
 * any word but 0). Every shader compiled here reads those buffers as they are, whatever its profile, and works out its
 * uniform arguments and statics from them itself. So the runtime keeps one copy of each buffer and converts nothing.
 *
 * Everything else (a string, texture, sampler, state object or shader) is an object, one for each array element. The
 * compiler knows no state's name or meaning: those are for the runtime's tables. */
#ifndef SCRIM_HLSL_EFFECT_H
#define SCRIM_HLSL_EFFECT_H

#include <scrim/shader.h>

#define HLSL_NONE UINT32_MAX

typedef struct hlsl_expression hlsl_expression; /* numbers that depend on parameters */
typedef struct hlsl_program hlsl_program;       /* a `compile`, CompileShader() or `asm` expression */

typedef enum hlsl_value_kind {
    HLSL_VALUE_NAMES,   /* bare identifiers that name no variable, such as SRCALPHA */
    HLSL_VALUE_NULL,    /* NULL; a literal 0 is a number */
    HLSL_VALUE_NUMBERS, /* constant or not */
    HLSL_VALUE_STRING,
    HLSL_VALUE_OBJECT, /* also an inline `compile` or `sampler_state`, which makes an object without a name */
} hlsl_value_kind;

typedef struct hlsl_value {
    hlsl_value_kind kind;
    /* Set, whatever the kind, when the value is bare identifiers joined by |. Try the state's own words first: a file
     * may say `AddressU = Wrap` and also have a variable of that name. */
    const char *const *names;
    uint32_t name_count;
    scrim_scalar_type type;  /* of numbers; a list in braces that mixes types is all floats */
    uint32_t count;          /* of numbers, a matrix by rows; or of the objects that `expression` picks from */
    const uint32_t *numbers; /* NULL when they depend on parameters; a true bool is 1 */
    const char *string;
    uint32_t object; /* in hlsl_effect.objects */
    /* Gives the numbers when they are not constant; or, as in (shaders[mode]), one int to add to `object`. */
    const hlsl_expression *expression;
} hlsl_value;

/* `Name = value`, `Name[index] = value` or `Name(value, ...)`. */
typedef struct hlsl_state {
    const char *name;  /* as written */
    const char *place; /* "file:line:column", for messages */
    uint32_t index;    /* HLSL_NONE when there is none */
    bool is_call;
    const hlsl_value *values;
    uint32_t value_count;
} hlsl_state;

typedef struct hlsl_states {
    const hlsl_state *items;
    uint32_t count;
} hlsl_states;

typedef struct hlsl_annotation {
    const char *name;
    hlsl_value value; /* constant numbers or a string; an array of strings gives one annotation for each */
} hlsl_annotation;

typedef struct hlsl_annotations {
    const hlsl_annotation *items;
    uint32_t count;
} hlsl_annotations;

typedef enum hlsl_object_kind {
    HLSL_OBJECT_NONE, /* of a parameter that is numeric or a struct */
    HLSL_OBJECT_STRING,
    HLSL_OBJECT_TEXTURE, /* buffers that shaders read too */
    HLSL_OBJECT_SAMPLER,
    HLSL_OBJECT_BLEND_STATE,
    HLSL_OBJECT_DEPTH_STENCIL_STATE,
    HLSL_OBJECT_RASTERIZER_STATE,
    HLSL_OBJECT_SHADER,
    HLSL_OBJECT_OTHER, /* views, unordered-access resources and interfaces */
} hlsl_object_kind;

typedef struct hlsl_object {
    hlsl_object_kind kind;
    const char *name;      /* as in "maps[2]" or "light.shadow"; "" for an inline one */
    const char *type_name; /* such as "texture", "TextureCube", "sampler2D" or "SamplerComparisonState" */
    bool has_dimension;    /* false for `texture` and `sampler` */
    scrim_resource_kind dimension;
    uint32_t slot;               /* from register(s2) or register(t2), or HLSL_NONE */
    const char *string;          /* never NULL for a string */
    hlsl_states states;          /* of a sampler or a state object */
    const hlsl_program *program; /* NULL for a shader that is NULL */
    /* From ConstructGSWithSO(), whose program may be a vertex shader. Its short form fills only the first. */
    const char *stream_output[4];
    uint32_t rasterized_stream;
} hlsl_object;

/* A global that is not static, or a member of a constant buffer. */
typedef struct hlsl_parameter {
    /* The name, semantic and count of elements of any parameter, and where its numbers lie in `buffer`. A struct lists
     * only the members that hold numbers. */
    scrim_variable variable;
    uint32_t buffer; /* in hlsl_effect.buffers, or HLSL_NONE when it holds no numbers */
    hlsl_object_kind object_kind;
    uint32_t first_object, object_count; /* a struct's objects too, in order */
    hlsl_annotations annotations;
    bool has_default, shared;
} hlsl_parameter;

typedef struct hlsl_buffer {
    const char *name; /* the first is always "$Globals", which may be empty */
    uint32_t size;    /* a multiple of 16 */
    const void *defaults;
    hlsl_annotations annotations;
} hlsl_buffer;

typedef struct hlsl_pass {
    const char *name; /* "" when it has none; so too for techniques and groups */
    hlsl_annotations annotations;
    hlsl_states states;
} hlsl_pass;

typedef struct hlsl_technique {
    const char *name, *group;
    uint32_t version; /* 9 for `technique`, 10 or 11 */
    hlsl_annotations annotations, group_annotations;
    const hlsl_pass *passes;
    uint32_t pass_count;
} hlsl_technique;

typedef struct hlsl_effect {
    const hlsl_parameter *parameters;
    const hlsl_buffer *buffers;
    const hlsl_object *objects;
    const hlsl_technique *techniques;
    uint32_t parameter_count, buffer_count, object_count, technique_count;
} hlsl_effect;

/* Parses and checks the whole source, which need not outlive the call. The warnings' receiver must. */
hlsl_effect *hlsl_effect_parse(const scrim_source *source, scrim_error *error);
void hlsl_effect_free(hlsl_effect *effect);

/* Writes the value's `count` numbers, or the one index. `buffers` has the current bytes of each of the effect's.
 * Calls on one expression must not overlap. */
void hlsl_expression_evaluate(const hlsl_expression *expression, const void *const *buffers, uint32_t *result);

/* Says whether a parameter can change the result. */
bool hlsl_expression_reads(const hlsl_expression *expression, uint32_t parameter);

/* What to bind for a shader. The first three run beside the lists in its scrim_shader_info. They live as long as it. */
typedef struct hlsl_bindings {
    const uint32_t *constant_buffers; /* indices in hlsl_effect.buffers; a tbuffer is read as a constant buffer */
    /* Indices in hlsl_effect.objects. For tex2D() and its kin, the resource is the sampler object, whose `Texture`
     * state names what to bind. */
    const uint32_t *resources, *samplers;
    const bool
        *parameters_used; /* for each parameter; a texture reached only through a sampler's state is not marked */
} hlsl_bindings;

/* Compiles anew at each call; calls on one effect must not overlap. The shader may outlive the effect. `asm`, and
 * compute and tessellation profiles, give SCRIM_ERROR_UNSUPPORTED. */
scrim_shader *hlsl_effect_compile(hlsl_effect *effect, const hlsl_program *program, hlsl_bindings *bindings,
                                  scrim_error *error);

/* Compiles a function of the file by name, against the effect's parameters, for a file that has no techniques. Its
 * uniform arguments take their default values. */
scrim_shader *hlsl_effect_compile_entry(hlsl_effect *effect, const char *entry, const char *profile,
                                        hlsl_bindings *bindings, scrim_error *error);

#endif
