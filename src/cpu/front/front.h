/* The front end: from a draw's indices to triangles in bins.
 *
 * A chunk's primitives are taken a piece at a time. Assembly finds the piece's distinct vertices; these are shaded in
 * batches and projected; and whole vectors of triangles are then culled and binned. Whatever needs more than that
 * (clipping, points, lines, a layer or an ID of its own) goes one primitive at a time through primitive.c. */
#ifndef SCRIM_CPU_FRONT_FRONT_H
#define SCRIM_CPU_FRONT_FRONT_H

#include "cpu/pass.h"

enum {
    MAX_LANES = 16,
    PIECE_CORNERS = 3 * 4096,
    PIECE_BYTES = 1 << 20, /* of its vertices, in either form */
};

/* The planes that a vertex can be outside of. */
enum outcode {
    OUTSIDE_GUARD = 1, /* four bits: low x, high x, low y, high y */
    OUTSIDE_NEAR = 1 << 4,
    OUTSIDE_FAR = 1 << 5,
    OUTSIDE_W = 1 << 6,
    OUTSIDE_DISTANCE = 1 << 7, /* a bit for each clip distance, then each cull distance */
    NOT_FINITE = OUTSIDE_DISTANCE << MAX_DISTANCES,
};
#define SMALLEST_W 0x1p-100f

/* Primitives of one or more instances, with their vertices numbered from 0. Arrays have room for a last vector. */
typedef struct piece {
    uint32_t primitive_count, vertex_count;
    scrim_primitive type;
    uint32_t first_primitive; /* within its instance; the rest follow on, and wrap with each instance */
    _Alignas(64) uint32_t corners[PIECE_CORNERS + 3 * MAX_LANES];
    _Alignas(64) uint32_t vertex_ids[PIECE_CORNERS + MAX_LANES];
    _Alignas(64) uint32_t instance_ids[PIECE_CORNERS + MAX_LANES];
} piece;

/* The last stage's vertices, in two forms with the same numbering. */
typedef struct shaded_vertices {
    vertex_group *group; /* projected */
    size_t heap_bytes;   /* 0 when the group is in scratch memory, so that primitives must be binned from copies */
    float *slots;        /* the first cpu_program.slot_count outputs of each, as the shader wrote them */
    uint32_t slot_count;
} shaded_vertices;

static inline const float *shaded_slots(const shaded_vertices *vertices, uint32_t index) {
    return vertices->slots + (size_t)index * vertices->slot_count;
}

enum { VERTEX_CACHE_SIZE = 2048 };

typedef struct front_scratch {
    piece piece;
    uint16_t vertex_cache[VERTEX_CACHE_SIZE];
    /* The primitives that a batch of geometry shaders emitted, and the input primitive of each. */
    _Alignas(64) uint32_t emitted[PIECE_CORNERS + 3 * MAX_LANES];
    uint32_t emitted_ids[PIECE_CORNERS];

    uint8_t *geometry_inputs, *slots, *group; /* PIECE_BYTES each, and a margin */
    uint8_t *uniforms[2];                     /* the vertex and geometry shaders' */
    size_t uniform_bytes;
    const void *pixel_uniforms;
    const cpu_bindings *prepared[SCRIM_STAGE_COUNT];
} front_scratch;

bool front_reserve(front_scratch **scratch, size_t uniform_bytes);
void front_free(front_scratch *scratch);
void front_begin_round(front_scratch *scratch);

/* Makes the uniforms of the draw's stages, unless they are the previous draw's. */
bool front_prepare(cpu_worker *worker, const cpu_draw *draw);

/* `vertex_count` includes what whole vectors store past the last vertex. */
bool front_begin_vertices(cpu_worker *worker, const cpu_draw *draw, scrim_primitive type, uint32_t vertex_count,
                          shaded_vertices *vertices);

static inline bool front_culls_by_vector(const cpu_state *state, scrim_primitive type) {
    return type == SCRIM_PRIMITIVE_TRIANGLE && !state->one_by_one && !state->output.rasterizer.wireframe;
}

static inline uint32_t front_geometry_input_stride(const cpu_program *program) {
    return MAX(program->linked.stages[SCRIM_STAGE_VERTEX].varying_count, 4) * sizeof(float);
}

/* How many of the last stage's vertices fit the scratch memory. */
static inline uint32_t front_output_capacity(const cpu_program *program) {
    return PIECE_BYTES / MAX(program->vertex_stride, program->slot_count * sizeof(float));
}

static inline bool keeps_winding(const scrim_rasterizer_state *rasterizer, bool clockwise) {
    return rasterizer->cull != (clockwise != rasterizer->front_counter_clockwise ? SCRIM_CULL_FRONT : SCRIM_CULL_BACK);
}

/* ---- assemble.c ---- */

uint32_t assemble_primitive_count(scrim_topology topology, uint32_t vertices);

/* Finds the cuts among a draw's indices, and sets its runs and its count of primitives. */
bool assemble_find_runs(cpu_draw *draw, cpu_heap *heap);

/* Sizes the piece: up to `count` primitives from `first` on, within one instance and `vertex_limit` corners. */
void assemble_begin_piece(piece *out, const cpu_draw *draw, uint64_t first, uint64_t count, uint32_t vertex_limit);

/* Whether the piece's corners are simply consecutive indices, which a kernel reads faster. */
bool assemble_is_plain_list(const cpu_draw *draw, const piece *out);

static inline uint32_t assemble_primitive_id(const piece *from, const cpu_draw *draw, uint32_t n) {
    return (uint32_t)(((uint64_t)from->first_primitive + n) % draw->primitives);
}

/* Sets each corner to its vertex's ID. */
void assemble_read_corners(piece *out, const cpu_draw *draw);

/* Lists the vertices that the corners name, most of them once only, and renumbers the corners to match. */
void assemble_merge_vertices(front_scratch *scratch);

/* Extends a piece that is a whole instance with further ones, so that small meshes still fill batches. */
void assemble_repeat_instances(piece *out, const cpu_draw *draw, uint64_t count, uint32_t vertex_limit);

/* Appends the primitives in the strips that one lane of a geometry shader emitted to one stream. Its vertex n has its
 * flags at flags[n * flag_stride], and is numbered first_vertex + n. Returns the end of the corners. */
uint32_t *assemble_strips(uint32_t *corners, scrim_primitive type, uint32_t stream, const uint32_t *flags,
                          uint32_t flag_stride, uint32_t first_vertex, uint32_t vertex_count);

/* ---- primitive.c ---- */

/* Clips, culls and bins one primitive, from vertices of its own. */
void primitive_place(cpu_worker *worker, const shaded_vertices *vertices, scrim_primitive type, const uint32_t *corners,
                     uint32_t id);

#endif
