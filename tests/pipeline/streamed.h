/* Shows what the stages before the rasterizer made, by streaming out the float whose semantic is N. */
#ifndef SCRIM_TESTS_PIPELINE_STREAMED_H
#define SCRIM_TESTS_PIPELINE_STREAMED_H

#include "harness.h"

typedef struct numbers {
    float *values;
    size_t count;
} numbers;

static inline numbers read_filled(scrim_buffer *buffer) {
    size_t size;
    OK(scrim_buffer_filled_size, buffer, &size);
    const numbers filled = {arena_alloc(&rig.memory, 1, size), size / sizeof(float)};
    OK(scrim_buffer_read, buffer, 0, filled.values, size);
    return filled;
}

/* In base 36, with a space for a negative number. */
static inline const char *spell(numbers list) {
    char *text = arena_alloc(&rig.memory, 1, list.count + 1);
    for (size_t i = 0; i < list.count; i++) {
        const float value = list.values[i];
        text[i] = value < 0 ? ' ' : value < 36 ? "0123456789abcdefghijklmnopqrstuvwxyz"[(int)value] : '?';
    }
    return text;
}

static inline numbers stream_numbers(scrim_draw_desc draw, size_t room) {
    scrim_buffer *buffer = make_buffer(NULL, room * sizeof(float));
    use_stream_layout((scrim_stream_layout_desc){&(scrim_stream_element){"N"}, 1, .rasterizer_disable = true});
    SET(stream_buffer, 0, buffer, 0);
    OK(scrim_draw, rig.device, &draw);
    return read_filled(buffer);
}

/* The arguments after the text are a scrim_draw_desc's fields. */
#define assert_streamed(text, ...) assert_string_equal(spell(stream_numbers((scrim_draw_desc){__VA_ARGS__}, 256)), text)

#endif
