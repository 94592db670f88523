/* JPEG through libjpeg-turbo, whose failures arrive by longjmp. */
#include <setjmp.h>
#include <stdio.h>

#include <jerror.h>
#include <jpeglib.h>

#include "formats/image/image.h"

enum { MAX_SCANS = 200 }; /* each scan of a progressive file costs a pass over the image; encoders write about ten */

typedef struct decoder {
    struct jpeg_decompress_struct jpeg; /* first, so that libjpeg's callbacks can reach the rest */
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf on_failure;
    bool reached_end;
    scrim_error *error;
} decoder;

static void on_error(j_common_ptr jpeg) {
    decoder *d = (decoder *)jpeg;
    char message[JMSG_LENGTH_MAX];
    d->errors.format_message(jpeg, message);
    if (d->errors.msg_code == JERR_OUT_OF_MEMORY)
        (void)FAIL_MEMORY(d->error);
    else if (d->reached_end)
        (void)FAIL_CUT_SHORT(d->error, "JPEG");
    else
        error_set(d->error, SCRIM_ERROR_BAD_FILE, "bad JPEG: %s", message);
    longjmp(d->on_failure, 1);
}

/* A file that lacks only its end marker is whole; one that ends while texels are still wanted is not. */
static void on_message(j_common_ptr jpeg, int level) {
    decoder *d = (decoder *)jpeg;
    if (level >= 0)
        return;
    d->reached_end |= d->errors.msg_code == JWRN_JPEG_EOF;
    if (d->reached_end && (d->errors.msg_code == JWRN_HIT_MARKER || d->jpeg.progressive_mode))
        on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg) {
    decoder *d = (decoder *)jpeg;
    if (d->jpeg.input_scan_number <= MAX_SCANS)
        return;
    error_set(d->error, SCRIM_ERROR_LIMIT, "the JPEG file is past the limit of %d scans", MAX_SCANS);
    longjmp(d->on_failure, 1);
}

/* Adobe's files, the only CMYK ones in use, store the inks inverted. */
static void inks_to_light(const scrim_image *image) {
    uint8_t *texel = image->data;
    for (size_t i = 0; i < image->size; i += 4) {
        for (size_t c = 0; c < 3; c++)
            texel[i + c] = (uint8_t)((texel[i + c] * texel[i + 3] + 127) / 255);
        texel[i + 3] = 255;
    }
}

static bool decode(decoder *d, const uint8_t *data, size_t size, scrim_image *image) {
    struct jpeg_decompress_struct *jpeg = &d->jpeg;
    if (setjmp(d->on_failure))
        return false;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &d->progress;
    jpeg_mem_src(jpeg, data, size);
    jpeg_read_header(jpeg, TRUE);
    if (!image_allocate_rgba(image, jpeg->image_width, jpeg->image_height, d->error))
        return false;
    if (jpeg->out_color_space != JCS_CMYK)
        jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = (JSAMPROW)image->data + (size_t)jpeg->output_scanline * image->width * 4;
        jpeg_read_scanlines(jpeg, &row, 1);
    }
    if (jpeg->out_color_space == JCS_CMYK)
        inks_to_light(image);
    return true;
}

bool image_decode_jpeg(const uint8_t *data, size_t size, scrim_image *image, scrim_error *error) {
    decoder d = {.error = error, .progress.progress_monitor = on_progress};
    d.jpeg.err = jpeg_std_error(&d.errors);
    d.errors.error_exit = on_error;
    d.errors.emit_message = on_message;
    const bool succeeded = decode(&d, data, size, image);
    jpeg_destroy_decompress(&d.jpeg);
    return succeeded;
}
