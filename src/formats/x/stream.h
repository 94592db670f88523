/* The syntax of .x files, the same to its callers for text and binary: objects that hold numbers, strings and further
 * objects. Separators carry no meaning that the counts do not, and exporters misplace them, so they are ignored. */
#ifndef SCRIM_FORMATS_X_STREAM_H
#define SCRIM_FORMATS_X_STREAM_H

#include "formats/model/source.h"

typedef struct x_stream {
    loader *load;
    const char *start, *at, *end; /* a zero byte lies at the end */
    size_t start_offset;          /* of `start` in the file, as it is once inflated */
    bool binary, compressed;
    uint32_t float_size;
    uint32_t list_left; /* numbers that remain of a binary list */
    bool list_holds_floats;
    const char *object;     /* the type of the innermost object, for messages */
    const char **enclosing; /* the types of all the open objects */
    uint32_t depth;
} x_stream;

typedef struct x_object {
    const char *type; /* NULL for a reference: { name } */
    const char *name; /* may be empty */
} x_object;

/* Reads the header, and inflates a compressed file. `data` is followed by a zero byte. */
void x_open(x_stream *x, loader *load, const char *data, size_t size);

/* Fails the load, naming the place that has been reached. */
PRINTF_LIKE(3) _Noreturn void x_fail(const x_stream *x, scrim_error_code code, const char *format, ...);

/* Moves past whatever data is left to the next child, and enters it unless it is a reference. Returns false once it has
 * passed the end of the current object, or of the file at the top level. */
bool x_next(x_stream *x, x_object *child);
/* Leaves an object whose children do not matter. */
void x_skip(x_stream *x);
bool x_is(const x_object *object, const char *type);

/* Whether a number comes next. */
bool x_has_number(x_stream *x);
double x_number(x_stream *x);
uint32_t x_integer(x_stream *x);
void x_floats(x_stream *x, float *values, size_t count);
/* The count of an array, refused at once if the rest of the file is too short for that many elements. */
uint32_t x_count(x_stream *x, size_t numbers_each, const char *what);
const char *x_string(x_stream *x);

/* Turns the blocks of a tzip or bzip file into the stream that they hold. */
void x_inflate(x_stream *x);

#endif
