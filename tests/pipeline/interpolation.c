/* What a pixel shader is given: varyings in each mode, its position, derivatives, and where in the pixel they hold. */
#include "harness.h"

/* The red and green of each corner are its place, so an interpolated colour tells where it was taken. */
static test_vertex placed(double x, double y) { return vertex_at(x, y, 0, (rgba){(float)x, (float)y, 0, 1}); }

static void draw_placed_rect(double right) {
    DRAW_VERTICES(TRIANGLE_LIST, placed(right, -32), placed(right, 32), placed(right - 32, 0));
}

DRAW_TEST(varyings_follow_their_modes) {
    enum { SIZE = 64, CHECKED = 31 };
    static const double X[] = {0, 64, 0}, Y[] = {0, 0, 64}, Z[] = {0.1, 0.9, 0.4}, W[] = {1, 8, 0.5},
                        VALUES[] = {3, -2, 7};
    use_targets((target_desc){SIZE, SIZE});
    use_shader("vs_4_0", "float4 main(float4 p : POSITION, float4 c : COLOR, out float a : A, out float b : B,"
                         "            out float f : F) : SV_Position { a = b = f = c.r; return p; }");
    test_vertex vertices[3];
    for (int i = 0; i < 3; i++)
        vertices[i] = with_w(vertex_at(X[i], Y[i], Z[i], RED(VALUES[i])), (float)W[i]);
    use_shader("ps_4_0",
               "float4 main(float a : A, noperspective float b : B, nointerpolation float f : F) : SV_Target {"
               "    return float4(a, b, f, 0); }");
    draw_vertices(SCRIM_TOPOLOGY_TRIANGLE_LIST, vertices, 3);
    const picture varyings = read_color(0);
    use_shader("ps_4_0", "float4 main(float4 p : SV_Position) : SV_Target { return p; }");
    DRAW(.count = 3);
    const picture positions = read_color(0);

    for (uint32_t i = 0; i < CHECKED * CHECKED; i++) {
        const uint32_t x = i % CHECKED, y = i / CHECKED;
        const double u = (x + 0.5) / SIZE, v = (y + 0.5) / SIZE, weights[] = {1 - u - v, u, v};
        double linear = 0, over_w = 0, one_over_w = 0, z = 0;
        for (int k = 0; k < 3; k++) {
            linear += weights[k] * VALUES[k];
            over_w += weights[k] * VALUES[k] / W[k];
            one_over_w += weights[k] / W[k];
            z += weights[k] * Z[k];
        }
        assert_pixel(varyings, x, y, (rgba){over_w / one_over_w, linear, VALUES[0], 0}, 1e-4);
        assert_pixel(positions, x, y, (rgba){x + 0.5, y + 0.5, z, 1 / one_over_w}, 1e-5);
    }
}

DRAW_TEST(varyings_keep_their_modes_when_clipped) {
    use_targets((target_desc){8, 1});
    use_shader("vs_4_0", "float4 main(float4 p : POSITION, float4 c : COLOR, out float a : A, out float b : B,"
                         "            out uint f : F) : SV_Position { a = b = c.r; f = c.g; return p; }");
    use_shader("ps_4_0", "float4 main(float a : A, noperspective float b : B, uint f : F) : SV_Target {"
                         "    return float4(a, b, f, 1); }");
    /* The first vertex, which gives the flat value, is in front of the near plane. */
    DRAW_VERTICES(TRIANGLE_LIST, vertex_at(0, 0.5, -0.25, (rgba){0, 5}),
                  with_w(vertex_at(8, -8, 0.75, (rgba){1, 6}), 4), with_w(vertex_at(8, 8, 0.75, (rgba){1, 7}), 4));
    const picture drawn = read_color(0);
    for (uint32_t x = 0; x < 8; x++) {
        const double t = (x + 0.5) / 8;
        assert_pixel(drawn, x, 0, x < 2 ? (rgba){0} : (rgba){t / 4 / (1 - t + t / 4), t, 5, 1}, 1e-3);
    }
}

DRAW_TEST(flat_varyings_keep_every_bit) {
    static const uint32_t BITS[] = {0x7fc12345, 1, 0x80000000, 0xffffffff};
    use_targets((target_desc){1, 1, .color = SCRIM_FORMAT_RGBA32_UINT});
    use_shader("vs_4_0",
               "uint4 bits; float4 main(float4 p : POSITION, out uint4 b : B) : SV_Position { b = bits; return p; }");
    use_shader("ps_4_0", "uint4 main(uint4 b : B) : SV_Target { return b; }");
    use_constants(SCRIM_STAGE_VERTEX, 0, BITS, sizeof BITS);
    DRAW_VERTICES(TRIANGLE_LIST, {-2, 2, -0.1f, 1}, {1e6f, 2, 0.5f, 1}, {-2, -6, 0.5f, 1});
    assert_memory_equal(read_bytes((scrim_subresource){rig.targets.color[0].texture}), BITS, sizeof BITS);
}

