/* The steps that bind objects and set states. Fields are filled one statement at a time, since C leaves the order
 * within an initializer open, and an input must mean the same to every compiler. */
#include "player.h"

void set_layout(player *p) {
    scrim_vertex_element elements[] = {{"POSITION", SCRIM_FORMAT_RGBA32_FLOAT},
                                       {"COLOR", SCRIM_FORMAT_RGBA32_FLOAT, 16},
                                       {"TEXCOORD", SCRIM_FORMAT_RGBA32_FLOAT, 32}};
    for (size_t i = 0; i < COUNT_OF(elements); i++) {
        if (!next_rare(p, 2))
            continue;
        elements[i].format = next_format(p);
        elements[i].offset = 4 * next_number(p, 16);
        elements[i].slot = next_number(p, 2);
        elements[i].per_instance = elements[i].slot && next_flag(p);
        elements[i].instance_step = elements[i].per_instance ? next_number(p, 3) : 0;
    }
    scrim_input_layout *layout = scrim_input_layout_create(p->device, elements, COUNT_OF(elements), &p->error);
    if (note(p, layout))
        CALL(p, scrim_set_input_layout, p->device, layout);
    scrim_input_layout_release(layout);
}

void set_vertex_buffer(player *p) {
    scrim_vertex_binding binding = {NEXT_OF(p, p->buffers)};
    binding.stride = next_flag(p) ? 4 * next_number(p, 20) : 48;
    binding.offset = next_rare(p, 4) ? next_number(p, 250) : 0;
    CALL(p, scrim_set_vertex_buffer, p->device, next_number(p, 2), &binding);
}

void set_index_buffer(player *p) {
    scrim_index_binding binding = {NEXT_OF(p, p->buffers)};
    binding.format = next_flag(p) ? SCRIM_FORMAT_R16_UINT : SCRIM_FORMAT_R32_UINT;
    binding.offset = 2 * next_number(p, 3);
    CALL(p, scrim_set_index_buffer, p->device, &binding);
}

void set_shader(player *p) {
    const scrim_stage stage = (scrim_stage)next_below(p, SCRIM_STAGE_COUNT);
    scrim_shader *shader = NEXT_OF(p, p->shaders[stage]);
    if (shader || stage != SCRIM_STAGE_VERTEX)
        CALL(p, scrim_set_shader, p->device, stage, shader);
}

/* The shaders' first five slots hold textures, and the next two buffers. */
void set_view(player *p) {
    const uint32_t slot = next_below(p, 7);
    scrim_view view = {0};
    if (slot < 5)
        view.texture = p->textures[next_rare(p, 4) ? next_below(p, TEXTURES) : slot];
    else
        view.buffer = NEXT_OF(p, p->buffers);
    if (slot == 5 || next_rare(p, 16))
        view.format = next_format(p);
    if (next_rare(p, 4)) {
        view.first_mip = next_number(p, 3), view.mip_count = next_number(p, 3);
        view.first_layer = next_number(p, 2), view.layer_count = next_number(p, 3);
    }
    CALL(p, scrim_set_view, p->device, SCRIM_STAGE_VERTEX, slot, &view);
    CALL(p, scrim_set_view, p->device, SCRIM_STAGE_PIXEL, slot, &view);
}

void set_sampler(player *p) {
    scrim_sampler_desc desc = {0};
    desc.min_filter = next_number(p, 2), desc.mag_filter = next_number(p, 2), desc.mip_filter = next_number(p, 3);
    desc.address_u = next_number(p, 6), desc.address_v = next_number(p, 6), desc.address_w = next_number(p, 6);
    desc.max_anisotropy = next_rare(p, 4) ? next_number(p, 17) : 0;
    desc.comparison = next_number(p, 9);
    if (next_flag(p)) {
        next_floats(p, desc.border_color, 4);
        desc.lod_bias = 8 * next_float(p), desc.min_lod = next_float(p), desc.max_lod = 4 * fabsf(next_float(p));
    }
    scrim_sampler *sampler = scrim_sampler_create(p->device, &desc, &p->error);
    note(p, sampler);
    const uint32_t slot = next_below(p, 2);
    CALL(p, scrim_set_sampler, p->device, SCRIM_STAGE_VERTEX, slot, sampler);
    CALL(p, scrim_set_sampler, p->device, SCRIM_STAGE_PIXEL, slot, sampler);
    scrim_sampler_release(sampler);
}

