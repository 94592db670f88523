#include "cpu/front/stream_output.h"

/* Consecutive vertices of one stream, each with its words in the program's order. */
typedef struct stream_run {
    struct stream_run *next;
    uint32_t stream, vertex_count;
    scrim_primitive type;
    size_t offsets[SCRIM_MAX_STREAM_BUFFERS]; /* where it goes in each buffer */
    float words[];
} stream_run;

typedef struct stream_chunk {
    stream_run *first, *last;
} stream_chunk;

bool stream_output_begin_round(stream_output *output, uint32_t chunks) {
    if (!ARRAY_RESERVE(output->chunks, chunks))
        return false;
    memset(output->chunks.items, 0, chunks * sizeof *output->chunks.items);
    return true;
}

static bool belongs_to(const linked_program *linked, const program_stream_word *word, uint32_t stream) {
    return linked->stream_buffers[word->buffer].stream == stream;
}

void stream_output_gather(cpu_worker *worker, const shaded_vertices *vertices, uint32_t stream, scrim_primitive type,
                          const uint32_t *corners, uint32_t count) {
    stream_output *output = worker->pass->stream_output;
    const linked_program *linked = &output->program->linked;
    const size_t vertex_count = (size_t)count * type, stride = output->program->stream_words[stream];
    stream_run *run = worker_alloc(worker, sizeof *run + vertex_count * stride * sizeof(float));
    if (!run)
        return;
    *run = (stream_run){.stream = stream, .vertex_count = (uint32_t)vertex_count, .type = type};
    float *column = run->words;
    for (const program_stream_word *word = linked->stream_words;
         word < linked->stream_words + linked->stream_word_count; word++) {
        if (!belongs_to(linked, word, stream))
            continue;
        for (size_t i = 0; i < vertex_count; i++)
            memcpy(column + i * stride, shaded_slots(vertices, corners[i]) + word->slot, sizeof(float));
        column++;
    }
    stream_chunk *chunk = &output->chunks.items[worker->bins.chunk];
    *(chunk->last ? &chunk->last->next : &chunk->first) = run;
    chunk->last = run;
}

/* One full or unbound buffer halts its whole stream. */
static void claim_room(stream_output *output, stream_run *run) {
    const program_stream_buffer *buffers = output->program->linked.stream_buffers;
    for (uint32_t i = 0; i < SCRIM_MAX_STREAM_BUFFERS; i++) {
        const stream_target *target = &output->targets[i];
        if (buffers[i].stride && buffers[i].stream == run->stream) {
            const size_t room = (target->size - MIN(target->filled, target->size)) / buffers[i].stride;
            run->vertex_count = (uint32_t)MIN(run->vertex_count, room - room % run->type);
        }
    }
    for (uint32_t i = 0; i < SCRIM_MAX_STREAM_BUFFERS; i++) {
        run->offsets[i] = output->targets[i].filled;
        if (buffers[i].stream == run->stream)
            output->targets[i].filled += (size_t)run->vertex_count * buffers[i].stride;
    }
}

static void write_run(const stream_output *output, const stream_run *run) {
    const linked_program *linked = &output->program->linked;
    const float *from = run->words;
    for (size_t vertex = 0; vertex < run->vertex_count; vertex++)
        for (uint32_t i = 0; i < linked->stream_word_count; i++) {
            const program_stream_word *word = &linked->stream_words[i];
            const size_t start = run->offsets[word->buffer] + vertex * linked->stream_buffers[word->buffer].stride;
            if (belongs_to(linked, word, run->stream))
                memcpy(output->targets[word->buffer].bytes + start + word->offset, from++, sizeof(float));
        }
}

static void write_chunks(void *context, uint32_t worker) {
    (void)worker;
    stream_output *output = context;
    for (uint32_t chunk; (chunk = atomic_fetch_add(&output->next_chunk, 1)) < output->chunk_count;)
        for (const stream_run *run = output->chunks.items[chunk].first; run; run = run->next)
            write_run(output, run);
}

void stream_output_end_round(stream_output *output, cpu_pool *pool, uint32_t chunks) {
    for (uint32_t chunk = 0; chunk < chunks; chunk++)
        for (stream_run *run = output->chunks.items[chunk].first; run; run = run->next)
            claim_room(output, run);
    output->chunk_count = chunks;
    atomic_store(&output->next_chunk, 0);
    pool_run(pool, chunks, write_chunks, output);
}
