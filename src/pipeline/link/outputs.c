/* From the variables that hold a shader's outputs to the slots that the back ends know. */
#include "hlsl/shader.h"
#include "pipeline/layout.h"
#include "pipeline/link/linker.h"

static ir_value load_output(const stage_linker *linker, int element, uint32_t component) {
    const scrim_signature_element *output = &linker->info->outputs[element];
    if (component >= output->components)
        return link_default(linker, output->type, component);
    return ir_op0(linker->builder, IR_LOAD, linker->first_output_variable + 4 * (uint32_t)element + component);
}

static void write_slot(const stage_linker *linker, uint32_t slot, ir_value value) {
    ir_emit(linker->builder, IR_OUTPUT, &value, slot, 0);
}

/* ---- Planning ---- */

/* Without stream output, a POSITION can only have been meant for the rasterizer. */
static int find_position(const link_key *key, const scrim_shader_info *info, uint32_t stream) {
    const int position = link_find_system_output(info, SCRIM_SV_POSITION, stream);
    return position != NO_ELEMENT || key->stream_layout ? position : link_find_output(info, "POSITION", 0, stream);
}

bool link_plan_rasterizing(const link_key *key, linked_program *program, scrim_error *error) {
    const scrim_shader *geometry = key->shaders[SCRIM_STAGE_GEOMETRY];
    const scrim_shader_info *last = geometry ? &geometry->info : &key->shaders[SCRIM_STAGE_VERTEX]->info;
    const scrim_stream_layout *layout = key->stream_layout;
    program->rasterized_stream = layout ? layout->rasterized_stream : 0;
    program->rasterizes =
        find_position(key, last, program->rasterized_stream) != NO_ELEMENT && !(layout && layout->rasterizer_disable);
    return program->rasterizes || layout ||
           FAIL_CALL(error, "the %s shader writes no SV_Position, and no stream layout is bound",
                     stage_name(last->stage));
}

static uint32_t count_distances(const stage_linker *linker, scrim_system_value kind) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < linker->info->output_count; i++) {
        const scrim_signature_element *output = &linker->info->outputs[i];
        if (output->system_value == kind && output->stream == link_stream(linker, linker->info))
            count += output->components;
    }
    return count;
}

static bool plan_rasterizer_inputs(stage_linker *linker) {
    linked_program *program = &linker->result->program;
    const scrim_shader_info *info = linker->info;
    const uint32_t stream = link_stream(linker, info);
    linker->position = find_position(linker->key, info, stream);
    linker->point_size = link_find_output(info, "PSIZE", 0, stream);
    linker->layer = link_find_system_output(info, SCRIM_SV_RENDER_TARGET_ARRAY_INDEX, stream);
    linker->viewport = link_find_system_output(info, SCRIM_SV_VIEWPORT_ARRAY_INDEX, stream);
    program->writes_point_size =
        linker->key->point_size_set || (linker->key->points && linker->point_size != NO_ELEMENT);
    program->writes_layer = linker->layer != NO_ELEMENT;
    program->writes_viewport = linker->viewport != NO_ELEMENT;
    program->clip_distance_count =
        count_distances(linker, SCRIM_SV_CLIP_DISTANCE) + (uint32_t)__builtin_popcount(linker->key->clip_plane_mask);
    program->cull_distance_count = count_distances(linker, SCRIM_SV_CULL_DISTANCE);
    const uint32_t total = program->clip_distance_count + program->cull_distance_count;
    return total <= MAX_DISTANCES ||
           FAIL(linker->error, SCRIM_ERROR_LIMIT,
                "clip_plane_mask and the %s shader give %u clip and cull distances, past the limit of %d",
                stage_name(linker->stage), total, MAX_DISTANCES);
}

static bool feeds_rasterizer(const stage_linker *linker) {
    return !linker->consumer || linker->consumer->stage == SCRIM_STAGE_PIXEL;
}

bool link_plan_outputs(stage_linker *linker) {
    linked_program *program = &linker->result->program;
    if (linker->stage == SCRIM_STAGE_PIXEL)
        return true;
    program->stages[linker->stage].varying_count = (uint32_t)linker->outgoing.count;
    return !feeds_rasterizer(linker) || ((!program->rasterizes || plan_rasterizer_inputs(linker)) &&
                                         (!linker->key->stream_layout || link_plan_stream_output(linker)));
}

/* ---- Vertices ---- */

static void write_distances(const stage_linker *linker, scrim_system_value kind, uint32_t *slot) {
    for (uint32_t i = 0; i < linker->info->output_count; i++) {
        const scrim_signature_element *output = &linker->info->outputs[i];
        if (output->system_value == kind && output->stream == link_stream(linker, linker->info))
            for (uint32_t component = 0; component < output->components; component++)
                write_slot(linker, (*slot)++, load_output(linker, (int)i, component));
    }
}

