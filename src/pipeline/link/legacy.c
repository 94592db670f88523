/* Direct3D 9's stages around the shaders, as code. Its numbers are read straight from the scrim_legacy_state, so
 * changing one links nothing, and what is derived from them is the same for a whole draw and gets hoisted. */
#include <math.h>

#include "pipeline/link/linker.h"

enum { DEFAULT_MAX_POINT_SIZE = 256 };

static ir_value read_state(const stage_linker *linker, size_t offset, uint32_t index) {
    const ir_value zero = ir_uint(linker->builder, 0);
    return ir_emit(linker->builder, IR_UNIFORM, &zero, LEGACY_CONSTANT_SLOT, (uint32_t)(offset / 4) + index);
}

#define STATE_AT(linker, field, index) read_state(linker, offsetof(scrim_legacy_state, field), index)
#define STATE(linker, field) STATE_AT(linker, field, 0)

/* ---- Fog ---- */

static ir_value table_fog(const stage_linker *linker) {
    ir_builder *builder = linker->builder;
    const ir_value distance = ir_op0(builder, IR_SYSTEM, linker->key->fog_from_z ? IR_SV_POSITION_Z : IR_SV_POSITION_W);
    if (linker->key->fog_table_mode == SCRIM_FOG_LINEAR) {
        const ir_value end = STATE(linker, fog_end), range = ir_op2(builder, IR_FSUB, end, STATE(linker, fog_start));
        const ir_value scale = ir_op2(builder, IR_FDIV, ir_float(builder, 1), range);
        return ir_op2(builder, IR_FMUL, ir_op2(builder, IR_FSUB, end, distance), scale);
    }
    ir_value thickness = ir_op2(builder, IR_FMUL, distance, STATE(linker, fog_density));
    if (linker->key->fog_table_mode == SCRIM_FOG_EXP2)
        thickness = ir_op2(builder, IR_FMUL, thickness, thickness);
    return ir_op1(builder, IR_EXP2, ir_op2(builder, IR_FMUL, thickness, ir_float(builder, (float)-M_LOG2E)));
}

/* IR_NONE when the vertices carry no fog. */
static ir_value vertex_fog(stage_linker *linker) {
    const uint32_t stream = link_stream(linker, linker->producer);
    const int fog = link_find_output(linker->producer, "FOG", 0, stream);
    if (fog != NO_ELEMENT)
        return link_read_varying(linker, fog, 0);
    const int specular = link_find_output(linker->producer, "COLOR", 1, stream);
    return specular == NO_ELEMENT ? IR_NONE : link_read_varying(linker, specular, 3);
}

void link_apply_fog(stage_linker *linker, ir_value color[4]) {
    ir_builder *builder = linker->builder;
    const ir_value factor = !linker->key->fog             ? IR_NONE
                            : linker->key->fog_table_mode ? table_fog(linker)
                                                          : vertex_fog(linker);
    if (factor == IR_NONE)
        return;
    const ir_value clearness = ir_op1(builder, IR_FSAT, factor);
    for (uint32_t channel = 0; channel < 3; channel++) {
        const ir_value fog = STATE_AT(linker, fog_color, channel);
        color[channel] = ir_op3(builder, IR_FMAD, ir_op2(builder, IR_FSUB, color[channel], fog), clearness, fog);
    }
}

/* ---- Alpha test ---- */

/* The reference is a byte, so both sides are compared in whole 255ths. */
static ir_value to_steps(ir_builder *builder, ir_value value) {
    const ir_value steps = ir_float(builder, 255);
    return ir_op1(builder, IR_FLOOR, ir_op3(builder, IR_FMAD, value, steps, ir_float(builder, 0.5f)));
}

static ir_value fails(ir_builder *builder, scrim_comparison comparison, ir_value value, ir_value reference) {
    switch (comparison) {
    case SCRIM_COMPARISON_LESS: return ir_op2(builder, IR_FGE, value, reference);
    case SCRIM_COMPARISON_EQUAL: return ir_op2(builder, IR_FNE, value, reference);
    case SCRIM_COMPARISON_LESS_EQUAL: return ir_op2(builder, IR_FLT, reference, value);
    case SCRIM_COMPARISON_GREATER: return ir_op2(builder, IR_FGE, reference, value);
    case SCRIM_COMPARISON_NOT_EQUAL: return ir_op2(builder, IR_FEQ, value, reference);
    case SCRIM_COMPARISON_GREATER_EQUAL: return ir_op2(builder, IR_FLT, value, reference);
    default: return ir_bool(builder, comparison == SCRIM_COMPARISON_NEVER);
    }
}

void link_test_alpha(const stage_linker *linker, ir_value alpha) {
    ir_builder *builder = linker->builder;
    if (!linker->key->alpha_func)
        return;
    const ir_value reference = to_steps(builder, ir_op1(builder, IR_FSAT, STATE(linker, alpha_ref)));
    const ir_value value = to_steps(builder, linker->key->alpha_unclamped ? alpha : ir_op1(builder, IR_FSAT, alpha));
    ir_op1(builder, IR_DISCARD, fails(builder, linker->key->alpha_func, value, reference));
}

/* ---- Points and clip planes ---- */

static ir_value unless_zero(ir_builder *builder, ir_value value, float fallback) {
    const ir_value is_zero = ir_op2(builder, IR_FEQ, value, ir_float(builder, 0));
    return ir_op3(builder, IR_SELECT, is_zero, ir_float(builder, fallback), value);
}

ir_value link_point_size(const stage_linker *linker, ir_value written) {
    ir_builder *builder = linker->builder;
    const ir_value size = written != IR_NONE ? written : unless_zero(builder, STATE(linker, point_size), 1);
    const ir_value most = unless_zero(builder, STATE(linker, point_size_max), DEFAULT_MAX_POINT_SIZE);
    return ir_op2(builder, IR_FMIN, ir_op2(builder, IR_FMAX, size, STATE(linker, point_size_min)), most);
}

ir_value link_plane_distance(const stage_linker *linker, uint32_t plane, const ir_value position[4]) {
    ir_value sum = ir_op2(linker->builder, IR_FMUL, position[0], STATE_AT(linker, clip_planes, 4 * plane));
    for (uint32_t i = 1; i < 4; i++)
        sum = ir_op3(linker->builder, IR_FMAD, position[i], STATE_AT(linker, clip_planes, 4 * plane + i), sum);
    return sum;
}
