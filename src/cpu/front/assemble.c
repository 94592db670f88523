/* The input assembler: which vertices make each primitive, and which of those are the same. */
#include "cpu/front/front.h"

typedef struct topology_info {
    scrim_primitive type;
    uint8_t step; /* how many more vertices each primitive after the first takes */
} topology_info;

static const topology_info TOPOLOGIES[] = {
    [SCRIM_TOPOLOGY_POINT_LIST] = {SCRIM_PRIMITIVE_POINT, 1},
    [SCRIM_TOPOLOGY_LINE_LIST] = {SCRIM_PRIMITIVE_LINE, 2},
    [SCRIM_TOPOLOGY_LINE_STRIP] = {SCRIM_PRIMITIVE_LINE, 1},
    [SCRIM_TOPOLOGY_TRIANGLE_LIST] = {SCRIM_PRIMITIVE_TRIANGLE, 3},
    [SCRIM_TOPOLOGY_TRIANGLE_STRIP] = {SCRIM_PRIMITIVE_TRIANGLE, 1},
    [SCRIM_TOPOLOGY_LINE_LIST_ADJ] = {SCRIM_PRIMITIVE_LINE_ADJ, 4},
    [SCRIM_TOPOLOGY_LINE_STRIP_ADJ] = {SCRIM_PRIMITIVE_LINE_ADJ, 1},
    [SCRIM_TOPOLOGY_TRIANGLE_LIST_ADJ] = {SCRIM_PRIMITIVE_TRIANGLE_ADJ, 6},
    [SCRIM_TOPOLOGY_TRIANGLE_STRIP_ADJ] = {SCRIM_PRIMITIVE_TRIANGLE_ADJ, 2},
};

uint32_t assemble_primitive_count(scrim_topology topology, uint32_t vertices) {
    const topology_info info = TOPOLOGIES[topology];
    return vertices < info.type ? 0 : (vertices - info.type) / info.step + 1;
}

static uint32_t read_index(const cpu_draw *draw, uint32_t position) {
    if (!draw->desc.indexed)
        return position;
    uint32_t index = 0;
    if (position < draw->index_count && draw->index_size == 2)
        memcpy(&index, draw->indices + 2 * (size_t)position, 2);
    else if (position < draw->index_count)
        memcpy(&index, draw->indices + 4 * (size_t)position, 4);
    return index;
}

/* Counts the runs that hold a primitive, and lists them if there is a list. */
static uint32_t scan_runs(cpu_draw *draw, index_run *runs) {
    const uint32_t cut = draw->index_size == 2 ? UINT16_MAX : UINT32_MAX;
    uint32_t count = 0;
    draw->primitives = 0;
    for (uint64_t start = 0, end; start < draw->desc.count; start = end + 1) {
        for (end = start; end < draw->index_count && read_index(draw, (uint32_t)end) != cut;)
            end++;
        end = end < draw->index_count ? end : draw->desc.count;
        const uint32_t primitives = assemble_primitive_count(draw->desc.topology, (uint32_t)(end - start));
        if (primitives && runs)
            runs[count] = (index_run){(uint32_t)start, (uint32_t)(end - start), draw->primitives};
        count += primitives > 0;
        draw->primitives += primitives;
    }
    return count;
}

bool assemble_find_runs(cpu_draw *draw, cpu_heap *heap) {
    draw->run_count = scan_runs(draw, NULL);
    index_run *runs = heap_alloc(heap, draw->run_count * sizeof *runs);
    if (runs)
        scan_runs(draw, runs);
    draw->runs = runs;
    return runs;
}

static void triangle_strip_corners(uint32_t first, bool odd, uint32_t corners[3]) {
    corners[0] = first;
    corners[1] = first + 1 + odd;
    corners[2] = first + 2 - odd;
}

/* The places in its run of the vertices of primitive n, of `total`. */
static void locate(scrim_topology topology, uint32_t n, uint32_t total, uint32_t places[6]) {
    const topology_info info = TOPOLOGIES[topology];
    const uint32_t first = n * info.step;
    if (topology == SCRIM_TOPOLOGY_TRIANGLE_STRIP) {
        triangle_strip_corners(first, n & 1, places);
    } else if (topology == SCRIM_TOPOLOGY_TRIANGLE_STRIP_ADJ) {
        const uint32_t behind = n == 0 ? 1 : first - 2, ahead = first + (n + 1 == total ? 5 : 6);
        const uint32_t even[6] = {first, behind, first + 2, ahead, first + 4, first + 3};
        const uint32_t odd[6] = {first, first + 3, first + 4, ahead, first + 2, behind};
        memcpy(places, n & 1 ? odd : even, sizeof even);
    } else {
        for (uint32_t i = 0; i < info.type; i++)
            places[i] = first + i;
    }
}

static const index_run *run_holding(const cpu_draw *draw, uint32_t primitive) {
    uint32_t low = 0;
    for (uint32_t high = draw->run_count; high - low > 1;) {
        const uint32_t middle = (low + high) / 2;
        *(draw->runs[middle].first_primitive <= primitive ? &low : &high) = middle;
    }
    return &draw->runs[low];
}

