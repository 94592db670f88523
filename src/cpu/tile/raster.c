/* Sets triangles up a vector at a time, then scans each over blocks of cells: exact coverage, and the early tests.
 *
 * A block is a vector's worth of quads in a row, or one quad when its samples fill a vector or more. */
#include "cpu/tile/kernels.h"

/* An edge function counts in whole pixels from the centre of the first block's first pixel. Its value there is clamped,
 * far enough from zero that no step within a tile changes its sign, and `fraction` keeps the sixteenths. */
typedef struct edge_setup {
    vint a, b, value, fraction;
} edge_setup;

typedef struct raster_setup {
    edge_setup edges[3];
    vint first_x, first_y, last_x, last_y; /* pixels of the tile; the first are aligned to a block */
    vfloat x, y, z, z_dx, z_dy;            /* x and y of that first pixel, from the first corner */
    scrim_rect limits;
    uint32_t visible, general; /* a bit for each triangle */
} raster_setup;

INLINE int32_t block_quads(uint32_t samples) { return (int32_t)MAX(QUADS / samples, 1); }

INLINE edge_setup set_up_edge(vint a, vint b, vint dx, vint dy) {
    const vint whole_x = (dx + SUBPIXELS / 2) >> SUBPIXEL_BITS, whole_y = (dy + SUBPIXELS / 2) >> SUBPIXEL_BITS;
    const vint rest = a * (dx - whole_x * SUBPIXELS) + b * (dy - whole_y * SUBPIXELS) + v_fill_bias(a, b);
    const wide_sum whole = v_wide_sum(a, whole_x, b, whole_y);
    const vint far = vi_select(whole.estimate < 0, vi_splat(-(1 << 30)), vi_splat(1 << 30));
    const vint value = vi_select(v_abs(whole.estimate) > 0x1p30f, far, vi_wrap_add(whole.low, rest >> SUBPIXEL_BITS));
    return (edge_setup){a, b, value, rest >> 4 & 15};
}

INLINE void set_up_bounds(const tile_scratch *tile, const cpu_viewport *viewport, const vint x[3], const vint y[3],
                          raster_setup *setup) {
    const int32_t reach = tile->worker->pass->sample_reach, width = 2 * block_quads(tile->samples);
    const scrim_rect bounds = rect_intersect(viewport->bounds, tile->window);
    const scrim_rect limits = setup->limits =
        (scrim_rect){bounds.left - tile->x, bounds.top - tile->y, bounds.right - tile->x, bounds.bottom - tile->y};
    vint first_x, first_y, last_x, last_y;
    v_pixel_range(x, reach, &first_x, &last_x);
    v_pixel_range(y, reach, &first_y, &last_y);
    const vint left = vi_max(first_x, vi_splat(limits.left)), top = vi_max(first_y, vi_splat(limits.top));
    setup->last_x = vi_min(last_x, vi_splat(limits.right - 1));
    setup->last_y = vi_min(last_y, vi_splat(limits.bottom - 1));
    setup->first_x = left & -width;
    setup->first_y = top & -2;
    setup->visible = v_bits(~((setup->last_x - left) | (setup->last_y - top)));

    /* Where a limit cuts through blocks, the triangles that cross it need each pixel checked. */
    setup->general = 0;
    if ((limits.left | limits.right) & (width - 1) || (limits.top | limits.bottom) & 1)
        setup->general =
            v_bits((first_x != left) | (first_y != top) | (last_x != setup->last_x) | (last_y != setup->last_y));
}

static vfloat depth_bias(const tile_triangle *triangles, uint32_t count, vfloat slope, vfloat largest) {
    vfloat bias = {0};
    for (uint32_t lane = 0; lane < count; lane++)
        if (!triangles[lane].group->flags)
            bias[lane] = state_depth_bias(triangles->group->viewport->state, slope[lane], largest[lane]);
    return bias;
}

