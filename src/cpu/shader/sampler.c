/* Turns a resource operation into taps: coordinates, layer and level of detail, then a filter for each mip and for each
 * step along an anisotropic footprint. */
#include "cpu/shader/sampler.h"

#include "cpu/shader/cube.h"

/* A filter's time, as the limit on loops counts it. */
enum { WORK_OF_FAST_FILTER = 64, WORK_OF_GENERAL_FILTER = 1024 };

/* Room for what `taps` points to. */
typedef struct tap_storage {
    vfloat u[STRIP_VECTORS], v[STRIP_VECTORS];
    vint layer[STRIP_VECTORS], lod[STRIP_VECTORS], is_point[STRIP_VECTORS];
    /* An anisotropic footprint's long axis, and the taps along it. */
    vfloat axis_u[STRIP_VECTORS], axis_v[STRIP_VECTORS], tap_count[STRIP_VECTORS];
} tap_storage;

/* ---- Coordinates ---- */

INLINE void load_direction(const sampling *job, size_t n, vfloat direction[3]) {
    UNROLLED
    for (int axis = 0; axis < 3; axis++)
        direction[axis] = float_operand(job, IR_TEXTURE_U + axis, n);
}

INLINE vint nearest_layer(const sampling *job, size_t n, uint32_t count) {
    return v_round_to_int(v_clamp(float_operand(job, IR_TEXTURE_LAYER, n), 0, (float)(count - 1)));
}

static void place_on_cube(const sampling *job, taps *at, tap_storage *room) {
    FOR_EACH_VECTOR (n, at->vectors) {
        vfloat direction[3];
        load_direction(job, n, direction);
        const vint face = cube_face(direction);
        const face_vector seen = cube_to_face(face, direction);
        const vfloat scale = 0.5f / seen.major;
        room->u[n] = v_saturate(v_fma(seen.s, scale, v_splat(0.5f)));
        room->v[n] = v_saturate(v_fma(seen.t, scale, v_splat(0.5f)));
        room->layer[n] = face + 6 * nearest_layer(job, n, job->view->sizes[0].layers / 6);
    }
    at->u = room->u;
    at->v = room->v;
    at->layer = room->layer;
}

INLINE void place_taps(const sampling *job, taps *at, tap_storage *room) {
    at->u = (const vfloat *)strip_register(job->strip, job->site->operands[IR_TEXTURE_U]);
    at->v = (const vfloat *)strip_register(job->strip, job->site->operands[IR_TEXTURE_V]);
    if (job->site->kind == SCRIM_RESOURCE_TEXTURE_CUBE) {
        place_on_cube(job, at, room);
    } else if (has_operand(job, IR_TEXTURE_LAYER)) {
        FOR_EACH_VECTOR (n, at->vectors)
            room->layer[n] = nearest_layer(job, n, job->view->sizes[0].layers);
        at->layer = room->layer;
    }
}

/* ---- Level of detail ---- */

/* A level of detail is kept in 256ths of a mip from the start. */
typedef struct lod_rules {
    float bias, least, most; /* the last two within the view's mips */
} lod_rules;

INLINE float last_lod(const sampling *job) {
    return job->sampler->mip_filter == SCRIM_FILTER_NONE
               ? 0
               : (float)((int32_t)job->view->desc.mip_count - 1) * FRACTION_ONE;
}

INLINE lod_rules lod_rules_of(const sampling *job) {
    const scrim_sampler_desc *sampler = job->sampler;
    const float last = last_lod(job), least = sampler->min_lod * FRACTION_ONE, most = sampler->max_lod * FRACTION_ONE;
    return (lod_rules){sampler->lod_bias * FRACTION_ONE, CLAMP(least, 0, last), CLAMP(most, 0, last)};
}

/* Half the logarithm, to a thousandth of a mip, plus a bias. A float's bits are its logarithm but for a small curve in
 * the mantissa. Zero gives -63.5 mips, and NaN counts as huge. */
INLINE vfloat lod_of_square(vfloat square, vfloat bias) {
    const vint bits = (vint)v_abs(square);
    const vfloat rest = v_to_float(bits & 0x007fffff) * 0x1p-23f;
    const vfloat line = v_fma(v_to_float(bits), v_splat(0x1p-16f), bias - 127 * 128);
    return v_fma(v_fma(rest, v_splat(-19.98f), v_splat(54.09f)), v_fma(-rest, rest, rest), line);
}

INLINE vint lod_in_mips(const sampling *job, lod_rules rules, vfloat lod) {
    lod = v_max(v_min(lod, v_splat(rules.most)), v_splat(rules.least));
    if (job->sampler->mip_filter == SCRIM_FILTER_POINT)
        return v_to_int(lod + FRACTION_ONE * 0.5f) & -FRACTION_ONE;
    return v_round_to_int(lod);
}

