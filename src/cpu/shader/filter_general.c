/* The filter for any texture, format and sampler: each texel is addressed, loaded and decoded by itself. */
#include "cpu/shader/cube.h"
#include "cpu/shader/sampler.h"

typedef struct footprint {
    lane_mips mips;
    texel_span spans[3];
} footprint;

/* Far enough outside a texture that no offset reaches back in, and near enough for fixed point. */
#define FAR_OUTSIDE 64.0f

INLINE vint modulo(vint a, vint period) {
    return a - period * v_to_int(v_floor((v_to_float(a) + 0.5f) / v_to_float(period)));
}

INLINE vint address_texel(scrim_address mode, vint texel, vint size) {
    switch (mode) {
    case SCRIM_ADDRESS_WRAP: return modulo(texel, size);
    case SCRIM_ADDRESS_MIRROR: texel = modulo(texel, 2 * size); return vi_min(texel, 2 * size - 1 - texel);
    case SCRIM_ADDRESS_MIRROR_ONCE: return vi_min(vi_max(texel, ~texel), size - 1);
    case SCRIM_ADDRESS_BORDER: return texel;
    default: return vi_clamp(texel, vi_splat(0), size - 1);
    }
}

void KERNEL(cpu_find_span)(scrim_address mode, vfloat u, vint size, vint offset, vint is_point, texel_span *result) {
    if (mode == SCRIM_ADDRESS_WRAP || mode == SCRIM_ADDRESS_MIRROR)
        u -= 2 * v_trunc(u * 0.5f);
    const vfloat texels = v_clamp(u, -FAR_OUTSIDE, FAR_OUTSIDE) * v_to_float(size);
    const vint fixed = vi_select(is_point, v_to_int(v_floor(texels)) * FRACTION_ONE,
                                 v_round_to_int(texels * FRACTION_ONE) - FRACTION_ONE / 2);
    result->weight[1] = v_to_float(fixed & (FRACTION_ONE - 1)) * (1.0f / FRACTION_ONE);
    result->weight[0] = 1 - result->weight[1];
    for (int side = 0; side < 2; side++) {
        result->texel[side] = address_texel(mode, (fixed >> FRACTION_BITS) + offset + side, size);
        result->inside[side] = (vuint)result->texel[side] < (vuint)size;
    }
}

INLINE bool is_cube(const sampling *job) { return job->site->kind == SCRIM_RESOURCE_TEXTURE_CUBE; }

static void find_footprint(const sampling *job, const taps *at, size_t n, vint is_point, footprint *result) {
    const scrim_address modes[3] = {job->sampler->address_u, job->sampler->address_v, job->sampler->address_w};
    const vfloat coordinates[3] = {at->u[n], at->v[n], float_operand(job, IR_TEXTURE_W, n)};
    result->mips = find_mips(job->view, at->lod ? at->lod[n] >> FRACTION_BITS : vi_splat(0));
    result->spans[2].texel[0] = at->layer ? at->layer[n] : vi_splat(0);
    result->spans[2].inside[0] = vi_splat(-1);
    for (int axis = 0; axis < 2 + (job->site->kind == SCRIM_RESOURCE_TEXTURE_3D); axis++) {
        texel_span *along = &result->spans[axis];
        const vint size = result->mips.size[axis];
        if (!is_cube(job)) {
            KERNEL(cpu_find_span)(modes[axis], coordinates[axis], size, texel_offset(job, axis, n), is_point, along);
            continue;
        }
        KERNEL(cpu_find_span)(SCRIM_ADDRESS_BORDER, coordinates[axis], size, vi_splat(0), is_point, along);
        along->inside[0] |= is_point;
        along->texel[0] = vi_min(along->texel[0], size - 1);
    }
}

