/* Writes a batch's colours to one target, blended or not.
 *
 * The equation is written once. It is compiled again with constant factors for the usual blends on 8-bit targets,
 * whose destination stays in steps from 0 to 255 throughout. */
#include "cpu/simd/texel.h"
#include "cpu/tile/kernels.h"
#include "cpu/tile/trace.h"

INLINE vint pack_steps(const vfloat steps[4]) {
    return v_pack_bytes(v_round_to_int(steps[0]), v_round_to_int(steps[1]), v_round_to_int(steps[2]),
                        v_round_to_int(steps[3]));
}

INLINE void unpack_steps(vint word, vfloat steps[4]) {
    steps[0] = v_to_float(word & 255);
    steps[1] = v_to_float(word >> 8 & 255);
    steps[2] = v_to_float(word >> 16 & 255);
    steps[3] = v_to_float((vint)((vuint)word >> 24));
}

/* ---- Without blending ---- */

/* One quad at a time, since the next may lie on the same pixels. */
INLINE void store_quads(const quad_batch *batch, uint8_t *plane, const uint32_t *words, uint32_t mask,
                        const uint32_t samples, const bool whole) {
    static const qint PIXELS[16] = {{0, 0, 0, 0},   {-1, 0, 0, 0},   {0, -1, 0, 0},   {-1, -1, 0, 0},
                                    {0, 0, -1, 0},  {-1, 0, -1, 0},  {0, -1, -1, 0},  {-1, -1, -1, 0},
                                    {0, 0, 0, -1},  {-1, 0, 0, -1},  {0, -1, 0, -1},  {-1, -1, 0, -1},
                                    {0, 0, -1, -1}, {-1, 0, -1, -1}, {0, -1, -1, -1}, {-1, -1, -1, -1}};
    const uint32_t *const quads = batch->quads, *const coverages = batch->coverage;
    for (uint32_t n = 0, count = batch->count; n < count; n++) {
        uint8_t *cells = plane + (size_t)quads[n] * samples * CELL_BYTES;
        const uint32_t coverage = coverages[n];
        if (samples < QUADS || QUADS == 1) {
            for (uint32_t sample = 0; sample < samples; sample++, cells += CELL_BYTES) {
                const qint old = q_load(cells),
                           written = PIXELS[coverage >> 4 * sample & 15] & (whole ? -1 : (int32_t)mask);
                q_store(cells, old ^ ((old ^ q_load(words + 4 * n)) & written));
            }
        } else {
            _Pragma("GCC unroll 2") for (uint32_t sample = 0; sample < samples;
                                         sample += QUADS, cells += QUADS * CELL_BYTES) {
                const vint old = vi_load(cells), color = (vint)v_repeat(words + 4 * n);
                vi_store(cells, vi_select_by_sign(v_sign_from_bits(vu_splat(coverage), 4 * sample),
                                                  whole ? color : old ^ ((old ^ color) & (int32_t)mask), old));
            }
        }
    }
}

static void replace(tile_scratch *tile, const target_write *target, const blend_source *source) {
    const quad_batch *batch = &tile->batch;
    const float *const rows[4] = {source->channels[0], source->channels[1], source->channels[2], source->channels[3]};
    const uint32_t lanes = 4 * batch->count;
    const bool bytes = target->bytes;
    _Alignas(64) uint32_t words[4][BATCH_LANES];
    for (uint32_t lane = 0; bytes && lane < lanes; lane += LANES) {
        vfloat steps[4];
        UNROLLED
        for (int channel = 0; channel < 4; channel++)
            steps[channel] = v_saturate(v_load(rows[channel] + lane)) * 255;
        vi_store(words[0] + lane, pack_steps(steps));
    }
    for (uint32_t lane = 0; !bytes && lane < lanes; lane += LANES) {
        const vfloat color[4] = {v_load(rows[0] + lane), v_load(rows[1] + lane), v_load(rows[2] + lane),
                                 v_load(rows[3] + lane)};
        vint encoded[4];
        texel_encode(target->format, color, encoded);
        for (uint32_t word = 0; word < target->words; word++)
            vi_store(words[word] + lane, encoded[word]);
    }
    for (uint32_t word = 0; word < target->words; word++) {
        uint8_t *plane = tile->cells[target->slot] + word * surface_plane_bytes(tile->samples);
        if (target->whole && tile->samples == 1)
            store_quads(batch, plane, words[word], 0, 1, true);
        else if (target->whole && tile->samples == 4)
            store_quads(batch, plane, words[word], 0, 4, true);
        else
            store_quads(batch, plane, words[word], target->word_masks[word], tile->samples, false);
    }
}

