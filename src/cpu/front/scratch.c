/* One thread's working memory for the front end, and the uniforms that it keeps from draw to draw. */
#include "cpu/front/front.h"

/* Kernels store whole vectors of vertices, each of up to VERTEX_SLOT_COUNT words. */
enum { AREA_BYTES = PIECE_BYTES + (MAX_LANES + 1) * VERTEX_SLOT_COUNT * 4 };

bool front_reserve(front_scratch **place, size_t uniform_bytes) {
    if (!*place) {
        front_scratch *made = aligned_alloc(_Alignof(front_scratch), round_up(sizeof *made + 3 * AREA_BYTES, 64));
        if (!made)
            return false;
        memset(made->vertex_cache, 0, sizeof made->vertex_cache);
        made->geometry_inputs = (uint8_t *)(made + 1);
        made->slots = made->geometry_inputs + AREA_BYTES;
        made->group = made->slots + AREA_BYTES;
        made->uniforms[0] = NULL;
        *place = made;
    }
    front_scratch *scratch = *place;
    if (!scratch->uniforms[0] || scratch->uniform_bytes < uniform_bytes) {
        free(scratch->uniforms[0]);
        scratch->uniform_bytes = round_up(uniform_bytes + 1, 64);
        scratch->uniforms[0] = heap_alloc_pages(2 * scratch->uniform_bytes);
        if (!scratch->uniforms[0])
            return false;
        scratch->uniforms[1] = scratch->uniforms[0] + scratch->uniform_bytes;
    }
    return true;
}

void front_free(front_scratch *scratch) {
    if (scratch)
        free(scratch->uniforms[0]);
    free(scratch);
}

void front_begin_round(front_scratch *scratch) { memset(scratch->prepared, 0, sizeof scratch->prepared); }

bool front_prepare(cpu_worker *worker, const cpu_draw *draw) {
    front_scratch *scratch = worker->front;
    for (int stage = 0; stage < SCRIM_STAGE_COUNT; stage++) {
        const cpu_shader *shader = draw->state->program->shaders[stage];
        if (!shader || scratch->prepared[stage] == draw->bindings[stage])
            continue;
        /* The pixel shader's are needed until the tiles have been drawn. */
        void *uniforms =
            stage == SCRIM_STAGE_PIXEL ? worker_alloc(worker, shader->uniform_bytes) : scratch->uniforms[stage];
        if (!uniforms)
            return false;
        worker->pass->kernels->executor->prepare(shader, draw->bindings[stage], uniforms);
        scratch->prepared[stage] = draw->bindings[stage];
        if (stage == SCRIM_STAGE_PIXEL)
            scratch->pixel_uniforms = uniforms;
    }
    return true;
}

bool front_begin_vertices(cpu_worker *worker, const cpu_draw *draw, scrim_primitive type, uint32_t vertex_count,
                          shaded_vertices *vertices) {
    const cpu_state *state = draw->state;
    const cpu_program *program = state->program;
    front_scratch *scratch = worker->front;
    const bool copied = !front_culls_by_vector(state, type) || worker->pass->partial || !program->linked.rasterizes;
    const size_t size = copied ? 0 : sizeof(vertex_group) + (size_t)vertex_count * program->vertex_stride;
    vertex_group *group = copied ? (vertex_group *)scratch->group : worker_alloc(worker, size);
    if (!group)
        return false;
    *group = (vertex_group){state->viewports, draw, scratch->pixel_uniforms, .stride = program->vertex_stride};
    *vertices = (shaded_vertices){group, size, (float *)scratch->slots, program->slot_count};
    return true;
}
