/* Random draws agree with another implementation: OpenGL, which is llvmpipe on a machine without a GPU.
 *
 * They keep to what both APIs define. Corners lie on the subpixel grid inside the viewport, since clipping may round
 * either way. Lines only feed the geometry shaders, which treat their vertices alike, since OpenGL starts odd triangles
 * of a strip elsewhere. With several samples colours are flat, and points are left out, being round in OpenGL. */
#include "blend_equation.h"
#include "gl_context.h"

enum { SIZE = 32, VERTICES = 24, INDICES = 30, DRAWS = 3 };

static const char GLSL[] =
    "layout(location = 0) uniform bool is_flat;\n"
    "#define V Block { vec4 color; flat vec4 leading; }\n"
    "#ifdef vertex\n"
    "layout(location = 0) in vec4 position; layout(location = 1) in vec4 color; out V o;\n"
    "void main() { gl_Position = vec4(position.x, -position.y, position.zw); o.color = o.leading = color / (1 + "
    "gl_InstanceID); }\n"
    "#elif defined pixel\n"
    "in V v; layout(location = 0, index = 0) out vec4 s; layout(location = 0, index = 1) out vec4 s1;\n"
    "void main() { s = is_flat ? v.leading : v.color; s1 = gl_FrontFacing ? s.gbar : 1 - s; if (v.leading.r < 0.05) "
    "discard; }\n"
    "#else\n"
    "layout(KIND) in; layout(triangle_strip, max_vertices = 7) out; in V v[]; out V o;\n"
    "void main() { vec4 low = vec4(9), high = vec4(-9), color = vec4(0);\n"
    "    for (int i = 0; i < v.length(); i++) {\n"
    "        vec4 p = gl_in[i].gl_Position / gl_in[i].gl_Position.w * vec4(1, -1, 1, 1);\n"
    "        low = min(low, p); high = max(high, p); color = max(color, v[i].color); }\n"
    "    for (int i = 0; i < 3 + gl_PrimitiveIDIn % 5; i++) {\n"
    "        vec4 p = (i & 1) != 0 ? high : low;\n"
    "        gl_Position = vec4(0.5 * p.x + 0.125 * (i - 3), -0.5 * p.y - 0.25 * (i % 3 - 1), p.z, 1);\n"
    "        o.color = o.leading = (i & 2) != 0 ? color : color.abgr; EmitVertex();\n"
    "        if (i == 3) EndPrimitive(); } }\n"
    "#endif\n";

#define HLSL_HEAD                                                                                                     \
    "bool is_flat; struct B { float4 position : SV_Position; float4 color : COLOR; nointerpolation float4 leading : " \
    "LEADING; };"

static const char HLSL_VERTEX[] =
    HLSL_HEAD "B main(float4 position : POSITION, float4 color : COLOR, uint i : SV_InstanceID) {"
              "    B o = {position, color / (1 + i), color / (1 + i)}; return o; }";
static const char HLSL_PIXEL[] =
    HLSL_HEAD "void main(B v, bool front : SV_IsFrontFace, out float4 s : SV_Target0, out float4 s1 : SV_Target1) {"
              "    s = is_flat ? v.leading : v.color; s1 = front ? s.gbar : 1 - s; if (v.leading.r < 0.05) discard; }";
static const char HLSL_GEOMETRY[] =
    HLSL_HEAD "[maxvertexcount(7)] void main(KIND B v[COUNT], uint id : SV_PrimitiveID, inout TriangleStream<B> s) {"
              "    float4 low = 9, high = -9, color = 0;"
              "    for (int k = 0; k < COUNT; k++) {"
              "        float4 p = v[k].position / v[k].position.w;"
              "        low = min(low, p); high = max(high, p); color = max(color, v[k].color); }"
              "    for (int i = 0; i < 3 + (int)id % 5; i++) {"
              "        float4 p = i & 1 ? high : low, c = i & 2 ? color : color.abgr;"
              "        B o = {0.5 * p.x + 0.125 * (i - 3), 0.5 * p.y + 0.25 * (i % 3 - 1), p.z, 1, c, c}; s.Append(o);"
              "        if (i == 3) s.RestartStrip(); } }";

typedef struct topology {
    scrim_topology ours;
    GLenum theirs;
    const char *hlsl, *glsl; /* the geometry shader's input; NULL for none */
    uint32_t size;
} topology;

