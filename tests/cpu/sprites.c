/* Tiles may draw cut-out sprites in another order than they came. Each sample must still go to the sprite that the
 * depth test picks, ties included. */
#include "harness.h"

enum { SIZE = 128, SPRITES = 300 };

/* A vertex is a sprite's top left corner, and its red is its number. One pixel in three is cut out. */
static const char EXPAND[] = "[maxvertexcount(4)] void main(point V p[1], inout TriangleStream<V> strip) {"
                             "    for (int i = 0; i < 4; i++) {"
                             "        V v = p[0];"
                             "        v.position.xy += float2(i & 1, -(i >> 1)) * (2.0 * 24 / 128);"
                             "        strip.Append(v); } }";
static const char CUT_OUT[] = "float4 main(V v) : SV_Target {"
                              "    if ((uint(v.position.x) + uint(v.color.r)) % 3 == 0) discard;"
                              "    return v.color; }";

typedef struct sprite {
    uint32_t x, y;
    float depth;
} sprite;

static uint32_t winner_at(const sprite *sprites, uint32_t x, uint32_t y, scrim_comparison test, float cleared) {
    const bool less_wins = test == SCRIM_COMPARISON_LESS || test == SCRIM_COMPARISON_LESS_EQUAL;
    const bool ties_win = test == SCRIM_COMPARISON_LESS_EQUAL || test == SCRIM_COMPARISON_GREATER_EQUAL;
    uint32_t winner = 0;
    float depth = cleared;
    for (uint32_t number = 1; number <= SPRITES; number++) {
        const sprite *s = &sprites[number - 1];
        const bool covers = x - s->x < 24 && y - s->y < 24 && (x + number) % 3 != 0;
        if (covers && (s->depth == depth ? ties_win : (s->depth < depth) == less_wins)) {
            winner = number;
            depth = s->depth;
        }
    }
    return winner;
}

static void check_winners(uint32_t samples, scrim_format depth_format, scrim_comparison test) {
    const float cleared = test == SCRIM_COMPARISON_LESS || test == SCRIM_COMPARISON_LESS_EQUAL ? 1 : 0;
    use_targets((target_desc){SIZE, SIZE, samples, .depth = depth_format});
    OK(scrim_clear_depth_stencil, rig.device, &rig.targets.depth, SCRIM_CLEAR_DEPTH, cleared, 0);
    SET(depth_stencil, &(scrim_depth_stencil_state){.depth_func = test});

    sprite sprites[SPRITES];
    test_vertex vertices[SPRITES];
    for (uint32_t i = 0; i < SPRITES; i++) {
        sprites[i].x = random_below(SIZE);
        sprites[i].y = random_below(SIZE);
        sprites[i].depth = (float)(1 + random_below(6)) / 8;
        /* Sixteen bits cannot tell these apart, so they tie too. */
        const double nudge = depth_format == SCRIM_FORMAT_D16_UNORM ? random_below(3) * -1e-7 - 1e-7 : 0;
        vertices[i] = vertex_at(sprites[i].x, sprites[i].y, sprites[i].depth + nudge, RED((float)i + 1));
    }
    draw_vertices(SCRIM_TOPOLOGY_POINT_LIST, vertices, SPRITES);

    const picture drawn = read_color(0);
    for (uint32_t y = 0; y < SIZE; y++)
        for (uint32_t x = 0; x < SIZE; x++)
            assert_near(picture_at(drawn, x, y, samples - 1).r, winner_at(sprites, x, y, test, cleared), 0);
}

SAMPLES_TEST(cut_out_sprites_keep_their_winners) {
    static const scrim_comparison TESTS[] = {SCRIM_COMPARISON_LESS, SCRIM_COMPARISON_LESS_EQUAL,
                                             SCRIM_COMPARISON_GREATER, SCRIM_COMPARISON_GREATER_EQUAL};
    use_shader("gs_4_0", EXPAND);
    use_shader("ps_4_0", CUT_OUT);
    for (size_t i = 0; i < COUNT_OF(TESTS); i++)
        check_winners(samples, samples % 4 ? SCRIM_FORMAT_D16_UNORM : SCRIM_FORMAT_D32_FLOAT, TESTS[i]);
}
