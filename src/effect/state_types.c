/* The words and numbers that states take, and how each kind is stored. Words match in any letter case, with or without
 * their underscores, which covers Direct3D 9's spelling and Direct3D 10's. */
#include "base/util.h"
#include "effect/states.h"

#define WORDS(...) ((const state_word[]){__VA_ARGS__, {NULL}})

/* ---- Plain numbers ---- */

static const state_word truths[] = {{"FALSE", 0}, {"TRUE", 1}, {"USEW", 2}, {NULL}};

static void store_bool(void *field, const state_value *value) { *(bool *)field = value->bits != 0; }
static void store_not_bool(void *field, const state_value *value) { *(bool *)field = value->bits == 0; }

const state_type state_flag = {FORM_BITS, truths, store_bool};
const state_type state_not_flag = {FORM_BITS, truths, store_not_bool};
const state_type state_bits = {FORM_BITS};
const state_type state_float = {FORM_FLOATS, .count = 1};
const state_type state_float3 = {FORM_FLOATS, .count = 3};
const state_type state_float4 = {FORM_FLOATS, .count = 4};
const state_type state_matrix = {FORM_FLOATS, .count = 16};
const state_type state_color = {FORM_COLOR, .count = 4};
const state_type state_rgb = {FORM_COLOR, .count = 3};

/* ---- Rasterizer and output merger ---- */

static void store_mask(void *field, uint32_t mask) { *(uint32_t *)field = mask ? mask : SCRIM_MASK_NONE; }
static void store_stencil_mask(void *field, const state_value *value) { store_mask(field, value->bits & 0xff); }
static void store_write_mask(void *field, const state_value *value) { store_mask(field, value->bits & 0xf); }
static void store_byte(void *field, const state_value *value) { *(uint32_t *)field = value->bits & 0xff; }
static void store_alpha_ref(void *field, const state_value *value) {
    *(float *)field = (float)(value->bits & 0xff) / 255;
}
static void store_wireframe(void *field, const state_value *value) { *(bool *)field = value->bits == 2; }
static void store_flat(void *field, const state_value *value) { *(bool *)field = value->bits == 1; }

/* Direct3D 9 adds its bias to the depth as it is; Direct3D 10 counts steps of a 24-bit buffer. */
static void store_depth_bias9(void *field, const state_value *value) {
    const float bias = value->floats[0];
    *(int32_t *)field = bias > -1 ? (int32_t)(MIN(bias, 1) * 0x1p24f) : -(1 << 24);
}

const state_type state_comparison = {FORM_ENUM,
                                     WORDS({"NEVER", 1}, {"LESS", 2}, {"EQUAL", 3}, {"LESS_EQUAL", 4}, {"GREATER", 5},
                                           {"NOT_EQUAL", 6}, {"GREATER_EQUAL", 7}, {"ALWAYS", 8})};
const state_type state_blend = {
    FORM_ENUM,
    WORDS({"ZERO", 1}, {"ONE", 2}, {"SRC_COLOR", 3}, {"INV_SRC_COLOR", 4}, {"SRC_ALPHA", 5}, {"INV_SRC_ALPHA", 6},
          {"DEST_ALPHA", 7}, {"INV_DEST_ALPHA", 8}, {"DEST_COLOR", 9}, {"INV_DEST_COLOR", 10}, {"SRC_ALPHA_SAT", 11},
          {"BOTH_SRC_ALPHA", D3D_BLEND_BOTH_SRC_ALPHA}, {"BOTH_INV_SRC_ALPHA", D3D_BLEND_BOTH_INV_SRC_ALPHA},
          {"BLEND_FACTOR", 14}, {"INV_BLEND_FACTOR", 15}, {"SRC1_COLOR", 16}, {"INV_SRC1_COLOR", 17},
          {"SRC1_ALPHA", 18}, {"INV_SRC1_ALPHA", 19}, {"SRC_COLOR2", 16}, {"INV_SRC_COLOR2", 17})};
const state_type state_blend_op = {FORM_ENUM,
                                   WORDS({"ADD", 1}, {"SUBTRACT", 2}, {"REV_SUBTRACT", 3}, {"MIN", 4}, {"MAX", 5})};
const state_type state_stencil_op = {FORM_ENUM, WORDS({"KEEP", 1}, {"ZERO", 2}, {"REPLACE", 3}, {"INCR_SAT", 4},
                                                      {"DECR_SAT", 5}, {"INVERT", 6}, {"INCR", 7}, {"DECR", 8})};
const state_type state_stencil_mask = {FORM_BITS, NULL, store_stencil_mask};
const state_type state_stencil_ref = {FORM_BITS, NULL, store_byte};
const state_type state_write_mask = {
    FORM_BITS, WORDS({"FALSE", 0}, {"RED", 1}, {"GREEN", 2}, {"BLUE", 4}, {"ALPHA", 8}, {"ALL", 15}), store_write_mask};
