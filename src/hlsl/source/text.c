#include "hlsl/source/text.h"

enum { DOS_END_OF_FILE = 0x1a };

static size_t put_utf8(char *out, uint32_t code) {
    const size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        out[i] = (char)(0x80 | (code & 0x3f));
    out[0] = (char)(length == 1 ? code : 0xf00 >> length | code);
    return length;
}

static const char *from_utf16(arena *memory, const uint8_t *bytes, size_t *size) {
    const size_t high = bytes[0] == 0xff, units = *size / 2;
    char *out = ARENA_ARRAY(memory, char, units * 3);
    *size = 0;
    for (size_t i = 1; i < units; i++) {
        uint32_t code = (uint32_t)bytes[2 * i + high] << 8 | bytes[2 * i + !high];
        if ((code & 0xfc00) == 0xd800 && i + 1 < units && (bytes[2 * i + 2 + high] & 0xfc) == 0xdc) {
            i++;
            code = 0x10000 + ((code & 0x3ff) << 10 | (bytes[2 * i + high] & 3u) << 8 | bytes[2 * i + !high]);
        }
        *size += put_utf8(out + *size, code);
    }
    return out;
}

static bool starts_with(const char *bytes, size_t size, const char *prefix) {
    return size >= strlen(prefix) && !memcmp(bytes, prefix, strlen(prefix));
}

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
    if (starts_with(bytes, size, "\xff\xfe") || starts_with(bytes, size, "\xfe\xff"))
        bytes = from_utf16(memory, (const uint8_t *)bytes, &size);
    while (size && (bytes[size - 1] == '\0' || bytes[size - 1] == DOS_END_OF_FILE))
        size--;

    hlsl_text *text = ARENA_NEW(memory, hlsl_text);
    char *out = ARENA_ARRAY(memory, char, size + 2);
    text->path = arena_string(memory, path, strlen(path));
    text->bytes = out;
    for (size_t start = starts_with(bytes, size, "\xef\xbb\xbf") ? 3 : 0, end;; start = end + 1) {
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
