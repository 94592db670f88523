#include "cpu/bins.h"

#include "cpu/pass.h"

bool bins_reserve(bin_set *set, uint32_t tiles) {
    if (tiles <= set->capacity)
        return true;
    bins_free(set);
    set->bins = calloc(tiles, sizeof *set->bins);
    set->first_blocks = calloc(tiles, sizeof *set->first_blocks);
    set->used = calloc(tiles, sizeof *set->used);
    set->capacity = set->bins && set->first_blocks && set->used ? tiles : 0;
    return set->capacity > 0;
}

void bins_reset(bin_set *set) {
    for (; set->used_count > 0; set->used_count--)
        set->bins[set->used[set->used_count - 1]] = (tile_bin){0};
}

void bins_free(bin_set *set) {
    free(set->bins);
    free(set->first_blocks);
    free(set->used);
}

bool bins_grow(cpu_worker *worker, uint32_t tile) {
    bin_set *set = &worker->bins;
    tile_bin *bin = &set->bins[tile];
    bin_block *block = worker_alloc(worker, sizeof *block);
    if (!block)
        return false;
    if (bin->end) {
        ((bin_block *)bin->end)[-1].next = block;
    } else {
        set->first_blocks[tile] = block;
        set->used[set->used_count++] = tile;
    }
    block->next = NULL;
    *bin = (tile_bin){block->entries, block->entries + BLOCK_ENTRIES};
    return true;
}

/* a * x + b * y + c, which is negative outside. */
typedef struct half_plane {
    int64_t a, b, c;
} half_plane;

static void find_sides(bin_entry entry, half_plane sides[3]) {
    const screen_vertex *corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = group_vertex(entry.group, entry.corners[i]);
    const int64_t sign = screen_area(corners[0], corners[1], corners[2]) < 0 ? -1 : 1;
    for (int i = 0; i < 3; i++) {
        const screen_vertex *from = corners[i], *to = corners[(i + 1) % 3];
        const bool far_side = i > 0 && entry.group->flags & GROUP_LINE;
        const int64_t a = far_side ? -sides[0].a : sign * (from->y - to->y);
        const int64_t b = far_side ? -sides[0].b : sign * (to->x - from->x);
        from = far_side ? corners[2] : from;
        sides[i] = (half_plane){a, b, -a * from->x - b * from->y};
    }
}

static bool misses_tile(const half_plane sides[3], int64_t x, int64_t y) {
    bool misses = false;
    /* Each is taken at the corner of the tile where it is greatest. */
    for (const half_plane *side = sides; side < sides + 3; side++)
        misses |= (side->a * (x + (side->a > 0)) + side->b * (y + (side->b > 0))) * TILE_SIZE * SUBPIXELS + side->c < 0;
    return misses;
}

void bins_add_spanning(cpu_worker *worker, uint32_t layer, tile_range tiles, bin_entry entry) {
    const cpu_pass *pass = worker->pass;
    const bool may_miss =
        tiles.first_x < tiles.last_x && tiles.first_y < tiles.last_y && !(entry.corners[2] & RECTANGLE);
    half_plane sides[3];
    if (may_miss)
        find_sides(entry, sides);
    for (int32_t y = tiles.first_y; y <= tiles.last_y; y++)
        for (int32_t x = tiles.first_x; x <= tiles.last_x; x++)
            if (!may_miss || !misses_tile(sides, x, y))
                bins_add(worker, worker->bins.bins, (layer * pass->tiles_down + y) * pass->tiles_across + x, entry);
}

void bins_open(bin_reader *reader, const cpu_pass *pass, uint32_t tile) {
    reader->source_count = 0;
    for (uint32_t i = 0; i < pass->worker_count; i++) {
        const bin_set *set = &pass->workers[i].bins;
        if (set->used_count > 0 && set->bins[tile].end) {
            const bin_block *first = set->first_blocks[tile];
            reader->sources[reader->source_count++] =
                (struct bin_source){{first, first->entries}, set->bins[tile].next};
        }
    }
}

/* Copies entries whose chunk is below `limit`. */
static uint32_t read_source(struct bin_source *source, uint32_t limit, bin_entry *entries, uint32_t capacity) {
    bin_cursor at = source->at;
    uint32_t count = 0;
    while (count < capacity && at.entry->chunk < limit) {
        entries[count++] = *at.entry++;
        if (at.entry == source->end)
            break;
        if (at.entry == at.block->entries + BLOCK_ENTRIES) {
            at = (bin_cursor){at.block->next, at.block->next->entries};
            for (size_t line = 0; at.block->next && line < sizeof(bin_block); line += 64)
                __builtin_prefetch((const char *)at.block->next + line);
        }
    }
    source->at = at;
    return count;
}

uint32_t bins_read(bin_reader *reader, bin_entry *entries, uint32_t capacity) {
    uint32_t count = 0;
    while (count < capacity && reader->source_count > 0) {
        struct bin_source *earliest = reader->sources;
        uint32_t runner_up = MAX_CHUNKS;
        for (uint32_t i = 1; i < reader->source_count; i++) {
            struct bin_source *source = &reader->sources[i];
            runner_up = MIN(runner_up, MAX(source->at.entry->chunk, earliest->at.entry->chunk));
            earliest = source->at.entry->chunk < earliest->at.entry->chunk ? source : earliest;
        }
        count += read_source(earliest, runner_up, entries + count, capacity - count);
        if (earliest->at.entry == earliest->end)
            *earliest = reader->sources[--reader->source_count];
    }
    return count;
}
