/* Reading images back, and checking them. */
#include "harness.h"
#include "objects.h"

static scrim_shader *reader[2];

void harness_release_reader(void) {
    scrim_shader_release(reader[0]);
    scrim_shader_release(reader[1]);
}

static picture empty_picture(scrim_subresource image) {
    const scrim_texture_desc *desc = scrim_texture_describe(image.texture);
    return (picture){MAX(desc->width >> image.mip, 1), MAX(desc->height >> image.mip, 1), desc->samples};
}

const void *read_bytes(scrim_subresource image) {
    const picture p = empty_picture(image);
    const size_t size = scrim_format_image_size(scrim_texture_describe(image.texture)->format, p.width, p.height);
    void *bytes = arena_alloc(&rig.memory, 1, size);
    OK(scrim_texture_read, image, bytes, size);
    return bytes;
}

static void use_default_state(void) {
    SET(shader, SCRIM_STAGE_GEOMETRY, NULL);
    SET(stream_layout, NULL);
    SET(viewports, NULL, 0);
    SET(rasterizer, NULL);
    SET(blend, NULL);
    SET(legacy, NULL);
    scrim_set_sample_mask(rig.device, UINT32_MAX);
}

/* Only a shader can see single samples, so one lays them side by side. */
static scrim_subresource spread_samples(scrim_subresource image, picture p) {
    if (!reader[0]) {
        reader[0] = compile_shader("vs_4_0", "float4 main(uint i : SV_VertexID) : SV_Position {"
                                             "    return float4(i == 1 ? 3 : -1, i == 2 ? -3 : 1, 0, 1); }");
        reader[1] =
            compile_shader("ps_4_1", "Texture2DMS<float4> image; uint count;"
                                     "float4 main(float4 p : SV_Position) : SV_Target {"
                                     "    return image.Load(int2((uint)p.x / count, p.y), (uint)p.x % count); }");
    }
    scrim_texture *wide = make_texture((scrim_texture_desc){
        .format = SCRIM_FORMAT_RGBA32_FLOAT, .width = p.width * p.samples, .height = p.height, .target = true});
    scrim_state_block *saved = scrim_state_save(rig.device, SCRIM_STATE_ALL, &rig.error);
    assert_non_null(saved);
    use_default_state();
    SET(targets, &(scrim_targets){.color[0].texture = wide});
    SET(shader, SCRIM_STAGE_VERTEX, reader[0]);
    SET(shader, SCRIM_STAGE_PIXEL, reader[1]);
    SET(view, SCRIM_STAGE_PIXEL, 0, &(scrim_view){image.texture, .first_layer = image.layer});
    use_constants(SCRIM_STAGE_PIXEL, 0, &p.samples, sizeof p.samples);
    DRAW(.count = 3);
    scrim_state_restore(saved);
    return (scrim_subresource){wide};
}

picture read_picture(scrim_subresource image) {
    picture p = empty_picture(image);
    if (p.samples > 1)
        image = spread_samples(image, p);
    p.values = ARENA_ARRAY(&rig.memory, rgba, (size_t)p.width * p.height * p.samples);
    OK(scrim_format_convert, SCRIM_FORMAT_RGBA32_FLOAT, p.values, scrim_texture_describe(image.texture)->format,
       read_bytes(image), p.width * p.samples, p.height);
    return p;
}

picture read_color(uint32_t slot) { return read_picture((scrim_subresource){rig.targets.color[slot].texture}); }
picture read_depth(void) { return read_picture((scrim_subresource){rig.targets.depth.texture}); }

void sample_position(uint32_t samples, uint32_t sample, double *x, double *y) {
    static const char *const COLUMNS[] = {[1] = "8", [2] = "c4", [4] = "6e2a", [8] = "97d531bf"};
    static const char *const ROWS[] = {[1] = "8", [2] = "c4", [4] = "26ae", [8] = "5b93d7f1"};
    *x = (double)strtol((char[]){COLUMNS[samples][sample], 0}, NULL, 16) / 16;
    *y = (double)strtol((char[]){ROWS[samples][sample], 0}, NULL, 16) / 16;
}

/* ---- Checks ---- */

static bool is_near(double value, double expected, double tolerance) {
    return value == expected || fabs(value - expected) <= tolerance || (isnan(value) && isnan(expected));
}

void harness_check_near(double value, double expected, double tolerance, const char *file, int line) {
    if (is_near(value, expected, tolerance))
        return;
    print_error("%.9g is not %.9g within %g\n", value, expected, tolerance);
    _fail(file, line);
}

void harness_check_sample(picture p, uint32_t x, uint32_t y, uint32_t sample, rgba expected, double tolerance,
                          const char *file, int line) {
    const rgba value = picture_at(p, x, y, sample);
    if (is_near(value.r, expected.r, tolerance) && is_near(value.g, expected.g, tolerance) &&
        is_near(value.b, expected.b, tolerance) && is_near(value.a, expected.a, tolerance))
        return;
    print_error("pixel %u, %u, sample %u is (%.9g, %.9g, %.9g, %.9g), not (%.9g, %.9g, %.9g, %.9g) within %g\n", x, y,
                sample, value.r, value.g, value.b, value.a, expected.r, expected.g, expected.b, expected.a, tolerance);
    _fail(file, line);
}

void harness_check_all(picture p, rgba expected, double tolerance, const char *file, int line) {
    for (uint32_t i = 0; i < p.width * p.height * p.samples; i++)
        harness_check_sample(p, i / p.samples % p.width, i / p.samples / p.width, i % p.samples, expected, tolerance,
                             file, line);
}

void harness_check_reds(picture p, const char *expected, const char *file, int line) {
    static const char DIGITS[] = ".123456789abcdefghijklmnopqrstuvwxyz";
    const int row = (int)(p.width * p.samples);
    char *actual = arena_alloc(&rig.memory, 1, (size_t)row * p.height + 1);
    for (size_t i = 0; i < (size_t)row * p.height; i++) {
        const float red = p.values[i].r, whole = roundf(red);
        actual[i] = whole >= 0 && whole < 36 && fabsf(red - whole) < 1e-3f ? DIGITS[(int)whole] : '?';
    }
    if (!strcmp(actual, expected))
        return;
    print_error("drawn, and expected:\n");
    for (size_t y = 0; y < p.height; y++)
        print_error("    %.*s    %.*s\n", row, actual + y * row, row, expected + MIN(y * row, strlen(expected)));
    _fail(file, line);
}
