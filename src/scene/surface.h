/* Pictures that are drawn to: the renderer's own, and those that effects declare.
 *
 * A surface has a single-sampled texture, which shaders read, and a multisampled twin. Clears wait until the first
 * draw, which then picks between the two: geometry is antialiased wherever a script sends it, and full-screen passes
 * do not pay for samples. */
#ifndef SCRIM_SCENE_SURFACE_H
#define SCRIM_SCENE_SURFACE_H

#include <scrim/math.h>
#include <scrim/pipeline.h>

enum { SURFACE_SINGLE, SURFACE_MULTI };

typedef struct surface {
    scrim_format format;
    uint32_t fixed_size[2]; /* 0: `ratio` times the picture's */
    float ratio[2];
    uint32_t mips;
    uint32_t samples; /* of the twin; 1: it has none */

    scrim_device *device;
    uint32_t size[2];
    scrim_texture *textures[2]; /* made when first needed */
    bool clear_pending[2];
    float clear_value[4]; /* a colour, or a depth */
    bool in_twin;         /* where the latest pixels are */
    bool changed;         /* since it was last made readable */
    bool defined;         /* cleared or covered in this frame */
} surface;

typedef struct canvas {
    surface *color[SCRIM_MAX_TARGETS], *depth;
} canvas;

/* Also forgets the contents: the surface is transparent black, or far. */
void scene_surface_set_size(surface *image, scrim_device *device, uint32_t picture_width, uint32_t picture_height);
void scene_surface_release(surface *image);

bool scene_surface_is_depth(const surface *image);
/* A depth is in the red channel. */
void scene_surface_clear(surface *image, scrim_color value);

/* The single-sampled texture, brought up to date. */
scrim_texture *scene_surface_read(surface *image, scrim_error *error);

/* Makes the surfaces the device's targets. A depth surface that is too small is left out. */
bool canvas_bind(const canvas *targets, bool antialias, scrim_error *error);

#endif