/* Returns a bit for each triangle that runs clockwise. */
static uint32_t set_up(const tile_scratch *tile, tile_triangle *triangles, uint32_t count, raster_setup *setup) {
    const cpu_viewport *viewport = triangles->group->viewport;
    vint x[3], y[3];
    vfloat z[3], inverse_w[3];
    UNROLLED
    for (int corner = 0; corner < 3; corner++) {
        vfloat fields[4];
        UNROLLED
        for (uint32_t lane = 0; lane < 4; lane++) {
            const void *vertices[QUADS];
            UNROLLED
            for (uint32_t quad = 0; quad < QUADS; quad++)
                vertices[quad] = triangles[MIN(4 * quad + lane, count - 1)].corners[corner];
            fields[lane] = v_load_quads(vertices, 0);
        }
        v_transpose(fields);
        x[corner] = (vint)fields[0] - tile->x * SUBPIXELS;
        y[corner] = (vint)fields[1] - tile->y * SUBPIXELS;
        z[corner] = fields[2];
        inverse_w[corner] = fields[3];
    }
    set_up_bounds(tile, viewport, x, y, setup);

    const vint x1 = x[1] - x[0], y1 = y[1] - y[0], x2 = x[2] - x[0], y2 = y[2] - y[0];
    const vfloat area = v_area(x1, y1, x2, y2);
    const vint flip = area < 0;
    const vint origin_x = setup->first_x * SUBPIXELS + SUBPIXELS / 2,
               origin_y = setup->first_y * SUBPIXELS + SUBPIXELS / 2;
    UNROLLED
    for (int from = 0; from < 3; from++) {
        const int to = (from + 1) % 3;
        setup->edges[from] = set_up_edge(((y[from] - y[to]) ^ flip) - flip, ((x[to] - x[from]) ^ flip) - flip,
                                         origin_x - x[from], origin_y - y[from]);
    }

    const vfloat scale = (float)SUBPIXELS / area;
    const vfloat dx1 = v_to_float(y2) * scale, dy1 = v_to_float(-x2) * scale;
    const vfloat dx2 = v_to_float(-y1) * scale, dy2 = v_to_float(x1) * scale;
    const vfloat z1 = z[1] - z[0], z2 = z[2] - z[0], w1 = inverse_w[1] - inverse_w[0], w2 = inverse_w[2] - inverse_w[0];
    setup->z = z[0];
    setup->z_dx = v_fma(z1, dx1, z2 * dx2);
    setup->z_dy = v_fma(z1, dy1, z2 * dy2);
    const scrim_rasterizer_state *rasterizer = &viewport->state->output.rasterizer;
    if (rasterizer->depth_bias != 0 || rasterizer->slope_scaled_depth_bias != 0)
        setup->z += depth_bias(triangles, count, v_max(v_abs(setup->z_dx), v_abs(setup->z_dy)),
                               v_max(v_max(v_abs(z[0]), v_abs(z[1])), v_abs(z[2])));
    const vfloat corner_x = v_to_float(x[0] - SUBPIXELS / 2) * (1.0f / SUBPIXELS);
    const vfloat corner_y = v_to_float(y[0] - SUBPIXELS / 2) * (1.0f / SUBPIXELS);
    setup->x = v_to_float(setup->first_x) - corner_x;
    setup->y = v_to_float(setup->first_y) - corner_y;

    v_store_records(&triangles->x, sizeof *triangles, (vfloat[]){corner_x, corner_y, inverse_w[0], setup->z});
    v_store_records(&triangles->inverse_w_dx, sizeof *triangles,
                    (vfloat[]){v_fma(w1, dx1, w2 * dx2), v_fma(w1, dy1, w2 * dy2), setup->z_dx, setup->z_dy});
    v_store_records(&triangles->weight1_dx, sizeof *triangles,
                    (vfloat[]){dx1 * inverse_w[1], dy1 * inverse_w[1], dx2 * inverse_w[2], dy2 * inverse_w[2]});
    return v_bits(~flip);
}

/* The first and last blocks of each row that a triangle can touch. */
typedef struct row_spans {
    int32_t first[TILE_QUADS_ACROSS], last[TILE_QUADS_ACROSS];
} row_spans;

