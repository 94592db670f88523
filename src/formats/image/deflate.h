/* Deflate for filtered pictures, where nearly all the gain lies in runs of zeros and in Huffman codes. Leaving out the
 * search for other matches makes it several times as fast as the fastest level of a general compressor. */
#ifndef SCRIM_FORMATS_IMAGE_DEFLATE_H
#define SCRIM_FORMATS_IMAGE_DEFLATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct bit_writer {
    uint8_t *at;
    uint64_t bits; /* those that do not yet fill a byte */
    unsigned count;
} bit_writer;

/* The room that one block needs at worst. */
size_t deflate_block_bound(size_t size);
/* The last block ends on a whole byte. */
void deflate_block(bit_writer *out, const uint8_t *data, size_t size, bool last);

#endif
