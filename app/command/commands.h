/* One function for each command. Those that take a job run in a batch's worker, once for each input. */
#ifndef SCRIM_APP_COMMANDS_H
#define SCRIM_APP_COMMANDS_H

#include "common/job.h"

exit_status command_render(options *given);
exit_status command_compare(const options *given);
exit_status command_devices(const options *given);

bool describe_input(const options *given, const char *input, job *work, scrim_error *error);
bool describe_effect(const options *given, job *work, scrim_error *error);

/* When it has reported the failures itself, it leaves the error's code at SCRIM_OK. */
bool check_effect(const options *given, const char *input, job *work, scrim_error *error);

/* The source of the job's effect. Free the file afterwards. */
bool read_effect_source(job *work, scrim_file *file, scrim_source *source, scrim_error *error);

#endif
