#include "base/text.h"

#include <stdio.h>

#include "base/ascii.h"

size_t text_decode_utf8(const char *text, uint32_t *character) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    *character = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
        return 0;
    const size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    uint32_t value = bytes[0] & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3f);
    }
    *character = value;
    return value >= smallest[length] && value <= 0x10ffff && value >> 11 != 0xd800 >> 11 ? length : 0;
}

bool text_is_utf8(const char *text) {
    uint32_t character;
    for (size_t length; *text; text += length) {
        length = text_decode_utf8(text, &character);
        if (!length)
            return false;
    }
    return true;
}

/* C0 and C1 controls, and those that break lines or reorder the text around them. */
static bool is_control(uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

size_t text_printable_length(const char *text, size_t available) {
    char bytes[5] = {0};
    memcpy(bytes, text, strnlen(text, MIN(available, sizeof bytes - 1)));
    uint32_t character;
    const size_t length = text_decode_utf8(bytes, &character);
    return is_control(character) ? 0 : length;
}

static size_t put_utf8(char *out, uint32_t code) {
    const size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        out[i] = (char)(0x80 | (code & 0x3f));
    out[0] = (char)(length == 1 ? code : 0xf00 >> length | code);
    return length;
}

size_t text_from_utf16(char *out, const void *text, size_t size) {
    const uint8_t *bytes = text;
    const size_t high = bytes[0] == 0xff, units = size / 2;
    size_t length = 0;
    for (size_t i = 1; i < units; i++) {
        uint32_t code = (uint32_t)bytes[2 * i + high] << 8 | bytes[2 * i + !high];
        if ((code & 0xfc00) == 0xd800 && i + 1 < units && (bytes[2 * i + 2 + high] & 0xfc) == 0xdc) {
            i++;
            code = 0x10000 + ((code & 0x3ff) << 10 | (bytes[2 * i + high] & 3u) << 8 | bytes[2 * i + !high]);
        }
        length += put_utf8(out + length, code);
    }
    return length;
}

const char *text_base_name(const char *name) {
    const char *base = name + strlen(name);
    while (base > name && base[-1] != '/' && base[-1] != '\\')
        base--;
    return base;
}

const char *text_extension(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && !strpbrk(dot, "/\\") ? dot + 1 : name + strlen(name);
}

bool text_has_extension(const char *name, const char *const *extensions, size_t count) {
    const char *extension = text_extension(name);
    for (size_t i = 0; i < count; i++)
        if (ascii_equal_ignoring_case(extension, extensions[i]))
            return true;
    return false;
}

shown_text text_show(const char *name) {
    shown_text shown = {0};
    size_t used = 0;
    while (*name && used < sizeof shown.text - sizeof "\\xNN...") {
        const size_t length = text_printable_length(name, SIZE_MAX);
        if (length) {
            memcpy(shown.text + used, name, length);
            used += length;
            name += length;
        } else {
            used += (size_t)snprintf(shown.text + used, sizeof "\\xNN", "\\x%02x", (uint8_t)*name++);
        }
    }
    if (*name)
        memcpy(shown.text + used, "...", sizeof "...");
    return shown;
}
