#include "scenes.h"

#include <math.h>

#include "content.h"

enum { MAP_COUNT = 4, SHADOW_SIZE = 2048, BLUR_PASSES = 4 };

/* As the shaders declare them. */
typedef struct frame_constants {
    float focal[2], texel_step[2];
    float lights[4][4];
    float to_light[3][4]; /* the columns of the shadow map's projection */
} frame_constants;

typedef struct object_constants {
    object object;
    float turn[3][4];
} object_constants;

typedef struct scene_desc {
    void (*draw)(scene *self, uint32_t frame);
    program_id program;
    uint32_t objects;      /* meshes with one draw each, or points in a single draw */
    uint32_t rings, sides; /* a torus has 2 * rings * sides triangles */
    float radius;          /* of a mesh, or half a sprite's side */
    blend_mode blend;      /* with meshes, the first quarter stays opaque */
    uint32_t samples;
} scene_desc;

struct scene {
    renderer *r;
    const scene_desc *desc;
    uint32_t width, height;
    object *objects;
    uint32_t count;
    frame_constants constants;
    texture *maps[MAP_COUNT];
    mesh *shape, *square;
    surface *target, *picture; /* the same with one sample */
    surface *scratch[2];
};

/* ---- Frames ---- */

static void begin_pass(scene *self, const surface *target, program_id program) {
    renderer_set_blend(self->r, BLEND_OPAQUE);
    renderer_begin_pass(self->r, target);
    renderer_use_program(self->r, program);
    renderer_set_constants(self->r, CONSTANTS_FRAME, &self->constants, sizeof self->constants);
}

static void draw_objects(scene *self, uint32_t frame) {
    for (uint32_t i = 0; i < self->count; i++) {
        if (self->desc->blend != BLEND_OPAQUE && i == self->count / 4)
            renderer_set_blend(self->r, self->desc->blend);
        if (self->desc->program == PROGRAM_SKINNED) {
            float bones[BONE_COUNT][3][4];
            content_pose(bones, (float)i + 0.1f * (float)frame);
            renderer_set_constants(self->r, CONSTANTS_BONES, bones, sizeof bones);
        }
        const float a = 0.7f * (float)i + 0.02f * (float)frame, b = 1.3f * (float)i;
        const float ca = cosf(a), sa = sinf(a), cb = cosf(b), sb = sinf(b);
        const object_constants constants = {self->objects[i],
                                            {{ca, 0, -sa}, {sa * sb, cb, ca * sb}, {sa * cb, -sb, ca * cb}}};
        renderer_set_constants(self->r, CONSTANTS_OBJECT, &constants, sizeof constants);
        renderer_set_texture(self->r, 0, self->maps[i % MAP_COUNT]);
        renderer_draw(self->r, self->shape);
    }
}

static void draw_meshes(scene *self, uint32_t frame) {
    begin_pass(self, self->target, self->desc->program);
    renderer_set_texture(self->r, 1, self->maps[MAP_COUNT - 1]);
    draw_objects(self, frame);
}

static void draw_sprites(scene *self, uint32_t frame) {
    (void)frame;
    begin_pass(self, self->target, self->desc->program);
    renderer_set_blend(self->r, self->desc->blend);
    renderer_set_texture(self->r, 0, self->maps[0]);
    renderer_draw(self->r, self->shape);
}

