/* MSZIP, as .x files use it: the size of the whole, then blocks that each hold their two sizes, "CK", and a deflate
 * stream whose dictionary is the data before it. */
#define ZLIB_CONST
#include <zlib.h>

#include "formats/bytes.h"
#include "formats/x/stream.h"

enum { TOTAL_SIZE = 4, BLOCK_SIZES = 4, SIGNATURE_SIZE = 2, WINDOW = 1 << MAX_WBITS, LARGEST_RATIO = 1032 };

typedef struct block {
    const char *deflated;
    size_t deflated_size, size;
} block;

static _Noreturn void fail_at(const x_stream *x, const char *at, const char *cause) {
    loader_fail(x->load, SCRIM_ERROR_BAD_FILE, "byte %zu: %s", (size_t)(at - x->start), cause);
}

static block block_at(const x_stream *x, const char *at) {
    if (x->end - at < BLOCK_SIZES + SIGNATURE_SIZE || x->end - at - BLOCK_SIZES < load_u16(at + 2))
        fail_at(x, x->end, "the file is cut short inside a compressed block");
    const size_t size = load_u16(at), stored = load_u16(at + 2);
    if (stored < SIGNATURE_SIZE || memcmp(at + BLOCK_SIZES, "CK", SIGNATURE_SIZE) != 0 || size > stored * LARGEST_RATIO)
        fail_at(x, at, "a compressed block has a bad header");
    return (block){at + BLOCK_SIZES + SIGNATURE_SIZE, stored - SIGNATURE_SIZE, size};
}

static size_t measure(const x_stream *x) {
    if (x->end - x->at < TOTAL_SIZE)
        fail_at(x, x->end, "the file is cut short");
    /* Writers differ on whether the total includes the file's header, so it only says when to stop looking. */
    const size_t stated = load_u32(x->at), header_size = (size_t)(x->at - x->start);
    size_t size = 0;
    for (const char *at = x->at + TOTAL_SIZE; size + header_size < stated || (size < stated && at < x->end);) {
        const block next = block_at(x, at);
        size += next.size;
        at = next.deflated + next.deflated_size;
        if (size > SCRIM_MAX_FILE_SIZE)
            loader_fail(x->load, SCRIM_ERROR_LIMIT, "inflates past the limit of %d MiB for a file",
                        SCRIM_MAX_FILE_SIZE >> 20);
    }
    return size;
}

static voidpf allocate(voidpf memory, uInt count, uInt size) { return arena_alloc(memory, count, size); }
static void keep(voidpf memory, voidpf block_of_memory) { (void)memory, (void)block_of_memory; }

void x_inflate(x_stream *x) {
    const size_t size = measure(x);
    Bytef *inflated = arena_alloc(&x->load->scratch, 1, size + 1);
    z_stream stream = {.zalloc = allocate, .zfree = keep, .opaque = &x->load->scratch};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK)
        loader_fail(x->load, SCRIM_ERROR_UNSUPPORTED, "zlib did not start");
    const char *at = x->at + TOTAL_SIZE;
    for (size_t done = 0, history = 0; done < size; history = MIN(done, WINDOW)) {
        const block next = block_at(x, at);
        inflateReset(&stream);
        inflateSetDictionary(&stream, inflated + done - history, (uInt)history);
        stream.next_in = (const Bytef *)next.deflated;
        stream.avail_in = (uInt)next.deflated_size;
        stream.next_out = inflated + done;
        stream.avail_out = (uInt)next.size;
        const int status = inflate(&stream, Z_SYNC_FLUSH);
        if ((status != Z_STREAM_END && status != Z_OK) || stream.avail_out)
            fail_at(x, at, "a compressed block is damaged");
        done += next.size;
        at = next.deflated + next.deflated_size;
    }
    x->start_offset = (size_t)(x->at - x->start);
    x->start = x->at = (const char *)inflated;
    x->end = x->start + size;
}
