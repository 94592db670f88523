/* Textures and samplers on their way to the device. A sampler's unnamed states take the defaults of the Direct3D whose
 * shader reads it. */
#include <float.h>

#include "base/srgb.h"
#include "effect/effect.h"
#include "fixed/builtin.h"

sampler_values effect_default_sampler(bool legacy) {
    const scrim_address address = legacy ? SCRIM_ADDRESS_WRAP : SCRIM_ADDRESS_CLAMP;
    const uint32_t filter = legacy ? D3D_FILTER_POINT : D3D_FILTER_LINEAR;
    return (sampler_values){.desc = {.address_u = address,
                                     .address_v = address,
                                     .address_w = address,
                                     .max_anisotropy = legacy ? 1 : 16,
                                     .max_lod = FLT_MAX},
                            .min_filter = filter,
                            .mag_filter = filter,
                            .mip_filter = legacy ? D3D_FILTER_NONE : D3D_FILTER_LINEAR,
                            .texture = HLSL_NONE};
}

bool effect_store_sampler(const scrim_effect *effect, uint32_t object, sampler_values *values, scrim_error *error) {
    const effect_object *sampler = &effect->objects[object];
    for (uint32_t i = 0; i < sampler->states.count; i++)
        if (!effect_store(effect, &sampler->states.items[i], values, error))
            return false;
    if (sampler->view.texture)
        values->texture = object;
    return true;
}

static scrim_filter to_filter(uint32_t filter) {
    return filter <= D3D_FILTER_POINT ? SCRIM_FILTER_POINT : SCRIM_FILTER_LINEAR;
}

static bool make_sampler(scrim_device *device, made_sampler *made, const sampler_values *values, scrim_error *error) {
    scrim_sampler_desc desc = values->desc;
    const bool anisotropic = values->min_filter == D3D_FILTER_ANISOTROPIC;
    desc.min_filter = to_filter(values->min_filter);
    desc.mag_filter = to_filter(values->mag_filter);
    desc.mip_filter =
        values->mip_filter == D3D_FILTER_NONE || desc.max_lod == 0 ? SCRIM_FILTER_NONE : to_filter(values->mip_filter);
    desc.max_anisotropy = anisotropic ? MIN(desc.max_anisotropy, 16) : 0;
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it has no padding, and a false change is harmless */
    if (made->sampler && memcmp(&made->desc, &desc, sizeof desc) == 0)
        return true;
    scrim_sampler *sampler = scrim_sampler_create(device, &desc, error);
    if (!sampler)
        return false;
    scrim_sampler_release(made->sampler);
    *made = (made_sampler){sampler, desc};
    return true;
}

static scrim_view sampled_view(const scrim_effect *effect, const sampler_values *values) {
    scrim_view view = values->texture == HLSL_NONE ? (scrim_view){0} : effect->objects[values->texture].view;
    if (values->srgb && view.texture)
        view.format = srgb_twin(scrim_texture_describe(view.texture)->format);
    return view;
}

bool effect_bind_slot(scrim_effect *effect, uint32_t index, scrim_error *error) {
    sampler_slot *slot = &effect->slots[index];
    scrim_texture_stage unused, *stage = &unused;
    if (index < SCRIM_MAX_TEXTURE_STAGES)
        stage = &scrim_fixed_edit(effect->fixed)->stages[index];
    if (slot->has_texture) {
        const scrim_view view = sampled_view(effect, &slot->values);
        stage->texture = view.texture;
        if (!scrim_set_view(effect->device, SCRIM_STAGE_PIXEL, index, &view, error))
            return false;
    }
    if (!slot->has_sampler)
        return true;
    if (!make_sampler(effect->device, &slot->made, &slot->values, error))
        return false;
    stage->sampler = slot->made.sampler;
    return scrim_set_sampler(effect->device, SCRIM_STAGE_PIXEL, index, slot->made.sampler, error);
}

static bool refresh(scrim_effect *effect, uint32_t index, bool legacy, scrim_error *error) {
    effect_object *object = &effect->objects[index];
    if (object->values_known && object->values_legacy == legacy && !object->dynamic)
        return true;
    object->values = effect_default_sampler(legacy);
    object->values_legacy = legacy;
    object->values_known = effect_store_sampler(effect, index, &object->values, error) &&
                           make_sampler(effect->device, &object->made, &object->values, error);
    return object->values_known;
}

static bool bind_resource(scrim_effect *effect, scrim_stage stage, uint32_t slot, uint32_t index, bool legacy,
                          scrim_error *error) {
    const effect_object *object = &effect->objects[index];
    if (object->declared->kind != HLSL_OBJECT_SAMPLER)
        return scrim_set_view(effect->device, stage, slot, &object->view, error);
    if (!refresh(effect, index, legacy, error))
        return false;
    const scrim_view view = sampled_view(effect, &object->values);
    const bool decided =
        object->values.texture != HLSL_NONE || (object->global != HLSL_NONE && effect->globals[object->global].is_set);
    return !decided || scrim_set_view(effect->device, stage, slot, &view, error);
}

static bool bind_sampler(scrim_effect *effect, scrim_stage stage, uint32_t slot, uint32_t index, bool legacy,
                         scrim_error *error) {
    const effect_object *object = &effect->objects[index];
    if (object->given_sampler)
        return scrim_set_sampler(effect->device, stage, slot, object->given_sampler, error);
    if (object->states.count)
        return refresh(effect, index, legacy, error) &&
               scrim_set_sampler(effect->device, stage, slot, object->made.sampler, error);
    const bool addressed =
        object->declared->slot != HLSL_NONE || (stage == SCRIM_STAGE_PIXEL && effect->slots[slot].has_sampler);
    if (addressed && scrim_get_state(effect->device)->stages[stage].samplers[slot])
        return true;
    return builtin_wrapping_sampler(effect->device, &effect->wrapping, error) &&
           scrim_set_sampler(effect->device, stage, slot, effect->wrapping, error);
}

bool effect_bind_objects(scrim_effect *effect, scrim_stage stage, scrim_error *error) {
    const effect_shader *bound = effect->bound[stage];
    const scrim_shader_info *info = scrim_shader_reflect(bound->shader);
    const bool legacy = info->major_version < 4;
    for (uint32_t i = 0; i < info->resource_count; i++)
        if (!bind_resource(effect, stage, info->resources[i].slot, bound->bindings.resources[i], legacy, error))
            return false;
    for (uint32_t i = 0; i < info->sampler_count; i++)
        if (!bind_sampler(effect, stage, info->samplers[i].slot, bound->bindings.samplers[i], legacy, error))
            return false;
    return true;
}
