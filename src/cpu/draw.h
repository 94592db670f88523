/* A draw as it is recorded: all that the threads need, resolved and immutable, so that the caller may move on. */
#ifndef SCRIM_CPU_DRAW_H
#define SCRIM_CPU_DRAW_H

#include "cpu/shader/shader.h"
#include "cpu/surface.h"

/* What recorded draws may still be using waits on a list until they are done. */
typedef struct cpu_retiree {
    struct cpu_retiree *next;
    void (*release)(struct cpu_retiree *self);
} cpu_retiree;

/* Positions have 8 bits of fraction. Within the guard band, the difference of any two fits in 23 bits and a sign, which
 * lets edge functions step across a tile in 32 bits. */
enum { SUBPIXEL_BITS = 8, SUBPIXELS = 1 << SUBPIXEL_BITS, GUARD_LOW = -8000, GUARD_HIGH = 24000 };

/* A vertex on the screen. One that needs clipping has UNCLIPPED in x, and the planes that it is outside of in y. */
typedef struct screen_vertex {
    int32_t x, y;
    float z, inverse_w;
    float varyings[];
} screen_vertex;
#define UNCLIPPED INT32_MIN

/* Twice the area, positive when the corners run clockwise. */
static inline int64_t screen_area(const screen_vertex *a, const screen_vertex *b, const screen_vertex *c) {
    return (int64_t)(b->x - a->x) * (c->y - a->y) - (int64_t)(c->x - a->x) * (b->y - a->y);
}

/* Consecutive inputs of the pixel shader that are interpolated alike. */
typedef struct varying_run {
    uint32_t first, count;
    program_varying how;
} varying_run;

typedef struct cpu_program {
    cpu_retiree retiree;
    arena memory;
    linked_program linked;
    const cpu_shader *shaders[SCRIM_STAGE_COUNT];
    scrim_stage last_stage; /* before the rasterizer */
    /* Bytes of a screen_vertex, in which a point sprite's coordinates follow the varyings. */
    uint32_t vertex_stride;
    bool reads_point_coordinates;
    uint32_t slot_count; /* how many of the last stage's output slots clipping, points and stream output need */
    uint32_t stream_words[SCRIM_MAX_STREAM_BUFFERS]; /* in a vertex of each stream */
    bool uses_centroid;
    const varying_run *varying_runs; /* up to one with a count of 0 */
} cpu_program;

/* Any comparison of a with b, both from 0 to 2^30, as (int32_t)(a - b + offset) < limit. */
typedef struct range_test {
    uint32_t offset;
    int32_t limit;
} range_test;

/* Depth is compared as an integer: steps of a UNORM format, or the bits of a float that is not negative. */
typedef struct depth_test {
    bool enabled; /* depth, stencil or both */
    bool writes;  /* likewise */
    float steps;  /* 0 for floats */
    int32_t value_mask, write_mask;
    range_test compare;
    range_test stencil_compare[2]; /* front, back */
} depth_test;

typedef enum test_time {
    TEST_EARLY,          /* test and write while rasterizing */
    TEST_EARLY_AND_LATE, /* reject what is already hidden; test and write after the shader */
    TEST_LATE,
} test_time;

/* The colour factors that have kernels of their own, when they are added on an 8-bit target. */
#define USUAL_BLENDS(X)         \
    X(SRC_ALPHA, INV_SRC_ALPHA) \
    X(ONE, INV_SRC_ALPHA)       \
    X(SRC_ALPHA, ONE)           \
    X(ONE, ONE)                 \
    X(ZERO, SRC_COLOR)          \
    X(ONE, SRC1_COLOR)

typedef enum write_kernel {
    WRITE_UNBLENDED,
    WRITE_ANY_BLEND,
#define X(from, to) WRITE_##from##_##to,
    USUAL_BLENDS(X)
#undef X
} write_kernel;

/* Those kernels take each of alpha's factors as k[0] + k[1] * s.a + k[2] * s1.a. */
typedef struct alpha_factors {
    float source[3], destination[3];
} alpha_factors;

/* A colour target that a draw writes. */
typedef struct target_write {
    uint32_t slot;
    const format_info *format;
    const scrim_target_blend *blend;
    uint32_t words;
    uint32_t word_masks[4];
    bool whole;     /* every channel is written */
    bool bytes;     /* RGBA8_UNORM or BGRA8_UNORM, whose kernels number the channels by their bytes */
    bool swaps_red; /* so the latter */
    write_kernel kernel;
    alpha_factors alpha;
    float constant[4]; /* the blend factor, clamped and ordered for this target */
} target_write;

static inline scrim_rect rect_intersect(scrim_rect a, scrim_rect b) {
    return (scrim_rect){MAX(a.left, b.left), MAX(a.top, b.top), MIN(a.right, b.right), MIN(a.bottom, b.bottom)};
}

typedef struct cpu_viewport {
    const struct cpu_state *state;
    float scale[3], offset[3];         /* to subpixels, and to depth */
    float guard_low[2], guard_high[2]; /* the guard band, in normalized coordinates */
    float min_depth, max_depth;
    scrim_rect bounds;
} cpu_viewport;

typedef struct cpu_state {
    const cpu_program *program;
    backend_output output;
    depth_test depth;
    test_time test_time;
    bool trims_coverage;   /* after the shader, by discard, SV_Coverage or alpha-to-coverage */
    bool shades;           /* quads have work left once they are rasterized */
    bool overwrites;       /* and leave nothing of what was below */
    bool needs_facing;     /* for stencil, the shader or a trace */
    bool finds_rectangles; /* among what the geometry shader emits */
    bool one_by_one;       /* each primitive needs vertices of its own */
    /* When late tests leave each sample to the primitive of least depth, whatever their order, 1; of greatest, -1. */
    int32_t nearer_wins;
    uint32_t sample_cells; /* the sample mask, as the coverage of eight cells */
    uint32_t target_count, viewport_count;
    target_write targets[SCRIM_MAX_TARGETS];
    cpu_viewport viewports[];
} cpu_state;

typedef struct cpu_attribute {
    const uint8_t *data; /* NULL when unbound */
    const format_info *format;
    uint32_t stride, element_count, instance_step;
} cpu_attribute;

/* The indices between two cuts. */
typedef struct index_run {
    uint32_t start, count, first_primitive;
} index_run;

typedef struct cpu_draw {
    const cpu_state *state;
    const cpu_attribute *attributes;
    const cpu_bindings *bindings[SCRIM_STAGE_COUNT];
    scrim_draw_desc desc;
    const uint8_t *indices;           /* from the draw's first */
    uint32_t index_size, index_count; /* how many of them the buffer holds */
    const index_run *runs;            /* NULL when nothing cuts the draw */
    uint32_t run_count;
    uint32_t primitives; /* in each instance */
    uint32_t number;     /* in a trace */
    /* The draws of a pass lie end to end on a line of estimated work, which is cut into chunks for the threads. */
    uint32_t weight;
    uint64_t first_work;
} cpu_draw;

/* Derives the state of a draw. `state` has room for the viewports. */
void state_derive(cpu_state *state, const backend_state *from, bool tracing);

/* For a triangle of this greatest depth slope per pixel, and greatest magnitude of depth. */
float state_depth_bias(const cpu_state *state, float slope, float largest_depth);

#endif
