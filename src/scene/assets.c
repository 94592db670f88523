#include "scene/assets.h"

#include <math.h>

uint32_t scrim_scene_color_to_hex(scrim_color color) {
    return channel_to_byte(color.r) << 16 | channel_to_byte(color.g) << 8 | channel_to_byte(color.b);
}

static bool load_texture(const assets *store, const char *path, stored_texture *result, scrim_error *error) {
    const scrim_color key = store->scene->color_key;
    scrim_image *const image = scrim_image_load(store->files, path, error);
    if (image && (!color_is_given(key) || scrim_image_apply_color_key(image, scrim_scene_color_to_hex(key), error))) {
        result->alpha = scrim_image_classify_alpha(image);
        result->texture = scrim_image_create_texture(image, store->device, error);
    }
    scrim_image_destroy(image);
    return result->texture;
}

const stored_texture *assets_texture(assets *store, const char *path, scrim_error *error) {
    void **const slot = map_slot(&store->textures_by_path, &store->memory, path, strlen(path));
    if (*slot)
        return *slot;
    stored_texture *const stored = ARENA_NEW(&store->memory, stored_texture);
    if (!load_texture(store, path, stored, error))
        return NULL;
    stored->next = store->textures;
    *slot = store->textures = stored;
    return stored;
}

bool assets_named_texture(assets *store, const char *name, const char *from, const char *parameter,
                          scrim_texture **texture, scrim_error *error) {
    scrim_error cause;
    const char *const path = scrim_files_find(store->files, name, from, SCRIM_FIND_IMAGE, &cause);
    const stored_texture *const stored = path ? assets_texture(store, path, &cause) : NULL;
    if (stored)
        *texture = stored->texture;
    else if (cause.code == SCRIM_ERROR_OUT_OF_MEMORY)
        return FAIL_MEMORY(error);
    else
        warning_report(store->warnings, "%s: %s (or use --set %s=IMAGE)", from, cause.message, parameter);
    return true;
}

enum { SIDE = 32 };

static void paint_environment(uint8_t texel[4], int face, float u, float v) {
    static const float floor_color[] = {60, 56, 52}, horizon[] = {235, 232, 225}, sky[] = {110, 150, 210};
    const float height = (face == 2 ? 1 : face == 3 ? -1 : -v) / sqrtf(1 + u * u + v * v);
    const float mix = MIN(height < 0 ? -5 * height : sqrtf(height), 1);
    for (int i = 0; i < 3; i++)
        texel[i] = (uint8_t)(horizon[i] + ((height < 0 ? floor_color : sky)[i] - horizon[i]) * mix);
}

scrim_texture *assets_stand_in(assets *store, stand_in kind, scrim_error *error) {
    if (store->stand_ins[kind])
        return store->stand_ins[kind];
    const bool is_cube = kind == STAND_IN_ENVIRONMENT;
    const int side = kind < STAND_IN_ENVIRONMENT ? 1 : SIDE;
    uint8_t texels[6 * SIDE * SIDE][4];
    memset(texels, 255, sizeof texels);
    for (int i = 0; i < (is_cube ? 6 : 1) * side * side; i++) {
        const int column = i % side, row = i / side % side;
        const float u = (2.0f * column + 1) / side - 1, v = (2.0f * row + 1) / side - 1;
        if (is_cube)
            paint_environment(texels[i], i / (side * side), u, v);
        else if (kind == STAND_IN_FLAT_NORMAL)
            texels[i][0] = texels[i][1] = 128;
        else if (u * u + v * v > 1)
            texels[i][3] = 0;
    }
    const scrim_texture_desc desc = {is_cube ? SCRIM_TEXTURE_CUBE : SCRIM_TEXTURE_2D,
                                     .width = side,
                                     .height = side,
                                     .mips = SCRIM_ALL_MIPS,
                                     .data = texels,
                                     .generate_mips = true};
    return store->stand_ins[kind] = scrim_texture_create(store->device, &desc, error);
}

void assets_release_textures(assets *store) {
    for (const stored_texture *stored = store->textures; stored; stored = stored->next)
        scrim_texture_release(stored->texture);
    for (int kind = 0; kind < STAND_IN_COUNT; kind++)
        scrim_texture_release(store->stand_ins[kind]);
}
