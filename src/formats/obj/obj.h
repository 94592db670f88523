/* Wavefront OBJ and MTL. They are read here, not by assimp, because they are what a folder of assets mostly holds, and
 * assimp takes several times the time and memory of the whole render to read them. */
#ifndef SCRIM_FORMATS_OBJ_OBJ_H
#define SCRIM_FORMATS_OBJ_OBJ_H

#include "formats/model/source.h"
#include "formats/number.h"

typedef struct obj_material {
    source_material material;
    bool used, moves_texture;
    scrim_vec2 texture_scale, texture_offset;
    uint32_t groups[3]; /* for points, lines and triangles: one more than the index of its group, or 0 */
} obj_material;

typedef struct obj_library {
    loader *load;
    map materials, files;
    bool incomplete;
} obj_library;

/* Reads the files that an mtllib statement names. */
void obj_read_library(obj_library *library, const char *names);
/* A default material, until a library declares it. */
obj_material *obj_material_named(obj_library *library, const char *name);

/* ---- Statements: one to a line, unless a backslash continues it. The text ends with a zero byte. ---- */

static inline bool obj_ends_line(char c) { return c == '\n' || c == '\r' || !c; }

static inline const char *obj_skip_blanks(const char *at) {
    for (;; at++) {
        if (*at == '\\' && at[1] && obj_ends_line(at[1]))
            at += at[1] == '\r' && at[2] == '\n' ? 2 : 1;
        else if (*at != ' ' && *at != '\t')
            return at;
    }
}

static inline const char *obj_line_end(const char *at) { return obj_ends_line(*at) ? at : at + strcspn(at, "\r\n"); }

/* Moves past the keyword and its blanks if it comes next, in any letter case. */
bool obj_take_keyword(const char **at, const char *keyword);
/* Reads up to `room` numbers, and returns how many there were. */
size_t obj_take_floats(const char **at, float *values, size_t room);
char *obj_copy_rest_of_line(arena *memory, const char *at);

#endif
