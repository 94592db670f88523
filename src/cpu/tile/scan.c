/* Scans each primitive over its blocks: exact coverage, the early tests, and an entry in the tile's list for whatever
 * is left. The loop is written once, and compiled for each sample count and kind of test. */
#include "cpu/tile/raster.h"

/* The first and last blocks of each row that a primitive can touch. */
typedef struct row_spans {
    int32_t first[TILE_QUADS_ACROSS], last[TILE_QUADS_ACROSS];
} row_spans;

static void find_spans(const raster_setup *setup, int lane, float width, row_spans *spans) {
    vfloat first[TILE_QUADS_ACROSS / LANES], last[TILE_QUADS_ACROSS / LANES];
    const int32_t vectors = (setup->rows[lane] + LANES - 1) / LANES;
    for (int32_t v = 0; v < vectors; v++) {
        first[v] = v_splat(0);
        last[v] = v_splat((float)(setup->columns[lane] - 1));
        const vfloat y = v_to_float(2 * (v_lane_index() + v * LANES));
        UNROLLED
        for (int i = 0; i < 3; i++) {
            const edge_setup *edge = &setup->edges[i];
            const vfloat a = v_to_float(vi_splat(edge->a[lane])), b = v_to_float(vi_splat(edge->b[lane]));
            /* The most that the function can be within a row's first block, with room for rounding. */
            const vfloat best = v_to_float(vi_splat(edge->value[lane])) + v_max(a * (width - 0.5f), a * -0.5f) +
                                v_max(b * 1.501f, b * -0.501f) + 2;
            const vfloat crossing = (best + b * y) / (a * -width);
            first[v] = v_select(a > 0, v_max(crossing - 0.001f, first[v]), first[v]);
            last[v] = v_select(a < 0, v_min(crossing + 0.001f, last[v]), last[v]);
        }
        vi_store(spans->first + v * LANES, v_to_int(v_ceil(v_min(first[v], v_splat(TILE_SIZE)))));
        vi_store(spans->last + v * LANES, v_to_int(v_floor(v_max(last[v], v_splat(-1)))));
    }
}

typedef enum scan_kind {
    SCAN_COVERAGE,
    SCAN_FLOAT_TEST,
    SCAN_FLOAT_TEST_AND_WRITE,
    SCAN_UNORM_TEST, /* and write, if the state does */
    SCAN_GENERAL,    /* stencil, the sample mask, and ragged bounds */
} scan_kind;

/* What is the same for every primitive of a call. */
typedef struct scan_rules {
    const cpu_viewport *viewport;
    bool tests, writes, stencil;
    uint32_t sample_cells;
} scan_rules;

enum { MAX_BLOCK_VECTORS = MAX_SAMPLES / QUADS };

/* One primitive's values in one vector of a block. */
typedef struct scan_vector {
    vuint edges[3];
    vfloat x, y;
} scan_vector;

INLINE scan_vector first_vector(const raster_setup *setup, int lane, const cell_positions *tested,
                                const cell_positions *samples, int v, bool single_sampled) {
    const vint x = vi_load(tested->x + v * LANES), y = vi_load(tested->y + v * LANES);
    scan_vector first = {.x = v_load(samples->x_in_pixels + v * LANES) + setup->x[lane],
                         .y = v_load(samples->y_in_pixels + v * LANES) + setup->y[lane]};
    UNROLLED
    for (int i = 0; i < 3; i++) {
        const edge_setup *edge = &setup->edges[i];
        const vint a = vi_splat(edge->a[lane]), b = vi_splat(edge->b[lane]);
        const vint offset =
            single_sampled ? a * (x >> 4) + (b & (y != 0)) : (a * x + b * y + edge->fraction[lane]) >> 4;
        first.edges[i] = (vuint)offset + (uint32_t)edge->value[lane];
    }
    return first;
}

