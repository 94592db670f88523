#include "pipeline/layout.h"

#include "base/ascii.h"
#include "pipeline/check.h"

enum { MAX_STREAMS = 4, MAX_STREAM_ELEMENTS = 512, MAX_INDEX_DIGITS = 9 };

/* Fills in a zeroed semantic. */
static bool parse_semantic(layout_semantic *parsed, const char *text, scrim_error *error) {
    const size_t length = text ? strlen(text) : 0;
    const size_t name_length = ascii_length_before_digits(text, length);
    if (!name_length)
        return FAIL_ARGUMENT(error, "semantic has no name");
    if (name_length > MAX_SEMANTIC_LENGTH || length - name_length > MAX_INDEX_DIGITS)
        return FAIL(error, SCRIM_ERROR_LIMIT, "semantic is past the limit of %d letters and %d digits",
                    MAX_SEMANTIC_LENGTH, MAX_INDEX_DIGITS);
    for (size_t i = 0; i < name_length; i++)
        parsed->name[i] = ascii_upper(text[i]);
    for (size_t i = name_length; i < length; i++)
        parsed->index = 10 * parsed->index + (uint32_t)(text[i] - '0');
    return true;
}

/* Gives up a new layout for an older equal one, which follows it in the device's list. Both start with their count. */
static void *share(object *layout, size_t size) {
    for (object *other = layout->next; other; other = other->next)
        if (!memcmp(layout + 1, other + 1, sizeof(uint32_t)) && !memcmp(layout + 1, other + 1, size - sizeof *layout))
            return object_exchange(layout, other);
    return layout;
}

static bool check_elements(const void *elements, uint32_t count, uint32_t limit, scrim_error *error) {
    if (count && !elements)
        return FAIL_ARGUMENT(error, "elements is NULL");
    return check_at_most(count, limit, "the count of elements", error);
}

/* ---- Input layouts ---- */

const program_attribute *layout_find(const scrim_input_layout *layout, const char *name, uint32_t index) {
    for (uint32_t i = 0; layout && i < layout->count; i++)
        if (semantic_is(&layout->elements[i].semantic, name, index))
            return &layout->elements[i].attribute;
    return NULL;
}

static bool check_vertex_element(const scrim_vertex_element *element, scrim_error *error) {
    if (!format_serves_buffers(element->format))
        return FAIL_ARGUMENT(error, "format %s cannot be a vertex element's", format_label(element->format));
    if (!CHECK_AT_MOST(element, slot, SCRIM_MAX_VERTEX_BUFFERS - 1, error) ||
        !CHECK_AT_MOST(element, offset, MAX_VERTEX_STRIDE - format_describe(element->format)->bytes, error))
        return false;
    if (element->offset % layout_alignment(element->format))
        return FAIL_ARGUMENT(error, "offset %u is not a multiple of %u", element->offset,
                             layout_alignment(element->format));
    return element->per_instance || !element->instance_step ||
           FAIL_ARGUMENT(error, "instance_step is set without per_instance");
}

static bool add_attribute(scrim_input_layout *layout, const scrim_vertex_element *element, scrim_error *error) {
    layout_attribute *added = &layout->elements[layout->count];
    if (!parse_semantic(&added->semantic, element->semantic, error) || !check_vertex_element(element, error))
        return false;
    if (layout_find(layout, added->semantic.name, added->semantic.index))
        return FAIL_ARGUMENT(error, "semantic %s%u appears twice", added->semantic.name, added->semantic.index);
    for (uint32_t i = 0; i < layout->count; i++) {
        const program_attribute *earlier = &layout->elements[i].attribute;
        if (earlier->buffer == element->slot && (earlier->instance_step != 0) != element->per_instance)
            return FAIL_ARGUMENT(error, "per_instance differs from that of elements[%u], in the same slot", i);
    }
    added->attribute = (program_attribute){element->format, element->slot, element->offset,
                                           element->per_instance ? OR_DEFAULT(element->instance_step, 1) : 0};
    layout->count++;
    return true;
}

