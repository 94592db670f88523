/* The states that an effect may assign, as tables. A row says where a state's value goes, and its type says which
 * values are valid and how they are stored. Direct3D 9's states and Direct3D 10's objects fill the same fields. */
#ifndef SCRIM_EFFECT_STATES_H
#define SCRIM_EFFECT_STATES_H

#include <scrim/effect.h>

#include "hlsl/effect.h"

enum { STATE_MAX_NUMBERS = 16 };

/* Direct3D's numbers, where they are not also scrim's. */
enum { D3D_BLEND_BOTH_SRC_ALPHA = 12, D3D_BLEND_BOTH_INV_SRC_ALPHA = 13 };
enum { D3D_FILTER_NONE, D3D_FILTER_POINT, D3D_FILTER_LINEAR, D3D_FILTER_ANISOTROPIC };

/* The device's states, and what Direct3D 9 remembers beside them while a switch is off. */
typedef struct pass_values {
    scrim_rasterizer_state rasterizer;
    scrim_depth_stencil_state depth_stencil;
    scrim_blend_state blend;
    float blend_factor[4];
    uint32_t sample_mask;
    scrim_legacy_state legacy;
    bool alpha_test, separate_alpha, two_sided_stencil, srgb_write;
    scrim_comparison alpha_func;
    scrim_target_blend alpha_blend; /* only its alpha fields */
    scrim_stencil_face ccw_stencil;
    bool light_enabled[SCRIM_MAX_LIGHTS];
    scrim_light_type light_types[SCRIM_MAX_LIGHTS];
} pass_values;

typedef struct sampler_values {
    scrim_sampler_desc desc; /* but for its filters */
    uint32_t min_filter, mag_filter, mip_filter;
    bool srgb;
    uint32_t texture; /* an object, or HLSL_NONE */
} sampler_values;

/* What a state changes. The last four are in pass_values too, and are Direct3D 9's ways of saying it. */
typedef enum state_target {
    TARGET_NOTHING,
    TARGET_SHADER,  /* the offset is the stage */
    TARGET_FIXED,   /* scrim_fixed_state */
    TARGET_SAMPLER, /* sampler_values */
    TARGET_RASTERIZER,
    TARGET_DEPTH_STENCIL,
    TARGET_BLEND,
    TARGET_LEGACY,
    TARGET_BLEND9,
    TARGET_STENCIL9,
    TARGET_LIGHTS9,
    TARGET_SRGB9,
} state_target;

typedef enum value_form {
    FORM_ENUM,   /* one of the words, or its number */
    FORM_BITS,   /* any integer, or words joined by | */
    FORM_FLOATS, /* `count` of them; one stands for all */
    FORM_COLOR,  /* likewise, but an integer is 0xAARRGGBB */
    FORM_OBJECT,
    FORM_ANYTHING,
} value_form;

typedef struct state_word {
    const char *name;
    uint32_t value;
    bool unsupported;
} state_word;

typedef struct state_value {
    union {
        uint32_t bits;
        float floats[STATE_MAX_NUMBERS];
    };
} state_value;

typedef struct state_type {
    value_form form;
    const state_word *words; /* ends with a NULL name */
    /* NULL copies the bits, or the floats. */
    void (*store)(void *field, const state_value *value);
    uint32_t count;
    hlsl_object_kind object;
    bool unsupported;
} state_type;

typedef struct state_row {
    const char *name;
    const state_type *type;
    state_target target;
    uint32_t offset;
    uint32_t sets;            /* scrim_pass_sets */
    uint32_t indices, stride; /* of a state such as LightDiffuse[n] */
    bool all_without_index;
} state_row;

/* A call such as SetBlendState(), as the states that its arguments assign. */
typedef struct state_call {
    const char *name, *states[3];
} state_call;

/* Each ends with a NULL name. A pass also takes the sampler's states, with an index. */
extern const state_row effect_pass_states[], effect_sampler_states[], effect_blend_states[],
    effect_depth_stencil_states[], effect_rasterizer_states[];
extern const state_call effect_state_calls[];

extern const state_type state_flag, state_not_flag, state_bits, state_float, state_float3, state_float4, state_matrix,
    state_color, state_rgb, state_comparison, state_blend, state_blend_op, state_stencil_op, state_stencil_mask,
    state_stencil_ref, state_write_mask, state_depth_write_mask, state_cull, state_fill, state_shade, state_fog_mode,
    state_alpha_ref, state_depth_bias9, state_clip_planes, state_lighting, state_color_source, state_light_type,
    state_texture_op, state_texture_arg, state_result_arg, state_coordinates, state_transform_flags, state_address,
    state_filter9, state_filter10, state_vertex_blend, state_must_be_off, state_ignored, state_unsupported,
    state_texture, state_sampler, state_shader, state_blend_object, state_depth_stencil_object, state_rasterizer_object;

#endif
