/* Texture stages and their coordinates. */
#include "canvas.h"

static scrim_fixed_state *unlit_cover(canvas_vertex vertex, unsigned attributes) {
    canvas_bind_cover(vertex, attributes);
    scrim_fixed_edit(fixed)->lighting = SCRIM_LIGHTING_OFF;
    return scrim_fixed_edit(fixed);
}

static scrim_color drawn(void) {
    OK(scrim_fixed_apply(fixed, SCRIM_FIXED_BOTH, &error));
    canvas_draw_cover();
    return canvas_read().at[3][3];
}

TEST(by_default_a_texture_modulates_colour_and_replaces_alpha) {
    scrim_fixed_state *s = unlit_cover((canvas_vertex){.color0 = {0.5f, 1, 1, 0.25f}}, WITH_COLOR0);
    s->stages[1] = (scrim_texture_stage){SOLID(0), .color = {SCRIM_TEXTURE_OP_MODULATE}};
    assert_color(drawn(), 0.5f, 1, 1, 0.25f); /* stage 0 has no texture, which ends the cascade */
    s->stages[0].texture = SOLID(0.5f, 0.5f, 0, 0.75f);
    s->stages[1].color.op = SCRIM_TEXTURE_OP_DEFAULT;
    assert_color(drawn(), 0.25f, 0.5f, 0, 0.75f);
}

TEST(each_operation_gives_its_value) {
    /* arg1 = 0.3 with alpha 0.6, arg2 = 0.4 with alpha 0.2, and arg0 = 0.1 with alpha 0.9 */
    static const float reds[] = {[SCRIM_TEXTURE_OP_SELECT_ARG1] = 0.3f,
                                 0.4f,
                                 0.12f,
                                 0.24f,
                                 0.48f,
                                 0.7f,
                                 0.2f,
                                 0.4f,
                                 0,
                                 0.58f,
                                 [SCRIM_TEXTURE_OP_BLEND_DIFFUSE_ALPHA] = 0.38f,
                                 0.34f,
                                 0.31f,
                                 0.46f,
                                 0.38f,
                                 [SCRIM_TEXTURE_OP_MODULATE_ALPHA_ADD_COLOR] = 0.54f,
                                 0.72f,
                                 0.46f,
                                 0.88f,
                                 [SCRIM_TEXTURE_OP_DOT_PRODUCT3] = 0.24f,
                                 0.22f,
                                 0.39f};
    scrim_fixed_state *s = unlit_cover((canvas_vertex){.color0 = {0.4f, 0.4f, 0.4f, 0.2f}}, WITH_COLOR0);
    s->stages[0].texture = SOLID(0.3f, 0.3f, 0.3f, 0.6f);
    s->texture_factor = (scrim_color){0.1f, 0.1f, 0.1f, 0.9f};
    for (scrim_texture_op op = SCRIM_TEXTURE_OP_SELECT_ARG1; op < COUNT_OF(reds); op++) {
        if (op == 17 || op == 22 || op == 23)
            continue;
        s->stages[0].color = (scrim_combiner){op, .arg0 = SCRIM_ARG_FACTOR};
        assert_color(drawn(), reds[op], reds[op], reds[op], op == SCRIM_TEXTURE_OP_DOT_PRODUCT3 ? 0.24f : 0.6f);
    }
}