static void draw_shadowed(scene *self, uint32_t frame) {
    static const object_constants WALL = {{{0, 0, 26}, 34, {0.9f, 0.9f, 0.9f, 1}}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    begin_pass(self, self->scratch[0], PROGRAM_CASTER);
    draw_objects(self, frame);
    begin_pass(self, self->target, PROGRAM_SHADOWED);
    renderer_set_texture(self->r, 2, renderer_surface_texture(self->scratch[0]));
    draw_objects(self, frame);
    renderer_set_constants(self->r, CONSTANTS_OBJECT, &WALL, sizeof WALL);
    renderer_draw(self->r, self->square);
}

/* Across and down in turn, with taps that fall between texels. */
static void draw_blurred(scene *self, uint32_t frame) {
    begin_pass(self, self->scratch[0], PROGRAM_LIT);
    draw_objects(self, frame);
    for (uint32_t pass = 0; pass < BLUR_PASSES; pass++) {
        self->constants.texel_step[0] = pass % 2 ? 0 : 1.5f / (float)self->width;
        self->constants.texel_step[1] = pass % 2 ? 1.5f / (float)self->height : 0;
        const bool last = pass == BLUR_PASSES - 1;
        begin_pass(self, last ? self->target : self->scratch[(pass + 1) % 2], PROGRAM_BLUR);
        renderer_set_texture(self->r, 0, renderer_surface_texture(self->scratch[pass % 2]));
        renderer_draw(self->r, self->square);
    }
}

static const scene_desc SCENES[SCENE_COUNT] = {
    [SCENE_MESH] = {draw_meshes, PROGRAM_LIT, 64, 64, 32, 2.2f, BLEND_OPAQUE, 1},
    [SCENE_DENSE] = {draw_meshes, PROGRAM_LIT, 16, 362, 181, 2.2f, BLEND_OPAQUE, 1},
    [SCENE_DRAWS] = {draw_meshes, PROGRAM_LIT, 8000, 8, 4, 0.16f, BLEND_OPAQUE, 1},
    [SCENE_EFFECT] = {draw_meshes, PROGRAM_EFFECT, 64, 32, 16, 2.2f, BLEND_OPAQUE, 1},
    [SCENE_GLASS] = {draw_meshes, PROGRAM_LIT, 96, 24, 12, 3.0f, BLEND_OVER, 1},
    [SCENE_SPARKS] = {draw_sprites, PROGRAM_SPRITE, 300000, 0, 0, 0.05f, BLEND_OVER, 1},
    [SCENE_FIRE] = {draw_sprites, PROGRAM_FIRE, 4000, 0, 0, 0.6f, BLEND_DUAL, 1},
    [SCENE_FOLIAGE] = {draw_sprites, PROGRAM_SPRITE, 8000, 0, 0, 0.35f, BLEND_COVERAGE, 4},
    [SCENE_FRACTAL] = {draw_sprites, PROGRAM_FRACTAL, 32, 0, 0, 2.6f, BLEND_OPAQUE, 1},
    [SCENE_SHADOW] = {draw_shadowed, PROGRAM_SHADOWED, 48, 32, 16, 2.0f, BLEND_OPAQUE, 1},
    [SCENE_BLUR] = {draw_blurred, PROGRAM_BLUR, 24, 24, 12, 2.2f, BLEND_OPAQUE, 1},
    [SCENE_SKINNED] = {draw_meshes, PROGRAM_SKINNED, 40, 0, 0, 4.0f, BLEND_OPAQUE, 4},
};

const surface *scene_draw(scene *self, uint32_t frame) {
    self->desc->draw(self, frame);
    if (self->picture != self->target)
        renderer_resolve(self->r, self->picture, self->target);
    renderer_finish(self->r);
    return self->picture;
}

/* ---- Setting up ---- */

static void create_content(scene *self, const scene_options *options) {
    const scene_desc *desc = self->desc;
    const bool sprites = desc->draw == draw_sprites;
    uint32_t seed = options->seed;
    const uint32_t first_translucent = desc->blend != BLEND_OVER ? self->count : sprites ? 0 : self->count / 4;
    content_scatter(self->objects, self->count, desc->radius, first_translucent, &seed);
    for (int i = 0; i < MAP_COUNT; i++)
        self->maps[i] = content_texture(self->r, sprites ? 128 : 512, sprites, &seed);

    texture *own_map = NULL;
    self->shape = sprites       ? content_points(self->r, self->objects, self->count)
                  : desc->rings ? content_torus(self->r, desc->rings, desc->sides)
                                : content_skinned(self->r, options->model_path, &own_map);
    for (int i = 0; own_map && i < MAP_COUNT; i++)
        self->maps[i] = own_map;
    self->square = content_square(self->r);
}

static void create_surfaces(scene *self) {
    const uint32_t width = self->width, height = self->height, samples = self->desc->samples;
    const bool blurred = self->desc->draw == draw_blurred;
    self->target = renderer_create_surface(self->r, &(surface_desc){width, height, samples, COLOR_RGBA8, !blurred});
    self->picture =
        samples > 1 ? renderer_create_surface(self->r, &(surface_desc){width, height, 1, COLOR_RGBA8}) : self->target;
    if (self->desc->draw == draw_shadowed)
        self->scratch[0] =
            renderer_create_surface(self->r, &(surface_desc){SHADOW_SIZE, SHADOW_SIZE, 1, .depth = true});
    for (int i = 0; blurred && i < 2; i++)
        self->scratch[i] = renderer_create_surface(self->r, &(surface_desc){width, height, 1, COLOR_RGBA16F, i == 0});
}

scene *scene_create(renderer *r, const scene_options *options, arena *memory) {
    const float focal = 1.7320508f;
    scene *self = ARENA_NEW(memory, scene);
    *self = (scene){
        .r = r,
        .desc = &SCENES[options->id],
        .width = options->width,
        .height = options->height,
        .count = (uint32_t)(SCENES[options->id].objects * options->load),
        .constants = {.focal = {focal * (float)options->height / (float)options->width, focal},
                      .lights = {{-9, 6, 6}, {9, 6, 8}, {0, -7, 7}, {0, 2, 14}},
                      /* The light shines along (-0.28, -0.28, 1). */
                      .to_light = {{1 / 36.0f, 0, 0.28f / 36, -0.16f},
                                   {0, 1 / 24.0f, 0.28f / 24, -0.24f},
                                   {0, 0, 1 / 24.0f, -0.2f}}},
    };
    self->objects = ARENA_ARRAY(memory, object, self->count);
    create_content(self, options);
    create_surfaces(self);
    return self;
}
