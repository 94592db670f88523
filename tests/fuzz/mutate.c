/* Changes to text that tend to leave it well formed, so that inputs get past the parsers: a word, number, operator or
 * statement gives way to another of its kind. */
#include "fuzz/fuzz.h"
#include "test.h"

enum { LONGEST = 256 };

typedef struct span {
    size_t at, size;
} span;

static const char DIGITS[] = "0123456789.", SIGNS[] = "+-*/%<>=!&|^",
                  LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

static bool is_in(const char *set, uint8_t c) { return c && strchr(set, c); }

/* The run of bytes within the set, or outside it, that is nearest after a random place. */
static span pick_run(const uint8_t *data, size_t size, const char *set, bool within, test_random *random) {
    size_t at = test_random_below(random, (uint32_t)size);
    while (at < size && is_in(set, data[at]) != within)
        at++;
    size_t end = at;
    while (end < size && end - at < LONGEST / 2 && is_in(set, data[end]) == within)
        end++;
    while (at > 0 && end - at < LONGEST - 1 && is_in(set, data[at - 1]) == within)
        at--;
    return (span){at, end - at + (!within && end < size && is_in(";,\n", data[end]))};
}

size_t fuzz_splice(uint8_t *data, size_t size, size_t room, size_t at, size_t count, const void *with, size_t length) {
    if (size - count + length > room)
        return size;
    memmove(data + at + length, data + at + count, size - at - count);
    memcpy(data + at, with, length);
    return size - count + length;
}

static size_t replace_from_list(uint8_t *data, size_t size, size_t room, test_random *random) {
    static const char *const NUMBERS[] = {"0",     "1",     "2",          "3",          "4",    "5",     "8",    "17",
                                          "32",    "33",    "129",        "255",        "1025", "-1",    "0.5",  "-0.0",
                                          "65535", "65536", "2147483648", "4294967295", "1e38", "1e-44", "1e999"};
    static const char *const OPERATORS[] = {
        "+", "-", "*", "/", "%", "<", ">=", "==", "&&", "||", "&", "^", "<<", ">>", "*=", ","};
    const bool number = test_random_below(random, 4);
    const span old = pick_run(data, size, number ? DIGITS : SIGNS, true, random);
    const char *with = number ? NUMBERS[test_random_below(random, COUNT_OF(NUMBERS))]
                              : OPERATORS[test_random_below(random, COUNT_OF(OPERATORS))];
    return fuzz_splice(data, size, room, old.at, old.size, with, strlen(with));
}

static size_t replace_from_input(uint8_t *data, size_t size, size_t room, test_random *random) {
    static const char *const BOUNDS[] = {LETTERS, LETTERS, ";{}", "\n", "(),;{}[]"};
    const char *set = BOUNDS[test_random_below(random, COUNT_OF(BOUNDS))];
    const span old = pick_run(data, size, set, set == LETTERS, random);
    const span other = pick_run(data, size, set, set == LETTERS, random);
    uint8_t with[LONGEST];
    memcpy(with, data + other.at, other.size);
    const uint32_t way = set == LETTERS ? 0 : test_random_below(random, 4); /* 1 inserts, and 2 removes */
    return fuzz_splice(data, size, room, old.at, way == 1 ? 0 : old.size, with, way == 2 ? 0 : other.size);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    test_random random = {seed};
    bool text = size > 0;
    for (size_t i = 0; i < MIN(size, 32); i++)
        text &= data[i] >= '\t' && data[i] <= '~';
    const uint32_t way = test_random_below(&random, 5);
    return !text || way < 2 ? LLVMFuzzerMutate(data, size, room)
           : way == 2       ? replace_from_list(data, size, room, &random)
                            : replace_from_input(data, size, room, &random);
}
