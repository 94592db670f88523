#include "formats/image/deflate.h"

#include <stdlib.h>

#include "base/util.h"

enum { END_OF_BLOCK = 256, FIRST_LENGTH = 257, SYMBOLS = 286, SHORTEST_MATCH = 3, LONGEST_MATCH = 258 };
enum { LONGEST_CODE = 14, WORD = 8, HEADER_BOUND = 200 }; /* four codes fit in one write */

typedef struct code {
    uint16_t bits, length;
} code;

/* One pass counts the symbols and the next writes them; `walk` is compiled once for each. */
typedef struct pass {
    uint32_t counts[2][SYMBOLS]; /* two, so that equal neighbours do not wait for each other */
    code codes[SYMBOLS];
} pass;

static inline void append(bit_writer *out, uint64_t bits, unsigned count) {
    out->bits |= bits << out->count;
    out->count += count;
}

static inline void flush(bit_writer *out) {
    memcpy(out->at, &out->bits, sizeof out->bits);
    out->at += out->count / 8;
    out->bits >>= out->count & ~7u;
    out->count %= 8;
}

static inline void put(bit_writer *out, uint64_t bits, unsigned count) {
    append(out, bits, count);
    flush(out);
}

static inline void put_symbol(pass *p, bit_writer *out, size_t symbol, size_t lane) {
    if (out)
        append(out, p->codes[symbol].bits, p->codes[symbol].length);
    else
        p->counts[lane % 2][symbol]++;
}

/* RFC 1951, 3.2.5: past the first eight lengths, each four symbols take one more extra bit. The distance is always 1.
 */
static inline void put_match(pass *p, bit_writer *out, size_t length) {
    const unsigned offset = (unsigned)length - SHORTEST_MATCH;
    const unsigned extra = offset < 8 || length == LONGEST_MATCH ? 0 : 29 - (unsigned)__builtin_clz(offset);
    put_symbol(p, out, length == LONGEST_MATCH ? SYMBOLS - 1 : FIRST_LENGTH + 4 * extra + (offset >> extra), 0);
    if (out)
        put(out, offset & ((1u << extra) - 1), extra + 1);
}

static inline bool is_zero_word(const uint8_t *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return !word;
}

static inline __attribute__((always_inline)) void walk(pass *p, bit_writer *out, const uint8_t *at, size_t size) {
    const uint8_t *end = at + size, *last_word = at + size / WORD * WORD;
    while (at < last_word) {
        const uint8_t *start = at;
        while (at < last_word && is_zero_word(at))
            at += WORD;
        if (at > start) {
            put_symbol(p, out, 0, 0);
            for (size_t left = (size_t)(at - start) - 1, length; left; left -= length) {
                length = left <= LONGEST_MATCH ? left : MIN(LONGEST_MATCH, left - SHORTEST_MATCH);
                put_match(p, out, length);
            }
            continue;
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < WORD; i++) {
            put_symbol(p, out, at[i], i);
            if (out && i % 4 == 3)
                flush(out);
        }
        at += WORD;
    }
    for (bool ended = false; !ended; at += !ended) {
        ended = at == end;
        put_symbol(p, out, ended ? END_OF_BLOCK : *at, 0);
        if (out)
            flush(out);
    }
}

static int compare_keys(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Huffman's method on sorted leaves, whose keys are count << 16 | symbol. Returns the longest length. */
static unsigned find_lengths(const uint64_t *leaves, size_t count, unsigned shift, code *codes) {
    uint32_t weights[2 * SYMBOLS] = {0};
    uint16_t parents[2 * SYMBOLS] = {0}, depths[2 * SYMBOLS] = {0};
    for (size_t i = 0; i < count; i++)
        weights[i] = (uint32_t)(leaves[i] >> 16 >> shift) + 1;
    for (size_t made = count, leaf = 0, inner = count; made < 2 * count - 1; made++) {
        uint32_t sum = 0;
        for (int side = 0; side < 2; side++) {
            const size_t lightest =
                leaf < count && (inner == made || weights[leaf] <= weights[inner]) ? leaf++ : inner++;
            sum += weights[lightest];
            parents[lightest] = (uint16_t)made;
        }
        weights[made] = sum;
    }
    unsigned longest = 0;
    for (size_t i = 2 * count - 2; i--;) {
        depths[i] = depths[parents[i]] + 1;
        longest = MAX(longest, depths[i]);
        if (i < count)
            codes[(uint16_t)leaves[i]].length = depths[i];
    }
    return longest;
}

static uint16_t reversed(unsigned bits, unsigned length) {
    unsigned result = 0;
    for (; length; length--, bits >>= 1)
        result = result << 1 | (bits & 1);
    return (uint16_t)result;
}

static void make_codes(pass *p) {
    uint64_t leaves[SYMBOLS];
    size_t count = 0;
    for (uint64_t symbol = 0; symbol < SYMBOLS; symbol++) {
        const uint64_t uses = p->counts[0][symbol] + p->counts[1][symbol];
        if (uses || !symbol) /* a code needs two symbols at least */
            leaves[count++] = uses << 16 | symbol;
    }
    qsort(leaves, count, sizeof *leaves, compare_keys);
    for (unsigned shift = 0; find_lengths(leaves, count, shift, p->codes) > LONGEST_CODE;)
        shift++; /* flatter counts give a shallower tree */
    unsigned next[LONGEST_CODE + 2] = {0};
    for (size_t i = 0; i < count; i++)
        next[p->codes[(uint16_t)leaves[i]].length + 1] += 2;
    for (size_t length = 2; length <= LONGEST_CODE; length++)
        next[length] += 2 * next[length - 1];
    for (code *c = p->codes; c < p->codes + SYMBOLS; c++)
        c->bits = reversed(next[c->length]++, c->length);
}

/* The lengths are written plainly, in four bits each. */
static inline void put_header(bit_writer *out, const code *codes, bool last) {
    enum { DYNAMIC = 2, LENGTH_SYMBOLS = 19, REPEAT_SYMBOLS = 3 };
    put(out, last | DYNAMIC << 1, 3);
    put(out, SYMBOLS - FIRST_LENGTH, 5);
    put(out, 0, 5); /* one distance */
    put(out, LENGTH_SYMBOLS - 4, 4);
    for (size_t i = 0; i < LENGTH_SYMBOLS; i++)
        put(out, i < REPEAT_SYMBOLS ? 0 : 4, 3);
    for (size_t symbol = 0; symbol <= SYMBOLS; symbol++)
        put(out, reversed(symbol < SYMBOLS ? codes[symbol].length : 1, 4), 4);
}

size_t deflate_block_bound(size_t size) { return HEADER_BOUND + divide_up(size * LONGEST_CODE, 8); }

void deflate_block(bit_writer *out, const uint8_t *data, size_t size, bool last) {
    pass p = {0};
    bit_writer writer = *out; /* a local, which the bytes that it writes cannot alias */
    walk(&p, NULL, data, size);
    make_codes(&p);
    put_header(&writer, p.codes, last);
    walk(&p, &writer, data, size);
    if (last)
        put(&writer, 0, (8 - writer.count) % 8);
    *out = writer;
}
