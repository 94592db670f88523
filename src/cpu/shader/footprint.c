#include "cpu/shader/footprint.h"

/* Offsets can go into the coordinate because, when there are any, only the top mip is read. */
void KERNEL(cpu_fold_axis)(const sampling *job, const taps *at, int axis, folded_taps *folded) {
    const scrim_address mode = address_mode(job, axis);
    const float texel =
        FRACTION_ONE / (axis ? job->view->layouts[0].scaled_height : job->view->layouts[0].scaled_width);
    const vfloat *from = folded->coordinates[axis];
    FOR_EACH_VECTOR (n, at->vectors) {
        const vfloat u = v_fma(v_to_float(texel_offset(job, axis, n)), v_splat(texel), from[n]);
        folded->room[axis][n] = mode == SCRIM_ADDRESS_MIRROR        ? v_abs(u - 2 * v_round(u * 0.5f))
                                : mode == SCRIM_ADDRESS_MIRROR_ONCE ? v_abs(u)
                                                                    : u;
    }
    folded->coordinates[axis] = folded->room[axis];
}

typedef struct span {
    vint first, to_second, weights[2];
} span;

/* Both texels are inside the mip. Where the footprint is not, they have less than the whole weight. */
INLINE span find_span(vfloat folded, vfloat scaled_size, vint size, scrim_address mode, bool is_point) {
    const vint position = fixed_position(wrap_if(mode, folded), scaled_size, mode, is_point),
               fraction = position & (FRACTION_ONE - 1);
    const vint first = (position >> FRACTION_BITS) - (int32_t)(FIXED_ORIGIN_TEXELS + 1), last = size - 1;
    const vint before = first < 0, fits = first < last;
    if (mode == SCRIM_ADDRESS_WRAP)
        return (span){first + (size & before), 1 - (size & (before | ~fits)), {FRACTION_ONE - fraction, fraction}};
    if (mode != SCRIM_ADDRESS_BORDER)
        return (span){first, fits & 1, {FRACTION_ONE - fraction, fraction}};
    return (span){vi_clamp(first, vi_splat(0), last),
                  fits & ~before & 1,
                  {vi_select(before, fraction, (FRACTION_ONE - fraction) & (first < size)), fraction & fits & ~before}};
}

INLINE void find_footprints(const sampling *job, const taps *at, const folded_taps *folded, const mip_layout *layouts,
                            tap_pattern pattern, footprints *found) {
    const vint texel_size = vi_splat(job->view->format->bytes);
    const vuint shift = (vuint)vi_splat(__builtin_ctz(job->view->format->bytes));
    const mip_layout top = *layouts;
    const vfloat *u = folded->coordinates[0], *v = folded->coordinates[1];
    const vint *lods = at->lod, *layer = at->layer;
    vint right = {0}, lower = {0};
    uint32_t wrapping = 0;
    FOR_EACH_VECTOR (n, at->vectors) {
        vfloat layout[4];
        load_layouts(pattern.spread == LOD_ZERO ? &top : layouts, lods, n, pattern.spread, layout);
        const vint width = (vint)layout[2], height = v_to_int(layout[1]) >> FRACTION_BITS;
        const span x = find_span(u[n], layout[0], width, pattern.mode_u, pattern.is_point);
        const span y = find_span(v[n], layout[1], height, pattern.mode_v, pattern.is_point);
        vuint upper = (vuint)layout[3] + (vuint)(x.first + v_dot_shorts(y.first, width));
        if (layer)
            upper += (vuint)layer[n] * (vuint)v_dot_shorts(width, height);
        found->rows[0][n] = upper << shift;
        found->rows[1][n] = (upper + (vuint)v_dot_shorts(y.to_second, width)) << shift;
        if (pattern.mode_u == SCRIM_ADDRESS_WRAP) {
            const vuint to_right = (vuint)v_dot_shorts(x.to_second, texel_size);
            found->right_rows[0][n] = found->rows[0][n] + to_right;
            found->right_rows[1][n] = found->rows[1][n] + to_right;
            wrapping |= (uint32_t)v_any(x.to_second < 1) << n;
        }
        UNROLLED
        for (int side = 0; side < 2; side++) {
            found->weights[0][side][n] = x.weights[side];
            found->weights[1][side][n] = y.weights[side];
        }
        right |= x.weights[1];
        lower |= y.weights[1];
    }
    found->wrapping = wrapping;
    found->uses_side[0] = v_any(right != 0);
    found->uses_side[1] = v_any(lower != 0);
}

void KERNEL(cpu_find_footprints)(const sampling *job, const taps *at, const folded_taps *folded, int mip_step,
                                 footprints *found) {
    const mip_layout *layouts = job->view->layouts + mip_step;
    const tap_pattern pattern = pattern_of(job, at);
    if (patterns_match(pattern, LINEAR_PATTERN(LOD_PER_QUAD, WRAP)))
        find_footprints(job, at, folded, layouts, LINEAR_PATTERN(LOD_PER_QUAD, WRAP), found);
    else if (patterns_match(pattern, LINEAR_PATTERN(LOD_ZERO, CLAMP)))
        find_footprints(job, at, folded, layouts, LINEAR_PATTERN(LOD_ZERO, CLAMP), found);
    else if (patterns_match(pattern, LINEAR_PATTERN(LOD_ZERO, BORDER)))
        find_footprints(job, at, folded, layouts, LINEAR_PATTERN(LOD_ZERO, BORDER), found);
    else
        find_footprints(job, at, folded, layouts, pattern, found);
}
