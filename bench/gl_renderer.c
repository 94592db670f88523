/* The renderer on OpenGL: the peer that scrim is measured against. The shaders flip y, so that row 0 is the top one
 * and OpenGL's counter-clockwise front faces are clockwise in the picture. */
#include "gl_context.h"
#include "renderer.h"

extern const char SCENES_GLSL[];

struct mesh {
    GLuint array;
    GLenum mode;
    GLsizei count;
    bool indexed;
};

struct texture {
    GLuint name;
};

struct surface {
    GLuint framebuffer;
    GLsizei width, height;
    texture sampled;
};

typedef struct gl_program {
    GLuint name;
    GLint constants[CONSTANT_SLOT_COUNT];
} gl_program;

struct renderer {
    arena *memory;
    gl_program programs[PROGRAM_COUNT];
    const gl_program *current;
    const mesh *bound;
};

renderer *renderer_open(const renderer_options *options, arena *memory) {
    if (options->sorted)
        errx(EXIT_USAGE, "OpenGL cannot sort fragments");
    /* llvmpipe's count leaves out the thread that calls it, which shades the vertices. */
    if (options->threads)
        setenv("LP_NUM_THREADS", arena_print(memory, "%u", options->threads > 1 ? options->threads : 0), true);
    const char *failure = gl_context_open();
    if (failure)
        errx(EXIT_FAILURE, "%s", failure);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glClearColor(BACKGROUND[0], BACKGROUND[1], BACKGROUND[2], BACKGROUND[3]);
    renderer *self = ARENA_NEW(memory, renderer);
    self->memory = memory;
    return self;
}

void renderer_close(renderer *self) {
    (void)self;
    const GLenum error = glGetError();
    if (error != GL_NO_ERROR)
        errx(EXIT_FAILURE, "OpenGL reported error 0x%x", error);
    gl_context_close();
}

const char *renderer_name(const renderer *self) {
    return arena_print(self->memory, "%s, %s", glGetString(GL_RENDERER), glGetString(GL_VERSION));
}

/* ---- Objects ---- */

static GLuint create_buffer(const void *data, size_t size) {
    GLuint buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    return buffer;
}

mesh *renderer_create_mesh(renderer *self, const mesh_desc *desc) {
    mesh *shape = ARENA_NEW(self->memory, mesh);
    *shape = (mesh){.mode = desc->points ? GL_POINTS : GL_TRIANGLES,
                    .count = (GLsizei)(desc->indices ? desc->index_count : desc->vertex_count),
                    .indexed = desc->indices};
    glCreateVertexArrays(1, &shape->array);
    const GLuint vertices = create_buffer(desc->vertices, (size_t)desc->vertex_count * mesh_stride(desc));
    glVertexArrayVertexBuffer(shape->array, 0, vertices, 0, (GLsizei)mesh_stride(desc));
    if (desc->indices)
        glVertexArrayElementBuffer(shape->array,
                                   create_buffer(desc->indices, desc->index_count * sizeof *desc->indices));
    for (GLuint i = 0, offset = 0; desc->attributes[i].semantic;
         offset += desc->attributes[i++].floats * sizeof(float)) {
        glEnableVertexArrayAttrib(shape->array, i);
        glVertexArrayAttribFormat(shape->array, i, (GLint)desc->attributes[i].floats, GL_FLOAT, GL_FALSE, offset);
        glVertexArrayAttribBinding(shape->array, i, 0);
    }
    return shape;
}

