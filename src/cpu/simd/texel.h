/* Converts a vector of texels between any uncompressed format and four channels, by Direct3D's rules.
 *
 * words[n] is each texel's nth 32-bit word. Channels of an integer format are integers, in a float's bits. When the
 * format is a constant, the compiler reduces these to that format's few instructions. */
#ifndef SCRIM_CPU_SIMD_TEXEL_H
#define SCRIM_CPU_SIMD_TEXEL_H

#include "base/format.h"
#include "cpu/simd/simd.h"

/* Coefficients run from the highest power down. */
INLINE vfloat v_polynomial(vfloat x, const float *coefficients, int count) {
    vfloat sum = v_splat(coefficients[0]);
    UNROLLED
    for (int n = 1; n < count; n++)
        sum = v_fma(sum, x, v_splat(coefficients[n]));
    return sum;
}

/* From 0..1. Both curves are minimax fits, within a hundredth of an 8-bit step, that reach 1 from above. */
INLINE vfloat v_srgb_to_linear(vfloat c) {
    static const float CURVE[] = {0.145391966f, -0.550164454f, 0.89358373f,  -0.885430879f,
                                  0.878266186f, 0.481957882f,  0.035580379f, 0.000847409111f};
    return v_select(c <= 0.04045f, c * (1 / 12.92f), v_min(v_polynomial(c, CURVE, COUNT_OF(CURVE)), v_splat(1)));
}

INLINE vfloat v_linear_to_srgb(vfloat c) {
    static const float CURVE[] = {0.0813224679f, -0.335482426f, 1.12266443f, 0.196142222f, -0.0646123341f};
    const vfloat curve = v_polynomial(v_sqrt(v_sqrt(c)), CURVE, COUNT_OF(CURVE));
    return v_select(c <= 0.0031308f, c * 12.92f, v_min(curve, v_splat(1)));
}

/* a / (2^bits - 1), rounded as a division would be for each `a` of that many bits. */
INLINE vfloat v_normalize_int(vint a, int bits) {
    const float scale = 1.0f / (float)(1 << bits);
    return v_fma(v_to_float(a), v_splat(scale / (float)((1 << bits) - 1)), v_to_float(a) * scale);
}

/* `word` is the one that holds the channel. */
INLINE vfloat texel_decode_channel(const format_info *format, int channel, vint word) {
    const int bits = format->bits[channel];
    if (bits == 32)
        return (vfloat)word;
    const vuint top = (vuint)word << (32 - bits - format->shift[channel] % 32);
    const vint as_unsigned = (vint)(top >> (32 - bits)), as_signed = (vint)top >> (32 - bits);
    switch (format->type) {
    case CHANNEL_UINT: return (vfloat)as_unsigned;
    case CHANNEL_SINT: return (vfloat)as_signed;
    case CHANNEL_FLOAT: return v_half_to_float(as_unsigned);
    case CHANNEL_SNORM: return v_max(v_normalize_int(as_signed, bits - 1), v_splat(-1));
    default: break;
    }
    const vfloat value = v_normalize_int(as_unsigned, bits);
    return format->type == CHANNEL_SRGB && channel < 3 ? v_srgb_to_linear(value) : value;
}

INLINE vfloat texel_absent_channel(const format_info *format, int channel) {
    return channel < 3 ? v_splat(0) : format_is_integer(format) ? (vfloat)vi_splat(1) : v_splat(1);
}

/* Bits above a narrow texel may be anything. */
INLINE void texel_decode(const format_info *format, const vint words[4], vfloat rgba[4]) {
    if (format->type == CHANNEL_FLOAT && format->bits[0] == 16 && format->channels == 4) {
        v_halves_to_floats(words[0], rgba);
        v_halves_to_floats(words[1], rgba + 2);
        return;
    }
    UNROLLED
    for (int channel = 0; channel < 4; channel++)
        rgba[channel] = channel < format->channels
                            ? texel_decode_channel(format, channel, words[format->shift[channel] / 32])
                            : texel_absent_channel(format, channel);
}

/* The result is in the lowest bits, with zeros above. */
INLINE vint texel_encode_channel(const format_info *format, int channel, vfloat value) {
    const int bits = format->bits[channel];
    if (bits == 32)
        return (vint)value;
    const int32_t ones = (1 << bits) - 1, half = ones / 2;
    switch (format->type) {
    case CHANNEL_UINT: return (vint)vu_min((vuint)value, (vuint)vi_splat(ones));
    case CHANNEL_SINT: return vi_min(vi_max((vint)value, vi_splat(-half - 1)), vi_splat(half)) & ones;
    case CHANNEL_FLOAT: return v_float_to_half(value);
    case CHANNEL_SNORM: {
        const vfloat size = v_saturate(v_abs(value));
        const vint steps = v_to_int(size * (float)half + 0.5f);
        return vi_select(value < 0, -steps, steps) & ones;
    }
    default: break;
    }
    value = v_saturate(value);
    if (format->type == CHANNEL_SRGB && channel < 3)
        value = v_linear_to_srgb(value);
    /* At 24 bits a float has no room left for the half. */
    return bits > 16 ? v_round_to_int(value * (float)ones) : v_to_int(value * (float)ones + 0.5f);
}

/* Bits that belong to no channel, stencil among them, are zero. */
INLINE void texel_encode(const format_info *format, const vfloat rgba[4], vint words[4]) {
    words[0] = words[1] = words[2] = words[3] = vi_splat(0);
    UNROLLED
    for (int channel = 0; channel < 4; channel++)
        if (channel < format->channels)
            words[format->shift[channel] / 32] |=
                (vint)((vuint)texel_encode_channel(format, channel, rgba[channel]) << format->shift[channel] % 32);
}

#endif
