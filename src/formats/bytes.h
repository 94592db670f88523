/* A file's raw bytes. Fields are little-endian, at any alignment. Every processor that scrim runs on is little-endian.
 */
#ifndef SCRIM_FORMATS_BYTES_H
#define SCRIM_FORMATS_BYTES_H

#include "base/text.h"

static inline uint16_t load_u16(const void *at) {
    uint16_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

static inline uint32_t load_u32(const void *at) {
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

static inline void store_u32(void *at, uint32_t value) { memcpy(at, &value, sizeof value); }

/* What a clone holds in place of a large file when Git LFS is not installed. */
static inline bool is_git_lfs_pointer(const void *data, size_t size) {
    return text_starts_with(data, size, "version https://git-lfs");
}

#endif
