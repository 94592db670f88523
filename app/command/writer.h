/* Encodes and writes frames on other threads, while the next ones are drawn. */
#ifndef SCRIM_APP_WRITER_H
#define SCRIM_APP_WRITER_H

#include <scrim/image.h>

#include "command/video.h"

typedef struct writer writer;

/* Frames go to `film` in order, or else each to its own PNG file. With no threads, writer_submit() does the work. */
writer *writer_create(const scrim_pixels *shape, video *film, uint32_t thread_count, scrim_error *error);

/* Waits for room for one frame. NULL when an earlier one has failed. */
void *writer_next_buffer(writer *queue);
/* Queues that buffer. The path "-" is standard output. */
void writer_submit(writer *queue, const char *path);

/* Waits for the queued frames, and frees the writer. */
bool writer_finish(writer *queue, scrim_error *error);

#endif