TEST(eight_stages_chain_through_modifiers_constants_and_temp) {
    scrim_fixed_state *s = unlit_cover((canvas_vertex){.color1 = {0.5f, 0, 0, 0}}, WITH_COLOR1);
    const uint32_t rest = SCRIM_ARG_TEXTURE | SCRIM_ARG_COMPLEMENT | SCRIM_ARG_ALPHA_REPLICATE;
    s->stages[0] = (scrim_texture_stage){.color = {SCRIM_TEXTURE_OP_SELECT_ARG1, SCRIM_ARG_CONSTANT},
                                         .alpha = {SCRIM_TEXTURE_OP_SELECT_ARG1, SCRIM_ARG_CONSTANT},
                                         .result_to_temp = true,
                                         .constant = {0, 0.125f, 0, 0.5f}};
    for (int i = 1; i < 7; i++)
        s->stages[i] = (scrim_texture_stage){SOLID(0, 0, 0, 0.5f), .color = {SCRIM_TEXTURE_OP_MODULATE, rest}};
    s->stages[7] = (scrim_texture_stage){.color = {SCRIM_TEXTURE_OP_ADD, SCRIM_ARG_TEMP},
                                         .alpha = {SCRIM_TEXTURE_OP_MODULATE, SCRIM_ARG_TEMP}};
    s->specular_enable = true;
    assert_color(drawn(), 0.5f + 1 / 64.0f, 0.125f + 1 / 64.0f, 1 / 64.0f, 0.5f);
}

/* Red and green tell which of 4 by 4 texels was read. */
static scrim_texture_stage telltale(void) {
    scrim_color texels[4][4];
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++)
            texels[y][x] = (scrim_color){(float)x / 4, (float)y / 4, 0, 1};
    return (scrim_texture_stage){canvas_texture(4, 4, *texels)};
}

TEST(coordinates_are_chosen_transformed_and_generated) {
    const canvas_vertex vertex = {.normal = {0.25f, 0.75f, 0}, .texcoords = {{1.125f, 0.375f}, {0.875f, 0.625f}}};
    scrim_fixed_state *s = unlit_cover(vertex, WITH_NORMAL | WITH_TEXCOORD0 | WITH_TEXCOORD1);
    scrim_texture_stage *stage = &s->stages[0];
    *stage = telltale();
    assert_color(drawn(), 0, 0.25f, 0, 1);
    stage->coordinates = SCRIM_COORDINATES_SET0 + 1;
    assert_color(drawn(), 0.75f, 0.5f, 0, 1);
    stage->coordinates = SCRIM_COORDINATES_SPHERE_MAP;
    assert_color(drawn(), 0.5f, 0, 0, 1);

    stage->coordinates = SCRIM_COORDINATES_DEFAULT;
    stage->transform_count = 2;
    stage->transform = scrim_mat4_identity();
    stage->transform.m[2][0] = 0.25f; /* two coordinates move by the third row */
    assert_color(drawn(), 0.25f, 0.25f, 0, 1);

    stage->coordinates = SCRIM_COORDINATES_NORMAL;
    stage->transform_count = 3;
    stage->projected = true;
    stage->transform = scrim_mat4_translation((scrim_vec3){1, 0, 2});
    assert_color(drawn(), 0.5f, 0.25f, 0, 1);
}

TEST(a_reflection_picks_the_cube_face) {
    scrim_color faces[6];
    for (int i = 0; i < 6; i++)
        faces[i] = (scrim_color){(float)i / 8, 0, 0, 1};
    const scrim_texture_desc cube = {SCRIM_TEXTURE_CUBE, SCRIM_FORMAT_RGBA32_FLOAT, 1, .data = faces};
    scrim_fixed_state *s = unlit_cover((canvas_vertex){.normal = {0, -0.7071f, -0.7071f}}, WITH_NORMAL);
    s->local_viewer_disable = true;
    s->stages[0] = (scrim_texture_stage){
        scrim_texture_create(device, &cube, &error),
        scrim_sampler_create(device, &(scrim_sampler_desc){SCRIM_FILTER_POINT, SCRIM_FILTER_POINT}, &error),
        .coordinates = SCRIM_COORDINATES_REFLECTION};
    assert_color(drawn(), 3 / 8.0f, 0, 0, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(by_default_a_texture_modulates_colour_and_replaces_alpha),
        CANVAS_TEST(each_operation_gives_its_value),
        CANVAS_TEST(eight_stages_chain_through_modifiers_constants_and_temp),
        CANVAS_TEST(coordinates_are_chosen_transformed_and_generated),
        CANVAS_TEST(a_reflection_picks_the_cube_face),
    };
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
