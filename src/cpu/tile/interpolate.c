/* Fills a pixel shader's inputs for a batch whose quads may each belong to a different triangle.
 *
 * Each quad of a vector loads four values at a time from its own triangle and vertices, and a shuffle within the quad
 * then spreads one of them over its lanes, so nothing is gathered and attributes need no set-up. */
#include "cpu/tile/kernels.h"
#include "cpu/tile/trace.h"

typedef struct lane_pairs {
    _Alignas(64) float first[BATCH_LANES], second[BATCH_LANES];
} lane_pairs;

typedef struct interpolation {
    tile_scratch *tile;
    const quad_batch *batch;
    const linked_program *linked;
    /* By the first quad of each vector: where the run of vectors with the very same triangles ends. */
    uint8_t run_ends[BATCH_QUADS];
} interpolation;

static void find_runs(interpolation *work) {
    const tile_triangle *const *triangles = work->batch->triangles;
    const uint32_t count = work->batch->count, end = round_up(count, QUADS);
    /* Among small triangles, runs are too short to repay the branches. */
    if (triangles[count - 1] - triangles[0] >= 2) {
        for (uint32_t first = 0; first < BATCH_QUADS; first++)
            work->run_ends[first] = (uint8_t)(first + QUADS);
        return;
    }
    for (uint32_t first = 0; first < end; first = work->run_ends[first]) {
        uint32_t next = triangles[end - 1] == triangles[first] ? end : first + QUADS;
        while (next < end && triangles[next + QUADS - 1] == triangles[first])
            next += QUADS;
        work->run_ends[first] = (uint8_t)next;
    }
}

INLINE vfloat load_planes(const quad_batch *batch, uint32_t first, size_t offset) {
    return v_load_quads((const void *const *)batch->triangles + first, offset);
}

INLINE vfloat load_corner(const quad_batch *batch, uint32_t first, int corner, size_t offset) {
    const void *vertices[QUADS];
    UNROLLED
    for (int quad = 0; quad < QUADS; quad++)
        vertices[quad] = batch->triangles[first + quad]->corners[corner];
    return v_load_quads(vertices, offset);
}

/* The lanes' pixels within the tile, moved by `offsets` if there are any. */
INLINE void lane_positions(const uint32_t *quads, uint32_t first, const lane_pairs *offsets, vfloat *x, vfloat *y) {
    const void *columns[QUADS], *rows[QUADS];
    UNROLLED
    for (uint32_t i = 0; i < QUADS; i++) {
        columns[i] = &QUAD_PIXELS[quads[first + i] % TILE_QUADS_ACROSS].x;
        rows[i] = &QUAD_PIXELS[quads[first + i] / TILE_QUADS_ACROSS].y;
    }
    *x = v_load_quads(columns, 0);
    *y = v_load_quads(rows, 0);
    if (offsets) {
        *x += v_load(offsets->first + 4 * first);
        *y += v_load(offsets->second + 4 * first);
    }
}

/* The weights of the second and third corners. */
INLINE void weigh(const interpolation *work, const lane_pairs *offsets, bool perspective, lane_pairs *weights) {
    const quad_batch copy = *work->batch, *batch = &copy;
    const uint32_t *const quads = batch->quads;
    for (uint32_t first = 0; first < batch->count;) {
        const vfloat origin = load_planes(batch, first, offsetof(tile_triangle, x));
        const vfloat slopes = load_planes(batch, first, offsetof(tile_triangle, inverse_w_dx));
        const vfloat gradients = load_planes(batch, first, offsetof(tile_triangle, weight1_dx));
        const vfloat corner_x = V_QUAD_SPLAT(origin, 0), corner_y = V_QUAD_SPLAT(origin, 1);
        const vfloat w = V_QUAD_SPLAT(origin, 2), w_dx = V_QUAD_SPLAT(slopes, 0), w_dy = V_QUAD_SPLAT(slopes, 1);
        const vfloat dx1 = V_QUAD_SPLAT(gradients, 0), dy1 = V_QUAD_SPLAT(gradients, 1);
        const vfloat dx2 = V_QUAD_SPLAT(gradients, 2), dy2 = V_QUAD_SPLAT(gradients, 3);
        const uint32_t end = work->run_ends[first];
        do {
            vfloat x, y, scale1, scale2;
            lane_positions(quads, first, offsets, &x, &y);
            x -= corner_x;
            y -= corner_y;
            if (perspective) {
                scale1 = scale2 = 1 / v_fma(w_dx, x, v_fma(w_dy, y, w));
            } else {
                scale1 = 1 / V_QUAD_SPLAT(load_corner(batch, first, 1, 0), 3);
                scale2 = 1 / V_QUAD_SPLAT(load_corner(batch, first, 2, 0), 3);
            }
            v_store(weights->first + 4 * first, v_fma(dx1, x, dy1 * y) * scale1);
            v_store(weights->second + 4 * first, v_fma(dx2, x, dy2 * y) * scale2);
            first += QUADS;
        } while (first < end);
    }
}

