/* The vertex stage: fetching attributes into registers, and taking outputs from there to the screen. */
#include "cpu/front/kernels.h"
#include "cpu/simd/texel.h"

static void fill_register(uint32_t *registers, cpu_register place, const uint32_t *words, uint32_t lanes) {
    for (uint32_t lane = 0; place != NO_REGISTER && lane < lanes; lane += LANES)
        vi_store(registers + place + lane, vi_load(words + lane));
}

INLINE void fetch_lanes(const cpu_attribute *attribute, const uint32_t *ids, uint32_t base, uint32_t lanes,
                        float *const rows[4], bool whole_words) {
    const format_info *format = attribute->format;
    const uint32_t channels = format->channels;
    for (uint32_t lane = 0; lane < lanes; lane += LANES) {
        vuint element = vu_load(ids + lane);
        if (attribute->instance_step > 1)
            element /= attribute->instance_step;
        element += base;
        const vint present = element < attribute->element_count;
        uint32_t offsets[LANES];
        vi_store(offsets, (vint)(element * attribute->stride) & present);

        vfloat fields[4], values[4];
        vint words[4];
        v_load_records(attribute->data, offsets, fields);
        UNROLLED
        for (int i = 0; i < 4; i++)
            words[i] = (vint)fields[i] & present;
        if (!whole_words)
            texel_decode(format, words, values);
        UNROLLED
        for (uint32_t i = 0; i < 4; i++)
            if (rows[i])
                v_store(rows[i] + lane, !whole_words   ? values[i]
                                        : i < channels ? (vfloat)words[i]
                                                       : texel_absent_channel(format, (int)i));
    }
}

static void fetch(const cpu_attribute *attribute, const uint32_t *ids, uint32_t base, uint32_t lanes,
                  float *const rows[4]) {
    if (!attribute->data) {
        for (int i = 0; i < 4; i++)
            if (rows[i])
                memset(rows[i], 0, BATCH_LANES * sizeof(float));
    } else if (attribute->format->bits[0] == 32) {
        fetch_lanes(attribute, ids, base, lanes, rows, true);
    } else {
        fetch_lanes(attribute, ids, base, lanes, rows, false);
    }
}

bool KERNEL(shade_vertices)(cpu_worker *worker, const cpu_draw *draw, uint32_t first, uint32_t lanes) {
    const cpu_program *program = draw->state->program;
    const cpu_shader *shader = program->shaders[SCRIM_STAGE_VERTEX];
    const uint32_t *vertex_ids = worker->front->piece.vertex_ids + first;
    const uint32_t *instance_ids = worker->front->piece.instance_ids + first;
    const uint32_t base_vertex = draw->desc.indexed ? (uint32_t)draw->desc.base_vertex : draw->desc.first;

    for (uint32_t n = 0; n < program->linked.attribute_count; n++) {
        float *rows[4];
        for (uint32_t i = 0; i < 4; i++) {
            const cpu_register place = 4 * n + i < shader->input_count ? shader->inputs[4 * n + i] : NO_REGISTER;
            rows[i] = place == NO_REGISTER ? NULL : (float *)worker->registers + place;
        }
        const cpu_attribute *attribute = &draw->attributes[n];
        const bool instanced = attribute->instance_step > 0;
        fetch(attribute, instanced ? instance_ids : vertex_ids, instanced ? draw->desc.first_instance : base_vertex,
              lanes, rows);
    }
    fill_register(worker->registers, shader->system_values[IR_SV_VERTEX_ID], vertex_ids, lanes);
    fill_register(worker->registers, shader->system_values[IR_SV_INSTANCE_ID], instance_ids, lanes);
    return worker_run(worker, shader,
                      (cpu_batch){.uniforms = worker->front->uniforms[SCRIM_STAGE_VERTEX], .lanes = lanes});
}

void KERNEL(store_outputs)(const cpu_worker *worker, const cpu_register *outputs, uint32_t count, vertex_rows rows,
                           void *records, size_t stride) {
    const size_t lane_stride = stride * rows.spacing;
    for (uint32_t done = 0; done < count; done += 4) {
        /* The last four overlap the ones before, so that nothing spills into the next record. */
        const uint32_t slot = count >= 4 ? MIN(done, count - 4) : 0;
        const float *sources[4];
        for (uint32_t i = 0; i < 4; i++)
            sources[i] =
                worker_output(worker, slot + i < count ? outputs[slot + i] : NO_REGISTER, rows.register_offset);
        uint8_t *to = (uint8_t *)records + rows.first * stride + slot * sizeof(float);
        for (uint32_t lane = 0; lane < rows.lanes; lane += LANES, to += LANES * lane_stride) {
            const vfloat fields[4] = {v_load(sources[0] + lane), v_load(sources[1] + lane), v_load(sources[2] + lane),
                                      v_load(sources[3] + lane)};
            v_store_records(to, lane_stride, fields);
        }
    }
}

