/* Takes a run of a draw's primitives through the front end's stages, a piece at a time. */
#include "cpu/front/kernels.h"
#include "cpu/front/stream_output.h"

typedef uint16_t vshort __attribute__((vector_size(2 * LANES)));

/* Index buffers have a margin, so whole vectors can be read. */
static void read_list(piece *out, const cpu_draw *draw) {
    const uint32_t first = out->first_primitive * out->type;
    for (uint32_t i = 0; i < out->primitive_count * out->type; i += LANES) {
        vuint ids = (vuint)v_lane_index() + (first + i);
        if (draw->desc.indexed && draw->index_size == 4) {
            ids = vu_load(draw->indices + 4 * (size_t)(first + i));
        } else if (draw->desc.indexed) {
            vshort narrow;
            memcpy(&narrow, draw->indices + 2 * (size_t)(first + i), sizeof narrow);
            ids = __builtin_convertvector(narrow, vuint);
        }
        vi_store(out->corners + i, (vint)ids);
    }
}

/* Most meshes use a narrow range of vertices at a time. Shading all of that range is cheaper than finding repeats. */
static bool take_vertex_range(piece *out, const cpu_draw *draw) {
    const uint32_t corners = out->primitive_count * out->type;
    vi_store(out->corners + corners, vi_splat((int32_t)out->corners[0]));
    vuint least = vu_splat(UINT32_MAX), most = {0};
    for (uint32_t i = 0; i < corners; i += LANES) {
        least = vu_min(least, vu_load(out->corners + i));
        most = vu_max(most, vu_load(out->corners + i));
    }
    uint32_t low = UINT32_MAX, high = 0;
    for (int lane = 0; lane < LANES; lane++) {
        low = MIN(low, least[lane]);
        high = MAX(high, most[lane]);
    }
    if (high - low >= (draw->desc.indexed ? corners - corners / 3 : corners))
        return false;
    out->vertex_count = high - low + 1;
    for (uint32_t i = 0; i < corners; i += LANES)
        vi_store(out->corners + i, (vint)(vu_load(out->corners + i) - low));
    for (uint32_t i = 0; i < out->vertex_count; i += LANES)
        vi_store(out->vertex_ids + i, (vint)((vuint)v_lane_index() + (low + i)));
    return true;
}

static void assemble(front_scratch *scratch, const cpu_draw *draw, uint64_t first, uint64_t count,
                     uint32_t vertex_limit) {
    piece *out = &scratch->piece;
    assemble_begin_piece(out, draw, first, count, vertex_limit);
    if (assemble_is_plain_list(draw, out))
        read_list(out, draw);
    else
        assemble_read_corners(out, draw);
    if (!take_vertex_range(out, draw))
        assemble_merge_vertices(scratch);
    const vint instance = vi_splat((int32_t)(first / draw->primitives));
    for (uint32_t i = 0; i < out->vertex_count; i += LANES)
        vi_store(out->instance_ids + i, instance);
    assemble_repeat_instances(out, draw, count, vertex_limit);
}

static void run_without_geometry_shader(cpu_worker *worker, const cpu_draw *draw) {
    const cpu_program *program = draw->state->program;
    piece *from = &worker->front->piece;
    const uint32_t room = round_up(from->vertex_count, LANES);
    shaded_vertices vertices;
    if (!front_begin_vertices(worker, draw, from->type, room, &vertices))
        return;
    for (uint32_t first = 0; first < from->vertex_count; first += BATCH_LANES) {
        const uint32_t lanes = MIN(from->vertex_count - first, BATCH_LANES);
        if (!KERNEL(shade_vertices)(worker, draw, first, lanes))
            return;
        KERNEL(store_vertices)(worker, &vertices, (vertex_rows){0, lanes, first, 1});
    }
    if (program->stream_words[0])
        stream_output_gather(worker, &vertices, 0, from->type, from->corners, from->primitive_count);
    const primitive_list list = {from->type, from->corners, NULL, from->primitive_count};
    if (program->linked.rasterizes)
        KERNEL(bin_list)(worker, &vertices, list);
}

void KERNEL(bin_primitives)(cpu_worker *worker, const cpu_draw *draw, uint64_t first, uint64_t count) {
    const cpu_program *program = draw->state->program;
    const bool has_geometry_shader = program->last_stage == SCRIM_STAGE_GEOMETRY;
    const uint32_t capacity =
        has_geometry_shader ? PIECE_BYTES / front_geometry_input_stride(program) : front_output_capacity(program);
    if (!front_prepare(worker, draw))
        return;
    while (count > 0 && !pass_has_failed(worker->pass)) {
        assemble(worker->front, draw, first, count, MIN(capacity, PIECE_CORNERS));
        if (has_geometry_shader)
            KERNEL(run_geometry_stage)(worker, draw);
        else
            run_without_geometry_shader(worker, draw);
        first += worker->front->piece.primitive_count;
        count -= worker->front->piece.primitive_count;
    }
}
