/* scrim compare: all four channels of two images, as 8-bit values. Colour under alpha 0 in both is not compared. */
#include <math.h>

#include <scrim/image.h>

#include "command/commands.h"
#include "common/json.h"

typedef struct difference {
    size_t pixels, changed, beyond; /* beyond the tolerance */
    uint32_t largest, largest_x, largest_y;
    double psnr; /* of red, green and blue, and of alpha if it differs; infinite for equal images */
} difference;

static scrim_image *load_rgba(const char *path) {
    scrim_error error;
    scrim_image *const image = scrim_image_load(NULL, path, &error);
    if (image && scrim_image_convert(image, SCRIM_FORMAT_RGBA8_UNORM, &error))
        return image;
    report_error(path, &error);
    scrim_image_destroy(image);
    return NULL;
}

/* A faint grey copy where the images agree, blue within the tolerance, and red to yellow as they differ more. */
static void mark_pixel(uint8_t *pixel, uint32_t step, uint32_t tolerance) {
    const uint8_t grey = (uint8_t)((pixel[0] + 2 * pixel[1] + pixel[2]) * pixel[3] / (4 * 4 * 255));
    const uint8_t same[] = {grey, grey, grey, 255}, within[] = {grey, 96, 255, 255},
                  beyond[] = {255, (uint8_t)step, 0, 255};
    memcpy(pixel, step > tolerance ? beyond : step ? within : same, 4);
}

/* Leaves the difference image in `marked`. */
static difference measure(scrim_image *marked, const scrim_image *other, uint32_t tolerance) {
    difference found = {.pixels = (size_t)marked->width * marked->height};
    uint64_t squares[4] = {0};
    for (size_t i = 0; i < found.pixels; i++) {
        uint8_t *const a = (uint8_t *)marked->data + 4 * i;
        const uint8_t *const b = (const uint8_t *)other->data + 4 * i;
        uint32_t step = 0;
        for (int channel = 0; channel < 4 && (a[3] || b[3]); channel++) {
            const uint32_t distance = (uint32_t)abs(a[channel] - b[channel]);
            squares[channel] += distance * distance;
            step = MAX(step, distance);
        }
        found.changed += step > 0;
        found.beyond += step > tolerance;
        if (step > found.largest) {
            found.largest = step;
            found.largest_x = (uint32_t)(i % marked->width);
            found.largest_y = (uint32_t)(i / marked->width);
        }
        mark_pixel(a, step, tolerance);
    }
    const double total = (double)(squares[0] + squares[1] + squares[2] + squares[3]);
    found.psnr = total > 0 ? 10 * log10(255.0 * 255.0 * (double)found.pixels * (squares[3] ? 4 : 3) / total) : INFINITY;
    return found;
}

static void print_difference(const options *given, const difference *found) {
    if (given->json) {
        json_print(json_pack("{sb sI sI sI si s[ii] so}", "match", !found->beyond, "pixels", (json_int_t)found->pixels,
                             "different", (json_int_t)found->changed, "beyond_tolerance", (json_int_t)found->beyond,
                             "largest_difference", found->largest, "largest_at", found->largest_x, found->largest_y,
                             "psnr", json_float((float)found->psnr)));
    } else if (!found->changed) {
        printf("match: 0 of %zu pixels differ; PSNR inf\n", found->pixels);
    } else {
        printf("%s: %zu of %zu pixels differ, %zu by more than %u; largest difference %u at %u,%u; PSNR %.2f dB\n",
               found->beyond ? "differ" : "match", found->changed, found->pixels, found->beyond, given->tolerance,
               found->largest, found->largest_x, found->largest_y, found->psnr);
    }
}

static exit_status compare_images(const options *given, scrim_image *a, const scrim_image *b) {
    if (a->width != b->width || a->height != b->height)
        return report_failure("the sizes differ: %s is %ux%u, and %s is %ux%u", given->inputs.items[0], a->width,
                              a->height, given->inputs.items[1], b->width, b->height);
    const difference found = measure(a, b, given->tolerance);
    print_difference(given, &found);
    scrim_error error;
    if (given->diff &&
        !scrim_png_write(&(scrim_pixels){a->data, a->width, a->height, .opaque = true}, given->diff, &error))
        return report_error(given->diff, &error);
    return found.beyond ? STATUS_FAILURE : STATUS_SUCCESS;
}

exit_status command_compare(const options *given) {
    scrim_image *const a = load_rgba(given->inputs.items[0]), *const b = a ? load_rgba(given->inputs.items[1]) : NULL;
    const exit_status status = b ? compare_images(given, a, b) : STATUS_FAILURE;
    scrim_image_destroy(a);
    scrim_image_destroy(b);
    return status;
}
