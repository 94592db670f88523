/* Input and stream layouts. Equal descriptions give the same object, so that they share linked programs. Elements have
 * no padding, and are compared as bytes. */
#ifndef SCRIM_PIPELINE_LAYOUT_H
#define SCRIM_PIPELINE_LAYOUT_H

#include "pipeline/device.h"

enum { MAX_SEMANTIC_LENGTH = 123, MAX_VERTEX_STRIDE = 2048 };

typedef struct layout_semantic {
    char name[MAX_SEMANTIC_LENGTH + 1]; /* upper case, without its index */
    uint32_t index;
} layout_semantic;

static inline bool semantic_is(const layout_semantic *self, const char *name, uint32_t index) {
    return self->index == index && !strcmp(self->name, name);
}

typedef struct layout_attribute {
    layout_semantic semantic;
    program_attribute attribute;
} layout_attribute;

struct scrim_input_layout {
    object header;
    uint32_t count;
    layout_attribute elements[];
};

typedef struct layout_stream_element {
    layout_semantic semantic; /* a gap's name is empty */
    uint32_t first_component, component_count, stream, slot;
} layout_stream_element;

struct scrim_stream_layout {
    object header;
    uint32_t count;
    uint32_t strides[SCRIM_MAX_STREAM_BUFFERS];
    uint32_t rasterized_stream, rasterizer_disable;
    layout_stream_element elements[];
};

/* NULL when the layout, which may be NULL, lacks it. */
const program_attribute *layout_find(const scrim_input_layout *layout, const char *name, uint32_t index);

/* What an element's address must be a multiple of. */
static inline uint32_t layout_alignment(scrim_format format) { return MIN(format_describe(format)->bytes, 4); }

#endif
