/* Stands in for libFuzzer with any compiler, and does the same on every run.
 *
 *     fuzz-NAME ROUNDS PATTERN
 *
 * Each round changes one of the files that match the pattern a little, and gives it to the target. With 0 rounds, each
 * file is given as it is. An input that ends the process is left in fuzz-NAME.input. */
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <unistd.h>

#include "fuzz/fuzz.h"
#include "test.h"

enum { ROOM = 1 << 16 };

static test_random generator;

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room) {
    static const uint32_t WORDS[] = {0, 1, 0x80, 0xff, 0xffff, 0x7fc00000, 0x7fffffff, 0x80000000, 0xffffffff};
    const uint32_t way = test_random_below(&generator, 6), at = test_random_below(&generator, (uint32_t)size);
    const uint32_t word =
        way == 0 ? WORDS[test_random_below(&generator, COUNT_OF(WORDS))] : test_random_bits(&generator);
    if (way == 5)
        return at;
    const size_t count = way == 0 ? sizeof word : way == 1 ? 0 : 1;
    return fuzz_splice(data, size, room, at, MIN(count, size - at), &word, way == 2 ? 0 : MAX(count, 1));
}

static size_t load(const char *path, uint8_t *data) {
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    const size_t size = fread(data, 1, ROOM, file);
    fclose(file);
    return size;
}

/* The copy is of the exact size, so that a sanitizer sees a read past its end. */
static void run(const uint8_t *data, size_t size, int record) {
    uint8_t *copy = malloc(MAX(size, 1));
    REQUIRE(copy && pwrite(record, data, size, 0) == (ssize_t)size && ftruncate(record, (off_t)size) == 0);
    LLVMFuzzerTestOneInput(memcpy(copy, data, size), size);
    free(copy);
}

int main(int argc, char **argv) {
    static uint8_t data[ROOM];
    glob_t seeds;
    if (argc != 3 || glob(argv[2], 0, NULL, &seeds) != 0) {
        fprintf(stderr, "usage: %s ROUNDS PATTERN, where the pattern matches some files\n", argv[0]);
        return 2;
    }
    char record_path[PATH_MAX];
    snprintf(record_path, sizeof record_path, "%s.input", argv[0]);
    const int record = open(record_path, O_WRONLY | O_CREAT, 0666);
    const size_t rounds = strtoul(argv[1], NULL, 10);
    for (size_t i = 0; i < (rounds ? rounds : seeds.gl_pathc); i++) {
        size_t size = load(seeds.gl_pathv[rounds ? test_random_below(&generator, (uint32_t)seeds.gl_pathc) : i], data);
        for (uint32_t changes = rounds ? 1 + test_random_below(&generator, 3) : 0; changes > 0; changes--)
            size = LLVMFuzzerCustomMutator(data, size, ROOM, test_random_bits(&generator));
        run(data, size, record);
    }
    globfree(&seeds);
    return close(record) || unlink(record_path);
}
