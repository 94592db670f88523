#ifndef SCRIM_APP_START_H
#define SCRIM_APP_START_H

#include "common/options.h"

/* The whole of a program's main(): parses and checks the command line, answers --help and --version, and otherwise
 * calls `run`. `command` is the one implied by the program's name, or COMMAND_COUNT. */
exit_status start_program(int count, char **arguments, command_id command, exit_status (*run)(options *given));

#endif