/* The common case, with a quad to each lane: four vectors' corners are transposed into one. */
INLINE void find_lod_by_quads(const sampling *job, taps *at, vint *lods) {
    const mip_layout *top = &job->view->layouts[0];
    const float size[2] = {top->scaled_width, top->scaled_height};
    const lod_rules rules = lod_rules_of(job);
    const vfloat bias = v_fma(float_operand(job, IR_TEXTURE_LOD, 0), v_splat(FRACTION_ONE),
                              v_splat(rules.bias - FRACTION_BITS * FRACTION_ONE));
    const vfloat *const coordinates[2] = {at->u, at->v};
    UNROLLED
    for (int first = 0; first < STRIP_VECTORS; first += 4) {
        if (!(at->vectors >> first))
            break;
        vfloat across[2], down[2];
        UNROLLED
        for (int axis = 0; axis < 2; axis++) {
            const vfloat *from = coordinates[axis] + first;
            vfloat corners[4] = {from[0], from[1], from[2], from[3]};
            v_transpose(corners);
            across[axis] = (corners[1] - corners[0]) * size[axis];
            down[axis] = (corners[2] - corners[0]) * size[axis];
        }
        const vfloat square =
            v_max(v_fma(across[0], across[0], across[1] * across[1]), v_fma(down[0], down[0], down[1] * down[1]));
        const vfloat lod = (vfloat)lod_in_mips(job, rules, lod_of_square(square, bias));
        lods[first] = (vint)V_QUAD_SPLAT(lod, 0);
        lods[first + 1] = (vint)V_QUAD_SPLAT(lod, 1);
        lods[first + 2] = (vint)V_QUAD_SPLAT(lod, 2);
        lods[first + 3] = (vint)V_QUAD_SPLAT(lod, 3);
        const vint wanted = (vi_splat((int32_t)at->vectors >> first) >> (v_lane_index() & 3) & 1) != 0;
        at->lods_least = vi_min(at->lods_least, vi_select(wanted, (vint)lod, at->lods_least));
        at->lods_ored |= (vint)lod & wanted;
    }
}

/* How far a step of one pixel across, then one down, moves along each axis, in texels of the top mip. */
INLINE void find_gradients(const sampling *job, size_t n, vfloat gradients[2][3]) {
    const mip_size *size = &job->view->sizes[0];
    vfloat direction[3];
    load_direction(job, n, direction);
    UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        const vfloat c = direction[axis];
        const bool given = job->site->op == IR_SAMPLE_GRAD;
        gradients[0][axis] =
            given ? float_operand(job, IR_TEXTURE_DDX + axis, n) : V_QUAD_SPLAT(c, 1) - V_QUAD_SPLAT(c, 0);
        gradients[1][axis] =
            given ? float_operand(job, IR_TEXTURE_DDY + axis, n) : V_QUAD_SPLAT(c, 2) - V_QUAD_SPLAT(c, 0);
    }
    for (int way = 0; way < 2; way++) {
        vfloat *gradient = gradients[way];
        if (job->site->kind == SCRIM_RESOURCE_TEXTURE_CUBE) {
            const vint face = cube_face(direction);
            const face_vector seen = cube_to_face(face, direction), change = cube_to_face(face, gradient);
            const vfloat inverse = 1 / seen.major, outward = change.major * inverse;
            gradient[0] = v_fma(-seen.s, outward, change.s) * (0.5f * inverse);
            gradient[1] = v_fma(-seen.t, outward, change.t) * (0.5f * inverse);
        }
        gradient[0] *= (float)size->width;
        gradient[1] *= (float)size->height;
        gradient[2] = job->site->kind == SCRIM_RESOURCE_TEXTURE_3D ? gradient[2] * (float)size->layers : v_splat(0);
    }
}

INLINE bool is_anisotropic(const sampling *job) {
    return job->sampler->max_anisotropy > 1 && job->site->kind == SCRIM_RESOURCE_TEXTURE_2D &&
           job->site->op != IR_SAMPLE_LEVEL && !format_is_integer(job->view->format);
}

INLINE vfloat squared_length(const vfloat a[3]) { return v_fma(a[0], a[0], v_fma(a[1], a[1], a[2] * a[2])); }

/* An anisotropic footprint is covered by taps as wide as its short axis, but no narrower than a texel.
 */
