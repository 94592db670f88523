/* The renderer on scrim's public API. */
#include <scrim/pipeline.h>

#include "renderer.h"

extern const char SCENES_HLSL[];

struct mesh {
    scrim_input_layout *layout;
    scrim_vertex_binding vertices;
    scrim_index_binding indices;
    scrim_draw_desc draw;
};

struct texture {
    scrim_texture *texels;
    scrim_sampler *sampler;
};

struct surface {
    scrim_targets targets;
    texture sampled;
};

struct renderer {
    arena *memory;
    scrim_device *device;
    scrim_error error;
    bool sorts, sorting;
    scrim_shader *shaders[PROGRAM_COUNT][SCRIM_STAGE_COUNT];
    scrim_buffer *constants[CONSTANT_SLOT_COUNT];
    scrim_sampler *wrapping;
    const mesh *bound;
};

static void check(const renderer *self, bool succeeded) {
    if (!succeeded)
        errx(EXIT_FAILURE, "%s", self->error.message);
}

/* Calls a function with the renderer's error as its last argument. */
#define CALL(function, ...) check(self, function(__VA_ARGS__, &self->error))
#define CREATE(result, function, ...) check(self, ((result) = function(self->device, __VA_ARGS__, &self->error)))

renderer *renderer_open(const renderer_options *options, arena *memory) {
    renderer *self = ARENA_NEW(memory, renderer);
    self->memory = memory;
    self->sorts = options->sorted;
    self->device = scrim_device_create(&(scrim_device_desc){.threads = options->threads}, &self->error);
    check(self, self->device);
    CREATE(self->wrapping, scrim_sampler_create,
           &(scrim_sampler_desc){.address_u = SCRIM_ADDRESS_WRAP, .address_v = SCRIM_ADDRESS_WRAP});
    for (constant_slot slot = 0; slot < CONSTANT_SLOT_COUNT; slot++) {
        CREATE(self->constants[slot], scrim_buffer_create, &(scrim_buffer_desc){MAX_CONSTANT_BYTES, .constant = true});
        for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
            CALL(scrim_set_constant_buffer, self->device, stage, slot, self->constants[slot]);
    }
    return self;
}

void renderer_close(renderer *self) {
    scrim_device_destroy(self->device);
    for (program_id program = 0; program < PROGRAM_COUNT; program++)
        for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
            scrim_shader_release(self->shaders[program][stage]);
}

const char *renderer_name(const renderer *self) {
    return arena_print(self->memory, "scrim %s, %s", scrim_version(), scrim_device_adapter(self->device)->name);
}

/* ---- Objects ---- */

static scrim_input_layout *create_layout(renderer *self, const attribute *attributes) {
    static const scrim_format FLOATS[] = {SCRIM_FORMAT_R32_FLOAT, SCRIM_FORMAT_RG32_FLOAT, SCRIM_FORMAT_RGB32_FLOAT,
                                          SCRIM_FORMAT_RGBA32_FLOAT};
    scrim_vertex_element elements[MAX_ATTRIBUTES];
    uint32_t count = 0;
    for (uint32_t offset = 0; attributes[count].semantic; offset += attributes[count++].floats * sizeof(float))
        elements[count] =
            (scrim_vertex_element){attributes[count].semantic, FLOATS[attributes[count].floats - 1], offset};
    scrim_input_layout *layout;
    CREATE(layout, scrim_input_layout_create, elements, count);
    return layout;
}

mesh *renderer_create_mesh(renderer *self, const mesh_desc *desc) {
    mesh *shape = ARENA_NEW(self->memory, mesh);
    shape->layout = create_layout(self, desc->attributes);
    shape->vertices.stride = mesh_stride(desc);
    shape->draw = (scrim_draw_desc){.topology = desc->points ? SCRIM_TOPOLOGY_POINT_LIST : SCRIM_TOPOLOGY_TRIANGLE_LIST,
                                    .count = desc->indices ? desc->index_count : desc->vertex_count,
                                    .indexed = desc->indices};
    if (desc->vertex_count)
        CREATE(shape->vertices.buffer, scrim_buffer_create,
               &(scrim_buffer_desc){(size_t)desc->vertex_count * shape->vertices.stride, desc->vertices});
    if (desc->indices)
        CREATE(shape->indices.buffer, scrim_buffer_create,
               &(scrim_buffer_desc){desc->index_count * sizeof *desc->indices, desc->indices});
    return shape;
}

texture *renderer_create_texture(renderer *self, uint32_t width, uint32_t height, const uint8_t *texels) {
    texture *map = ARENA_NEW(self->memory, texture);
    map->sampler = self->wrapping;
    CREATE(map->texels, scrim_texture_create,
           &(scrim_texture_desc){
               .width = width, .height = height, .mips = SCRIM_ALL_MIPS, .data = texels, .generate_mips = true});
    return map;
}

