/* The geometry stage: a lane for each instance of the shader on each primitive, and strips from what it emits. */
#include "cpu/front/kernels.h"
#include "cpu/front/stream_output.h"

/* A lane is one instance of the geometry shader on one primitive; `first` counts them through the piece. */
static void load_geometry_inputs(cpu_worker *worker, const cpu_draw *draw, uint32_t first, uint32_t lanes,
                                 uint32_t primitive_ids[BATCH_LANES]) {
    const cpu_program *program = draw->state->program;
    const cpu_shader *shader = program->shaders[SCRIM_STAGE_GEOMETRY];
    const piece *from = &worker->front->piece;
    const uint32_t instances = program->linked.geometry.instances, stride = front_geometry_input_stride(program);
    const uint32_t filled = round_up(lanes, LANES);

    uint32_t primitives[BATCH_LANES] = {0};
    for (uint32_t lane = 0; lane < filled; lane++)
        primitives[lane] = instances > 1 ? (first + MIN(lane, lanes - 1)) / instances : first + MIN(lane, lanes - 1);
    const cpu_register id = shader->system_values[IR_SV_PRIMITIVE_ID];
    const cpu_register instance = shader->system_values[IR_SV_GS_INSTANCE_ID];
    for (uint32_t lane = 0; (id != NO_REGISTER || draw->state->one_by_one) && lane < lanes; lane++)
        primitive_ids[lane] = assemble_primitive_id(from, draw, primitives[lane]);
    if (id != NO_REGISTER)
        memcpy(worker->registers + id, primitive_ids, lanes * sizeof *primitive_ids);
    for (uint32_t lane = 0; instance != NO_REGISTER && lane < lanes; lane++)
        worker->registers[instance + lane] = (first + lane) % instances;

    for (uint32_t corner = 0; corner < from->type; corner++) {
        const cpu_register *inputs = shader->inputs + corner * shader->input_count;
        uint32_t offsets[BATCH_LANES] = {0};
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

/* Whether two pairs of a strip's four vertices are equal along its first side, and along its second. */
INLINE void compare_sides(const cpu_worker *worker, const cpu_shader *shader, uint32_t slot, uint32_t lane,
                          vint equal[2]) {
    vint values[4];
    UNROLLED
    for (uint32_t row = 0; row < 4; row++)
        values[row] = vi_load(worker_output(worker, shader->outputs[slot], row * shader->vertex_stride) + lane);
    equal[0] = (values[0] == values[1]) & (values[2] == values[3]);
    equal[1] = (values[0] == values[2]) & (values[1] == values[3]);
}

/* A bit for each lane of a vector that emitted just a sprite: one strip of four vertices, making an upright rectangle
 * at one depth, whose two triangles interpolate alike. */
static uint32_t find_rectangles(const cpu_worker *worker, const cpu_program *program, uint32_t lane) {
    const cpu_shader *shader = program->shaders[SCRIM_STAGE_GEOMETRY];
    vint found = vi_load(worker->registers + shader->vertex_count + lane) == 4, x[2], y[2], equal[2];
    for (uint32_t row = 1; row < 4; row++)
        found &= vi_load(worker->registers + shader->vertex_flags + row * shader->vertex_stride + lane) == 0;
    compare_sides(worker, shader, VERTEX_POSITION, lane, x);
    compare_sides(worker, shader, VERTEX_POSITION + 1, lane, y);
    found &= (x[0] & y[1]) | (x[1] & y[0]);
    for (uint32_t slot = VERTEX_POSITION + 2; slot < VERTEX_POSITION + 4; slot++) {
        compare_sides(worker, shader, slot, lane, equal);
        found &= equal[0] & equal[1];
    }
    for (uint32_t i = 0; i < program->linked.varying_count && v_any(found); i++) {
        compare_sides(worker, shader, VERTEX_VARYING + i, lane, equal);
        found &= program->linked.varyings[i].interpolation == SCRIM_INTERPOLATE_FLAT ? equal[0] : equal[0] | equal[1];
    }
    return v_bits(found);
}

/* What a batch emitted. Each lane's vertices are numbered together, so that a primitive's are neighbours in memory. */
typedef struct emitted_batch {
    shaded_vertices vertices;
    uint32_t lanes, rows;
    uint32_t primitive_ids[BATCH_LANES];
} emitted_batch;

static bool needs_no_clipping(const vertex_group *group, uint32_t first) {
    return MIN(MIN(group_vertex(group, first)->x, group_vertex(group, first + 1)->x),
               group_vertex(group, first + 2)->x) != UNCLIPPED;
}

static primitive_list list_emitted(cpu_worker *worker, const cpu_state *state, uint32_t stream,
                                   const emitted_batch *batch) {
    const cpu_shader *shader = state->program->shaders[SCRIM_STAGE_GEOMETRY];
    front_scratch *scratch = worker->front;
    const scrim_primitive type = state->program->linked.geometry.output;
    const bool may_hold_rectangles = state->finds_rectangles && batch->rows >= 4;
    uint32_t *end = scratch->emitted, rectangles = 0;
    for (uint32_t lane = 0; lane < batch->lanes; lane++, rectangles >>= 1) {
        const uint32_t *start = end, first = lane * batch->rows;
        if (may_hold_rectangles && lane % LANES == 0)
            rectangles = find_rectangles(worker, state->program, lane);
        if (rectangles & 1 && needs_no_clipping(batch->vertices.group, first)) {
            *end++ = first;
            *end++ = first + 1;
            *end++ = (first + 2) | RECTANGLE;
        } else {
            end = assemble_strips(end, type, stream, worker->registers + shader->vertex_flags + lane,
                                  shader->vertex_stride, first, worker->registers[shader->vertex_count + lane]);
        }
        for (; state->one_by_one && start < end; start += type)
            scratch->emitted_ids[(start - scratch->emitted) / type] = batch->primitive_ids[lane];
    }
    return (primitive_list){type, scratch->emitted, scratch->emitted_ids, (uint32_t)(end - scratch->emitted) / type};
}

static void run_geometry_batch(cpu_worker *worker, const cpu_draw *draw, uint32_t first, uint32_t lanes) {
    const cpu_program *program = draw->state->program;
    const linked_program *linked = &program->linked;
    const cpu_shader *shader = program->shaders[SCRIM_STAGE_GEOMETRY];
    emitted_batch batch;
    load_geometry_inputs(worker, draw, first, lanes, batch.primitive_ids);
    if (!worker_run(worker, shader,
                    (cpu_batch){.uniforms = worker->front->uniforms[SCRIM_STAGE_GEOMETRY], .lanes = lanes}))
        return;

    batch.lanes = lanes;
    batch.rows = 0;
    for (uint32_t lane = 0; shader->vertex_count != NO_REGISTER && lane < lanes; lane++)
        batch.rows = MAX(batch.rows, worker->registers[shader->vertex_count + lane]);
    const uint32_t room = batch.rows * round_up(lanes, LANES);
    if (room == 0 || !front_begin_vertices(worker, draw, linked->geometry.output, room, &batch.vertices))
        return;
    for (uint32_t row = 0; row < batch.rows; row++)
        KERNEL(store_vertices)
    (worker, &batch.vertices, (vertex_rows){row * shader->vertex_stride, lanes, row, batch.rows});

    for (uint32_t stream = 0; stream < SCRIM_MAX_STREAM_BUFFERS; stream++)
        if (program->stream_words[stream]) {
            const primitive_list list = list_emitted(worker, draw->state, stream, &batch);
            stream_output_gather(worker, &batch.vertices, stream, list.type, list.corners, list.count);
        }
    if (linked->rasterizes)
        KERNEL(bin_list)(worker, &batch.vertices, list_emitted(worker, draw->state, linked->rasterized_stream, &batch));
}

void KERNEL(run_geometry_stage)(cpu_worker *worker, const cpu_draw *draw) {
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
         worker->front->geometry_inputs, front_geometry_input_stride(program));
    }
    const uint32_t capacity = MIN(front_output_capacity(program), PIECE_CORNERS / geometry->output);
    const uint32_t batch = CLAMP(capacity / MAX(geometry->max_vertices, 1) / LANES * LANES, 1, BATCH_LANES);
    const uint32_t total = from->primitive_count * geometry->instances;
    for (uint32_t first = 0; first < total; first += batch)
        run_geometry_batch(worker, draw, first, MIN(total - first, batch));
}