/* All ones in the lanes of a block's vector that are outside the primitive's bounds. */
INLINE vint out_of_bounds(const raster_setup *setup, int lane, const cell_positions *pixels, int v, uint32_t quad) {
    const vint x = (vi_load(pixels->x + v * LANES) >> 4) + (int32_t)(quad % TILE_QUADS_ACROSS * 2);
    const vint y = (vi_load(pixels->y + v * LANES) >> 4) + (int32_t)(quad / TILE_QUADS_ACROSS * 2);
    return (x < setup->left[lane]) | (x > setup->right[lane]) | (y < setup->top[lane]) | (y > setup->bottom[lane]);
}

/* Tests the samples whose sign in `outside` is clear, and returns those that pass. */
INLINE uint32_t test_vector(const scan_rules *rules, const depth_test *test, bool front, vfloat depth, vint outside,
                            uint8_t *cells, const scan_kind kind) {
    const vint stored = vi_load(cells);
    if (kind == SCAN_FLOAT_TEST || kind == SCAN_FLOAT_TEST_AND_WRITE) {
        const vint passed = ~outside & v_in_range(test->compare, (vint)depth, stored);
        if (kind == SCAN_FLOAT_TEST_AND_WRITE)
            vi_store(cells, vi_select_by_sign(passed, (vint)depth, stored));
        return v_bits(passed);
    }
    const test_outcome outcome =
        kind == SCAN_GENERAL && rules->stencil
            ? KERNEL(test_depth_and_stencil)(rules->viewport->state, front, depth, stored, outside >= 0)
            : v_test_depth(test, depth, stored, outside >= 0);
    if (rules->writes)
        vi_store(cells, outcome.stored);
    return v_bits(outcome.passed);
}

INLINE void scan(tile_scratch *tile, const raster_setup *setup, int lane, uint32_t triangle, const scan_rules *rules,
                 const uint32_t samples, const scan_kind kind) {
    const int vectors = (int)MAX(samples / QUADS, 1), quads = (int)block_quads(samples), width = 2 * quads;
    const cpu_pass *pass = tile->worker->pass;
    const bool by_centers = kind == SCAN_GENERAL && tile->triangles[triangle].group->flags & GROUP_LINE;
    const bool tests = kind != SCAN_COVERAGE && (kind != SCAN_GENERAL || rules->tests);
    const depth_test test = rules->viewport->state->depth;
    const vfloat least = v_splat(rules->viewport->min_depth), most = v_splat(rules->viewport->max_depth);
    const vfloat z_dx = v_splat(setup->z_dx[lane]);

    scan_vector row_start[MAX_BLOCK_VECTORS];
    vuint step_x[3];
    UNROLLED
    for (int v = 0; v < vectors; v++)
        row_start[v] = first_vector(setup, lane, by_centers ? &pass->pixel_positions : &pass->sample_positions,
                                    &pass->sample_positions, v, samples == 1);
    UNROLLED
    for (int i = 0; i < 3; i++)
        step_x[i] = vu_splat((uint32_t)setup->edges[i].a[lane]) * (uint32_t)width;

    row_spans spans;
    const bool sparse = setup->sparse >> lane & 1;
    if (sparse)
        find_spans(setup, lane, (float)width, &spans);

    listed_block *out = tile->blocks + tile->block_count;
    uint32_t row_quad = (uint32_t)setup->first_quad[lane];
    for (int32_t row = 0, rows = setup->rows[lane]; row < rows; row++, row_quad += TILE_QUADS_ACROSS) {
        const int32_t first = sparse ? spans.first[row] : 0;
        int32_t count = sparse ? spans.last[row] + 1 - first : setup->columns[lane];
        scan_vector at[MAX_BLOCK_VECTORS];
        UNROLLED
        for (int v = 0; v < vectors; v++) {
            at[v] = row_start[v];
            UNROLLED
            for (int i = 0; i < 3; i++) {
                row_start[v].edges[i] += vu_splat((uint32_t)setup->edges[i].b[lane]) * 2;
                if (sparse)
                    at[v].edges[i] += step_x[i] * (uint32_t)first;
            }
            row_start[v].y += 2;
            if (sparse)
                at[v].x += (float)(first * width);
            at[v].edges[2] |= (vuint)(at[v].y >= setup->y_end[lane]);
            at[v].y = v_depth_of_row(v_splat(setup->z[lane]), v_splat(setup->z_dy[lane]), at[v].y);
        }
        listed_block entry = list_block(triangle, row_quad + (uint32_t)(first * quads));
        uint8_t *cells = tests ? tile->cells[DEPTH_SLOT] + (size_t)listed_quad(entry) * samples * CELL_BYTES : NULL;
        for (; count > 0; count--, entry += list_block(0, (uint32_t)quads)) {
            uint32_t coverage = 0;
            UNROLLED
            for (int v = 0; v < vectors; v++) {
                vint outside = (vint)(at[v].edges[0] | at[v].edges[1] | at[v].edges[2]);
                if (kind == SCAN_GENERAL)
                    outside |= ~v_from_bits(rules->sample_cells >> v * LANES) |
                               out_of_bounds(setup, lane, &pass->pixel_positions, v, listed_quad(entry));
                if (tests) {
                    const vfloat depth = v_clamp_depth(v_fma(z_dx, at[v].x, at[v].y), least, most);
                    coverage |= test_vector(rules, &test,
                                            kind == SCAN_GENERAL && rules->stencil && tile->front_facing[triangle],
                                            depth, outside, cells, kind)
                                << v * LANES;
                    cells += QUADS * CELL_BYTES;
                    at[v].x += (float)width;
                } else {
                    coverage |= (v_bits(outside) ^ ALL_LANES) << v * LANES;
                }
                UNROLLED
                for (int i = 0; i < 3; i++)
                    at[v].edges[i] += step_x[i];
            }
            *out = entry | coverage;
            out += coverage != 0;
        }
    }
    tile->block_count = (uint32_t)(out - tile->blocks);
}

