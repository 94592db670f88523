/* Direct3D's rules for sampling, in double precision and a lane at a time, with no fixed point anywhere. */
#ifndef SCRIM_TESTS_CPU_SHADER_SAMPLING_MODEL_H
#define SCRIM_TESTS_CPU_SHADER_SAMPLING_MODEL_H

#include "cpu/shader/shader.h"

typedef struct model_lookup {
    const cpu_view_desc *texture;
    const scrim_sampler_desc *sampler;
    scrim_resource_kind kind;
    double coordinates[3], layer;
    int offsets[3];
    bool compares;
    double reference;
} model_lookup;

void model_texel(const cpu_view_desc *texture, uint32_t mip, size_t index, double rgba[4]);

/* Before biases and limits. */
double model_lod(const model_lookup *lookup, double gradients[2][3]);

/* At a level of detail that has had both. */
void model_sample(const model_lookup *lookup, double lod, double rgba[4]);
void model_gather(const model_lookup *lookup, int channel, double texels[4]);

#endif