static const topology TOPOLOGIES[] = {
    {SCRIM_TOPOLOGY_POINT_LIST, GL_POINTS},
    {SCRIM_TOPOLOGY_TRIANGLE_LIST, GL_TRIANGLES},
    {SCRIM_TOPOLOGY_TRIANGLE_STRIP, GL_TRIANGLE_STRIP},
    {SCRIM_TOPOLOGY_TRIANGLE_LIST_ADJ, GL_TRIANGLES_ADJACENCY},
    {SCRIM_TOPOLOGY_POINT_LIST, GL_POINTS, "point", "points", 1},
    {SCRIM_TOPOLOGY_LINE_LIST, GL_LINES, "line", "lines", 2},
    {SCRIM_TOPOLOGY_LINE_STRIP, GL_LINE_STRIP, "line", "lines", 2},
    {SCRIM_TOPOLOGY_TRIANGLE_STRIP, GL_TRIANGLE_STRIP, "triangle", "triangles", 3},
    {SCRIM_TOPOLOGY_LINE_LIST_ADJ, GL_LINES_ADJACENCY, "lineadj", "lines_adjacency", 4},
    {SCRIM_TOPOLOGY_LINE_STRIP_ADJ, GL_LINE_STRIP_ADJACENCY, "lineadj", "lines_adjacency", 4},
    {SCRIM_TOPOLOGY_TRIANGLE_LIST_ADJ, GL_TRIANGLES_ADJACENCY, "triangleadj", "triangles_adjacency", 6},
    {SCRIM_TOPOLOGY_TRIANGLE_STRIP_ADJ, GL_TRIANGLE_STRIP_ADJACENCY, "triangleadj", "triangles_adjacency", 6},
};

typedef struct random_draw {
    uint32_t topology;
    test_vertex vertices[VERTICES];
    uint32_t indices[INDICES];
    scrim_draw_desc desc;
    uint32_t is_flat, sample_mask;
    scrim_rasterizer_state rasterizer;
    scrim_rect scissor;
    scrim_depth_stencil_state depth_stencil;
    scrim_target_blend blend;
    rgba factor;
} random_draw;

/* ---- Making draws ---- */

static void choose_geometry(random_draw *draw) {
    draw->topology = rig.samples > 1 ? 1 + random_below(COUNT_OF(TOPOLOGIES) - 1) : random_below(COUNT_OF(TOPOLOGIES));
    for (uint32_t i = 0; i < VERTICES; i++) {
        /* Odd 128ths stay on the grid when the geometry shader halves them, and give no level edge through a sample,
         * where OpenGL leaves the choice open. */
        const double x = (random_below(SIZE * 128) | 1) / 128.0, y = (random_below(SIZE * 128) | 1) / 128.0,
                     z = random_between(0.1f, 0.9f);
        const rgba color = random_color(0, 1);
        draw->vertices[i] = with_w(vertex_at(x, y, z, color), (float)(1 << random_below(3)));
    }
    /* Each vertex is used once, so no two triangles tie in depth. */
    for (uint32_t i = 0; i < INDICES; i++)
        draw->indices[i] = UINT32_MAX;
    for (uint32_t i = 0; i < VERTICES; i++) {
        uint32_t place = random_below(INDICES);
        while (draw->indices[place] != UINT32_MAX)
            place = (place + 1) % INDICES;
        draw->indices[place] = i;
    }
    /* OpenGL implementations differ on whether a cut restarts the count of primitives. */
    const bool indexed = !TOPOLOGIES[draw->topology].hlsl && random_below(2);
    draw->desc = (scrim_draw_desc){TOPOLOGIES[draw->topology].ours, .indexed = indexed, .first = random_below(3)};
    draw->desc.count = (indexed ? INDICES : VERTICES) - draw->desc.first - random_below(3);
}

static scrim_stencil_face random_face(void) {
    scrim_stencil_face face = {.func = random_below(2) ? SCRIM_COMPARISON_ALWAYS : 1 + random_below(8)};
    face.fail_op = 1 + random_below(8);
    face.depth_fail_op = 1 + random_below(8);
    face.pass_op = 1 + random_below(8);
    return face;
}

