/* The public calls on formats, and what this layer asks of one. */
#include "base/pixels.h"
#include "pipeline/device.h"

const char *scrim_format_name(scrim_format format) {
    const format_info *info = format_describe(format);
    return info ? info->name : NULL;
}

const char *format_label(scrim_format format) {
    const char *name = scrim_format_name(format);
    return name ? name : format ? "(not a scrim_format)" : "UNKNOWN";
}

bool format_serves_buffers(scrim_format format) {
    const format_info *info = format_describe(format);
    return info && !info->depth && !info->decoded && info->type != CHANNEL_SRGB;
}

scrim_format format_stored(scrim_format format) {
    const scrim_format decoded = format_describe(format)->decoded;
    return decoded ? decoded : format;
}

size_t scrim_format_image_size(scrim_format format, uint32_t width, uint32_t height) {
    const format_info *info = format_describe(format);
    if (!info)
        return 0;
    const size_t side = info->decoded ? 4 : 1;
    size_t size;
    return __builtin_mul_overflow(divide_up(width, side) * info->bytes, divide_up(height, side), &size) ? SIZE_MAX
                                                                                                        : size;
}

bool scrim_format_convert(scrim_format to, void *destination, scrim_format from, const void *source, uint32_t width,
                          uint32_t height, scrim_error *error) {
    const format_info *to_info = format_describe(to), *from_info = format_describe(from);
    if (!to_info || to_info->decoded)
        return FAIL_ARGUMENT(error, "to: cannot convert to format %s", format_label(to));
    if (!from_info)
        return FAIL_ARGUMENT(error, "from: cannot convert from format %s", format_label(from));
    if (!destination || !source)
        return FAIL_ARGUMENT(error, "%s is NULL", source ? "destination" : "source");
    const size_t count = (size_t)width * height;
    if (!from_info->decoded) {
        pixels_convert(to_info, destination, from_info, source, count);
    } else if (from_info->decoded == to) {
        pixels_decompress(from_info, destination, source, width, height);
    } else if (count) {
        void *texels = calloc(count, from_info->channels);
        if (!texels)
            return FAIL_MEMORY(error);
        pixels_decompress(from_info, texels, source, width, height);
        pixels_convert(to_info, destination, format_describe(from_info->decoded), texels, count);
        free(texels);
    }
    return true;
}