typedef void scanner(tile_scratch *tile, const raster_setup *setup, int lane, uint32_t triangle,
                     const scan_rules *rules);

#define SCAN_KINDS(X, samples)  \
    X(samples, SCAN_COVERAGE)   \
    X(samples, SCAN_FLOAT_TEST) \
    X(samples, SCAN_FLOAT_TEST_AND_WRITE) X(samples, SCAN_UNORM_TEST) X(samples, SCAN_GENERAL)
#define SCANNERS(X) SCAN_KINDS(X, 1) SCAN_KINDS(X, 2) SCAN_KINDS(X, 4) SCAN_KINDS(X, 8)

#define DEFINE_SCANNER(samples, kind)                                                                        \
    static void kind##_##samples(tile_scratch *tile, const raster_setup *setup, int lane, uint32_t triangle, \
                                 const scan_rules *rules) {                                                  \
        scan(tile, setup, lane, triangle, rules, samples, kind);                                             \
    }
SCANNERS(DEFINE_SCANNER)

#define LIST_SCANNER(samples, kind) [samples][kind] = kind##_##samples,
static scanner *const SCANNERS_BY_SAMPLES[MAX_SAMPLES + 1][SCAN_GENERAL + 1] = {SCANNERS(LIST_SCANNER)};

/* While a tile's depth is one cleared value, primitives that only test it can often pass without a look. Rounding is
 * monotonic, so a plane's extremes are at the corners of its bounds. */