static void choose_states(random_draw *draw) {
    draw->is_flat = rig.samples > 1 || !random_below(4);
    draw->sample_mask = rig.samples > 1 && random_below(2) ? random_below(16) : UINT32_MAX;
    draw->rasterizer.cull = 1 + random_below(3);
    draw->rasterizer.front_counter_clockwise = random_below(2);
    draw->rasterizer.scissor_enable = rig.samples == 1 && !random_below(4); /* llvmpipe lets samples leak past it */
    draw->scissor = (scrim_rect){.left = (int32_t)random_below(SIZE / 2), .top = 3, .right = SIZE - 5};
    draw->scissor.bottom = SIZE - (int32_t)random_below(SIZE / 2);

    scrim_depth_stencil_state *state = &draw->depth_stencil;
    state->depth_disable = !random_below(3);
    state->depth_write_disable = !random_below(3);
    state->depth_func = (scrim_comparison[]){SCRIM_COMPARISON_LESS, SCRIM_COMPARISON_LESS_EQUAL,
                                             SCRIM_COMPARISON_GREATER, SCRIM_COMPARISON_ALWAYS}[random_below(4)];
    state->stencil_enable = random_below(2);
    state->stencil_read_mask = 1 + random_below(255);
    state->stencil_write_mask = 1 + random_below(255);
    state->stencil_ref = random_below(4);
    state->front = random_face();
    state->back = random_face();
    /* A second instance ties with the first. */
    draw->desc.instance_count = state->depth_disable ? 1 + random_below(2) : 1;

    const scrim_blend src = nth_factor(random_below(BLEND_FACTOR_COUNT)),
                      dest = nth_factor(random_below(BLEND_FACTOR_COUNT));
    draw->blend = random_blend(src, dest, BLEND_FACTOR_COUNT);
    draw->blend.enable = random_below(4);
    draw->factor = random_color(0, 1);
}

/* ---- scrim ---- */

static void draw_with_scrim(const random_draw *draw) {
    const topology *shape = &TOPOLOGIES[draw->topology];
    if (shape->hlsl)
        use_shader("gs_4_0", arena_print(&rig.memory, "#define KIND %s\n#define COUNT %u\n%s", shape->hlsl, shape->size,
                                         HLSL_GEOMETRY));
    else
        SET(shader, SCRIM_STAGE_GEOMETRY, NULL);
    use_constants(SCRIM_STAGE_PIXEL, 0, &draw->is_flat, sizeof draw->is_flat);
    use_vertices(draw->vertices, VERTICES);
    SET(index_buffer, &(scrim_index_binding){make_buffer(draw->indices, sizeof draw->indices)});
    SET(rasterizer, &draw->rasterizer);
    SET(scissors, &draw->scissor, 1);
    SET(depth_stencil, &draw->depth_stencil);
    SET(blend, &(scrim_blend_state){.targets[0] = draw->blend});
    scrim_set_blend_factor(rig.device, CHANNELS(draw->factor));
    scrim_set_sample_mask(rig.device, draw->sample_mask);
    OK(scrim_draw, rig.device, &draw->desc);
}

/* ---- OpenGL, whose shaders flip y so that row 0 is the top one ---- */

static void enable(GLenum capability, bool on) { (on ? glEnable : glDisable)(capability); }

static void set_gl_face(GLenum side, const scrim_stencil_face *face, const scrim_depth_stencil_state *state) {
    static const GLenum OPS[] = {0,       GL_KEEP,   GL_ZERO,      GL_REPLACE,  GL_INCR,
                                 GL_DECR, GL_INVERT, GL_INCR_WRAP, GL_DECR_WRAP};
    glStencilFuncSeparate(side, GL_NEVER + face->func - 1, (GLint)state->stencil_ref, state->stencil_read_mask);
    glStencilOpSeparate(side, OPS[face->fail_op], OPS[face->depth_fail_op], OPS[face->pass_op]);
}

