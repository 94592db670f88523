/* A ring of frame buffers, one more than the threads. The drawing thread fills them in turn, and each encoding thread
 * takes the oldest that is waiting. */
#include "command/writer.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"

enum { MAX_THREADS = 16 };

typedef struct frame {
    void *rgba;
    char path[PATH_MAX];
    bool busy;
} frame;

struct writer {
    scrim_pixels shape;
    video *film;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t threads[MAX_THREADS];
    uint32_t thread_count;
    frame ring[MAX_THREADS + 1];
    size_t submitted, taken;
    bool closing;
    scrim_error failure; /* the first */
};

static frame *frame_at(writer *queue, size_t position) { return &queue->ring[position % (queue->thread_count + 1)]; }

static bool write_standard_output(const scrim_pixels *pixels, scrim_error *error) {
    size_t size;
    void *const png = scrim_png_encode(pixels, &size, error);
    if (!png)
        return false;
    const bool written = (fwrite(png, size, 1, stdout) == 1 && fflush(stdout) == 0) ||
                         FAIL(error, SCRIM_ERROR_IO, "cannot write to standard output: %s", strerror(errno));
    clearerr(stdout);
    free(png);
    return written;
}

static bool write_frame(const writer *queue, const frame *image, scrim_error *error) {
    if (queue->film)
        return video_write(queue->film, image->rgba, error);
    scrim_pixels pixels = queue->shape;
    pixels.data = image->rgba;
    return strcmp(image->path, "-") == 0 ? write_standard_output(&pixels, error)
                                         : scrim_png_write(&pixels, image->path, error);
}

/* Called with the lock held, which it lets go meanwhile. */
static void write_oldest(writer *queue) {
    frame *const image = frame_at(queue, queue->taken++);
    const bool skipped = queue->failure.code != SCRIM_OK;
    scrim_error error;
    pthread_mutex_unlock(&queue->lock);
    const bool written = skipped || write_frame(queue, image, &error);
    pthread_mutex_lock(&queue->lock);
    if (!written && queue->failure.code == SCRIM_OK)
        queue->failure = error;
    image->busy = false;
    pthread_cond_broadcast(&queue->changed);
}

static void *encode_frames(void *argument) {
    writer *const queue = argument;
    pthread_mutex_lock(&queue->lock);
    while (queue->taken < queue->submitted || !queue->closing) {
        if (queue->taken < queue->submitted)
            write_oldest(queue);
        else
            pthread_cond_wait(&queue->changed, &queue->lock);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

writer *writer_create(const scrim_pixels *shape, video *film, uint32_t thread_count, scrim_error *error) {
    writer *const queue = calloc(1, sizeof *queue);
    if (!queue) {
        FAIL_MEMORY(error);
        return NULL;
    }
    queue->shape = *shape;
    queue->film = film;
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->changed, NULL);
    thread_count = MIN(thread_count, film ? 1 : MAX_THREADS);
    while (queue->thread_count < thread_count &&
           pthread_create(&queue->threads[queue->thread_count], NULL, encode_frames, queue) == 0)
        queue->thread_count++;
    return queue;
}

void *writer_next_buffer(writer *queue) {
    pthread_mutex_lock(&queue->lock);
    frame *const image = frame_at(queue, queue->submitted);
    while (image->busy)
        pthread_cond_wait(&queue->changed, &queue->lock);
    if (!image->rgba && !(image->rgba = malloc((size_t)4 * queue->shape.width * queue->shape.height)))
        FAIL_MEMORY(&queue->failure);
    void *const rgba = queue->failure.code == SCRIM_OK ? image->rgba : NULL;
    pthread_mutex_unlock(&queue->lock);
    return rgba;
}

void writer_submit(writer *queue, const char *path) {
    pthread_mutex_lock(&queue->lock);
    frame *const image = frame_at(queue, queue->submitted++);
    snprintf(image->path, sizeof image->path, "%s", path);
    image->busy = true;
    if (queue->thread_count)
        pthread_cond_broadcast(&queue->changed);
    else
        write_oldest(queue);
    pthread_mutex_unlock(&queue->lock);
}

bool writer_finish(writer *queue, scrim_error *error) {
    pthread_mutex_lock(&queue->lock);
    queue->closing = true;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    for (uint32_t i = 0; i < queue->thread_count; i++)
        pthread_join(queue->threads[i], NULL);
    for (size_t i = 0; i < COUNT_OF(queue->ring); i++)
        free(queue->ring[i].rgba);
    const bool succeeded = queue->failure.code == SCRIM_OK;
    if (!succeeded && error)
        *error = queue->failure;
    pthread_cond_destroy(&queue->changed);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
    return succeeded;
}
