/* The parts of drawing a tile that need no vectors. */
#include "cpu/tile/tile.h"

#include "cpu/tile/trace.h"

bool tile_reserve(tile_scratch **place, uint32_t worker_count) {
    if (*place)
        return true;
    tile_scratch *scratch = heap_alloc_pages(sizeof *scratch + worker_count * sizeof *scratch->sources);
    if (!scratch)
        return false;
    memset(&scratch->queue, 0, sizeof scratch->queue);
    scratch->fragments = (fragment_store){0};
    *place = scratch;
    return true;
}

void tile_free(tile_scratch *scratch) {
    if (scratch)
        fragments_free(&scratch->fragments);
    free(scratch);
}

void tile_begin(cpu_worker *worker, uint32_t index) {
    const cpu_pass *pass = worker->pass;
    const uint32_t column = index % pass->tiles_across, row = index / pass->tiles_across % pass->tiles_down;
    tile_scratch *tile = worker->tile;
    tile->worker = worker;
    tile->x = (int32_t)column * TILE_SIZE;
    tile->y = (int32_t)row * TILE_SIZE;
    tile->layer = index / (pass->tiles_across * pass->tiles_down);
    tile->samples = pass->samples;
    tile->window = (scrim_rect){tile->x, tile->y, tile->x + TILE_SIZE, tile->y + TILE_SIZE};
    for (uint32_t slot = 0; slot < SCRIM_MAX_TARGETS; slot++)
        tile->cells[slot] = pass->surfaces[slot] ? surface_open_tile(pass->surfaces[slot][tile->layer],
                                                                     row * pass->tiles_across + column)
                                                 : NULL;
    tile->cells[DEPTH_SLOT] = NULL;
    tile->depth = pass->surfaces[DEPTH_SLOT] ? pass->surfaces[DEPTH_SLOT][tile->layer] : NULL;
    tile->depth_tile = tile->depth ? row * tile->depth->tiles_across + column : 0;
    const cpu_trace *trace = pass->trace;
    const bool traced = trace && tile->layer == 0 && trace->x / TILE_SIZE == column && trace->y / TILE_SIZE == row;
    tile->traced_quad = traced ? trace->y % TILE_SIZE / 2 * TILE_QUADS_ACROSS + trace->x % TILE_SIZE / 2 : NO_QUAD;
}

void tile_drop_hidden(tile_scratch *tile) {
    uint32_t span = tile->span_count;
    while (span > 0 && !tile->spans[span - 1].group->viewport->state->overwrites)
        span--;
    if (span == 0 || tile->traced_quad != NO_QUAD || tile->worker->pass->sorted)
        return;

    uint32_t hidden[TILE_QUADS] = {0};
    for (; span > 0; span--) {
        const uint32_t hides = tile->spans[span - 1].group->viewport->state->overwrites ? UINT32_MAX : 0;
        const listed_block *first = tile->blocks + tile->spans[span - 1].first;
        for (listed_block *listed = tile->blocks + tile->spans[span].first; listed-- != first;) {
            const listed_block block = *listed;
            const uint32_t above = hidden[listed_quad(block)];
            hidden[listed_quad(block)] = above | ((uint32_t)block & hides);
            *listed = block & ~(listed_block)above;
        }
    }
}