static void set_gl_blend(const scrim_target_blend *blend) {
    static const GLenum FACTORS[] = {0,
                                     GL_ZERO,
                                     GL_ONE,
                                     GL_SRC_COLOR,
                                     GL_ONE_MINUS_SRC_COLOR,
                                     GL_SRC_ALPHA,
                                     GL_ONE_MINUS_SRC_ALPHA,
                                     GL_DST_ALPHA,
                                     GL_ONE_MINUS_DST_ALPHA,
                                     GL_DST_COLOR,
                                     GL_ONE_MINUS_DST_COLOR,
                                     GL_SRC_ALPHA_SATURATE,
                                     0,
                                     0,
                                     GL_CONSTANT_COLOR,
                                     GL_ONE_MINUS_CONSTANT_COLOR,
                                     GL_SRC1_COLOR,
                                     GL_ONE_MINUS_SRC1_COLOR,
                                     GL_SRC1_ALPHA,
                                     GL_ONE_MINUS_SRC1_ALPHA};
    static const GLenum OPS[] = {0, GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX};
    enable(GL_BLEND, blend->enable);
    glBlendFuncSeparate(FACTORS[blend->src], FACTORS[blend->dest], FACTORS[blend->src_alpha],
                        FACTORS[blend->dest_alpha]);
    glBlendEquationSeparate(OPS[blend->op], OPS[blend->op_alpha]);
    glColorMask(blend->write_mask & 1, blend->write_mask >> 1 & 1, blend->write_mask >> 2 & 1, blend->write_mask >> 3);
}

static void set_gl_states(const random_draw *draw) {
    enable(GL_CULL_FACE, draw->rasterizer.cull != SCRIM_CULL_NONE);
    glCullFace(draw->rasterizer.cull == SCRIM_CULL_FRONT ? GL_FRONT : GL_BACK);
    glFrontFace(draw->rasterizer.front_counter_clockwise ? GL_CW : GL_CCW);
    enable(GL_SCISSOR_TEST, draw->rasterizer.scissor_enable);
    glScissor(draw->scissor.left, draw->scissor.top, draw->scissor.right - draw->scissor.left,
              draw->scissor.bottom - draw->scissor.top);
    const scrim_depth_stencil_state *state = &draw->depth_stencil;
    enable(GL_DEPTH_TEST, !state->depth_disable);
    glDepthMask(!state->depth_write_disable);
    glDepthFunc(GL_NEVER + state->depth_func - 1);
    enable(GL_STENCIL_TEST, state->stencil_enable);
    glStencilMask(state->stencil_write_mask);
    set_gl_face(GL_FRONT, &state->front, state);
    set_gl_face(GL_BACK, &state->back, state);
    set_gl_blend(&draw->blend);
    glBlendColor(draw->factor.r, draw->factor.g, draw->factor.b, draw->factor.a);
    glSampleMaski(0, draw->sample_mask);
}

static void draw_with_gl(const random_draw *draw, GLuint programs[]) {
    const topology *shape = &TOPOLOGIES[draw->topology];
    GLuint *program = &programs[shape->size];
    if (!*program)
        *program = gl_build_program(
            GLSL,
            (const char *[]){"vertex", shape->glsl ? arena_print(&rig.memory, "KIND %s", shape->glsl) : NULL, "pixel"});
    glUseProgram(*program);
    glUniform1i(0, (GLint)draw->is_flat);
    glBufferData(GL_ARRAY_BUFFER, sizeof draw->vertices, draw->vertices, GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof draw->indices, draw->indices, GL_STREAM_DRAW);
    set_gl_states(draw);
    const scrim_draw_desc *desc = &draw->desc;
    if (desc->indexed)
        glDrawElementsInstanced(shape->theirs, (GLsizei)desc->count, GL_UNSIGNED_INT,
                                (void *)(desc->first * sizeof(uint32_t)), (GLsizei)desc->instance_count);
    else
        glDrawArraysInstanced(shape->theirs, (GLint)desc->first, (GLsizei)desc->count, (GLsizei)desc->instance_count);
}

static GLuint make_gl_target(GLsizei samples) {
    GLuint framebuffer, planes[2];
    glCreateFramebuffers(1, &framebuffer);
    glCreateRenderbuffers(2, planes);
    glNamedRenderbufferStorageMultisample(planes[0], samples > 1 ? samples : 0, GL_RGBA16, SIZE, SIZE);
    glNamedRenderbufferStorageMultisample(planes[1], samples > 1 ? samples : 0, GL_DEPTH24_STENCIL8, SIZE, SIZE);
    glNamedFramebufferRenderbuffer(framebuffer, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, planes[0]);
    glNamedFramebufferRenderbuffer(framebuffer, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, planes[1]);
    return framebuffer;
}

