/* Which output feeds which input. Direct3D 9 goes by semantic. Direct3D 10 goes by register, and its debug layer asks
 * that the names agree; so names are tried first, and order serves the shaders that got by without. */
#include "pipeline/link/linker.h"

int link_find_output(const scrim_shader_info *info, const char *semantic, uint32_t index, uint32_t stream) {
    for (uint32_t i = 0; semantic && i < info->output_count; i++) {
        const scrim_signature_element *output = &info->outputs[i];
        if (output->semantic_index == index && output->stream == stream && link_has_semantic(output, semantic))
            return (int)i;
    }
    return NO_ELEMENT;
}

int link_find_system_output(const scrim_shader_info *info, scrim_system_value value, uint32_t stream) {
    for (uint32_t i = 0; i < info->output_count; i++)
        if (info->outputs[i].system_value == value && info->outputs[i].stream == stream)
            return (int)i;
    return NO_ELEMENT;
}

const char *link_semantic_alias(const char *semantic) {
    return !strcmp(semantic, "POSITION") ? "SV_POSITION" : !strcmp(semantic, "SV_POSITION") ? "POSITION" : NULL;
}

static bool is_ordered(const scrim_signature_element *element) {
    return element->system_value == SCRIM_SV_NONE || element->system_value == SCRIM_SV_POINT_SIZE;
}

/* Pairs the ordinary inputs and outputs in order. False if one does not fit, or if that would contradict a name. */
static bool match_in_order(const stage_linker *linker, int *sources) {
    const scrim_shader_info *producer = linker->producer;
    uint32_t next = 0;
    for (uint32_t i = 0; i < linker->info->input_count; i++) {
        const scrim_signature_element *input = &linker->info->inputs[i];
        sources[i] = linker->sources[i];
        if (!is_ordered(input))
            continue;
        while (next < producer->output_count && (!is_ordered(&producer->outputs[next]) ||
                                                 producer->outputs[next].stream != link_stream(linker, producer)))
            next++;
        if (next == producer->output_count || (sources[i] != NO_ELEMENT && sources[i] != (int)next))
            return false;
        const scrim_signature_element *output = &producer->outputs[next];
        if (output->components < input->components ||
            (output->type == SCRIM_SCALAR_FLOAT) != (input->type == SCRIM_SCALAR_FLOAT))
            return false;
        sources[i] = (int)next++;
    }
    return true;
}

void link_match_signatures(stage_linker *linker) {
    const scrim_shader_info *info = linker->info, *producer = linker->producer;
    if (!producer)
        return;
    const uint32_t stream = link_stream(linker, producer);
    linker->sources = ARENA_ARRAY(linker->scratch, int, info->input_count);
    for (uint32_t i = 0; i < info->input_count; i++)
        linker->sources[i] =
            link_find_output(producer, info->inputs[i].semantic, info->inputs[i].semantic_index, stream);

    int *in_order = ARENA_ARRAY(linker->scratch, int, info->input_count);
    if (!is_legacy(info) && !is_legacy(producer) && match_in_order(linker, in_order))
        linker->sources = in_order;

    for (uint32_t i = 0; i < info->input_count; i++)
        if (linker->sources[i] == NO_ELEMENT)
            linker->sources[i] = link_find_output(producer, link_semantic_alias(info->inputs[i].semantic),
                                                  info->inputs[i].semantic_index, stream);
}
