#include "hlsl/source/text.h"

#include "base/text.h"

enum { DOS_END_OF_FILE = 0x1a };

/* The length of a line without the backslash that continues it, or its whole length. Blanks may follow the backslash,
 * though not in a comment, where it may also be the second byte of a Shift-JIS, GBK or Big5 character. */
static size_t without_continuation(const char *line, size_t length) {
    size_t end = length;
    while (end && (line[end - 1] == ' ' || line[end - 1] == '\t'))
        end--;
    if (!end || line[end - 1] != '\\')
        return length;
    const bool doubtful = end < length || (end > 1 && (uint8_t)line[end - 2] >= 0x80);
    return doubtful && memmem(line, end, "//", 2) ? length : end - 1;
}

hlsl_text *hlsl_text_create(arena *memory, const char *path, const char *bytes, size_t size) {
    if (text_has_utf16_mark(bytes, size)) {
        char *converted = ARENA_ARRAY(memory, char, size / 2 * 3);
        size = text_from_utf16(converted, bytes, size);
        bytes = converted;
    }
    while (size && (bytes[size - 1] == '\0' || bytes[size - 1] == DOS_END_OF_FILE))
        size--;

    hlsl_text *text = ARENA_NEW(memory, hlsl_text);
    char *out = ARENA_ARRAY(memory, char, size + 2);
    text->path = arena_string(memory, path, strlen(path));
    text->bytes = out;
    for (size_t start = text_utf8_mark_length(bytes, size), end;; start = end + 1) {
        for (end = start; end < size && bytes[end] != '\n' && bytes[end] != '\r';)
            end++;
        ARENA_PUSH(memory, text->lines, text->size);
        const size_t length = end > start ? without_continuation(bytes + start, end - start) : 0;
        if (length)
            memcpy(out + text->size, bytes + start, length);
        text->size += (uint32_t)length;
        if (length == end - start)
            out[text->size++] = '\n';
        if (end + 1 < size && bytes[end] == '\r' && bytes[end + 1] == '\n')
            end++;
        if (end + 1 >= size)
            return text;
    }
}

uint32_t hlsl_text_line(const hlsl_text *text, uint32_t offset) {
    return (uint32_t)hlsl_find_range(text->lines.items, text->lines.count, sizeof *text->lines.items, offset);
}

size_t hlsl_find_range(const void *items, size_t count, size_t item_size, uint32_t key) {
    size_t low = 0;
    while (count - low > 1) {
        const size_t middle = low + (count - low) / 2;
        *(*(const uint32_t *)((const char *)items + middle * item_size) <= key ? &low : &count) = middle;
    }
    return low;
}
