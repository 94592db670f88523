/* From an input and the options to a scene and its renderer. */
#ifndef SCRIM_APP_JOB_H
#define SCRIM_APP_JOB_H

#include <scrim/scene.h>

#include "common/options.h"

typedef enum input_kind { INPUT_MODEL, INPUT_EFFECT, INPUT_SCENE } input_kind;

/* By the extension. */
input_kind input_kind_of(const char *path);

typedef struct job {
    scrim_files *files;
    scrim_scene *scene;
    scrim_renderer *renderer;
    scrim_warnings warnings;
} job;

/* Makes the resolver and the scene. Close the job whether it succeeds or not. */
bool job_describe(job *result, const options *given, const char *input, scrim_error *error);
/* Then makes the renderer. */
bool job_load(job *work, const options *given, scrim_device *device, scrim_error *error);
void job_close(job *work);

/* The input to run a command on when it has none but an effect. */
void job_default_input(options *given);

#endif
