/* How calls fail.
 *
 * A call that can fail returns false or NULL, and describes the failure in its last argument, which may be NULL. It
 * leaves that argument alone on success. The library never prints, exits or aborts. */
#ifndef SCRIM_ERROR_H
#define SCRIM_ERROR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SCRIM_VERSION "0.1.0"

#ifdef __cplusplus
#define SCRIM_API extern "C" __attribute__((visibility("default")))
#else
#define SCRIM_API __attribute__((visibility("default")))
#endif

typedef enum scrim_error_code {
    SCRIM_OK,
    SCRIM_ERROR_INVALID_ARGUMENT, /* a value that Direct3D refuses or leaves undefined; the message names the field */
    SCRIM_ERROR_INVALID_CALL,     /* a call that the current state does not allow */
    SCRIM_ERROR_OUT_OF_MEMORY,
    SCRIM_ERROR_UNSUPPORTED, /* valid in Direct3D, but absent from scrim or from this GPU */
    SCRIM_ERROR_LIMIT,       /* past one of the limits in docs/limits.md */
    SCRIM_ERROR_COMPILE,
    SCRIM_ERROR_BAD_FILE,
    SCRIM_ERROR_NOT_FOUND,
    SCRIM_ERROR_IO,
    SCRIM_ERROR_NO_DEVICE,
    SCRIM_ERROR_DEVICE_LOST,
    SCRIM_ERROR_ENDLESS_LOOP, /* a shader ran past SCRIM_MAX_LOOP_ITERATIONS */
} scrim_error_code;

typedef struct scrim_error {
    scrim_error_code code;
    char message[1024]; /* one line; a compile error adds the source line and a caret */
} scrim_error;

/* Receives what does not stop the work, such as a missing texture. A NULL function drops the warnings. */
typedef struct scrim_warnings {
    void (*report)(void *user, const char *message);
    void *user;
} scrim_warnings;

/* The version of the library that is running, in the form of SCRIM_VERSION. */
SCRIM_API const char *scrim_version(void);

#endif
