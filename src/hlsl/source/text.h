/* A file's bytes, made ready for the lexer. */
#ifndef SCRIM_HLSL_SOURCE_TEXT_H
#define SCRIM_HLSL_SOURCE_TEXT_H

#include "base/array.h"

typedef struct hlsl_text {
    const char *path;
    const char *bytes; /* terminated; every line ends with LF alone, and continued lines are joined */
    uint32_t size;
    ARRAY(uint32_t) lines; /* where each line of the file as written starts */
    bool once;             /* has said #pragma once */
} hlsl_text;

/* UTF-16 with a byte-order mark becomes UTF-8. Any other encoding passes through, since only comments and strings may
 * hold more than ASCII. */
hlsl_text *hlsl_text_create(arena *memory, const char *path, const char *bytes, size_t size);

/* Counted from 0. */
uint32_t hlsl_text_line(const hlsl_text *text, uint32_t offset);

/* Of items that each begin with an ascending uint32_t, the last whose number is at most `key`. */
size_t hlsl_find_range(const void *items, size_t count, size_t item_size, uint32_t key);

#endif
