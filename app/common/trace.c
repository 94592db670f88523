/* The library reports each sample of each fragment. JSON keeps every one; the text shows a fragment once, and joins the
 * samples that fared alike. */
#include "common/trace.h"

#include <stdlib.h>

#include <scrim/trace.h>

#include "base/error.h"
#include "common/json.h"

static const char *const verdicts[] = {"written", "discarded", "masked", "stencil_failed", "depth_failed"};
static const char *const operations[] = {"ADD", "ADD", "SUBTRACT", "REV_SUBTRACT", "MIN", "MAX"};
static const char *const factors[] = {"DEFAULT",
                                      "ZERO",
                                      "ONE",
                                      "SRC_COLOR",
                                      "INV_SRC_COLOR",
                                      "SRC_ALPHA",
                                      "INV_SRC_ALPHA",
                                      "DEST_ALPHA",
                                      "INV_DEST_ALPHA",
                                      "DEST_COLOR",
                                      "INV_DEST_COLOR",
                                      "SRC_ALPHA_SAT",
                                      "",
                                      "",
                                      "BLEND_FACTOR",
                                      "INV_BLEND_FACTOR",
                                      "SRC1_COLOR",
                                      "INV_SRC1_COLOR",
                                      "SRC1_ALPHA",
                                      "INV_SRC1_ALPHA"};

typedef struct history {
    const scrim_renderer *renderer;
    const scrim_trace_event *events;
    size_t count;
    uint32_t x, y;
    uint8_t color[4];
} history;

/* ---- JSON ---- */

static json_t *blend_json(const scrim_trace_blend *blend, int target) {
    const scrim_target_blend *const state = &blend->state;
    return json_pack("{si sb s{ss ss ss ss ss ss} so so so so so so so}", "target", target, "enabled", state->enable,
                     "state", "src", factors[state->src], "dest", factors[state->dest], "op", operations[state->op],
                     "src_alpha", factors[state->src_alpha], "dest_alpha", factors[state->dest_alpha], "op_alpha",
                     operations[state->op_alpha], "source", json_floats(blend->source, 4), "source_factor",
                     json_floats(blend->source_factor, 4), "source_term", json_floats(blend->source_term, 4),
                     "destination", json_floats(blend->destination, 4), "destination_factor",
                     json_floats(blend->destination_factor, 4), "destination_term",
                     json_floats(blend->destination_term, 4), "result", json_floats(blend->result, 4));
}

static json_t *event_json(const history *pixel, const scrim_trace_event *event) {
    const scrim_draw_origin origin = scrim_renderer_draw_origin(pixel->renderer, event->tag);
    json_t *const outputs = json_array(), *const blends = json_array();
    for (int target = 0; target < SCRIM_MAX_TARGETS; target++) {
        if (event->output_mask >> target)
            json_array_append_new(outputs, event->output_mask >> target & 1 ? json_floats(event->outputs[target], 4)
                                                                            : json_null());
        if (event->blends[target].written)
            json_array_append_new(blends, blend_json(&event->blends[target], target));
    }
    return json_pack("{si ss si so so so sI sb si si si so s{sb so so} s{sb si si} ss so}", "draw", event->draw, "kind",
                     origin.kind, "index", origin.index, "name", json_text(origin.name), "subset",
                     origin.material ? json_integer(origin.subset) : json_null(), "material",
                     json_text(origin.material), "primitive", (json_int_t)event->primitive, "front_face",
                     event->front_face, "sample", event->sample, "raster_coverage", event->raster_coverage, "coverage",
                     event->final_coverage, "outputs", outputs, "depth", "tested", event->depth_tested, "value",
                     json_float(event->depth), "stored", json_float(event->stored_depth), "stencil", "tested",
                     event->stencil_tested, "before", event->stencil_before, "after", event->stencil_after, "verdict",
                     verdicts[event->verdict], "blends", blends);
}

static void print_json(const history *pixel) {
    json_t *const fragments = json_array();
    for (size_t i = 0; i < pixel->count; i++)
        json_array_append_new(fragments, event_json(pixel, &pixel->events[i]));
    json_print(json_pack("{s[ii] s[iiii] so}", "pixel", pixel->x, pixel->y, "color", pixel->color[0], pixel->color[1],
                         pixel->color[2], pixel->color[3], "fragments", fragments));
}

/* ---- Text ---- */

static void print_color(const char *before, const float color[4]) {
    printf("%s(%.4g, %.4g, %.4g, %.4g)", before, color[0], color[1], color[2], color[3]);
}

static void print_term(const char *name, const float value[4], const float factor[4], const float term[4],
                       scrim_blend color, scrim_blend alpha) {
    print_color(name, value);
    printf(" x %s%s%s", factors[color], alpha == color ? "" : "/", alpha == color ? "" : factors[alpha]);
    print_color(" ", factor);
    print_color(" = ", term);
    putchar('\n');
}