surface *renderer_create_surface(renderer *self, const surface_desc *desc) {
    surface *created = ARENA_NEW(self->memory, surface);
    scrim_texture_desc plane = {.width = desc->width, .height = desc->height, .samples = desc->samples, .target = true};
    plane.format = SCRIM_FORMAT_D32_FLOAT;
    if (desc->depth)
        CREATE(created->targets.depth.texture, scrim_texture_create, &plane);
    plane.format = desc->color == COLOR_RGBA8 ? SCRIM_FORMAT_RGBA8_UNORM : SCRIM_FORMAT_RGBA16_FLOAT;
    if (desc->color)
        CREATE(created->targets.color[0].texture, scrim_texture_create, &plane);
    created->sampled.texels = desc->color ? created->targets.color[0].texture : created->targets.depth.texture;
    CREATE(created->sampled.sampler, scrim_sampler_create,
           &(scrim_sampler_desc){.mip_filter = SCRIM_FILTER_NONE,
                                 .comparison = desc->color ? SCRIM_COMPARISON_DEFAULT : SCRIM_COMPARISON_LESS_EQUAL});
    return created;
}

const texture *renderer_surface_texture(const surface *source) { return &source->sampled; }

/* ---- Frames ---- */

static void set_sorting(renderer *self, bool sorting) {
    if (sorting && !self->sorting)
        CALL(scrim_sorted_begin, self->device, SCRIM_FAR_IS_GREATER);
    if (!sorting && self->sorting)
        CALL(scrim_sorted_end, self->device);
    self->sorting = sorting;
}

void renderer_begin_pass(renderer *self, const surface *target) {
    const scrim_targets *targets = &target->targets;
    CALL(scrim_set_targets, self->device, targets);
    if (targets->color[0].texture)
        CALL(scrim_clear_color, self->device, &targets->color[0], BACKGROUND);
    if (targets->depth.texture)
        CALL(scrim_clear_depth_stencil, self->device, &targets->depth, SCRIM_CLEAR_DEPTH, 1, 0);
}

void renderer_use_program(renderer *self, program_id program) {
    static const char *const PROFILES[SCRIM_STAGE_COUNT] = {"vs_4_0", "gs_4_0", "ps_4_0"};
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++) {
        scrim_shader **shader = &self->shaders[program][stage];
        if (!*shader && PROGRAM_SHADERS[program][stage]) {
            *shader = scrim_shader_compile(&(scrim_source){SCENES_HLSL, .path = "scenes.hlsl"},
                                           PROGRAM_SHADERS[program][stage], PROFILES[stage], &self->error);
            check(self, *shader);
        }
        CALL(scrim_set_shader, self->device, stage, *shader);
    }
}

void renderer_set_blend(renderer *self, blend_mode blend) {
    static const scrim_blend_state STATES[] = {
        [BLEND_OVER] = {.targets[0] = {true, SCRIM_BLEND_SRC_ALPHA, SCRIM_BLEND_INV_SRC_ALPHA}},
        [BLEND_DUAL] = {.targets[0] = {true, SCRIM_BLEND_ONE, SCRIM_BLEND_SRC1_COLOR}},
        [BLEND_COVERAGE] = {.alpha_to_coverage = true},
    };
    const bool blended = STATES[blend].targets[0].enable;
    set_sorting(self, self->sorts && blended);
    CALL(scrim_set_blend, self->device, &STATES[blend]);
    CALL(scrim_set_depth_stencil, self->device, &(scrim_depth_stencil_state){.depth_write_disable = blended});
}

void renderer_set_constants(renderer *self, constant_slot slot, const void *data, size_t size) {
    CALL(scrim_buffer_update, self->constants[slot], 0, data, size);
}

void renderer_set_texture(renderer *self, uint32_t slot, const texture *map) {
    CALL(scrim_set_texture, self->device, SCRIM_STAGE_PIXEL, slot, map->texels);
    CALL(scrim_set_sampler, self->device, SCRIM_STAGE_PIXEL, slot, map->sampler);
}

void renderer_draw(renderer *self, const mesh *shape) {
    if (shape != self->bound) {
        CALL(scrim_set_input_layout, self->device, shape->layout);
        CALL(scrim_set_vertex_buffer, self->device, 0, &shape->vertices);
        CALL(scrim_set_index_buffer, self->device, &shape->indices);
        self->bound = shape;
    }
    CALL(scrim_draw, self->device, &shape->draw);
}

void renderer_resolve(renderer *self, const surface *destination, const surface *source) {
    set_sorting(self, false);
    CALL(scrim_resolve, (scrim_subresource){destination->sampled.texels}, (scrim_subresource){source->sampled.texels});
}

void renderer_finish(renderer *self) {
    set_sorting(self, false);
    CALL(scrim_finish, self->device);
}

void renderer_read(renderer *self, const surface *source, uint8_t *pixels) {
    const scrim_texture_desc *desc = scrim_texture_describe(source->sampled.texels);
    CALL(scrim_texture_read, (scrim_subresource){source->sampled.texels}, pixels,
         scrim_format_image_size(desc->format, desc->width, desc->height));
}
