/* Binding a mesh: a layout that answers each of a vertex shader's inputs with the likeliest attribute. */
#include <stdio.h>

#include "base/error.h"
#include "base/float_mode.h"
#include "mesh/mesh.h"

typedef struct constant_inputs {
    float white[4], black[4], identity[4][4];
    uint32_t zeros[4];
} constant_inputs;

static const constant_inputs constants = {{1, 1, 1, 1}, {0, 0, 0, 1}, {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}}};

/* By the beginning of the semantic. */
static const struct {
    const char *prefix;
    mesh_stream stream;
} meanings[] = {
    {"POS", STREAM_POSITION},    {"SV_POSITION", STREAM_POSITION}, {"NORM", STREAM_NORMAL},
    {"TANGENT", STREAM_TANGENT}, {"BINORMAL", STREAM_BINORMAL},    {"BITANGENT", STREAM_BINORMAL},
    {"TEX", STREAM_TEXCOORD},    {"UV", STREAM_TEXCOORD},          {"COL", STREAM_COLOR},
    {"DIFFUSE", STREAM_COLOR},
};

static scrim_vertex_element stream_element(const char *semantic, mesh_stream stream) {
    const uint32_t stride = mesh_stride(stream);
    const scrim_format format = stride == sizeof(scrim_vec2)   ? SCRIM_FORMAT_RG32_FLOAT
                                : stride == sizeof(scrim_vec3) ? SCRIM_FORMAT_RGB32_FLOAT
                                                               : SCRIM_FORMAT_RGBA32_FLOAT;
    return (scrim_vertex_element){semantic, format, .slot = stream};
}

/* Reflection gives semantics in upper case. */
static bool begins_with(const scrim_signature_element *input, const char *prefix) {
    return strncmp(input->semantic, prefix, strlen(prefix)) == 0;
}

static mesh_stream find_stream(const scrim_mesh *mesh, const scrim_signature_element *input) {
    for (size_t i = 0; i < COUNT_OF(meanings); i++) {
        if (!begins_with(input, meanings[i].prefix))
            continue;
        const uint32_t index = input->semantic_index;
        if (meanings[i].stream == STREAM_TEXCOORD && index < SCRIM_MAX_TEXCOORD_SETS &&
            mesh->streams[STREAM_TEXCOORD + index])
            return STREAM_TEXCOORD + index;
        return meanings[i].stream == STREAM_COLOR && index > 0 ? STREAM_CONSTANTS : meanings[i].stream;
    }
    return STREAM_CONSTANTS;
}

static scrim_vertex_element constant_element(const char *semantic, const scrim_signature_element *input,
                                             bool is_color) {
    scrim_vertex_element element = {semantic, SCRIM_FORMAT_RGBA32_FLOAT, offsetof(constant_inputs, black),
                                    STREAM_CONSTANTS};
    if (input->type != SCRIM_SCALAR_FLOAT) {
        element.format = input->type == SCRIM_SCALAR_INT ? SCRIM_FORMAT_RGBA32_SINT : SCRIM_FORMAT_RGBA32_UINT;
        element.offset = offsetof(constant_inputs, zeros);
    } else if (input->matrix_line) { /* an instance's transform, whatever its semantic */
        element.offset = offsetof(constant_inputs, identity) + (input->matrix_line - 1) * sizeof(float[4]);
    } else if (is_color) {
        element.offset = offsetof(constant_inputs, white);
    } else if (strstr(input->semantic, "INDICES") || begins_with(input, "BONES")) {
        element.offset = offsetof(constant_inputs, zeros);
    } else if (strstr(input->semantic, "WEIGHT") || strcmp(input->semantic, "PSIZE") == 0) {
        element.offset = offsetof(constant_inputs, identity);
    }
    return element;
}

