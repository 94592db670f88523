/* What locations mean. Each reading of a file takes a range of them, one per byte. Each expansion of a macro takes a
 * range too, above HLSL_FIRST_MACRO_LOCATION, one per token of its body. */
#ifndef SCRIM_HLSL_SOURCE_SOURCE_MAP_H
#define SCRIM_HLSL_SOURCE_SOURCE_MAP_H

#include "hlsl/source/text.h"
#include "hlsl/source/token.h"

#define HLSL_FIRST_MACRO_LOCATION 0x80000000u

typedef struct hlsl_renumbering {
    uint32_t from_line; /* of the text */
    uint32_t number;
    const char *path;
} hlsl_renumbering;

typedef struct hlsl_reading {
    hlsl_location first;
    hlsl_location included_at;
    const hlsl_text *text;
    ARRAY(hlsl_renumbering) renumberings; /* by #line */
} hlsl_reading;

typedef struct hlsl_expansion {
    hlsl_location first;
    hlsl_location used_at; /* in a file: the outermost macro's name */
    const hlsl_symbol *name;
    const hlsl_token *body;
} hlsl_expansion;

typedef struct hlsl_source_map {
    const char *path; /* of the top file */
    ARRAY(hlsl_reading) readings;
    ARRAY(hlsl_expansion) expansions;
    uint32_t file_locations, macro_locations; /* how many are taken */
} hlsl_source_map;

/* Each returns the first location of the new range. */
hlsl_location hlsl_map_reading(hlsl_source_map *sources, arena *memory, const hlsl_text *text,
                               hlsl_location included_at);
hlsl_location hlsl_map_expansion(hlsl_source_map *sources, arena *memory, const hlsl_token *name,
                                 const hlsl_token *body, size_t length);

/* Gives the line after the one at `at` a new number, and perhaps a new path. */
void hlsl_map_renumber(hlsl_source_map *sources, arena *memory, hlsl_location at, uint32_t number, const char *path);

/* NULL for a location in a file. */
const hlsl_expansion *hlsl_expansion_at(const hlsl_source_map *sources, hlsl_location at);

typedef struct hlsl_position {
    const char *path;
    uint32_t line;           /* counted from 1 */
    const char *line_text;   /* not terminated */
    uint32_t length, offset; /* of the line, and within it */
    hlsl_location included_at;
} hlsl_position;

/* For a token of a macro, where the macro was used. */
hlsl_position hlsl_position_of(const hlsl_source_map *sources, hlsl_location at);

#endif
