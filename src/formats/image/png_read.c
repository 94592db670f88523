/* PNG through libpng. Stored values are kept as they are, as in Direct3D: gamma and colour profiles are ignored. */
#include <png.h>
#include <stdlib.h>

#include "formats/image/png.h"

typedef struct decoder {
    png_structp png;
    png_infop info;
    const uint8_t *at, *end;
    bool out_of_memory;
    scrim_error *error;
} decoder;

static void on_error(png_structp png, png_const_charp message) {
    const decoder *d = png_get_error_ptr(png);
    if (d->out_of_memory)
        (void)FAIL_MEMORY(d->error);
    else
        error_set(d->error, SCRIM_ERROR_BAD_FILE, "bad PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) { (void)png, (void)message; }

static png_voidp on_allocate(png_structp png, png_alloc_size_t size) {
    void *memory = malloc(size);
    ((decoder *)png_get_mem_ptr(png))->out_of_memory |= !memory;
    return memory;
}

static void on_read(png_structp png, png_bytep to, size_t size) {
    decoder *d = png_get_io_ptr(png);
    if (size > (size_t)(d->end - d->at)) {
        (void)FAIL_CUT_SHORT(d->error, "PNG");
        png_longjmp(png, 1);
    }
    memcpy(to, d->at, size);
    d->at += size;
}

static void read_rows(png_structp png, png_infop info, const scrim_image *image) {
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < image->height; y++)
            png_read_row(png, (png_bytep)image->data + y * image->width * 4, NULL);
}

static bool decode(decoder *d, scrim_image *image) {
    if (setjmp(png_jmpbuf(d->png)))
        return false;
    png_set_read_fn(d->png, d, on_read);
    png_set_keep_unknown_chunks(d->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* text and profiles are not even inflated */
    png_set_option(d->png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);             /* the chunks' CRCs cover the same bytes */
    png_set_user_limits(d->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);         /* our own limit has the better message */
    png_read_info(d->png, d->info);
    if (!image_allocate_rgba(image, png_get_image_width(d->png, d->info), png_get_image_height(d->png, d->info),
                             d->error))
        return false;
    read_rows(d->png, d->info, image);
    return true;
}

bool image_decode_png(const uint8_t *data, size_t size, scrim_image *image, scrim_error *error) {
    if (image_decode_plain_png(data, size, image))
        return true;
    decoder d = {.at = data, .end = data + size, .error = error};
    d.png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &d, on_error, on_warning, &d, on_allocate, NULL);
    d.info = png_create_info_struct(d.png);
    const bool succeeded = d.info ? decode(&d, image) : FAIL_MEMORY(error);
    png_destroy_read_struct(&d.png, &d.info, NULL);
    return succeeded;
}