static scrim_stream_layout *next_stream_layout(player *p) {
    static const char *const SEMANTICS[] = {"SV_Position", "COLOR", "TEXCOORD", NULL};
    scrim_stream_element elements[COUNT_OF(SEMANTICS) + 1] = {0};
    scrim_stream_layout_desc desc = {elements, 1 + next_below(p, COUNT_OF(SEMANTICS))};
    for (uint32_t i = 0; i < desc.element_count; i++) {
        elements[i].semantic = SEMANTICS[i];
        if (!SEMANTICS[i] || next_rare(p, 4)) {
            elements[i].first_component = next_number(p, 2), elements[i].component_count = 1 + next_number(p, 3);
            elements[i].slot = next_number(p, 2);
        }
    }
    if (next_rare(p, 4)) {
        elements[desc.element_count++] = (scrim_stream_element){"EXTRA", .stream = 1, .slot = 3};
        desc.rasterized_stream = next_number(p, 2);
    }
    desc.strides[0] = next_rare(p, 4) ? 4 * next_number(p, 40) : 0;
    desc.rasterizer_disable = next_flag(p);
    scrim_stream_layout *layout = scrim_stream_layout_create(p->device, &desc, &p->error);
    note(p, layout);
    return layout;
}

void set_streams(player *p) {
    scrim_stream_layout *layout = next_rare(p, 3) ? NULL : next_stream_layout(p);
    CALL(p, scrim_set_stream_layout, p->device, layout);
    for (uint32_t slot = 0; slot < SCRIM_MAX_STREAM_BUFFERS; slot++) {
        scrim_buffer *buffer = layout && (!slot || next_rare(p, 4)) ? p->buffers[BUFFERS - 1 - next_below(p, 3)] : NULL;
        const uint32_t offset = !buffer ? 0 : next_flag(p) ? SCRIM_APPEND : 4 * next_number(p, 8);
        CALL(p, scrim_set_stream_buffer, p->device, slot, buffer, offset);
    }
    scrim_stream_layout_release(layout);
}

scrim_target next_target(player *p) {
    scrim_target target = {p->textures[TEXTURES - 1 - next_below(p, TEXTURES)]};
    if (next_rare(p, 2)) {
        target.mip = next_number(p, 2);
        target.first_layer = next_number(p, 3), target.layer_count = next_number(p, 2);
        target.format = next_rare(p, 8) ? next_format(p) : 0;
    }
    return target;
}

void set_targets(player *p) {
    scrim_targets targets = next_flag(p) ? scrim_get_state(p->device)->targets : (scrim_targets){0};
    scrim_target *changed = next_rare(p, 4) ? &targets.depth : &targets.color[next_rare(p, 4)];
    *changed = next_target(p);
    CALL(p, scrim_set_targets, p->device, &targets);
}

void set_viewports(player *p) {
    scrim_viewport viewports[3];
    const uint32_t count = next_below(p, COUNT_OF(viewports) + 1);
    for (scrim_viewport *v = viewports; v < viewports + count; v++) {
        const float scale = (float)(8 << next_below(p, 12));
        v->x = next_float(p) * scale / 4, v->y = next_float(p) * scale / 4;
        v->width = fabsf(next_float(p)) * scale, v->height = fabsf(next_float(p)) * scale;
        v->min_depth = fabsf(next_float(p)) / 2, v->max_depth = 1 - fabsf(next_float(p)) / 4;
    }
    CALL(p, scrim_set_viewports, p->device, viewports, count);
}

void set_scissors(player *p) {
    scrim_rect rects[3];
    const uint32_t count = next_below(p, COUNT_OF(rects) + 1);
    for (scrim_rect *r = rects; r < rects + count; r++) {
        r->left = (int32_t)(next_number(p, 24) - 8), r->top = (int32_t)(next_number(p, 24) - 8);
        r->right = (int32_t)next_number(p, 150), r->bottom = (int32_t)next_number(p, 150);
    }
    CALL(p, scrim_set_scissors, p->device, rects, count);
}