static void find_spans(const raster_setup *setup, int lane, int32_t width, int32_t columns, int32_t rows,
                       row_spans *spans) {
    for (int32_t row = 0; row < rows; row += LANES) {
        const vfloat y = v_to_float(2 * (v_lane_index() + row));
        vfloat first = v_splat(0), last = v_splat((float)(columns - 1));
        UNROLLED
        for (int i = 0; i < 3; i++) {
            const edge_setup *edge = &setup->edges[i];
            const float a = (float)edge->a[lane], b = (float)edge->b[lane];
            /* The most that the function can be within a row's first block, with room for rounding. */
            const float best =
                (float)edge->value[lane] + MAX(a * ((float)width - 0.5f), a * -0.5f) + MAX(b * 1.501f, b * -0.501f) + 2;
            const vfloat crossing = (best + b * y) * (-1 / (a * (float)width));
            first = v_select(vi_splat(-(a > 0)), v_max(crossing - 0.001f, first), first);
            last = v_select(vi_splat(-(a < 0)), v_min(crossing + 0.001f, last), last);
        }
        vi_store(spans->first + row, v_to_int(v_ceil(v_min(first, v_splat(TILE_SIZE)))));
        vi_store(spans->last + row, v_to_int(v_floor(v_max(last, v_splat(-1)))));
    }
}

/* What is the same for every triangle of a call. */
typedef struct scan_rules {
    const cpu_state *state;
    depth_test depth;
    vfloat min_depth, max_depth;
    bool tests, writes, stencil;
    uint32_t sample_cells;
} scan_rules;

typedef enum scan_kind {
    SCAN_PLAIN,   /* no depth test */
    SCAN_DEPTH,   /* the depth test alone */
    SCAN_GENERAL, /* stencil, the sample mask, a scissor within blocks, or lines */
} scan_kind;

enum { MAX_BLOCK_VECTORS = MAX_SAMPLES / QUADS };

/* One triangle's values in each vector of a block, and their steps from block to block. */
typedef struct scan_block {
    vuint edges[3][MAX_BLOCK_VECTORS];
    vfloat x[MAX_BLOCK_VECTORS], row_depth[MAX_BLOCK_VECTORS];
} scan_block;

INLINE vint within_limits(const cell_positions *pixels, int vector, scrim_rect limits, int32_t left, int32_t top) {
    const vint x = (vi_load(pixels->x + vector * LANES) >> 4) + left,
               y = (vi_load(pixels->y + vector * LANES) >> 4) + top;
    return (x >= limits.left) & (x < limits.right) & (y >= limits.top) & (y < limits.bottom);
}

