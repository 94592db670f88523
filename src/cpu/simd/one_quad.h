/* The primitives that SSE2 and NEON share, having one quad to a vector, no gather, and no conversion to half precision
 * that rounds toward zero. */
#ifndef SCRIM_CPU_SIMD_ONE_QUAD_H
#define SCRIM_CPU_SIMD_ONE_QUAD_H

INLINE vfloat v_load_quads(const void *const pointers[QUADS], size_t offset) {
    return v_load((const char *)pointers[0] + offset);
}
#define v_quad(a, n) ((qint)(a))

INLINE vint v_gather(const void *base, vint offsets) {
    int32_t words[LANES];
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        memcpy(&words[lane], (const char *)base + offsets[lane], 4);
    return (vint){words[0], words[1], words[2], words[3]};
}

INLINE vint v_float_to_half(vfloat a) {
    const vint size = (vint)a & INT32_MAX, tiny = size < (vint)v_splat(0x1p-14f);
    const vint denormal = v_to_int((vfloat)(size & tiny) * 0x1p24f);
    const vint finite = vi_select(tiny, denormal, vi_min((size - HALF_REBIAS) >> 13, vi_splat(HALF_INFINITY - 1)));
    const vint special = HALF_INFINITY | (size >> 13 & 0x3ff) | ((size > 0x7f800000) & HALF_QUIET);
    return vi_select(size >= 0x7f800000, special, finite) | ((vint)a >> 16 & 0x8000);
}

INLINE void v_halves_to_floats(vint a, vfloat both[2]) {
    both[0] = v_half_to_float(a & 0xffff);
    both[1] = v_half_to_float((vint)((vuint)a >> 16));
}

INLINE vint v_byte_and_negation(vint a) {
    const vuint pair = (vuint)((0 - (vuint)a) & 255) | (vuint)(a & 255) << 8;
    return (vint)(pair | pair << 16);
}

INLINE vint v_dot_bytes(vint a, vint b) {
    typedef uint16_t unsigned_pairs __attribute__((vector_size(16)));
    typedef int16_t signed_pairs __attribute__((vector_size(16)));
    const unsigned_pairs low = (unsigned_pairs)((signed_pairs)((unsigned_pairs)b << 8) >> 8);
    const unsigned_pairs high = (unsigned_pairs)((signed_pairs)b >> 8);
    return (vint)(((unsigned_pairs)a & 255) * low + ((unsigned_pairs)a >> 8) * high);
}

#endif
