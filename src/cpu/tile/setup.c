/* Turns a vector of primitives into bounds, exact edge functions, and planes for depth and interpolation. */
#include <math.h>

#include "cpu/tile/raster.h"

/* Relative to the tile. */
typedef struct corner_vectors {
    vint x[3], y[3];
    vfloat z[3], inverse_w[3];
} corner_vectors;

/* Lanes past the last primitive repeat it. */
INLINE void load_corners(const tile_scratch *tile, const tile_triangle *triangles, uint32_t count,
                         corner_vectors *out) {
    const tile_triangle *lanes[LANES];
    UNROLLED
    for (uint32_t lane = 0; lane < LANES; lane++)
        lanes[lane] = triangles + MIN(lane, count - 1);
    UNROLLED
    for (int corner = 0; corner < 3; corner++) {
        vfloat fields[4];
        UNROLLED
        for (uint32_t lane = 0; lane < 4; lane++) {
            const void *vertices[QUADS];
            UNROLLED
            for (uint32_t quad = 0; quad < QUADS; quad++)
                vertices[quad] = lanes[4 * quad + lane]->corners[corner];
            fields[lane] = v_load_quads(vertices, 0);
        }
        v_transpose(fields);
        out->x[corner] = (vint)fields[0] - tile->x * SUBPIXELS;
        out->y[corner] = (vint)fields[1] - tile->y * SUBPIXELS;
        out->z[corner] = fields[2];
        out->inverse_w[corner] = fields[3];
    }
}

typedef struct pixel_bounds {
    vint left, top, right, bottom;
} pixel_bounds;

static pixel_bounds line_bounds(const tile_scratch *tile, const tile_triangle *lines, uint32_t count) {
    pixel_bounds bounds = {0};
    for (uint32_t lane = 0; lane < count; lane++) {
        const scrim_rect *pixels = group_line_pixels(lines[lane].group);
        bounds.left[lane] = pixels->left - tile->x;
        bounds.top[lane] = pixels->top - tile->y;
        bounds.right[lane] = pixels->right - 1 - tile->x;
        bounds.bottom[lane] = pixels->bottom - 1 - tile->y;
    }
    return bounds;
}

INLINE void set_up_bounds(const tile_scratch *tile, const cpu_viewport *viewport, pixel_bounds own,
                          raster_setup *setup) {
    const int32_t width = 2 * (int32_t)block_quads(tile->samples), shift = __builtin_ctz((uint32_t)width);
    const scrim_rect limits = rect_intersect(viewport->bounds, tile->window);
    setup->left = vi_max(own.left, vi_splat(limits.left - tile->x));
    setup->top = vi_max(own.top, vi_splat(limits.top - tile->y));
    setup->right = vi_min(own.right, vi_splat(limits.right - 1 - tile->x));
    setup->bottom = vi_min(own.bottom, vi_splat(limits.bottom - 1 - tile->y));
    setup->columns = (setup->right >> shift) - (setup->left >> shift) + 1;
    setup->rows = (setup->bottom >> 1) - (setup->top >> 1) + 1;
    setup->first_quad = (setup->top >> 1) * TILE_QUADS_ACROSS + ((setup->left & -width) >> 1);
    setup->visible = v_bits(~((setup->right - setup->left) | (setup->bottom - setup->top)));
    setup->sparse = v_bits((setup->columns > (tile->samples > 1 ? 3 : 5)) & (setup->rows > 2));
    setup->ragged = 0;
    if ((limits.left | limits.right) & (width - 1) || (limits.top | limits.bottom) & 1)
        setup->ragged = v_bits((own.left != setup->left) | (own.top != setup->top) | (own.right != setup->right) |
                               (own.bottom != setup->bottom));
}