static bool serve(scrim_mesh *mesh, const scrim_signature_element *input, const char *semantic,
                  scrim_vertex_element *element, scrim_error *error) {
    const mesh_stream stream =
        input->type == SCRIM_SCALAR_FLOAT && !input->matrix_line ? find_stream(mesh, input) : STREAM_CONSTANTS;
    if ((stream == STREAM_TANGENT || stream == STREAM_BINORMAL) && input->used_mask) {
        const float_mode mode = float_mode_enter();
        const bool uploaded = mesh_upload_tangents(mesh, error);
        float_mode_leave(mode);
        if (!uploaded)
            return false;
    }
    if (stream != STREAM_CONSTANTS && mesh->streams[stream]) {
        *element = stream_element(semantic, stream);
        return true;
    }
    *element = constant_element(semantic, input, stream == STREAM_COLOR);
    scrim_buffer **buffer = &mesh->streams[STREAM_CONSTANTS];
    if (!*buffer)
        *buffer = scrim_buffer_create(mesh->device, &(scrim_buffer_desc){sizeof constants, &constants}, error);
    return *buffer != NULL;
}

static bool is_repeat(const scrim_shader_info *info, const scrim_signature_element *input) {
    for (const scrim_signature_element *earlier = info->inputs; earlier < input; earlier++)
        if (earlier->semantic_index == input->semantic_index && strcmp(earlier->semantic, input->semantic) == 0)
            return true;
    return false;
}

static scrim_input_layout *layout_for(scrim_mesh *mesh, const scrim_shader_info *info, scrim_error *error) {
    scrim_vertex_element elements[SCRIM_MAX_VERTEX_ELEMENTS];
    char semantics[SCRIM_MAX_VERTEX_ELEMENTS][96];
    uint32_t count = 0;
    for (uint32_t i = 0; i < info->input_count; i++) {
        const scrim_signature_element *input = &info->inputs[i];
        if (count == SCRIM_MAX_VERTEX_ELEMENTS || input->system_value == SCRIM_SV_VERTEX_ID ||
            input->system_value == SCRIM_SV_INSTANCE_ID || is_repeat(info, input))
            continue;
        snprintf(semantics[count], sizeof *semantics, "%s%u", input->semantic, input->semantic_index);
        if (!serve(mesh, input, semantics[count], &elements[count], error))
            return NULL;
        count++;
    }
    return scrim_input_layout_create(mesh->device, elements, count, error);
}

static scrim_input_layout *own_layout(scrim_mesh *mesh, scrim_error *error) {
    static const char *const semantics[STREAM_COUNT] = {[STREAM_POSITION] = "POSITION",
                                                        [STREAM_NORMAL] = "NORMAL",
                                                        [STREAM_COLOR] = "COLOR",
                                                        [STREAM_TEXCOORD] = "TEXCOORD0",
                                                        "TEXCOORD1",
                                                        "TEXCOORD2",
                                                        "TEXCOORD3",
                                                        "TEXCOORD4",
                                                        "TEXCOORD5",
                                                        "TEXCOORD6",
                                                        "TEXCOORD7"};
    if (!mesh->own_layout) {
        scrim_vertex_element elements[STREAM_COUNT];
        uint32_t count = 0;
        for (mesh_stream stream = 0; stream < STREAM_COUNT; stream++)
            if (semantics[stream] && mesh->streams[stream])
                elements[count++] = stream_element(semantics[stream], stream);
        mesh->own_layout = scrim_input_layout_create(mesh->device, elements, count, error);
    }
    return mesh->own_layout ? scrim_input_layout_retain(mesh->own_layout) : NULL;
}

bool scrim_mesh_bind(scrim_mesh *mesh, const scrim_shader *vertex_shader, scrim_error *error) {
    scrim_input_layout *layout =
        vertex_shader ? layout_for(mesh, scrim_shader_reflect(vertex_shader), error) : own_layout(mesh, error);
    bool bound = layout && scrim_set_input_layout(mesh->device, layout, error);
    scrim_input_layout_release(layout);
    for (mesh_stream stream = 0; bound && stream < STREAM_COUNT; stream++)
        bound = !mesh->streams[stream] ||
                scrim_set_vertex_buffer(mesh->device, stream,
                                        &(scrim_vertex_binding){mesh->streams[stream], mesh_stride(stream)}, error);
    return bound;
}
