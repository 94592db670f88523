#ifndef SCRIM_APP_FOLDERS_H
#define SCRIM_APP_FOLDERS_H

#include "common/options.h"

/* Replaces each input that is a folder with the models below it, in the order of their names. Links inside it are not
 * followed, and hidden files are left out. */
exit_status expand_folders(options *given);

#endif