const state_type state_depth_write_mask = {FORM_BITS, WORDS({"ZERO", 0}, {"ALL", 1}, {"FALSE", 0}, {"TRUE", 1}),
                                           store_not_bool};
const state_type state_cull = {FORM_ENUM, WORDS({"NONE", 1}, {"FRONT", 2}, {"BACK", 3}, {"CW", 2}, {"CCW", 3})};
const state_type state_fill = {FORM_ENUM, WORDS({"POINT", 1, true}, {"WIREFRAME", 2}, {"SOLID", 3}), store_wireframe};
const state_type state_shade = {FORM_ENUM, WORDS({"FLAT", 1}, {"GOURAUD", 2}, {"PHONG", 3}), store_flat};
const state_type state_fog_mode = {FORM_ENUM, WORDS({"NONE", 0}, {"EXP", 1}, {"EXP2", 2}, {"LINEAR", 3})};
const state_type state_alpha_ref = {FORM_BITS, NULL, store_alpha_ref};
const state_type state_depth_bias9 = {FORM_FLOATS, NULL, store_depth_bias9, 1};
const state_type state_clip_planes = {FORM_BITS,
                                      WORDS({"FALSE", 0}, {"CLIPPLANE0", 1}, {"CLIPPLANE1", 2}, {"CLIPPLANE2", 4},
                                            {"CLIPPLANE3", 8}, {"CLIPPLANE4", 16}, {"CLIPPLANE5", 32})};

/* ---- Fixed function ---- */

enum { D3D_ARG_TEMP = 5, D3D_GENERATED_SHIFT = 16, D3D_PROJECTED = 256 };

/* scrim's enums leave 0 for the default, and so run one above these. */
static void store_next(void *field, const state_value *value) { *(uint32_t *)field = value->bits + 1; }
static void store_to_temp(void *field, const state_value *value) { *(bool *)field = value->bits == D3D_ARG_TEMP; }

static void store_lighting(void *field, const state_value *value) {
    *(scrim_lighting *)field = value->bits ? SCRIM_LIGHTING_ON : SCRIM_LIGHTING_OFF;
}

static void store_coordinates(void *field, const state_value *value) {
    const uint32_t generated = value->bits >> D3D_GENERATED_SHIFT;
    *(scrim_coordinates *)field =
        generated ? SCRIM_COORDINATES_NORMAL + generated - 1 : SCRIM_COORDINATES_SET0 + (value->bits & 7);
}

static void store_transform_flags(void *field, const state_value *value) {
    scrim_texture_stage *stage = field;
    stage->transform_count = value->bits & ~D3D_PROJECTED;
    stage->projected = value->bits & D3D_PROJECTED;
}

const state_type state_lighting = {FORM_BITS, truths, store_lighting};
const state_type state_color_source = {FORM_ENUM, WORDS({"MATERIAL", 0}, {"COLOR1", 1}, {"COLOR2", 2}), store_next};
const state_type state_light_type = {FORM_ENUM, WORDS({"POINT", 1}, {"SPOT", 2}, {"DIRECTIONAL", 3})};
const state_type state_texture_op = {
    FORM_ENUM, WORDS({"DISABLE", 1}, {"SELECTARG1", 2}, {"SELECTARG2", 3}, {"MODULATE", 4}, {"MODULATE2X", 5},
                     {"MODULATE4X", 6}, {"ADD", 7}, {"ADDSIGNED", 8}, {"ADDSIGNED2X", 9}, {"SUBTRACT", 10},
                     {"ADDSMOOTH", 11}, {"BLENDDIFFUSEALPHA", 12}, {"BLENDTEXTUREALPHA", 13}, {"BLENDFACTORALPHA", 14},
                     {"BLENDTEXTUREALPHAPM", 15}, {"BLENDCURRENTALPHA", 16}, {"PREMODULATE", 17, true},
                     {"MODULATEALPHA_ADDCOLOR", 18}, {"MODULATECOLOR_ADDALPHA", 19}, {"MODULATEINVALPHA_ADDCOLOR", 20},
                     {"MODULATEINVCOLOR_ADDALPHA", 21}, {"BUMPENVMAP", 22, true}, {"BUMPENVMAPLUMINANCE", 23, true},
                     {"DOTPRODUCT3", 24}, {"MULTIPLYADD", 25}, {"LERP", 26})};
const state_type state_texture_arg = {FORM_BITS,
                                      WORDS({"DIFFUSE", 0}, {"CURRENT", 1}, {"TEXTURE", 2}, {"TFACTOR", 3},
                                            {"SPECULAR", 4}, {"TEMP", D3D_ARG_TEMP}, {"CONSTANT", 6},
                                            {"COMPLEMENT", 0x10}, {"ALPHAREPLICATE", 0x20}),
                                      store_next};