static bool pass_cleared_depth(const tile_scratch *tile, const raster_setup *setup, const cpu_viewport *viewport) {
    const depth_test *test = &viewport->state->depth;
    const vint stored = vi_splat((int32_t)tile->depth->clear_words[0]) & test->value_mask;
    const vfloat width = v_to_float(setup->columns * 2 * (int32_t)block_quads(tile->samples));
    const vfloat x[2] = {setup->x - 0.5f, setup->x + width},
                 y[2] = {setup->y - 0.5f, setup->y + v_to_float(2 * setup->rows)};
    vint passed = vi_splat(viewport->state->output.depth_stencil.depth_func == SCRIM_COMPARISON_NOT_EQUAL ? 0 : -1);
    UNROLLED
    for (int corner = 0; corner < 4; corner++) {
        const vfloat depth = v_fma(setup->z_dx, x[corner & 1], v_depth_of_row(setup->z, setup->z_dy, y[corner >> 1]));
        const vfloat clamped = v_clamp_depth(depth, v_splat(viewport->min_depth), v_splat(viewport->max_depth));
        passed &= ~v_is_nan(depth) & v_in_range(test->compare, v_depth_steps(test, clamped), stored);
    }
    return (setup->visible & ~v_bits(passed)) == 0;
}

static scan_rules rules_for(tile_scratch *tile, const raster_setup *setup, const cpu_viewport *viewport) {
    const cpu_state *state = viewport->state;
    const test_time time = tile_test_time(tile, state);
    scan_rules rules = {.viewport = viewport,
                        .tests = state->depth.enabled && time != TEST_LATE,
                        .writes = time == TEST_EARLY && state->depth.writes,
                        /* The traced tile masks later, to show that it did. */
                        .sample_cells = tile->traced_quad == NO_QUAD ? state->sample_cells : UINT32_MAX};
    rules.stencil = rules.tests && state->output.depth_stencil.stencil_enable;
    if (!state->depth.enabled || tile->cells[DEPTH_SLOT])
        return rules;
    if (time == TEST_EARLY && !rules.writes && !rules.stencil && tile->depth->cleared[tile->depth_tile] &&
        pass_cleared_depth(tile, setup, viewport))
        rules.tests = false;
    else
        tile->cells[DEPTH_SLOT] = surface_open_tile(tile->depth, tile->depth_tile);
    return rules;
}

static scan_kind kind_for(const scan_rules *rules) {
    if (rules->stencil || rules->sample_cells != UINT32_MAX)
        return SCAN_GENERAL;
    if (!rules->tests)
        return SCAN_COVERAGE;
    if (rules->viewport->state->depth.steps > 0)
        return SCAN_UNORM_TEST;
    return rules->writes ? SCAN_FLOAT_TEST_AND_WRITE : SCAN_FLOAT_TEST;
}

void KERNEL(rasterize)(tile_scratch *tile, uint32_t first, uint32_t count, uint32_t rectangles) {
    tile_triangle *triangles = tile->triangles + first;
    const cpu_viewport *viewport = triangles->group->viewport;
    const cpu_state *state = viewport->state;
    raster_setup setup;
    KERNEL(set_up)(tile, triangles, count, rectangles, &setup);
    const scan_rules rules = rules_for(tile, &setup, viewport);

    const uint32_t front = state->output.rasterizer.front_counter_clockwise ? ~setup.clockwise : setup.clockwise;
    for (uint32_t lane = 0; state->needs_facing && lane < count; lane++) {
        const uint32_t given = triangles[lane].group->flags & (GROUP_FRONT | GROUP_BACK);
        tile->front_facing[first + lane] = given ? given == GROUP_FRONT : front >> lane & 1;
    }

    scanner *const *scanners = SCANNERS_BY_SAMPLES[tile->samples], *const usual = scanners[kind_for(&rules)];
    const bool lists = state->shades || tile->traced_quad != NO_QUAD;
    for (uint32_t lanes = setup.visible; lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        const vertex_group *group = triangles[lane].group;
        if (tile->block_count >= tile->block_limit || group->draw != tile->span_draw || viewport != tile->span_viewport)
            KERNEL(open_span)(tile, group);
        const uint32_t listed = tile->block_count;
        (setup.ragged >> lane & 1 ? scanners[SCAN_GENERAL] : usual)(tile, &setup, lane, first + lane, &rules);
        if (!lists)
            tile->block_count = listed;
    }
}
