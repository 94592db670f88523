/* Points and lines, as the shapes that cover the same samples. */
#ifndef SCRIM_CPU_FRONT_SHAPES_H
#define SCRIM_CPU_FRONT_SHAPES_H

#include "cpu/draw.h"

/* Each fills in vertices `program->vertex_stride` bytes apart, and returns false when nothing is covered. */

/* Three corners of a RECTANGLE. */
bool shape_point(const cpu_program *program, const screen_vertex *center, float size, uint8_t *corners);

/* Four corners, in the order of a triangle strip. */
bool shape_wide_line(const cpu_program *program, const screen_vertex *from, const screen_vertex *to, uint8_t *corners);

/* The three corners and the pixels of a GROUP_LINE. */
bool shape_aliased_line(const cpu_program *program, const screen_vertex *from, const screen_vertex *to,
                        uint8_t *corners, scrim_rect *pixels);

#endif
