/* Direct3D's blend equation in double precision, and random states for it. */
#ifndef SCRIM_TESTS_PIPELINE_BLEND_EQUATION_H
#define SCRIM_TESTS_PIPELINE_BLEND_EQUATION_H

#include "harness.h"

typedef struct blend_inputs {
    double source[4], second[4], destination[4], factor[4];
} blend_inputs;

/* The four SRC1 factors come last. */
enum { BLEND_FACTOR_COUNT = 17, SINGLE_SOURCE_FACTOR_COUNT = 13 };

static inline scrim_blend nth_factor(uint32_t n) { return n < SCRIM_BLEND_SRC_ALPHA_SAT ? n + 1 : n + 3; }

static inline scrim_blend alpha_form(scrim_blend factor) {
    switch (factor) {
    case SCRIM_BLEND_SRC_COLOR:
    case SCRIM_BLEND_INV_SRC_COLOR:
    case SCRIM_BLEND_SRC1_COLOR:
    case SCRIM_BLEND_INV_SRC1_COLOR: return factor + 2;
    case SCRIM_BLEND_DEST_COLOR:
    case SCRIM_BLEND_INV_DEST_COLOR: return factor - 2;
    default: return factor;
    }
}

/* With these colour factors. MIN and MAX are undefined beside a SRC1 factor. */
static inline scrim_target_blend random_blend(scrim_blend src, scrim_blend dest, uint32_t factor_count) {
    scrim_target_blend blend = {true, src, dest};
    blend.src_alpha = alpha_form(nth_factor(random_below(factor_count)));
    blend.dest_alpha = alpha_form(nth_factor(random_below(factor_count)));
    const bool dual = MAX(MAX(src, dest), MAX(blend.src_alpha, blend.dest_alpha)) >= SCRIM_BLEND_SRC1_COLOR;
    blend.op = 1 + random_below(dual ? 3 : 5);
    blend.op_alpha = 1 + random_below(dual ? 3 : 5);
    blend.write_mask = random_below(4) ? SCRIM_WRITE_ALL : 1 + random_below(15);
    return blend;
}

static inline double blend_weight(scrim_blend factor, const blend_inputs *in, int channel) {
    switch (factor) {
    case SCRIM_BLEND_ZERO: return 0;
    case SCRIM_BLEND_ONE: return 1;
    case SCRIM_BLEND_SRC_COLOR: return in->source[channel];
    case SCRIM_BLEND_SRC_ALPHA: return in->source[3];
    case SCRIM_BLEND_DEST_COLOR: return in->destination[channel];
    case SCRIM_BLEND_DEST_ALPHA: return in->destination[3];
    case SCRIM_BLEND_SRC_ALPHA_SAT: return channel == 3 ? 1 : fmin(in->source[3], 1 - in->destination[3]);
    case SCRIM_BLEND_BLEND_FACTOR: return in->factor[channel];
    case SCRIM_BLEND_SRC1_COLOR: return in->second[channel];
    case SCRIM_BLEND_SRC1_ALPHA: return in->second[3];
    default: return 1 - blend_weight(factor - 1, in, channel);
    }
}

/* `blend` has its defaults filled in. */
static inline double blend_channel(const scrim_target_blend *blend, const blend_inputs *in, int channel) {
    const double s = in->source[channel], d = in->destination[channel];
    if (!(blend->write_mask >> channel & 1))
        return d;
    if (!blend->enable)
        return s;
    const double left = s * blend_weight(channel < 3 ? blend->src : blend->src_alpha, in, channel);
    const double right = d * blend_weight(channel < 3 ? blend->dest : blend->dest_alpha, in, channel);
    const double results[] = {left + right, left - right, right - left, fmin(s, d), fmax(s, d)};
    return results[(channel < 3 ? blend->op : blend->op_alpha) - SCRIM_BLEND_OP_ADD];
}

static inline void blend_load(double channels[4], rgba color, double low, double high) {
    const float given[4] = {color.r, color.g, color.b, color.a};
    for (int c = 0; c < 4; c++)
        channels[c] = CLAMP(given[c], low, high);
}

/* On a float target, with the default blend factor. */
static inline rgba blend_colors(const scrim_target_blend *blend, rgba source, rgba second, rgba destination) {
    blend_inputs in = {.factor = {1, 1, 1, 1}};
    blend_load(in.source, source, -INFINITY, INFINITY);
    blend_load(in.second, second, -INFINITY, INFINITY);
    blend_load(in.destination, destination, -INFINITY, INFINITY);
    return (rgba){blend_channel(blend, &in, 0), blend_channel(blend, &in, 1), blend_channel(blend, &in, 2),
                  blend_channel(blend, &in, 3)};
}

#endif
