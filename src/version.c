#include <scrim/error.h>

const char *scrim_version(void) { return SCRIM_VERSION; }