static void find_weights(const interpolation *work, const lane_pairs *offsets, scrim_interpolation mode,
                         lane_pairs *weights) {
    if (mode == SCRIM_INTERPOLATE_PERSPECTIVE && !offsets)
        weigh(work, NULL, true, weights);
    else if (mode != SCRIM_INTERPOLATE_FLAT)
        weigh(work, offsets, mode == SCRIM_INTERPOLATE_PERSPECTIVE, weights);
}

INLINE void spread_fields(vfloat packed, vfloat fields[4]) {
    fields[0] = V_QUAD_SPLAT(packed, 0);
    fields[1] = V_QUAD_SPLAT(packed, 1);
    fields[2] = V_QUAD_SPLAT(packed, 2);
    fields[3] = V_QUAD_SPLAT(packed, 3);
}

INLINE void mix_corners(const interpolation *work, const lane_pairs *weights, size_t offset, float *const rows[4],
                        const int count) {
    const quad_batch copy = *work->batch, *batch = &copy;
    float *const row[4] = {rows[0], rows[1], rows[2], rows[3]};
    for (uint32_t first = 0, total = batch->count; first < total;) {
        const vfloat corner = load_corner(batch, first, 0, offset);
        vfloat base[4], toward1[4], toward2[4];
        spread_fields(corner, base);
        spread_fields(load_corner(batch, first, 1, offset) - corner, toward1);
        spread_fields(load_corner(batch, first, 2, offset) - corner, toward2);
        const uint32_t end = work->run_ends[first];
        do {
            const vfloat weight1 = v_load(weights->first + 4 * first), weight2 = v_load(weights->second + 4 * first);
            UNROLLED
            for (int i = 0; i < count; i++)
                v_store(row[i] + 4 * first, v_fma(weight2, toward2[i], v_fma(weight1, toward1[i], base[i])));
            first += QUADS;
        } while (first < end);
    }
}

/* Up to four consecutive varyings of one mode. */
static void fill_varyings(const interpolation *work, const lane_pairs *weights, scrim_interpolation mode,
                          uint32_t varying, float *const rows[4], uint32_t count) {
    const size_t offset = offsetof(screen_vertex, varyings) + varying * sizeof(float);
    if (mode == SCRIM_INTERPOLATE_FLAT) {
        for (uint32_t first = 0; first < work->batch->count; first += QUADS) {
            vfloat values[4];
            spread_fields(load_corner(work->batch, first, 0, offset), values);
            for (uint32_t i = 0; i < count; i++)
                v_store(rows[i] + 4 * first, values[i]);
        }
        return;
    }
    switch (count) {
    case 1: mix_corners(work, weights, offset, rows, 1); break;
    case 2: mix_corners(work, weights, offset, rows, 2); break;
    case 3: mix_corners(work, weights, offset, rows, 3); break;
    default: mix_corners(work, weights, offset, rows, 4); break;
    }
}

/* Returns NULL for the centre. A centroid is the centre of a full pixel, or else its first covered sample. */
static const lane_pairs *find_offsets(const interpolation *work, scrim_sampling sampling, lane_pairs *offsets) {
    const quad_batch *batch = work->batch;
    const uint32_t samples = work->tile->samples;
    if (sampling == SCRIM_AT_CENTER || samples == 1)
        return NULL;
    const bool at_sample = sampling == SCRIM_AT_SAMPLE;
    for (uint32_t first = 0; first < batch->count; first += QUADS) {
        const vint coverage = v_spread(batch->pixel_coverage + first);
        vfloat x = {0}, y = {0};
        vint full = vi_splat(at_sample ? 0 : -1);
        for (uint32_t sample = samples; sample-- > 0;) {
            const vint chosen = at_sample ? vi_splat(-(sample == batch->sample)) : v_covered(coverage, sample);
            x = v_select(chosen, v_splat((float)SAMPLE_POSITIONS[samples + sample][0] / 16), x);
            y = v_select(chosen, v_splat((float)SAMPLE_POSITIONS[samples + sample][1] / 16), y);
            full &= chosen;
        }
        vi_store(offsets->first + 4 * first, (vint)x & ~full);
        vi_store(offsets->second + 4 * first, (vint)y & ~full);
    }
    return offsets;
}

static void interpolate_on_request(void *user, uint32_t varying, const float *offset_x, const float *offset_y,
                                   float *result) {
    const interpolation *work = user;
    const scrim_interpolation mode = work->linked->varyings[varying].interpolation;
    lane_pairs offsets, weights;
    if (offset_x) {
        memcpy(offsets.first, offset_x, sizeof offsets.first);
        memcpy(offsets.second, offset_y, sizeof offsets.second);
    }
    find_weights(work, offset_x ? &offsets : find_offsets(work, SCRIM_AT_CENTROID, &offsets), mode, &weights);
    fill_varyings(work, &weights, mode, varying, (float *[4]){result}, 1);
}

static float *row_or_spare(const interpolation *work, cpu_register place, float *spare) {
    return place == NO_REGISTER ? spare : (float *)work->tile->worker->registers + place;
}

