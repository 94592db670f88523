/* Prints the hash of each medley scene on the CPU, to compare between instruction sets and machines. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "medley.h"

enum { EXIT_SKIPPED = 77 };

int main(void) {
    for (uint32_t scene = 0; scene < MEDLEY_SCENES; scene++) {
        scrim_error error;
        uint64_t hash;
        if (!medley_hash(&(scrim_device_desc){SCRIM_BACKEND_CPU}, scene, &hash, &error)) {
            fprintf(stderr, "%s: %s\n", medley_name(scene), error.message);
            return error.code == SCRIM_ERROR_UNSUPPORTED ? EXIT_SKIPPED : EXIT_FAILURE;
        }
        printf("%016" PRIx64 " %s\n", hash, medley_name(scene));
    }
    return EXIT_SUCCESS;
}
