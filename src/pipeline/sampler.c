/* Samplers: their checks and their defaults. */
#include <float.h>

#include "pipeline/check.h"
#include "pipeline/device.h"

enum { MAX_ANISOTROPY = 16 };

static bool check_desc(const scrim_sampler_desc *desc, scrim_error *error) {
    if (!(CHECK_AT_MOST(desc, min_filter, SCRIM_FILTER_POINT, error) &&
          CHECK_AT_MOST(desc, mag_filter, SCRIM_FILTER_POINT, error) &&
          CHECK_AT_MOST(desc, mip_filter, SCRIM_FILTER_NONE, error) &&
          CHECK_AT_MOST(desc, address_u, SCRIM_ADDRESS_MIRROR_ONCE, error) &&
          CHECK_AT_MOST(desc, address_v, SCRIM_ADDRESS_MIRROR_ONCE, error) &&
          CHECK_AT_MOST(desc, address_w, SCRIM_ADDRESS_MIRROR_ONCE, error) &&
          CHECK_AT_MOST(desc, max_anisotropy, MAX_ANISOTROPY, error) &&
          CHECK_AT_MOST(desc, comparison, SCRIM_COMPARISON_ALWAYS, error) && CHECK_FINITE(desc, border_color, error) &&
          CHECK_FINITE(desc, lod_bias, error) && CHECK_NUMBER(desc, min_lod, error) &&
          CHECK_NUMBER(desc, max_lod, error)))
        return false;
    return (desc->lod_bias >= -16 && desc->lod_bias < 16) ||
           FAIL_ARGUMENT(error, "lod_bias must be at least -16 and below 16");
}

static scrim_sampler_desc with_defaults(scrim_sampler_desc desc) {
    desc.address_u = OR_DEFAULT(desc.address_u, SCRIM_ADDRESS_CLAMP);
    desc.address_v = OR_DEFAULT(desc.address_v, SCRIM_ADDRESS_CLAMP);
    desc.address_w = OR_DEFAULT(desc.address_w, SCRIM_ADDRESS_CLAMP);
    desc.max_anisotropy = OR_DEFAULT(desc.max_anisotropy, 1);
    desc.comparison = OR_DEFAULT(desc.comparison, SCRIM_COMPARISON_NEVER);
    desc.min_lod = CLAMP(desc.min_lod, -FLT_MAX, FLT_MAX);
    desc.max_lod = desc.max_lod == 0 ? FLT_MAX : CLAMP(desc.max_lod, -FLT_MAX, FLT_MAX);
    return desc;
}

static void finalize_sampler(object *self) {
    const scrim_sampler *sampler = (scrim_sampler *)self;
    if (sampler->backend)
        self->device->functions->destroy_sampler(self->device->backend, sampler->backend);
}

scrim_sampler *scrim_sampler_create(scrim_device *device, const scrim_sampler_desc *desc, scrim_error *error) {
    if (desc && !check_desc(desc, error))
        return NULL;
    scrim_sampler *sampler = object_create(device, OBJECT_SAMPLER, sizeof *sampler, finalize_sampler, error);
    if (!sampler)
        return NULL;
    sampler->desc = with_defaults(desc ? *desc : (scrim_sampler_desc){0});
    sampler->backend = device->functions->create_sampler(device->backend, &sampler->desc, error);
    if (sampler->backend)
        return sampler;
    object_release(sampler);
    return NULL;
}

scrim_sampler *scrim_sampler_retain(scrim_sampler *sampler) { return object_retain(sampler); }
void scrim_sampler_release(scrim_sampler *sampler) { object_release(sampler); }
const scrim_sampler_desc *scrim_sampler_describe(const scrim_sampler *sampler) { return &sampler->desc; }
