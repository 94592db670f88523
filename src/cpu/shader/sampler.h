/* Texture sampling, a strip at a time.
 *
 * sampler.c works out where each lane's taps fall and at what level of detail, and compose.c hands them to
 * one of three filters:
 *
 *   filter_rgba8.c    point, bilinear and trilinear on 8-bit RGBA, in fixed point
 *   filter_plane.c    point and bilinear on the other common 2D formats, with comparison and borders
 *   filter_general.c  everything, a texel at a time
 *
 * Which one depends only on the shader, the view and the sampler, never on the lanes, so a pixel's colour does not
 * depend on its neighbours in the batch. All place a tap to a 256th of a texel, as Direct3D allows. */
#ifndef SCRIM_CPU_SHADER_SAMPLER_H
#define SCRIM_CPU_SHADER_SAMPLER_H

#include "cpu/shader/strip.h"
#include "cpu/shader/view.h"
#include "cpu/simd/texel.h"

/* One resource operation on one strip. */
typedef struct sampling {
    strip *strip;
    const texture_site *site;
    const cpu_view *view;
    const scrim_sampler_desc *sampler;
} sampling;

/* A filter's time, as the limit on loops counts it. */
enum { WORK_OF_FAST_FILTER = 64, WORK_OF_GENERAL_FILTER = 1024 };

/* The long axes of anisotropic footprints, and the taps along them. */
typedef struct stretched_footprints {
    vfloat axis_u[STRIP_VECTORS], axis_v[STRIP_VECTORS], tap_count[STRIP_VECTORS];
} stretched_footprints;

/* Each pointer is to a strip's worth. */
typedef struct taps {
    uint32_t vectors;                    /* bit n: vector n is wanted */
    const vfloat *u, *v;                 /* on a cube, within the face */
    const vint *layer;                   /* within range, and counting a cube's faces; NULL: 0 */
    const vint *lod;                     /* in 256ths of a mip, within range; NULL: 0 */
    const vint *is_point;                /* for a sampler that magnifies and minifies differently */
    const stretched_footprints *stretch; /* NULL: isotropic */
    bool lod_is_per_quad;
    vint lods_least, lods_ored; /* in some lane or other, the least of all and each bit of any */
    vfloat *results[4];         /* NULL where unwanted */
} taps;

/* NOLINTBEGIN(bugprone-macro-parentheses): `n` is declared */
#define FOR_EACH_VECTOR(n, vectors)                                                                 \
    for (size_t left_##n = (vectors), n; left_##n && (n = (size_t)__builtin_ctzll(left_##n), true); \
         left_##n &= left_##n - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef void texture_filter(const sampling *job, const taps *at);

/* The whole of a sample. */
texture_filter KERNEL(cpu_filter);

/* Only this one blends mips itself. The others ignore the fraction of the level of detail. */
texture_filter KERNEL(cpu_filter_rgba8);
/* NULL for a format that has none. */
texture_filter *KERNEL(cpu_plane_filter)(const sampling *job, const taps *at);
texture_filter KERNEL(cpu_filter_general), KERNEL(cpu_gather);

/* The two texels that a tap falls between on one axis. */
typedef struct texel_span {
    vint texel[2];
    vint inside[2]; /* not on the border, nor over the edge of a cube's face */
    vfloat weight[2];
} texel_span;

void KERNEL(cpu_find_span)(scrim_address mode, vfloat u, vint size, vint offset, vint is_point, texel_span *result);

/* fetch.c */
void KERNEL(cpu_fetch)(const sampling *job, const taps *at);
void KERNEL(cpu_query_size)(const sampling *job, const taps *at);

/* The mips that a vector's lanes read. */
typedef struct lane_mips {
    vint mip, size[3];
    vuint start; /* as in mip_size */
} lane_mips;

INLINE lane_mips find_mips(const cpu_view *view, vint mip) {
    vfloat fields[4];
    v_load_records_at(view->sizes, (vuint)mip * (uint32_t)sizeof(mip_size), fields);
    return (lane_mips){mip, {(vint)fields[0], (vint)fields[1], (vint)fields[2]}, (vuint)fields[3]};
}

/* Lanes that are not `inside` give zeros in the format's channels. */
void KERNEL(cpu_load_texels)(const cpu_view *view, const lane_mips *mips, const vint position[3], vint inside,
                             vfloat rgba[4]);

INLINE bool has_operand(const sampling *job, ir_texture_operand operand) { return job->site->present >> operand & 1; }
INLINE bool has_offsets(const sampling *job) { return job->site->present >> IR_TEXTURE_OFFSET & 7; }

/* Zero when it is absent. */
INLINE vint int_operand(const sampling *job, ir_texture_operand operand, size_t n) {
    const uint32_t at = job->site->operands[operand];
    return job->site->uniform >> operand & 1 ? vi_splat((int32_t)job->strip->scalars[at])
                                             : strip_register(job->strip, at)[n];
}
INLINE vfloat float_operand(const sampling *job, ir_texture_operand operand, size_t n) {
    return (vfloat)int_operand(job, operand, n);
}

INLINE bool uses_one_mip(const sampling *job) {
    return job->view->desc.mip_count == 1 || job->sampler->mip_filter == SCRIM_FILTER_NONE;
}

INLINE bool all_points(const sampling *job) {
    return job->sampler->min_filter == SCRIM_FILTER_POINT && job->sampler->mag_filter == SCRIM_FILTER_POINT &&
           job->sampler->max_anisotropy < 2;
}

INLINE vint vi_clamp(vint a, vint low, vint high) { return vi_min(vi_max(a, low), high); }

/* Direct3D's largest offsets, those of a gather, have six bits. */
INLINE vint texel_offset(const sampling *job, int axis, size_t n) {
    return (vint)((vuint)int_operand(job, IR_TEXTURE_OFFSET + axis, n) << 26) >> 26;
}

INLINE void store_results(const taps *at, size_t n, const vfloat rgba[4]) {
    UNROLLED
    for (int channel = 0; channel < 4; channel++)
        if (at->results[channel])
            at->results[channel][n] = rgba[channel];
}

/* As a texel of the format would hold it. */
INLINE vfloat border_channel(const sampling *job, int channel) {
    const format_info *format = job->view->format;
    const vfloat value = v_splat(job->sampler->border_color[channel]);
    if (channel >= format->channels)
        return texel_absent_channel(format, channel);
    if (format_is_integer(format))
        return (vfloat)v_to_int(v_clamp(value, -0x1p31f, 0x1.fffffep30f));
    return format->type == CHANNEL_FLOAT ? value : v_clamp(value, format->type == CHANNEL_SNORM ? -1.0f : 0.0f, 1);
}

INLINE vfloat comparison_reference(const format_info *format, vfloat given) {
    return format->type == CHANNEL_FLOAT ? given : v_saturate(given);
}

INLINE vint comparison_passes(scrim_comparison comparison, vfloat reference, vfloat texel) {
    switch (comparison) {
    case SCRIM_COMPARISON_LESS: return reference < texel;
    case SCRIM_COMPARISON_EQUAL: return reference == texel;
    case SCRIM_COMPARISON_LESS_EQUAL: return reference <= texel;
    case SCRIM_COMPARISON_GREATER: return reference > texel;
    case SCRIM_COMPARISON_NOT_EQUAL: return reference != texel;
    case SCRIM_COMPARISON_GREATER_EQUAL: return reference >= texel;
    default: return vi_splat(comparison == SCRIM_COMPARISON_ALWAYS ? -1 : 0);
    }
}

#endif
