/* Making objects and drawing shapes. */
#include "objects.h"

#include "base/array.h"
#include "harness.h"

static ARRAY(scrim_texture *) textures;
static ARRAY(scrim_buffer *) buffers;
static ARRAY(scrim_sampler *) samplers;

#define CREATED(handle) ((handle) ? (void)0 : harness_give_up(__func__, __FILE__, __LINE__))

void harness_release_objects(void) {
    for (size_t i = 0; i < textures.count; i++)
        scrim_texture_release(textures.items[i]);
    for (size_t i = 0; i < buffers.count; i++)
        scrim_buffer_release(buffers.items[i]);
    for (size_t i = 0; i < samplers.count; i++)
        scrim_sampler_release(samplers.items[i]);
    ARRAY_FREE(textures);
    ARRAY_FREE(buffers);
    ARRAY_FREE(samplers);
}

scrim_texture *make_texture(scrim_texture_desc desc) {
    scrim_texture *texture = scrim_texture_create(rig.device, &desc, &rig.error);
    CREATED(texture && ARRAY_PUSH(textures, texture));
    return texture;
}

static scrim_buffer *make_any_buffer(scrim_buffer_desc desc) {
    scrim_buffer *buffer = scrim_buffer_create(rig.device, &desc, &rig.error);
    CREATED(buffer && ARRAY_PUSH(buffers, buffer));
    return buffer;
}

scrim_buffer *make_buffer(const void *data, size_t size) { return make_any_buffer((scrim_buffer_desc){size, data}); }

scrim_sampler *make_sampler(scrim_sampler_desc desc) {
    scrim_sampler *sampler = scrim_sampler_create(rig.device, &desc, &rig.error);
    CREATED(sampler && ARRAY_PUSH(samplers, sampler));
    return sampler;
}

scrim_buffer *use_constants(scrim_stage stage, uint32_t slot, const void *data, size_t size) {
    scrim_buffer *buffer = make_any_buffer((scrim_buffer_desc){size, data, .constant = true});
    SET(constant_buffer, stage, slot, buffer);
    return buffer;
}

void use_layout(const scrim_vertex_element *elements, uint32_t count) {
    scrim_input_layout *layout = scrim_input_layout_create(rig.device, elements, count, &rig.error);
    CREATED(layout);
    SET(input_layout, layout);
    scrim_input_layout_release(layout);
}

void use_stream_layout(scrim_stream_layout_desc desc) {
    scrim_stream_layout *layout = scrim_stream_layout_create(rig.device, &desc, &rig.error);
    CREATED(layout);
    SET(stream_layout, layout);
    scrim_stream_layout_release(layout);
}

scrim_shader *compile_shader(const char *profile, const char *source) {
    const char *text =
        arena_print(&rig.memory, "struct V { float4 position : SV_Position; float4 color : COLOR; };\n%s", source);
    scrim_shader *shader = scrim_shader_compile(&(scrim_source){text, .path = profile}, "main", profile, &rig.error);
    CREATED(shader);
    return shader;
}

void use_shader(const char *profile, const char *source) {
    scrim_shader *shader = compile_shader(profile, source);
    SET(shader, scrim_shader_reflect(shader)->stage, shader);
    scrim_shader_release(shader);
}

/* ---- State ---- */

void clear_targets(void) {
    for (uint32_t slot = 0; slot < SCRIM_MAX_TARGETS; slot++)
        if (rig.targets.color[slot].texture)
            OK(scrim_clear_color, rig.device, &rig.targets.color[slot], (float[4]){0});
    if (rig.targets.depth.texture)
        OK(scrim_clear_depth_stencil, rig.device, &rig.targets.depth, SCRIM_CLEAR_DEPTH | SCRIM_CLEAR_STENCIL, 1, 0);
}

void use_targets(target_desc desc) {
    rig.width = desc.width;
    rig.height = desc.height;
    rig.samples = MAX(desc.samples, 1);
    scrim_texture_desc plane = {.format = desc.color ? desc.color : SCRIM_FORMAT_RGBA32_FLOAT,
                                .width = desc.width,
                                .height = desc.height,
                                .layers = desc.layers,
                                .samples = desc.samples,
                                .target = true};
    rig.targets = (scrim_targets){.color[0].texture = make_texture(plane)};
    plane.format = desc.depth;
    rig.targets.depth.texture = desc.depth ? make_texture(plane) : NULL;
    SET(targets, &rig.targets);
    clear_targets();
}

void cull_nothing(void) { SET(rasterizer, &(scrim_rasterizer_state){.cull = SCRIM_CULL_NONE}); }

void add_colors(void) {
    SET(blend, &(scrim_blend_state){.targets[0] = {true, .dest = SCRIM_BLEND_ONE, .dest_alpha = SCRIM_BLEND_ONE}});
}

/* ---- Shapes ---- */

test_vertex vertex_at(double x, double y, double z, rgba color) {
    return (test_vertex){(float)(2 * x / rig.width - 1), (float)(1 - 2 * y / rig.height), (float)z, 1, color};
}

test_vertex with_w(test_vertex vertex, float w) {
    return (test_vertex){vertex.x * w, vertex.y * w, vertex.z * w, w, vertex.color};
}

void use_vertices(const test_vertex *vertices, size_t count) {
    SET(vertex_buffer, 0, &(scrim_vertex_binding){make_buffer(vertices, count * sizeof *vertices), sizeof *vertices});
}

void draw_vertices(scrim_topology topology, const test_vertex *vertices, size_t count) {
    use_vertices(vertices, count);
    DRAW(topology, (uint32_t)count);
}

void draw_rect(double left, double top, double right, double bottom, double z, rgba color) {
    DRAW_VERTICES(TRIANGLE_STRIP, vertex_at(left, top, z, color), vertex_at(right, top, z, color),
                  vertex_at(left, bottom, z, color), vertex_at(right, bottom, z, color));
}

void fill(double z, rgba color) {
    DRAW_VERTICES(TRIANGLE_LIST, {-2, 2, (float)z, 1, color}, {6, 2, (float)z, 1, color}, {-2, -6, (float)z, 1, color});
}
