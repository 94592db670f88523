/* Points and lines, as the quadrilaterals that cover the same pixels. */
#ifndef SCRIM_CPU_FRONT_SHAPES_H
#define SCRIM_CPU_FRONT_SHAPES_H

#include "cpu/draw.h"

/* Each fills four vertices, `program->vertex_stride` bytes apart, in the order of a triangle strip. */

void shape_point(const cpu_program *program, const screen_vertex *center, float size, uint8_t *corners);

/* These return false when the line covers nothing. */
bool shape_aliased_line(const cpu_program *program, const screen_vertex *from, const screen_vertex *to,
                        uint8_t *corners);
bool shape_wide_line(const cpu_program *program, const screen_vertex *from, const screen_vertex *to, uint8_t *corners);

#endif
