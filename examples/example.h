/* What the examples share: a picture to draw into, their HLSL files, and a few shapes. */
#ifndef SCRIM_EXAMPLES_EXAMPLE_H
#define SCRIM_EXAMPLES_EXAMPLE_H

#include <math.h>
#include <scrim/scrim.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { WIDTH = 960, HEIGHT = 540 };

extern scrim_error error;

/* Ends the program with the error's message when a call gives false or NULL. */
#define CHECK(call) ((call) ? (void)0 : example_fail())
_Noreturn void example_fail(void);

/* A device with colour and depth targets bound, and a backdrop that runs from one colour down to another. */
scrim_device *example_begin(uint32_t samples, scrim_color top, scrim_color bottom);
/* Writes the picture, and destroys the device. */
void example_end(scrim_device *device, const char *path);

/* Both read a file in this folder. */
scrim_effect *example_effect(scrim_device *device, const char *name);
scrim_shader *example_shader(const char *name, const char *entry, const char *profile);

scrim_mat4 example_view(scrim_vec3 eye, scrim_vec3 target);
scrim_mat4 example_projection(void);

/* Arrays for a mesh, to which each surface adds a subset. */
typedef struct example_shapes {
    scrim_vec3 positions[1 << 16];
    scrim_vec2 texcoords[1 << 16];
    uint32_t indices[6 << 16];
    scrim_subset subsets[16];
    scrim_mesh_desc desc;
} example_shapes;

/* Surfaces map u and v, each from 0 to 1, to points about the origin. */
typedef scrim_vec3 example_surface(float u, float v);
example_surface example_sphere, example_knot, example_floor;

void example_add(example_shapes *shapes, example_surface *surface, float scale, scrim_vec3 offset, scrim_subset subset);

#endif
