/* What every built-in shader needs: macros that specialise it, and constants uploaded only when they change. */
#ifndef SCRIM_FIXED_BUILTIN_H
#define SCRIM_FIXED_BUILTIN_H

#include <scrim/pipeline.h>

#include "base/util.h"

/* Sized for the largest, which is eight texture stages with every argument modified. */
typedef struct builtin_macros {
    scrim_macro items[32];
    size_t count, used;
    char text[6144];
} builtin_macros;

void builtin_define(builtin_macros *macros, const char *name, unsigned value);
/* Starts an empty macro, which builtin_append() then adds to. */
void builtin_begin(builtin_macros *macros, const char *name);
PRINTF_LIKE(2) void builtin_append(builtin_macros *macros, const char *format, ...);

scrim_shader *builtin_compile(const char *path, const char *text, const builtin_macros *macros, const char *entry,
                              const char *profile, scrim_error *error);

/* Makes `*buffer` if need be, and brings it and `uploaded`, its copy on the host, up to date with `data`. */
bool builtin_upload(scrim_device *device, scrim_buffer **buffer, void *uploaded, const void *data, size_t size,
                    scrim_error *error);

/* Makes `*sampler` if need be: trilinear and wrapping, which is what a model expects when nothing else is said. */
bool builtin_wrapping_sampler(scrim_device *device, scrim_sampler **sampler, scrim_error *error);

#endif