static void print_blend(const scrim_trace_blend *blend, int target) {
    const scrim_target_blend *const state = &blend->state;
    if (state->enable) {
        print_term("      source      ", blend->source, blend->source_factor, blend->source_term, state->src,
                   state->src_alpha);
        print_term("      destination ", blend->destination, blend->destination_factor, blend->destination_term,
                   state->dest, state->dest_alpha);
    }
    printf("      target %d   ", target);
    if (state->enable)
        printf(" %s/%s =", operations[state->op], operations[state->op_alpha]);
    print_color(" ", blend->result);
    putchar('\n');
}

static void print_fragment(const history *pixel, const scrim_trace_event *event) {
    const scrim_draw_origin origin = scrim_renderer_draw_origin(pixel->renderer, event->tag);
    print_text(stdout, "draw %u: %s %u%s%s", event->draw, origin.kind, origin.index, origin.name ? " " : "",
               origin.name ? origin.name : "");
    if (origin.material)
        print_text(stdout, ", subset %u%s%s", origin.subset, *origin.material ? " " : "", origin.material);
    printf(", primitive %u, %s face, coverage 0x%x", event->primitive, event->front_face ? "front" : "back",
           event->raster_coverage);
    printf(event->final_coverage == event->raster_coverage ? "\n" : " then 0x%x\n", event->final_coverage);
    for (int target = 0; target < SCRIM_MAX_TARGETS; target++) {
        if (event->output_mask >> target & 1) {
            printf("    output %d", target);
            print_color(" ", event->outputs[target]);
            putchar('\n');
        }
    }
}

static bool same_numbers(const float *a, const float *b) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && a[3] == b[3];
}

static bool same_fragment(const scrim_trace_event *a, const scrim_trace_event *b) {
    return a->draw == b->draw && a->primitive == b->primitive && a->sample < b->sample &&
           same_numbers(a->outputs[0], b->outputs[0]);
}

static bool fared_alike(const scrim_trace_event *a, const scrim_trace_event *b) {
    bool alike = same_fragment(a, b) && a->verdict == b->verdict && a->stencil_before == b->stencil_before;
    for (int target = 0; target < SCRIM_MAX_TARGETS; target++)
        alike &= same_numbers(a->blends[target].destination, b->blends[target].destination);
    return alike;
}

/* Returns how many events the lines stand for. */
static size_t print_samples(const scrim_trace_event *event, size_t left) {
    size_t count = 1;
    printf("    sample %u", event->sample);
    for (; count < left && fared_alike(&event[count - 1], &event[count]); count++)
        printf(",%u", event[count].sample);
    printf(": %s", verdicts[event->verdict]);
    if (event->depth_tested)
        printf("; depth %.7g against %.7g", event->depth, event->stored_depth);
    if (event->stencil_tested)
        printf("; stencil %u to %u", event->stencil_before, event->stencil_after);
    putchar('\n');
    for (int target = 0; target < SCRIM_MAX_TARGETS; target++)
        if (event->blends[target].written)
            print_blend(&event->blends[target], target);
    return count;
}

static void print_history(const history *pixel) {
    for (size_t i = 0; i < pixel->count; i += print_samples(&pixel->events[i], pixel->count - i))
        if (i == 0 || !same_fragment(&pixel->events[i - 1], &pixel->events[i]))
            print_fragment(pixel, &pixel->events[i]);
    printf("pixel %u,%u is #%02x%02x%02x%02x%s\n", pixel->x, pixel->y, pixel->color[0], pixel->color[1],
           pixel->color[2], pixel->color[3], pixel->count ? "" : "; no fragment reached it");
}

bool trace_pixel(scrim_device *device, scrim_renderer *renderer, double seconds, uint32_t x, uint32_t y, bool as_json,
                 scrim_error *error) {
    const scrim_pixels shape = scrim_renderer_shape(renderer);
    if (x >= shape.width || y >= shape.height)
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "pixel %u,%u is outside the picture of %ux%u", x, y,
                    shape.width, shape.height);
    if (!scrim_trace_begin(device, x, y, error))
        return false;
    history pixel = {renderer, .x = x, .y = y};
    const bool drawn = scrim_renderer_draw_at(renderer, seconds, error);
    if (!scrim_trace_end(device, &pixel.events, &pixel.count, drawn ? error : NULL) || !drawn)
        return false;
    uint8_t *const rgba = malloc((size_t)4 * shape.width * shape.height);
    const bool read = rgba ? scrim_renderer_read(renderer, rgba, error) : FAIL_MEMORY(error);
    if (read) {
        memcpy(pixel.color, rgba + 4 * ((size_t)y * shape.width + x), 4);
        (as_json ? print_json : print_history)(&pixel);
    }
    free(rgba);
    return read;
}
