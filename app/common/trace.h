/* The history of one pixel, for `scrim trace` and for a click in the viewer. */
#ifndef SCRIM_APP_TRACE_H
#define SCRIM_APP_TRACE_H

#include <scrim/scene.h>

/* Draws the moment at `seconds` from frame 0, and prints what happened at the pixel. */
bool trace_pixel(scrim_device *device, scrim_renderer *renderer, double seconds, uint32_t x, uint32_t y, bool as_json,
                 scrim_error *error);

#endif
