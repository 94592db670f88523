/* Where bilinear taps fall in a 2D texture, for the two fast filters.
 *
 * Mirroring and wrapping are done once, to the coordinate, which leaves every footprint within one texel of the mip.
 * A multiply-add then gives the position in fixed point, as the low bits of a float. */
#ifndef SCRIM_CPU_SHADER_FOOTPRINT_H
#define SCRIM_CPU_SHADER_FOOTPRINT_H

#include "cpu/shader/sampler.h"

/* Coordinates that need only be wrapped or clamped. */
typedef struct folded_taps {
    const vfloat *coordinates[2];
    vfloat room[2][STRIP_VECTORS];
} folded_taps;

/* A strip's footprints in the texture itself. */
typedef struct footprints {
    vuint rows[2][STRIP_VECTORS];       /* byte offsets of the upper and the lower left texel */
    vuint right_rows[2][STRIP_VECTORS]; /* and of the right ones, in vectors that wrap */
    vint weights[2][2][STRIP_VECTORS];  /* in 256ths, by axis and side; what they leave over goes to the border */
    uint32_t wrapping;                  /* the vectors in which a right texel is not next to the left one */
    bool uses_side[2];                  /* whether any right texel, and any lower one, has weight */
} footprints;

void KERNEL(cpu_fold_axis)(const sampling *job, const taps *at, int axis, folded_taps *folded);
void KERNEL(cpu_find_footprints)(const sampling *job, const taps *at, const folded_taps *folded, int mip_step,
                                 footprints *found);

INLINE scrim_address address_mode(const sampling *job, int axis) {
    return axis ? job->sampler->address_v : job->sampler->address_u;
}

INLINE void fold_taps(const sampling *job, const taps *at, folded_taps *folded) {
    UNROLLED
    for (int axis = 0; axis < 2; axis++) {
        const scrim_address mode = address_mode(job, axis);
        folded->coordinates[axis] = axis ? at->v : at->u;
        if (mode == SCRIM_ADDRESS_MIRROR || mode == SCRIM_ADDRESS_MIRROR_ONCE ||
            has_operand(job, IR_TEXTURE_OFFSET + axis))
            KERNEL(cpu_fold_axis)(job, at, axis, folded);
    }
}

/* How far the level of detail is known to be the same from lane to lane. */
typedef enum lod_spread { LOD_ZERO, LOD_PER_QUAD, LOD_PER_LANE } lod_spread;

/* All that shapes a loop over taps. The commonest cases are passed as constants, to get loops of their own. */
typedef struct tap_pattern {
    lod_spread spread;
    scrim_address mode_u, mode_v;
    bool is_point;
} tap_pattern;

#define LINEAR_PATTERN(spread, mode) ((tap_pattern){spread, SCRIM_ADDRESS_##mode, SCRIM_ADDRESS_##mode, false})

INLINE tap_pattern pattern_of(const sampling *job, const taps *at) {
    return (tap_pattern){!at->lod              ? LOD_ZERO
                         : at->lod_is_per_quad ? LOD_PER_QUAD
                                               : LOD_PER_LANE,
                         address_mode(job, 0), address_mode(job, 1), all_points(job)};
}

INLINE bool patterns_match(tap_pattern a, tap_pattern b) {
    return a.spread == b.spread && a.mode_u == b.mode_u && a.mode_v == b.mode_v && a.is_point == b.is_point;
}

/* The fields of the layout of each lane's mip in vector n. */
INLINE void load_layouts(const mip_layout *layouts, const vint *lods, size_t n, lod_spread spread, vfloat fields[4]) {
    if (spread == LOD_ZERO) {
        UNROLLED
        for (int field = 0; field < 4; field++)
            fields[field] = v_splat(((const float *)layouts)[field]);
    } else if (spread == LOD_PER_QUAD) {
        const void *mips[QUADS];
        UNROLLED
        for (int quad = 0; quad < QUADS; quad++)
            mips[quad] = &layouts[((const uint8_t *)&lods[n])[quad * sizeof(qint) + FRACTION_BITS / 8]];
        const vfloat layout = v_load_quads(mips, 0);
        fields[0] = V_QUAD_SPLAT(layout, 0);
        fields[1] = V_QUAD_SPLAT(layout, 1);
        fields[2] = V_QUAD_SPLAT(layout, 2);
        fields[3] = V_QUAD_SPLAT(layout, 3);
    } else {
        v_load_records_at(layouts, (vuint)(lods[n] >> FRACTION_BITS) * (uint32_t)sizeof *layouts, fields);
    }
}

/* NaN and infinities wrap to 0. */
INLINE vfloat wrap_if(scrim_address mode, vfloat u) {
    return mode == SCRIM_ADDRESS_WRAP ? v_max(u - v_floor(u), v_splat(0)) : u;
}

/* The low 23 bits are the distance from the centre of texel -1, in 256ths. Wrapped coordinates are in range already. A
 * point sample is a bilinear one at the centre of a texel. */
INLINE vint fixed_position(vfloat folded, vfloat scaled_size, scrim_address mode, bool is_point) {
    const vfloat position = is_point ? v_fma(v_floor(folded * (scaled_size * (1.0f / FRACTION_ONE))),
                                             v_splat(FRACTION_ONE), v_splat(FIXED_ORIGIN + FRACTION_ONE))
                                     : v_fma(folded, scaled_size, v_splat(FIXED_ORIGIN + FRACTION_ONE * 0.5f));
    if (mode == SCRIM_ADDRESS_WRAP && !is_point)
        return (vint)position;
    const float margin = mode == SCRIM_ADDRESS_BORDER ? FRACTION_ONE : 0;
    return (vint)v_min(v_max(position, v_splat(FIXED_ORIGIN + FRACTION_ONE - margin)),
                       scaled_size + (FIXED_ORIGIN + margin));
}

#endif
