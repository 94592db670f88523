/* Scenes that between them use most of the pipeline, reduced to a hash of the picture. They need only libscrim, and
 * their content comes from integers alone, so a hash depends on nothing but the renderer. */
#ifndef SCRIM_TESTS_PIPELINE_MEDLEY_H
#define SCRIM_TESTS_PIPELINE_MEDLEY_H

#include <scrim/device.h>

enum { MEDLEY_SCENES = 8 };

const char *medley_name(uint32_t index);

/* Draws on a new device. */
bool medley_hash(const scrim_device_desc *desc, uint32_t index, uint64_t *hash, scrim_error *error);

#endif
