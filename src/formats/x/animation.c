/* AnimationSet and its keys. */
#include "formats/x/reader.h"

enum { KEY_ROTATION, KEY_SCALE, KEY_POSITION, KEY_MATRIX_AS_DOCUMENTED, KEY_MATRIX, KEY_TYPE_COUNT };
enum { D3DX_TICKS_PER_SECOND = 4800, FRAMES_PER_SECOND = 30 };

static void store_key(source_channel *channel, uint32_t type, uint32_t index, double time, const scrim_mat4 *numbers) {
    const float *n = numbers->m[0];
    if (type == KEY_ROTATION) { /* w comes first, and the sense is the opposite of D3DX's quaternions */
        channel->tracks[PART_ROTATION].keys[index] = (source_key){time, {-n[1], -n[2], -n[3], n[0]}};
    } else if (type < KEY_MATRIX_AS_DOCUMENTED) {
        channel->tracks[type == KEY_SCALE ? PART_SCALE : PART_TRANSLATION].keys[index] =
            (source_key){time, {n[0], n[1], n[2]}};
    } else {
        const transform whole = transform_from_matrix(numbers);
        for (size_t part = 0; part < PART_COUNT; part++)
            channel->tracks[part].keys[index] = (source_key){time, whole.parts[part]};
    }
}

static void read_keys(x_reader *reader, source_channel *channel) {
    static const uint32_t sizes[KEY_TYPE_COUNT] = {4, 3, 3, 16, 16};
    static const transform_part tracks[] = {PART_ROTATION, PART_SCALE, PART_TRANSLATION};
    x_stream *x = &reader->stream;
    const uint32_t type = x_integer(x);
    if (type >= KEY_TYPE_COUNT)
        x_fail(x, SCRIM_ERROR_BAD_FILE, "%u is not a type of animation key", type);
    const uint32_t count = x_count(x, 2 + sizes[type], "keys");
    for (transform_part t = 0; t < PART_COUNT; t++)
        if (type >= COUNT_OF(tracks) || t == tracks[type])
            channel->tracks[t] = (source_track){ARENA_ARRAY(reader->memory, source_key, count), count};
    for (uint32_t i = 0; i < count; i++) {
        const double time = x_number(x);
        const uint32_t size = x_integer(x);
        scrim_mat4 numbers = {0};
        if (size != sizes[type])
            x_fail(x, SCRIM_ERROR_BAD_FILE, "a key of type %u has %u numbers instead of %u", type, size, sizes[type]);
        x_floats(x, (float *)&numbers, size);
        store_key(channel, type, i, time, &numbers);
    }
}

static void read_animation(x_reader *reader, source_animation *animation) {
    source_channel channel = {0};
    const char *frame = "";
    for (x_object child; x_next(&reader->stream, &child);) {
        if (x_is(&child, "AnimationKey"))
            read_keys(reader, &channel);
        if (child.type)
            x_skip(&reader->stream);
        else
            frame = child.name;
    }
    ARENA_PUSH(reader->memory, animation->channels, channel);
    ARENA_PUSH(&reader->load->scratch, reader->channel_frames, frame);
}

void x_read_tick_rate(x_reader *reader) {
    const double rate = x_number(&reader->stream);
    if (rate > 0 && rate <= UINT32_MAX)
        reader->ticks_per_second = rate;
    x_skip(&reader->stream);
}

void x_read_animation_set(x_reader *reader, const char *name) {
    source_animation animation = {.name = name};
    for (x_object child; x_next(&reader->stream, &child);) {
        if (x_is(&child, "Animation"))
            read_animation(reader, &animation);
        else if (x_is(&child, "AnimTicksPerSecond"))
            x_read_tick_rate(reader);
        else if (child.type)
            x_skip(&reader->stream);
    }
    animation.ticks_per_second = reader->ticks_per_second;
    ARENA_PUSH(reader->memory, reader->load->source->animations, animation);
}

static double last_tick(const source_model *source) {
    double last = 0;
    for (size_t a = 0; a < source->animations.count; a++)
        last = MAX(last, source_animation_last_tick(&source->animations.items[a]));
    return last;
}

/* Many exporters number their keys by frame and state no rate. At D3DX's rate, everything in such a file would be over
 * in a quarter of a second. */
void x_settle_tick_rates(x_reader *reader) {
    source_model *source = reader->load->source;
    const double unstated = last_tick(source) < D3DX_TICKS_PER_SECOND / 4.0 ? FRAMES_PER_SECOND : D3DX_TICKS_PER_SECOND;
    for (size_t a = 0; a < source->animations.count; a++) {
        double *rate = &source->animations.items[a].ticks_per_second;
        *rate = *rate > 0 ? *rate : reader->ticks_per_second > 0 ? reader->ticks_per_second : unstated;
    }
}