static void write_rasterizer_inputs(const stage_linker *linker) {
    ir_value position[4];
    for (uint32_t component = 0; component < 4; component++) {
        position[component] = load_output(linker, linker->position, component);
        write_slot(linker, VERTEX_POSITION + component, position[component]);
    }
    if (linker->result->program.writes_point_size)
        write_slot(linker, VERTEX_POINT_SIZE,
                   link_point_size(linker, linker->point_size == NO_ELEMENT
                                               ? IR_NONE
                                               : load_output(linker, linker->point_size, 0)));
    if (linker->layer != NO_ELEMENT)
        write_slot(linker, VERTEX_LAYER, load_output(linker, linker->layer, 0));
    if (linker->viewport != NO_ELEMENT)
        write_slot(linker, VERTEX_VIEWPORT, load_output(linker, linker->viewport, 0));

    uint32_t slot = VERTEX_DISTANCE;
    write_distances(linker, SCRIM_SV_CLIP_DISTANCE, &slot);
    for (uint32_t plane = 0; plane < SCRIM_MAX_CLIP_PLANES; plane++)
        if (linker->key->clip_plane_mask >> plane & 1)
            write_slot(linker, slot++, link_plane_distance(linker, plane, position));
    write_distances(linker, SCRIM_SV_CULL_DISTANCE, &slot);
}

/* Below shader model 3, colours travel between 0 and 1. */
static ir_value load_varying(const stage_linker *linker, uint32_t slot) {
    const scrim_signature_element *output = &linker->info->outputs[slot / 4];
    const ir_value value = load_output(linker, (int)(slot / 4), slot % 4);
    const bool clamped = MIN(linker->info->major_version, linker->consumer->major_version) < 3 &&
                         output->type == SCRIM_SCALAR_FLOAT && link_has_semantic(output, "COLOR");
    return clamped ? ir_op1(linker->builder, IR_FSAT, value) : value;
}

void link_write_vertex(stage_linker *linker, uint32_t stream) {
    const linked_program *program = &linker->result->program;
    if (stream == link_stream(linker, linker->info)) {
        if (feeds_rasterizer(linker) && program->rasterizes)
            write_rasterizer_inputs(linker);
        for (uint32_t i = 0; i < linker->outgoing.count; i++)
            write_slot(linker, VERTEX_VARYING + i, load_varying(linker, linker->outgoing.items[i].output));
    }
    for (uint32_t i = 0; linker->stream_outputs && i < program->stream_word_count; i++) {
        const program_stream_word *word = &program->stream_words[i];
        if (program->stream_buffers[word->buffer].stream == stream)
            write_slot(linker, word->slot,
                       load_output(linker, (int)(linker->stream_outputs[i] / 4), linker->stream_outputs[i] % 4));
    }
}

/* ---- Pixels ---- */

static void write_color(stage_linker *linker, int element) {
    const scrim_signature_element *output = &linker->info->outputs[element];
    const uint32_t target = output->semantic_index;
    ir_value color[4];
    for (uint32_t channel = 0; channel < 4; channel++)
        color[channel] = load_output(linker, element, channel);
    if (target == 0 && output->type == SCRIM_SCALAR_FLOAT) {
        link_apply_fog(linker, color);
        link_test_alpha(linker, color[3]);
    }
    for (uint32_t channel = 0; channel < 4; channel++)
        write_slot(linker, PIXEL_COLOR + 4 * target + channel, color[channel]);

    linked_program *program = &linker->result->program;
    program->color_mask |= 1U << target;
    /* A target takes the output's bits, whatever their type. */
    const uint8_t stored = linker->key->target_types[target];
    program->color_types[target] = stored != NO_TARGET                 ? stored
                                   : output->type == SCRIM_SCALAR_BOOL ? SCRIM_SCALAR_UINT
                                                                       : output->type;
    linker->result->integer_outputs |= (uint32_t)(output->type != SCRIM_SCALAR_FLOAT) << target;
    if (target == 1)
        linker->result->second_source_channels = (1U << output->components) - 1;
}

void link_write_pixel(stage_linker *linker) {
    linked_program *program = &linker->result->program;
    program->early_depth_stencil = linker->info->early_depth_stencil;
    for (int i = 0; i < (int)linker->info->output_count; i++) {
        const scrim_signature_element *output = &linker->info->outputs[i];
        if (output->system_value == SCRIM_SV_TARGET && output->semantic_index < SCRIM_MAX_TARGETS) {
            write_color(linker, i);
        } else if (output->system_value == SCRIM_SV_DEPTH && !program->early_depth_stencil) {
            write_slot(linker, PIXEL_DEPTH, load_output(linker, i, 0));
            program->writes_depth = true;
        } else if (output->system_value == SCRIM_SV_COVERAGE) {
            write_slot(linker, PIXEL_COVERAGE, load_output(linker, i, 0));
            program->writes_coverage = true;
        }
    }
}