static void open_gl(void) {
    const char *failure = gl_context_open();
    if (failure)
        fail_msg("%s", failure);
    GLuint array, buffers[2];
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    for (GLuint i = 0; i < 2; i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribPointer(i, 4, GL_FLOAT, GL_FALSE, sizeof(test_vertex),
                              (void *)(i * offsetof(test_vertex, color)));
    }
    glViewport(0, 0, SIZE, SIZE);
    glProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glEnable(GL_SAMPLE_MASK);
}

/* ---- Comparing ---- */

static void clear_both(GLuint framebuffer) {
    static const float GREY[] = {0.4f, 0.5f, 0.6f, 0.7f};
    OK(scrim_clear_color, rig.device, &rig.targets.color[0], GREY);
    OK(scrim_clear_depth_stencil, rig.device, &rig.targets.depth, SCRIM_CLEAR_DEPTH | SCRIM_CLEAR_STENCIL, 0.625f, 1);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glDisable(GL_SCISSOR_TEST);
    glColorMask(true, true, true, true);
    glDepthMask(true);
    glStencilMask(UINT8_MAX);
    glClearBufferfv(GL_COLOR, 0, GREY);
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 0.625f, 1);
}

/* Returns how many pixels were drawn to. */
static uint32_t compare_colors(GLuint framebuffer, GLuint resolved) {
    static rgba theirs[SIZE * SIZE];
    glDisable(GL_SCISSOR_TEST);
    glBlitNamedFramebuffer(framebuffer, resolved, 0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, resolved);
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_FLOAT, theirs);
    const scrim_subresource copy = {
        make_texture((scrim_texture_desc){.format = SCRIM_FORMAT_RGBA16_UNORM, .width = SIZE, .height = SIZE})};
    OK(scrim_resolve, copy, (scrim_subresource){rig.targets.color[0].texture});
    const picture ours = read_picture(copy);
    uint32_t drawn = 0;
    for (uint32_t i = 0; i < SIZE * SIZE; i++) {
        assert_pixel(ours, i % SIZE, i / SIZE, theirs[i], 1 / 255.0);
        drawn += fabsf(theirs[i].g - 0.5f) > 1e-3f;
    }
    return drawn;
}

static void compare_depth_and_stencil(GLuint framebuffer) {
    static uint32_t theirs[SIZE * SIZE];
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glReadPixels(0, 0, SIZE, SIZE, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, theirs);
    const uint32_t *ours = read_bytes((scrim_subresource){rig.targets.depth.texture});
    for (uint32_t i = 0; i < SIZE * SIZE; i++) {
        assert_int_equal(ours[i] >> 24, theirs[i] & 0xff);
        assert_near((ours[i] & 0xffffff) * 0x1p-24, (theirs[i] >> 8) * 0x1p-24, 1e-4);
    }
}

/* Each new state costs llvmpipe a compilation, which bounds the count. SCRIM_TEST_FRAMES asks for another. */
static void compare_frames(uint32_t samples) {
    const char *asked = getenv("SCRIM_TEST_FRAMES");
    const uint32_t frames = asked ? (uint32_t)strtoul(asked, NULL, 10) : 16;
    rig.random.state = samples;
    use_targets((target_desc){SIZE, SIZE, samples, SCRIM_FORMAT_RGBA16_UNORM, SCRIM_FORMAT_D24_UNORM_S8_UINT});
    use_shader("vs_4_0", HLSL_VERTEX);
    use_shader("ps_4_0", HLSL_PIXEL);
    open_gl();
    const GLuint framebuffer = make_gl_target((GLsizei)samples), resolved = make_gl_target(1);
    GLuint programs[SCRIM_PRIMITIVE_TRIANGLE_ADJ + 1] = {0};
    uint32_t drawn = 0;
    for (uint32_t frame = 0; frame < frames; frame++) {
        clear_both(framebuffer);
        for (uint32_t i = 0; i < DRAWS; i++) {
            random_draw draw = {0};
            choose_geometry(&draw);
            choose_states(&draw);
            draw_with_scrim(&draw);
            draw_with_gl(&draw, programs);
        }
        drawn += compare_colors(framebuffer, resolved);
        if (samples == 1)
            compare_depth_and_stencil(framebuffer);
    }
    assert_int_equal(glGetError(), GL_NO_ERROR);
    assert_true(drawn > frames * SIZE * SIZE / 10);
    gl_context_close();
}

DRAW_TEST(random_draws_agree_with_opengl_x1) { compare_frames(1); }
DRAW_TEST(random_draws_agree_with_opengl_x4) { compare_frames(4); }
