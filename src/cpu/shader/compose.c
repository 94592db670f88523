/* Builds the larger filters from those that read one 2D image: a volume from two slices, a cube from its faces and its
 * edges, a blend of two mips, and an anisotropic footprint from a row of taps. */
#include "cpu/shader/sampler.h"

INLINE texture_filter *choose_filter(const sampling *job, const taps *at) {
    const scrim_sampler_desc *sampler = job->sampler;
    /* An offset that is added to the coordinate could tip a point sample on the edge of a texel. */
    if (at->is_point || !job->view->is_compact || (has_offsets(job) && (!uses_one_mip(job) || all_points(job))))
        return KERNEL(cpu_filter_general);
    if (format_is_rgba8(job->view->format) && !has_operand(job, IR_TEXTURE_COMPARE) &&
        sampler->address_u != SCRIM_ADDRESS_BORDER && sampler->address_v != SCRIM_ADDRESS_BORDER)
        return KERNEL(cpu_filter_rgba8);
    texture_filter *plane = KERNEL(cpu_plane_filter)(job, at);
    return plane ? plane : KERNEL(cpu_filter_general);
}

/* The same taps, with their results going to `room`. */
INLINE taps taps_into(const taps *at, vfloat room[4][STRIP_VECTORS]) {
    taps copy = *at;
    for (int channel = 0; channel < 4; channel++)
        copy.results[channel] = at->results[channel] ? room[channel] : NULL;
    return copy;
}

/* Mixes this share of the second taps' results into the first's. */
static void mix_results(const taps *first, const taps *second, const vfloat *shares) {
    FOR_EACH_VECTOR (n, second->vectors) {
        const vfloat share = shares[n];
        UNROLLED
        for (int channel = 0; channel < 4; channel++)
            if (first->results[channel]) {
                vfloat *result = &first->results[channel][n];
                *result =
                    v_select(share == 0, *result, v_fma(second->results[channel][n], share, *result * (1 - share)));
            }
    }
}

/* One mip of it. */
static void filter_volume(const sampling *job, const taps *at) {
    vfloat colors[4][STRIP_VECTORS], shares[STRIP_VECTORS];
    vint slices[2][STRIP_VECTORS];
    taps near = *at;
    near.layer = slices[0];
    near.lods_ored = vi_splat(0);
    taps far = taps_into(&near, colors);
    far.layer = slices[1];
    FOR_EACH_VECTOR (n, at->vectors) {
        const vint depth = find_mips(job->view, at->lod ? at->lod[n] >> FRACTION_BITS : vi_splat(0)).size[2];
        texel_span span;
        KERNEL(cpu_find_span)
        (job->sampler->address_w, float_operand(job, IR_TEXTURE_W, n), depth, texel_offset(job, 2, n),
         vi_splat(-all_points(job)), &span);
        slices[0][n] = span.texel[0];
        slices[1][n] = span.texel[1];
        shares[n] = span.weight[1];
    }
    texture_filter *filter = choose_filter(job, at);
    filter(job, &near);
    if (!all_points(job)) {
        filter(job, &far);
        mix_results(&near, &far, shares);
    }
}

static void blend_in_next_mip(const sampling *job, const taps *at, texture_filter *filter) {
    vfloat colors[4][STRIP_VECTORS], shares[STRIP_VECTORS];
    vint next_lod[STRIP_VECTORS];
    taps next = taps_into(at, colors);
    next.lod = next_lod;
    FOR_EACH_VECTOR (n, at->vectors) {
        next_lod[n] = at->lod[n] + (FRACTION_ONE - 1);
        shares[n] = v_to_float(at->lod[n] & (FRACTION_ONE - 1)) * (1.0f / FRACTION_ONE);
        next.vectors &= ~((uint32_t)v_all(shares[n] == 0) << n);
    }
    if (next.vectors) {
        filter(job, &next);
        mix_results(at, &next, shares);
    }
}

