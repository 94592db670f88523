#include "cpu/shader/footprint.h"

INLINE vfloat fold(vfloat u, scrim_address mode) {
    switch (mode) {
    case SCRIM_ADDRESS_WRAP: return v_max(u - v_floor(u), v_splat(0));
    case SCRIM_ADDRESS_MIRROR: return v_abs(u - 2 * v_round(u * 0.5f));
    case SCRIM_ADDRESS_MIRROR_ONCE: return v_abs(u);
    default: return u;
    }
}

/* Offsets can go into the coordinate because, when there are any, only the top mip is read. */
void KERNEL(cpu_fold_taps)(const sampling *job, const taps *at, folded_taps *folded) {
    UNROLLED
    for (int axis = 0; axis < 2; axis++) {
        const scrim_address mode = axis ? job->sampler->address_v : job->sampler->address_u;
        const vfloat *from = axis ? at->v : at->u;
        vfloat *to = folded->coordinates[axis];
        if (has_operand(job, IR_TEXTURE_OFFSET + axis)) {
            const float texel = 1 / (float)(axis ? job->view->sizes[0].height : job->view->sizes[0].width);
            FOR_EACH_VECTOR (n, at->vectors)
                to[n] = fold(v_fma(v_to_float(texel_offset(job, axis, n)), v_splat(texel), from[n]), mode);
        } else {
            FOR_EACH_VECTOR (n, at->vectors)
                to[n] = fold(from[n], mode);
        }
    }
}

typedef struct span {
    vint first, second, weights[2];
} span;

/* Both texels are inside the mip. Where the footprint is not, they have less than the whole weight. */
INLINE span find_span(vfloat folded, vfloat scaled_size, vint size, scrim_address mode) {
    const vint position = fixed_position(folded, scaled_size, mode), fraction = position & (FRACTION_ONE - 1);
    const vint second = position >> FRACTION_BITS & 0x7fff, first = second - 1, before = first < 0,
               fits = second < size;
    if (mode == SCRIM_ADDRESS_WRAP)
        return (span){first + (size & before), second & fits, {FRACTION_ONE - fraction, fraction}};
    if (mode != SCRIM_ADDRESS_BORDER)
        return (span){first, first - fits, {FRACTION_ONE - fraction, fraction}};
    const vint inner = vi_clamp(first, vi_splat(0), size - 1);
    return (span){inner,
                  inner - (fits & ~before),
                  {vi_select(before, fraction, (FRACTION_ONE - fraction) & (first < size)), fraction & fits & ~before}};
}

INLINE void find_footprints(const sampling *job, const taps *at, const folded_taps *folded, int mip_step,
                            scrim_address mode_u, scrim_address mode_v, footprints *found) {
    const int shift = __builtin_ctz(job->view->format->bytes);
    const mip_layout *layouts = job->view->layouts;
    const vint *lod = at->lod, *layer = at->layer;
    const bool per_quad = at->lod_is_per_quad;
    vint right = {0}, lower = {0};
    uint32_t wrapping = 0;
    FOR_EACH_VECTOR (n, at->vectors) {
        vfloat layout[4];
        load_layouts(layouts, &lod[n], per_quad, mip_step, layout);
        const vint width = (vint)layout[2], height = v_to_int(layout[1]) >> FRACTION_BITS;
        const span x = find_span(folded->coordinates[0][n], layout[0], width, mode_u);
        const span y = find_span(folded->coordinates[1][n], layout[1], height, mode_v);
        vuint start = (vuint)layout[3] + (vuint)x.first;
        if (layer)
            start += (vuint)layer[n] * (vuint)v_dot_shorts(width, height);
        found->rows[0][n] = (start + (vuint)v_dot_shorts(y.first, width)) << shift;
        found->rows[1][n] = (start + (vuint)v_dot_shorts(y.second, width)) << shift;
        found->to_right[n] = (vint)((vuint)(x.second - x.first) << shift);
        UNROLLED
        for (int side = 0; side < 2; side++) {
            found->weights[0][side][n] = x.weights[side];
            found->weights[1][side][n] = y.weights[side];
        }
        if (mode_u == SCRIM_ADDRESS_WRAP)
            wrapping |= (uint32_t)v_any(x.second <= x.first) << n;
        right |= x.weights[1];
        lower |= y.weights[1];
    }
    found->wrapping = wrapping;
    found->uses_side[0] = v_any(right != 0);
    found->uses_side[1] = v_any(lower != 0);
}

void KERNEL(cpu_find_footprints)(const sampling *job, const taps *at, const folded_taps *folded, int mip_step,
                                 footprints *found) {
    const scrim_address mode_u = job->sampler->address_u, mode_v = job->sampler->address_v;
    if (mode_u == mode_v && mode_u == SCRIM_ADDRESS_WRAP)
        find_footprints(job, at, folded, mip_step, SCRIM_ADDRESS_WRAP, SCRIM_ADDRESS_WRAP, found);
    else if (mode_u == mode_v && mode_u == SCRIM_ADDRESS_CLAMP)
        find_footprints(job, at, folded, mip_step, SCRIM_ADDRESS_CLAMP, SCRIM_ADDRESS_CLAMP, found);
    else
        find_footprints(job, at, folded, mip_step, mode_u, mode_v, found);
}
