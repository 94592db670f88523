/* The history of one pixel. */
#include "harness.h"

typedef struct history {
    const scrim_trace_event *events;
    size_t count;
} history;

static history end_trace(void) {
    history h;
    OK(scrim_trace_end, rig.device, &h.events, &h.count);
    return h;
}

#define assert_channels(channels, r, g, b, a)     \
    for (int channel = 0; channel < 4; channel++) \
    assert_near((channels)[channel], ((double[]){r, g, b, a})[channel], 1e-6)

DRAW_TEST(trace_refuses_misuse) {
    history h;
    REFUSED(INVALID_CALL, "without scrim_trace_begin", scrim_trace_end, rig.device, &h.events, &h.count);
    if (!rig.on_cpu) {
        REFUSED(UNSUPPORTED, "only the CPU", scrim_trace_begin, rig.device, 0, 0);
        return;
    }
    REFUSED(INVALID_ARGUMENT, "pixel 16384, 0", scrim_trace_begin, rig.device, 16384, 0);
    OK(scrim_trace_begin, rig.device, 9, 9);
    REFUSED(INVALID_CALL, "already begun", scrim_trace_begin, rig.device, 0, 0);
    use_targets((target_desc){2, 2});
    fill(0, RED(1));
    assert_int_equal(end_trace().count, 0);
}

DRAW_TEST(trace_gives_each_step_of_the_blend) {
    use_targets((target_desc){70, 70, .color = SCRIM_FORMAT_RGBA8_UNORM});
    fill(0, (rgba){0.2f, 0.4f, 1, 0.6f});
    OK(scrim_trace_begin, rig.device, 67, 65);
    draw_rect(0, 0, 67, 70, 0, RED(1));
    scrim_blend_state blend = scrim_blend_from_preset(SCRIM_PRESET_ALPHA);
    blend.targets[0].write_mask = SCRIM_WRITE_ALL & ~SCRIM_WRITE_GREEN;
    SET(blend, &blend);
    const rgba color = {2, 0.2f, 0, 0.25f};
    use_vertices((test_vertex[]){{0}, {0}, {0}, {-2, 2, 0, 1, color}, {6, 2, 0, 1, color}, {-2, -6, 0, 1, color}}, 6);
    DRAW(.count = 6, .tag = 42);
    const history h = end_trace();

    assert_int_equal(h.count, 1);
    const scrim_trace_event *event = h.events;
    assert_true(event->draw == 1 && event->tag == 42 && event->primitive == 1 && event->front_face);
    assert_true(event->raster_coverage == 1 && event->final_coverage == 1 && event->output_mask == 1);
    assert_true(event->verdict == SCRIM_VERDICT_WRITTEN && !event->depth_tested && !event->stencil_tested);
    assert_channels(event->outputs[0], 2, 0.2, 0, 0.25);
    const scrim_trace_blend *step = &event->blends[0];
    assert_true(step->written && step->state.dest == SCRIM_BLEND_INV_SRC_ALPHA && !event->blends[1].written);
    assert_channels(step->source, 1, 0.2, 0, 0.25);
    assert_channels(step->source_factor, 0.25, 0.25, 0.25, 1);
    assert_channels(step->source_term, 0.25, 0.05, 0, 0.25);
    assert_channels(step->destination, 0.2, 0.4, 1, 0.6);
    assert_channels(step->destination_factor, 0.75, 0.75, 0.75, 0.75);
    assert_channels(step->destination_term, 0.15, 0.3, 0.75, 0.45);
    const rgba stored = picture_at(read_color(0), 67, 65, 0);
    assert_channels(step->result, stored.r, stored.g, stored.b, stored.a);
    assert_pixel(read_color(0), 67, 65, (rgba){0.4f, 0.4f, 0.75f, 0.7f}, 0.6 / 255);
}

DRAW_TEST(trace_tells_why_a_fragment_was_lost) {
    use_targets((target_desc){2, 2, .depth = SCRIM_FORMAT_D24_UNORM_S8_UINT});
    use_shader("ps_4_0", "float4 main(V v) : SV_Target { clip(v.color.r); return v.color; }");
    OK(scrim_trace_begin, rig.device, 1, 0);
    scrim_depth_stencil_state state = {.stencil_enable = true, .front = {SCRIM_STENCIL_INVERT, SCRIM_STENCIL_INCR}};
    SET(depth_stencil, &state);
    fill(0.5, RED(1));
    fill(0.75, RED(2));
    fill(0.25, RED(-1));
    SET(blend, &(scrim_blend_state){.alpha_to_coverage = true});
    fill(0.25, (rgba){3, 0, 0, 0});
    state.front.func = SCRIM_COMPARISON_NEVER;
    SET(depth_stencil, &state);
    fill(0.25, RED(4));
    const history h = end_trace();

    static const scrim_verdict VERDICTS[] = {SCRIM_VERDICT_WRITTEN, SCRIM_VERDICT_DEPTH_FAILED, SCRIM_VERDICT_DISCARDED,
                                             SCRIM_VERDICT_MASKED, SCRIM_VERDICT_STENCIL_FAILED};
    assert_int_equal(h.count, COUNT_OF(VERDICTS));
    for (uint32_t i = 0; i < h.count; i++) {
        assert_int_equal(h.events[i].draw, i);
        assert_int_equal(h.events[i].verdict, VERDICTS[i]);
        assert_int_equal(h.events[i].blends[0].written, i == 0);
    }
    const scrim_trace_event *hidden = &h.events[1];
    assert_true(hidden->depth_tested && hidden->stencil_tested && hidden->stencil_before == 0 &&
                hidden->stencil_after == 1);
    assert_near(hidden->depth, 0.75, 1e-6);
    assert_near(hidden->stored_depth, 0.5, 1e-6);
    assert_near(hidden->outputs[0][0], 2, 1e-6);
    assert_true(h.events[2].final_coverage == 0 && h.events[4].stencil_after == 0xfe);
}

DRAW_TEST(trace_has_an_event_for_each_covered_sample) {
    use_targets((target_desc){2, 2, 4});
    OK(scrim_trace_begin, rig.device, 0, 1);
    scrim_set_sample_mask(rig.device, 0xe);
    DRAW_VERTICES(TRIANGLE_LIST, vertex_at(0.5, -8, 0, RED(1)), vertex_at(0.5, 8, 0, RED(1)),
                  vertex_at(-8, 0, 0, RED(1)));
    const history h = end_trace();
    assert_int_equal(h.count, 2);
    assert_true(h.events[0].sample == 0 && h.events[0].verdict == SCRIM_VERDICT_MASKED);
    assert_true(h.events[1].sample == 2 && h.events[1].verdict == SCRIM_VERDICT_WRITTEN);
    assert_true(h.events[1].raster_coverage == 5 && h.events[1].final_coverage == 4);
}

DRAW_TEST(trace_lists_sorted_fragments_as_they_were_blended) {
    use_targets((target_desc){1, 1});
    add_colors();
    OK(scrim_trace_begin, rig.device, 0, 0);
    OK(scrim_sorted_begin, rig.device, SCRIM_FAR_IS_GREATER);
    fill(0.25, RED(1));
    fill(0.75, RED(2));
    fill(0.5, RED(4));
    OK(scrim_sorted_end, rig.device);
    const history h = end_trace();
    assert_int_equal(h.count, 3);
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(h.events[i].draw, (i + 1) % 3);
        assert_near(h.events[i].blends[0].result[0], ((double[]){2, 6, 7})[i], 1e-5);
    }
}