scrim_input_layout *scrim_input_layout_create(scrim_device *device, const scrim_vertex_element *elements,
                                              uint32_t count, scrim_error *error) {
    if (!check_elements(elements, count, SCRIM_MAX_VERTEX_ELEMENTS, error))
        return NULL;
    const size_t size = sizeof(scrim_input_layout) + count * sizeof(layout_attribute);
    scrim_input_layout *layout = object_create(device, OBJECT_INPUT_LAYOUT, size, NULL, error);
    if (!layout)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        if (!add_attribute(layout, &elements[i], error)) {
            error_prefix(error, "elements[%u].", i);
            object_release(layout);
            return NULL;
        }
    return share(&layout->header, size);
}

scrim_input_layout *scrim_input_layout_retain(scrim_input_layout *layout) { return object_retain(layout); }
void scrim_input_layout_release(scrim_input_layout *layout) { object_release(layout); }

bool scrim_input_layout_has(const scrim_input_layout *layout, const char *text) {
    layout_semantic wanted = {0};
    return parse_semantic(&wanted, text, NULL) && layout_find(layout, wanted.name, wanted.index);
}

/* ---- Stream layouts ---- */

static bool check_stream_desc(const scrim_stream_layout_desc *desc, scrim_error *error) {
    if (!desc)
        return FAIL_ARGUMENT(error, "desc is NULL");
    for (uint32_t slot = 0; slot < SCRIM_MAX_STREAM_BUFFERS; slot++)
        if (desc->strides[slot] % 4 || desc->strides[slot] > MAX_VERTEX_STRIDE)
            return FAIL_ARGUMENT(error, "strides[%u] is %u, and must be a multiple of 4 up to %d", slot,
                                 desc->strides[slot], MAX_VERTEX_STRIDE);
    return CHECK_AT_MOST(desc, rasterized_stream, MAX_STREAMS - 1, error) &&
           check_elements(desc->elements, desc->element_count, MAX_STREAM_ELEMENTS, error);
}

static bool add_stream_element(scrim_stream_layout *layout, const scrim_stream_element *element, scrim_error *error) {
    if (!CHECK_AT_MOST(element, stream, MAX_STREAMS - 1, error) ||
        !CHECK_AT_MOST(element, slot, SCRIM_MAX_STREAM_BUFFERS - 1, error) ||
        !CHECK_AT_MOST(element, first_component, 3, error) ||
        !CHECK_AT_MOST(element, component_count,
                       element->semantic ? 4 - element->first_component : MAX_VERTEX_STRIDE / 4, error))
        return false;
    if (!element->semantic && !element->component_count)
        return FAIL_ARGUMENT(error, "component_count is 0 in a gap");
    for (uint32_t i = 0; i < layout->count; i++)
        if (layout->elements[i].slot == element->slot && layout->elements[i].stream != element->stream)
            return FAIL_ARGUMENT(error, "stream differs from that of elements[%u], in the same slot", i);
    layout_stream_element *added = &layout->elements[layout->count++];
    *added = (layout_stream_element){.first_component = element->first_component,
                                     .component_count = element->component_count,
                                     .stream = element->stream,
                                     .slot = element->slot};
    return !element->semantic || parse_semantic(&added->semantic, element->semantic, error);
}

scrim_stream_layout *scrim_stream_layout_create(scrim_device *device, const scrim_stream_layout_desc *desc,
                                                scrim_error *error) {
    if (!check_stream_desc(desc, error))
        return NULL;
    const size_t size = sizeof(scrim_stream_layout) + desc->element_count * sizeof(layout_stream_element);
    scrim_stream_layout *layout = object_create(device, OBJECT_STREAM_LAYOUT, size, NULL, error);
    if (!layout)
        return NULL;
    memcpy(layout->strides, desc->strides, sizeof layout->strides);
    layout->rasterized_stream = desc->rasterized_stream;
    layout->rasterizer_disable = desc->rasterizer_disable;
    for (uint32_t i = 0; i < desc->element_count; i++)
        if (!add_stream_element(layout, &desc->elements[i], error)) {
            error_prefix(error, "elements[%u].", i);
            object_release(layout);
            return NULL;
        }
    return share(&layout->header, size);
}

scrim_stream_layout *scrim_stream_layout_retain(scrim_stream_layout *layout) { return object_retain(layout); }
void scrim_stream_layout_release(scrim_stream_layout *layout) { object_release(layout); }
