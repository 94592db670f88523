/* Turns a resource operation into taps: coordinates, layers and levels of detail. */
#include "cpu/shader/sampler.h"

#include "cpu/shader/cube.h"

/* Room for what `taps` points to. */
typedef struct tap_storage {
    vfloat u[STRIP_VECTORS], v[STRIP_VECTORS];
    vint layer[STRIP_VECTORS], lod[STRIP_VECTORS], is_point[STRIP_VECTORS];
    stretched_footprints stretch;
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
    room->stretch.tap_count[n] = v_ceil(v_max(v_min(v_sqrt(square), ratio), v_splat(1)) - 1.0f / FRACTION_ONE);
    room->stretch.axis_u[n] =
        v_select(across > down, gradients[0][0], gradients[1][0]) / (float)job->view->sizes[0].width;
    room->stretch.axis_v[n] =
        v_select(across > down, gradients[0][1], gradients[1][1]) / (float)job->view->sizes[0].height;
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

INLINE void find_lod(const sampling *job, taps *at, tap_storage *room) {
    const texture_site *site = job->site;
    const bool one_filter = job->sampler->min_filter == job->sampler->mag_filter || job->sampler->max_anisotropy > 1,
               isotropic = !is_anisotropic(job);
    if (one_filter && isotropic && uses_one_mip(job))
        return;
    const bool is_flat = site->kind == SCRIM_RESOURCE_TEXTURE_2D;
    at->lod = room->lod;
    at->stretch = isotropic ? NULL : &room->stretch;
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

/* ---- The operations ---- */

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
    where.stretch = NULL;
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
        place_taps(&job, &where, &room);
        find_lod(&job, &where, &room);
        KERNEL(cpu_filter)(&job, &where);
    }
}