static vfloat lod_from_gradients(const sampling *job, size_t n, vfloat bias, tap_storage *room) {
    vfloat gradients[2][3];
    find_gradients(job, n, gradients);
    const vfloat across = squared_length(gradients[0]), down = squared_length(gradients[1]),
                 square = v_max(across, down);
    if (!is_anisotropic(job))
        return lod_of_square(square, bias);
    const vfloat area = v_abs(gradients[0][0] * gradients[1][1] - gradients[0][1] * gradients[1][0]);
    const vfloat ratio = v_clamp(square / area, 1, (float)job->sampler->max_anisotropy);
    room->tap_count[n] = v_ceil(v_max(v_min(v_sqrt(square), ratio), v_splat(1)) - 1.0f / FRACTION_ONE);
    room->axis_u[n] = v_select(across > down, gradients[0][0], gradients[1][0]) / (float)job->view->sizes[0].width;
    room->axis_v[n] = v_select(across > down, gradients[0][1], gradients[1][1]) / (float)job->view->sizes[0].height;
    return lod_of_square(square / (ratio * ratio), bias);
}

INLINE vfloat unlimited_lod(const sampling *job, lod_rules rules, size_t n, tap_storage *room) {
    const vfloat given = v_fma(float_operand(job, IR_TEXTURE_LOD, n), v_splat(FRACTION_ONE), v_splat(rules.bias));
    return job->site->op == IR_SAMPLE_LEVEL ? given : lod_from_gradients(job, n, given, room);
}

static void find_lod_by_lanes(const sampling *job, taps *at, tap_storage *room) {
    const scrim_sampler_desc *sampler = job->sampler;
    const lod_rules rules = lod_rules_of(job);
    FOR_EACH_VECTOR (n, at->vectors) {
        const vfloat unlimited = unlimited_lod(job, rules, n, room), floor = float_operand(job, IR_TEXTURE_MIN_LOD, n);
        vint lod = lod_in_mips(job, rules, unlimited);
        if (has_operand(job, IR_TEXTURE_MIN_LOD))
            lod = vi_max(lod, lod_in_mips(job, (lod_rules){.most = last_lod(job)}, floor * FRACTION_ONE));
        room->lod[n] = lod;
        at->lods_least = vi_min(at->lods_least, lod);
        at->lods_ored |= lod;
        const vint minifies = ((unlimited > 0) & -(sampler->max_lod > 0)) | -(sampler->min_lod > 0) | (floor > 0);
        room->is_point[n] = sampler->min_filter == SCRIM_FILTER_POINT ? minifies : ~minifies;
    }
}

INLINE bool uses_one_mip(const sampling *job) {
    return job->view->desc.mip_count == 1 || job->sampler->mip_filter == SCRIM_FILTER_NONE;
}

INLINE void find_lod(const sampling *job, taps *at, tap_storage *room) {
    const texture_site *site = job->site;
    const bool one_filter = job->sampler->min_filter == job->sampler->mag_filter || job->sampler->max_anisotropy > 1,
               isotropic = !is_anisotropic(job);
    if (one_filter && isotropic && uses_one_mip(job))
        return;
    const bool is_flat = site->kind == SCRIM_RESOURCE_TEXTURE_2D;
    at->lod = room->lod;
    at->lods_least = vi_splat(INT32_MAX);
    at->is_point = one_filter ? NULL : room->is_point;
    at->lod_is_per_quad = site->uniform >> IR_TEXTURE_LOD & 1 && site->uniform >> IR_TEXTURE_MIN_LOD & 1 &&
                          (site->op == IR_SAMPLE_LEVEL || (site->op == IR_SAMPLE && is_flat));
    if (at->lod_is_per_quad && site->op == IR_SAMPLE && one_filter && isotropic &&
        !has_operand(job, IR_TEXTURE_MIN_LOD))
        find_lod_by_quads(job, at, room->lod);
    else
        find_lod_by_lanes(job, at, room);
}

static void query_lod(const sampling *job, const taps *at, tap_storage *room) {
    const lod_rules rules = lod_rules_of(job);
    FOR_EACH_VECTOR (n, at->vectors) {
        const vfloat lod = unlimited_lod(job, rules, n, room), clamped = v_to_float(lod_in_mips(job, rules, lod));
        store_results(at, n, (const vfloat[4]){clamped / FRACTION_ONE, lod / FRACTION_ONE});
    }
}

/* ---- Filters ---- */

