/* RENDERCOLORTARGET and RENDERDEPTHSTENCILTARGET textures, from their annotations. */
#include <stdio.h>

#include "base/format.h"
#include "scene/effects/meaning.h"
#include "scene/effects/script.h"

/* Direct3D 9's and DXGI's names. Where scrim lacks a format, one with more channels or bits serves. */
static const struct {
    const char *names;
    scrim_format format;
} formats[] = {
    {" A8R8G8B8 X8R8G8B8 A8B8G8R8 X8B8G8R8 R8G8B8 R5G6B5 A1R5G5B5 X1R5G5B5 A4R4G4B4 L8 A8 A8L8 R8G8B8A8_UNORM "
     "B8G8R8A8_UNORM R8_UNORM R8G8_UNORM ",
     SCRIM_FORMAT_RGBA8_UNORM},
    {" R8G8B8A8_UNORM_SRGB ", SCRIM_FORMAT_RGBA8_SRGB},
    {" A2B10G10R10 A2R10G10B10 R10G10B10A2_UNORM ", SCRIM_FORMAT_RGB10A2_UNORM},
    {" A16B16G16R16 G16R16 L16 R16G16B16A16_UNORM R16G16_UNORM R16_UNORM ", SCRIM_FORMAT_RGBA16_UNORM},
    {" A16B16G16R16F R16G16B16A16_FLOAT R11G11B10_FLOAT ", SCRIM_FORMAT_RGBA16_FLOAT},
    {" G16R16F R16G16_FLOAT ", SCRIM_FORMAT_RG16_FLOAT},
    {" R16F R16_FLOAT ", SCRIM_FORMAT_R16_FLOAT},
    {" A32B32G32R32F R32G32B32A32_FLOAT ", SCRIM_FORMAT_RGBA32_FLOAT},
    {" G32R32F R32G32_FLOAT ", SCRIM_FORMAT_RG32_FLOAT},
    {" R32F R32_FLOAT ", SCRIM_FORMAT_R32_FLOAT},
};

bool annotation_format(const scrim_parameter *parameter, bool is_depth, scrim_format *format, scrim_error *error) {
    const scrim_parameter_info *const info = scrim_parameter_describe(parameter);
    const char *name = annotation_text(info->annotations, "Format");
    *format = is_depth ? SCRIM_FORMAT_D24_UNORM_S8_UINT : SCRIM_FORMAT_RGBA8_UNORM;
    if (name && ascii_contains_ignoring_case(name, "SHADOWMAP") && scrim_parameter_is_used(parameter))
        return FAIL(error, SCRIM_ERROR_UNSUPPORTED,
                    "'%s' has the format %s, and scrim's tex2D does not compare depths as "
                    "NVIDIA's drivers did for it",
                    info->name, name);
    if (!name || !*name || is_depth)
        return true;
    name += ascii_after_prefix(name, "D3DFMT_") ? 7 : ascii_after_prefix(name, "DXGI_FORMAT_") ? 12 : 0;
    char word[40];
    snprintf(word, sizeof word, " %s ", name);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        *format = formats[i].format;
        if (ascii_contains_ignoring_case(formats[i].names, word))
            return true;
    }
    return FAIL(error, SCRIM_ERROR_UNSUPPORTED, "'%s' has the unknown target format '%s'", info->name, name);
}

/* 0 when the annotation or that component is absent. A single number serves for every component. */
static float annotation_number(scrim_annotations annotations, const char *name, uint32_t component) {
    const scrim_annotation *const found = scrim_annotation_find(annotations, name);
    const float value = found && found->count ? found->numbers[MIN(component, found->count - 1)] : 0;
    return value > 0 ? MIN(value, SCRIM_MAX_TEXTURE_SIZE + 1) : 0;
}

uint32_t annotation_size(scrim_annotations annotations, uint32_t axis) {
    const char *const name = axis == 0 ? "Width" : axis == 1 ? "Height" : "Depth";
    return (uint32_t)MAX(annotation_number(annotations, "Dimensions", axis), annotation_number(annotations, name, 0));
}

uint32_t annotation_mips(scrim_annotations annotations, uint32_t otherwise) {
    const char *const levels = scrim_annotation_find(annotations, "Levels") ? "Levels" : "MipLevels";
    if (!scrim_annotation_find(annotations, levels))
        return otherwise;
    return annotation_number(annotations, levels, 0) == 1 ? 1 : SCRIM_ALL_MIPS;
}

static void choose_size(scrim_annotations annotations, surface *image) {
    for (uint32_t axis = 0; axis < 2; axis++) {
        const float ratio = annotation_number(annotations, "ViewportRatio", axis);
        image->ratio[axis] = ratio > 0 ? ratio : 1;
        image->fixed_size[axis] = annotation_size(annotations, axis);
    }
    image->mips = scene_surface_is_depth(image) ? 1 : annotation_mips(annotations, 1);
}

bool script_find_target(script *owner, assets *store, scrim_parameter *parameter, surface **target,
                        scrim_error *error) {
    const scrim_parameter_info *const info = scrim_parameter_describe(parameter);
    const bool is_depth = info->semantic && ascii_equal_ignoring_case(info->semantic, "RenderDepthStencilTarget");
    *target = NULL;
    if (info->kind != SCRIM_PARAMETER_TEXTURE || !info->semantic ||
        (!is_depth && !ascii_equal_ignoring_case(info->semantic, "RenderColorTarget")))
        return true;
    declared_target *declared = owner->targets;
    while (declared && declared->parameter != parameter)
        declared = declared->next;
    if (!declared) {
        declared = ARENA_NEW(&store->memory, declared_target);
        surface *const image = &declared->image;
        if (!annotation_format(parameter, is_depth, &image->format, error))
            return false;
        choose_size(info->annotations, image);
        /* Averaging samples suits pictures. It would spoil what shaders read as data: shadow maps, depths, positions.
         */
        const bool holds_data = is_depth ? scrim_parameter_is_used(parameter)
                                         : image->fixed_size[0] || format_describe(image->format)->bits[0] > 16;
        image->samples = holds_data ? 1 : store->samples;
        declared->parameter = parameter;
        declared->next = owner->targets;
        owner->targets = declared;
    }
    *target = &declared->image;
    return true;
}
