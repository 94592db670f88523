/* The declarations of ConstructGSWithSO(): "[slot:]SEMANTIC[.mask]; ...", in which $SKIP leaves a gap. */
#include "base/error.h"
#include "effect/effect.h"

enum { MAX_ELEMENTS = 512, MAX_SEMANTIC = 64 };

typedef struct declaration {
    scrim_stream_element elements[MAX_ELEMENTS];
    char semantics[MAX_ELEMENTS][MAX_SEMANTIC];
    uint32_t count;
} declaration;

static const char *skip_space(const char *text) { return text + strspn(text, " \t\r\n"); }

/* A mask is a run of neighbouring components. */
static const char *read_mask(const char *text, scrim_stream_element *element) {
    const char *letters = *text && strchr("rgba", *text) ? "rgba" : "xyzw";
    const char *first = *text ? strchr(letters, *text) : NULL;
    if (!first)
        return NULL;
    element->first_component = (uint32_t)(first - letters);
    for (; *first && *text == *first; text++, first++)
        element->component_count++;
    return text;
}

/* Returns what follows the element, or NULL if it is malformed. */
static const char *read_element(const char *text, scrim_stream_element *element, char *semantic) {
    if (ascii_is_digit(*text) && *skip_space(text + 1) == ':') {
        element->slot = *text - '0';
        text = skip_space(skip_space(text + 1) + 1);
    }
    const size_t length = strcspn(text, ".;, \t\r\n");
    if (length == 0 || length >= MAX_SEMANTIC || element->slot >= SCRIM_MAX_STREAM_BUFFERS)
        return NULL;
    memcpy(semantic, text, length);
    semantic[length] = 0;
    text = skip_space(text + length);
    if (*text == '.')
        text = read_mask(skip_space(text + 1), element);
    if (ascii_equal_ignoring_case(semantic, "$SKIP")) {
        element->first_component = 0;
        element->component_count = element->component_count ? element->component_count : 4;
    } else {
        element->semantic = semantic;
    }
    return text;
}

static bool read_stream(declaration *read, const char *text, uint32_t stream) {
    for (text = skip_space(text); *text; text = skip_space(text + (*text != 0))) {
        if (read->count == MAX_ELEMENTS)
            return false;
        scrim_stream_element *element = &read->elements[read->count];
        *element = (scrim_stream_element){.stream = stream};
        text = read_element(text, element, read->semantics[read->count++]);
        text = text ? skip_space(text) : NULL;
        if (!text || (*text && *text != ';' && *text != ','))
            return false;
    }
    return true;
}

static bool rasterizes(const effect_object *object) {
    const scrim_shader_info *info = scrim_shader_reflect(object->shader->shader);
    for (uint32_t i = 0; i < info->output_count; i++)
        if (info->outputs[i].system_value == SCRIM_SV_POSITION &&
            info->outputs[i].stream == object->declared->rasterized_stream)
            return true;
    return false;
}

bool effect_make_stream_layout(scrim_effect *effect, effect_object *object, const char *place, scrim_error *error) {
    declaration read;
    read.count = 0;
    for (uint32_t stream = 0; stream < COUNT_OF(object->declared->stream_output); stream++) {
        const char *text = object->declared->stream_output[stream];
        if (text && !read_stream(&read, text, stream))
            return FAIL(error, SCRIM_ERROR_COMPILE,
                        "%s: error: stream %u's declaration is not of the form \"[slot:]SEMANTIC[.xyzw]; ...\"", place,
                        stream);
    }
    if (!effect->device)
        return true;
    const scrim_stream_layout_desc desc = {
        .elements = read.elements,
        .element_count = read.count,
        .rasterized_stream = rasterizes(object) ? object->declared->rasterized_stream : 0,
        .rasterizer_disable = !rasterizes(object),
    };
    object->stream_layout = scrim_stream_layout_create(effect->device, &desc, error);
    if (!object->stream_layout)
        error_prefix(error, "%s: error: ", place);
    return object->stream_layout != NULL;
}
