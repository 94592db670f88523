/* Lays a stream layout over the last stage's outputs. Each streamed word gets a varying of its own. */
#include "pipeline/check.h"
#include "pipeline/layout.h"
#include "pipeline/link/linker.h"

static int find_streamed_output(const stage_linker *linker, const layout_stream_element *element) {
    const layout_semantic *wanted = &element->semantic;
    const int found = link_find_output(linker->info, wanted->name, wanted->index, element->stream);
    return found != NO_ELEMENT
               ? found
               : link_find_output(linker->info, link_semantic_alias(wanted->name), wanted->index, element->stream);
}

/* While the elements are added, a buffer's stride is how far they have reached. */
static bool add_element(const stage_linker *linker, const layout_stream_element *element, program_stream_word *words) {
    linked_program *program = &linker->result->program;
    program_stream_buffer *buffer = &program->stream_buffers[element->slot];
    buffer->stream = element->stream;
    if (!element->semantic.name[0]) {
        buffer->stride += 4 * element->component_count;
        return true;
    }
    const int found = find_streamed_output(linker, element);
    if (found == NO_ELEMENT)
        return FAIL_CALL(linker->error, "the %s shader writes no %s%u to stream %u", stage_name(linker->stage),
                         element->semantic.name, element->semantic.index, element->stream);
    const uint32_t components = linker->info->outputs[found].components;
    const uint32_t end = element->component_count ? element->first_component + element->component_count : components;
    if (element->first_component >= components || end > components)
        return FAIL_CALL(linker->error, "first_component and component_count reach past the %u of %s%u", components,
                         element->semantic.name, element->semantic.index);
    for (uint32_t component = element->first_component; component < end; component++, buffer->stride += 4) {
        if (program->stream_word_count == MAX_VARYINGS)
            return FAIL(linker->error, SCRIM_ERROR_LIMIT, "past the limit of %d streamed scalars", MAX_VARYINGS);
        const vertex_slot slot = VERTEX_VARYING + program->stages[linker->stage].varying_count++;
        linker->stream_outputs[program->stream_word_count] = 4 * (uint32_t)found + component;
        words[program->stream_word_count++] = (program_stream_word){slot, element->slot, buffer->stride};
    }
    return true;
}

bool link_plan_stream_output(stage_linker *linker) {
    const scrim_stream_layout *layout = linker->key->stream_layout;
    linked_program *program = &linker->result->program;
    program_stream_word *words = ARENA_ARRAY(linker->memory, program_stream_word, MAX_VARYINGS);
    program->stream_words = words;
    linker->stream_outputs = ARENA_ARRAY(linker->scratch, uint32_t, MAX_VARYINGS);
    for (uint32_t i = 0; i < layout->count; i++)
        if (!add_element(linker, &layout->elements[i], words))
            return FAIL_WITHIN(linker->error, "the stream layout's elements[%u]: ", i);

    for (uint32_t slot = 0; slot < SCRIM_MAX_STREAM_BUFFERS; slot++) {
        uint32_t *stride = &program->stream_buffers[slot].stride;
        if (*stride > OR_DEFAULT(layout->strides[slot], MAX_VERTEX_STRIDE))
            return FAIL_CALL(linker->error, "the stream layout's strides[%u] allows %u bytes, and its elements take %u",
                             slot, OR_DEFAULT(layout->strides[slot], MAX_VERTEX_STRIDE), *stride);
        if (*stride && layout->strides[slot])
            *stride = layout->strides[slot];
    }
    return true;
}
