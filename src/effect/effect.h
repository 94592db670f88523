/* The effect runtime. The compiler gives an effect's declarations as plain data; this layer checks its states against
 * the tables, holds the parameters' values, and binds it all to a device.
 *
 * Numbers live in one host copy of each constant buffer, uploaded when a shader that reads it finds it changed. A
 * commit does nothing unless a value has changed, and evaluates only the states that depend on parameters. */
#ifndef SCRIM_EFFECT_EFFECT_H
#define SCRIM_EFFECT_EFFECT_H

#include "base/ascii.h"
#include "base/map.h"
#include "effect/states.h"

/* One state of a pass or of an object, checked. */
typedef struct assignment {
    const state_row *row;
    const char *place;
    const hlsl_value *value;
    uint32_t index; /* HLSL_NONE: all */
    bool has_word;  /* the value is the state's own words, which come to `word` */
    uint32_t word;
    bool dynamic;     /* a parameter can change it */
    bool unsupported; /* an error once its technique is chosen */
} assignment;

typedef struct assignments {
    assignment *items;
    uint32_t count;
} assignments;

typedef struct effect_shader {
    scrim_shader *shader;
    hlsl_bindings bindings;
} effect_shader;

/* A sampler on the device, and the values that it was made from. */
typedef struct made_sampler {
    scrim_sampler *sampler;
    scrim_sampler_desc desc;
} made_sampler;

typedef struct effect_object {
    const hlsl_object *declared;
    uint32_t global; /* HLSL_NONE for an inline one */
    assignments states;
    bool dynamic; /* some state depends on numbers */
    bool used;    /* by the surveyed technique */
    scrim_view view;
    scrim_sampler *given_sampler;
    made_sampler made;
    bool values_known, values_legacy; /* whether `values` is worked out, and from which Direct3D's defaults */
    sampler_values values;
    scrim_entry_point entry; /* in place of a program */
    const effect_shader *shader;
    scrim_stream_layout *stream_layout;
} effect_object;

typedef struct effect_buffer {
    uint8_t *bytes;
    scrim_buffer *uploaded;
    bool changed;
} effect_buffer;

struct scrim_parameter {
    scrim_parameter_info info;
    scrim_effect *effect;
    uint32_t global;
    const scrim_variable *variable; /* NULL when it holds no numbers */
    uint32_t offset;                /* in the global's buffer */
    uint32_t first_object, object_count;
    scrim_parameter **children; /* elements or members, made when asked for */
    bool is_set, is_used;       /* kept on the global */
};

typedef struct effect_pass {
    assignments states;
    const assignment *shaders[SCRIM_STAGE_COUNT]; /* the last for each stage, in this pass or an earlier one */
    bool dynamic;
} effect_pass;

typedef struct effect_technique {
    scrim_technique_info info;
    effect_pass *passes;
    uint32_t targets; /* bit n: some pass changes state_target n */
    bool compiled;
} effect_technique;

/* A slot whose sampler a pass sets by states such as MinFilter[n]. */
typedef struct sampler_slot {
    sampler_values values;
    made_sampler made;
    bool has_texture, has_sampler;
} sampler_slot;

struct scrim_effect {
    arena memory;
    scrim_device *device;
    hlsl_effect *declared;
    scrim_fixed *fixed, *own_fixed;
    scrim_sampler *wrapping;

    scrim_parameter *globals;
    map globals_by_name;
    effect_buffer *buffers;
    const void **buffer_bytes;
    effect_object *objects; /* the file's, then one for each stage's entry point */
    uint32_t object_count;
    map shaders; /* effect_shader, by program */
    effect_technique *techniques, *technique;
    const effect_technique *surveyed; /* the one that `used` and `is_used` speak of */
    uint32_t technique_count;
    bool changed; /* since the last commit */

    /* Between begin and end. */
    bool begun, wrote_srgb;
    scrim_state_block *saved;
    scrim_fixed_state saved_fixed;
    pass_values values;
    sampler_slot slots[SCRIM_MAX_SAMPLERS];
    const effect_pass *pass;
    const effect_shader *bound[SCRIM_STAGE_COUNT];
    uint32_t fixed_stages; /* the scrim_fixed_stages that the open pass leaves to fixed function */
};

#define TARGET_BIT(target) (1u << (target))

/* ---- Loading. The arena jumps on failure meanwhile. ---- */

/* parameters.c */
void effect_load_parameters(scrim_effect *effect);
scrim_annotations effect_load_annotations(scrim_effect *effect, hlsl_annotations declared);
/* Tells a texture or sampler that was declared without a dimension how it is used. */
void effect_learn_dimension(scrim_effect *effect, uint32_t object, scrim_resource_kind dimension);

/* assignments.c. `kind` is the object's, or HLSL_OBJECT_NONE for a pass. */
bool effect_load_states(scrim_effect *effect, hlsl_object_kind kind, hlsl_states declared, assignments *loaded,
                        scrim_error *error);

/* techniques.c */
bool effect_load_techniques(scrim_effect *effect, const scrim_entry_point *entries, scrim_error *error);

/* ---- Evaluating ---- */

/* The objects that an assignment may name are this many, from its first. */
static inline uint32_t effect_count_choices(const assignment *state) {
    const hlsl_value *value = state->value;
    return state->has_word || value->kind != HLSL_VALUE_OBJECT ? 0 : value->expression ? value->count : 1;
}

/* The object that an assignment names now, or HLSL_NONE for NULL. */
bool effect_pick_object(const scrim_effect *effect, const assignment *state, uint32_t *object, scrim_error *error);
/* Writes the state's value into the struct that its row's target names. */
bool effect_store(const scrim_effect *effect, const assignment *state, void *target, scrim_error *error);
uint32_t effect_convert_number(uint32_t bits, scrim_scalar_type from, scrim_scalar_type to);

/* ---- Applying ---- */

/* pass_states.c: all of the open pass's, or only those that parameters can change. */
bool effect_apply_states(scrim_effect *effect, bool only_dynamic, scrim_error *error);
void effect_reset_states(scrim_effect *effect);
/* The scrim_state_groups that hold these targets. */
uint32_t effect_state_groups(uint32_t targets);
bool effect_write_srgb(scrim_effect *effect, bool srgb, scrim_error *error);

/* samplers.c */
sampler_values effect_default_sampler(bool legacy);
bool effect_store_sampler(const scrim_effect *effect, uint32_t object, sampler_values *values, scrim_error *error);
bool effect_bind_slot(scrim_effect *effect, uint32_t index, scrim_error *error);
bool effect_bind_objects(scrim_effect *effect, scrim_stage stage, scrim_error *error);
void effect_release_view(scrim_view *view);

/* stream_output.c. With no device it only checks the declaration. */
bool effect_make_stream_layout(scrim_effect *effect, effect_object *object, const char *place, scrim_error *error);

#endif