/* Without a geometry shader, adjacent vertices are left out. */
void assemble_read_corners(piece *out, const cpu_draw *draw) {
    const scrim_primitive given = TOPOLOGIES[draw->desc.topology].type;
    const uint32_t skip = given == SCRIM_PRIMITIVE_LINE_ADJ && out->type != given;
    const uint32_t spacing = given == SCRIM_PRIMITIVE_TRIANGLE_ADJ && out->type != given ? 2 : 1;
    const index_run whole = {0, draw->desc.count, 0};
    const index_run *run = draw->runs ? run_holding(draw, out->first_primitive) : &whole;
    uint32_t *corner = out->corners, n = out->first_primitive - run->first_primitive;
    for (uint32_t left = out->primitive_count; left > 0; run += run != &whole, n = 0)
        for (const uint32_t total = assemble_primitive_count(draw->desc.topology, run->count); n < total && left > 0;
             n++, left--) {
            uint32_t places[6] = {0};
            locate(draw->desc.topology, n, total, places);
            for (uint32_t place = skip; place + skip < given; place += spacing)
                *corner++ = read_index(draw, run->start + places[place]);
        }
}

bool assemble_is_plain_list(const cpu_draw *draw, const piece *out) {
    const topology_info info = TOPOLOGIES[draw->desc.topology];
    return !draw->runs && info.step == info.type && info.type == out->type &&
           (!draw->desc.indexed || (out->first_primitive + out->primitive_count) * out->type <= draw->index_count);
}

void assemble_merge_vertices(front_scratch *scratch) {
    piece *out = &scratch->piece;
    uint32_t distinct = 0;
    /* An entry left by another piece is harmless, since a hit is checked against this piece's vertices. */
    for (uint32_t i = 0; i < out->primitive_count * out->type; i++) {
        const uint32_t id = out->corners[i];
        uint16_t *cached = &scratch->vertex_cache[id % VERTEX_CACHE_SIZE];
        out->vertex_ids[distinct] = id;
        const uint32_t candidate = MIN(*cached, distinct);
        const uint32_t number = out->vertex_ids[candidate] == id ? candidate : distinct;
        distinct += number == distinct;
        out->corners[i] = number;
        *cached = (uint16_t)number;
    }
    out->vertex_count = distinct;
}

void assemble_begin_piece(piece *out, const cpu_draw *draw, uint64_t first, uint64_t count, uint32_t vertex_limit) {
    const scrim_primitive given = TOPOLOGIES[draw->desc.topology].type;
    const bool drops_adjacency =
        given > SCRIM_PRIMITIVE_TRIANGLE && draw->state->program->last_stage == SCRIM_STAGE_VERTEX;
    out->type = drops_adjacency ? given / 2 : given;
    out->first_primitive = (uint32_t)(first % draw->primitives);
    out->primitive_count = (uint32_t)MIN(MIN(count, draw->primitives - out->first_primitive), vertex_limit / out->type);
}

void assemble_repeat_instances(piece *out, const cpu_draw *draw, uint64_t count, uint32_t vertex_limit) {
    if (out->primitive_count < draw->primitives || count < 2 * (uint64_t)draw->primitives)
        return;
    const uint32_t corners = out->primitive_count * out->type, vertices = out->vertex_count;
    const uint32_t instances = (uint32_t)MIN(count / draw->primitives, vertex_limit / MAX(corners, vertices));
    for (uint32_t instance = 1; instance < instances; instance++) {
        for (uint32_t i = 0; i < corners; i++)
            out->corners[instance * corners + i] = out->corners[i] + instance * vertices;
        for (uint32_t i = 0; i < vertices; i++) {
            out->vertex_ids[instance * vertices + i] = out->vertex_ids[i];
            out->instance_ids[instance * vertices + i] = out->instance_ids[0] + instance;
        }
    }
    out->primitive_count *= instances;
    out->vertex_count *= instances;
}

uint32_t *assemble_strips(uint32_t *corners, scrim_primitive type, uint32_t stream, const uint32_t *flags,
                          uint32_t flag_stride, uint32_t first_vertex, uint32_t vertex_count) {
    uint32_t length = 0;
    for (uint32_t vertex = first_vertex; vertex < first_vertex + vertex_count; vertex++, flags += flag_stride) {
        /* Only points may go to several streams, so the vertices of a strip are always consecutive. */
        if ((*flags & EMITTED_STREAM_MASK) != stream)
            continue;
        length = *flags & EMITTED_STARTS_STRIP ? 1 : length + 1;
        if (length < type)
            continue;
        if (type == SCRIM_PRIMITIVE_TRIANGLE) {
            triangle_strip_corners(vertex - 2, length % 2 == 0, corners);
        } else {
            corners[0] = vertex + 1 - type;
            corners[type - 1] = vertex;
        }
        corners += type;
    }
    return corners;
}
