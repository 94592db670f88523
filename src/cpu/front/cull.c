/* Culls and bins triangles a vector at a time. Most triangles of a dense mesh end here, having covered no sample. */
#include "cpu/front/kernels.h"

/* Whether triangles whose samples could only be in the 2x2 pixels from (first_x, first_y) cover any of those. */
INLINE vint covers_a_center(const vint x[3], const vint y[3], vint first_x, vint first_y, vint clockwise) {
    const vint center_x = (vint)((vuint)first_x << SUBPIXEL_BITS) + SUBPIXELS / 2;
    const vint center_y = (vint)((vuint)first_y << SUBPIXEL_BITS) + SUBPIXELS / 2;
    vint outside[4] = {0};
    UNROLLED
    for (int from = 0; from < 3; from++) {
        const int to = (from + 1) % 3;
        const vint flip = ~clockwise;
        const vint a = vi_wrap_sub(vi_wrap_sub(y[from], y[to]) ^ flip, flip);
        const vint b = vi_wrap_sub(vi_wrap_sub(x[to], x[from]) ^ flip, flip);
        const vuint edge = (vuint)a * (vuint)vi_wrap_sub(center_x, x[from]) +
                           (vuint)b * (vuint)vi_wrap_sub(center_y, y[from]) + (vuint)v_fill_bias(a, b);
        const vuint right = (vuint)a << SUBPIXEL_BITS, down = (vuint)b << SUBPIXEL_BITS;
        outside[0] |= (vint)edge;
        outside[1] |= (vint)(edge + right);
        outside[2] |= (vint)(edge + down);
        outside[3] |= (vint)(edge + right + down);
    }
    return (outside[0] & outside[1] & outside[2] & outside[3]) >= 0;
}

INLINE void load_corners(const vertex_group *group, const uint32_t *corners, vint x[3], vint y[3]) {
    const uint32_t stride = group->stride;
    UNROLLED
    for (int corner = 0; corner < 3; corner++) {
        uint32_t offsets[LANES];
        UNROLLED
        for (int lane = 0; lane < LANES; lane++)
            offsets[lane] =
                (corner < 2 ? corners[3 * lane + corner] : corners[3 * lane + corner] & ~RECTANGLE) * stride;
        vfloat fields[4];
        v_load_records(group->vertices, offsets, fields);
        x[corner] = (vint)fields[0];
        y[corner] = (vint)fields[1];
    }
}

typedef struct culler {
    scrim_rect bounds;
    int32_t keep_clockwise, keep_counter; /* all ones or zero */
    int32_t sample_reach;
    bool tests_tiny; /* exactly, which needs one sample and no rectangles */
} culler;

typedef struct verdicts {
    uint32_t visible, to_clip;             /* a bit for each lane */
    vint first_x, first_y, last_x, last_y; /* tiles */
} verdicts;

INLINE verdicts judge(const culler *rules, const vint x[3], const vint y[3]) {
    const vfloat area =
        v_area(vi_wrap_sub(x[1], x[0]), vi_wrap_sub(y[1], y[0]), vi_wrap_sub(x[2], x[0]), vi_wrap_sub(y[2], y[0]));
    const vint clockwise = area > 0;
    vint first_x, first_y, last_x, last_y;
    v_pixel_range(x, rules->sample_reach, &first_x, &last_x);
    v_pixel_range(y, rules->sample_reach, &first_y, &last_y);
    const vint left = vi_max(first_x, vi_splat(rules->bounds.left)), top = vi_max(first_y, vi_splat(rules->bounds.top));
    const vint right = vi_min(last_x, vi_splat(rules->bounds.right - 1));
    const vint bottom = vi_min(last_y, vi_splat(rules->bounds.bottom - 1));
    const vint faces = (clockwise & rules->keep_clockwise) | ((area < 0) & rules->keep_counter);
    verdicts result = {v_bits(faces & ~((right - left) | (bottom - top))),
                       0,
                       left >> TILE_SHIFT,
                       top >> TILE_SHIFT,
                       right >> TILE_SHIFT,
                       bottom >> TILE_SHIFT};

    const uint32_t tiny = result.visible & v_bits(((last_x - first_x) | (last_y - first_y)) < 2);
    if (tiny && rules->tests_tiny)
        result.visible &= ~tiny | v_bits(covers_a_center(x, y, first_x, first_y, clockwise));

    const uint32_t unclipped = v_bits(vi_min(vi_min(x[0], x[1]), x[2]) == UNCLIPPED);
    if (unclipped) {
        const vint all_unclipped = vi_max(vi_max(x[0], x[1]), x[2]) == UNCLIPPED;
        result.visible &= ~unclipped;
        result.to_clip = unclipped & ~v_bits(all_unclipped & ((y[0] & y[1] & y[2]) != 0));
    }
    return result;
}

