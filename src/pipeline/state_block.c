/* A state block is a second scrim_state that holds its own references. */
#include "pipeline/check.h"
#include "pipeline/device.h"

struct scrim_state_block {
    object header;
    uint32_t groups;
    scrim_state state;
};

static void assign_input(scrim_state *to, const scrim_state *from) {
    to->input_layout = object_exchange(to->input_layout, from->input_layout);
    for (uint32_t slot = 0; slot < SCRIM_MAX_VERTEX_BUFFERS; slot++) {
        object_exchange(to->vertex_buffers[slot].buffer, from->vertex_buffers[slot].buffer);
        to->vertex_buffers[slot] = from->vertex_buffers[slot];
    }
    object_exchange(to->index_buffer.buffer, from->index_buffer.buffer);
    to->index_buffer = from->index_buffer;
}

static void assign_stage(scrim_stage_state *to, const scrim_stage_state *from, uint32_t view_limit) {
    shader_assign(&to->shader, from->shader);
    for (uint32_t slot = 0; slot < SCRIM_MAX_CONSTANT_BUFFERS; slot++)
        if (to->constant_buffers[slot] != from->constant_buffers[slot])
            to->constant_buffers[slot] = object_exchange(to->constant_buffers[slot], from->constant_buffers[slot]);
    for (uint32_t slot = 0; slot < SCRIM_MAX_SAMPLERS; slot++)
        if (to->samplers[slot] != from->samplers[slot])
            to->samplers[slot] = object_exchange(to->samplers[slot], from->samplers[slot]);
    for (uint32_t slot = 0; slot < view_limit; slot++)
        view_assign(&to->views[slot], &from->views[slot]);
}

static void assign_viewports(scrim_state *to, const scrim_state *from) {
    to->viewport_count = from->viewport_count;
    to->scissor_count = from->scissor_count;
    memcpy(to->viewports, from->viewports, sizeof to->viewports);
    memcpy(to->scissors, from->scissors, sizeof to->scissors);
}

/* All but the targets themselves. Returns what this makes stale in a device. */
static uint32_t assign_groups(scrim_state *to, const scrim_state *from, uint32_t groups, uint32_t view_limit) {
    uint32_t stale = 0;
    if (groups & SCRIM_STATE_INPUT) {
        assign_input(to, from);
        stale |= CHANGED_PROGRAM | CHANGED_INPUT;
    }
    if (groups & SCRIM_STATE_SHADERS) {
        for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
            assign_stage(&to->stages[stage], &from->stages[stage], view_limit);
        to->stream_layout = object_exchange(to->stream_layout, from->stream_layout);
        stale |= CHANGED_PROGRAM | ALL_CONSTANTS | ALL_BINDINGS;
    }
    if (groups & SCRIM_STATE_RASTERIZER) {
        stale |= CHANGED_OUTPUT;
        if (to->rasterizer.scissor_enable != from->rasterizer.scissor_enable)
            stale |= CHANGED_VIEWPORTS;
        to->rasterizer = from->rasterizer;
    }
    if (groups & SCRIM_STATE_DEPTH_STENCIL) {
        to->depth_stencil = from->depth_stencil;
        stale |= CHANGED_OUTPUT;
    }
    if (groups & SCRIM_STATE_BLEND) {
        to->blend = from->blend;
        to->sample_mask = from->sample_mask;
        memcpy(to->blend_factor, from->blend_factor, sizeof to->blend_factor);
        stale |= CHANGED_OUTPUT;
    }
    if (groups & SCRIM_STATE_LEGACY) {
        to->legacy = from->legacy;
        stale |= CHANGED_PROGRAM | ALL_CONSTANTS;
    }
    if (groups & SCRIM_STATE_TARGETS) {
        assign_viewports(to, from);
        stale |= CHANGED_VIEWPORTS;
    }
    return stale;
}

void state_release(scrim_state *state, uint32_t view_limit) {
    static const scrim_state EMPTY;
    assign_groups(state, &EMPTY, SCRIM_STATE_INPUT | SCRIM_STATE_SHADERS, view_limit);
    targets_assign(&state->targets, &EMPTY.targets);
    for (uint32_t slot = 0; slot < SCRIM_MAX_STREAM_BUFFERS; slot++)
        state->stream_buffers[slot] = object_exchange(state->stream_buffers[slot], NULL);
}

static void finalize_block(object *self) {
    state_release(&((scrim_state_block *)self)->state, self->device->view_limit);
}

scrim_state_block *scrim_state_save(scrim_device *device, uint32_t groups, scrim_error *error) {
    if (!check_at_most(groups, SCRIM_STATE_ALL, "groups", error))
        return NULL;
    scrim_state_block *block = object_create(device, OBJECT_STATE_BLOCK, sizeof *block, finalize_block, error);
    if (!block)
        return NULL;
    block->groups = groups;
    assign_groups(&block->state, &device->state, groups, device->view_limit);
    if (groups & SCRIM_STATE_TARGETS)
        targets_assign(&block->state.targets, &device->state.targets);
    return block;
}

void scrim_state_restore(scrim_state_block *block) {
    if (!block)
        return;
    scrim_device *device = block->header.device;
    device->stale |= assign_groups(&device->state, &block->state, block->groups, device->view_limit);
    if (block->groups & SCRIM_STATE_TARGETS && !device->sorting)
        targets_bind(device, &block->state.targets);
    object_release(block);
}