static void fill_inputs(const interpolation *work, const cpu_program *program) {
    const cpu_shader *shader = program->shaders[SCRIM_STAGE_PIXEL];
    lane_pairs offsets, weights;
    _Alignas(64) float spare[BATCH_LANES];
    for (const varying_run *run = program->varying_runs; run->count > 0; run++) {
        const scrim_interpolation mode = run->how.interpolation;
        find_weights(work, find_offsets(work, run->how.sampling, &offsets), mode, &weights);
        for (uint32_t varying = run->first, end = varying + run->count; varying < end; varying += 4) {
            float *rows[4] = {0};
            const uint32_t count = MIN(end - varying, 4);
            for (uint32_t i = 0; i < count; i++)
                rows[i] = row_or_spare(work, shader->inputs[varying + i], spare);
            fill_varyings(work, &weights, mode, varying, rows, count);
        }
    }
    if (program->reads_point_coordinates) {
        float *rows[4] = {row_or_spare(work, shader->system_values[IR_SV_POINT_U], spare),
                          row_or_spare(work, shader->system_values[IR_SV_POINT_V], spare)};
        find_weights(work, NULL, SCRIM_INTERPOLATE_PERSPECTIVE, &weights);
        fill_varyings(work, &weights, SCRIM_INTERPOLATE_PERSPECTIVE, work->linked->varying_count, rows, 2);
    }
}

static vfloat position_value(const interpolation *work, ir_system_value which, uint32_t first,
                             const lane_pairs *offsets) {
    const quad_batch *batch = work->batch;
    vfloat x, y;
    lane_positions(batch->quads, first, offsets, &x, &y);
    if (which == IR_SV_POSITION_X || which == IR_SV_POSITION_Y)
        return which == IR_SV_POSITION_X ? x + ((float)work->tile->x + 0.5f) : y + ((float)work->tile->y + 0.5f);
    vfloat origin[4], slopes[4];
    spread_fields(load_planes(batch, first, offsetof(tile_triangle, x)), origin);
    spread_fields(load_planes(batch, first, offsetof(tile_triangle, inverse_w_dx)), slopes);
    x -= origin[0];
    y -= origin[1];
    if (which == IR_SV_POSITION_W)
        return 1 / v_fma(slopes[0], x, v_fma(slopes[1], y, origin[2]));
    return v_clamp_depth(v_fma(slopes[2], x, v_depth_of_row(origin[3], slopes[3], y)),
                         v_splat(batch->viewport->min_depth), v_splat(batch->viewport->max_depth));
}

static vint other_value(const interpolation *work, ir_system_value which, uint32_t first) {
    const tile_scratch *tile = work->tile;
    const quad_batch *batch = work->batch;
    if (which == IR_SV_COVERAGE) {
        vint mask = {0};
        for (uint32_t sample = 0; sample < tile->samples; sample++)
            mask |= v_covered(v_spread(batch->pixel_coverage + first), sample) & (1 << sample);
        return mask;
    }
    uint32_t values[LANES] = {0};
    for (uint32_t quad = 0; quad < QUADS; quad++) {
        const tile_triangle *triangle = batch->triangles[first + quad];
        switch (which) {
        case IR_SV_IS_FRONT_FACE: values[quad] = -(uint32_t)tile->front_facing[triangle - tile->triangles]; break;
        case IR_SV_PRIMITIVE_ID: values[quad] = triangle->group->primitive; break;
        case IR_SV_SAMPLE_INDEX: values[quad] = batch->sample; break;
        default: break;
        }
    }
    return v_spread(values);
}

static void fill_system_values(const interpolation *work, const cpu_shader *shader, uint32_t wanted) {
    lane_pairs storage;
    const lane_pairs *offsets = work->linked->per_sample ? find_offsets(work, SCRIM_AT_SAMPLE, &storage) : NULL;
    for (; wanted; wanted &= wanted - 1) {
        const ir_system_value which = (ir_system_value)__builtin_ctz(wanted);
        const bool is_position = which >= IR_SV_POSITION_X && which <= IR_SV_POSITION_W;
        const cpu_register place = shader->system_values[which];
        for (uint32_t first = 0; place != NO_REGISTER && first < work->batch->count; first += QUADS)
            vi_store(work->tile->worker->registers + place + 4 * first,
                     is_position ? (vint)position_value(work, which, first, offsets) : other_value(work, which, first));
    }
}

bool KERNEL(shade_pixels)(tile_scratch *tile, const void *uniforms) {
    quad_batch *batch = &tile->batch;
    const cpu_program *program = batch->viewport->state->program;
    const cpu_shader *shader = program->shaders[SCRIM_STAGE_PIXEL];
    batch->traced = NULL;
    if (tile->traced_quad != NO_QUAD && !trace_begin_batch(tile))
        return false;
    if (!shader)
        return true;

    interpolation work = {tile, batch, &program->linked};
    find_runs(&work);
    fill_inputs(&work, program);
    const uint32_t wanted =
        program->linked.stages[SCRIM_STAGE_PIXEL].system_values & ~(1U << IR_SV_POINT_U | 1U << IR_SV_POINT_V);
    if (wanted)
        fill_system_values(&work, shader, wanted);
    return worker_run(tile->worker, shader,
                      (cpu_batch){NULL, uniforms, 4 * batch->count, interpolate_on_request, &work});
}