INLINE void scan(tile_scratch *tile, const raster_setup *setup, int lane, uint32_t triangle, const scan_rules *rules,
                 const uint32_t samples, const scan_kind kind) {
    const int vectors = (int)MAX(samples / QUADS, 1), quads = block_quads(samples), width = 2 * quads;
    const cpu_pass *pass = tile->worker->pass;
    const bool whole_pixels = kind == SCAN_GENERAL && tile->triangles[triangle].group->flags & GROUP_WHOLE_PIXELS;
    const cell_positions *tested = whole_pixels ? &pass->pixel_positions : &pass->sample_positions;
    const int32_t left = setup->first_x[lane], top = setup->first_y[lane];
    const int32_t columns = (uint32_t)(setup->last_x[lane] - left) / width + 1,
                  rows = ((setup->last_y[lane] - top) >> 1) + 1;

    vuint origin[3][MAX_BLOCK_VECTORS], step_x[3], step_y[3];
    vfloat origin_x[MAX_BLOCK_VECTORS], y[MAX_BLOCK_VECTORS];
    UNROLLED
    for (int i = 0; i < 3; i++) {
        const edge_setup *edge = &setup->edges[i];
        const vint a = vi_splat(edge->a[lane]), b = vi_splat(edge->b[lane]);
        step_x[i] = (vuint)a * (uint32_t)width;
        step_y[i] = (vuint)b * 2;
        UNROLLED
        for (int v = 0; v < vectors; v++) {
            const vint offset = samples == 1 ? a * (vi_load(tested->x) >> 4) + (b & (vi_load(tested->y) != 0))
                                             : (a * vi_load(tested->x + v * LANES) +
                                                b * vi_load(tested->y + v * LANES) + edge->fraction[lane]) >>
                                                   4;
            origin[i][v] = (vuint)offset + (uint32_t)edge->value[lane];
        }
    }
    UNROLLED
    for (int v = 0; v < vectors; v++) {
        origin_x[v] = v_to_float(vi_load(pass->sample_positions.x + v * LANES)) * (1 / 16.0f) + setup->x[lane];
        y[v] = v_to_float(vi_load(pass->sample_positions.y + v * LANES)) * (1 / 16.0f) + setup->y[lane];
    }
    const vfloat z = v_splat(setup->z[lane]), z_dx = v_splat(setup->z_dx[lane]), z_dy = v_splat(setup->z_dy[lane]);

    row_spans spans;
    const bool wide = columns * vectors > 4 && rows > 2;
    if (wide)
        find_spans(setup, lane, width, columns, rows, &spans);

    listed_quad *out = tile->quads + tile->quad_count;
    uint8_t *const depth_cells = tile->cells[DEPTH_SLOT];
    for (int32_t row = 0; row < rows; row++) {
        const int32_t first = wide ? spans.first[row] : 0, last = wide ? spans.last[row] : columns - 1;
        scan_block block;
        UNROLLED
        for (int v = 0; v < vectors; v++) {
            UNROLLED
            for (int i = 0; i < 3; i++) {
                block.edges[i][v] = wide ? origin[i][v] + step_x[i] * (uint32_t)first : origin[i][v];
                origin[i][v] += step_y[i];
            }
            block.x[v] = wide ? origin_x[v] + (float)(first * width) : origin_x[v];
            block.row_depth[v] = v_depth_of_row(z, z_dy, y[v]);
            y[v] += 2;
        }
        uint32_t quad = (uint32_t)(((top >> 1) + row) * TILE_QUADS_ACROSS + (left >> 1) + first * quads);
        for (int32_t column = first; column <= last; column++, quad += quads) {
            uint32_t coverage = 0;
            UNROLLED
            for (int v = 0; v < vectors; v++) {
                vint covered = (vint)(block.edges[0][v] | block.edges[1][v] | block.edges[2][v]) >= 0;
                if (kind == SCAN_GENERAL)
                    covered &=
                        v_from_bits(rules->sample_cells >> v * LANES) &
                        within_limits(&pass->pixel_positions, v, setup->limits, left + column * width, top + 2 * row);
                if (kind == SCAN_DEPTH || (kind == SCAN_GENERAL && rules->tests)) {
                    uint8_t *cells = depth_cells + (size_t)(quad * samples + v * QUADS) * CELL_BYTES;
                    const vfloat depth =
                        v_clamp_depth(v_fma(z_dx, block.x[v], block.row_depth[v]), rules->min_depth, rules->max_depth);
                    const test_outcome outcome =
                        kind == SCAN_GENERAL && rules->stencil
                            ? KERNEL(test_depth_and_stencil)(rules->state, tile->front_facing[triangle], depth,
                                                             vi_load(cells), covered)
                            : v_test_depth(&rules->depth, depth, vi_load(cells), covered);
                    if (rules->writes)
                        vi_store(cells, outcome.stored);
                    covered = outcome.passed;
                }
                coverage |= v_bits(covered) << v * LANES;
                UNROLLED
                for (int i = 0; i < 3; i++)
                    block.edges[i][v] += step_x[i];
                block.x[v] += (float)width;
            }
            UNROLLED
            for (int q = 0; q < quads; q++) {
                const uint32_t own =
                    quads == 1 ? coverage : coverage >> 4 * samples * q & ((1U << 4 * samples % 32) - 1);
                *out = (listed_quad){own, (uint16_t)(quad + q), (uint16_t)triangle};
                out += own != 0;
            }
        }
    }
    if (rules->state->shades || tile->traced_quad != NO_QUAD)
        tile->quad_count = (uint32_t)(out - tile->quads);
}