/* ---- The equation ---- */

typedef struct blend_inputs {
    vfloat source[4], second[4], destination[4];
    const float *constant;
} blend_inputs;

INLINE vfloat factor_of(scrim_blend factor, int channel, const blend_inputs *in) {
    switch (factor) {
    case SCRIM_BLEND_ONE: return v_splat(1);
    case SCRIM_BLEND_SRC_COLOR: return in->source[channel];
    case SCRIM_BLEND_INV_SRC_COLOR: return 1 - in->source[channel];
    case SCRIM_BLEND_SRC_ALPHA: return in->source[3];
    case SCRIM_BLEND_INV_SRC_ALPHA: return 1 - in->source[3];
    case SCRIM_BLEND_DEST_ALPHA: return in->destination[3];
    case SCRIM_BLEND_INV_DEST_ALPHA: return 1 - in->destination[3];
    case SCRIM_BLEND_DEST_COLOR: return in->destination[channel];
    case SCRIM_BLEND_INV_DEST_COLOR: return 1 - in->destination[channel];
    case SCRIM_BLEND_SRC_ALPHA_SAT: return channel == 3 ? v_splat(1) : v_min(in->source[3], 1 - in->destination[3]);
    case SCRIM_BLEND_BLEND_FACTOR: return v_splat(in->constant[channel]);
    case SCRIM_BLEND_INV_BLEND_FACTOR: return v_splat(1 - in->constant[channel]);
    case SCRIM_BLEND_SRC1_COLOR: return in->second[channel];
    case SCRIM_BLEND_INV_SRC1_COLOR: return 1 - in->second[channel];
    case SCRIM_BLEND_SRC1_ALPHA: return in->second[3];
    case SCRIM_BLEND_INV_SRC1_ALPHA: return 1 - in->second[3];
    default: return v_splat(0);
    }
}

/* `stored` is the destination in the target's own scale, as the result is. */
INLINE vfloat combine(scrim_blend_op op, vfloat source, vfloat source_factor, vfloat stored, vfloat stored_factor,
                      float scale) {
    const vfloat term = source * source_factor * scale, alone = source * scale;
    switch (op) {
    case SCRIM_BLEND_OP_SUBTRACT: return v_fma(-stored, stored_factor, term);
    case SCRIM_BLEND_OP_REV_SUBTRACT: return v_fma(stored, stored_factor, -term);
    case SCRIM_BLEND_OP_MIN: return v_select(v_is_nan(stored), alone, v_min(alone, stored));
    case SCRIM_BLEND_OP_MAX: return v_select(v_is_nan(stored), alone, v_max(alone, stored));
    default: return v_fma(stored, stored_factor, term);
    }
}

/* With constant colour factors this is a kernel for 8-bit targets; with SCRIM_BLEND_DEFAULT it serves any state. */
typedef struct blend_kind {
    scrim_blend source, destination;
} blend_kind;

INLINE bool is_general(blend_kind kind) { return kind.source == SCRIM_BLEND_DEFAULT; }

/* What a batch's vectors share, held apart from anything that the kernels store to. */
typedef struct blend_job {
    tile_scratch *tile;
    const target_write *target;
    const float *source[8];
    const uint32_t *coverage;
    alpha_factors alpha;
} blend_job;