/* The function a * x + b * y + bias, where (x, y) is `dx` and `dy` subpixels at the first pixel's centre. */
INLINE edge_setup set_up_edge(vint a, vint b, vint bias, vint dx, vint dy) {
    const vint whole_x = (dx + SUBPIXELS / 2) >> SUBPIXEL_BITS, whole_y = (dy + SUBPIXELS / 2) >> SUBPIXEL_BITS;
    const vint rest = a * (dx - whole_x * SUBPIXELS) + b * (dy - whole_y * SUBPIXELS) + bias;
    const wide_sum whole = v_wide_sum(a, whole_x, b, whole_y);
    const vint far = vi_select(whole.estimate < 0, vi_splat(-(1 << 30)), vi_splat(1 << 30));
    const vint value = vi_select(v_abs(whole.estimate) > 0x1p30f, far, vi_wrap_add(whole.low, rest >> SUBPIXEL_BITS));
    return (edge_setup){a, b, value, rest >> 4 & 15};
}

typedef struct edge_line {
    vint a, b, bias, x, y; /* through (x, y) */
} edge_line;

INLINE edge_line edge_between(const corner_vectors *corners, int from, int to, vint flip) {
    const vint a = ((corners->y[from] - corners->y[to]) ^ flip) - flip;
    const vint b = ((corners->x[to] - corners->x[from]) ^ flip) - flip;
    return (edge_line){a, b, v_fill_bias(a, b), corners->x[from], corners->y[from]};
}

INLINE edge_line select_edge(vint mask, edge_line a, edge_line b) {
    return (edge_line){vi_select(mask, a.a, b.a), vi_select(mask, a.b, b.b), vi_select(mask, a.bias, b.bias),
                       vi_select(mask, a.x, b.x), vi_select(mask, a.y, b.y)};
}

/* A line is the band from its first two corners, which it owns, to its third. Its bounds make its ends. */
INLINE void make_band(const corner_vectors *corners, edge_line edges[3]) {
    edges[0].bias = vi_splat(0);
    edges[1] = (edge_line){-edges[0].a, -edges[0].b, vi_splat(-1), corners->x[2], corners->y[2]};
    edges[2] = edges[0];
}

/* The left, right and top edges of the three corners' bounding box. Returns its bottom, from the first corner. */
INLINE vfloat make_boxes(const corner_vectors *corners, vint rectangles, edge_line edges[3]) {
    const vint *x = corners->x, *y = corners->y, zero = {0}, one = vi_splat(1);
    const vint left = vi_min(vi_min(x[0], x[1]), x[2]), right = vi_max(vi_max(x[0], x[1]), x[2]);
    const vint top = vi_min(vi_min(y[0], y[1]), y[2]), bottom = vi_max(vi_max(y[0], y[1]), y[2]);
    edges[0] = select_edge(rectangles, (edge_line){one, zero, zero, left, top}, edges[0]);
    edges[1] = select_edge(rectangles, (edge_line){-one, zero, -one, right, top}, edges[1]);
    edges[2] = select_edge(rectangles, (edge_line){zero, one, zero, left, top}, edges[2]);
    return v_select(rectangles, v_to_float(bottom - y[0]) * (1.0f / SUBPIXELS), v_splat(INFINITY));
}

static vfloat depth_bias(const tile_triangle *triangles, uint32_t count, vfloat slope, vfloat largest) {
    vfloat bias = {0};
    for (uint32_t lane = 0; lane < count; lane++)
        if (!triangles[lane].group->flags)
            bias[lane] = state_depth_bias(triangles->group->viewport->state, slope[lane], largest[lane]);
    return bias;
}

