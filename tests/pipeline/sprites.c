/* A strip of four vertices from a geometry shader, which a back end may draw as one rectangle, against the same two
 * triangles from a list. */
#include "harness.h"

enum { SIZE = 128, COUNT = 150 };

typedef enum flaw { UPRIGHT, TURNED, SKEWED, BENT_COLOR, BENT_DEPTH, SLOPED, UNEVEN_W, FLAW_COUNT } flaw;

/* Green and blue run across and down the sprite. Most have one flaw that makes them no plain rectangle. */
static void make_sprite(test_vertex corners[4], uint32_t index) {
    const double step = index % 3 ? 1 / 256.0 : 1 / 8.0, reach = index % 10 ? 9 : 200;
    double x[2], y[2];
    for (int i = 0; i < 2; i++) {
        x[i] = step * round((i ? x[0] + random_coordinate(-reach, reach) : random_coordinate(-8, SIZE + 8)) / step);
        y[i] = step * round((i ? y[0] + random_coordinate(-reach, reach) : random_coordinate(-8, SIZE + 8)) / step);
    }
    const flaw chosen = random_below(2) ? UPRIGHT : random_below(FLAW_COUNT);
    const double z = (index * 37 % COUNT + 0.5) / 128 - 0.0625;
    const rgba color = random_color(0, 1);
    for (uint32_t k = 0; k < 4; k++) {
        const uint32_t across = chosen == TURNED ? k >> 1 : k & 1, down = chosen == TURNED ? k & 1 : k >> 1;
        const bool last = k == 3;
        const double tilt = chosen == SLOPED ? across / 512.0 : chosen == BENT_DEPTH && last ? 1 / 512.0 : 0;
        const rgba own = {chosen == BENT_COLOR && last ? 1 : color.r, (float)across, (float)down, color.a};
        corners[k] = with_w(vertex_at(x[across] + (chosen == SKEWED && last), y[down], z + tilt, own),
                            chosen == UNEVEN_W && across ? 4 : 2);
    }
}

static void draw_all(scrim_draw_desc draw, bool sorted, picture *colors, picture *depths) {
    clear_targets();
    if (sorted)
        OK(scrim_sorted_begin, rig.device, SCRIM_FAR_IS_GREATER);
    OK(scrim_draw, rig.device, &draw);
    if (sorted)
        OK(scrim_sorted_end, rig.device);
    *colors = read_color(0);
    *depths = read_depth();
}

static void compare_ways(scrim_shader *strips, bool sorted) {
    picture expected[2], drawn[2];
    SET(shader, SCRIM_STAGE_GEOMETRY, NULL);
    draw_all((scrim_draw_desc){.count = 6 * COUNT, .indexed = true}, sorted, &expected[0], &expected[1]);
    SET(shader, SCRIM_STAGE_GEOMETRY, strips);
    draw_all((scrim_draw_desc){SCRIM_TOPOLOGY_LINE_LIST_ADJ, 4 * COUNT}, sorted, &drawn[0], &drawn[1]);
    for (uint32_t i = 0; i < SIZE * SIZE * rig.samples; i++)
        for (int plane = 0; plane < 2; plane++)
            assert_sample(drawn[plane], i / rig.samples % SIZE, i / rig.samples / SIZE, i % rig.samples,
                          expected[plane].values[i], plane ? 1e-6 : 2e-3);
}

SAMPLES_TEST(sprites_cover_and_shade_as_their_two_triangles) {
    use_targets((target_desc){SIZE, SIZE, samples, .depth = SCRIM_FORMAT_D32_FLOAT});
    test_vertex vertices[4 * COUNT];
    uint32_t indices[6 * COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        make_sprite(&vertices[4 * i], i);
        for (uint32_t k = 0; k < 6; k++)
            indices[6 * i + k] = 4 * i + (uint32_t)("012132"[k] - '0');
    }
    use_vertices(vertices, COUNT_OF(vertices));
    SET(index_buffer, &(scrim_index_binding){make_buffer(indices, sizeof indices)});
    use_shader("gs_4_0", "[maxvertexcount(4)] void main(lineadj V v[4], inout TriangleStream<V> s) {"
                         "    for (int i = 0; i < 4; i++) s.Append(v[i]); }");
    scrim_state_block *keeps_shader = scrim_state_save(rig.device, SCRIM_STATE_SHADERS, &rig.error);
    scrim_shader *strips = scrim_get_state(rig.device)->stages[SCRIM_STAGE_GEOMETRY].shader;
    use_shader("ps_4_0", "float4 main(V v, bool front : SV_IsFrontFace) : SV_Target {"
                         "    return saturate(front ? v.color : v.color.gbra); }");
    const scrim_blend_state over = scrim_blend_from_preset(SCRIM_PRESET_ALPHA);
    SET(blend, &over);
    compare_ways(strips, false);

    SET(rasterizer, &(scrim_rasterizer_state){SCRIM_CULL_NONE, .scissor_enable = true, .depth_bias = 64});
    SET(scissors, &(scrim_rect){5, 30, 101, 127}, 1);
    compare_ways(strips, false);
    compare_ways(strips, true);

    /* The two triangles lead with different vertices. */
    use_shader("ps_4_0", "float4 main(nointerpolation float4 c : COLOR) : SV_Target { return c; }");
    compare_ways(strips, false);
    scrim_state_restore(keeps_shader);
}