INLINE vfloat linear_factor(const float k[3], const blend_inputs *in, bool dual) {
    const vfloat first = v_fma(in->source[3], v_splat(k[1]), v_splat(k[0]));
    return dual ? v_fma(in->second[3], v_splat(k[2]), first) : first;
}

INLINE vint blend_usual(const blend_job *job, const blend_inputs *in, vint word, blend_kind kind) {
    const bool dual = kind.destination >= SCRIM_BLEND_SRC1_COLOR;
    vfloat steps[4];
    unpack_steps(word, steps);
    UNROLLED
    for (int channel = 0; channel < 3; channel++)
        steps[channel] = combine(SCRIM_BLEND_OP_ADD, in->source[channel], factor_of(kind.source, channel, in),
                                 steps[channel], factor_of(kind.destination, channel, in), 255);
    steps[3] = combine(SCRIM_BLEND_OP_ADD, in->source[3], linear_factor(job->alpha.source, in, false), steps[3],
                       linear_factor(job->alpha.destination, in, dual), 255);
    return pack_steps(steps);
}

static void blend_general(tile_scratch *tile, const target_write *target, blend_inputs *in, uint32_t sample,
                          vint words[4]) {
    const scrim_target_blend *state = target->blend;
    const float scale = target->bytes ? 255 : 1;
    vfloat stored[4];
    if (target->bytes)
        unpack_steps(words[0], stored);
    else
        texel_decode(target->format, words, stored);
    UNROLLED
    for (int channel = 0; channel < 4; channel++)
        in->destination[channel] = stored[channel] * (1 / scale);
    UNROLLED
    for (int channel = 0; channel < 4; channel++) {
        const vfloat source_factor = factor_of(channel < 3 ? state->src : state->src_alpha, channel, in);
        const vfloat stored_factor = factor_of(channel < 3 ? state->dest : state->dest_alpha, channel, in);
        stored[channel] = combine(channel < 3 ? state->op : state->op_alpha, in->source[channel], source_factor,
                                  stored[channel], stored_factor, scale);
        for (uint32_t lane = 0; tile->batch.traced && lane < 4; lane++)
            trace_blend(tile, target, 4 * sample + lane, channel,
                        (trace_factors){in->source[channel][lane], source_factor[lane], stored_factor[lane]});
    }
    if (target->bytes)
        words[0] = pack_steps(stored);
    else
        texel_encode(target->format, stored, words);
}

INLINE vfloat load_source(const blend_job *job, int channel, uint32_t first, blend_kind kind) {
    const vfloat value = v_load(job->source[channel] + 4 * first);
    if (!is_general(kind))
        return v_saturate(value);
    const channel_type type = job->target->format->type;
    return type == CHANNEL_FLOAT ? value
                                 : v_clamp((vfloat)((vint)value & ~v_is_nan(value)), type == CHANNEL_SNORM ? -1 : 0, 1);
}

/* Blends one vector of quads, no two of which are the same. */
INLINE void blend_quads(const blend_job *job, uint32_t first, void *const cells[QUADS], blend_kind kind,
                        uint32_t samples) {
    const bool general = is_general(kind);
    const uint32_t word_count = general ? job->target->words : 1;
    blend_inputs in;
    in.constant = job->target->constant;
    UNROLLED
    for (int channel = 0; channel < 4; channel++) {
        in.source[channel] = load_source(job, channel, first, kind);
        in.second[channel] = load_source(job, 4 + channel, first, kind);
    }
    const vint coverage = v_spread(job->coverage + first);
    vint old[4] = {0}, blended[4] = {0};
    for (uint32_t sample = 0; sample < samples; sample++) {
        /* A pixel's samples are mostly alike, and then so are their results. */
        vint changed = vi_splat(general && job->tile->batch.traced ? -1 : 0);
        for (uint32_t word = 0; word < word_count; word++) {
            const vint loaded = (vint)v_load_quads((const void *const *)cells,
                                                   word * surface_plane_bytes(samples) + sample * CELL_BYTES);
            changed |= loaded != old[word];
            old[word] = loaded;
        }
        if (sample == 0 || v_any(changed)) {
            if (general)
                blend_general(job->tile, job->target, &in, sample, memcpy(blended, old, sizeof old));
            else
                blended[0] = blend_usual(job, &in, old[0], kind);
        }
        for (uint32_t word = 0; word < word_count; word++) {
            const vint masked = old[word] ^ ((old[word] ^ blended[word]) & (int32_t)job->target->word_masks[word]);
            const vint covered = v_pixel_signs(coverage, sample);
            v_store_quads(cells, word * surface_plane_bytes(samples) + sample * CELL_BYTES,
                          (vfloat)vi_select_by_sign(covered, general ? masked : blended[word], old[word]));
        }
    }
}

