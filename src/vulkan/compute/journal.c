#include "vulkan/compute/journal.h"

/* Entries are patches to a backend_state, and draws. Each is followed by `size` bytes. */
typedef struct entry {
    enum { ENTRY_BYTES, ENTRY_POINTER, ENTRY_DRAW } kind;
    uint32_t offset; /* in the state; for a draw, the change flags */
    size_t size;
} entry;

enum { ALIGNMENT = _Alignof(entry) };

static void append(depth_journal *journal, entry header, const void *data) {
    uint8_t *end = journal->entries.items + journal->entries.count;
    memcpy(end, &header, sizeof header);
    if (header.size)
        memcpy(end + sizeof header, data, header.size);
    journal->entries.count += sizeof header + round_up(header.size, ALIGNMENT);
}

static void patch(depth_journal *journal, const backend_state *state, const void *part, size_t size) {
    append(journal, (entry){ENTRY_BYTES, (uint32_t)((const char *)part - (const char *)state), size}, part);
}

static void pin(const backend_device *device, void *object) {
    if (object)
        ((vulkan_object *)object)->pinned = device->journal_count;
}

bool vulkan_reserve_journal(const backend_state *state, scrim_error *error) {
    backend_texture *texture = state->targets.depth.texture;
    if (!texture->journal && !(texture->journal = calloc(1, sizeof *texture->journal)))
        return FAIL_MEMORY(error);
    texture->journal->texture = texture;
    const size_t most = 2 * sizeof *state + state->program->constant_bytes;
    return ARRAY_RESERVE(texture->journal->entries, texture->journal->entries.count + most) || FAIL_MEMORY(error);
}

static void note_constants(depth_journal *journal, const backend_state *state, scrim_stage stage) {
    const program_stage *shader = &state->program->linked->stages[stage];
    for (uint32_t i = 0; i < shader->constant_buffer_count; i++) {
        const void *const *data = &state->bindings[stage].constants[i].data;
        append(journal,
               (entry){ENTRY_POINTER, (uint32_t)((const char *)data - (const char *)state), shader->constant_sizes[i]},
               *data);
    }
}

static void note_bindings(const backend_device *device, depth_journal *journal, const backend_state *state,
                          scrim_stage stage, bool with_views) {
    static const backend_view UNBOUND[SCRIM_MAX_RESOURCES];
    const program_stage *shader = &state->program->linked->stages[stage];
    const backend_bindings *bindings = &state->bindings[stage];
    patch(journal, state, bindings->samplers, shader->sampler_count * sizeof *bindings->samplers);
    for (uint32_t i = 0; i < shader->sampler_count; i++)
        pin(device, bindings->samplers[i]);
    const uint32_t offset = (uint32_t)((const char *)bindings->views - (const char *)state);
    append(journal, (entry){ENTRY_BYTES, offset, shader->resource_count * sizeof *bindings->views},
           with_views ? bindings->views : UNBOUND);
    for (uint32_t i = 0; with_views && i < shader->resource_count; i++) {
        pin(device, bindings->views[i].texture);
        pin(device, bindings->views[i].buffer);
    }
}

static void note_fixed_state(const backend_device *device, depth_journal *journal, const backend_state *state,
                             uint32_t changed) {
    if (changed & CHANGED_PROGRAM) {
        patch(journal, state, &state->program, offsetof(backend_state, input) - offsetof(backend_state, program));
        pin(device, state->program);
    }
    if (changed & CHANGED_INPUT) {
        patch(journal, state, &state->input, sizeof state->input);
        pin(device, state->input.index_buffer);
        for (uint32_t i = 0; i < state->program->feed_count; i++)
            pin(device, state->input.vertex_buffers[state->program->feeds[i].buffer].buffer);
    }
}

