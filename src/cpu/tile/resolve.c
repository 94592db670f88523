/* Averages a tile's samples, in linear space. */
#include "cpu/simd/texel.h"
#include "cpu/tile/kernels.h"

INLINE vint load_sample(const void *const cells[QUADS], uint32_t samples, uint32_t word, uint32_t sample) {
    return (vint)v_load_quads(cells, word * surface_plane_bytes(samples) + sample * CELL_BYTES);
}

/* Alternate bytes are summed as 16-bit fields. */
INLINE vint average_bytes(const void *const cells[QUADS], const uint32_t samples) {
    const uint32_t fields = 0x00ff00ff, shift = (uint32_t)__builtin_ctz(samples);
    vuint even = vu_splat(samples / 2 * 0x00010001), odd = even;
    UNROLLED
    for (uint32_t sample = 0; sample < samples; sample++) {
        const vuint word = (vuint)load_sample(cells, samples, 0, sample);
        even += word & fields;
        odd += word >> 8 & fields;
    }
    return (vint)((even >> shift & fields) | (odd >> shift & fields) << 8);
}

/* A pixel whose samples are all alike keeps their very bits. */
static void average_any(const format_info *format, const void *const cells[QUADS], uint32_t samples, vint result[4]) {
    const uint32_t word_count = divide_up(format->bytes, 4);
    vint words[MAX_SAMPLES][4] = {0}, differs = {0};
    for (uint32_t sample = 0; sample < samples; sample++)
        for (uint32_t word = 0; word < word_count; word++) {
            words[sample][word] = load_sample(cells, samples, word, sample);
            differs |= words[sample][word] != words[0][word];
        }
    if (v_any(differs)) {
        vfloat sum[4] = {0}, color[4];
        for (uint32_t sample = 0; sample < samples; sample++) {
            texel_decode(format, words[sample], color);
            for (int channel = 0; channel < 4; channel++)
                sum[channel] += color[channel] * (1.0f / (float)samples);
        }
        texel_encode(format, sum, result);
    }
    for (uint32_t word = 0; word < word_count; word++)
        result[word] = vi_select(differs, result[word], words[0][word]);
}

void KERNEL(resolve_tile)(const format_info *format, uint32_t samples, const uint8_t *plane, uint8_t *resolved) {
    const bool bytes = format->type == CHANNEL_UNORM && format->bits[0] == 8;
    for (uint32_t first = 0; first < TILE_QUADS; first += QUADS, resolved += QUADS * CELL_BYTES) {
        const void *cells[QUADS];
        UNROLLED
        for (uint32_t quad = 0; quad < QUADS; quad++)
            cells[quad] = plane + (size_t)(first + quad) * samples * CELL_BYTES;
        if (bytes) {
            vi_store(resolved, samples == 2   ? average_bytes(cells, 2)
                               : samples == 4 ? average_bytes(cells, 4)
                                              : average_bytes(cells, 8));
            continue;
        }
        vint result[4] = {0};
        average_any(format, cells, samples, result);
        for (uint32_t word = 0; 4 * word < format->bytes; word++)
            vi_store(resolved + word * surface_plane_bytes(1), result[word]);
    }
}