const state_type state_result_arg = {FORM_ENUM, WORDS({"CURRENT", 1}, {"TEMP", D3D_ARG_TEMP}), store_to_temp};
const state_type state_coordinates = {FORM_BITS,
                                      WORDS({"PASSTHRU", 0}, {"CAMERASPACENORMAL", 1 << D3D_GENERATED_SHIFT},
                                            {"CAMERASPACEPOSITION", 2 << D3D_GENERATED_SHIFT},
                                            {"CAMERASPACEREFLECTIONVECTOR", 3 << D3D_GENERATED_SHIFT},
                                            {"SPHEREMAP", 4 << D3D_GENERATED_SHIFT}),
                                      store_coordinates};
const state_type state_transform_flags = {
    FORM_BITS,
    WORDS({"DISABLE", 0}, {"COUNT1", 1}, {"COUNT2", 2}, {"COUNT3", 3}, {"COUNT4", 4}, {"PROJECTED", D3D_PROJECTED}),
    store_transform_flags};
const state_type state_vertex_blend = {FORM_ENUM,
                                       WORDS({"DISABLE", 0}, {"1WEIGHTS", 1, true}, {"2WEIGHTS", 2, true},
                                             {"3WEIGHTS", 3, true}, {"TWEENING", 255, true}, {"0WEIGHTS", 256})};

/* ---- Samplers ---- */

enum { MIP_LINEAR = 1, MAG_LINEAR = 4, MIN_LINEAR = 0x10, ANISOTROPIC = 0x55, COMPARISON = 0x80 };

static void store_filter10(void *field, const state_value *value) {
    sampler_values *sampler = field;
    sampler->mip_filter = value->bits & MIP_LINEAR ? D3D_FILTER_LINEAR : D3D_FILTER_POINT;
    sampler->mag_filter = value->bits & MAG_LINEAR ? D3D_FILTER_LINEAR : D3D_FILTER_POINT;
    sampler->min_filter = (value->bits & ANISOTROPIC) == ANISOTROPIC ? D3D_FILTER_ANISOTROPIC
                          : value->bits & MIN_LINEAR                 ? D3D_FILTER_LINEAR
                                                                     : D3D_FILTER_POINT;
}

/* clang-format off */
#define FILTER(name, bits) {name, bits}, {"COMPARISON_" name, COMPARISON | (bits)}
/* clang-format on */

const state_type state_address = {FORM_ENUM,
                                  WORDS({"WRAP", 1}, {"MIRROR", 2}, {"CLAMP", 3}, {"BORDER", 4}, {"MIRROR_ONCE", 5})};
const state_type state_filter9 = {
    FORM_ENUM, WORDS({"NONE", D3D_FILTER_NONE}, {"POINT", D3D_FILTER_POINT}, {"LINEAR", D3D_FILTER_LINEAR},
                     {"ANISOTROPIC", D3D_FILTER_ANISOTROPIC}, {"PYRAMIDALQUAD", 6}, {"GAUSSIANQUAD", 7})};
const state_type state_filter10 = {
    FORM_ENUM,
    WORDS(FILTER("MIN_MAG_MIP_POINT", 0), FILTER("MIN_MAG_POINT_MIP_LINEAR", MIP_LINEAR),
          FILTER("MIN_POINT_MAG_LINEAR_MIP_POINT", MAG_LINEAR),
          FILTER("MIN_POINT_MAG_MIP_LINEAR", MAG_LINEAR | MIP_LINEAR), FILTER("MIN_LINEAR_MAG_MIP_POINT", MIN_LINEAR),
          FILTER("MIN_LINEAR_MAG_POINT_MIP_LINEAR", MIN_LINEAR | MIP_LINEAR),
          FILTER("MIN_MAG_LINEAR_MIP_POINT", MIN_LINEAR | MAG_LINEAR),
          FILTER("MIN_MAG_MIP_LINEAR", MIN_LINEAR | MAG_LINEAR | MIP_LINEAR), FILTER("ANISOTROPIC", ANISOTROPIC)),
    store_filter10};

/* ---- The rest ---- */

const state_type state_must_be_off = {FORM_ENUM, WORDS({"FALSE", 0}, {"TRUE", 1, true})};
const state_type state_ignored = {FORM_ANYTHING};
const state_type state_unsupported = {FORM_ANYTHING, .unsupported = true};
const state_type state_texture = {FORM_OBJECT, .object = HLSL_OBJECT_TEXTURE};
const state_type state_sampler = {FORM_OBJECT, .object = HLSL_OBJECT_SAMPLER};
const state_type state_shader = {FORM_OBJECT, .object = HLSL_OBJECT_SHADER};
const state_type state_blend_object = {FORM_OBJECT, .object = HLSL_OBJECT_BLEND_STATE};
const state_type state_depth_stencil_object = {FORM_OBJECT, .object = HLSL_OBJECT_DEPTH_STENCIL_STATE};
const state_type state_rasterizer_object = {FORM_OBJECT, .object = HLSL_OBJECT_RASTERIZER_STATE};