void vulkan_journal_draw(backend_device *device, const backend_state *state, uint32_t changed,
                         const scrim_draw_desc *draw) {
    depth_journal *journal = state->targets.depth.texture->journal;
    if (!journal->entries.count) {
        journal->number = ++device->journal_count;
        journal->next = device->journals;
        device->journals = journal;
    }
    note_fixed_state(device, journal, state, changed);
    /* Most pixel shaders have no say in depth, so their textures are free to change. */
    const bool pixels_matter = state->program->linked->discards || state->output.blend.alpha_to_coverage;
    if (!pixels_matter && !(changed & CHANGED_PROGRAM))
        changed &= ~((uint32_t)(CHANGED_CONSTANTS | CHANGED_BINDINGS) << SCRIM_STAGE_PIXEL);
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++) {
        if (changed & CHANGED_CONSTANTS << stage)
            note_constants(journal, state, stage);
        if (changed & CHANGED_BINDINGS << stage)
            note_bindings(device, journal, state, stage, stage != SCRIM_STAGE_PIXEL || pixels_matter);
    }
    append(journal, (entry){ENTRY_DRAW, changed, sizeof *draw}, draw);
}

void vulkan_drop_journal(backend_device *device, const backend_texture *texture) {
    depth_journal *journal = texture->journal, **link = &device->journals;
    if (!journal || !journal->entries.count)
        return;
    while (*link != journal)
        link = &(*link)->next;
    *link = journal->next;
    journal->entries.count = 0;
}

static bool replay(backend_device *device, backend_state *state, const uint8_t *entries, size_t size,
                   scrim_error *error) {
    for (size_t place = 0; place < size;) {
        const entry *header = (const entry *)(entries + place);
        const void *data = header + 1;
        place += sizeof *header + round_up(header->size, ALIGNMENT);
        if (header->kind == ENTRY_BYTES) {
            memcpy((char *)state + header->offset, data, header->size);
        } else if (header->kind == ENTRY_POINTER) {
            memcpy((char *)state + header->offset, &data, sizeof data);
        } else {
            state->changed = header->offset;
            state->targets.color[0] = (backend_target){0};
            state->output.dual_source = false;
            if (!vulkan_draw_fixed(device, state, data, error))
                return false;
        }
    }
    return true;
}

bool vulkan_replay_journal(backend_device *device, backend_texture *texture, scrim_error *error) {
    const size_t size = texture->journal ? texture->journal->entries.count : 0;
    if (!size)
        return true;
    backend_state *state = calloc(1, sizeof *state);
    vulkan_drop_journal(device, texture);
    scrim_error failure;
    const bool replayed =
        (state || FAIL_MEMORY(&failure)) && replay(device, state, texture->journal->entries.items, size, &failure);
    vulkan_end_pass(device);
    device->stale = CHANGED_ALL;
    free(state);
    return replayed || vulkan_lose_work(device, &failure, error);
}

bool vulkan_keep_for_journals(backend_device *device, vulkan_object *object) {
    const depth_journal *journal = device->journals;
    while (journal && object->pinned < journal->number)
        journal = journal->next;
    if (journal) {
        object->next = device->kept;
        device->kept = object;
    }
    return journal;
}

void vulkan_release_kept(backend_device *device) {
    vulkan_object *object = device->kept;
    device->kept = NULL;
    for (vulkan_object *next; object; object = next) {
        next = object->next;
        vulkan_release(device, object, 0);
    }
}

bool vulkan_unpin(backend_device *device, const vulkan_object *object, scrim_error *error) {
    for (depth_journal *journal = device->journals; journal;) {
        if (object && object->pinned < journal->number) {
            journal = journal->next;
            continue;
        }
        if (!vulkan_replay_journal(device, journal->texture, error))
            return false;
        journal = device->journals;
    }
    return true;
}

void vulkan_destroy_journal(backend_device *device, const backend_texture *texture) {
    if (!texture->journal)
        return;
    vulkan_drop_journal(device, texture);
    vulkan_destroy_buffer(device, texture->journal->depths);
    ARRAY_FREE(texture->journal->entries);
    free(texture->journal);
    vulkan_release_kept(device);
}
