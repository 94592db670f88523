/* What the parts of a renderer share while they load: the device, the resolver, memory, and textures made once. */
#ifndef SCRIM_SCENE_ASSETS_H
#define SCRIM_SCENE_ASSETS_H

#include <scrim/scene.h>

#include "base/array.h"
#include "base/error.h"
#include "base/map.h"
#include "base/values.h"

typedef struct stored_texture {
    scrim_texture *texture;
    scrim_alpha alpha;
    struct stored_texture *next;
} stored_texture;

typedef enum stand_in {
    STAND_IN_WHITE,
    STAND_IN_FLAT_NORMAL,
    STAND_IN_ENVIRONMENT, /* a cube: sky, horizon and floor */
    STAND_IN_DISC,        /* the sprite of a point cloud */
    STAND_IN_COUNT,
} stand_in;

/* While a renderer is made, a failed allocation from `memory` jumps out of the call. So whatever needs releasing is
 * stored where the renderer can reach it before anything more is allocated. */
typedef struct assets {
    arena memory;
    scrim_device *device;
    scrim_fixed *fixed;
    scrim_mesh *quad; /* covers the target */
    scrim_files *files;
    const scrim_scene *scene;
    scrim_warnings warnings;
    uint32_t threads, samples;
    map textures_by_path;
    stored_texture *textures;
    scrim_texture *stand_ins[STAND_IN_COUNT];
    struct shading *shadings; /* every effect that is open */
} assets;

const stored_texture *assets_texture(assets *store, const char *path, scrim_error *error);

/* For a name inside the file at `from`. When the image is missing or bad it warns, and leaves `texture` alone. */
bool assets_named_texture(assets *store, const char *name, const char *from, const char *parameter,
                          scrim_texture **texture, scrim_error *error);

scrim_texture *assets_stand_in(assets *store, stand_in kind, scrim_error *error);

void assets_release_textures(assets *store);

static inline bool color_is_given(scrim_color color) {
    return color.r != 0 || color.g != 0 || color.b != 0 || color.a != 0;
}

#endif