texture *renderer_create_texture(renderer *self, uint32_t width, uint32_t height, const uint8_t *texels) {
    texture *map = ARENA_NEW(self->memory, texture);
    glCreateTextures(GL_TEXTURE_2D, 1, &map->name);
    glTextureStorage2D(map->name, 32 - __builtin_clz(width | height), GL_RGBA8, (GLsizei)width, (GLsizei)height);
    glTextureSubImage2D(map->name, 0, 0, 0, (GLsizei)width, (GLsizei)height, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glGenerateTextureMipmap(map->name);
    glTextureParameteri(map->name, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return map;
}

static GLuint attach_plane(const surface *target, GLenum attachment, GLenum format, GLsizei samples) {
    GLuint plane;
    glCreateTextures(samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D, 1, &plane);
    if (samples > 1) {
        glTextureStorage2DMultisample(plane, samples, format, target->width, target->height, GL_TRUE);
    } else {
        glTextureStorage2D(plane, 1, format, target->width, target->height);
        glTextureParameteri(plane, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTextureParameteri(plane, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTextureParameteri(plane, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
        if (attachment == GL_DEPTH_ATTACHMENT)
            glTextureParameteri(plane, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    }
    glNamedFramebufferTexture(target->framebuffer, attachment, plane, 0);
    return plane;
}

surface *renderer_create_surface(renderer *self, const surface_desc *desc) {
    surface *created = ARENA_NEW(self->memory, surface);
    created->width = (GLsizei)desc->width;
    created->height = (GLsizei)desc->height;
    glCreateFramebuffers(1, &created->framebuffer);
    if (desc->depth)
        created->sampled.name =
            attach_plane(created, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, (GLsizei)desc->samples);
    if (desc->color)
        created->sampled.name = attach_plane(
            created, GL_COLOR_ATTACHMENT0, desc->color == COLOR_RGBA8 ? GL_RGBA8 : GL_RGBA16F, (GLsizei)desc->samples);
    return created;
}

const texture *renderer_surface_texture(const surface *source) { return &source->sampled; }

/* ---- Frames ---- */

void renderer_begin_pass(renderer *self, const surface *target) {
    (void)self;
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, target->width, target->height);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void renderer_use_program(renderer *self, program_id program) {
    static const char *const ARRAYS[CONSTANT_SLOT_COUNT] = {"frame", "object", "bones"};
    gl_program *used = &self->programs[program];
    if (!used->name) {
        used->name = gl_build_program(SCENES_GLSL, PROGRAM_SHADERS[program]);
        for (constant_slot slot = 0; slot < CONSTANT_SLOT_COUNT; slot++)
            used->constants[slot] = glGetUniformLocation(used->name, ARRAYS[slot]);
    }
    glUseProgram(used->name);
    self->current = used;
}

void renderer_set_blend(renderer *self, blend_mode blend) {
    (void)self;
    const bool blended = blend == BLEND_OVER || blend == BLEND_DUAL;
    (blended ? glEnable : glDisable)(GL_BLEND);
    (blend == BLEND_COVERAGE ? glEnable : glDisable)(GL_SAMPLE_ALPHA_TO_COVERAGE);
    glDepthMask(!blended);
    if (blended)
        glBlendFuncSeparate(blend == BLEND_OVER ? GL_SRC_ALPHA : GL_ONE,
                            blend == BLEND_OVER ? GL_ONE_MINUS_SRC_ALPHA : GL_SRC1_COLOR, GL_ONE, GL_ZERO);
}

void renderer_set_constants(renderer *self, constant_slot slot, const void *data, size_t size) {
    glUniform4fv(self->current->constants[slot], (GLsizei)(size / sizeof(float[4])), data);
}

void renderer_set_texture(renderer *self, uint32_t slot, const texture *map) {
    (void)self;
    glBindTextureUnit(slot, map->name);
}

void renderer_draw(renderer *self, const mesh *shape) {
    if (shape != self->bound)
        glBindVertexArray(shape->array);
    self->bound = shape;
    if (shape->indexed)
        glDrawElements(shape->mode, shape->count, GL_UNSIGNED_INT, NULL);
    else
        glDrawArrays(shape->mode, 0, shape->count);
}

void renderer_resolve(renderer *self, const surface *destination, const surface *source) {
    (void)self;
    glBlitNamedFramebuffer(source->framebuffer, destination->framebuffer, 0, 0, source->width, source->height, 0, 0,
                           source->width, source->height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void renderer_finish(renderer *self) {
    (void)self;
    glFinish();
}

void renderer_read(renderer *self, const surface *source, uint8_t *pixels) {
    (void)self;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source->framebuffer);
    glReadPixels(0, 0, source->width, source->height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}