/* The corner's bits pick the side on each axis. Gives the lanes in which a cube has no texel there. */
static vint load_corner(const sampling *job, const footprint *shape, size_t n, int corner, vfloat rgba[4]) {
    const texel_span *x = &shape->spans[0], *y = &shape->spans[1], *z = &shape->spans[2];
    vint position[3] = {x->texel[corner & 1], y->texel[corner >> 1 & 1], z->texel[corner >> 2]}, missing = {0};
    vint inside = x->inside[corner & 1] & y->inside[corner >> 1 & 1] & z->inside[corner >> 2];
    if (is_cube(job) && !v_all(inside)) {
        missing = ~(x->inside[corner & 1] | y->inside[corner >> 1 & 1]);
        inside = ~missing;
        cube_cross_edge(position, shape->mips.size[0]);
    }
    KERNEL(cpu_load_texels)(job->view, &shape->mips, position, inside, rgba);
    if (!v_all(inside))
        for (int channel = 0; channel < 4; channel++)
            rgba[channel] = v_select(inside, rgba[channel], border_channel(job, channel));
    if (has_operand(job, IR_TEXTURE_COMPARE)) {
        const vint passes = comparison_passes(
            job->sampler->comparison,
            comparison_reference(job->view->format, float_operand(job, IR_TEXTURE_COMPARE, n)), rgba[0]);
        rgba[0] = rgba[1] = rgba[2] = rgba[3] = (vfloat)(passes & (vint)v_splat(1));
    }
    return missing;
}

/* Four corners, in rows. Only three faces meet at a cube's corner, so there the fourth is the mean of the others. */
static void load_square(const sampling *job, const footprint *shape, size_t n, int slice, vfloat corners[4][4]) {
    vint missing[4];
    for (int corner = 0; corner < 4; corner++)
        missing[corner] = load_corner(job, shape, n, 4 * slice + corner, corners[corner]);
    if (!v_any(missing[0] | missing[1] | missing[2] | missing[3]))
        return;
    for (int corner = 0; corner < 4; corner++)
        for (int channel = 0; channel < 4; channel++) {
            const vfloat beside = corners[corner ^ 1][channel];
            const vfloat mean = (beside + corners[corner ^ 2][channel] + corners[corner ^ 3][channel]) / 3;
            corners[corner][channel] = v_select(missing[corner], format_is_integer(job->view->format) ? beside : mean,
                                                corners[corner][channel]);
        }
}

/* A texel of no weight adds nothing, even if it is infinite. */
static void filter_linearly(const sampling *job, const footprint *shape, size_t n, vfloat rgba[4]) {
    const bool is_volume = job->site->kind == SCRIM_RESOURCE_TEXTURE_3D;
    rgba[0] = rgba[1] = rgba[2] = rgba[3] = v_splat(0);
    for (int slice = 0; slice <= is_volume; slice++) {
        vfloat corners[4][4];
        load_square(job, shape, n, slice, corners);
        for (int corner = 0; corner < 4; corner++) {
            vfloat weight = shape->spans[0].weight[corner & 1] * shape->spans[1].weight[corner >> 1];
            if (is_volume)
                weight *= shape->spans[2].weight[slice];
            UNROLLED
            for (int channel = 0; channel < 4; channel++)
                rgba[channel] = v_fma((vfloat)((vint)corners[corner][channel] & (weight != 0)), weight, rgba[channel]);
        }
    }
}

void KERNEL(cpu_filter_general)(const sampling *job, const taps *at) {
    const bool all_point = format_is_integer(job->view->format) || all_points(job);
    FOR_EACH_VECTOR (n, at->vectors) {
        footprint shape;
        vfloat rgba[4];
        find_footprint(job, at, n, all_point ? vi_splat(-1) : at->is_point ? at->is_point[n] : vi_splat(0), &shape);
        if (all_point)
            load_corner(job, &shape, n, 0, rgba);
        else
            filter_linearly(job, &shape, n, rgba);
        store_results(at, n, rgba);
    }
}

/* The four come counter-clockwise from the lower left. */
void KERNEL(cpu_gather)(const sampling *job, const taps *at) {
    const int channel = int_operand(job, IR_TEXTURE_LOD, 0)[0] & 3;
    FOR_EACH_VECTOR (n, at->vectors) {
        footprint shape;
        vfloat corners[4][4];
        find_footprint(job, at, n, vi_splat(0), &shape);
        load_square(job, &shape, n, 0, corners);
        store_results(
            at, n,
            (const vfloat[4]){corners[2][channel], corners[3][channel], corners[1][channel], corners[0][channel]});
    }
}
