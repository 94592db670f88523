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

static size_t group_bytes(const cpu_program *program, uint32_t vertex_count) {
    return sizeof(vertex_group) + (size_t)vertex_count * program->vertex_stride;
}

/* `vertex_count` includes what whole vectors store past the last vertex. */
static bool begin_vertices(cpu_worker *worker, const cpu_draw *draw, scrim_primitive type, uint32_t vertex_count,
                           shaded_vertices *vertices) {
    const cpu_state *state = draw->state;
    front_scratch *scratch = worker->front;
    const bool copied = type != SCRIM_PRIMITIVE_TRIANGLE || state->one_by_one || state->output.rasterizer.wireframe ||
                        worker->pass->partial || !state->program->linked.rasterizes;
    vertex_group *group =
        copied ? (vertex_group *)scratch->group : worker_alloc(worker, group_bytes(state->program, vertex_count));
    if (!group)
        return false;
    *group = (vertex_group){state->viewports, draw, scratch->pixel_uniforms, .stride = state->program->vertex_stride};
    *vertices = (shaded_vertices){group, (float *)scratch->slots, state->program->slot_count, copied};
    return true;
}

/* Primitives of one type. Without a list of IDs, they count up from the piece's first. */
typedef struct primitive_list {
    scrim_primitive type;
    uint32_t *corners;
    const uint32_t *ids;
    uint32_t count;
} primitive_list;

static uint32_t piece_primitive_id(const piece *from, const cpu_draw *draw, uint32_t n) {
    return (uint32_t)(((uint64_t)from->first_primitive + n) % draw->primitives);
}

/* Returns whether any bin now refers to the vertices' group. */
static bool rasterize(cpu_worker *worker, const shaded_vertices *vertices, primitive_list list) {
    const cpu_draw *draw = vertices->group->draw;
    const cpu_state *state = draw->state;
    if (list.type == SCRIM_PRIMITIVE_TRIANGLE && !state->one_by_one && !state->output.rasterizer.wireframe)
        return KERNEL(cull_triangles)(worker, vertices, list.corners, list.count);
    for (uint32_t n = 0; n < list.count; n++) {
        const uint32_t id = !state->one_by_one ? 0
                            : list.ids         ? list.ids[n]
                                               : piece_primitive_id(&worker->front->piece, draw, n);
        primitive_place(worker, vertices, list.type, list.corners + n * list.type, id);
    }
    return false;
}

static void run_without_geometry_shader(cpu_worker *worker, const cpu_draw *draw) {
    const cpu_program *program = draw->state->program;
    piece *from = &worker->front->piece;
    const uint32_t room = round_up(from->vertex_count, LANES);
    shaded_vertices vertices;
    if (!begin_vertices(worker, draw, from->type, room, &vertices))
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
    if (program->linked.rasterizes && !rasterize(worker, &vertices, list))
        heap_undo(&worker->heap, vertices.group, group_bytes(program, room));
}

static uint32_t geometry_input_stride(const cpu_program *program) {
    return MAX(program->linked.stages[SCRIM_STAGE_VERTEX].varying_count, 4) * sizeof(float);
}

/* A lane is one instance of the geometry shader on one primitive; `first` counts them through the piece. */
static void load_geometry_inputs(cpu_worker *worker, const cpu_draw *draw, uint32_t first, uint32_t lanes,
                                 uint32_t primitive_ids[BATCH_LANES]) {
    const cpu_program *program = draw->state->program;
    const cpu_shader *shader = program->shaders[SCRIM_STAGE_GEOMETRY];
    const piece *from = &worker->front->piece;
    const uint32_t instances = program->linked.geometry.instances, stride = geometry_input_stride(program);
    const uint32_t filled = round_up(lanes, LANES);

    uint32_t primitives[BATCH_LANES];
    for (uint32_t lane = 0; lane < filled; lane++)
        primitives[lane] = instances > 1 ? (first + MIN(lane, lanes - 1)) / instances : first + MIN(lane, lanes - 1);
    const cpu_register id = shader->system_values[IR_SV_PRIMITIVE_ID];
    const cpu_register instance = shader->system_values[IR_SV_GS_INSTANCE_ID];
    for (uint32_t lane = 0; (id != NO_REGISTER || draw->state->one_by_one) && lane < lanes; lane++)
        primitive_ids[lane] = piece_primitive_id(from, draw, primitives[lane]);
    if (id != NO_REGISTER)
        memcpy(worker->registers + id, primitive_ids, lanes * sizeof *primitive_ids);
    for (uint32_t lane = 0; instance != NO_REGISTER && lane < lanes; lane++)
        worker->registers[instance + lane] = (first + lane) % instances;

    for (uint32_t corner = 0; corner < from->type; corner++) {
        const cpu_register *inputs = shader->inputs + corner * shader->input_count;
        uint32_t offsets[BATCH_LANES];
        for (uint32_t lane = 0; lane < filled; lane++)
            offsets[lane] = from->corners[primitives[lane] * from->type + corner] * stride;
        for (uint32_t slot = 0; slot < shader->input_count; slot += 4)
            for (uint32_t lane = 0; lane < filled; lane += LANES) {
                vfloat fields[4];
                v_load_records(worker->front->geometry_inputs + slot * sizeof(float), offsets + lane, fields);
                UNROLLED
                for (uint32_t i = 0; i < 4; i++)
                    if (slot + i < shader->input_count && inputs[slot + i] != NO_REGISTER)
                        v_store(worker->registers + inputs[slot + i] + lane, fields[i]);
            }
    }
}