INLINE void filter_mips(const sampling *job, const taps *at, texture_filter *filter) {
    job->strip->work += filter == KERNEL(cpu_filter_general) ? WORK_OF_GENERAL_FILTER : WORK_OF_FAST_FILTER;
    filter(job, at);
    if (filter != KERNEL(cpu_filter_rgba8) && at->lod && !format_is_integer(job->view->format))
        blend_in_next_mip(job, at, filter);
}

/* Averages taps spread evenly along each lane's long axis. A vector drops out once its lanes have had all theirs. */
static void filter_anisotropically(const sampling *job, const taps *at, texture_filter *filter) {
    vfloat colors[4][STRIP_VECTORS], u[STRIP_VECTORS], v[STRIP_VECTORS];
    taps tap = taps_into(at, colors);
    tap.u = u;
    tap.v = v;
    for (uint32_t index = 0; tap.vectors; index++) {
        FOR_EACH_VECTOR (n, tap.vectors) {
            const vfloat along = ((float)index + 0.5f) / at->stretch->tap_count[n] - 0.5f;
            u[n] = v_select(along == 0, at->u[n], v_fma(at->stretch->axis_u[n], along, at->u[n]));
            v[n] = v_select(along == 0, at->v[n], v_fma(at->stretch->axis_v[n], along, at->v[n]));
        }
        filter_mips(job, &tap, filter);
        FOR_EACH_VECTOR (n, tap.vectors) {
            const vfloat count = at->stretch->tap_count[n];
            const bool is_last = !v_any(count > (float)(index + 1));
            for (int channel = 0; channel < 4; channel++)
                if (at->results[channel]) {
                    vfloat *sum = &at->results[channel][n];
                    *sum = index ? v_select(count > (float)index, *sum + colors[channel][n], *sum) : colors[channel][n];
                    if (is_last && index)
                        *sum /= count;
                }
            tap.vectors &= ~((uint32_t)is_last << n);
        }
    }
}

/* A fast filter serves a cube too, but for the lanes whose footprint crosses an edge in the smaller of their mips. */
static void filter_cube(const sampling *job, const taps *at) {
    scrim_sampler_desc clamping = *job->sampler;
    clamping.address_u = clamping.address_v = SCRIM_ADDRESS_CLAMP;
    const sampling on_faces = {job->strip, job->site, job->view, &clamping};
    texture_filter *filter = choose_filter(&on_faces, at);
    filter_mips(&on_faces, at, filter);
    if (filter == KERNEL(cpu_filter_general) || all_points(job))
        return;

    vfloat colors[4][STRIP_VECTORS];
    vint crosses[STRIP_VECTORS];
    taps edges = taps_into(at, colors);
    FOR_EACH_VECTOR (n, at->vectors) {
        const vint mip = at->lod ? (at->lod[n] + (FRACTION_ONE - 1)) >> FRACTION_BITS : vi_splat(0);
        const vfloat size = v_to_float(vi_splat((int32_t)job->view->sizes[0].width) >> mip);
        crosses[n] = (0.5f - v_max(v_abs(at->u[n] - 0.5f), v_abs(at->v[n] - 0.5f))) * size < 0.5f;
        edges.vectors &= ~((uint32_t)!v_any(crosses[n]) << n);
    }
    filter_mips(job, &edges, KERNEL(cpu_filter_general));
    FOR_EACH_VECTOR (n, edges.vectors)
        for (int channel = 0; channel < 4; channel++)
            if (at->results[channel])
                at->results[channel][n] = v_select(crosses[n], colors[channel][n], at->results[channel][n]);
}

void KERNEL(cpu_filter)(const sampling *job, const taps *at) {
    if (job->site->kind == SCRIM_RESOURCE_TEXTURE_CUBE) {
        filter_cube(job, at);
        return;
    }
    texture_filter *filter = choose_filter(job, at);
    if (job->site->kind == SCRIM_RESOURCE_TEXTURE_3D && filter != KERNEL(cpu_filter_general))
        filter = job->sampler->address_w == SCRIM_ADDRESS_BORDER ? KERNEL(cpu_filter_general) : filter_volume;
    if (at->stretch)
        filter_anisotropically(job, at, filter);
    else
        filter_mips(job, at, filter);
}
