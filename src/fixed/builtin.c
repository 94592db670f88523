#include "fixed/builtin.h"

#include <stdarg.h>
#include <stdio.h>

void builtin_begin(builtin_macros *macros, const char *name) {
    if (macros->count)
        macros->used++;
    macros->text[macros->used] = 0;
    macros->items[macros->count++] = (scrim_macro){name, macros->text + macros->used};
}

void builtin_append(builtin_macros *macros, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    macros->used += vsnprintf(macros->text + macros->used, sizeof macros->text - macros->used, format, arguments);
    va_end(arguments);
}

void builtin_define(builtin_macros *macros, const char *name, unsigned value) {
    builtin_begin(macros, name);
    builtin_append(macros, "%u", value);
}

scrim_shader *builtin_compile(const char *path, const char *text, const builtin_macros *macros, const char *entry,
                              const char *profile, scrim_error *error) {
    const scrim_source source = {.text = text, .path = path, .macros = macros->items, .macro_count = macros->count};
    return scrim_shader_compile(&source, entry, profile, error);
}

bool builtin_upload(scrim_device *device, scrim_buffer **buffer, void *uploaded, const void *data, size_t size,
                    scrim_error *error) {
    if (!*buffer) {
        *buffer = scrim_buffer_create(device, &(scrim_buffer_desc){size, data, .constant = true}, error);
        if (!*buffer)
            return false;
    } else if (memcmp(uploaded, data, size) == 0) {
        return true;
    } else if (!scrim_buffer_update(*buffer, 0, data, size, error)) {
        return false;
    }
    memcpy(uploaded, data, size);
    return true;
}

bool builtin_wrapping_sampler(scrim_device *device, scrim_sampler **sampler, scrim_error *error) {
    const scrim_sampler_desc desc = {
        .address_u = SCRIM_ADDRESS_WRAP, .address_v = SCRIM_ADDRESS_WRAP, .address_w = SCRIM_ADDRESS_WRAP};
    if (!*sampler)
        *sampler = scrim_sampler_create(device, &desc, error);
    return *sampler != NULL;
}
