#include "texel_kernels.h"

#include "cpu/simd/texel.h"

static void load_vectors(const void *records, size_t first, vfloat fields[4]) {
    uint32_t offsets[LANES];
    for (uint32_t lane = 0; lane < LANES; lane++)
        offsets[lane] = 16 * lane;
    v_load_records((const char *)records + 16 * first, offsets, fields);
}

static void decode(const format_info *format, const void *texels, void *colors, size_t count) {
    for (size_t first = 0; first < count; first += LANES) {
        vfloat words[4], rgba[4];
        load_vectors(texels, first, words);
        texel_decode(format, (const vint *)words, rgba);
        v_store_records((char *)colors + 16 * first, 16, rgba);
    }
}

static void encode(const format_info *format, const void *colors, void *texels, size_t count) {
    for (size_t first = 0; first < count; first += LANES) {
        vfloat words[4], rgba[4];
        load_vectors(colors, first, rgba);
        texel_encode(format, rgba, (vint *)words);
        v_store_records((char *)texels + 16 * first, 16, words);
    }
}

const texel_kernels KERNEL(texel_kernels) = {decode, encode};