INLINE texture_filter *choose_filter(const sampling *job, const taps *at) {
    const scrim_sampler_desc *sampler = job->sampler;
    /* An offset that is added to the coordinate could tip a point sample on the edge of a texel. */
    if (job->site->kind == SCRIM_RESOURCE_TEXTURE_3D || at->is_point || !job->view->is_compact ||
        (has_offsets(job) && (!uses_one_mip(job) || all_points(job))))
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

static void blend_in_next_mip(const sampling *job, const taps *at, texture_filter *filter) {
    vfloat colors[4][STRIP_VECTORS];
    vint next_lod[STRIP_VECTORS];
    taps next = taps_into(at, colors);
    next.lod = next_lod;
    next.vectors = 0;
    FOR_EACH_VECTOR (n, at->vectors) {
        next_lod[n] = at->lod[n] + (FRACTION_ONE - 1);
        next.vectors |= (uint32_t)v_any((at->lod[n] & (FRACTION_ONE - 1)) != 0) << n;
    }
    if (!next.vectors)
        return;
    filter(job, &next);
    FOR_EACH_VECTOR (n, next.vectors) {
        const vfloat share = v_to_float(at->lod[n] & (FRACTION_ONE - 1)) * (1.0f / FRACTION_ONE);
        for (int channel = 0; channel < 4; channel++)
            if (at->results[channel]) {
                const vfloat first = at->results[channel][n];
                at->results[channel][n] =
                    v_select(share == 0, first, v_fma(colors[channel][n], share, first * (1 - share)));
            }
    }
}

INLINE void filter_mips(const sampling *job, const taps *at, texture_filter *filter) {
    job->strip->work += filter == KERNEL(cpu_filter_general) ? WORK_OF_GENERAL_FILTER : WORK_OF_FAST_FILTER;
    filter(job, at);
    if (filter != KERNEL(cpu_filter_rgba8) && at->lod && !format_is_integer(job->view->format))
        blend_in_next_mip(job, at, filter);
}

/* Averages taps spread evenly along each lane's long axis. A vector drops out once its lanes have had all theirs. */
static void filter_anisotropically(const sampling *job, const taps *at, const tap_storage *room,
                                   texture_filter *filter) {
    vfloat colors[4][STRIP_VECTORS], u[STRIP_VECTORS], v[STRIP_VECTORS];
    taps tap = taps_into(at, colors);
    tap.u = u;
    tap.v = v;
    for (uint32_t index = 0; tap.vectors; index++) {
        FOR_EACH_VECTOR (n, tap.vectors) {
            const vfloat along = ((float)index + 0.5f) / room->tap_count[n] - 0.5f;
            u[n] = v_select(along == 0, at->u[n], v_fma(room->axis_u[n], along, at->u[n]));
            v[n] = v_select(along == 0, at->v[n], v_fma(room->axis_v[n], along, at->v[n]));
        }
        filter_mips(job, &tap, filter);
        FOR_EACH_VECTOR (n, tap.vectors) {
            const vfloat count = room->tap_count[n];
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

INLINE void sample(const sampling *job, taps *at, tap_storage *room) {
    place_taps(job, at, room);
    find_lod(job, at, room);
    if (job->site->kind == SCRIM_RESOURCE_TEXTURE_CUBE)
        filter_cube(job, at);
    else if (is_anisotropic(job))
        filter_anisotropically(job, at, room, choose_filter(job, at));
    else
        filter_mips(job, at, choose_filter(job, at));
}

INLINE uint32_t active_vectors(const strip *s, const texture_site *site) {
    if (site->mask == NO_REGISTER)
        return (1U << s->vector_count) - 1;
    uint32_t vectors = 0;
    for (uint32_t n = 0; n < s->vector_count; n++)
        vectors |= (uint32_t)v_any(strip_register(s, site->mask)[n]) << n;
    return vectors;
}

void KERNEL(cpu_texture)(strip *s, const step *at) {
    const texture_site *site = &s->code->textures.items[at->a];
    const bool is_filtered = site->op != IR_FETCH && site->op != IR_QUERY_SIZE;
    const sampling job = {s, site, s->bindings.views[site->resource],
                          is_filtered ? s->bindings.samplers[site->sampler] : NULL};
    taps where; /* set field by field, since the compiler would clear so large a thing with a slow instruction */
    where.vectors = active_vectors(s, site);
    where.layer = where.lod = where.is_point = NULL;
    where.lod_is_per_quad = true;
    where.lods_least = where.lods_ored = vi_splat(0);
    UNROLLED
    for (int channel = 0; channel < 4; channel++)
        where.results[channel] =
            site->results[channel] == NO_REGISTER ? NULL : (vfloat *)strip_register(s, site->results[channel]);
    tap_storage room;
    if (!job.view) {
        FOR_EACH_VECTOR (n, where.vectors)
            store_results(&where, n, (const vfloat[4]){v_splat(0), v_splat(0), v_splat(0), v_splat(0)});
    } else if (!is_filtered) {
        s->work += WORK_OF_FAST_FILTER;
        (site->op == IR_FETCH ? KERNEL(cpu_fetch) : KERNEL(cpu_query_size))(&job, &where);
    } else if (site->op == IR_QUERY_LOD) {
        s->work += WORK_OF_FAST_FILTER;
        query_lod(&job, &where, &room);
    } else if (site->op == IR_GATHER) {
        s->work += WORK_OF_GENERAL_FILTER;
        place_taps(&job, &where, &room);
        KERNEL(cpu_gather)(&job, &where);
    } else {
        sample(&job, &where, &room);
    }
}
