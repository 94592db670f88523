/* Where bilinear taps fall in a 2D texture, for the two fast filters.
 *
 * Mirroring and wrapping are done once, to the coordinate, which leaves every footprint within one texel of the mip.
 * A multiply-add then gives the position in fixed point, as the low bits of a float. */
#ifndef SCRIM_CPU_SHADER_FOOTPRINT_H
#define SCRIM_CPU_SHADER_FOOTPRINT_H

#include "cpu/shader/sampler.h"

/* Floats from here up are one apart. It stands for the centre of texel -1. */
#define FIXED_ORIGIN 0x1p23f

typedef struct folded_taps {
    vfloat coordinates[2][STRIP_VECTORS];
} folded_taps;

/* A strip's footprints in the texture itself. */
typedef struct footprints {
    vuint rows[2][STRIP_VECTORS];      /* byte offsets of the upper and the lower left texel */
    vint to_right[STRIP_VECTORS];      /* from those to the right ones */
    vint weights[2][2][STRIP_VECTORS]; /* in 256ths, by axis and side; what they leave over goes to the border */
    uint32_t wrapping; /* the vectors in which a right texel that has weight is not next to the left one */
    bool uses_side[2]; /* whether any right texel, and any lower one, has weight */
} footprints;

void KERNEL(cpu_fold_taps)(const sampling *job, const taps *at, folded_taps *folded);
void KERNEL(cpu_find_footprints)(const sampling *job, const taps *at, const folded_taps *folded, int mip_step,
                                 footprints *found);

/* The fields of the layout of each lane's mip, or of the mip `mip_step` after it. */
INLINE void load_layouts(const mip_layout *layouts, const vint *lod, bool per_quad, int mip_step, vfloat fields[4]) {
    if (!per_quad) {
        const vuint offsets = (vuint)(*lod >> FRACTION_BITS) * (uint32_t)sizeof *layouts;
        v_load_records(layouts + mip_step, (const uint32_t *)&offsets, fields);
        return;
    }
    const void *mips[QUADS];
    UNROLLED
    for (int quad = 0; quad < QUADS; quad++)
        mips[quad] = &layouts[((const uint32_t *)lod)[4 * quad] >> FRACTION_BITS];
    const vfloat layout = v_load_quads(mips, mip_step * sizeof *layouts);
    fields[0] = V_QUAD_SPLAT(layout, 0);
    fields[1] = V_QUAD_SPLAT(layout, 1);
    fields[2] = V_QUAD_SPLAT(layout, 2);
    fields[3] = V_QUAD_SPLAT(layout, 3);
}

/* The low 23 bits are the distance from the centre of texel -1, in 256ths. Wrapped coordinates are in range already. */
INLINE vint fixed_position(vfloat folded, vfloat scaled_size, scrim_address mode) {
    const vfloat position = v_fma(folded, scaled_size, v_splat(FIXED_ORIGIN + FRACTION_ONE * 0.5f));
    if (mode == SCRIM_ADDRESS_WRAP)
        return (vint)position;
    const float margin = mode == SCRIM_ADDRESS_BORDER ? FRACTION_ONE : 0;
    return (vint)v_min(v_max(position, v_splat(FIXED_ORIGIN + FRACTION_ONE - margin)),
                       scaled_size + (FIXED_ORIGIN + margin));
}

#endif
