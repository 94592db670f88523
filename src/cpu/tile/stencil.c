/* The stencil test, with the depth test that it wraps. */
#include "cpu/tile/kernels.h"

enum { STENCIL_SHIFT = 24, STENCIL_MAX = 255 };

INLINE vint apply(scrim_stencil_op op, vint value, int32_t reference) {
    switch (op) {
    case SCRIM_STENCIL_ZERO: return vi_splat(0);
    case SCRIM_STENCIL_REPLACE: return vi_splat(reference);
    case SCRIM_STENCIL_INCR_SAT: return vi_min(value + 1, vi_splat(STENCIL_MAX));
    case SCRIM_STENCIL_DECR_SAT: return vi_max(value - 1, vi_splat(0));
    case SCRIM_STENCIL_INVERT: return ~value;
    case SCRIM_STENCIL_INCR: return value + 1;
    case SCRIM_STENCIL_DECR: return value - 1;
    default: return value;
    }
}

test_outcome KERNEL(test_depth_and_stencil)(const cpu_state *state, bool front, vfloat depth, vint stored,
                                            vint covered) {
    const scrim_depth_stencil_state *rules = &state->output.depth_stencil;
    const scrim_stencil_face *face = front ? &rules->front : &rules->back;
    const int32_t reference = (int32_t)rules->stencil_ref & STENCIL_MAX, read_mask = (int32_t)rules->stencil_read_mask;
    const vint value = (vint)((vuint)stored >> STENCIL_SHIFT);
    const vint allowed =
        v_in_range(state->depth.stencil_compare[!front], vi_splat(reference & read_mask), value & read_mask);
    test_outcome outcome = v_test_depth(&state->depth, depth, stored, covered & allowed);

    const vint tested =
        vi_select(outcome.passed, apply(face->pass_op, value, reference), apply(face->depth_fail_op, value, reference));
    const vint updated = vi_select(allowed, tested, apply(face->fail_op, value, reference));
    outcome.stored ^=
        (vint)((vuint)((value ^ updated) & covered & (int32_t)rules->stencil_write_mask) << STENCIL_SHIFT);
    return outcome;
}
