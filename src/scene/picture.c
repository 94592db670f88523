/* Reading the picture: straight alpha from premultiplied colour, and a reason for a picture that shows nothing. */
#include <math.h>

#include "scene/renderer.h"

scrim_pixels scrim_renderer_shape(const scrim_renderer *renderer) {
    return (scrim_pixels){
        .width = renderer->color.size[0], .height = renderer->color.size[1], .opaque = !renderer_has_alpha(renderer)};
}

/* Added light has colour and no coverage, so it gets the least alpha that can carry it. */
static void straighten(uint8_t (*rgba)[4], const uint16_t (*premultiplied)[4], size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint16_t *const pixel = premultiplied[i];
        const uint32_t alpha = MAX(MAX(pixel[0], pixel[1]), MAX(pixel[2], pixel[3]));
        rgba[i][3] = (uint8_t)((alpha + 128) / 257);
        for (int channel = 0; channel < 3; channel++)
            rgba[i][channel] = rgba[i][3] ? (uint8_t)((pixel[channel] * 255U + alpha / 2) / alpha) : 0;
    }
}

typedef enum verdict { SHOWS_SOMETHING, SHOWS_BACKGROUND, SHOWS_BLACK } verdict;

/* Black on a background has edges of every shade between the two, so the test is that most of what changed is black. */
static verdict inspect(const scrim_renderer *renderer, const uint8_t (*rgba)[4], size_t count) {
    const uint32_t hex = renderer_has_alpha(renderer) ? 0 : scrim_scene_color_to_hex(renderer->background);
    const int background[] = {(int)(hex >> 16), (int)(hex >> 8 & 255), (int)(hex & 255)};
    size_t changed = 0, black = 0;
    for (size_t i = 0; i < count; i++) {
        bool differs = renderer_has_alpha(renderer) && rgba[i][3];
        for (int channel = 0; channel < 3; channel++) {
            if (rgba[i][channel] > background[channel] + 1)
                return SHOWS_SOMETHING;
            differs |= rgba[i][channel] < background[channel] - 1;
        }
        changed += differs;
        black += differs && (rgba[i][0] | rgba[i][1] | rgba[i][2]) <= 1;
    }
    return !changed ? SHOWS_BACKGROUND : 2 * black > changed ? SHOWS_BLACK : SHOWS_SOMETHING;
}

static bool camera_misses(const scrim_renderer *renderer) {
    const scrim_vec3 center = renderer->now.subject.center;
    const lens *const camera = &renderer->now.camera;
    const scrim_vec4 clip = scrim_vec4_transform((scrim_vec4){center.x, center.y, center.z, 1},
                                                 scrim_mat4_multiply(camera->view, camera->projection));
    return !(fabsf(clip.x) <= clip.w && fabsf(clip.y) <= clip.w && clip.z >= 0 && clip.z <= clip.w);
}

static void explain(const scrim_renderer *renderer, verdict found) {
    const assets *const store = &renderer->store;
    const sphere extent = renderer->now.subject;
    const bool is_black =
        found == SHOWS_BLACK || (!renderer_has_alpha(renderer) && !scrim_scene_color_to_hex(renderer->background));
    const char *const symptom = is_black ? "the picture is black" : "the picture shows only the background";
    if (!renderer->actors.count && !renderer->emitters.count && !store->shadings)
        warning_report(store->warnings, "%s: the scene has no models, emitters or effects", symptom);
    else if (found == SHOWS_BACKGROUND && renderer->actors.count && camera_misses(renderer))
        warning_report(store->warnings,
                       "%s: the camera looks past the model, which is within %g of %g,%g,%g; without --eye and "
                       "--target it is framed",
                       symptom, extent.radius, extent.center.x, extent.center.y, extent.center.z);
    else if (store->shadings)
        warning_report(
            store->warnings,
            "%s: 'scrim info %s' shows what its parameters are bound to, and 'scrim trace --pixel X,Y' what its "
            "shaders write%s",
            symptom, store->shadings->desc.path,
            found == SHOWS_BLACK ? "" : "; --cull none shows faces that look away");
    else if (found == SHOWS_BLACK)
        warning_report(store->warnings,
                       "%s: the materials, vertex colours or textures are black, or no light reaches them; see 'scrim "
                       "info', or try --unlit",
                       symptom);
    else if (!renderer->actors.count)
        warning_report(store->warnings, "%s: no particle is in view at this --time", symptom);
    else
        warning_report(store->warnings,
                       "%s: the faces look away, have no area, are transparent or have its colour; try --cull none, "
                       "--wireframe or "
                       "--transparency off",
                       symptom);
}

/* From the readback if there is one, and otherwise from the surface. */
static bool read_picture(scrim_renderer *renderer, scrim_readback *readback, void *rgba, scrim_error *error) {
    const size_t count = (size_t)renderer->color.size[0] * renderer->color.size[1];
    const size_t size =
        scrim_format_image_size(renderer->color.format, renderer->color.size[0], renderer->color.size[1]);
    void *const raw = renderer_has_alpha(renderer) ? malloc(size) : rgba;
    bool done;
    if (readback) {
        done = scrim_readback_end(readback, raw, size, error);
    } else {
        scrim_texture *const texture = scene_surface_read(&renderer->color, error);
        done = texture && (!raw || scrim_texture_read((scrim_subresource){texture}, raw, size, error));
    }
    done = done && (raw || FAIL_MEMORY(error));
    if (raw != rgba) {
        if (done)
            straighten(rgba, raw, count);
        free(raw);
    } else {
        for (size_t i = 0; done && i < count; i++)
            ((uint8_t *)rgba)[4 * i + 3] = 255;
    }
    const verdict found = done && !renderer->inspected ? inspect(renderer, rgba, count) : SHOWS_SOMETHING;
    if (found != SHOWS_SOMETHING)
        explain(renderer, found);
    renderer->inspected |= done;
    return done;
}

bool scrim_renderer_read(scrim_renderer *renderer, void *rgba, scrim_error *error) {
    return read_picture(renderer, NULL, rgba, error);
}

scrim_readback *scrim_renderer_read_begin(scrim_renderer *renderer, scrim_error *error) {
    scrim_texture *const texture = scene_surface_read(&renderer->color, error);
    return texture ? scrim_readback_begin((scrim_subresource){texture}, error) : NULL;
}

bool scrim_renderer_read_end(scrim_renderer *renderer, scrim_readback *readback, void *rgba, scrim_error *error) {
    return rgba ? read_picture(renderer, readback, rgba, error) : scrim_readback_end(readback, NULL, 0, error);
}