/* Each lane's vertices are numbered together, `rows` to a lane, so that a primitive's are neighbours in memory. */
static primitive_list list_emitted(cpu_worker *worker, const cpu_state *state, uint32_t stream, uint32_t lanes,
                                   uint32_t rows, const uint32_t *primitive_ids) {
    const cpu_shader *shader = state->program->shaders[SCRIM_STAGE_GEOMETRY];
    front_scratch *scratch = worker->front;
    const scrim_primitive type = state->program->linked.geometry.output;
    uint32_t *end = scratch->emitted;
    for (uint32_t lane = 0; lane < lanes; lane++) {
        const uint32_t *start = end;
        end = assemble_strips(end, type, stream, worker->registers + shader->vertex_flags + lane, shader->vertex_stride,
                              lane * rows, worker->registers[shader->vertex_count + lane]);
        for (; state->one_by_one && start < end; start += type)
            scratch->emitted_ids[(start - scratch->emitted) / type] = primitive_ids[lane];
    }
    return (primitive_list){type, scratch->emitted, scratch->emitted_ids, (uint32_t)(end - scratch->emitted) / type};
}

static void run_geometry_batch(cpu_worker *worker, const cpu_draw *draw, uint32_t first, uint32_t lanes) {
    const cpu_program *program = draw->state->program;
    const linked_program *linked = &program->linked;
    const cpu_shader *shader = program->shaders[SCRIM_STAGE_GEOMETRY];
    uint32_t primitive_ids[BATCH_LANES];
    load_geometry_inputs(worker, draw, first, lanes, primitive_ids);
    if (!worker_run(worker, shader,
                    (cpu_batch){.uniforms = worker->front->uniforms[SCRIM_STAGE_GEOMETRY], .lanes = lanes}))
        return;

    uint32_t rows = 0;
    for (uint32_t lane = 0; shader->vertex_count != NO_REGISTER && lane < lanes; lane++)
        rows = MAX(rows, worker->registers[shader->vertex_count + lane]);
    const uint32_t room = rows * round_up(lanes, LANES);
    shaded_vertices vertices;
    if (rows == 0 || !begin_vertices(worker, draw, linked->geometry.output, room, &vertices))
        return;
    for (uint32_t row = 0; row < rows; row++)
        KERNEL(store_vertices)(worker, &vertices, (vertex_rows){row * shader->vertex_stride, lanes, row, rows});

    for (uint32_t stream = 0; stream < SCRIM_MAX_STREAM_BUFFERS; stream++) {
        const bool rasterized = linked->rasterizes && stream == linked->rasterized_stream;
        if (!rasterized && !program->stream_words[stream])
            continue;
        const primitive_list list = list_emitted(worker, draw->state, stream, lanes, rows, primitive_ids);
        if (program->stream_words[stream])
            stream_output_gather(worker, &vertices, stream, list.type, list.corners, list.count);
        /* Giving the memory back leaves its contents for the streams that follow. */
        if (rasterized && !rasterize(worker, &vertices, list) && !linked->stream_word_count)
            heap_undo(&worker->heap, vertices.group, group_bytes(program, room));
    }
}

/* How many of the last stage's vertices fit the scratch memory. */
static uint32_t output_capacity(const cpu_program *program) {
    return PIECE_BYTES / MAX(program->vertex_stride, program->slot_count * sizeof(float));
}

static void run_with_geometry_shader(cpu_worker *worker, const cpu_draw *draw) {
    const cpu_program *program = draw->state->program;
    const scrim_geometry_info *geometry = &program->linked.geometry;
    const piece *from = &worker->front->piece;
    for (uint32_t first = 0; first < from->vertex_count; first += BATCH_LANES) {
        const uint32_t lanes = MIN(from->vertex_count - first, BATCH_LANES);
        if (!KERNEL(shade_vertices)(worker, draw, first, lanes))
            return;
        KERNEL(store_outputs)
        (worker, program->shaders[SCRIM_STAGE_VERTEX]->outputs + VERTEX_VARYING,
         program->linked.stages[SCRIM_STAGE_VERTEX].varying_count, (vertex_rows){0, lanes, first, 1},
         worker->front->geometry_inputs, geometry_input_stride(program));
    }
    const uint32_t capacity = MIN(output_capacity(program), PIECE_CORNERS / geometry->output);
    const uint32_t batch = CLAMP(capacity / MAX(geometry->max_vertices, 1) / LANES * LANES, 1, BATCH_LANES);
    const uint32_t total = from->primitive_count * geometry->instances;
    for (uint32_t first = 0; first < total; first += batch)
        run_geometry_batch(worker, draw, first, MIN(total - first, batch));
}

void KERNEL(bin_primitives)(cpu_worker *worker, const cpu_draw *draw, uint64_t first, uint64_t count) {
    const cpu_program *program = draw->state->program;
    const bool has_geometry_shader = program->last_stage == SCRIM_STAGE_GEOMETRY;
    const uint32_t capacity =
        has_geometry_shader ? PIECE_BYTES / geometry_input_stride(program) : output_capacity(program);
    if (!front_prepare(worker, draw))
        return;
    while (count > 0 && !pass_has_failed(worker->pass)) {
        assemble(worker->front, draw, first, count, MIN(capacity, PIECE_CORNERS));
        if (has_geometry_shader)
            run_with_geometry_shader(worker, draw);
        else
            run_without_geometry_shader(worker, draw);
        first += worker->front->piece.primitive_count;
        count -= worker->front->piece.primitive_count;
    }
}
