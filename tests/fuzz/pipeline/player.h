/* Bytes decoded into calls on a device. Most values come out valid, so that most draws reach the back end; a few are
 * wild. Once the bytes run out, every choice is the first. */
#ifndef SCRIM_TESTS_FUZZ_PIPELINE_PLAYER_H
#define SCRIM_TESTS_FUZZ_PIPELINE_PLAYER_H

#include <math.h>
#include <scrim/scrim.h>

#include "fuzz/fuzz.h"
#include "test.h"

enum { BUFFERS = 4, TEXTURES = 8, DEPTH_TEXTURE = TEXTURES - 1, SHADERS_PER_STAGE = 12, MOST_BYTES = 1 << 21 };

typedef struct player {
    const uint8_t *at, *end;
    scrim_device *device;
    scrim_error error;
    scrim_shader *(*shaders)[SHADERS_PER_STAGE];
    scrim_buffer *buffers[BUFFERS], *constants;
    scrim_texture *textures[TEXTURES];
    scrim_state_block *saved;
    scrim_readback *readback;
    size_t readback_size;
    bool sorted;
    uint64_t work_left; /* in samples that draws might cover */
    uint64_t hash;      /* of every outcome, and all that was read back */
    uint8_t *scratch;   /* MOST_BYTES */
} player;

static inline uint32_t next_byte(player *p) { return p->at < p->end ? *p->at++ : 0; }
static inline uint32_t next_below(player *p, uint32_t limit) { return next_byte(p) % limit; }
static inline bool next_flag(player *p) { return next_byte(p) & 1; }
/* True one time in `odds`. */
static inline bool next_rare(player *p, uint32_t odds) { return next_below(p, odds) == odds - 1; }
#define NEXT_OF(p, list) ((list)[next_below(p, COUNT_OF(list))])

static inline uint32_t next_word(player *p) {
    uint32_t word = 0;
    for (int i = 0; i < 4; i++)
        word = word << 8 | next_byte(p);
    return word;
}

/* Below `limit`, but for the odd one near a power of two. */
static inline uint32_t next_number(player *p, uint32_t limit) {
    const uint32_t byte = next_byte(p);
    if (byte < 250)
        return byte % limit;
    const uint32_t shape = next_byte(p);
    return (uint32_t)(2ULL << (shape & 31)) + (shape >> 5) - 4;
}

/* From -2 to 2, but for the odd one that is not tame. */
static inline float float_of_byte(uint32_t byte) {
    static const float WILD[16] = {NAN,   INFINITY, -INFINITY, 3.4e38f, -3.4e38f, 1e-45f,  -0.0f, 1e-20f,
                                   1e-7f, 1e4f,     -32768,    65537,   0x1p24f,  0x1p31f, -3e9f, 1e19f};
    return byte < 240 ? (float)((int)(byte + 120) % 240 - 120) / 64 : WILD[byte - 240];
}

static inline float next_float(player *p) { return float_of_byte(next_byte(p)); }

static inline void next_floats(player *p, float *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = next_float(p);
}

static inline void note_bytes(player *p, const void *data, size_t size) {
    for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)data + done, MIN(sizeof word, size - done));
        p->hash = (p->hash ^ p->hash >> 32 ^ word) * 0x9e3779b97f4a7c15ULL;
    }
}

static inline bool note(player *p, bool succeeded) {
    note_bytes(p, &p->error.code, sizeof p->error.code);
    return fuzz_outcome(succeeded, &p->error);
}

/* Calls a function that can fail, and gives whether it succeeded. */
#define CALL(p, function, ...) note(p, function(__VA_ARGS__, &(p)->error))

typedef void player_step(player *p);

/* resources.c */
scrim_format next_format(player *p);
void read_everything(player *p);
player_step make_buffer, update_buffer, read_buffer, update_constants, make_texture, make_targets, update_texture,
    read_texture, toggle_readback, resolve, generate_mips, release_something;

/* states.c */
scrim_target next_target(player *p);
player_step set_layout, set_vertex_buffer, set_index_buffer, set_shader, set_view, set_sampler, set_streams,
    set_targets, set_viewports, set_scissors, set_rasterizer, set_depth_stencil, set_blend, set_legacy,
    toggle_saved_state;

#endif
