/* Decoding a model's images, which is most of a load, on several threads. The results and the order of the warnings do
 * not depend on the threads. */
#include <pthread.h>
#include <stdatomic.h>

#include "base/cores.h"
#include "base/text.h"
#include "formats/model/model.h"

enum { MAX_THREADS = 64, BYTES_WORTH_A_THREAD = 16 << 10 };

typedef struct decoding {
    model_image **images;
    size_t count;
    uint32_t color_key;
    atomic_size_t next, decoded_size;
} decoding;

static void decode(decoding *work, model_image *job) {
    job->image = scrim_image_decode(job->data, job->size, &job->error);
    scrim_file_free(&job->file);
    if (job->image && job->keyed && !scrim_image_apply_color_key(job->image, work->color_key, &job->error)) {
        scrim_image_destroy(job->image);
        job->image = NULL;
    }
    if (job->image) {
        job->alpha = scrim_image_classify_alpha(job->image);
        work->decoded_size += job->image->size;
    }
}

static void *decode_some(void *shared) {
    decoding *work = shared;
    for (size_t i; (i = work->next++) < work->count && work->decoded_size >> 20 <= MODEL_MAX_TEXTURE_MIB;)
        decode(work, work->images[i]);
    return NULL;
}

/* A thread that cannot be started leaves its share to the others. */
static void decode_all(decoding *work, size_t wanted_threads) {
    pthread_t helpers[MAX_THREADS];
    size_t started = 0;
    while (started + 1 < MIN(wanted_threads, MAX_THREADS) &&
           !pthread_create(&helpers[started], NULL, decode_some, work))
        started++;
    decode_some(work);
    while (started)
        pthread_join(helpers[--started], NULL);
}

static int larger_first(const void *a, const void *b) {
    const size_t first = (*(model_image *const *)a)->size, second = (*(model_image *const *)b)->size;
    return (first < second) - (first > second);
}

static size_t read_files(loader *load, model_state *state, decoding *work) {
    size_t total = 0;
    for (size_t i = 0; i < state->images.count; i++) {
        model_image *job = state->images.items[i];
        if (!job->wanted || (job->path && !scrim_files_read(load->options.files, job->path, &job->file, &job->error)))
            continue;
        if (job->path)
            job->data = job->file.data, job->size = job->file.size;
        loader_check_limit(load, (total += job->size) >> 20, MODEL_MAX_TEXTURE_MIB, "MiB of textures");
        work->images[work->count++] = job;
    }
    return total;
}

void model_decode_images(loader *load, model_state *state) {
    decoding work = {.images = ARENA_ARRAY(&load->scratch, model_image *, state->images.count),
                     .color_key = load->options.color_key};
    const size_t total = read_files(load, state, &work);
    const size_t threads = load->options.threads ? load->options.threads : usable_cores();
    qsort(work.images, work.count, sizeof *work.images, larger_first);
    decode_all(&work, MIN(threads, MIN(work.count, total / BYTES_WORTH_A_THREAD)));
    loader_check_limit(load, work.decoded_size >> 20, MODEL_MAX_TEXTURE_MIB, "MiB of textures");
    for (size_t i = 0; i < state->images.count; i++) {
        const model_image *job = state->images.items[i];
        if (job->error.code == SCRIM_ERROR_OUT_OF_MEMORY)
            loader_fail(load, job->error.code, "%s", job->error.message);
        if (job->error.code)
            loader_warn(load, "the texture \"%s\" cannot be used: %s", text_show(job->label).text, job->error.message);
    }
    for (size_t i = 0; i < state->model.texture_count; i++)
        if (state->image_of_texture[i]) {
            state->textures[i].image = state->image_of_texture[i]->image;
            state->textures[i].alpha = state->image_of_texture[i]->alpha;
        }
}

void model_release_image(model_state *state, const scrim_image *image) {
    for (size_t i = 0; i < state->model.texture_count; i++)
        if (state->textures[i].image == image)
            state->textures[i].image = NULL;
    for (size_t i = 0; i < state->images.count; i++)
        if (state->images.items[i]->image == image) {
            scrim_image_destroy(state->images.items[i]->image);
            state->images.items[i]->image = NULL;
            return;
        }
}
