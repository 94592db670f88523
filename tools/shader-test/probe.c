/* "probe [rtv N | dsv] PLACE TYPE(values) [ulps]". PLACE is (x, y), (x, y, layer) or (left, top, right, bottom). */
#include <math.h>
#include <stdio.h>

#include "base/format.h"
#include "runner.h"

typedef struct probe {
    scrim_subresource image;
    uint32_t left, top, right, bottom;
    bool is_float;
    uint32_t expected[4], count, ulps;
} probe;

static bool read_probe(const runner *run, scanner line, probe *p) {
    uint32_t slot = scan_text(&line, "dsv") ? DEPTH_TARGET : 0, place[4] = {0};
    if (scan_text(&line, "rtv") && (!scan_uint(&line, &slot) || slot >= SCRIM_MAX_TARGETS))
        return false;
    const uint32_t coordinates = scan_tuple(&line, false, place);
    *p = (probe){.image = {run->targets[slot], .layer = coordinates == 3 ? place[2] : 0},
                 .left = place[0],
                 .top = place[1],
                 .right = coordinates == 4 ? place[2] : place[0] + 1,
                 .bottom = coordinates == 4 ? place[3] : place[1] + 1,
                 .is_float = scan_text(&line, "rgba") || scan_text(&line, "f32")};
    if (coordinates < 2 || !p->image.texture || !(p->is_float || scan_text(&line, "u32") || scan_text(&line, "i32")))
        return false;
    p->count = scan_tuple(&line, p->is_float, p->expected);
    scan_uint(&line, &p->ulps);
    const scrim_texture_desc *desc = scrim_texture_describe(p->image.texture);
    return p->count > 0 && p->right <= desc->width && p->bottom <= desc->height;
}

static bool read_image(runner *run, scrim_subresource image) {
    if (run->image.texture == image.texture && run->image.layer == image.layer)
        return true;
    const scrim_texture_desc *desc = scrim_texture_describe(image.texture);
    const size_t size = scrim_format_image_size(desc->format, desc->width, desc->height);
    if (!ARRAY_RESERVE(run->pixels, size / sizeof *run->pixels.items))
        return false;
    bool succeeded;
    if (desc->samples > 1) {
        const scrim_texture_desc plain = {
            .format = desc->format, .width = desc->width, .height = desc->height, .target = true};
        const scrim_subresource resolved = {scrim_texture_create(run->device, &plain, &run->error)};
        succeeded = resolved.texture && scrim_resolve(resolved, image, &run->error) &&
                    scrim_texture_read(resolved, run->pixels.items, size, &run->error);
        scrim_texture_release(resolved.texture);
    } else {
        succeeded = scrim_texture_read(image, run->pixels.items, size, &run->error);
    }
    run->image = succeeded ? image : (scrim_subresource){0};
    return succeeded;
}

/* Floats in their order, with both zeros at 0. */
static int64_t rank(uint32_t bits) { return bits >> 31 ? -(int64_t)(bits & INT32_MAX) : bits; }

static bool matches(const probe *p, uint32_t actual, uint32_t expected) {
    if (!p->is_float)
        return actual == expected;
    if (isnan(bits_float(expected)))
        return isnan(bits_float(actual));
    return llabs(rank(actual) - rank(expected)) <= p->ulps;
}

static void spell_values(char *out, size_t size, const probe *p, const uint32_t *words) {
    for (uint32_t i = 0, length = 0; i < p->count; i++)
        length += (uint32_t)(p->is_float ? snprintf(out + length, size - length, " %.9g", bits_float(words[i]))
                                         : snprintf(out + length, size - length, " 0x%x", words[i]));
}

static bool check_pixel(const runner *run, const probe *p, const uint32_t *pixel) {
    for (uint32_t i = 0; i < p->count; i++) {
        if (!matches(p, pixel[i], p->expected[i])) {
            char actual[96], expected[96];
            spell_values(actual, sizeof actual, p, pixel);
            spell_values(expected, sizeof expected, p, p->expected);
            runner_complain(run, "got%s; expected%s, within %u ulps", actual, expected, p->ulps);
            return false;
        }
    }
    return true;
}

static bool check_pixels(const runner *run, probe *p) {
    const scrim_texture_desc *desc = scrim_texture_describe(p->image.texture);
    const uint32_t channels = format_describe(desc->format)->channels;
    p->count = MIN(p->count, channels);
    for (size_t y = p->top; y < p->bottom; y++)
        for (size_t x = p->left; x < p->right; x++)
            if (!check_pixel(run, p, &run->pixels.items[(y * desc->width + x) * channels]))
                return false;
    return true;
}

bool run_probe(runner *run, scanner line) {
    if (run->last_draw == DRAW_SKIPPED) {
        report_skip(run->totals, CHECK_PROBE, "Direct3D refuses the shader in this model");
        return true;
    }
    if (run->legacy.fog_enable && run->model == 30) {
        report_skip(run->totals, CHECK_PROBE, "Direct3D applies no fog after a ps_3_0 shader");
        return true;
    }
    probe p;
    const bool ready = run->last_draw == DRAW_DONE && read_probe(run, line, &p) && read_image(run, p.image);
    (ready && check_pixels(run, &p) ? run->totals->passed : run->totals->failed)[CHECK_PROBE]++;
    return ready || run->last_draw == DRAW_FAILED;
}
