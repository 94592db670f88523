/* The fixed stages' states, as plain values. Zero in any field means Direct3D 11's default, and enums keep its
 * numbers. Flags that Direct3D turns on by default are named for turning them off. */
#ifndef SCRIM_STATE_H
#define SCRIM_STATE_H

#include <scrim/resource.h>

enum { SCRIM_MAX_TARGETS = 8, SCRIM_MAX_VIEWPORTS = 16, SCRIM_MAX_CLIP_PLANES = 6 };

/* ---- Rasterizer ---- */

typedef enum scrim_cull {
    SCRIM_CULL_DEFAULT, /* BACK */
    SCRIM_CULL_NONE = 1,
    SCRIM_CULL_FRONT = 2,
    SCRIM_CULL_BACK = 3,
} scrim_cull;

typedef struct scrim_rasterizer_state {
    scrim_cull cull;
    bool wireframe;
    bool front_counter_clockwise;
    bool depth_clip_disable;
    bool scissor_enable;
    bool multisample_enable; /* as in Direct3D 11, it affects only lines, which become rectangles 1.4 pixels wide */
    int32_t depth_bias;
    float depth_bias_clamp, slope_scaled_depth_bias;
} scrim_rasterizer_state;

typedef struct scrim_viewport {
    float x, y, width, height;
    float min_depth, max_depth; /* taken as they are: the whole range is 0 and 1 */
} scrim_viewport;

typedef struct scrim_rect {
    int32_t left, top, right, bottom; /* right and bottom are outside */
} scrim_rect;

/* ---- Depth and stencil ---- */

typedef enum scrim_stencil_op {
    SCRIM_STENCIL_DEFAULT, /* KEEP */
    SCRIM_STENCIL_KEEP = 1,
    SCRIM_STENCIL_ZERO = 2,
    SCRIM_STENCIL_REPLACE = 3,
    SCRIM_STENCIL_INCR_SAT = 4,
    SCRIM_STENCIL_DECR_SAT = 5,
    SCRIM_STENCIL_INVERT = 6,
    SCRIM_STENCIL_INCR = 7,
    SCRIM_STENCIL_DECR = 8,
} scrim_stencil_op;

typedef struct scrim_stencil_face {
    scrim_stencil_op fail_op, depth_fail_op, pass_op;
    scrim_comparison func; /* 0: ALWAYS */
} scrim_stencil_face;

/* A mask of 0 means every bit, so this stands for none, in stencil masks and in write masks. */
enum { SCRIM_MASK_NONE = 0x100 };

typedef struct scrim_depth_stencil_state {
    bool depth_disable; /* neither tests nor writes */
    bool depth_write_disable;
    scrim_comparison depth_func; /* 0: LESS */
    bool stencil_enable;
    uint32_t stencil_read_mask, stencil_write_mask;
    uint32_t stencil_ref;
    scrim_stencil_face front, back;
} scrim_depth_stencil_state;

/* ---- Blending: result = op(source * src factor, destination * dest factor) ---- */

typedef enum scrim_blend {
    SCRIM_BLEND_DEFAULT, /* ONE for the source, ZERO for the destination */
    SCRIM_BLEND_ZERO = 1,
    SCRIM_BLEND_ONE = 2,
    SCRIM_BLEND_SRC_COLOR = 3,
    SCRIM_BLEND_INV_SRC_COLOR = 4,
    SCRIM_BLEND_SRC_ALPHA = 5,
    SCRIM_BLEND_INV_SRC_ALPHA = 6,
    SCRIM_BLEND_DEST_ALPHA = 7,
    SCRIM_BLEND_INV_DEST_ALPHA = 8,
    SCRIM_BLEND_DEST_COLOR = 9,
    SCRIM_BLEND_INV_DEST_COLOR = 10,
    SCRIM_BLEND_SRC_ALPHA_SAT = 11,
    SCRIM_BLEND_BLEND_FACTOR = 14,
    SCRIM_BLEND_INV_BLEND_FACTOR = 15,
    SCRIM_BLEND_SRC1_COLOR = 16, /* the SRC1 factors read SV_Target1, and need exactly one target, in slot 0 */
    SCRIM_BLEND_INV_SRC1_COLOR = 17,
    SCRIM_BLEND_SRC1_ALPHA = 18,
    SCRIM_BLEND_INV_SRC1_ALPHA = 19,
} scrim_blend;

