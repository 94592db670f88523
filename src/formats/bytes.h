/* Little-endian fields at any alignment. Every processor that scrim runs on is little-endian. */
#ifndef SCRIM_FORMATS_BYTES_H
#define SCRIM_FORMATS_BYTES_H

#include "base/util.h"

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

#endif
