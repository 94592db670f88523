#include "base/text.h"

#include <stdio.h>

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

bool text_equals_folded(const char *a, const char *b) {
    while (*a && text_lower(*a) == text_lower(*b))
        a++, b++;
    return text_lower(*a) == text_lower(*b);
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
        if (text_equals_folded(extension, extensions[i]))
            return true;
    return false;
}

shown_text text_show(const char *name) {
    shown_text shown = {0};
    size_t used = 0;
    while (*name && used < sizeof shown.text - sizeof "\\xNN...") {
        uint32_t character;
        const size_t length = text_decode_utf8(name, &character);
        if (length && character >= 0x20 && (character < 0x7f || character >= 0xa0)) {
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