DRAW_TEST(derivatives_use_helpers_outside_the_triangle_and_after_discard) {
    use_targets((target_desc){4, 4});
    use_shader("ps_5_0",
               "float4 main(V v) : SV_Target { if (v.color.r < 3 && v.color.g < 2) discard;"
               "    float f = v.color.r * v.color.g;"
               "    return float4(ddx_fine(f), ddy_fine(f), ddx_coarse(3 * v.color.r), ddy(v.position.y)); }");
    DRAW_VERTICES(TRIANGLE_LIST, placed(1, 3), placed(2.5, 3), placed(1, 4.5));
    DRAW_VERTICES(TRIANGLE_LIST, placed(0, 0), placed(8, 0), placed(4, 2));
    const picture drawn = read_color(0);
    assert_pixel(drawn, 1, 3, (rgba){3.5, 1.5, 3, 1}, 1e-4);
    assert_pixel(drawn, 3, 0, (rgba){0.5, 3.5, 3, 1}, 1e-4);
    assert_pixel(drawn, 2, 0, (rgba){0}, 0);
}

SAMPLES_TEST(a_pixel_is_shaded_once_at_its_center) {
    use_targets((target_desc){1, 1, samples});
    use_shader("ps_5_0", "float4 main(V v, uint coverage : SV_Coverage) : SV_Target {"
                         "    return float4(v.color.rg, coverage, GetRenderTargetSampleCount()); }");
    const double edge = samples > 1 ? 0.4 : 0.6;
    draw_placed_rect(edge);
    uint32_t mask = 0;
    for (uint32_t sample = 0; sample < samples; sample++) {
        double x, y;
        sample_position(samples, sample, &x, &y);
        mask |= (uint32_t)(x < edge) << sample;
    }
    const picture drawn = read_color(0);
    for (uint32_t sample = 0; sample < samples; sample++) {
        const uint32_t seen = rig.on_lavapipe ? 1U << sample : mask; /* it shades each sample by itself */
        assert_sample(drawn, 0, 0, sample, mask >> sample & 1 ? (rgba){0.5, 0.5, seen, samples} : (rgba){0}, 2e-3);
    }
}

SAMPLES_TEST(centroids_lie_at_the_center_or_the_first_covered_sample) {
    use_targets((target_desc){2, 1, samples});
    use_shader("ps_4_0", "float4 main(centroid float4 c : COLOR) : SV_Target { return c; }");
    draw_placed_rect(1.375 + 1 / 256.0);
    const picture drawn = read_color(0);
    /* Vulkan promises only a place that is both in the pixel and in the triangle. */
    assert_pixel(drawn, 0, 0, (rgba){0.5, 0.5, 0, 1}, rig.on_cpu ? 1e-4 : 0.5);
    for (uint32_t sample = 0; sample < samples; sample++) {
        double x, y;
        sample_position(samples, sample, &x, &y);
        if (x > 0.375)
            continue;
        assert_sample(drawn, 1, 0, sample, rig.on_cpu ? (rgba){1 + x, y, 0, 1} : (rgba){1.19f, 0.5f, 0, 1},
                      rig.on_cpu ? 1e-4 : 0.5);
        assert_true(picture_at(drawn, 1, 0, sample).r < 1.38f);
        break;
    }
}

DRAW_TEST(a_centroid_position_follows_the_same_rule) {
    use_targets((target_desc){2, 1, 4});
    use_shader("ps_4_1", "float4 main(centroid float4 p : SV_Position) : SV_Target { return float4(p.xy, 0, 1); }");
    draw_placed_rect(1.25);
    assert_pixel(read_color(0), 0, 0, (rgba){0.5, 0.5, 0, 1}, rig.on_lavapipe ? 0.5 : 0);
    assert_sample(read_color(0), 1, 0, 2, (rgba){1.125, 0.625, 0, 1}, 0);
}

static void check_sample_positions(uint32_t samples, const char *source) {
    use_targets((target_desc){4, 2, samples});
    use_shader("ps_5_0", source);
    draw_placed_rect(8);
    const picture drawn = read_color(0);
    for (uint32_t i = 0; i < 8 * samples; i++) {
        const uint32_t column = i / samples % 4, row = i / samples / 4;
        double x, y;
        sample_position(samples, i % samples, &x, &y);
        assert_sample(drawn, column, row, i % samples, (rgba){column + x, row + y, 0, 1}, 1e-4);
    }
}

SAMPLES_TEST(sample_inputs_shade_each_sample_at_its_place) {
    check_sample_positions(samples, "float4 main(sample float4 c : COLOR) : SV_Target { return c; }");
    check_sample_positions(samples,
                           "float4 main(sample float4 p : SV_Position) : SV_Target { return float4(p.xy, 0, 1); }");
}

SAMPLES_TEST(the_sample_index_shades_each_sample) {
    check_sample_positions(samples, "float4 main(V v, uint i : SV_SampleIndex) : SV_Target {"
                                    "    return float4(v.color.rg + GetRenderTargetSamplePosition(i), 0, 1); }");
    check_sample_positions(samples, "float4 main(V v, uint i : SV_SampleIndex) : SV_Target {"
                                    "    return float4(v.position.xy + GetRenderTargetSamplePosition(i), 0, 1); }");
    check_sample_positions(samples, "float4 main(V v, uint i : SV_SampleIndex) : SV_Target {"
                                    "    return EvaluateAttributeAtSample(v.color, i); }");
}

DRAW_TEST(varyings_can_be_taken_at_an_offset) {
    use_targets((target_desc){2, 2, 4});
    use_shader("ps_5_0", "float4 main(V v) : SV_Target {"
                         "    return float4(EvaluateAttributeSnapped(v.color.rg, int2(-8, 4)), "
                         "EvaluateAttributeCentroid(v.color.rg)); }");
    draw_placed_rect(8);
    assert_pixel(read_color(0), 1, 1, (rgba){1, 1.75, 1.5, 1.5}, 1e-4);
}