/* Returns whether any bin now refers to the vertices' group. */
static bool cull_triangles(cpu_worker *worker, const shaded_vertices *vertices, uint32_t *corners, uint32_t count) {
    const cpu_pass *pass = worker->pass;
    const vertex_group *group = vertices->group;
    const scrim_rasterizer_state *rasterizer = &group->viewport->state->output.rasterizer;
    const culler rules = {rect_intersect(group->viewport->bounds, pass->region),
                          -(int32_t)keeps_winding(rasterizer, true), -(int32_t)keeps_winding(rasterizer, false),
                          pass->sample_reach, pass->samples == 1 && !group->viewport->state->finds_rectangles};
    const int32_t tiles_across = (int32_t)pass->tiles_across;
    const uint16_t chunk = worker->bins.chunk;
    tile_bin *bins = worker->bins.bins;
    uint32_t any_binned = 0;

    /* The last vector is filled out with triangles of no area. */
    memset(corners + 3 * count, 0, 3 * LANES * sizeof *corners);
    for (uint32_t first = 0; first < count; first += LANES, corners += 3 * LANES) {
        vint x[3], y[3];
        load_corners(group, corners, x, y);
        const verdicts found = judge(&rules, x, y);
        if (!(found.visible | found.to_clip))
            continue;

        const uint32_t placed = found.to_clip | (vertices->heap_bytes ? 0 : found.visible);
        const uint32_t awkward = placed | v_bits((found.first_x != found.last_x) | (found.first_y != found.last_y));
        uint32_t tiles[LANES];
        vi_store(tiles, vi_wrap_add(vi_wrap_mul(found.first_y, vi_splat(tiles_across)), found.first_x));
        any_binned |= found.visible & ~placed;
        for (uint32_t lanes = found.visible | found.to_clip; lanes; lanes &= lanes - 1) {
            const int lane = __builtin_ctz(lanes);
            const uint32_t *own = corners + 3 * lane;
            const bin_entry entry = {group, {(uint16_t)own[0], (uint16_t)own[1], (uint16_t)own[2]}, chunk};
            if (!(awkward >> lane & 1))
                bins_add(worker, bins, tiles[lane], entry);
            else if (placed >> lane & 1)
                primitive_place(worker, vertices, SCRIM_PRIMITIVE_TRIANGLE, own, 0);
            else
                bins_add_spanning(
                    worker, 0,
                    (tile_range){found.first_x[lane], found.first_y[lane], found.last_x[lane], found.last_y[lane]},
                    entry);
        }
    }
    return any_binned;
}

void KERNEL(bin_list)(cpu_worker *worker, const shaded_vertices *vertices, primitive_list list) {
    const cpu_draw *draw = vertices->group->draw;
    if (front_culls_by_vector(draw->state, list.type)) {
        if (!cull_triangles(worker, vertices, list.corners, list.count) && vertices->heap_bytes)
            heap_undo(&worker->heap, vertices->group, vertices->heap_bytes);
        return;
    }
    for (uint32_t n = 0; n < list.count; n++) {
        const uint32_t id = !draw->state->one_by_one ? 0
                            : list.ids               ? list.ids[n]
                                                     : assemble_primitive_id(&worker->front->piece, draw, n);
        primitive_place(worker, vertices, list.type, list.corners + n * list.type, id);
    }
}
