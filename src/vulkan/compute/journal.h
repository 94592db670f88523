/* The compute rasterizer's depth is its own, and would differ from the GPU's by rounding, which breaks the passes that
 * draw a mesh again with an equal depth. So it is never copied to the depth target. That target's clear goes on
 * waiting, and a journal keeps the draws that wrote depth since. If anything comes to need the target, the GPU's
 * rasterizer draws them again, for their depth alone. Usually the next clear comes first, and drops them. */
#ifndef SCRIM_VULKAN_COMPUTE_JOURNAL_H
#define SCRIM_VULKAN_COMPUTE_JOURNAL_H

#include "vulkan/device.h"

typedef struct depth_journal {
    struct depth_journal *next; /* of those that hold draws */
    backend_texture *texture;
    uint64_t number;        /* objects that its draws use are pinned with this number or a later one */
    ARRAY(uint8_t) entries; /* empty while the depth is as cleared */
    backend_buffer *depths;
} depth_journal;

/* Makes room for one more draw. The texture's journal is made if it has none. */
bool vulkan_reserve_journal(const backend_state *state, scrim_error *error);
/* `changed` is what differs from the journal's last draw. */
void vulkan_journal_draw(backend_device *device, const backend_state *state, uint32_t changed,
                         const scrim_draw_desc *draw);

/* These do nothing for a texture without a journal. */
bool vulkan_replay_journal(backend_device *device, backend_texture *texture, scrim_error *error);
void vulkan_drop_journal(backend_device *device, const backend_texture *texture);
void vulkan_destroy_journal(backend_device *device, const backend_texture *texture);

/* Takes over a destroyed object if a journal uses it, and returns whether it did. */
bool vulkan_keep_for_journals(backend_device *device, vulkan_object *object);
/* Releases those that no journal uses any more. Not while one is being replayed. */
void vulkan_release_kept(backend_device *device);

/* Replays the journals that use an object, before it is changed; with NULL, all of them. */
bool vulkan_unpin(backend_device *device, const vulkan_object *object, scrim_error *error);

#endif