INLINE bool has_repeats(const uint32_t quads[QUADS]) {
    bool repeats = false;
    UNROLLED
    for (int i = 1; i < QUADS; i++)
        UNROLLED
    for (int j = 0; j < i; j++)
        repeats |= quads[i] == quads[j];
    return repeats;
}

INLINE void blend_batch(tile_scratch *tile, const target_write *target, const blend_source *source, blend_kind kind,
                        uint32_t samples) {
    blend_job job = {tile, target, .coverage = tile->batch.coverage, .alpha = target->alpha};
    UNROLLED
    for (int channel = 0; channel < 8; channel++)
        job.source[channel] = source->channels[channel];
    const uint32_t *const quads = tile->batch.quads, count = tile->batch.count;
    uint8_t *const plane = tile->cells[target->slot];
    for (uint32_t first = 0; first < count; first += QUADS) {
        void *cells[QUADS];
        UNROLLED
        for (uint32_t quad = 0; quad < QUADS; quad++)
            cells[quad] = plane + (size_t)quads[first + quad] * samples * CELL_BYTES;
        if (__builtin_expect(!has_repeats(quads + first), true)) {
            blend_quads(&job, first, cells, kind, samples);
            continue;
        }
        /* Quads on the same pixels take turns. The padding of a batch repeats its last quad, and needs no turn. */
        for (uint32_t turn = 0; turn < MIN(count - first, QUADS); turn++) {
            void *alone[QUADS];
            UNROLLED
            for (uint32_t quad = 0; quad < QUADS; quad++)
                alone[quad] =
                    quad == turn ? plane + (size_t)quads[first + quad] * samples * CELL_BYTES : tile->spare_cells;
            blend_quads(&job, first, alone, kind, samples);
        }
    }
}

typedef void blender(tile_scratch *tile, const target_write *target, const blend_source *source);

#define DEFINE_BLENDER(from, to)                                                                                  \
    static void blend_##from##_##to(tile_scratch *tile, const target_write *target, const blend_source *source) { \
        const blend_kind kind = {SCRIM_BLEND_##from, SCRIM_BLEND_##to};                                           \
        if (tile->samples == 1)                                                                                   \
            blend_batch(tile, target, source, kind, 1);                                                           \
        else                                                                                                      \
            blend_batch(tile, target, source, kind, tile->samples);                                               \
    }
USUAL_BLENDS(DEFINE_BLENDER)

static void blend_any(tile_scratch *tile, const target_write *target, const blend_source *source) {
    blend_batch(tile, target, source, (blend_kind){0}, tile->samples);
}

#define LIST_BLENDER(from, to) [WRITE_##from##_##to] = blend_##from##_##to,
static blender *const BLENDERS[] = {
    [WRITE_UNBLENDED] = replace, [WRITE_ANY_BLEND] = blend_any, USUAL_BLENDS(LIST_BLENDER)};

void KERNEL(write_target)(tile_scratch *tile, const target_write *target, blend_source *source) {
    for (int red = 0; target->swaps_red && red < 8; red += 4) {
        const float *blue = source->channels[red + 2];
        source->channels[red + 2] = source->channels[red];
        source->channels[red] = blue;
    }
    BLENDERS[tile->batch.traced && target->blend->enable ? WRITE_ANY_BLEND : target->kernel](tile, target, source);
}