INLINE void set_up_planes(tile_triangle *triangles, uint32_t count, const corner_vectors *corners, vfloat area,
                          raster_setup *setup) {
    const vint *x = corners->x, *y = corners->y;
    const vfloat *z = corners->z, *inverse_w = corners->inverse_w, scale = (float)SUBPIXELS / area;
    const vfloat dx1 = v_to_float(y[2] - y[0]) * scale, dy1 = v_to_float(x[0] - x[2]) * scale;
    const vfloat dx2 = v_to_float(y[0] - y[1]) * scale, dy2 = v_to_float(x[1] - x[0]) * scale;
    const vfloat z1 = z[1] - z[0], z2 = z[2] - z[0], w1 = inverse_w[1] - inverse_w[0], w2 = inverse_w[2] - inverse_w[0];
    setup->z = z[0];
    setup->z_dx = v_fma(z1, dx1, z2 * dx2);
    setup->z_dy = v_fma(z1, dy1, z2 * dy2);
    const scrim_rasterizer_state *rasterizer = &triangles->group->viewport->state->output.rasterizer;
    if (rasterizer->depth_bias != 0 || rasterizer->slope_scaled_depth_bias != 0)
        setup->z += depth_bias(triangles, count, v_max(v_abs(setup->z_dx), v_abs(setup->z_dy)),
                               v_max(v_max(v_abs(z[0]), v_abs(z[1])), v_abs(z[2])));
    const vfloat corner_x = v_to_float(x[0] - SUBPIXELS / 2) * (1.0f / SUBPIXELS);
    const vfloat corner_y = v_to_float(y[0] - SUBPIXELS / 2) * (1.0f / SUBPIXELS);
    setup->x = v_to_float(2 * (setup->first_quad & (TILE_QUADS_ACROSS - 1))) - corner_x;
    setup->y = v_to_float(setup->top & -2) - corner_y;

    v_store_records(&triangles->x, sizeof *triangles, (vfloat[]){corner_x, corner_y, inverse_w[0], setup->z});
    v_store_records(&triangles->inverse_w_dx, sizeof *triangles,
                    (vfloat[]){v_fma(w1, dx1, w2 * dx2), v_fma(w1, dy1, w2 * dy2), setup->z_dx, setup->z_dy});
    v_store_records(&triangles->weight1_dx, sizeof *triangles,
                    (vfloat[]){dx1 * inverse_w[1], dy1 * inverse_w[1], dx2 * inverse_w[2], dy2 * inverse_w[2]});
}

void KERNEL(set_up)(const tile_scratch *tile, tile_triangle *triangles, uint32_t count, uint32_t rectangles,
                    raster_setup *setup) {
    const bool lines = triangles->group->flags & GROUP_LINE;
    corner_vectors corners;
    load_corners(tile, triangles, count, &corners);
    const vint *x = corners.x, *y = corners.y;

    pixel_bounds bounds;
    v_pixel_range(x, tile->worker->pass->sample_reach, &bounds.left, &bounds.right);
    v_pixel_range(y, tile->worker->pass->sample_reach, &bounds.top, &bounds.bottom);
    set_up_bounds(tile, triangles->group->viewport, lines ? line_bounds(tile, triangles, count) : bounds, setup);
    setup->visible &= (1U << count) - 1;
    setup->sparse &= ~rectangles;
    setup->ragged |= lines ? ALL_LANES : 0;

    const vfloat area = v_area(x[1] - x[0], y[1] - y[0], x[2] - x[0], y[2] - y[0]);
    const vint flip = area < 0;
    setup->clockwise = v_bits(~flip);
    set_up_planes(triangles, count, &corners, area, setup);

    edge_line edges[3] = {edge_between(&corners, 0, 1, flip), edge_between(&corners, 1, 2, flip),
                          edge_between(&corners, 2, 0, flip)};
    if (lines)
        make_band(&corners, edges);
    setup->y_end = rectangles ? make_boxes(&corners, v_from_bits(rectangles), edges) : v_splat(INFINITY);
    const vint origin_x = (setup->first_quad & (TILE_QUADS_ACROSS - 1)) * (2 * SUBPIXELS) + SUBPIXELS / 2;
    const vint origin_y = (setup->top & -2) * SUBPIXELS + SUBPIXELS / 2;
    UNROLLED
    for (int i = 0; i < 3; i++)
        setup->edges[i] =
            set_up_edge(edges[i].a, edges[i].b, edges[i].bias, origin_x - edges[i].x, origin_y - edges[i].y);
}
