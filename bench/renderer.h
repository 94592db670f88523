/* What the scenes ask of a graphics API. scrim_renderer.c and gl_renderer.c each implement it, in an executable of
 * their own, so both draw the very same frames. Conventions are Direct3D's. Any failure ends the process. */
#ifndef SCRIM_BENCH_RENDERER_H
#define SCRIM_BENCH_RENDERER_H

#include "common.h"

typedef struct renderer renderer;
typedef struct mesh mesh;
typedef struct texture texture;
typedef struct surface surface;

typedef enum program_id {
    PROGRAM_LIT,
    PROGRAM_EFFECT,
    PROGRAM_SPRITE,
    PROGRAM_FIRE,
    PROGRAM_FRACTAL,
    PROGRAM_CASTER,
    PROGRAM_SHADOWED,
    PROGRAM_BLUR,
    PROGRAM_SKINNED,
    PROGRAM_COUNT,
} program_id;

/* The vertex, geometry and pixel shaders' names in scenes.hlsl and scenes.glsl. */
static const char *const PROGRAM_SHADERS[PROGRAM_COUNT][3] = {
    [PROGRAM_LIT] = {"vs_lit", NULL, "ps_modulate"},           [PROGRAM_EFFECT] = {"vs_effect", NULL, "ps_effect"},
    [PROGRAM_SPRITE] = {"vs_point", "gs_quad", "ps_modulate"}, [PROGRAM_FIRE] = {"vs_point", "gs_quad", "ps_dual"},
    [PROGRAM_FRACTAL] = {"vs_point", "gs_quad", "ps_fractal"}, [PROGRAM_CASTER] = {"vs_caster", NULL, NULL},
    [PROGRAM_SHADOWED] = {"vs_shadowed", NULL, "ps_shadowed"}, [PROGRAM_BLUR] = {"vs_screen", NULL, "ps_blur"},
    [PROGRAM_SKINNED] = {"vs_skinned", NULL, "ps_modulate"},
};

/* The blended modes do not write depth. */
typedef enum blend_mode { BLEND_OPAQUE, BLEND_OVER, BLEND_DUAL, BLEND_COVERAGE } blend_mode;

/* Arrays of float4, to be set after each change of program. */
typedef enum constant_slot { CONSTANTS_FRAME, CONSTANTS_OBJECT, CONSTANTS_BONES, CONSTANT_SLOT_COUNT } constant_slot;
enum { MAX_CONSTANT_BYTES = 1024 };

enum { MAX_ATTRIBUTES = 5 };

typedef struct attribute {
    const char *semantic; /* NULL ends the list; OpenGL goes by the order */
    uint32_t floats;
} attribute;

typedef struct mesh_desc {
    attribute attributes[MAX_ATTRIBUTES + 1];
    const void *vertices; /* tightly packed */
    const uint32_t *indices;
    uint32_t vertex_count, index_count;
    bool points; /* otherwise a list of triangles */
} mesh_desc;

static inline uint32_t mesh_stride(const mesh_desc *desc) {
    uint32_t floats = 0;
    for (const attribute *a = desc->attributes; a->semantic; a++)
        floats += a->floats;
    return floats * sizeof(float);
}

typedef enum color_format { COLOR_NONE, COLOR_RGBA8, COLOR_RGBA16F } color_format;

typedef struct surface_desc {
    uint32_t width, height, samples;
    color_format color;
    bool depth; /* 32-bit float */
} surface_desc;

static const float BACKGROUND[4] = {0.05f, 0.07f, 0.12f, 1};

typedef struct renderer_options {
    uint32_t threads; /* 0: one for each core */
    bool sorted;      /* blended draws are sorted at each sample */
} renderer_options;

/* Objects are allocated from `memory`, and last until the renderer is closed. */
renderer *renderer_open(const renderer_options *options, arena *memory);
void renderer_close(renderer *self);
const char *renderer_name(const renderer *self);

mesh *renderer_create_mesh(renderer *self, const mesh_desc *desc);
/* RGBA8 with box-filtered mips, wrapped and trilinear. */
texture *renderer_create_texture(renderer *self, uint32_t width, uint32_t height, const uint8_t *texels);
surface *renderer_create_surface(renderer *self, const surface_desc *desc);
/* Its colour, or else its depth compared by LESS_EQUAL; clamped and bilinear. */
const texture *renderer_surface_texture(const surface *source);

/* Binds the surface and clears it. The blend mode must be opaque. */
void renderer_begin_pass(renderer *self, const surface *target);
/* Compiles the program at its first use. */
void renderer_use_program(renderer *self, program_id program);
void renderer_set_blend(renderer *self, blend_mode blend);
void renderer_set_constants(renderer *self, constant_slot slot, const void *data, size_t size);
void renderer_set_texture(renderer *self, uint32_t slot, const texture *map);
void renderer_draw(renderer *self, const mesh *shape);
void renderer_resolve(renderer *self, const surface *destination, const surface *source);
void renderer_finish(renderer *self);

/* RGBA8, top row first. */
void renderer_read(renderer *self, const surface *source, uint8_t *pixels);

#endif