static __attribute__((noinline)) void scan_general(tile_scratch *tile, const raster_setup *setup, int lane,
                                                   uint32_t triangle, const scan_rules *rules) {
    switch (tile->samples) {
    case 1: scan(tile, setup, lane, triangle, rules, 1, SCAN_GENERAL); break;
    case 2: scan(tile, setup, lane, triangle, rules, 2, SCAN_GENERAL); break;
    case 4: scan(tile, setup, lane, triangle, rules, 4, SCAN_GENERAL); break;
    default: scan(tile, setup, lane, triangle, rules, 8, SCAN_GENERAL); break;
    }
}

INLINE void scan_all(tile_scratch *tile, const raster_setup *setup, uint32_t first, const scan_rules *shared,
                     const uint32_t samples, const scan_kind kind) {
    const scan_rules rules = *shared;
    const vertex_group *current = NULL;
    for (uint32_t lanes = setup->visible; lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        const vertex_group *group = tile->triangles[first + lane].group;
        if (tile->quad_count >= tile->quad_limit && tile->span_count > 0) {
            KERNEL(drain_quads)(tile);
            current = NULL;
        }
        if (group != current)
            KERNEL(open_span)(tile, current = group);
        if (setup->general >> lane & 1 || (samples > 1 && group->flags & GROUP_WHOLE_PIXELS))
            scan_general(tile, setup, lane, first + lane, shared);
        else
            scan(tile, setup, lane, first + lane, &rules, samples, kind);
    }
}

static scan_rules rules_for(const tile_scratch *tile, const cpu_viewport *viewport) {
    const cpu_state *state = viewport->state;
    const test_time time = tile_test_time(tile, state);
    const bool tests = state->depth.enabled && time != TEST_LATE;
    /* A block of several quads has the mask once for each. The traced tile masks later, to show that it did. */
    uint32_t cells = tile->traced_quad == NO_QUAD ? state->sample_cells : UINT32_MAX;
    for (uint32_t bits = 4 * tile->samples; bits < 32; bits *= 2)
        cells |= cells << bits;
    return (scan_rules){.state = state,
                        .depth = state->depth,
                        .min_depth = v_splat(viewport->min_depth),
                        .max_depth = v_splat(viewport->max_depth),
                        .tests = tests,
                        .writes = time == TEST_EARLY && state->depth.writes,
                        .stencil = tests && state->output.depth_stencil.stencil_enable,
                        .sample_cells = cells};
}

INLINE void scan_at_samples(tile_scratch *tile, const raster_setup *setup, uint32_t first, const scan_rules *rules,
                            const uint32_t samples) {
    if (rules->tests)
        scan_all(tile, setup, first, rules, samples, SCAN_DEPTH);
    else
        scan_all(tile, setup, first, rules, samples, SCAN_PLAIN);
}

void KERNEL(rasterize)(tile_scratch *tile, uint32_t first, uint32_t count) {
    tile_triangle *triangles = tile->triangles + first;
    const scan_rules rules = rules_for(tile, triangles->group->viewport);
    raster_setup setup;
    const uint32_t clockwise = set_up(tile, triangles, count, &setup);
    setup.visible &= (1U << count) - 1;
    if (rules.stencil || rules.sample_cells != UINT32_MAX)
        setup.general = ALL_LANES;

    const uint32_t front = rules.state->output.rasterizer.front_counter_clockwise ? ~clockwise : clockwise;
    for (uint32_t lane = 0; rules.state->needs_facing && lane < count; lane++) {
        const uint32_t given = triangles[lane].group->flags & (GROUP_FRONT | GROUP_BACK);
        tile->front_facing[first + lane] = given ? given == GROUP_FRONT : front >> lane & 1;
    }

    switch (tile->samples) {
    case 1: scan_at_samples(tile, &setup, first, &rules, 1); break;
    case 2: scan_at_samples(tile, &setup, first, &rules, 2); break;
    case 4: scan_at_samples(tile, &setup, first, &rules, 4); break;
    default: scan_at_samples(tile, &setup, first, &rules, 8); break;
    }
}