void set_rasterizer(player *p) {
    const uint32_t flags = next_byte(p);
    scrim_rasterizer_state state = {next_number(p, 4), flags & 1, flags & 2, flags & 4, flags & 8, flags & 16};
    if (flags & 32) {
        state.depth_bias = (int32_t)next_number(p, 100);
        state.depth_bias_clamp = next_float(p), state.slope_scaled_depth_bias = next_float(p);
    }
    CALL(p, scrim_set_rasterizer, p->device, &state);
}

static void next_stencil_face(player *p, scrim_stencil_face *face) {
    face->fail_op = next_number(p, 9), face->depth_fail_op = next_number(p, 9), face->pass_op = next_number(p, 9);
    face->func = next_number(p, 9);
}

void set_depth_stencil(player *p) {
    const uint32_t flags = next_byte(p);
    scrim_depth_stencil_state state = {flags & 1, flags & 2, next_number(p, 9), flags & 4};
    if (state.stencil_enable) {
        state.stencil_read_mask = next_number(p, 250), state.stencil_write_mask = next_number(p, 250);
        state.stencil_ref = next_number(p, 250);
        next_stencil_face(p, &state.front);
        next_stencil_face(p, &state.back);
    }
    CALL(p, scrim_set_depth_stencil, p->device, &state);
}

static void next_blend(player *p, scrim_target_blend *blend) {
    static const scrim_blend ALPHAS[] = {0, 1, 2, 5, 6, 7, 8, 11, 14, 15, 18, 19};
    blend->enable = !next_rare(p, 4);
    blend->src = next_number(p, 20), blend->dest = next_number(p, 12), blend->op = next_number(p, 6);
    blend->src_alpha = NEXT_OF(p, ALPHAS), blend->dest_alpha = NEXT_OF(p, ALPHAS), blend->op_alpha = next_number(p, 6);
    blend->write_mask = next_flag(p) ? next_number(p, 16) : 0;
}

void set_blend(player *p) {
    const uint32_t flags = next_byte(p);
    scrim_blend_state state = scrim_blend_from_preset(next_below(p, SCRIM_PRESET_DUAL_SOURCE + 1));
    state.alpha_to_coverage = (flags & 3) == 3;
    state.independent = flags & 4;
    for (uint32_t i = 0; i < (flags >> 3) % 3; i++)
        next_blend(p, &state.targets[i]);
    CALL(p, scrim_set_blend, p->device, &state);
    float factor[4];
    next_floats(p, factor, 4);
    scrim_set_blend_factor(p->device, factor);
    scrim_set_sample_mask(p->device, flags < 224 ? UINT32_MAX : next_word(p));
}

void set_legacy(player *p) {
    const uint32_t flags = next_byte(p);
    scrim_legacy_state state = {
        .flat_shading = flags & 1, .fog_enable = flags & 2, .fog_from_z = flags & 4, .point_sprite = flags & 8};
    state.pixel_centers = next_number(p, 3);
    if (flags & 16)
        state.alpha_func = next_number(p, 9), state.alpha_ref = fabsf(next_float(p)) / 2;
    if (state.fog_enable) {
        state.fog_table_mode = next_number(p, 4);
        state.fog_start = next_float(p), state.fog_end = next_float(p), state.fog_density = next_float(p);
    }
    state.point_size = 16 * fabsf(next_float(p));
    if (flags & 32)
        state.point_size_min = fabsf(next_float(p)), state.point_size_max = 200 * fabsf(next_float(p));
    state.clip_plane_mask = flags & 64 ? next_number(p, 64) : 0;
    for (uint32_t i = 0; i < SCRIM_MAX_CLIP_PLANES; i++)
        if (state.clip_plane_mask >> i & 1)
            next_floats(p, state.clip_planes[i], 4);
    CALL(p, scrim_set_legacy, p->device, &state);
}

void toggle_saved_state(player *p) {
    if (p->saved) {
        scrim_state_restore(p->saved);
        p->saved = NULL;
    } else {
        p->saved = scrim_state_save(p->device, next_number(p, SCRIM_STATE_ALL + 1), &p->error);
        note(p, p->saved);
    }
}