INLINE vint outcodes(const cpu_viewport *viewport, const vfloat position[4], bool clips_depth) {
    const vfloat w = position[3];
    vint codes = ~(w >= SMALLEST_W) & OUTSIDE_W;
    UNROLLED
    for (int axis = 0; axis < 2; axis++) {
        codes |= (position[axis] < w * viewport->guard_low[axis]) & (OUTSIDE_GUARD << 2 * axis);
        codes |= (position[axis] > w * viewport->guard_high[axis]) & (OUTSIDE_GUARD << (2 * axis + 1));
    }
    if (clips_depth)
        codes |= ((position[2] < 0) & OUTSIDE_NEAR) | ((position[2] > w) & OUTSIDE_FAR);
    const vfloat zero_if_finite =
        v_fma(position[0], v_splat(0), v_fma(position[1], v_splat(0), v_fma(position[2], v_splat(0), w * 0)));
    return codes | ((zero_if_finite != 0) & NOT_FINITE);
}

/* clip_project() does the same arithmetic for the vertices of clipped primitives, so that shared corners meet. */
static void project(const cpu_worker *worker, const cpu_shader *shader, const shaded_vertices *vertices,
                    vertex_rows rows) {
    const cpu_viewport viewport = *vertices->group->viewport;
    const linked_program *linked = &viewport.state->program->linked;
    const bool clips_depth = !viewport.state->output.rasterizer.depth_clip_disable;
    const uint32_t distance_count = linked->clip_distance_count + linked->cull_distance_count;
    const float *sources[4];
    for (int i = 0; i < 4; i++)
        sources[i] = worker_output(worker, shader->outputs[VERTEX_POSITION + i], rows.register_offset);

    const size_t lane_stride = (size_t)vertices->group->stride * rows.spacing;
    uint8_t *to = vertices->group->vertices + (size_t)rows.first * vertices->group->stride;
    for (uint32_t lane = 0; lane < rows.lanes; lane += LANES, to += LANES * lane_stride) {
        const vfloat position[4] = {v_load(sources[0] + lane), v_load(sources[1] + lane), v_load(sources[2] + lane),
                                    v_load(sources[3] + lane)};
        vint codes = outcodes(&viewport, position, clips_depth);
        for (uint32_t i = 0; i < distance_count; i++) {
            const float *distance = worker_output(worker, shader->outputs[VERTEX_DISTANCE + i], rows.register_offset);
            codes |= ~(v_load(distance + lane) >= 0) & (OUTSIDE_DISTANCE << i);
        }
        const vfloat inverse_w = 1 / position[3];
        vfloat screen[3];
        UNROLLED
        for (int axis = 0; axis < 3; axis++)
            screen[axis] = position[axis] * inverse_w * viewport.scale[axis] + viewport.offset[axis];
        const vint inside = codes == 0;
        const vfloat fields[4] = {(vfloat)vi_select(inside, v_round_to_int(screen[0]), vi_splat(UNCLIPPED)),
                                  (vfloat)vi_select(inside, v_round_to_int(screen[1]), codes), screen[2], inverse_w};
        v_store_records(to, lane_stride, fields);
    }
}

void KERNEL(store_vertices)(const cpu_worker *worker, const shaded_vertices *vertices, vertex_rows rows) {
    vertex_group *group = vertices->group;
    const cpu_program *program = group->draw->state->program;
    const cpu_shader *shader = program->shaders[program->last_stage];
    KERNEL(store_outputs)
    (worker, shader->outputs, vertices->slot_count, rows, vertices->slots, vertices->slot_count * sizeof(float));
    if (!program->linked.rasterizes)
        return;
    project(worker, shader, vertices, rows);
    KERNEL(store_outputs)
    (worker, shader->outputs + VERTEX_VARYING, program->linked.varying_count, rows,
     group->vertices + sizeof(screen_vertex), group->stride);
}
