/* As D3DXFillTextureTX does, the function runs once for each texel of each mip, with the texel's centre as POSITION and
 * its size as PSIZE. It is compiled as a pixel shader, and fixed function's texture transforms supply those two. */
#include "scene/effects/procedural.h"

#include "scene/effects/shading.h"

enum { DEFAULT_SIDE = 64, MAX_TEXELS = 1 << 24 };

static bool describe_texture(const scrim_parameter *parameter, scrim_texture_desc *desc, scrim_error *error) {
    const scrim_parameter_info *const info = scrim_parameter_describe(parameter);
    const scrim_resource_kind kind = info->has_dimension ? info->dimension : SCRIM_RESOURCE_TEXTURE_2D;
    uint32_t size[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        size[axis] = annotation_size(info->annotations, axis);
        size[axis] = size[axis] ? size[axis] : DEFAULT_SIDE;
    }
    *desc = (scrim_texture_desc){.width = size[0],
                                 .height = kind == SCRIM_RESOURCE_TEXTURE_1D ? 1 : size[1],
                                 .layers = 1,
                                 .mips = annotation_mips(info->annotations, SCRIM_ALL_MIPS),
                                 .target = true};
    if (kind == SCRIM_RESOURCE_TEXTURE_3D) {
        desc->type = SCRIM_TEXTURE_3D;
        desc->layers = size[2];
    } else if (kind == SCRIM_RESOURCE_TEXTURE_CUBE) {
        desc->type = SCRIM_TEXTURE_CUBE;
        desc->height = desc->width;
        desc->layers = 6;
    }
    if ((uint64_t)desc->width * desc->height * desc->layers > MAX_TEXELS)
        return FAIL(error, SCRIM_ERROR_LIMIT, "'%s' is over a computed texture's limit of %d texels", info->name,
                    MAX_TEXELS);
    return annotation_format(parameter, false, &desc->format, error);
}

/* From (u, v, 1) on one image to the function's POSITION, which on a cube lies on the faces of one of side 2. */
static scrim_mat4 position_transform(scrim_texture_type type, uint32_t layer, uint32_t layer_count) {
    static const scrim_mat4 faces[] = {
        {{{0, 0, -2}, {0, -2, 0}, {1, 1, 1}}}, {{{0, 0, 2}, {0, -2, 0}, {-1, 1, -1}}},
        {{{2, 0, 0}, {0, 0, 2}, {-1, 1, -1}}}, {{{2, 0, 0}, {0, 0, -2}, {-1, -1, 1}}},
        {{{2, 0, 0}, {0, -2, 0}, {-1, 1, 1}}}, {{{-2, 0, 0}, {0, -2, 0}, {1, 1, -1}}},
    };
    const float depth = type == SCRIM_TEXTURE_3D ? ((float)layer + 0.5f) / (float)layer_count : 0;
    return type == SCRIM_TEXTURE_CUBE ? faces[layer] : (scrim_mat4){{{1, 0, 0}, {0, 1, 0}, {0, 0, depth}}};
}

static bool fill_mip(const assets *store, scrim_effect *function, scrim_texture *texture, uint32_t mip,
                     scrim_error *error) {
    const scrim_texture_desc *const desc = scrim_texture_describe(texture);
    const uint32_t layers = desc->type == SCRIM_TEXTURE_3D ? MAX(desc->layers >> mip, 1) : desc->layers;
    const float span = desc->type == SCRIM_TEXTURE_CUBE ? 2 : 1;
    const float x = span / (float)MAX(desc->width >> mip, 1), y = span / (float)MAX(desc->height >> mip, 1);
    const float z = desc->type == SCRIM_TEXTURE_3D ? 1 / (float)layers : desc->type == SCRIM_TEXTURE_CUBE ? x : 0;
    for (uint32_t layer = 0; layer < layers; layer++) {
        *scrim_fixed_edit(store->fixed) = (scrim_fixed_state){
            .lighting = SCRIM_LIGHTING_OFF,
            .stages = {{.transform_count = 3, .transform = position_transform(desc->type, layer, layers)},
                       {.transform_count = 3, .transform.m[2] = {x, y, z}}}};
        const scrim_targets targets = {.color[0] = {texture, .mip = mip, .first_layer = layer, .layer_count = 1}};
        if (!scrim_set_targets(store->device, &targets, error) ||
            !scrim_mesh_draw_effect(store->quad, &(scrim_mesh_effect){function}, &(scrim_mesh_draw_desc){0}, error))
            return false;
    }
    return true;
}

static bool fill(const assets *store, scrim_effect *function, scrim_texture *texture, scrim_error *error) {
    scrim_device *const device = store->device;
    scrim_state_block *const saved = scrim_state_save(device, SCRIM_STATE_ALL, error);
    if (!saved)
        return false;
    bool filled = scrim_set_viewports(device, NULL, 0, error) && scrim_set_blend(device, NULL, error) &&
                  scrim_set_rasterizer(device, NULL, error) &&
                  scrim_set_legacy(device, &(scrim_legacy_state){SCRIM_CENTERS_D3D10}, error);
    for (uint32_t mip = 0; filled && mip < scrim_texture_describe(texture)->mips; mip++)
        filled = fill_mip(store, function, texture, mip, error);
    scrim_state_restore(saved);
    return filled;
}

bool procedural_texture(assets *store, const scrim_scene_effect *file, const scrim_parameter *parameter,
                        scrim_texture **texture, scrim_error *error) {
    const char *const name = annotation_text(scrim_parameter_describe(parameter)->annotations, "function");
    if (!name || !*name)
        return true;
    scrim_texture_desc desc;
    if (!describe_texture(parameter, &desc, error))
        return false;
    stored_texture *const stored = ARENA_NEW(&store->memory, stored_texture);
    *stored = (stored_texture){scrim_texture_create(store->device, &desc, error), .next = store->textures};
    store->textures = stored;
    if (!stored->texture)
        return false;

    /* The file's warnings have been given once. */
    const assets quiet = {.device = store->device, .fixed = store->fixed, .files = store->files};
    const scrim_scene_effect entry = {file->path, .macros = file->macros, .macro_count = file->macro_count,
                                      .entries[SCRIM_STAGE_PIXEL] = {.name = name, .profile = "tx_1_0"}};
    scrim_effect *const function = shading_open_file(&quiet, &entry, error);
    const bool filled = function && fill(store, function, stored->texture, error);
    scrim_effect_destroy(function);
    *texture = stored->texture;
    return filled;
}
