/* Stream output. Chunks gather their vertices in parallel; a running sum then gives each its place in the buffers, and
 * they are copied there in parallel too. A draw that streams is a pass of its own. */
#ifndef SCRIM_CPU_FRONT_STREAM_OUTPUT_H
#define SCRIM_CPU_FRONT_STREAM_OUTPUT_H

#include "cpu/front/front.h"

typedef struct stream_target {
    uint8_t *bytes;
    size_t size, filled; /* a size of 0 when unbound */
} stream_target;

typedef struct stream_output {
    const cpu_program *program;
    stream_target targets[SCRIM_MAX_STREAM_BUFFERS];
    ARRAY(struct stream_chunk) chunks; /* freed by the owner */
    uint32_t chunk_count;
    atomic_uint next_chunk;
} stream_output;

bool stream_output_begin_round(stream_output *output, uint32_t chunks);

void stream_output_gather(cpu_worker *worker, const shaded_vertices *vertices, uint32_t stream, scrim_primitive type,
                          const uint32_t *corners, uint32_t count);

/* Writes what the first `chunks` gathered, as far as whole primitives fit. */
void stream_output_end_round(stream_output *output, cpu_pool *pool, uint32_t chunks);

#endif