typedef enum scrim_blend_op {
    SCRIM_BLEND_OP_DEFAULT, /* ADD */
    SCRIM_BLEND_OP_ADD = 1,
    SCRIM_BLEND_OP_SUBTRACT = 2,
    SCRIM_BLEND_OP_REV_SUBTRACT = 3,
    SCRIM_BLEND_OP_MIN = 4,
    SCRIM_BLEND_OP_MAX = 5,
} scrim_blend_op;

enum { SCRIM_WRITE_RED = 1, SCRIM_WRITE_GREEN = 2, SCRIM_WRITE_BLUE = 4, SCRIM_WRITE_ALPHA = 8, SCRIM_WRITE_ALL = 15 };

typedef struct scrim_target_blend {
    bool enable;
    scrim_blend src, dest;
    scrim_blend_op op;
    scrim_blend src_alpha, dest_alpha;
    scrim_blend_op op_alpha;
    uint32_t write_mask; /* 0: all; SCRIM_MASK_NONE: none */
} scrim_target_blend;

typedef struct scrim_blend_state {
    bool alpha_to_coverage;
    bool independent; /* otherwise targets[0] serves all */
    scrim_target_blend targets[SCRIM_MAX_TARGETS];
} scrim_blend_state;

/* Colour, then alpha; s is the shader's output, s1 its second one, d the target. */
typedef enum scrim_blend_preset {
    SCRIM_PRESET_OPAQUE,        /* s                      s.a */
    SCRIM_PRESET_ALPHA,         /* s s.a + d (1 - s.a)    s.a + d.a (1 - s.a) */
    SCRIM_PRESET_PREMULTIPLIED, /* s + d (1 - s.a)        s.a + d.a (1 - s.a) */
    SCRIM_PRESET_ADDITIVE,      /* s s.a + d              d.a */
    SCRIM_PRESET_MULTIPLY,      /* s d                    d.a */
    SCRIM_PRESET_DUAL_SOURCE,   /* s + d s1               s.a + d.a s1.a */
} scrim_blend_preset;

SCRIM_API scrim_blend_state scrim_blend_from_preset(scrim_blend_preset preset);

/* ---- What Direct3D 9 does around the shaders, and Direct3D 10 dropped ---- */

typedef enum scrim_pixel_centers {
    SCRIM_CENTERS_BY_SHADER, /* Direct3D 9's when a bound shader's model is below 4 */
    SCRIM_CENTERS_D3D9,      /* at whole numbers */
    SCRIM_CENTERS_D3D10,     /* at halves */
} scrim_pixel_centers;

typedef enum scrim_fog_mode { SCRIM_FOG_NONE, SCRIM_FOG_EXP, SCRIM_FOG_EXP2, SCRIM_FOG_LINEAR } scrim_fog_mode;

typedef struct scrim_legacy_state {
    scrim_pixel_centers pixel_centers;
    scrim_comparison alpha_func; /* 0: no alpha test */
    float alpha_ref;             /* 0 to 1; it and alpha are compared in whole 255ths */
    bool flat_shading;           /* of COLOR inputs */

    /* Fog follows every pixel shader but a ps_3_0 one. With no table mode, the factor is the vertex shader's FOG
     * output, or else the alpha of its COLOR1. */
    bool fog_enable;
    scrim_fog_mode fog_table_mode;
    bool fog_from_z; /* table fog measures depth, as it must under an affine projection, instead of w */
    float fog_color[3];
    float fog_start, fog_end, fog_density;

    bool point_sprite;                    /* TEXCOORD inputs run from 0 to 1 across each point */
    float point_size;                     /* in pixels, unless the shader writes PSIZE; 0: 1 */
    float point_size_min, point_size_max; /* a maximum of 0: 256 */

    uint32_t clip_plane_mask;
    float clip_planes[SCRIM_MAX_CLIP_PLANES][4]; /* in clip space */
} scrim_legacy_state;

#endif
